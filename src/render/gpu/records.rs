//! Marks in the form in which the shaders read them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use super::lists::{Footprint, Listing};
use crate::camera::{Cut, Dot, Face, Stroke};
use crate::frame::Lens;
use crate::render::blurred_face::BlurredFace;
use crate::render::optics::Splats;
use crate::render::smear::{Kernel, Smear};
use crate::render::spot::{Profile, Spot};
use crate::render::{dot, stroke};

/// Those that are round come first.
pub(super) enum MarkKind {
    Dots,
    Squares,
    Spots,
    Strokes,
    Smears,
}

pub(super) enum FaceKind {
    Sharp,
    Blurred,
}

pub(super) enum RoundKind {
    Square,
    Disc,
    Star,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SpotRecord {
    /// With its reach in the place of its radius.
    dot: Dot,
    shape: [f32; 2],
    profile: f32,
    padding: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CutRecord {
    normal: Vec2,
    inset: f32,
    overhang: f32,
    arms: [Vec2; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct StrokeRecord([Dot; 2], [CutRecord; 2]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SmearRecord([Dot; 2], [Kernel; 2]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FaceRecord {
    color: Vec4,
    nearness: Vec4,
    corners: [Vec2; 3],
    padding: Vec2,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BlurredRecord {
    face: FaceRecord,
    blur: Vec4,
    motion: [Vec2; 3],
    slice: [f32; 2],
}

/// Writes down one chunk's marks.
pub(super) struct Recorder<'a> {
    pub lens: &'a Lens,
    pub tint: Vec4,
    pub is_backdrop: bool,
    pub has_faces: bool,
}

impl Recorder<'_> {
    pub fn marks(&self, Splats { sharp, spots, smears, .. }: &Splats, mut lists: Listing) {
        let of_dot = |dot: &Dot| Footprint::within([dot.at - dot::reach(dot), dot.at + dot::reach(dot)]);
        let of_stroke = |it @ Stroke { ends: [from, to], .. }: &Stroke| {
            Footprint::within(stroke::bounds(it)).along([from.at, to.at], stroke::reach(it))
        };
        let of_smear = |it @ Smear { ends: [from, to], .. }: &Smear| {
            Footprint::within(it.bounds).along([from.at, to.at], it.reach())
        };
        for (kind, dots) in [(MarkKind::Dots, &sharp.dots), (MarkKind::Squares, &sharp.squares)] {
            lists.add(kind as u32, dots, of_dot, |dot| self.dot(dot));
        }
        lists.add(MarkKind::Spots as u32, spots, |spot| Footprint::within(spot.bounds()), |spot| self.spot(spot));
        lists.add(MarkKind::Strokes as u32, &sharp.strokes, of_stroke, |stroke| self.stroke(stroke));
        lists.add(MarkKind::Smears as u32, smears, of_smear, |it| SmearRecord(self.ends(&it.ends), it.kernels));
        lists.finish();
    }

    pub fn faces(&self, Splats { sharp, blurred_faces, .. }: &Splats, mut lists: Listing) {
        lists.add(FaceKind::Sharp as u32, &sharp.faces, |it| Footprint::within(it.bounds()), |it| self.face(it));
        lists.add(FaceKind::Blurred as u32, blurred_faces, |it| Footprint::within(it.bounds()), |it| self.blurred(it));
        lists.finish();
    }

    /// With its nearness in the place of its z, if a face may hide it.
    #[inline(always)]
    fn dot(&self, dot: &Dot) -> Dot {
        let z = if self.has_faces { self.lens.nearness_of_mark(dot.z, self.is_backdrop) } else { 0.0 };
        Dot { z, color: dot.color * self.tint, ..*dot }
    }

    #[inline(always)]
    fn ends(&self, [from, to]: &[Dot; 2]) -> [Dot; 2] {
        [self.dot(from), self.dot(to)]
    }

    #[inline(always)]
    fn spot(&self, Spot { round, profile }: &Spot) -> SpotRecord {
        let (kind, shape) = match *profile {
            Profile::Disc { middle, half } => (RoundKind::Disc, [middle, half]),
            Profile::Star { core, disc } => (RoundKind::Star, [core, disc]),
        };
        let dot = self.dot(&Dot { at: round.at, radius: round.reach, z: round.z, color: round.light });
        SpotRecord { dot, shape, profile: (kind as u8).into(), padding: 0.0 }
    }

    fn stroke(&self, Stroke { ends, cuts: [first, last], .. }: &Stroke) -> StrokeRecord {
        let cut = |cut @ &Cut { normal, inset, arms }: &Cut| CutRecord {
            normal,
            inset,
            overhang: f32::from(!cut.is_round()),
            arms,
        };
        StrokeRecord(self.ends(ends), [cut(first), cut(last)])
    }

    fn face(&self, &Face { corners, z, color }: &Face) -> FaceRecord {
        let [a, b, c] = z.map(|z| self.lens.nearness(z));
        FaceRecord { color, nearness: Vec4::new(a, b, c, 0.0), corners, padding: Vec2::ZERO }
    }

    fn blurred(&self, BlurredFace { face, blur, motion, slice }: &BlurredFace) -> BlurredRecord {
        let (blur, slice) = (Vec3::from(*blur).extend(0.0), [slice.index as f32, slice.count as f32]);
        BlurredRecord { face: self.face(face), blur, motion: *motion, slice }
    }
}
