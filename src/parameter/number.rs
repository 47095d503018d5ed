//! A number that may change with time.

use std::sync::Arc;

use super::declaration::{Declaration, Kind};
use crate::error::{Error, Result, did_you_mean};
use crate::formula::{Formula, Moment};

/// A constant that has been checked, or a formula of time that is checked at each moment.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Number {
    Constant(f64),
    Animated(Arc<(Formula, Declaration)>),
}

impl Number {
    pub const ZERO: Self = Self::Constant(0.0);

    pub fn parse(text: &str, declaration: &Declaration) -> Result<Self> {
        let formula = Formula::parse(text)?;
        match formula.is_animated() {
            true => Ok(Self::Animated(Arc::new((formula, declaration.clone())))),
            false => evaluate(&formula, &declaration.kind, &Moment::default()).map(Self::Constant),
        }
    }

    /// The mistake in a text that has a value only because `max` or a condition passes over a letter with none.
    pub fn stray_letter_in(text: &str) -> Option<Error> {
        let formula = Formula::parse(text).ok().filter(|it| it.equations.iter().any(|it| !it.names.is_empty()))?;
        Some(Error::usage(format!("a part of this has no value{}", stray_letters(&formula))))
    }

    /// Its value at a moment, if that can work.
    pub fn at(&self, moment: &Moment) -> Result<f64> {
        match self {
            Self::Constant(value) => Ok(*value),
            Self::Animated(animation) => {
                let (formula, declaration) = &**animation;
                evaluate(formula, &declaration.kind, moment).map_err(|error| declaration.blame(formula.text(), error))
            }
        }
    }

    /// Its value at a moment, whether or not that can work.
    pub fn unchecked_at(&self, moment: &Moment) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Animated(animation) => animation.0.value(moment),
        }
    }

    /// Its value, if that never changes.
    pub fn constant(&self) -> Option<f64> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }

    /// Its formula, if it changes with time.
    pub fn animation(&self) -> Option<&Formula> {
        if let Self::Animated(animation) = self { Some(&animation.0) } else { None }
    }
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        Self::Constant(value)
    }
}

fn evaluate(formula: &Formula, kind: &Kind, moment: &Moment) -> Result<f64> {
    let value = formula.checked_value(moment, f64::NAN)?;
    let Kind::Number { workable: [low, high], whole, .. } = *kind else { return Ok(value) };
    let rounded = if whole { value.round() } else { value };
    let when = || if formula.is_animated() { format!(" at {:.3} s", moment.time) } else { String::new() };
    if !value.is_finite() {
        Err(Error::usage(format!("this is not a finite number{}{}", when(), stray_letters(formula))))
    } else if !(low..=high).contains(&rounded) {
        Err(Error::usage(format!("it is {value}{}, and only {low} to {high} can work", when())))
    } else if !formula.is_animated() && (rounded - value).abs() > 1e-6 {
        Err(Error::usage("it must be a whole number"))
    } else {
        Ok(rounded)
    }
}

/// What to say about letters in a formula that has nothing for them to stand for.
fn stray_letters(formula: &Formula) -> String {
    const CLOCKS: [&str; 8] = ["phase", "time", "beat", "level", "bass", "mid", "treble", "onset"];
    let is_stray = |word: &&str| Formula::parse(word).is_ok_and(|word| !word.equations[0].is_uniform());
    match formula.text().split(|character: char| !character.is_alphabetic()).find(is_stray) {
        None => String::new(),
        Some("random") => ": `random` belongs to the points of a curve, and `noise` wanders with time".into(),
        Some("t") => ": `t` belongs to a curve, and the clock is `time` or `phase`".into(),
        Some(word) => format!(": `{word}` means nothing here{}", did_you_mean(word, CLOCKS)),
    }
}
