//! What a mesh holds, and the geometry that it becomes.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::axes::Axes;
use super::chains::Chains;
use super::density::{Density, without_outliers};
use super::fit::Outline;
use super::geometry::Geometry;
use super::orientation::orientation;
use super::points::Points;
use super::topology::{edges, triangles};
use crate::error::{Error, Result};
use crate::limits;
use crate::parameter::shared::Style;

/// Vertices, and the faces and lines between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MeshData {
    /// Every coordinate is finite.
    pub vertices: Vec<DVec3>,
    /// In sRGB: one for each vertex, or none.
    pub colors: Vec<[u8; 3]>,
    /// Factors on the radius: one for each vertex, or none.
    pub sizes: Vec<f32>,
    /// Factors on the light: one for each vertex, or none.
    pub lights: Vec<f32>,
    /// Polygons, each closed by an edge from its last vertex to its first.
    pub faces: Chains,
    /// Open polylines.
    pub lines: Chains,
    /// Whether it is a table whose rows are a line, or one of stars as they are seen from the origin.
    pub is_joined: bool,
    pub is_catalog: bool,
    /// Only a mesh from a file has them.
    pub axes: Option<Axes>,
    /// What its reader has to tell the user.
    #[serde(skip)]
    pub notes: Vec<String>,
}

impl MeshData {
    /// Whether it has only points.
    pub fn is_cloud(&self) -> bool {
        self.lines.len() + self.faces.len() == 0
    }

    /// The points that it is fitted by: all of them, unless it is a cloud with a few far from the rest.
    pub(super) fn outline(&self) -> Outline {
        let points = if self.is_cloud() { without_outliers(&self.vertices) } else { self.vertices.clone() };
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
        let in_order = points.array_windows().filter(|_| self.is_cloud()).map(|[a, b]| a.distance(*b));
        let edges = sides.chain(self.lines.iter().map(length)).sum::<f64>() + in_order.sum::<f64>();
        let density = Density::of(&points, &self.sizes, edges / self.vertices.len().max(1) as f64);
        Outline { outliers: self.vertices.len() - points.len(), density, ..Outline::of_solid(points) }
    }

    /// A cloud has no lines but the one that joins its points in their order.
    pub(super) fn build(&self, style: Style, place: impl Fn(DVec3) -> Vec3) -> Result<Geometry> {
        let points = self.vertices.iter().map(|&vertex| place(vertex)).collect();
        let geometry = Geometry::from(Points {
            size: self.sizes.clone(),
            light: self.lights.clone(),
            color: self.colors.clone(),
            ..points
        });
        Ok(match style {
            Style::Dots | Style::Squares => geometry,
            Style::Lines | Style::Nodes if self.is_cloud() => geometry
                .with_edges(&within_limit((1..self.vertices.len() as u32).map(|next| [next - 1, next]).collect())?),
            Style::Lines | Style::Nodes => geometry.with_edges(&within_limit(edges(&self.faces, &self.lines))?),
            Style::Solid => {
                let triangles = within_limit(triangles(&self.vertices, &self.faces))?;
                Geometry {
                    orientation: orientation(&self.vertices, &geometry.points, &triangles),
                    triangles,
                    ..geometry
                }
            }
        })
    }
}

fn within_limit<T>(parts: Vec<T>) -> Result<Vec<T>> {
    match parts.len() > limits::FACES {
        true => Err(Error::usage(format!("a layer may have {} edges or triangles at most", limits::FACES))),
        false => Ok(parts),
    }
}
