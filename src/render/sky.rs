//! Draws the gas of a sky from a cube map, whose tiles are worked out when they are first seen and then kept.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use fearless_simd::{Level, Simd, dispatch, f32x16, i32x16, prelude::*, u32x16};
use glam::{Affine3A, Vec2, Vec4};

use super::band::Band;
use super::cell::ROWS;
use super::exposure::Exposure;
use super::levels::{LEVELS, Levels};
use super::prefetch::prefetch_later;
use super::sky_tile::{SIDE, STRIDE, SkyPaint, TileId};
use crate::camera::Camera;
use crate::lanes::{Bounded, LANES, bilinear, set_bits, transform};
use crate::sync::lock;

/// The pixels in a texel in the middle of the view, at most.
const TEXEL: f32 = 1.75;
/// The fewest and the most texels along a face's side, as powers of √2.
const SIZES: [f32; 2] = [8.0, 36.0];
/// Beyond this many tiles, which take 100 MB, those that were not in the last view are dropped.
const KEPT: usize = 1500;

/// The skies of a frame, and the tiles of each.
#[derive(Default)]
pub(super) struct Skies {
    atlases: Vec<Atlas>,
    views: Vec<SkyView>,
    made: u64,
}

type Tile = Arc<OnceLock<Box<[Vec4]>>>;

pub(super) struct Atlas {
    pub paint: SkyPaint,
    /// No other of these skies has had it.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    pub number: u64,
    /// Each with whether it has been used since they were last pruned.
    tiles: Mutex<HashMap<TileId, (Tile, bool)>>,
}

/// A share of one sky, on one level.
struct SkyView {
    atlas: usize,
    level: usize,
    /// From a direction in the camera's space to the sky's.
    to_sky: Affine3A,
    fov: f32,
    /// In units, from the frame's own vanishing point.
    shift: Vec2,
    gain: Vec4,
}

/// A share of one sky at one resolution, on one film.
pub(super) struct SkyPass<'a> {
    pub atlas: &'a Atlas,
    pub to_sky: Affine3A,
    pub gain: Vec4,
    /// Along the side of a face.
    pub texels: u32,
    pub centre: Vec2,
    /// A pixel's direction leads to a plane at this distance or, in a stereographic chart, to a paraboloid.
    pub focal: f32,
    curvature: f32,
    height: usize,
}

/// For sixteen pixels: their tiles' keys, their texels' places in those, and how far they are towards the next ones.
type Lookups = ([u32; LANES], [u32; LANES], [[f32; LANES]; 2]);

impl Skies {
    pub fn prepare(&mut self, camera: &Camera, levels: &Levels) {
        let mut earlier = std::mem::take(&mut self.atlases);
        self.views.clear();
        for (layer, placements) in camera.frame.layers.iter().zip(&camera.placements) {
            let (Some(clouds), look, now) = (layer.now.geometry.clouds, &layer.look, &layer.now) else { continue };
            let paint = SkyPaint { clouds, palette: look.palette.clone(), gas: look.gas, dust: look.dust };
            let atlas = self.atlases.iter().position(|atlas| atlas.paint == paint).unwrap_or_else(|| {
                let kept =
                    earlier.iter().position(|atlas| atlas.paint == paint).map(|place| earlier.swap_remove(place));
                self.made += 1;
                self.atlases.push(kept.unwrap_or(Atlas { paint, number: self.made, tiles: Mutex::default() }));
                self.atlases.len() - 1
            });
            let (lens, to_sky) = (layer.lens_at(now), placements[0].now.turn.inverse());
            let shift = now.viewpoint.center - camera.frame.viewpoint.center;
            // A level blurs by about as much as a disc of its own pixel's radius.
            levels.share_out(lens.blur(0.0).abs() * 0.7, 0.33, LEVELS, |level, share| {
                let gain = look.gain * camera.frame.compositing.tint() * share;
                self.views.push(SkyView { atlas, level, to_sky, fov: lens.fov, shift, gain });
            });
        }
    }

    pub fn are_in_the_picture(&self) -> bool {
        self.views.iter().any(|view| view.level == 0)
    }

    pub fn prune(&mut self) {
        for atlas in &self.atlases {
            let mut tiles = lock(&atlas.tiles);
            let is_roomy = tiles.len() <= KEPT / self.atlases.len();
            tiles.retain(|_, (_, is_used)| std::mem::take(is_used) || is_roomy);
        }
    }

    /// Those on one film. The glow's has none.
    pub fn passes(&self, exposure: &Exposure, film: usize) -> impl Iterator<Item = SkyPass<'_>> {
        let viewport = exposure.levels.viewports[film];
        self.views.iter().filter(move |view| view.level == film).flat_map(move |view| {
            let (focal, curvature) = match viewport.map {
                None => (view.fov * viewport.unit, 0.0),
                Some(_) => (viewport.focal, -0.25 / viewport.focal),
            };
            // Just before the next size is needed, it fades in.
            let wanted = (2.0 * (2.0 * focal / TEXEL).log2()).clamp(SIZES[0], SIZES[1]);
            let next = ((wanted - wanted.ceil() + 0.15) / 0.15).max(0.0);
            let sizes = [(wanted.ceil(), 1.0 - next), (wanted.ceil() + 1.0, next)].into_iter();
            sizes.filter(|(_, share)| *share > 0.0).map(move |(size, share)| SkyPass {
                atlas: &self.atlases[view.atlas],
                to_sky: view.to_sky,
                gain: view.gain * share,
                texels: (size / 2.0).exp2().round() as u32,
                centre: viewport.centre + view.shift * Vec2::new(1.0, -1.0) * viewport.unit,
                focal,
                curvature,
                height: viewport.size.y as usize,
            })
        })
    }
}

impl Atlas {
    fn tile(&self, id: TileId) -> Tile {
        let tile = {
            let mut tiles = lock(&self.tiles);
            let (tile, is_used) = tiles.entry(id).or_default();
            *is_used = true;
            tile.clone()
        };
        tile.get_or_init(|| self.paint.tile(id));
        tile
    }
}

impl SkyPass<'_> {
    pub fn add_to(&self, band: &mut Band) {
        dispatch!(Level::new(), simd => self.draw(simd, band));
    }

    /// Those that some rows may show, in order of their keys. A tile is many pixels wide, so few need be tried.
    #[cfg(feature = "gpu")]
    pub fn tiles_in(&self, width: usize, rows: std::ops::Range<usize>) -> Vec<TileId> {
        use crate::parallel::*;

        const STEP: usize = 8;
        let in_row = |row: usize| {
            let (y, mut keys) = (rows.start + row * STEP, Vec::new());
            for x in (0..width + 5 * STEP).step_by(STEP * LANES) {
                let first = Vec2::new(x as f32, y as f32) - (2 * STEP) as f32;
                keys.extend(dispatch!(Level::new(), simd => self.look_up(simd, first, STEP as f32).0));
            }
            keys.dedup();
            keys
        };
        let mut keys: Vec<_> = (0..rows.len().div_ceil(STEP) + 5).into_par_iter().flat_map_iter(in_row).collect();
        let last = (self.texels - 1) / SIDE as u32;
        // The last of a face may be a sliver.
        for step in [1, 1 << 14] {
            keys.sort_unstable();
            keys.dedup();
            keys.extend(
                keys.clone().into_iter().filter(|key| key / step % (1 << 14) + 1 == last).map(|key| key + step),
            );
        }
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().map(|key| TileId::of_key(self.texels, key)).collect()
    }

    /// For places in a row that are some pixels apart.
    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, first: Vec2, step: f32) -> Lookups {
        let across = f32x16::from_fn(simd, |lane| lane as f32).mul_add(step, first.x - self.centre.x);
        let up = f32x16::splat(simd, self.centre.y - first.y);
        let ahead = across.mul_add(across, up * up).mul_add(self.curvature, self.focal);
        let [x, y, z] = transform(&self.to_sky, &[across, up, ahead]);
        let is_x = x.abs().simd_gt(y.abs().at_least(z.abs()));
        let is_y = y.abs().simd_gt(z.abs()) & !is_x;
        let (major, u, v) =
            (is_x.select(x, is_y.select(y, z)), is_x.select(y, is_y.select(z, x)), is_x.select(z, is_y.select(x, y)));
        let whole = |number: u32| u32x16::splat(simd, number);
        let face = is_x.select(whole(0), is_y.select(whole(2), whole(4))) + (major.bitcast::<u32x16<S>>() >> 31);

        let (half, last) = (self.texels as f32 / 2.0, self.texels as f32 - 0.05);
        let factor = major.abs().recip() * half;
        let (u, v) = (u.mul_add(factor, half).between(0.0, last), v.mul_add(factor, half).between(0.0, last));
        let (across, down) = (u.to_int::<i32x16<S>>().cast_unsigned(), v.to_int::<i32x16<S>>().cast_unsigned());
        let (bits, within) = (SIDE.ilog2(), SIDE as u32 - 1);
        let keys = ((face << 28) | ((down >> bits) << 14) | (across >> bits)).to_array();
        let places = ((down & within) * STRIDE as u32 + (across & within)).to_array();
        (keys, places, [u.fract().to_array(), v.fract().to_array()])
    }

    #[inline(always)]
    fn draw<S: Simd>(&self, simd: S, band: &mut Band) {
        let rows = ROWS.min(self.height - band.top as usize);
        // Down each strip of columns in turn, which stays in one tile for long.
        let (mut last, mut strip) = ((u32::MAX, Tile::default()), [Lookups::default(); ROWS]);
        for left in (0..band.width).step_by(LANES) {
            for (row, lookups) in (band.top..).zip(&mut strip[..rows]) {
                *lookups = self.look_up(simd, Vec2::new(left as f32, row as f32) + 0.5, 1.0);
                prefetch_texels(simd, &last.1, &lookups.1);
            }
            for (row, lookups) in strip[..rows].iter().enumerate() {
                let light = self.sample(simd, lookups, &mut last);
                band.add_behind_faces(left, row, &light[..LANES.min(band.width - left)]);
            }
        }
    }

    /// The light of sixteen pixels. It is handed the last tile that it read, with that tile's key.
    #[inline(always)]
    fn sample<S: Simd>(
        &self,
        simd: S,
        (keys, places, [u, v]): &Lookups,
        (key, tile): &mut (u32, Tile),
    ) -> [Vec4; LANES] {
        let (mut light, mut rest) = ([Vec4::ZERO; LANES], (1_u64 << LANES) - 1);
        while rest != 0 {
            let next = keys[rest.trailing_zeros() as usize];
            if next != *key {
                (*key, *tile) = (next, self.atlas.tile(TileId::of_key(self.texels, next)));
            }
            let texels = tile.get().map_or(&[][..], |texels| texels);
            let lanes = u32x16::load_array_ref(simd, keys).simd_eq(next).to_bitmask();
            for lane in set_bits(lanes) {
                light[lane] = bilinear(simd, &texels[places[lane] as usize..], STRIDE, u[lane], v[lane]) * self.gain;
            }
            rest &= !lanes;
        }
        light
    }
}

/// A view's tiles outgrow the cache. If the places turn out to be in another tile, this is only wasted.
#[inline(always)]
fn prefetch_texels<S: Simd>(simd: S, tile: &Tile, places: &[u32; LANES]) {
    for lane in [0, 5, 10, 15] {
        if let Some(texel) = tile.get().and_then(|texels| texels.get(places[lane] as usize)) {
            prefetch_later(simd, texel, 0);
            prefetch_later(simd, texel, STRIDE + 1);
        }
    }
}
