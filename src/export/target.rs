//! What an output path asks for.

use std::path::{Path, PathBuf};

use super::format::{Format, Writer};
use super::whole::folder_of;
use super::{Export, png};
use crate::error::{Error, Result};

pub(super) enum Target {
    /// Raw RGBA frames on standard output.
    Pipe,
    File(PathBuf),
    Sequence(Pattern),
}

/// The names of numbered frames.
pub(super) struct Pattern {
    pub folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Target {
    /// The pipe counts as PNG, whose size, rate and transparency it has.
    pub fn of(export: &Export, name: &str) -> Result<(Self, &'static Format)> {
        let in_folder = |folder: PathBuf| {
            let pattern = Pattern { folder, before: format!("{name}_"), digits: 5, after: ".png".into() };
            Ok((Self::Sequence(pattern), &png::FORMAT))
        };
        let Some(path) = &export.output else {
            return match (export.time, export.resume || export.shard.is_some()) {
                (_, true) => Err(Error::usage("--resume and --shard need to know the folder: add -o FOLDER/")),
                (Some(_), _) => Ok((Self::File(unused_path(name, ".png")), &png::FORMAT)),
                (None, _) => in_folder(unused_path(name, "")),
            };
        };
        if path == Path::new("-") {
            return Ok((Self::Pipe, &png::FORMAT));
        }
        let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let format = Format::of(path).filter(|_| !ends_as_folder);
        match (format, Pattern::parse(path)) {
            (Some(format @ Format { writer: Writer::Still(_), .. }), Some(pattern)) => {
                Ok((Self::Sequence(pattern), format))
            }
            (Some(format), _) => Ok((Self::File(path.clone()), format)),
            (None, _) if ends_as_folder || path.is_dir() || path.extension().is_none() => in_folder(path.clone()),
            (None, _) => Err(Error::usage(format!(
                "{}: starcurve writes {}, or numbered frames in a folder whose name ends in /",
                path.display(),
                Format::those(|_| true)
            ))),
        }
    }
}

impl Pattern {
    /// Finds `%d` or `%04d` in a file's name.
    fn parse(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(at, _)| {
            let (digits, after) = name[at + 1..].split_once('d')?;
            // `%20d` is more likely an escaped space than a pattern.
            let digits = if digits.is_empty() { 0 } else { digits.strip_prefix('0')?.parse::<u8>().ok()?.into() };
            Some(Self { folder: folder_of(path).to_owned(), before: name[..at].into(), digits, after: after.into() })
        })
    }

    fn name(&self, frame: u64) -> String {
        format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits)
    }

    pub fn path(&self, frame: u64) -> PathBuf {
        self.folder.join(self.name(frame))
    }

    /// The number of the frame that has this name.
    pub fn frame(&self, name: &str) -> Option<u64> {
        let frame = name.strip_prefix(&self.before)?.strip_suffix(&self.after)?.parse().ok()?;
        (self.name(frame) == name).then_some(frame)
    }
}

/// `name`, or else `name-2`, `name-3` and so on: the first that nothing in the current folder has.
pub(crate) fn unused_path(name: &str, ending: &str) -> PathBuf {
    let mut path = PathBuf::from(format!("{name}{ending}"));
    for number in 2.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = format!("{name}-{number}{ending}").into();
    }
    path
}
