//! How far one coordinate of a curve reaches, and whether it runs off to a pole.

use std::ops::Range;

/// Each pair is the low side and then the high.
pub(super) struct Extent {
    /// The farthest places where it turns back or ends.
    pub tops: [f64; 2],
    pub poles: [bool; 2],
    /// Where it is for seven eighths of the time.
    bulk: [f64; 2],
    median: f64,
}

impl Extent {
    /// From its finite samples, as t and the value, which are `step` apart.
    pub fn new(samples: &[(f64, f64)], function: impl Fn(f64) -> f64, range: &Range<f64>, step: f64) -> Option<Self> {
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
                if is_far && summit(|t| height(function(t)), t, range, step) > 1e6 * (to - from) {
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
    pub fn shown(&self, breadth: f64) -> [f64; 2] {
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

/// The greatest height that a climb from `t` reaches within a stride either way.
fn summit(height: impl Fn(f64) -> f64, mut t: f64, range: &Range<f64>, mut stride: f64) -> f64 {
    let mut best = height(t);
    for _ in 0..48 {
        stride /= 2.0;
        for next in [t - stride, t + stride].map(|next| next.max(range.start).min(range.end)) {
            if height(next) > best {
                (t, best) = (next, height(next));
            }
        }
    }
    best
}
