//! Keeps a sky's tiles on the GPU, and draws from them.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use wgpu::{Buffer, BufferUsages};

use super::commands::{Commands, GpuFilm, Grid, Pipeline};
use crate::parallel::*;
use crate::render::sky::SkyPass;
use crate::render::sky_tile::{STRIDE, TileId};

/// The bytes in a tile, and the tiles on a page.
const TILE_BYTES: usize = STRIDE * STRIDE * size_of::<Vec4>();
const PAGE: usize = 512;
/// Beyond this many tiles it starts again, with those that are in view.
const KEPT: usize = 6 * PAGE;

#[derive(Default)]
pub(super) struct SkyPages {
    pages: Vec<Buffer>,
    /// By the number of their atlas.
    slots: HashMap<(u64, TileId), usize>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SkySettings {
    grid: Grid,
    to_sky: [Vec4; 3],
    gain: Vec4,
    centre: Vec2,
    focal: f32,
    texels: f32,
    tiles: u32,
    padding: [u32; 3],
}

impl SkyPages {
    pub fn draw(&mut self, commands: &mut Commands, sky: &SkyPass, GpuFilm { grid, light, occluders, .. }: &GpuFilm) {
        let seen = sky.tiles_in(grid.width as usize, grid.top as usize..(grid.top + grid.rows) as usize);
        let is_new = |slots: &HashMap<_, _>, id: &TileId| !slots.contains_key(&(sky.atlas.number, *id));
        if self.slots.len() > KEPT && seen.iter().any(|id| is_new(&self.slots, id)) {
            // What has been asked for so far still needs the old tiles.
            commands.submit();
            self.slots.clear();
        }
        let new: Vec<_> = seen.iter().filter(|id| is_new(&self.slots, id)).collect();
        for (id, texels) in new.par_iter().map(|id| (**id, sky.atlas.paint.tile(**id))).collect::<Vec<_>>() {
            let slot = self.slots.len();
            if self.pages.len() == slot / PAGE {
                self.pages.push(commands.buffer(PAGE * TILE_BYTES, BufferUsages::STORAGE));
            }
            commands.queue.write_buffer(
                &self.pages[slot / PAGE],
                (slot % PAGE * TILE_BYTES) as u64,
                bytemuck::cast_slice(&texels),
            );
            self.slots.insert((sky.atlas.number, id), slot);
        }

        for (number, page) in self.pages.iter().enumerate() {
            let slots = seen.iter().map(|id| (id.key(), self.slots[&(sky.atlas.number, *id)]));
            let tiles: Vec<_> = slots
                .filter(|(_, slot)| slot / PAGE == number)
                .map(|(key, slot)| [key, (slot % PAGE) as u32])
                .collect();
            let settings = SkySettings {
                grid: *grid,
                to_sky: [0, 1, 2].map(|axis| sky.to_sky.matrix3.col(axis).extend(0.0)),
                gain: sky.gain,
                centre: sky.centre,
                focal: sky.focal,
                texels: sky.texels as f32,
                tiles: tiles.len() as u32,
                padding: [0; 3],
            };
            if !tiles.is_empty() {
                let tiles = commands.filled(bytemuck::cast_slice(&tiles));
                commands.run(Pipeline::Sky, &settings, &[light, occluders, &tiles, page], grid.tiles());
            }
        }
    }
}
