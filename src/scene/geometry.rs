//! Shapes once they are sampled: plain arrays, ready for the camera.

use std::ops::Range;
use std::sync::Arc;

use glam::{Mat3, Vec3};

use super::clouds::Clouds;
use super::points::Points;
use super::track::Track;
use crate::parameter::shared::{Sampling, Style};

/// How to sample a shape. While this and the shape stay the same, so does the geometry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub count: usize,
    pub seed: u64,
    /// The part's number in its scene, so that two fields of one sketch differ.
    pub stream: u32,
    pub sampling: Sampling,
    pub is_fitted: bool,
    /// From a file's space to ours.
    pub axes: Mat3,
    pub style: Style,
    /// Whether its dots need a track.
    pub flows: bool,
    /// A factor on the dust in front of a sky's stars.
    pub dust: f32,
    /// Whether a drawing's dots cover its area.
    pub is_filled: bool,
    /// Whether only a part of its path may be drawn.
    pub is_trimmed: bool,
    /// Those on an orbit.
    pub sparks: usize,
}

impl Sample {
    /// A track has a path's breaks, which measuring it needs too.
    pub(super) fn needs_a_track(&self) -> bool {
        self.flows || self.is_trimmed
    }
}

impl Style {
    pub fn has_dots(self) -> bool {
        matches!(self, Self::Dots | Self::Squares | Self::Nodes)
    }

    pub fn has_lines(self) -> bool {
        matches!(self, Self::Lines | Self::Nodes)
    }

    pub fn has_only_dots(self) -> bool {
        matches!(self, Self::Dots | Self::Squares)
    }
}

/// A layer's points, and the paths or triangles that its style draws between them.
#[derive(Debug, Default)]
pub(crate) struct Geometry {
    pub points: Points,
    /// The points of each path in turn. A curve's are in order along it.
    pub route: Vec<u32>,
    pub paths: Vec<Polyline>,
    /// If it is trimmed: the share of its length at each stop of the route, and that length in units.
    pub route_along: Vec<f32>,
    pub length: f32,
    pub triangles: Vec<Triangle>,
    /// It has one if their backs cannot be seen from outside.
    pub orientation: Option<Orientation>,
    /// The lowest and the highest corner of a box around the points.
    pub bounds: [Vec3; 2],
    /// The farthest that a point is from the origin.
    pub reach: f32,
    /// The largest of the points' sizes.
    pub largest: f32,
    pub track: Option<Track>,
    /// Puffs, whose sizes are their radii in units.
    pub gas: Option<Arc<Self>>,
    pub dust: Option<Arc<Self>>,
    /// The points that flow along an orbit, which itself stays put.
    pub sparks: Option<Arc<Self>>,
    /// A sky's gas has these in place of points.
    pub clouds: Option<Clouds>,
}

/// A line through some points. Each edge is in one path.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Polyline {
    /// Its part of the route.
    pub stops: Range<usize>,
    pub ends: [End; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum End {
    Free,
    /// It meets another path, which runs through the point between these two neighbours.
    Abutting([u32; 2]),
    /// The line goes on in another path. The outermost stop belongs to that, and only shows the way.
    Continued,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Triangle {
    pub corners: [u32; 3],
    /// The number of the polygon that it is part of.
    pub face: u32,
}

/// Which way the normals of a closed mesh point, by the right-hand rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Orientation {
    Outward,
    Inward,
}

impl From<Points> for Geometry {
    fn from(points: Points) -> Self {
        let first = if points.x.is_empty() { Vec3::ZERO } else { points.at(0) };
        let (mut bounds, mut reach) = ([first; 2], 0.0_f32);
        for ((&x, &y), &z) in points.x.iter().zip(&points.y).zip(&points.z) {
            let position = Vec3::new(x, y, z);
            bounds = [position.min(bounds[0]), position.max(bounds[1])];
            reach = reach.max(position.length_squared());
        }
        let largest = points.size.iter().copied().reduce(f32::max).unwrap_or(1.0);
        Self { points, bounds, reach: reach.sqrt(), largest, ..Self::default() }
    }
}
