//! What an output path asks for.

use std::path::{Path, PathBuf};

use super::format::{Format, Writer};
use super::pattern::Pattern;
use super::png;
use super::request::Export;
use crate::error::{Error, Result};
use crate::recipe::Recipe;

pub(super) enum Target {
    /// Raw RGBA frames on standard output.
    Pipe,
    File(PathBuf),
    Sequence(Pattern),
}

impl Target {
    /// The pipe counts as PNG, whose size, rate and transparency it has.
    pub fn of(export: &Export, recipe: &Recipe) -> Result<(Self, &'static Format)> {
        let name = &export.name.clone().unwrap_or_else(|| recipe.title());
        let in_folder = |folder| Ok((Self::Sequence(Pattern::in_folder(folder, name)), &png::FORMAT));
        let Some(path) = &export.output else {
            return match (export.time, export.resume || export.shard.is_some()) {
                (_, true) => Err(Error::usage(
                    "the option `resume` and the option `shard` need to know the folder: add the option \
                     `output=FOLDER/`",
                )),
                (Some(_), _) => Ok((Self::File(unused_path(name, ".png")), &png::FORMAT)),
                (None, _) => in_folder(unused_path(name, "")),
            };
        };
        if path == Path::new("-") {
            return Ok((Self::Pipe, &png::FORMAT));
        }
        let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        // A still's recipe has a moment and no rate.
        let was_still = recipe.time.is_some()
            && recipe.fps.is_none()
            && export.seconds.is_none()
            && export.frames.is_none()
            && !export.must_move;
        let pattern = Pattern::parse(path);
        let format = if export.time.is_some() || was_still || pattern.is_some() {
            Format::still_of(path)
        } else {
            Format::of(path)
        };
        match (format.filter(|_| !ends_as_folder), pattern) {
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

/// Refuses to write over a file that the recipe reads, by whatever path or link.
pub(super) fn check_is_no_input(output: &Path, recipe: &Recipe) -> Result<()> {
    // Comparing opens both, which would wait for ever on a named pipe.
    let is_output =
        |input: &Path| input.is_file() && output.is_file() && same_file::is_same_file(input, output).unwrap_or(false);
    match recipe.files().find(|(_, input)| is_output(input)) {
        None => Ok(()),
        Some((name, _)) => Err(Error::usage(format!(
            "{} is this export's own input, `{name}`, and would be destroyed: choose another name",
            output.display()
        ))),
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
