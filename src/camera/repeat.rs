//! Lays out the copies of a layer: one that stands, the rings of a tunnel, or the tiles of a field.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::lattice;
use super::placement::{Placement, z_row};
use super::viewport::Viewport;
use crate::frame::{Frame, FrameLayer};
use crate::scene::Repeat;

/// Every copy of a layer that may be in view.
pub(super) fn place(frame: &Frame, layer: &FrameLayer, viewport: &Viewport) -> Vec<Placement> {
    match layer.repeat {
        Repeat::Stands => vec![standing(frame, layer)],
        Repeat::Tunnel => (0..layer.tunnel.rings).map(|ring| tunnel_ring(frame, layer, ring)).collect(),
        Repeat::Field { .. } | Repeat::Points | Repeat::Ground => lattice::place(frame, layer, viewport),
    }
}

fn standing(frame: &Frame, layer: &FrameLayer) -> Placement {
    let scale = Affine3A::from_scale(Vec3::splat(layer.pose.scale));
    let transform = |_, turns: f64| frame.view_of(layer) * layer.spun(layer.spin.done - turns) * scale;
    let span = (2.0 * layer.geometry.reach * layer.pose.scale).max(1e-9);
    Placement::rigid(layer, transform, (z_row(&transform(0.0, 0.0)).truncate() / span).extend(0.5))
}

fn tunnel_ring(frame: &Frame, layer: &FrameLayer, ring: usize) -> Placement {
    let FrameLayer { tunnel, travel, spin, .. } = layer;
    // Ring 0 starts at z = 0.
    let start = f64::from(frame.lens.fov / layer.depth) + ring as f64 * (1.0 / tunnel.rings as f64);
    let depth = (start - travel.done).rem_euclid(1.0) as f32;
    let transform = |lengths: f64, turns: f64| {
        let depth = depth + lengths as f32;
        // The tunnel winds in a figure of eight that drifts over the loop, and it keeps its mouth at the eye.
        let angle = TAU * (0.75 * depth + frame.phase as f32);
        let wind = Vec3::new(angle.sin(), 0.5 * (2.0 * angle).sin(), 0.0) * tunnel.sway * 2.0 * depth;
        let along = Vec3::Z * (depth * layer.depth - frame.lens.fov);
        let twist = Quat::from_rotation_z(tunnel.twist * (depth - frame.lens.fov / layer.depth));
        frame.view_of(layer)
            * Affine3A::from_rotation_translation(twist, along + wind)
            * layer.spun(spin.done - turns)
            * Affine3A::from_scale(Vec3::splat(layer.pose.scale))
            * Affine3A::from_translation(-tunnel.pivot)
    };
    Placement { fade: frame.fade_of(layer, layer.depth), ..Placement::rigid(layer, transform, Vec4::W * depth) }
}
