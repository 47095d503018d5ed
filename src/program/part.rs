//! One part of a layer, compiled: how its shape is sampled, and how it looks.

use glam::{Mat3, Vec3, Vec4};

use super::integral::Looping;
use super::metering::{self, Grain};
use crate::error::{Error, Result};
use crate::formula::Moment;
use crate::frame::{Blur, Look, Tunnel};
use crate::limits;
use crate::parameter::shared::{self, Blend, ColorBy, Sampling, Style};
use crate::parameter::{Number, Palette, Resolver};
use crate::scene::{Fit, Part, Pose, Repeat, Sample, Shape};

#[derive(Clone)]
pub(super) struct PartProgram {
    pub style: Style,
    pub repeat: Repeat,
    pub palette: Palette,
    pub color_by: ColorBy,
    pub is_fitted: bool,
    pub stream: u32,
    sampling: Sampling,
    axes: Mat3,
    shrink: bool,
    light: f32,
    /// The count, the radius and the scale.
    grain: [Number; 3],
    /// Their defaults, which the part's light was chosen for.
    designed: Option<[Number; 3]>,
    rings: Number,
    twist: Number,
    sway: Number,
    variety: Number,
    twinkle: Number,
    fade: Number,
}

/// A part at one moment.
pub(super) struct PartState {
    pub sample: Sample,
    pub repeat: Repeat,
    pub pose: Pose,
    pub tunnel: Tunnel,
    pub depth: f32,
    pub blur: Blur,
    pub look: Look,
    /// Whether its marks leave no gaps between them.
    pub is_dense: bool,
    /// A factor on its light, where light is added.
    light: f32,
    /// A further factor on it, from how densely its marks lie.
    metered: f32,
}

/// The defaults that make any curve look good, from its length in its own widths.
struct CurveDefaults {
    rings: f64,
    count: f64,
    radius: f64,
    light: f32,
}

impl CurveDefaults {
    /// A short curve becomes many rings of beads. An intricate one stays legible only as a few rings of fine thread.
    fn of(fit: &Fit, style: Style) -> Self {
        let beads = (17.0 / fit.length.sqrt()).clamp(2.0, 9.0);
        let light = (16.0 / fit.length.sqrt()).clamp(0.8, 4.5);
        let (spacing, radius, light) = match style {
            Style::Lines => (3.0, 0.9, light * 0.7),
            Style::Nodes => (6.0 * beads, 0.9, light * 0.7),
            _ => (beads, 0.6 + beads / 7.0, light),
        };
        Self {
            rings: (120.0 / fit.length).round().clamp(4.0, 36.0),
            count: (fit.units() / spacing).round().clamp(64.0, 200_000.0),
            radius: (radius * 100.0_f64).round() / 100.0,
            light: light as f32,
        }
    }
}

impl PartProgram {
    /// It asks only for the parameters that matter to this part, so that the rest can be hidden.
    pub fn compile(r: &mut Resolver, part: &Part, fit: &Fit, stream: u32, axes: Mat3) -> Result<Self> {
        let (shape, style) = (&part.shape, r.get(&shared::STYLE)?);
        shape.check(style)?;
        let is_fitted = !matches!(shape, Shape::Field(_) | Shape::Terrain(_)) && r.get(&shared::FIT)?;
        let curve = (part.repeat == Repeat::Tunnel).then(|| CurveDefaults::of(fit, style));
        let (sampling, rings) = match &curve {
            Some(curve) => (r.get(&shared::SAMPLING)?, r.get_or(&shared::RINGS, curve.rings)?),
            None => (Sampling::Even, Number::ZERO),
        };
        // A tunnel whose rings only pass through none stays a tunnel.
        let repeat = if curve.is_some() && rings == Number::ZERO { Repeat::Stands } else { part.repeat };

        let mut number = |matters: bool, param, default: Option<f64>| match default {
            _ if !matters => Ok(Number::ZERO),
            Some(default) => r.get_or(param, default),
            None => r.get(param),
        };
        let (is_tunnel, has_marks) = (repeat == Repeat::Tunnel, style != Style::Solid);
        let (twist, sway) = (number(is_tunnel, &shared::TWIST, None)?, number(is_tunnel, &shared::SWAY, None)?);
        let grain = [
            number(!matches!(shape, Shape::Mesh { .. }), &shared::COUNT, curve.as_ref().map(|curve| curve.count))?,
            number(has_marks, &shared::RADIUS, curve.as_ref().map(|curve| curve.radius))?,
            number(true, &shared::SCALE, None)?,
        ];
        let (variety, twinkle) =
            (number(has_marks, &shared::VARIETY, None)?, number(has_marks, &shared::TWINKLE, None)?);
        let fade = number(repeat != Repeat::Stands, &shared::FADE, None)?;
        let [count, radius, scale] = [&shared::COUNT, &shared::RADIUS, &shared::SCALE].map(|it| r.default_of(it));
        let designed = count.zip(radius).zip(scale).map(|((count, radius), scale)| [count, radius, scale]);

        let shrink = !has_marks || r.get(&shared::SHRINK)?;
        let (palette, color_by) = colors(r, shape, fit, curve.is_some() && !is_tunnel)?;
        let light = curve.map_or(1.0, |curve| curve.light) * part.light;
        Ok(Self {
            style,
            repeat,
            palette,
            color_by,
            is_fitted,
            stream,
            sampling,
            axes,
            shrink,
            light,
            grain,
            designed,
            rings,
            twist,
            sway,
            variety,
            twinkle,
            fade,
        })
    }

    /// How its travel and its spin come to loop. Only loose points can each start again behind a fade.
    pub fn looping(&self, has_song: bool) -> [Looping; 2] {
        let whole = Looping::Rounded { steps: 1.0 };
        match (self.repeat, &self.rings) {
            (Repeat::Tunnel, _) if has_song => [Looping::Open; 2],
            // One ring looks like any other, so a loop may end on any of them.
            (Repeat::Tunnel, Number::Constant(rings)) => [Looping::Rounded { steps: *rings }, whole],
            (Repeat::Field { .. }, _) => [Looping::Restarts; 2],
            (Repeat::Points, _) if !self.style.has_lines() && self.style != Style::Solid => [Looping::Restarts; 2],
            (Repeat::Tunnel | Repeat::Points | Repeat::Ground, _) => [whole; 2],
            (Repeat::Stands, _) => [Looping::Open, whole],
        }
    }

    /// What belongs to its layer or to the picture is left neutral.
    pub fn at(&self, part: &Part, fit: &Fit, seed: u64, moment: &Moment) -> Result<PartState> {
        let Self { style, repeat, color_by, is_fitted, stream, sampling, axes, shrink, light, .. } = *self;
        let single = |number: &Number| number.at(moment).map(|value| value as f32);
        let grain_of = |[count, radius, scale]: &[Number; 3]| -> Result<_> {
            let scale = scale.at(moment)? * f64::from(part.pose.scale);
            Ok(Grain { count: count.at(moment)?, radius: single(radius)?.into(), scale })
        };
        let grain = grain_of(&self.grain)?;
        let tunnel = Tunnel {
            rings: self.rings.at(moment)? as usize,
            twist: self.twist.at(moment)?.to_radians() as f32,
            sway: single(&self.sway)?,
            pivot: if is_fitted && repeat == Repeat::Tunnel { fit.pivot() } else { Vec3::ZERO },
        };
        let look = Look {
            style,
            radius: grain.radius as f32,
            shrink,
            variety: single(&self.variety)?,
            twinkle: single(&self.twinkle)?,
            fade: single(&self.fade)?,
            palette: self.palette.clone(),
            color_by,
            gain: Vec4::ONE,
            opacity: 1.0,
            trail_gain: 1.0,
            salt: (seed as u32 ^ stream << 24).wrapping_mul(0x9e37_79b9),
        };
        // Styles that need the same geometry share it.
        let sampled_style = match style {
            Style::Squares => Style::Dots,
            Style::Nodes => Style::Lines,
            other => other,
        };
        let sample =
            Sample { count: grain.count as usize, seed, stream, sampling, is_fitted, axes, style: sampled_style };
        part.shape.check_size(&sample)?;

        let coverage = metering::coverage_of_mesh(fit, is_fitted, style, grain);
        let metered = match (&part.shape, &self.designed) {
            (Shape::Field(_) | Shape::Surface(_), Some(designed)) if repeat == Repeat::Stands => {
                metering::keep_brightness(style, matches!(part.shape, Shape::Field(_)), grain_of(designed)?, grain)
            }
            (Shape::Curve(_), Some(designed)) if !style.has_lines() => {
                metering::limit_curve(grain_of(designed)?, grain)
            }
            _ => (coverage * f64::from(light)).recip().min(1.0),
        } as f32;
        let pose = Pose { scale: part.pose.scale * single(&self.grain[2])?, ..part.pose };
        let (is_dense, blur) = (coverage >= 1.0 && !style.has_lines(), Blur::default());
        let state = PartState { sample, repeat, pose, tunnel, depth: 1.0, blur, look, is_dense, light, metered };
        check_work([&state].into_iter())?;
        Ok(state)
    }
}

impl PartState {
    /// Sets its gain. Only light can be brighter than its colour: ink and paint go on thicker.
    pub fn expose(&mut self, exposure: f32, blend: Blend, is_metered: bool) {
        let metered = if is_metered { self.metered } else { 1.0 };
        let gain = match (blend, self.look.style) {
            (Blend::Light, _) => Vec4::splat(exposure * self.light * metered).with_w(1.0),
            (_, Style::Solid) => Vec4::splat(exposure).with_w(1.0),
            (Blend::Ink, _) => Vec4::splat(exposure * self.light.sqrt() * metered),
            _ => Vec4::splat(exposure),
        };
        self.look.gain = gain * self.look.opacity;
    }
}

fn colors(r: &mut Resolver, shape: &Shape, fit: &Fit, is_standing_curve: bool) -> Result<(Palette, ColorBy)> {
    let palette = r.get(&shared::PALETTE)?;
    let usual = if shape.colors().is_empty() { ColorBy::Depth } else { ColorBy::File };
    match r.get_or(&shared::COLOR_BY, if is_standing_curve { ColorBy::Along } else { usual })? {
        ColorBy::File if usual != ColorBy::File => {
            Err(Error::usage("color_by=file: this shape has no colours of its own"))
        }
        ColorBy::Along if fit.is_closed => Ok((palette.closed(), ColorBy::Along)),
        color_by => Ok((palette, color_by)),
    }
}

/// Refuses values that are each within their limits, and too much together.
pub(super) fn check_work<'a>(parts: impl Iterator<Item = &'a PartState>) -> Result<()> {
    let (mut points, mut joined, mut cover) = (0_usize, 0, 0.0);
    for PartState { sample, tunnel, look, .. } in parts {
        let drawn = sample.count.saturating_mul(tunnel.rings.max(1));
        points = points.saturating_add(drawn);
        joined += if sample.style == Style::Dots { 0 } else { sample.count };
        cover += drawn as f64 * f64::from(look.radius).powi(2);
    }
    let excess = if points > limits::POINTS {
        format!("count × rings is {points}, and there may be {} points at most", limits::POINTS)
    } else if joined > limits::JOINED {
        format!("count={joined}: lines or faces may join {} points at most", limits::JOINED)
    } else if cover > limits::COVER {
        let radius = (cover / points as f64).sqrt() as f32;
        format!(
            "{points} points of radius {radius} are too much to draw: points × radius² may be {:e} at most",
            limits::COVER
        )
    } else {
        return Ok(());
    };
    Err(Error::usage(excess))
}
