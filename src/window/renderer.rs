//! Draws the window's pictures: on the CPU, or on the GPU that shows them.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use wgpu::{ErrorFilter, Texture, TextureFormat, TextureUsages};

use super::device_chooser::DeviceChooser;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::parameter::Background;
use crate::recipe::Size;
use crate::render::{Device, GpuOutput, GpuRenderer, Renderer, cause};
use crate::sync::lock;

/// It is set when the window opens.
pub(super) static WINDOW_GPU: OnceLock<WindowGpu> = OnceLock::new();
static IS_PAUSED: AtomicBool = AtomicBool::new(false);
static SUBMITTING: Mutex<()> = Mutex::new(());

pub(super) struct WindowGpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub is_software: bool,
}

/// An opaque picture in sRGB.
pub(super) enum Pixels {
    InMemory(Vec<[u8; 4]>),
    OnGpu(Texture),
}

#[derive(Default)]
pub(super) struct WindowRenderer {
    device: Device,
    cpu: Renderer,
    gpu: Option<GpuRenderer>,
    texture: Option<Texture>,
    chooser: DeviceChooser,
    /// Why the CPU has just taken over.
    pub failure: Option<Error>,
}

/// Keeps the GPU idle until [`resume`]. wgpu fails to resize a surface while another thread submits work.
pub(super) fn pause() {
    IS_PAUSED.store(true, SeqCst);
    drop(lock(&SUBMITTING));
}

pub(super) fn resume() {
    IS_PAUSED.store(false, SeqCst);
}

fn submit_lock() -> MutexGuard<'static, ()> {
    loop {
        let guard = lock(&SUBMITTING);
        if !IS_PAUSED.load(SeqCst) {
            return guard;
        }
        drop(guard);
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl WindowRenderer {
    pub fn on(device: Device) -> Self {
        Self { device, ..Self::default() }
    }

    /// A preview's time has no say in the choice of device.
    pub fn draw(&mut self, frame: &Frame, size: Size, is_preview: bool) -> Result<Pixels> {
        let is_allowed =
            |gpu: &&WindowGpu| self.device == Device::Gpu || (self.device == Device::Auto && !gpu.is_software);
        let Some(gpu) = WINDOW_GPU.get().filter(is_allowed).filter(|_| !frame.is_all_round()) else {
            return self.on_cpu(frame, size);
        };
        let start = Instant::now();
        let pixels = if self.chooser.is_on_gpu || self.device == Device::Gpu {
            self.on_gpu(gpu, frame, size).or_else(|failure| {
                *self = Self { failure: Some(failure), ..Self::on(Device::Cpu) };
                self.on_cpu(frame, size)
            })
        } else {
            self.on_cpu(frame, size)
        };
        if !is_preview {
            self.chooser.note(start.elapsed());
        }
        pixels
    }

    fn on_cpu(&mut self, frame: &Frame, size: Size) -> Result<Pixels> {
        let mut pixels = bytemuck::zeroed_vec(size.pixels());
        self.cpu.render(frame, size, &mut pixels)?;
        if frame.compositing.background == Background::Transparent {
            pixels.iter_mut().for_each(lay_on_black);
        }
        Ok(Pixels::InMemory(pixels))
    }

    fn on_gpu(&mut self, WindowGpu { device, queue, .. }: &WindowGpu, frame: &Frame, size: Size) -> Result<Pixels> {
        let _lock = submit_lock();
        // Without these, an error would be Bevy's, and would close the window.
        let scopes = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
            .map(|it| device.push_error_scope(it));
        self.texture.take_if(|texture| [texture.width(), texture.height()] != [size.width(), size.height()]);
        let texture = self.texture.get_or_insert_with(|| device.create_texture(&descriptor(size)));
        let renderer = self.gpu.get_or_insert_with(|| GpuRenderer::new(device, queue).waiting());
        let drawn = renderer.draw_as(GpuOutput::OnBlack, frame, texture);
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        if let Some(error) = errors.first() {
            return Err(Error::failure(format!("the GPU failed: {}", cause(error))));
        }
        // So the frame's time is known, and frames cannot pile up in the queue.
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(Error::failure)?;
        drawn.map(|()| Pixels::OnGpu(texture.clone()))
    }
}

fn descriptor(size: Size) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.width(), height: size.height(), depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: TextureFormat::Rgba8UnormSrgb,
        usage: TextureUsages::COPY_DST | TextureUsages::COPY_SRC,
        view_formats: &[],
    }
}

/// On the sRGB values, as an image viewer does. The GPU would blend in linear light, and the glow would look too
/// strong.
fn lay_on_black(pixel: &mut [u8; 4]) {
    let alpha = u16::from(pixel[3]);
    *pixel = pixel.map(|channel| ((u16::from(channel) * alpha + 127) / 255) as u8);
    pixel[3] = u8::MAX;
}
