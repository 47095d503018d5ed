//! The window of `starcurve run`.
//!
//! The [`desk`] holds the state and takes actions, and knows no screen. [`ui`] shows it with egui and turns input into
//! actions, and [`shell`] puts both in a nannou window. Slow work is on threads, which report to the desk.

// Each module imports only from those above it.
mod history;

mod playhead;

mod document;

mod edit;

mod preset;

mod exporting;

mod painter;

mod speaker;

mod watch;

mod place;

mod rebuild;

mod desk;

mod keyboard;

mod ui;

mod startup;

mod shell;

pub(crate) use desk::{Opening, Start};
pub(crate) use place::Place;
pub(crate) use shell::run;
