//! Key presses, each with the modifiers that were down at its own moment.
//!
//! egui is told the modifiers only once in each update, so in a slow frame it would take a quick Ctrl+S for an S.

use bevy::input::keyboard::{Key, KeyCode, KeyboardInput};
use nannou::prelude::egui;

#[derive(Clone, Copy)]
pub(super) struct Press {
    pub key: egui::Key,
    /// Ctrl, or Command on macOS.
    pub command: bool,
    pub shift: bool,
    pub repeat: bool,
}

#[derive(Default)]
pub(super) struct Keyboard {
    /// What each key that is down meant when it was pressed.
    held: Vec<(KeyCode, Key)>,
    presses: Vec<Press>,
}

impl Keyboard {
    pub fn note(&mut self, input: &KeyboardInput) {
        self.held.retain(|(code, _)| *code != input.key_code);
        if !input.state.is_pressed() {
            return;
        }
        self.held.push((input.key_code, input.logical_key.clone()));
        let is_held = |modifier: Key| self.held.iter().any(|(_, key)| *key == modifier);
        let command = is_held(if cfg!(target_os = "macos") { Key::Super } else { Key::Control });
        let shift = is_held(Key::Shift);
        let key = match &input.logical_key {
            Key::Character(text) if text.is_ascii() => egui::Key::from_name(text),
            // On a Cyrillic or a Greek layout, a shortcut is the key in the place that it has on a Latin one.
            Key::Character(_) => egui::Key::from_name(format!("{:?}", input.key_code).trim_start_matches("Key")),
            // Both libraries name keys as the web does.
            named => egui::Key::from_name(&format!("{named:?}")),
        };
        self.presses.extend(key.map(|key| Press { key, command, shift, repeat: input.repeat }));
    }

    /// The presses since the last call.
    pub fn take(&mut self) -> Vec<Press> {
        std::mem::take(&mut self.presses)
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::entity::Entity;
    use bevy::input::ButtonState;

    use super::*;

    #[test]
    fn a_key_is_its_latin_letter_or_else_its_place() {
        for (key_code, text, expected) in [
            (KeyCode::KeyS, "ы", egui::Key::S),
            (KeyCode::KeyP, "Π", egui::Key::P),
            (KeyCode::Comma, "б", egui::Key::Comma),
            (KeyCode::KeyW, "z", egui::Key::Z),
        ] {
            let (logical_key, state, window) = (Key::Character(text.into()), ButtonState::Pressed, Entity::PLACEHOLDER);
            let mut keyboard = Keyboard::default();
            keyboard.note(&KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window });
            assert_eq!(keyboard.take()[0].key, expected);
        }
    }
}
