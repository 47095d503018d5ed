//! SVG for pen plotters.

use super::atomic::AtomicFile;
use super::context::Still;
use super::format::{Format, FormatOption, Writer, ends_with, read_carried};
use crate::encode::{Paper, plot};
use crate::error::Result;

pub(super) const FORMAT: Format = Format {
    read: Some(read_carried),
    is_complete: |path| ends_with(path, b"</svg>\n"),
    options: &[FormatOption::Pens, FormatOption::PenWidth, FormatOption::Margin],
    size: Paper::USUAL,
    is_plotted: true,
    check: |options, size| Paper::new(options, size).map(drop),
    ..Format::new("svg", Writer::Still(write))
};

fn write(Still { context, frame, recipe, .. }: &Still, file: &mut AtomicFile) -> Result<()> {
    file.write(plot(frame, &Paper::new(&context.options, context.size)?, recipe, context.progress)?.as_bytes())
}
