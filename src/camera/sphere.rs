//! Maps of all the directions from the eye.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3};

use crate::lanes::Real;

/// What is behind a dome is put this many times as far out, where no frame has it.
const BEYOND: f32 = 1000.0;
/// The most that a mark is magnified, far beyond the edge of a chart.
const LARGEST: f32 = 4.0;
/// The point straight behind needs some side to be on.
const ASIDE: f32 = 1e-9;

/// +z is in the middle, and y is up.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SphereMap {
    /// Its y is stretched, if the frame is not twice as wide as it is high.
    Equirectangular { stretch: f32 },
    /// Equidistant, as a dome master is.
    Fisheye,
    /// It keeps circles round, so marks are drawn in it. `up` is that of the whole picture.
    Stereographic { up: Vec3 },
}

impl SphereMap {
    /// The place of a unit vector, in focal lengths, and the factor on the size of a mark there.
    #[inline(always)]
    pub fn place(self, Vec3 { x, y, z }: Vec3) -> (Vec2, f32) {
        match self {
            Self::Equirectangular { stretch } => (Vec2::new(x.atan2(z), y.atan2(x.hypot(z)) * stretch), 1.0),
            Self::Fisheye => {
                let across = Vec2::new(x + ASIDE, y);
                (across.normalize_or_zero() * across.length().atan2(z) * if z < 0.0 { BEYOND } else { 1.0 }, 1.0)
            }
            Self::Stereographic { .. } => {
                let [x, y, factor] = stereographic([x, y, z]);
                (Vec2::new(x, y), factor)
            }
        }
    }

    /// The unit vector at a place.
    pub fn direction(self, place: Vec2) -> Vec3 {
        match self {
            Self::Equirectangular { stretch } => {
                let (Vec2 { x: z, y: x }, (y, across)) = (Vec2::from_angle(place.x), (place.y / stretch).sin_cos());
                Vec3::new(x * across, y, z * across)
            }
            Self::Fisheye => {
                let angle = Some(place.length()).filter(|angle| *angle < BEYOND).unwrap_or(place.length() / BEYOND);
                (place.normalize_or_zero() * angle.sin()).extend(angle.cos())
            }
            Self::Stereographic { .. } => place.extend(1.0 - place.length_squared() / 4.0).normalize(),
        }
    }

    /// The map that fills some pixels, and the pixels in a radian.
    pub fn filling(size: Vec2, is_a_dome: bool) -> (Self, f32) {
        match is_a_dome {
            true => (Self::Fisheye, size.min_element() / 2.0 / FRAC_PI_2),
            false => (Self::Equirectangular { stretch: 2.0 * size.y / size.x }, size.x / 2.0 / PI),
        }
    }
}

/// [`SphereMap::place`] on a chart, for one unit vector or sixteen.
#[inline(always)]
pub(super) fn stereographic<T: Real>([x, y, z]: [T; 3]) -> [T; 3] {
    let x = x + x.constant(ASIDE);
    // This is 1 + z, in a form in which nothing cancels.
    let below = (x * x + y * y) / (z.magnitude() + z.constant(1.0)) + (z + z.magnitude());
    let factor = z.constant(2.0) / below;
    [x * factor, y * factor, factor.at_most(LARGEST)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_leads_back_to_its_direction() {
        for map in
            [SphereMap::Equirectangular { stretch: 1.2 }, SphereMap::Fisheye, SphereMap::Stereographic { up: Vec3::Y }]
        {
            for direction in [Vec3::Z, Vec3::NEG_Z, Vec3::Y, Vec3::new(0.3, -0.5, 0.8), Vec3::new(-0.02, 0.01, -1.0)] {
                let found = map.direction(map.place(direction.normalize()).0);
                assert!(found.distance(direction.normalize()) < 1e-5, "{map:?}: {direction} and {found}");
            }
        }
    }
}
