//! Which processor draws which layer.

use crate::camera::{Camera, Part};
use crate::recipe::shared::{ColorBy, Style};

/// What draws the dots. Lines, faces, streaks, the glow and the tone map are always the CPU's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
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
    if !camera.shot.blur.is_none() || camera.pieces.iter().any(|piece| piece.part == Part::Triangles) {
        return Vec::new();
    }
    let looks = camera.shot.subjects.iter().map(|subject| &subject.look).enumerate();
    let plain =
        looks.filter(|(_, look)| matches!(look.style, Style::Dots | Style::Squares) && look.color_by != ColorBy::File);
    plain.map(|(layer, _)| layer).collect()
}

/// Whether a graphics card would be quicker.
pub(super) fn is_worth_a_gpu(camera: &Camera) -> bool {
    let points = |layer: usize| camera.shot.subjects[layer].geometry.points.len() * camera.placements[layer].len();
    plain_dots(camera).into_iter().map(points).sum::<usize>() > WORTH_A_GPU
}
