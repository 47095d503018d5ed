//! Smooth noise that repeats, so a field made from it has no seam where it wraps.

use std::sync::{Arc, Mutex};

use glam::{DVec2, DVec3, UVec3};
use noise::{NoiseFn, Simplex};

use super::point::Point;
use crate::parallel::*;
use crate::sync::lock;

/// Samples along each side of the cube.
const SIDE: u32 = 32;
const SAMPLES: usize = SIDE.pow(3) as usize;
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
        let sample = |index: u32| {
            let place = UVec3::new(index % SIDE, index / SIDE % SIDE, index / SIDE / SIDE).as_dvec3() / f64::from(SIDE);
            let (sum, squares) = corners(place).fold((0.0, 0.0), |(sum, squares), (corner, weight)| {
                let value = simplex.get(((place - corner.as_dvec3()) * CELLS + 0.37).to_array());
                (sum + weight * value, squares + weight * weight)
            });
            (2.0 * sum / squares.sqrt()) as f32
        };
        let mut samples = [0.0; SAMPLES];
        samples.par_iter_mut().zip(0..SAMPLES as u32).for_each(|(value, index)| *value = sample(index));
        Self(samples.into())
    }

    /// The noise at a point, mostly from −1 to 1.
    #[inline]
    pub fn at(&self, point: impl Point) -> f64 {
        let place = (point.position() + 1.0) * f64::from(SIDE / 2);
        // Adding this leaves a whole number in the low bits. Without SSE4, `floor` would be a call.
        const SHIFT: f64 = (3_u64 << 51) as f64;
        let shifted = place - 0.5 + SHIFT;
        let DVec3 { x, y, z } = place - (shifted - SHIFT);
        let both = |shifted: f64| [shifted.to_bits() as u32 % SIDE, (shifted.to_bits() as u32).wrapping_add(1) % SIDE];
        let ([left, right], [low, high], [near, far]) = (both(shifted.x), both(shifted.y), both(shifted.z));
        let samples: &[f32; SAMPLES] = &self.0;
        let pair = |column: u32, row: u32| {
            let sample = |plane: u32| f64::from(samples[(column + SIDE * (row + SIDE * plane)) as usize]);
            DVec2::new(sample(near), sample(far))
        };
        // A sketch may magnify any change in rounding here, and then deal other stars than a saved picture has.
        let ends = pair(left, low).lerp(pair(right, low), x).lerp(pair(left, high).lerp(pair(right, high), x), y);
        ends.x + (ends.y - ends.x) * z
    }

    /// The sum of some octaves, each twice as fine and about half as strong as the one before.
    pub fn fractal(&self, point: impl Point, octaves: u32) -> f64 {
        let (mut point, mut strength, mut sum) = (point.position(), 0.85, 0.0);
        for _ in 0..octaves {
            sum += strength * self.at(point);
            // Swapping the axes keeps an octave from echoing the last.
            point = DVec3::new(point.y, point.z, point.x) * 2.0 + 0.61;
            strength *= 0.55;
        }
        sum
    }
}

/// The corners of the unit cube, each with its trilinear weight at a place inside.
#[inline]
fn corners(place: DVec3) -> impl Iterator<Item = (UVec3, f64)> {
    (0..8).map(move |bits| {
        let corner = UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
        (corner, DVec3::select(corner.cmpeq(UVec3::ONE), place, 1.0 - place).element_product())
    })
}
