//! Where one copy of a layer stands at this moment, and where it has stood.

use std::f32::consts::TAU;

use fearless_simd::{f32x16, prelude::*};
use glam::{Affine3A, Quat, Vec3, Vec4};

use super::scroll::Scroll;
use crate::frame::{FrameLayer, Snapshot, Viewpoint};
use crate::lanes::{Positions, dot, transform};

/// The share of a loop in which a star fades out before its own clock starts again, and back in after.
pub(crate) const RESTART: f32 = 0.1;

/// One copy of a layer's geometry: a tile of a field, a ring of a tunnel, or a solid.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub scroll: Scroll,
    /// For each of the layer's snapshots. All take the same scrolled point, so no streak crosses the field.
    pub now: Transform,
    pub opened: Option<Transform>,
    pub trail: Vec<Transform>,
    /// The dot product of this and a scrolled point is its depth in the field, from 0 at the eye to 1.
    pub depth_row: Vec4,
    /// Where all round is in view, the depth is instead a point's length once this has taken it.
    pub from_eye: Option<Affine3A>,
    /// The same as `depth_row` for its place in the palette, where that is not simply by its depth.
    pub tone_row: Option<Vec4>,
    /// A factor on its light.
    pub gain: f32,
    /// Without it, the layer has no ends.
    pub fade: Option<Fade>,
    /// If each point runs on a clock of its own: the age, in loops, of one that started at phase 0.
    pub age: Option<f32>,
}

/// Where a scrolled point is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub to_camera: Affine3A,
    /// To the space of its turbulence, which is in units and turns with it.
    pub to_noise: Affine3A,
    /// Takes a step in that space to the camera's.
    pub turn: Affine3A,
}

/// The slopes with which the light rises from the two ends of the field, and from the eye's plane. A thick ring, or a
/// tunnel that is seen from the side, reaches that plane before its own end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fade {
    pub near: f32,
    pub far: f32,
    /// For each unit, where the others are for the field's whole length.
    pub eye: f32,
    /// The same, for the distance at which the camera sees what lies beside it, where two fields meet.
    pub beside: f32,
}

impl Placement {
    /// Whether its points keep their places, and the field's ends take all of them or none.
    pub(super) fn is_whole(&self) -> bool {
        self.scroll == Scroll::NONE
            && self.age.is_none()
            && (self.fade.is_none() || self.depth_row.truncate() == Vec3::ZERO)
    }

    pub(super) fn rigid(layer: &FrameLayer, transform: impl Fn(&Snapshot) -> Transform, depth_row: Vec4) -> Self {
        let (now, opened) = (transform(&layer.now), layer.opened.as_ref().map(&transform));
        let trail = layer.trail.iter().map(transform).collect();
        let (from_eye, tone_row, fade, age) = Default::default();
        Self { scroll: Scroll::NONE, now, opened, trail, depth_row, from_eye, tone_row, gain: 1.0, fade, age }
    }

    /// That of some scrolled points in the field, from 0 at the eye to 1.
    #[inline(always)]
    pub(super) fn depth<S: Simd>(&self, scrolled: &Positions<S>) -> f32x16<S> {
        let Some(from_eye) = &self.from_eye else { return dot(self.depth_row, scrolled) };
        let [x, y, z] = transform(from_eye, scrolled);
        x.mul_add(x, y.mul_add(y, z * z)).sqrt()
    }
}

impl Transform {
    /// `inner` takes a point to units, and `outer` only turns and moves it.
    pub(super) fn new(outer: Affine3A, inner: Affine3A) -> Self {
        Self { to_camera: outer * inner, to_noise: inner, turn: Affine3A { translation: Vec3::ZERO.into(), ..outer } }
    }
}

impl Fade {
    /// For a field of some length.
    pub(super) fn of(layer: &FrameLayer, length: f32) -> Option<Self> {
        let near = (layer.now.viewpoint.lens.fov / length).min(0.3);
        let [near, far] = [near, 0.7].map(|share| 1.0 / (share * layer.look.fade).max(1e-9));
        let beside = if layer.repeat.is_tiled() { 0.0 } else { layer.now.viewpoint.surround() / length };
        Some(Self { near, far, eye: near / length, beside })
    }
}

impl Snapshot {
    /// From the layer's space, once it is scaled and spun, to the camera's.
    pub(super) fn view(&self) -> Affine3A {
        let Viewpoint { look, lens, .. } = self.viewpoint;
        Affine3A::from_rotation_translation(look, (look * Vec3::Z - Vec3::Z) * lens.fov) * self.view_ahead()
    }

    /// The same for a camera that has not turned.
    pub(super) fn view_ahead(&self) -> Affine3A {
        let eye = if self.pose.is_at_the_eye { self.viewpoint.lens.fov } else { 0.0 };
        Affine3A::from_rotation_translation(self.viewpoint.orbit, -self.viewpoint.position - Vec3::Z * eye)
            * Affine3A::from_rotation_translation(self.pose.rotation, self.pose.offset)
    }

    /// How far `camera_z` has taken the eye along the layer's own z.
    pub(super) fn advance(&self) -> f32 {
        (self.viewpoint.orbit * self.pose.rotation * Vec3::Z).z * self.viewpoint.position.z
    }

    /// The ways in which a tunnel or a box runs from the eye, each with a factor on its light.
    pub(super) fn sides(&self) -> impl Iterator<Item = (f32, f32)> + use<> {
        [(1.0, 1.0), (-1.0, self.viewpoint.surround())].into_iter().filter(|(_, gain)| *gain > 0.0)
    }

    /// Its spin, less some turns.
    pub(super) fn spun(&self, less: f64) -> Affine3A {
        let turns = (self.spin.done - less).rem_euclid(1.0) as f32;
        Affine3A::from_quat(Quat::from_axis_angle(self.pose.spin_axis, turns * TAU))
    }

    pub(super) fn scaled(&self) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(self.pose.scale))
    }
}

/// The row of a transform that gives z.
pub(super) fn z_row(transform: &Affine3A) -> Vec4 {
    transform.matrix3.row(2).extend(transform.translation.z)
}
