//! Which processor draws.

use crate::camera::Camera;
use crate::frame::{FrameLayer, Substance};
use crate::parameter::shared::ColorBy;

/// What draws a frame. One that is all round is always the CPU's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// A graphics card of its own, if there is one and the frame has a plain field of a million points
    Auto,
    /// The same bytes with any number of threads
    #[default]
    Cpu,
    /// Any adapter, a software one included; within 2 levels of the CPU
    Gpu,
}

/// From so many points, a plain field is sure to be worth opening a GPU for.
pub(super) const WORTH_A_GPU: usize = 1_000_000;

/// The layers that have at least so many points in all their copies, and are plain enough for a shader to project.
pub(super) fn large_fields(camera: &Camera, least: usize) -> Vec<usize> {
    if camera.has_faces() || camera.viewport.map.is_some() || camera.frame.compositing.spikes > 0.0 {
        return Vec::new();
    }
    let is_plain = |layer @ FrameLayer { look, now, .. }: &FrameLayer| {
        let is_sharp = layer.is_still() && now.viewpoint.lens.aperture == 0.0 && look.substance == Substance::Marks;
        let is_moved = !now.stardust.is_none()
            || now.trim != [0.0, 1.0]
            || (now.viewpoint.surround() > 0.0 && !layer.repeat.is_tiled())
            || now.tunnel.falloff.is_some()
            || now.geometry.track.is_some()
            || (now.geometry.dust.is_some() && look.dust > 0.0);
        is_sharp && !is_moved && look.style.has_only_dots() && look.color_by != ColorBy::File
    };
    let is_large =
        |layer: usize| camera.frame.layers[layer].now.geometry.points.len() * camera.placements[layer].len() >= least;
    (0..camera.frame.layers.len()).filter(|&layer| is_large(layer) && is_plain(&camera.frame.layers[layer])).collect()
}
