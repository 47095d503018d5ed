//! Marks to light, and light to pixels.

mod band;
mod bins;
mod blurred_face;
mod brush;
mod cell;
mod cpu;
mod develop;
mod device;
mod dot;
mod exposure;
mod face;
mod film;
mod glow;
mod glow_marks;
#[cfg_attr(not(feature = "gpu"), path = "gpu/absent.rs")]
mod gpu;
mod kernel;
mod lens_samples;
mod levels;
mod line;
mod optics;
mod panorama;
mod pixel;
mod plane;
mod prefetch;
mod raster;
mod samples;
mod sharp_face;
mod sky;
mod sky_tile;
mod small_films;
mod smear;
mod spans;
mod speck;
mod spikes;
mod spot;
mod stroke;

use cpu::Cpu;
pub use device::Device;
use exposure::strips;
#[cfg(any(feature = "window", all(target_family = "wasm", feature = "web")))]
pub(crate) use gpu::GpuOutput;
#[cfg(feature = "gpu")]
pub use gpu::GpuRenderer;
use gpu::OwnGpu;
#[cfg(feature = "window")]
pub(crate) use gpu::cause;
pub(crate) use pixel::BAYER;
pub use pixel::Pixel;

use crate::camera::Camera;
use crate::error::Result;
use crate::frame::Frame;
use crate::parallel::in_pool;
use crate::recipe::Size;

/// Draws frames, on all cores. Keep one for many frames: it holds buffers, though nothing that reaches a picture.
///
/// ```
/// use starcurve::{Library, Recipe, Renderer, Size};
///
/// let mut player = Library::default().play(&Recipe::new("heart"))?;
/// let mut pixels: Vec<[u8; 4]> = Vec::new();
/// Renderer::default().render(&player.frame(1.5)?, Size::new(640, 360)?, &mut pixels)?;
/// assert_eq!(pixels.len(), 640 * 360);
/// # Ok::<(), starcurve::Error>(())
/// ```
#[derive(Default)]
pub struct Renderer {
    device: Device,
    gpu: Option<OwnGpu>,
    cpu: Cpu,
}

impl Renderer {
    /// A renderer on a device. The default is on the CPU.
    ///
    /// # Errors
    /// If the device is [`Device::Gpu`] and there is none.
    pub fn on(device: Device) -> Result<Self> {
        let gpu = (device == Device::Gpu).then(|| OwnGpu::open(false)).transpose()?;
        Ok(Self { device, gpu, ..Self::default() })
    }

    /// Fills `pixels` with a frame, row by row from the top.
    ///
    /// # Errors
    /// Only a GPU can fail.
    pub fn render<P: Pixel>(&mut self, frame: &Frame, size: Size, pixels: &mut Vec<P>) -> Result<()> {
        if let Some(gpu) = self.gpu_for(frame, size) {
            pixels.clear();
            return gpu.render(frame, size, &mut |row| {
                pixels.extend(row);
                Ok(())
            });
        }
        pixels.resize(size.pixels(), P::zeroed());
        let (cpu, width) = (&mut self.cpu, size.width() as usize);
        in_pool(|| {
            let view = cpu.view(frame, size);
            strips(size)
                .for_each(|rows| cpu.strip(&view, rows.clone(), &mut pixels[rows.start * width..rows.end * width]));
        });
        Ok(())
    }

    /// Hands over a frame in strips of whole rows from the top, so that a poster never has to fit in memory.
    ///
    /// # Errors
    /// The first that `take` returns, or a GPU's.
    pub fn render_strips<P: Pixel>(
        &mut self,
        frame: &Frame,
        size: Size,
        mut take: impl FnMut(&[P]) -> Result<()>,
    ) -> Result<()> {
        let (mut pixels, width) = (Vec::new(), size.width() as usize);
        if let Some(gpu) = self.gpu_for(frame, size) {
            let mut lengths = strips(size).map(|rows| rows.len() * width).peekable();
            return gpu.render(frame, size, &mut |row| {
                pixels.extend(row);
                lengths.next_if_eq(&pixels.len()).map_or(Ok(()), |_| take(&std::mem::take(&mut pixels)))
            });
        }
        let view = self.cpu.view(frame, size);
        strips(size).try_for_each(|rows| {
            pixels.resize(rows.len() * width, P::zeroed());
            self.cpu.strip(&view, rows, &mut pixels);
            take(&pixels)
        })
    }

    /// Makes `auto` choose for good by one frame, and returns the device.
    pub(crate) fn settle(&mut self, frame: &Frame, size: Size) -> Device {
        self.device = if self.gpu_for(frame, size).is_some() { Device::Gpu } else { Device::Cpu };
        self.device
    }

    fn gpu_for(&mut self, frame: &Frame, size: Size) -> Option<&mut OwnGpu> {
        let is_wanted = match self.device {
            Device::Auto => !device::large_fields(&Camera::new(frame, size), device::WORTH_A_GPU).is_empty(),
            device => device == Device::Gpu && !frame.is_all_round(),
        };
        if is_wanted && self.gpu.is_none() {
            self.gpu = OwnGpu::open(true).inspect_err(|_| self.device = Device::Cpu).ok();
        }
        self.gpu.as_mut().filter(|_| is_wanted)
    }
}
