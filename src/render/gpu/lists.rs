//! One chunk's marks, with an entry for each bin of a film that they touch. A bin is a few tiles of one band.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};
use glam::{Vec2, Vec4};

use super::commands::{BIN, Grid};
use crate::lanes::{Bounded, LANES, by_channel, set_bits};
use crate::limits;
use crate::render::cell::ROWS;

/// Records are counted in words of this many bytes.
pub(super) const RECORD_WORD: usize = size_of::<Vec4>();
/// The lowest bit of an entry's kind.
pub(super) const KIND_SHIFT: u32 = 29;
/// The lowest bits of an entry's first column, its first row, its last column and its last row.
pub(super) const BOX_SHIFTS: [u32; 4] = [0, 7, 11, 18];
const BIN_SHIFT: u32 = 22;
/// In a band of the widest picture.
pub(super) const MOST_BINS: usize = (limits::SIDE / BIN) as usize;

/// A mark in one bin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BinEntry {
    /// The pixels that it may light there, and the bin's place in its band.
    place: u32,
    /// The first word of its record, and its kind.
    record: u32,
}

#[derive(Default)]
pub(super) struct Lists {
    pub records: Vec<u8>,
    pub entries: Vec<BinEntry>,
    /// Where each band starts among those, and the last one ends. There are none if there are no entries.
    pub starts: Vec<u32>,
}

/// Where a mark may give light.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    /// Left, top, right and bottom.
    bounds: Vec4,
    /// It is also near a line: a point of that, its x for each step in y, and the reach in x from the middle of a band.
    axis: Vec4,
}

/// Takes a chunk's marks.
pub(super) struct Listing<'a> {
    grid: Grid,
    lists: &'a mut Lists,
    /// Each with its band.
    unsorted: &'a mut Vec<(u32, BinEntry)>,
}

impl BinEntry {
    /// Among those of its band.
    pub fn bin(&self) -> usize {
        (self.place >> BIN_SHIFT) as usize
    }

    /// For when so many words come before its chunk's records.
    pub fn moved_by(self, words: u32) -> Self {
        Self { record: self.record + words, ..self }
    }
}

impl Footprint {
    #[inline(always)]
    pub fn within([low, high]: [Vec2; 2]) -> Self {
        Self { bounds: Vec4::from((low, high)), axis: Vec4::W * 1e9 }
    }

    /// The part of it that is within some reach of the line through two points.
    #[inline(always)]
    pub fn along(self, [from, to]: [Vec2; 2], reach: f32) -> Self {
        let slope = (to.x - from.x) / (to.y - from.y);
        let half = reach * (1.0 + slope * slope).sqrt() + (ROWS - 1) as f32 / 2.0 * slope.abs();
        if half < 1e5 { Self { axis: from.extend(slope).extend(half), ..self } } else { self }
    }
}

impl Lists {
    /// Empties them. `room` is to work in.
    pub fn start<'a>(&'a mut self, grid: Grid, room: &'a mut Vec<(u32, BinEntry)>) -> Listing<'a> {
        self.records.clear();
        self.entries.clear();
        self.starts.clear();
        room.clear();
        Listing { grid, lists: self, unsorted: room }
    }

    pub fn in_band(&self, band: usize) -> &[BinEntry] {
        self.starts.get(band..band + 2).map_or(&[], |starts| &self.entries[starts[0] as usize..starts[1] as usize])
    }
}

impl Listing<'_> {
    /// Adds marks of one kind.
    pub fn add<T, R: Pod>(
        &mut self,
        kind: u32,
        marks: &[T],
        footprint: impl Fn(&T) -> Footprint,
        record: impl Fn(&T) -> R,
    ) {
        const { assert!(size_of::<R>().is_multiple_of(RECORD_WORD)) };
        for marks in marks.chunks(LANES) {
            let mut footprints = [Footprint::within([Vec2::ZERO; 2]); LANES];
            footprints.iter_mut().zip(marks).for_each(|(place, mark)| *place = footprint(mark));
            let (first, before) = ((self.lists.records.len() / RECORD_WORD) as u32, self.unsorted.len());
            self.enter(&footprints, kind << KIND_SHIFT | first, (size_of::<R>() / RECORD_WORD) as u32);
            if self.unsorted.len() > before {
                marks.iter().for_each(|mark| self.lists.records.extend_from_slice(bytemuck::bytes_of(&record(mark))));
            }
        }
    }

    /// Makes the entries of sixteen marks, whose records each have so many words.
    fn enter(&mut self, footprints: &[Footprint; LANES], first_record: u32, words: u32) {
        dispatch!(Level::new(), simd => self.walk(simd, footprints, first_record, words));
    }

    /// All the marks go through their bins in step.
    #[inline(always)]
    fn walk<S: Simd>(&mut self, simd: S, footprints: &[Footprint; LANES], first_record: u32, words: u32) {
        let Grid { width, top, rows, .. } = self.grid;
        let [left, high, right, low] = by_channel(simd, |lane| footprints[lane].bounds);
        let [x, y, slope, half] = by_channel(simd, |lane| footprints[lane].axis);
        let (mut row, end_row) = (centres_before(high - top as f32, rows), centres_before(low - top as f32, rows));
        while let has_rows = row.simd_lt(end_row)
            && has_rows.any_true()
        {
            let band_top = row & -(ROWS as i32);
            let middle = (band_top.to_float::<f32x16<S>>() + (top + ROWS as u32 / 2) as f32 - y).mul_add(slope, x);
            let mut column = centres_before(left.at_least(middle - half), width);
            let end_column = centres_before(right.at_most(middle + half), width);
            let in_band =
                (row - band_top) << BOX_SHIFTS[1] | ((end_row - band_top).min(ROWS as i32) - 1) << BOX_SHIFTS[3];
            let bands = (row >> ROWS.ilog2()).to_array();
            while let is_live = has_rows & column.simd_lt(end_column)
                && is_live.any_true()
            {
                let bin_left = column & -(BIN as i32);
                let in_bin = (column - bin_left) << BOX_SHIFTS[0]
                    | ((end_column - bin_left).min(BIN as i32) - 1) << BOX_SHIFTS[2];
                let places = (in_band | in_bin | bin_left << (BIN_SHIFT - BIN.ilog2())).to_array();
                for lane in set_bits(is_live.to_bitmask()) {
                    let entry = BinEntry { place: places[lane] as u32, record: first_record + lane as u32 * words };
                    self.unsorted.push((bands[lane] as u32, entry));
                }
                column = bin_left + BIN as i32;
            }
            row = band_top + ROWS as i32;
        }
    }

    pub fn finish(self) {
        let Lists { entries, starts, .. } = self.lists;
        if !self.unsorted.is_empty() {
            starts.resize(self.grid.bins()[1] as usize + 1, 0);
            entries.resize(self.unsorted.len(), BinEntry::zeroed());
            counting_sort(self.unsorted.iter().map(|&(band, entry)| (band as usize, entry)), starts, entries);
        }
    }
}

/// Puts entries in the order of their keys, and notes where each key's start and the last one's end. `starts` must be
/// all zeros.
pub(super) fn counting_sort(
    entries: impl Iterator<Item = (usize, BinEntry)> + Clone,
    starts: &mut [u32],
    sorted: &mut [BinEntry],
) {
    entries.clone().for_each(|(key, _)| starts[key + 1] += 1);
    // Each becomes the start of the key before it, and moves on to its own as that key's are placed.
    starts.iter_mut().fold(0, |total, start| total + std::mem::replace(start, total));
    entries.for_each(|(key, entry)| {
        sorted[starts[key + 1] as usize] = entry;
        starts[key + 1] += 1;
    });
}

/// How many of so many pixels have their centres before each of some places.
#[inline(always)]
fn centres_before<S: Simd>(places: f32x16<S>, pixels: u32) -> i32x16<S> {
    (places + 0.5).between(0.0, pixels as f32).to_int()
}

#[cfg(test)]
mod tests {
    use glam::{IVec2, UVec2, uvec2};
    use proptest::prelude::*;

    use super::*;

    const GRID: Grid = Grid { width: 270, top: 32, rows: 41, has_faces: 0 };

    /// Each pixel's centre, with the numbers of the footprints that are listed for it.
    fn listed(footprints: &[Footprint]) -> impl Iterator<Item = (Vec2, Vec<usize>)> + use<> {
        let (mut lists, room, numbers) = (Lists::default(), &mut Vec::new(), Vec::from_iter(0..footprints.len()));
        let mut listing = lists.start(GRID, room);
        listing.add(0, &numbers, |&number| footprints[number], |&number| [number as u8; 2 * RECORD_WORD]);
        listing.finish();
        (0..GRID.pixels() as u32).map(|it| uvec2(it % GRID.width, it / GRID.width)).map(move |pixel| {
            let size = uvec2(BIN, ROWS as u32);
            let covers = |entry: &&BinEntry| {
                let [left, top, right, bottom] = BOX_SHIFTS.map(|shift| entry.place >> shift);
                let (first, last, own) = (uvec2(left, top) % size, uvec2(right, bottom) % size, pixel % size);
                entry.bin() == (pixel.x / BIN) as usize && (own.cmpge(first) & own.cmple(last)).all()
            };
            let found = lists.in_band(pixel.y as usize / ROWS).iter().filter(covers);
            let mut found: Vec<_> = found.map(|it| lists.records[it.record as usize * RECORD_WORD].into()).collect();
            found.sort_unstable();
            ((pixel + UVec2::Y * GRID.top).as_vec2() + 0.5, found)
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn each_pixel_gets_the_boxes_that_cover_it_once(
            boxes in prop::collection::vec(([-40..320, 0..110], prop_oneof![[0..5, 0..5], [0..300, 0..60]]), 0..40),
        ) {
            // No edge is at a pixel's centre.
            let boxes = boxes.into_iter().map(|(low, size)| (IVec2::from(low), IVec2::from(size)));
            let boxes: Vec<_> = boxes.map(|(low, size)| [low, low + size].map(|it| it.as_vec2() + 0.25)).collect();
            for (centre, found) in listed(&Vec::from_iter(boxes.iter().copied().map(Footprint::within))) {
                let covers = |&number: &usize| (centre.cmpgt(boxes[number][0]) & centre.cmplt(boxes[number][1])).all();
                prop_assert_eq!(found, Vec::from_iter((0..boxes.len()).filter(covers)), "{}", centre);
            }
        }

        #[test]
        fn a_line_is_listed_wherever_it_reaches(from in [0..270, 30..75], way in [-9..9, 1..9], reach in 1.0_f32..9.0) {
            let (from, way) = (IVec2::from(from).as_vec2(), IVec2::from(way).as_vec2());
            let footprint = Footprint::within([Vec2::ZERO, Vec2::splat(300.0)]).along([from, from + way], reach);
            for (centre, found) in listed(&[footprint]) {
                let distance = way.normalize().perp_dot(centre - from).abs();
                let allowed = if found.is_empty() { reach - 0.01..f32::MAX } else { 0.0..reach + ROWS as f32 };
                prop_assert!(allowed.contains(&distance), "{centre}");
            }
        }
    }
}
