//! Points to dots, squares, streaks and trails.

use std::ops::Range;

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};
use glam::{Vec2, Vec4};

use super::sight::{LANES, Positions, Projected, Sight};
use super::{Cut, Dot, Marks, Streak};
use crate::recipe::shared::Style;

/// Points that are culled together, so that those in view can be shaded in full vectors.
const BLOCK: usize = 1024;

/// A node's radius, in half widths of its lines.
pub(super) const NODE: f32 = 3.0;

/// Pixels beyond its radius that a mark's soft edge may reach.
pub(crate) const FRINGE: f32 = 2.0;

impl Sight<'_> {
    #[inline(always)]
    pub(super) fn dots<S: Simd>(&self, simd: S, range: Range<usize>, marks: &mut Marks) {
        let mut kept = [[0.0; BLOCK + LANES]; 3];
        let mut kept_indices = [0; BLOCK + LANES];
        for start in range.clone().step_by(BLOCK) {
            let count = self.cull(simd, start..range.end.min(start + BLOCK), &mut kept, &mut kept_indices);
            for (group, indices) in kept_indices.as_chunks::<LANES>().0[..count.div_ceil(LANES)].iter().enumerate() {
                let first = group * LANES;
                let positions =
                    [load(simd, &kept[0][first..]), load(simd, &kept[1][first..]), load(simd, &kept[2][first..])];
                self.emit(simd, &positions, indices, (count - first).min(LANES), marks);
            }
        }
    }

    /// Packs the points that may be in view, and counts them.
    #[inline(always)]
    fn cull<S: Simd>(
        &self,
        simd: S,
        range: Range<usize>,
        kept: &mut [[f32; BLOCK + LANES]; 3],
        kept_indices: &mut [u32; BLOCK + LANES],
    ) -> usize {
        let points = &self.geometry.points;
        let [x, y, z] = [&points.x, &points.y, &points.z].map(|values| &values[range.clone()]);
        let largest = self.look.largest(self.geometry);
        let (size, near) = (self.viewport.size.as_vec2(), self.lens().near());
        let opened = (self.shot.blur.shutter > 0.0).then_some(&self.placement.opened);

        let mut count = 0;
        let mut index = u32x16::from_fn(simd, |lane| (range.start + lane) as u32);
        for first in (0..x.len()).step_by(LANES) {
            let positions = self.wrap([load(simd, &x[first..]), load(simd, &y[first..]), load(simd, &z[first..])]);
            let head = self.project(simd, &self.placement.now, &positions);
            let reach = head.radius.mul_add(largest, FRINGE);
            let (mut left, mut right, mut top, mut bottom) = (head.x, head.x, head.y, head.y);
            for earlier in self.placement.trail.iter().chain(opened) {
                let Projected { x, y, .. } = self.project(simd, earlier, &positions);
                (left, right, top, bottom) = (left.min(x), right.max(x), top.min(y), bottom.max(y));
            }
            let outside = (left - size.x).max(-right).max((top - size.y).max(-bottom));
            let visible: mask32x16<S> = outside.simd_lt(reach)
                & head.z.simd_gt(near)
                & self.in_field(simd, &positions)
                & index.simd_lt(range.end as u32);

            for (kept, position) in kept.iter_mut().zip(positions) {
                position.compress(visible).store_slice(&mut kept[count..count + LANES]);
            }
            index.compress(visible).store_slice(&mut kept_indices[count..count + LANES]);
            count += visible.to_bitmask().count_ones() as usize;
            index += LANES as u32;
        }
        kept_indices[count..count + LANES].fill(0);
        count
    }

    #[inline(always)]
    fn emit<S: Simd>(
        &self,
        simd: S,
        positions: &Positions<S>,
        indices: &[u32; LANES],
        count: usize,
        marks: &mut Marks,
    ) {
        let seen = self.see(simd, positions, indices);
        let style = self.look.style;
        let still = if style == Style::Squares { &mut marks.squares } else { &mut marks.dots };
        if self.shot.blur.is_none() && style != Style::Nodes && self.placement.age.is_none() {
            return self.extend(still, &seen, count);
        }

        let mut heads = [Dot::default(); LANES];
        let lit = (0..count).filter(|&lane| seen.gains[lane] > 0.0);
        for lane in lit.clone() {
            heads[lane] = self.dot(&seen, lane);
            heads[lane].radius *= if style == Style::Nodes { NODE } else { 1.0 };
        }

        let mut ends = heads.map(|head| Dot { color: head.color * self.look.trail_gain, ..head });
        for (part, earlier) in self.placement.trail.iter().enumerate() {
            let bends = self.project(simd, earlier, positions);
            // Width and light fall evenly to nothing over the parts that are left.
            let kept = 1.0 - 1.0 / (self.placement.trail.len() - part) as f32;
            for lane in lit.clone() {
                let from = ends[lane];
                ends[lane] = bends.dot(lane, from.radius * kept, from.color * kept);
                if from.z > self.lens().near() {
                    let to = self.in_front(&from, &ends[lane]);
                    let inward = (to.at - from.at).normalize_or_zero();
                    self.stroke([from, to], [Cut::square(inward), Cut::square(-inward)], marks);
                }
            }
        }

        let opened = self.project(simd, &self.placement.opened, positions);
        for lane in lit {
            let mut dot = heads[lane];
            let from = self.in_front(&dot, &opened.dot(lane, 0.0, Vec4::ZERO)).at;
            if self.shot.blur.shutter > 0.0 && from.distance_squared(dot.at) > 1e-4 {
                // A moving square leaves the streak of a round dot with the same area.
                dot.radius *= if style == Style::Squares { std::f32::consts::FRAC_2_SQRT_PI } else { 1.0 };
                marks.streaks.push(Streak { dot, from });
            } else {
                if style == Style::Squares { &mut marks.squares } else { &mut marks.dots }.push(dot);
            }
        }
    }
}

impl<S: Simd> Projected<S> {
    #[inline(always)]
    fn dot(&self, lane: usize, radius: f32, color: Vec4) -> Dot {
        Dot { at: Vec2::new(self.x[lane], self.y[lane]), z: self.z[lane], radius, color }
    }
}

/// The first sixteen values, or all of them and then zeros.
#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32]) -> f32x16<S> {
    match values.first_chunk() {
        Some(lanes) => f32x16::load_array_ref(simd, lanes),
        None => {
            let mut lanes = [0.0; LANES];
            lanes[..values.len()].copy_from_slice(values);
            f32x16::load_array(simd, lanes)
        }
    }
}
