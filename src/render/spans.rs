//! Puts the rows of a blurred face into a tile's samples.

use std::hint::select_unpredictable;

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use super::cell::{CELL, ROWS};
use super::lens_samples::{STEP, SampleGroup};
use super::samples::{Samples, TILE};
use crate::lanes::{Bounded, LANES, pack};

/// The most samples of one group that a tile has.
const MOST: usize = TILE as usize * ROWS;

/// A row of each of sixteen triangles.
pub(super) struct Spans<S: Simd> {
    pub is_live: mask32x16<S>,
    pub y: f32x16<S>,
    /// The first sample in it, and its end.
    pub left: f32x16<S>,
    pub right: f32x16<S>,
    /// The x and the nearness of one end, and the nearness that is gained with each pixel.
    pub from: [f32x16<S>; 2],
    pub slope: f32x16<S>,
}

/// The samples of a tile that a face is in. They are listed first, since a branch on each could not be foreseen.
pub(super) struct Hits {
    /// Each one's index among all the samples of the tile, and the face's nearness there.
    indices: Vec<u32>,
    nearness: Vec<f32>,
    count: usize,
}

impl<S: Simd> Spans<S> {
    #[inline(always)]
    fn nearness(&self, x: f32x16<S>) -> f32x16<S> {
        (x - self.from[0]).mul_add(self.slope, self.from[1])
    }

    /// For the samples of one pixel in each cell.
    #[inline(always)]
    pub fn cover(&self, samples: &mut [Samples], face: u32) {
        let mut x = least(self.is_live, self.left);
        let mut pixel = self.y[0].mul_add(TILE as f32, x[0]) as u32 as usize;
        while let is_left = self.is_live & x.simd_le(self.right)
            && is_left.any_true()
        {
            samples[pixel].cover(is_left & x.simd_ge(self.left), self.nearness(x), face);
            (x, pixel) = (x + STEP, pixel + CELL);
        }
    }

    #[inline(always)]
    pub fn list(&self, group: &SampleGroup, hits: &mut Hits) {
        let numbers = f32x16::load_array_ref(self.y.simd, &group.numbers);
        let (row, mut x) = (self.y.mul_add((TILE as usize * LANES) as f32, numbers), self.left);
        while let inside = self.is_live & x.simd_le(self.right)
            && inside.any_true()
        {
            hits.extend(inside, x.mul_add(LANES as f32, row), self.nearness(x));
            x += STEP;
        }
    }
}

impl Default for Hits {
    fn default() -> Self {
        Self { indices: vec![0; 2 * MOST + LANES], nearness: vec![0.0; 2 * MOST + LANES], count: 0 }
    }
}

impl Hits {
    #[inline(always)]
    fn extend<S: Simd>(&mut self, kept: mask32x16<S>, indices: f32x16<S>, nearness: f32x16<S>) {
        pack(indices.to_int::<i32x16<S>>().bitcast(), kept, bytemuck::cast_slice_mut(&mut self.indices[self.count..]));
        pack(nearness, kept, &mut self.nearness[self.count..]);
        self.count += kept.to_bitmask().count_ones() as usize;
    }

    /// Whether another group's would not fit.
    pub fn is_full(&self) -> bool {
        self.count > MOST
    }

    /// Gives a face those where it is the nearest.
    #[inline(always)]
    pub fn drain(&mut self, samples: &mut [Samples], face: u32) {
        for (&index, &nearness) in self.indices[..std::mem::take(&mut self.count)].iter().zip(&self.nearness) {
            let (pixel, number) = (&mut samples[index as usize / LANES], index as usize % LANES);
            pixel.face[number] = select_unpredictable(nearness > pixel.nearness[number], face, pixel.face[number]);
            pixel.nearness[number] = nearness.at_least(pixel.nearness[number]);
        }
    }
}

/// The least of some lanes, in all of them.
#[inline(always)]
pub(super) fn least<S: Simd>(lanes: mask32x16<S>, values: f32x16<S>) -> f32x16<S> {
    f32x16::splat(values.simd, lanes.select(values, f32x16::splat(values.simd, f32::MAX)).reduce_min())
}
