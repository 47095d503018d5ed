//! PNG, with 8 or 16 bits in each channel.

use std::path::Path;

use super::atomic::AtomicFile;
use super::context::Still;
use super::format::{Format, FormatOption, Writer, ends_with, opened, read_carried};
use crate::encode::PngLayout;
use crate::error::Result;
use crate::parameter::Background;

pub(super) const FORMAT: Format = Format {
    read: Some(read_carried),
    // The last chunk's type and checksum.
    is_complete: |path| ends_with(path, b"IEND\xae\x42\x60\x82"),
    options: &[FormatOption::Bits],
    ..Format::new("png", Writer::Still(write))
};

fn write(still: &Still, file: &mut AtomicFile) -> Result<()> {
    let alpha = still.context.background() == Background::Transparent;
    let layout = PngLayout {
        size: still.context.size,
        alpha,
        deep: still.context.options.is_16_bit,
        is_a_sphere: still.context.sphere().is_some(),
    };
    let failed = file.failed();
    layout.stream(file.file(), &still.recipe, &failed, |stream| match layout.deep {
        true => still.strips(|strip| layout.write_deep_rows(strip, stream).map_err(&failed)),
        false => still.strips(|strip| layout.write_rows(strip, stream).map_err(&failed)),
    })
}

/// The levels of a file's picture, if it is a whole one.
pub(super) fn levels(path: &Path) -> Option<Vec<u8>> {
    let mut decoder = png::Decoder::new(opened(path).ok()?);
    decoder.set_transformations(png::Transformations::STRIP_16);
    let mut reader = decoder.read_info().ok()?;
    let mut levels = vec![0; reader.output_buffer_size()?];
    reader.next_frame(&mut levels).ok().map(|_| levels)
}
