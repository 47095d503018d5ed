//! Draws opaque faces, with sixteen samples of depth and colour in each pixel.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*, u32x16};
use glam::{Vec2, Vec3A, Vec3Swizzles, Vec4};

use super::band::{Band, ROWS, whole};
use super::bins::Bins;
use super::blurred_face::BlurredFace;
use super::samples::{EMPTY, NONE, Samples, TILE, place};
use crate::camera::Face;
use crate::frame::Lens;

/// The depth buffer. It is empty between uses.
#[derive(Default)]
pub(super) struct DepthBuffer {
    samples: Vec<Samples>,
    /// For each tile, the faces that reach into it.
    tiles: Vec<(Vec<Face>, Vec<BlurredFace>)>,
}

impl DepthBuffer {
    /// Draws faces on an empty band, and says whether there were any.
    #[inline(always)]
    pub fn draw<'a, S: Simd>(
        &mut self,
        simd: S,
        band: &mut Band,
        lens: &Lens,
        bins: impl Iterator<Item = &'a Bins>,
        number: usize,
    ) -> bool {
        self.tiles.resize_with(band.width.div_ceil(TILE as usize), Default::default);
        let (mut left, mut right) = (i32::MAX, 0);
        let mut tiles_of = |[low, high]: [Vec2; 2]| {
            let [columns, rows] = band.clip(simd, low, high);
            if columns.is_empty() || rows.is_empty() {
                return 0..0;
            }
            (left, right) = (left.min(columns.start), right.max(columns.end));
            (columns.start / TILE) as usize..((columns.end - 1) / TILE) as usize + 1
        };
        for bins in bins {
            bins.faces.each(
                number,
                #[inline(always)]
                |face| self.tiles[tiles_of(face.bounds())].iter_mut().for_each(|tile| tile.0.push(*face)),
            );
            bins.blurred_faces.each(
                number,
                #[inline(always)]
                |face| self.tiles[tiles_of(face.bounds())].iter_mut().for_each(|tile| tile.1.push(*face)),
            );
        }
        if left >= right {
            return false;
        }

        band.occlude(left..right);
        self.samples.resize(TILE as usize * ROWS, EMPTY);
        for (first, (faces, blurred)) in (0..).step_by(TILE as usize).zip(&mut self.tiles) {
            if faces.is_empty() && blurred.is_empty() {
                continue;
            }
            for (number, face) in (0..).zip(faces.iter()) {
                sample(simd, &mut self.samples, band, lens, face, number, first..first + TILE);
            }
            for blurred in blurred.drain(..) {
                blurred.sample(simd, &mut self.samples, band, lens, faces.len() as u32, first..first + TILE);
                faces.push(blurred.face);
            }
            for (row, pixels) in (band.top..).zip(self.samples.chunks_mut(TILE as usize)) {
                for (column, pixel) in (first..).zip(pixels) {
                    if let Some((color, nearness)) = resolve(simd, pixel, faces) {
                        band.set_occluder(column, row, color, nearness);
                        *pixel = EMPTY;
                    }
                }
            }
            faces.clear();
        }
        true
    }
}

#[inline(always)]
fn sample<S: Simd>(
    simd: S,
    samples: &mut [Samples],
    band: &Band,
    lens: &Lens,
    face: &Face,
    number: u32,
    tile: Range<i32>,
) {
    let ([a, b, c], [low, high]) = (face.corners, face.bounds());
    let [columns, rows] = band.clip(simd, low, high);
    let columns = columns.start.max(tile.start)..columns.end.min(tile.end);
    // These hold a number for each edge. It is measured from the same end in both faces that share it, so no sample can
    // fall between them.
    let (x, y, area) = (Vec3A::new(a.x, b.x, c.x), Vec3A::new(a.y, b.y, c.y), (b - a).perp_dot(c - a));
    let is_from_start = y.abs().cmplt(y.yzx().abs()) | (y.abs().cmpeq(y.yzx().abs()) & x.cmplt(x.yzx()));
    let (origin_x, origin_y) = (Vec3A::select(is_from_start, x, x.yzx()), Vec3A::select(is_from_start, y, y.yzx()));
    let (normal_x, normal_y) = ((y - y.yzx()) * 1_f32.copysign(area), (x.yzx() - x) * 1_f32.copysign(area));

    let nearness = Vec3A::new(lens.nearness(face.z[0]), lens.nearness(face.z[1]), lens.nearness(face.z[2]));
    let slope = ((c - a).perp() * (nearness.x - nearness.y) + (b - a).perp() * (nearness.z - nearness.x)) / area;
    let farthest = if nearness.x < nearness.y { (a, nearness.x) } else { (b, nearness.y) };
    let (base, least) = if nearness.z < farthest.1 { (c, nearness.z) } else { farthest };

    let (across, down) = (f32x16::from_fn(simd, |lane| place(lane)[0]), f32x16::from_fn(simd, |lane| place(lane)[1]));
    for row in rows {
        let mut columns = columns.clone();
        if columns.len() > 3 {
            // Where an edge crosses the row bounds the face on the left or on the right. A level edge does neither.
            let (lean, first, end) =
                (-normal_y / normal_x, Vec3A::splat(columns.start as f32), Vec3A::splat(columns.end as f32));
            let (crossing, spread) = (origin_x + (row as f32 + 0.5 - origin_y) * lean, 0.5 * lean.abs() + 0.01);
            let left = Vec3A::select(normal_x.cmpgt(Vec3A::ZERO), (crossing - spread).max(first).min(end), first);
            let right = Vec3A::select(normal_x.cmplt(Vec3A::ZERO), (crossing + spread + 1.0).min(end).max(first), end);
            let [left, right, ..] = whole(simd, Vec4::new(left.max_element(), right.min_element(), 0.0, 0.0));
            columns = left..right;
        }
        let y = down + row as f32;
        for column in columns {
            let (x, mut inside) = (across + column as f32, f32x16::splat(simd, f32::MAX));
            for edge in 0..3 {
                inside =
                    inside.min((x - origin_x[edge]).mul_add(normal_x[edge], (y - origin_y[edge]) * normal_y[edge]));
            }
            let near = (x - base.x).mul_add(slope.x, (y - base.y).mul_add(slope.y, least));

            let pixel = &mut samples[((row - band.top) * TILE + column - tile.start) as usize];
            let (old, owners) = (f32x16::load_array(simd, pixel.nearness), u32x16::load_array(simd, pixel.face));
            // With `max`, the store cannot become a masked one, which is very slow on AMD's processors.
            let near = inside.simd_ge(0.0).select(near, f32x16::splat(simd, f32::MIN));
            let wins = near.simd_gt(old);
            pixel.nearness = near.max(old).to_array();
            pixel.face = wins.select(u32x16::splat(simd, number), owners).to_array();
        }
    }
}

/// A pixel's mean colour, and the nearness of its nearest sample, if any face is in it.
#[inline(always)]
fn resolve<S: Simd>(simd: S, pixel: &Samples, faces: &[Face]) -> Option<(Vec4, f32)> {
    let owners = u32x16::load_array(simd, pixel.face);
    if owners.simd_eq(pixel.face[0]).all_true() {
        return faces
            .get(pixel.face[0] as usize)
            .map(|face| (face.color, f32x16::load_array(simd, pixel.nearness).reduce_max()));
    }
    let mut rest = owners.simd_ne(NONE).to_bitmask();
    let mut sum = Vec4::ZERO;
    while rest != 0 {
        let face = pixel.face[rest.trailing_zeros() as usize];
        let owned = owners.simd_eq(face).to_bitmask();
        sum += faces[face as usize].color * owned.count_ones() as f32;
        rest &= !owned;
    }
    Some((sum / 16.0, f32x16::load_array(simd, pixel.nearness).reduce_max()))
}
