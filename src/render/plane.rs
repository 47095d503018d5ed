//! Small pictures of linear light, and how they are shrunk and enlarged.

use std::cell::RefCell;

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use glam::{UVec2, Vec4};

use super::cell::{CELL, ROWS};
use super::glow::{FLOOR, PlaneStep};
use crate::parallel::*;

#[derive(Default)]
pub(super) struct Plane {
    pub size: UVec2,
    pub pixels: Vec<Vec4>,
}

/// A quadratic B-spline from a plane to a finer grid, which is smooth at any magnification.
#[derive(Default)]
pub(super) struct Enlargement {
    factor: f32,
    offset: f32,
    columns: Vec<Tap>,
}

/// Three neighbouring pixels and their weights.
#[derive(Clone, Copy)]
struct Tap {
    first: u32,
    weights: [f32; 3],
}

/// Columns that are enlarged at a time, so that three of their rows stay in the quickest cache.
const STRIP: usize = 256;

/// Three rows of such a strip, each of whose vectors lies in one cache line.
#[repr(align(64))]
struct Widened([[Vec4; STRIP]; 3]);

thread_local!(static MERGED: RefCell<Vec<Vec4>> = RefCell::default());

/// It keeps the three pixels that enlarging needs.
pub(super) fn halved(size: UVec2) -> UVec2 {
    ((size + 1) / 2).max(UVec2::splat(3))
}

impl Plane {
    pub fn resize(&mut self, size: UVec2) {
        self.size = size;
        self.pixels.resize(size.element_product() as usize, Vec4::ZERO);
    }

    pub fn take(&mut self, step: PlaneStep, source: &Self) {
        match step {
            PlaneStep::Add => self.pixels.par_chunks_mut(1 << 14).zip(source.pixels.par_chunks(1 << 14)).for_each(
                |(pixels, others)| {
                    pixels.iter_mut().zip(others).for_each(|(pixel, other)| *pixel += *other);
                },
            ),
            PlaneStep::Halve => self.halve(source),
            PlaneStep::Enlarge { offset, gain } => self.add_enlarged(source, offset, gain, |_| {}),
            PlaneStep::Glow { gain, strength } => self.add_enlarged(source, 0.0, gain, |pixel| {
                *pixel *= strength;
                *pixel *= 1.0 - FLOOR / (pixel.max_element() + FLOOR);
            }),
        }
    }

    fn add_enlarged(&mut self, source: &Self, offset: f32, gain: f32, then: impl Fn(&mut Vec4) + Sync) {
        let width = self.size.x as usize;
        let enlargement = Enlargement::new(0.5, offset, source, width);
        self.pixels.par_chunks_mut(width * ROWS).enumerate().for_each(|(number, pixels)| {
            enlargement.add(source, number * ROWS, gain, &mut pixels.chunks_mut(width));
            pixels.iter_mut().for_each(&then);
        });
    }

    /// A row, or the nearest that there is.
    fn row(&self, row: usize) -> &[Vec4] {
        &self.pixels[row.min(self.size.y as usize - 1) * self.size.x as usize..][..self.size.x as usize]
    }

    /// Becomes a plane at half its size, with weights of 1, 3, 3 and 1 each way.
    fn halve(&mut self, source: &Self) {
        self.resize(halved(source.size));
        let last = source.size.x as usize - 1;
        let weigh = |[a, b, c, d]: [Vec4; 4]| (a + d) * 0.125 + (b + c) * 0.375;
        let four = |middle: usize| [(2 * middle).saturating_sub(1), 2 * middle, 2 * middle + 1, 2 * middle + 2];
        self.pixels.par_chunks_mut(self.size.x as usize).with_min_len(ROWS).enumerate().for_each(|(row, pixels)| {
            MERGED.with_borrow_mut(|merged| {
                let [a, b, c, d] = four(row).map(|row| source.row(row));
                merged.clear();
                merged.extend(a.iter().zip(b).zip(c).zip(d).map(|(((&a, &b), &c), &d)| weigh([a, b, c, d])));
                for (column, pixel) in pixels.iter_mut().enumerate() {
                    *pixel = weigh(four(column).map(|column| merged[column.min(last)]));
                }
            });
        });
    }
}

impl Enlargement {
    /// A place on the finer grid, times `factor` and plus `offset`, is a place on the source.
    pub fn new(factor: f32, offset: f32, source: &Plane, width: usize) -> Self {
        let mut enlargement = Self { factor, offset, columns: Vec::new() };
        enlargement.columns = (0..width).map(|column| enlargement.tap(column, source.size.x)).collect();
        enlargement
    }

    fn tap(&self, pixel: usize, length: u32) -> Tap {
        let place = ((pixel as f32 + 0.5) * self.factor + self.offset).clamp(1.0, length as f32 - 1.001);
        let (after, before) = (place.fract(), 1.0 - place.fract());
        Tap { first: place as u32 - 1, weights: [before * before / 2.0, 0.5 + before * after, after * after / 2.0] }
    }

    /// Adds the source to some rows of the finer grid.
    pub fn add(&self, source: &Plane, top: usize, gain: f32, rows: &mut dyn Iterator<Item = &mut [Vec4]>) {
        let mut rows: Vec<_> = (top..).map(|row| self.tap(row, source.size.y)).zip(rows).collect();
        for (left, columns) in (0..).step_by(STRIP).zip(self.columns.chunks(STRIP)) {
            dispatch!(Level::new(), simd => add_strip(simd, source, gain, left, columns, &mut rows));
        }
    }
}

/// For some columns from `left`. It widens each source row once, and keeps the last three.
#[inline(always)]
fn add_strip<S: Simd>(
    simd: S,
    source: &Plane,
    gain: f32,
    left: usize,
    columns: &[Tap],
    rows: &mut [(Tap, &mut [Vec4])],
) {
    let (width, Widened(widened), mut ready) = (columns.len(), &mut Widened([[Vec4::ZERO; STRIP]; 3]), 0);
    for (Tap { first, weights }, pixels) in rows {
        let (first, pixels) = (*first as usize, &mut pixels[left..left + width]);
        for next in ready.max(first)..first + 3 {
            let from = source.row(next);
            for (pixel, Tap { first, weights }) in widened[next % 3].iter_mut().zip(columns) {
                let three = &from[*first as usize..*first as usize + 3];
                *pixel = three[0] * weights[0] + three[1] * weights[1] + three[2] * weights[2];
            }
        }
        ready = first + 3;

        let [a, b, c] = [0, 1, 2].map(|step| &widened[(first + step) % 3][..width]);
        let weights = weights.map(|weight| weight * gain);
        let (quads, rest) = pixels.as_chunks_mut::<CELL>();
        for (((quad, a), b), c) in quads.iter_mut().zip(a.as_chunks().0).zip(b.as_chunks().0).zip(c.as_chunks().0) {
            let sum = load(simd, a).mul_add(weights[0], load(simd, quad));
            let sum = load(simd, c).mul_add(weights[2], load(simd, b).mul_add(weights[1], sum));
            sum.store_array(bytemuck::cast_mut(quad));
        }
        for (column, pixel) in (width / CELL * CELL..).zip(rest) {
            *pixel += a[column] * weights[0] + b[column] * weights[1] + c[column] * weights[2];
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, pixels: &[Vec4; CELL]) -> f32x16<S> {
    f32x16::load_array_ref(simd, bytemuck::cast_ref(pixels))
}
