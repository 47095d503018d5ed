//! The lists of many chunks, joined and cut into jobs for the GPU.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::commands::{Commands, Grid};
use super::lists::{BinEntry, Lists, MOST_BINS, RECORD_WORD, counting_sort};
use crate::error::{Error, Result};
use crate::parallel::*;

/// The fewest entries that are worth waking another thread for.
const TASK: usize = 4096;

/// A range of some list, for one bin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BinJob {
    pub bin: u32,
    pub first: u32,
    pub end: u32,
}

impl BinJob {
    pub fn new(bin: u32, range: Range<usize>) -> Self {
        Self { bin, first: range.start as u32, end: range.end as u32 }
    }

    pub fn len(self) -> u32 {
        self.end - self.first
    }

    /// The same work, in parts of at most some length.
    pub fn parts(self, most: u32) -> impl Iterator<Item = Self> {
        let firsts = (self.first..self.end).step_by(most as usize);
        firsts.map(move |first| Self { first, end: self.end.min(first + most), ..self })
    }
}

/// Each bin's entries are in the order of their chunks.
pub(super) struct Joined {
    /// One for each bin that has any entries.
    pub jobs: Vec<BinJob>,
    pub entries: Buffer,
    pub records: Buffer,
}

pub(super) fn entries_in(all: &[&Lists]) -> usize {
    all.iter().map(|lists| lists.entries.len()).sum()
}

/// Whether each of their buffers is small enough for a shader.
pub(super) fn fit(commands: &Commands, all: &[&Lists]) -> bool {
    let records: usize = all.iter().map(|lists| lists.records.len()).sum();
    records.max(entries_in(all) * size_of::<BinEntry>()) <= commands.most_bytes()
}

/// Uploads some lists, which are not all empty. `room` is to work in.
pub(super) fn join(commands: &mut Commands, grid: Grid, all: &[&Lists], room: &mut Vec<BinEntry>) -> Result<Joined> {
    if !fit(commands, all) {
        return Err(Error::failure(
            "this GPU cannot hold so many faces or such large marks; the option `device=cpu` can",
        ));
    }
    let ([across, down], count) = (grid.bins().map(|count| count as usize), entries_in(all));
    let (mut starts, mut words, mut moved) = (vec![0; down + 1], 0, Vec::new());
    for lists in all.iter().filter(|lists| !lists.entries.is_empty()) {
        starts.iter_mut().zip(&lists.starts).for_each(|(start, more)| *start += *more as usize);
        moved.push((lists, words));
        words += (lists.records.len() / RECORD_WORD) as u32;
    }

    room.resize(room.len().max(count), BinEntry::zeroed());
    let mut rest = &mut room[..count];
    let bands: Vec<_> = starts.array_windows().filter_map(|[start, end]| rest.split_off_mut(..end - start)).collect();
    let sort = |(band, sorted): (usize, &mut [BinEntry])| {
        let entries = moved.iter().flat_map(|&(lists, words)| {
            lists.in_band(band).iter().map(move |entry| (entry.bin(), entry.moved_by(words)))
        });
        // Side by side in one list, the bands' counters would share cache lines.
        let mut bin_starts = [0; MOST_BINS + 1];
        counting_sort(entries, &mut bin_starts[..=across], sorted);
        let ranges = bin_starts[..=across].array_windows().map(|ends| ends.map(|end| starts[band] + end as usize));
        let jobs = ((band * across) as u32..).zip(ranges).map(|(bin, [first, end])| BinJob::new(bin, first..end));
        jobs.filter(|job| job.len() > 0).collect()
    };
    let jobs: Vec<Vec<_>> =
        bands.into_par_iter().enumerate().with_min_len(TASK * down / count).with_max_len(1).map(sort).collect();

    let records: Vec<_> = moved.iter().map(|(lists, _)| &lists.records[..]).collect();
    let [entries, records] = commands.all_filled([&[bytemuck::cast_slice(&room[..count])], &records]);
    Ok(Joined { jobs: jobs.concat(), entries, records })
}
