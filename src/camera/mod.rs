//! The camera that every sketch shares: it scrolls points in z, wraps them at the eye and scales them by fov/(fov+z).
//!
//! x points right, y up and z away from the viewer. A unit is one pixel at z = 0 in a frame whose shorter side is
//! 1080 pixels.

mod clip;
mod dots;
mod faces;
mod lattice;
mod lens;
mod lines;
mod marks;
mod placement;
mod shot;
mod sight;
mod viewport;

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::UVec2;

pub(crate) use clip::part_inside;
pub(crate) use lens::Lens;
pub use lens::perspective;
pub(crate) use marks::{Cut, Dot, Face, Marks, Streak, Stroke};
pub(crate) use placement::Placement;
pub(crate) use shot::{Blur, Look, Progress, Shot, Subject, Tunnel};
use sight::Sight;
pub(crate) use sight::by_lane;
pub(crate) use viewport::Viewport;
// What the shader shares with this module.
#[cfg(feature = "gpu")]
pub(crate) use {
    dots::FRINGE,
    lens::LARGEST_SCALE,
    placement::{Fade, RESTART},
    sight::{DIMMEST, DWARF, MIXERS, RAREST, SHEAR},
};

use crate::recipe::Size;
use crate::recipe::shared::Style;

/// The points in one piece of work: enough to be worth a thread, and few enough for their marks to stay in its cache.
const PIECE: usize = 16_384;

/// A shot, framed at some size and cut into pieces that can be projected in any order, on any thread.
pub(crate) struct Camera<'a> {
    pub shot: &'a Shot,
    pub viewport: Viewport,
    /// For each layer.
    pub placements: Vec<Vec<Placement>>,
    /// Those with faces come first, since faces hide the other marks.
    pub pieces: Vec<Piece>,
}

/// Some of one layer's points, paths or triangles, in some of its placements.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub layer: usize,
    pub part: Part,
    placements: Range<usize>,
    items: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Triangles,
    Paths,
    Points,
}

impl Piece {
    /// The same work, as a piece for each placement, with that placement's number.
    pub fn by_placement(&self) -> impl Iterator<Item = (usize, Self)> {
        self.placements.clone().map(|number| (number, Self { placements: number..number + 1, ..self.clone() }))
    }
}

impl<'a> Camera<'a> {
    pub fn new(shot: &'a Shot, size: Size) -> Self {
        let viewport = Viewport::new(UVec2::new(size.width(), size.height()), shot.center);
        let placements: Vec<_> =
            shot.subjects.iter().map(|subject| placement::place(shot, subject, &viewport)).collect();
        let mut pieces = Vec::new();
        for part in [Part::Triangles, Part::Paths, Part::Points] {
            for (layer, Subject { geometry, look, .. }) in shot.subjects.iter().enumerate() {
                let (items, most) = match part {
                    Part::Triangles if look.style == Style::Solid => (geometry.triangles.len(), PIECE / 4),
                    Part::Paths if look.style.has_lines() => (geometry.route.len(), PIECE / 2),
                    Part::Points if look.style.has_dots() => (geometry.points.len(), PIECE),
                    _ => continue,
                };
                for placements in split(placements[layer].len(), (most / items.max(1)).max(1)) {
                    pieces.extend(split(items, most).map(|items| Piece {
                        layer,
                        part,
                        placements: placements.clone(),
                        items,
                    }));
                }
            }
        }
        Self { shot, viewport, placements, pieces }
    }

    /// Adds a piece's marks. The viewport is the camera's own, or a rescaled one.
    pub fn project(&self, piece: &Piece, viewport: &Viewport, marks: &mut Marks) {
        let Subject { geometry, look, .. } = &self.shot.subjects[piece.layer];
        for placement in &self.placements[piece.layer][piece.placements.clone()] {
            let (sight, items) =
                (Sight { shot: self.shot, viewport, geometry, look, placement, part: piece.part }, piece.items.clone());
            match piece.part {
                Part::Triangles => dispatch!(Level::new(), simd => sight.faces(simd, items, marks)),
                Part::Paths => dispatch!(Level::new(), simd => sight.lines(simd, items, marks)),
                Part::Points => dispatch!(Level::new(), simd => sight.dots(simd, items, marks)),
            }
        }
    }
}

fn split(count: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(most).map(move |start| start..count.min(start + most))
}
