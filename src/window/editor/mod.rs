//! All that the window knows, and all that can be done to it, with no screen in sight.

mod act;
mod event;
mod preview;
mod render_client;
mod state;
#[cfg(test)]
mod tests;
mod watchers;

pub(super) use act::Action;
pub(super) use state::{Editor, Ending};
pub(crate) use state::{Start, WindowOptions};
