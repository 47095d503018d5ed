//! Scrolls and wraps: where each copy of a layer stands at this moment.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::{Progress, Shot, Subject, Viewport, lattice};
use crate::scene::Flow;

/// The share of a loop in which a star or ring fades out before its own clock starts again, and back in after.
pub(crate) const RESTART: f32 = 0.1;

/// One copy of a layer's geometry: a tile of a field, a ring of a tunnel, or a solid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    /// A point is multiplied by `stretch`, moved by `shift`, and wrapped into 0 to 1 on each axis where `wrap` is 1.
    pub stretch: Vec3,
    pub shift: Vec3,
    pub wrap: Vec3,
    /// Takes a wrapped point to the camera's space.
    pub now: Affine3A,
    /// The same when the shutter opened. It takes the same wrapped point, so no streak crosses the field.
    pub before: Affine3A,
    /// The dot product of this and a wrapped point is how deep that is in the field, from 0 at the eye to 1.
    pub deep: Vec4,
    /// Without it, the layer has no ends.
    pub fade: Option<Fade>,
    pub gain: f32,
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
    pub(super) fn rigid(now: Affine3A, before: Affine3A, deep: Vec4) -> Self {
        let (stretch, shift, wrap) = (Vec3::ONE, Vec3::ZERO, Vec3::ZERO);
        Self { stretch, shift, wrap, now, before, deep, fade: None, gain: 1.0, age: None }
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
    pub(super) fn spun(&self, turns: f64) -> Affine3A {
        Affine3A::from_quat(Quat::from_axis_angle(self.pose.spin_axis, turns.rem_euclid(1.0) as f32 * TAU))
    }
}

/// The row of a transform that gives z.
pub(super) fn z_row(transform: &Affine3A) -> Vec4 {
    transform.matrix3.row(2).extend(transform.translation.z)
}

fn standing(shot: &Shot, subject: &Subject) -> Placement {
    let Progress { done, lately, .. } = subject.spin;
    let scale = Affine3A::from_scale(Vec3::splat(subject.pose.scale));
    let [now, before] = [done, done - lately].map(|turns| shot.view_of(subject) * subject.spun(turns) * scale);
    let span = (2.0 * subject.geometry.reach * subject.pose.scale).max(1e-9);
    Placement::rigid(now, before, (z_row(&now).truncate() / span).extend(0.5))
}

fn tunnel_ring(shot: &Shot, subject: &Subject, ring: usize) -> Placement {
    let tunnel = &subject.tunnel;
    let spacing = 1.0 / tunnel.rings as f64;
    let (mut travel, mut spin, mut gain) = (subject.travel, subject.spin, 1.0);

    // A loop that does not end with every ring in another's place sets each back by the difference, at a moment of
    // its own and behind a fade. The golden ratio keeps neighbours' moments apart, so that no gap shows. But rings
    // that are turned back go in order, or two tunnels at different angles would be shuffled together.
    let overshoot = [travel.overshoot(spacing), spin.overshoot(1.0)];
    if overshoot != [0.0; 2] {
        let turn = if overshoot[1] == 0.0 {
            (0.5 + 0.618_034 * ring as f32).fract()
        } else {
            (ring as f32 + 0.5) * spacing as f32
        };
        let restart = RESTART + (1.0 - 2.0 * RESTART) * turn;
        let since = shot.phase as f32 - restart;
        let rise = (since.abs() / RESTART).min(1.0);
        gain = rise * rise * (3.0 - 2.0 * rise);
        if since > 0.0 {
            (travel, spin) = (travel.less(overshoot[0]), spin.less(overshoot[1]));
        }
    }

    // Ring 0 starts at z = 0.
    let deep = (f64::from(shot.lens.fov / shot.depth) + ring as f64 * spacing - travel.done).rem_euclid(1.0) as f32;
    let transform = |deep: f32, turns: f64| {
        // The tunnel winds in a figure of eight that drifts over the loop, and it keeps its mouth at the eye.
        let angle = TAU * (0.75 * deep + shot.phase as f32);
        let wind = Vec3::new(angle.sin(), 0.5 * (2.0 * angle).sin(), 0.0) * tunnel.sway * 2.0 * deep;
        let along = Vec3::Z * (deep * shot.depth - shot.lens.fov);
        let twist = Quat::from_rotation_z(tunnel.twist * (deep - shot.lens.fov / shot.depth));
        shot.view_of(subject)
            * Affine3A::from_rotation_translation(twist, along + wind)
            * subject.spun(turns)
            * Affine3A::from_scale(Vec3::splat(subject.pose.scale))
            * Affine3A::from_translation(-tunnel.pivot)
    };
    let (now, before) = (transform(deep, spin.done), transform(deep + travel.lately as f32, spin.done - spin.lately));
    Placement { fade: shot.fade_of(subject, shot.depth), gain, ..Placement::rigid(now, before, Vec4::W * deep) }
}
