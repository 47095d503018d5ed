//! The defaults that make any curve look good, from its length in its own widths.

use crate::parameter::shared::{Finish, Style};
use crate::scene::Fit;

/// The lens, the length and the pace of a tunnel that is not plain beads. Its rings are far enough apart for one to
/// stand out, and near enough for one always to be whole and sharp.
pub(super) const FOV: f64 = 700.0;
pub(super) const APERTURE: f64 = 15.0;
pub(super) const DEPTH: f64 = 2400.0;
pub(super) const SPEED: f64 = 200.0;
const RINGS: f64 = 6.0;
/// A curve of more widths than this covers its area, so it gets fewer rings.
const INTRICATE: f64 = 100.0;

pub(super) struct CurveDefaults {
    pub rings: f64,
    /// With as many rings as that.
    count: f64,
    /// The curve's length, in its own widths and in units.
    widths: f64,
    units: f64,
    finish: Finish,
    style: Style,
    placement: DotPlacement,
    /// In square units.
    area: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DotPlacement {
    Curve,
    /// Those of a drawing, which must keep its corners.
    Outlines,
    Area,
}

/// The more intricate a curve is, the more the rings behind the first would tangle with it.
pub(super) fn falloff(fit: &Fit) -> f32 {
    (0.75 * fit.length.ln()).clamp(0.8, 2.8) as f32
}

/// Those that follow its `count`.
#[derive(Clone, Copy)]
pub(super) struct DotDefaults {
    pub radius: f64,
    pub scatter: f64,
    pub turbulence: f64,
    pub variety: f64,
    pub light: f64,
}

impl CurveDefaults {
    /// A short curve becomes many rings. An intricate one stays legible only as a few.
    pub fn of(fit: &Fit, finish: Finish, style: Style, placement: DotPlacement) -> Self {
        let rings = match finish {
            Finish::Dust if fit.length > INTRICATE => 4.0,
            Finish::Dust => RINGS,
            Finish::Pearls => (20.0 / fit.length.sqrt()).round().clamp(5.0, 10.0),
            Finish::Beads => (120.0 / fit.length).round().clamp(4.0, 36.0),
        };
        let mut curve = Self {
            rings,
            count: 0.0,
            widths: fit.length,
            units: fit.units(),
            finish,
            style,
            placement,
            area: fit.area,
        };
        let count = match style {
            Style::Lines => curve.units / 3.0,
            Style::Nodes => curve.units / (6.0 * curve.spacing()),
            _ if placement == DotPlacement::Area && finish == Finish::Dust => (fit.area / 14.0).clamp(6000.0, 30_000.0),
            _ if placement == DotPlacement::Area => fit.area / curve.spacing().powi(2),
            _ if finish == Finish::Dust => (6500.0 * fit.length.powf(0.2)).max(curve.units / 3.0),
            _ => curve.units / curve.spacing(),
        };
        curve.count = count.round().clamp(64.0, 200_000.0);
        curve
    }

    /// Fewer rings of dust can each be finer. Many would be a fog, so they get few enough dots to be beads.
    pub fn count(&self, rings: f64) -> f64 {
        let factor = (self.rings / rings).clamp(1.0, 4.0) * (10.0 / rings).min(1.0).powf(1.5);
        let beads = (self.units / self.spacing()).clamp(64.0, self.count);
        if self.is_dust() { (self.count * factor).max(beads).round() } else { self.count }
    }

    /// Few dots are beads right on the curve, whatever its finish. It takes many to make dust.
    pub fn dots(&self, count: f64, rings: f64, scale: f64) -> DotDefaults {
        let light = (16.0 / self.widths.sqrt()).clamp(0.8, 4.5);
        let (radius, light) = match (self.style, self.finish) {
            (Style::Lines | Style::Nodes, _) => (0.9, light * 0.7),
            (_, Finish::Pearls) => (self.spacing() / 4.2, (1.3 * light).max(3.0)),
            _ => (0.6 + self.spacing() / 7.0, light),
        };
        let dusty = if self.is_dust() { (2.0 * count / self.count - 0.4).clamp(0.0, 1.0) } else { 0.0 };
        // The longer a curve is, the closer its turns lie, and the less its dust may stray.
        let room = (22.0 / self.widths.powf(0.9)).min(7.0) * scale.min(1.5);
        let spacing = self.units / self.count.max(self.count(rings));
        let dust_light = 4.5 * spacing * (0.55 + 0.6 * room / scale.min(1.5)) / self.widths.powf(0.2);
        let (room, stir, dust_light) = match self.placement {
            // Its dots all lie in one place.
            _ if self.units == 0.0 => (room, 0.0, light),
            DotPlacement::Curve => (room, 1.7, dust_light),
            DotPlacement::Outlines => (room / 2.0, 0.0, 0.85 * dust_light),
            DotPlacement::Area => (room / 2.0, 0.0, 0.42 * spacing * self.area / self.units),
        };
        let mix = |beads: f64, dust: f64| beads + (dust - beads) * dusty;
        let rounded = |value: f64| (value * 100.0).round() / 100.0;
        DotDefaults {
            radius: rounded(mix(radius, 0.9)),
            scatter: rounded(mix(0.0, room)),
            turbulence: rounded(mix(0.0, stir * room)),
            variety: rounded(mix(0.0, if self.placement == DotPlacement::Area { 0.7 } else { 0.9 })),
            light: mix(light, dust_light),
        }
    }

    pub fn is_dust(&self) -> bool {
        self.finish == Finish::Dust && !self.style.has_lines()
    }

    /// From one bead or pearl to the next, in units.
    fn spacing(&self) -> f64 {
        match self.finish {
            Finish::Pearls => (20.0 / self.widths.sqrt()).clamp(4.5, 12.0),
            _ => (17.0 / self.widths.sqrt()).clamp(2.0, 9.0),
        }
    }
}
