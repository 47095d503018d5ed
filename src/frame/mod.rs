//! One moment of a recipe: its layers in 3D, the camera and the light. A frame knows no screen.

mod layer;

use glam::{Quat, Vec2};

pub(crate) use layer::{Blur, FrameLayer, Look, Motion, Tunnel};

use crate::parameter::Background;
use crate::parameter::shared::{Blend, Projection, Tiling};

/// One moment of a recipe, ready to be drawn at any size. It is cheap to clone and to send to another thread.
#[derive(Clone, Debug)]
pub struct Frame {
    pub(crate) layers: Vec<FrameLayer>,
    pub(crate) lens: Lens,
    /// Turns the whole scene about the origin.
    pub(crate) orbit: Quat,
    /// The camera's x and y.
    pub(crate) position: Vec2,
    /// The vanishing point, in units from the frame's middle.
    pub(crate) center: Vec2,
    /// From 0 up to 1 over the loop.
    pub(crate) phase: f64,
    /// From 0 up to 1 over the slowest twinkle.
    pub(crate) twinkle_phase: f32,
    pub(crate) tiling: Tiling,
    pub(crate) compositing: Compositing,
}

/// How distance changes size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    pub projection: Projection,
    pub fov: f32,
    pub base: f32,
}

/// How the film becomes a picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Compositing {
    /// Never `Auto`.
    pub blend: Blend,
    pub background: Background,
    pub glow: f32,
}
