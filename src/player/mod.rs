//! From a recipe and a time to a frame. This owns the caches; none of them can change a picture.

mod dress;
mod odometer;
mod review;
mod settings;
mod stage;
mod timeline;

use std::path::Path;
use std::sync::Arc;

use settings::Settings;
pub use stage::Sketch;
use stage::Stage;
use timeline::{Clock, Timeline};

use crate::camera::{Progress, Shot, Subject};
use crate::error::{Error, Result};
use crate::recipe::{Background, Moment, Params, Readings, Recipe, shared};
use crate::render::Frame;
use crate::scene::{Flow, Pose};
use crate::sound::Sound;

/// Plays one recipe. A frame is a pure function of the recipe and the time, so frames may be asked for in any order.
///
/// Only what a change affects is worked out again, and a clone shares its stars with the original.
#[derive(Clone)]
pub struct Player {
    sketch: Sketch,
    recipe: Recipe,
    stage: Stage,
    backdrop: Stage,
    settings: Settings,
    timeline: Timeline,
    /// Everything that was read at the start, for whoever lists or stores the values.
    opening: Readings,
}

impl Player {
    /// Checks a recipe against its sketch. Stars are dealt only when the first frame is asked for.
    ///
    /// # Errors
    /// If a name is unknown, a value cannot work, or a file cannot be read.
    pub fn new(sketch: Sketch, recipe: &Recipe) -> Result<Self> {
        Self::open(sketch, recipe, None)
    }

    /// A player of another recipe for the same sketch, which keeps all that the change leaves as it was.
    /// It does not read files again.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn revised(&self, recipe: &Recipe) -> Result<Self> {
        Self::open(self.sketch, recipe, Some(self))
    }

    fn open(sketch: Sketch, recipe: &Recipe, earlier: Option<&Self>) -> Result<Self> {
        let mut p = Params::new(recipe, &[], Moment::default());
        let sound = match (p.path(&shared::AUDIO), earlier.and_then(|earlier| earlier.timeline.clock.sound.as_ref())) {
            (None, _) => None,
            (Some(path), Some(known)) if path == known.0 => Some(known.clone()),
            (Some(path), _) => Some((path.clone(), Arc::new(Sound::analyse(&path)?))),
        };
        let (clock, mut opening) = (Clock { sound, ..Clock::default() }, p.finish()?);
        let start = clock.moment(0.0);

        let kept = earlier.map(|earlier| &earlier.stage);
        let mut stage = match kept.filter(|stage| stage.readings.hold_for(recipe) && !stage.readings.is_animated()) {
            Some(stage) => stage.clone(),
            None => Stage::new(&sketch, recipe, start)?,
        };
        review::check_names(recipe, &stage.readings)?;
        let backdrop = match earlier {
            Some(earlier) => earlier.backdrop.clone(),
            None => Stage::new(&Sketch::new("stars", "", settings::backdrop), &Recipe::default(), start)?,
        };

        let mut settings = Settings::read(recipe, &stage, &backdrop, start)?;
        let mut p = Params::new(recipe, &stage.scene.layers[0].suggestions, start);
        let timeline = Timeline::read(&mut p, clock, settings.dresses[0].flow != Flow::Stands);
        opening.extend(p.finish()?);
        if stage.readings.is_animated() {
            stage.survey_morph(&sketch, recipe, &timeline.clock)?;
            settings = Settings::read(recipe, &stage, &backdrop, start)?;
        }
        opening.extend(stage.readings.clone());
        opening.extend(settings.readings.clone());

        let player = Self { sketch, recipe: recipe.clone(), stage, backdrop, settings, timeline, opening };
        player.check_values()?;
        Ok(player)
    }

    /// The recipe, as it was given.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The seconds in one loop.
    pub fn loop_seconds(&self) -> f64 {
        self.timeline.clock.period.seconds
    }

    /// The sound file and its seconds, if the recipe has one.
    pub fn sound(&self) -> Option<(&Path, f64)> {
        self.timeline.clock.sound.as_ref().map(|(path, sound)| (path.as_path(), sound.seconds()))
    }

    pub(crate) fn background(&self) -> Background {
        self.settings.light.background
    }

    /// The frame at a time, in seconds.
    ///
    /// # Errors
    /// If an animated value cannot work at that time, or the time is not finite or too late to reach.
    pub fn frame(&mut self, time: f64) -> Result<Frame> {
        if !time.is_finite() {
            return Err(Error::usage("the time must be a finite number of seconds"));
        }
        let Timeline { clock, travel, spin } = &mut self.timeline;
        let moment = clock.moment(time);
        if self.stage.advance(&self.sketch, &self.recipe, moment)? || !self.settings.readings.hold_at(&moment) {
            self.settings = Settings::read(&self.recipe, &self.stage, &self.backdrop, moment)?;
        }
        let Settings { lens, orbit, position, center, depth, blur, blur_seconds, light, .. } = self.settings;
        let (travel, spin) = (travel.progress(clock, time, blur_seconds)?, spin.progress(clock, time, blur_seconds)?);

        let mut subjects = Vec::new();
        let mut add = |stage: &mut Stage, layer: usize, dress: &dress::Dress, spin: Progress, is_backdrop| {
            let pose = stage.scene.layers[layer].pose;
            let geometry = stage.geometry(layer, dress.sample)?;
            let (travel, spin) = match dress.is_rigid() {
                true => (travel.rounded(), spin.rounded()),
                false => (travel, spin),
            };
            let pose = Pose { scale: pose.scale * dress.scale, ..pose };
            subjects.push(Subject {
                geometry,
                flow: dress.flow,
                pose,
                tunnel: dress.tunnel,
                travel,
                spin,
                look: dress.look.clone(),
                is_backdrop,
            });
            Ok::<_, Error>(())
        };
        for (layer, dress) in self.settings.dresses.iter().enumerate() {
            add(&mut self.stage, layer, dress, spin, false)?;
        }
        if let Some(dress) = &self.settings.stars {
            add(&mut self.backdrop, 0, dress, Progress::default(), true)?;
        }
        let (phase, flicker) = (moment.phase, clock.flicker(moment.phase));
        Ok(Frame { shot: Shot { lens, orbit, position, center, depth, phase, flicker, blur, subjects }, light })
    }
}
