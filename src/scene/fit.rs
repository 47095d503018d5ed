//! Centres a shape and fits it to the frame.

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::density::Density;
use super::point::bounds;

/// Half the size of a fitted shape, in units: the frame's shorter side is 1080.
pub(crate) const HALF_SIZE: f64 = 450.0;

/// The points that stand for a shape at one moment.
#[derive(Clone, Default)]
pub(crate) struct Outline {
    pub points: Vec<DVec3>,
    /// A curve's length and the centre of its line. A solid has none.
    pub line: Option<(f64, DVec3)>,
    /// Whether its last points lie beside its first.
    pub is_closed: bool,
    /// How many of a cloud's points were too far off to count.
    pub outliers: usize,
    pub density: Density,
    /// That of a drawing.
    pub area: f64,
    /// Whether it lies in the plane of x and y, though it is no curve.
    pub is_flat: bool,
}

impl Outline {
    pub fn of_solid(points: Vec<DVec3>) -> Self {
        Self { points, ..Self::default() }
    }
}

/// A shape's extent. That of a shape which morphs covers its whole loop, so it does not jitter from frame to frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    centre: DVec3,
    /// Half the longest side of a flat curve's box, or the radius of anything else, which must fit however it turns.
    half: f64,
    /// A curve's length, in its own widths.
    pub length: f64,
    /// A drawing's area, in square units.
    pub area: f64,
    balance: DVec3,
    /// From the centre to a corner of its box.
    corner: DVec3,
    /// Whether it is more than a flat curve.
    pub is_thick: bool,
    pub is_closed: bool,
    pub outliers: usize,
    density: Density,
}

impl Fit {
    pub fn new(outlines: &[Outline]) -> Self {
        let points = || outlines.iter().flat_map(|outline| outline.points.iter().copied());
        let [low, high] = bounds(points()).unwrap_or_default();
        let centre = low / 2.0 + high / 2.0;
        let lines: Vec<_> = outlines.iter().filter_map(|outline| outline.line).collect();
        let is_thick = (lines.is_empty() && !outlines.iter().all(|outline| outline.is_flat)) || low.z < high.z;
        let half = if is_thick {
            points().map(|point| point.distance(centre)).fold(0.0, f64::max)
        } else {
            (high - centre).max_element()
        };
        let half = if half.is_normal() { half } else { 1.0 };
        let length = lines.iter().map(|(length, _)| length / (2.0 * half)).fold(0.0, f64::max);
        let balance = lines.iter().map(|(_, balance)| balance - centre).sum::<DVec3>() / lines.len().max(1) as f64;
        let is_closed = outlines.iter().all(|outline| outline.is_closed);
        let area = outlines.iter().map(|outline| outline.area).fold(0.0, f64::max) * (HALF_SIZE / half).powi(2);
        let (outliers, density) = outlines
            .iter()
            .find(|outline| !outline.points.is_empty())
            .map(|first| (first.outliers, first.density))
            .unwrap_or_default();
        Self { centre, half, length, area, balance, corner: high - centre, is_thick, is_closed, outliers, density }
    }

    /// A point of the shape, in units.
    pub fn place(&self, point: DVec3, is_fitted: bool) -> Vec3 {
        if is_fitted { (point - self.centre) * (HALF_SIZE / self.half) } else { point }.as_vec3()
    }

    /// How far a point is across its box and up it, from 0 to 1.
    pub fn across(&self, point: DVec2) -> Vec2 {
        ((point - self.centre.truncate()) / (2.0 * self.corner.truncate()).max(DVec2::splat(1e-300)) + 0.5).as_vec2()
    }

    /// A mesh's density in units, once it is placed and scaled.
    pub fn density(&self, is_fitted: bool, scale: f64) -> Density {
        let units = scale * if is_fitted { HALF_SIZE / self.half } else { 1.0 };
        Density { points: self.density.points / (units * units), edges: self.density.edges / units }
    }

    /// The fitted centre of a curve's line. A symmetric curve turns about this, which is not the middle of its box.
    pub fn pivot(&self) -> Vec3 {
        self.place(self.centre + self.balance, true)
    }

    /// The factor that keeps a fitted curve as well within the frame when its pivot is in the middle.
    pub fn room_about_pivot(&self) -> f32 {
        let reach = (self.corner + self.balance.abs()).truncate().max_element();
        (self.half / reach).clamp(0.5, 1.0) as f32
    }

    /// A fitted curve's length, in units.
    pub fn units(&self) -> f64 {
        self.length * 2.0 * HALF_SIZE
    }
}
