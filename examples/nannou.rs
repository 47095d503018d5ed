//! A starcurve scene inside a nannou app of your own: `cargo run --example nannou`.

use nannou::prelude::*;
use starcurve::{Library, Player, Recipe, Renderer, Size};

const SIDE: u32 = 720;

struct Model {
    player: Player,
    renderer: Renderer,
    texture: Handle<Image>,
}

fn main() {
    nannou::app(model).update(update).run();
}

fn model(app: &App) -> Model {
    app.new_window().primary().size(SIDE, SIDE).hdr(false).view(view).build();
    let recipe = Recipe::new("rose").with("petals", 7).with("palette", "aurora");
    Model {
        player: Library::default().play(&recipe).expect("the recipe is sound"),
        renderer: Renderer::default(),
        texture: app.asset_server().add(Image::transparent()),
    }
}

fn update(app: &App, model: &mut Model) {
    let pixels = picture(model, app.time().into()).expect("every frame of this recipe can be drawn");
    let extent = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    let image = Image::new(extent, TextureDimension::D2, pixels.into_flattened(), format, default());
    app.modify_image(&model.texture, |texture| *texture = image);
}

fn picture(model: &mut Model, time: f64) -> starcurve::Result<Vec<[u8; 4]>> {
    let mut pixels = Vec::new();
    model.renderer.render(&model.player.frame(time)?, Size::new(SIDE, SIDE)?, &mut pixels)?;
    Ok(pixels)
}

fn view(app: &App, model: &Model) {
    let draw = app.draw();
    draw.background().color(BLACK);
    draw.rect().w_h(SIDE as f32, SIDE as f32).texture(&model.texture);
    // Anything else that nannou draws can go over it.
    draw.ellipse().xy(app.mouse()).z(1.0).radius(40.0).no_fill().stroke(WHITE).stroke_weight(2.0);
}
