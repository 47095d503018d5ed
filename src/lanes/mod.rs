//! Arithmetic on sixteen numbers at a time.

mod narrow;

use std::ops::{Add, Div, Mul, Neg, Range};

use fearless_simd::{f32x4, f32x8, f32x16, i32x4, i32x16, mask32x16, prelude::*, u8x64, u32x16};
use glam::{Affine3A, Vec2, Vec4};

pub(crate) const LANES: usize = 16;
/// Whether the processor's vectors are sure to have four lanes.
const ARE_NARROW: bool = !cfg!(target_arch = "x86_64");
/// Odd numbers that mix bits well.
pub(crate) const MIXERS: [u32; 2] = [0x7feb_352d, 0x846c_a68b];

/// x, y and z of sixteen points.
pub(crate) type Positions<S> = [f32x16<S>; 3];

/// Bounds that take one instruction each. For the sake of NaN, a scalar's `max` and `min` take several, and so do a
/// vector's in WebAssembly.
pub(crate) trait Bounded<Bound>: Copy {
    fn at_least(self, low: Bound) -> Self;
    fn at_most(self, high: Bound) -> Self;

    #[inline(always)]
    fn between(self, low: Bound, high: Bound) -> Self {
        self.at_least(low).at_most(high)
    }
}

/// A value that is not a number gives the bound.
impl Bounded<f32> for f32 {
    #[inline(always)]
    fn at_least(self, low: f32) -> f32 {
        if self > low { self } else { low }
    }

    #[inline(always)]
    fn at_most(self, high: f32) -> f32 {
        if self < high { self } else { high }
    }
}

impl<S: Simd, Bound: SimdInto<Self, S>> Bounded<Bound> for f32x16<S> {
    #[inline(always)]
    fn at_least(self, low: Bound) -> Self {
        if cfg!(target_family = "wasm") { by_fours(low.simd_into(self.simd), self, Vec4::max) } else { self.max(low) }
    }

    #[inline(always)]
    fn at_most(self, high: Bound) -> Self {
        if cfg!(target_family = "wasm") { by_fours(high.simd_into(self.simd), self, Vec4::min) } else { self.min(high) }
    }
}

#[inline(always)]
fn by_fours<S: Simd>(a: f32x16<S>, b: f32x16<S>, take: impl Fn(Vec4, Vec4) -> Vec4) -> f32x16<S> {
    let (simd, [a, b]): (_, [[Vec4; 4]; 2]) = (a.simd, bytemuck::cast([a.to_array(), b.to_array()]));
    f32x16::load_array(simd, bytemuck::cast([take(a[0], b[0]), take(a[1], b[1]), take(a[2], b[2]), take(a[3], b[3])]))
}

/// One number or sixteen, so that a formula is written once for both.
pub(crate) trait Real:
    Bounded<f32>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Mul<Output = Self>
    + Mul<f32, Output = Self>
    + Div<Output = Self>
{
    /// A constant, in the same form as this.
    fn constant(self, value: f32) -> Self;
    fn times_plus(self, factor: Self, term: f32) -> Self;
    fn power_of_two(self) -> Self;
    fn magnitude(self) -> Self;
    fn root(self) -> Self;
}

macro_rules! real {
    ([$($generics:tt)*] $type:ty, $constant:expr, $power_of_two:expr) => {
        impl<$($generics)*> Real for $type {
            #[inline(always)]
            fn constant(self, value: f32) -> Self {
                $constant(self, value)
            }

            #[inline(always)]
            fn times_plus(self, factor: Self, term: f32) -> Self {
                self.mul_add(factor, term)
            }

            #[inline(always)]
            fn power_of_two(self) -> Self {
                $power_of_two(self)
            }

            #[inline(always)]
            fn magnitude(self) -> Self {
                self.abs()
            }

            #[inline(always)]
            fn root(self) -> Self {
                self.sqrt()
            }
        }
    };
}

real!([] f32, the_value, f32::exp2);
real!([S: Simd] f32x16<S>, splat_like, exp2);

#[inline(always)]
fn the_value(_: f32, value: f32) -> f32 {
    value
}

#[inline(always)]
fn splat_like<S: Simd>(other: f32x16<S>, value: f32) -> f32x16<S> {
    f32x16::splat(other.simd, value)
}

/// Four vectors, as four numbers for each lane.
#[inline(always)]
pub(crate) fn by_lane<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> [[f32; 4]; LANES] {
    let ((early_ac, late_ac), (early_bd, late_bd)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) = (early_ac.interleave(early_bd), late_ac.interleave(late_bd));
    bytemuck::cast([first.to_array(), second.to_array(), third.to_array(), fourth.to_array()])
}

/// The other way round. It stays within blocks of four lanes, where shuffles are quickest.
#[inline(always)]
pub(crate) fn by_channel<S: Simd>(simd: S, of_lane: impl Fn(usize) -> Vec4) -> [f32x16<S>; 4] {
    if ARE_NARROW {
        return narrow::by_channel(simd, of_lane);
    }
    let mut columns = [f32x16::splat(simd, 0.0); 4];
    for (place, column) in columns.iter_mut().enumerate() {
        let [a, b, c, d] = [of_lane(place), of_lane(4 + place), of_lane(8 + place), of_lane(12 + place)];
        let early = f32x4::load_array(simd, a.to_array()).combine(f32x4::load_array(simd, b.to_array()));
        let late = f32x4::load_array(simd, c.to_array()).combine(f32x4::load_array(simd, d.to_array()));
        *column = early.combine(late);
    }
    let ([early_even, early_odd], [late_even, late_odd]) =
        (unzip(columns[0], columns[1]), unzip(columns[2], columns[3]));
    let ([first, third], [second, fourth]) = (unzip(early_even, late_even), unzip(early_odd, late_odd));
    [first, second, third, fourth]
}

/// In each block of four: the even lanes of two vectors, and their odd ones. Each compiles to one shuffle.
#[inline(always)]
fn unzip<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> [f32x16<S>; 2] {
    let is_early = i32x16::from_fn(a.simd, |lane| lane as i32 % 4).simd_lt(2);
    [
        is_early.select(swizzle::<S, 0, 2>(a), swizzle::<S, 0, 2>(b)),
        is_early.select(swizzle::<S, 1, 3>(a), swizzle::<S, 1, 3>(b)),
    ]
}

/// Two lanes of each block of four, by turns, in all of that block's lanes.
#[inline(always)]
pub(crate) fn swizzle<S: Simd, const EVEN: usize, const ODD: usize>(blocks: f32x16<S>) -> f32x16<S> {
    let bytes = const {
        let (mut bytes, mut byte) = ([0; 64], 0);
        while byte < 64 {
            bytes[byte] = ([EVEN, ODD][byte / 4 % 2] * 4 + byte % 4) as u8;
            byte += 1;
        }
        bytes
    };
    blocks.swizzle_dyn_within_blocks(u8x64::load_array(blocks.simd, bytes))
}

/// The colour at some shares of the way across and down from the first pixel of a grid to its neighbours.
#[inline(always)]
pub(crate) fn bilinear<S: Simd>(simd: S, pixels: &[Vec4], stride: usize, across: f32, down: f32) -> Vec4 {
    let four: &[f32] = bytemuck::cast_slice(&pixels[..stride + 2]);
    let (upper, lower) = (f32x8::from_slice(simd, &four[..8]), f32x8::from_slice(simd, &four[4 * stride..]));
    let (left, right) = (lower - upper).mul_add(down, upper).split();
    (right - left).mul_add(across, left).to_array().into()
}

/// The whole parts of four numbers. This is one instruction, where a cast is several for each.
#[inline(always)]
fn whole<S: Simd>(simd: S, numbers: Vec4) -> [i32; 4] {
    f32x4::load_array(simd, numbers.to_array()).to_int::<i32x4<S>>().to_array()
}

/// The columns and the rows whose pixel centres are inside both a box and an area. That is given as its first corner
/// twice, and its last.
#[inline(always)]
pub(crate) fn pixels_within<S: Simd>(simd: S, [low, high]: [Vec2; 2], [first, end]: [Vec4; 2]) -> [Range<i32>; 2] {
    let [left, top, right, bottom] = whole(simd, (Vec4::from((low, high)) + 0.5).max(first).min(end));
    [left..right, top..bottom]
}

/// The lanes that a mask's bits name.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % u64::BITS as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Writes the lanes that are kept side by side, and anything after them. With AVX2, each half is one instruction.
#[inline(always)]
pub(crate) fn pack<S: Simd>(values: f32x16<S>, kept: mask32x16<S>, to: &mut [f32]) {
    if ARE_NARROW {
        return narrow::pack(values, kept, to);
    }
    let ((first, last), (early, late)) = (values.split(), values.simd.split_mask32x16(kept));
    let (to, count) = (&mut to[..LANES], (early.to_bitmask() as u8).count_ones() as usize);
    first.compress(early).store_slice(&mut to[..LANES / 2]);
    last.compress(late).store_slice(&mut to[count..count + LANES / 2]);
}

/// Up to sixteen indices. The lanes left over hold point 0.
#[inline(always)]
pub(crate) fn lanes(indices: impl Iterator<Item = u32>) -> [u32; LANES] {
    let mut lanes = [0; LANES];
    lanes.iter_mut().zip(indices).for_each(|(lane, index)| *lane = index);
    lanes
}

#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, values: &[f32], indices: &[u32; LANES]) -> f32x16<S> {
    let mut gathered = [0.0; LANES];
    for (value, &index) in gathered.iter_mut().zip(indices) {
        *value = values[index as usize];
    }
    f32x16::load_array(simd, gathered)
}

#[inline(always)]
pub(crate) fn transform<S: Simd>(affine: &Affine3A, positions: &Positions<S>) -> Positions<S> {
    let row = |axis: usize| affine.matrix3.row(axis).extend(affine.translation[axis]);
    [dot(row(0), positions), dot(row(1), positions), dot(row(2), positions)]
}

#[inline(always)]
pub(crate) fn dot<S: Simd>(row: Vec4, [x, y, z]: &Positions<S>) -> f32x16<S> {
    x.mul_add(row.x, y.mul_add(row.y, z.mul_add(row.z, row.w)))
}

/// The first sixteen values, or all of them and then zeros.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32]) -> f32x16<S> {
    match values.first_chunk() {
        Some(lanes) => f32x16::load_array_ref(simd, lanes),
        None => {
            let mut lanes = [0.0; LANES];
            lanes[..values.len()].copy_from_slice(values);
            f32x16::load_array(simd, lanes)
        }
    }
}

/// 2 to a power, within 1e-7: a whole power goes into the exponent's bits, and a polynomial does the rest.
#[inline(always)]
fn exp2<S: Simd>(power: f32x16<S>) -> f32x16<S> {
    let whole = power.round_ties_even();
    let rest = power - whole;
    let mut result = f32x16::splat(power.simd, 0.001_339_086_3);
    for coefficient in [0.009_676_032, 0.055_503_57, 0.240_221_07, std::f32::consts::LN_2, 1.0] {
        result = result.mul_add(rest, coefficient);
    }
    result * ((whole.to_int::<i32x16<S>>() + 127) << 23).bitcast::<f32x16<S>>()
}

/// Rises smoothly from 0 at 0 to 1 at 1.
#[inline(always)]
pub(crate) fn ease<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    let value = value.between(0.0, 1.0);
    value * value * value.mul_add(-2.0, 3.0)
}

/// Scrambles bits. What is random about a point comes from its index, so it takes no memory.
#[inline(always)]
pub(crate) fn hash<S: Simd>(mut bits: u32x16<S>) -> u32x16<S> {
    bits = (bits ^ (bits >> 16)) * MIXERS[0];
    bits = (bits ^ (bits >> 15)) * MIXERS[1];
    bits ^ (bits >> 16)
}

/// Some of a hash's bits, as a number from 0 up to 1.
#[inline(always)]
pub(crate) fn share<S: Simd>(bits: u32x16<S>, lowest: u32, count: u32) -> f32x16<S> {
    ((bits >> lowest) & ((1 << count) - 1)).cast_signed().to_float::<f32x16<S>>() * (1.0 / (1 << count) as f32)
}
