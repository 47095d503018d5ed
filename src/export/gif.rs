//! A looping GIF, with one palette drawn from the whole loop so that nothing flickers.

use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::Path;

use quantette::color_map::{IndexedColorMap, NearestNeighborColorMap};
use quantette::color_space::{oklab_to_srgb8, srgb8_to_oklab};
use quantette::deps::palette::Srgb;

use super::atomic::AtomicFile;
use super::context::Movie;
use super::format::{Format, KEY, Writer, damaged};
use super::quantize::quantize;
use crate::error::{Error, Result};
use crate::limits;
use crate::parameter::Background;
use crate::recipe::Rate;
use crate::render::BAYER;

pub(super) const FORMAT: Format = Format {
    read: Some(read),
    transparent: false,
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

/// Colours are counted and looked up in cells of four levels each way.
const CELLS: usize = 1 << 18;
/// The palette's last entry is the background, so an empty sky is exact.
const SKY: u8 = 255;
const COMMENT: u8 = 0xfe;

/// The colours of a whole animation.
struct Colors {
    palette: Vec<u8>,
    nearest: Vec<u8>,
    sky: [u8; 3],
}

fn write(movie: &Movie, file: &mut AtomicFile) -> Result<()> {
    let Movie { context, schedule, recipe } = movie;
    context.progress.expect(schedule.count());
    let colors = Colors::of(movie)?;
    let [width, height] = [context.size.width(), context.size.height()].map(|side| side as u16);

    let (failed, failed_io) = (file.failed(), file.failed());
    let mut encoder =
        gif::Encoder::new(BufWriter::new(file.file()), width, height, &colors.palette).map_err(&failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(&failed)?;
    let comment = format!("{KEY}\n{recipe}");
    encoder.write_raw_extension(gif::AnyExtension(COMMENT), &[comment.as_bytes()]).map_err(&failed)?;

    // Each delay makes up for the rounding of those before, so they add up to the loop.
    let hundredths =
        |frame: u64| ((schedule.time(frame) - schedule.time(schedule.frames.start)) * 100.0).round() as u64;
    let (end, mut next, mut shown) = (hundredths(schedule.frames.end).max(2), schedule.frames.start, 0);
    let encode = |pixels: Vec<[u8; 4]>| {
        let mut frame = gif::Frame::from_indexed_pixels(width, height, colors.indices(&pixels, width.into()), None);
        frame.make_lzw_pre_encoded();
        Ok(frame)
    };
    movie.each(encode, |mut frame| {
        next += 1;
        let until = hundredths(next).max(shown + 2);
        let until = if until + 2 > end { end } else { until };
        frame.delay = u16::try_from(until - shown).unwrap_or(u16::MAX);
        // Near 50 a second, a loop may have room for one frame fewer than it was given.
        if std::mem::replace(&mut shown, until) == until {
            Ok(())
        } else {
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(&failed)
        }
    })?;
    encoder.into_inner().map_err(failed)?.flush().map_err(failed_io)
}

impl Colors {
    fn of(movie: &Movie) -> Result<Self> {
        let sky = match movie.context.background() {
            Background::Color(srgb) => srgb,
            Background::Transparent => [0; 3],
        };
        let mut counts = vec![0_u64; CELLS];
        let drawn = |pixels: Vec<[u8; 4]>| {
            Ok(pixels
                .into_iter()
                .map(|[r, g, b, _]| [r, g, b])
                .filter(|color| *color != sky)
                .map(cell)
                .collect::<Vec<_>>())
        };
        movie.each(drawn, |cells| {
            cells.into_iter().for_each(|cell| counts[cell as usize] += 1);
            Ok(())
        })?;

        // A colour weighs as the cube root of its count, so that a rare bright one is not outvoted by the haze.
        let centres: Vec<_> =
            (0..CELLS).map(|cell| [12, 6, 0].map(|shift| ((cell >> shift) & 63) as u8)).map(centre).collect();
        let (sky_color, centres) = (srgb8_to_oklab(&[sky.into()])[0], srgb8_to_oklab(&centres));
        let votes = centres
            .iter()
            .zip(counts)
            .flat_map(|(&color, count)| std::iter::repeat_n(color, (count as f64).cbrt().ceil() as usize));
        let votes: Vec<_> = votes.chain([sky_color]).collect();
        let chosen = quantize(&votes, SKY)?;

        let mut palette: Vec<u8> = oklab_to_srgb8(&chosen).into_iter().flat_map(<[u8; 3]>::from).collect();
        palette.resize(3 * usize::from(SKY), 0);
        palette.extend(sky);
        let mut nearest = NearestNeighborColorMap::new(chosen).map_to_indices(&centres);
        nearest[cell(sky) as usize] = SKY;
        Ok(Self { palette, nearest, sky })
    }

    /// The dither is ordered, since one that spreads its error would crawl from frame to frame.
    fn indices(&self, pixels: &[[u8; 4]], width: usize) -> Vec<u8> {
        let index = |column: usize, row: usize, [r, g, b, _]: [u8; 4]| {
            let nudge = BAYER[row % 4 * 4 + column % 4] as i8 / 4 - 2;
            if [r, g, b] == self.sky {
                SKY
            } else {
                self.nearest[cell([r, g, b].map(|level| level.saturating_add_signed(nudge))) as usize]
            }
        };
        let mut indices = Vec::with_capacity(pixels.len());
        for (row, pixels) in pixels.chunks(width).enumerate() {
            indices.extend(pixels.iter().enumerate().map(|(column, &pixel)| index(column, row, pixel)));
        }
        indices
    }
}

fn cell(color: [u8; 3]) -> u32 {
    color.into_iter().fold(0, |cell, level| cell << 6 | u32::from(level >> 2))
}

/// The darkest cell stands for black and the brightest for white.
fn centre(cell: [u8; 3]) -> Srgb<u8> {
    cell.map(|step| step << 2 | step >> 4).into()
}

/// Finds our comment, which comes before the first frame.
fn read(path: &Path) -> Result<Option<String>> {
    let mut start = Vec::new();
    let file = BufReader::new(File::open(path).map_err(damaged)?);
    file.take(2 * limits::RECIPE_BYTES as u64).read_to_end(&mut start).map_err(damaged)?;
    let label = format!("{KEY}\n");
    let is_ours = |bytes: &[u8]| bytes[..2] == [b'!', COMMENT] && bytes[3..] == *label.as_bytes();
    let Some(found) = start.windows(3 + label.len()).position(is_ours) else { return Ok(None) };

    // It is in blocks that each begin with their length.
    let (mut rest, mut text) = (&start[found + 2..], Vec::new());
    while let [length @ 1..=255, tail @ ..] = rest {
        let (block, tail) =
            tail.split_at_checked(usize::from(*length)).ok_or_else(|| damaged("the file is cut short"))?;
        text.extend_from_slice(block);
        rest = tail;
    }
    String::from_utf8(text.into_iter().skip(label.len()).collect()).map(Some).map_err(damaged)
}
