//! A few rows of the film: small enough to stay in one core's cache from the first mark to the finished pixels.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x4, f32x16, i32x4, prelude::*};
use glam::{IVec2, Vec2, Vec4};

use super::cell::{CELL, Cell, CellRun};

/// Rows in a band.
pub(super) const ROWS: usize = 16;

/// Four pixels side by side, on a cache line of their own.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Quad([f32; 16]);

/// Linear red, green and blue, and coverage, for each pixel. It is all zero between uses.
///
/// A margin of one cell all round catches what spills over the edges, so drawing never clips.
#[derive(Default)]
pub(super) struct Band {
    /// The film's row that is this band's first.
    pub top: i32,
    pub width: usize,
    /// Cells in a row, with the margins.
    stride: usize,
    light: Vec<Quad>,
    /// The corners of the cells that have been drawn on, until it is full.
    stamped: Vec<IVec2>,
    /// Whether all of it counts as drawn on, which is quicker than keeping track when most will be.
    pub is_full: bool,
    /// The nearness and the coverage of the faces at each pixel, laid out as the light is. All is zero beyond the
    /// columns `occluded`.
    occluders: Vec<Vec2>,
    occluded: Range<i32>,
}

/// A mark within one cell, whose weights are those of its columns times those of its rows.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Speck {
    pub columns: [f32; CELL],
    pub rows: [f32; CELL],
    pub color: Vec4,
    pub corner: IVec2,
}

/// The whole parts of four numbers. This is one instruction, where a cast is several for each.
#[inline(always)]
pub(super) fn whole<S: Simd>(simd: S, numbers: Vec4) -> [i32; 4] {
    f32x4::load_array(simd, numbers.to_array()).to_int::<i32x4<S>>().to_array()
}

impl Band {
    /// Readies an empty band for a place in a film.
    pub fn start(&mut self, top: usize, width: usize) {
        if !self.occluded.is_empty() {
            let columns = CELL + self.occluded.start as usize..CELL + self.occluded.end as usize;
            self.occluders.chunks_mut(self.stride * CELL).for_each(|row| row[columns.clone()].fill(Vec2::ZERO));
        }
        if self.width != width {
            self.stride = width.div_ceil(CELL) + 2;
            self.light.clear();
            self.light.resize(self.stride * (ROWS + 2 * CELL), Quad::zeroed());
        }
        self.stamped.clear();
        (self.top, self.width, self.is_full, self.occluded) = (top as i32, width, false, 0..0);
    }

    /// The place of a pixel among the band's, by its column and its row in the film.
    #[inline(always)]
    fn index(&self, column: i32, row: i32) -> usize {
        ((row - self.top + CELL as i32) * (self.stride * CELL) as i32 + column + CELL as i32) as u32 as usize
    }

    #[inline(always)]
    fn pixels(&mut self) -> &mut [Vec4] {
        bytemuck::cast_slice_mut(&mut self.light)
    }

    /// The columns and the film's rows whose pixel centres are inside both a box and this band.
    #[inline(always)]
    pub fn clip<S: Simd>(&self, simd: S, low: Vec2, high: Vec2) -> [Range<i32>; 2] {
        let [top, width] = [self.top as f32, self.width as f32];
        let [first, end] =
            [Vec2::new(0.0, top), Vec2::new(width, top + ROWS as f32)].map(|edge| Vec4::from((edge, edge)));
        let [left, top, right, bottom] = whole(simd, (Vec4::from((low, high)) + 0.5).max(first).min(end));
        [left..right, top..bottom]
    }

    /// Whether the cell at a corner has a pixel in this band.
    #[inline(always)]
    pub fn overlaps(&self, corner: IVec2) -> bool {
        let cell = CELL as i32;
        let is_within = |place: i32, length: usize| (place.wrapping_add(cell - 1) as u32) < (length + CELL - 1) as u32;
        is_within(corner.x, self.width) & is_within(corner.y.wrapping_sub(self.top), ROWS)
    }

    /// Adds specks where no face is. The loop is so short that the reads of several are on their way at once.
    #[inline(always)]
    pub fn add_specks<S: Simd>(&mut self, simd: S, specks: &[Speck]) {
        for speck in specks {
            if self.is_full {
                break;
            }
            self.note(speck.corner.y, [speck.corner.x; CELL]);
        }
        let (stride, origin) =
            (self.stride * CELL, self.index(0, self.top) as i32 - self.top * (self.stride * CELL) as i32);
        let pixels = self.pixels();
        for Speck { corner, columns, rows, color } in specks {
            let color = f32x16::block_splat(f32x4::load_array(simd, color.to_array()));
            let ink = color * f32x16::from_fn(simd, |lane| columns[lane / CELL]);
            let first = (origin + corner.y * stride as i32 + corner.x) as u32 as usize;
            for (row, weight) in rows.iter().enumerate() {
                let pixels = bytemuck::cast_slice_mut(&mut pixels[first + row * stride..first + row * stride + CELL]);
                ink.mul_add(*weight, f32x16::from_slice(simd, pixels)).store_slice(pixels);
            }
        }
    }

    /// Some cells side by side, which are about to be drawn on.
    #[inline(always)]
    pub fn run(&mut self, first: Cell, cells: usize) -> CellRun<'_> {
        let (Cell { top, lefts }, length) = (first, cells * CELL);
        for step in (0..length as i32).step_by(CELL) {
            if self.is_full {
                break;
            }
            self.note(top, (lefts + step).to_array());
        }
        let is_occluded = self.has_faces()
            && lefts.x.min(lefts.w) < self.occluded.end
            && lefts.x.max(lefts.w) + length as i32 > self.occluded.start;
        let [a, b, c, d] = self.rows_of(first);
        let (rest, fourth) = bytemuck::cast_slice_mut::<_, Vec4>(&mut self.light).split_at_mut(d);
        let (rest, third) = rest.split_at_mut(c);
        let (rest, second) = rest.split_at_mut(b);
        let light = [&mut rest[a..][..length], &mut second[..length], &mut third[..length], &mut fourth[..length]];
        CellRun::new(light, is_occluded.then_some((&self.occluders, [a, b, c, d])))
    }

    #[inline(always)]
    fn rows_of(&self, Cell { top, lefts }: Cell) -> [usize; CELL] {
        let (first, stride) = (self.index(0, top) as i32, (self.stride * CELL) as i32);
        let row = |row: i32, left: i32| (first + row * stride + left) as u32 as usize;
        [row(0, lefts.x), row(1, lefts.y), row(2, lefts.z), row(3, lefts.w)]
    }

    #[inline(always)]
    fn note(&mut self, top: i32, lefts: [i32; CELL]) {
        for row in 0..CELL {
            if row == 0 || lefts[row] != lefts[row - 1] {
                self.stamped.push(IVec2::new(lefts[row], top));
            }
        }
        self.is_full = self.stamped.len() * CELL * CELL > self.width * ROWS * 2 / 3;
    }

    #[inline(always)]
    pub fn has_faces(&self) -> bool {
        !self.occluded.is_empty()
    }

    /// Makes way for faces in some columns.
    pub fn occlude(&mut self, columns: Range<i32>) {
        self.occluders.resize(self.light.len() * CELL, Vec2::ZERO);
        (self.occluded, self.is_full) = (columns, true);
    }

    /// Sets what the faces leave in one pixel.
    #[inline(always)]
    pub fn set_occluder(&mut self, column: i32, row: i32, color: Vec4, nearness: f32) {
        let index = self.index(column, row);
        (self.occluders[index], self.pixels()[index]) = (Vec2::new(nearness, color.w), color);
    }

    /// Adds light to some pixels in a row, as far as no face covers them. The band must be full.
    #[inline(always)]
    pub fn add_behind_faces(&mut self, left: usize, row: usize, light: &[Vec4]) {
        let first = self.index(left as i32, self.top + row as i32);
        let pixels = bytemuck::cast_slice_mut::<_, Vec4>(&mut self.light)[first..].iter_mut().zip(light);
        if self.occluded.is_empty() {
            return pixels.for_each(|(pixel, light)| *pixel += *light);
        }
        pixels.zip(&self.occluders[first..]).for_each(|((pixel, light), face)| *pixel += *light * (1.0 - face.y));
    }

    /// Leaves the faces hiding what is behind them, and takes all their colour away.
    pub fn clear_faces(&mut self) {
        self.rows().for_each(|row| row.fill(Vec4::ZERO));
    }

    /// Each row's pixels, and those that pad it to whole cells.
    pub fn rows(&mut self) -> impl Iterator<Item = &mut [Vec4]> {
        let cells = 1..self.stride - 1;
        let rows = self.light.chunks_mut(self.stride).skip(CELL).take(ROWS);
        rows.map(move |row| bytemuck::cast_slice_mut(&mut row[cells.clone()]))
    }

    /// Brings the band into the cache. Reading it in order is several times as quick as meeting it dot by dot.
    pub fn warm(&self) {
        std::hint::black_box(self.light.iter().fold(0, |bits, quad| bits | quad.0[0].to_bits()));
    }

    /// Adds whole rows of light.
    pub fn add(&mut self, light: &[[f32; 4]]) {
        self.is_full = true;
        let light = light.chunks(self.width);
        for (pixel, light) in self.rows().zip(light).flat_map(|(row, light)| row.iter_mut().zip(light)) {
            *pixel += Vec4::from(*light);
        }
    }

    /// Copies out as many whole rows as there is room for, and empties the band.
    pub fn copy_out(&mut self, light: &mut [Vec4]) {
        let mut copies = light.chunks_mut(self.width);
        for row in self.rows() {
            if let Some(copy) = copies.next() {
                copy.copy_from_slice(&row[..copy.len()]);
            }
            row.fill(Vec4::ZERO);
        }
    }

    /// Hands over the corners in the band of some cells that hold all that was drawn, a few at a time, and then
    /// empties them. They may overlap.
    #[inline(always)]
    pub fn drain<const N: usize>(&mut self, mut take: impl FnMut(&Self, &[IVec2])) {
        let last = IVec2::new(((self.stride - 3) * CELL) as i32, (ROWS - CELL) as i32);
        if self.is_full {
            for y in (0..=last.y).step_by(CELL) {
                for x in (0..=last.x).step_by(N * CELL) {
                    let count = N.min((last.x - x) as usize / CELL + 1);
                    take(
                        self,
                        &std::array::from_fn::<_, N, _>(|cell| IVec2::new(x + (cell * CELL) as i32, y))[..count],
                    );
                    for first in self.rows_of(IVec2::new(x, y + self.top).into()) {
                        self.pixels()[first..first + count * CELL].fill(Vec4::ZERO);
                    }
                }
            }
            return;
        }
        let mut corners = std::mem::take(&mut self.stamped);
        corners.iter_mut().for_each(|corner| *corner = (*corner - IVec2::Y * self.top).clamp(IVec2::ZERO, last));
        for few in corners.chunks(N) {
            take(self, few);
        }
        for corner in &corners {
            for first in self.rows_of((corner + IVec2::Y * self.top).into()) {
                self.pixels()[first..first + CELL].copy_from_slice(&[Vec4::ZERO; CELL]);
            }
        }
        self.stamped = corners;
    }

    /// The four rows of the cell at a corner in the band.
    #[inline(always)]
    pub fn cell<S: Simd>(&self, simd: S, corner: IVec2) -> [f32x16<S>; CELL] {
        let (mut rows, pixels) = ([f32x16::splat(simd, 0.0); CELL], bytemuck::cast_slice::<_, Vec4>(&self.light));
        for (row, first) in rows.iter_mut().zip(self.rows_of((corner + IVec2::Y * self.top).into())) {
            *row = f32x16::from_slice(simd, bytemuck::cast_slice(&pixels[first..first + CELL]));
        }
        rows
    }
}
