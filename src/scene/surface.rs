//! Parametric surfaces and landscapes.

use std::collections::HashMap;
use std::ops::Range;

use glam::DVec3;

use super::axes::Axes;
use super::density::{VERY_FAR, bulk_of};
use super::fit::{Fit, Outline};
use super::geometry::{Geometry, Sample};
use super::mesh_data::MeshData;
use super::point::evenly;
use super::repeat::TILE;
use crate::error::{Error, Result};
use crate::limits;
use crate::parallel::*;
use crate::parameter::shared::Style;

/// The points that a surface is fitted by.
const OUTLINE: usize = 4096;
/// One with a pole is cut off so many times as far from its middle as the bulk of it reaches.
const KEPT: f64 = 1.5;

pub(crate) struct Surface {
    /// Of two numbers that each run from 0 to 1.
    pub(super) function: Box<dyn Fn(f64, f64) -> DVec3 + Send + Sync>,
    /// The operations that a point takes, where that is known.
    pub(super) cost: usize,
    pub(super) axes: Option<Axes>,
}

pub(crate) struct Terrain(pub(super) Box<dyn Fn(f64, f64) -> f64 + Send + Sync>);

impl Surface {
    pub(super) fn new([u, v]: [Range<f64>; 2], function: impl Fn(f64, f64) -> DVec3 + Send + Sync + 'static) -> Self {
        let at = |range: &Range<f64>, share: f64| range.start + (range.end - range.start) * share;
        Self { function: Box::new(move |across, up| function(at(&u, across), at(&v, up))), cost: 1, axes: None }
    }

    /// Leaves out what runs off towards a pole, since the rest would be fitted into a spot. Says whether there is any.
    pub(super) fn cut_off_poles(&mut self) -> bool {
        // No two of these share a row or a column, so some come far nearer to a pole than a grid's would.
        let places = (0..OUTLINE).into_par_iter().with_min_len(1024).map(|index| (evenly(index, OUTLINE) + 1.0) / 2.0);
        let mut points: Vec<_> = places.map(|place| (self.function)(place.x, place.y)).collect();
        points.retain(|point| point.is_finite());
        let (middle, bulk) = bulk_of(&points);
        let has_poles = bulk > 0.0 && points.iter().any(|point| point.distance(middle) > VERY_FAR * bulk);
        if has_poles {
            let whole = std::mem::replace(&mut self.function, Box::new(|_, _| DVec3::NAN));
            let is_kept = move |point: &DVec3| (*point - middle).abs().max_element() <= KEPT * bulk;
            self.function = Box::new(move |u, v| Some(whole(u, v)).filter(is_kept).unwrap_or(DVec3::NAN));
        }
        has_poles
    }

    pub(super) fn build(&self, sample: &Sample, fit: &Fit) -> Result<Geometry> {
        self.mesh(sample.count).build(sample.style, |vertex| sample.axes * fit.place(vertex, sample.is_fitted))
    }

    pub(super) fn outline(&self) -> Outline {
        let points = self.mesh(OUTLINE).vertices;
        let size = points.iter().map(|point| point.distance(points[0])).fold(0.0, f64::max);
        let is_closed = [0.13, 0.47, 0.79]
            .into_iter()
            .all(|u| (self.function)(u, 0.0).distance((self.function)(u, 1.0)) <= 1e-6 * size);
        Outline { is_closed, ..Outline::of_solid(points) }
    }

    /// A multiple of four puts grid lines on the ridges of shapes made from sines and cosines.
    pub(super) fn cells(count: usize) -> [usize; 2] {
        [((count as f64).sqrt() / 4.0).round().max(1.0) as usize * 4; 2]
    }

    /// A grid whose seams and poles are welded, so that no dot or edge is drawn twice.
    fn mesh(&self, count: usize) -> MeshData {
        let [side, _] = Self::cells(count);
        let grid = grid([side, side], &self.function);
        let size =
            grid.iter().filter(|point| point.is_finite()).map(|point| point.abs().max_element()).fold(0.0, f64::max);

        let (mut mesh, mut border) = (MeshData::default(), HashMap::new());
        let indices: Vec<Option<u32>> = (grid.iter().enumerate())
            .map(|(place, &point)| {
                let mut add = || {
                    mesh.vertices.push(point);
                    mesh.vertices.len() as u32 - 1
                };
                let on_border = [place % (side + 1), place / (side + 1)].iter().any(|step| step % side == 0);
                point.is_finite().then(|| match on_border {
                    true => *border.entry((point / size * 1e6).round().as_ivec3()).or_insert_with(add),
                    false => add(),
                })
            })
            .collect();
        for [a, b, c, d] in quads([side, side]).map(|quad| quad.map(|place| indices[place as usize])) {
            if let (Some(a), Some(b), Some(c), Some(d)) = (a, b, c, d) {
                mesh.faces.push([a, b, c, d]);
            }
        }
        mesh
    }
}

impl Terrain {
    /// Rows stand well apart, so that each reads as a ridge, unless they are to be filled.
    pub(super) fn cells(sample: &Sample) -> [usize; 2] {
        let aspect = if sample.style == Style::Solid { 2.0 } else { 12.0 };
        let rows = (sample.count as f64 / aspect).sqrt().max(1.0) as usize;
        [(sample.count / rows).max(1), rows]
    }

    pub(super) fn build(&self, sample: &Sample) -> Result<Geometry> {
        let [columns, rows] = Self::cells(sample);
        let vertices = grid([columns, rows], |x, z| {
            let height = self.0(2.0 * x - 1.0, 2.0 * z - 1.0);
            DVec3::new(
                (x - 0.5) * f64::from(TILE.x),
                if height.is_finite() { height } else { 0.0 },
                (z - 0.5) * f64::from(TILE.z),
            )
        });

        // The last row and column belong to the next tile, and are here only to be joined to.
        let (mut mesh, stride) = (MeshData { vertices, ..MeshData::default() }, columns as u32 + 1);
        match sample.style {
            Style::Solid => quads([columns, rows]).for_each(|quad| mesh.faces.push(quad)),
            Style::Lines | Style::Nodes => {
                mesh.vertices.truncate(rows * (columns + 1));
                (0..rows as u32).for_each(|row| mesh.lines.push(row * stride..(row + 1) * stride));
            }
            Style::Dots | Style::Squares => {
                let rows = mesh.vertices.chunks(columns + 1).take(rows);
                mesh.vertices = rows.flat_map(|row| &row[..columns]).copied().collect();
            }
        }
        let mut geometry = mesh.build(sample.style, |vertex| vertex.as_vec3())?;
        // The palette reaches at least to height 0.
        let [low, high] = [geometry.bounds[0].y.min(0.0), geometry.bounds[1].y.max(0.0)];
        geometry.points.tone = geometry.points.y.iter().map(|y| (high - y) / (high - low).max(1e-6)).collect();
        Ok(geometry)
    }
}

pub(super) fn check_grid([columns, rows]: [usize; 2], Sample { count, style, .. }: &Sample) -> Result<()> {
    // Each cell has two triangles or two edges, and the last row and column have one more edge each.
    let joins = match style {
        Style::Solid => 2 * columns * rows,
        Style::Lines | Style::Nodes => 2 * columns * rows + columns + rows,
        Style::Dots | Style::Squares => 0,
    };
    let excess = if *count > limits::JOINED {
        format!("a surface may have {} points at most", limits::JOINED)
    } else if joins > limits::FACES {
        format!("the grid would have {joins} edges or triangles, and a layer may have {} at most", limits::FACES)
    } else {
        return Ok(());
    };
    Err(Error::usage(format!("count={count}: {excess}")))
}

/// The corners of so many cells across and up, row by row, with both arguments running from 0 to 1.
fn grid([columns, rows]: [usize; 2], function: impl Fn(f64, f64) -> DVec3 + Sync) -> Vec<DVec3> {
    let at =
        |place| function((place % (columns + 1)) as f64 / columns as f64, (place / (columns + 1)) as f64 / rows as f64);
    (0..(columns + 1) * (rows + 1)).into_par_iter().with_min_len(1024).map(at).collect()
}

/// The cells of such a grid.
fn quads([columns, rows]: [usize; 2]) -> impl Iterator<Item = [u32; 4]> {
    let stride = columns as u32 + 1;
    let firsts = (0..rows as u32).flat_map(move |row| row * stride..(row + 1) * stride - 1);
    firsts.map(move |first| [first, first + 1, first + stride + 1, first + stride])
}
