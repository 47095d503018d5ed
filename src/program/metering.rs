//! Sets a layer's light by how densely its marks lie, as a camera's meter would.
//!
//! Light adds up, so marks that lie many deep burn to white. These are estimates of that depth, the coverage, which
//! take no drawing and change smoothly with every value.

use std::f64::consts::{PI, TAU};

use crate::frame::{Frame, FrameLayer, Snapshot};
use crate::parameter::shared::Style;
use crate::scene::{Fit, HALF_SIZE, Repeat, TILE};

/// The coverage below which a cloud is seen as single stars, and no longer as a haze.
const SPARSE: f64 = 0.05;
/// The coverage of trails up to which they keep all their light.
const CLEAR_TRAILS: f64 = 0.12;

/// Trails that lie deeper leave no gaps, so their sum must be darker still for the sky to look black.
const DARKENING: f64 = 1.35;
/// A magnified cloud gets only this power of the light that it has lost, since its single stars now stand out too.
const RESTORING: f64 = 0.75;

/// How many times the light that it was designed with a curve may gather.
const CURVE_HEADROOM: f64 = 3.0;

/// The light of an attractor's typical place.
const ORBIT_LIGHT: f64 = 0.52;

/// What a shape's coverage follows.
#[derive(Clone, Copy)]
pub(super) struct DotMetrics {
    pub count: f64,
    pub radius: f64,
    pub scale: f64,
}

/// How many marks deep a mesh is drawn, around a typical point.
pub(super) fn coverage_of_mesh(
    fit: &Fit,
    is_fitted: bool,
    style: Style,
    DotMetrics { radius, scale, .. }: DotMetrics,
) -> f64 {
    let density = fit.density(is_fitted, scale);
    match style {
        Style::Dots => density.points * PI * radius * radius,
        Style::Squares => density.points * 4.0 * radius * radius,
        // A web of lines shows its form only while it is well short of a solid colour, so it counts double.
        Style::Lines | Style::Nodes => 2.0 * density.edges * 2.0 * radius,
        Style::Solid => 0.0,
    }
}

/// The factor on the light that keeps a cloud or a surface about as bright as its sketch made it.
pub(super) fn keep_brightness(style: Style, is_cloud: bool, designed: DotMetrics, now: DotMetrics) -> f64 {
    let [designed, now] = [designed, now].map(|DotMetrics { count, radius, scale }| {
        let dots = count * (radius / (scale * HALF_SIZE)).powi(2);
        if style.has_lines() { dots.sqrt() } else { dots }
    });
    // It may grow to twice its brightness, so that more points still look like more.
    let most = 2.0 * designed.max(SPARSE) / now;
    let restored = if is_cloud { (designed / now.max(SPARSE)).max(1.0).powf(RESTORING) } else { 1.0 };
    restored.min(most)
}

/// The factor on the light that keeps a curve of many or large dots from burning white.
pub(super) fn limit_curve(designed: DotMetrics, now: DotMetrics) -> f64 {
    let [designed, now] = [designed, now].map(|DotMetrics { count, radius, scale }| count * radius * radius / scale);
    if designed > 0.0 { (CURVE_HEADROOM * designed / now).min(1.0) } else { 1.0 }
}

/// The factor on the light that gives an attractor's typical place the same brightness, however many points it has.
pub(super) fn orbit(coverage: f64) -> f64 {
    ORBIT_LIGHT / (coverage + SPARSE)
}

/// Dims the trails of each layer that has so many, or such long ones, that they would wash the picture out.
pub(super) fn dim_trails(frame: &mut Frame) {
    for layer in &mut frame.layers {
        let Some(end) = layer.trail.last() else { continue };
        let coverage = coverage_of_trails(layer, end);
        layer.look.trail_gain *= (CLEAR_TRAILS / coverage).min(1.0).powf(DARKENING) as f32;
    }
}

fn coverage_of_trails(layer: &FrameLayer, end: &Snapshot) -> f64 {
    let FrameLayer { repeat, look, now: Snapshot { viewpoint, geometry, pose, depth, travel, spin, .. }, .. } = layer;
    let (depth, fov) = (f64::from(*depth), f64::from(viewpoint.lens.fov));
    let (scale, frame) = (f64::from(pose.scale), 1920.0 * 1080.0);
    let reach = 0.8 * scale * f64::from(geometry.reach).min(HALF_SIZE);
    // A typical point's distance from the axis, and the area in units that the points share as they are seen.
    let (arm, area) = match repeat {
        Repeat::Field { .. } | Repeat::Ground => (900.0, f64::from(TILE.x * TILE.y) * scale * scale),
        Repeat::Tunnel | Repeat::Points => (reach, frame * (depth / fov).max(1.0) / 8.0),
        Repeat::Stands => (reach, frame / 2.0),
        // Its stars are many, but nearly all are too faint to leave a trail that shows.
        Repeat::Sky => (900.0, 300.0 * frame),
    };
    // Only about this much of the travel is across the line of sight.
    let across = if *repeat == Repeat::Stands { 0.0 } else { 0.6 * (travel.done - end.travel.done) * depth };
    let turned = |at: &Snapshot| at.viewpoint.look * at.viewpoint.orbit * at.pose.rotation;
    let steps = [&layer.now].into_iter().chain(&layer.trail).zip(&layer.trail);
    let orbit: f32 =
        steps.map(|(a, b)| if turned(a) == turned(b) { 0.0 } else { turned(a).angle_between(turned(b)) }).sum();
    let length = across.hypot((TAU * (spin.done - end.spin.done).abs() + f64::from(orbit)) * arm);
    // Both its width and its light taper, which leaves a third of a plain line's.
    layer.points() as f64 * length * 2.0 * f64::from(look.radius) / 3.0 / area
}
