//! A parameter, with the value that one recipe gives it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::declaration::{Declaration, Group, Kind, Scope};
use super::value::Term;
use super::values::address;
use crate::formula::Formula;

/// One of a recipe's parameters, as [`Player::parameters`](crate::Player::parameters) lists them.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub(crate) declaration: Cow<'static, Declaration>,
    /// Its layer's place in the recipe and, in a recipe of several, that layer's name.
    pub(crate) layer: Option<(usize, Option<String>)>,
    /// What the recipe gives it.
    pub(crate) given: Option<Term>,
    /// The one in force, which may be a sketch's suggestion or follow other values.
    pub(crate) default: Term,
}

impl Parameter {
    /// Its name, such as `twist`.
    pub fn name(&self) -> &str {
        &self.declaration.name
    }

    /// The name of its layer, if the recipe has several and it is not for the whole picture.
    pub fn layer(&self) -> Option<&str> {
        self.layer.as_ref()?.1.as_deref()
    }

    /// What to call it in [`Recipe::set`](crate::Recipe::set), such as `twist` or `heart.twist`.
    pub fn address(&self) -> String {
        address(self.layer(), self.name())
    }

    /// Its value, as it would be typed.
    pub fn value(&self) -> &str {
        &self.term().text
    }

    /// What its value would be if the recipe left it alone.
    pub fn default(&self) -> &str {
        &self.default.text
    }

    /// A line that says what it does.
    pub fn help(&self) -> &'static str {
        self.declaration.help
    }

    /// What a slider should show, if it is a number. A value may lie outside.
    pub fn range(&self) -> Option<RangeInclusive<f64>> {
        if let Kind::Number { slider: [low, high], .. } = self.declaration.kind { Some(low..=high) } else { None }
    }

    /// Its options, if it is a choice.
    pub fn choices(&self) -> Option<&'static [&'static str]> {
        if let Kind::Choice(names) = self.declaration.kind { Some(names) } else { None }
    }

    /// Whether it acts on the whole picture, and not on one layer.
    pub fn is_for_the_picture(&self) -> bool {
        self.declaration.scope == Scope::Picture
    }

    pub(crate) fn term(&self) -> &Term {
        self.given.as_ref().unwrap_or(&self.default)
    }

    /// Its formula, if it changes with time.
    pub(crate) fn animation(&self) -> Option<&Formula> {
        self.term().value.animation()
    }

    /// Whether its sketch declared it.
    pub(crate) fn is_own(&self) -> bool {
        self.declaration.group == Group::Sketch
    }

    /// Whether it is one of the few that a panel shows first.
    #[cfg(any(feature = "window", target_family = "wasm"))]
    pub(crate) fn is_main(&self) -> bool {
        self.is_own() || super::shared::MAIN.iter().any(|main| self.is(main))
    }

    /// Whether it is some shared parameter.
    pub(crate) fn is(&self, shared: &Declaration) -> bool {
        !self.is_own() && self.name() == shared.name
    }
}
