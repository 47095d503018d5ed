//! All that the camera needs to know about one moment.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec4};

use super::Lens;
use crate::recipe::Palette;
use crate::recipe::shared::{ColorBy, Style, Tiling};
use crate::scene::{Flow, Geometry, Pose};

#[derive(Clone, Debug)]
pub(crate) struct Shot {
    pub lens: Lens,
    /// Turns the whole scene about the origin.
    pub orbit: Quat,
    /// The camera's x and y.
    pub position: Vec2,
    /// The vanishing point, in units from the frame's middle.
    pub center: Vec2,
    pub depth: f32,
    /// From 0 up to 1 over the loop.
    pub phase: f64,
    /// From 0 up to 1 over the slowest twinkle.
    pub flicker: f32,
    pub blur: Blur,
    pub tiling: Tiling,
    pub subjects: Vec<Subject>,
}

/// What a moving dot leaves behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Blur {
    /// Seconds over which it is smeared.
    pub shutter: f64,
    /// Seconds of its path that taper off behind it.
    pub trail: f64,
}

impl Blur {
    pub fn is_none(self) -> bool {
        self == Self::default()
    }
}

/// One layer in front of the camera.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub geometry: Arc<Geometry>,
    pub flow: Flow,
    pub pose: Pose,
    pub tunnel: Tunnel,
    /// In lengths of the field, towards the viewer.
    pub travel: Progress,
    /// In turns.
    pub spin: Progress,
    pub look: Look,
    /// Faces hide a backdrop wherever it is, or its stars would fly in front of a solid.
    pub is_backdrop: bool,
}

/// How far something has moved. The camera never sees a speed, so a speed is free to change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    /// Since the start of the loop or, if it does not repeat, of time.
    pub done: f64,
    /// In one whole loop; 0 if it does not repeat.
    pub per_loop: f64,
    /// While the shutter was open.
    pub in_shutter: f64,
    /// While the trail was laid.
    pub in_trail: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tunnel {
    pub rings: usize,
    /// In radians, over the whole depth.
    pub twist: f32,
    pub sway: f32,
    /// The point of the curve that is on the tunnel's axis.
    pub pivot: Vec3,
}

#[derive(Clone, Debug)]
pub(crate) struct Look {
    pub style: Style,
    pub radius: f32,
    pub shrink: bool,
    pub variety: f32,
    pub twinkle: f32,
    pub fade: f32,
    pub palette: Palette,
    pub color_by: ColorBy,
    /// A factor on each channel of every colour.
    pub gain: Vec4,
    /// A further factor on the trails.
    pub trail_gain: f32,
    /// Decides which points are the bright ones.
    pub salt: u32,
}

impl Progress {
    /// How far a loop overshoots the nearest whole number.
    pub fn overshoot(&self) -> f64 {
        let overshoot = self.per_loop - self.per_loop.round();
        if overshoot.abs() < 1e-7 { 0.0 } else { overshoot }
    }

    /// The same motion, set back by some amount.
    pub(super) fn less(self, amount: f64) -> Self {
        Self { done: self.done - amount, ..self }
    }
}
