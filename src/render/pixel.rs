//! The kinds of finished pixel.

use bytemuck::Pod;
use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use glam::IVec2;

use crate::lanes::{Bounded, by_lane};

/// Red, green and blue for sixteen pixels, and their alpha unless they are opaque.
pub struct Channels<S: Simd> {
    pub(super) color: [f32x16<S>; 3],
    pub(super) alpha: Option<f32x16<S>>,
}

impl<S: Simd> Channels<S> {
    #[inline(always)]
    fn all(self) -> [f32x16<S>; 4] {
        let [red, green, blue] = self.color;
        [red, green, blue, self.alpha.unwrap_or(f32x16::splat(red.simd, 1.0))]
    }
}

/// A finished pixel: red, green, blue and alpha.
///
/// `[u8; 4]` and `[u16; 4]` are sRGB with straight alpha. `[f32; 4]` is linear light before the tone map, with
/// premultiplied alpha.
pub trait Pixel: Pack {}

impl Pixel for [u8; 4] {}
impl Pixel for [u16; 4] {}
impl Pixel for [f32; 4] {}

/// It is not exported, which seals [`Pixel`] and keeps the vector types out of the public API.
pub trait Pack: Pod + Send + Sync {
    const LINEAR: bool = false;

    fn pack<S: Simd>(channels: Channels<S>, dither: Dither) -> [Self; 16];
}

/// An ordered dither. It stands still, so it does not shimmer, and it costs a compressor little.
pub(crate) const BAYER: [u8; 16] = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];

/// The thresholds of sixteen pixels. They keep clear of 0 and 1, so a colour that is exactly a level stays that level.
#[derive(Clone, Copy)]
pub struct Dither(&'static [f32; 16]);

impl Dither {
    /// For the cell at a corner.
    #[inline(always)]
    pub(super) fn of_cell(corner: IVec2) -> Self {
        static CELLS: [[f32; 16]; 16] = thresholds(4);
        Self(&CELLS[(corner.y & 3) as usize * 4 + (corner.x & 3) as usize])
    }

    /// For pixels side by side, from the edge of a cell.
    #[inline(always)]
    pub(super) fn of_row(row: usize) -> Self {
        static ROWS: [[f32; 16]; 16] = thresholds(16);
        Self(&ROWS[row % 4 * 4])
    }
}

/// For each place in the pattern: those of the block of some width that starts there.
const fn thresholds(width: usize) -> [[f32; 16]; 16] {
    let (mut thresholds, mut next) = ([[0.0; 16]; 16], 0);
    while next < 256 {
        let (place, lane) = (next / 16, next % 16);
        thresholds[place][lane] = (BAYER[(place / 4 + lane / width) % 4 * 4 + (place + lane) % 4] as f32 + 0.5) / 16.0;
        next += 1;
    }
    thresholds
}

impl Pack for [u8; 4] {
    #[inline(always)]
    fn pack<S: Simd>(Channels { color: [red, green, blue], alpha }: Channels<S>, dither: Dither) -> [Self; 16] {
        let dither = f32x16::load_array_ref(red.simd, dither.0);
        let alpha = match alpha {
            Some(alpha) => byte(alpha, dither) << 16,
            None => u32x16::splat(red.simd, 0xff << 24),
        };
        let packed = byte(red, dither) >> 8 | byte(green, dither) | byte(blue, dither) << 8 | alpha;
        bytemuck::cast(packed.to_array().map(u32::to_le))
    }
}

/// A level, in the second byte. Adding 2¹⁵ leaves it there, which is quicker than a cast in WebAssembly.
#[inline(always)]
fn byte<S: Simd>(channel: f32x16<S>, dither: f32x16<S>) -> u32x16<S> {
    channel.between(0.0, 1.0).mul_add(255.0, dither + 32_768.0).to_bits() & 0xff00
}

impl Pack for [u16; 4] {
    #[inline(always)]
    fn pack<S: Simd>(channels: Channels<S>, _: Dither) -> [Self; 16] {
        let mut pixels = [[0; 4]; 16];
        for (place, channel) in channels.all().into_iter().enumerate() {
            let levels = channel.mul_add(65_535.0, 0.5).min(65_535.0).to_int::<i32x16<S>>();
            pixels.iter_mut().zip(levels.to_array()).for_each(|(pixel, level)| pixel[place] = level as u16);
        }
        pixels
    }
}

impl Pack for [f32; 4] {
    const LINEAR: bool = true;

    #[inline(always)]
    fn pack<S: Simd>(channels: Channels<S>, _: Dither) -> [Self; 16] {
        by_lane(channels.all())
    }
}

/// Packs colours that are developed already.
#[cfg(feature = "gpu")]
pub(super) fn pack_row<P: Pixel>(colors: &[[f32; 4]]) -> Vec<P> {
    let pack = |colors: &[[f32; 4]]| {
        let channel =
            |channel: usize| std::array::from_fn(|lane| colors.get(lane).map_or(0.0, |color| color[channel].max(0.0)));
        fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
            let [color @ .., alpha] = [0, 1, 2, 3].map(|it| f32x16::load_array(simd, channel(it)));
            P::pack(Channels { color, alpha: Some(alpha) }, Dither::of_row(0))
        })
    };
    colors.chunks(16).flat_map(pack).take(colors.len()).collect()
}
