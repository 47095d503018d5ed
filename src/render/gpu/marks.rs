//! Hands the camera's marks to the shaders that draw them.

use std::cell::RefCell;

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::Vec4;
use wgpu::Buffer;

use super::commands::{BIN, Commands, GpuFilm, Grid, Pipeline, TILE};
use super::jobs::{BinJob, Joined, entries_in, fit, join};
use super::lists::{BinEntry, Lists};
use super::records::Recorder;
use crate::camera::{Chunk, Marks, Primitive};
use crate::error::Result;
use crate::parallel::*;
use crate::render::cell::ROWS;
use crate::render::exposure::{Exposure, batches, chunks_of_faces};
use crate::render::lens_samples::BY_PIXEL;
use crate::render::levels::{FILMS, shows_faces};
use crate::render::optics::Splats;

/// The points in a chunk. Listing is all that the cores do for a frame, so even a small one must be shared by them all.
pub(super) const CHUNK: usize = 2048;
/// The most chunks whose marks are held at once, besides those of faces.
const BATCH: usize = 512;
/// With so many entries, a film is submitted at once, and is drawn while the next is uploaded.
const BUSY: usize = 10_000;
/// A workgroup draws its marks one after another, so a bin with more than this is drawn in parts, side by side.
const CROWD: usize = 512;
/// Parts get longer rather than more than this, so that their light fits in 64 MiB.
const MOST_PARTS: usize = 2048;
/// The bytes of one part's light.
const PART_BYTES: usize = BIN as usize * ROWS * size_of::<Vec4>();

/// What each thread works in. A task that borrows it starts no other task.
#[derive(Default)]
struct ListScratch {
    marks: Marks,
    splats: [Splats; FILMS],
    unsorted: Vec<(u32, BinEntry)>,
}

thread_local!(static SCRATCH: RefCell<ListScratch> = RefCell::default());

/// Buffers that are kept from frame to frame. Nothing in them reaches the next picture.
#[derive(Default)]
pub(super) struct MarkBuffers {
    /// For each chunk.
    lists: Vec<[Lists; FILMS]>,
    joined: Vec<BinEntry>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FacesPass {
    grid: Grid,
    keeps_color: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MarksPass {
    grid: Grid,
    parts: u32,
}

impl MarkBuffers {
    /// Draws some chunks on a surface for each of the exposure's films.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        exposure: &Exposure,
        chunks: &[&Chunk],
        films: &[GpuFilm],
    ) -> Result<()> {
        let batches = batches(chunks, BATCH);
        for (number, chunks) in batches.iter().enumerate() {
            if number > 0 {
                commands.end_batch(number % 4 == 0);
            }
            let all = list(&mut self.lists, exposure, chunks, films);
            for surface in films {
                let lists: Vec<_> = all.iter().map(|lists| &lists[surface.film]).collect();
                let (faces, marks) = lists.split_at(chunks_of_faces(chunks));
                let may_hide = batches.len() > 1 || exposure.has_sky() || entries_in(marks) > 0;
                if may_hide || shows_faces(surface.film) {
                    draw_faces(commands, faces, surface, &mut self.joined)?;
                }
                draw_marks(commands, marks, surface, &mut self.joined)?;
                if entries_in(&lists) >= BUSY {
                    commands.submit();
                }
            }
        }
        Ok(())
    }
}

fn list<'a>(
    lists: &'a mut Vec<[Lists; FILMS]>,
    exposure: &Exposure,
    chunks: &[&Chunk],
    films: &[GpuFilm],
) -> &'a [[Lists; FILMS]] {
    let frame = exposure.camera.frame;
    lists.resize_with(lists.len().max(chunks.len()), Default::default);
    lists.par_iter_mut().zip(chunks).with_max_len(1).for_each(|(lists, chunk)| {
        let is_backdrop = frame.layers[chunk.layer].is_backdrop;
        let (lens, tint) = (&frame.viewpoint.lens, frame.compositing.tint());
        let recorder = Recorder { lens, tint, is_backdrop, has_faces: exposure.camera.has_faces() };
        SCRATCH.with_borrow_mut(|ListScratch { marks, splats, unsorted }| {
            exposure.splat(chunk, marks, splats);
            for &GpuFilm { film, grid, .. } in films {
                match (chunk.primitive, lists[film].start(grid, unsorted)) {
                    (Primitive::Triangles, listing) => recorder.faces(&splats[film], listing),
                    (_, listing) => recorder.marks(&splats[film], listing),
                }
            }
            splats.iter_mut().for_each(Splats::clear);
        });
    });
    &lists[..chunks.len()]
}

fn draw_faces(commands: &mut Commands, lists: &[&Lists], surface: &GpuFilm, room: &mut Vec<BinEntry>) -> Result<()> {
    let GpuFilm { film, grid, light, occluders } = surface;
    if entries_in(lists) == 0 {
        return Ok(());
    }
    let patterns = BY_PIXEL.each_ref().map(|it| [it.on_lens[0], it.on_lens[1], it.times, it.within[0], it.within[1]]);
    let patterns = commands.filled(bytemuck::bytes_of(&patterns));
    let Joined { jobs, entries, records } = &join(commands, *grid, lists, room)?;
    let pass = FacesPass { grid: *grid, keeps_color: shows_faces(*film).into() };
    run(commands, Pipeline::Faces, pass, jobs, &[light, occluders, entries, records, &patterns]);
    Ok(())
}

fn draw_marks(commands: &mut Commands, lists: &[&Lists], surface: &GpuFilm, room: &mut Vec<BinEntry>) -> Result<()> {
    let GpuFilm { grid, light, occluders, .. } = surface;
    if entries_in(lists) == 0 {
        return Ok(());
    }
    if lists.len() > 1 && !fit(commands, lists) {
        return lists.chunks(lists.len().div_ceil(2)).try_for_each(|half| draw_marks(commands, half, surface, room));
    }
    let Joined { jobs, entries, records } = &join(commands, *grid, lists, room)?;
    // A crowded bin's parts are more than half full, on average.
    let longest = CROWD.max((2 * entries_in(lists)).div_ceil(MOST_PARTS)) as u32;
    let (mut parts, mut sums) = (Vec::new(), Vec::new());
    for job in jobs.iter().filter(|job| job.len() > longest) {
        let first = parts.len();
        parts.extend(job.parts(longest));
        sums.push(BinJob::new(job.bin, first..parts.len()));
    }
    let (pass, of_parts) =
        (MarksPass { grid: *grid, parts: parts.len() as u32 }, &commands.lent(parts.len() * PART_BYTES));
    parts.extend(jobs.iter().filter(|job| job.len() <= longest));
    run(commands, Pipeline::Marks, pass, &parts, &[light, occluders, entries, records, of_parts]);
    run(commands, Pipeline::Parts, *grid, &sums, &[light, of_parts]);
    Ok(())
}

/// With a workgroup for each tile of each job. The jobs come before the other buffers.
fn run(commands: &mut Commands, shader: Pipeline, pass: impl Pod, jobs: &[BinJob], buffers: &[&Buffer]) {
    if !jobs.is_empty() {
        let listed = commands.filled(cast_slice(jobs));
        commands.run(shader, &pass, &[&[&listed], buffers].concat(), [BIN / TILE, jobs.len() as u32]);
    }
}
