//! Dark dust, which dims and reddens each mark of its own part that lies behind it.
//!
//! The dust is drawn into an opacity shadow map: for each place on the screen, its optical depth down to each of
//! sixteen planes.

use fearless_simd::{Level, dispatch, f32x4, f32x8, f32x16, i32x4, prelude::*};
use glam::{Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::marks::{Dot, Marks};
use super::viewport::Viewport;
use crate::lanes::{LANES, ease, pixels_within};
use crate::parallel::*;
use crate::scene::REDDENING;

/// The map's pixels to a unit, the most that it has along a side, and those beyond each edge of the frame.
const RESOLUTION: f32 = 1.0 / 6.0;
const LONGEST: f32 = 1024.0;
const MARGIN: u32 = 8;
/// Rows that one task fills.
const ROWS: usize = 8;

pub(super) struct ShadowMap {
    viewport: Viewport,
    /// The z of the first plane, and the planes in a unit.
    first: f32,
    planes: f32,
    depths: Vec<[f32; LANES]>,
}

impl ShadowMap {
    /// The grid for a frame's.
    pub fn viewport(frame: &Viewport) -> Viewport {
        frame.rescaled((RESOLUTION / frame.unit).min(LONGEST / frame.size.max_element() as f32), MARGIN)
    }

    /// The planes span some z. Each puff's optical depth is its colour's fourth channel.
    pub fn new(viewport: Viewport, [first, last]: [f32; 2], puffs: &[Dot]) -> Self {
        let (width, planes) = (viewport.size.x as usize, (LANES - 1) as f32 / (last - first).max(1e-3));
        let mut depths = vec![[0.0; LANES]; width * viewport.size.y as usize];
        depths.par_chunks_mut(width * ROWS).enumerate().for_each(|(number, rows)| {
            let (top, half) = ((number * ROWS) as f32, ROWS as f32 / 2.0);
            dispatch!(Level::new(), simd => for puff in puffs {
                if (puff.at.y - top - half).abs() < 1.5 * (puff.radius + 1.0) + half {
                    add(simd, rows, width, &Dot { at: puff.at - Vec2::Y * top, z: (puff.z - first) * planes, ..*puff });
                }
            });
        });
        Self { viewport, first, planes, depths }
    }

    /// Dims marks that were projected with some viewport.
    pub fn dim(&self, marks: &mut Marks, viewport: &Viewport) {
        let factor = self.viewport.unit / viewport.unit;
        let (offset, last) =
            (self.viewport.centre - viewport.centre * factor - 0.5, self.viewport.size.as_vec2() - 1.001);
        let ends = marks.strokes.iter_mut().flat_map(|stroke| &mut stroke.ends);
        let heads = marks.streaks.iter_mut().map(|streak| &mut streak.dot);
        let place = |dot: &Dot| (dot.at * factor + offset).max(Vec2::ZERO).min(last);
        dispatch!(Level::new(), simd => for dots in marks.dots.chunks_mut(LANES) {
            // Apart from the rest, so that the map's reads do not wait for each other.
            let mut depths = [0.0; LANES];
            for (depth, dot) in depths.iter_mut().zip(&*dots) {
                *depth = self.depth(simd, place(dot), dot.z);
            }
            dots.iter_mut().zip(depths).for_each(|(dot, depth)| dot.color *= transmittance(depth));
        });
        dispatch!(Level::new(), simd => for dot in marks.squares.iter_mut().chain(ends).chain(heads) {
            dot.color *= transmittance(self.depth(simd, place(dot), dot.z));
        });
    }

    #[inline(always)]
    fn depth<S: Simd>(&self, simd: S, place: Vec2, z: f32) -> f32 {
        let place = f32x4::load_array(simd, [place.x, place.y, (z - self.first) * self.planes, 0.0]);
        let place = place.max(0.0).min(f32x4::load_array(simd, [f32::MAX, f32::MAX, LANES as f32 - 1.001, 0.0]));
        let ([column, row, near, _], [x, y, z, _]) = (place.to_int::<i32x4<S>>().to_array(), place.fract().to_array());
        let width = self.viewport.size.x as usize;
        let (corner, near) = (row as usize * width + column as usize, near as usize);
        let (upper, lower) = (&self.depths[corner..corner + 2], &self.depths[corner + width..corner + width + 2]);
        let pairs =
            |[left, right]: [&[f32; LANES]; 2]| Vec4::new(left[near], left[near + 1], right[near], right[near + 1]);
        let between = pairs([&upper[0], &upper[1]]).lerp(pairs([&lower[0], &lower[1]]), y);
        let planes = between.xy().lerp(between.zw(), x);
        planes.x + (planes.y - planes.x) * z
    }
}

/// Nearly e to the minus an optical depth, for each channel.
#[inline(always)]
fn transmittance(depth: f32) -> Vec4 {
    let root = (REDDENING * (depth / 8.0) + 1.0).recip();
    (root * root) * (root * root) * ((root * root) * (root * root))
}

/// Adds a puff whose z is in planes.
#[inline(always)]
fn add<S: Simd>(simd: S, rows: &mut [[f32; LANES]], width: usize, puff: &Dot) {
    // A puff is never narrower than a pixel. A smaller one is thinner instead.
    let squared = puff.radius * puff.radius + 1.0;
    let behind = ease((f32x16::from_fn(simd, |plane| plane as f32) - puff.z).mul_add(0.5, 0.5));
    let (behind, outer) = (behind * (puff.color.w * (squared - 1.0) / squared), 2.0 * squared);
    let (reach, size) = (outer.sqrt(), Vec2::new(width as f32, (rows.len() / width) as f32));
    let [columns, lit] = pixels_within(simd, [puff.at - reach, puff.at + reach], [Vec4::ZERO, size.xyxy()]);
    let (across, per_outer) = (f32x8::from_fn(simd, |lane| lane as f32 + 0.5) - puff.at.x, outer.recip());
    for first in columns.clone().step_by(8) {
        let across = across + first as f32;
        for y in lit.clone() {
            let inside =
                (-across.mul_add(across, (y as f32 + 0.5 - puff.at.y).powi(2))).mul_add(per_outer, 1.0).max(0.0);
            let weights = (inside * inside * inside.mul_add(-2.0, 3.0)).to_array();
            for (depths, weight) in
                rows[y as usize * width..][first as usize..columns.end as usize].iter_mut().zip(weights)
            {
                behind.mul_add(weight, f32x16::load_array_ref(simd, depths)).store_array(depths);
            }
        }
    }
}
