//! What draws every kind of mark on a band. Each kind has its own methods, in its own file.

use fearless_simd::{f32x4, f32x16, prelude::*};
use glam::{IVec2, Vec4};

use super::cell::{CELL, CellRun};
use super::raster::Raster;
use crate::frame::Lens;

pub(super) struct Brush<'a, S: Simd> {
    pub simd: S,
    pub raster: Raster<'a>,
    pub lens: &'a Lens,
    /// A factor on each channel.
    pub tint: Vec4,
    pub is_backdrop: bool,
}

impl<S: Simd> Brush<'_, S> {
    /// A colour, once for each pixel in a cell's row.
    #[inline(always)]
    pub fn ink(&self, color: Vec4) -> f32x16<S> {
        f32x16::block_splat(f32x4::load_array(self.simd, (color * self.tint).to_array()))
    }

    /// Draws the cell at a corner.
    #[inline(always)]
    pub fn stamp(&mut self, corner: IVec2, weights: f32x16<S>, color: f32x16<S>, z: f32) {
        let depth = (self.lens, z, self.is_backdrop);
        add(&mut self.raster.run(corner.into(), 1), 0, weights, color, depth);
    }

    /// Draws some cells side by side. `x` is the first one's offsets, from which `profile` gives its weights.
    #[inline(always)]
    pub fn stamp_row(
        &mut self,
        corner: IVec2,
        cells: usize,
        mut x: f32x16<S>,
        color: f32x16<S>,
        z: f32,
        profile: impl Fn(f32x16<S>) -> f32x16<S>,
    ) {
        let (depth, mut run) = ((self.lens, z, self.is_backdrop), self.raster.run(corner.into(), cells));
        for cell in 0..cells {
            add(&mut run, cell, profile(x), color, depth);
            x += CELL as f32;
        }
    }
}

/// For a mark that is all at one z.
#[inline(always)]
fn add<S: Simd>(
    run: &mut CellRun,
    cell: usize,
    weights: f32x16<S>,
    color: f32x16<S>,
    (lens, z, is_backdrop): (&Lens, f32, bool),
) {
    let weights = run.unhidden(
        cell,
        weights,
        #[inline(always)]
        || f32x16::splat(weights.simd, lens.nearness_of_mark(z, is_backdrop)),
    );
    run.add(cell, [(weights, color)]);
}
