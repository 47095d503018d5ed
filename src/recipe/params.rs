//! Resolves a recipe's text to values, and remembers what was read.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use super::declaration::{parse_choice, parse_flag};
use super::formula::Formula;
use super::shared::{self, Choice};
use super::{Declaration, Group, Kind, Moment, Recipe};
use crate::error::{Error, Result};

/// A layer's own defaults for shared parameters. The last one of a name wins.
pub(crate) type Suggestions = [(&'static str, String)];

/// The values that a sketch draws with.
///
/// Reading a parameter also declares it: that one call gives it a key on the command line and in presets, a slider
/// and a line of help. A value that is wrong reads as the default, and is reported once the sketch returns.
pub struct Params<'a> {
    recipe: &'a Recipe,
    suggestions: &'a Suggestions,
    moment: Moment,
    readings: Readings,
    error: Option<Error>,
}

/// One parameter, and the text that it had.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// Its default is the one in force, which may be a sketch's suggestion.
    pub declaration: Declaration,
    pub text: String,
    /// Its formula, if that changes with time.
    pub animation: Option<Formula>,
}

/// All that was read at one moment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Readings {
    pub list: Vec<Reading>,
    reads_phase: bool,
    moment: Moment,
}

impl Readings {
    /// Adds the parameters that are not here yet.
    pub fn extend(&mut self, mut other: Self) {
        other.list.retain(|reading| self.find(&reading.declaration.name).is_none());
        self.list.append(&mut other.list);
    }

    pub fn find(&self, name: &str) -> Option<&Reading> {
        self.list.iter().find(|reading| reading.declaration.name == name)
    }

    pub fn is_animated(&self) -> bool {
        self.reads_phase || self.list.iter().any(|reading| reading.animation.is_some())
    }

    /// Whether `recipe` has the same text for everything that was read.
    pub fn hold_for(&self, recipe: &Recipe) -> bool {
        self.list.iter().all(|Reading { declaration, text, .. }| {
            recipe.get(&declaration.name).unwrap_or(&declaration.default) == text
        })
    }

    /// Whether everything that was read has the same value at another moment.
    pub fn hold_at(&self, moment: &Moment) -> bool {
        let holds = |Reading { declaration, animation, .. }: &Reading| {
            animation.as_ref().is_none_or(|formula| {
                declaration.kind != Kind::Formula
                    && declaration.evaluate(formula, moment) == declaration.evaluate(formula, &self.moment)
            })
        };
        *moment == self.moment || (!self.reads_phase && self.list.iter().all(holds))
    }
}

impl<'a> Params<'a> {
    /// A number. `range` is what its slider shows; a typed value may lie outside.
    pub fn float(&mut self, name: &'static str, default: f64, range: RangeInclusive<f64>, help: &'static str) -> f64 {
        let kind = Kind::Number { slider: [*range.start(), *range.end()], workable: [-1e15, 1e15], whole: false };
        let declaration = self.own(name.into(), kind, default, help);
        self.number(&declaration)
    }

    /// A whole number. `range` is what its slider shows; a typed value may lie outside.
    pub fn int(&mut self, name: &'static str, default: i32, range: RangeInclusive<i32>, help: &'static str) -> i32 {
        let slider = [*range.start(), *range.end()].map(f64::from);
        let kind = Kind::Number { slider, workable: [-1e6, 1e6], whole: true };
        let declaration = self.own(name.into(), kind, default, help);
        self.number(&declaration) as i32
    }

    /// Yes or no.
    pub fn flag(&mut self, name: &'static str, default: bool, help: &'static str) -> bool {
        let declaration = self.own(name.into(), Kind::Flag, default, help);
        self.is_on(&declaration)
    }

    /// One of some options, by its name. The first is the default.
    ///
    /// # Panics
    /// If there are no options.
    pub fn choice(&mut self, name: &'static str, options: &'static [&'static str], help: &'static str) -> &'static str {
        let declaration = self.own(name.into(), Kind::Choice(options), options[0], help);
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
        Self { recipe, suggestions, moment, readings: Readings { moment, ..Readings::default() }, error: None }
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
    pub(crate) fn own(
        &mut self,
        name: Cow<'static, str>,
        kind: Kind,
        default: impl ToString,
        help: &'static str,
    ) -> Declaration {
        if shared::find(&name).is_some() || ["sketch", "size", "fps", "time", "format"].contains(&&*name) {
            self.fail(Error::usage(format!(
                "the sketch declares `{name}`, a name that every sketch has already: choose another, or give it a \
                 default with `.with(\"{name}\", …)`"
            )));
        }
        Declaration { name, group: Group::Sketch, kind, default: default.to_string().into(), help }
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
        if let Some((_, suggestion)) = self.suggestions.iter().rfind(|(name, _)| *name == declared.name) {
            declaration.default = suggestion.clone().into();
        }
        let text = self.recipe.get(&declared.name).unwrap_or(&declaration.default).to_owned();
        let value = parse(&text).unwrap_or_else(|error| {
            self.fail(declared.blame(&text, error));
            parse(&declared.default).unwrap_or_default()
        });
        if self.reading(declared).is_none() {
            self.readings.list.push(Reading { declaration, text, animation: None });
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
