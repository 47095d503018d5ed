//! Lowers the resolution while something is dragged, as far as that keeps a heavy picture moving.

use std::time::{Duration, Instant};

/// How often the picture's sides may be halved.
const HALVINGS: usize = 2;
/// A picture that takes no longer follows the pointer well enough.
const STEADY: Duration = Duration::from_millis(40);
/// A pointer that has been still for so long is at rest.
const REST: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(in crate::window) struct Preview {
    drag: Drag,
    /// The last picture's time after each number of halvings. It is zero for one that this drag has not tried.
    costs: [Duration; HALVINGS + 1],
}

#[derive(Clone, Copy, Default)]
enum Drag {
    #[default]
    Released,
    /// Since a picture was last asked for.
    Moved,
    StillSince(Instant),
}

impl Preview {
    /// For a change to the picture. A slider that is held still repeats its value, and that is none.
    pub fn drag(&mut self) {
        self.drag = Drag::Moved;
    }

    pub fn release(&mut self) {
        self.drag = Drag::Released;
        self.costs[1..].fill(Duration::ZERO);
    }

    pub fn note(&mut self, halvings: usize, took: Duration) {
        self.costs[halvings] = took;
    }

    /// For the next picture. Where the time goes into the points, fewer pixels gain little, and it stays sharp.
    pub fn halvings(&mut self) -> usize {
        match self.drag {
            Drag::Moved => self.drag = Drag::StillSince(Instant::now()),
            Drag::StillSince(then) if then.elapsed() < REST => {}
            _ => return 0,
        }
        self.costs.array_windows().take_while(|&&[fine, coarse]| fine > STEADY && coarse < fine * 3 / 4).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Those of a drag's first pictures, from their milliseconds after each number of them.
    fn halvings(costs: [u64; 3]) -> [usize; 5] {
        let mut preview = Preview::default();
        std::array::from_fn(|_| {
            preview.drag();
            let halvings = preview.halvings();
            preview.note(halvings, Duration::from_millis(costs[halvings]));
            halvings
        })
    }

    #[test]
    fn a_picture_is_only_as_coarse_as_helps() {
        assert_eq!(halvings([30, 10, 5]), [0, 0, 0, 0, 0]);
        assert_eq!(halvings([100, 30, 10]), [0, 1, 1, 1, 1]);
        assert_eq!(halvings([400, 120, 50]), [0, 1, 2, 2, 2]);
        assert_eq!(halvings([400, 120, 110]), [0, 1, 2, 1, 1]);
        assert_eq!(halvings([400, 380, 370]), [0, 1, 0, 0, 0]);
    }
}
