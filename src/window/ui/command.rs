//! What input asks for.

use super::Overlay;
use crate::window::desk::Action;
use crate::window::edit::Edit;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Command {
    Act(Action),
    CopyCommandLine,
    TogglePanel,
    Toggle(Overlay),
    ToggleFullscreen,
    /// Closes the overlay or, if there is none, the window.
    Leave,
}

/// The commands of one pass. They are obeyed after it, so that all of it shows one state.
#[derive(Default)]
pub(super) struct Commands(Vec<Command>);

impl Commands {
    pub fn push(&mut self, command: impl Into<Command>) {
        self.0.push(command.into());
    }

    pub fn push_if(&mut self, condition: bool, command: impl Into<Command>) {
        self.0.extend(condition.then(|| command.into()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl IntoIterator for Commands {
    type Item = Command;
    type IntoIter = std::vec::IntoIter<Command>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl From<Action> for Command {
    fn from(action: Action) -> Self {
        Self::Act(action)
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Act(Action::Edit(edit))
    }
}
