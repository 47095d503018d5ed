//! Dots that are soft or out of focus. Each has the light of its sharp disc.

use std::f32::consts::PI;

use fearless_simd::{f32x16, prelude::*};
use glam::Vec2;

use super::brush::Brush;
use super::dot::{RIM, Round, rim};
use crate::camera::Dot;
use crate::lanes::Bounded;

/// A soft star's core is this share of its radius while that is well below `SWELL` units, and grows by the root after.
pub(crate) const CORE: f32 = 0.6;
pub(crate) const SWELL: f32 = 3.0;
/// Pixels cannot hold a core without flicker if its square is less than this, plus its softness.
pub(crate) const FINEST: f32 = 0.15;

#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    pub round: Round,
    pub profile: Profile,
}

/// How the light falls with the square of the distance from the middle. All its measures are squares too.
#[derive(Clone, Copy)]
pub(super) enum Profile {
    /// A smooth step, with its middle and half its width.
    Disc { middle: f32, half: f32 },
    /// Plummer's profile, 1/(`core` + d²)², seen through a disc.
    Star { core: f32, disc: f32 },
}

impl Default for Profile {
    fn default() -> Self {
        Self::Disc { middle: 0.0, half: 0.0 }
    }
}

impl Spot {
    /// One disc seen through another is as wide as the larger, with a rim as wide as the smaller. This has the height
    /// of that while it has a flat top, and always its variance. Here and below, `blur` is squared.
    #[inline(always)]
    pub fn disc(dot: &Dot, blur: f32) -> Self {
        let own = dot.radius * dot.radius;
        let middle = own.at_least(blur).at_least((own + blur) / 1.2);
        let half = ((5.0 * own * blur).at_most(middle * middle) + 4.0 * RIM * RIM * middle).sqrt();
        Self::new(dot, (middle + half).sqrt(), Profile::Disc { middle, half })
    }

    /// A bell with no rim, from the square of its radius.
    #[inline(always)]
    pub fn puff(dot: &Dot, squared: f32) -> Self {
        Self::new(dot, (2.0 * squared).sqrt(), Profile::Disc { middle: squared, half: squared })
    }

    /// As it gets softer, its disc gives way to a core. `unit` is in pixels.
    #[inline(always)]
    pub fn star(dot: &Dot, blur: f32, softness: f32, unit: f32) -> Self {
        let core = (softness * CORE * dot.radius).powi(2) / (1.0 + dot.radius / (SWELL * unit));
        let core = core + FINEST + softness;
        let disc = (blur + (dot.radius * (1.0 - softness)).powi(2)).max(0.01 * core);
        Self::new(dot, disc.sqrt() + 1.0 + 2.0 * softness * dot.radius, Profile::Star { core, disc })
    }

    #[inline(always)]
    fn new(dot: &Dot, reach: f32, profile: Profile) -> Self {
        Self {
            round: Round { at: dot.at, reach, z: dot.z, light: dot.color * (PI * dot.radius * dot.radius) },
            profile,
        }
    }

    #[inline(always)]
    pub fn bounds(&self) -> [Vec2; 2] {
        [self.round.at - self.round.reach, self.round.at + self.round.reach]
    }
}

impl<S: Simd> Brush<'_, S> {
    #[inline(always)]
    pub fn spot(&mut self, Spot { round, profile }: &Spot) {
        match *profile {
            Profile::Disc { middle, half } => self.round(
                round,
                || PI * middle,
                #[inline(always)]
                |squared| rim(squared, middle, half),
            ),
            Profile::Star { core, disc } => self.star(round, core, disc),
        }
    }

    /// The closed form is that of the form factor from a disc to a parallel patch: 1 − q/√(q² + k). Outside the disc its
    /// tangent at the spot's edge is taken off, so that the light ends smoothly.
    #[inline(always)]
    fn star(&mut self, round: &Round, core: f32, disc: f32) {
        let (edge, k) = (round.reach * round.reach, 4.0 * core * disc);
        let outside = (edge - disc).max(0.0);
        let q = outside + core;
        let root = (q * q + k).sqrt();
        let (floor, slope) = (k / (root * (root + q)), k / (root * root * root));
        let area = || PI * (2.0 * disc - k / (root + q) - floor * edge - slope * outside * (edge - outside / 2.0));
        self.round(
            round,
            area,
            #[inline(always)]
            |squared| {
                let squared = squared.at_most(edge);
                let q = squared + (core - disc);
                let root = q.mul_add(q, k).sqrt();
                // Written so that nothing cancels, on either side of the rim.
                let sum = root + q.abs();
                let factor = q.simd_gt(0.0).select(f32x16::splat(q.simd, k), sum * sum) / (root * sum);
                ((-squared + edge).at_most(outside).mul_add(-slope, factor) - floor).at_least(0.0)
            },
        );
    }
}
