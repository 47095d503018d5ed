//! Undo and redo.

use std::mem::replace;

/// A value, and what it was before.
pub(super) struct History<T> {
    past: Vec<T>,
    present: T,
    future: Vec<T>,
    /// What is being dragged or typed in. All its changes are one step.
    gesture: Option<String>,
}

impl<T: PartialEq> History<T> {
    pub fn new(present: T) -> Self {
        Self { past: Vec::new(), present, future: Vec::new(), gesture: None }
    }

    pub fn present(&self) -> &T {
        &self.present
    }

    /// Makes a step, or extends the last one if that was of the same gesture. Says whether the value was new.
    pub fn change(&mut self, value: T, gesture: Option<&str>) -> bool {
        if value == self.present {
            return false;
        }
        let before = replace(&mut self.present, value);
        if gesture.is_none() || gesture != self.gesture.as_deref() {
            self.past.push(before);
        }
        self.gesture = gesture.map(Into::into);
        self.future.clear();
        true
    }

    /// Replaces the present with something that stands for the same, and so is no step.
    pub fn restate(&mut self, value: T) {
        self.present = value;
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        self.future.extend(self.past.pop().map(|value| replace(&mut self.present, value)));
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        self.past.extend(self.future.pop().map(|value| replace(&mut self.present, value)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gesture_is_one_step() {
        let mut history = History::new(0);
        assert!((1..=3).all(|value| history.change(value, Some("fov"))));
        history.end_gesture();
        history.change(4, Some("fov"));
        history.change(5, Some("glow"));
        for expected in [4, 3, 0, 0] {
            history.undo();
            assert_eq!(*history.present(), expected);
        }
        history.redo();
        assert_eq!(*history.present(), 3);
        history.change(9, None);
        assert!(!history.can_redo());
    }
}
