//! Scrolls and wraps: where each copy of a layer stands at this moment.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

use super::{Shot, Subject, Viewport, lattice};
use crate::scene::Flow;

/// The share of a loop in which a star fades out before its own clock starts again, and back in after.
pub(crate) const RESTART: f32 = 0.1;

/// A trail bends at each of so many degrees that its dot has turned, and at most so often.
const BEND: f64 = 8.0;
const MOST_BENDS: f64 = 180.0;

/// One copy of a layer's geometry: a tile of a field, a ring of a tunnel, or a solid.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    /// A point is multiplied by `stretch`, moved by `shift`, and wrapped into 0 to 1 on each axis where `wrap` is 1.
    pub stretch: Vec3,
    pub shift: Vec3,
    pub wrap: Vec3,
    /// If tiles are to differ: what takes a wrapped x and y to their place in the field, counted in tiles.
    pub tile: Option<Vec2>,
    /// Takes a wrapped point to the camera's space.
    pub now: Affine3A,
    /// The same when the shutter opened. It takes the same wrapped point, so no streak crosses the field.
    pub opened: Affine3A,
    /// The same at each bend of a trail, and at its end.
    pub trail: Vec<Affine3A>,
    /// The dot product of this and a wrapped point is how deep that is in the field, from 0 at the eye to 1.
    pub deep: Vec4,
    /// Without it, the layer has no ends.
    pub fade: Option<Fade>,
    /// If each point runs on a clock of its own: the age, in loops, of one that started at phase 0.
    pub age: Option<f32>,
}

/// How steeply the light rises from the two ends of the field, and in units from the eye's plane, which a thick ring or
/// a tunnel seen from the side reaches before its end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fade {
    pub near: f32,
    pub far: f32,
    pub eye: f32,
}

/// Every copy of a layer that may be in view.
pub(super) fn place(shot: &Shot, subject: &Subject, viewport: &Viewport) -> Vec<Placement> {
    match subject.flow {
        Flow::Stands => vec![standing(shot, subject)],
        Flow::Rings => (0..subject.tunnel.rings).map(|ring| tunnel_ring(shot, subject, ring)).collect(),
        Flow::Field { .. } | Flow::Points | Flow::Ground => lattice::place(shot, subject, viewport),
    }
}

impl Placement {
    /// `transform` gives where a copy was, so many lengths of the field and so many turns ago.
    pub(super) fn rigid(shot: &Shot, subject: &Subject, transform: impl Fn(f64, f64) -> Affine3A, deep: Vec4) -> Self {
        let Subject { travel, spin, .. } = subject;
        let (now, opened) = (transform(0.0, 0.0), transform(travel.in_shutter, spin.in_shutter));
        let bends = subject.trail_shares(shot).map(|share| transform(travel.in_trail * share, spin.in_trail * share));
        let (stretch, shift, wrap, trail) = (Vec3::ONE, Vec3::ZERO, Vec3::ZERO, bends.collect());
        Self { stretch, shift, wrap, tile: None, now, opened, trail, deep, fade: None, age: None }
    }
}

impl Shot {
    /// From a layer's space, once it is scaled and spun, to the camera's.
    pub(super) fn view_of(&self, subject: &Subject) -> Affine3A {
        Affine3A::from_rotation_translation(self.orbit, -self.position.extend(0.0))
            * Affine3A::from_rotation_translation(subject.pose.rotation, subject.pose.offset)
    }

    /// The slopes of the fades at both ends of a field of some length.
    pub(super) fn fade_of(&self, subject: &Subject, length: f32) -> Option<Fade> {
        let near = (self.lens.fov / length).min(0.3);
        let [near, far] = [near, 0.7].map(|share| 1.0 / (share * subject.look.fade).max(1e-9));
        Some(Fade { near, far, eye: near / length })
    }
}

impl Subject {
    /// How far along a trail each of its straight parts ends.
    pub(super) fn trail_shares(&self, shot: &Shot) -> impl ExactSizeIterator<Item = f64> {
        let twist = f64::from(self.tunnel.twist.to_degrees()) * self.travel.in_trail;
        let parts = (((360.0 * self.spin.in_trail).abs() + twist.abs()) / BEND).ceil().clamp(1.0, MOST_BENDS);
        (1..if shot.blur.trail > 0.0 { parts as u32 + 1 } else { 1 }).map(move |part| f64::from(part) / parts)
    }

    pub(super) fn spun(&self, turns: f64) -> Affine3A {
        Affine3A::from_quat(Quat::from_axis_angle(self.pose.spin_axis, turns.rem_euclid(1.0) as f32 * TAU))
    }
}

/// The row of a transform that gives z.
pub(super) fn z_row(transform: &Affine3A) -> Vec4 {
    transform.matrix3.row(2).extend(transform.translation.z)
}

fn standing(shot: &Shot, subject: &Subject) -> Placement {
    let scale = Affine3A::from_scale(Vec3::splat(subject.pose.scale));
    let transform = |_, turns: f64| shot.view_of(subject) * subject.spun(subject.spin.done - turns) * scale;
    let span = (2.0 * subject.geometry.reach * subject.pose.scale).max(1e-9);
    Placement::rigid(shot, subject, transform, (z_row(&transform(0.0, 0.0)).truncate() / span).extend(0.5))
}

fn tunnel_ring(shot: &Shot, subject: &Subject, ring: usize) -> Placement {
    let Subject { tunnel, travel, spin, .. } = subject;
    // Ring 0 starts at z = 0.
    let start = f64::from(shot.lens.fov / shot.depth) + ring as f64 * (1.0 / tunnel.rings as f64);
    let deep = (start - travel.done).rem_euclid(1.0) as f32;
    let transform = |lengths: f64, turns: f64| {
        let deep = deep + lengths as f32;
        // The tunnel winds in a figure of eight that drifts over the loop, and it keeps its mouth at the eye.
        let angle = TAU * (0.75 * deep + shot.phase as f32);
        let wind = Vec3::new(angle.sin(), 0.5 * (2.0 * angle).sin(), 0.0) * tunnel.sway * 2.0 * deep;
        let along = Vec3::Z * (deep * shot.depth - shot.lens.fov);
        let twist = Quat::from_rotation_z(tunnel.twist * (deep - shot.lens.fov / shot.depth));
        shot.view_of(subject)
            * Affine3A::from_rotation_translation(twist, along + wind)
            * subject.spun(spin.done - turns)
            * Affine3A::from_scale(Vec3::splat(subject.pose.scale))
            * Affine3A::from_translation(-tunnel.pivot)
    };
    Placement { fade: shot.fade_of(subject, shot.depth), ..Placement::rigid(shot, subject, transform, Vec4::W * deep) }
}
