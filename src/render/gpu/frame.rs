//! The way of a frame on the GPU.

use glam::{UVec2, Vec2, Vec4};
use wgpu::{Buffer, Device, Queue, Texture, TextureFormat, TextureUsages};

use super::commands::{Commands, GpuFilm, Grid};
use super::field::{Fields, LEAST_POINTS};
use super::marks::{CHUNK, MarkBuffers};
use super::output::{self, Finished, Output, SmallLight};
use super::planes::Planes;
use super::prelude::prelude;
use super::sky::SkyPages;
use crate::camera::{Camera, Viewport};
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::recipe::Size;
use crate::render::device::large_fields;
use crate::render::exposure::{Exposure, strips};
use crate::render::glow;
use crate::render::levels::{FILMS, GLOW, Levels};
use crate::render::sky::Skies;

/// Draws frames into the textures of a program's own `wgpu` device, within 2 levels of the CPU.
///
/// It needs no more than WebGPU's default limits, reads nothing back, and never waits for the GPU. The device's errors
/// go to its own handler or scopes.
///
/// ```no_run
/// # fn show(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> starcurve::Result<()> {
/// use starcurve::{GpuRenderer, Library, Recipe};
///
/// let (mut player, mut renderer) = (Library::default().play(&Recipe::new("heart"))?, GpuRenderer::new(device, queue));
/// renderer.draw(&player.frame(1.5)?, texture)
/// # }
/// ```
pub struct GpuRenderer {
    pub(super) commands: Commands,
    skies: Skies,
    sky_pages: SkyPages,
    marks: MarkBuffers,
    fields: Fields,
    planes: Planes,
    picture: Option<Buffer>,
    occluders: [Option<Buffer>; FILMS],
    bytes: Option<Buffer>,
}

impl GpuRenderer {
    /// Keep one for many frames: it holds shaders, large fields and skies.
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let (skies, sky_pages, marks, fields, planes, picture, occluders, bytes) = Default::default();
        Self {
            commands: Commands::new(device, queue, prelude()),
            skies,
            sky_pages,
            marks,
            fields,
            planes,
            picture,
            occluders,
            bytes,
        }
    }

    /// Submits the work that fills a texture with a frame, in sRGB with straight alpha.
    ///
    /// # Errors
    /// If the texture is not `Rgba8Unorm` or `Rgba8UnormSrgb` with `COPY_DST`, the frame is all round, or it has more
    /// faces or huge marks than the device can bind. A [`Renderer`](crate::Renderer) draws any frame.
    pub fn draw(&mut self, frame: &Frame, texture: &Texture) -> Result<()> {
        self.draw_as(Output::Bytes, frame, texture)
    }

    pub(crate) fn draw_as(&mut self, output: Output, frame: &Frame, texture: &Texture) -> Result<()> {
        if texture.format().remove_srgb_suffix() != TextureFormat::Rgba8Unorm
            || !texture.usage().contains(TextureUsages::COPY_DST)
        {
            return Err(Error::usage("the texture must be Rgba8Unorm or Rgba8UnormSrgb, with COPY_DST"));
        }
        self.strips(frame, Size::new(texture.width(), texture.height())?, output, &mut |commands, finished| {
            let Finished { grid: Grid { width, top, rows, .. }, pixels, bytes_per_row } = &finished;
            let layout =
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(*bytes_per_row), rows_per_image: None };
            commands.encoder().copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: pixels, layout },
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: *top, z: 0 },
                    ..texture.as_image_copy()
                },
                wgpu::Extent3d { width: *width, height: *rows, depth_or_array_layers: 1 },
            );
            Ok(())
        })
    }

    /// Hands over each strip of a frame, with the commands that will have drawn it.
    pub(super) fn strips(
        &mut self,
        frame: &Frame,
        size: Size,
        output: Output,
        take: &mut dyn FnMut(&mut Commands, Finished) -> Result<()>,
    ) -> Result<()> {
        if frame.is_all_round() {
            return Err(Error::usage("a picture that is all round is drawn on the CPU"));
        }
        let camera = &Camera::in_chunks(frame, Viewport::new(size, &frame.viewpoint), CHUNK);
        let levels = &Levels::new(camera);
        self.skies.prepare(camera, levels);
        self.commands.start_frame();
        let mut small = (self.planes.get(&self.commands, 0).0, UVec2::ZERO, [0.0; 2]);
        strips(size).try_for_each(|rows| {
            let exposure = &Exposure::new(camera, levels, rows.clone(), rows.start == 0);
            let mut films: Vec<_> = exposure.films().map(|film| self.surface(exposure, film)).collect();
            self.expose(exposure, &films).inspect_err(|_| self.commands.end_batch(false))?;
            if films.len() > 1 {
                small = self.small_light(exposure);
            }
            let (light, picture) = (&frame.compositing, films.swap_remove(0));
            let finished = output::develop(&mut self.commands, light, picture, &small, output, &mut self.bytes);
            let taken = take(&mut self.commands, finished);
            self.commands.end_batch(false);
            taken
        })
    }

    fn small_light(&mut self, Exposure { camera, levels, .. }: &Exposure) -> SmallLight {
        let (steps, result) = glow::steps(&camera.frame.compositing, levels);
        steps.into_iter().for_each(|step| self.planes.take(&mut self.commands, step));
        let ((plane, size), (factor, offset)) = (self.planes.get(&self.commands, result), levels.mapping(1));
        (plane, size, [factor, offset.x])
    }

    fn surface(&mut self, exposure: &Exposure, film: usize) -> GpuFilm {
        let (size, rows, has_faces) =
            (exposure.levels.viewports[film].size, &exposure.rows[film], exposure.camera.has_faces());
        let grid = Grid { width: size.x, top: rows.start as u32, rows: rows.len() as u32, has_faces: has_faces.into() };
        let kept = if film == 0 { &mut self.picture } else { self.planes.resized(film, size) };
        let light = self.commands.cleared(kept, grid.pixels() * size_of::<Vec4>());
        let bytes = usize::from(has_faces) * grid.pixels() * size_of::<Vec2>();
        GpuFilm { film, grid, light, occluders: self.commands.cleared(&mut self.occluders[film], bytes) }
    }

    fn expose(&mut self, exposure: &Exposure, films: &[GpuFilm]) -> Result<()> {
        let (large, mut chunks) = (large_fields(exposure.camera, LEAST_POINTS), exposure.chunks());
        chunks.retain(|chunk| !large.contains(&chunk.layer));
        self.marks.draw(&mut self.commands, exposure, &chunks, films)?;
        for surface @ &GpuFilm { film, .. } in films {
            if film == 0 || film == GLOW {
                self.fields.draw(
                    &mut self.commands,
                    exposure.camera,
                    &large,
                    &exposure.levels.viewports[film],
                    surface,
                );
            }
            self.skies.passes(exposure, film).for_each(|sky| self.sky_pages.draw(&mut self.commands, &sky, surface));
        }
        Ok(())
    }
}
