//! The table of formats.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::studio::{Movie, Still};
use super::{AtomicFile, apng, csv, exr, gif, png, svg, video};
use crate::error::{Error, Result};
use crate::recipe::{ExportOptions, Rate, Size};

pub(super) const ALL: &[Format] = &[
    png::FORMAT,
    exr::FORMAT,
    svg::FORMAT,
    csv::FORMAT,
    gif::FORMAT,
    apng::FORMAT,
    video::MP4,
    video::WEBM,
    video::MOV,
];

/// The name under which a file's metadata holds its recipe.
pub(super) const KEY: &str = "starcurve";

type Reader = fn(&Path) -> Result<Option<String>>;

pub(super) struct Format {
    pub extension: &'static str,
    pub writer: Writer,
    /// Finds the recipe in a file, if the format has a place for one.
    pub read: Option<Reader>,
    /// Whether a still whose recipe can be read goes on to its proper end.
    pub is_complete: fn(&Path) -> bool,
    /// Whether it can do without a background.
    pub transparent: bool,
    /// The options that it takes, of those that only some formats do.
    pub options: &'static [&'static str],
    /// The size and the rate that suit it, where the recipe has none.
    pub size: &'static str,
    pub fps: Rate,
    /// The most frames that it can show in a second.
    pub fastest: Option<Rate>,
    /// Whether a pen draws it, which suits other styles than light does.
    pub is_plotted: bool,
    /// Refuses what it cannot write, before anything is drawn.
    pub check: fn(&ExportOptions, Size) -> Result<()>,
    /// The encoders that ffmpeg must have for it, with sound or without.
    pub encoders: fn(&ExportOptions, bool) -> Vec<&'static str>,
}

#[derive(Clone, Copy)]
pub(super) enum Writer {
    Still(fn(&Still, &mut AtomicFile) -> Result<()>),
    Movie(fn(&Movie, &mut AtomicFile) -> Result<()>),
}

impl Format {
    /// What most formats are like.
    pub const fn new(extension: &'static str, writer: Writer) -> Self {
        Self {
            extension,
            writer,
            read: None,
            is_complete: |_| true,
            transparent: true,
            options: &[],
            size: "1920x1080",
            fps: Rate::whole(60),
            fastest: None,
            is_plotted: false,
            check: |_, _| Ok(()),
            encoders: |_, _| Vec::new(),
        }
    }

    pub fn of(path: &Path) -> Option<&'static Self> {
        ALL.iter()
            .find(|format| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format.extension)))
    }

    /// The extensions of the formats that can do something.
    pub fn those(can: impl Fn(&Self) -> bool) -> String {
        ALL.iter()
            .filter(|format| can(format))
            .map(|format| format!(".{}", format.extension))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Refuses an option that was asked for, and would be ignored.
    pub fn check_options(&self, asked: &ExportOptions) -> Result<()> {
        let given = [
            ("--bits", asked.is_16_bit),
            ("--codec", asked.codec.is_some()),
            ("--pens", asked.pens.is_some()),
            ("--pen-width", asked.pen_width.is_some()),
            ("--margin", asked.margin.is_some()),
        ];
        match given.into_iter().find(|(option, is_given)| *is_given && !self.options.contains(option)) {
            None => Ok(()),
            Some((option, _)) => Err(Error::usage(format!(
                "{option} is only for {}",
                Self::those(|format| format.options.contains(&option))
            ))),
        }
    }

    /// Those of a recipe's stored options that it takes.
    pub fn takes(&self, stored: ExportOptions) -> ExportOptions {
        let has = |option| self.options.contains(&option);
        ExportOptions {
            is_16_bit: stored.is_16_bit && has("--bits"),
            codec: stored.codec.filter(|_| has("--codec")),
            pens: stored.pens.filter(|_| has("--pens")),
            pen_width: stored.pen_width.filter(|_| has("--pen-width")),
            margin: stored.margin.filter(|_| has("--margin")),
            ..stored
        }
    }
}

/// The recipe that an export carries, if the path's format has a place for one.
pub(crate) fn recipe_in(path: &Path) -> Option<Result<String>> {
    let found = Format::of(path)?.read?(path);
    let missing = || Error::usage("it holds no recipe: it is not starcurve's, or another program has saved it since");
    Some(found.and_then(|text| text.ok_or_else(missing)))
}

/// Whether a file's last bytes are these.
pub(super) fn ends_with(path: &Path, ending: &[u8]) -> bool {
    let mut found = Vec::new();
    let read = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::End(-(ending.len() as i64)))?;
        file.read_to_end(&mut found)
    });
    read.is_ok() && found == ending
}

/// The error for a file that should be of some format and is not.
pub(super) fn damaged(error: impl std::fmt::Display) -> Error {
    Error::usage(format!("cannot read its recipe: {error}"))
}
