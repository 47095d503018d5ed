//! WebP, still or animated, through ffmpeg. The recipe goes in its XMP.

use std::ffi::OsString;
use std::fs;
use std::process::ChildStdin;

use super::atomic::AtomicFile;
use super::context::{ExportContext, Movie, Still};
use super::format::{Format, Writer, read_carried};
use crate::encode::carried::RIFF;
use crate::encode::xmp;
use crate::error::{Error, Result};
use crate::parameter::Background;
use crate::recipe::Rate;
use crate::system::ffmpeg::{self, Process};

pub(super) const STILL: Format = Format {
    read: Some(read_carried),
    quality: Some(90),
    check: |_, size| match size.width().max(size.height()) <= LONGEST {
        true => Ok(()),
        false => Err(Error::usage(format!("a WebP may have {LONGEST} pixels on a side at most; use a PNG"))),
    },
    encoders: |_, _| vec!["libwebp"],
    ..Format::new("webp", Writer::Still(write_still))
};

pub(super) const ANIMATED: Format = Format {
    writer: Writer::Movie(write_movie),
    quality: Some(80),
    size: "640x360",
    fps: Rate::whole(25),
    // Browsers slow a frame of under 11 ms down to 100.
    fastest: Some(Rate::whole(90)),
    encoders: |_, _| vec!["libwebp_anim"],
    ..STILL
};

const LONGEST: u32 = 16_383;
/// The flags in the extended header.
const HAS_XMP: u8 = 0x04;
const HAS_ALPHA: u8 = 0x10;

fn write_still(still: &Still, file: &mut AtomicFile) -> Result<()> {
    let mut encoder = encoder(still.context, "libwebp", Rate::default(), still.quality, file)?;
    still.strips(|strip: &[[u8; 4]]| encoder.send(strip.as_flattened()))?;
    encoder.finish().and_then(|()| add_xmp(still.context, &still.recipe, file))
}

fn write_movie(movie: &Movie, file: &mut AtomicFile) -> Result<()> {
    let mut encoder = encoder(movie.context, "libwebp_anim -loop 0", movie.schedule.fps(), movie.quality, file)?;
    movie.each_raw(|bytes| encoder.send(bytes))?;
    encoder.finish().and_then(|()| add_xmp(movie.context, &movie.recipe, file))
}

/// The best quality is lossless. libwebp's own conversion from RGB keeps more of a small star's colour than ffmpeg's.
fn encoder(
    context: &ExportContext,
    codec: &str,
    fps: Rate,
    quality: u8,
    file: &AtomicFile,
) -> Result<Process<ChildStdin>> {
    let (width, height) = (context.size.width(), context.size.height());
    let setting = if quality == 100 { "-lossless 1 -quality 50".into() } else { format!("-quality {quality}") };
    let args = format!(
        "-f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {fps} -i pipe:0 -f webp -pix_fmt bgra -c:v {codec} {setting}"
    );
    Process::encoder(args.split(' ').map(OsString::from).chain([ffmpeg::file(&file.scratch_path("plain"))]))
}

/// Only the extended form of the file has a place for it.
fn add_xmp(context: &ExportContext, recipe: &str, file: &mut AtomicFile) -> Result<()> {
    let plain = fs::read(file.scratch_path("plain")).map_err(file.failed())?;
    let mut chunks =
        plain.get(RIFF..).filter(|it| it.len() > 8).ok_or_else(|| file.failed()("ffmpeg wrote no picture"))?.to_vec();
    if !chunks.starts_with(b"VP8X") {
        let flags = if context.background() == Background::Transparent { HAS_ALPHA } else { 0 };
        let [width, height] = [context.size.width(), context.size.height()].map(|side| (side - 1).to_le_bytes());
        chunks.splice(..0, chunk(b"VP8X", &[&[flags, 0, 0, 0], &width[..3], &height[..3]].concat()));
    }
    chunks[8] |= HAS_XMP;
    let packet = chunk(b"XMP ", xmp::packet(context.sphere(), Some(recipe)).as_bytes());
    file.write(&chunk(b"RIFF", &[b"WEBP", &chunks[..], &packet].concat()))
}

fn chunk(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [name, &(data.len() as u32).to_le_bytes(), data, &[0][..data.len() % 2]].concat()
}
