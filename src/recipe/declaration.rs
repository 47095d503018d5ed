//! What is known about a parameter before it has a value.

use std::borrow::Cow;

use super::formula::Formula;
use super::{Background, Moment, Palette, Period};
use crate::error::{Error, Result, did_you_mean};

/// One parameter. The command line, the preset key, the slider and the reference page all come from this.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declaration {
    pub name: Cow<'static, str>,
    pub group: Group,
    pub kind: Kind,
    pub default: Cow<'static, str>,
    pub help: &'static str,
}

/// The heading under which a parameter is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Group {
    Sketch,
    Shape,
    Look,
    Motion,
    Camera,
    Light,
}

/// The type of a parameter's value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A value may leave `slider`, but not `workable`.
    Number {
        slider: [f64; 2],
        workable: [f64; 2],
        whole: bool,
    },
    Flag,
    Choice(&'static [&'static str]),
    Background,
    Palette,
    /// A function of a curve's variable; empty when there is none.
    Formula,
    Period,
    /// A path; empty when there is none.
    File,
    /// Some of a table's columns; empty when none is chosen.
    Columns,
}

impl Kind {
    /// The kind in a few words, as the user would type its values.
    pub fn describe(&self) -> String {
        match self {
            Self::Number { slider: [low, high], .. } => format!("{low} to {high}"),
            Self::Flag => "true, false".into(),
            Self::Choice(names) => names.join(", "),
            Self::Background => "a colour".into(),
            Self::Palette => "a palette".into(),
            Self::Formula => "a formula".into(),
            Self::Period => "seconds or beats".into(),
            Self::File => "a file".into(),
            Self::Columns => "two or three columns".into(),
        }
    }
}

impl Declaration {
    /// Whether `text` could be this parameter's value at the start.
    pub fn check(&self, text: &str) -> Result<()> {
        match self.kind {
            Kind::Number { .. } => self.evaluate(&Formula::parse(text)?, &Moment::default()).map(drop),
            Kind::Flag => parse_flag(text).map(drop),
            Kind::Choice(names) => parse_choice(text, names).map(drop),
            Kind::Background => text.parse::<Background>().map(drop),
            Kind::Palette => text.parse::<Palette>().map(drop),
            Kind::Period => text.parse::<Period>().map(drop),
            Kind::Formula => Formula::parse(text).map(drop),
            Kind::File | Kind::Columns => Ok(()),
        }
    }

    /// A number's value at a moment, if it can work.
    pub fn evaluate(&self, formula: &Formula, moment: &Moment) -> Result<f64> {
        let value = formula.value(moment);
        let Kind::Number { workable: [low, high], whole, .. } = self.kind else { return Ok(value) };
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

    /// An error about `text`, with this parameter named in front.
    pub fn blame(&self, text: &str, error: Error) -> Error {
        match text.char_indices().nth(60) {
            Some((end, _)) => error.at(format_args!("{}={}…", self.name, &text[..end])),
            None => error.at(format_args!("{}={text}", self.name)),
        }
    }
}

/// What to say about letters in a formula that has nothing for them to stand for.
fn stray_letters(formula: &Formula) -> String {
    const CLOCKS: [&str; 8] = ["phase", "time", "beat", "level", "bass", "mid", "treble", "onset"];
    let is_stray = |word: &&str| Formula::parse(word).is_ok_and(|word| !word.letters().is_empty());
    match formula.text().split(|character: char| !character.is_alphabetic()).find(is_stray) {
        None => String::new(),
        Some("t") => ": `t` belongs to a curve, and the clock is `time` or `phase`".into(),
        Some(word) => format!(": `{word}` means nothing here{}", did_you_mean(word, CLOCKS)),
    }
}

pub(crate) fn parse_flag(text: &str) -> Result<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err(Error::usage("it must be `true` or `false`")),
    }
}

pub(super) fn parse_choice(text: &str, names: &[&str]) -> Result<usize> {
    names.iter().position(|name| name.eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
        Error::usage(format!("it must be one of {}{}", names.join(", "), did_you_mean(text, names.iter().copied())))
    })
}
