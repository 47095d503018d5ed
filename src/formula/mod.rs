//! The language of typed curves and of every numeric parameter: `2cos(t) + cos(2t)`, `24pi`, `200 + 1500 bass`.
//!
//! Text is cut into tokens, the tokens are parsed into a tree, and the tree is evaluated. The language takes what
//! people paste from textbooks, Desmos and JavaScript, and refuses what two readers would read in two ways.

mod looping;
mod mistake;
mod moment;
mod names;
mod parse;
#[cfg(test)]
mod tests;
mod token;
mod tree;

pub(crate) use self::moment::Moment;
use self::tree::{Input, Node};
use crate::error::Result;

/// A parsed formula. Two are equal when their texts are.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    text: Box<str>,
    root: Node,
    /// What the tree reads, in order of first use.
    inputs: Vec<Input>,
}

impl Formula {
    /// Reads `text`, or points at the place where it is wrong or ambiguous.
    pub fn parse(text: &str) -> Result<Self> {
        let (root, inputs) = parse::parse(text).map_err(|mistake| mistake.shown_in(text))?;
        Ok(Self { text: text.into(), root, inputs })
    }

    /// The free letters, in order of first use.
    pub fn letters(&self) -> Vec<char> {
        self.inputs.iter().filter_map(|input| input.letter()).collect()
    }

    /// Whether the value depends on the moment.
    pub fn is_animated(&self) -> bool {
        self.inputs.iter().any(|input| input.letter().is_none())
    }

    /// Whether the value depends on the sound.
    pub fn uses_sound(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input, Input::Sound(_)))
    }

    /// Whether the value at a given phase depends on the length of the loop.
    pub fn uses_seconds(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input, Input::Time | Input::Beat))
    }

    /// As it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The value at `moment`, with NaN for each free letter.
    pub fn value(&self, moment: &Moment) -> f64 {
        self.root.value(&|input| input.read(moment, &[]))
    }

    /// The formula as a function of `variable` alone. A letter that `letters` leaves out is NaN.
    pub fn bind(&self, moment: &Moment, variable: char, letters: &[(char, f64)]) -> Function {
        Function(self.root.folded(&|input| (input != Input::Letter(variable)).then(|| input.read(moment, letters))))
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// A formula with one variable left, and its constant parts already worked out.
#[derive(Clone, Debug)]
pub(crate) struct Function(Node);

impl Function {
    /// The value when the variable is `t`.
    pub fn at(&self, t: f64) -> f64 {
        self.0.value(&|_| t)
    }
}
