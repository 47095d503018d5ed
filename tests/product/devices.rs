//! One test body for each device.

use starcurve::{Device, Pixel, Renderer, Size};

use crate::support::{BARE, Folder, assert_near, play, refused};

fn draw<P: Pixel>(renderer: &mut Renderer, line: &str, [width, height]: [u32; 2]) -> Vec<P> {
    let mut pixels = Vec::new();
    renderer.render(&play(line).frame(3.3).unwrap(), Size::new(width, height).unwrap(), &mut pixels).unwrap();
    pixels
}

fn keeps_all_light(device: Device) {
    let mut renderer = Renderer::on(device).unwrap();
    // Dots of radius 1 unit, in a frame where that is 1/20 pixel: a million in one pixel, bright and very faint, and
    // then more than one chunk of them.
    for (count, exposure, scale) in [(1e6, 5000.0, 1e-4), (1e6, 1e-3, 1e-4), (5e6, 1.0, 0.9)] {
        let line = format!(
            "classic {BARE} blend=light style=dots radius=1 projection=orthographic count={count} exposure={exposure} scale={scale}"
        );
        let light: f64 = draw::<[f32; 4]>(&mut renderer, &line, [54, 54]).iter().map(|pixel| f64::from(pixel[0])).sum();
        assert_near(light / (count * exposure * std::f64::consts::PI / 400.0), 1.0, 0.02);
    }
}

#[test]
fn the_cpu_keeps_all_light() {
    keeps_all_light(Device::Cpu);
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a Vulkan driver"]
fn the_gpu_keeps_all_light() {
    keeps_all_light(Device::Gpu);
}

#[cfg(feature = "gpu")]
fn shallow(deep: &[[u16; 4]]) -> Vec<[u8; 4]> {
    deep.iter().map(|pixel| pixel.map(|channel| (channel >> 8) as u8)).collect()
}

/// Within 2 levels, in all but a few pixels where a sample on a face's edge or a step of the palette goes the other way.
#[cfg(feature = "gpu")]
#[track_caller]
fn assert_alike(line: &str, expected: &[[u8; 4]], found: &[[u8; 4]]) {
    // The colour of a pixel that is nearly clear means little.
    let shown = |&[r, g, b, a]: &[u8; 4]| [r, g, b, 255].map(|it| (u16::from(it) * u16::from(a) / 255) as u8);
    let levels = expected.iter().zip(found).map(|(a, b)| crate::support::levels(&shown(a), &shown(b)));
    let (unlike, most) = (levels.clone().filter(|levels| *levels > 2).count(), levels.max().unwrap());
    assert!(
        expected.len() == found.len() && unlike * 2000 < found.len(),
        "{line}: {unlike} pixels differ, by up to {most}"
    );
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a Vulkan driver"]
fn the_gpu_draws_every_recipe_as_the_cpu_does() {
    let (mut cpu, mut gpu) = (Renderer::default(), Renderer::on(Device::Gpu).unwrap());
    let library = starcurve::Library::default();
    let odd = [
        "starfield loop=3 speed=77 radius=40 count=3000 yaw=20",
        "starfield count=2e6 color_by=along exposure=0.1 spikes=0 shutter=0",
        "starfield count=1e6 style=squares loop=7 spikes=0 shutter=0 + heart",
        "starfield count=3000 speed=3000 shutter=0.03 aperture=20",
        "rose finish=beads projection=exponential base=1.1 background=white radius=9",
        "classic radius=30 shrink=false color_by=part palette=red,blue",
        "heart background=transparent glow_size=3",
        "lace style=lines background=transparent blend=ink",
        "sky + solid style=solid aperture=30 shutter=0.1 + heart style=lines radius=6",
        "sky aperture=40 pan=130 tilt=50",
        "orchid spin=2 shutter=0.05",
        // Its marks come in several batches, and crowd a few bins.
        "solid style=solid + galaxy count=1.5e6 gas=0 dust=0 scale=0.5 aperture=8",
    ];
    for line in library.entries().map(|entry| entry.name).chain(odd) {
        let [expected, found] = [&mut cpu, &mut gpu].map(|renderer| draw::<[u16; 4]>(renderer, line, [533, 301]));
        assert_alike(line, &shallow(&expected), &shallow(&found));
        // Two devices never agree to the last bit, which shows that it drew.
        assert!(expected != found, "the GPU did not draw {line}");
    }
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a Vulkan driver"]
fn the_gpu_repeats_itself_in_strips() {
    let (mut cpu, mut gpu, line) =
        (Renderer::default(), Renderer::on(Device::Gpu).unwrap(), "sky + pinwheel count=50000");
    // The second is in two strips.
    for size in [[333, 187], [40, 4200], [1, 1]] {
        let [first, second] = [(); 2].map(|()| draw::<[f32; 4]>(&mut gpu, line, size));
        assert!(first == second);
        let [expected, found] = [&mut cpu, &mut gpu].map(|renderer| draw::<[u16; 4]>(renderer, line, size));
        assert_alike(line, &shallow(&expected), &shallow(&found));
    }
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a Vulkan driver"]
fn it_fills_a_hosts_texture_within_the_default_limits() {
    use starcurve::{GpuRenderer, wgpu};
    use wgpu::{BufferUsages, TextureUsages};

    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    assert_eq!(device.limits().max_storage_buffer_binding_size, 128 << 20);
    let mut renderer = GpuRenderer::new(&device, &queue);
    for (line, [width, height]) in [
        ("sky + solid style=solid aperture=9 + heart", [3840, 2160]),
        ("starfield count=9e6 spikes=0 shutter=0", [640, 360]),
    ] {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: TextureUsages::COPY_DST | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        renderer.draw(&play(line).frame(3.3).unwrap(), &texture).unwrap();

        let (size, usage) = (u64::from(4 * width * height), BufferUsages::COPY_DST | BufferUsages::MAP_READ);
        let buffer =
            &device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * width), rows_per_image: None };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let expected = draw(&mut Renderer::default(), line, [width, height]);
        assert_alike(line, &expected, bytemuck::cast_slice(&buffer.get_mapped_range(..)));
    }
}

#[test]
fn with_no_adapter_gpu_says_so_and_auto_is_the_cpu() {
    let folder = Folder::new();
    let without_adapter = |device: &str| {
        let mut command =
            folder.command(&format!("export starfield count=3e6 --size 32x18 --time 0 -o - --device {device}"));
        command.env("WGPU_BACKEND", "noop");
        command
    };
    refused(&mut without_adapter("gpu"), 1, "--device cpu");
    assert_eq!(
        crate::support::succeeded(&mut without_adapter("auto")).stdout,
        folder.raw("starfield count=3e6 --size 32x18 --time 0")
    );
}
