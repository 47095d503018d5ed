//! What the lens and the shutter make of the camera's marks, and the levels that they are drawn on.

use std::f32::consts::{FRAC_2_SQRT_PI, PI};

use glam::{FloatExt, Vec2};

use super::blurred_face::BlurredFace;
use super::levels::{FILMS, GLOW, LEVELS, Levels};
use super::smear::{Smear, SmearEnd};
use super::spot::Spot;
use super::{dot, glow_marks, spikes, stroke};
use crate::camera::{Dot, Face, Marks, Streak, Stroke, Viewport};
use crate::frame::{Frame, FrameLayer, Lens, Slice, Substance};
use crate::scene::Repeat;

/// A disc that is fainter than this may have its rim blurred away, and a brighter one less so. It is 12 of 255 levels.
const FAINT: f32 = 0.004;
/// The same for the dots of a shape, which overlap so that no one of them is seen.
const FAINT_IN_A_SHAPE: f32 = 0.025;
/// The most that a faint one may be blurred, as a share of its radius. It then has no rim left, but is no wider.
const MOST: f32 = 0.7;
/// A small film blurs by as much as a disc of this radius squared, in its own pixels. A mark's own blur leaves room for that.
const ENLARGING: f32 = 1.3;
/// However bright, it may be blurred by this share of its radius, which bounds the cost of any aperture.
const LEAST: f32 = 1.0 / 16.0;
/// A layer with fewer points than the first costs little, and is always exact. At the second it counts as crowded.
const CROWD: [f32; 2] = [200.0, 1000.0];
/// The share of its radius by which a puff of gas may be blurred.
const GAS: f32 = 0.62;
/// How gradually a mark passes from one level to the next.
const SPREAD: f32 = 0.1;
/// A face's blur has at most this radius, in units.
const FACE_BLUR: f32 = 60.0;

/// The marks of one film: the sharp ones, and the rest.
#[derive(Default)]
pub(super) struct Splats {
    pub sharp: Marks,
    pub spots: Vec<Spot>,
    pub smears: Vec<Smear>,
    pub blurred_faces: Vec<BlurredFace>,
}

/// What is made for the glow's film.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GlowMarks {
    None,
    /// From the picture's marks.
    Copied,
    /// The glow's film is in the picture's place.
    Only,
}

/// For the marks of one layer, which come in the picture's pixels.
pub(super) struct Optics<'a> {
    levels: &'a Levels,
    mappings: [(f32, Vec2); FILMS],
    /// How many levels are drawn. What belongs on a later one is dropped.
    drawn: usize,
    has_glow: bool,
    /// The square of the blur that level 0's film adds.
    sharpest: f32,
    lens: Lens,
    viewport: &'a Viewport,
    unit: f32,
    softness: f32,
    spikes: f32,
    is_gas: bool,
    is_moving: bool,
    slice: Slice,
    /// The blur of a point at a scale is this times that, plus the second.
    defocus: [f32; 2],
    faint: f32,
    /// From pixels of blur to the units that a mark would tolerate at most.
    leniency: f32,
}

impl Splats {
    pub fn clear(&mut self) {
        self.sharp.clear();
        self.spots.clear();
        self.smears.clear();
        self.blurred_faces.clear();
    }
}

impl<'a> Optics<'a> {
    pub fn new(frame: &Frame, layer: &FrameLayer, levels: &'a Levels, has_wide: bool, glow: GlowMarks) -> Self {
        let viewport = &levels.viewports[0];
        let (unit, is_gas) = (viewport.unit, layer.look.substance == Substance::Gas);
        let (lens, crowding) =
            (layer.lens_at(&layer.now), f32::inverse_lerp(CROWD[0], CROWD[1], layer.points() as f32));
        let is_field = matches!(layer.repeat, Repeat::Field { .. } | Repeat::Points | Repeat::Sky);
        let density = (layer.now.geometry.points.len() as f32 / (5.0 * CROWD[1])).min(1.0);
        Self {
            levels,
            mappings: std::array::from_fn(|film| levels.mapping(film)),
            drawn: if has_wide { LEVELS } else { 1 },
            has_glow: glow == GlowMarks::Copied,
            sharpest: if glow == GlowMarks::Only { ENLARGING } else { 0.0 },
            lens,
            viewport,
            unit,
            softness: layer.look.softness,
            spikes: if is_gas { 0.0 } else { frame.compositing.spikes },
            is_gas,
            is_moving: layer.opened.is_some(),
            slice: layer.slice,
            defocus: [(lens.blur(1.0) - lens.blur(0.0)) * unit, lens.blur(0.0) * unit],
            faint: if is_field { FAINT } else { FAINT.lerp(FAINT_IN_A_SHAPE, density) },
            leniency: MOST * crowding.clamp(0.0, 1.0) / unit,
        }
    }

    /// Empties the camera's marks into those of each film.
    #[inline(always)]
    pub fn apply(&self, marks: &mut Marks, films: &mut [Splats; FILMS]) {
        if self.spikes > 0.0 {
            let still = marks.dots.iter().chain(&marks.squares).map(|dot| (dot, dot.at));
            for (dot, from) in still.chain(marks.streaks.iter().map(|streak| (&streak.dot, streak.from))) {
                if spikes::are_seen(dot, self.unit, self.spikes, self.slice) {
                    let blur = self.blur(dot.z).abs() + dot.at.distance(from) / 2.0;
                    spikes::add(dot, blur, self.viewport, self.spikes, self.slice, &mut films[0].sharp.strokes);
                }
            }
        }
        if self.lens.aperture == 0.0 && !self.is_gas {
            // Most dots need nothing done, so they stay where they are.
            std::mem::swap(&mut marks.dots, &mut films[0].sharp.dots);
            std::mem::swap(&mut marks.squares, &mut films[0].sharp.squares);
            if self.softness > 0.0 {
                marks.dots.extend(films[0].sharp.dots.extract_if(.., |dot| !dot::is_speck(dot.radius)));
            }
            if let ([picture, .., glow], true) = (&mut *films, self.has_glow) {
                glow.sharp.dots.extend(picture.sharp.dots.iter().map(|dot| self.on(GLOW, dot, 1.0)));
            }
        }
        // Unlike closures, these loops are compiled for the processor's vectors.
        for dot in &marks.dots {
            self.dot(dot, self.blur(dot.z).abs(), films);
        }
        for square in &marks.squares {
            self.square(square, films);
        }
        if self.lens.aperture == 0.0 && self.softness == 0.0 && !self.is_moving && films[0].sharp.strokes.is_empty() {
            std::mem::swap(&mut marks.strokes, &mut films[0].sharp.strokes);
        }
        for stroke in &marks.strokes {
            self.stroke(stroke, films);
        }
        self.faces(marks, films);
        if let ([picture, .., glow], true) = (&mut *films, self.has_glow) {
            glow.sharp.squares.extend(picture.sharp.squares.iter().map(|square| self.on(GLOW, square, 1.0)));
            for stroke in &picture.sharp.strokes {
                glow_marks::add_stroke(stroke, self.mappings[GLOW], &mut glow.sharp);
            }
        }
        // These come last, since they give the glow marks of their own.
        for streak in &marks.streaks {
            self.streak(streak, films);
        }
        marks.clear();
    }

    /// In pixels. It is negative beyond the focus.
    #[inline(always)]
    fn blur(&self, z: f32) -> f32 {
        if self.lens.aperture == 0.0 { 0.0 } else { self.lens.scale(z) * self.defocus[0] + self.defocus[1] }
    }

    /// The units by which a blurred mark can be blurred further, unnoticed. `dimness` is 1 over its brightness.
    #[inline(always)]
    fn tolerance(&self, blur: f32, dimness: f32) -> f32 {
        blur * self.leniency * at_most(at_least(self.faint * dimness, LEAST / MOST), 1.0)
    }

    #[inline(always)]
    fn dot(&self, dot: &Dot, blur: f32, films: &mut [Splats; FILMS]) {
        let own = dot.radius * dot.radius;
        let brightest = at_least(at_least(dot.color.x, dot.color.y), dot.color.z);
        let tolerance = match self.is_gas {
            true => at_least((own + blur * blur).sqrt() * (GAS / self.unit), self.levels.least_blur().unwrap_or(0.0)),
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

    /// A share of a dot, in the pixels of a film.
    #[inline(always)]
    fn on(&self, film: usize, dot: &Dot, share: f32) -> Dot {
        let (factor, offset) = self.mappings[film];
        Dot { at: dot.at * factor + offset, radius: dot.radius * factor, z: dot.z, color: dot.color * share }
    }

    /// `blur` is the square of a radius.
    #[inline(always)]
    fn spot(&self, dot: &Dot, blur: f32, unit: f32, to: &mut Splats) {
        let (own, blur) = (dot.radius * dot.radius, at_least(blur, 0.0));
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
    fn square(&self, square: &Dot, films: &mut [Splats; FILMS]) {
        let blur = self.blur(square.z).abs();
        let round = self.blurred_share(blur, square.radius);
        if round < 1.0 {
            films[0].sharp.squares.push(Dot { color: square.color * (1.0 - round), ..*square });
        }
        self.dot(&Dot { radius: square.radius * FRAC_2_SQRT_PI, color: square.color * round, ..*square }, blur, films);
    }

    /// How much of a mark is drawn by the way that blurs. The rest is drawn by the way that keeps corners.
    #[inline(always)]
    fn blurred_share(&self, blur: f32, radius: f32) -> f32 {
        let whole = 0.6 * self.unit.min(1.0) + 0.4 * radius;
        (blur / whole).powi(2).min(1.0)
    }

    /// It has the light that its dot would have at rest.
    #[inline(always)]
    fn streak(&self, &Streak { dot, from }: &Streak, films: &mut [Splats; FILMS]) {
        let (blur, length) = (self.blur(dot.z).abs(), from.distance(dot.at));
        // A short one is a few dots, whose light is exact.
        if length < 3.0 && self.lens.aperture == 0.0 && dot::is_speck(dot.radius) {
            return self.short_streak(&dot, from, length, films);
        }
        let steps = length / (blur / 4.0).max(self.softness * dot.radius / 4.0).max(1.0);
        let is_sharp = self.blurred_share(blur + self.softening(dot.radius), dot.radius) < 0.1 && self.slice.count == 1;
        let long = if is_sharp { f32::from(steps >= 3.0) } else { (steps - 3.0).clamp(0.0, 1.0) };
        if long < 1.0 {
            let count = steps.floor() + 1.0;
            for step in 0..count as u32 {
                let at = from.lerp(dot.at, (step as f32 + 0.5) / count);
                self.dot(&Dot { at, color: dot.color * ((1.0 - long) / count), ..dot }, blur, films);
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
            self.smear([head, Dot { at: from, ..head }], [Vec2::ZERO; 2], films);
        }
    }

    /// The commonest kind, with no branch that is hard to foresee.
    #[inline(always)]
    fn short_streak(&self, dot: &Dot, from: Vec2, length: f32, [picture, .., glow]: &mut [Splats; FILMS]) {
        let count = 1 + usize::from(length >= 1.0) + usize::from(length >= 2.0);
        let (share, end) = ([1.0, 0.5, 1.0 / 3.0][count - 1], picture.sharp.dots.len() + count);
        let part =
            |middle: f32| Dot { at: from + (dot.at - from) * (middle * share), color: dot.color * share, ..*dot };
        picture.sharp.dots.extend_from_slice(&[part(0.5), part(1.5), part(2.5)]);
        picture.sharp.dots.truncate(end);
        if self.has_glow {
            glow.sharp.dots.push(self.on(GLOW, &Dot { at: from.midpoint(dot.at), ..*dot }, 1.0));
        }
    }

    /// The blur that `softness` gives a line of some half width. A hairline is as soft as it can be already.
    #[inline(always)]
    fn softening(&self, radius: f32) -> f32 {
        1.3 * self.softness * (radius - 1.0).max(0.0)
    }

    #[inline(always)]
    fn stroke(&self, stroke: &Stroke, films: &mut [Splats; FILMS]) {
        let Stroke { ends, motion, .. } = *stroke;
        let share = |end: usize| {
            let Dot { radius, z, .. } = ends[end];
            self.blurred_share(self.blur(z).abs() + self.softening(radius) + motion[end].length() / 2.0, radius)
        };
        let shares = [share(0), share(1)];
        if shares == [0.0; 2] {
            return films[0].sharp.strokes.push(*stroke);
        }
        let part = |shares: [f32; 2]| [0, 1].map(|end| Dot { color: ends[end].color * shares[end], ..ends[end] });
        if shares != [1.0; 2] {
            films[0].sharp.strokes.push(Stroke { ends: part(shares.map(|share| 1.0 - share)), ..*stroke });
        }
        self.smear(part(shares), motion, films);
    }

    /// Cuts a line into pieces in each of which the blur changes evenly.
    fn smear(&self, [from, to]: [Dot; 2], motion: [Vec2; 2], films: &mut [Splats; FILMS]) {
        let (blurs, across) = ([self.blur(from.z), self.blur(to.z)], (to.at - from.at).normalize_or_zero().perp());
        let pieces =
            |[a, b]: [f32; 2]| (a - b).abs() / if a * b > 0.0 { 0.35 * a.abs().min(b.abs()) } else { 0.0 }.max(1.5);
        let count = pieces(blurs).max(pieces(motion.map(|it| it.dot(across) / 2.0))).ceil().clamp(1.0, 24.0);
        let end = |piece: u32| {
            let share = piece as f32 / count;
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
            (0.6 * faint).max(0.25 * blur * self.leniency)
        };
        let mut last = end(0);
        for piece in 1..=count as u32 {
            let ends = [last, end(piece)];
            self.levels.share_out(tolerance(&ends[0]).min(tolerance(&ends[1])), SPREAD, self.drawn, |level, share| {
                for film in [level].into_iter().chain((level == 0 && self.has_glow).then_some(GLOW)) {
                    let factor = self.mappings[film].0;
                    let ends = ends.map(|SmearEnd { dot, motion, blur, softening }| SmearEnd {
                        dot: self.on(film, &dot, share),
                        motion: motion * factor,
                        blur: blur * factor,
                        softening: softening * factor,
                    });
                    if !(film == GLOW && glow_marks::add_smear(&ends, &mut films[GLOW].sharp)) {
                        films[film].smears.extend(Smear::new(ends));
                    }
                }
            });
            last = ends[1];
        }
    }

    /// Every film has them, since they hide what is behind.
    #[inline(always)]
    fn faces(&self, marks: &mut Marks, films: &mut [Splats; FILMS]) {
        let is_sharp = self.lens.aperture == 0.0 && marks.face_motions.is_empty();
        for film in self.has_glow.then_some(GLOW).into_iter().chain((0..self.drawn).rev()) {
            let (splats, (factor, offset)) = (&mut films[film], self.mappings[film]);
            if is_sharp && film == 0 {
                return std::mem::swap(&mut marks.faces, &mut splats.sharp.faces);
            }
            let on_level = |face @ &Face { corners: [a, b, c], .. }: &Face| Face {
                corners: [a * factor + offset, b * factor + offset, c * factor + offset],
                ..*face
            };
            let faces = marks.faces.iter().map(on_level);
            if is_sharp {
                splats.sharp.faces.extend(faces);
                continue;
            }
            let most = FACE_BLUR * self.unit;
            splats.blurred_faces.extend(faces.enumerate().map(|(number, face)| BlurredFace {
                blur: face.z.map(|z| self.blur(z).clamp(-most, most) * factor),
                motion: marks.face_motions.get(number).map_or([Vec2::ZERO; 3], |it| it.map(|motion| motion * factor)),
                slice: self.slice,
                face,
            }));
        }
    }
}

/// Unlike `max` and `min`, these are one instruction each. A value that is not a number gives the bound.
#[inline(always)]
fn at_least(value: f32, low: f32) -> f32 {
    if value > low { value } else { low }
}

#[inline(always)]
fn at_most(value: f32, high: f32) -> f32 {
    if value < high { value } else { high }
}
