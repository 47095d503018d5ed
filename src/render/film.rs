//! Exposes a camera's marks, band by band.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec4;
use rayon::prelude::*;

use super::band::{Band, CELL, ROWS};
use super::bins::Bins;
use super::device::plain_dots;
use super::dot::Brush;
use super::face::DepthBuffer;
use super::gpu::Gpu;
use crate::camera::{Camera, Chunk, Marks, Primitive, Viewport};
use crate::error::Result;
use crate::frame::Lens;

/// The most chunks whose marks are held at once: about two million points.
const BATCH: usize = 128;

/// What each thread works in. A task that borrows it starts no other task.
#[derive(Default)]
struct Scratch {
    marks: Marks,
    slots: Vec<u32>,
    band: Band,
    depths: DepthBuffer,
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

/// Buffers that are kept from frame to frame. Nothing in them reaches the next picture.
#[derive(Default)]
pub(super) struct Film {
    bins: Vec<Bins>,
    /// The whole film, which exists only when the marks come in more than one batch.
    bands: Vec<Band>,
}

/// Which rows of which picture to expose.
pub(super) struct Exposure<'a> {
    pub camera: &'a Camera<'a>,
    pub viewport: &'a Viewport,
    /// They start at the top of a band.
    pub rows: Range<usize>,
    /// A factor on the colours of all marks but faces.
    pub tint: Vec4,
    /// Whether light will be added to every pixel afterwards.
    pub is_full: bool,
}

impl Film {
    /// Draws each band, with a GPU's help if there is one, and has `finish` drain it into its rows of `output`.
    pub fn expose<P: Send>(
        &mut self,
        exposure: &Exposure,
        gpu: Option<&mut Gpu>,
        output: &mut [P],
        finish: impl Fn(&mut Band, &mut [P]) + Sync,
    ) -> Result<()> {
        let Exposure { camera, viewport, rows, tint, .. } = exposure;
        let Some((gpu, layers)) = gpu.map(|gpu| (gpu, plain_dots(camera))).filter(|(_, layers)| !layers.is_empty())
        else {
            self.expose_chunks(exposure, &camera.chunks, output, &finish);
            return Ok(());
        };
        let rest: Vec<_> = camera.chunks.iter().filter(|chunk| !layers.contains(&chunk.layer)).cloned().collect();
        gpu.expose(camera, &layers, viewport, rows, *tint, |light| {
            self.expose_chunks(exposure, &rest, output, &|band, pixels| {
                band.add(&light[(band.top as usize - rows.start) * band.width..]);
                finish(band, pixels);
            });
        })
    }

    /// A band gets its marks in a fixed order from one task at a time, so the threads cannot change the result.
    fn expose_chunks<P: Send>(
        &mut self,
        exposure: &Exposure,
        chunks: &[Chunk],
        output: &mut [P],
        finish: &(dyn Fn(&mut Band, &mut [P]) + Sync),
    ) {
        let (width, top) = (exposure.viewport.size.x as usize, exposure.rows.start);
        let faces = chunks.iter().take_while(|chunk| chunk.primitive == Primitive::Triangles).count();
        let (first, rest) = chunks.split_at(chunks.len().min(faces + BATCH));
        let output = output.par_chunks_mut(width * ROWS).with_max_len(1).enumerate();

        let bins = sort(&mut self.bins, exposure, first);
        if rest.is_empty() {
            return output.for_each(|(number, rows)| {
                SCRATCH.with_borrow_mut(|Scratch { band, depths, .. }| {
                    band.start(top + number * ROWS, width);
                    draw(band, depths, bins, number, exposure);
                    finish(band, rows);
                });
            });
        }

        self.bands.resize_with(output.len(), Band::default);
        self.bands.par_iter_mut().enumerate().for_each(|(number, band)| band.start(top + number * ROWS, width));
        let mut draw_all = |bins: &[Bins]| {
            self.bands.par_iter_mut().with_max_len(1).enumerate().for_each(|(number, band)| {
                band.warm();
                SCRATCH.with_borrow_mut(|scratch| draw(band, &mut scratch.depths, bins, number, exposure));
            });
        };
        draw_all(bins);
        rest.chunks(BATCH).for_each(|batch| draw_all(sort(&mut self.bins, exposure, batch)));
        output.zip(&mut self.bands).for_each(|((_, rows), band)| {
            band.warm();
            finish(band, rows);
        });
    }
}

fn sort<'a>(bins: &'a mut Vec<Bins>, exposure: &Exposure, chunks: &[Chunk]) -> &'a [Bins] {
    bins.resize_with(bins.len().max(chunks.len()), Bins::default);
    bins.par_iter_mut().zip(chunks).with_max_len(1).for_each(|(bins, chunk)| {
        SCRATCH.with_borrow_mut(|Scratch { marks, slots, .. }| {
            bins.is_backdrop = exposure.camera.frame.layers[chunk.layer].is_backdrop;
            exposure.camera.project(chunk, exposure.viewport, marks);
            dispatch!(Level::new(), _ => bins.fill(marks, &exposure.rows, slots));
        });
    });
    &bins[..chunks.len()]
}

fn draw(band: &mut Band, depths: &mut DepthBuffer, bins: &[Bins], number: usize, exposure: &Exposure) {
    let lens = &exposure.camera.frame.lens;
    // With a dot for every other cell, few cells stay dark.
    let dots: usize = bins.iter().map(|bins| bins.dots.short(number).len()).sum();
    band.is_full |= exposure.is_full || 2 * dots > band.width * ROWS / (CELL * CELL);
    dispatch!(Level::new(), simd => depths.draw(simd, band, lens, bins.iter().flat_map(|bins| bins.faces.of_band(number))));
    dispatch!(Level::new(), simd => brush(simd, band, lens, exposure.tint, bins, number));
}

#[inline(always)]
fn brush<S: Simd>(simd: S, band: &mut Band, lens: &Lens, tint: Vec4, bins: &[Bins], number: usize) {
    for bins in bins {
        let mut brush = Brush { simd, band, lens, tint, is_backdrop: bins.is_backdrop };
        for dot in bins.dots.of_band(number) {
            brush.dot(dot);
        }
        for square in bins.squares.of_band(number) {
            brush.square(square);
        }
        for stroke in bins.strokes.of_band(number) {
            brush.stroke(stroke);
        }
    }
}
