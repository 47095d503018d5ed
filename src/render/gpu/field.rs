//! Fields that are too large for the CPU to hand over as marks. Their points stay on the GPU, which projects them.

use std::ops::Range;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use wgpu::{Buffer, BufferUsages};

use super::commands::{Commands, GpuFilm, Pipeline};
use super::upload::upload;
use crate::camera::{Camera, Fade, Placement, Scroll, Viewport};
use crate::parameter::Palette;
use crate::parameter::shared::Style;
use crate::scene::{Geometry, Points};

/// With fewer, to hand over a field's marks costs less than its two more films of 4K do.
pub(super) const LEAST_POINTS: usize = 250_000;
/// Threads in a workgroup.
pub(super) const GROUP: usize = 128;
/// A channel is summed in two words. The low one counts up to this much light, and the high one multiples of it.
pub(super) const WORD: f32 = 16.0;
/// The most points in a chunk, so that it fits in the 128 MiB that every adapter can bind.
const CHUNK: usize = 1 << 22;

#[derive(Default)]
pub(super) struct Fields {
    uploads: Vec<Upload>,
    words: [Option<Buffer>; 2],
}

/// A geometry's points, kept on the GPU for as long as the geometry lives.
struct Upload {
    geometry: Weak<Geometry>,
    chunks: Vec<(Range<usize>, Buffer)>,
}

/// The shader says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LayerRecord {
    tint: Vec4,
    centre: Vec2,
    unit: f32,
    fov: f32,
    width: u32,
    top: u32,
    bottom: u32,
    projection: u32,
    near: f32,
    log_base: f32,
    twinkle_phase: f32,
    radius: f32,
    variety: f32,
    twinkle: f32,
    largest: f32,
    shrinks: u32,
    is_square: u32,
    color_by: u32,
    salt: u32,
    total: u32,
    first: u32,
    count: u32,
    columns: u32,
    softness: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PlacementRecord {
    stretch: Vec4,
    shift: Vec4,
    wrap: Vec4,
    rows: Mat4,
    fade: Vec4,
    tile: Vec2,
    is_varied: f32,
    age: f32,
}

impl Fields {
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        camera: &Camera,
        layers: &[usize],
        viewport: &Viewport,
        surface: &GpuFilm,
    ) {
        self.uploads.retain(|upload| upload.geometry.strong_count() > 0);
        let grid = surface.grid;
        if layers.is_empty() {
            return;
        }
        let [sums, carries] =
            self.words.each_mut().map(|words| commands.cleared(words, grid.pixels() * size_of::<Vec4>()));
        for &layer in layers {
            let placements: Vec<_> = camera.placements[layer].iter().map(PlacementRecord::new).collect();
            let (copies, placements) = (placements.len() as u32, commands.filled(bytemuck::cast_slice(&placements)));
            let (now, look) = (&camera.frame.layers[layer].now, &camera.frame.layers[layer].look);
            let (lens, points) = (&now.viewpoint.lens, &now.geometry.points);
            // Among the uniforms, the threads would have to take turns to read it.
            let palette: [_; Palette::STEPS] = std::array::from_fn(|step| look.palette.step(step as u8));
            let palette = commands.filled(bytemuck::cast_slice(&palette));
            for (chunk, buffer) in self.upload(commands, &now.geometry) {
                let record = LayerRecord {
                    tint: look.gain * camera.frame.compositing.tint(),
                    centre: viewport.centre,
                    unit: viewport.unit,
                    fov: lens.fov,
                    width: grid.width,
                    top: grid.top,
                    bottom: grid.top + grid.rows,
                    projection: lens.projection as u32,
                    near: lens.near(),
                    log_base: -lens.base.log2() / 100.0,
                    twinkle_phase: now.viewpoint.slow_phase,
                    radius: look.radius,
                    variety: look.variety,
                    twinkle: look.twinkle,
                    largest: look.largest(&now.geometry) * look.spread(),
                    shrinks: look.shrink.into(),
                    is_square: (look.style == Style::Squares).into(),
                    color_by: look.color_by as u32,
                    salt: look.salt,
                    total: points.len() as u32,
                    first: chunk.start as u32,
                    count: chunk.len() as u32,
                    columns: (0..).zip(columns(points)).map(|(bit, column)| u32::from(!column.is_empty()) << bit).sum(),
                    softness: look.softness,
                };
                let groups = [chunk.len().div_ceil(GROUP) as u32, copies];
                commands.run(Pipeline::Field, &record, &[&sums, &carries, &placements, &buffer, &palette], groups);
            }
        }
        commands.run(Pipeline::Sums, &grid, &[&surface.light, &sums, &carries], grid.tiles());
    }

    fn upload(&mut self, commands: &mut Commands, geometry: &Arc<Geometry>) -> Vec<(Range<usize>, Buffer)> {
        if let Some(upload) = self.uploads.iter().find(|upload| upload.geometry.as_ptr() == Arc::as_ptr(geometry)) {
            return upload.chunks.clone();
        }
        let (count, mut chunks) = (geometry.points.len(), Vec::new());
        for chunk in (0..count).step_by(CHUNK).map(|start| start..count.min(start + CHUNK)) {
            let parts = columns(&geometry.points)
                .map(|column| bytemuck::cast_slice(column.get(chunk.clone()).unwrap_or_default()));
            let buffer = commands.buffer(parts.iter().map(|part: &&[u8]| part.len()).sum(), BufferUsages::STORAGE);
            upload(&commands.queue, [(&buffer, &parts[..])]);
            chunks.push((chunk, buffer));
            commands.flush();
        }
        self.uploads.push(Upload { geometry: Arc::downgrade(geometry), chunks: chunks.clone() });
        chunks
    }
}

/// The arrays that go to the GPU, in the shader's order. Those that are empty take no room.
fn columns(points: &Points) -> [&[f32]; 6] {
    [&points.x, &points.y, &points.z, &points.size, &points.light, &points.tone]
}

impl PlacementRecord {
    fn new(
        &Placement { scroll: Scroll { stretch, shift, wrap, tile }, now, depth_row, fade, age, .. }: &Placement,
    ) -> Self {
        Self {
            stretch: stretch.extend(1.0),
            shift: shift.extend(0.0),
            wrap: wrap.extend(0.0),
            rows: Mat4 { w_axis: depth_row, ..Mat4::from(now.to_camera).transpose() },
            fade: fade.map_or(Vec4::ZERO, |Fade { near, far, eye, .. }| Vec3::new(near, far, eye).extend(1.0)),
            tile: tile.unwrap_or_default(),
            is_varied: tile.is_some().into(),
            age: age.unwrap_or(-1.0),
        }
    }
}
