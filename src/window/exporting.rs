//! An export that runs while the window plays.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crate::error::{Error, Result};
use crate::export::Export;
use crate::player::Player;
use crate::progress::Progress;
use crate::recipe::Codec;

/// What to write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ExportKind {
    /// One moment, in the format of this extension.
    Still(&'static str),
    /// The loop or the song, likewise.
    Loop(&'static str),
    Hap,
    Frames,
}

impl ExportKind {
    pub const PNG: Self = Self::Still("png");
    pub const MP4: Self = Self::Loop("mp4");

    /// What its name ends in.
    pub fn ending(self) -> String {
        match self {
            Self::Still(extension) | Self::Loop(extension) => format!(".{extension}"),
            Self::Hap => ".mov".into(),
            Self::Frames => "-frames".into(),
        }
    }
}

pub(super) struct Exporting {
    pub path: PathBuf,
    pub progress: Arc<Progress>,
    is_still: bool,
    /// It gives the notes that the picture on show does not have.
    thread: JoinHandle<Result<Vec<String>>>,
}

impl Exporting {
    /// `time` is the moment of a still.
    pub fn start(player: Player, path: PathBuf, output: ExportKind, time: f64) -> Self {
        let time = matches!(output, ExportKind::Still(_)).then_some(time);
        let codec = (output == ExportKind::Hap).then_some(Codec::Hap);
        let name = path.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        let target = if output == ExportKind::Frames { path.join("") } else { path.clone() };
        let (export, progress) = (
            Export { time, codec, name, must_move: time.is_none(), ..Export::to(target) },
            Arc::new(Progress::default()),
        );
        let shared = progress.clone();
        let thread = thread::spawn(move || {
            // A poster's strips are long, so they get threads of their own and the window's frames do not wait.
            let pool = rayon::ThreadPoolBuilder::new().build().map_err(Error::failure)?;
            pool.install(|| {
                let (shown, job) = (player.notes(), export.plan(player)?);
                let notes: Vec<_> = job.notes().iter().filter(|note| !shown.contains(note)).cloned().collect();
                Ok([notes, job.run(&shared)?].concat())
            })
        });
        Self { path, progress, is_still: time.is_some(), thread }
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the file, and says what there is to say of it.
    pub fn finish(self) -> Result<String> {
        let notes =
            self.thread.join().unwrap_or_else(|_| Err(Error::failure("the sketch panicked during the export")))?;
        Ok(notes.iter().fold(format!("Saved {}", self.path.display()), |text, note| format!("{text}; {note}")))
    }

    /// Ends soon, and leaves no half-written file: a still is finished, and a loop is given up.
    pub fn wind_up(self) {
        if !self.is_still {
            self.progress.cancel();
        }
        self.finish().ok();
    }
}
