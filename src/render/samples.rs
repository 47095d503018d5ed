//! The sixteen samples of depth and colour that faces get in each pixel.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use crate::lanes::Bounded;

/// Columns that are sampled at a time, so that their samples stay in the cache.
pub(super) const TILE: i32 = 64;

/// No face.
pub(super) const NONE: u32 = u32::MAX;

/// What is nearest at each sample of a pixel.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Samples {
    pub nearness: [f32; 16],
    pub face: [u32; 16],
}

pub(super) const EMPTY: Samples = Samples { nearness: [f32::MIN; 16], face: [NONE; 16] };

impl Samples {
    /// Gives a face those that are inside it, where it is the nearest.
    #[inline(always)]
    pub fn cover<S: Simd>(&mut self, inside: mask32x16<S>, nearness: f32x16<S>, face: u32) {
        // With `max`, the store cannot become a masked one, which is very slow on AMD's processors.
        let (simd, near) = (nearness.simd, inside.select(nearness, f32x16::splat(nearness.simd, f32::MIN)));
        let (old, owners) = (f32x16::load_array(simd, self.nearness), u32x16::load_array(simd, self.face));
        self.nearness = near.at_least(old).to_array();
        self.face = near.simd_gt(old).select(u32x16::splat(simd, face), owners).to_array();
    }
}

/// Where a sample is in its pixel. No two share a row or a column, so a nearly level edge still has sixteen shades.
#[inline(always)]
pub(super) fn place(sample: usize) -> [f32; 2] {
    [(sample as f32 + 0.5) / 16.0, ((sample * 5 + 2) % 16) as f32 / 16.0 + 1.0 / 32.0]
}
