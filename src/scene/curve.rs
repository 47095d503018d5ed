//! Parametric curves.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{DVec3, Vec3};

use super::density::without_outliers;
use super::fit::{Fit, HALF_SIZE, Outline};
use super::geometry::{Geometry, Sample};
use super::parametric::{Definition, Parametric};
use super::point::bounds;
use super::points::Points;
use super::random::Random;
use super::trace::Trace;
use super::track::{FINE, Track};
use crate::parallel::*;
use crate::parameter::shared::Sampling;

/// A curve that `random` has a hand in cannot be traced. It is fitted by so many points, and counts as so many widths long.
const RANDOM_SAMPLES: usize = 8192;
const RANDOM_WIDTHS: f64 = 12.0;
/// Points that one task works out.
const RUN: usize = 2048;

type Disturbance = dyn Fn(DVec3, &mut Random) -> DVec3 + Send + Sync;

pub(crate) struct Curve {
    pub(super) function: Parametric,
    /// It runs upwards.
    range: Range<f64>,
    pub(super) disturbance: Option<Box<Disturbance>>,
    trace: OnceLock<Trace>,
}

impl Curve {
    pub(super) fn new(range: Range<f64>, definition: Definition) -> Self {
        let direction = (range.end - range.start).signum();
        Self {
            function: Parametric { definition, direction },
            range: range.start * direction..range.end * direction,
            disturbance: None,
            trace: OnceLock::new(),
        }
    }

    fn trace(&self) -> &Trace {
        // Not `get_or_init`, which would hold its lock while the trace hands work to other threads.
        self.trace.get().unwrap_or_else(|| {
            let trace = Trace::new(&self.function, &self.range);
            self.trace.get_or_init(|| trace)
        })
    }

    pub(super) fn outline(&self) -> Outline {
        if self.function.is_random() {
            let finite: Vec<_> =
                self.at_random(0..RANDOM_SAMPLES, RANDOM_SAMPLES).into_iter().filter(|it| it.is_finite()).collect();
            let points = without_outliers(&finite);
            let [low, high] = bounds(points.iter().copied()).unwrap_or_default();
            return Outline {
                line: Some((RANDOM_WIDTHS * (high - low).max_element(), low.midpoint(high))),
                ..Outline::of_solid(points)
            };
        }
        let trace = self.trace();
        let moments = trace.nodes.array_windows().map(|[a, b]| a.point.midpoint(b.point) * (b.length - a.length));
        let balance = moments.sum::<DVec3>() / trace.length();
        // A flat curve is fitted by its box, so two corners stand for it.
        let all = || trace.nodes.iter().map(|node| node.point);
        let points = match bounds(all()) {
            Some(corners @ [low, high]) if low.z == high.z => corners.into(),
            _ => Vec::from_iter(all().step_by(trace.nodes.len() / 8192 + 1)),
        };
        let balance = if balance.is_finite() { balance } else { points.first().copied().unwrap_or_default() };
        Outline { line: Some((trace.length(), balance)), is_closed: trace.is_closed(), ..Outline::of_solid(points) }
    }

    pub(super) fn build(&self, sample: &Sample, fit: &Fit) -> Geometry {
        // It hands work to other threads, which must not each start it again.
        if !self.function.is_random() {
            self.trace();
        }
        let (mut positions, mut breaks) = self.points(sample.count, sample, fit);
        if let Some(change) = &self.disturbance {
            let mut random = Random::new(sample.seed, u64::from(sample.stream));
            for (index, position) in positions.iter_mut().enumerate() {
                random.index = index;
                *position = (change(position.as_dvec3() / HALF_SIZE, &mut random) * HALF_SIZE).as_vec3();
            }
        }

        let (count, is_closed) = (positions.len() as u32, !self.function.is_random() && self.trace().is_closed());
        let mut geometry = Geometry::from(positions.into_iter().collect::<Points>());
        if sample.style.has_lines() {
            let joined = (1..count).filter(|next| breaks.binary_search(next).is_err()).map(|next| [next - 1, next]);
            let closing = (is_closed && count > 2).then(|| [count - 1, 0]);
            return geometry.with_edges(&joined.chain(closing).collect::<Vec<_>>());
        }
        if sample.needs_a_track() && count > 0 {
            let mut fine = None;
            if sample.flows && sample.count < FINE && self.disturbance.is_none() {
                let (positions, fine_breaks) = self.points(FINE, sample, fit);
                if !positions.is_empty() {
                    (fine, breaks) = (Some(positions.into_iter().collect()), fine_breaks);
                }
            }
            geometry.track = Some(Track { fine, breaks, is_closed, is_painted: false });
        }
        geometry
    }

    /// Some points in their order, and the numbers of those that the one before does not lead to.
    fn points(&self, count: usize, sample: &Sample, fit: &Fit) -> (Vec<Vec3>, Vec<u32>) {
        let run = |run: usize| {
            let indices = run * RUN..count.min((run + 1) * RUN);
            let points = match self.function.is_random() {
                true => self.at_random(indices, count).into_iter().map(|point| (point, Some(0))).collect(),
                false => self.traced(indices, count, sample.sampling),
            };
            let placed = points.into_iter().map(|(point, branch)| (fit.place(point, sample.is_fitted), branch));
            placed.filter(|(position, _)| position.is_finite())
        };
        let (positions, branches): (Vec<_>, Vec<_>) =
            (0..count.div_ceil(RUN)).into_par_iter().flat_map_iter(run).unzip();
        let breaks = (1..).zip(branches.array_windows()).filter(|(_, [a, b])| a.is_none() || a != b);
        (positions, breaks.map(|(next, _)| next).collect())
    }

    /// Some of `count` points, each with the unbroken part of the curve that it is on, if any.
    fn traced(&self, indices: Range<usize>, count: usize, sampling: Sampling) -> Vec<(DVec3, Option<u32>)> {
        let trace = self.trace();
        let [first, .., last] = trace.nodes[..] else { return Vec::new() };
        // A closed curve's last point would be its first again.
        let steps = (count - usize::from(!trace.is_closed()).min(count)).max(1) as f64;
        let is_even = sampling == Sampling::Even && last.length > 0.0;
        let mut next = None;
        let stop = |index: usize| match is_even {
            true => trace.at_length(last.length * index as f64 / steps, &mut next),
            false => trace.at_t((first.t + (last.t - first.t) * index as f64 / steps).min(last.t), &mut next),
        };
        let stops: Vec<_> = indices.map(stop).collect();
        let points = self.function.along(stops.iter().map(|stop| stop.t), 0).into_iter().zip(stops);
        points
            .filter(|(point, _)| is_even || trace.admits(*point))
            .map(|(point, stop)| (stop.known.unwrap_or(point), stop.branch))
            .collect()
    }

    /// Some of `count` points, in equal steps of t.
    fn at_random(&self, indices: Range<usize>, count: usize) -> Vec<DVec3> {
        let (Range { start, end }, first) = (self.range.clone(), indices.start);
        self.function.along(indices.map(|index| start + (end - start) * index as f64 / count as f64), first)
    }
}
