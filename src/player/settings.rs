//! The shared parameters, as numbers.

use glam::{Quat, Vec2, Vec4};

use super::dress::Dress;
use super::stage::Stage;
use crate::camera::{Blur, Lens};
use crate::error::Result;
use crate::recipe::shared::{self, Blend, Projection, Style};
use crate::recipe::{Background, Moment, Params, Readings, Recipe};
use crate::render::Light;
use crate::scene::{Flow, Scene, field, rotation};

/// All the values of one moment but those of the timeline.
#[derive(Clone)]
pub(super) struct Settings {
    pub readings: Readings,
    pub lens: Lens,
    pub orbit: Quat,
    pub position: Vec2,
    pub center: Vec2,
    pub depth: f32,
    pub blur: Blur,
    pub blur_seconds: f64,
    pub light: Light,
    /// For each of the sketch's layers.
    pub dresses: Vec<Dress>,
    pub stars: Option<Dress>,
}

/// The faint field behind any sketch.
pub(super) fn backdrop(_: &mut Params) -> Scene {
    field(|rng| rng.in_cube()).with("variety", 0.9).with("twinkle", 0.3).with("radius", 1.7).brightened(0.55)
}

impl Settings {
    pub fn read(recipe: &Recipe, stage: &Stage, backdrop: &Stage, moment: Moment) -> Result<Self> {
        let layers = &stage.scene.layers;
        let mut p = Params::new(recipe, &layers[0].suggestions, moment);
        let seed = p.seed();
        let mut dresses = vec![Dress::read(&mut p, &layers[0], &stage.surveys[0], 0, seed)];

        // The other layers take their own suggestions, whatever the user has asked of the main one.
        let aside = |recipe: &Recipe, stage: &Stage, index: usize, number: u32| {
            let layer = &stage.scene.layers[index];
            let mut own = Params::new(recipe, &layer.suggestions, moment);
            let dress = Dress::read(&mut own, layer, &stage.surveys[index], number, seed);
            own.finish().map(|readings| (dress, readings.is_animated()))
        };
        for index in 1..layers.len() {
            let (dress, is_animated) = aside(&Recipe::default(), stage, index, index as u32)?;
            dresses.push(dress);
            if is_animated {
                p.phase();
            }
        }
        let mut stars = None;
        let (count, animation) = p.animated_number(&shared::STARS);
        if count > 0.0 || animation.is_some() {
            let (mut dress, _) = aside(&Recipe::default().with("count", count), backdrop, 0, u32::from(u8::MAX))?;
            dress.look.palette = p.parsed(&shared::STAR_PALETTE);
            stars = Some(dress);
        }

        let (light, exposure) = (read_light(&mut p), p.number(&shared::EXPOSURE) as f32);
        for dress in dresses.iter_mut().chain(&mut stars) {
            // Only light can be brighter than its colour. Ink and paint go on thicker.
            dress.look.gain = match (light.blend, dress.look.style) {
                (Blend::Light, _) => Vec4::splat(exposure * dress.light).with_w(1.0),
                (_, Style::Solid) => Vec4::splat(exposure).with_w(1.0),
                (Blend::Ink, _) => Vec4::splat(exposure * dress.light.sqrt()),
                _ => Vec4::splat(exposure),
            };
        }

        let has_dots = dresses.iter().chain(&stars).any(|dress| dress.look.style.has_dots());
        let [shutter, trail] =
            [&shared::SHUTTER, &shared::TRAIL].map(|seconds| if has_dots { p.number(seconds) } else { 0.0 });
        let blur = match (shutter > 0.0, trail > 0.0) {
            (_, true) => Blur::Trail,
            (true, false) => Blur::Shutter,
            (false, false) => Blur::None,
        };
        let [yaw, pitch, roll] = [&shared::YAW, &shared::PITCH, &shared::ROLL].map(|angle| p.number(angle));
        let [position, center] = [[&shared::CAMERA_X, &shared::CAMERA_Y], [&shared::CENTER_X, &shared::CENTER_Y]]
            .map(|axes| Vec2::from(axes.map(|axis| p.number(axis) as f32)));
        Ok(Self {
            lens: read_lens(&mut p, dresses[0].flow == Flow::Stands && stage.surveys[0].is_thick),
            orbit: rotation(yaw, pitch, roll),
            position,
            center,
            depth: p.number(&shared::DEPTH) as f32,
            blur,
            blur_seconds: shutter + trail,
            light,
            dresses,
            stars,
            readings: p.finish()?,
        })
    }
}

/// What stands and is thick gets a long lens, so that its near side stays in the frame.
fn read_lens(p: &mut Params, is_long: bool) -> Lens {
    let fov = if is_long { shared::FOV.or(1800) } else { shared::FOV.clone() };
    let projection = p.option(&shared::PROJECTION);
    let base = if projection == Projection::Exponential { p.number(&shared::BASE) as f32 } else { 1.0 };
    Lens { projection, fov: p.number(&fov) as f32, base }
}

fn read_light(p: &mut Params) -> Light {
    let background: Background = p.parsed(&shared::BACKGROUND);
    let blend = match p.option(&shared::BLEND) {
        Blend::Auto if background.is_pale() => Blend::Ink,
        Blend::Auto => Blend::Light,
        blend => blend,
    };
    let glow = p.number(&shared::GLOW.or(u8::from(blend == Blend::Light))) as f32;
    Light { blend, background, glow }
}
