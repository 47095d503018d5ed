//! Samples the faces that are still and in focus.

use std::hint::select_unpredictable;

use fearless_simd::{f32x4, f32x16, i32x16, prelude::*};
use glam::{IVec2, Vec3A, Vec4};

use super::raster::BandArea;
use super::samples::{Samples, TILE, place};
use crate::camera::Face;
use crate::frame::Lens;
use crate::lanes::{Bounded, LANES, by_channel, by_lane, swizzle, whole};

/// Up to sixteen faces that are ready to be sampled. For a small face, getting so far is most of the work.
///
/// Each has four linear functions: how far inside each edge a place is, and how much nearer than its farthest corner.
/// An edge is measured from the same end in both faces that share it, so no sample can fall between them.
pub(super) struct FacePlanes {
    /// For x and for y: where each function is 0, and its slope.
    origins: [[[f32; 4]; LANES]; 2],
    slopes: [[[f32; 4]; LANES]; 2],
    /// The nearness of that corner.
    farthest: [f32; LANES],
    /// The first column and row that it may touch in the tile, and the ends of those.
    firsts: [[i32; LANES]; 2],
    ends: [[i32; LANES]; 2],
}

/// One of them.
struct Sampler<S: Simd> {
    origins: [f32x4<S>; 2],
    slopes: [f32x4<S>; 2],
    /// What each function gains from a pixel's corner to its samples. The last has the least nearness too.
    gains: [f32x16<S>; 4],
    number: u32,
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
            firsts[axis] = low.max(first[axis]).min(end[axis]).to_int::<i32x16<S>>().to_array();
            ends[axis] = high.max(first[axis]).min(end[axis]).to_int::<i32x16<S>>().to_array();
        }
        Self {
            origins: [by_lane(origins[0]), by_lane(origins[1])],
            slopes: [by_lane(slopes[0]), by_lane(slopes[1])],
            farthest: a[2].min(b[2]).min(c[2]).to_array(),
            firsts,
            ends,
        }
    }

    /// Samples one of them, which has some `number`, in the tile at a corner.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, lane: usize, number: u32, samples: &mut [Samples], corner: IVec2) {
        let (columns, rows) = (self.firsts[0][lane]..self.ends[0][lane], self.firsts[1][lane]..self.ends[1][lane]);
        let (sampler, index) =
            (self.sampler(simd, lane, number), |pixel: IVec2| (pixel - corner).dot(IVec2::new(1, TILE)) as usize);
        if columns.len() <= 3 {
            // A single loop has only one end that cannot be foreseen.
            let mut pixel = IVec2::new(columns.start, rows.start);
            for _ in 0..columns.len() * rows.len() {
                sampler.cover(pixel, &mut samples[index(pixel)]);
                let is_last = pixel.x + 1 == columns.end;
                pixel =
                    IVec2::new(select_unpredictable(is_last, columns.start, pixel.x + 1), pixel.y + i32::from(is_last));
            }
            return;
        }
        let (origin_x, origin_y) =
            (Vec3A::from_vec4(self.origins[0][lane].into()), Vec3A::from_vec4(self.origins[1][lane].into()));
        let (normal_x, normal_y) =
            (Vec3A::from_vec4(self.slopes[0][lane].into()), Vec3A::from_vec4(self.slopes[1][lane].into()));
        let (lean, first, end) =
            (-normal_y / normal_x, Vec3A::splat(columns.start as f32), Vec3A::splat(columns.end as f32));
        for row in rows {
            // Where an edge crosses the row bounds the face on the left or on the right. A level edge does neither.
            let (crossing, spread) = (origin_x + (row as f32 + 0.5 - origin_y) * lean, 0.5 * lean.abs() + 0.01);
            let left = Vec3A::select(normal_x.cmpgt(Vec3A::ZERO), (crossing - spread).max(first).min(end), first);
            let right = Vec3A::select(normal_x.cmplt(Vec3A::ZERO), (crossing + spread + 1.0).min(end).max(first), end);
            let [left, right, ..] = whole(simd, Vec4::new(left.max_element(), right.min_element(), 0.0, 0.0));
            for column in left..right {
                sampler.cover(IVec2::new(column, row), &mut samples[index(IVec2::new(column, row))]);
            }
        }
    }

    #[inline(always)]
    fn sampler<S: Simd>(&self, simd: S, lane: usize, number: u32) -> Sampler<S> {
        let (across, down) =
            (f32x16::from_fn(simd, |sample| place(sample)[0]), f32x16::from_fn(simd, |sample| place(sample)[1]));
        let (slopes, mut gains) = ([self.slopes[0][lane], self.slopes[1][lane]], [across; 4]);
        for (function, gain) in gains.iter_mut().enumerate() {
            *gain = across.mul_add(slopes[0][function], down * slopes[1][function]);
        }
        gains[3] += self.farthest[lane];
        Sampler {
            origins: [self.origins[0][lane].simd_into(simd), self.origins[1][lane].simd_into(simd)],
            slopes: [slopes[0].simd_into(simd), slopes[1].simd_into(simd)],
            gains,
            number,
        }
    }
}

impl<S: Simd> Sampler<S> {
    /// Gives the face those of a pixel's samples where it is the nearest.
    #[inline(always)]
    fn cover(&self, pixel: IVec2, samples: &mut Samples) {
        let ([x, y], [a, b, c, near]) = (self.origins, self.gains);
        let at_corner = (-x + pixel.x as f32).mul_add(self.slopes[0], (-y + pixel.y as f32) * self.slopes[1]);
        let at_corner = f32x16::block_splat(at_corner);
        let inside = (a + swizzle::<S, 0, 0>(at_corner))
            .at_most(b + swizzle::<S, 1, 1>(at_corner))
            .at_most(c + swizzle::<S, 2, 2>(at_corner));
        samples.cover(inside.simd_ge(0.0), near + swizzle::<S, 3, 3>(at_corner), self.number);
    }
}
