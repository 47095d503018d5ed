//! Smooth noise that repeats, so a field made from it has no seam where it wraps.

use std::sync::Arc;

use glam::{DVec3, UVec3};
use noise::{NoiseFn, Simplex};
use rayon::prelude::*;

use super::point::Point;

/// Samples along each side of the cube.
const SIDE: u32 = 32;
/// Simplex cells along each side, which makes about two hills and two valleys.
const CELLS: f64 = 2.0;

/// Noise in the cube from −1 to 1, which repeats in every direction.
///
/// ```
/// let noise = starcurve::prelude::Noise::new(7);
/// assert!((noise.at((-1.0, 0.3, 0.0)) - noise.at((1.0, 0.3, 0.0))).abs() < 1e-9);
/// ```
#[derive(Clone, Debug)]
pub struct Noise(Arc<[f32]>);

impl Noise {
    /// Noise for a seed, usually [`Params::seed`](crate::Params::seed).
    pub fn new(seed: u64) -> Self {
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
        Self((0..SIDE.pow(3)).into_par_iter().map(sample).collect::<Vec<_>>().into())
    }

    /// The noise at a point, mostly from −1 to 1.
    pub fn at(&self, point: impl Point) -> f64 {
        let place = (point.position() + 1.0) * f64::from(SIDE / 2);
        let cell = place.floor();
        let first = cell.as_ivec3().as_uvec3();
        corners(place - cell)
            .map(|(corner, weight)| {
                let UVec3 { x, y, z } = first.wrapping_add(corner) % SIDE;
                weight * f64::from(self.0[(x + SIDE * (y + SIDE * z)) as usize])
            })
            .sum()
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
