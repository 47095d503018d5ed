//! Shapes once they are sampled: plain arrays, ready for the camera.

use std::ops::Range;

use glam::{Mat3, Vec3};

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
}

impl Style {
    pub fn has_dots(self) -> bool {
        matches!(self, Self::Dots | Self::Squares | Self::Nodes)
    }

    pub fn has_lines(self) -> bool {
        matches!(self, Self::Lines | Self::Nodes)
    }
}

/// A layer's points, and the paths or triangles that its style draws between them.
#[derive(Debug, Default)]
pub(crate) struct Geometry {
    pub points: Points,
    /// The points of each path in turn. A curve's are in order along it.
    pub route: Vec<u32>,
    pub paths: Vec<Polyline>,
    pub triangles: Vec<Triangle>,
    /// The lowest and the highest corner of a box around the points.
    pub bounds: [Vec3; 2],
    /// The farthest that a point is from the origin.
    pub reach: f32,
    /// The largest of the points' sizes.
    pub largest: f32,
}

/// An array for each coordinate, as vector instructions want them. Those after `z` may be empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Points {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub z: Vec<f32>,
    /// Factors on the radius.
    pub size: Vec<f32>,
    /// Factors on the light.
    pub light: Vec<f32>,
    /// Places in the palette, from 0 to 1. Without them, a point's place is its order.
    pub tone: Vec<f32>,
    /// In sRGB.
    pub color: Vec<[u8; 3]>,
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

impl Points {
    pub fn len(&self) -> usize {
        self.x.len()
    }

    pub fn at(&self, index: u32) -> Vec3 {
        let index = index as usize;
        Vec3::new(self.x[index], self.y[index], self.z[index])
    }
}

impl FromIterator<Vec3> for Points {
    fn from_iter<I: IntoIterator<Item = Vec3>>(positions: I) -> Self {
        let (x, y, z) = positions.into_iter().map(|Vec3 { x, y, z }| (x, y, z)).collect();
        Self { x, y, z, ..Self::default() }
    }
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
