//! Buffers, and runs of a shader.

use std::num::NonZero;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePass, ComputePipeline, Device, Queue};

use super::upload::upload;
use crate::render::cell::ROWS;

/// The columns of a band that one workgroup draws.
pub(super) const TILE: u32 = 8;
/// The columns of a band that share a list of marks.
pub(super) const BIN: u32 = 16 * TILE;
/// The bytes for the settings of the runs in one submission, and what each one's start is a multiple of.
const SETTINGS: usize = 1 << 16;
const ALIGNMENT: usize = 256;
/// Room for one item of any array, and the end of any struct, which a binding must have even if it is not read.
const SMALLEST: usize = 256;

#[derive(Clone, Copy)]
pub(super) enum Pipeline {
    Faces,
    Marks,
    Parts,
    Field,
    Sums,
    Sky,
    Planes,
    Develop,
}

const SOURCES: [&str; 8] = [
    include_str!("shaders/faces.wgsl"),
    include_str!("shaders/marks.wgsl"),
    include_str!("shaders/parts.wgsl"),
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
    /// The runs since the last copy. They share a pass, since each pass needs command buffers of its own.
    pass: Option<ComputePass<'static>>,
    encoder: Option<CommandEncoder>,
    /// Those of the runs that have yet to be submitted, and where they go.
    settings: (Vec<u8>, Buffer),
    /// The buffers that this batch has filled, those that this frame's earlier batches left, and the last frame's.
    taken: Vec<Buffer>,
    spare: Vec<Buffer>,
    older: Vec<Buffer>,
}

impl Grid {
    pub fn pixels(self) -> usize {
        self.width as usize * self.rows as usize
    }

    pub fn bins(self) -> [u32; 2] {
        [self.width.div_ceil(BIN), self.rows.div_ceil(ROWS as u32)]
    }

    /// The workgroups that cover it.
    pub fn tiles(self) -> [u32; 2] {
        [self.width.div_ceil(TILE), self.rows.div_ceil(ROWS as u32)]
    }
}

impl Commands {
    pub fn new(device: &Device, queue: &Queue, prelude: String) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            may_wait: false,
            prelude,
            pipelines: Default::default(),
            encoder: None,
            pass: None,
            settings: (Vec::new(), buffer(device, SETTINGS, BufferUsages::UNIFORM)),
            taken: Vec::new(),
            spare: Vec::new(),
            older: Vec::new(),
        }
    }

    pub fn encoder(&mut self) -> &mut CommandEncoder {
        self.pass = None;
        self.encoder.get_or_insert_with(|| self.device.create_command_encoder(&Default::default()))
    }

    /// The settings are the first binding, and the buffers the rest.
    pub fn run(&mut self, shader: Pipeline, settings: &impl Pod, buffers: &[&Buffer], [across, down]: [u32; 2]) {
        let size = size_of_val(settings).next_multiple_of(ALIGNMENT);
        if self.settings.0.len() + size > SETTINGS {
            self.submit();
        }
        let (bytes, buffer) = &mut self.settings;
        let offset = bytes.len();
        bytes.extend(bytemuck::bytes_of(settings));
        bytes.resize(offset + size, 0);
        let settings =
            wgpu::BufferBinding { buffer: &buffer.clone(), offset: offset as u64, size: NonZero::new(size as u64) };

        let pipeline = self.pipelines[shader as usize].get_or_init(|| self.compile(shader)).clone();
        let resources = [wgpu::BindingResource::Buffer(settings)]
            .into_iter()
            .chain(buffers.iter().map(|it| it.as_entire_binding()));
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = &pipeline.get_bind_group_layout(0);
        let bindings =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        let pass = self
            .pass
            .take()
            .unwrap_or_else(|| self.encoder().begin_compute_pass(&Default::default()).forget_lifetime());
        let pass = self.pass.insert(pass);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(across, down, 1);
    }

    pub fn submit(&mut self) {
        self.pass = None;
        let settings = std::mem::take(&mut self.settings.0);
        self.queue.write_buffer(&self.settings.1, 0, &settings);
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
        buffer(&self.device, bytes, usage)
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

    /// One that holds some bytes until the batch ends.
    pub fn filled(&mut self, bytes: &[u8]) -> Buffer {
        let [buffer] = self.all_filled([&[bytes]]);
        buffer
    }

    /// The same for several at once, each with some parts end to end.
    pub fn all_filled<const N: usize>(&mut self, contents: [&[&[u8]]; N]) -> [Buffer; N] {
        let buffers = contents.map(|parts| self.lent(parts.iter().map(|part| part.len()).sum()));
        upload(&self.queue, buffers.iter().zip(contents));
        buffers
    }

    /// One with anything in it, until the batch ends. They come in few sizes, so that most are used again.
    pub fn lent(&mut self, bytes: usize) -> Buffer {
        let size = bytes.next_power_of_two().clamp(SMALLEST, self.most_bytes());
        let take = |list: &mut Vec<Buffer>| list.extract_if(.., |buffer| buffer.size() == size as u64).next();
        let buffer = take(&mut self.spare).or_else(|| take(&mut self.older));
        let buffer = buffer.unwrap_or_else(|| self.buffer(size, BufferUsages::STORAGE));
        self.taken.push_mut(buffer).clone()
    }

    /// Frees the buffers that the last frame did not borrow.
    pub fn start_frame(&mut self) {
        self.older = std::mem::take(&mut self.spare);
    }

    /// Submits, after which the buffers that were lent can be lent again.
    pub fn end_batch(&mut self, should_wait: bool) {
        if should_wait {
            self.flush()
        } else {
            self.submit()
        }
        self.spare.append(&mut self.taken);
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

fn buffer(device: &Device, bytes: usize, usage: BufferUsages) -> Buffer {
    let (size, usage) = (bytes.max(SMALLEST) as u64, usage | BufferUsages::COPY_DST);
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}
