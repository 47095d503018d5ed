//! Follows a curve closely enough to measure it, and finds where it breaks.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::extent::Extent;

/// Equal steps of t in the first pass.
const STEPS: usize = 4096;
/// A step is halved until it is shorter than this share of the curve's size.
const TOLERANCE: f64 = 1.0 / 256.0;
/// A step that is still long after this many halvings is a jump.
const HALVINGS: u32 = 24;
/// The most halvings in one first-pass step, which bounds the work on a curve that is all jumps.
const EFFORT: u32 = 400;

type Function<'a> = &'a (dyn Fn(f64) -> DVec3 + Sync);

/// A chain of short steps along a curve.
#[derive(Debug, Default)]
pub(super) struct Trace {
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub t: f64,
    pub point: DVec3,
    /// The distance along the curve, without its gaps.
    pub length: f64,
    /// The number of gaps before it.
    pub branch: u32,
}

/// A value of t, and the point there if it is to be drawn.
type Probe = (f64, Option<DVec3>);

impl Trace {
    pub fn new(function: Function, range: &Range<f64>) -> Self {
        let step = (range.end - range.start) / STEPS as f64;
        let first: Vec<_> = (0..STEPS + 1)
            .into_par_iter()
            .with_min_len(512)
            .map(|index| range.start + step * index as f64)
            .map(|t| (t, function(t)))
            .collect();
        let Some(window) = Window::new(function, &first, range) else { return Self::default() };

        let probes: Vec<_> = first.iter().map(|&(t, point)| (t, window.admit(point))).collect();
        let refined = probes.par_windows(2).with_min_len(256).fold(Vec::new, |mut steps, pair| {
            window.refine(function, [pair[0], pair[1]], HALVINGS, &mut EFFORT.clone(), &mut steps);
            steps
        });

        let mut nodes: Vec<Node> = Vec::new();
        let rest = refined.collect::<Vec<_>>().into_iter().flatten();
        for ((t, point), joined) in std::iter::once((probes[0], false)).chain(rest) {
            let Some(point) = point else { continue };
            let (length, branch) = match nodes.last() {
                Some(last) if joined => (last.length + last.point.distance(point), last.branch),
                Some(last) => (last.length, last.branch + 1),
                None => (0.0, 0),
            };
            nodes.push(Node { t, point, length, branch });
        }
        Self { nodes }
    }

    pub fn length(&self) -> f64 {
        self.nodes.last().map_or(0.0, |node| node.length)
    }

    /// Whether it ends where it began.
    pub fn is_closed(&self) -> bool {
        matches!(self.nodes[..], [first, .., last] if first.point.distance(last.point) <= 1e-7 * last.length)
    }

    /// The t and the branch at which `measure`, which must grow along the curve, has a value. A gap has none.
    pub fn find(&self, value: f64, measure: impl Fn(&Node) -> f64) -> Option<(f64, u32)> {
        let next = self.nodes.partition_point(|node| measure(node) < value).min(self.nodes.len().checked_sub(1)?);
        let (from, to) = (&self.nodes[next.saturating_sub(1)], &self.nodes[next]);
        let share = (value - measure(from)) / (measure(to) - measure(from));
        match share.is_finite() && share < 1.0 {
            true => (from.branch == to.branch).then_some((from.t + (to.t - from.t) * share, to.branch)),
            false => Some((to.t, to.branch)),
        }
    }
}

/// The part of space in which a curve is drawn: all of it, unless the curve has a pole.
struct Window {
    low: DVec3,
    high: DVec3,
    tolerance: f64,
}

impl Window {
    fn new(function: Function, samples: &[(f64, DVec3)], range: &Range<f64>) -> Option<Self> {
        let extent = |axis: usize| {
            let finite = samples.iter().filter(|(_, point)| point.is_finite());
            Extent::new(
                &finite.map(|&(t, point)| (t, point[axis])).collect::<Vec<_>>(),
                |t| function(t)[axis],
                range,
                (range.end - range.start) / STEPS as f64,
            )
        };
        let extents = [extent(0)?, extent(1)?, extent(2)?];
        let bounded = extents.iter().filter(|extent| extent.poles == [false; 2]);
        let breadth = bounded.map(|extent| extent.tops[1] - extent.tops[0]).fold(0.0, f64::max);
        let (mut low, mut high, mut size) = (DVec3::MIN, DVec3::MAX, 0.0_f64);
        for (axis, extent) in extents.iter().enumerate() {
            let [from, to] = extent.shown(breadth);
            low[axis] = if extent.poles[0] { from } else { f64::MIN };
            high[axis] = if extent.poles[1] { to } else { f64::MAX };
            size = size.max(to - from);
        }
        Some(Self { low, high, tolerance: size * TOLERANCE })
    }

    fn admit(&self, point: DVec3) -> Option<DVec3> {
        (point.cmpge(self.low).all() && point.cmple(self.high).all()).then_some(point)
    }

    /// Adds the steps from one probe to the next, each with whether it joins the one before.
    fn refine(
        &self,
        function: Function,
        ends: [Probe; 2],
        halvings: u32,
        effort: &mut u32,
        steps: &mut Vec<(Probe, bool)>,
    ) {
        let [from, to] = ends;
        let joined = from.1.zip(to.1).is_some_and(|(a, b)| a.distance(b) <= self.tolerance);
        if joined || from.1.or(to.1).is_none() || halvings == 0 || *effort == 0 {
            return steps.push((to, joined));
        }
        *effort -= 1;
        let t = from.0.midpoint(to.0);
        let middle = (t, self.admit(function(t)));
        self.refine(function, [from, middle], halvings - 1, effort, steps);
        self.refine(function, [middle, to], halvings - 1, effort, steps);
    }
}
