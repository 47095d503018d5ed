//! What the user asked for: a sketch's name and its values, kept as they were typed.

mod color;
mod declaration;
pub(crate) mod formula;
mod migration;
mod moment;
mod options;
mod params;
mod period;
mod preset;
mod rate;
mod readings;
mod record;
pub(crate) mod shared;
mod size;
mod toml;
mod toml_value;

use std::collections::BTreeMap;
use std::path::Path;

pub(crate) use color::{Background, Palette};
#[cfg(feature = "window")]
pub(crate) use declaration::parse_flag;
pub(crate) use declaration::{Declaration, Group, Kind};
pub(crate) use moment::Moment;
pub use options::Codec;
pub(crate) use options::{ExportOptions, parse_millimetres};
pub use params::Params;
pub(crate) use period::{Period, parse_seconds};
pub(crate) use preset::Preset;
pub use rate::Rate;
pub(crate) use readings::{Reading, Readings};
pub(crate) use record::{ContentHash, Record};
pub use size::Size;

use crate::error::{Error, Result};

/// The parameters that name files.
pub(crate) const FILES: [&str; 2] = ["file", "audio"];

/// Texts, by their canonical names.
pub(crate) type Values = BTreeMap<String, String>;

/// A sketch's name and its values: all that it takes to make the same picture again.
///
/// Values are text until a [`Player`](crate::Player) resolves them for a moment, so a number may be a formula. A
/// name of more than one letter is the same in any letter case, and with `-` for `_`.
///
/// ```
/// let recipe = starcurve::Recipe::new("rose").with("petals", 7).with("fov", "wave(300, 600)");
/// assert_eq!(recipe.get("petals"), Some("7"));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// The name of the sketch.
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
    values: Values,
    /// Values from an export, a built-in preset or a migration. The user did not type them, so one that is left unread
    /// is no mistake.
    inherited: Values,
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
        let name = Self::canonical(name);
        self.inherited.remove(&name);
        self.values.insert(name, value.to_string());
    }

    /// Returns a parameter to its default.
    pub fn reset(&mut self, name: &str) {
        let name = Self::canonical(name);
        self.inherited.remove(&name);
        self.values.remove(&name);
    }

    /// A parameter's value, as it was typed.
    pub fn get(&self, name: &str) -> Option<&str> {
        let name = Self::canonical(name);
        self.values.get(&name).or_else(|| self.inherited.get(&name)).map(String::as_str)
    }

    /// Every name and value.
    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.inherited.iter().chain(&self.values).map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The names that someone typed, and so may have misspelt.
    pub(crate) fn typed_names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    /// Treats every value so far as handed down rather than typed.
    pub(crate) fn inherit(&mut self) {
        self.inherited.append(&mut self.values);
    }

    /// Gives a parameter a value that nobody typed.
    pub(crate) fn hand_down(&mut self, name: &str, value: impl ToString) {
        self.reset(name);
        self.inherited.insert(Self::canonical(name), value.to_string());
    }

    /// The files that it reads, each with its parameter.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        FILES.into_iter().filter_map(|name| Some((name, Path::new(self.get(name).filter(|path| !path.is_empty())?))))
    }

    /// A name as starcurve spells it. A formula's letters keep their case.
    pub(crate) fn canonical(name: &str) -> String {
        let name = name.trim();
        if name.chars().count() == 1 { name.to_owned() } else { name.to_lowercase().replace('-', "_") }
    }

    /// Sets a parameter, or one of `size`, `fps` and `time`, from its text.
    pub(crate) fn assign(&mut self, name: &str, text: &str) -> Result<()> {
        match name {
            "sketch" => return Err(Error::usage("`sketch` is not a parameter: give the sketch's name first")),
            "size" => self.size = Some(text.parse()?),
            "fps" => self.fps = Some(text.parse()?),
            "time" => self.time = Some(parse_seconds(text).map_err(|error| error.at("time"))?),
            _ => self.set(name, text),
        }
        Ok(())
    }
}

/// Splits text at its commas, but not at those in brackets, as in `rgb(0, 0, 0)` or `wave(1, 2)`.
pub(crate) fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_between = move |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    };
    text.split(is_between).map(str::trim)
}
