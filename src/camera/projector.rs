//! From the camera's space to the screen.

use fearless_simd::{f32x16, prelude::*};
use glam::{Vec2, Vec3, Vec4};

use super::lens::LARGEST_SCALE;
use super::marks::{Dot, FRINGE};
use super::sphere::{SphereMap, stereographic};
use super::viewport::Viewport;
use crate::frame::Lens;
use crate::lanes::{LANES, Positions, Real};
use crate::parameter::shared::Projection;

/// A lens and a viewport, for the marks of one layer.
#[derive(Clone, Copy)]
pub(super) struct Projector {
    pub lens: Lens,
    pub viewport: Viewport,
    /// That of an ordinary point at z = 0, in units.
    pub radius: f32,
    /// Whether the radius is scaled as positions are.
    pub shrinks: bool,
    /// How many of its radii a mark's light may reach.
    pub spread: f32,
}

/// One point on the screen, or sixteen.
#[derive(Clone, Copy)]
pub(super) struct Projected<T> {
    pub x: T,
    pub y: T,
    pub z: T,
    /// That of an ordinary point.
    pub radius: T,
}

impl Projector {
    /// A copy. If it is known to be in plain perspective, the compiler is told, and drops the other cases.
    #[inline(always)]
    pub fn known<const IS_PLAIN: bool>(&self) -> Self {
        let mut copy = *self;
        if IS_PLAIN {
            (copy.lens.projection, copy.viewport.map) = (Projection::Perspective, None);
        }
        copy
    }

    #[inline(always)]
    pub fn project<S: Simd>(&self, points: Positions<S>) -> Projected<f32x16<S>> {
        match self.viewport.map {
            None => self.on_plane(points),
            Some(map) => self.all_on_map(map, &points),
        }
    }

    #[inline(always)]
    fn on_plane<T: Real>(&self, [x, y, z]: [T; 3]) -> Projected<T> {
        let Viewport { unit, centre, .. } = self.viewport;
        let scale = self.lens.scale(z) * unit;
        let radius = if self.shrinks { scale } else { z.constant(unit) } * self.radius;
        Projected { x: x.times_plus(scale, centre.x), y: (-y).times_plus(scale, centre.y), z, radius }
    }

    #[inline(never)]
    #[expect(clippy::redundant_closure, reason = "a function that is passed by name may not be inlined")]
    fn all_on_map<S: Simd>(&self, map: SphereMap, points: &Positions<S>) -> Projected<f32x16<S>> {
        let simd = points[0].simd;
        if let SphereMap::Stereographic { .. } = map {
            return simd.vectorize(
                #[inline(always)]
                || {
                    self.on_sphere(
                        *points,
                        #[inline(always)]
                        |direction| stereographic(direction),
                    )
                },
            );
        }
        // No picture is drawn on the other maps, so they may be slow.
        let lanes: [_; LANES] = std::array::from_fn(|lane| self.on_map(map, points.map(|axis| axis[lane]).into()));
        let row = |of: fn(&Projected<f32>) -> f32| f32x16::load_array(simd, lanes.each_ref().map(of));
        Projected { x: row(|it| it.x), y: row(|it| it.y), z: row(|it| it.z), radius: row(|it| it.radius) }
    }

    fn on_map(&self, map: SphereMap, point: Vec3) -> Projected<f32> {
        self.on_sphere(point.into(), |direction| Vec3::from(map.place(direction.into())).into())
    }

    /// For a unit vector, `place` gives a map's x and y, and the factor on the size of a mark there.
    #[inline(always)]
    fn on_sphere<T: Real>(&self, [x, y, z]: [T; 3], place: impl Fn([T; 3]) -> [T; 3]) -> Projected<T> {
        let fov = z.constant(self.lens.fov);
        let ahead = z + fov;
        let distance = (x * x + y * y + ahead * ahead).root().at_least(1e-9);
        let nearness = z.constant(1.0) / distance;
        let [x, y, factor] = place([x * nearness, y * nearness, ahead * nearness]);
        let scale = if self.shrinks { (fov * nearness).at_most(LARGEST_SCALE) } else { z.constant(1.0) };
        let [x, y] = self.viewport.pixel_at([x, y]);
        Projected { x, y, z: distance + -fov, radius: scale * factor * (self.viewport.unit * self.radius) }
    }

    /// The mark at a share of the way in space between two. At a half, their order does not change a bit of it.
    pub fn between(&self, from: &Dot, to: &Dot, share: f32) -> Dot {
        let Viewport { centre, unit, map, .. } = self.viewport;
        let project = |point: Vec3| map.map_or_else(|| self.on_plane(point.into()), |map| self.on_map(map, point));
        // Each end's point in space, and its radius as a factor on an ordinary one's.
        let [start, end] = [from, to].map(|dot| {
            let point = match map {
                None => ((dot.at - centre) * Vec2::new(1.0, -1.0) / (self.lens.scale(dot.z) * unit)).extend(dot.z),
                Some(map) => self.viewport.direction(map, dot.at) * (dot.z + self.lens.fov) - Vec3::Z * self.lens.fov,
            };
            point.extend(dot.radius / project(point).radius.max(1e-20))
        });
        let mixed = start * (1.0 - share) + end * share;
        let Projected { x, y, z, radius } = project(mixed.truncate());
        Dot { at: Vec2::new(x, y), radius: radius * mixed.w, z, color: from.color.lerp(to.color, share) }
    }

    /// The pixels from its middle that a mark's light may reach.
    #[inline(always)]
    pub fn reach<T: Real>(&self, radius: T, z: T) -> T {
        let sharp = radius.times_plus(z.constant(self.spread), FRINGE);
        if self.lens.aperture == 0.0 {
            return sharp;
        }
        sharp + self.lens.blur(self.lens.scale(z)).magnitude() * (1.1 * self.viewport.unit)
    }
}

impl<S: Simd> Projected<f32x16<S>> {
    #[inline(always)]
    pub fn dot(&self, lane: usize, radius: f32, color: Vec4) -> Dot {
        Dot { at: Vec2::new(self.x[lane], self.y[lane]), z: self.z[lane], radius, color }
    }
}
