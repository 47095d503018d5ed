//! Files that appear whole or not at all.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

const SUFFIX: &str = ".part";
/// Characters of the real name that the hidden one keeps, so that it is never too long.
const NAME: usize = 48;
const RANDOM: usize = 6;

/// A file that is written under a hidden name, and gets its real one only when it is complete.
pub(crate) struct Whole {
    draft: NamedTempFile,
    path: PathBuf,
    replace: bool,
}

impl Whole {
    /// Starts a file, and makes its folder.
    pub fn create(path: &Path, replace: bool) -> Result<Self> {
        Self::check(path, replace)?;
        let folder = folder_of(path);
        // Opened as any new file is, so that it gets the usual permissions.
        let open = |draft: &Path| File::options().read(true).write(true).create_new(true).open(draft);
        let prefix = draft_prefix(path);
        let draft = fs::create_dir_all(folder)
            .and_then(|()| {
                tempfile::Builder::new().prefix(&prefix).rand_bytes(RANDOM).suffix(SUFFIX).make_in(folder, open)
            })
            .map_err(|error| {
                Error::failure(format!(
                    "cannot write in the folder {}: {}; choose another",
                    folder.display(),
                    error.kind()
                ))
            })?;
        Ok(Self { draft, path: path.to_owned(), replace })
    }

    /// Refuses a path that is taken.
    pub fn check(path: &Path, replace: bool) -> Result<()> {
        match path.symlink_metadata() {
            Ok(found) if found.is_dir() => {
                Err(Error::usage(format!("{} is a folder: choose another name", path.display())))
            }
            Ok(_) if !replace => Err(taken(path)),
            _ => Ok(()),
        }
    }

    /// Where it is until it is finished.
    pub fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    pub fn file(&mut self) -> &mut File {
        self.draft.as_file_mut()
    }

    /// Writes bytes that are already in memory.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file().write_all(bytes).map_err(self.failed())
    }

    /// Turns a writer's error into one that names this file.
    pub fn failed<E: Display>(&self) -> impl Fn(E) -> Error + use<E> {
        let path = self.path.clone();
        move |error| Error::failure(format!("cannot write {}: {error}", path.display()))
    }

    /// Gives the file its name, once the disk has all of it.
    pub fn finish(self) -> Result<()> {
        let failed = self.failed::<io::Error>();
        self.draft.as_file().sync_data().map_err(&failed)?;
        let named =
            if self.replace { self.draft.persist(&self.path) } else { self.draft.persist_noclobber(&self.path) };
        named.map(drop).map_err(|refusal| match refusal.error.kind() {
            ErrorKind::AlreadyExists => taken(&self.path),
            _ => failed(refusal.error),
        })
    }
}

/// How the hidden names of a file's drafts begin.
pub(super) fn draft_prefix(path: &Path) -> OsString {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let start = name.char_indices().nth_back(NAME - 1).map_or(0, |(start, _)| start);
    format!(".{}.", &name[start..]).into()
}

/// The [`draft_prefix`] in a file's name, if it is a draft.
pub(super) fn prefix_of_draft(name: &OsStr) -> Option<&OsStr> {
    let name = name.to_str()?.strip_suffix(SUFFIX)?;
    name.get(..name.len().checked_sub(RANDOM)?).map(OsStr::new)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn taken(path: &Path) -> Error {
    Error::usage(format!("{} exists already: choose another name, or add --force to replace it", path.display()))
}
