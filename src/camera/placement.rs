//! Where one copy of a layer stands at this moment.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec4};

use super::scroll::Scroll;
use crate::frame::{Frame, FrameLayer};

/// The share of a loop in which a star fades out before its own clock starts again, and back in after.
pub(crate) const RESTART: f32 = 0.1;

/// A trail bends at each of so many degrees that its dot has turned, and at most so often.
const BEND: f64 = 8.0;
const MOST_BENDS: f64 = 180.0;

/// One copy of a layer's geometry: a tile of a field, a ring of a tunnel, or a solid.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub scroll: Scroll,
    /// Takes a scrolled point to the camera's space.
    pub now: Affine3A,
    /// The same when the shutter opened. It takes the same scrolled point, so no streak crosses the field.
    pub opened: Affine3A,
    /// The same at each bend of a trail, and at its end.
    pub trail: Vec<Affine3A>,
    /// The dot product of this and a scrolled point is its depth in the field, from 0 at the eye to 1.
    pub depth_row: Vec4,
    /// Without it, the layer has no ends.
    pub fade: Option<Fade>,
    /// If each point runs on a clock of its own: the age, in loops, of one that started at phase 0.
    pub age: Option<f32>,
}

/// The slopes with which the light rises from the two ends of the field, and from the eye's plane. A thick ring, or a
/// tunnel that is seen from the side, reaches that plane before its own end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fade {
    pub near: f32,
    pub far: f32,
    /// For each unit, where the others are for the field's whole length.
    pub eye: f32,
}

impl Placement {
    /// `transform` gives where a copy was, so many lengths of the field and so many turns ago.
    pub(super) fn rigid(layer: &FrameLayer, transform: impl Fn(f64, f64) -> Affine3A, depth_row: Vec4) -> Self {
        let FrameLayer { travel, spin, .. } = layer;
        let (now, opened) = (transform(0.0, 0.0), transform(travel.in_shutter, spin.in_shutter));
        let bends = layer.trail_shares().map(|share| transform(travel.in_trail * share, spin.in_trail * share));
        Self { scroll: Scroll::NONE, now, opened, trail: bends.collect(), depth_row, fade: None, age: None }
    }
}

impl Frame {
    /// From a layer's space, once it is scaled and spun, to the camera's.
    pub(super) fn view_of(&self, layer: &FrameLayer) -> Affine3A {
        Affine3A::from_rotation_translation(self.orbit, -self.position.extend(0.0))
            * Affine3A::from_rotation_translation(layer.pose.rotation, layer.pose.offset)
    }

    /// The fade of a field of some length.
    pub(super) fn fade_of(&self, layer: &FrameLayer, length: f32) -> Option<Fade> {
        let near = (self.lens.fov / length).min(0.3);
        let [near, far] = [near, 0.7].map(|share| 1.0 / (share * layer.look.fade).max(1e-9));
        Some(Fade { near, far, eye: near / length })
    }
}

impl FrameLayer {
    /// How far along a trail each of its straight parts ends.
    pub(super) fn trail_shares(&self) -> impl ExactSizeIterator<Item = f64> {
        let twist = f64::from(self.tunnel.twist.to_degrees()) * self.travel.in_trail;
        let parts = (((360.0 * self.spin.in_trail).abs() + twist.abs()) / BEND).ceil().clamp(1.0, MOST_BENDS);
        (1..if self.blur.trail > 0.0 { parts as u32 + 1 } else { 1 }).map(move |part| f64::from(part) / parts)
    }

    pub(super) fn spun(&self, turns: f64) -> Affine3A {
        Affine3A::from_quat(Quat::from_axis_angle(self.pose.spin_axis, turns.rem_euclid(1.0) as f32 * TAU))
    }
}

/// The row of a transform that gives z.
pub(super) fn z_row(transform: &Affine3A) -> Vec4 {
    transform.matrix3.row(2).extend(transform.translation.z)
}
