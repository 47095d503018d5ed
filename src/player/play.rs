//! A compiled recipe, with its caches. None of them can change a picture.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
#[cfg(feature = "window")]
use crate::formula::Moment;
use crate::frame::Frame;
use crate::input::{Inputs, Loader};
use crate::parameter::shared::Projection;
use crate::parameter::{Background, Parameter, Period, Values, shared};
use crate::program::{self, Clock, Program, SceneCache, Song, Timeline};
use crate::recipe::Recipe;
use crate::sketch::{Catalog, Sketch};

/// Plays one recipe. A frame is a pure function of the recipe and the time, so frames may be asked for in any order.
///
/// Only what a change affects is worked out again, and a clone shares its stars with the original.
#[derive(Clone)]
pub struct Player {
    pub(super) catalog: Arc<Catalog>,
    pub(super) inputs: Inputs,
    pub(super) recipe: Recipe,
    /// As at the first moment, which is what is listed and stored.
    pub(super) program: Arc<Program>,
    /// The program at the last frame, if a sketch has changed its suggestions since the first.
    changed: Option<Arc<Program>>,
    /// For each layer, and then for the stars behind.
    pub(super) scenes: Vec<SceneCache>,
    pub(super) timeline: Timeline,
}

impl Player {
    /// A player whose files come from a loader, in which any name that is not built in stands for one sketch.
    pub(crate) fn of_sketch(sketch: Sketch, recipe: &Recipe, loader: &'static dyn Loader) -> Result<Self> {
        let mut catalog = Catalog::default();
        catalog.fallback = Some(sketch.clone());
        let mut recipe = recipe.clone();
        if !recipe.is_layered() {
            sketch.name.clone_into(&mut recipe.sketch);
        }
        catalog.add(sketch);
        Self::start(catalog.into(), Inputs::new(loader), recipe, None)
    }

    /// A player of another recipe for the same sketch, or of any with several layers, which keeps all that the change
    /// leaves as it was. It does not read files again. The recipe may name built-in presets.
    ///
    /// # Errors
    /// As for [`new`](Self::new), and if a player of one sketch is given another.
    pub fn revised(&self, recipe: &Recipe) -> Result<Self> {
        let (mut recipe, ours) = (recipe.clone(), self.scenes[0].sketch.name);
        if recipe.sketch.is_empty() && !recipe.is_layered() {
            ours.clone_into(&mut recipe.sketch);
        }
        let recipe = self.catalog.expand(recipe)?;
        if !self.recipe.is_layered() && !recipe.is_layered() && recipe.sketch != ours {
            return Err(Error::usage(format!("a player of `{ours}` cannot play `{}`", recipe.sketch)));
        }
        self.replaced(&recipe)
    }

    /// The same, for any recipe.
    pub(crate) fn replaced(&self, recipe: &Recipe) -> Result<Self> {
        Self::start(self.catalog.clone(), self.inputs.clone(), recipe.clone(), Some(self))
    }

    /// Calls each layer's sketch, and compiles the recipe against their scenes.
    pub(super) fn compile(
        catalog: Arc<Catalog>,
        mut inputs: Inputs,
        mut recipe: Recipe,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let kept = earlier.map_or(&[][..], |earlier| &earlier.scenes);
        let scene_at = |sketch: &Sketch, values: &Values, inputs: &mut Inputs, place: usize, moment| -> Result<_> {
            let mut made = kept.get(place).into_iter().chain(kept).filter(|scene| scene.is_made_by(sketch, values));
            if let Some(scene) = made.next() {
                return Ok(scene.clone());
            }
            let mut scene = SceneCache::new(sketch, values, inputs, moment)?;
            kept.get(place).filter(|earlier| !earlier.call.is_animated()).inspect(|earlier| scene.inherit(earlier));
            Ok(scene)
        };

        // A song takes a while to hear, so the sketches are first called in silence, to find any misspelt name.
        let mut silent = Vec::new();
        for (place, layer) in recipe.layers().enumerate() {
            silent.push(scene_at(catalog.sketch(layer.sketch)?, layer.values, &mut inputs, place, Clock::start(None)));
        }
        let own: Vec<_> = silent.iter().map(|scene| Some(&*scene.as_ref().ok()?.call.parameters)).collect();
        if let Some((place, typed, declared)) = program::miscased(&recipe, &own) {
            recipe.rename(place, &typed, &declared);
            return Self::compile(catalog, inputs, recipe, earlier);
        }
        program::check_names(&recipe, &own)?;
        let song = recipe.song().map(|path| Song::load(path, &mut inputs)).transpose()?;
        let start = Clock::start(song.as_ref());

        let mut scenes = Vec::new();
        for ((place, layer), silent) in recipe.layers().enumerate().zip(silent) {
            let scene = match silent {
                Ok(scene) if scene.call.holds_at(&start) => Ok(scene),
                Err(error) if song.is_none() => Err(error),
                _ => scene_at(catalog.sketch(layer.sketch)?, layer.values, &mut inputs, place, start),
            };
            scenes.push(scene.map_err(|error| error.in_layer(layer.name))?);
        }
        program::check_names(&recipe, &scenes.iter().map(|scene| Some(&*scene.call.parameters)).collect::<Vec<_>>())?;
        recipe.raise_picture_values(Program::lead(&scenes), |place, name| scenes[place].call.is_own(name));
        scenes.push(scene_at(Program::backdrop(), &Values::default(), &mut inputs, usize::MAX, start)?);

        let known = earlier.map_or(&[][..], |earlier| &earlier.program.parameters);
        let mut program = Program::compile(&recipe, &scenes, song.as_ref(), known)?;
        let mut timeline = program.timeline(song)?;
        // A shape that morphs is fitted to its whole loop, and some of its defaults follow its fit, the loop among them.
        if scenes.iter().any(|scene| scene.call.is_animated()) {
            for (layer, scene) in recipe.layers().zip(&mut scenes).filter(|(_, scene)| scene.call.is_animated()) {
                scene
                    .fit_morph(layer.values, &mut inputs, &timeline.clock)
                    .map_err(|error| error.in_layer(layer.name))?;
            }
            program = Program::compile(&recipe, &scenes, timeline.clock.song.as_ref(), &program.parameters)?;
            timeline = program.timeline(timeline.clock.song)?;
        }
        program::check_keys(&program, &timeline.clock)?;
        program.check_at(&scenes, &start)?;
        program::check_values(&recipe, &program, &timeline.clock)?;

        inputs.retain(|path| recipe.files().any(|(_, file)| file == path));
        Ok(Self { catalog, inputs, recipe, program: program.into(), changed: None, scenes, timeline })
    }

    /// The frame at a time, in seconds.
    ///
    /// # Errors
    /// If an animated value cannot work at that time, or the time is not finite or too late to reach.
    pub fn frame(&mut self, time: f64) -> Result<Frame> {
        if !time.is_finite() {
            return Err(Error::usage("the time must be a finite number of seconds"));
        }
        let (moment, mut is_stale) = (self.timeline.clock.moment(time), false);
        // The caches change only once nothing can fail, so that a frame never depends on an earlier error.
        let mut scenes = self.scenes.clone();
        for (place, (layer, scene)) in self.recipe.layers().zip(&mut scenes).enumerate() {
            if !self.program.is_idle(place) {
                let advanced = scene.advance(layer.values, &mut self.inputs, moment);
                is_stale |= advanced.map_err(|error| error.in_layer(layer.name))?;
            }
        }
        if is_stale {
            let (song, known) = (self.timeline.clock.song.as_ref(), &self.program.parameters);
            self.changed = Some(Program::compile(&self.recipe, &scenes, song, known)?.into());
        }
        self.scenes = scenes;
        let layers: Vec<_> = self.recipe.layers().collect();
        let mut advance =
            |place: usize, scene: &mut SceneCache, at| scene.advance(layers[place].values, &mut self.inputs, at);
        self.changed.as_ref().unwrap_or(&self.program).frame(
            &mut self.scenes,
            &mut self.timeline,
            &moment,
            &mut advance,
        )
    }

    /// The recipe, with the values of any built-in preset that it named.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The parameters that do something with this recipe: those of each layer with its sketch's own first, and then
    /// those of the whole picture. With one layer, the two kinds are in one order.
    ///
    /// ```
    /// use starcurve::{Library, Recipe};
    ///
    /// let player = Library::default().play(&Recipe::new("rose").and(Recipe::new("heart")))?;
    /// let addresses: Vec<_> = player.parameters().iter().map(|parameter| parameter.address()).collect();
    /// assert!(addresses.contains(&"rose.petals".into()) && addresses.contains(&"fov".into()));
    /// # Ok::<(), starcurve::Error>(())
    /// ```
    pub fn parameters(&self) -> Vec<&Parameter> {
        let mut parameters: Vec<_> = self.program.parameters.iter().collect();
        parameters.sort_by_key(|parameter| {
            let layer = parameter.layer.as_ref().map_or(usize::MAX, |(place, _)| *place);
            (self.recipe.is_layered().then_some(layer), shared::ALL.iter().position(|shared| parameter.is(shared)))
        });
        parameters
    }

    /// What the user should know: motion that was rounded so that it loops, formulas that do not loop, and values
    /// that do nothing.
    pub fn notes(&self) -> Vec<String> {
        program::notes(&self.recipe, &self.program, &self.scenes, &self.timeline)
    }

    /// The seconds in one loop, or in the film.
    pub fn loop_seconds(&self) -> f64 {
        self.period().seconds
    }

    /// The sound file and its seconds, if the recipe has one.
    pub fn sound(&self) -> Option<(&Path, f64)> {
        self.timeline.clock.song.as_ref().map(|song| (song.path.as_path(), song.seconds()))
    }

    pub(crate) fn period(&self) -> Period {
        self.timeline.clock.period
    }

    pub(crate) fn is_ink(&self) -> bool {
        self.program.is_ink()
    }

    pub(crate) fn projection(&self) -> Projection {
        self.program.projection()
    }

    /// The moment that formulas see at a time.
    #[cfg(feature = "window")]
    pub(crate) fn moment(&self, time: f64) -> Moment {
        self.timeline.clock.moment(time)
    }

    /// The one that it has for most of the time.
    pub(crate) fn background(&self) -> Background {
        self.program.background()
    }

    /// The parameters that follow a sound, if there is none.
    #[cfg(any(feature = "window", target_family = "wasm"))]
    pub(crate) fn unheard(&self) -> impl Iterator<Item = &Parameter> {
        program::unheard(&self.program, &self.timeline.clock)
    }

    /// The lengths of its field that the leading layer has covered at a time.
    #[cfg(any(feature = "window", target_family = "wasm"))]
    pub(crate) fn travelled(&mut self, time: f64) -> Result<f64> {
        self.program.travelled(&mut self.timeline, time)
    }

    /// A player with the defaults that suit a pen, and notes that name them.
    pub(crate) fn for_a_pen(&self) -> Result<(Self, Vec<String>)> {
        let (mut plotted, mut notes) = (self.recipe.clone(), Vec::new());
        for parameter in self.defaults() {
            let layer = parameter.layer.as_ref().filter(|_| parameter.is(&shared::STYLE));
            if let Some(style) = layer.and_then(|(place, _)| self.program.style_for_a_pen(&self.scenes, *place)) {
                let address = parameter.address();
                plotted.set_if_absent(&address, style);
                notes.push(format!("using {address}={style}, which suits a pen; name a style to have another"));
            } else if parameter.is(&shared::STARS) && self.program.has_backdrop() {
                plotted.set_if_absent(&shared::STARS.name, 0);
            }
        }
        Ok((self.revised(&plotted)?, notes))
    }

    /// The parameters that the recipe leaves alone.
    pub(super) fn defaults(&self) -> impl Iterator<Item = &Parameter> {
        self.program.parameters.iter().filter(|parameter| parameter.given.is_none())
    }

    /// Finds the first of some times at which an animated value cannot work, without drawing anything.
    pub(crate) fn check_times(&self, times: impl Iterator<Item = f64>) -> Result<()> {
        let is_animated = self.program.parameters.iter().any(|it| it.animation().is_some());
        times.take_while(|_| is_animated).try_for_each(|time| {
            self.program.check_at(&self.scenes, &self.timeline.clock.moment(time))?;
            self.timeline.check(time)
        })
    }
}
