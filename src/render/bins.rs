//! Sorts marks by the bands that they touch.

use std::ops::Range;

use super::band::ROWS;
use super::blurred_face::BlurredFace;
use super::optics::Splats;
use super::smear::Smear;
use super::spot::Spot;
use super::{dot, stroke};
use crate::camera::{Dot, Face, Stroke};
use crate::lanes::{LANES, set_bits};

/// One chunk's marks on one level.
#[derive(Default)]
pub(super) struct Bins {
    pub dots: Sorted<Dot>,
    pub squares: Sorted<Dot>,
    pub strokes: Sorted<Stroke>,
    pub faces: Sorted<Face>,
    pub spots: Sorted<Spot>,
    pub smears: Sorted<Smear>,
    pub blurred_faces: Sorted<BlurredFace>,
    pub is_backdrop: bool,
}

/// Marks of one kind, each held once.
///
/// They are sorted into slots: those within band 0, those across bands 0 and 1, those within band 1, and so on. So a
/// band's marks are three slots in a row.
#[derive(Default)]
pub(super) struct Sorted<T> {
    marks: Vec<T>,
    /// Where each slot starts. Slot 0 is empty, so that band 0 has three too.
    starts: Vec<u32>,
    /// The marks that touch more than two bands, and the first and last of those.
    tall: Vec<T>,
    tall_bands: Vec<[u16; 2]>,
}

impl Bins {
    /// Takes the marks that touch some rows of the film, which start at a band's top.
    #[inline(always)]
    pub fn fill(&mut self, splats: &mut Splats, rows: &Range<usize>, slots: &mut Vec<u32>) {
        let Splats { sharp: marks, spots, smears, blurred_faces } = &*splats;
        let of_dot = |dot: &Dot| [dot.at.y - dot::reach(dot), dot.at.y + dot::reach(dot)];
        self.dots.fill(&marks.dots, rows, slots, of_dot);
        self.squares.fill(&marks.squares, rows, slots, of_dot);
        self.strokes.fill(&marks.strokes, rows, slots, |stroke| stroke::bounds(stroke).map(|corner| corner.y));
        self.faces.fill(&marks.faces, rows, slots, |face| face.bounds().map(|corner| corner.y));
        self.spots.fill(spots, rows, slots, |spot| spot.bounds().map(|corner| corner.y));
        self.smears.fill(smears, rows, slots, |smear| smear.bounds.map(|corner| corner.y));
        self.blurred_faces.fill(blurred_faces, rows, slots, |face| face.bounds().map(|corner| corner.y));
        splats.clear();
    }
}

impl<T: Copy + Default> Sorted<T> {
    /// A counting sort.
    #[inline(always)]
    fn fill(&mut self, marks: &[T], rows: &Range<usize>, slots: &mut Vec<u32>, extent: impl Fn(&T) -> [f32; 2]) {
        self.starts.clear();
        self.tall.clear();
        self.tall_bands.clear();
        if marks.is_empty() {
            return;
        }
        let (top, height) = (rows.start as f32, rows.len() as f32);
        let unsorted = 2 * rows.len().div_ceil(ROWS) + 1;
        self.starts.resize(unsorted + 2, 0);
        let bands_of = |mark: &T| {
            let [high, low] = extent(mark);
            let (first, end) = (centres_above(high - top, height), centres_above(low - top, height));
            (first < end, [first / ROWS as u32, end.wrapping_sub(1) / ROWS as u32])
        };
        // A pass of its own, with no branch, so that it is vectorised.
        slots.resize(marks.len(), 0);
        for (mark, slot) in marks.iter().zip(slots.iter_mut()) {
            let (is_inside, [first, last]) = bands_of(mark);
            *slot = if is_inside && last <= first + 1 { first + last + 1 } else { unsorted as u32 };
        }
        let starts = &mut self.starts[..];
        slots.iter().for_each(|&slot| starts[slot as usize + 1] += 1);
        // Each entry becomes the start of the slot before it, and moves on to its own as that slot fills.
        let total = starts[..=unsorted].iter_mut().fold(0, |total, start| total + std::mem::replace(start, total));
        if self.marks.len() < total as usize {
            self.marks.resize(total as usize, T::default());
        }
        // Writing in order brings the memory into the cache several times as fast as scattering over it would.
        let (sorted, next) = (&mut self.marks[..total as usize], &mut starts[1..=unsorted]);
        sorted.fill(T::default());
        for (mark, &slot) in marks.iter().zip(slots.iter()) {
            if let Some(next) = next.get_mut(slot as usize) {
                sorted[*next as usize] = *mark;
                *next += 1;
            } else if let (true, bands) = bands_of(mark) {
                self.tall.push(*mark);
                self.tall_bands.push(bands.map(|band| band as u16));
            }
        }
    }

    /// The marks that touch a band and at most one other.
    #[inline(always)]
    pub fn short(&self, band: usize) -> &[T] {
        self.starts
            .get(2 * band..2 * band + 4)
            .map_or(&[], |starts| &self.marks[starts[0] as usize..starts[3] as usize])
    }

    /// The rest of those that touch it, copied side by side. They lie far apart, and only in so short a loop are the
    /// reads of several on their way at once.
    #[inline(always)]
    pub fn tall(&self, band: usize) -> Vec<T> {
        let mut found = Vec::new();
        for (marks, bands) in self.tall.chunks(LANES).zip(self.tall_bands.chunks(LANES)) {
            let touches = |[first, last]: [u16; 2]| u64::from((first <= band as u16) & (band as u16 <= last));
            for lane in set_bits(bands.iter().rev().fold(0, |bits, bands| bits << 1 | touches(*bands))) {
                found.push(marks[lane]);
            }
        }
        found
    }

    /// Visits all that touch it.
    #[inline(always)]
    pub fn each(&self, band: usize, mut visit: impl FnMut(&T)) {
        for marks in [self.short(band), &self.tall(band)] {
            for mark in marks {
                visit(mark);
            }
        }
    }
}

/// How many pixel centres are above a height. Adding 2²³ leaves that in the low bits, with no slow cast.
#[inline(always)]
fn centres_above(y: f32, most: f32) -> u32 {
    let inside = if y > 0.0 { y } else { 0.0 };
    (if inside < most { inside } else { most } + 8_388_608.0).to_bits() & 0xffff
}
