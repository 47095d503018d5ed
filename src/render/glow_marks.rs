//! Lines on the glow's film. Most are thin and short there, and a row of specks with their light is much quicker.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{FloatExt, Vec2};

use super::dot::SQUARED;
use super::kernel::THINNEST;
use super::smear::SmearEnd;
use super::stroke;
use crate::camera::{Cut, Dot, Marks, Streak, Stroke};

/// The most pixels that such a line has along it, and to either side.
const LONGEST: f32 = 7.0;
const WIDEST: f32 = 0.7;
/// The most pixels between two specks.
const SPACING: f32 = 1.25;

/// A factor and an offset take the stroke there from the picture.
#[inline(always)]
pub(super) fn add_stroke(
    &Stroke { ends: [from, to], cuts, .. }: &Stroke,
    (factor, offset): (f32, Vec2),
    marks: &mut Marks,
) {
    let scaled = |end: Dot| Dot { at: end.at * factor + offset, radius: end.radius * factor, ..end };
    let (ends, length) = ([scaled(from), scaled(to)], from.at.distance(to.at) * factor);
    if length < LONGEST && ends[0].radius < WIDEST && ends[1].radius < WIDEST {
        // A round cap adds to its length, and an inset takes from it.
        let beyond = |end: Dot, cut: Cut| if cut.is_round() { FRAC_PI_2 / 2.0 * end.radius } else { -cut.inset };
        let lit = length + (beyond(from, cuts[0]) + beyond(to, cuts[1])) * factor;
        return add_specks(&ends, length, lit.max(0.0), marks);
    }
    let scaled = |cut: Cut| match cut.is_round() {
        true => cut,
        false => Cut { inset: cut.inset * factor, arms: [cut.arms[0] * factor, cut.arms[1] * factor], ..cut },
    };
    marks.strokes.push(Stroke::still(ends, [scaled(cuts[0]), scaled(cuts[1])]));
}

/// Its ends are in the film's pixels. A short one is a few dots, as it would be in the picture.
#[inline(always)]
pub(super) fn add_streak(dot: Dot, from: Vec2, marks: &mut Marks) {
    let count = from.distance(dot.at) as u32 + 1;
    if count > 3 {
        return marks.strokes.push(stroke::capsule(dot, from));
    }
    let share = 1.0 / count as f32;
    marks.dots.extend((0..count).map(|number| Streak { dot, from }.part(number as f32, share)));
}

/// Says whether it was small enough. Its ends are in the film's pixels.
#[inline(always)]
pub(super) fn add_smear(ends: &[SmearEnd; 2], marks: &mut Marks) -> bool {
    let length = ends[0].dot.at.distance(ends[1].dot.at);
    let is_thin = |end: &SmearEnd| end.dot.radius + end.blur + end.motion.length() / 2.0 < WIDEST;
    let is_small = length < LONGEST && ends.iter().all(is_thin);
    if is_small {
        add_specks(&[ends[0].dot, ends[1].dot], length, length, marks);
    }
    is_small
}

/// They have the light of a line that is `lit` pixels long.
#[inline(always)]
fn add_specks([from, to]: &[Dot; 2], length: f32, lit: f32, marks: &mut Marks) {
    const RADIUS: f32 = THINNEST / SQUARED;
    let count = (length / SPACING) as u32 + 1;
    let step = 1.0 / count as f32;
    marks.dots.extend((0..count).map(|speck| {
        let share = (speck as f32 + 0.5) * step;
        let gain = from.radius.lerp(to.radius, share) * lit * step * (2.0 / (PI * RADIUS * RADIUS));
        let color = from.color.lerp(to.color, share) * gain;
        Dot { at: from.at.lerp(to.at, share), radius: RADIUS, z: from.z.lerp(to.z, share), color }
    }));
}
