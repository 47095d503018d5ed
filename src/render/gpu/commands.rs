//! Buffers, and runs of a shader.

use std::num::NonZero;
use std::sync::{Mutex, OnceLock};

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePipeline, Device, Queue};

use crate::render::cell::ROWS;
use crate::sync::lock;

/// The columns of a band that one workgroup draws.
pub(super) const TILE: u32 = 8;
/// Room for one item of any array, and the end of any struct, which a binding must have even if it is not read.
const SMALLEST: usize = 256;

#[derive(Clone, Copy)]
pub(super) enum Pipeline {
    Faces,
    Marks,
    Field,
    Sums,
    Sky,
    Planes,
    Develop,
}

const SOURCES: [&str; 7] = [
    include_str!("shaders/faces.wgsl"),
    include_str!("shaders/marks.wgsl"),
    include_str!("shaders/field.wgsl"),
    include_str!("shaders/sums.wgsl"),
    include_str!("shaders/sky.wgsl"),
    include_str!("shaders/planes.wgsl"),
    include_str!("shaders/develop.wgsl"),
];

/// Some rows of a film.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Grid {
    pub width: u32,
    pub top: u32,
    pub rows: u32,
    pub has_faces: u32,
}

/// A film on the GPU, with the nearness and the cover of the faces at each pixel if it has any.
pub(super) struct GpuFilm {
    pub film: usize,
    pub grid: Grid,
    pub light: Buffer,
    pub occluders: Buffer,
}

pub(super) struct Commands {
    pub device: Device,
    pub queue: Queue,
    /// Whether it may wait for the GPU, which keeps a huge frame from being in memory all at once.
    pub may_wait: bool,
    prelude: String,
    /// Each is compiled when it is first needed.
    pipelines: [OnceLock<ComputePipeline>; SOURCES.len()],
    encoder: Option<CommandEncoder>,
    /// This frame's own buffers. A browser would free them only when it next collects garbage.
    spent: Mutex<Vec<Buffer>>,
}

impl Grid {
    pub fn pixels(self) -> usize {
        self.width as usize * self.rows as usize
    }

    /// The workgroups that cover it.
    pub fn tiles(self) -> [u32; 2] {
        [self.width.div_ceil(TILE), self.rows.div_ceil(ROWS as u32)]
    }
}

impl Commands {
    pub fn new(device: &Device, queue: &Queue, prelude: String) -> Self {
        let (device, queue) = (device.clone(), queue.clone());
        Self {
            device,
            queue,
            may_wait: false,
            prelude,
            pipelines: Default::default(),
            encoder: None,
            spent: Mutex::default(),
        }
    }

    pub fn encoder(&mut self) -> &mut CommandEncoder {
        self.encoder.get_or_insert_with(|| self.device.create_command_encoder(&Default::default()))
    }

    /// The settings are the first binding, and the buffers the rest.
    pub fn run(&mut self, shader: Pipeline, settings: &impl Pod, buffers: &[&Buffer], [across, down]: [u32; 2]) {
        let settings = self.filled_for(BufferUsages::UNIFORM, &[bytemuck::bytes_of(settings)]);
        let pipeline = self.pipelines[shader as usize].get_or_init(|| self.compile(shader)).clone();
        let resources = [&settings].into_iter().chain(buffers.iter().copied()).map(Buffer::as_entire_binding);
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = &pipeline.get_bind_group_layout(0);
        let bindings =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        let mut pass = self.encoder().begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(across, down, 1);
    }

    pub fn submit(&mut self) {
        self.queue.submit(self.encoder.take().map(CommandEncoder::finish));
    }

    /// Submits, and lets the GPU catch up if it may.
    pub fn flush(&mut self) {
        self.submit();
        if self.may_wait {
            // A device that has failed says so to its owner.
            self.device.poll(wgpu::PollType::wait_indefinitely()).ok();
        }
    }

    /// The most bytes that a shader can be given in one buffer.
    pub fn most_bytes(&self) -> usize {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) as usize
    }

    pub fn buffer(&self, bytes: usize, usage: BufferUsages) -> Buffer {
        let (size, usage) = (bytes.max(SMALLEST) as u64, usage | BufferUsages::COPY_DST);
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    /// One that is kept from frame to frame, and made again when it is too small.
    pub fn kept(&self, place: &mut Option<Buffer>, bytes: usize) -> Buffer {
        place.take_if(|buffer| buffer.size() < bytes as u64);
        place.get_or_insert_with(|| self.buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)).clone()
    }

    /// The same, with zeros in it.
    pub fn cleared(&mut self, place: &mut Option<Buffer>, bytes: usize) -> Buffer {
        let buffer = self.kept(place, bytes);
        self.encoder().clear_buffer(&buffer, 0, Some(bytes as u64));
        buffer
    }

    /// One that holds some parts, end to end, until the frame ends.
    pub fn filled(&self, parts: &[&[u8]]) -> Buffer {
        let buffer = self.filled_for(BufferUsages::STORAGE, parts);
        if cfg!(target_family = "wasm") {
            lock(&self.spent).push(buffer.clone());
        }
        buffer
    }

    pub fn end_frame(&mut self) {
        self.submit();
        lock(&self.spent).drain(..).for_each(|buffer| buffer.destroy());
    }

    /// The same as [`filled`](Self::filled), for as long as it is kept.
    pub fn filled_for(&self, usage: BufferUsages, parts: &[&[u8]]) -> Buffer {
        let bytes = parts.iter().map(|part| part.len()).sum();
        let buffer = self.buffer(bytes, usage);
        if let Some(mut view) =
            NonZero::new(bytes as u64).and_then(|bytes| self.queue.write_buffer_with(&buffer, 0, bytes))
        {
            parts.iter().fold(0, |start, part| {
                view.slice(start..start + part.len()).copy_from_slice(part);
                start + part.len()
            });
        }
        buffer
    }

    fn compile(&self, shader: Pipeline) -> ComputePipeline {
        let source = wgpu::ShaderSource::Wgsl([&self.prelude, SOURCES[shader as usize]].concat().into());
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }
}
