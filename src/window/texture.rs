//! Takes a finished picture to the texture that Bevy shows.

use bevy::asset::{AssetId, RenderAssetUsages};
use bevy::ecs::schedule::IntoScheduleConfigs;
use nannou::prelude::bevy_render::extract_resource::{ExtractResource, ExtractResourcePlugin};
use nannou::prelude::bevy_render::render_asset::RenderAssets;
use nannou::prelude::bevy_render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use nannou::prelude::bevy_render::texture::GpuImage;
use nannou::prelude::bevy_render::view::{create_surfaces, need_surface_configuration};
use nannou::prelude::bevy_render::{Render, RenderApp, RenderSystems};
use nannou::prelude::{App, Extent3d, Handle, Image, Res, ResMut, Resource, TextureDimension, TextureFormat, World};

use super::renderer::{self, Pixels, WINDOW_GPU, WindowGpu};
use crate::recipe::Size;

pub(super) struct PictureTexture {
    pub image: Handle<Image>,
    /// The image's, if it is one that the GPU fills.
    size_on_gpu: Option<Size>,
}

/// A picture that is on the GPU already, and the image that it is for.
#[derive(Clone, Default, Resource)]
struct Pending(Option<(wgpu::Texture, AssetId<Image>)>);

impl ExtractResource for Pending {
    type Source = Self;

    fn extract_resource(source: &Self) -> Self {
        source.clone()
    }
}

pub(super) fn plugin(app: &mut bevy::app::App) {
    app.init_resource::<Pending>().add_plugins(ExtractResourcePlugin::<Pending>::default());
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    let around_resizing = (
        renderer::pause.run_if(need_surface_configuration).before(create_surfaces),
        renderer::resume.after(create_surfaces),
    );
    render_app
        .init_resource::<Pending>()
        .add_systems(Render, (copy.in_set(RenderSystems::Prepare).after(create_surfaces), around_resizing));
}

pub(super) fn share_gpu(world: &World) {
    WINDOW_GPU.get_or_init(|| WindowGpu {
        device: world.resource::<RenderDevice>().wgpu_device().clone(),
        queue: wgpu::Queue::clone(world.resource::<RenderQueue>()),
        is_software: world.resource::<RenderAdapterInfo>().device_type == wgpu::DeviceType::Cpu,
    });
}

impl PictureTexture {
    pub fn new(app: &App) -> Self {
        Self { image: app.asset_server().add(Image::transparent()), size_on_gpu: None }
    }

    pub fn set(&mut self, app: &App, pixels: Pixels, size: Size) {
        let extent = Extent3d { width: size.width(), height: size.height(), depth_or_array_layers: 1 };
        let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::RENDER_WORLD);
        // Pixels move into the image, and from there to the render world: their one copy is the upload.
        let (data, pending) = match pixels {
            Pixels::InMemory(pixels) => (Some(pixels.into_flattened()), None),
            Pixels::OnGpu(texture) => (None, Some((texture, self.image.id()))),
        };
        if std::mem::replace(&mut self.size_on_gpu, data.is_none().then_some(size)) != Some(size) || data.is_some() {
            let image = Image { data, ..Image::new_uninit(extent, TextureDimension::D2, format, usage) };
            app.modify_image(&self.image, move |old| *old = image);
        }
        app.command_scope(|mut commands| commands.insert_resource(Pending(pending)));
    }
}

fn copy(
    mut pending: ResMut<Pending>,
    images: Res<RenderAssets<GpuImage>>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let Some((from, image)) = &pending.0 else { return };
    // An image of a new size may take another update to get here.
    let Some(GpuImage { texture: to, .. }) = images.get(*image).filter(|it| it.texture.size() == from.size()) else {
        return;
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
    queue.submit([encoder.finish()]);
    pending.0 = None;
}
