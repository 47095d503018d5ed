//! A band while marks are drawn on it: all that is needed to find a pixel, by value, so that it stays in registers.

use std::ops::Range;

use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::{IVec2, Vec2, Vec4};

use super::cell::{CELL, Cell, CellRun, ROWS};
use crate::lanes::pixels_within;

/// The part of a film that a band holds.
#[derive(Clone, Copy)]
pub(super) struct BandArea {
    top: i32,
    width: usize,
    /// Its first corner twice, and its last.
    pub corners: [Vec4; 2],
}

pub(super) struct Raster<'a> {
    pub area: BandArea,
    pub light: &'a mut [Vec4],
    /// Where the film's first pixel would be among those, and the pixels in a row.
    pub origin: i32,
    pub stride: i32,
    /// The corners of the cells that have been drawn on, and how many more are worth noting.
    pub stamped: &'a mut Vec<IVec2>,
    pub room: usize,
    pub occluders: &'a [Vec2],
    pub occluded: Range<i32>,
}

impl BandArea {
    #[inline(always)]
    pub fn new(top: i32, width: usize) -> Self {
        let (first, end) = (Vec2::new(0.0, top as f32), Vec2::new(width as f32, (top + ROWS as i32) as f32));
        Self { top, width, corners: [Vec4::from((first, first)), Vec4::from((end, end))] }
    }

    /// The columns and the film's rows whose pixel centres are inside both this and a box.
    #[inline(always)]
    pub fn clip<S: Simd>(&self, simd: S, low: Vec2, high: Vec2) -> [Range<i32>; 2] {
        pixels_within(simd, [low, high], self.corners)
    }

    /// Whether the cell at a corner has a pixel in it.
    #[inline(always)]
    pub fn overlaps(&self, corner: IVec2) -> bool {
        let cell = CELL as i32;
        let is_within = |place: i32, length: usize| (place.wrapping_add(cell - 1) as u32) < (length + CELL - 1) as u32;
        is_within(corner.x, self.width) & is_within(corner.y.wrapping_sub(self.top), ROWS)
    }

    /// The same for sixteen.
    #[inline(always)]
    pub fn overlap<S: Simd>(&self, left: f32x16<S>, top: f32x16<S>) -> mask32x16<S> {
        let [first, end] = [self.corners[0] - CELL as f32, self.corners[1]];
        left.simd_gt(first.x) & left.simd_lt(end.x) & top.simd_gt(first.y) & top.simd_lt(end.y)
    }
}

impl Raster<'_> {
    #[inline(always)]
    pub fn has_faces(&self) -> bool {
        !self.occluded.is_empty()
    }

    /// Some cells side by side, which are about to be drawn on.
    #[inline(always)]
    pub fn run(&mut self, Cell { top, lefts }: Cell, cells: usize) -> CellRun<'_> {
        let columns = lefts.x.min(lefts.w)..lefts.x.max(lefts.w) + (cells * CELL) as i32;
        // Without this test, the corners would be got ready for every run.
        if self.room > 0 {
            self.note(columns.clone().step_by(CELL).map(move |left| IVec2::new(left, top)));
        }
        let is_occluded = self.has_faces() && columns.start < self.occluded.end && columns.end > self.occluded.start;
        let start = |row: i32, left: i32| self.index(IVec2::new(left, top + row)).wrapping_mul(4);
        let starts = [start(0, lefts.x), start(1, lefts.y), start(2, lefts.z), start(3, lefts.w)];
        CellRun {
            light: bytemuck::cast_slice_mut(self.light),
            starts,
            occluders: is_occluded.then_some(self.occluders),
        }
    }

    /// Notes the corners of some cells that are about to be drawn on.
    #[inline(always)]
    pub fn note(&mut self, corners: impl Iterator<Item = IVec2>) {
        if self.room > 0 {
            self.room = extend(self.stamped, self.room, corners);
        }
    }

    #[inline(always)]
    fn index(&self, IVec2 { x, y }: IVec2) -> u32 {
        y.wrapping_mul(self.stride).wrapping_add(self.origin).wrapping_add(x) as u32
    }
}

/// Returns the room that is left. Few frames need it, so it is kept out of the loops that draw.
#[cold]
#[inline(never)]
fn extend(stamped: &mut Vec<IVec2>, room: usize, corners: impl Iterator<Item = IVec2>) -> usize {
    let most = stamped.len() + room;
    stamped.extend(corners.take(room));
    most - stamped.len()
}
