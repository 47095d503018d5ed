//! Edges to strokes that meet without a gap or a bead.

use std::ops::Range;

use fearless_simd::Simd;
use glam::Vec2;

use super::dots::NODE;
use super::sight::{LANES, Projected, Sight, lanes};
use super::{Cut, Dot, Marks};
use crate::recipe::shared::Style;
use crate::scene::Join;

impl Sight<'_> {
    #[inline(always)]
    pub(super) fn lines<S: Simd>(&self, simd: S, range: Range<usize>, marks: &mut Marks) {
        for edges in self.geometry.edges[range].chunks(LANES) {
            let seen = [
                self.see_some(simd, edges.iter().map(|edge| edge[0])),
                self.see_some(simd, edges.iter().map(|edge| edge[1])),
            ];
            let onward = [self.onward(simd, edges, 0), self.onward(simd, edges, 1)];
            for (lane, &[a, b]) in edges.iter().enumerate() {
                let (from, to) = (self.dot(&seen[0], lane), self.dot(&seen[1], lane));
                if from.z.max(to.z) <= self.lens().near() || from.color.w + to.color.w <= 0.0 {
                    continue;
                }
                let ends = [self.in_front(&to, &from), self.in_front(&from, &to)];
                let way = (ends[1].at - ends[0].at).normalize_and_length();
                let cuts = [
                    self.cut([a, b], &ends[0], way, &onward[0], lane),
                    self.cut([b, a], &ends[1], (-way.0, way.1), &onward[1], lane),
                ];
                self.stroke(ends, cuts, marks);
            }
        }
    }

    /// The point that the line runs on to beyond an edge's end, if it is the one through that end.
    #[inline(always)]
    fn beyond(&self, [end, other]: [u32; 2]) -> Option<u32> {
        match self.geometry.joins[end as usize] {
            Join::Through([a, b]) if a == other => Some(b),
            Join::Through([a, b]) if b == other => Some(a),
            _ => None,
        }
    }

    #[inline(always)]
    fn onward<S: Simd>(&self, simd: S, edges: &[[u32; 2]], end: usize) -> Projected<S> {
        let indices = lanes(edges.iter().map(|edge| self.beyond([edge[end], edge[1 - end]]).unwrap_or(0)));
        self.project(simd, &self.placement.now, &self.gather(simd, &indices))
    }

    #[inline(always)]
    fn cut<S: Simd>(
        &self,
        edge: [u32; 2],
        end: &Dot,
        (inward, length): (Vec2, f32),
        onward: &Projected<S>,
        lane: usize,
    ) -> Cut {
        if self.look.style == Style::Nodes {
            // Where the line's sides leave the node.
            return Cut { normal: inward, inset: end.radius * (NODE * NODE - 1.0).sqrt() - 0.5 };
        }
        if self.beyond(edge).is_none() {
            return match self.geometry.joins[edge[0] as usize] {
                Join::End => Cut::ROUND,
                Join::Through(_) => Cut { normal: inward, inset: end.radius },
            };
        }
        let next =
            self.in_front(end, &Dot { at: Vec2::new(onward.x[lane], onward.y[lane]), z: onward.z[lane], ..*end });
        let (outward, next_length) = (next.at - end.at).normalize_and_length();
        // Both strokes are cut along the line that halves their angle, unless the turn is so sharp that the cut
        // would run past the shorter one's far end.
        let (normal, opening) = (inward - outward).normalize_and_length();
        let is_hairpin =
            end.radius * (4.0 - opening * opening).max(0.0).sqrt() >= opening * length.min(next_length).max(end.radius);
        Cut::square(if is_hairpin || next_length == 0.0 { inward } else { normal })
    }
}
