//! What the user asked for: a sketch's name and its values, kept as they were typed.

mod color;
mod declaration;
pub(crate) mod formula;
mod moment;
mod params;
mod period;
mod rate;
pub(crate) mod shared;
mod size;
mod toml;

use std::collections::BTreeMap;

pub(crate) use color::{Background, Palette};
#[cfg(feature = "window")]
pub(crate) use declaration::parse_flag;
pub(crate) use declaration::{Declaration, Group, Kind};
pub(crate) use moment::Moment;
pub use params::Params;
pub(crate) use params::{Reading, Readings};
pub(crate) use period::{Period, parse_seconds};
pub use rate::Rate;
pub use size::Size;

use crate::error::{Error, Result};

/// A sketch's name and its values: all that it takes to make the same picture again.
///
/// Values are text until a [`Player`](crate::Player) resolves them for a moment, so a number may be a formula.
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
    values: BTreeMap<String, String>,
    /// Values from an export or a built-in preset. The user did not type them, so one that a later change leaves unread is no mistake.
    inherited: BTreeMap<String, String>,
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
        self.inherited.remove(name);
        self.values.insert(name.to_owned(), value.to_string());
    }

    /// Returns a parameter to its default.
    pub fn reset(&mut self, name: &str) {
        self.inherited.remove(name);
        self.values.remove(name);
    }

    /// A parameter's value, as it was typed.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).or_else(|| self.inherited.get(name)).map(String::as_str)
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

    /// This recipe's values, laid over another's sketch and values.
    pub(crate) fn over(self, mut base: Self) -> Self {
        base.inherited.extend(self.inherited);
        self.values.iter().for_each(|(name, value)| base.set(name, value));
        Self { size: self.size.or(base.size), fps: self.fps.or(base.fps), time: self.time.or(base.time), ..base }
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
