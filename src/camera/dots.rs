//! Points to dots, squares, streaks and trails.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use glam::{Vec2, Vec4};

use super::cull::BLOCK;
use super::instance::Instance;
use super::marks::{Cut, Dot, Marks, NODE, Streak, Stroke};
use super::shade::{PointGroup, ShadedPoints};
use crate::lanes::{LANES, by_lane, load, set_bits};
use crate::parameter::shared::Style;

impl Instance<'_> {
    #[inline(always)]
    pub(super) fn dots<S: Simd>(&self, simd: S, range: Range<usize>, marks: &mut Marks) {
        let is_plain = self.is_plain();
        if is_plain && self.is_out_of_view() {
            return;
        }
        let mut kept = [[0.0; BLOCK + LANES]; 3];
        let mut kept_indices = [0; BLOCK + LANES];
        for start in range.clone().step_by(BLOCK) {
            let block = start..range.end.min(start + BLOCK);
            let count = match is_plain {
                true => self.cull::<S, true>(simd, block, &mut kept, &mut kept_indices),
                false => self.cull::<S, false>(simd, block, &mut kept, &mut kept_indices),
            };
            for (group, indices) in kept_indices.as_chunks::<LANES>().0[..count.div_ceil(LANES)].iter().enumerate() {
                let first = group * LANES;
                let positions =
                    [load(simd, &kept[0][first..]), load(simd, &kept[1][first..]), load(simd, &kept[2][first..])];
                self.emit(&self.shader.group(positions, indices), (count - first).min(LANES), marks);
            }
        }
    }

    #[inline(always)]
    fn emit<S: Simd>(&self, group: &PointGroup<S>, count: usize, marks: &mut Marks) {
        let (projected, style, projector) = (self.project(&self.now, group), self.look.style, &self.now.projector);
        let shaded = self.shader.shade(projected, group);
        let still = if style == Style::Squares { &mut marks.squares } else { &mut marks.dots };
        let is_still = self.opened.is_none() && self.trail.is_empty();
        if is_still && style != Style::Nodes && shaded.nearest > projector.lens.near() {
            return self.shader.extend(still, &shaded, count);
        }

        let is_lit = f32x16::load_array(projected.z.simd, shaded.gains).simd_gt(0.0)
            & projected.z.simd_gt(projector.lens.near());
        let (lit, size) = (is_lit.to_bitmask() & ((1 << count) - 1), if style == Style::Nodes { NODE } else { 1.0 });
        if !self.trail.is_empty() {
            self.trails(group, &shaded, lit, size, marks);
        }
        let opened = match &self.opened {
            Some(opened) => self.project(opened, group),
            None => projected,
        };
        // The product of a dot's two radii is the mean of their square on the way.
        let growth = (projector.lens.scale(opened.z) / projector.lens.scale(projected.z)).min(4.0).sqrt();
        let sizes = if projector.shrinks { (growth * size).to_array() } else { [size; LANES] };
        let starts = by_lane([opened.x, opened.y, opened.radius, opened.z]);
        for lane in set_bits(lit) {
            let (mut dot, [x, y, radius, z]) = (self.shader.dot(&shaded, lane), starts[lane]);
            let from = projector.in_front(&dot, &Dot { at: Vec2::new(x, y), radius, z, color: Vec4::ZERO }).at;
            dot.radius *= sizes[lane];
            if from.distance_squared(dot.at) > 1e-4 && !projector.is_torn(from, dot.at) {
                // A moving square leaves the streak of a round dot with the same area.
                dot.radius *= if style == Style::Squares { std::f32::consts::FRAC_2_SQRT_PI } else { 1.0 };
                marks.streaks.push(Streak { dot, from });
            } else {
                if style == Style::Squares { &mut marks.squares } else { &mut marks.dots }.push(dot);
            }
        }
    }

    /// For the lanes whose bits are set in `lit`. `size` is a factor on their radii.
    #[inline(always)]
    fn trails<S: Simd>(&self, group: &PointGroup<S>, shaded: &ShadedPoints, lit: u64, size: f32, marks: &mut Marks) {
        let (projector, mut ends) = (&self.now.projector, [Dot::default(); LANES]);
        for lane in set_bits(lit) {
            let head = self.shader.dot(shaded, lane);
            ends[lane] = Dot { radius: head.radius * size, color: head.color * self.look.trail_gain, ..head };
        }
        for (part, earlier) in self.trail.iter().enumerate() {
            let bends = self.project(earlier, group);
            // Width and light fall evenly to nothing over the parts that are left.
            let kept = 1.0 - 1.0 / (self.trail.len() - part) as f32;
            for lane in set_bits(lit) {
                let from = ends[lane];
                ends[lane] = bends.dot(lane, from.radius * kept, from.color * kept);
                if from.z > projector.lens.near() {
                    let to = projector.in_front(&from, &ends[lane]);
                    let inward = (to.at - from.at).normalize_or_zero();
                    projector
                        .clip_stroke(Stroke::still([from, to], [Cut::square(inward), Cut::square(-inward)]), marks);
                }
            }
        }
    }
}
