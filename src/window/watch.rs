//! Notices when another program saves a file.

use std::path::Path;
use std::time::Duration;

use notify_debouncer_full::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};

use crate::error::{Error, Result};

/// An editor's save is several events, and this is long enough to see the last.
const QUIET: Duration = Duration::from_millis(100);

/// Watches until it is dropped.
pub(super) struct Watch {
    _debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
}

impl Watch {
    pub fn file(path: &Path, saved: impl Fn() + Send + 'static) -> Result<Self> {
        // Editors save by renaming, so only the folder stays the same.
        let path = path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path));
        let name = path.file_name().map(ToOwned::to_owned);
        let is_it = move |changed: &Path| changed.file_name() == name.as_deref();
        Self::folder(&path.with_file_name(""), RecursiveMode::NonRecursive, is_it, saved)
    }

    /// Every Rust file under a folder, but for the hidden ones that editors keep.
    pub fn sources(folder: &Path, saved: impl Fn() + Send + 'static) -> Result<Self> {
        let is_source = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.ends_with(".rs") && !name.starts_with('.')
        };
        Self::folder(folder, RecursiveMode::Recursive, is_source, saved)
    }

    fn folder(
        folder: &Path,
        mode: RecursiveMode,
        matters: impl Fn(&Path) -> bool + Send + 'static,
        saved: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let failed = |error| Error::failure(format!("cannot watch {} for changes: {error}", folder.display()));
        let handle = move |events: DebounceEventResult| {
            // Reading a file is an event too, and we read it after each change.
            let writes = events.iter().flatten().filter(|event| !event.kind.is_access());
            if writes.flat_map(|event| &event.paths).any(|path| matters(path)) {
                saved();
            }
        };
        let mut debouncer = new_debouncer(QUIET, None, handle).map_err(failed)?;
        debouncer.watch(folder, mode).map_err(failed)?;
        Ok(Self { _debouncer: debouncer })
    }
}
