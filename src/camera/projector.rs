//! From the camera's space to the screen.

use fearless_simd::{f32x16, prelude::*};
use glam::{Affine3A, Vec2, Vec4};

use super::lanes::{Positions, Real, transform};
use super::marks::Dot;
use super::viewport::Viewport;
use crate::frame::Lens;

/// A lens and a viewport, for the marks of one layer.
#[derive(Clone, Copy)]
pub(super) struct Projector {
    pub lens: Lens,
    pub viewport: Viewport,
    /// That of an ordinary point at z = 0, in units.
    pub radius: f32,
    /// Whether the radius is scaled as positions are.
    pub shrinks: bool,
}

/// One point on the screen, or sixteen.
pub(super) struct Projected<T> {
    pub x: T,
    pub y: T,
    pub z: T,
    /// That of an ordinary point.
    pub radius: T,
}

impl Projector {
    #[inline(always)]
    pub fn project<T: Real>(&self, [x, y, z]: [T; 3]) -> Projected<T> {
        let Viewport { unit, centre, .. } = self.viewport;
        let scale = self.lens.scale(z) * unit;
        let radius = if self.shrinks { scale } else { z.constant(unit) } * self.radius;
        Projected { x: x.times_plus(scale, centre.x), y: (-y).times_plus(scale, centre.y), z, radius }
    }

    /// Projects points that are still in their layer's space.
    #[inline(always)]
    pub fn project_from<S: Simd>(&self, to_camera: &Affine3A, positions: &Positions<S>) -> Projected<f32x16<S>> {
        self.project(transform(to_camera, positions))
    }
}

impl<S: Simd> Projected<f32x16<S>> {
    #[inline(always)]
    pub fn dot(&self, lane: usize, radius: f32, color: Vec4) -> Dot {
        Dot { at: Vec2::new(self.x[lane], self.y[lane]), z: self.z[lane], radius, color }
    }
}
