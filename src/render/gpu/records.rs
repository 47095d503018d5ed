//! Marks in the form in which the shaders read them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

use super::lists::Listing;
use crate::camera::{Cut, Dot, Face};
use crate::frame::Lens;
use crate::render::cell::ROWS;
use crate::render::dot::{self, SQUARED};
use crate::render::optics::Splats;
use crate::render::smear::{Kernel, Smear};
use crate::render::spot::{Profile, Spot};
use crate::render::stroke;

pub(super) enum MarkKind {
    Rounds,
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
struct RoundRecord {
    /// With its reach in the place of its radius.
    dot: Dot,
    shape: [f32; 2],
    profile: u32,
    padding: u32,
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
    corners: [Vec2; 3],
    padding: Vec2,
    nearness: Vec4,
    color: Vec4,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BlurredRecord {
    face: FaceRecord,
    motion: [Vec2; 3],
    slice: [f32; 2],
    blur: Vec4,
}

/// Writes down one chunk's marks.
pub(super) struct Recorder<'a> {
    pub lens: &'a Lens,
    pub tint: Vec4,
    pub is_backdrop: bool,
}

impl Recorder<'_> {
    pub fn marks(&self, Splats { sharp, spots, smears, .. }: &Splats, mut lists: Listing) {
        let mut round = |dot: Dot, profile: RoundKind, shape: [f32; 2]| {
            let record = || RoundRecord { dot: self.dot(&dot), shape, profile: profile as u32, padding: 0 };
            lists.add(MarkKind::Rounds as u8, [dot.at - dot.radius, dot.at + dot.radius], anywhere, record);
        };
        let specks = sharp.dots.iter().filter(|dot| dot::is_speck(dot.radius)).map(|dot| (dot, SQUARED));
        for (square, factor) in specks.chain(sharp.squares.iter().map(|square| (square, 1.0))) {
            round(Dot { radius: dot::reach(square), ..*square }, RoundKind::Square, [square.radius * factor, 0.0]);
        }
        let discs = sharp.dots.iter().filter(|dot| !dot::is_speck(dot.radius)).map(Spot::sharp);
        for Spot { round: spot, profile } in discs.chain(spots.iter().copied()) {
            let dot = Dot { at: spot.at, radius: spot.reach, z: spot.z, color: spot.light };
            match profile {
                Profile::Disc { middle, half } => round(dot, RoundKind::Disc, [middle, half]),
                Profile::Star { core, disc } => round(dot, RoundKind::Star, [core, disc]),
            }
        }

        for line in &sharp.strokes {
            let cut = |cut @ Cut { normal, inset, arms }| CutRecord {
                normal,
                inset,
                overhang: f32::from(!cut.is_round()),
                arms,
            };
            let record = || StrokeRecord(line.ends.each_ref().map(|end| self.dot(end)), line.cuts.map(cut));
            lists.add(MarkKind::Strokes as u8, stroke::bounds(line), along(&line.ends, stroke::reach(line)), record);
        }
        for smear @ Smear { ends, kernels, bounds } in smears {
            let record = || SmearRecord(ends.each_ref().map(|end| self.dot(end)), *kernels);
            lists.add(MarkKind::Smears as u8, *bounds, along(ends, smear.reach()), record);
        }
        lists.finish();
    }

    pub fn faces(&self, Splats { sharp, blurred_faces, .. }: &Splats, mut lists: Listing) {
        for face in &sharp.faces {
            lists.add(FaceKind::Sharp as u8, face.bounds(), anywhere, || self.face(face));
        }
        for it in blurred_faces {
            let (slice, blur) =
                ([it.slice.index, it.slice.count].map(|it| it as f32), glam::Vec3::from(it.blur).extend(0.0));
            let record = || BlurredRecord { face: self.face(&it.face), motion: it.motion, slice, blur };
            lists.add(FaceKind::Blurred as u8, it.bounds(), anywhere, record);
        }
        lists.finish();
    }

    /// With its nearness in the place of its z.
    fn dot(&self, dot: &Dot) -> Dot {
        Dot { z: self.lens.nearness_of_mark(dot.z, self.is_backdrop), color: dot.color * self.tint, ..*dot }
    }

    fn face(&self, &Face { corners, z, color }: &Face) -> FaceRecord {
        let [a, b, c] = z.map(|z| self.lens.nearness(z));
        FaceRecord { corners, padding: Vec2::ZERO, nearness: Vec4::new(a, b, c, 0.0), color }
    }
}

fn anywhere(_: f32) -> [f32; 2] {
    [f32::MIN, f32::MAX]
}

/// Where a line, with some reach to either side, crosses the band from a row.
fn along([from, to]: &[Dot; 2], reach: f32) -> impl Fn(f32) -> [f32; 2] {
    let way = (to.at - from.at).normalize_or_zero();
    let slope = way.x / way.y;
    let half = reach / way.y.abs() + (ROWS - 1) as f32 / 2.0 * slope.abs();
    move |row| {
        let middle = from.at.x + (row + ROWS as f32 / 2.0 - from.at.y) * slope;
        if half < 1e5 { [middle - half, middle + half] } else { anywhere(row) }
    }
}
