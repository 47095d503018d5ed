//! Draws round dots and squares.

use std::f32::consts::PI;

use fearless_simd::{f32x4, f32x16, i32x4, prelude::*};
use glam::{IVec2, Vec2, Vec4};

use super::brush::Brush;
use super::cell::{CELL, cell_centres, cells_in};
use super::kernel::{THINNEST, bar};
use super::speck::{BATCH, Specks};
use crate::camera::Dot;
use crate::lanes::{ease, set_bits};

/// Half the side of the square whose area is that of a circle of radius 1.
pub(crate) const SQUARED: f32 = 0.886_226_9;
/// Half the width of a disc's soft rim.
pub(crate) const RIM: f32 = 0.7;
/// A disc up to this radius fits in two cells by two. It is small enough for its pixels to miss its area by a few per
/// cent, so they are added up and corrected.
pub(crate) const SMALL: f32 = 3.3;

/// How far from its centre a dot or a square gives light.
#[inline(always)]
pub(super) fn reach(dot: &Dot) -> f32 {
    dot.radius.max(THINNEST) + 1.0
}

/// At this radius the eye cannot tell a circle from a square, and a square's light is exact.
#[inline(always)]
pub(super) fn is_speck(radius: f32) -> bool {
    radius * SQUARED <= 1.0
}

/// A smooth step in the squared distance, so it needs no root and its area is exactly π × `middle`.
#[inline(always)]
pub(super) fn rim<S: Simd>(squared: f32x16<S>, middle: f32, half: f32) -> f32x16<S> {
    let steepness = 0.5 / half;
    ease(squared.mul_add(-steepness, 0.5 + middle * steepness))
}

/// Any round mark.
#[derive(Clone, Copy, Default)]
pub(super) struct Round {
    pub at: Vec2,
    pub reach: f32,
    pub z: f32,
    /// Its colour times its area.
    pub light: Vec4,
}

impl<S: Simd> Brush<'_, S> {
    /// Draws discs, or squares.
    #[inline(always)]
    pub fn dots(&mut self, dots: &[Dot], are_squares: bool, specks: &mut Specks) {
        for dots in dots.chunks(BATCH) {
            for number in set_bits(self.specks(dots, if are_squares { 1.0 } else { SQUARED }, specks)) {
                self.large_dot(&dots[number], are_squares);
            }
        }
    }

    /// One that is no speck.
    #[inline(always)]
    pub fn large_dot(&mut self, dot: &Dot, is_square: bool) {
        if is_square { self.square(dot) } else { self.disc(dot) }
    }

    #[inline(always)]
    fn disc(&mut self, dot: &Dot) {
        let squared = dot.radius * dot.radius;
        self.round(
            &Round { at: dot.at, reach: dot.radius + RIM, z: dot.z, light: dot.color * (PI * squared) },
            || PI * squared,
            #[inline(always)]
            |distances| rim(distances, squared, 2.0 * RIM * dot.radius),
        );
    }

    #[inline(always)]
    fn square(&mut self, dot: &Dot) {
        let (half, color) = (f32x16::splat(self.simd, dot.radius), self.ink(dot.color));
        let [columns, rows] = self.raster.area.clip(self.simd, dot.at - reach(dot), dot.at + reach(dot));
        for row in rows.step_by(CELL) {
            let corner = IVec2::new(columns.start, row);
            let [x, y] = self.offsets(corner, dot.at);
            let height = bar(y, half);
            self.stamp_row(
                corner,
                cells_in(&columns),
                x,
                color,
                dot.z,
                #[inline(always)]
                |x| bar(x, half) * height,
            );
        }
    }

    /// `profile` gives the weights at some squared distances, and `area` their integral.
    #[inline(always)]
    pub fn round(&mut self, round: &Round, area: impl Fn() -> f32, profile: impl Fn(f32x16<S>) -> f32x16<S>) {
        let (cell, Round { at, reach, z, light }) = (CELL as i32, *round);
        if reach <= CELL as f32 / 2.0 {
            let corner = self.floor(at - 1.5);
            let weights = profile(self.squared_distances(corner, at));
            if self.raster.area.overlaps(corner) {
                self.stamp(corner, weights, self.ink(light / weights.reduce_sum()), z);
            }
            return;
        }
        if reach <= SMALL + RIM {
            let first = self.floor(at - 3.5);
            let [x, y] = self.offsets(first, at);
            let ([left, right], [upper, lower]) = ([x * x, (x + 4.0) * (x + 4.0)], [y * y, (y + 4.0) * (y + 4.0)]);
            let weights =
                [profile(left + upper), profile(right + upper), profile(left + lower), profile(right + lower)];
            let color = self.ink(light / (weights[0] + weights[1] + weights[2] + weights[3]).reduce_sum());
            for (half, first) in [first, first + IVec2::new(0, cell)].into_iter().enumerate() {
                let next = first + IVec2::new(cell, 0);
                if self.raster.area.overlaps(first) {
                    self.stamp(first, weights[2 * half], color, z);
                }
                if self.raster.area.overlaps(next) {
                    self.stamp(next, weights[2 * half + 1], color, z);
                }
            }
            return;
        }

        let color = self.ink(light / area());
        let [mut columns, rows] = self.raster.area.clip(self.simd, at - reach, at + reach);
        for row in rows.step_by(CELL) {
            // Only in a wide one is a whole cell left over in the corners.
            if reach > 2.0 * CELL as f32 {
                let nearest = ((row as f32 + 2.0 - at.y).abs() - 1.5).max(0.0);
                let chord = Vec2::X * (reach * reach - nearest * nearest).max(0.0).sqrt();
                [columns, _] = self.raster.area.clip(self.simd, at - chord, at + chord);
            }
            let corner = IVec2::new(columns.start, row);
            let [x, y] = self.offsets(corner, at);
            let down = y * y;
            self.stamp_row(
                corner,
                cells_in(&columns),
                x,
                color,
                z,
                #[inline(always)]
                |x| profile(x.mul_add(x, down)),
            );
        }
    }

    #[inline(always)]
    fn floor(&self, place: Vec2) -> IVec2 {
        let whole = f32x4::load_array(self.simd, [place.x, place.y, 0.0, 0.0]).floor().to_int::<i32x4<S>>();
        IVec2::new(whole[0], whole[1])
    }

    #[inline(always)]
    fn squared_distances(&self, corner: IVec2, point: Vec2) -> f32x16<S> {
        let [x, y] = self.offsets(corner, point);
        x.mul_add(x, y * y)
    }

    /// From a point to the centres of a cell's pixels.
    #[inline(always)]
    fn offsets(&self, corner: IVec2, point: Vec2) -> [f32x16<S>; 2] {
        let ([x, y], corner) = (cell_centres(self.simd), corner.as_vec2() - point);
        [x + corner.x, y + corner.y]
    }
}
