//! A recipe, and its values by their addresses.

use std::path::{Path, PathBuf};

use super::layer::{Label, Layer, is_same_name};
use super::options::ExportOptions;
use super::rate::Rate;
use super::record::Record;
use super::size::Size;
use crate::error::{Error, Result};
use crate::parameter::{Declaration, Origin, Period, Values, address, canonical, name_in, parse_seconds, shared};

/// The parameter that names a sketch's model or table.
pub(crate) const FILE: &str = "file";
/// The one that names a text's font.
pub(crate) const FONT: &str = "font";

/// A sketch's name and its values, or several such layers: all that it takes to make the same picture again.
///
/// Values are text until a [`Player`](crate::Player) compiles them, so a number may be a formula. A name of more than
/// one letter is the same in any letter case, and with `-` for `_`, but for those in a formula.
/// A layer's value has that layer's name in front.
///
/// ```
/// use starcurve::Recipe;
///
/// let rose = Recipe::new("rose").with("petals", 7).with("fov", "wave(300, 600)");
/// assert_eq!(rose.get("petals"), Some("7"));
///
/// let both = Recipe::new("nebula").and(rose).with("rose.twist", 90);
/// assert_eq!(both.get("rose.petals"), Some("7"));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// The name of the sketch. It is empty in a recipe of several layers.
    pub sketch: String,
    /// The size of its frames.
    pub size: Option<Size>,
    /// The rate of its frames.
    pub fps: Option<Rate>,
    /// The moment of a still, in seconds.
    pub time: Option<f64>,
    pub(crate) options: ExportOptions,
    /// Only an export has one.
    pub(crate) record: Option<Record>,
    pub(super) label: Option<Label>,
    /// Those of the whole picture and, if there are no `layers`, those of the one sketch.
    pub(super) values: Values,
    pub(super) layers: Vec<Layer>,
}

/// One layer of any recipe.
#[derive(Clone, Copy)]
pub(crate) struct LayerView<'a> {
    /// It has one only where there are several.
    pub name: Option<&'a str>,
    pub sketch: &'a str,
    pub values: &'a Values,
}

impl Recipe {
    /// The sketch as it comes.
    pub fn new(sketch: impl Into<String>) -> Self {
        Self { sketch: sketch.into(), ..Self::default() }
    }

    /// The same recipe, with one more value.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.set(name, value);
        self
    }

    /// Gives a parameter a value.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.put(name, value.to_string(), Origin::Typed);
    }

    /// Returns a parameter to its default.
    pub fn reset(&mut self, name: &str) {
        let (layer, name) = self.locate(name);
        layer.map_or(&mut self.values, |layer| &mut self.layers[layer].values).remove(&name);
    }

    /// A parameter's value, as it was typed.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (layer, name) = self.locate(name);
        layer.map_or(&self.values, |layer| &self.layers[layer].values).get(&name)
    }

    /// Every name and value, but for those that belong to one of several layers.
    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, text, _)| (name, text))
    }

    /// The name and the sketch of each layer.
    pub fn layer_names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.layers().map(|layer| (layer.name.unwrap_or(self.own_name()), layer.sketch))
    }

    /// What to name its files after.
    pub(crate) fn title(&self) -> String {
        let names: Vec<_> = self.layers().map(|layer| layer.name.unwrap_or(layer.sketch)).take(3).collect();
        names.join("+")
    }

    pub(crate) fn is_layered(&self) -> bool {
        !self.layers.is_empty()
    }

    pub(crate) fn layers(&self) -> impl Iterator<Item = LayerView<'_>> {
        let only = (!self.is_layered()).then_some(LayerView { name: None, sketch: &self.sketch, values: &self.values });
        let several =
            self.layers.iter().map(|Layer { name, sketch, values }| LayerView { name: Some(name), sketch, values });
        only.into_iter().chain(several)
    }

    /// The name of each layer's sketch.
    pub(crate) fn sketches_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let only = self.layers.is_empty().then_some(&mut self.sketch);
        only.into_iter().chain(self.layers.iter_mut().map(|layer| &mut layer.sketch))
    }

    /// The values that are not any one layer's, or all of them if there is only one.
    pub(crate) fn top_level(&self) -> &Values {
        &self.values
    }

    /// Every value, by its canonical address.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (String, &str, Origin)> {
        let of_layers = self.layers.iter().flat_map(|layer| {
            layer.values.iter().map(|(name, text, origin)| (canonical(&address(Some(&layer.name), name)), text, origin))
        });
        self.values.iter().map(|(name, text, origin)| (name.to_owned(), text, origin)).chain(of_layers)
    }

    pub(crate) fn put(&mut self, address: &str, text: String, origin: Origin) {
        let (layer, name) = self.locate(address);
        layer.map_or(&mut self.values, |layer| &mut self.layers[layer].values).insert(name, text, origin);
    }

    /// Gives a parameter a value that nobody typed, unless it has one.
    pub(crate) fn set_if_absent(&mut self, address: &str, value: impl ToString) {
        if self.get(address).is_none() {
            self.put(address, value.to_string(), Origin::Stored);
        }
    }

    /// Gives a value of the layer in some place another name.
    pub(crate) fn rename(&mut self, place: usize, from: &str, to: &str) {
        let values = self.layers.get_mut(place).map_or(&mut self.values, |layer| &mut layer.values);
        let taken = values.extract(|name| name == from);
        taken.iter().for_each(|(_, text, origin)| values.insert(to.to_owned(), text.to_owned(), origin));
    }

    /// Lowers the origin of every value that is above some rank.
    pub(crate) fn demote(&mut self, highest: Origin) {
        let of_layers = self.layers.iter_mut().map(|layer| &mut layer.values);
        of_layers.chain([&mut self.values]).for_each(|values| values.demote(highest));
    }

    /// The same layers with no values.
    pub(crate) fn bare(&self) -> Self {
        let layers = self.layers.iter().map(|layer| Layer { values: Values::default(), ..layer.clone() });
        Self { layers: layers.collect(), ..Self::new(&self.sketch) }
    }

    /// The files that it reads, each with the address of its parameter.
    pub(crate) fn files(&self) -> impl Iterator<Item = (String, &Path)> {
        let files = self.entries().filter(|(address, text, _)| names_a_file(address, text) && !text.is_empty());
        files.map(|(address, text, _)| (address, Path::new(text)))
    }

    /// Its song, wherever that was named.
    pub(crate) fn song(&self) -> Option<PathBuf> {
        self.of_the_picture(&shared::AUDIO).filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    /// Whether it says `loop=off`, and has neither `seconds` nor a song.
    pub(crate) fn is_an_untimed_film(&self) -> bool {
        let is_film = self.of_the_picture(&shared::LOOP).is_some_and(|text| text.parse() == Ok(Period::off()));
        is_film && self.of_the_picture(&shared::SECONDS).is_none() && self.song().is_none()
    }

    fn of_the_picture(&self, parameter: &Declaration) -> Option<String> {
        let mut raised = self.clone();
        raised.raise_picture_values(0, |_, _| false);
        raised.get(&parameter.name).map(Into::into)
    }

    /// Takes a size and a rate that the user has chosen, if any, which then hold for every format.
    pub(crate) fn choose_frame(&mut self, size: Option<Size>, fps: Option<Rate>) {
        (self.size, self.fps) = (size.or(self.size), fps.or(self.fps));
        self.options.default_size.take_if(|_| size.is_some());
        self.options.default_fps.take_if(|_| fps.is_some());
    }

    /// Its size, unless that was only the default of the format that it was stored in.
    pub(crate) fn chosen_size(&self) -> Option<Size> {
        self.size.filter(|size| self.options.default_size != Some(*size))
    }

    /// Likewise its rate.
    pub(crate) fn chosen_fps(&self) -> Option<Rate> {
        self.fps.filter(|fps| self.options.default_fps != Some(*fps))
    }

    /// Sets a parameter, or one of `size`, `fps` and `time`, from its text.
    pub(crate) fn assign(&mut self, name: &str, text: &str) -> Result<()> {
        match name {
            "sketch" => return Err(Error::usage("`sketch` is not a parameter: give the sketch's name first")),
            "size" => self.choose_frame(Some(text.parse()?), None),
            "fps" => self.choose_frame(None, Some(text.parse()?)),
            "time" => self.time = Some(parse_seconds(text).map_err(|error| error.at("time"))?),
            _ => self.set(name, text),
        }
        Ok(())
    }

    /// What a recipe of one sketch is called.
    pub(super) fn own_name(&self) -> &str {
        match &self.label {
            Some(Label::Chosen(name) | Label::Preset(name)) => name,
            None => &self.sketch,
        }
    }

    /// The layer that an address names, and the canonical name in it. An address that names none is at the top level.
    fn locate(&self, address: &str) -> (Option<usize>, String) {
        let address = canonical(address);
        let Some((prefix, name)) = address.split_once('.') else { return (None, address) };
        match self.layers.iter().position(|layer| is_same_name(&layer.name, prefix)) {
            Some(layer) => (Some(layer), name.to_owned()),
            None if !self.is_layered()
                && [self.own_name(), &self.sketch].iter().any(|own| is_same_name(own, prefix)) =>
            {
                (None, name.to_owned())
            }
            None => (None, address),
        }
    }
}

/// Whether a value is a path. A sketch of the user's may have a `font` that is not.
pub(crate) fn names_a_file(address: &str, text: &str) -> bool {
    [FILE, &shared::AUDIO.name].contains(&name_in(address)) || (name_in(address) == FONT && is_font(text.as_ref()))
}

/// Whether a path has the extension of a font.
pub(crate) fn is_font(path: &Path) -> bool {
    ["ttf", "otf", "ttc", "otc"].iter().any(|font| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(font)))
}
