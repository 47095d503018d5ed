//! The shared parameters, as numbers.

use glam::{Mat3, Quat, Vec2, Vec4};

use super::dress::Dress;
use super::stage::Stage;
use crate::camera::{Blur, Lens};
use crate::error::Result;
use crate::recipe::shared::{self, Blend, Choice, ColorBy, Projection, Style, Tiling, Up};
use crate::recipe::{Background, Moment, Params, Readings, Recipe};
use crate::render::Light;
use crate::scene::{Axes, Flow, Scene, field, rotation};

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
    pub tiling: Tiling,
    pub is_metered: bool,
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
        let mut p = Params::new(recipe, &layers[0].suggestions, moment).beside(&stage.readings);
        let seed = p.seed();
        let axes: Vec<_> = layers.iter().map(|layer| read_axes(&mut p, layer.shape.axes())).collect();
        let mut dresses = vec![Dress::read(&mut p, &layers[0], &stage.surveys[0], 0, seed, axes[0])];

        // The other layers take their own suggestions, whatever the user has asked of the main one.
        let aside = |recipe: &Recipe, stage: &Stage, index: usize, number: u32| {
            let layer = &stage.scene.layers[index];
            let mut own = Params::new(recipe, &layer.suggestions, moment);
            let dress = Dress::read(&mut own, layer, &stage.surveys[index], number, seed, axes[index]);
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

        let is_metered = p.is_on(&shared::METERING);
        let (light, exposure) = (read_light(&mut p, &mut dresses[0], is_metered), p.number(&shared::EXPOSURE) as f32);
        for dress in dresses.iter_mut().chain(&mut stars) {
            let metered = if is_metered { dress.metered } else { 1.0 };
            // Only light can be brighter than its colour. Ink and paint go on thicker.
            dress.look.gain = match (light.blend, dress.look.style) {
                (Blend::Light, _) => Vec4::splat(exposure * dress.light * metered).with_w(1.0),
                (_, Style::Solid) => Vec4::splat(exposure).with_w(1.0),
                (Blend::Ink, _) => Vec4::splat(exposure * dress.light.sqrt() * metered),
                _ => Vec4::splat(exposure),
            };
        }

        let has_dots = dresses.iter().chain(&stars).any(|dress| dress.look.style.has_dots());
        let [shutter, trail] =
            [&shared::SHUTTER, &shared::TRAIL].map(|seconds| if has_dots { p.number(seconds) } else { 0.0 });
        let has_tiles = dresses.iter().chain(&stars).any(|dress| dress.flow == Flow::Field { tiled: true });
        let tiling = if has_tiles { p.option(&shared::TILING) } else { Tiling::Repeat };
        let [yaw, pitch, roll] = [&shared::YAW, &shared::PITCH, &shared::ROLL].map(|angle| p.number(angle));
        let [position, center] = [[&shared::CAMERA_X, &shared::CAMERA_Y], [&shared::CENTER_X, &shared::CENTER_Y]]
            .map(|axes| Vec2::from(axes.map(|axis| p.number(axis) as f32)));
        Ok(Self {
            lens: read_lens(&mut p, dresses[0].flow == Flow::Stands && stage.surveys[0].is_thick),
            orbit: rotation(yaw, pitch, roll),
            position,
            center,
            depth: p.number(&shared::DEPTH) as f32,
            blur: Blur { shutter, trail },
            tiling,
            is_metered,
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

fn read_axes(p: &mut Params, file: Option<Axes>) -> Mat3 {
    let Some(file) = file else { return Mat3::IDENTITY };
    let up = p.option(&shared::UP.or(Up::NAMES[file.up as usize]));
    Axes { up, is_right_handed: file.is_right_handed != p.is_on(&shared::MIRROR) }.to_ours()
}

/// Where the main layer would not show on the background, whichever of the two the user has left alone gives way.
fn read_light(p: &mut Params, main: &mut Dress, is_metered: bool) -> Light {
    let (mut background, asked): (Background, Blend) = (p.parsed(&shared::BACKGROUND), p.option(&shared::BLEND));
    let has_own_colors = main.look.color_by == ColorBy::File;
    let is_lost = match asked {
        Blend::Ink => background.is_dark(),
        _ if has_own_colors => false,
        Blend::Flat => main.look.palette.is_lost_on(background),
        Blend::Auto | Blend::Light => main.look.palette.is_black() && background.is_dark(),
    };
    if is_lost {
        let opposite = if background.is_pale() { "black" } else { "white" };
        match (asked != Blend::Ink).then(|| p.with_new_default(&shared::PALETTE, opposite)).flatten() {
            Some(palette) => main.look.palette = palette,
            None => background = p.with_new_default(&shared::BACKGROUND, opposite).unwrap_or(background),
        }
    }

    let blend = match asked {
        // Paint takes the mean of all that lies in a pixel, so a scan has its true colours from every side.
        Blend::Auto if is_metered && has_own_colors && main.is_dense => Blend::Flat,
        Blend::Auto if background.is_pale() => Blend::Ink,
        Blend::Auto => Blend::Light,
        blend => blend,
    };
    let glow = p.number(&shared::GLOW.or(u8::from(blend == Blend::Light))) as f32;
    Light { blend, background, glow }
}
