//! Draws the dots that fit in one cell, as squares. Most stars are such.

use fearless_simd::{f32x4, f32x8, f32x16, i32x8, i32x16, prelude::*};
use glam::{IVec2, Vec4};

use super::brush::Brush;
use super::cell::CELL;
use super::kernel::{THINNEST, short_bar};
use super::prefetch::prefetch_later;
use crate::camera::Dot;
use crate::lanes::{Bounded, LANES, by_channel, set_bits};

/// The most dots that are taken at once: one for each bit of a mask.
pub(super) const BATCH: usize = u64::BITS as usize;

/// Where some dots fall, and the weights of the columns and the rows there. A pixel's weight is the product of the two.
#[repr(align(64))]
pub(super) struct Specks {
    lefts: [i32; BATCH],
    tops: [i32; BATCH],
    /// The place of each one's corner among the band's pixels.
    firsts: [u32; BATCH],
    columns: [[f32; BATCH]; CELL],
    rows: [[f32; BATCH]; CELL],
}

impl Specks {
    pub const NONE: Self = Self {
        lefts: [0; BATCH],
        tops: [0; BATCH],
        firsts: [0; BATCH],
        columns: [[0.0; BATCH]; CELL],
        rows: [[0.0; BATCH]; CELL],
    };
}

impl<S: Simd> Brush<'_, S> {
    /// Draws those of a batch that are specks, and returns a bit for each of the rest. Half a speck's side is its dot's
    /// radius times `factor`. They are taken by size, since a branch on each one's size could not be foreseen.
    #[inline(always)]
    pub fn specks(&mut self, dots: &[Dot], factor: f32, specks: &mut Specks) -> u64 {
        let (simd, mut large, mut inside, mut wide) = (self.simd, 0, 0, 0);
        let halves: &[[Vec4; 2]] = bytemuck::cast_slice(dots);
        for (first, some) in (0..BATCH).step_by(LANES).zip(halves.chunks(LANES)) {
            let [x, y, radius, _] = match some.first_chunk::<LANES>() {
                Some(all) => {
                    prefetch_later(simd, all, BATCH / LANES);
                    by_channel(simd, |lane| all[lane][0])
                }
                None => by_channel(simd, |lane| some[lane.min(some.len() - 1)][0]),
            };
            let half = radius * factor;
            let (drawn, gain) = (half.at_least(THINNEST), (half * (1.0 / THINNEST)).at_most(1.0));
            let ((left, columns), (top, rows)) = (short_bar(x, drawn), short_bar(y, drawn));
            large |= half.simd_gt(1.0).to_bitmask() << first;
            inside |= self.raster.area.overlap(left, top).to_bitmask() << first;
            wide |= columns[3].at_least(rows[3]).simd_gt(0.0).to_bitmask() << first;

            let (left, top, lanes) = (left.to_int::<i32x16<S>>(), top.to_int::<i32x16<S>>(), first..first + LANES);
            left.store_slice(&mut specks.lefts[lanes.clone()]);
            top.store_slice(&mut specks.tops[lanes.clone()]);
            (top * self.raster.stride + left + self.raster.origin)
                .cast_unsigned()
                .store_slice(&mut specks.firsts[lanes.clone()]);
            for place in 0..CELL {
                columns[place].store_slice(&mut specks.columns[place][lanes.clone()]);
                (rows[place] * (gain * gain)).store_slice(&mut specks.rows[place][lanes.clone()]);
            }
        }

        let all = u64::MAX >> (BATCH - dots.len());
        let small = inside & !large & all;
        if self.raster.has_faces() {
            for number in set_bits(small) {
                let weights = f32x16::from_fn(simd, |lane| {
                    specks.columns[lane / CELL][number] * specks.rows[lane % CELL][number]
                });
                let corner = IVec2::new(specks.lefts[number], specks.tops[number]);
                self.stamp(corner, weights, self.ink(dots[number].color), dots[number].z);
            }
        } else {
            self.raster.note(set_bits(small).map(|number| IVec2::new(specks.lefts[number], specks.tops[number])));
            self.add_specks::<3>(dots, specks, small & !wide);
            self.add_specks::<CELL>(dots, specks, small & wide);
        }
        large & all
    }

    /// For those that light no more than some pixels each way.
    #[inline(always)]
    fn add_specks<const SIDE: usize>(&mut self, dots: &[Dot], specks: &Specks, chosen: u64) {
        let (simd, stride) = (self.simd, self.raster.stride as u32 as usize);
        let is_first = i32x8::from_fn(simd, |lane| lane as i32).simd_lt(CELL as i32);
        for number in set_bits(chosen) {
            let first = specks.firsts[number] as usize;
            let pixels = &mut self.raster.light[first..first + (SIDE - 1) * stride + SIDE];
            let color = f32x8::block_splat(f32x4::load_array(simd, (dots[number].color * self.tint).to_array()));
            let [a, b, c, d] = &specks.columns;
            let early = color * is_first.select(f32x8::splat(simd, a[number]), f32x8::splat(simd, b[number]));
            let late = match SIDE {
                CELL => color * is_first.select(f32x8::splat(simd, c[number]), f32x8::splat(simd, d[number])),
                _ => color * c[number],
            };
            for row in 0..SIDE {
                let pixels = bytemuck::cast_slice_mut(&mut pixels[row * stride..row * stride + SIDE]);
                let (weight, (left, right)) = (specks.rows[row][number], pixels.split_at_mut(8));
                early.mul_add(weight, f32x8::from_slice(simd, left)).store_slice(left);
                match SIDE {
                    CELL => late.mul_add(weight, f32x8::from_slice(simd, right)).store_slice(right),
                    _ => late.split().0.mul_add(weight, f32x4::from_slice(simd, right)).store_slice(right),
                }
            }
        }
    }
}
