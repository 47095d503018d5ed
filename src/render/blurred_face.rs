//! Samples faces that are out of focus or moving.
//!
//! Each sample looks through its own point of the lens, at its own moment. A cell of sixteen pixels has 256 of those,
//! and every cell has the same: interleaved sampling, whose cost does not grow with the blur.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{f32x16, i32x16, prelude::*};
use glam::Vec2;

use super::band::Band;
use super::cell::{CELL, ROWS};
use super::pixel::BAYER;
use super::samples::{Samples, TILE, place};
use crate::camera::Face;
use crate::frame::{Lens, Slice};
use crate::lanes::set_bits;

#[derive(Clone, Copy, Default)]
pub(super) struct BlurredFace {
    pub face: Face,
    /// For each corner, in pixels. The blur is negative beyond the focus.
    pub blur: [f32; 3],
    pub motion: [Vec2; 3],
    pub slice: Slice,
}

/// For each pixel of a cell: its samples' x and y on the lens, and their shares of the shutter's time.
pub(super) static PATTERNS: LazyLock<[[[f32; 16]; 3]; 16]> = LazyLock::new(|| {
    BAYER.map(|rank| {
        let share = |stratum: usize| (stratum as f32 + (f32::from(rank) + 0.5) / 16.0) / 16.0;
        // Vogel's spiral covers the lens evenly.
        let on_lens =
            |stratum| Vec2::from_angle(2.399_963 * stratum as f32 + 0.147 * f32::from(rank)) * share(stratum).sqrt();
        let lens: [Vec2; 16] = std::array::from_fn(|sample| on_lens((7 * sample + 3) % 16));
        [lens.map(|it| it.x), lens.map(|it| it.y), std::array::from_fn(|sample| share((11 * sample + 5) % 16))]
    })
});

impl BlurredFace {
    #[inline(always)]
    pub fn bounds(&self) -> [Vec2; 2] {
        (0..3).fold([Vec2::MAX, Vec2::MIN], |[low, high], corner| {
            let (now, reach) = (self.face.corners[corner], self.blur[corner].abs() + 0.5);
            let earlier = now + self.motion[corner];
            [low.min(now.min(earlier) - reach), high.max(now.max(earlier) + reach)]
        })
    }

    /// Puts it in the samples of some columns of a band, where it is the nearest so far.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        simd: S,
        samples: &mut [Samples],
        band: &Band,
        lens: &Lens,
        number: u32,
        tile: Range<i32>,
    ) {
        let nearness = self.face.z.map(|z| lens.nearness(z));
        let within = [f32x16::from_fn(simd, |lane| place(lane)[0]), f32x16::from_fn(simd, |lane| place(lane)[1])];
        let limits = [[tile.start, tile.end.min(band.width as i32) - 1], [band.top, band.top + ROWS as i32 - 1]];
        for (pixel, [u, v, time]) in PATTERNS.iter().enumerate() {
            let on_lens = [f32x16::load_array_ref(simd, u), f32x16::load_array_ref(simd, v)];
            let time = f32x16::load_array_ref(simd, time).mul_add(self.slice.count as f32, -(self.slice.index as f32));
            // The corners as each sample sees them, moved so that the sample is at a whole number of pixels. Then the
            // first pixel with this pattern that may be inside, and how many cells on the last one is.
            let (mut corners, mut first, mut cells) = ([within; 3], within, within);
            for axis in 0..2 {
                for (corner, seen) in corners.iter_mut().enumerate() {
                    let moved =
                        time.mul_add(self.motion[corner][axis], -within[axis] + self.face.corners[corner][axis]);
                    seen[axis] = on_lens[axis].mul_add(self.blur[corner], moved);
                }
                let [a, b, c] = [corners[0][axis], corners[1][axis], corners[2][axis]];
                let offset = [pixel % CELL, pixel / CELL][axis] as f32;
                let low = a.min(b).min(c).max(limits[axis][0] as f32);
                first[axis] = ((low - offset) / CELL as f32).ceil().mul_add(CELL as f32, offset);
                cells[axis] = (a.max(b).max(c).min(limits[axis][1] as f32) - first[axis]) / CELL as f32;
            }
            let is_live = time.simd_ge(0.0) & time.simd_lt(1.0) & cells[0].min(cells[1]).simd_ge(0.0);
            if is_live.to_bitmask() == 0 {
                continue;
            }

            let none = f32x16::splat(simd, 0.0);
            for down in 0..=is_live.select(cells[1], none).reduce_max() as i32 {
                for across in 0..=is_live.select(cells[0], none).reduce_max() as i32 {
                    let at = [first[0] + (across * CELL as i32) as f32, first[1] + (down * CELL as i32) as f32];
                    let [a, b, c] = [side(&corners, 1, 2, &at), side(&corners, 2, 0, &at), side(&corners, 0, 1, &at)];
                    let is_inside = (a.min(b).min(c).simd_ge(0.0) | a.max(b).max(c).simd_le(0.0))
                        & cells[0].simd_ge(across as f32)
                        & cells[1].simd_ge(down as f32);
                    let hits = (is_inside & is_live).to_bitmask();
                    if hits == 0 {
                        continue;
                    }
                    let near =
                        (a.mul_add(nearness[0], b.mul_add(nearness[1], c * nearness[2])) / (a + b + c)).to_array();
                    let places = (at[1] - band.top as f32).mul_add(TILE as f32, at[0] - tile.start as f32);
                    let places = places.to_int::<i32x16<S>>().to_array();
                    for lane in set_bits(hits) {
                        let pixel = &mut samples[places[lane] as usize];
                        if near[lane] > pixel.nearness[lane] {
                            (pixel.nearness[lane], pixel.face[lane]) = (near[lane], number);
                        }
                    }
                }
            }
        }
    }
}

/// Twice the area between an edge and a point. The face on the edge's other side gets exactly its negative, so no sample
/// can fall between the two.
#[inline(always)]
fn side<S: Simd>(corners: &[[f32x16<S>; 2]; 3], from: usize, to: usize, [x, y]: &[f32x16<S>; 2]) -> f32x16<S> {
    (corners[from][0] - *x) * (corners[to][1] - *y) - (corners[from][1] - *y) * (corners[to][0] - *x)
}
