//! Hidden folders for unfinished files, and the clearing of those that a killed export left.
//!
//! Each holds a lock for as long as its export lives, and the system lets go of it however the export ends. The lock
//! is on a file of its own, since on Windows and SMB it would keep ffmpeg from writing the draft.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use tempfile::TempDir;

use crate::input::ContentHash;

const PREFIX: &str = ".starcurve-";
const SUFFIX: &str = ".part";
const LOCK: &str = "lock";
/// A shared disk may not show one machine's locks to another, so another's drafts count as dead only after this long.
const ABANDONED: Duration = Duration::from_hours(24);

/// How the names of this machine's folders begin.
static OWN_PREFIX: LazyLock<String> = LazyLock::new(|| {
    let host = ContentHash::of(gethostname::gethostname().as_encoded_bytes()).to_string();
    format!("{PREFIX}{}-", &host[host.len() - 8..])
});

/// A hidden folder, which goes with all that is in it when this is dropped.
pub(super) struct DraftFolder {
    // First, so that it is closed before it is removed: NFS would keep an open file, and so the folder.
    _lock: File,
    folder: TempDir,
}

impl DraftFolder {
    /// Makes one in a folder, and that too if need be.
    pub fn create_in(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        // Until it is locked, another export may take it for dead and clear it.
        loop {
            let folder = tempfile::Builder::new().prefix(&*OWN_PREFIX).suffix(SUFFIX).tempdir_in(parent)?;
            match lock(folder.path()) {
                Ok(Lock::Taken(lock) | Lock::Unsupported(lock)) if folder.path().join(LOCK).exists() => {
                    return Ok(Self { _lock: lock, folder });
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes the draft folders of dead exports from a folder, and returns those of exports that are at work.
pub(super) fn clear_dead(parent: &Path) -> Vec<PathBuf> {
    let mut live = Vec::new();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap_or_default();
        if !name.starts_with(PREFIX) || !name.ends_with(SUFFIX) || !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            continue;
        }
        let folder = entry.path();
        let is_abandoned = idle_time(&folder).is_some_and(|time| time > ABANDONED);
        match lock(&folder) {
            Ok(Lock::Busy) => live.push(folder),
            Ok(Lock::Taken(lock)) if name.starts_with(&*OWN_PREFIX) || is_abandoned => {
                // The lock's name goes while it is held, which tells a maker who comes late to start again.
                fs::remove_file(folder.join(LOCK)).ok();
                drop(lock);
                fs::remove_dir_all(folder).ok();
            }
            Ok(Lock::Unsupported(_)) if is_abandoned => drop(fs::remove_dir_all(folder)),
            _ => {}
        }
    }
    live
}

enum Lock {
    Taken(File),
    Busy,
    Unsupported(File),
}

fn lock(folder: &Path) -> io::Result<Lock> {
    let file = File::options().write(true).create(true).truncate(false).open(folder.join(LOCK))?;
    Ok(match file.try_lock() {
        Ok(()) => Lock::Taken(file),
        Err(TryLockError::WouldBlock) => Lock::Busy,
        Err(TryLockError::Error(_)) => Lock::Unsupported(file),
    })
}

/// How long ago anything in a folder was written.
fn idle_time(folder: &Path) -> Option<Duration> {
    let files = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    files.chain([folder.to_owned()]).filter_map(|path| path.metadata().ok()?.modified().ok()).max()?.elapsed().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machines_dead_drafts_are_cleared_at_once() {
        let parent = tempfile::tempdir().unwrap();
        let live = DraftFolder::create_in(parent.path()).unwrap();
        let [dead, foreign, users] = [&format!("{}a.part", *OWN_PREFIX), ".starcurve-elsewhere-a.part", ".film.part"]
            .map(|name| parent.path().join(name));
        [&dead, &foreign, &users].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
        assert_eq!(clear_dead(parent.path()), [parent.path().join(live.path())]);
        assert_eq!([live.path(), &dead, &foreign, &users].map(Path::exists), [true, false, true, true]);
    }
}
