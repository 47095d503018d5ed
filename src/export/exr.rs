//! OpenEXR: linear light before the tone map, in half floats, with premultiplied alpha.

use std::io::BufWriter;
use std::path::Path;

use exr::block::writer::ChunksWriter;
use exr::block::{BlockIndex, UncompressedBlock};
use exr::meta::attribute::LineOrder;
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData};
use exr::prelude::{AttributeValue, ChannelDescription, Compression, SampleType, Text, Vec2, f16};
use rayon::prelude::*;

use super::Whole;
use super::format::{Format, KEY, Writer, damaged};
use super::studio::Still;
use crate::error::Result;

pub(super) const FORMAT: Format = Format { read: Some(read), ..Format::new("exr", Writer::Still(write)) };

/// The format wants its channels in alphabetical order, which is ours backwards.
const CHANNELS: [&str; 4] = ["A", "B", "G", "R"];
/// PIZ is quicker, but ffmpeg 5 reads its frames as black.
const COMPRESSION: Compression = Compression::ZIP16;

fn write(still: &Still, file: &mut Whole) -> Result<()> {
    let size = still.studio.size;
    let width = size.width() as usize;
    let channels = CHANNELS.map(|name| ChannelDescription::named(name, SampleType::F16));
    let mut header = Header::new(KEY.into(), (width, size.height() as usize), channels.into_iter().collect())
        .with_encoding(COMPRESSION, BlockDescription::ScanLines, LineOrder::Increasing);
    let attributes = &mut header.own_attributes;
    (attributes.layer_name, attributes.horizontal_density) = (None, size.dpi().map(|dpi| dpi as f32));
    // A list of lines, since ffmpeg 5 loses its place after a single text of more than 255 bytes.
    let lines = still.recipe.split_inclusive('\n').map(|line| Text::from_slice_unchecked(line.as_bytes()));
    attributes.other.insert(KEY.into(), AttributeValue::TextVector(lines.collect()));

    let (failed, mut drawn) = (file.failed(), Ok(()));
    let written =
        exr::block::write(BufWriter::new(file.file()), [header].into_iter().collect(), true, |meta, writer| {
            // Every strip but the last is a whole number of blocks.
            let (rows, mut blocks) = (COMPRESSION.scan_lines_per_block(), 0);
            drawn = still.strips(|strip| {
                let compress = |(index, pixels)| {
                    block(&meta.headers[0], (blocks + index) * rows, pixels).compress_to_chunk(&meta.headers)
                };
                for chunk in strip.par_chunks(width * rows).enumerate().map(compress).collect::<Vec<_>>() {
                    chunk.and_then(|chunk| writer.write_chunk(blocks, chunk)).map_err(&failed)?;
                    blocks += 1;
                }
                Ok(())
            });
            Ok(())
        });
    drawn.and(written.map_err(failed))
}

fn block(header: &Header, top: usize, pixels: &[[f32; 4]]) -> UncompressedBlock {
    let width = header.layer_size.width();
    let mut data = Vec::with_capacity(8 * pixels.len());
    for (row, channel) in pixels.chunks(width).flat_map(|row| (0..4).rev().map(move |channel| (row, channel))) {
        data.extend(row.iter().flat_map(|pixel| f16::from_f32(pixel[channel].min(f16::MAX.to_f32())).to_ne_bytes()));
    }
    let pixel_size = Vec2(width, pixels.len() / width);
    UncompressedBlock {
        index: BlockIndex { layer: 0, pixel_position: Vec2(0, top), pixel_size, level: Vec2(0, 0) },
        data,
    }
}

fn read(path: &Path) -> Result<Option<String>> {
    let meta = MetaData::read_from_file(path, false).map_err(damaged)?;
    match meta.headers.first().and_then(|header| header.own_attributes.other.get(&Text::from(KEY))) {
        Some(AttributeValue::TextVector(lines)) => {
            String::from_utf8(lines.iter().flat_map(Text::bytes).copied().collect()).map(Some).map_err(damaged)
        }
        _ => Ok(None),
    }
}
