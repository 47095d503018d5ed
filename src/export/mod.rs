//! From frames to files. Each format is one file here, and one row of [`format::ALL`].

mod apng;
mod atomic;
mod csv;
mod destination;
mod drafts;
mod exr;
mod format;
mod gif;
mod job;
mod png;
mod progress;
mod quantize;
mod schedule;
mod sequence;
mod sheet;
mod studio;
mod svg;
mod target;
mod video;

use std::num::NonZero;
use std::ops::Range;
use std::path::PathBuf;

pub(crate) use atomic::AtomicFile;
pub(crate) use format::recipe_in;
pub use job::Job;
pub use progress::Progress;
pub use schedule::Shard;
pub(crate) use sheet::Sheet;
pub(crate) use target::pattern_of;
#[cfg(feature = "window")]
pub(crate) use target::unused_path;

use crate::recipe::{Codec, ExportOptions};
use crate::render::Device;

/// What to write. The size, the frame rate and a still's time are in the player's [`Recipe`](crate::Recipe).
///
/// An option that is not set here has the value that the recipe's export or preset stored, if any.
///
/// ```
/// use starcurve::{Export, Library, Progress, Recipe};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("rose.png");
/// let player = Library::default().play(&Recipe::new("rose").with("petals", 7))?;
/// Export::to(&path).plan(player)?.run(&Progress::default())?;
/// assert!(path.exists());
/// # Ok::<(), starcurve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Export {
    /// A file, a folder, a pattern such as `frames/%04d.png`, or `-` for standard output. None is a new folder.
    pub output: Option<PathBuf>,
    /// What numbered frames are named after, if not the sketch.
    pub name: Option<String>,
    /// Write one frame, at this time, whatever the recipe says.
    pub time: Option<f64>,
    /// How long to run, if not for one loop or the whole sound.
    pub seconds: Option<f64>,
    /// Only these frames. They may run past the loop.
    pub frames: Option<Range<u64>>,
    /// Only one share of the frames.
    pub shard: Option<Shard>,
    /// Sixteen bits in each channel, not eight.
    pub deep: bool,
    /// What a `.mov` holds, if not ProRes.
    pub codec: Option<Codec>,
    /// How many pens an SVG has, if not one.
    pub pens: Option<NonZero<u8>>,
    /// Millimetres across the line that an SVG's pens draw, if not the usual 0.3.
    pub pen_width: Option<f64>,
    /// Millimetres that an SVG leaves blank at each edge, if not the usual 15.
    pub margin: Option<f64>,
    /// What draws the dots. `Auto` chooses once, by the recipe's first moment.
    pub device: Device,
    /// Keep the frames that are there, and write the rest.
    pub resume: bool,
    /// Replace files that are there; with `resume`, only the frames of another recipe.
    pub force: bool,
}

impl Export {
    /// An export to a file, a folder or a pattern.
    pub fn to(output: impl Into<PathBuf>) -> Self {
        Self { output: Some(output.into()), ..Self::default() }
    }

    /// The options that a file keeps.
    fn options(&self) -> ExportOptions {
        let Self { deep, codec, pens, pen_width, margin, seconds, .. } = *self;
        ExportOptions { is_16_bit: deep, codec, pens, pen_width, margin, seconds, is_from_gpu: false }
    }
}
