//! The names of numbered frames.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::atomic::folder_of;
use super::format::{Format, Writer};
use crate::error::Error;

pub(super) struct Pattern {
    pub folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Pattern {
    /// That of a folder's frames, if the user gives none.
    pub fn in_folder(folder: PathBuf, name: &str) -> Self {
        Self { folder, before: format!("{name}_"), digits: 5, after: ".png".into() }
    }

    /// Finds `%d` or `%04d` in a file's name.
    pub fn parse(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(at, _)| {
            let (digits, after) = name[at + 1..].split_once('d')?;
            // `100%dark` is more likely a word than a pattern, and `%20d` an escaped space.
            let digits = match digits {
                "" if !after.starts_with(char::is_alphabetic) => 0,
                _ => digits.strip_prefix('0')?.parse::<u8>().ok()?.into(),
            };
            Some(Self { folder: folder_of(path).to_owned(), before: name[..at].into(), digits, after: after.into() })
        })
    }

    pub fn name(&self, frame: u64) -> String {
        format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits)
    }

    pub fn path(&self, frame: u64) -> PathBuf {
        self.folder.join(self.name(frame))
    }

    /// The frames that are in the folder.
    pub fn present(&self) -> BTreeSet<u64> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| self.frame(entry.file_name().to_str()?)).collect()
    }

    /// The error for a frame that is in the way.
    pub fn taken(&self, frame: u64) -> Error {
        Error::usage(format!(
            "{} exists already: add the option `resume` to write only the missing frames, or the option `force` to \
             replace them",
            self.path(frame).display()
        ))
    }

    /// The number of the frame that has this name.
    fn frame(&self, name: &str) -> Option<u64> {
        let frame = name.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()?;
        (self.name(frame) == name).then_some(frame)
    }
}

/// The pattern of the sequence that a frame in a folder belongs to, such as `frames/shot%04d.exr`.
pub(crate) fn pattern_of(frame: &Path, folder: &Path) -> Option<PathBuf> {
    let (stem, extension) = (frame.file_stem()?.to_str()?, frame.extension()?.to_str()?);
    let before = stem.trim_end_matches(|character: char| character.is_ascii_digit());
    let digits = stem.len() - before.len();
    let is_in_folder =
        folder.is_dir() && same_file::is_same_file(folder_of(frame), folder).is_ok_and(|is_same| is_same);
    if !is_in_folder || !matches!(Format::still_of(frame)?.writer, Writer::Still(_)) {
        return None;
    }
    // With no zero in front, the number does not show the pattern's width. A neighbour's may.
    let frames_of = |width: &usize| {
        let pattern =
            Pattern { folder: folder.into(), before: before.into(), digits: *width, after: format!(".{extension}") };
        pattern.present().len()
    };
    let width = (1..=digits).max_by_key(frames_of)?;
    Some(folder.join(format!("{before}%0{width}d.{extension}")))
}
