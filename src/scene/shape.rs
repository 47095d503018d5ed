//! The kinds of shape, and what each can do.

use std::sync::Arc;

use super::axes::Axes;
use super::curve::Curve;
use super::drawing::Artwork;
use super::field::Field;
use super::fit::{Fit, HALF_SIZE, Outline};
use super::geometry::{Geometry, Sample};
use super::mesh_data::MeshData;
use super::orbit::Orbit;
use super::sky;
use super::surface::{Surface, Terrain, check_grid};
use super::track::Track;
use crate::error::{Error, Result};
use crate::limits;
use crate::parameter::shared::Style;

/// A shape as a sketch describes it, before it is sampled.
pub(crate) enum Shape {
    Curve(Curve),
    Field(Field),
    Surface(Surface),
    Terrain(Terrain),
    Sky,
    Drawing(Arc<Artwork>),
    Orbit(Orbit),
    Mesh {
        mesh: Arc<MeshData>,
        /// Whether a line may join a cloud's points.
        joins_in_order: bool,
    },
}

impl Shape {
    /// Its own colours in sRGB, if it has any.
    pub fn colors(&self) -> &[[u8; 3]] {
        match self {
            Self::Mesh { mesh, .. } => &mesh.colors,
            Self::Drawing(artwork) => &artwork.colors,
            _ => &[],
        }
    }

    /// Whether it has gas, and whether it has dust.
    pub fn has_gas_and_dust(&self) -> [bool; 2] {
        match self {
            Self::Field(field) => [field.gas.is_some(), field.dust.is_some()],
            Self::Sky => [true; 2],
            _ => [false; 2],
        }
    }

    /// Whether its points lie in order along one path.
    pub fn is_a_path(&self) -> bool {
        match self {
            Self::Curve(curve) => !curve.function.is_random(),
            other => matches!(other, Self::Drawing(_) | Self::Mesh { joins_in_order: true, .. }),
        }
    }

    /// Whether it is sure to be the same as another. Of functions, that cannot be told.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sky, Self::Sky) => true,
            (Self::Mesh { mesh, .. }, Self::Mesh { mesh: other, .. }) => Arc::ptr_eq(mesh, other),
            (Self::Drawing(artwork), Self::Drawing(other)) => Arc::ptr_eq(artwork, other),
            _ => false,
        }
    }

    /// The space that its coordinates are in, if that is not simply ours.
    pub fn axes(&self) -> Option<Axes> {
        match self {
            Self::Mesh { mesh, .. } => mesh.axes,
            Self::Surface(surface) => surface.axes,
            Self::Orbit(orbit) if !orbit.is_flat() => Some(Axes::MATHEMATICAL),
            _ => None,
        }
    }

    /// Why it has nothing to draw, if so.
    pub fn fault(&self, outline: &Outline) -> Option<Error> {
        match self {
            Self::Orbit(orbit) => orbit.fault(),
            Self::Curve(_) if outline.points.is_empty() => {
                Some(Error::usage("the curve has no finite point: check its formula, and the range of t"))
            }
            Self::Surface(_) if outline.points.is_empty() => {
                Some(Error::usage("the surface has no finite point: check its formula, and its ranges"))
            }
            _ => None,
        }
    }

    /// About how many points a sample has.
    pub fn points_in(&self, sample: &Sample) -> usize {
        match self {
            Self::Mesh { mesh, .. } => mesh.vertices.len(),
            Self::Drawing(artwork) if sample.style == Style::Solid => {
                artwork.patches.iter().map(|patch| 3 * patch.triangles.len()).sum()
            }
            _ => sample.count + sample.sparks,
        }
    }

    /// The operations that a point takes, where that is known.
    pub fn cost(&self) -> usize {
        match self {
            Self::Curve(curve) => curve.function.cost(),
            Self::Surface(surface) => surface.cost,
            _ => 1,
        }
    }

    /// Refuses a sample that is too large, before it is made.
    pub fn check_size(&self, sample: &Sample) -> Result<()> {
        let excess = |limit: String| Err(Error::usage(format!("count={}: {limit}", sample.count)));
        match self {
            Self::Orbit(_) if sample.count > limits::ORBIT => {
                excess(format!("an attractor may have {} points at most", limits::ORBIT))
            }
            Self::Surface(_) => check_grid(Surface::cells(sample.count), sample),
            Self::Terrain(_) => check_grid(Terrain::cells(sample), sample),
            _ => Ok(()),
        }
    }

    /// The points that it is fitted by. Fields and terrain fill their tile, and have none.
    pub fn outline(&self) -> Outline {
        match self {
            Self::Curve(curve) => curve.outline(),
            Self::Surface(surface) => surface.outline(),
            Self::Mesh { mesh, .. } => mesh.outline(),
            Self::Drawing(artwork) => artwork.outline(),
            Self::Orbit(orbit) => orbit.outline(),
            Self::Field(_) | Self::Terrain(_) | Self::Sky => Outline::default(),
        }
    }

    /// Refuses a style that would draw nothing.
    pub fn check(&self, style: Style) -> Result<()> {
        let (has_lines, has_faces) = match self {
            Self::Curve(_) => (true, false),
            Self::Field(_) | Self::Sky => (false, false),
            Self::Orbit(orbit) => (!orbit.is_map, false),
            Self::Surface(_) | Self::Terrain(_) | Self::Drawing(_) => (true, true),
            Self::Mesh { mesh, joins_in_order } => (*joins_in_order || !mesh.is_cloud(), mesh.faces.len() > 0),
        };
        match style {
            Style::Solid if !has_faces => Err(Error::usage("style=solid: this shape has no faces; try `dots`")),
            Style::Lines | Style::Nodes if !has_lines => {
                Err(Error::usage("style: this shape has no lines; use `dots`, with `trail=0.2` for streaks"))
            }
            _ => Ok(()),
        }
    }

    pub fn build(&self, sample: &Sample, fit: &Fit) -> Result<Geometry> {
        self.sampled(sample, fit).map(|geometry| if sample.is_trimmed { geometry.measured(sample) } else { geometry })
    }

    fn sampled(&self, sample: &Sample, fit: &Fit) -> Result<Geometry> {
        match self {
            Self::Curve(curve) => Ok(curve.build(sample, fit)),
            Self::Field(field) => Ok(field.build(sample)),
            Self::Surface(surface) => surface.build(sample, fit),
            Self::Terrain(terrain) => terrain.build(sample),
            Self::Drawing(artwork) => Ok(artwork.build(sample, fit)),
            Self::Orbit(orbit) => orbit.build(sample, fit),
            Self::Sky => Ok(sky::build(sample)),
            Self::Mesh { mesh, .. } => {
                let geometry = mesh.build(sample.style, |vertex| sample.axes * fit.place(vertex, sample.is_fitted))?;
                // Outliers must not stretch the depth over which the palette is spread.
                let most = if sample.is_fitted && fit.outliers > 0 { HALF_SIZE as f32 } else { f32::MAX };
                let breaks = mesh.lines.iter().skip(1).map(|line| line[0]);
                let track = sample.needs_a_track().then(|| Track { breaks: breaks.collect(), ..Track::default() });
                Ok(Geometry { reach: geometry.reach.min(most), track, ..geometry })
            }
        }
    }
}
