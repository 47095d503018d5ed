//! How far a curve reaches, and whether it runs off to a pole.

use std::ops::Range;

use glam::DVec3;

/// A traced step is shorter than this share of the curve's size.
const TOLERANCE: f64 = 1.0 / 256.0;

/// The part of space in which a curve is drawn: all of it, unless the curve has a pole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Region {
    low: DVec3,
    high: DVec3,
    /// The longest step that follows the curve closely enough.
    pub tolerance: f64,
}

impl Region {
    /// From samples that are at most `step` apart, as t and the point. Nothing, if none is finite.
    pub fn new(
        function: impl Fn(f64) -> DVec3,
        samples: &[(f64, DVec3)],
        range: &Range<f64>,
        step: f64,
    ) -> Option<Self> {
        let extent = |axis: usize| {
            let finite = samples.iter().filter(|(_, point)| point.is_finite());
            let values: Vec<_> = finite.map(|&(t, point)| (t, point[axis])).collect();
            Extent::new(&values, |t| function(t)[axis], range, step)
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

    /// Whether it finds the curve to be clearly larger. Beside a pole, the size is too much a matter of chance to tell.
    pub fn is_larger_than(&self, other: &Self) -> bool {
        !self.has_pole() && !other.has_pole() && self.tolerance > 1.25 * other.tolerance
    }

    pub fn has_pole(&self) -> bool {
        (self.low, self.high) != (DVec3::MIN, DVec3::MAX)
    }

    pub fn admit(&self, point: DVec3) -> Option<DVec3> {
        (point.cmpge(self.low).all() && point.cmple(self.high).all()).then_some(point)
    }
}

/// One coordinate's. Each pair is the low side and then the high.
struct Extent {
    /// The farthest places where it turns back or ends.
    tops: [f64; 2],
    poles: [bool; 2],
    /// Where it is for seven eighths of the time.
    bulk: [f64; 2],
    median: f64,
}

impl Extent {
    /// From its finite samples, as t and the value, which are `step` apart.
    fn new(samples: &[(f64, f64)], function: impl Fn(f64) -> f64, range: &Range<f64>, step: f64) -> Option<Self> {
        let mut values: Vec<_> = samples.iter().map(|(_, value)| *value).collect();
        let (tail, last) = (values.len() / 16, values.len().checked_sub(1)?);
        let [from, median, to] =
            [tail, last / 2, last - tail].map(|rank| *values.select_nth_unstable_by(rank, f64::total_cmp).1);
        let mut extent = Self { tops: [median; 2], poles: [false; 2], bulk: [from, to], median };
        for (side, sign) in [-1.0, 1.0].into_iter().enumerate() {
            let height = |value: f64| (value - median) * sign;
            for (index, &(t, value)) in samples.iter().enumerate() {
                let mut neighbours = samples[index.saturating_sub(1)..=last.min(index + 1)].iter();
                if height(value) <= height(extent.tops[side]) || neighbours.any(|other| height(other.1) > height(value))
                {
                    continue;
                }
                // A spike is kept whole. Only what has no top is cut off.
                let is_far = from < to && height(value) > 1.5 * (to - from);
                if is_far && has_no_top(|t| height(function(t)), t, range, step, to - from) {
                    extent.poles[side] = true;
                } else {
                    extent.tops[side] = value;
                }
            }
        }
        Some(extent)
    }

    /// The part to draw. Towards a pole that is its bulk, within the `breadth` of the coordinates that have no pole,
    /// and every turn that it makes.
    fn shown(&self, breadth: f64) -> [f64; 2] {
        let breadth = if breadth > 0.0 { breadth } else { f64::INFINITY };
        let low = self.bulk[0].max(self.median - breadth).min(self.tops[0]);
        let high = self.bulk[1].min(self.median + breadth).max(self.tops[1]);
        let margin = ((high - low) / 8.0).max((self.tops[1] - self.tops[0]) / 2.0);
        [
            if self.poles[0] { low - margin } else { self.tops[0] },
            if self.poles[1] { high + margin } else { self.tops[1] },
        ]
    }
}

/// Whether a height grows without bound within a step of `t`. `usual` is how much it varies elsewhere.
fn has_no_top(height: impl Fn(f64) -> f64, mut t: f64, range: &Range<f64>, step: f64, usual: f64) -> bool {
    let beside = |t: f64, stride: f64| [t - stride, t + stride].map(|next| next.max(range.start).min(range.end));
    let (mut best, mut stride) = (height(t), step);
    for _ in 0..48 {
        stride /= 2.0;
        for next in beside(t, stride) {
            if height(next) > best {
                (t, best) = (next, height(next));
            }
        }
    }
    // A logarithm never gets far, but it gains as much again each time that it is 256 times nearer. A spike gains less.
    let near = |stride: f64| {
        let sides = [t - stride, t + stride].into_iter().filter(|side| range.contains(side));
        sides.map(&height).fold(f64::NAN, f64::max)
    };
    let [far, nearer, nearest] = [-8, -16, -24].map(|power| near(step * 2.0_f64.powi(power)));
    best > 1e6 * usual || (nearer - far > usual / 4.0 && nearest - nearer > 0.95 * (nearer - far))
}
