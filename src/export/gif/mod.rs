//! A looping GIF.

mod colors;
mod lossy;

use std::io::{BufWriter, Write};

use self::colors::{CLEAR, Colors};
use self::lossy::LossyLzw;
use super::atomic::AtomicFile;
use super::context::Movie;
use super::format::{Format, Writer, read_carried};
use crate::encode::carried::{GIF_COMMENT, KEY};
use crate::error::{Error, Result};
use crate::recipe::Rate;

pub(super) const FORMAT: Format = Format {
    read: Some(read_carried),
    quality: Some(80),
    size: "480x270",
    fps: Rate::whole(25),
    // Browsers slow a delay of under 2 hundredths down to 10.
    fastest: Some(Rate::whole(50)),
    check: |_, size| match size.width().max(size.height()) <= 8192 {
        true => Ok(()),
        false => Err(Error::usage("a GIF may have 8192 pixels on a side at most; for more, use a video")),
    },
    ..Format::new("gif", Writer::Movie(write))
};

fn write(movie: &Movie, file: &mut AtomicFile) -> Result<()> {
    let Movie { context, schedule, recipe, quality } = movie;
    context.progress.expect(schedule.count());
    let colors = Colors::of(movie)?;
    let [width, height] = [context.size.width(), context.size.height()].map(|side| side as u16);

    let (failed, failed_io) = (file.failed(), file.failed());
    let mut encoder = gif::Encoder::new(BufWriter::new(file.file()), width, height, colors.palette.as_flattened())
        .map_err(&failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(&failed)?;
    let comment = format!("{KEY}\n{recipe}");
    encoder.write_raw_extension(gif::AnyExtension(GIF_COMMENT), &[comment.as_bytes()]).map_err(&failed)?;

    // Each delay makes up for the rounding of those before, so they add up to the loop.
    let hundredths =
        |frame: u64| ((schedule.time(frame) - schedule.time(schedule.frames.start)) * 100.0).round() as u64;
    let (end, mut next, mut shown) = (hundredths(schedule.frames.end).max(2), schedule.frames.start, 0);
    let mut lossy = LossyLzw::new(&colors);
    let dispose = if colors.is_clear { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep };
    movie.each(
        |pixels: &mut Vec<[u8; 4]>| Ok(colors.targets(pixels, width.into(), *quality)),
        |targets| {
            next += 1;
            let until = hundredths(next).max(shown + 2);
            let until = if until + 2 > end { end } else { until };
            let delay = u16::try_from(until - shown).unwrap_or(u16::MAX);
            // Near 50 a second, a loop may have room for one frame fewer than it was given.
            if std::mem::replace(&mut shown, until) == until {
                return Ok(());
            }
            let frame = gif::Frame::from_indexed_pixels(width, height, lossy.indices(&targets), Some(CLEAR));
            encoder.write_frame(&gif::Frame { delay, dispose, ..frame }).map_err(&failed)
        },
    )?;
    encoder.into_inner().map_err(failed)?.flush().map_err(failed_io)
}
