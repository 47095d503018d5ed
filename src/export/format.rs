//! What there is to know about a format.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::atomic::AtomicFile;
use super::context::{Movie, Still};
use super::request::Export;
use crate::encode::carried::{self, damaged};
use crate::error::Result;
use crate::player::Player;
use crate::recipe::{ExportOptions, Rate, Size};

type Reader = fn(&Path) -> Result<Option<String>>;

pub(super) struct Format {
    pub extension: &'static str,
    /// Another spelling of that.
    pub other_extension: Option<&'static str>,
    pub writer: Writer,
    /// Finds the recipe in a file, if the format has a place for one.
    pub read: Option<Reader>,
    /// Whether a still whose recipe can be read goes on to its proper end.
    pub is_complete: fn(&Path) -> bool,
    /// Whether it can do without a background.
    pub transparent: bool,
    /// The options that it takes, of those that only some formats do.
    pub options: &'static [FormatOption],
    /// Its usual one, if it loses detail.
    pub quality: Option<u8>,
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

/// An option that only some formats take.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FormatOption {
    Bits,
    Codec,
    Pens,
    PenWidth,
    Margin,
}

#[derive(Clone, Copy)]
pub(super) enum Writer {
    Still(fn(&Still, &mut AtomicFile) -> Result<()>),
    Movie(fn(&Movie, &mut AtomicFile) -> Result<()>),
    /// It draws no frames, but gives the text of a file that will.
    Page(fn(&Player, &Export) -> Result<String>),
}

impl Format {
    /// What most formats are like.
    pub const fn new(extension: &'static str, writer: Writer) -> Self {
        Self {
            extension,
            other_extension: None,
            writer,
            read: None,
            is_complete: |_| true,
            transparent: true,
            options: &[],
            quality: None,
            size: "1920x1080",
            fps: Rate::whole(60),
            fastest: None,
            is_plotted: false,
            check: |_, _| Ok(()),
            encoders: |_, _| Vec::new(),
        }
    }

    pub fn quality_with(&self, options: &ExportOptions) -> u8 {
        options.quality.or(self.quality).unwrap_or(100)
    }

    /// Those of a recipe's stored options that it takes.
    pub fn takes(&self, stored: ExportOptions) -> ExportOptions {
        let has = |option| self.options.contains(&option);
        ExportOptions {
            is_16_bit: stored.is_16_bit && has(FormatOption::Bits),
            codec: stored.codec.filter(|_| has(FormatOption::Codec)),
            quality: stored.quality.filter(|_| self.quality.is_some()),
            max_bytes: stored.max_bytes.filter(|_| self.quality.is_some()),
            pens: stored.pens.filter(|_| has(FormatOption::Pens)),
            pen_width: stored.pen_width.filter(|_| has(FormatOption::PenWidth)),
            margin: stored.margin.filter(|_| has(FormatOption::Margin)),
            ..stored
        }
    }
}

/// The [`Reader`] of every format that a web page can read too.
pub(super) fn read_carried(path: &Path) -> Result<Option<String>> {
    carried::in_file(path, opened(path)?).unwrap_or(Ok(None))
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

/// A file whose recipe is to be read.
pub(super) fn opened(path: &Path) -> Result<BufReader<File>> {
    File::open(path).map(BufReader::new).map_err(damaged)
}
