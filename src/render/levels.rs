//! The small films, and which marks are blurred enough to be drawn on them.
//!
//! A wide blur would cost its area, so it is drawn at a lower resolution and enlarged. Level 0 is the picture itself.
//! Level 1 has a fixed resolution in units, and each level after it has half that of the last.

use glam::{UVec2, Vec2};

use crate::camera::{Camera, FRINGE, Viewport};
use crate::frame::{FrameLayer, Substance};

pub(super) const LEVELS: usize = 6;
/// After the levels comes one more film, like level 1. It has level 0's marks again, which the glow is made from.
pub(super) const GLOW: usize = LEVELS;
pub(super) const FILMS: usize = LEVELS + 1;

/// Level 1's pixels to a unit. It is fixed, so the glow is the same at every size of frame.
const RESOLUTION: f32 = 0.25;
/// Its longer side is no longer than this, however odd the frame's shape.
const LONGEST: f32 = 2048.0;
/// Its pixels beyond each edge of the frame, so that a halo does not vanish with its star.
const MARGIN: u32 = 8;
/// The same for a chart of the sphere, which must have all the glow that its neighbour has.
const CHART_MARGIN: u32 = 48;
/// The further pixels that each later level has on every side.
pub(super) const PADDING: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Levels {
    /// For each film. The first has the margin that the others need.
    pub viewports: [Viewport; FILMS],
    /// For each level after 0: the blur, in units, that a mark must tolerate to be drawn on it.
    blurs: [f32; LEVELS - 1],
    /// Whether any mark of the frame may be on such a level.
    pub are_used: bool,
}

impl Levels {
    pub fn new(camera: &Camera) -> Self {
        let frame = &camera.viewport;
        let margin = if frame.map.is_some() { CHART_MARGIN } else { MARGIN };
        let first = frame.rescaled((RESOLUTION / frame.unit).min(LONGEST / frame.size.max_element() as f32), margin);
        let mut viewports = [first; FILMS];
        viewports[0] = Viewport { margin: (margin as f32 + FRINGE) * frame.unit / first.unit, ..*frame };
        for level in 2..LEVELS {
            let Viewport { size, unit, centre, focal, .. } = viewports[level - 1];
            let size = size / 2 + UVec2::splat(2 * PADDING.ceil() as u32);
            viewports[level] =
                Viewport { size, unit: unit / 2.0, centre: centre / 2.0 + PADDING, focal: focal / 2.0, ..first };
        }

        // A face's outline is blurred with what it hides, so beside faces the coarser levels must wait for more.
        let has_faces = camera.has_faces();
        let mut blurs = [f32::INFINITY; LEVELS];
        for level in (1..LEVELS).rev() {
            let (unit, caution) = (viewports[level].unit, if has_faces && level > 1 { 4.0 } else { 1.0 });
            // One that is finer than the picture would gain nothing.
            blurs[level - 1] = if unit <= frame.unit { caution / unit } else { blurs[level] };
        }
        let is_wide = |FrameLayer { look, now, opened, .. }: &FrameLayer| {
            look.substance == Substance::Gas
                || now.viewpoint.lens.aperture > 0.0
                || (opened.is_some() && look.style.has_lines())
        };
        let are_used = blurs[0].is_finite() && camera.frame.layers.iter().any(is_wide);
        let blurs = if are_used { std::array::from_fn(|level| blurs[level]) } else { [f32::INFINITY; LEVELS - 1] };
        Self { viewports, blurs, are_used }
    }

    /// The same with the glow's film in the picture's place, if it has the finer pixels.
    pub fn of_finer_glow(&self) -> Option<Self> {
        (self.viewports[GLOW].unit > self.viewports[0].unit).then(|| {
            let mut levels = *self;
            levels.viewports[0] = levels.viewports[GLOW];
            levels
        })
    }

    /// The least blur that puts a mark wholly on the small films, if level 1 is among them.
    pub fn least_blur(&self) -> Option<f32> {
        (self.blurs[0] < self.blurs[1]).then_some(1.2 * self.blurs[0])
    }

    /// Whether a mark that tolerates some blur is wholly on level 0.
    #[inline(always)]
    pub fn is_sharp(&self, blur: f32) -> bool {
        blur <= 0.9 * self.blurs[0]
    }

    /// Hands over each of the first few levels that has a share of such a mark, with that share. The mark fades from
    /// one to the next within a `spread` of their bound, so that it never pops.
    #[inline(always)]
    pub fn share_out(&self, blur: f32, spread: f32, levels: usize, mut take: impl FnMut(usize, f32)) {
        let mut left = 1.0;
        for level in 0..levels {
            let bound = self.blurs.get(level).copied().unwrap_or(f32::INFINITY);
            if blur >= bound * (1.0 + spread) {
                continue;
            }
            let is_within = blur <= bound * (1.0 - spread);
            let beyond = if is_within { 0.0 } else { ((blur / bound - 1.0) / (2.0 * spread) + 0.5).min(left) };
            if beyond < left {
                take(level, left - beyond);
            }
            left = beyond;
            if left == 0.0 {
                return;
            }
        }
    }

    /// The factor and the offset that take a place in the picture to a film.
    pub fn mapping(&self, film: usize) -> (f32, Vec2) {
        let (picture, other) = (&self.viewports[0], &self.viewports[film]);
        let factor = other.unit / picture.unit;
        (factor, other.centre - picture.centre * factor)
    }
}

/// On the other films, faces only hide what is behind them.
pub(super) fn shows_faces(film: usize) -> bool {
    film == 0 || film == GLOW
}
