//! SVG for pen plotters: millimetres, one layer for each pen, and little travel with the pen up.

mod hide;
mod pens;
mod route;
mod trace;

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use glam::Vec2;
use quick_xml::escape::{escape, unescape};

use super::format::{Format, KEY, Writer, damaged};
use super::studio::Still;
use super::{Export, Whole};
use crate::error::{Error, Result};
use crate::limits;
use crate::recipe::Size;
use pens::Pen;

pub(super) const FORMAT: Format = Format {
    read: Some(read),
    options: &["--pens", "--margin"],
    size: "a4-landscape",
    is_plotted: true,
    check: |export, size| Page::new(export, size).map(drop),
    ..Format::new("svg", Writer::Still(write))
};

/// The width of the pen's line, in millimetres.
const NIB: f32 = 0.3;

/// A sheet of paper, in millimetres.
struct Page {
    size: [f64; 2],
    margin: f32,
}

impl Page {
    fn new(export: &Export, size: Size) -> Result<Self> {
        // A size in pixels is as large as CSS makes it.
        let size =
            size.millimetres().unwrap_or([size.width(), size.height()].map(|side| f64::from(side) * 25.4 / 96.0));
        let shorter = size[0].min(size[1]);
        let margin = export.margin.unwrap_or((shorter / 10.0).min(15.0));
        match margin >= 0.0 && 2.0 * margin < 0.99 * shorter {
            true => Ok(Self { size, margin: margin as f32 }),
            false => Err(Error::usage(format!(
                "on this paper, --margin must be from 0 to under {:.0} millimetres",
                shorter / 2.0
            ))),
        }
    }

    /// The part inside the margin.
    fn area(&self) -> Vec2 {
        Vec2::from(self.size.map(|side| side as f32)) - 2.0 * self.margin
    }
}

fn write(still: &Still, file: &mut Whole) -> Result<()> {
    let export = still.studio.export;
    let page = Page::new(export, still.studio.size)?;
    let figures = trace::figures(&still.frame.shot, page.area(), still.studio.progress)?;
    let pens = pens::share_out(figures, export.pens.map_or(1, u8::from), &still.frame.shot.subjects[0].look.palette)?;
    let failed = file.failed();
    write_pens(BufWriter::new(file.file()), &page, &still.recipe, pens).map_err(failed)
}

/// There is no background and no group around the layers: a plotter would draw the one, and merge the other.
fn write_pens(mut to: impl Write, page: &Page, recipe: &str, pens: Vec<Pen>) -> io::Result<()> {
    let [width, height] = page.size.map(|side| side as f32);
    writeln!(to, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        to,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">"#
    )?;
    writeln!(to, r#"<metadata id="{KEY}">{}</metadata>"#, escape(recipe))?;
    for (number, Pen { color: [r, g, b], figures }) in (1..).zip(pens) {
        writeln!(
            to,
            r##"<g id="layer{number}" inkscape:groupmode="layer" inkscape:label="{number} #{r:02x}{g:02x}{b:02x}" fill="none" stroke="#{r:02x}{g:02x}{b:02x}" stroke-width="{NIB}" stroke-linecap="round" stroke-linejoin="round">"##
        )?;
        for line in route::plan(figures) {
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
