//! Where an export goes, and in what form: all that can be checked before a model or a song is read.

use std::io::{self, IsTerminal};

use super::atomic::AtomicFile;
use super::format::{Format, Writer};
use super::request::Export;
use super::target::{Target, check_is_no_input};
use crate::error::{Error, Result};
use crate::limits;
use crate::recipe::{Codec, ExportOptions, Recipe, Size};
use crate::system::ffmpeg;

pub(crate) struct Destination {
    pub(super) export: Export,
    pub(super) target: Target,
    pub(super) format: &'static Format,
    pub(super) options: ExportOptions,
    pub(super) size: Size,
    pub(super) is_still: bool,
}

impl Export {
    /// Finds what is wrong with the options, the output or ffmpeg.
    pub(crate) fn destination(&self, recipe: &Recipe) -> Result<Destination> {
        let (target, format) = Target::of(self, recipe)?;
        let is_still = match (&target, format.writer) {
            (Target::File(_), Writer::Still(_) | Writer::Page(_)) => true,
            (Target::Pipe, _) => self.time.is_some(),
            _ => false,
        };
        if matches!(format.writer, Writer::Page(_)) && (self.seconds.is_some() || self.frames.is_some()) {
            return Err(Error::usage("a web page has no frames: give it a length with `loop=S` or `seconds=S`"));
        }
        self.check_against(&target, is_still)?;
        format.check_options(&self.options())?;
        let mut stored = format.takes(recipe.options);
        // The two are one choice, HAP offers neither, and a budget is for one file.
        if self.quality.is_some()
            || self.max_bytes.is_some()
            || self.codec == Some(Codec::Hap)
            || (stored.max_bytes.is_some() && !matches!(target, Target::File(_)))
        {
            (stored.quality, stored.max_bytes) = (None, None);
        }
        let mut options = self.options().or(stored);
        options.seconds = options.seconds.filter(|_| !is_still);
        // A sequence may be filled in bit by bit, so only a clip keeps its frames.
        let stored = options.frames.filter(|_| self.seconds.is_none());
        let frames = self.frames.as_ref().map(|frames| (frames.start, frames.end)).or(stored);
        options.frames = frames.filter(|_| matches!(format.writer, Writer::Movie(_)));

        let chosen = recipe.chosen_size();
        let size = chosen.map_or_else(|| format.size.parse(), Ok)?;
        (options.default_size, options.default_fps) = (chosen.is_none().then_some(size), None);
        (format.check)(&options, size)?;
        let is_whole = matches!((&target, format.writer), (Target::Pipe, _) | (_, Writer::Movie(_)));
        if is_whole && size.pixels() > limits::MOVING_PIXELS {
            return Err(Error::usage(format!(
                "a frame of an animation may have {} pixels at most; write numbered frames",
                limits::MOVING_PIXELS
            )));
        }

        self.check_is_free(&target, recipe)?;
        let encoders = (format.encoders)(&options, recipe.song().is_some());
        if !encoders.is_empty() {
            ffmpeg::check_encoders(encoders)?;
        }
        Ok(Destination { export: self.clone(), target, format, options, size, is_still })
    }

    fn check_is_free(&self, target: &Target, recipe: &Recipe) -> Result<()> {
        let first = self.frames.as_ref().map_or(0, |frames| frames.start);
        match target {
            Target::File(path) => check_is_no_input(path, recipe).and_then(|()| AtomicFile::check(path, self.force)),
            Target::Sequence(pattern) if !self.force && !self.resume && self.shard.is_none() => {
                if pattern.path(first).exists() { Err(pattern.taken(first)) } else { Ok(()) }
            }
            _ => Ok(()),
        }
    }

    fn check_against(&self, target: &Target, is_still: bool) -> Result<()> {
        let is_sequence = matches!(target, Target::Sequence(_));
        let mistakes = [
            (
                self.time.is_some() && !is_still,
                "the option `time` is for one frame, such as the option `output=still.png`; to start an animation \
                 later, use the option `frames=A..B`",
            ),
            (
                is_still && (self.seconds.is_some() || self.frames.is_some() || self.shard.is_some()),
                "the option `seconds`, the option `frames` and the option `shard` are for many frames: use the \
                 option `output=FOLDER/`, a pattern such as %04d.png, or a video",
            ),
            (self.resume && !is_sequence, "the option `resume` is for numbered frames"),
            (
                self.shard.is_some() && matches!(target, Target::File(_)),
                "the option `shard` is for numbered frames; join them afterwards",
            ),
            (
                self.max_bytes.is_some() && !matches!(target, Target::File(_)),
                "the option `max_bytes` is for one file; for many frames, use the option `quality`",
            ),
            (self.deep && matches!(target, Target::Pipe), "raw frames have 8 bits in each channel"),
            (
                matches!(target, Target::Pipe) && io::stdout().is_terminal(),
                "raw frames are not for a terminal: pipe them to a program or a file",
            ),
        ];
        mistakes.into_iter().find(|(is_made, _)| *is_made).map_or(Ok(()), |(_, message)| Err(Error::usage(message)))
    }
}
