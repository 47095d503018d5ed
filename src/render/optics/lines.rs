//! Lines, through the lens and the shutter.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{FloatExt, Vec2};

use super::{ENLARGING, Optics, SPREAD, Splats};
use crate::camera::{Dot, Stroke};
use crate::render::levels::{FILMS, GLOW};
use crate::render::smear::{Smear, SmearEnd};
use crate::render::{glow_marks, stroke};

/// The dots that stand for a trail are at most this share of their blur apart, and at most so many.
const SPACING: f32 = 0.4;
const MOST_DOTS: f32 = 6.0;

impl Optics<'_> {
    #[inline(always)]
    pub(super) fn stroke(&self, stroke: &Stroke, films: &mut [Splats; FILMS]) {
        let Stroke { ends, motion, .. } = *stroke;
        let share = |end: usize| {
            let Dot { radius, z, .. } = ends[end];
            self.blurred_share(self.blur(z).abs() + self.softening(radius) + motion[end].length() / 2.0, radius)
        };
        let shares = [share(0), share(1)];
        if shares == [0.0; 2] {
            return films[0].sharp.strokes.push(*stroke);
        }
        let scaled = |end: Dot, share: f32| Dot { color: end.color * share, ..end };
        let part = |[first, last]: [f32; 2]| [scaled(ends[0], first), scaled(ends[1], last)];
        if shares != [1.0; 2] {
            films[0].sharp.strokes.push(Stroke { ends: part([1.0 - shares[0], 1.0 - shares[1]]), ..*stroke });
        }
        let (long, lit) = match self.has_lines {
            true => (1.0, stroke::lit_part(stroke)),
            false => (self.short_trail(&part(shares), films), 0.0..1.0),
        };
        if long > 0.0 && !lit.is_empty() {
            self.smear(part([shares[0] * long, shares[1] * long]), motion, lit, films);
        }
    }

    /// A piece of trail that is not much longer than its blur is a few dots, which cost far less than a smear. Returns
    /// the share of its light that is left for one.
    fn short_trail(&self, [from, to]: &[Dot; 2], films: &mut [Splats; FILMS]) -> f32 {
        let (blurs, length) = ([self.blur(from.z), self.blur(to.z)], from.at.distance(to.at));
        let least = if blurs[0] * blurs[1] > 0.0 { blurs[0].abs().min(blurs[1].abs()) } else { return 1.0 };
        let steps = length.max((blurs[0] - blurs[1]).abs()) / (SPACING * least);
        let long = (steps - (MOST_DOTS - 1.0)).clamp(0.0, 1.0);
        if long < 1.0 {
            let step = steps.ceil().recip();
            // Its width and its colour change together, so the mean of their product is more than that in the middle.
            let excess = (to.color - from.color) * ((to.radius - from.radius) * step * step / 12.0);
            for number in 0..steps.ceil() as u32 {
                let share = (number as f32 + 0.5) * step;
                let (radius, z) = (from.radius.lerp(to.radius, share), self.lens.z_between(from.z, to.z, share));
                let light = (from.color.lerp(to.color, share) * radius + excess) * (2.0 * length * step * (1.0 - long));
                let color = light / (PI * radius * radius).max(1e-12);
                let dot = Dot { at: from.at.lerp(to.at, share), radius, z, color };
                self.dot(&dot, blurs[0].lerp(blurs[1], share).abs(), films);
            }
        }
        long
    }

    /// Cuts the part of a line between some shares of its length into pieces in each of which the blur changes evenly.
    pub(super) fn smear(&self, [from, to]: [Dot; 2], motion: [Vec2; 2], lit: Range<f32>, films: &mut [Splats; FILMS]) {
        let (blurs, across) = ([self.blur(from.z), self.blur(to.z)], (to.at - from.at).normalize_or_zero().perp());
        let pieces =
            |[a, b]: [f32; 2]| (a - b).abs() / if a * b > 0.0 { 0.35 * a.abs().min(b.abs()) } else { 0.0 }.max(1.5);
        let count = pieces(blurs).max(pieces(motion.map(|it| it.dot(across) / 2.0))).ceil().clamp(1.0, 24.0);
        let end = |piece: u32| {
            let share = lit.start.lerp(lit.end, piece as f32 / count);
            let (radius, motion) = (from.radius.lerp(to.radius, share), motion[0].lerp(motion[1], share));
            let z = if share == 0.0 { from.z } else { self.lens.z_between(from.z, to.z, share) };
            let dot = Dot {
                at: from.at.lerp(to.at, share) + motion / 2.0,
                radius,
                z,
                color: from.color.lerp(to.color, share),
            };
            SmearEnd { dot, motion, blur: blurs[0].lerp(blurs[1], share).abs(), softening: self.softening(radius) }
        };
        let tolerance = |SmearEnd { dot, motion, blur, .. }: &SmearEnd| {
            let width = blur.max(motion.dot(across).abs() / 2.0).max(1e-6);
            // A line's blur is rounded, not flat, so it tolerates more than a dot's.
            let faint = self.tolerance(width, width / (dot.color.truncate().max_element() * dot.radius));
            faint.max(0.25 * blur * self.leniency)
        };
        let mut last = end(0);
        for piece in 1..=count as u32 {
            let ends = [last, end(piece)];
            self.levels.share_out(tolerance(&ends[0]).min(tolerance(&ends[1])), SPREAD, self.drawn, |level, share| {
                for film in [level].into_iter().chain((level == 0 && self.has_glow).then_some(GLOW)) {
                    let (factor, enlarging) = (self.mappings[film].0, if level == 0 { 0.0 } else { ENLARGING });
                    let on_film = |SmearEnd { dot, motion, blur, softening }| SmearEnd {
                        dot: self.on(film, &dot, share),
                        motion: motion * factor,
                        blur: ((blur * factor).powi(2) - enlarging).max(0.0).sqrt(),
                        softening: softening * factor,
                    };
                    let ends = [on_film(ends[0]), on_film(ends[1])];
                    if !(film == GLOW && glow_marks::add_smear(&ends, &mut films[GLOW].sharp)) {
                        films[film].smears.extend(Smear::new(ends));
                    }
                }
            });
            last = ends[1];
        }
    }
}
