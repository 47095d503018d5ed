//! The view of a star catalogue from the Sun.

use glam::{DVec3, Quat, Vec3};

use super::density::quantile;
use super::fit::HALF_SIZE;
use super::mesh_data::MeshData;
use super::parts::{Pose, rotation};

/// The lens for the whole sky, and the right ascension that it starts at, which is Orion's.
const WIDE: f64 = 900.0;
const START: f64 = 84.0;
/// The middling star is this many times `fov` away.
const DISTANCE: f64 = 30.0;

pub(super) struct CelestialView {
    pub pose: Pose,
    pub fov: f64,
    /// Whether the stars lie all round, and not in one patch that the view can hold.
    pub is_all_round: bool,
}

impl CelestialView {
    /// North is up.
    pub fn of(stars: &MeshData) -> Self {
        let directions =
            || stars.vertices.iter().step_by(stars.vertices.len() / 50_000 + 1).map(|star| star.normalize());
        let middle = directions().sum::<DVec3>().normalize_or(DVec3::Z);
        let reach = quantile(directions().map(|direction| direction.dot(middle).min(1.0).acos()).collect(), 0.99);
        let is_all_round = reach > 1.0;
        let (fov, turn): (_, Quat) = match is_all_round {
            true => (WIDE, rotation(START, 0.0, 0.0)),
            false => {
                let (ra, dec) =
                    ((-middle.x).atan2(middle.z).to_degrees(), middle.y.clamp(-1.0, 1.0).asin().to_degrees());
                ((HALF_SIZE / reach.tan()).min(1e6).round(), rotation(ra, dec, 0.0))
            }
        };
        let distance = quantile(stars.vertices.iter().map(|star| star.length()).collect(), 0.5);
        let pose = Pose {
            scale: (DISTANCE * fov / distance) as f32,
            rotation: turn,
            is_at_the_eye: true,
            ..Pose::spun_about(Vec3::Y)
        };
        Self { pose, fov, is_all_round }
    }
}
