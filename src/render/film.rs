//! Exposes a camera's marks, band by band.

use std::cell::RefCell;

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec4;

use super::band::Band;
use super::bins::{Bins, next_batch};
use super::brush::Brush;
use super::cell::ROWS;
use super::exposure::{Exposure, batches};
use super::face::DepthBuffer;
use super::levels::{FILMS, shows_faces};
use super::optics::Splats;
use super::speck::Specks;
use crate::camera::{Chunk, Marks};
use crate::frame::Lens;
use crate::parallel::*;

/// The most chunks whose marks are held at once: about two million points.
const BATCH: usize = 128;
/// A band with twice this many dots is drawn by several tasks, each with about so many.
const CROWD: usize = 50_000;

/// What each thread works in. A task that borrows it starts no other task.
#[derive(Default)]
struct Scratch {
    marks: Marks,
    splats: [Splats; FILMS],
    slots: [Vec<u32>; 2],
    bands: [Band; FILMS],
    depths: DepthBuffer,
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

/// Buffers that are kept from frame to frame. Nothing in them reaches the next picture.
///
/// How a band's marks are added up depends on nothing but those marks, so the threads cannot change the result.
#[derive(Default)]
pub(super) struct Film {
    /// For each chunk.
    bins: Vec<[Bins; FILMS]>,
    /// How many of those hold all of the exposure's marks, if they came in one batch.
    whole: Option<usize>,
    /// Otherwise they have been drawn on these, for each film.
    bands: [Vec<Band>; FILMS],
}

/// One band of an exposure, and some chunks' marks.
#[derive(Clone, Copy)]
struct Task<'a> {
    exposure: &'a Exposure<'a>,
    bins: &'a [[Bins; FILMS]],
    film: usize,
    number: usize,
}

impl Film {
    /// Takes in an exposure's marks.
    pub fn expose(&mut self, exposure: &Exposure) {
        let chunks = exposure.chunks();
        let batches = batches(&chunks, BATCH);
        self.whole = (batches.len() == 1).then_some(chunks.len());
        for (batch, chunks) in batches.into_iter().enumerate() {
            let bins = sort(&mut self.bins, exposure, chunks);
            if self.whole.is_some() {
                return;
            }
            self.bands.par_iter_mut().enumerate().for_each(|(film, bands)| {
                let count = exposure.rows[film].len().div_ceil(ROWS);
                bands.resize_with(bands.len().max(count), Band::default);
                bands[..count].par_iter_mut().enumerate().with_max_len(1).for_each(|(number, band)| {
                    let task = Task { exposure, bins, film, number };
                    let shared = task.shared_out();
                    if batch == 0 {
                        task.start(band, true);
                    }
                    band.warm();
                    SCRATCH.with_borrow_mut(|scratch| task.draw(band, &mut scratch.depths, shared));
                });
            });
        }
    }

    /// Has `finish` drain each band of some films into its rows of that film's output. `is_full` is whether that will
    /// add light to every pixel.
    pub fn finish<P: Send>(
        &mut self,
        exposure: &Exposure,
        is_full: bool,
        outputs: Vec<(usize, &mut [P])>,
        finish: &(dyn Fn(usize, &mut Band, &mut [P]) + Sync),
    ) {
        let (bins, mut kept, mut parts) =
            (&self.bins[..self.whole.unwrap_or(0)], self.bands.each_mut().map(|it| it.iter_mut()), Vec::new());
        for (film, output) in outputs {
            for (number, rows) in output.chunks_mut(exposure.width(film) * ROWS).enumerate() {
                parts.push((
                    Task { exposure, bins, film, number },
                    kept[film].next().filter(|_| self.whole.is_none()),
                    rows,
                ));
            }
        }
        parts.into_par_iter().with_max_len(1).for_each(|(task, kept, rows)| {
            if let Some(band) = kept {
                return finish(task.film, band, rows);
            }
            let shared = task.shared_out();
            SCRATCH.with_borrow_mut(|Scratch { bands, depths, .. }| {
                task.start(&mut bands[task.film], is_full);
                if !task.is_dark() {
                    task.draw(&mut bands[task.film], depths, shared);
                }
                finish(task.film, &mut bands[task.film], rows);
            });
        });
    }
}

fn sort<'a>(bins: &'a mut Vec<[Bins; FILMS]>, exposure: &Exposure, chunks: &[&Chunk]) -> &'a [[Bins; FILMS]] {
    bins.resize_with(bins.len().max(chunks.len()), Default::default);
    bins.par_iter_mut().zip(chunks).with_max_len(1).for_each(|(bins, chunk)| {
        SCRATCH.with_borrow_mut(|Scratch { marks, splats, slots, .. }| {
            exposure.splat(chunk, marks, splats);
            for film in exposure.films() {
                bins[film].is_backdrop = exposure.camera.frame.layers[chunk.layer].is_backdrop;
                dispatch!(Level::new(), _ => bins[film].fill(&mut splats[film], &exposure.rows[film], slots));
            }
        });
    });
    &bins[..chunks.len()]
}

impl Task<'_> {
    fn start(self, band: &mut Band, is_full: bool) {
        band.start(self.exposure.rows[self.film].start + self.number * ROWS, self.exposure.width(self.film));
        if is_full {
            band.set_full();
        }
    }

    /// Whether its faces have no colour, and nothing to hide. It must have all of the exposure's marks.
    fn is_dark(self) -> bool {
        let has_sky = self.exposure.has_sky();
        !(shows_faces(self.film) || has_sky || self.bins.iter().any(|bins| bins[self.film].has_light(self.number)))
    }

    /// If the band is crowded, and no face can hide its marks: their light, in parts that were drawn side by side.
    fn shared_out(self) -> Vec<Vec<Vec4>> {
        let dots = |bins: &Bins| bins.dots.short(self.number).len() + bins.spots.short(self.number).len();
        let parts = self.bins.iter().map(|bins| dots(&bins[self.film])).sum::<usize>() / CROWD;
        if parts < 2 || self.exposure.camera.has_faces() {
            return Vec::new();
        }
        let part = |bins| {
            let (task, mut light) = (Self { bins, ..self }, vec![Vec4::ZERO; self.exposure.width(self.film) * ROWS]);
            SCRATCH.with_borrow_mut(|Scratch { bands, depths, .. }| {
                task.start(&mut bands[self.film], true);
                task.draw(&mut bands[self.film], depths, Vec::new());
                bands[self.film].copy_out(&mut light);
            });
            light
        };
        self.bins.par_chunks(self.bins.len().div_ceil(parts)).map(part).collect()
    }

    fn draw(self, band: &mut Band, depths: &mut DepthBuffer, shared: Vec<Vec<Vec4>>) {
        if !shared.is_empty() {
            return shared.iter().for_each(|light| band.add(bytemuck::cast_slice(light)));
        }
        let (frame, number, bins) =
            (self.exposure.camera.frame, self.number, self.bins.iter().map(|bins| &bins[self.film]));
        let (lens, tint) = (&frame.viewpoint.lens, frame.compositing.tint());
        let has_faces = dispatch!(Level::new(), simd => depths.draw(simd, band, lens, bins.clone(), number));
        if has_faces && !shows_faces(self.film) {
            band.clear_faces();
        }
        let mut specks = Specks::NONE;
        for (bins, next) in bins.clone().zip(bins.skip(1).map(Some).chain([None])) {
            if !(bins.dots.is_empty() && bins.squares.is_empty()) {
                dispatch!(Level::new(), simd => next.inspect(|next| next.prefetch(simd, number)));
                dispatch!(Level::new(), simd => dots(brush(simd, band, lens, tint, bins), bins, number, &mut specks));
            }
            if !bins.strokes.is_empty() {
                dispatch!(Level::new(), simd => strokes(brush(simd, band, lens, tint, bins), bins, number));
            }
            if !bins.spots.is_empty() {
                dispatch!(Level::new(), simd => spots(brush(simd, band, lens, tint, bins), bins, number));
            }
            if !bins.smears.is_empty() {
                dispatch!(Level::new(), simd => smears(brush(simd, band, lens, tint, bins), bins, number));
            }
        }
    }
}

#[inline(always)]
fn brush<'a, S: Simd>(simd: S, band: &'a mut Band, lens: &'a Lens, tint: Vec4, bins: &Bins) -> Brush<'a, S> {
    Brush { simd, raster: band.raster(), lens, tint, is_backdrop: bins.is_backdrop }
}

#[inline(always)]
fn dots<S: Simd>(mut brush: Brush<S>, bins: &Bins, number: usize, specks: &mut Specks) {
    for (dots, are_squares) in [(&bins.dots, false), (&bins.squares, true)] {
        brush.dots(dots.short(number), are_squares, specks);
        for dot in dots.tall(brush.simd, number) {
            brush.large_dot(dot, are_squares);
        }
    }
}

#[inline(always)]
fn strokes<S: Simd>(mut brush: Brush<S>, bins: &Bins, number: usize) {
    let mut strokes = bins.strokes.near(brush.simd, number);
    while let Some((some, count)) = next_batch(&mut strokes) {
        brush.strokes(&some, count);
    }
}

#[inline(always)]
fn spots<S: Simd>(mut brush: Brush<S>, bins: &Bins, number: usize) {
    for spot in bins.spots.near(brush.simd, number) {
        brush.spot(spot);
    }
}

#[inline(always)]
fn smears<S: Simd>(mut brush: Brush<S>, bins: &Bins, number: usize) {
    let mut smears = bins.smears.near(brush.simd, number);
    while let Some((some, count)) = next_batch(&mut smears) {
        brush.smears(&some, count);
    }
}
