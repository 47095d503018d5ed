//! Cells of 4×4 pixels, in which every mark is drawn.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use glam::{IVec2, IVec4, Vec2};

use crate::lanes::{LANES, swizzle};

/// The side of the square of pixels that one vector holds a number for.
pub(super) const CELL: usize = 4;
/// Rows in a band.
pub(super) const ROWS: usize = 4 * CELL;

/// Four pixels in each of four rows. In one that follows a line, each row starts at a column of its own.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub top: i32,
    pub lefts: IVec4,
}

/// Cells side by side in a band.
pub(super) struct CellRun<'a> {
    /// The channels of the band's pixels.
    pub light: &'a mut [f32],
    /// Where each row starts in that.
    pub starts: [u32; CELL],
    /// The band's, if a face may be in front.
    pub occluders: Option<&'a [Vec2]>,
}

impl From<IVec2> for Cell {
    #[inline(always)]
    fn from(corner: IVec2) -> Self {
        Self { top: corner.y, lefts: IVec4::splat(corner.x) }
    }
}

/// How many cover some columns.
#[inline(always)]
pub(super) fn cells_in(columns: &Range<i32>) -> usize {
    (columns.end - columns.start + CELL as i32 - 1).max(0) as usize / CELL
}

/// The centres of a cell's pixels from its corner. The lanes run down each column in turn.
#[inline(always)]
pub(super) fn cell_centres<S: Simd>(simd: S) -> [f32x16<S>; 2] {
    [f32x16::from_fn(simd, |lane| (lane / CELL) as f32 + 0.5), f32x16::from_fn(simd, |lane| (lane % CELL) as f32 + 0.5)]
}

impl CellRun<'_> {
    /// Where a row of one of the cells starts in the light.
    #[inline(always)]
    fn start(&self, cell: usize, row: usize) -> usize {
        self.starts[row].wrapping_add((cell * LANES) as u32) as usize
    }

    /// A mark's weights in one of the cells, less what faces hide of it.
    #[inline(always)]
    pub fn unhidden<S: Simd>(&self, cell: usize, weights: f32x16<S>, nearness: impl Fn() -> f32x16<S>) -> f32x16<S> {
        let Some(all) = self.occluders else { return weights };
        let (simd, mut rows) = (weights.simd, [[Vec2::ZERO; CELL]; CELL]);
        for (row, occluders) in rows.iter_mut().enumerate() {
            occluders.copy_from_slice(&all[self.start(cell, row) / CELL..][..CELL]);
        }
        let (mut occluders, mut covers) = ([0.0; 16], [0.0; 16]);
        for lane in 0..16 {
            [occluders[lane], covers[lane]] = rows[lane % CELL][lane / CELL].to_array();
        }
        let (covers, whole) = (f32x16::load_array(simd, covers), f32x16::splat(simd, 1.0));
        weights * nearness().simd_lt(f32x16::load_array(simd, occluders)).select(whole - covers, whole)
    }

    /// Adds colours to one of the cells, each weighted for each pixel.
    #[inline(always)]
    pub fn add<S: Simd, const N: usize>(&mut self, cell: usize, inks: [(f32x16<S>, f32x16<S>); N]) {
        self.add_row::<S, N, 0>(cell, inks);
        self.add_row::<S, N, 1>(cell, inks);
        self.add_row::<S, N, 2>(cell, inks);
        self.add_row::<S, N, 3>(cell, inks);
    }

    #[inline(always)]
    fn add_row<S: Simd, const N: usize, const ROW: usize>(&mut self, cell: usize, inks: [(f32x16<S>, f32x16<S>); N]) {
        // Put like this, the check is one comparison with a number that never changes.
        let (first, last) = (self.start(cell, ROW), self.light.len().checked_sub(LANES).expect("a band has pixels"));
        assert!(first <= last);
        let pixels = &mut self.light[first..first + LANES];
        let mut sum = f32x16::from_slice(inks[0].0.simd, pixels);
        for (weights, color) in inks {
            sum = swizzle::<S, ROW, ROW>(weights).mul_add(color, sum);
        }
        sum.store_slice(pixels);
    }
}
