//! Resolves a recipe's text to values, and remembers what was read.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use super::declaration::{parse_choice, parse_flag};
use super::formula::Formula;
use super::shared::{self, Choice};
use super::{ContentHash, Declaration, Group, Kind, Moment, Reading, Readings, Recipe};
use crate::error::{Error, Result};

/// Names that a sketch cannot take over: a recipe's own keys, and the song, which is read before any sketch.
const RESERVED: [&str; 7] = ["sketch", "size", "fps", "time", "format", "export", "audio"];

/// A layer's own defaults for shared parameters. The last one of a name wins.
pub(crate) type Suggestions = [(&'static str, String)];

/// The values that a sketch draws with.
///
/// Reading a parameter also declares it: that one call gives it a key on the command line and in presets, a slider
/// and a line of help. A value that is wrong reads as the default, and is reported once the sketch returns.
///
/// A sketch's own parameter wins over a shared one of the same name, which then keeps its default.
pub struct Params<'a> {
    recipe: &'a Recipe,
    suggestions: &'a Suggestions,
    moment: Moment,
    readings: Readings,
    /// The names of the sketch's own parameters, as far as they are known.
    own_names: Vec<String>,
    error: Option<Error>,
}

impl<'a> Params<'a> {
    /// A number. `range` is what its slider shows; a typed value may lie outside.
    pub fn float(&mut self, name: &'static str, default: f64, range: RangeInclusive<f64>, help: &'static str) -> f64 {
        let kind = Kind::Number { slider: [*range.start(), *range.end()], workable: [-1e15, 1e15], whole: false };
        let declaration = self.own(name, kind, default, help);
        self.number(&declaration)
    }

    /// A whole number. `range` is what its slider shows; a typed value may lie outside.
    pub fn int(&mut self, name: &'static str, default: i32, range: RangeInclusive<i32>, help: &'static str) -> i32 {
        let slider = [*range.start(), *range.end()].map(f64::from);
        let kind = Kind::Number { slider, workable: [-1e6, 1e6], whole: true };
        let declaration = self.own(name, kind, default, help);
        self.number(&declaration) as i32
    }

    /// Yes or no.
    pub fn flag(&mut self, name: &'static str, default: bool, help: &'static str) -> bool {
        let declaration = self.own(name, Kind::Flag, default, help);
        self.is_on(&declaration)
    }

    /// One of some options, by its name. The first is the default.
    ///
    /// # Panics
    /// If there are no options.
    pub fn choice(&mut self, name: &'static str, options: &'static [&'static str], help: &'static str) -> &'static str {
        let declaration = self.own(name, Kind::Choice(options), options[0], help);
        options[self.read(&declaration, |text| parse_choice(text, options))]
    }

    /// How far the loop has come, from 0 up to 1. A sketch that reads this is called again for each frame.
    pub fn phase(&mut self) -> f64 {
        self.readings.reads_phase = true;
        self.moment.phase
    }

    /// The shared parameter `seed`, for a sketch that makes [`Noise`](crate::prelude::Noise).
    pub fn seed(&mut self) -> u64 {
        self.number(&shared::SEED) as u64
    }

    pub(crate) fn new(recipe: &'a Recipe, suggestions: &'a Suggestions, moment: Moment) -> Self {
        let readings = Readings { moment, ..Readings::default() };
        Self { recipe, suggestions, moment, readings, own_names: Vec::new(), error: None }
    }

    /// For reading the shared parameters of a sketch that has read its own.
    pub(crate) fn beside(mut self, sketch: &Readings) -> Self {
        let names = sketch.list.iter().map(|reading| reading.declaration.name.to_string());
        self.own_names = names.filter(|name| sketch.is_own(name)).collect();
        self
    }

    /// Calls a sketch, and returns what it made and what it read.
    pub(crate) fn call<T>(mut self, sketch: impl Fn(&mut Params) -> T) -> Result<(T, Readings)> {
        let mut made = sketch(&mut self);
        // It has read a shared parameter and then declared one of that name, whose value the first must not have.
        if self.own_names.iter().any(|name| self.readings.find(name).is_some() && !self.readings.is_own(name)) {
            self = Self { own_names: self.own_names, ..Self::new(self.recipe, self.suggestions, self.moment) };
            made = sketch(&mut self);
        }
        Ok((made, self.finish()?))
    }

    /// Notes what is in the file that a parameter names.
    pub(crate) fn identify(&mut self, declaration: &Declaration, content: ContentHash) {
        if let Some(reading) = self.reading(declaration) {
            reading.content = Some(content);
        }
    }

    /// Tells the user something about a file.
    pub(crate) fn note(&mut self, note: String) {
        self.readings.notes.push(note);
    }

    /// What was read, or the first thing that was wrong.
    pub(crate) fn finish(self) -> Result<Readings> {
        self.error.map_or(Ok(self.readings), Err)
    }

    pub(crate) fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    pub(crate) fn moment(&self) -> Moment {
        self.moment
    }

    /// Whether the recipe has a value of this name.
    pub(crate) fn is_set(&self, name: &str) -> bool {
        self.recipe.get(name).is_some_and(|text| !text.trim().is_empty())
    }

    /// Declares one of the sketch's own parameters.
    pub(crate) fn own(&mut self, name: &str, kind: Kind, default: impl ToString, help: &'static str) -> Declaration {
        let (name, default) = (Recipe::canonical(name), default.to_string().into());
        let declaration = Declaration { name: name.clone().into(), group: Group::Sketch, kind, default, help };
        let earlier = self.readings.find(&name).filter(|_| self.readings.is_own(&name));
        let earlier = earlier.map(|reading| (&reading.declaration.kind, &reading.declaration.default));
        let fault = if RESERVED.contains(&name.as_str()) {
            Some("a name that every recipe has already: choose another")
        } else if name.is_empty() || name.contains('=') {
            Some("a name that cannot be typed as NAME=VALUE: choose another")
        } else if earlier.is_some_and(|earlier| earlier != (&declaration.kind, &declaration.default)) {
            Some("twice, with different defaults or ranges: give each a name of its own")
        } else {
            None
        };
        if let Some(fault) = fault {
            self.fail(Error::usage(format!("the sketch declares `{name}`, {fault}")));
        }
        self.own_names.push(name);
        declaration
    }

    pub(crate) fn number(&mut self, declaration: &Declaration) -> f64 {
        self.animated_number(declaration).0
    }

    /// A number, and its formula if that changes with time.
    pub(crate) fn animated_number(&mut self, declaration: &Declaration) -> (f64, Option<Formula>) {
        let moment = self.moment;
        let (value, formula) = self.read(declaration, |text| {
            let formula = Formula::parse(text)?;
            Ok((declaration.evaluate(&formula, &moment)?, Some(formula)))
        });
        (value, self.note_animation(declaration, formula.as_ref()))
    }

    /// A function of a curve's variable, if there is one.
    pub(crate) fn formula(&mut self, declaration: &Declaration) -> Option<Formula> {
        let formula =
            self.read(declaration, |text| (!text.trim().is_empty()).then(|| Formula::parse(text)).transpose());
        self.note_animation(declaration, formula.as_ref());
        formula
    }

    /// What a number that has been read would be if the recipe left it alone.
    pub(crate) fn default_number(&self, declaration: &Declaration) -> Option<f64> {
        let default = &self.readings.find(&declaration.name)?.declaration.default;
        declaration.evaluate(&Formula::parse(default).ok()?, &self.moment).ok()
    }

    /// Gives a parameter that has been read another default, and returns its new value unless the recipe has set it.
    pub(crate) fn with_new_default<T: FromStr>(
        &mut self,
        declaration: &Declaration,
        default: &'static str,
    ) -> Option<T> {
        let is_set = self.recipe.get(&declaration.name).is_some();
        let reading = self.reading(declaration).filter(|_| !is_set)?;
        (reading.declaration.default, reading.text) = (default.into(), default.into());
        default.parse().ok()
    }

    pub(crate) fn is_on(&mut self, declaration: &Declaration) -> bool {
        self.read(declaration, parse_flag)
    }

    pub(crate) fn option<T: Choice>(&mut self, declaration: &Declaration) -> T {
        T::ALL[self.read(declaration, |text| parse_choice(text, T::NAMES))]
    }

    pub(crate) fn path(&mut self, declaration: &Declaration) -> Option<PathBuf> {
        self.read(declaration, |text| Ok((!text.is_empty()).then(|| text.into())))
    }

    pub(crate) fn parsed<T: FromStr<Err = Error> + Default>(&mut self, declaration: &Declaration) -> T {
        self.read(declaration, str::parse)
    }

    fn read<T: Default>(&mut self, declared: &Declaration, parse: impl Fn(&str) -> Result<T>) -> T {
        let mut declaration = declared.clone();
        let is_hidden = declared.group != Group::Sketch && self.own_names.iter().any(|name| *name == declared.name);
        if let Some((_, suggestion)) = self.suggestions.iter().rfind(|(name, _)| *name == declared.name) {
            declaration.default = suggestion.clone().into();
        }
        let text = self.recipe.get(&declared.name).filter(|_| !is_hidden).unwrap_or(&declaration.default).to_owned();
        let value = parse(&text).unwrap_or_else(|error| {
            self.fail(declared.blame(&text, error));
            parse(&declared.default).unwrap_or_default()
        });
        if !is_hidden && self.reading(declared).is_none() {
            self.readings.list.push(Reading { declaration, text, animation: None, content: None });
        }
        value
    }

    fn note_animation(&mut self, declaration: &Declaration, formula: Option<&Formula>) -> Option<Formula> {
        let animation = formula.filter(|formula| formula.is_animated())?;
        self.reading(declaration)?.animation.insert(animation.clone()).clone().into()
    }

    fn reading(&mut self, declaration: &Declaration) -> Option<&mut Reading> {
        self.readings.list.iter_mut().find(|reading| reading.declaration.name == declaration.name)
    }
}
