//! The header and the rows of a PNG.

use std::io::{self, Write};

use fearless_simd::{Level, dispatch, prelude::*, u8x16};
use png::{
    BitDepth, ColorType, Compression, Encoder, EncodingError, Filter, PixelDimensions, SrgbRenderingIntent, Unit,
};

use super::carried::KEY;
use super::xmp;
use crate::error::{Error, Result};
use crate::recipe::Size;

/// Bytes in each chunk of picture data.
const CHUNK: usize = 1 << 18;

/// The shape of a PNG's pixels.
#[derive(Clone, Copy)]
pub(crate) struct PngLayout {
    pub size: Size,
    pub alpha: bool,
    pub deep: bool,
    pub is_a_sphere: bool,
}

impl PngLayout {
    pub fn encoder<W: Write>(self, to: W, recipe: &str) -> Result<Encoder<'static, W>, EncodingError> {
        let mut encoder = Encoder::new(to, self.size.width(), self.size.height());
        encoder.set_color(if self.alpha { ColorType::Rgba } else { ColorType::Rgb });
        encoder.set_depth(if self.deep { BitDepth::Sixteen } else { BitDepth::Eight });
        encoder.set_compression(Compression::Fast);
        encoder.set_filter(Filter::Up);
        encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
        let per_metre = self.size.dpi().map(|dpi| (dpi / 0.0254).round() as u32);
        encoder.set_pixel_dims(per_metre.map(|count| PixelDimensions { xppu: count, yppu: count, unit: Unit::Meter }));
        encoder.add_itxt_chunk(KEY.into(), recipe.into())?;
        if self.is_a_sphere {
            encoder.add_itxt_chunk("XML:com.adobe.xmp".into(), xmp::packet(Some(self.size), None))?;
        }
        Ok(encoder)
    }

    /// Writes a still, whose rows `fill` sends to the stream that it is given. `failed` names where it was going.
    pub fn stream(
        self,
        to: impl Write,
        recipe: &str,
        failed: impl Fn(io::Error) -> Error,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let failed = |error: EncodingError| failed(error.into());
        let mut writer = self.encoder(to, recipe).and_then(Encoder::write_header).map_err(failed)?;
        let mut stream = writer.stream_writer_with_size(CHUNK).map_err(failed)?;
        fill(&mut stream)?;
        stream.finish().and_then(|()| writer.finish()).map_err(failed)
    }

    /// Writes whole rows of 8-bit pixels.
    pub fn write_rows(self, pixels: &[[u8; 4]], to: &mut dyn Write) -> io::Result<()> {
        if self.alpha {
            return to.write_all(pixels.as_flattened());
        }
        let width = self.size.width() as usize;
        let mut bytes = vec![0; 3 * width + 4];
        pixels.chunks(width).try_for_each(|row| {
            dispatch!(Level::new(), simd => without_alpha(simd, row, &mut bytes));
            to.write_all(&bytes[..3 * width])
        })
    }

    pub fn write_deep_rows(self, pixels: &[[u16; 4]], to: &mut dyn Write) -> io::Result<()> {
        let (channels, mut bytes) = (3 + usize::from(self.alpha), Vec::new());
        pixels.chunks(self.size.width() as usize).try_for_each(|row| {
            bytes.clear();
            row.iter().for_each(|pixel| bytes.extend(&pixel.map(u16::to_be_bytes).as_flattened()[..2 * channels]));
            to.write_all(&bytes)
        })
    }
}

/// Whole vectors are quickest to write, so it needs room for four more bytes.
#[inline(always)]
fn without_alpha<S: Simd>(simd: S, pixels: &[[u8; 4]], bytes: &mut [u8]) {
    let (order, (fours, rest)) =
        (u8x16::from_fn(simd, |byte| (byte / 3 * 4 + byte % 3) as u8 % 16), pixels.as_chunks::<4>());
    for (number, four) in fours.iter().enumerate() {
        u8x16::from_slice(simd, four.as_flattened()).swizzle_dyn(order).store_slice(&mut bytes[12 * number..][..16]);
    }
    for (pixel, bytes) in rest.iter().zip(bytes[12 * fours.len()..].chunks_mut(3)) {
        bytes.copy_from_slice(&pixel[..3]);
    }
}
