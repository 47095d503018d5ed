//! The kinds of finished pixel.

use bytemuck::Pod;
use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use glam::IVec2;

use crate::lanes::{Bounded, by_lane};

/// Red, green, blue and alpha for sixteen pixels.
pub struct Channels<S: Simd>(pub(super) [f32x16<S>; 4]);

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
    fn pack<S: Simd>(Channels(channels): Channels<S>, dither: Dither) -> [Self; 16] {
        let simd = channels[0].simd;
        let dither = f32x16::load_array_ref(simd, dither.0);
        // Adding this rounds a level and leaves it in the low byte, which is quicker than a cast in WebAssembly.
        const SHIFT: f32 = (3 << 22) as f32;
        let mut packed = u32x16::splat(simd, 0);
        for (byte, channel) in (0..).zip(channels) {
            let level = channel.mul_add(255.0, dither - 0.5).between(0.0, 255.0) + SHIFT;
            packed |= (level.to_bits() & 0xff) << (8 * byte);
        }
        bytemuck::cast(packed.to_array().map(u32::to_le))
    }
}

impl Pack for [u16; 4] {
    #[inline(always)]
    fn pack<S: Simd>(Channels(channels): Channels<S>, _: Dither) -> [Self; 16] {
        let mut pixels = [[0; 4]; 16];
        for (place, channel) in channels.into_iter().enumerate() {
            let levels = channel.mul_add(65_535.0, 0.5).min(65_535.0).to_int::<i32x16<S>>();
            pixels.iter_mut().zip(levels.to_array()).for_each(|(pixel, level)| pixel[place] = level as u16);
        }
        pixels
    }
}

impl Pack for [f32; 4] {
    const LINEAR: bool = true;

    #[inline(always)]
    fn pack<S: Simd>(Channels(channels): Channels<S>, _: Dither) -> [Self; 16] {
        by_lane(channels)
    }
}

/// Packs colours that are developed already.
#[cfg(feature = "gpu")]
pub(super) fn pack_row<P: Pixel>(colors: &[[f32; 4]]) -> Vec<P> {
    let pack = |colors: &[[f32; 4]]| {
        let channel =
            |channel: usize| std::array::from_fn(|lane| colors.get(lane).map_or(0.0, |color| color[channel].max(0.0)));
        fearless_simd::dispatch!(fearless_simd::Level::new(), simd => P::pack(Channels([0, 1, 2, 3].map(|it| f32x16::load_array(simd, channel(it)))), Dither::of_row(0)))
    };
    colors.chunks(16).flat_map(pack).take(colors.len()).collect()
}
