//! The kinds of shape, and what each can do.

use super::curve::Curve;
use super::field::Field;
use super::surface::{Surface, Terrain, check_grid};
use super::survey::Outline;
use super::{Axes, Geometry, HALF_SIZE, Mesh, Sample, Survey};
use crate::error::{Error, Result};
use crate::recipe::shared::Style;

/// A shape as a sketch describes it, before it is sampled.
pub(crate) enum Shape {
    Curve(Curve),
    Field(Field),
    Surface(Surface),
    Terrain(Terrain),
    Mesh(Mesh, Flow),
}

/// What a shape does when the camera travels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flow {
    /// It stays at the origin.
    Stands,
    /// It is repeated as the rings of a tunnel.
    Rings,
    /// Its points wrap at the eye. Their z is stretched from the tile's length to the depth.
    Field { tiled: bool },
    /// Its points wrap at the eye. Their z is in units.
    Points,
    /// It is repeated whole, along x and z. Its z is stretched as a field's is.
    Ground,
}

impl Shape {
    pub fn flow(&self) -> Flow {
        match self {
            Self::Curve(_) => Flow::Rings,
            Self::Field(field) => field.flow,
            Self::Surface(_) => Flow::Stands,
            Self::Terrain(_) => Flow::Ground,
            Self::Mesh(_, flow) => *flow,
        }
    }

    /// Whether it has colours of its own.
    pub fn is_colored(&self) -> bool {
        matches!(self, Self::Mesh(mesh, _) if !mesh.colors.is_empty())
    }

    /// The space of the file that it came from.
    pub fn axes(&self) -> Option<Axes> {
        if let Self::Mesh(mesh, _) = self { mesh.axes } else { None }
    }

    /// Refuses a grid that is too large, before it is made.
    pub fn check_size(&self, sample: &Sample) -> Result<()> {
        match self {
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
            Self::Mesh(mesh, _) => mesh.outline(),
            Self::Field(_) | Self::Terrain(_) => Outline::default(),
        }
    }

    /// Refuses a style that would draw nothing.
    pub fn check(&self, style: Style) -> Result<()> {
        let (has_lines, has_faces) = match self {
            Self::Curve(_) => (true, false),
            Self::Field(_) => (false, false),
            Self::Surface(_) | Self::Terrain(_) => (true, true),
            Self::Mesh(mesh, _) => (mesh.lines.len() + mesh.faces.len() > 0, mesh.faces.len() > 0),
        };
        match style {
            Style::Solid if !has_faces => Err(Error::usage("style=solid: this shape has no faces; try `dots`")),
            Style::Lines | Style::Nodes if !has_lines => {
                Err(Error::usage("style: this shape has no lines; use `dots`, with `trail=0.2` for streaks"))
            }
            _ => Ok(()),
        }
    }

    pub fn build(&self, sample: &Sample, survey: &Survey) -> Result<Geometry> {
        match self {
            Self::Curve(curve) => Ok(curve.build(sample, survey)),
            Self::Field(field) => Ok(field.build(sample)),
            Self::Surface(surface) => surface.build(sample, survey),
            Self::Terrain(terrain) => terrain.build(sample),
            Self::Mesh(mesh, _) => {
                let geometry = mesh.build(sample.style, |vertex| sample.axes * survey.place(vertex, sample.fit))?;
                // Outliers must not stretch the depth over which the palette is spread.
                let most = if sample.fit && survey.outliers > 0 { HALF_SIZE as f32 } else { f32::MAX };
                Ok(Geometry { reach: geometry.reach.min(most), ..geometry })
            }
        }
    }
}
