//! Leaves out what would be drawn on ink that is there already, where the pen would blot or tear the paper.
//!
//! Lines may cross. What goes is a stretch that runs along an earlier line, closer to it than the pen is wide.

use std::collections::HashMap;

use glam::{IVec2, Vec2};

/// Lines run along each other if the cosine of the angle between them is above this.
const PARALLEL: f32 = 0.96;
/// How far apart the middles of two segments may be when one covers the other. This and the rest are in widths of the pen.
const REACH: f32 = 1.2;
/// A shorter stretch is not worth lifting the pen for, or putting it down for.
const SHORTEST: f32 = 4.0;
/// A line that turns back at a cusp may run beside itself for this long, unless it is right on top.
const CUSP: f32 = 60.0;
const ON_TOP: f32 = 0.1;

/// The ink on a page.
pub(super) struct Ink {
    width: f32,
    /// By the cell of a grid that their middle is in.
    cells: HashMap<IVec2, Vec<InkSegment>>,
    lines: u32,
}

/// A piece of line that is no longer than the pen is wide.
#[derive(Clone, Copy)]
struct InkSegment {
    middle: Vec2,
    /// It is zero for a dot.
    direction: Vec2,
    length: f32,
    line: u32,
    /// How far along its line it is.
    along: f32,
}

impl Ink {
    pub fn new(width: f32) -> Self {
        Self { width, cells: HashMap::new(), lines: 0 }
    }

    /// Puts down a dot, and says whether it was needed: not if it would lie right on another.
    pub fn dot(&mut self, middle: Vec2) -> bool {
        let is_new = !self
            .near(middle)
            .any(|segment| segment.length == 0.0 && segment.middle.distance(middle) < ON_TOP * self.width);
        if is_new {
            self.add(InkSegment { middle, direction: Vec2::ZERO, length: 0.0, line: 0, along: 0.0 });
        }
        is_new
    }

    /// Draws a line, and returns the parts of it that were needed.
    pub fn line(&mut self, points: &[Vec2]) -> Vec<Vec<Vec2>> {
        self.lines += 1;
        // Each piece's ends, its segment, and whether it is covered.
        let (mut pieces, mut along) = (Vec::new(), 0.0);
        for &[from, to] in points.array_windows().filter(|[from, to]| from != to) {
            let (direction, count) = ((to - from).normalize_or_zero(), (from.distance(to) / self.width).ceil());
            let length = from.distance(to) / count;
            for step in 0..count as u32 {
                let ends = [step, step + 1].map(|end| from.lerp(to, end as f32 / count));
                let segment =
                    InkSegment { middle: ends[0].midpoint(ends[1]), direction, length, line: self.lines, along };
                let is_covered = self.near(segment.middle).any(|earlier| self.covers(earlier, &segment));
                if !is_covered {
                    self.add(segment);
                }
                pieces.push((ends, segment, is_covered));
                along += length;
            }
        }

        let shortest = SHORTEST * self.width;
        let is_short = |run: &[(_, InkSegment, _)]| run.iter().map(|piece| piece.1.length).sum::<f32>() < shortest;
        let total = pieces.len();
        for run in pieces.chunk_by_mut(|a, b| a.2 == b.2).filter(|run| run.len() < total && is_short(run)) {
            for (_, segment, is_covered) in run {
                if std::mem::take(is_covered) {
                    self.add(*segment);
                }
            }
        }
        let runs = pieces.chunk_by(|a, b| a.2 == b.2).filter(|run| !run[0].2 && (run.len() == total || !is_short(run)));
        runs.map(|run| std::iter::once(run[0].0[0]).chain(run.iter().map(|piece| piece.0[1])).collect()).collect()
    }

    fn covers(&self, earlier: &InkSegment, segment: &InkSegment) -> bool {
        let (offset, cosine) = (segment.middle - earlier.middle, earlier.direction.dot(segment.direction));
        // In widths of the pen, with a little slack for rounding.
        let beside = earlier.direction.perp_dot(offset).abs() / self.width;
        let is_level = earlier.direction.dot(offset).abs() <= earlier.length / 2.0 + 0.05 * self.width;
        let since =
            if earlier.line == segment.line { (segment.along - earlier.along) / self.width } else { f32::INFINITY };
        let is_own_turn = since < 2.0 || (cosine < 0.0 && since < CUSP && beside > ON_TOP);
        cosine.abs() > PARALLEL && is_level && beside < 1.0 && !is_own_turn
    }

    fn add(&mut self, segment: InkSegment) {
        self.cells.entry(self.cell(segment.middle)).or_default().push(segment);
    }

    /// All that is within reach of a point, and some more.
    fn near(&self, point: Vec2) -> impl Iterator<Item = &InkSegment> {
        let low = self.cell(point - REACH * self.width);
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .into_iter()
            .filter_map(move |step| self.cells.get(&(low + step)))
            .flatten()
    }

    fn cell(&self, point: Vec2) -> IVec2 {
        (point / (2.0 * REACH * self.width)).floor().as_ivec2()
    }
}
