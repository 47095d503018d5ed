//! Files that appear whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::drafts::DraftFolder;
use crate::error::{Error, Result};

/// The most symbolic links that are followed, as in Linux.
const LINKS: usize = 40;

/// A file that is written in a hidden folder, and gets its real name only when it is complete.
pub(crate) struct AtomicFile {
    file: File,
    drafts: DraftFolder,
    /// As the user gave it.
    path: PathBuf,
    /// Where that leads, if it is a link.
    target: PathBuf,
    replace: bool,
}

impl AtomicFile {
    /// Starts a file, and makes its folder.
    pub fn create(path: &Path, replace: bool) -> Result<Self> {
        Self::check(path, replace)?;
        let target = follow_links(path);
        let drafts = drafts_in(folder_of(&target))?;
        let opened = File::options().read(true).write(true).create_new(true).open(drafts.path().join("draft"));
        let file = opened.map_err(|error| cannot_write(path, error))?;
        Ok(Self { file, drafts, path: path.to_owned(), target, replace })
    }

    /// Refuses a path that is taken.
    pub fn check(path: &Path, replace: bool) -> Result<()> {
        match path.metadata() {
            Ok(found) if !found.is_file() => {
                let kind = if found.is_dir() { "a folder" } else { "a pipe or a device" };
                Err(Error::usage(format!("{} is {kind}: choose another name", path.display())))
            }
            _ if !replace && path.symlink_metadata().is_ok() => Err(taken(path)),
            _ => Ok(()),
        }
    }

    /// Where it is until it is finished.
    pub fn draft_path(&self) -> PathBuf {
        self.scratch_path("draft")
    }

    /// A place on the same disk for a file that is needed only until this one is finished.
    pub fn scratch_path(&self, name: &str) -> PathBuf {
        self.drafts.path().join(name)
    }

    pub fn file(&mut self) -> &mut File {
        &mut self.file
    }

    /// Writes bytes that are already in memory.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(self.failed())
    }

    /// Turns a writer's error into one that names this file.
    pub fn failed<E: Display>(&self) -> impl Fn(E) -> Error + use<E> {
        let path = self.path.clone();
        move |error| cannot_write(&path, error)
    }

    /// Gives the file its name, once the disk has all of it.
    pub fn finish(self) -> Result<()> {
        let (draft, failed) = (self.draft_path(), self.failed());
        let Self { file, drafts: _drafts, path, target, replace } = self;
        file.sync_data().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(failed(error)) })?;
        if let Ok(old) = target.metadata() {
            // Not every file system has owners and modes, and only root may give a file away.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                fchown(&file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&file, None, Some(old.gid()))).ok();
            }
            file.set_permissions(old.permissions()).ok();
        }
        drop(file);
        let named = if replace { fs::rename(draft, target) } else { rename_to_free_name(draft, &target) };
        named.map_err(|error| if error.kind() == ErrorKind::AlreadyExists { taken(&path) } else { failed(error) })
    }
}

pub(super) fn drafts_in(folder: &Path) -> Result<DraftFolder> {
    DraftFolder::create_in(folder).map_err(|error| {
        Error::failure(format!("cannot write in the folder {}: {}; choose another", folder.display(), error.kind()))
    })
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a path leads, even if nothing is there yet.
pub(super) fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(LINKS).last().unwrap_or_default()
}

fn rename_to_free_name(from: PathBuf, to: &Path) -> io::Result<()> {
    match TempPath::try_from_path(from)?.persist_noclobber(to) {
        Ok(()) => Ok(()),
        Err(_) if to.symlink_metadata().is_ok() => Err(ErrorKind::AlreadyExists.into()),
        // That takes a special call or a hard link, and many FUSE and SMB mounts have neither.
        Err(refusal) => fs::rename(&refusal.path, to),
    }
}

/// Whether an error says only that this file system cannot sync.
fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY)) {
        return true;
    }
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

fn cannot_write(path: &Path, error: impl Display) -> Error {
    Error::failure(format!("cannot write {}: {error}", path.display()))
}

fn taken(path: &Path) -> Error {
    Error::usage(format!(
        "{} exists already: choose another name, or add the option `force` to replace it",
        path.display()
    ))
}
