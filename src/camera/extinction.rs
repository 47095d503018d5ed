//! Dark dust, which dims and reddens each mark of its own part that lies behind it.
//!
//! The dust is drawn into an opacity shadow map: for each place on the screen, its optical depth down to each of
//! sixteen planes.

use fearless_simd::{Level, dispatch, f32x8, f32x16, i32x16, prelude::*};
use glam::{Vec2, Vec2Swizzles, Vec4};

use super::marks::{Dot, Marks};
use super::viewport::Viewport;
use crate::lanes::{Bounded, LANES, by_channel, by_lane, pixels_within};
use crate::parallel::*;
use crate::scene::REDDENING;

/// The map's pixels to a unit, the most that it has along a side, and those beyond each edge of the frame.
const RESOLUTION: f32 = 1.0 / 6.0;
const LONGEST: f32 = 1024.0;
const MARGIN: u32 = 8;
const PLANES: usize = 16;
/// Rows that one task fills, and the pixels of a row that are filled at a time.
const ROWS: usize = 8;
const RUN: usize = 8;

pub(super) struct ShadowMap {
    viewport: Viewport,
    /// The z of the first plane, and the planes in a unit.
    first: f32,
    planes: f32,
    /// Each row of pixels has its depths for one plane after another, each with room for a run to spill into.
    rows: Vec<Vec<f32>>,
}

impl ShadowMap {
    /// The grid for a frame's.
    pub fn viewport(frame: &Viewport) -> Viewport {
        frame.rescaled((RESOLUTION / frame.unit).min(LONGEST / frame.size.max_element() as f32), MARGIN)
    }

    /// Some puffs on a grid, listed for each of its bands that they may touch.
    pub fn by_band(viewport: &Viewport, puffs: &[Dot]) -> Vec<Vec<Dot>> {
        let mut bands = vec![Vec::new(); (viewport.size.y as usize).div_ceil(ROWS)];
        for puff in puffs.iter().filter(|puff| puff.color.w > 0.0) {
            let reach = (2.0 * widened(puff)).sqrt();
            let [first, last] = [puff.at.y - reach, puff.at.y + reach].map(|y| (y / ROWS as f32) as usize);
            bands.iter_mut().take(last.saturating_add(1)).skip(first).for_each(|band| band.push(*puff));
        }
        bands
    }

    /// The planes span some z. The puffs are [by band](Self::by_band), and their optical depths are their colours'
    /// fourth channels.
    pub fn new(viewport: Viewport, [first, last]: [f32; 2], puffs: &[Vec<Vec<Dot>>]) -> Self {
        let (width, planes) = (viewport.size.x as usize, (PLANES - 1) as f32 / (last - first).max(1e-3));
        let mut rows = vec![Vec::new(); viewport.size.y as usize];
        rows.par_chunks_mut(ROWS).enumerate().with_max_len(1).for_each(|(band, rows)| {
            let (top, stride) = (Vec2::Y * (band * ROWS) as f32, width + RUN);
            rows.fill_with(|| vec![0.0; PLANES * stride]);
            for bands in puffs {
                dispatch!(Level::new(), simd => for puff in &bands[band] {
                    add(simd, rows, width, &Dot { at: puff.at - top, z: (puff.z - first) * planes, ..*puff });
                });
            }
            for row in rows {
                row.chunks_mut(stride).reduce(|nearer, plane| {
                    plane.iter_mut().zip(nearer).for_each(|(depth, nearer)| *depth += *nearer);
                    plane
                });
            }
        });
        Self { viewport, first, planes, rows }
    }

    /// Dims marks that were projected with some viewport.
    pub fn dim(&self, marks: &mut Marks, viewport: &Viewport) {
        self.dim_each(&mut marks.dots, viewport, |dot| dot);
        self.dim_each(&mut marks.squares, viewport, |square| square);
        self.dim_each(&mut marks.streaks, viewport, |streak| &mut streak.dot);
        for end in 0..2 {
            self.dim_each(&mut marks.strokes, viewport, |stroke| &mut stroke.ends[end]);
        }
    }

    fn dim_each<T>(&self, marks: &mut [T], viewport: &Viewport, dot_of: impl Fn(&mut T) -> &mut Dot) {
        for marks in marks.chunks_mut(LANES) {
            let mut places = [Vec4::ZERO; LANES];
            for (place, &mut Dot { at, radius, z, .. }) in places.iter_mut().zip(marks.iter_mut().map(&dot_of)) {
                *place = Vec4::new(at.x, at.y, radius, z);
            }
            let shares = self.transmittances(&places, viewport);
            marks.iter_mut().zip(shares).for_each(|(mark, share)| dot_of(mark).color *= Vec4::from(share));
        }
    }

    /// For dots' x, y, radius and z: nearly e to the minus their optical depths, for each channel.
    fn transmittances(&self, places: &[Vec4; LANES], viewport: &Viewport) -> [[f32; 4]; LANES] {
        dispatch!(Level::new(), simd => {
            let depths = self.depths(simd, places, viewport);
            let mut channels = [depths; 4];
            for (channel, reddening) in channels.iter_mut().zip(REDDENING.to_array()) {
                let root = depths.mul_add(reddening / 8.0, 1.0).recip();
                *channel = (root * root) * (root * root) * ((root * root) * (root * root));
            }
            by_lane(channels)
        })
    }

    #[inline(always)]
    fn depths<S: Simd>(&self, simd: S, places: &[Vec4; LANES], viewport: &Viewport) -> f32x16<S> {
        let (factor, [x, y, _, z]) = (self.viewport.unit / viewport.unit, by_channel(simd, |lane| places[lane]));
        let (offset, last) =
            (self.viewport.centre - viewport.centre * factor - 0.5, self.viewport.size.as_vec2() - 1.001);
        let (x, y) =
            (x.mul_add(factor, offset.x).between(0.0, last.x), y.mul_add(factor, offset.y).between(0.0, last.y));
        let z = ((z - self.first) * self.planes).between(0.0, PLANES as f32 - 1.001);

        let stride = self.viewport.size.x as usize + RUN;
        let firsts = (z.to_int::<i32x16<S>>() * stride as i32 + x.to_int::<i32x16<S>>()).to_array();
        let mut corners = [[Vec4::ZERO; LANES]; 2];
        for (lane, (first, top)) in firsts.into_iter().zip(y.to_int::<i32x16<S>>().to_array()).enumerate() {
            for (corners, row) in corners.iter_mut().zip(&self.rows[top as usize..][..2]) {
                let depths = &row[first as usize..][..stride + 2];
                corners[lane] = Vec4::new(depths[0], depths[1], depths[stride], depths[stride + 1]);
            }
        }
        let (mut between, lower) =
            (by_channel(simd, |lane| corners[0][lane]), by_channel(simd, |lane| corners[1][lane]));
        for (upper, lower) in between.iter_mut().zip(lower) {
            *upper = (lower - *upper).mul_add(y.fract(), *upper);
        }
        let [near, far] = [
            (between[1] - between[0]).mul_add(x.fract(), between[0]),
            (between[3] - between[2]).mul_add(x.fract(), between[2]),
        ];
        (far - near).mul_add(z.fract(), near)
    }
}

/// The square of its radius. A puff is never narrower than a pixel: a smaller one is thinner instead.
#[inline(always)]
fn widened(puff: &Dot) -> f32 {
    puff.radius * puff.radius + 1.0
}

/// Adds a puff whose z is in planes. Each plane gets only what lies between it and the last, so three get any.
#[inline(always)]
fn add<S: Simd>(simd: S, rows: &mut [Vec<f32>], width: usize, puff: &Dot) {
    let (squared, plane) = (widened(puff), puff.z.between(0.0, (PLANES - 3) as f32) as usize);
    let passed = ((Vec4::new(0.0, 1.0, 2.0, 3.0) + (plane as f32 - puff.z)) * 0.5 + 0.5).clamp(Vec4::ZERO, Vec4::ONE);
    let [a, b, c, _] = (passed * passed * (3.0 - 2.0 * passed) * (puff.color.w * (squared - 1.0) / squared)).to_array();
    let (steps, outer, stride) = ([a, b - a, c - b], 2.0 * squared, width + RUN);
    let (reach, size) = (outer.sqrt(), Vec2::new(width as f32, rows.len() as f32));
    let [columns, lit] = pixels_within(simd, [puff.at - reach, puff.at + reach], [Vec4::ZERO, size.xyxy()]);
    let (across, per_outer) = (f32x8::from_fn(simd, |lane| lane as f32 + 0.5) - puff.at.x, outer.recip());
    for first in columns.step_by(RUN) {
        let across = across + first as f32;
        let level = (across * across).mul_add(-per_outer, 1.0);
        for y in lit.clone() {
            let inside = (level - (y as f32 + 0.5 - puff.at.y).powi(2) * per_outer).max(0.0);
            let weights = inside * inside * inside.mul_add(-2.0, 3.0);
            let planes = &mut rows[y as usize][plane * stride + first as usize..][..2 * stride + RUN];
            for (plane, step) in steps.into_iter().enumerate() {
                let depths = &mut planes[plane * stride..][..RUN];
                weights.mul_add(step, f32x8::from_slice(simd, depths)).store_slice(depths);
            }
        }
    }
}
