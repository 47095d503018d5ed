//! What a sketch returns: layers of 3D shapes, and the points, edges and faces that they are sampled to.

mod closure;
mod curve;
mod density;
mod extent;
mod field;
mod geometry;
mod mesh;
mod noise;
mod paths;
mod point;
mod random;
mod read;
mod shape;
mod surface;
mod survey;
mod topology;
mod trace;
mod typed;

use glam::{DVec3, Quat, Vec3};

pub use curve::curve;
pub(crate) use field::TILE;
pub use field::{Star, cloud, field};
pub(crate) use geometry::{End, Geometry, Path, Points, Sample, Triangle};
pub(crate) use mesh::Axes;
pub use mesh::{Mesh, mesh, points};
pub use noise::Noise;
pub use point::{Point, polar, superformula, wheels};
pub use random::Random;
#[cfg(feature = "window")]
pub(crate) use read::FileKind;
pub(crate) use shape::{Flow, Shape};
pub use surface::{surface, terrain};
pub(crate) use survey::{HALF_SIZE, Survey};
pub use typed::typed_curve;

/// A list of layers. The first is the main one, which the user's values for shape and colour act on.
///
/// ```
/// use starcurve::prelude::*;
///
/// let circle = curve(0.0..TAU, |t| (t.cos(), t.sin())).with("palette", "ice").with("twist", 90);
/// let dust = field(|rng| rng.in_cube()).with("count", 500).with("palette", "gold");
/// let scene: Scene = circle.and(dust);
/// ```
#[must_use]
pub struct Scene {
    pub(crate) layers: Vec<Layer>,
}

/// One shape, where it is, and how it would like to be drawn.
pub(crate) struct Layer {
    pub shape: Shape,
    pub pose: Pose,
    /// A factor on its light.
    pub light: f32,
    pub suggestions: Vec<(&'static str, String)>,
}

/// A layer is scaled, then spun, then rotated, then moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub scale: f32,
    pub spin_axis: Vec3,
    pub rotation: Quat,
    pub offset: Vec3,
}

impl Scene {
    fn of(shape: Shape, spin_axis: Vec3) -> Self {
        let pose = Pose { scale: 1.0, spin_axis, rotation: Quat::IDENTITY, offset: Vec3::ZERO };
        Self { layers: vec![Layer { shape, pose, light: 1.0, suggestions: Vec::new() }] }
    }

    /// Suggests a default for a shared parameter. Those for camera, time and light count only on the main layer.
    pub fn with(self, name: &'static str, value: impl ToString) -> Self {
        self.each(|layer| layer.suggestions.push((name, value.to_string())))
    }

    /// Draws plainly, as a first program would: exact white, with no glow, no fade and no stars behind.
    pub fn plain(self) -> Self {
        self.with("blend", "flat").with("palette", "white").with("variety", 0).with("fade", 0).with("stars", 0)
    }

    /// Adds the layers of another scene.
    pub fn and(mut self, other: Self) -> Self {
        self.layers.extend(other.layers);
        self
    }

    /// Multiplies the size.
    pub fn scaled(self, factor: f64) -> Self {
        self.each(|layer| layer.pose.scale *= factor as f32)
    }

    /// Turns about y, then x, then z, in degrees. It applies after any scaling and before any move.
    pub fn rotated(self, yaw: f64, pitch: f64, roll: f64) -> Self {
        self.each(|layer| layer.pose.rotation = rotation(yaw, pitch, roll) * layer.pose.rotation)
    }

    /// Moves right, up and away, in units. It applies after any scaling and turning.
    pub fn moved(self, x: f64, y: f64, z: f64) -> Self {
        self.each(|layer| layer.pose.offset += DVec3::new(x, y, z).as_vec3())
    }

    /// Sets the axis that `spin` turns about: by default y for solids and surfaces, and z for the rest.
    pub fn spun_about(self, axis: impl Point) -> Self {
        let axis = axis.position().as_vec3().normalize_or(Vec3::Z);
        self.each(|layer| layer.pose.spin_axis = axis)
    }

    /// Multiplies the light of these layers alone, where `exposure` acts on everything.
    pub fn brightened(self, factor: f64) -> Self {
        self.each(|layer| layer.light *= factor as f32)
    }

    fn each(mut self, change: impl FnMut(&mut Layer)) -> Self {
        self.layers.iter_mut().for_each(change);
        self
    }
}

/// Turns about y, then x, then z. A positive angle takes z towards x, y towards z, and x towards y.
pub(crate) fn rotation(yaw: f64, pitch: f64, roll: f64) -> Quat {
    let [yaw, pitch, roll] = [yaw, pitch, roll].map(|degrees| (degrees % 360.0).to_radians() as f32);
    Quat::from_rotation_z(roll) * Quat::from_rotation_x(pitch) * Quat::from_rotation_y(yaw)
}
