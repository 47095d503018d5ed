//! Draws lines, trails and streaks.

use std::f32::consts::PI;

use fearless_simd::{f32x16, prelude::*};
use glam::{IVec2, Vec2};

use super::band::CELL;
use super::dot::Brush;
use super::kernel::{THINNEST, bar, edge};
use crate::camera::{Cut, Dot, Marks, Streak, Stroke};

/// A streak shorter than this many pixels is drawn as a few dots, whose light is exact.
const SHORT_STREAK: f32 = 3.0;

/// The lowest and the highest corner of a box around a stroke's light.
#[inline(always)]
pub(super) fn bounds(Stroke { ends: [from, to], .. }: &Stroke) -> [Vec2; 2] {
    let reach = from.radius.max(to.radius).max(THINNEST) + 1.0;
    // A cut end is drawn out by a pixel, under the cut's soft edge.
    let reach = reach + 0.5;
    [from.at.min(to.at) - reach, from.at.max(to.at) + reach]
}

/// Replaces each streak by dots or a stroke with the same light as its dot would have at rest.
pub(super) fn spread_streaks(marks: &mut Marks) {
    for Streak { dot, from } in marks.streaks.drain(..) {
        let length = from.distance(dot.at);
        if length < SHORT_STREAK {
            let count = length.floor() + 1.0;
            let places = (0..count as u32).map(|step| from.lerp(dot.at, (step as f32 + 0.5) / count));
            marks.dots.extend(places.map(|at| Dot { at, color: dot.color / count, ..dot }));
        } else {
            // The tent filter adds its variance of a sixth to the square of the caps' radius.
            let drawn = dot.radius.max(THINNEST);
            let area = 2.0 * drawn * length + PI * (drawn * drawn + 1.0 / 6.0);
            let head = Dot { radius: drawn, color: dot.color * (PI * dot.radius * dot.radius / area), ..dot };
            marks.strokes.push(Stroke { ends: [head, Dot { at: from, ..head }], cuts: [Cut::ROUND; 2] });
        }
    }
}

impl<S: Simd> Brush<'_, S> {
    /// The share of each pixel that the line through a stroke's end has not lit already.
    #[inline(always)]
    fn left_over(&self, corner: IVec2, end: &Dot, cut: &Cut) -> f32x16<S> {
        let ([x, y], mut nearest) = (self.offsets(corner, end.at), f32x16::splat(self.simd, 1e12));
        for arm in cut.arms.into_iter().filter(|arm| arm.length_squared() > 1e-12) {
            let share = (x.mul_add(arm.x, y * arm.y) * arm.length_squared().recip()).clamp(0.0, 1.0);
            let (across, down) = (share.mul_add(-arm.x, x), share.mul_add(-arm.y, y));
            nearest = nearest.min(across.mul_add(across, down * down));
        }
        -bar(nearest.sqrt(), f32x16::splat(self.simd, end.radius)) + 1.0
    }

    #[inline(always)]
    pub fn stroke(&mut self, stroke: &Stroke) {
        let Stroke { ends: [from, to], cuts } = stroke;
        let (way, length) = (to.at - from.at).normalize_and_length();
        let (per_length, colors) = (1.0 / length, [self.ink(from.color), self.ink(to.color)]);
        let overhang = cuts.map(|cut| if cut == Cut::ROUND { 0.0 } else { 1.0 });
        let insets = [cuts[0].inset, cuts[1].inset + cuts[1].normal.dot(to.at - from.at)];

        let is_abutting = cuts.iter().any(|cut| cut.arms != [Vec2::ZERO; 2]);

        let [low, high] = bounds(stroke);
        let [columns, rows] = self.band.clip(self.simd, low, high);
        // A long stroke crosses four rows in a narrow slab.
        let slope = way.x / way.y;
        let slab = (from.radius.max(to.radius).max(THINNEST) + 1.0) / way.y.abs() + 1.5 * slope.abs();
        for row in rows.step_by(CELL) {
            let mut columns = columns.clone();
            if columns.len() > 2 * CELL && slab < 1e5 {
                let middle = from.at.x + (row as f32 + 2.0 - from.at.y) * slope + 0.5;
                columns = columns.start.max((middle - slab) as i32)..columns.end.min((middle + slab) as i32);
            }
            for column in columns.step_by(CELL) {
                let corner = IVec2::new(column, row);
                let [x, y] = self.offsets(corner, from.at);
                let (along, across) = (x.mul_add(way.x, y * way.y), x.mul_add(way.y, y * -way.x));
                let beyond = along - along.clamp(-overhang[0], length + overhang[1]);
                let distance = beyond.mul_add(beyond, across * across).sqrt();

                let share = (along * per_length).clamp(0.0, 1.0);
                let radius = share.mul_add(to.radius - from.radius, from.radius);
                let mut weights = bar(distance, radius.max(THINNEST)) * (radius * (1.0 / THINNEST)).min(1.0);
                let first = edge(x.mul_add(cuts[0].normal.x, y.mul_add(cuts[0].normal.y, -insets[0])));
                let last = edge(x.mul_add(cuts[1].normal.x, y.mul_add(cuts[1].normal.y, -insets[1])));
                weights *= (first + last).max(0.0);

                if is_abutting {
                    weights *= self.left_over(corner, from, &cuts[0]) * self.left_over(corner, to, &cuts[1]);
                }
                if self.band.is_occluded(corner) {
                    let [start, end] = [from.z, to.z].map(|z| self.nearness(z));
                    weights *= self.band.unhidden(corner, share.mul_add(end - start, start));
                }
                let late: f32x16<S> = weights * share;
                self.band.stamp(corner, [(weights - late, colors[0]), (late, colors[1])]);
            }
        }
    }
}
