//! SVG for pen plotters: millimetres, one layer for each pen, and little travel with the pen up.

mod hide;
mod ink;
mod pens;
mod route;
mod simplify;
mod trace;

use std::fmt::{self, Write};
use std::ops::RangeInclusive;

use glam::Vec2;
use quick_xml::escape::escape;

use super::carried::KEY;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::progress::Progress;
use crate::recipe::{ExportOptions, Size};

/// The width of a pen's line, in millimetres: the usual one, and the range that there is.
const PEN_WIDTH: f64 = 0.3;
const PEN_WIDTHS: RangeInclusive<f64> = 0.03..=30.0;

/// A pen's colour in sRGB, and what it draws.
type Pen = ([u8; 3], Vec<Vec<Vec2>>);

/// A sheet of paper and the pens for it, in millimetres.
pub(crate) struct Paper {
    size: [f64; 2],
    margin: f32,
    pen_width: f32,
    pens: u8,
}

impl Paper {
    /// Where a recipe has no size.
    pub const USUAL: &str = "a4-landscape";

    pub fn new(options: &ExportOptions, size: Size) -> Result<Self> {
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
            true => Ok(Self {
                size,
                margin: margin as f32,
                pen_width: pen_width as f32,
                pens: options.pens.map_or(1, u8::from),
            }),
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

/// The SVG of a frame, which carries a recipe.
pub(crate) fn plot(frame: &Frame, paper: &Paper, recipe: &str, progress: &Progress) -> Result<String> {
    let figures = trace::figures(frame, paper.area(), paper.pen_width, progress)?;
    let (colors, choices) = pens::share_out(&figures, paper.pens, frame)?;
    let lines = route::plan(figures.into_iter().zip(choices), colors.len(), paper.pen_width, progress)?;
    let (pens, mut svg) = (colors.into_iter().zip(lines).filter(|(_, lines)| !lines.is_empty()), String::new());
    write_pens(&mut svg, paper, recipe, pens.collect()).map_err(Error::failure)?;
    Ok(svg)
}

/// There is no background and no group around the layers: a plotter would draw the one, and merge the other.
fn write_pens(to: &mut String, paper: &Paper, recipe: &str, pens: Vec<Pen>) -> fmt::Result {
    let ([width, height], pen_width) = (paper.size.map(|side| side as f32), paper.pen_width);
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
            for (index, Vec2 { x, y }) in line.into_iter().map(|point| point + paper.margin).enumerate() {
                write!(to, "{}{x:.3} {y:.3}", if index == 0 { 'M' } else { 'L' })?;
            }
            writeln!(to, r#""/>"#)?;
        }
        writeln!(to, "</g>")?;
    }
    writeln!(to, "</svg>")
}
