//! Samples the faces that are still and in focus.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use glam::{IVec2, Vec3A, Vec4};

use super::raster::{BandArea, whole};
use super::samples::{Samples, TILE, place};
use crate::camera::Face;
use crate::frame::Lens;
use crate::lanes::LANES;

/// An x and a y for each of sixteen faces.
type Pairs = [[f32; LANES]; 2];

/// Up to sixteen faces that are ready to be sampled. For a small face, that is most of the work.
pub(super) struct FaceEdges {
    /// For each edge. It is measured from the same end in both faces that share it, so no sample can fall between them.
    origins: [Pairs; 3],
    normals: [Pairs; 3],
    /// The farthest corner, its nearness, and how that changes across the screen.
    base: Pairs,
    least: [f32; LANES],
    slope: Pairs,
    /// The first column and row that it may touch in the tile, and the ends of those.
    firsts: [[i32; LANES]; 2],
    ends: [[i32; LANES]; 2],
}

impl FaceEdges {
    /// For the tile of a band that starts at the column `left`.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, faces: &[Face], lens: &Lens, area: &BandArea, left: i32) -> Self {
        let mut numbers = [[[0.0; LANES]; 3]; 3];
        for (lane, face) in faces.iter().enumerate().take(LANES) {
            for (corner, [x, y, z]) in numbers.iter_mut().enumerate() {
                (x[lane], y[lane], z[lane]) = (face.corners[corner].x, face.corners[corner].y, face.z[corner]);
            }
        }
        let mut corners = [[f32x16::splat(simd, 0.0); 3]; 3];
        for (corner, [x, y, z]) in corners.iter_mut().zip(numbers) {
            *corner = [x.simd_into(simd), y.simd_into(simd), lens.nearness(f32x16::load_array(simd, z))];
        }
        let [a, b, c] = corners;
        let twice_area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        let sign = f32x16::splat(simd, 1.0).copysign(twice_area);

        let (mut origins, mut normals) = ([[[0.0; LANES]; 2]; 3], [[[0.0; LANES]; 2]; 3]);
        for edge in 0..3 {
            let ([x, y, _], [next_x, next_y, _]) = (corners[edge], corners[(edge + 1) % 3]);
            let is_from_start = y.abs().simd_lt(next_y.abs()) | (y.abs().simd_eq(next_y.abs()) & x.simd_lt(next_x));
            origins[edge] = [is_from_start.select(x, next_x).to_array(), is_from_start.select(y, next_y).to_array()];
            normals[edge] = [((y - next_y) * sign).to_array(), ((next_x - x) * sign).to_array()];
        }

        let (base, slope, firsts, ends) = Default::default();
        let (mut farthest, is_a, is_c) = (a, a[2].simd_lt(b[2]), c[2].simd_lt(a[2].min(b[2])));
        for axis in 0..3 {
            farthest[axis] = is_c.select(c[axis], is_a.select(a[axis], b[axis]));
        }
        let [first, end] = area.corners;
        let (first, end) = (first.with_x(left as f32), end.with_x(end.x.min((left + TILE) as f32)));
        let mut edges = Self { origins, normals, base, least: farthest[2].to_array(), slope, firsts, ends };
        for (axis, other, sign) in [(0, 1, -1.0), (1, 0, 1.0)] {
            let turned = (c[other] - a[other]) * (a[2] - b[2]) + (b[other] - a[other]) * (c[2] - a[2]);
            let (low, high) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]) + 1.0);
            edges.base[axis] = farthest[axis].to_array();
            edges.slope[axis] = (turned * sign / twice_area).to_array();
            edges.firsts[axis] = low.max(first[axis]).min(end[axis]).to_int::<i32x16<S>>().to_array();
            edges.ends[axis] = high.max(first[axis]).min(end[axis]).to_int::<i32x16<S>>().to_array();
        }
        edges
    }

    /// Samples one of them, which has some `number`, in the tile at a corner.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, lane: usize, number: u32, samples: &mut [Samples], corner: IVec2) {
        let [columns, rows] = [0, 1].map(|axis| self.firsts[axis][lane]..self.ends[axis][lane]);
        if columns.len() <= 3 {
            // One loop has only one end that cannot be foreseen.
            let mut pixel = IVec2::new(columns.start, rows.start);
            for _ in 0..columns.len() * rows.len() {
                self.cover(
                    simd,
                    lane,
                    number,
                    pixel,
                    &mut samples[((pixel - corner).dot(IVec2::new(1, TILE))) as usize],
                );
                let is_last = pixel.x + 1 == columns.end;
                pixel = IVec2::new(
                    std::hint::select_unpredictable(is_last, columns.start, pixel.x + 1),
                    pixel.y + i32::from(is_last),
                );
            }
            return;
        }
        let of_edges =
            |pairs: &[Pairs; 3], axis: usize| Vec3A::from_array(pairs.each_ref().map(|pair| pair[axis][lane]));
        let (origin_x, origin_y) = (of_edges(&self.origins, 0), of_edges(&self.origins, 1));
        let (normal_x, normal_y) = (of_edges(&self.normals, 0), of_edges(&self.normals, 1));
        let (lean, first, end) =
            (-normal_y / normal_x, Vec3A::splat(columns.start as f32), Vec3A::splat(columns.end as f32));
        for row in rows {
            // Where an edge crosses the row bounds the face on the left or on the right. A level edge does neither.
            let (crossing, spread) = (origin_x + (row as f32 + 0.5 - origin_y) * lean, 0.5 * lean.abs() + 0.01);
            let left = Vec3A::select(normal_x.cmpgt(Vec3A::ZERO), (crossing - spread).max(first).min(end), first);
            let right = Vec3A::select(normal_x.cmplt(Vec3A::ZERO), (crossing + spread + 1.0).min(end).max(first), end);
            let [left, right, ..] = whole(simd, Vec4::new(left.max_element(), right.min_element(), 0.0, 0.0));
            for column in left..right {
                let pixel = IVec2::new(column, row);
                self.cover(
                    simd,
                    lane,
                    number,
                    pixel,
                    &mut samples[((pixel - corner).dot(IVec2::new(1, TILE))) as usize],
                );
            }
        }
    }

    /// Gives a face the samples of one pixel where it is the nearest.
    #[inline(always)]
    fn cover<S: Simd>(&self, simd: S, lane: usize, number: u32, pixel: IVec2, samples: &mut Samples) {
        let x = f32x16::from_fn(simd, |sample| place(sample)[0]) + pixel.x as f32;
        let y = f32x16::from_fn(simd, |sample| place(sample)[1]) + pixel.y as f32;
        let mut sides = [x; 3];
        for (side, (origin, normal)) in sides.iter_mut().zip(self.origins.iter().zip(&self.normals)) {
            *side = (x - origin[0][lane]).mul_add(normal[0][lane], (y - origin[1][lane]) * normal[1][lane]);
        }
        let (base, slope) = (&self.base, &self.slope);
        let near =
            (x - base[0][lane]).mul_add(slope[0][lane], (y - base[1][lane]).mul_add(slope[1][lane], self.least[lane]));

        let (old, owners) = (f32x16::load_array(simd, samples.nearness), u32x16::load_array(simd, samples.face));
        // With `max`, the store cannot become a masked one, which is very slow on AMD's processors.
        let near = sides[0].min(sides[1]).min(sides[2]).simd_ge(0.0).select(near, f32x16::splat(simd, f32::MIN));
        samples.nearness = near.max(old).to_array();
        samples.face = near.simd_gt(old).select(u32x16::splat(simd, number), owners).to_array();
    }
}
