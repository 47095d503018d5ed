//! The vocabulary: every constant, clock and function that a formula can name.

use std::f64::consts::{E, PI, TAU};
use std::ops::RangeInclusive;

use super::looping::{self, mix, smoothstep};
use super::tree::{Arguments, Binary, Input, Unary};

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Constant(f64),
    Input(Input),
    Function(Rule),
}

/// How a function treats its arguments.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    One(Unary),
    Two(Binary),
    /// Two or more, combined from left to right.
    Many(Binary),
    Three(fn(Arguments) -> f64),
    /// A function of the `clock`, `a` and `b`, then of optional arguments with these `defaults`.
    Looping {
        clock: Input,
        motion: fn(Arguments) -> f64,
        defaults: &'static [f64],
    },
}

impl Rule {
    /// How many arguments it takes.
    pub fn arity(self) -> RangeInclusive<usize> {
        match self {
            Self::One(_) => 1..=1,
            Self::Two(_) => 2..=2,
            Self::Many(_) => 2..=usize::MAX,
            Self::Three(_) => 3..=3,
            Self::Looping { defaults, .. } => 2..=2 + defaults.len(),
        }
    }
}

const VALUES: &[(&[&str], Meaning)] = &[
    (&["pi", "π", "Pi", "PI"], Meaning::Constant(PI)),
    (&["tau", "τ", "TAU", "TWO_PI"], Meaning::Constant(TAU)),
    (&["e"], Meaning::Constant(E)),
    (&["theta", "ϑ"], Meaning::Input(Input::Letter('θ'))),
    (&["phi", "ϕ"], Meaning::Input(Input::Letter('φ'))),
    (&["phase"], Meaning::Input(Input::Phase)),
    (&["time"], Meaning::Input(Input::Time)),
    (&["beat"], Meaning::Input(Input::Beat)),
    (&["level"], Meaning::Input(Input::Sound(0))),
    (&["bass"], Meaning::Input(Input::Sound(1))),
    (&["mid"], Meaning::Input(Input::Sound(2))),
    (&["treble"], Meaning::Input(Input::Sound(3))),
    (&["onset"], Meaning::Input(Input::Sound(4))),
];

const FUNCTIONS: &[(&[&str], Rule)] = &[
    (&["sin"], Rule::One(f64::sin)),
    (&["cos"], Rule::One(f64::cos)),
    (&["tan"], Rule::One(f64::tan)),
    (&["sec"], Rule::One(|x| x.cos().recip())),
    (&["csc", "cosec"], Rule::One(|x| x.sin().recip())),
    (&["cot"], Rule::One(|x| x.tan().recip())),
    (&["asin", "arcsin"], Rule::One(f64::asin)),
    (&["acos", "arccos"], Rule::One(f64::acos)),
    (&["atan", "arctan"], Rule::One(f64::atan)),
    (&["sinh"], Rule::One(f64::sinh)),
    (&["cosh"], Rule::One(f64::cosh)),
    (&["tanh"], Rule::One(f64::tanh)),
    (&["sech"], Rule::One(|x| x.cosh().recip())),
    (&["csch"], Rule::One(|x| x.sinh().recip())),
    (&["coth"], Rule::One(|x| x.tanh().recip())),
    (&["asinh", "arcsinh"], Rule::One(f64::asinh)),
    (&["acosh", "arccosh"], Rule::One(f64::acosh)),
    (&["atanh", "arctanh"], Rule::One(f64::atanh)),
    (&["exp"], Rule::One(f64::exp)),
    (&["ln", "log"], Rule::One(f64::ln)),
    (&["log2"], Rule::One(f64::log2)),
    (&["log10"], Rule::One(f64::log10)),
    (&["sqrt"], Rule::One(f64::sqrt)),
    (&["cbrt"], Rule::One(f64::cbrt)),
    (&["abs"], Rule::One(f64::abs)),
    (&["sign", "sgn"], Rule::One(|x| if x == 0.0 { x } else { x.signum() })),
    (&["floor"], Rule::One(f64::floor)),
    (&["ceil"], Rule::One(f64::ceil)),
    (&["round"], Rule::One(f64::round)),
    (&["trunc"], Rule::One(f64::trunc)),
    (&["fract"], Rule::One(|x| x - x.floor())),
    (&["atan2"], Rule::Two(f64::atan2)),
    (&["pow"], Rule::Two(power)),
    (&["mod"], Rule::Two(|x, y| x - y * (x / y).floor())),
    (&["step"], Rule::Two(|edge, x| f64::from(x >= edge))),
    (&["min"], Rule::Many(f64::min)),
    (&["max"], Rule::Many(f64::max)),
    (&["hypot"], Rule::Many(f64::hypot)),
    (&["clamp"], Rule::Three(|[x, low, high, ..]| if low <= high { x.clamp(low, high) } else { f64::NAN })),
    (&["mix", "lerp"], Rule::Three(|[a, b, share, ..]| mix(a, b, share))),
    (&["smoothstep"], Rule::Three(|[from, to, x, ..]| smoothstep(from, to, x))),
    (&["wave"], Rule::Looping { clock: Input::Phase, motion: looping::wave, defaults: &[1.0] }),
    (&["noise"], Rule::Looping { clock: Input::Phase, motion: looping::noise, defaults: &[3.0, 0.0] }),
    (&["pulse"], Rule::Looping { clock: Input::Beat, motion: looping::pulse, defaults: &[1.0] }),
];

/// The longest name that `text` starts with, and its meaning.
pub(super) fn longest(text: &str) -> Option<(&'static str, Meaning)> {
    let functions = FUNCTIONS.iter().map(|&(names, rule)| (names, Meaning::Function(rule)));
    functions
        .chain(VALUES.iter().copied())
        .flat_map(|(names, meaning)| names.iter().map(move |&name| (name, meaning)))
        .filter(|(name, _)| text.starts_with(name))
        .max_by_key(|(name, _)| name.len())
}

/// The meaning of exactly this word.
pub(super) fn exact(word: &str) -> Option<Meaning> {
    longest(word).filter(|(name, _)| *name == word).map(|(_, meaning)| meaning)
}

pub(super) fn functions() -> impl DoubleEndedIterator<Item = &'static str> {
    FUNCTIONS.iter().flat_map(|(names, _)| names.iter().copied())
}

/// A negative number has a real root where the exponent is a fraction with an odd denominator, as in t^(2/3).
pub(super) fn power(base: f64, exponent: f64) -> f64 {
    // A small whole power is a few multiplications, which is much quicker than `powf`.
    let whole = exponent as i32;
    if exponent.abs() <= 16.0 && f64::from(whole) == exponent {
        return base.powi(whole);
    }
    if base >= 0.0 || exponent.fract() == 0.0 {
        return base.powf(exponent);
    }
    let mut numerators = (3..100).step_by(2).map(|denominator| exponent * f64::from(denominator));
    match numerators.find(|numerator| (numerator - numerator.round()).abs() < 1e-12).map(f64::round) {
        Some(numerator) => (-base).powf(exponent) * if numerator % 2.0 == 0.0 { 1.0 } else { -1.0 },
        None => f64::NAN,
    }
}
