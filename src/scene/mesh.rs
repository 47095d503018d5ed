//! Vertices, and the faces and lines between them.

use glam::{DVec3, Mat3, Vec3};

use super::density::{Density, without_outliers};
use super::survey::Outline;
use super::topology::hull;
use super::{Flow, Geometry, Point, Points, Scene, Shape};
use crate::error::{Error, Result};
use crate::limits;
use crate::recipe::shared::{Style, Up};

/// A shape made of vertices. With no faces and no lines it is a cloud of points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Every coordinate is finite.
    pub(crate) vertices: Vec<DVec3>,
    /// In sRGB: one for each vertex, or none.
    pub(crate) colors: Vec<[u8; 3]>,
    /// Factors on the radius: one for each vertex, or none.
    pub(crate) sizes: Vec<f32>,
    /// Polygons, each closed by an edge from its last vertex to its first.
    pub(crate) faces: Chains,
    /// Open polylines.
    pub(crate) lines: Chains,
    /// Whether its one line only joins a cloud's points in their order.
    pub(crate) is_joined_cloud: bool,
    /// Only a mesh from a file has them.
    pub(crate) axes: Option<Axes>,
    /// What its reader has to tell the user.
    pub(crate) notes: Vec<String>,
}

/// The space that a file's coordinates are in. Ours is left-handed, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axes {
    pub is_right_handed: bool,
    pub up: Up,
}

impl Axes {
    /// From this space to ours. The side that modelling programs call the front faces the viewer.
    pub fn to_ours(self) -> Mat3 {
        let [x, y, z] = Vec3::AXES;
        let upright = match self.up {
            Up::X => Mat3::from_cols(y, -x, z),
            Up::Y => Mat3::IDENTITY,
            Up::Z => Mat3::from_cols(x, -z, y),
            Up::MinusX => Mat3::from_cols(-y, x, z),
            Up::MinusY => Mat3::from_cols(x, -y, -z),
            Up::MinusZ => Mat3::from_cols(x, z, -y),
        };
        Mat3::from_cols(x, y, if self.is_right_handed { -z } else { z }) * upright
    }
}

/// A mesh that is centred, fitted and stands at the origin.
pub fn mesh(mesh: Mesh) -> Scene {
    let style = if mesh.lines.len() + mesh.faces.len() == 0 { "dots" } else { "lines" };
    Scene::of(Shape::Mesh(mesh, Flow::Stands), Vec3::Y).exhibited().with("style", style)
}

/// A mesh's vertices, which fly towards the viewer and wrap. Lines join them in their order.
pub fn points(mut mesh: Mesh) -> Scene {
    if mesh.lines.len() + mesh.faces.len() == 0 {
        mesh.lines.push(0..mesh.vertices.len() as u32);
        mesh.is_joined_cloud = true;
    }
    Scene::of(Shape::Mesh(mesh, Flow::Points), Vec3::Z)
}

impl Scene {
    /// The defaults for something that stands: one slow turn, seen from a little above.
    pub(super) fn exhibited(self) -> Self {
        self.with("pitch", -18).with("spin", 1).with("loop", 16).with("stars", 16_000)
    }
}

impl Mesh {
    /// A mesh of vertices, and of faces that each list the indices of their corners.
    ///
    /// # Panics
    /// If a coordinate is not finite, or an index is out of range.
    pub fn new<F: IntoIterator<Item = u32>>(
        vertices: impl IntoIterator<Item = impl Point>,
        faces: impl IntoIterator<Item = F>,
    ) -> Self {
        let mut mesh = Self::of_points(vertices);
        faces.into_iter().for_each(|face| mesh.faces.push(face));
        assert!(mesh.faces.indices.iter().all(|&index| (index as usize) < mesh.vertices.len()), "no such vertex");
        mesh
    }

    /// A mesh of vertices alone.
    ///
    /// # Panics
    /// If a coordinate is not finite.
    pub fn of_points(vertices: impl IntoIterator<Item = impl Point>) -> Self {
        let vertices: Vec<_> = vertices.into_iter().map(Point::position).collect();
        assert!(vertices.iter().all(|vertex| vertex.is_finite()), "a vertex is not finite");
        Self { vertices, ..Self::default() }
    }

    /// The box between two opposite corners.
    pub fn cuboid(low: impl Point, high: impl Point) -> Self {
        let ends = [low.position(), high.position()];
        let corners = (0..8).map(|bits| (ends[bits & 1].x, ends[bits >> 1 & 1].y, ends[bits >> 2].z));
        Self::new(corners, [[0, 1, 3, 2], [1, 5, 7, 3], [5, 4, 6, 7], [4, 0, 2, 6], [2, 3, 7, 6], [4, 5, 1, 0]])
    }

    /// The convex solid with these corners. It tries every three of them, so it is for tens, not thousands.
    ///
    /// # Panics
    /// If a coordinate is not finite.
    pub fn convex(corners: impl IntoIterator<Item = impl Point>) -> Self {
        let mut mesh = Self::of_points(corners);
        mesh.faces = hull(&mesh.vertices);
        mesh
    }

    /// The points that it is fitted by: all of them, unless it is a cloud with a few far from the rest.
    pub(super) fn outline(&self) -> Outline {
        let is_cloud = self.is_joined_cloud || self.lines.len() + self.faces.len() == 0;
        let points = if is_cloud { without_outliers(&self.vertices) } else { self.vertices.clone() };
        let length = |chain: &[u32]| -> f64 {
            chain
                .array_windows()
                .map(|ends| ends.map(|end| self.vertices[end as usize]))
                .map(|[a, b]| a.distance(b))
                .sum()
        };
        // An edge is mostly shared by two faces, and a face's last side is about as long as its others.
        let sides =
            self.faces.iter().map(|face| length(face) * face.len() as f64 / (2.0 * face.len() as f64 - 2.0).max(1.0));
        let edges = sides.chain(self.lines.iter().map(length)).sum::<f64>();
        let density = Density::of(&points, &self.sizes, edges / self.vertices.len().max(1) as f64);
        Outline { outliers: self.vertices.len() - points.len(), density, ..Outline::of_solid(points) }
    }

    pub(super) fn build(&self, style: Style, place: impl Fn(DVec3) -> Vec3) -> Result<Geometry> {
        let points = self.vertices.iter().map(|&vertex| place(vertex)).collect();
        let geometry = Geometry::from(Points { size: self.sizes.clone(), color: self.colors.clone(), ..points });
        Ok(match style {
            Style::Dots | Style::Squares => geometry,
            Style::Lines | Style::Nodes => geometry.with_edges(&within_limit(self.edges())?),
            Style::Solid => Geometry { triangles: within_limit(self.triangles())?, ..geometry },
        })
    }
}

fn within_limit<T>(parts: Vec<T>) -> Result<Vec<T>> {
    match parts.len() > limits::FACES {
        true => Err(Error::usage(format!("a layer may have {} edges or triangles at most", limits::FACES))),
        false => Ok(parts),
    }
}

/// Lists of vertex indices, stored end to end.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Chains {
    indices: Vec<u32>,
    ends: Vec<usize>,
}

impl Chains {
    pub fn push(&mut self, chain: impl IntoIterator<Item = u32>) {
        self.indices.extend(chain);
        self.ends.push(self.indices.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.indices[start..end])
    }
}
