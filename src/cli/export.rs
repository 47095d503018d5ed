//! `starcurve export`

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::choices;
use super::terminal::{say, with_progress, with_spinner};
use crate::error::Result;
use crate::export::{Export, Shard, extensions, pattern_of};
use crate::library::Library;
use crate::parameter::{parse_seconds, shared};
use crate::recipe::{Bytes, Codec, Rate, Size, parse_frames, parse_millimetres};
use crate::render::Device;
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  starcurve export heart -o frames/
  starcurve export heart --time 2.5 --size 4k -o heart.png
  starcurve export warp background=transparent loop=16@128bpm -o warp.mov
  starcurve export nebula + heart palette=ember -o both.png
  starcurve export heart.png fov=300 -o wider.gif";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ExportArgs {
    #[command(flatten)]
    source: Source,
    #[arg(short, long, value_name = "OUT", help = output_help())]
    output: Option<PathBuf>,
    /// Pixels (1920x1080), a name (4k, square, vertical) or paper (a3@300dpi, 500x700mm) [default: 1920x1080; 480x270
    /// for GIF and APNG; 640x360 for animated WebP; a4-landscape for SVG]
    #[arg(long)]
    size: Option<Size>,
    /// Frames per second; 29.97 and 23.976 are exact [default: 60; 25 for GIF and WebP; 30 for APNG]
    #[arg(long)]
    fps: Option<Rate>,
    /// The moment of a still, in seconds or as 1:30
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    time: Option<f64>,
    /// How long to run [default: one loop, or the whole film or song]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<f64>,
    /// Only these frames: 0..120 leaves out 120
    #[arg(long, value_name = "A..B", value_parser = parse_frames)]
    frames: Option<Range<u64>>,
    /// Only the Kth of N equal shares of the frames, counted from 1
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Bits in each channel of a PNG [default: 8]
    #[arg(long, value_parser = ["8", "16"])]
    bits: Option<String>,
    /// What a .mov holds [default: prores]
    #[arg(long, ignore_case = true, value_parser = choices::codec())]
    codec: Option<Codec>,
    /// From 0 to 100, for a format that loses detail [default: 92 for JPEG; 90 for still WebP; else 80]
    #[arg(long, value_name = "Q", value_parser = clap::value_parser!(u8).range(..=100))]
    quality: Option<u8>,
    /// Write the best file that is no larger than this, such as 1MB or 750kB
    #[arg(long, value_name = "SIZE")]
    max_bytes: Option<Bytes>,
    /// How many pens an SVG's colours are reduced to; as many as there are layers gives each its own [default: 1]
    #[arg(long, value_name = "N")]
    pens: Option<NonZero<u8>>,
    /// How wide a line the pens draw, in millimetres; an SVG has no lines closer than this [default: 0.3]
    #[arg(long, value_name = "MM", value_parser = parse_millimetres)]
    pen_width: Option<f64>,
    /// What an SVG leaves blank at each edge, in millimetres [default: 15, or a tenth of a small page]
    #[arg(long, value_name = "MM", value_parser = parse_millimetres)]
    margin: Option<f64>,
    /// What draws the frames
    #[arg(long, default_value = "cpu", ignore_case = true, value_parser = choices::device())]
    device: Device,
    /// Keep the numbered frames that are there, and write the rest
    #[arg(long)]
    resume: bool,
    /// Replace files that are there
    #[arg(long)]
    force: bool,
}

impl ExportArgs {
    pub fn run(self, library: &Library) -> Result<()> {
        let mut recipe = self.source.recipe(library)?;
        recipe.choose_frame(self.size, self.fps);
        recipe.options.is_16_bit &= self.bits.is_none();
        // A film that has no length takes the export's.
        if let Some(seconds) = self.seconds.filter(|_| recipe.is_an_untimed_film()) {
            recipe.set_if_absent(&shared::SECONDS.name, seconds);
        }
        // Only a sequence's frames carry both a rate and a time. Given its own folder, such a frame goes on with it.
        let folder = self.output.as_deref().filter(|_| recipe.fps.is_some() && recipe.time.is_some());
        let sequence = folder.and_then(|folder| pattern_of(&self.source.sketch, folder));
        let export = Export {
            name: Some(self.source.name(&recipe)),
            output: sequence.or(self.output),
            time: self.time,
            seconds: self.seconds,
            frames: self.frames,
            shard: self.shard,
            deep: self.bits.is_some_and(|bits| bits == "16"),
            codec: self.codec,
            quality: self.quality,
            max_bytes: self.max_bytes,
            pens: self.pens,
            pen_width: self.pen_width,
            margin: self.margin,
            device: self.device,
            resume: self.resume,
            force: self.force,
            must_move: self.fps.is_some(),
        };

        let destination = export.destination(&recipe)?;
        let player = with_spinner("reading", || library.play(&recipe))?;
        let job = with_spinner("checking the frames", || destination.plan(player))?;
        job.notes().iter().for_each(|note| say("note", note));
        let destination = job.destination().map(Path::to_owned);
        with_progress(|progress| job.run(progress))?.iter().for_each(|note| say("note", note));
        if let Some(destination) = destination.filter(|_| export.output.is_none() || io::stderr().is_terminal()) {
            say("wrote", &destination.display());
        }
        Ok(())
    }
}

fn output_help() -> String {
    let [stills, movies] = [false, true].map(|is_movie| extensions(is_movie).collect::<Vec<_>>().join(" ."));
    format!(
        "A still (.{stills}), an animation (.{movies}), a folder/ or a pattern such as frames/%04d.png for numbered \
         frames, or - for raw RGBA on standard output [default: a new folder]"
    )
}
