//! Smooth noise that repeats, so a field made from it has no seam where it wraps.

use std::ops::{Add, Mul};
use std::sync::{Arc, Mutex};

use fearless_simd::{Level, dispatch, f32x4, f64x4, prelude::*, u64x4};
use glam::{DVec3, UVec3};
use noise::{NoiseFn, Simplex};

use super::point::Point;
use crate::parallel::*;
use crate::sync::lock;

/// Samples along each side of the cube.
const SIDE: u32 = 32;
/// The first along each axis is held again after the last, so a cell's corners are always the same steps apart.
const HELD: usize = SIDE as usize + 1;
const SAMPLES: usize = HELD.pow(3);
/// The samples from a cell's first corner to its last.
const CELL_SPAN: usize = HELD * HELD + HELD + 2;
/// The strength of the first octave, and of each as a share of the one before.
const FIRST_STRENGTH: f64 = 0.85;
const PERSISTENCE: f64 = 0.55;
/// Simplex cells along each side, which makes about two hills and two valleys.
const CELLS: f64 = 2.0;

/// The last few that were made, with their seeds. A sketch with an animated value asks again in every frame.
static RECENT: Mutex<Vec<(u64, Noise)>> = Mutex::new(Vec::new());

/// Noise in the cube from −1 to 1, which repeats in every direction.
///
/// ```
/// let noise = starcurve::prelude::Noise::new(7);
/// assert!((noise.at((-1.0, 0.3, 0.0)) - noise.at((1.0, 0.3, 0.0))).abs() < 1e-9);
/// ```
#[derive(Clone, Debug)]
pub struct Noise(Arc<[f32; SAMPLES]>);

impl Noise {
    /// Noise for a seed, usually [`Params::seed`](crate::Params::seed).
    pub fn new(seed: u64) -> Self {
        let known = lock(&RECENT).iter().find(|(other, _)| *other == seed).map(|(_, noise)| noise.clone());
        known.unwrap_or_else(|| {
            let (noise, mut recent) = (Self::sampled(seed), lock(&RECENT));
            recent.truncate(15);
            recent.insert(0, (seed, noise.clone()));
            noise
        })
    }

    fn sampled(seed: u64) -> Self {
        let simplex = Simplex::new((seed ^ (seed >> 32)) as u32);
        // Simplex noise does not repeat, so each sample blends the eight places that must agree. Dividing by the
        // weights' length keeps the contrast even.
        let place_of = |index: u32, side: u32| UVec3::new(index / side / side, index / side % side, index % side);
        let sample = |index: u32| {
            let place = place_of(index, SIDE).as_dvec3() / f64::from(SIDE);
            let (sum, squares) = corners(place).fold((0.0, 0.0), |(sum, squares), (corner, weight)| {
                let value = simplex.get(((place - corner.as_dvec3()) * CELLS + 0.37).to_array());
                (sum + weight * value, squares + weight * weight)
            });
            (2.0 * sum / squares.sqrt()) as f32
        };
        let samples: Vec<_> = (0..SIDE.pow(3)).into_par_iter().map(sample).collect();
        let held = |index: usize| (place_of(index as u32, HELD as u32) % SIDE).dot(UVec3::new(SIDE * SIDE, SIDE, 1));
        Self(std::array::from_fn(|index| samples[held(index) as usize]).into())
    }

    /// The noise at a point, mostly from −1 to 1.
    pub fn at(&self, point: impl Point) -> f64 {
        self.value(point.position())
    }

    /// The sum of some octaves, each twice as fine and about half as strong as the one before.
    pub fn fractal(&self, point: impl Point, octaves: u32) -> f64 {
        self.sum(point.position(), octaves)
    }

    /// Three unrelated [`fractal`](Self::fractal)s, with which to displace a point. It is quicker than three calls.
    pub fn vector(&self, point: impl Point, octaves: u32) -> DVec3 {
        self.sums(point.position(), octaves)
    }

    /// This and the next two are not generic, so they are compiled once, and not with each sketch's own settings.
    fn value(&self, point: DVec3) -> f64 {
        dispatch!(Level::new(), simd => self.at_four(splat(simd, point))[0])
    }

    fn sum(&self, mut point: DVec3, octaves: u32) -> f64 {
        dispatch!(Level::new(), simd => {
            let (mut strength, mut sum) = (FIRST_STRENGTH, 0.0);
            for first in (0..octaves).step_by(4) {
                let mut four = [[0.0; 4]; 3];
                for lane in 0..4 {
                    [four[0][lane], four[1][lane], four[2][lane]] = point.to_array();
                    point = next_octave(point.to_array()).into();
                }
                let values = self.at_four([four[0].simd_into(simd), four[1].simd_into(simd), four[2].simd_into(simd)]);
                for value in values.to_array().into_iter().take((octaves - first) as usize) {
                    (sum, strength) = (sum + value * strength, strength * PERSISTENCE);
                }
            }
            sum
        })
    }

    fn sums(&self, point: DVec3, octaves: u32) -> DVec3 {
        dispatch!(Level::new(), simd => {
            let ([x, y, z], shifts) = (splat(simd, point), f64x4::load_array(simd, [0.0, 0.7, 1.4, 0.0]));
            let (mut points, mut strength) = ([x + shifts, y + shifts, z + shifts], FIRST_STRENGTH);
            let mut sum = f64x4::splat(simd, 0.0);
            for _ in 0..octaves {
                (sum, strength) = (sum + self.at_four(points) * strength, strength * PERSISTENCE);
                points = next_octave(points);
            }
            DVec3::from_slice(&sum.to_array())
        })
    }

    /// A sketch may magnify any change in rounding, and then deal other stars than a saved picture has. So no operation
    /// in this file may be fused or reordered.
    #[inline(always)]
    fn at_four<S: Simd>(&self, points: [f64x4<S>; 3]) -> f64x4<S> {
        // Adding this leaves a whole number in the low bits.
        const SHIFT: f64 = (3_u64 << 51) as f64;
        let (simd, mut shares) = (points[0].simd, points);
        let mut firsts = u64x4::splat(simd, 0);
        for (share, point) in shares.iter_mut().zip(points) {
            let place = (point + 1.0) * f64::from(SIDE / 2);
            let shifted = place - 0.5 + SHIFT;
            *share = place - (shifted - SHIFT);
            // Times `HELD`. AVX2 cannot multiply numbers of this size.
            firsts = (firsts << SIDE.ilog2()) + firsts + (shifted.to_bits() & u64::from(SIDE - 1));
        }
        let cell = |lane: usize| -> &[f32; CELL_SPAN] {
            self.0[(firsts[lane] as usize).min(SAMPLES - CELL_SPAN)..].first_chunk().expect("a whole cell")
        };
        let ([x, y, z], cells) = (shares, [cell(0), cell(1), cell(2), cell(3)]);
        let mut rows = [[x; 2]; 2];
        for (row, ends) in rows.iter_mut().enumerate() {
            let (left, right) = (along_z(simd, cells, row * HELD), along_z(simd, cells, (HELD + row) * HELD));
            *ends = [lerp(left[0], right[0], x), lerp(left[1], right[1], x)];
        }
        let [low, high] = rows;
        let (near, far) = (lerp(low[0], high[0], y), lerp(low[1], high[1], y));
        near + (far - near) * z
    }
}

/// Swapping the axes keeps an octave from echoing the last.
#[inline(always)]
fn next_octave<T: Copy + Add<f64, Output = T> + Mul<f64, Output = T>>([x, y, z]: [T; 3]) -> [T; 3] {
    [y * 2.0 + 0.61, z * 2.0 + 0.61, x * 2.0 + 0.61]
}

#[inline(always)]
fn splat<S: Simd>(simd: S, DVec3 { x, y, z }: DVec3) -> [f64x4<S>; 3] {
    [f64x4::splat(simd, x), f64x4::splat(simd, y), f64x4::splat(simd, z)]
}

/// The samples at both ends of an edge of four cells, which starts at some place in each.
#[inline(always)]
fn along_z<S: Simd>(simd: S, cells: [&[f32; CELL_SPAN]; 4], place: usize) -> [f64x4<S>; 2] {
    let two = |a: usize, b: usize| [cells[a][place], cells[a][place + 1], cells[b][place], cells[b][place + 1]];
    let (near, far) = f32x4::load_array(simd, two(0, 1)).deinterleave(f32x4::load_array(simd, two(2, 3)));
    near.combine(far).widen().into()
}

#[inline(always)]
fn lerp<S: Simd>(from: f64x4<S>, to: f64x4<S>, share: f64x4<S>) -> f64x4<S> {
    from * (f64x4::splat(share.simd, 1.0) - share) + to * share
}

/// The corners of the unit cube, each with its trilinear weight at a place inside.
#[inline]
fn corners(place: DVec3) -> impl Iterator<Item = (UVec3, f64)> {
    (0..8).map(move |bits| {
        let corner = UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
        (corner, DVec3::select(corner.cmpeq(UVec3::ONE), place, 1.0 - place).element_product())
    })
}

#[cfg(test)]
mod tests {
    use glam::DVec2;
    use proptest::prelude::*;

    use super::*;

    /// The arithmetic that saved pictures were made with.
    fn plainly(noise: &Noise, point: DVec3) -> f64 {
        let place = (point + 1.0) * f64::from(SIDE / 2);
        let cell = (place - 0.5).map(f64::round_ties_even);
        let pair = |column: f64, row: f64| {
            DVec2::new(0.0, 1.0).map(|plane| {
                let [x, y, z] = (cell + DVec3::new(column, row, plane)).rem_euclid(DVec3::splat(SIDE.into())).into();
                noise.0[(x as usize * HELD + y as usize) * HELD + z as usize].into()
            })
        };
        let DVec3 { x, y, z } = place - cell;
        let ends = pair(0.0, 0.0).lerp(pair(1.0, 0.0), x).lerp(pair(0.0, 1.0).lerp(pair(1.0, 1.0), x), y);
        ends.x + (ends.y - ends.x) * z
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn no_bit_differs_from_plain_arithmetic(point in prop::array::uniform3(-9.0..9.0), octaves in 0..10_u32) {
            let (noise, start) = (Noise::new(7), DVec3::from(point));
            let (mut point, mut strength, mut sum) = (start, 0.85, 0.0);
            for _ in 0..octaves {
                sum += strength * plainly(&noise, point);
                (point, strength) = (DVec3::new(point.y, point.z, point.x) * 2.0 + 0.61, strength * 0.55);
            }
            prop_assert_eq!([noise.at(start), noise.fractal(start, octaves)], [plainly(&noise, start), sum]);
            let three = [0.0, 0.7, 1.4].map(|shift| noise.fractal(start + shift, octaves));
            prop_assert_eq!(noise.vector(start, octaves).to_array(), three);
        }
    }
}
