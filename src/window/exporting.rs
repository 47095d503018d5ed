//! An export that runs while the window plays.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crate::error::{Error, Result};
use crate::export::{Export, Progress};
use crate::player::Player;

pub(super) struct Exporting {
    pub path: PathBuf,
    pub progress: Arc<Progress>,
    is_still: bool,
    thread: JoinHandle<Result<()>>,
}

impl Exporting {
    /// Starts on the still at `time` or, with none, on the loop.
    pub fn start(player: Player, path: PathBuf, time: Option<f64>) -> Self {
        let (export, progress) = (Export { time, ..Export::to(&path) }, Arc::new(Progress::default()));
        let shared = progress.clone();
        let thread = thread::spawn(move || {
            // A poster's strips are long, so they get threads of their own and the window's frames do not wait.
            let pool = rayon::ThreadPoolBuilder::new().build().map_err(Error::failure)?;
            pool.install(|| export.plan(player)?.run(&shared).map(drop))
        });
        Self { path, progress, is_still: time.is_some(), thread }
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the file.
    pub fn finish(self) -> Result<PathBuf> {
        self.thread.join().unwrap_or_else(|_| Err(Error::failure("the sketch panicked during the export")))?;
        Ok(self.path)
    }

    /// Ends soon, and leaves no half-written file: a still is finished, and a loop is given up.
    pub fn wind_up(self) {
        if !self.is_still {
            self.progress.cancel();
        }
        self.finish().ok();
    }
}
