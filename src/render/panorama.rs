//! Draws a picture that is all round from six charts, one about each axis.
//!
//! A chart is stereographic, so a mark that is drawn round on it is round on the sphere. Neighbours overlap, and fade
//! into each other.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec4};

use super::band::Band;
use super::cell::ROWS;
use super::pixel::Pixel;
use crate::camera::{Camera, SphereMap, Viewport};
use crate::frame::Frame;
use crate::lanes::{LANES, bilinear, by_lane, ease, transform};
use crate::parallel::*;
use crate::scene::rotation;

/// The pan and the tilt of each chart.
const CHARTS: [[f64; 2]; 6] = [[0.0, 0.0], [90.0, 0.0], [180.0, 0.0], [-90.0, 0.0], [0.0, 90.0], [0.0, -90.0]];
/// A chart counts until the part of a direction along its axis is this far below the largest part: for about 5°.
const OVERLAP: f32 = 0.12;
/// Half a chart's side, which holds all of that, in focal lengths.
const HALF_SIDE: f32 = 0.94;
/// The most pixels of a chart that are exposed at once.
const PIECE: usize = 1 << 22;

/// Fills some rows of a camera's picture with light.
pub(super) type Expose<'a> = dyn FnMut(&Camera, &mut dyn Iterator<Item = Range<usize>>, &mut Take) + 'a;
pub(super) type Take<'a> = dyn FnMut(Range<usize>, &[Vec4]) + 'a;

/// Some rows of the picture, cut into blocks of a band's height and a vector's width.
struct Strip<'a> {
    picture: &'a Viewport,
    map: SphereMap,
    rows: Range<usize>,
    /// The direction at each corner of a block. Those within it are interpolated.
    corners: Vec<Vec3>,
    blocks_across: usize,
}

/// One chart, and some of its rows.
struct Piece<'a> {
    turn: Quat,
    chart: &'a Viewport,
    rows: Range<usize>,
    light: &'a [Vec4],
}

/// `light` is a buffer that is kept from frame to frame.
pub(super) fn draw<P: Pixel>(
    frame: &Frame,
    (picture, map): (&Viewport, SphereMap),
    rows: Range<usize>,
    light: &mut Vec<Vec4>,
    pixels: &mut [P],
    expose: &mut Expose,
) {
    let (width, strip) = (picture.size.x as usize, Strip::new(picture, map, rows.clone()));
    light.clear();
    light.resize(pixels.len(), Vec4::ZERO);
    for turn in CHARTS.map(|[pan, tilt]| rotation(-pan, tilt, 0.0)) {
        let chart = chart(picture, turn);
        let Some(needed) = strip.rows_of(turn, &chart) else { continue };
        let step = (PIECE / chart.size.x as usize).next_multiple_of(ROWS);
        // Each has one more row, to interpolate towards.
        let mut pieces = needed.clone().step_by(step).map(|top| top..(top + step).min(needed.end) + 1);
        expose(&Camera::through(&frame.turned(turn), chart), &mut pieces, &mut |rows, piece| {
            strip.gather(&Piece { turn, chart: &chart, rows, light: piece }, light);
        });
    }
    let bands = light.par_chunks(width * ROWS).zip(pixels.par_chunks_mut(width * ROWS)).enumerate();
    bands.with_min_len(4).for_each_init(Band::default, |band, (number, (light, pixels))| {
        band.start(rows.start + number * ROWS, width);
        band.add(bytemuck::cast_slice(light));
        frame.compositing.develop(band, pixels);
    });
}

/// In its middle, it is as fine as the picture.
fn chart(picture: &Viewport, turn: Quat) -> Viewport {
    let size = UVec2::splat(2 * (HALF_SIDE * picture.focal) as u32 + 6);
    Viewport {
        size,
        centre: size.as_vec2() / 2.0,
        map: Some(SphereMap::Stereographic { up: turn * Vec3::Y }),
        ..*picture
    }
}

impl<'a> Strip<'a> {
    fn new(picture: &'a Viewport, map: SphereMap, rows: Range<usize>) -> Self {
        let blocks_across = (picture.size.x as usize).div_ceil(LANES);
        let corner = |corner: usize| {
            let (column, row) =
                (corner % (blocks_across + 1) * LANES, corner / (blocks_across + 1) * ROWS + rows.start);
            picture.direction(map, Vec2::new(column as f32, row as f32))
        };
        let corners = (0..(blocks_across + 1) * (rows.len().div_ceil(ROWS) + 1)).into_par_iter().map(corner).collect();
        Self { picture, map, rows, corners, blocks_across }
    }

    /// A block's corners in a chart's space, and the rows of that chart which it needs, if it needs any.
    fn block(&self, [across, down]: [usize; 2], turn: Quat, chart: &Viewport) -> Option<([Vec3; 4], Range<usize>)> {
        let first = down * (self.blocks_across + 1) + across;
        let corners = [0, 1, self.blocks_across + 1, self.blocks_across + 2].map(|it| self.corners[first + it]);
        let span = corners.iter().map(|corner| corner.distance(corners[0])).fold(0.0, f32::max);
        let is_shown = !matches!(self.map, SphereMap::Fisheye) || corners[0].z + span > 0.0;
        let corners = corners.map(|corner| turn * corner);
        if !is_shown || corners[0].z + OVERLAP + 2.0 * span < corners[0].abs().max_element() {
            return None;
        }
        let (middle, reach) = (chart.pixel(chart.map?, corners[0]).y, 2.0 * span * chart.focal + 2.0);
        Some((corners, (middle - reach) as usize..((middle + reach) as usize).min(chart.size.y as usize - 1)))
    }

    /// Those that this strip needs of a chart, from the top of a band.
    fn rows_of(&self, turn: Quat, chart: &Viewport) -> Option<Range<usize>> {
        let blocks = (0..self.rows.len().div_ceil(ROWS) * self.blocks_across).into_par_iter();
        let rows = blocks
            .filter_map(|it| Some(self.block([it % self.blocks_across, it / self.blocks_across], turn, chart)?.1));
        let rows = rows.filter(|rows| !rows.is_empty()).reduce_with(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
        Some(rows.start / ROWS * ROWS..rows.end)
    }

    fn gather(&self, piece: &Piece, light: &mut [Vec4]) {
        light.par_chunks_mut(self.picture.size.x as usize * ROWS).enumerate().for_each(|(down, light)| {
            for across in 0..self.blocks_across {
                if let Some((corners, rows)) = self.block([across, down], piece.turn, piece.chart)
                    && rows.start < piece.rows.end
                    && rows.end > piece.rows.start
                {
                    dispatch!(Level::new(), simd => self.gather_block(simd, piece, corners, [across, down], light));
                }
            }
        });
    }

    #[inline(always)]
    fn gather_block<S: Simd>(
        &self,
        simd: S,
        piece: &Piece,
        corners: [Vec3; 4],
        [across, down]: [usize; 2],
        light: &mut [Vec4],
    ) {
        let (Piece { chart, rows, .. }, lanes) = (piece, f32x16::from_fn(simd, |lane| lane as f32 + 0.5));
        let (side, none) = (chart.size.x as usize, f32x16::splat(simd, 0.0));
        for (row, pixels) in light.chunks_mut(self.picture.size.x as usize).enumerate() {
            let [left, right] =
                [0, 1].map(|side| corners[side].lerp(corners[side + 2], (row as f32 + 0.5) / ROWS as f32));
            let along = Affine3A::from_cols(
                ((right - left) / LANES as f32).into(),
                Default::default(),
                Default::default(),
                left.into(),
            );
            let [x, y, z] = transform(&along, &[lanes, none, none]);
            let length = x.mul_add(x, y.mul_add(y, z * z)).sqrt();

            let (largest, steepness) = (x.abs().max(y.abs()).max(z.abs()), (length * OVERLAP).recip());
            let own = ease((z - largest).mul_add(steepness, 1.0));
            let others =
                ease((x.abs() - largest).mul_add(steepness, 1.0)) + ease((y.abs() - largest).mul_add(steepness, 1.0));
            let mut weight = own / (own + others).max(1e-6);
            if let SphereMap::Fisheye = self.map {
                let from = Vec2::new((across * LANES) as f32, (self.rows.start + down * ROWS + row) as f32 + 0.5)
                    - self.picture.centre;
                let radius = (lanes + from.x).mul_add(lanes + from.x, from.y * from.y).sqrt();
                weight *= (-radius + (FRAC_PI_2 * self.picture.focal + 0.5)).clamp(0.0, 1.0);
            }

            let factor = (length + z).recip() * (2.0 * chart.focal);
            let (u, v) = (x.mul_add(factor, chart.centre.x - 0.5), y.mul_add(-factor, chart.centre.y - 0.5));
            let (column, line) = (u.floor(), v.floor() - rows.start as f32);
            let is_ours = line.simd_ge(0.0) & line.simd_lt((rows.len() - 1) as f32) & weight.simd_gt(0.0);
            let samples =
                by_lane([line.mul_add(side as f32, column), u - column, v - v.floor(), is_ours.select(weight, none)]);
            for (pixel, [first, u, v, weight]) in pixels[across * LANES..].iter_mut().zip(samples) {
                if weight > 0.0 {
                    *pixel += bilinear(simd, &piece.light[first as i32 as usize..], side, u, v) * weight;
                }
            }
        }
    }
}
