//! Sorts marks by the bands that they touch.

use std::ops::Range;

use fearless_simd::{i32x16, prelude::*};

use super::blurred_face::BlurredFace;
use super::cell::ROWS;
use super::optics::Splats;
use super::prefetch::prefetch_all;
use super::smear::Smear;
use super::speck::BATCH;
use super::spot::Spot;
use super::{dot, stroke};
use crate::camera::{Dot, Face, Stroke};
use crate::lanes::{Bounded, LANES, set_bits};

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
    /// Takes the marks that touch some rows of the film, which start at a band's top. `room` is to work in.
    #[inline(always)]
    pub fn fill(&mut self, splats: &mut Splats, rows: &Range<usize>, room: &mut [Vec<u32>; 2]) {
        let Splats { sharp: marks, spots, smears, blurred_faces } = &*splats;
        let of_dot = |dot: &Dot| [dot.at.y - dot::reach(dot), dot.at.y + dot::reach(dot)];
        self.dots.fill(&marks.dots, rows, room, of_dot);
        self.squares.fill(&marks.squares, rows, room, of_dot);
        self.strokes.fill(&marks.strokes, rows, room, |stroke| stroke::bounds(stroke).map(|corner| corner.y));
        self.faces.fill(&marks.faces, rows, room, |face| face.bounds().map(|corner| corner.y));
        self.spots.fill(spots, rows, room, |spot| spot.bounds().map(|corner| corner.y));
        self.smears.fill(smears, rows, room, |smear| smear.bounds.map(|corner| corner.y));
        self.blurred_faces.fill(blurred_faces, rows, room, |face| face.bounds().map(|corner| corner.y));
        splats.clear();
    }

    /// Whether a band may have any marks other than faces.
    pub fn has_light(&self, band: usize) -> bool {
        self.dots.may_touch(band)
            || self.squares.may_touch(band)
            || self.strokes.may_touch(band)
            || self.spots.may_touch(band)
            || self.smears.may_touch(band)
    }

    /// Asks for the first of the marks that are quickest to draw.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, band: usize) {
        let dots = self.dots.short(band);
        prefetch_all(simd, &dots[..dots.len().min(BATCH)]);
    }
}

impl<T: Copy> Sorted<T> {
    /// A counting sort.
    #[inline(always)]
    fn fill(
        &mut self,
        marks: &[T],
        rows: &Range<usize>,
        [slots, order]: &mut [Vec<u32>; 2],
        extent: impl Fn(&T) -> [f32; 2],
    ) {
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
        order.resize(total as usize, 0);
        let (next, order) = (&mut starts[1..=unsorted], &mut order[..]);
        for (index, &slot) in (0..).zip(slots.iter()) {
            if let Some(next) = next.get_mut(slot as usize) {
                order[*next as usize] = index;
                *next += 1;
            } else if let (true, bands) = bands_of(&marks[index as usize]) {
                self.tall.push(marks[index as usize]);
                self.tall_bands.push(bands.map(|band| band as u16));
            }
        }
        // Memory that is not in the cache is written in order several times as fast as it is scattered over.
        self.marks.clear();
        self.marks.extend(order.iter().map(|&index| marks[index as usize]));
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    fn may_touch(&self, band: usize) -> bool {
        !(self.is_empty() || (self.tall.is_empty() && self.short(band).is_empty()))
    }

    /// The marks that touch a band and at most one other.
    #[inline(always)]
    pub fn short(&self, band: usize) -> &[T] {
        self.starts
            .get(2 * band..2 * band + 4)
            .map_or(&[], |starts| &self.marks[starts[0] as usize..starts[3] as usize])
    }

    /// The rest of those that touch it.
    #[inline(always)]
    pub fn tall<S: Simd>(&self, simd: S, band: usize) -> NearMarks<'_, S, T> {
        NearMarks { simd, sorted: self, band: band as u16, short: [].iter(), group: 0, now: 0, next: 0 }
    }

    /// All that touch it.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, band: usize) -> NearMarks<'_, S, T> {
        NearMarks { short: self.short(band).iter(), ..self.tall(simd, band) }
    }
}

/// The short marks of a band, and then its tall ones. Those lie far apart, so each group's are asked for while the
/// group before is drawn.
pub(super) struct NearMarks<'a, S, T> {
    simd: S,
    sorted: &'a Sorted<T>,
    band: u16,
    short: std::slice::Iter<'a, T>,
    /// How many groups have been searched, and the marks still to come from the last two.
    group: usize,
    now: u64,
    next: u64,
}

impl<'a, S: Simd, T> Iterator for NearMarks<'a, S, T> {
    type Item = &'a T;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a T> {
        const GROUP: usize = u64::BITS as usize;
        if let Some(mark) = self.short.next() {
            return Some(mark);
        }
        let Sorted { tall, tall_bands, .. } = self.sorted;
        while self.now == 0 {
            let first = self.group * GROUP;
            if self.next == 0 && first >= tall.len() {
                return None;
            }
            let bands = &tall_bands[first.min(tall.len())..tall.len().min(first + GROUP)];
            (self.now, self.next, self.group) = (self.next, touching(self.simd, bands, self.band), self.group + 1);
            for number in set_bits(self.next) {
                prefetch_all(self.simd, &tall[first + number..][..1]);
            }
        }
        let number = (self.group - 2) * GROUP + self.now.trailing_zeros() as usize;
        self.now &= self.now - 1;
        Some(&tall[number])
    }
}

/// Up to sixteen marks, and how many they are. The lanes left over hold the first.
#[inline(always)]
pub(super) fn next_batch<'a, T>(marks: &mut impl Iterator<Item = &'a T>) -> Option<([&'a T; LANES], usize)> {
    let (mut lanes, mut count) = ([marks.next()?; LANES], 1);
    while count < LANES
        && let Some(mark) = marks.next()
    {
        (lanes[count], count) = (mark, count + 1);
    }
    Some((lanes, count))
}

/// A bit for each of up to 64 spans of bands that has some band in it.
#[inline(always)]
fn touching<S: Simd>(simd: S, spans: &[[u16; 2]], band: u16) -> u64 {
    let (vectors, rest) = spans.as_chunks::<LANES>();
    let mut bits =
        rest.iter().rev().fold(0, |bits, [first, last]| bits << 1 | u64::from((*first <= band) & (band <= *last)));
    for spans in vectors.iter().rev() {
        let spans = i32x16::load_array(simd, bytemuck::cast(*spans));
        bits = bits << LANES
            | ((spans & 0xffff).simd_le(i32::from(band)) & (spans >> 16).simd_ge(i32::from(band))).to_bitmask();
    }
    bits
}

/// How many pixel centres are above a height. Adding 2²³ leaves that in the low bits, with no slow cast.
#[inline(always)]
fn centres_above(y: f32, most: f32) -> u32 {
    (y.between(0.0, most) + 8_388_608.0).to_bits() & 0xffff
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_band_gets_each_mark_that_touches_it_once(
            spans in prop::collection::vec((-60..220, prop_oneof![0..8, 0..200]), 0..400),
        ) {
            // No edge is at a pixel's centre.
            let extent = |&number: &usize| [spans[number].0, spans[number].0 + spans[number].1].map(|y| y as f32 + 0.25);
            let (marks, rows, mut sorted) = (Vec::from_iter(0..spans.len()), 2 * ROWS..170, Sorted::default());
            sorted.fill(&marks, &rows, &mut Default::default(), extent);
            for (band, top) in rows.clone().step_by(ROWS).enumerate() {
                let touches = |mark: &usize| {
                    let [high, low] = extent(mark);
                    (top..rows.end.min(top + ROWS)).any(|row| (high..low).contains(&(row as f32 + 0.5)))
                };
                let mut found: Vec<_> = dispatch!(Level::new(), simd => sorted.near(simd, band).copied().collect());
                found.sort_unstable();
                prop_assert_eq!(found, marks.iter().copied().filter(touches).collect::<Vec<_>>());
            }
        }
    }
}
