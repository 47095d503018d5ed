//! SVG for pen plotters: millimetres, one layer for each pen, and little travel with the pen up.

mod hide;
mod ink;
mod pens;
mod route;
mod simplify;
mod trace;

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use glam::Vec2;
use quick_xml::escape::{escape, unescape};

use super::atomic::AtomicFile;
use super::context::Still;
use super::format::{Format, FormatOption, KEY, Writer, damaged, ends_with};
use crate::error::{Error, Result};
use crate::limits;
use crate::recipe::{ExportOptions, Size};

pub(super) const FORMAT: Format = Format {
    read: Some(read),
    is_complete: |path| ends_with(path, b"</svg>\n"),
    options: &[FormatOption::Pens, FormatOption::PenWidth, FormatOption::Margin],
    size: "a4-landscape",
    is_plotted: true,
    check: |options, size| Page::new(options, size).map(drop),
    ..Format::new("svg", Writer::Still(write))
};

/// The width of a pen's line, in millimetres: the usual one, and the range that there is.
const PEN_WIDTH: f64 = 0.3;
const PEN_WIDTHS: RangeInclusive<f64> = 0.03..=30.0;

/// A pen's colour in sRGB, and what it draws.
type Pen = ([u8; 3], Vec<Vec<Vec2>>);

/// A sheet of paper and the pens for it, in millimetres.
struct Page {
    size: [f64; 2],
    margin: f32,
    pen_width: f32,
}

impl Page {
    fn new(options: &ExportOptions, size: Size) -> Result<Self> {
        // A size in pixels is as large as CSS makes it.
        let size =
            size.millimetres().unwrap_or([size.width(), size.height()].map(|side| f64::from(side) * 25.4 / 96.0));
        let shorter = size[0].min(size[1]);
        let margin = options.margin.unwrap_or((shorter / 10.0).min(15.0));
        let pen_width = options.pen_width.unwrap_or(PEN_WIDTH);
        if !PEN_WIDTHS.contains(&pen_width) {
            let (finest, broadest) = PEN_WIDTHS.into_inner();
            return Err(Error::usage(format!(
                "the option `pen_width` must be from {finest} to {broadest} millimetres"
            )));
        }
        match margin >= 0.0 && 2.0 * margin < 0.99 * shorter {
            true => Ok(Self { size, margin: margin as f32, pen_width: pen_width as f32 }),
            false => Err(Error::usage(format!(
                "on this paper, the option `margin` must be from 0 to under {:.0} millimetres",
                shorter / 2.0
            ))),
        }
    }

    /// The part inside the margin.
    fn area(&self) -> Vec2 {
        Vec2::from(self.size.map(|side| side as f32)) - 2.0 * self.margin
    }
}

fn write(still: &Still, file: &mut AtomicFile) -> Result<()> {
    let (options, frame) = (&still.context.options, &still.frame);
    let page = Page::new(options, still.context.size)?;
    let figures = trace::figures(frame, page.area(), page.pen_width, still.context.progress)?;
    let (colors, choices) = pens::share_out(&figures, options.pens.map_or(1, u8::from), frame)?;
    let lines = route::plan(figures.into_iter().zip(choices), colors.len(), page.pen_width);
    let pens = colors.into_iter().zip(lines).filter(|(_, lines)| !lines.is_empty()).collect();
    let failed = file.failed();
    write_pens(BufWriter::new(file.file()), &page, &still.recipe, pens).map_err(failed)
}

/// There is no background and no group around the layers: a plotter would draw the one, and merge the other.
fn write_pens(mut to: impl Write, page: &Page, recipe: &str, pens: Vec<Pen>) -> io::Result<()> {
    let ([width, height], pen_width) = (page.size.map(|side| side as f32), page.pen_width);
    writeln!(to, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        to,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">"#
    )?;
    writeln!(to, r#"<metadata id="{KEY}">{}</metadata>"#, escape(recipe))?;
    for (number, ([r, g, b], lines)) in (1..).zip(pens) {
        writeln!(
            to,
            r##"<g id="layer{number}" inkscape:groupmode="layer" inkscape:label="{number} #{r:02x}{g:02x}{b:02x}" fill="none" stroke="#{r:02x}{g:02x}{b:02x}" stroke-width="{pen_width}" stroke-linecap="round" stroke-linejoin="round">"##
        )?;
        for line in lines {
            write!(to, r#"<path d=""#)?;
            for (index, Vec2 { x, y }) in line.into_iter().map(|point| point + page.margin).enumerate() {
                write!(to, "{}{x:.3} {y:.3}", if index == 0 { 'M' } else { 'L' })?;
            }
            writeln!(to, r#""/>"#)?;
        }
        writeln!(to, "</g>")?;
    }
    writeln!(to, "</svg>")?;
    to.flush()
}

fn read(path: &Path) -> Result<Option<String>> {
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::RECIPE_BYTES as u64).read_to_end(&mut start))
        .map_err(damaged)?;
    let start = String::from_utf8_lossy(&start);
    let found = start.split_once(&format!(r#"id="{KEY}">"#)).and_then(|(_, rest)| rest.split_once("</metadata>"));
    found.map(|(text, _)| unescape(text).map(Into::into).map_err(damaged)).transpose()
}
