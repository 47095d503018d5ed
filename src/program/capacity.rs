//! Refuses values that are each within their limits, and too much together.

use super::part::PartState;
use crate::error::{Error, Result};
use crate::limits;
use crate::parameter::shared::Style;

/// A wider blur is drawn on a coarser film, so it costs no more than one of this radius.
const COSTLIEST_BLUR: f32 = 24.0;

/// The most that may be drawn.
pub(super) struct Capacity {
    points: usize,
    joined: usize,
    cover: f64,
}

impl Capacity {
    pub const PROGRAM: Self = Self { points: limits::POINTS, joined: limits::JOINED, cover: limits::COVER };
    pub const PAGE: Self = Self { points: limits::PAGE_POINTS, joined: limits::PAGE_JOINED, cover: limits::PAGE_COVER };

    pub fn check<'a>(&self, parts: impl Iterator<Item = &'a PartState>, aperture: f32) -> Result<()> {
        let blur = aperture.min(COSTLIEST_BLUR);
        let (mut points, mut joined, mut cover, mut work) = (0_u64, 0_u64, 0.0, 0.0);
        for PartState { sample, points: in_a_ring, cost, tunnel, look, .. } in parts {
            let drawn = (*in_a_ring as u64).saturating_mul(tunnel.rings.max(1) as u64);
            points = points.saturating_add(drawn);
            joined += if sample.style == Style::Dots { 0 } else { sample.count as u64 };
            work += sample.count as f64 * *cost as f64;
            cover += drawn as f64 * f64::from(look.radius.hypot(blur)).powi(2);
        }
        let excess = if points > self.points as u64 {
            format!("it has {points} points (count × rings), and there may be {} points at most", self.points)
        } else if joined > self.joined as u64 {
            format!("count={joined}: lines or faces may join {} points at most", self.joined)
        } else if work > limits::FORMULA_WORK {
            format!("its points take {work:.2e} operations, and all may take {:e} at most", limits::FORMULA_WORK)
        } else if cover > self.cover {
            let radius = (cover / points as f64).sqrt() as f32;
            let blurred = if blur > 0.0 { ", with the blur of `aperture`," } else { "" };
            format!(
                "{points} points of radius {radius}{blurred} are too much to draw: points × radius² may be {:e} at most",
                self.cover
            )
        } else {
            return Ok(());
        };
        Err(Error::usage(excess))
    }
}
