//! Samples the faces that are still and in focus.

use std::hint::select_unpredictable;

use fearless_simd::{f32x16, i32x16, prelude::*};
use glam::{IVec2, Vec4};

use super::cell::ROWS;
use super::raster::BandArea;
use super::samples::{Samples, TILE, place};
use crate::camera::Face;
use crate::frame::Lens;
use crate::lanes::{Bounded, LANES, by_channel};

/// A face with no more columns than this is tried at every pixel of its box.
const NARROW: usize = 3;

/// Up to sixteen faces that are ready to be sampled in one tile. For a small face, getting so far is most of the work.
///
/// Each has four linear functions of a place in the tile: how far inside each edge it is, and the nearness there. An
/// edge is measured from the same end in both faces that share it, so no sample can fall between them.
pub(super) struct FacePlanes {
    /// Each function's value at the tile's corner, and its slopes in x and y.
    offsets: [[f32; LANES]; 4],
    slopes: [[[f32; LANES]; 4]; 2],
    /// The first column and row that it may touch in the tile, and the ends of those.
    firsts: [[i32; LANES]; 2],
    ends: [[i32; LANES]; 2],
}

impl FacePlanes {
    /// For the tile of a band that starts at the column `left`.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, faces: &[Face], lens: &Lens, area: &BandArea, left: i32) -> Self {
        let (none, mut numbers) = (f32x16::splat(simd, 0.0), [[Vec4::ZERO; LANES]; 3]);
        for (lane, face) in faces.iter().enumerate().take(LANES) {
            for (corner, numbers) in numbers.iter_mut().enumerate() {
                numbers[lane] = Vec4::from((face.corners[corner], face.z[corner], 0.0));
            }
        }
        let mut corners = [[none; 3]; 3];
        for (corner, numbers) in corners.iter_mut().zip(&numbers) {
            let [x, y, z, _] = by_channel(simd, |lane| numbers[lane]);
            *corner = [x, y, lens.nearness(z)];
        }
        let [a, b, c] = corners;
        let twice_area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        let sign = f32x16::splat(simd, 1.0).copysign(twice_area);

        let (mut origins, mut slopes) = ([[none; 4]; 2], [[none; 4]; 2]);
        for edge in 0..3 {
            let ([x, y, _], [next_x, next_y, _]) = (corners[edge], corners[(edge + 1) % 3]);
            let is_from_start = y.abs().simd_lt(next_y.abs()) | (y.abs().simd_eq(next_y.abs()) & x.simd_lt(next_x));
            (origins[0][edge], origins[1][edge]) = (is_from_start.select(x, next_x), is_from_start.select(y, next_y));
            (slopes[0][edge], slopes[1][edge]) = ((y - next_y) * sign, (next_x - x) * sign);
        }

        let ([first, end], mut firsts, mut ends) = (area.corners, [[0; LANES]; 2], [[0; LANES]; 2]);
        let (first, end) = (first.with_x(left as f32), end.with_x(end.x.min((left + TILE) as f32)));
        let (is_a_farther, is_c_farthest) = (a[2].simd_lt(b[2]), c[2].simd_lt(a[2].min(b[2])));
        for (axis, other, sign) in [(0, 1, -1.0), (1, 0, 1.0)] {
            let turned = (c[other] - a[other]) * (a[2] - b[2]) + (b[other] - a[other]) * (c[2] - a[2]);
            origins[axis][3] = is_c_farthest.select(c[axis], is_a_farther.select(a[axis], b[axis]));
            slopes[axis][3] = turned * sign / twice_area;
            let (low, high) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]) + 1.0);
            firsts[axis] = (low.between(first[axis], end[axis]) - first[axis]).to_int::<i32x16<S>>().to_array();
            ends[axis] = (high.between(first[axis], end[axis]) - first[axis]).to_int::<i32x16<S>>().to_array();
        }

        let mut offsets = [none; 4];
        for (function, offset) in offsets.iter_mut().enumerate() {
            let (x, y) = (-origins[0][function] + first.x, -origins[1][function] + first.y);
            *offset = x.mul_add(slopes[0][function], y * slopes[1][function]);
        }
        offsets[3] += a[2].min(b[2]).min(c[2]);
        Self { offsets: arrays(offsets), slopes: [arrays(slopes[0]), arrays(slopes[1])], firsts, ends }
    }

    /// Samples one of them, which has some `number`.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, lane: usize, number: u32, samples: &mut [Samples]) {
        let (columns, rows) = (self.firsts[0][lane]..self.ends[0][lane], self.firsts[1][lane]..self.ends[1][lane]);
        let (across, down) =
            (f32x16::from_fn(simd, |sample| place(sample)[0]), f32x16::from_fn(simd, |sample| place(sample)[1]));
        if columns.len() <= NARROW {
            // A single loop has only one end that cannot be foreseen.
            let mut pixel = IVec2::new(columns.start, rows.start);
            for _ in 0..columns.len() * rows.len() {
                let (row, samples) =
                    (self.in_row(lane, down + pixel.y as f32), &mut samples[(pixel.y * TILE + pixel.x) as usize]);
                self.cover(lane, &row, across + pixel.x as f32, number, samples);
                let is_last = pixel.x + 1 == columns.end;
                pixel =
                    IVec2::new(select_unpredictable(is_last, columns.start, pixel.x + 1), pixel.y + i32::from(is_last));
            }
            return;
        }
        let [lefts, rights] = self.spans(simd, lane);
        for row in rows {
            let (left, right) = (lefts[row as usize], rights[row as usize]);
            let (in_row, mut x) = (self.in_row(lane, down + row as f32), across + left as f32);
            for samples in &mut samples[(row * TILE + left) as usize..(row * TILE + right) as usize] {
                self.cover(lane, &in_row, x, number, samples);
                x += 1.0;
            }
        }
    }

    /// For each row of the tile: the first column in which a face may have a sample, and the end of those.
    #[inline(always)]
    fn spans<S: Simd>(&self, simd: S, lane: usize) -> [[i32; ROWS]; 2] {
        let (first, end) =
            (f32x16::splat(simd, self.firsts[0][lane] as f32), f32x16::splat(simd, self.ends[0][lane] as f32));
        let (middles, mut left, mut right) =
            (self.in_row(lane, f32x16::from_fn(simd, |row| row as f32 + 0.5)), first, end);
        for (edge, middles) in middles.into_iter().enumerate().take(3) {
            // Where an edge crosses a row bounds the face on the left or on the right. A level edge does neither.
            let (slope, leeway) = (self.slopes[0][edge][lane], 0.501 * self.slopes[1][edge][lane].abs());
            let (crossing, slope) = ((middles + leeway) * -slope.recip(), f32x16::splat(simd, slope));
            left = slope.simd_gt(0.0).select(crossing - 0.01, first).at_least(left);
            right = slope.simd_lt(0.0).select(crossing + 1.01, end).at_most(right);
        }
        let left = left.at_most(end).to_int::<i32x16<S>>();
        [left.to_array(), right.to_int::<i32x16<S>>().max(left).to_array()]
    }

    /// A face's functions on the tile's left edge.
    #[inline(always)]
    fn in_row<S: Simd>(&self, lane: usize, y: f32x16<S>) -> [f32x16<S>; 4] {
        let mut values = [y; 4];
        for (function, value) in values.iter_mut().enumerate() {
            *value = y.mul_add(self.slopes[1][function][lane], self.offsets[function][lane]);
        }
        values
    }

    /// Gives a face those of a pixel's samples where it is the nearest.
    #[inline(always)]
    fn cover<S: Simd>(&self, lane: usize, in_row: &[f32x16<S>; 4], x: f32x16<S>, number: u32, samples: &mut Samples) {
        let mut values = *in_row;
        for (value, slopes) in values.iter_mut().zip(&self.slopes[0]) {
            *value = x.mul_add(slopes[lane], *value);
        }
        let [a, b, c, nearness] = values;
        samples.cover(a.at_most(b).at_most(c).simd_ge(0.0), nearness, number);
    }
}

#[inline(always)]
fn arrays<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> [[f32; LANES]; 4] {
    [a.to_array(), b.to_array(), c.to_array(), d.to_array()]
}
