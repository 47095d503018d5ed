//! The lists of many chunks, joined and cut into jobs for the GPU.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::commands::{Commands, Grid};
use super::lists::{BinEntry, KINDS, Lists};
use crate::error::{Error, Result};
use crate::parallel::*;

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
    pub records: [Buffer; KINDS],
}

pub(super) fn entries_in(all: &[&Lists]) -> usize {
    all.iter().map(|lists| lists.entries.len()).sum()
}

/// Whether each of their buffers is small enough for a shader.
pub(super) fn fit(commands: &Commands, all: &[&Lists]) -> bool {
    let records = (0..KINDS).map(|kind| all.iter().map(|lists| lists.records[kind].0.len()).sum());
    records.fold(entries_in(all) * size_of::<BinEntry>(), usize::max) <= commands.most_bytes()
}

/// Uploads some lists. `room` is to work in.
pub(super) fn join(commands: &mut Commands, grid: Grid, all: &[&Lists], room: &mut Vec<BinEntry>) -> Result<Joined> {
    if !fit(commands, all) {
        return Err(Error::failure(
            "this GPU cannot hold so many faces or such large marks; the option `device=cpu` can",
        ));
    }
    let [across, down] = grid.bins().map(|count| count as usize);
    let (mut starts, mut counts, mut firsts) = (vec![0; across * down + 1], [0; KINDS], Vec::new());
    for lists in all {
        starts.iter_mut().zip(&lists.starts).for_each(|(start, more)| *start += *more as usize);
        firsts.push(counts);
        counts.iter_mut().zip(&lists.records).for_each(|(count, (_, more))| *count += more);
    }

    let count = starts[across * down];
    room.resize(room.len().max(count), BinEntry::zeroed());
    let (mut rest, mut bands) = (&mut room[..count], Vec::new());
    for first in (0..across * down).step_by(across) {
        let length = starts[first + across] - starts[first];
        bands.extend(rest.split_off_mut(..length).filter(|_| length > 0).map(|band| (first, band)));
    }
    bands.into_par_iter().for_each(|(first, band)| {
        let mut places = band.iter_mut();
        for bin in first..first + across {
            for (lists, firsts) in all.iter().zip(&firsts) {
                for (entry, place) in lists.in_bin(bin).iter().zip(&mut places) {
                    *place = *entry;
                    place.index += firsts[entry.kind as usize];
                }
            }
        }
    });

    let jobs = (0..).zip(starts.array_windows()).map(|(bin, &[first, end])| BinJob::new(bin, first..end));
    Ok(Joined {
        jobs: jobs.filter(|job| job.len() > 0).collect(),
        entries: commands.filled(&[bytemuck::cast_slice(&room[..count])]),
        records: std::array::from_fn(|kind| {
            commands.filled(&all.iter().map(|lists| &lists.records[kind].0[..]).collect::<Vec<_>>())
        }),
    })
}
