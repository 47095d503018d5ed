//! Where on the lens, and when, each sample of a blurred face looks.
//!
//! A cell of sixteen pixels has 256 samples, and every cell has the same: interleaved sampling, whose cost does not
//! grow with the blur.

use std::array::from_fn;
use std::sync::LazyLock;

use glam::Vec2;

use super::cell::CELL;
use super::pixel::BAYER;
use super::samples::place;
use crate::lanes::LANES;

/// The pixels from a sample to the next that looks the same way.
pub(super) const STEP: f32 = CELL as f32;

/// Sixteen of a cell's samples. What has two arrays has one for x and one for y.
#[repr(align(64))]
pub(super) struct SampleGroup {
    pub on_lens: [[f32; LANES]; 2],
    /// Shares of the shutter's time.
    pub times: [f32; LANES],
    /// Their pixels in the cell, their places in those, and their numbers there.
    pub pixels: [[f32; LANES]; 2],
    pub within: [[f32; LANES]; 2],
    pub numbers: [f32; LANES],
}

/// A group for each pixel, row by row.
pub(super) static BY_PIXEL: LazyLock<[SampleGroup; LANES]> =
    LazyLock::new(|| from_fn(|pixel| SampleGroup::new(from_fn(|number| [pixel, number]))));

/// A group for each strip of the lens, and the least and the greatest y in those. A band sees a face with a wide blur
/// through only a few of them.
pub(super) static BY_STRIP: LazyLock<([SampleGroup; LANES], [[f32; LANES]; 2])> = LazyLock::new(|| {
    let mut all: [_; LANES * LANES] = from_fn(|index| [index / LANES, index % LANES]);
    all.sort_unstable_by(|a, b| on_lens(*a).y.total_cmp(&on_lens(*b).y));
    let groups = from_fn(|strip| SampleGroup::new(all.as_chunks().0[strip]));
    let ends = [0, LANES - 1].map(|lane| groups.each_ref().map(|group| group.on_lens[1][lane]));
    (groups, ends)
});

impl SampleGroup {
    /// From each one's pixel and number.
    fn new(samples: [[usize; 2]; LANES]) -> Self {
        Self {
            on_lens: from_fn(|axis| samples.map(|sample| on_lens(sample)[axis])),
            times: samples.map(|[pixel, number]| share(pixel, (11 * number + 5) % LANES)),
            pixels: from_fn(|axis| samples.map(|[pixel, _]| [pixel % CELL, pixel / CELL][axis] as f32)),
            within: from_fn(|axis| samples.map(|[_, number]| place(number)[axis])),
            numbers: samples.map(|[_, number]| number as f32),
        }
    }
}

/// Vogel's spiral covers the lens evenly.
fn on_lens([pixel, number]: [usize; 2]) -> Vec2 {
    let stratum = (7 * number + 3) % LANES;
    Vec2::from_angle(2.399_963 * stratum as f32 + 0.147 * f32::from(BAYER[pixel])) * share(pixel, stratum).sqrt()
}

/// A number from 0 to 1. Each pixel has its own place in each of the sixteen strata.
fn share(pixel: usize, stratum: usize) -> f32 {
    (stratum as f32 + (f32::from(BAYER[pixel]) + 0.5) / 16.0) / 16.0
}
