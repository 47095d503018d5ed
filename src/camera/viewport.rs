//! From units to pixels.

use glam::{UVec2, Vec2};

/// Units along a frame's shorter side, whatever its size.
const SHORT_SIDE: f32 = 1080.0;

/// A grid of pixels laid over the picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    pub size: UVec2,
    /// Pixels to a unit.
    pub unit: f32,
    /// The vanishing point.
    pub centre: Vec2,
    /// Edges are drawn as one stroke while it stays within this many pixels of them all.
    pub tolerance: f32,
}

impl Viewport {
    /// `center` is in units right of and above the frame's middle.
    pub fn new(size: UVec2, center: Vec2) -> Self {
        let unit = size.min_element() as f32 / SHORT_SIDE;
        Self { size, unit, centre: size.as_vec2() / 2.0 + center * Vec2::new(unit, -unit), tolerance: 0.1 }
    }

    /// The same picture at another resolution, with a margin of pixels on every side.
    pub fn rescaled(&self, factor: f32, margin: u32) -> Self {
        let size = (self.size.as_vec2() * factor).ceil().as_uvec2() + 2 * margin;
        Self { size, unit: self.unit * factor, centre: self.centre * factor + margin as f32, ..*self }
    }

    /// The lowest and the highest corner, in units from the vanishing point.
    pub fn corners(&self) -> [Vec2; 2] {
        let beyond = self.size.as_vec2() - self.centre;
        [Vec2::new(-self.centre.x, -beyond.y) / self.unit, Vec2::new(beyond.x, self.centre.y) / self.unit]
    }

    /// Whether a box reaches into the frame.
    #[inline(always)]
    pub fn touches(&self, low: Vec2, high: Vec2) -> bool {
        high.cmpgt(Vec2::ZERO).all() && low.cmplt(self.size.as_vec2()).all()
    }
}
