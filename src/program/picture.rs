//! What all layers share, compiled: the camera, the loop and the light.

use glam::Vec2;

use super::layer::LayerProgram;
use super::scene_cache::SceneCache;
use super::timeline::default_loop;
use crate::error::Result;
use crate::formula::Moment;
use crate::frame::{Compositing, Frame, Lens};
use crate::parameter::shared::{self, Blend, ColorBy, Projection, Tiling};
use crate::parameter::{Background, Number, Palette, Period, Resolver};
use crate::scene::{Repeat, rotation};

/// What stands and is thick gets a long lens, so that its near side stays in the frame.
const LONG_LENS: f64 = 1800.0;

#[derive(Clone)]
pub(super) struct Picture {
    pub period: Period,
    pub background: Background,
    /// Never `Auto`.
    pub blend: Blend,
    pub is_metered: bool,
    pub exposure: Number,
    pub shutter: Number,
    glow: Number,
    tiling: Tiling,
    projection: Projection,
    fov: Number,
    base: Number,
    /// Yaw, pitch and roll.
    orbit: [Number; 3],
    position: [Number; 2],
    center: [Number; 2],
}

impl Picture {
    /// Its defaults follow the first layer, whose resolver and scene are `first` and `scene`.
    pub fn compile(
        r: &mut Resolver,
        first: &mut Resolver,
        layers: &mut [LayerProgram],
        scene: &SceneCache,
        start: &Moment,
    ) -> Result<Self> {
        let has_song = r.get(&shared::AUDIO)?.is_some();
        let period = match default_loop(&layers[0], start, has_song)? {
            Some(period) => r.get_or(&shared::LOOP, period)?,
            None => r.get(&shared::LOOP)?,
        };

        let is_metered = r.get(&shared::METERING)?;
        let (mut background, asked) = (r.get(&shared::BACKGROUND)?, r.get(&shared::BLEND)?);
        let is_alone = layers[0].name.is_none();
        if is_lost(&layers[0], scene, asked, background) && (is_alone || asked == Blend::Ink) {
            // Whichever of the two the user has left alone gives way.
            let (palette, opposite) = match background.is_pale() {
                true => (Palette::black(), Background::BLACK),
                false => (Palette::white(), Background::WHITE),
            };
            let main = &mut layers[0].parts[0];
            let has_a_say = asked != Blend::Ink && main.color_by != ColorBy::File;
            match has_a_say.then(|| first.overrule(&shared::PALETTE, palette)).flatten() {
                Some(palette) => main.palette = palette,
                None => background = r.overrule(&shared::BACKGROUND, opposite).unwrap_or(background),
            }
        }
        let main = &layers[0].parts[0];
        let is_dense = || layers[0].at(scene, start).is_ok_and(|parts| parts.first().is_some_and(|main| main.is_dense));
        let blend = match asked {
            // Paint takes the mean of all that lies in a pixel, so a scan has its true colours from every side.
            Blend::Auto if is_alone && is_metered && main.color_by == ColorBy::File && is_dense() => Blend::Flat,
            Blend::Auto if background.is_pale() => Blend::Ink,
            Blend::Auto => Blend::Light,
            blend => blend,
        };

        let parts =
            || layers.iter().filter(|layer| layer.name.is_some() || !layer.is_hidden).flat_map(|layer| &layer.parts);
        let has_tiles = parts().any(|part| part.repeat == Repeat::Field { tiled: true });
        let is_long = main.repeat == Repeat::Stands && scene.fits[0].is_thick;
        let projection = r.get(&shared::PROJECTION)?;
        Ok(Self {
            period,
            background,
            blend,
            is_metered,
            exposure: r.get(&shared::EXPOSURE)?,
            shutter: if parts().any(|part| part.style.has_dots()) { r.get(&shared::SHUTTER)? } else { Number::ZERO },
            glow: r.get_or(&shared::GLOW, f64::from(blend == Blend::Light))?,
            tiling: if has_tiles { r.get(&shared::TILING)? } else { Tiling::Repeat },
            projection,
            fov: if is_long { r.get_or(&shared::FOV, LONG_LENS)? } else { r.get(&shared::FOV)? },
            base: if projection == Projection::Exponential { r.get(&shared::BASE)? } else { Number::from(1.0) },
            orbit: [r.get(&shared::YAW)?, r.get(&shared::PITCH)?, r.get(&shared::ROLL)?],
            position: [r.get(&shared::CAMERA_X)?, r.get(&shared::CAMERA_Y)?],
            center: [r.get(&shared::CENTER_X)?, r.get(&shared::CENTER_Y)?],
        })
    }

    /// The frame at a moment, with no layers yet.
    pub fn empty_frame(&self, moment: &Moment, twinkle_phase: f32) -> Result<Frame> {
        let single = |number: &Number| number.at(moment).map(|value| value as f32);
        let pair = |[x, y]: &[Number; 2]| -> Result<_> { Ok(Vec2::new(single(x)?, single(y)?)) };
        let [yaw, pitch, roll] = &self.orbit;
        Ok(Frame {
            layers: Vec::new(),
            lens: Lens { projection: self.projection, fov: single(&self.fov)?, base: single(&self.base)? },
            orbit: rotation(yaw.at(moment)?, pitch.at(moment)?, roll.at(moment)?),
            position: pair(&self.position)?,
            center: pair(&self.center)?,
            phase: moment.phase,
            twinkle_phase,
            tiling: self.tiling,
            compositing: Compositing { blend: self.blend, background: self.background, glow: single(&self.glow)? },
        })
    }
}

/// Whether a layer's main part would hardly show on a background.
pub(super) fn is_lost(layer: &LayerProgram, scene: &SceneCache, blend: Blend, background: Background) -> bool {
    let main = &layer.parts[0];
    let mut levels = scene.parts()[0].shape.colors().as_flattened().iter();
    match blend {
        Blend::Ink => background.is_dark(),
        _ if main.color_by == ColorBy::File => match background.is_pale() {
            true => levels.all(|level| *level > 224),
            false => background.is_dark() && levels.all(|level| *level < 48),
        },
        Blend::Flat => main.palette.is_lost_on(background),
        Blend::Auto | Blend::Light => main.palette.is_black() && background.is_dark(),
    }
}
