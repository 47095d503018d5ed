//! A few rows of the film: small enough to stay in one core's cache from the first mark to the finished pixels.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec4};

use super::cell::{CELL, ROWS};
use super::raster::{BandArea, Raster};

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
    is_set_full: bool,
    /// The nearness and the coverage of the faces at each pixel, laid out as the light is. All is zero beyond the
    /// columns `occluded`.
    occluders: Vec<Vec2>,
    occluded: Range<i32>,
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
        (self.top, self.width, self.is_set_full, self.occluded) = (top as i32, width, false, 0..0);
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

    #[inline(always)]
    pub fn area(&self) -> BandArea {
        BandArea::new(self.top, self.width)
    }

    /// The most cells that are worth keeping track of.
    fn most_stamped(&self) -> usize {
        (self.width * ROWS * 2 / 3).div_ceil(CELL * CELL)
    }

    /// Has all of it count as drawn on, which is quicker than keeping track when most will be.
    pub fn set_full(&mut self) {
        self.is_set_full = true;
    }

    pub fn is_full(&self) -> bool {
        self.is_set_full || self.stamped.len() >= self.most_stamped()
    }

    #[inline(always)]
    pub fn raster(&mut self) -> Raster<'_> {
        Raster {
            area: self.area(),
            origin: self.index(0, self.top) as i32 - self.top * (self.stride * CELL) as i32,
            stride: (self.stride * CELL) as i32,
            room: if self.is_full() { 0 } else { self.most_stamped() - self.stamped.len() },
            light: bytemuck::cast_slice_mut(&mut self.light),
            stamped: &mut self.stamped,
            occluders: &self.occluders,
            occluded: self.occluded.clone(),
        }
    }

    /// Makes way for faces in some columns.
    pub fn occlude(&mut self, columns: Range<i32>) {
        self.occluders.resize(self.light.len() * CELL, Vec2::ZERO);
        (self.occluded, self.is_set_full) = (columns, true);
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
        let rows = &self.light[CELL * self.stride..][..ROWS * self.stride];
        std::hint::black_box(rows.iter().fold(0, |bits, quad| bits | quad.0[0].to_bits()));
    }

    /// Adds whole rows of light.
    pub fn add(&mut self, light: &[[f32; 4]]) {
        self.set_full();
        let light = light.chunks(self.width);
        for (row, light) in self.rows().zip(light) {
            row.iter_mut().zip(light).for_each(|(pixel, light)| *pixel += Vec4::from(*light));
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
    /// empties them. They may overlap. The band must not be full.
    #[inline(always)]
    pub fn drain<const N: usize>(&mut self, mut take: impl FnMut(&Self, &[IVec2])) {
        let last = IVec2::new(((self.stride - 3) * CELL) as i32, (ROWS - CELL) as i32);
        let mut corners = std::mem::take(&mut self.stamped);
        corners.iter_mut().for_each(|corner| *corner = (*corner - IVec2::Y * self.top).clamp(IVec2::ZERO, last));
        for few in corners.chunks(N) {
            take(self, few);
        }
        let (origin, stride, pixels) = (self.index(0, self.top), self.stride * CELL, self.pixels());
        for corner in &corners {
            let first = origin + corner.y as usize * stride + corner.x as usize;
            for row in 0..CELL {
                pixels[first + row * stride..][..CELL].copy_from_slice(&[Vec4::ZERO; CELL]);
            }
        }
        self.stamped = corners;
    }

    /// The four rows of the cell at a corner in the band.
    #[inline(always)]
    pub fn cell(&self, corner: IVec2) -> [&[Vec4; CELL]; CELL] {
        let (first, pixels) = (self.index(corner.x, self.top + corner.y), bytemuck::cast_slice(&self.light));
        let mut rows = [&[Vec4::ZERO; CELL]; CELL];
        for (down, row) in rows.iter_mut().enumerate() {
            *row = pixels[first + down * self.stride * CELL..].first_chunk().expect("a cell in the band");
        }
        rows
    }
}
