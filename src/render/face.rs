//! Draws opaque faces, with sixteen samples of depth and colour in each pixel.

use fearless_simd::{f32x16, prelude::*, u32x16};
use glam::{IVec2, Vec2, Vec4};

use super::band::Band;
use super::bins::Bins;
use super::blurred_face::BlurredFace;
use super::cell::ROWS;
use super::samples::{EMPTY, NONE, Samples, TILE};
use super::sharp_face::FacePlanes;
use super::spans::Hits;
use crate::camera::Face;
use crate::frame::Lens;
use crate::lanes::LANES;

/// The depth buffer. It is empty between uses.
#[derive(Default)]
pub(super) struct DepthBuffer {
    samples: Vec<Samples>,
    hits: Hits,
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
        let (mut left, mut right, area) = (i32::MAX, 0, band.area());
        let mut tiles_of = |[low, high]: [Vec2; 2]| {
            let [columns, rows] = area.clip(simd, low, high);
            if columns.is_empty() || rows.is_empty() {
                return 0..0;
            }
            (left, right) = (left.min(columns.start), right.max(columns.end));
            columns.start as usize / TILE as usize..(columns.end as usize).div_ceil(TILE as usize)
        };
        for bins in bins {
            for face in bins.faces.near(simd, number) {
                self.tiles[tiles_of(face.bounds())].iter_mut().for_each(|tile| tile.0.push(*face));
            }
            for face in bins.blurred_faces.near(simd, number) {
                self.tiles[tiles_of(face.bounds())].iter_mut().for_each(|tile| tile.1.push(*face));
            }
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
            for (number, faces) in (0..).step_by(LANES).zip(faces.chunks(LANES)) {
                let planes = FacePlanes::new(simd, faces, lens, &area, first);
                for lane in 0..faces.len() {
                    planes.sample(simd, lane, number + lane as u32, &mut self.samples);
                }
            }
            let (corner, width) = (IVec2::new(first, band.top).as_vec2(), TILE.min(band.width as i32 - first));
            for blurred in blurred.drain(..) {
                blurred.in_tile(corner, lens).sample(
                    simd,
                    &mut self.samples,
                    width,
                    &mut self.hits,
                    faces.len() as u32,
                );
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
