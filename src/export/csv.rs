//! A table of the dots in view. It holds only numbers and colours, and no text of the user's.

use std::io::Write;

use csscolorparser::Color;
use glam::Vec4;
use rayon::prelude::*;

use super::AtomicFile;
use super::format::{Format, Writer};
use super::studio::Still;
use crate::camera::{Blur, Camera, Dot, Marks, Piece};
use crate::error::Result;
use crate::recipe::shared::Style;

pub(super) const FORMAT: Format = Format::new("csv", Writer::Still(write));

/// Pieces whose rows are in memory at once.
const BATCH: usize = 32;

fn write(still: &Still, file: &mut AtomicFile) -> Result<()> {
    // Whatever the style, the rows are the points: a wireframe gives its corners, and a streak its head.
    let mut shot = still.frame.shot.clone();
    shot.blur = Blur::default();
    for subject in &mut shot.subjects {
        (subject.look.style, subject.look.gain) = (Style::Dots, Vec4::ONE);
    }
    let camera = Camera::new(&shot, still.studio.size);
    file.write(b"x,y,radius,z,layer,color,light\n")?;
    camera.pieces.chunks(BATCH).try_for_each(|pieces| {
        still.studio.progress.check()?;
        let parts: Vec<_> = pieces.par_iter().map(|piece| rows(&camera, piece)).collect();
        parts.iter().try_for_each(|rows| file.write(rows))
    })
}

fn rows(camera: &Camera, piece: &Piece) -> Vec<u8> {
    let (mut marks, mut rows) = (Marks::default(), Vec::new());
    camera.project(piece, &camera.viewport, &mut marks);
    let is_visible =
        |dot: &&Dot| dot.color.w > 0.0 && camera.viewport.touches(dot.at - dot.radius, dot.at + dot.radius);
    for Dot { at, radius, z, color } in marks.dots.iter().filter(is_visible) {
        let [r, g, b, _] = (color / color.w).to_array();
        let [r, g, b, _] = Color::from_linear_rgba(r, g, b, 1.0).to_rgba8();
        // Writing to memory cannot fail.
        writeln!(rows, "{},{},{radius},{z},{},#{r:02x}{g:02x}{b:02x},{}", at.x, at.y, piece.layer, color.w).ok();
    }
    rows
}
