//! A mesh while it is being read: the checks that every format shares.

use glam::{DVec3, Vec3};

use crate::error::{Error, Result};
use crate::limits;
use crate::scene::mesh::Mesh;

/// A mesh that grows within the limits. Its reader must see that the indices are in range.
#[derive(Default)]
pub struct Draft {
    mesh: Mesh,
    /// From 0 to 1, or from 0 to 255: only the whole file can tell which.
    colors: Vec<Option<Vec3>>,
    triangles: usize,
    segments: usize,
}

impl Draft {
    pub fn vertex_count(&self) -> usize {
        self.mesh.vertices.len()
    }

    /// Adds a vertex. One with no colour is white, if others have colours.
    pub fn vertex(&mut self, position: DVec3, color: Option<Vec3>) -> Result<()> {
        if !position.is_finite() {
            return Err(Error::usage("a coordinate is infinite or not a number"));
        }
        within(self.vertex_count() + 1, limits::POINTS, "points")?;
        if color.is_some() {
            self.colors.resize(self.vertex_count(), None);
            self.colors.push(color);
        }
        self.mesh.vertices.push(position);
        Ok(())
    }

    pub fn face(&mut self, indices: &[u32]) -> Result<()> {
        if indices.len() < 3 {
            return Err(Error::usage(format!("a face needs 3 vertices or more, and this has {}", indices.len())));
        }
        self.triangles += indices.len() - 2;
        within(self.triangles, limits::FACES, "triangles")?;
        self.mesh.faces.push(indices.iter().copied());
        Ok(())
    }

    pub fn line(&mut self, indices: &[u32]) -> Result<()> {
        if indices.len() < 2 {
            return Err(Error::usage(format!("a line needs 2 vertices or more, and this has {}", indices.len())));
        }
        self.segments += indices.len() - 1;
        within(self.segments, limits::FACES, "edges")?;
        self.mesh.lines.push(indices.iter().copied());
        Ok(())
    }

    pub fn finish(self) -> Result<Mesh> {
        let Self { mut mesh, colors, .. } = self;
        if mesh.vertices.is_empty() {
            return Err(Error::usage("there are no points in the file"));
        }
        if !colors.is_empty() {
            // Colours from 0 to 1 sometimes overshoot a little.
            let scale = if colors.iter().flatten().any(|color| color.max_element() >= 2.0) { 1.0 } else { 255.0 };
            let bytes = |color: Vec3| (color * scale + 0.5).as_u8vec3().to_array();
            mesh.colors = colors.into_iter().map(|color| color.map_or(WHITE, bytes)).collect();
            mesh.colors.resize(mesh.vertices.len(), WHITE);
        }
        Ok(mesh)
    }
}

const WHITE: [u8; 3] = [255; 3];

fn within(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(Error::usage(format!("there are over {} million {what}; simplify the file", limit / 1_000_000)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_polygon_counts_as_its_triangles_and_a_line_as_its_edges() {
        let nearly_full = || Draft { triangles: limits::FACES - 1, segments: limits::FACES - 1, ..Draft::default() };
        assert_eq!(nearly_full().face(&[0, 1, 2]), Ok(()));
        assert_eq!(nearly_full().line(&[0, 1]), Ok(()));
        assert!(nearly_full().face(&[0, 1, 2, 3]).unwrap_err().to_string().contains("million triangles"));
        assert!(nearly_full().line(&[0, 1, 2]).unwrap_err().to_string().contains("million edges"));
    }
}
