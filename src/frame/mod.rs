//! One moment of a recipe: its layers in 3D, the camera and the light. A frame knows no screen.

mod layer;
mod snapshot;

use glam::{Quat, Vec4};

pub(crate) use layer::{FrameLayer, Look, Slice, Substance};
pub(crate) use snapshot::{Lens, Motion, Snapshot, Stardust, Tunnel, Viewpoint};

use crate::parameter::Background;
use crate::parameter::shared::{Blend, Tiling};

/// One moment of a recipe, ready to be drawn at any size. It is cheap to clone and to send to another thread.
#[derive(Clone, Debug)]
pub struct Frame {
    pub(crate) layers: Vec<FrameLayer>,
    pub(crate) viewpoint: Viewpoint,
    pub(crate) tiling: Tiling,
    pub(crate) compositing: Compositing,
}

/// How the film becomes a picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Compositing {
    /// Never `Auto`.
    pub blend: Blend,
    pub background: Background,
    pub glow: f32,
    pub glow_size: f32,
    pub spikes: f32,
    pub warmth: f32,
}

impl Frame {
    pub(crate) fn is_all_round(&self) -> bool {
        self.viewpoint.lens.projection.is_all_round()
    }

    /// The same, with the camera turned further.
    pub(crate) fn turned(&self, turn: Quat) -> Self {
        let mut frame = self.clone();
        let snapshots =
            frame.layers.iter_mut().flat_map(|it| [&mut it.now].into_iter().chain(&mut it.opened).chain(&mut it.trail));
        for viewpoint in snapshots.map(|snapshot| &mut snapshot.viewpoint).chain([&mut frame.viewpoint]) {
            viewpoint.look = turn * viewpoint.look;
        }
        frame
    }

    /// What a pen can draw of it: sharp marks in their own colours. Of motion blur, only the streaks of dots are left.
    pub(crate) fn for_a_pen(&self) -> Self {
        let mut frame = self.clone();
        frame.layers.retain(|FrameLayer { look, slice, .. }| {
            look.substance == Substance::Marks && (slice.index == 0 || look.style.has_only_dots())
        });
        for FrameLayer { look, now, .. } in &mut frame.layers {
            look.darkest = 0.0;
            (look.gain, look.softness, now.viewpoint.lens.aperture) = (Vec4::splat(look.opacity), 0.0, 0.0);
        }
        frame.compositing.spikes = 0.0;
        frame
    }
}
