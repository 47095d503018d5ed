//! The GPU: every built-in recipe into a texture, as the window has it, and large fields back into main memory.

use starcurve::{Device, GpuRenderer, Library, Renderer, Size, wgpu};

use crate::bench::Target::AtMost;
use crate::bench::{PLAIN, field, frame_time, ours, play, recipe, report, show, time};

pub fn textures() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).ok();
    let Some(adapter) = adapter.filter(|adapter| adapter.get_info().device_type != wgpu::DeviceType::Cpu) else {
        return println!("There is no GPU to time");
    };
    println!("Milliseconds for a 4K frame in a texture, on {}", adapter.get_info().name);
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).expect("a device");
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 3840, height: 2160, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    let mut renderer = GpuRenderer::new(&device, &queue);
    for entry in Library::default().entries() {
        let (mut player, mut submitting) = (play(&recipe(entry.name)), Vec::new());
        let whole = time(|run| {
            let start = std::time::Instant::now();
            let frame = player.frame(f64::from(run) * 0.618 * player.loop_seconds()).expect("a frame");
            renderer.draw(&frame, &texture).expect("a texture that fits");
            submitting.push(start.elapsed());
            device.poll(wgpu::PollType::wait_indefinitely()).expect("a device that works");
        });
        submitting.sort();
        let cpu = frame_time(entry.name, "4k".parse().unwrap(), &mut Renderer::default());
        let detail = format!("{:.1?} to submit; CPU {cpu:.1}", submitting[submitting.len() / 2]);
        report(entry.name, &detail, whole, AtMost(4.0));
    }
}

pub fn fields() {
    println!("The reference field on the GPU, with its pixels back in main memory");
    let mut renderer = match Renderer::on(Device::Gpu) {
        Ok(renderer) => renderer,
        Err(error) => return println!("  {error}"),
    };
    for count in [100_000, 1_000_000, 3_000_000, 10_000_000] {
        let line = field(count, 1);
        let [gpu, cpu] = [frame_time(&line, Size::default(), &mut renderer), ours(&line)];
        show(&format!("{count} stars; the CPU takes {cpu:.2} ms"), gpu);
        if gpu > 100.0 {
            return println!("  this adapter is too slow to go on with");
        }
    }
    let largest = frame_time(&field(100_000_000, 1), Size::default(), &mut renderer);
    report("100000000 stars, in milliseconds", "", largest, AtMost(8.0));
    show("starfield count=1e8, with glow", frame_time(&format!("{PLAIN} count=1e8"), Size::default(), &mut renderer));
}
