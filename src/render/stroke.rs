//! Draws lines, trails and streaks.

use std::f32::consts::PI;
use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use glam::{Vec2, Vec4};

use super::brush::Brush;
use super::kernel::{THINNEST, bar, edge};
use super::line::Lines;
use super::prefetch::prefetch_later;
use crate::camera::{Cut, Dot, Stroke};
use crate::lanes::{Bounded, LANES, by_channel};

/// Most cells of a stroke of fewer pixels than this are at one of its ends.
const SHORT: f32 = 16.0;

/// To either side of its line.
#[inline(always)]
pub(super) fn reach(Stroke { ends: [from, to], .. }: &Stroke) -> f32 {
    from.radius.at_least(to.radius).at_least(THINNEST) + 1.0
}

/// The lowest and the highest corner of a box around a stroke's light.
#[inline(always)]
pub(super) fn bounds(stroke @ Stroke { ends: [from, to], .. }: &Stroke) -> [Vec2; 2] {
    // A cut end is drawn out by a pixel, under the cut's soft edge.
    let reach = reach(stroke) + 0.5;
    [from.at.min(to.at) - reach, from.at.max(to.at) + reach]
}

/// Whether its two cuts leave nothing between them. In a fine mesh, most edges that run between two lines are such.
#[inline(always)]
pub(super) fn is_cut_away(Stroke { ends: [from, to], cuts: [first, last], .. }: &Stroke) -> bool {
    first.normal == -last.normal && first.normal.dot(to.at - from.at) <= first.inset + last.inset
}

/// From and to what share of its length it has light of its own. The rest is left to a node, or to a line that it meets.
#[inline(always)]
pub(super) fn lit_part(Stroke { ends: [from, to], cuts, .. }: &Stroke) -> Range<f32> {
    let chord = to.at - from.at;
    let left = |end: &Dot, cut: &Cut| {
        let (through, inset) = (cut.arms[1] - cut.arms[0], cut.inset.at_least(0.0) / chord.length());
        // The flatter the angle at which it meets a line, the longer it stays within that.
        let within = end.radius * through.length() / chord.perp_dot(through).abs().at_least(1e-12);
        inset + within.at_most(cut.arms[0].length().at_least(cut.arms[1].length()) / chord.length())
    };
    left(from, &cuts[0])..1.0 - left(to, &cuts[1])
}

/// A stroke with round caps, which has the light that a dot would have at rest.
#[inline(always)]
pub(super) fn capsule(dot: Dot, from: Vec2) -> Stroke {
    // The tent filter adds its variance of a sixth to the square of the caps' radius.
    let drawn = dot.radius.max(THINNEST);
    let area = 2.0 * drawn * from.distance(dot.at) + PI * (drawn * drawn + 1.0 / 6.0);
    let head = Dot { radius: drawn, color: dot.color * (PI * dot.radius * dot.radius / area), ..dot };
    Stroke::still([head, Dot { at: from, ..head }], [Cut::ROUND; 2])
}

/// The share of each pixel that the line through a stroke's end has not lit already, from their offsets from that end.
#[inline(always)]
fn left_over<S: Simd>([x, y]: [f32x16<S>; 2], end: &Dot, cut: &Cut) -> f32x16<S> {
    let mut nearest = f32x16::splat(x.simd, 1e12);
    for arm in cut.arms {
        if arm.length_squared() > 1e-12 {
            let share = (x.mul_add(arm.x, y * arm.y) * arm.length_squared().recip()).between(0.0, 1.0);
            let (across, down) = (share.mul_add(-arm.x, x), share.mul_add(-arm.y, y));
            nearest = nearest.at_most(across.mul_add(across, down * down));
        }
    }
    -bar(nearest.sqrt(), f32x16::splat(x.simd, end.radius)) + 1.0
}

/// For strokes that leave some cuts in some way: how far inside its end each cut may dim one, and how far beyond its end
/// it lets light through.
#[inline(always)]
fn depths<S: Simd>([x, y, inset, _]: [f32x16<S>; 4], inward: [f32x16<S>; 2], reach: f32x16<S>) -> [f32x16<S>; 2] {
    let (facing, aside) = (x.mul_add(inward[0], y * inward[1]), (x * inward[1] - y * inward[0]).abs());
    let (blurred, per_facing) = (aside.mul_add(reach, 1.0), facing.max(1e-3).recip());
    [((blurred + inset) * per_facing).max(0.0), ((blurred - inset) * per_facing).max(0.0)]
}

impl<S: Simd> Brush<'_, S> {
    /// Draws the first few.
    #[inline(always)]
    pub fn strokes(&mut self, strokes: &[&Stroke; LANES], count: usize) {
        const NONE: [Vec4; LANES] = [Vec4::ZERO; LANES];
        let (simd, mut boxes, mut chords, mut starts) = (self.simd, NONE, NONE, NONE);
        let mut all_cuts = [NONE; 2];
        for (lane, stroke @ Stroke { ends: [from, to], cuts, .. }) in strokes.iter().enumerate().take(count) {
            prefetch_later(simd, *stroke, LANES);
            let [low, high] = bounds(stroke);
            boxes[lane] = Vec4::from((low, high));
            chords[lane] = (to.at - from.at).extend(reach(stroke)).extend(0.0);
            starts[lane] = Vec4::from((from.at, Vec2::ZERO));
            for (all, Cut { normal, inset, arms }) in all_cuts.iter_mut().zip(cuts) {
                all[lane] = normal.extend(*inset).extend(Vec4::from((arms[0], arms[1])).length_squared());
            }
        }
        let [x, y, reach, _] = by_channel(simd, |lane| chords[lane]);
        let cuts = [by_channel(simd, |lane| all_cuts[0][lane]), by_channel(simd, |lane| all_cuts[1][lane])];
        let length = (x * x + y * y).sqrt();
        let per_length = length.max(1e-12).recip();
        let way = [length.simd_gt(1e-12).select(x * per_length, f32x16::splat(simd, 1.0)), y * per_length];
        let depths = [depths(cuts[0], way, reach), depths(cuts[1], [-way[0], -way[1]], reach)];

        // Cuts leave much of a short stroke's box dark.
        let (mut bounds, from) = (by_channel(simd, |lane| boxes[lane]), by_channel(simd, |lane| starts[lane]));
        for axis in 0..2 {
            let first = from[axis] - way[axis] * depths[0][1];
            let (last, aside) = (way[axis].mul_add(length + depths[1][1], from[axis]), way[1 - axis].abs() * reach);
            bounds[axis] = bounds[axis].max(first.min(last) - aside);
            bounds[axis + 2] = bounds[axis + 2].min(first.max(last) + aside);
        }
        let crossings = self.crossings(&Lines { way, reach, bounds }, |lane| &strokes[lane].ends);

        // A cut end is drawn out by a pixel. Between the two `uncut` lengths along a stroke, neither end matters.
        let (one, none) = (f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0));
        let is_round =
            [(cuts[0][0].abs() + cuts[0][1].abs()).simd_eq(0.0), (cuts[1][0].abs() + cuts[1][1].abs()).simd_eq(0.0)];
        let drawn = [is_round[0].select(none, -one).to_array(), (length + is_round[1].select(none, one)).to_array()];
        let first_uncut = length.simd_lt(SHORT).select(f32x16::splat(simd, f32::MAX), depths[0][0]);
        let uncut = [first_uncut.to_array(), (length - depths[1][0]).to_array()];
        let last_inset = (cuts[1][2] + (cuts[1][0] * x + cuts[1][1] * y)).to_array();
        let abutting = (cuts[0][3] + cuts[1][3]).simd_gt(0.0).to_bitmask();
        let (way, per_length) = ([way[0].to_array(), way[1].to_array()], per_length.to_array());

        for (lane, Stroke { ends: ends @ [from, to], cuts, .. }) in strokes.iter().enumerate().take(count) {
            let way = Vec2::new(way[0][lane], way[1][lane]);
            self.line(
                &crossings,
                lane,
                ends,
                #[inline(always)]
                |[x, y]| {
                    let (along, mut distance) = (x.mul_add(way.x, y * way.y), x.mul_add(way.y, y * -way.x));
                    let share = (along * per_length[lane]).between(0.0, 1.0);
                    let radius = share.mul_add(to.radius - from.radius, from.radius);
                    let mut weights = (radius * (1.0 / THINNEST)).at_most(1.0);
                    if (along.simd_lt(uncut[0][lane]) | along.simd_gt(uncut[1][lane])).any_true() {
                        let beyond = along - along.at_least(drawn[0][lane]).at_most(drawn[1][lane]);
                        distance = beyond.mul_add(beyond, distance * distance).sqrt();
                        let first = edge(x.mul_add(cuts[0].normal.x, y.mul_add(cuts[0].normal.y, -cuts[0].inset)));
                        let last = edge(x.mul_add(cuts[1].normal.x, y.mul_add(cuts[1].normal.y, -last_inset[lane])));
                        weights *= (first + last).at_least(0.0);
                    }
                    if abutting >> lane & 1 == 1 {
                        let chord = to.at - from.at;
                        weights *=
                            left_over([x, y], from, &cuts[0]) * left_over([x - chord.x, y - chord.y], to, &cuts[1]);
                    }
                    [weights * bar(distance, radius.at_least(THINNEST)), share]
                },
            );
        }
    }
}
