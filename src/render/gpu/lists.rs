//! One chunk's marks, sorted into the bins of a film. A bin is a few tiles of one band.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;
use glam::{Vec2, Vec2Swizzles, Vec4, uvec2};

use super::commands::{BIN, Grid};
use crate::lanes::{Bounded, pixels_within};
use crate::render::cell::ROWS;

/// The most kinds of record that one shader reads.
pub(super) const KINDS: usize = 3;

/// A mark in one bin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BinEntry {
    /// The first and the last that it may light there. The rows have four bits each.
    columns: [u8; 2],
    rows: u8,
    pub kind: u8,
    /// Among the records of its kind.
    pub index: u32,
}

#[derive(Default)]
pub(super) struct Lists {
    /// For each kind, its records and how many they are.
    pub records: [(Vec<u8>, u32); KINDS],
    pub entries: Vec<BinEntry>,
    /// Where each bin starts among those, and the last one ends. There are none if there are no entries.
    pub starts: Vec<u32>,
}

/// Takes marks in the order in which they are to be drawn.
pub(super) struct Listing<'a, S> {
    simd: S,
    grid: Grid,
    /// The grid's first corner twice, and its last.
    corners: [Vec4; 2],
    lists: &'a mut Lists,
    unsorted: &'a mut Vec<(u32, BinEntry)>,
}

impl Lists {
    /// Empties them. `room` is to work in.
    pub fn start<'a, S>(&'a mut self, simd: S, grid: Grid, room: &'a mut Vec<(u32, BinEntry)>) -> Listing<'a, S> {
        for (bytes, count) in &mut self.records {
            bytes.clear();
            *count = 0;
        }
        self.entries.clear();
        self.starts.clear();
        room.clear();
        let [first, end] = [uvec2(0, grid.top), uvec2(grid.width, grid.top + grid.rows)].map(|it| it.xyxy().as_vec4());
        Listing { simd, grid, corners: [first, end], lists: self, unsorted: room }
    }

    pub fn in_bin(&self, bin: usize) -> &[BinEntry] {
        self.starts.get(bin..bin + 2).map_or(&[], |starts| &self.entries[starts[0] as usize..starts[1] as usize])
    }
}

impl<S: Simd> Listing<'_, S> {
    /// Adds a mark that lies in a box. Given the first row of a band, `within` may narrow its span there.
    #[inline(always)]
    pub fn add<T: Pod>(
        &mut self,
        kind: u8,
        [low, high]: [Vec2; 2],
        within: impl Fn(f32) -> Option<[f32; 2]>,
        record: impl FnOnce() -> T,
    ) {
        let (top, before) = (self.grid.top as i32, self.unsorted.len());
        let ([columns, rows], (bytes, count)) =
            (pixels_within(self.simd, [low, high], self.corners), &mut self.lists.records[kind as usize]);
        for (band, [first, last]) in blocks(rows.start - top..rows.end - top, ROWS as u32) {
            let mut columns = columns.clone();
            if let Some([left, right]) = within((self.grid.top + band * ROWS as u32) as f32) {
                let narrowed = [low.with_x(left.at_least(low.x)), high.with_x(right.at_most(high.x))];
                [columns, _] = pixels_within(self.simd, narrowed, self.corners);
            }
            for (across, columns) in blocks(columns, BIN) {
                let entry = BinEntry { columns, rows: first | last << 4, kind, index: *count };
                self.unsorted.push((band * self.grid.bins()[0] + across, entry));
            }
        }
        if self.unsorted.len() > before {
            bytes.extend_from_slice(bytemuck::bytes_of(&record()));
            *count += 1;
        }
    }

    /// A counting sort.
    pub fn finish(self) {
        let (Lists { entries, starts, .. }, [across, down]) = (self.lists, self.grid.bins());
        if self.unsorted.is_empty() {
            return;
        }
        starts.resize((across * down) as usize + 1, 0);
        self.unsorted.iter().for_each(|(bin, _)| starts[*bin as usize + 1] += 1);
        // Each becomes the start of the bin before it, and moves on to its own as that bin fills.
        starts.iter_mut().fold(0, |total, start| total + std::mem::replace(start, total));
        entries.resize(self.unsorted.len(), BinEntry::zeroed());
        for (bin, entry) in &*self.unsorted {
            let next = &mut starts[*bin as usize + 1];
            entries[*next as usize] = *entry;
            *next += 1;
        }
    }
}

/// Each block of some size that has any of some pixels, with the first and the last of them in it.
#[inline(always)]
fn blocks(pixels: Range<i32>, size: u32) -> impl Iterator<Item = (u32, [u8; 2])> {
    let [start, end] = [pixels.start as u32, pixels.end as u32];
    let blocks = if start < end { start / size..end.div_ceil(size) } else { 0..0 };
    blocks.map(move |block| {
        (block, [start.saturating_sub(block * size) as u8, ((end - block * size).min(size) - 1) as u8])
    })
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use glam::{IVec2, UVec2};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn each_pixel_gets_the_marks_that_cover_it_in_order(
            boxes in prop::collection::vec(([-40..320, 0..110], prop_oneof![[0..5, 0..5], [0..300, 0..60]]), 0..30),
        ) {
            // No edge is at a pixel's centre.
            let boxes = boxes.into_iter().map(|(low, size)| (IVec2::from(low), IVec2::from(size)));
            let boxes: Vec<_> = boxes.map(|(low, size)| [low, low + size].map(|it| it.as_vec2() + 0.25)).collect();
            let (grid, mut lists, room) = (Grid { width: 270, top: 32, rows: 41, has_faces: 0 }, Lists::default(), &mut Vec::new());
            dispatch!(Level::new(), simd => {
                let mut listing = lists.start(simd, grid, room);
                (0_u8..).zip(&boxes).for_each(|(number, bounds)| listing.add(1, *bounds, |_| None, || number));
                listing.finish();
            });
            for pixel in (0..grid.pixels() as u32).map(|it| uvec2(it % grid.width, it / grid.width)) {
                let (size, centre) = (uvec2(BIN, ROWS as u32), (pixel + UVec2::Y * grid.top).as_vec2() + 0.5);
                let (bin, [x, y]) = (pixel / size, (pixel % size).as_u8vec2().to_array());
                let found = lists.in_bin((bin.y * grid.bins()[0] + bin.x) as usize).iter().filter(|entry| {
                    (entry.columns[0]..=entry.columns[1]).contains(&x) && (entry.rows & 15..=entry.rows >> 4).contains(&y)
                });
                let expected = (0..).zip(&boxes).filter(|(_, [low, high])| (centre.cmpgt(*low) & centre.cmplt(*high)).all());
                prop_assert!(found.map(|entry| lists.records[1].0[entry.index as usize]).eq(expected.map(|it| it.0)), "{pixel}");
            }
        }
    }
}
