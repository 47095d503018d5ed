//! Repeats a tile until it fills the view, which is what makes a field endless.
//!
//! The copies are fixed in the layer's own space, so another frame, lens or angle reveals and crops stars, and never
//! deals new ones.

use glam::{Affine3A, DVec3, Vec3, Vec4};

use super::placement::z_row;
use super::{Placement, Progress, Shot, Subject, Viewport};
use crate::scene::{Flow, TILE};

/// The far end draws in rather than show more tiles than this.
const MOST_TILES: f32 = 12.0;
/// The most copies along one axis, for the views in which drawing in does not help.
const MOST_COPIES: f64 = 8.0;

/// How a layer repeats along one axis.
#[derive(Clone, Copy)]
struct Axis {
    stretch: f32,
    shift: f32,
    wrap: f32,
    /// A wrapped coordinate is multiplied by this, and moved by `origin` and a whole number of periods.
    scale: f32,
    origin: f64,
    period: f64,
    copies: u32,
}

impl Axis {
    fn single(scale: f32) -> Self {
        Self { stretch: 1.0, shift: 0.0, wrap: 0.0, scale, origin: 0.0, period: 0.0, copies: 1 }
    }

    /// Each point wraps alone, into as few periods as cover the window.
    fn wrapped(scale: f32, period: f64, moved: f64, [low, high]: [f64; 2]) -> Self {
        let copies = ((high - low) / period - 1e-3).ceil().clamp(1.0, MOST_COPIES);
        let origin = low.midpoint(high) - copies * period / 2.0;
        let (stretch, shift) = ((f64::from(scale) / period) as f32, ((moved - origin) / period).rem_euclid(1.0) as f32);
        Self { stretch, shift, wrap: 1.0, scale: period as f32, origin, period, copies: copies as u32 }
    }

    /// Points that lines or faces join must stay together, so whole copies are laid end to end.
    fn laid(scale: f32, period: f64, moved: f64, [low, high]: [f64; 2], bounds: [f32; 2]) -> Self {
        let [from, to] = bounds.map(|bound| f64::from(bound * scale) + moved);
        let (first, last) = (((low - to) / period).ceil(), ((high - from) / period).floor());
        let copies = (last - first + 1.0).clamp(0.0, MOST_COPIES);
        let origin = moved + ((first + last + 1.0 - copies) / 2.0).round() * period;
        Self { origin, period, copies: copies as u32, ..Self::single(scale) }
    }
}

pub(super) fn place(shot: &Shot, subject: &Subject, viewport: &Viewport) -> Vec<Placement> {
    let (travel, spin) = (subject.travel, subject.spin);
    let overshoot = [travel.overshoot(1.0), spin.overshoot(1.0)];
    if overshoot == [0.0; 2] {
        return copies(shot, subject, viewport, travel, spin);
    }
    // The loop does not end with the field where it began, so each point is set back by the difference at a moment
    // of its own. Those that have had their moment are one field, and those that have not are another.
    let waiting = (shot.phase + 1.0, travel, spin);
    let restarted = (shot.phase, travel.less(overshoot[0]), spin.less(overshoot[1]));
    let aged = |(age, travel, spin): (f64, _, _)| {
        copies(shot, subject, viewport, travel, spin)
            .into_iter()
            .map(move |copy| Placement { age: Some(age as f32), ..copy })
    };
    [waiting, restarted].into_iter().flat_map(aged).collect()
}

fn copies(shot: &Shot, subject: &Subject, viewport: &Viewport, travel: Progress, spin: Progress) -> Vec<Placement> {
    let (fov, depth, scale) = (shot.lens.fov, f64::from(shot.depth), subject.pose.scale);
    let view = shot.view_of(subject) * subject.spun(spin.done);
    let earlier = shot.view_of(subject)
        * subject.spun(spin.done - spin.lately)
        * Affine3A::from_translation(Vec3::Z * (travel.lately * depth) as f32);

    // A tiled layer ends at a distance from the eye. Any other is a box of its own, which turns with the scene.
    let tiled = matches!(subject.flow, Flow::Field { tiled: true } | Flow::Ground);
    let length = if tiled { reach(shot, viewport, scale) } else { shot.depth };
    let ([low, high], z_of) = match tiled {
        true => (window(shot, viewport, length, &view.inverse()), z_row(&view)),
        false => ([0.0, depth].map(|z| DVec3::Z * (z - f64::from(fov))), Vec4::Z),
    };
    let deep = (z_of + Vec4::W * fov) / length;

    let joined = !subject.geometry.paths.is_empty() || !subject.geometry.triangles.is_empty();
    let repeating = |axis: usize, scale: f32, period: f64, moved: f64| match joined {
        true => Axis::laid(scale, period, moved, [low[axis], high[axis]], subject.geometry.bounds.map(|end| end[axis])),
        false => Axis::wrapped(scale, period, moved, [low[axis], high[axis]]),
    };
    let sideways = |axis: usize, repeats: bool| match repeats {
        true => repeating(axis, scale, f64::from(TILE[axis] * scale), 0.0),
        false => Axis::single(scale),
    };
    let z_scale = if subject.flow == Flow::Points { scale } else { shot.depth / TILE.z };
    let axes = [
        sideways(0, tiled),
        sideways(1, tiled && subject.flow != Flow::Ground),
        repeating(2, z_scale, depth, -travel.done.rem_euclid(1.0) * depth),
    ];

    let vector = |part: fn(Axis) -> f32| Vec3::from(axes.map(part));
    let [across, up, away] = axes.map(|axis| axis.copies);
    let cells = (0..away).flat_map(|z| (0..up).flat_map(move |y| (0..across).map(move |x| [x, y, z])));
    cells
        .map(|cell| {
            let corner = [0, 1, 2].map(|axis| (axes[axis].origin + axes[axis].period * f64::from(cell[axis])) as f32);
            let unwrap = Affine3A::from_translation(corner.into()) * Affine3A::from_scale(vector(|axis| axis.scale));
            let deep = (deep.truncate() * vector(|axis| axis.scale)).extend(deep.dot(Vec3::from(corner).extend(1.0)));
            Placement {
                stretch: vector(|axis| axis.stretch),
                shift: vector(|axis| axis.shift),
                wrap: vector(|axis| axis.wrap),
                fade: shot.fade_of(subject, length),
                ..Placement::rigid(view * unwrap, earlier * unwrap, deep)
            }
        })
        .collect()
}

/// How far from the eye a tiled layer is seen: its depth, unless that would take too many tiles.
fn reach(shot: &Shot, viewport: &Viewport, scale: f32) -> f32 {
    let [low, high] = viewport.corners();
    let tiles = (high - low) / (TILE.truncate() * scale);
    let smallest = (tiles.element_product() / MOST_TILES).sqrt().max(tiles.max_element() / MOST_COPIES as f32);
    (shot.lens.depth_of(smallest) + shot.lens.fov).clamp(shot.depth / 1000.0, shot.depth)
}

/// A box in the layer's space around all that is in view.
fn window(shot: &Shot, viewport: &Viewport, length: f32, to_layer: &Affine3A) -> [DVec3; 2] {
    let corners = viewport.corners();
    (0..8).fold([DVec3::MAX, DVec3::MIN], |[low, high], bits| {
        let z = length * (bits >> 2) as f32 - shot.lens.fov;
        let scale = shot.lens.scale(z).max(1e-6);
        let corner = Vec3::new(corners[bits & 1].x / scale, corners[bits >> 1 & 1].y / scale, z);
        let corner = to_layer.transform_point3(corner).as_dvec3();
        [low.min(corner), high.max(corner)]
    })
}
