//! Bevy panics when it cannot open a window. This turns that into a sentence.

use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bevy::log::{tracing, tracing_subscriber};

use super::panics::message_of;
use crate::error::{Error, Result};

static IS_OPEN: AtomicBool = AtomicBool::new(false);
static HAS_QUIT: AtomicBool = AtomicBool::new(false);
/// The first panic says the most, and may be on another thread than the one that ends the app.
static CAUSE: OnceLock<String> = OnceLock::new();

/// A frame has reached the screen. From now on a panic is a bug, and is printed as usual.
pub(super) fn opened() {
    IS_OPEN.store(true, Relaxed);
}

/// The window is closing because it was asked to.
pub(super) fn quitting() {
    HAS_QUIT.store(true, Relaxed);
}

pub(super) fn guard(run: impl FnOnce()) -> Result<()> {
    quieten_logs();
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        // A sketch that panics is shown in the window, which goes on. The engine's own panics end it.
        let is_engines =
            panic.location().is_some_and(|place| ["bevy_", "wgpu"].iter().any(|name| place.file().contains(name)));
        let is_open = IS_OPEN.load(Relaxed);
        if !is_open || is_engines {
            CAUSE.get_or_init(|| message_of(panic.payload()).to_owned());
        }
        if is_open {
            usual(panic);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    // After a panic on its render thread, the app returns as if all were well.
    let cause = CAUSE.get().filter(|_| !IS_OPEN.load(Relaxed) || !HAS_QUIT.load(Relaxed)).map(String::as_str);
    cause.or(outcome.as_ref().err().map(|panic| message_of(&**panic))).map_or(Ok(()), |cause| {
        Err(Error::failure(format!("{}; `starcurve export` makes the same pictures without a window", explain(cause))))
    })
}

/// Bevy greets the terminal with several lines, unless another subscriber is there first.
fn quieten_logs() {
    if std::env::var_os("RUST_LOG").is_none() {
        let filter = "error,bevy_log=off,wgpu_hal=off";
        let errors = tracing_subscriber::fmt().with_writer(std::io::stderr).with_ansi(false).with_env_filter(filter);
        tracing::subscriber::set_global_default(errors.finish()).ok();
    }
}

fn explain(panic: &str) -> String {
    let mentions = |words: &[&str]| words.iter().any(|word| panic.contains(word));
    if mentions(&["xkbcommon"]) {
        "the window needs the library libxkbcommon-x11: install it (`apt install libxkbcommon-x11-0`)".into()
    } else if mentions(&["LibraryOpenError", "NoWaylandLib"]) {
        "a library that the window needs is missing: install it (`apt install libxcursor1 libxi6 libx11-xcb1`)".into()
    } else if mentions(&["event loop"]) {
        "there is no display to open a window on: check DISPLAY or WAYLAND_DISPLAY".into()
    } else if mentions(&["find a GPU", "present mode"]) {
        "there is no graphics adapter for the window: install a driver (`apt install mesa-vulkan-drivers`)".into()
    } else {
        format!("the window failed ({panic})")
    }
}
