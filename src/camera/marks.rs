//! What the camera sees: flat marks, in pixels from the top left corner with y down.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

/// A node's radius, in half widths of its lines.
pub(super) const NODE: f32 = 3.0;

/// Pixels beyond its radius that a mark's soft edge may reach.
pub(crate) const FRINGE: f32 = 2.0;

/// A star's rays reach no more than so many of its radii.
pub(crate) const LONGEST_RAY: f32 = 60.0;

/// What marks are made from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Primitive {
    Triangles,
    Paths,
    Points,
}

/// The marks of one chunk of a frame, each list in the order of its layer's points.
#[derive(Debug, Default)]
pub(crate) struct Marks {
    pub dots: Vec<Dot>,
    pub squares: Vec<Dot>,
    pub streaks: Vec<Streak>,
    pub strokes: Vec<Stroke>,
    pub faces: Vec<Face>,
    /// For each face, if the shutter is open: from its corners to where they were when it opened.
    pub face_motions: Vec<[Vec2; 3]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Dot {
    pub at: Vec2,
    /// Half the side of a square.
    pub radius: f32,
    /// In units, with the eye at −fov.
    pub z: f32,
    /// Linear red, green and blue, and how much it covers.
    pub color: Vec4,
}

/// A dot that moved while the shutter was open.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Streak {
    pub dot: Dot,
    pub from: Vec2,
}

/// A straight piece of line, whose width and colour change evenly from end to end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stroke {
    pub ends: [Dot; 2],
    pub cuts: [Cut; 2],
    /// From its ends to where they were when the shutter opened.
    pub motion: [Vec2; 2],
}

/// The line along which a stroke's end is cut off. Two strokes that meet share one, so no pixel is lit twice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cut {
    /// It points into the stroke.
    pub normal: Vec2,
    /// How far inside the end the cut is.
    pub inset: f32,
    /// If another line runs through the end: its first stretch either way, where the stroke leaves the light to it.
    pub arms: [Vec2; 2],
}

/// An opaque triangle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Face {
    pub corners: [Vec2; 3],
    pub z: [f32; 3],
    pub color: Vec4,
}

impl Streak {
    /// One of the dots that stand for a short one, each of which has the same share of its way and of its light.
    #[inline(always)]
    pub fn part(&self, number: f32, share: f32) -> Dot {
        let Self { dot, from } = *self;
        Dot { at: from + (dot.at - from) * ((number + 0.5) * share), color: dot.color * share, ..dot }
    }
}

impl Cut {
    /// No cut at all, which leaves a round cap.
    pub const ROUND: Self = Self { normal: Vec2::ZERO, inset: -2.0, arms: [Vec2::ZERO; 2] };

    #[inline(always)]
    pub fn is_round(&self) -> bool {
        self.normal == Vec2::ZERO
    }

    pub fn square(inward: Vec2) -> Self {
        Self::inset(inward, 0.0)
    }

    pub fn inset(inward: Vec2, inset: f32) -> Self {
        Self { normal: inward, inset, ..Self::ROUND }
    }
}

impl Stroke {
    pub fn still(ends: [Dot; 2], cuts: [Cut; 2]) -> Self {
        Self { ends, cuts, motion: [Vec2::ZERO; 2] }
    }
}

impl Marks {
    #[inline(always)]
    pub(super) fn add_face(&mut self, [a, b, c]: [&Dot; 3], color: Vec4) {
        if (b.at - a.at).perp_dot(c.at - a.at).abs() > 0.0 {
            self.faces.push(Face { corners: [a.at, b.at, c.at], z: [a.z, b.z, c.z], color });
        }
    }

    pub fn clear(&mut self) {
        self.dots.clear();
        self.squares.clear();
        self.streaks.clear();
        self.strokes.clear();
        self.faces.clear();
        self.face_motions.clear();
    }
}

impl Face {
    /// The corners of a box around every pixel that it touches, not only those whose centres are inside.
    #[inline(always)]
    pub fn bounds(&self) -> [Vec2; 2] {
        let both = |corner: usize| self.corners[corner].xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0);
        let least = both(0).min(both(1)).min(both(2)) - 0.5;
        [least.xy(), -least.zw()]
    }
}
