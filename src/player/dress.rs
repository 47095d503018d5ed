//! One layer's values for shape and colour.

use glam::{Mat3, Vec3, Vec4};

use super::metering::{self, Grain};
use super::odometer::Closure;
use crate::camera::{Look, Tunnel};
use crate::error::{Error, Result};
use crate::limits;
use crate::recipe::Params;
use crate::recipe::shared::{self, ColorBy, Sampling, Style};
use crate::scene::{Flow, Layer, Sample, Shape, Survey};

/// How a layer is sampled and drawn.
#[derive(Clone)]
pub(super) struct Dress {
    pub sample: Sample,
    pub flow: Flow,
    pub tunnel: Tunnel,
    pub scale: f32,
    pub look: Look,
    /// A factor on its light, where light is added.
    pub light: f32,
    /// A further factor on it, from how densely its marks lie.
    pub metered: f32,
    /// Whether its marks leave no gaps between them.
    pub is_dense: bool,
    /// The places that a tunnel has along its length, where one ring looks like any other.
    places: f64,
}

/// The defaults that make any curve look good, from its length in its own widths.
struct Tailoring {
    rings: f64,
    /// Units from one dot to the next.
    spacing: f64,
    radius: f64,
    light: f64,
}

impl Tailoring {
    /// A short curve becomes many rings of beads. An intricate one stays legible only as a few rings of fine thread.
    fn of(length: f64, style: Style) -> Self {
        let beads = (17.0 / length.sqrt()).clamp(2.0, 9.0);
        let light = (16.0 / length.sqrt()).clamp(0.8, 4.5);
        let rings = (120.0 / length).round().clamp(4.0, 36.0);
        match style {
            Style::Lines => Self { rings, spacing: 3.0, radius: 0.9, light: light * 0.7 },
            Style::Nodes => Self { rings, spacing: 6.0 * beads, radius: 0.9, light: light * 0.7 },
            _ => Self { rings, spacing: beads, radius: 0.6 + beads / 7.0, light },
        }
    }
}

impl Dress {
    /// How its travel and its spin come to loop. Only loose points can each start again behind a fade.
    pub fn closures(&self, has_song: bool) -> [Closure; 2] {
        let whole = Closure::Rounded { steps: 1.0 };
        match self.flow {
            Flow::Rings if has_song => [Closure::Open; 2],
            Flow::Rings => [Closure::Rounded { steps: self.places }, whole],
            Flow::Field { .. } => [Closure::Restarts; 2],
            Flow::Points if self.sample.style == Style::Dots => [Closure::Restarts; 2],
            Flow::Points | Flow::Ground => [whole; 2],
            Flow::Stands => [Closure::Open, whole],
        }
    }

    /// Reads only what matters to this layer, so that the rest can be hidden.
    pub fn read(p: &mut Params, layer: &Layer, survey: &Survey, number: u32, seed: u64, axes: Mat3) -> Self {
        let style = p.option(&shared::STYLE);
        layer.shape.check(style).unwrap_or_else(|error| p.fail(error));
        let fit = !matches!(layer.shape, Shape::Field(_) | Shape::Terrain(_)) && p.is_on(&shared::FIT);

        let (mut flow, mut tunnel, mut sampling) = (layer.shape.flow(), Tunnel::default(), Sampling::Even);
        let (mut count, mut radius, mut light) = (shared::COUNT.clone(), shared::RADIUS.clone(), 1.0);
        let mut places = 1.0;
        let mut color_by = shared::COLOR_BY.or(if layer.shape.is_colored() { "file" } else { "depth" });
        if flow == Flow::Rings {
            let tailoring = Tailoring::of(survey.length, style);
            count = count.or((survey.units() / tailoring.spacing).round().clamp(64.0, 200_000.0));
            (radius, light) = (radius.or(format!("{:.2}", tailoring.radius)), tailoring.light as f32);
            sampling = p.option(&shared::SAMPLING);
            let (rings, animation) = p.animated_number(&shared::RINGS.or(tailoring.rings));
            tunnel.rings = rings as usize;
            places = if animation.is_none() { rings.max(1.0) } else { 1.0 };
            // A tunnel whose rings only pass through none stays a tunnel.
            if tunnel.rings == 0 && animation.is_none() {
                (flow, color_by) = (Flow::Stands, color_by.or("along"));
            } else {
                tunnel.twist = p.number(&shared::TWIST).to_radians() as f32;
                tunnel.sway = p.number(&shared::SWAY) as f32;
                tunnel.pivot = if fit { survey.pivot() } else { Vec3::ZERO };
            }
        }
        let count = if matches!(layer.shape, Shape::Mesh(..)) { 0 } else { p.number(&count) as usize };

        // Faces have no radius, and do not twinkle.
        let mut of_marks = |declaration| if style == Style::Solid { 0.0 } else { p.number(declaration) as f32 };
        let mut look = Look {
            style,
            radius: of_marks(&radius),
            variety: of_marks(&shared::VARIETY),
            twinkle: of_marks(&shared::TWINKLE),
            shrink: style == Style::Solid || p.is_on(&shared::SHRINK),
            fade: if flow == Flow::Stands { 0.0 } else { p.number(&shared::FADE) as f32 },
            palette: p.parsed(&shared::PALETTE),
            color_by: p.option(&color_by),
            gain: Vec4::ONE,
            trail_gain: 1.0,
            salt: (seed as u32 ^ number << 24).wrapping_mul(0x9e37_79b9),
        };
        if look.color_by == ColorBy::File && !layer.shape.is_colored() {
            p.fail(Error::usage("color_by=file: this shape has no colours of its own"));
        }
        if look.color_by == ColorBy::Along && survey.is_closed {
            look.palette = look.palette.closed();
        }

        // Styles that need the same geometry share it.
        let style = match style {
            Style::Squares => Style::Dots,
            Style::Nodes => Style::Lines,
            other => other,
        };
        let sample = Sample { count, seed, layer: number, sampling, fit, axes, style };
        layer.shape.check_size(&sample).unwrap_or_else(|error| p.fail(error));
        check_work(count, tunnel.rings, look.style, look.radius.into()).unwrap_or_else(|error| p.fail(error));

        let (scale, light) = (p.number(&shared::SCALE), light * layer.light);
        let own_scale = f64::from(layer.pose.scale);
        let grain = Grain { count: count as f64, radius: look.radius.into(), scale: scale * own_scale };
        let coverage = metering::coverage_of_mesh(survey, fit, look.style, grain);
        let metered =
            match (&layer.shape, [&shared::COUNT, &shared::RADIUS, &shared::SCALE].map(|it| p.default_number(it))) {
                (Shape::Field(_) | Shape::Surface(_), [Some(count), Some(radius), Some(scale)])
                    if flow == Flow::Stands =>
                {
                    let designed = Grain { count, radius, scale: scale * own_scale };
                    metering::keep_brightness(look.style, matches!(layer.shape, Shape::Field(_)), designed, grain)
                }
                _ => (coverage * f64::from(light)).recip().min(1.0),
            } as f32;
        let is_dense = coverage >= 1.0 && !look.style.has_lines();
        Self { sample, flow, tunnel, scale: scale as f32, look, light, metered, is_dense, places }
    }
}

/// Refuses values that are each within their limits, and too much together.
pub(super) fn check_work(count: usize, rings: usize, style: Style, radius: f64) -> Result<()> {
    let points = count.saturating_mul(rings.max(1));
    let excess = if points > limits::POINTS {
        format!("count × rings is {points}, and a layer may have {} points at most", limits::POINTS)
    } else if !matches!(style, Style::Dots | Style::Squares) && count > limits::JOINED {
        format!("count={count}: lines or faces may join {} points at most", limits::JOINED)
    } else if points as f64 * radius * radius > limits::COVER {
        format!(
            "{points} points of radius {radius} are too much to draw: points × radius² may be {:e} at most",
            limits::COVER
        )
    } else {
        return Ok(());
    };
    Err(Error::usage(excess))
}
