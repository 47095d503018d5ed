//! The language of typed curves and of every numeric parameter: `2cos(t) + cos(2t)`, `24pi`, `200 + 1500 bass`.
//!
//! Text is cut into tokens, the tokens are parsed into trees, and those are compiled to a list of steps. The language
//! takes what people paste from textbooks, Desmos, Mathematica and programs, and refuses what two readers would read
//! in two ways. Its functions come from `libm`, so a value is the same to the last bit on every platform.

mod boilerplate;
mod compile;
mod easing;
mod equation;
mod function;
mod keys;
mod list;
mod looping;
mod mistake;
mod moment;
mod names;
mod parse;
mod scan;
#[cfg(test)]
mod tests;
mod token;
mod tree;

use std::sync::Arc;

use self::compile::Compiler;
pub(crate) use self::equation::{Binding, Bindings, Domain, Equation};
pub(crate) use self::function::Function;
#[cfg(feature = "window")]
pub(crate) use self::keys::{Key, keys_call};
pub(crate) use self::keys::{KeyTime, Keys, check_order};
pub(crate) use self::list::split_list;
#[cfg(target_family = "wasm")]
pub(crate) use self::mistake::excerpt_in;
pub(crate) use self::moment::Moment;
pub(crate) use self::names::{spelt_out, subscripted};
use self::scan::Scanner;
use self::tree::{Input, Node};
use crate::error::Result;

/// The terms that the sums in a number may come to.
const SUMMED: usize = 5000;

/// A parsed formula, or a definition of several. Two are equal when their texts are.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    text: Box<str>,
    is_definition: bool,
    /// A plain formula is one, with no name.
    pub equations: Vec<Arc<Equation>>,
    pub domains: Vec<Domain>,
    inputs: Vec<Input>,
    /// For each `keys` in it.
    pub key_times: Vec<Vec<KeyTime>>,
    /// Runs of letters that were read as words, which they are not if each letter has a value.
    words: Vec<String>,
    /// How many terms its value may take.
    pub size: usize,
}

impl Formula {
    /// Reads `text`, or points at the place where it is wrong or ambiguous.
    pub fn parse(text: &str) -> Result<Self> {
        Self::read_alone(text, false)
    }

    /// The same for any number of equations, with tuples and domains.
    pub fn parse_definition(text: &str) -> Result<Self> {
        Self::read_alone(text, true)
    }

    /// What it means once it is known which names have values: `sum` may be s·u·m, and `θ(t)` a product.
    pub fn among(self: &Arc<Self>, has_value: &dyn Fn(&str) -> bool) -> Result<Arc<Self>> {
        let is_product = |word: &String| word.chars().all(|letter| has_value(&letter.to_string()));
        match self.words.iter().any(is_product) {
            true => Self::read(&self.text, self.is_definition, has_value).map(Arc::new),
            false => Ok(self.clone()),
        }
    }

    /// If it makes sense only as letters, the empty word has it read again.
    fn read_alone(text: &str, is_definition: bool) -> Result<Self> {
        Self::read(text, is_definition, &|_| false).or_else(|error| {
            let letters = Self::read(text, is_definition, &|_| true).map_err(|_| error)?;
            Ok(Self { words: vec![String::new()], ..letters })
        })
    }

    fn read(text: &str, is_definition: bool, has_value: &dyn Fn(&str) -> bool) -> Result<Self> {
        let mut scanner = Scanner::new(is_definition, has_value);
        let (equations, domains) = parse::parse(text, &mut scanner).map_err(|mistake| mistake.shown_in(text))?;
        let (mut inputs, mut key_times, mut size) = (Vec::new(), Vec::new(), 2 * text.len());
        for equation in equations.iter().chain(domains.iter().flat_map(|domain| &domain.ends)) {
            equation.body.visit(&mut Vec::new(), &mut |node, _| match node {
                Node::Input(input) if !inputs.contains(input) => inputs.push(*input),
                Node::Keys(keys) => key_times.push(keys.times().collect()),
                Node::Series(..) => size = size.max(SUMMED),
                _ => {}
            });
        }
        Ok(Self { text: text.into(), is_definition, equations, domains, inputs, key_times, words: scanner.words, size })
    }

    /// The names that its equations leave free.
    #[cfg(any(test, feature = "window", target_family = "wasm"))]
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.equations.iter().flat_map(|equation| &equation.names).map(String::as_str)
    }

    /// Whether the value depends on the moment.
    pub fn is_animated(&self) -> bool {
        !self.inputs.is_empty() || !self.key_times.is_empty()
    }

    /// Whether the value depends on the sound.
    pub fn uses_sound(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input, Input::Sound(_)))
    }

    /// Whether the value follows a clock that runs on from one loop to the next.
    pub fn uses_seconds(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input, Input::Time | Input::Beat))
    }

    /// As it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The value at `moment`, with NaN for each free name.
    pub fn value(&self, moment: &Moment) -> f64 {
        self.value_with(moment, f64::NAN)
    }

    /// The same with another value for each free name. That of several equations is their sum.
    pub fn value_with(&self, moment: &Moment, unknown: f64) -> f64 {
        self.checked_value(moment, unknown).unwrap_or(f64::NAN)
    }

    /// The same, or why it cannot be worked out.
    pub fn checked_value(&self, moment: &Moment, unknown: f64) -> Result<f64> {
        self.equations.iter().map(|equation| Compiler::new(moment, unknown, self.size).value(&equation.body)).sum()
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}
