//! What the lens and the shutter make of the camera's marks, and the levels that they are drawn on.

mod dots;
mod faces;
mod lines;

use glam::{FloatExt, Vec2};

use super::blurred_face::BlurredFace;
use super::levels::{FILMS, GLOW, LEVELS, Levels};
use super::smear::Smear;
use super::spot::Spot;
use super::{dot, glow_marks, spikes, stroke};
use crate::camera::{Dot, Marks, Stroke, Viewport};
use crate::frame::{Frame, FrameLayer, Lens, Slice, Substance};
use crate::lanes::Bounded;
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
/// How gradually a mark passes from one level to the next.
const SPREAD: f32 = 0.1;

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
    /// If not, its strokes are trails.
    has_lines: bool,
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
            has_lines: layer.look.style.has_lines(),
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
            let strokes = &mut films[0].sharp.strokes;
            for dots in [&marks.dots, &marks.squares] {
                dots.iter().for_each(|dot| self.spikes(dot, dot.at, strokes));
            }
            marks.streaks.iter().for_each(|streak| self.spikes(&streak.dot, streak.from, strokes));
        }
        if self.lens.aperture == 0.0 && !self.is_gas {
            // Most dots need nothing done, so they stay where they are.
            std::mem::swap(&mut marks.dots, &mut films[0].sharp.dots);
            std::mem::swap(&mut marks.squares, &mut films[0].sharp.squares);
            if self.softness > 0.0 {
                move_discs(&mut films[0].sharp.dots, &mut marks.dots);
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
        if self.has_lines {
            films[0].sharp.strokes.retain(|stroke| !stroke::is_cut_away(stroke));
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

    /// For a dot that has come from some place.
    #[inline(always)]
    fn spikes(&self, dot: &Dot, from: Vec2, strokes: &mut Vec<Stroke>) {
        if spikes::are_seen(dot, self.unit, self.spikes, self.slice) {
            let blur = self.blur(dot.z).abs() + dot.at.distance(from) / 2.0;
            spikes::add(dot, blur, self.viewport, self.spikes, self.slice, strokes);
        }
    }

    /// In pixels. It is negative beyond the focus.
    #[inline(always)]
    fn blur(&self, z: f32) -> f32 {
        if self.lens.aperture == 0.0 { 0.0 } else { self.lens.scale(z) * self.defocus[0] + self.defocus[1] }
    }

    /// The units by which a blurred mark can be blurred further, unnoticed. `dimness` is 1 over its brightness.
    #[inline(always)]
    fn tolerance(&self, blur: f32, dimness: f32) -> f32 {
        blur * self.leniency * (self.faint * dimness).between(LEAST / MOST, 1.0)
    }

    /// A share of a dot, in the pixels of a film.
    #[inline(always)]
    fn on(&self, film: usize, dot: &Dot, share: f32) -> Dot {
        let (factor, offset) = self.mappings[film];
        Dot { at: dot.at * factor + offset, radius: dot.radius * factor, z: dot.z, color: dot.color * share }
    }

    /// How much of a mark is drawn by the way that blurs. The rest is drawn by the way that keeps corners.
    #[inline(always)]
    fn blurred_share(&self, blur: f32, radius: f32) -> f32 {
        let whole = 0.6 * self.unit.min(1.0) + 0.4 * radius;
        (blur / whole).powi(2).min(1.0)
    }

    /// The blur that `softness` gives a line of some half width. A hairline is as soft as it can be already.
    #[inline(always)]
    fn softening(&self, radius: f32) -> f32 {
        1.3 * self.softness * (radius - 1.0).max(0.0)
    }
}

/// Moves those that are not specks. Few are, so the rest are not shifted to close the gaps.
#[inline(always)]
fn move_discs(dots: &mut Vec<Dot>, discs: &mut Vec<Dot>) {
    let mut end = dots.len();
    while let Some(last) = dots[..end].iter().rposition(|dot| !dot::is_speck(dot.radius)) {
        discs.push(dots.swap_remove(last));
        end = last;
    }
}
