//! What is to be drawn in one go, on either back end.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::cell::ROWS;
use super::levels::{FILMS, GLOW, Levels};
use super::optics::{GlowMarks, Optics, Splats};
use crate::camera::{Camera, Chunk, Marks, Primitive};
use crate::frame::Substance;
use crate::recipe::Size;

/// The most pixels that are exposed at once. A 4K frame is one strip.
const STRIP: usize = 3840 * 2176;
/// Every strip but the last has a multiple of this many rows: whole bands, and whole blocks for any encoder.
const STRIP_ROWS: usize = 2 * ROWS;

/// Some rows of the picture. The first of a frame has the small films too, so that its points are projected only once.
pub(super) struct Exposure<'a> {
    pub camera: &'a Camera<'a>,
    pub levels: &'a Levels,
    /// For each film: none, or some from the top of a band.
    pub rows: [Range<usize>; FILMS],
    pub is_first: bool,
}

impl<'a> Exposure<'a> {
    pub fn new(camera: &'a Camera, levels: &'a Levels, rows: Range<usize>, is_first: bool) -> Self {
        let rows = std::array::from_fn(|film| match film {
            0 => rows.clone(),
            GLOW if camera.frame.compositing.glow == 0.0 => 0..0,
            _ if is_first && (film == GLOW || levels.are_used) => 0..levels.viewports[film].size.y as usize,
            _ => 0..0,
        });
        Self { camera, levels, rows, is_first }
    }

    /// Those that it draws on, with the picture first.
    pub fn films(&self) -> impl Iterator<Item = usize> {
        (0..FILMS).filter(|&film| self.has(film))
    }

    pub fn has(&self, film: usize) -> bool {
        !self.rows[film].is_empty()
    }

    pub fn has_sky(&self) -> bool {
        self.camera.frame.layers.iter().any(|layer| layer.now.geometry.clouds.is_some())
    }

    pub fn width(&self, film: usize) -> usize {
        self.levels.viewports[film].size.x as usize
    }

    /// Those that may have marks in it, with those of faces first.
    pub fn chunks(&self) -> Vec<&'a Chunk> {
        let is_gas = |chunk: &Chunk| self.camera.frame.layers[chunk.layer].look.substance == Substance::Gas;
        let has_gas = self.is_first || self.levels.least_blur().is_none();
        self.camera.chunks.iter().filter(|chunk| has_gas || !is_gas(chunk)).collect()
    }

    /// Fills empty lists with a chunk's marks on each film. `marks` is empty before and after.
    pub fn splat(&self, chunk: &Chunk, marks: &mut Marks, splats: &mut [Splats; FILMS]) {
        let (frame, has_wide) = (self.camera.frame, self.levels.are_used && self.is_first);
        let mut take = |levels, viewport, has_wide, glow, splats: &mut _| {
            self.camera.project_fronts(chunk, viewport, marks);
            let optics = Optics::new(frame, &frame.layers[chunk.layer], levels, has_wide, glow);
            dispatch!(Level::new(), _ => optics.apply(marks, splats));
        };
        // A thumbnail's marks are too coarse for the glow's film.
        let of_glow = self.levels.of_finer_glow().filter(|_| self.has(GLOW));
        if let Some(levels) = &of_glow {
            take(levels, &levels.viewports[0], false, GlowMarks::Only, splats);
            splats.swap(0, GLOW);
        }
        let has_margin = self.levels.are_used || frame.compositing.glow != 0.0;
        let viewport = if has_margin { &self.levels.viewports[0] } else { &self.camera.viewport };
        let glow = if self.has(GLOW) && of_glow.is_none() { GlowMarks::Copied } else { GlowMarks::None };
        take(self.levels, viewport, has_wide, glow, splats);
    }
}

/// Some chunks, so many at a time. Faces hide each other, so the first batch has all of those besides.
pub(super) fn batches<'a>(chunks: &'a [&'a Chunk], most: usize) -> Vec<&'a [&'a Chunk]> {
    let (first, rest) = chunks.split_at(chunks.len().min(chunks_of_faces(chunks) + most));
    [first].into_iter().chain(rest.chunks(most)).collect()
}

/// They come first.
pub(super) fn chunks_of_faces(chunks: &[&Chunk]) -> usize {
    chunks.partition_point(|chunk| chunk.primitive == Primitive::Triangles)
}

pub(super) fn strips(size: Size) -> impl Iterator<Item = Range<usize>> {
    let (height, rows) =
        (size.height() as usize, (STRIP / size.width() as usize / STRIP_ROWS).clamp(1, 128) * STRIP_ROWS);
    (0..height).step_by(rows).map(move |top| top..height.min(top + rows))
}
