//! Talking to the user: output, messages and the progress bar.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::{Error, Result};
use crate::export::Progress;

/// Writes to standard output. A reader that has seen enough, such as `head`, is no failure.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    match io::stdout().write_all(text.as_ref()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::failure(format!("cannot print: {error}"))),
        _ => Ok(()),
    }
}

/// Writes a message to standard error.
pub(super) fn say(label: &str, message: &impl Display) {
    writeln!(io::stderr(), "{label}: {}", printable(&message.to_string()).trim_end()).ok();
}

/// Text from a stranger's recipe must not reach the terminal as commands.
pub(super) fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !"\n\t".contains(character), "\u{fffd}")
}

/// Does long work under a progress bar, which shows only on a terminal. Ctrl-C stops the work cleanly.
pub(super) fn with_progress<T: Send>(work: impl FnOnce(&Progress) -> Result<T> + Send) -> Result<T> {
    const STEPS: u64 = 10_000;
    let progress = Arc::new(Progress::default());
    let (handle, mut is_first) = (progress.clone(), true);
    // A second Ctrl-C does not wait. Where a program has a handler of its own already, that one stays.
    ctrlc::set_handler(move || if std::mem::take(&mut is_first) { handle.cancel() } else { std::process::exit(130) })
        .ok();

    let style =
        ProgressStyle::with_template("{wide_bar:.magenta/8} {percent:>3}%  {eta} left").map_err(Error::failure)?;
    let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("━╸─"));
    let (working, finished) = channel::<()>();
    thread::scope(|scope| {
        let (bar, progress) = (&bar, &progress);
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.share() * STEPS as f64) as u64);
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work(progress)
    })
}
