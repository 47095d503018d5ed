//! From a recipe and a time to a frame. This owns the caches; none of them can change a picture.

mod dress;
mod metering;
mod odometer;
mod reopening;
mod review;
mod settings;
mod stage;
mod timeline;

use std::path::Path;
use std::sync::Arc;

use settings::Settings;
pub use stage::Sketch;
use stage::Stage;
use timeline::{Clock, Song, Timeline};

use crate::camera::{Progress, Shot, Subject};
use crate::error::{Error, Result};
use crate::recipe::shared::Blend;
use crate::recipe::{Background, Moment, Params, Readings, Recipe, shared};
use crate::render::Frame;
use crate::scene::{Flow, Pose};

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
        Self::start(sketch, recipe.clone(), None)
    }

    /// A player of another recipe for the same sketch, which keeps all that the change leaves as it was.
    /// It does not read files again. The recipe may name a built-in preset of that sketch.
    ///
    /// # Errors
    /// As for [`new`](Self::new), and if the recipe is of another sketch.
    pub fn revised(&self, recipe: &Recipe) -> Result<Self> {
        let is_ours =
            |name: &str| [self.sketch.name, &self.recipe.sketch, ""].iter().any(|ours| ours.eq_ignore_ascii_case(name));
        let recipe = if is_ours(&recipe.sketch) { recipe.clone() } else { recipe.clone().over_its_preset()? };
        if !is_ours(&recipe.sketch) {
            return Err(Error::usage(format!("a player of `{}` cannot play `{}`", self.sketch.name, recipe.sketch)));
        }
        Self::start(self.sketch, recipe, Some(self))
    }

    fn start(sketch: Sketch, mut recipe: Recipe, earlier: Option<&Self>) -> Result<Self> {
        match recipe.record.take() {
            Some(record) => Self::reopen(sketch, recipe, &record, earlier),
            None => Self::open(sketch, &recipe, earlier),
        }
    }

    fn open(sketch: Sketch, recipe: &Recipe, earlier: Option<&Self>) -> Result<Self> {
        let kept = earlier.map(|earlier| &earlier.stage);
        let silent = match kept.filter(|stage| stage.readings.hold_for(recipe) && !stage.readings.is_animated()) {
            Some(stage) => Ok(stage.clone()),
            None => Stage::new(&sketch, recipe, Moment::default()),
        };
        // A song takes a while to hear, so a misspelt name is looked for first.
        silent.iter().try_for_each(|stage| review::check_names(recipe, &stage.readings))?;

        let mut p = Params::new(recipe, &[], Moment::default());
        let song = match (p.path(&shared::AUDIO), earlier.and_then(|earlier| earlier.timeline.clock.song.as_ref())) {
            (None, _) => None,
            (Some(path), Some(known)) if path == known.path => Some(known.clone()),
            (Some(path), _) => Some(Arc::new(Song::read(path)?)),
        };
        song.iter().for_each(|song| p.identify(&shared::AUDIO, song.content));
        let (clock, mut opening) = (Clock { song, ..Clock::default() }, p.finish()?);
        let start = clock.moment(0.0);

        let mut stage = match silent {
            Ok(stage) if stage.readings.hold_at(&start) => stage,
            Err(error) if start == Moment::default() => return Err(error),
            _ => Stage::new(&sketch, recipe, start)?,
        };
        review::check_names(recipe, &stage.readings)?;
        let backdrop = match earlier {
            Some(earlier) => earlier.backdrop.clone(),
            None => Stage::new(&Sketch::new("stars", "", settings::backdrop), &Recipe::default(), start)?,
        };

        let mut settings = Settings::read(recipe, &stage, &backdrop, start)?;
        let mut p = Params::new(recipe, &stage.scene.layers[0].suggestions, start).beside(&stage.readings);
        let timeline = Timeline::read(&mut p, clock, settings.dresses[0].flow != Flow::Stands);
        let timing = p.finish()?;
        if stage.readings.is_animated() {
            stage.survey_morph(&sketch, recipe, &timeline.clock)?;
            settings = Settings::read(recipe, &stage, &backdrop, start)?;
        }
        [stage.readings.clone(), settings.readings.clone(), timing].into_iter().for_each(|read| opening.extend(read));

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
        self.timeline.clock.song.as_ref().map(|song| (song.path.as_path(), song.sound.seconds()))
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
        let Settings { lens, orbit, position, center, depth, blur, tiling, light, is_metered, .. } = self.settings;

        let mut subjects = Vec::new();
        let mut add = |stage: &mut Stage, layer: usize, dress: &dress::Dress, is_backdrop| {
            let pose = stage.scene.layers[layer].pose;
            let geometry = stage.geometry(layer, dress.sample)?;
            let [travel_closure, spin_closure] = dress.closures(clock.song.is_some());
            let travel = travel.progress(clock, time, blur, travel_closure)?;
            let spin = if is_backdrop { Progress::default() } else { spin.progress(clock, time, blur, spin_closure)? };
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
            add(&mut self.stage, layer, dress, false)?;
        }
        if let Some(dress) = &self.settings.stars {
            add(&mut self.backdrop, 0, dress, true)?;
        }
        let (phase, flicker) = (moment.phase, clock.flicker(moment.phase));
        let mut shot = Shot { lens, orbit, position, center, depth, phase, flicker, blur, tiling, subjects };
        if is_metered && light.blend != Blend::Flat {
            metering::dim_trails(&mut shot);
        }
        Ok(Frame { shot, light })
    }

    /// The lengths of the field that the main layer has covered at a time.
    #[cfg(feature = "window")]
    pub(crate) fn travelled(&mut self, time: f64) -> Result<f64> {
        let Timeline { clock, travel, .. } = &mut self.timeline;
        let [closure, _] = self.settings.dresses[0].closures(clock.song.is_some());
        Ok(travel.progress(clock, time, crate::camera::Blur::default(), closure)?.done)
    }
}
