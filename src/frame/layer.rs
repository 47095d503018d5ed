//! One shape of a frame: its geometry, where it has got to, and how it looks.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::parameter::Palette;
use crate::parameter::shared::{ColorBy, Style};
use crate::scene::{Geometry, Pose, Repeat};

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

/// One part of a layer. Most sketches have only one.
#[derive(Clone, Debug)]
pub(crate) struct FrameLayer {
    /// Its place among all the parts of the recipe, those that are hidden included.
    pub number: usize,
    /// The place of its layer in the recipe.
    pub layer: usize,
    pub geometry: Arc<Geometry>,
    pub repeat: Repeat,
    pub pose: Pose,
    pub tunnel: Tunnel,
    /// The length of its field, in units.
    pub depth: f32,
    pub blur: Blur,
    /// In lengths of the field, towards the viewer.
    pub travel: Motion,
    /// In turns.
    pub spin: Motion,
    pub look: Look,
    /// Faces hide a backdrop wherever it is, or its stars would fly in front of a solid.
    pub is_backdrop: bool,
}

/// How far something has moved. The camera never sees a speed, so a speed is free to change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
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
    /// It is a part of `gain` already, and is all of it for a pen or a table.
    pub opacity: f32,
    /// A further factor on the trails.
    pub trail_gain: f32,
    /// Decides which points are the bright ones.
    pub salt: u32,
}

impl Motion {
    /// How far a loop overshoots the nearest whole number.
    pub fn overshoot(&self) -> f64 {
        let overshoot = self.per_loop - self.per_loop.round();
        if overshoot.abs() < 1e-7 { 0.0 } else { overshoot }
    }

    /// The same motion, set back by some amount.
    pub fn less(self, amount: f64) -> Self {
        Self { done: self.done - amount, ..self }
    }
}
