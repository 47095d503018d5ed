//! Compiles a recipe's layers and its picture, and evaluates them at a moment.

use std::sync::LazyLock;

use super::clock::Song;
use super::layer::LayerProgram;
use super::metering;
use super::part::{PartState, check_work};
use super::picture::Picture;
use super::scene_cache::SceneCache;
use super::timeline::Timeline;
use crate::error::{Error, Result};
use crate::formula::Moment;
use crate::frame::{Frame, FrameLayer};
use crate::parameter::shared::{self, Blend, Style};
use crate::parameter::{Background, Number, Parameter, Resolver, Value, canonical};
use crate::recipe::Recipe;
use crate::scene::{Repeat, field};
use crate::sketch::Sketch;

#[derive(Clone)]
pub(crate) struct Program {
    pub(super) picture: Picture,
    /// Those of the recipe, and then the stars behind them. Each has the scene in the same place.
    pub(super) layers: Vec<LayerProgram>,
    /// Those that do something, each after any that its default follows.
    pub parameters: Vec<Parameter>,
}

impl Program {
    /// The sketch of the stars behind.
    pub fn backdrop() -> &'static Sketch {
        static BACKDROP: LazyLock<Sketch> = LazyLock::new(|| {
            Sketch::new("stars", "", |_| {
                let look = [(&shared::VARIETY, 0.9), (&shared::TWINKLE, 0.3), (&shared::RADIUS, 1.7)];
                let stars = field(|rng| rng.in_cube()).brightened(0.55);
                look.into_iter().fold(stars, |stars, (param, value)| stars.suggest(param, value))
            })
        });
        &BACKDROP
    }

    /// `start` is the first moment, and `known` are parameters whose texts need not be parsed again.
    pub fn compile(recipe: &Recipe, scenes: &[SceneCache], start: &Moment, known: &[Parameter]) -> Result<Self> {
        let mut resolvers: Vec<_> =
            recipe.layers().zip(scenes).map(|(layer, scene)| scene.resolver(layer.values, known)).collect();
        let mut whole = Resolver::new(recipe.top_level(), resolvers[0].suggestions, known);
        if !recipe.is_layered() {
            whole.own_names.clone_from(&resolvers[0].own_names);
        }
        let stars = whole.get(&shared::STARS)?;

        let mut layers = Vec::new();
        for ((place, layer), resolver) in recipe.layers().enumerate().zip(&mut resolvers) {
            let stars = (place == 0).then_some(&stars);
            let compiled = LayerProgram::compile(layer.name, resolver, &scenes[place], stars);
            layers.push(compiled.map_err(|error| error.in_layer(layer.name))?);
        }
        layers.push(LayerProgram::backdrop(&mut whole, stars, &layers[0], &scenes[layers.len()])?);
        let picture = Picture::compile(&mut whole, &mut resolvers[0], &mut layers, &scenes[0], start)?;

        let mut parameters = Vec::new();
        for ((place, layer), resolver) in recipe.layers().enumerate().zip(resolvers) {
            let layer = Some((place, layer.name.map(str::to_owned)));
            parameters.extend(resolver.resolved.into_iter().map(|it| Parameter { layer: layer.clone(), ..it }));
        }
        parameters.extend(whole.resolved);
        Ok(Self { picture, layers, parameters })
    }

    /// Its clock, and the integrals of its speeds and spins.
    pub fn timeline(&self, song: Option<Song>) -> Result<Timeline> {
        Timeline::new(&self.layers, self.picture.period, song)
    }

    /// The parameter that has some canonical address.
    pub fn find(&self, address: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|it| address.ends_with(it.name()) && canonical(&it.address()) == address)
    }

    /// The lengths of its field that the first layer has covered at a time.
    #[cfg(feature = "window")]
    pub fn travelled(&self, timeline: &mut Timeline, time: f64) -> Result<f64> {
        let looping = self.layers[0].parts[0].looping(timeline.clock.song.is_some());
        Ok(timeline.motion(0, time, crate::frame::Blur::default(), looping)?[0].done)
    }

    /// The frame at a moment that the scenes have been brought to.
    pub fn frame(&self, scenes: &mut [SceneCache], timeline: &mut Timeline, moment: &Moment) -> Result<Frame> {
        let mut frame = self.picture.empty_frame(moment, timeline.clock.twinkle_phase(moment.phase))?;
        let (shutter, exposure) = (self.picture.shutter.at(moment)?, self.picture.exposure.at(moment)?);
        for (number, layer, part, mut state) in self.parts_at(scenes, moment)? {
            state.expose(exposure as f32, self.picture.blend, self.picture.is_metered);
            let PartState { sample, repeat, pose, tunnel, depth, mut blur, look, .. } = state;
            let LayerProgram { name, parts, .. } = &self.layers[layer];
            let named = |error: Error| error.in_layer(name.as_deref());
            blur.shutter = shutter;
            let looping = parts[part].looping(timeline.clock.song.is_some());
            let [travel, spin] = timeline.motion(layer, moment.time, blur, looping).map_err(named)?;
            let geometry = scenes[layer].geometry(part, sample).map_err(named)?;
            let is_backdrop = layer + 1 == self.layers.len();
            frame.layers.push(FrameLayer {
                number,
                layer,
                geometry,
                repeat,
                pose,
                tunnel,
                depth,
                blur,
                travel,
                spin,
                look,
                is_backdrop,
            });
        }
        if self.picture.is_metered && self.picture.blend != Blend::Flat {
            metering::dim_trails(&mut frame);
        }
        Ok(frame)
    }

    /// Finds whether every value can work at a moment, without sampling any shape.
    pub fn check_at(&self, scenes: &[SceneCache], moment: &Moment) -> Result<()> {
        for parameter in &self.parameters {
            if let Value::Number(number) = &parameter.term().value {
                number.at(moment).map_err(|error| error.in_layer(parameter.layer()))?;
            }
        }
        let is_later = moment.time > 0.0;
        let when = |error: Error| if is_later { error.at(format_args!("at {:.3} s", moment.time)) } else { error };
        self.parts_at(scenes, moment).map(drop).map_err(when)
    }

    /// Whether the recipe hides a layer for good, so that its sketch need not be called. The first never rests, since
    /// the picture follows it.
    pub fn is_idle(&self, layer: usize) -> bool {
        let hides = |parameter: &Parameter| match parameter.given.as_ref().map(|given| &given.value) {
            _ if parameter.layer.as_ref().is_none_or(|(place, _)| *place != layer) => false,
            Some(Value::Flag(false)) => parameter.is(&shared::VISIBLE),
            Some(Value::Number(number)) => parameter.is(&shared::OPACITY) && *number == Number::ZERO,
            _ => false,
        };
        layer > 0 && self.layers[layer].is_hidden && self.parameters.iter().any(hides)
    }

    pub fn background(&self) -> Background {
        self.picture.background
    }

    /// Whether there are stars behind the layers.
    pub fn has_backdrop(&self) -> bool {
        self.layers.last().is_some_and(|stars| !stars.is_hidden)
    }

    /// The style to plot a layer with, where its own is not the best: a curve as a line, and a wireframe with its
    /// hidden lines removed.
    pub fn style_for_a_pen(&self, scenes: &[SceneCache], layer: usize) -> Option<&'static str> {
        let (part, style) = (&scenes[layer].parts()[0], self.layers[layer].parts[0].style);
        match part.repeat {
            _ if self.layers[layer].is_hidden => None,
            Repeat::Tunnel if style == Style::Dots => Some("lines"),
            Repeat::Stands if style.has_lines() && part.shape.check(Style::Solid).is_ok() => Some("solid"),
            _ => None,
        }
    }

    /// Each part that shows, after its number among all parts, its layer's place and its own place in that.
    fn parts_at(&self, scenes: &[SceneCache], moment: &Moment) -> Result<Vec<(usize, usize, usize, PartState)>> {
        let (mut shown, mut first) = (Vec::new(), 0);
        for (place, (layer, scene)) in self.layers.iter().zip(scenes).enumerate() {
            let states = layer.at(scene, moment).map_err(|error| error.in_layer(layer.name.as_deref()))?;
            shown.extend(states.into_iter().enumerate().map(|(part, state)| (first + part, place, part, state)));
            first += layer.parts.len();
        }
        let main_parts = shown.iter().filter(|(_, layer, part, _)| *part == 0 && layer + 1 < self.layers.len());
        check_work(main_parts.map(|(.., state)| state)).map_err(|error| error.at("all layers together"))?;
        Ok(shown)
    }
}
