//! The path that flowing dots travel along.

use std::ops::Range;

use glam::Vec3;

use super::points::Points;

/// A curve with fewer dots than this gets a finer line for them to follow, or they would cut its corners.
pub(super) const FINE: usize = 8192;

/// A line through points that are equal shares of a lap apart.
#[derive(Debug, Default)]
pub(crate) struct Track {
    /// Without them, it runs through the geometry's own points.
    pub(super) fine: Option<Points>,
    /// The points that the one before does not lead to, in order.
    pub(super) breaks: Vec<u32>,
    pub(super) is_closed: bool,
    /// Whether its colours stay in their places, and do not travel with the dots.
    pub is_painted: bool,
}

impl Track {
    /// The unbroken stretch around a share of a lap, in laps. It has no ends if the track has none.
    #[inline(always)]
    pub fn stretch(&self, own: &Points, share: f64) -> Range<f64> {
        if self.is_closed && self.breaks.is_empty() {
            return f64::MIN..f64::MAX;
        }
        let steps = f64::from(self.steps(own));
        let next = self.breaks.partition_point(|&point| f64::from(point) <= share * steps);
        let start = next.checked_sub(1).map_or(0.0, |last| f64::from(self.breaks[last]) / steps);
        start..self.breaks.get(next).map_or(1.0, |&point| f64::from(point - 1) / steps)
    }

    pub fn stretches(&self) -> usize {
        self.breaks.len() + 1
    }

    /// Those that it runs through. `own` are the geometry's.
    #[inline(always)]
    pub fn points<'a>(&'a self, own: &'a Points) -> &'a Points {
        self.fine.as_ref().unwrap_or(own)
    }

    /// The point at some laps.
    #[inline(always)]
    pub fn at(&self, own: &Points, laps: f64) -> Vec3 {
        let (points, steps) = (self.points(own), self.steps(own));
        let place = if self.is_closed { laps - laps.floor() } else { laps } * f64::from(steps);
        let from = (place as u32).min(steps - 1);
        let to = if from + 1 < points.len() as u32 { from + 1 } else { 0 };
        points.at(from).lerp(points.at(to), (place - f64::from(from)) as f32)
    }

    #[inline(always)]
    fn steps(&self, own: &Points) -> u32 {
        (self.points(own).len() as u32).saturating_sub(u32::from(!self.is_closed)).max(1)
    }
}
