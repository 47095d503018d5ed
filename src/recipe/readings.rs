//! The parameters that were read at one moment, which tell when a cache has gone stale.

use super::formula::Formula;
use super::{ContentHash, Declaration, Group, Kind, Moment, Recipe};

/// One parameter, and the text that it had.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// Its default is the one in force, which may be a sketch's suggestion.
    pub declaration: Declaration,
    pub text: String,
    /// Its formula, if that changes with time.
    pub animation: Option<Formula>,
    /// That of the file which it names.
    pub content: Option<ContentHash>,
}

/// All that was read at one moment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Readings {
    pub list: Vec<Reading>,
    /// What the user should know about the files that were read.
    pub notes: Vec<String>,
    pub(super) reads_phase: bool,
    pub(super) moment: Moment,
}

impl Readings {
    /// Adds the parameters that are not here yet.
    pub fn extend(&mut self, mut other: Self) {
        other.list.retain(|reading| self.find(&reading.declaration.name).is_none());
        self.list.append(&mut other.list);
        self.notes.append(&mut other.notes);
    }

    pub fn find(&self, name: &str) -> Option<&Reading> {
        self.list.iter().find(|reading| reading.declaration.name == name)
    }

    /// Whether the sketch declared a parameter of this name itself.
    pub fn is_own(&self, name: &str) -> bool {
        self.find(name).is_some_and(|reading| reading.declaration.group == Group::Sketch)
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
