//! For each band of a film, the list of the marks that touch it.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use wgpu::Buffer;

use super::commands::{Commands, Grid};
use crate::parallel::*;
use crate::render::cell::ROWS;

/// The most kinds of record that one shader reads.
const KINDS: usize = 3;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    /// From its left to its right in this band.
    span: [f32; 2],
    kind: u32,
    index: u32,
}

/// The marks of one chunk.
pub(super) struct Lists {
    grid: Grid,
    /// For each kind, its records and how many they are.
    records: [(Vec<u8>, u32); KINDS],
    bands: Vec<Vec<Entry>>,
}

impl Lists {
    pub fn new(grid: Grid) -> Self {
        Self { grid, records: Default::default(), bands: vec![Vec::new(); grid.tiles()[1] as usize] }
    }

    /// Adds a mark that lies in a box. Given the first row of a band, `within` may narrow its span there.
    #[inline]
    pub fn add<T: Pod>(
        &mut self,
        kind: u32,
        [low, high]: [Vec2; 2],
        within: impl Fn(f32) -> [f32; 2],
        record: impl FnOnce() -> T,
    ) {
        let [first, end] =
            [low.y, high.y].map(|y| (y + 0.5 - self.grid.top as f32).min(self.grid.rows as f32) as usize);
        if first >= end || !(high.x > 0.0 && low.x < self.grid.width as f32) {
            return;
        }
        let (bytes, count) = &mut self.records[kind as usize];
        for band in first / ROWS..end.div_ceil(ROWS) {
            let [left, right] = within((self.grid.top as usize + band * ROWS) as f32);
            self.bands[band].push(Entry { span: [left.max(low.x), right.min(high.x)], kind, index: *count });
        }
        bytes.extend(bytemuck::bytes_of(&record()));
        *count += 1;
    }

    /// The bytes that some lists take in the largest of their buffers.
    pub fn bytes(all: &[Self]) -> usize {
        let entries = all.iter().flat_map(|lists| &lists.bands).map(|band| size_of_val(&band[..])).sum();
        (0..KINDS).map(|kind| all.iter().map(|lists| lists.records[kind].0.len()).sum()).fold(entries, usize::max)
    }

    /// Where each band's list starts, the lists, and the records of each kind.
    pub fn upload(all: &[Self], commands: &Commands) -> [Buffer; 2 + KINDS] {
        let of_band = |band: usize| {
            let (mut entries, mut before) = (Vec::new(), [0; KINDS]);
            for lists in all {
                entries.extend(
                    lists.bands[band].iter().map(|it| Entry { index: it.index + before[it.kind as usize], ..*it }),
                );
                before.iter_mut().zip(&lists.records).for_each(|(before, (_, count))| *before += count);
            }
            entries
        };
        let bands: Vec<_> = (0..all[0].bands.len()).into_par_iter().map(of_band).collect();
        let mut starts = vec![0];
        bands.iter().for_each(|band| starts.push(starts[starts.len() - 1] + band.len() as u32));
        let records =
            |kind: usize| commands.filled(&all.iter().map(|lists| &lists.records[kind].0[..]).collect::<Vec<_>>());
        let entries = commands.filled(&bands.iter().map(|band| bytemuck::cast_slice(band)).collect::<Vec<_>>());
        [commands.filled(&[bytemuck::cast_slice(&starts)]), entries, records(0), records(1), records(2)]
    }
}
