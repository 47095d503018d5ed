//! How many straight pieces it takes to follow what a part does in some seconds.

use std::f64::consts::TAU;

use glam::Vec3;

use crate::frame::{FrameLayer, Look, Snapshot};
use crate::parameter::shared::Style;
use crate::scene::{HALF_SIZE, Repeat};

/// The shares of those seconds at which it is probed. They are uneven, so that no wave keeps in step with them.
pub(super) const PROBES: [f64; 7] = [0.11, 0.27, 0.41, 0.53, 0.69, 0.87, 1.0];

/// The units by which a piece may stray from the true path.
const TOLERANCE: f64 = 0.4;
/// The most that one piece may turn, in radians; flow, in laps; and morph, in seconds.
const TURN: f64 = TAU / 90.0;
const LAPS: f64 = 1.0 / 300.0;
const MORPH: f64 = 0.04;
/// The same for `disperse` and `end`.
const KEYED: f64 = 0.01;
/// A streak has one width and one brightness, so one may cover no more than this share of `fov`.
const TRAVEL: f64 = 0.1;

/// The most pieces, and the most points that may be projected for them all.
const MOST: f64 = 180.0;
const MOST_POINTS: f64 = 1e7;
/// The same for a shape that must be sampled again for each.
const MOST_MORPHS: f64 = 24.0;
const MOST_MORPHED_POINTS: f64 = 2e6;

/// The seconds, and what else happens in them.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub seconds: f64,
    /// Those of the slowest eddy.
    pub slow_cycles: f64,
    pub morphs: bool,
}

pub(super) fn in_trail(layer: &FrameLayer, probes: &[(Snapshot, Look)], span: Span) -> u32 {
    bounded(for_the_path(layer, probes, span), layer, span.morphs)
}

/// Under a shutter, changes of light and size count too.
pub(super) fn in_shutter(layer: &FrameLayer, probes: &[(Snapshot, Look)], span: Span) -> u32 {
    let (now, (first, first_look)) = (&layer.now, &probes[PROBES.len() - 1]);
    let brightest = probes.iter().map(|(_, look)| look.gain.x).fold(layer.look.gain.x.max(1e-9), f32::max);
    // In units, as if a tenth of the light were one.
    let light = |_: &Snapshot, look: &Look| [Vec3::new(10.0 * look.gain.x / brightest, look.radius, 0.0)];
    let colors = [0, 128, 255].map(|step| layer.look.palette.step(step).distance(first_look.palette.step(step)));
    let blur = (now.viewpoint.lens.aperture - first.viewpoint.lens.aperture).abs()
        + now.viewpoint.lens.aperture * (now.viewpoint.lens.focus - first.viewpoint.lens.focus).abs()
            / now.viewpoint.lens.fov;
    let changes =
        [8.0 * colors.into_iter().fold(0.0, f32::max), blur / 2.0, (layer.look.radius - first_look.radius).abs()];
    let travel = if layer.repeat == Repeat::Stands { 0.0 } else { (now.travel.done - first.travel.done).abs() };
    let pieces = for_the_path(layer, probes, span)
        .max(for_a_curve(layer, probes, light))
        .max(changes.into_iter().fold(0.0, f32::max).into())
        .max(travel * f64::from(now.depth / now.viewpoint.lens.fov) / TRAVEL);
    bounded(pieces, layer, span.morphs)
}

fn for_the_path(layer: &FrameLayer, probes: &[(Snapshot, Look)], span: Span) -> f64 {
    let Span { seconds, morphs, .. } = span;
    let (now, first) = (&layer.now, &probes[PROBES.len() - 1].0);
    // The way there and back, if it turns round.
    let covered = |done: fn(&Snapshot) -> f64| {
        let before = [now].into_iter().chain(probes.iter().map(|(snapshot, _)| snapshot));
        before.zip(probes).map(|(later, (earlier, _))| (done(later) - done(earlier)).abs()).sum::<f64>()
    };
    let lengths = covered(|it| it.travel.done);
    let winding = if now.tunnel.sway == 0.0 { 0.0 } else { 3.0 * lengths + seconds / 2.0 };
    let turn = TAU * covered(|it| it.spin.done) + f64::from(now.tunnel.twist.abs()) * lengths + winding;
    let eddies =
        (span.slow_cycles + lengths) * 10.0 * f64::from(now.stardust.turbulence.max(first.stardust.turbulence)).sqrt();
    // An orbit winds round many times in a lap.
    let windings = now
        .geometry
        .sparks
        .as_ref()
        .and_then(|sparks| Some(sparks.track.as_ref()?.points(&sparks.points).len() as f64 * LAPS / 3.0));
    let laps = covered(|it| it.flow.done) * windings.unwrap_or(now.geometry.track.is_some().into());
    // Dispersing dots, and the head of a path, follow curves however evenly their values change.
    let keyed = (now.stardust.disperse - first.stardust.disperse).abs()
        + (now.trim[1] - first.trim[1]).abs() * layer.look.head.min(1.0);
    let rates =
        [turn / TURN, eddies, f64::from(keyed) / KEYED, laps / LAPS, if morphs { seconds / MORPH } else { 0.0 }];
    let pieces = rates.into_iter().fold(for_a_curve(layer, probes, |snapshot, _| landmarks(snapshot)), f64::max);
    // Two straight motions at once, such as a pan and a flight, make a straight one. A zoom and a flight do not.
    pieces.max(f64::from((now.viewpoint.lens.fov / first.viewpoint.lens.fov).ln().abs()) * 20.0)
}

/// How far the values that move points differ between two snapshots, in units.
pub(super) fn distance(a: &Snapshot, b: &Snapshot) -> f32 {
    landmarks(a).into_iter().zip(landmarks(b)).map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
}

/// Places that move with every value that moves the points, in units.
fn landmarks(Snapshot { viewpoint, pose, tunnel, stardust, trim, .. }: &Snapshot) -> [Vec3; 7] {
    let size = HALF_SIZE as f32;
    let [x, y, z] = Vec3::AXES.map(|axis| {
        let far = pose.rotation * axis * 2.0 * size * pose.scale.max(1.0);
        viewpoint.look * (viewpoint.orbit * (far + pose.offset) - viewpoint.position + Vec3::Z * viewpoint.lens.fov)
    });
    [
        x,
        y,
        z,
        viewpoint.center.extend(viewpoint.lens.fov),
        Vec3::new(tunnel.twist * size, tunnel.sway, pose.scale * size),
        Vec3::new(stardust.scatter, stardust.turbulence, viewpoint.lens.base * size),
        Vec3::new(trim[0], trim[1], stardust.disperse) * size,
    ]
}

/// A curve strays from its chords by the inverse square of their number.
fn for_a_curve<const N: usize>(
    layer: &FrameLayer,
    probes: &[(Snapshot, Look)],
    places: impl Fn(&Snapshot, &Look) -> [Vec3; N],
) -> f64 {
    let (first, first_look) = &probes[PROBES.len() - 1];
    let (to, from) = (places(&layer.now, &layer.look), places(first, first_look));
    let strays = probes.iter().zip(PROBES).flat_map(|((snapshot, look), share)| {
        let found = places(snapshot, look);
        (0..N).map(move |it| found[it].distance(to[it].lerp(from[it], share as f32)))
    });
    (f64::from(strays.fold(0.0, f32::max)) / TOLERANCE).sqrt()
}

fn bounded(pieces: f64, layer: &FrameLayer, morphs: bool) -> u32 {
    let geometry = &layer.now.geometry;
    let puffs: usize = [&geometry.gas, &geometry.dust].into_iter().flatten().map(|puffs| 4 * puffs.points.len()).sum();
    let weight = if layer.look.style == Style::Solid { 16 } else { 1 };
    let mut most = MOST.min(MOST_POINTS / (weight * layer.points() + puffs) as f64);
    if morphs {
        most = most.min(MOST_MORPHS).min(MOST_MORPHED_POINTS / (geometry.points.len() + puffs) as f64);
    }
    pieces.ceil().min(most).max(1.0) as u32
}
