//! Compiles a recipe's layers and its picture.

use std::sync::LazyLock;

use super::capacity::Capacity;
use super::clock::Song;
use super::layer::LayerProgram;
use super::part::PartState;
use super::picture::Picture;
use super::scene_cache::SceneCache;
use super::timeline::Timeline;
use crate::error::{Error, Result};
use crate::formula::Moment;
use crate::parameter::shared::{self, Blend, Projection, Style};
use crate::parameter::{Background, Number, Parameter, Resolver, Value, canonical};
use crate::recipe::Recipe;
use crate::scene::{Repeat, Shape, field};
use crate::sketch::Sketch;

#[derive(Clone)]
pub(crate) struct Program {
    pub(super) picture: Picture,
    /// Those of the recipe, and then the stars behind them. Each has the scene in the same place.
    pub(super) layers: Vec<LayerProgram>,
    /// Those that do something, each after any that its default follows.
    pub parameters: Vec<Parameter>,
    /// The place of the layer that the picture's defaults and the stars behind follow.
    lead: usize,
}

/// A part that shows at some moment.
pub(super) struct ShownPart {
    /// Its place among the parts of all layers.
    pub number: usize,
    pub layer: usize,
    /// Its place in that layer.
    pub part: usize,
    pub state: PartState,
}

impl Program {
    /// The sketch of the stars behind.
    pub fn backdrop() -> &'static Sketch {
        static BACKDROP: LazyLock<Sketch> = LazyLock::new(|| {
            Sketch::new("stars", "", |_| {
                let look = [(&shared::VARIETY, 0.9), (&shared::TWINKLE, 0.3), (&shared::RADIUS, 1.7)];
                field(|rng| rng.in_cube()).brightened(0.55).suggest_numbers(look)
            })
        });
        &BACKDROP
    }

    /// `known` are parameters whose texts need not be parsed again.
    pub fn compile(recipe: &Recipe, scenes: &[SceneCache], song: Option<&Song>, known: &[Parameter]) -> Result<Self> {
        let mut resolvers: Vec<_> =
            recipe.layers().zip(scenes).map(|(layer, scene)| scene.resolver(layer.values, known)).collect();
        let lead = Self::lead(&scenes[..resolvers.len()]);
        let mut whole = Resolver::new(recipe.top_level(), resolvers[lead].suggestions, known);
        if !recipe.is_layered() {
            whole.own_names.clone_from(&resolvers[0].own_names);
        }
        let stars = whole.get(&shared::STARS)?;

        let mut layers = Vec::new();
        for ((place, layer), resolver) in recipe.layers().enumerate().zip(&mut resolvers) {
            let stars = (place == lead).then_some(&stars);
            let compiled = LayerProgram::compile(layer.name, resolver, &scenes[place], stars);
            layers.push(compiled.map_err(|error| error.in_layer(layer.name))?);
        }
        layers.push(LayerProgram::backdrop(&mut whole, stars, &layers[lead], &scenes[layers.len()])?);
        let picture = Picture::compile(&mut whole, &mut resolvers[lead], &mut layers, lead, &scenes[lead], song)?;

        if picture.aperture != Number::ZERO {
            // A sky is wanted for its detail, which a lens that was chosen for another layer would wipe out.
            let is_asked = whole.values.get(&shared::APERTURE.name).is_some();
            for (layer, r) in layers.iter_mut().zip(&mut resolvers) {
                layer.defocus =
                    r.get_or(&shared::DEFOCUS, f64::from(is_asked || layer.parts[0].repeat != Repeat::Sky))?;
            }
        }

        let mut parameters = Vec::new();
        for ((place, layer), resolver) in recipe.layers().enumerate().zip(resolvers) {
            let layer = Some((place, layer.name.map(str::to_owned)));
            parameters.extend(resolver.resolved.into_iter().map(|it| Parameter { layer: layer.clone(), ..it }));
        }
        parameters.extend(whole.resolved);
        Ok(Self { picture, layers, parameters, lead })
    }

    /// The place of the layer that the picture follows: the first that is not a sky.
    pub fn lead(scenes: &[SceneCache]) -> usize {
        scenes.iter().position(|scene| scene.parts()[0].repeat != Repeat::Sky).unwrap_or(0)
    }

    /// Its clock, and the integrals of its speeds and spins.
    pub fn timeline(&self, song: Option<Song>) -> Result<Timeline> {
        Timeline::new(&self.layers, self.picture.period, song)
    }

    /// The parameter that has some canonical address.
    pub fn find(&self, address: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|it| address.ends_with(it.name()) && canonical(&it.address()) == address)
    }

    /// The lengths of its field that the leading layer has covered at a time.
    #[cfg(any(feature = "window", target_family = "wasm"))]
    pub fn travelled(&self, timeline: &mut Timeline, time: f64) -> Result<f64> {
        let looping = self.layers[self.lead].parts[0].looping(&timeline.clock, 1);
        Ok(timeline.motion(self.lead, time, 0.0, looping)?[0].done)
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

    pub fn check_for_a_page(&self, scenes: &[SceneCache], moment: &Moment) -> Result<()> {
        let (parts, aperture) = (self.parts_at(scenes, moment)?, self.picture.lens(moment)?.aperture);
        Capacity::PAGE.check(parts.iter().map(|it| &it.state), aperture).map_err(|error| error.at("in a web page"))
    }

    /// Whether the recipe hides a layer for good, so that its sketch need not be called. The one that the picture
    /// follows never rests.
    pub fn is_idle(&self, layer: usize) -> bool {
        let hides = |parameter: &Parameter| match parameter.given.as_ref().map(|given| &given.value) {
            _ if parameter.layer.as_ref().is_none_or(|(place, _)| *place != layer) => false,
            Some(Value::Flag(false)) => parameter.is(&shared::VISIBLE),
            Some(Value::Number(number)) => parameter.is(&shared::OPACITY) && *number == Number::ZERO,
            _ => false,
        };
        layer != self.lead && self.layers[layer].is_hidden && self.parameters.iter().any(hides)
    }

    pub fn is_ink(&self) -> bool {
        self.picture.blend == Blend::Ink
    }

    pub fn projection(&self) -> Projection {
        self.picture.projection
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
            Repeat::Tunnel
                if style == Style::Dots && part.shape.is_a_path() && !self.layers[layer].parts[0].is_filled =>
            {
                Some("lines")
            }
            _ if style == Style::Dots && matches!(&part.shape, Shape::Orbit(orbit) if !orbit.is_map) => Some("lines"),
            Repeat::Stands if style.has_lines() && part.shape.check(Style::Solid).is_ok() => Some("solid"),
            _ => None,
        }
    }

    pub(super) fn parts_at(&self, scenes: &[SceneCache], moment: &Moment) -> Result<Vec<ShownPart>> {
        let (aperture, mut shown, mut first) = (self.picture.lens(moment)?.aperture, Vec::new(), 0);
        for (place, (layer, scene)) in self.layers.iter().zip(scenes).enumerate() {
            let named = |error: Error| error.in_layer(layer.name.as_deref());
            for part in 0..if layer.shows(moment).map_err(named)? { layer.parts.len() } else { 0 } {
                let state = layer.part_at(part, scene, moment).map_err(named)?;
                Capacity::PROGRAM.check([&state].into_iter(), aperture).map_err(named)?;
                shown.push(ShownPart { number: first + part, layer: place, part, state });
            }
            first += layer.parts.len();
        }
        let main_parts = shown.iter().filter(|it| it.part == 0 && it.layer + 1 < self.layers.len());
        Capacity::PROGRAM
            .check(main_parts.map(|it| &it.state), aperture)
            .map_err(|error| error.at("all layers together"))?;
        Ok(shown)
    }
}
