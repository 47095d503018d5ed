//! Moves lanes about four at a time, for NEON and WebAssembly. There `compress` goes through memory, and a shuffle of two
//! wide vectors is several steps.

use fearless_simd::{f32x4, f32x16, mask32x16, prelude::*, u8x16};
use glam::Vec4;

use super::LANES;

/// For each mask of four bits: the bytes of its lanes.
static SHUFFLES: [[u8; 16]; 16] = {
    let (mut shuffles, mut next) = ([[0; 16]; 16], 0);
    while next < 256 {
        let (mask, byte) = (next / 16, next % 16);
        if mask >> (byte / 4) & 1 == 1 {
            shuffles[mask][4 * (mask % (1 << (byte / 4))).count_ones() as usize + byte % 4] = byte as u8;
        }
        next += 1;
    }
    shuffles
};

#[inline(always)]
pub(super) fn pack<S: Simd>(values: f32x16<S>, kept: mask32x16<S>, to: &mut [f32]) {
    let (simd, bits, to) = (values.simd, kept.to_bitmask() as usize, &mut to[..LANES]);
    for (first, block) in (0..LANES).step_by(4).zip(values.to_array().as_chunks().0) {
        let (shuffle, start) = (SHUFFLES[bits >> first & 15], (bits % (1 << first)).count_ones() as usize);
        let packed = f32x4::load_array_ref(simd, block).swizzle_dyn_within_blocks(u8x16::load_array(simd, shuffle));
        packed.store_slice(&mut to[start..start + 4]);
    }
}

#[inline(always)]
pub(super) fn by_channel<S: Simd>(simd: S, of_lane: impl Fn(usize) -> Vec4) -> [f32x16<S>; 4] {
    let (mut blocks, mut channels) = ([[f32x4::splat(simd, 0.0); 4]; 4], [f32x16::splat(simd, 0.0); 4]);
    for (first, block) in (0..LANES).step_by(4).zip(&mut blocks) {
        let lanes = [of_lane(first), of_lane(first + 1), of_lane(first + 2), of_lane(first + 3)];
        *block = simd.load_four_interleaved_f32x4(&bytemuck::cast(lanes));
    }
    let [a, b, c, d] = blocks;
    for (place, channel) in channels.iter_mut().enumerate() {
        *channel = a[place].combine(b[place]).combine(c[place].combine(d[place]));
    }
    channels
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch, i32x16};

    use super::*;
    use crate::lanes::{by_lane, set_bits};

    #[test]
    fn every_mask_packs_its_own_lanes() {
        let value = |lane: usize| 1.0 / (lane + 3) as f32;
        for bits in 0..1_u64 << LANES {
            let mut packed = [0.0; LANES];
            dispatch!(Level::new(), simd => {
                let kept = i32x16::from_fn(simd, |lane| (bits >> lane & 1) as i32).simd_eq(1);
                pack(f32x16::from_fn(simd, value), kept, &mut packed);
            });
            assert!(set_bits(bits).zip(packed).all(|(lane, found)| found == value(lane)), "{bits:b}");
        }
    }

    #[test]
    fn channels_go_back_to_their_lanes() {
        let lanes: [[f32; 4]; LANES] = bytemuck::cast::<[f32; 64], _>(std::array::from_fn(|number| number as f32));
        assert_eq!(dispatch!(Level::new(), simd => by_lane(by_channel(simd, |lane| lanes[lane].into()))), lanes);
    }
}
