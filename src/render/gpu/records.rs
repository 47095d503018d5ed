//! Marks in the form in which the shaders read them.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;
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
    pub has_faces: bool,
}

impl Recorder<'_> {
    #[inline(always)]
    pub fn marks<S: Simd>(&self, Splats { sharp, spots, smears, .. }: &Splats, mut lists: Listing<S>) {
        for dot in &sharp.dots {
            match dot::is_speck(dot.radius) {
                true => self.square(dot, SQUARED, &mut lists),
                false => self.spot(&Spot::sharp(dot), &mut lists),
            }
        }
        for square in &sharp.squares {
            self.square(square, 1.0, &mut lists);
        }
        for spot in spots {
            self.spot(spot, &mut lists);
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

    #[inline(always)]
    pub fn faces<S: Simd>(&self, Splats { sharp, blurred_faces, .. }: &Splats, mut lists: Listing<S>) {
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

    /// Half its side is its radius times `factor`.
    #[inline(always)]
    fn square<S: Simd>(&self, square: &Dot, factor: f32, lists: &mut Listing<S>) {
        self.round(
            Dot { radius: dot::reach(square), ..*square },
            RoundKind::Square,
            [square.radius * factor, 0.0],
            lists,
        );
    }

    #[inline(always)]
    fn spot<S: Simd>(&self, Spot { round, profile }: &Spot, lists: &mut Listing<S>) {
        let (kind, shape) = match *profile {
            Profile::Disc { middle, half } => (RoundKind::Disc, [middle, half]),
            Profile::Star { core, disc } => (RoundKind::Star, [core, disc]),
        };
        self.round(Dot { at: round.at, radius: round.reach, z: round.z, color: round.light }, kind, shape, lists);
    }

    #[inline(always)]
    fn round<S: Simd>(&self, dot: Dot, profile: RoundKind, shape: [f32; 2], lists: &mut Listing<S>) {
        let record = || RoundRecord { dot: self.dot(&dot), shape, profile: profile as u32, padding: 0 };
        lists.add(MarkKind::Rounds as u8, [dot.at - dot.radius, dot.at + dot.radius], anywhere, record);
    }

    /// With its nearness in the place of its z, if a face may hide it.
    #[inline(always)]
    fn dot(&self, dot: &Dot) -> Dot {
        let z = if self.has_faces { self.lens.nearness_of_mark(dot.z, self.is_backdrop) } else { 0.0 };
        Dot { z, color: dot.color * self.tint, ..*dot }
    }

    fn face(&self, &Face { corners, z, color }: &Face) -> FaceRecord {
        let [a, b, c] = z.map(|z| self.lens.nearness(z));
        FaceRecord { corners, padding: Vec2::ZERO, nearness: Vec4::new(a, b, c, 0.0), color }
    }
}

fn anywhere(_: f32) -> Option<[f32; 2]> {
    None
}

/// Where a line, with some reach to either side, crosses the band from a row.
fn along([from, to]: &[Dot; 2], reach: f32) -> impl Fn(f32) -> Option<[f32; 2]> {
    let way = (to.at - from.at).normalize_or_zero();
    let slope = way.x / way.y;
    let half = reach / way.y.abs() + (ROWS - 1) as f32 / 2.0 * slope.abs();
    move |row| {
        let middle = from.at.x + (row + ROWS as f32 / 2.0 - from.at.y) * slope;
        (half < 1e5).then_some([middle - half, middle + half])
    }
}
