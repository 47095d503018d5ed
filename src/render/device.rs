//! Which processor draws which layer.

use crate::camera::{Camera, Primitive};
use crate::frame::FrameLayer;
use crate::parameter::shared::{ColorBy, Style};

/// What draws the dots. Lines, faces, streaks, the glow and the tone map are always the CPU's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// A graphics card, if there is one and the field is large enough for it to win
    Auto,
    /// The same bytes with any number of threads
    #[default]
    Cpu,
    /// Any adapter, a software one included; within 2 levels of the CPU
    Gpu,
}

/// With fewer points than this, bringing the film back takes about as long as the CPU's whole frame.
const WORTH_A_GPU: usize = 2_000_000;

/// The layers that a GPU can draw.
pub(super) fn plain_dots(camera: &Camera) -> Vec<usize> {
    if camera.chunks.iter().any(|chunk| chunk.primitive == Primitive::Triangles) {
        return Vec::new();
    }
    let is_plain = |FrameLayer { look, blur, .. }: &FrameLayer| {
        blur.is_none() && matches!(look.style, Style::Dots | Style::Squares) && look.color_by != ColorBy::File
    };
    (0..camera.frame.layers.len()).filter(|&layer| is_plain(&camera.frame.layers[layer])).collect()
}

/// Whether a graphics card would be quicker.
pub(super) fn is_worth_a_gpu(camera: &Camera) -> bool {
    let points = |layer: usize| camera.frame.layers[layer].geometry.points.len() * camera.placements[layer].len();
    plain_dots(camera).into_iter().map(points).sum::<usize>() > WORTH_A_GPU
}
