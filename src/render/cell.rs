//! Cells of 4×4 pixels, in which every mark is drawn.

use fearless_simd::{f32x16, prelude::*, u8x64};
use glam::{IVec2, IVec4, Vec2, Vec4};

/// The side of the square of pixels that one vector holds a number for.
pub(super) const CELL: usize = 4;

/// Four pixels in each of four rows. In one that follows a line, each row starts at a column of its own.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub top: i32,
    pub lefts: IVec4,
}

/// Cells side by side in a band. Their rows are found once, so the loop over them does little but arithmetic.
pub(super) struct CellRun<'a> {
    light: [&'a mut [[Vec4; CELL]]; CELL],
    /// If a face may be in front: the band's occluders, and where each row starts among them.
    occluders: Option<(&'a [Vec2], [usize; CELL])>,
}

impl From<IVec2> for Cell {
    #[inline(always)]
    fn from(corner: IVec2) -> Self {
        Self { top: corner.y, lefts: IVec4::splat(corner.x) }
    }
}

/// The centres of a cell's pixels from its corner. The lanes run down each column in turn.
#[inline(always)]
pub(super) fn cell_centres<S: Simd>(simd: S) -> [f32x16<S>; 2] {
    [f32x16::from_fn(simd, |lane| (lane / CELL) as f32 + 0.5), f32x16::from_fn(simd, |lane| (lane % CELL) as f32 + 0.5)]
}

impl<'a> CellRun<'a> {
    #[inline(always)]
    pub fn new([a, b, c, d]: [&'a mut [Vec4]; CELL], occluders: Option<(&'a [Vec2], [usize; CELL])>) -> Self {
        Self { light: [a.as_chunks_mut().0, b.as_chunks_mut().0, c.as_chunks_mut().0, d.as_chunks_mut().0], occluders }
    }

    /// A mark's weights in one of the cells, less what faces hide of it.
    #[inline(always)]
    pub fn unhidden<S: Simd>(&self, cell: usize, weights: f32x16<S>, nearness: impl Fn() -> f32x16<S>) -> f32x16<S> {
        let Some((all, starts)) = self.occluders else { return weights };
        let (simd, mut rows) = (weights.simd, [[Vec2::ZERO; CELL]; CELL]);
        for (row, start) in rows.iter_mut().zip(starts) {
            row.copy_from_slice(&all[start + cell * CELL..][..CELL]);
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
        add_row::<S, N, 0>(&mut self.light[0][cell], inks);
        add_row::<S, N, 1>(&mut self.light[1][cell], inks);
        add_row::<S, N, 2>(&mut self.light[2][cell], inks);
        add_row::<S, N, 3>(&mut self.light[3][cell], inks);
    }
}

#[inline(always)]
fn add_row<S: Simd, const N: usize, const ROW: usize>(pixels: &mut [Vec4; CELL], inks: [(f32x16<S>, f32x16<S>); N]) {
    let pixels = bytemuck::cast_slice_mut(pixels);
    let mut sum = f32x16::from_slice(inks[0].0.simd, pixels);
    for (weights, color) in inks {
        sum = spread::<S, ROW>(weights).mul_add(color, sum);
    }
    sum.store_slice(pixels);
}

/// One lane of each block of four, in all four of that block's lanes.
#[inline(always)]
fn spread<S: Simd, const LANE: usize>(blocks: f32x16<S>) -> f32x16<S> {
    let bytes = const {
        let (mut bytes, mut byte) = ([0; 64], 0);
        while byte < 64 {
            bytes[byte] = (LANE * 4 + byte % 4) as u8;
            byte += 1;
        }
        bytes
    };
    blocks.swizzle_dyn_within_blocks(u8x64::load_array(blocks.simd, bytes))
}
