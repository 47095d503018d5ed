//! Dots, squares and streaks, through the lens.

use std::f32::consts::{FRAC_2_SQRT_PI, PI};

use glam::Vec2;

use super::{ENLARGING, Optics, SPREAD, Splats};
use crate::camera::{Dot, Streak};
use crate::lanes::Bounded;
use crate::render::levels::{FILMS, GLOW};
use crate::render::spot::Spot;
use crate::render::{dot, glow_marks, stroke};

/// The share of its radius by which a puff of gas may be blurred.
const GAS: f32 = 0.62;

impl Optics<'_> {
    #[inline(always)]
    pub(super) fn dot(&self, dot: &Dot, blur: f32, films: &mut [Splats; FILMS]) {
        let own = dot.radius * dot.radius;
        let brightest = dot.color.x.at_least(dot.color.y).at_least(dot.color.z);
        let tolerance = match self.is_gas {
            true => ((own + blur * blur).sqrt() * (GAS / self.unit)).at_least(self.levels.least_blur().unwrap_or(0.0)),
            false => self.tolerance(blur, (own + blur * blur) / (brightest * own)),
        };
        if self.levels.is_sharp(tolerance) {
            return self.dot_on(0, 1.0, dot, blur, films);
        }
        self.levels.share_out(
            tolerance,
            SPREAD,
            self.drawn,
            #[inline(always)]
            |level, share| self.dot_on(level, share, dot, blur, films),
        );
    }

    #[inline(always)]
    fn dot_on(&self, mut film: usize, share: f32, dot: &Dot, blur: f32, films: &mut [Splats; FILMS]) {
        if film == 0 {
            self.spot(&Dot { color: dot.color * share, ..*dot }, blur * blur - self.sharpest, self.unit, &mut films[0]);
            if !self.has_glow {
                return;
            }
            film = GLOW;
        }
        let factor = self.mappings[film].0;
        self.spot(
            &self.on(film, dot, share),
            (blur * factor).powi(2) - ENLARGING,
            self.unit * factor,
            &mut films[film],
        );
    }

    /// `blur` is the square of a radius.
    #[inline(always)]
    fn spot(&self, dot: &Dot, blur: f32, unit: f32, to: &mut Splats) {
        let (own, blur) = (dot.radius * dot.radius, blur.at_least(0.0));
        let squared = own + blur;
        if blur == 0.0 && dot::is_speck(dot.radius) {
            to.sharp.dots.push(*dot);
        } else if squared * dot::SQUARED * dot::SQUARED <= 1.0 {
            to.sharp.dots.push(Dot { radius: squared.sqrt(), color: dot.color * (own / squared), ..*dot });
        } else if self.is_gas {
            to.spots.push(Spot::puff(dot, squared));
        } else if self.softness > 0.0 {
            to.spots.push(Spot::star(dot, blur, self.softness, unit));
        } else {
            to.spots.push(Spot::disc(dot, blur));
        }
    }

    /// It gives way to a round dot of the same area as it leaves the focus.
    pub(super) fn square(&self, square: &Dot, films: &mut [Splats; FILMS]) {
        let blur = self.blur(square.z).abs();
        let round = self.blurred_share(blur, square.radius);
        if round < 1.0 {
            films[0].sharp.squares.push(Dot { color: square.color * (1.0 - round), ..*square });
        }
        self.dot(&Dot { radius: square.radius * FRAC_2_SQRT_PI, color: square.color * round, ..*square }, blur, films);
    }

    /// It has the light that its dot would have at rest.
    #[inline(always)]
    pub(super) fn streak(&self, streak @ &Streak { dot, from }: &Streak, films: &mut [Splats; FILMS]) {
        let (blur, length) = (self.blur(dot.z).abs(), from.distance(dot.at));
        // A short one is a few dots, whose light is exact.
        if length < 3.0 && self.lens.aperture == 0.0 && dot::is_speck(dot.radius) {
            return self.short_streak(streak, length, films);
        }
        let steps = length / (blur / 4.0).max(self.softness * dot.radius / 4.0).max(1.0);
        let is_sharp = self.blurred_share(blur + self.softening(dot.radius), dot.radius) < 0.1 && self.slice.count == 1;
        let long = if is_sharp { f32::from(steps >= 3.0) } else { (steps - 3.0).clamp(0.0, 1.0) };
        if long < 1.0 {
            let (count, short) =
                (steps.floor() + 1.0, Streak { dot: Dot { color: dot.color * (1.0 - long), ..dot }, from });
            for step in 0..count as u32 {
                self.dot(&short.part(step as f32, 1.0 / count), blur, films);
            }
        }
        if long > 0.0 && is_sharp {
            films[0].sharp.strokes.push(stroke::capsule(dot, from));
            if self.has_glow {
                let (factor, offset) = self.mappings[GLOW];
                glow_marks::add_streak(self.on(GLOW, &dot, 1.0), from * factor + offset, &mut films[GLOW].sharp);
            }
        } else if long > 0.0 {
            let head = Dot { color: dot.color * (long * PI * dot.radius / (2.0 * length)), ..dot };
            self.smear([head, Dot { at: from, ..head }], [Vec2::ZERO; 2], 0.0..1.0, films);
        }
    }

    /// The commonest kind, with no branch that is hard to foresee.
    #[inline(always)]
    fn short_streak(&self, streak: &Streak, length: f32, [picture, .., glow]: &mut [Splats; FILMS]) {
        let count = 1 + usize::from(length >= 1.0) + usize::from(length >= 2.0);
        let (share, end) = ([1.0, 0.5, 1.0 / 3.0][count - 1], picture.sharp.dots.len() + count);
        picture.sharp.dots.extend_from_slice(&[
            streak.part(0.0, share),
            streak.part(1.0, share),
            streak.part(2.0, share),
        ]);
        picture.sharp.dots.truncate(end);
        if self.has_glow {
            glow.sharp.dots.push(self.on(GLOW, &streak.part(0.0, 1.0), 1.0));
        }
    }
}
