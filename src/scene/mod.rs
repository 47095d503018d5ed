//! What a sketch returns: 3D shapes, and the points, edges and faces that they are sampled to.

mod axes;
mod chains;
mod constructors;
mod curve;
mod density;
mod extent;
mod field;
mod fit;
mod geometry;
mod mesh;
mod mesh_data;
mod noise;
mod parts;
mod paths;
mod point;
mod random;
mod repeat;
mod shape;
mod surface;
mod topology;
mod trace;

pub(crate) use axes::Axes;
pub use constructors::{cloud, curve, field, mesh, points, surface, terrain};
pub use field::Star;
pub(crate) use fit::{Fit, HALF_SIZE};
#[cfg(feature = "gpu")]
pub(crate) use geometry::Points;
pub(crate) use geometry::{End, Geometry, Sample, Triangle};
pub use mesh::Mesh;
pub(crate) use mesh_data::MeshData;
pub use noise::Noise;
pub use parts::Scene;
pub(crate) use parts::{Part, Pose, rotation};
pub use point::{Point, polar, superformula, wheels};
pub use random::Random;
pub(crate) use repeat::{Repeat, TILE};
pub(crate) use shape::Shape;
