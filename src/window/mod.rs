//! The window of `starcurve run`.
//!
//! The [`editor`] holds the state and takes actions, and knows no screen. [`ui`] shows it with egui and turns input
//! into actions, and [`shell`] puts both in a nannou window. Frames, exports and builds are on threads,
//! which report to the editor.

// Each module imports only from those above it.
mod history;

mod playhead;

mod device_chooser;

mod renderer;

mod panics;

mod render_thread;

mod layers;

mod merge;

mod document;

mod preset;

mod exporting;

mod speaker;

mod watch;

mod place;

mod rebuild;

mod editor;

mod keyboard;
mod keying;

mod ui;

mod startup;

mod texture;

mod shell;

pub(crate) use editor::{Start, WindowOptions};
pub(crate) use place::WindowGeometry;
pub(crate) use shell::run;
