//! A shape that is given vertex by vertex.

use std::sync::Arc;

use super::chains::Chains;
use super::mesh_data::MeshData;
use super::point::Point;
use super::topology::hull;

/// A shape made of vertices. With no faces and no lines it is a cloud of points. A clone shares its data.
///
/// ```
/// use starcurve::prelude::*;
///
/// let triangle = Mesh::of_points([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)])
///     .with_lines([[0, 1, 2, 0]])
///     .with_colors([[255, 0, 0], [0, 255, 0], [0, 0, 255]])
///     .with_sizes([1.0, 2.0, 3.0]);
/// let scene = mesh(triangle).with("style", "nodes");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh(pub(crate) Arc<MeshData>);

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
        mesh.data().faces = mesh.chains(faces);
        mesh
    }

    /// A mesh of vertices alone.
    ///
    /// # Panics
    /// If a coordinate is not finite.
    pub fn of_points(vertices: impl IntoIterator<Item = impl Point>) -> Self {
        let vertices: Vec<_> = vertices.into_iter().map(Point::position).collect();
        assert!(vertices.iter().all(|vertex| vertex.is_finite()), "a vertex is not finite");
        Self(Arc::new(MeshData { vertices, ..MeshData::default() }))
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
        mesh.data().faces = hull(&mesh.0.vertices);
        mesh
    }

    /// The same mesh with these lines, each of which lists the indices of the vertices that it runs through.
    ///
    /// # Panics
    /// If an index is out of range.
    #[must_use]
    pub fn with_lines<L: IntoIterator<Item = u32>>(mut self, lines: impl IntoIterator<Item = L>) -> Self {
        self.data().lines = self.chains(lines);
        self
    }

    /// The same mesh with an sRGB colour for each vertex.
    ///
    /// # Panics
    /// If there are more colours than vertices, or fewer.
    #[must_use]
    pub fn with_colors(mut self, colors: impl IntoIterator<Item = [u8; 3]>) -> Self {
        self.data().colors = colors.into_iter().collect();
        assert_eq!(self.0.colors.len(), self.0.vertices.len(), "each vertex needs one colour");
        self
    }

    /// The same mesh with a factor on the radius at each vertex.
    ///
    /// # Panics
    /// If there are more sizes than vertices, or fewer, or one is negative or not finite.
    #[must_use]
    pub fn with_sizes(mut self, sizes: impl IntoIterator<Item = f64>) -> Self {
        self.data().sizes = sizes.into_iter().map(|size| size as f32).collect();
        assert_eq!(self.0.sizes.len(), self.0.vertices.len(), "each vertex needs one size");
        assert!(self.0.sizes.iter().all(|size| (0.0..=f32::MAX).contains(size)), "a size is negative or not finite");
        self
    }

    fn data(&mut self) -> &mut MeshData {
        Arc::make_mut(&mut self.0)
    }

    fn chains<C: IntoIterator<Item = u32>>(&self, lists: impl IntoIterator<Item = C>) -> Chains {
        let mut chains = Chains::default();
        lists.into_iter().for_each(|list| chains.push(list));
        assert!(chains.indices.iter().all(|&index| (index as usize) < self.0.vertices.len()), "no such vertex");
        chains
    }
}
