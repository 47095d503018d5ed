//! One part of a layer, compiled: how its shape is sampled, and how it looks.

use glam::{Mat3, Vec3, Vec4};

use super::clock::Clock;
use super::curve_defaults::{self, CurveDefaults, DotPlacement};
use super::integral::Looping;
use super::metering::{self, DotMetrics};
use crate::error::{Error, Result};
use crate::formula::{Keys, Moment};
use crate::frame::{Look, Stardust, Substance, Tunnel};
use crate::parameter::shared::{self, Blend, ColorBy, Finish, Sampling, Style};
use crate::parameter::{Number, Palette, Param, Resolver};
use crate::scene::{Fit, Part, Pose, Repeat, Sample, Shape};

/// The usual `count` of an attractor's orbit, as dots and as a line, in all its rings.
const ORBIT_DOTS: f64 = 260_000.0;
const ORBIT_CORNERS: f64 = 30_000.0;
/// Where light adds up, a drawing's darkest colours are raised to this, or they would vanish.
const DARKEST: f32 = 0.11;

#[derive(Clone)]
pub(super) struct PartProgram {
    pub style: Style,
    pub repeat: Repeat,
    pub palette: Keys<Palette>,
    pub color_by: ColorBy,
    pub is_fitted: bool,
    /// Whether it is a curve whose defaults put one of its rings in focus.
    pub has_lens: bool,
    /// Whether it has dots that travel along a path.
    pub flows: bool,
    pub stream: u32,
    sampling: Sampling,
    axes: Mat3,
    pub is_filled: bool,
    shrink: bool,
    light: f32,
    /// The count, the radius and the scale.
    metrics: [Number; 3],
    /// Their defaults, which the part's light was chosen for.
    designed: Option<[Number; 3]>,
    pub rings: Number,
    twist: Number,
    sway: Number,
    scatter: Number,
    turbulence: Number,
    disperse: Number,
    /// `start` and `end`, if it may be drawn in part.
    trim: Option<[Number; 2]>,
    head: Number,
    softness: Number,
    palette_shift: Number,
    variety: Number,
    twinkle: Number,
    fade: Number,
    gas: Number,
    dust: Number,
    sparks: Number,
}

/// A part at one moment.
pub(super) struct PartState {
    pub sample: Sample,
    /// Those in one ring.
    pub points: usize,
    /// The operations that each takes.
    pub cost: usize,
    pub pose: Pose,
    pub tunnel: Tunnel,
    pub depth: f32,
    pub stardust: Stardust,
    pub trim: [f32; 2],
    pub look: Look,
    /// Whether its marks leave no gaps between them.
    pub is_dense: bool,
    /// A factor on its light, where light is added.
    light: f32,
    /// A further factor on it, from how densely its marks lie.
    metered: f32,
}

impl PartProgram {
    /// It asks only for the parameters that matter to this part, so that the rest can be hidden.
    pub fn compile(r: &mut Resolver, part: &Part, fit: &Fit, stream: u32, axes: Mat3) -> Result<Self> {
        let (shape, style) = (&part.shape, r.get(&shared::STYLE)?);
        shape.check(style)?;
        let is_fitted = !matches!(shape, Shape::Field(_) | Shape::Terrain(_) | Shape::Sky) && r.get(&shared::FIT)?;
        // Whoever keeps a curve's own coordinates wants its dots right on them.
        let usual = if is_fitted { Finish::Dust } else { Finish::Beads };
        let finish = (part.repeat == Repeat::Tunnel).then(|| r.get_or(&shared::FINISH, usual)).transpose()?;
        let placement = match shape {
            Shape::Drawing(_) if style.has_only_dots() && r.get(&shared::FILL)? => DotPlacement::Area,
            Shape::Drawing(_) => DotPlacement::Outlines,
            _ => DotPlacement::Curve,
        };
        let curve = finish.map(|finish| CurveDefaults::of(fit, finish, style, placement));
        let sampling = if matches!(shape, Shape::Curve(_)) { r.get(&shared::SAMPLING)? } else { Sampling::Even };
        let can_repeat = curve.is_some()
            || (part.repeat == Repeat::Stands && !part.pose.is_at_the_eye && !matches!(shape, Shape::Field(_)));
        let rings = number(r, can_repeat, &shared::RINGS, Some(curve.as_ref().map_or(0.0, |curve| curve.rings)))?;
        // A tunnel whose rings only pass through none stays a tunnel.
        let repeat = match rings == Number::ZERO {
            _ if !can_repeat => part.repeat,
            true => Repeat::Stands,
            false => Repeat::Tunnel,
        };
        let (is_tunnel, has_marks, has_lens) =
            (repeat == Repeat::Tunnel, style != Style::Solid, finish.is_some_and(|it| it != Finish::Beads));

        let usual_rings = |curve: &CurveDefaults| rings.constant().unwrap_or(curve.rings);
        let is_an_orbit = matches!(shape, Shape::Orbit(orbit) if !orbit.is_map);
        let orbit_count = (if style.has_lines() { ORBIT_CORNERS } else { ORBIT_DOTS }
            / rings.constant().unwrap_or(1.0).max(1.0))
        .round();
        let usual_count = curve.as_ref().map(|it| it.count(usual_rings(it))).or(is_an_orbit.then_some(orbit_count));
        let is_given =
            matches!(shape, Shape::Mesh { .. }) || (matches!(shape, Shape::Drawing(_)) && style == Style::Solid);
        let count = number(r, !is_given, &shared::COUNT, usual_count)?;
        let is_near = repeat != Repeat::Sky;
        let scale = if is_near { r.get(&shared::SCALE)? } else { Number::from(1.0) };
        let dots = curve.as_ref().map(|it| {
            it.dots(count.constant().or(usual_count).unwrap_or(0.0), usual_rings(it), scale.constant().unwrap_or(1.0))
        });
        let radius = number(r, has_marks, &shared::RADIUS, dots.map(|it| it.radius))?;
        let designed = match [&shared::COUNT, &shared::RADIUS, &shared::SCALE].map(|it| r.default_of(it)) {
            [Some(count), Some(radius), Some(scale)] => Some([count, radius, scale]),
            _ => None,
        };
        let (palette, color_by) = colors(r, shape, fit, curve.is_some() && !is_tunnel)?;
        // The stardust that a sketch suggests is for its dust, and goes if the user makes something else of that.
        let is_redone = curve.as_ref().is_some_and(|curve| !curve.is_dust())
            && [&*shared::FINISH, &*shared::STYLE, &*shared::FIT].iter().any(|it| r.is_given(it));
        let mut stardust = |matters, param, default| -> Result<_> {
            let number = number(r, matters, param, default)?;
            Ok(is_redone.then(|| r.overrule(param, Number::ZERO)).flatten().unwrap_or(number))
        };
        let scatter = stardust(is_near && style.has_dots(), &shared::SCATTER, dots.map(|it| it.scatter))?;
        let turbulence = stardust(is_near, &shared::TURBULENCE, dots.map(|it| it.turbulence))?;
        let is_one_piece = matches!(repeat, Repeat::Stands | Repeat::Tunnel) && !part.pose.is_at_the_eye;
        let disperse = number(r, is_one_piece && style.has_only_dots(), &shared::DISPERSE, None)?;
        let (mut trim, mut head) = (None, Number::ZERO);
        if has_marks && is_one_piece && (shape.is_a_path() || is_an_orbit || style.has_lines()) {
            let ends = [r.get(&shared::START)?, r.get(&shared::END)?];
            head = number(r, placement != DotPlacement::Area, &shared::HEAD, None)?;
            trim = Some(ends).filter(|ends| *ends != [0.0, 1.0].map(Number::from) || head != Number::ZERO);
        }
        let [has_gas, has_dust] = shape.has_gas_and_dust();
        Ok(Self {
            style,
            repeat,
            palette,
            color_by,
            is_fitted,
            has_lens,
            flows: is_an_orbit || (shape.is_a_path() && placement != DotPlacement::Area && style.has_only_dots()),
            is_filled: placement == DotPlacement::Area,
            sparks: number(r, is_an_orbit, &shared::SPARKS, None)?,
            stream,
            sampling,
            axes,
            shrink: is_near && (!has_marks || r.get(&shared::SHRINK)?),
            light: dots.filter(|_| has_marks).map_or(1.0, |it| it.light as f32) * part.light,
            metrics: [count, radius, scale],
            designed,
            rings,
            twist: number(r, is_tunnel, &shared::TWIST, None)?,
            sway: number(r, is_tunnel, &shared::SWAY, None)?,
            scatter,
            turbulence,
            disperse,
            trim,
            head,
            softness: number(r, has_marks && style != Style::Squares, &shared::SOFTNESS, None)?,
            palette_shift: number(r, color_by != ColorBy::File, &shared::PALETTE_SHIFT, None)?,
            variety: number(r, has_marks, &shared::VARIETY, dots.map(|it| it.variety))?,
            twinkle: number(r, has_marks, &shared::TWINKLE, None)?,
            fade: number(r, is_near && repeat != Repeat::Stands, &shared::FADE, has_lens.then_some(1.0))?,
            gas: number(r, has_gas, &shared::GAS, None)?,
            dust: number(r, has_dust, &shared::DUST, None)?,
        })
    }

    /// How its travel, its spin and its flow come to loop. Only loose points can each start again behind a fade.
    pub fn looping(&self, clock: &Clock, points: usize) -> [Looping; 3] {
        if clock.period.is_film {
            return [Looping::Open; 3];
        }
        let (whole, has_song) = (Looping::Rounded { steps: 1.0 }, clock.song.is_some());
        let [travel, spin] = match (self.repeat, &self.rings) {
            (Repeat::Tunnel, _) if has_song => [Looping::Open; 2],
            // One ring looks like any other, so a loop may end on any of them.
            (Repeat::Tunnel, Number::Constant(rings)) => [Looping::Rounded { steps: *rings }, whole],
            (Repeat::Field { .. }, _) => [Looping::Restarts; 2],
            (Repeat::Points, _) if !self.style.has_lines() && self.style != Style::Solid => [Looping::Restarts; 2],
            (Repeat::Tunnel | Repeat::Points | Repeat::Ground, _) => [whole; 2],
            (Repeat::Stands | Repeat::Sky, _) => [Looping::Open, whole],
        };
        // A loop may end with each dot in another's place.
        let flow = if has_song { Looping::Open } else { Looping::Rounded { steps: points.max(1) as f64 } };
        [travel, spin, flow]
    }

    /// What belongs to its layer or to the picture is left neutral.
    pub fn at(&self, part: &Part, fit: &Fit, seed: u64, moment: &Moment) -> Result<PartState> {
        let Self { style, repeat, color_by, is_fitted, flows, stream, sampling, axes, shrink, light, .. } = *self;
        let single = |number: &Number| number.at(moment).map(|value| value as f32);
        let metrics_of = |[count, radius, scale]: &[Number; 3]| -> Result<_> {
            let scale = scale.at(moment)? * f64::from(part.pose.scale);
            Ok(DotMetrics { count: count.at(moment)?, radius: single(radius)?.into(), scale })
        };
        let metrics = metrics_of(&self.metrics)?;
        let tunnel = Tunnel {
            rings: self.rings.at(moment)? as usize,
            twist: self.twist.at(moment)?.to_radians() as f32,
            sway: single(&self.sway)?,
            pivot: if is_fitted && repeat == Repeat::Tunnel { fit.pivot() } else { Vec3::ZERO },
            falloff: self.has_lens.then(|| curve_defaults::falloff(fit)),
        };
        let look = Look {
            substance: Substance::Marks,
            style,
            radius: metrics.radius as f32,
            softness: single(&self.softness)?,
            shrink,
            variety: single(&self.variety)?,
            twinkle: single(&self.twinkle)?,
            fade: single(&self.fade)?,
            palette: self.palette.at(moment).shifted(self.palette_shift.at(moment)?),
            // A sky's palette is for its gas.
            color_by: if repeat == Repeat::Sky { ColorBy::File } else { color_by },
            gain: Vec4::ONE,
            opacity: 1.0,
            trail_gain: 1.0,
            gas: single(&self.gas)?,
            dust: single(&self.dust)?,
            sparks: 1.0,
            head: single(&self.head)?,
            darkest: if matches!(part.shape, Shape::Drawing(_)) { DARKEST } else { 0.0 },
            salt: (seed as u32 ^ stream << 24).wrapping_mul(0x9e37_79b9),
        };
        // Styles that need the same geometry share it.
        let sampled_style = match style {
            Style::Squares => Style::Dots,
            Style::Nodes if !matches!(part.shape, Shape::Drawing(_)) => Style::Lines,
            other => other,
        };
        let dust = if repeat == Repeat::Sky { look.dust } else { 0.0 };
        let sample = Sample {
            count: metrics.count as usize,
            seed,
            stream,
            sampling,
            is_fitted,
            axes,
            style: sampled_style,
            flows,
            dust,
            is_filled: self.is_filled,
            is_trimmed: self.trim.is_some(),
            sparks: self.sparks.at(moment)? as usize,
        };
        part.shape.check_size(&sample)?;

        let coverage = metering::coverage_of_mesh(fit, is_fitted, style, metrics);
        let metered = match (&part.shape, &self.designed) {
            (Shape::Field(_) | Shape::Surface(_), Some(designed)) if repeat == Repeat::Stands => {
                metering::keep_brightness(style, matches!(part.shape, Shape::Field(_)), metrics_of(designed)?, metrics)
            }
            (Shape::Orbit(_), _) => metering::orbit(coverage * metrics.count * tunnel.rings.max(1) as f64),
            (Shape::Curve(_) | Shape::Drawing(_), Some(designed)) if style.has_only_dots() => {
                metering::limit_curve(metrics_of(designed)?, metrics)
            }
            _ => (coverage * f64::from(light)).max(1.0).recip(),
        } as f32;
        let room = if self.has_lens && is_fitted && repeat == Repeat::Tunnel { fit.room_about_pivot() } else { 1.0 };
        let pose = Pose { scale: room * part.pose.scale * single(&self.metrics[2])?, ..part.pose };
        let share = |number: &Number| single(number).map(|share| share.clamp(0.0, 1.0));
        let (scatter, turbulence) = (single(&self.scatter)?, single(&self.turbulence)?);
        let stardust = Stardust { scatter, turbulence, disperse: share(&self.disperse)? };
        let trim =
            self.trim.as_ref().map_or(Ok([0.0, 1.0]), |[start, end]| Ok::<_, Error>([share(start)?, share(end)?]))?;
        let is_dense = coverage >= 1.0 && !style.has_lines();
        let (points, cost) = (part.shape.points_in(&sample), part.shape.cost());
        Ok(PartState { sample, points, cost, pose, tunnel, depth: 1.0, stardust, trim, look, is_dense, light, metered })
    }
}

impl PartState {
    /// Sets its gain. Only light can be brighter than its colour: ink and paint go on thicker.
    pub fn expose(&mut self, exposure: f32, blend: Blend, is_metered: bool) {
        let metered = if is_metered && blend != Blend::Flat { self.metered } else { 1.0 };
        let gain = match (blend, self.look.style) {
            (Blend::Light, _) => Vec4::splat(exposure * self.light * metered).with_w(1.0),
            (_, Style::Solid) => Vec4::splat(exposure).with_w(1.0),
            (Blend::Ink, _) => Vec4::splat(exposure * self.light.sqrt() * metered),
            _ => Vec4::splat(exposure),
        };
        self.look.gain = gain * self.look.opacity;
        // Puffs grow with their shape, and `count` and `radius` leave them alone, so they need no metering.
        self.look.gas /= metered.max(1e-9);
        self.look.sparks /= metered.max(1e-9);
        self.look.head *= exposure * self.look.opacity;
        self.look.darkest *= f32::from(blend == Blend::Light);
    }
}

fn colors(r: &mut Resolver, shape: &Shape, fit: &Fit, is_standing_curve: bool) -> Result<(Keys<Palette>, ColorBy)> {
    let palette = r.get(&shared::PALETTE)?;
    if matches!(shape, Shape::Sky) {
        return Ok((palette, ColorBy::Along));
    }
    let usual = if shape.colors().is_empty() { ColorBy::Depth } else { ColorBy::File };
    match r
        .get_or(&shared::COLOR_BY, if is_standing_curve && usual != ColorBy::File { ColorBy::Along } else { usual })?
    {
        ColorBy::File if usual != ColorBy::File => {
            Err(Error::usage("color_by=file: this shape has no colours of its own"))
        }
        ColorBy::Along if fit.is_closed => Ok((palette.map(Palette::closed), ColorBy::Along)),
        color_by => Ok((palette, color_by)),
    }
}

/// A shared number, or 0 if it does not matter. `default` is one that was worked out from other values.
fn number(r: &mut Resolver, matters: bool, param: &'static Param<Number>, default: Option<f64>) -> Result<Number> {
    match default {
        _ if !matters => Ok(Number::ZERO),
        Some(default) => r.get_or(param, default),
        None => r.get(param),
    }
}
