//! A looping animated PNG.

use std::io::{BufWriter, Write};

use png::chunk::{IDAT, acTL, fcTL, fdAT};
use png::{Encoder, EncodingError};

use super::atomic::AtomicFile;
use super::context::Movie;
use super::format::{Format, Writer};
use crate::encode::PngLayout;
use crate::error::{Error, Result};
use crate::parameter::Background;
use crate::recipe::Rate;

pub(super) const FORMAT: Format = Format {
    read: super::png::FORMAT.read,
    size: "480x270",
    fps: Rate::whole(30),
    // Browsers slow a delay of under 11 ms down to 100.
    fastest: Some(Rate::whole(90)),
    ..Format::new("apng", Writer::Movie(write))
};

// The encoder would compress an animation's frames one after another. Here each is compressed as a PNG of its own,
// on all cores, and its data is moved into the animation's chunks.
fn write(movie: &Movie, file: &mut AtomicFile) -> Result<()> {
    let Movie { context, schedule, recipe, .. } = movie;
    let layout = PngLayout {
        size: context.size,
        alpha: context.background() == Background::Transparent,
        deep: false,
        is_a_sphere: context.sphere().is_some(),
    };
    let (failed, failed_io) = (file.failed(), file.failed());
    let mut buffered = BufWriter::new(file.file());
    let mut writer = layout.encoder(&mut buffered, recipe).and_then(Encoder::write_header).map_err(&failed)?;
    let (frames, plays) = (schedule.count() as u32, 0_u32);
    writer.write_chunk(acTL, [frames, plays].map(u32::to_be_bytes).as_flattened()).map_err(&failed)?;

    let (count, seconds) = schedule.fps().fraction();
    let shrink = count.max(seconds).div_ceil(u16::MAX.into());
    let delay = [seconds, count].map(|part| ((part / shrink).max(1) as u16).to_be_bytes());
    let mut sequence = 0_u32..;
    let compress = |pixels: &mut Vec<[u8; 4]>| compress(layout, pixels).map_err(Error::failure);
    movie.each(compress, |data| {
        let mut next = || sequence.next().unwrap_or_default().to_be_bytes();
        let number = next();
        // Its size, a corner at (0, 0), its delay, and two zeros that have it replace the frame before.
        let frame = [layout.size.width(), layout.size.height(), 0, 0].map(u32::to_be_bytes);
        writer
            .write_chunk(fcTL, &[&number, frame.as_flattened(), delay.as_flattened(), &[0, 0]].concat())
            .map_err(&failed)?;
        match number == [0; 4] {
            true => writer.write_chunk(IDAT, &data),
            false => writer.write_chunk(fdAT, &[&next(), &data[..]].concat()),
        }
        .map_err(&failed)
    })?;
    writer.finish().map_err(failed)?;
    buffered.flush().map_err(failed_io)
}

fn compress(layout: PngLayout, pixels: &[[u8; 4]]) -> Result<Vec<u8>, EncodingError> {
    let (mut rows, mut png, mut data) = (Vec::new(), Vec::new(), Vec::new());
    layout.write_rows(pixels, &mut rows)?;
    layout.encoder(&mut png, "")?.write_header()?.write_image_data(&rows)?;
    // After the signature, each chunk is its length, its type, its data and a checksum.
    let mut rest = &png[8..];
    while let Some((length, chunk)) = rest.split_first_chunk() {
        let end = 4 + u32::from_be_bytes(*length) as usize;
        if chunk.starts_with(&IDAT.0) {
            data.extend(&chunk[4..end]);
        }
        rest = &chunk[end + 4..];
    }
    Ok(data)
}
