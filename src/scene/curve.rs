//! Parametric curves.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::survey::{HALF_SIZE, Outline};
use super::trace::Trace;
use super::{Geometry, Point, Random, Sample, Scene, Shape, Survey};
use crate::recipe::shared::Sampling;

type Disturbance = dyn Fn(DVec3, &mut Random) -> DVec3 + Send + Sync;

pub(crate) struct Curve {
    function: Box<dyn Fn(f64) -> DVec3 + Send + Sync>,
    /// It runs upwards.
    range: Range<f64>,
    disturbance: Option<Box<Disturbance>>,
    trace: OnceLock<Trace>,
}

/// A curve through the points that a function gives as t runs over a range.
///
/// It is centred, fitted and repeated as the rings of a tunnel. A value that is not finite, a jump or a pole breaks
/// its line.
///
/// ```
/// use starcurve::prelude::*;
///
/// let lissajous = curve(0.0..TAU, |t| ((3.0 * t).sin(), (2.0 * t).sin()));
/// ```
pub fn curve<P: Point>(range: Range<f64>, function: impl Fn(f64) -> P + Send + Sync + 'static) -> Scene {
    let direction = (range.end - range.start).signum();
    let curve = Curve {
        function: Box::new(move |t| function(t * direction).position()),
        range: range.start * direction..range.end * direction,
        disturbance: None,
        trace: OnceLock::new(),
    };
    Scene::of(Shape::Curve(curve), Vec3::Z)
}

impl Scene {
    /// Moves each point of a curve once it is sampled. The points come fitted to the cube from −1 to 1.
    pub fn disturbed(mut self, change: impl Fn(DVec3, &mut Random) -> DVec3 + Send + Sync + 'static) -> Self {
        if let Shape::Curve(curve) = &mut self.layers[0].shape {
            curve.disturbance = Some(Box::new(change));
        }
        self
    }
}

impl Curve {
    fn trace(&self) -> &Trace {
        // Not `get_or_init`, which would hold its lock while the trace hands work to other threads.
        self.trace.get().unwrap_or_else(|| {
            let trace = Trace::new(&self.function, &self.range);
            self.trace.get_or_init(|| trace)
        })
    }

    pub(super) fn outline(&self) -> Outline {
        let trace = self.trace();
        let moments = trace.nodes.array_windows().map(|[a, b]| a.point.midpoint(b.point) * (b.length - a.length));
        let balance = moments.sum::<DVec3>() / trace.length();
        // A flat curve is fitted by its box, so two corners stand for it.
        let all = || trace.nodes.iter().map(|node| node.point);
        let corners: Vec<_> = [DVec3::min, DVec3::max].into_iter().filter_map(|corner| all().reduce(corner)).collect();
        let is_flat = corners.first().map(|low| low.z) == corners.last().map(|high| high.z);
        let points = if is_flat { corners } else { all().step_by(trace.nodes.len() / 8192 + 1).collect() };
        let balance = if balance.is_finite() { balance } else { points.first().copied().unwrap_or_default() };
        Outline { line: Some((trace.length(), balance)), is_closed: trace.is_closed(), ..Outline::of_solid(points) }
    }

    pub(super) fn build(&self, sample: &Sample, survey: &Survey) -> Geometry {
        let trace = self.trace();
        let [first, .., last] = trace.nodes[..] else { return Geometry::default() };
        // A closed curve's last point would be its first again.
        let steps = (sample.count - usize::from(!trace.is_closed()).min(sample.count)).max(1) as f64;
        let find = |index: usize| match sample.sampling {
            Sampling::Even if last.length > 0.0 => {
                Some(trace.at_length(&self.function, last.length * index as f64 / steps))
            }
            _ => trace.at_t(&self.function, (first.t + (last.t - first.t) * index as f64 / steps).min(last.t)),
        };
        let (mut positions, branches): (Vec<_>, Vec<_>) = (0..sample.count)
            .into_par_iter()
            .with_min_len(2048)
            .filter_map(find)
            .map(|(point, branch)| (survey.place(point, sample.fit), branch))
            .filter(|(position, _)| position.is_finite())
            .unzip();

        if let Some(change) = &self.disturbance {
            let mut random = Random::new(sample.seed, u64::from(sample.layer));
            for position in &mut positions {
                *position = (change(position.as_dvec3() / HALF_SIZE, &mut random) * HALF_SIZE).as_vec3();
            }
        }

        let count = positions.len() as u32;
        let geometry = Geometry::from(positions.into_iter().collect::<super::Points>());
        if !sample.style.has_lines() {
            return geometry;
        }
        let joined =
            (1..count).filter(|&next| matches!(branches[next as usize - 1..], [Some(a), Some(b), ..] if a == b));
        let closing = (trace.is_closed() && count > 2).then(|| [count - 1, 0]);
        geometry.with_edges(&joined.map(|next| [next - 1, next]).chain(closing).collect::<Vec<_>>())
    }
}
