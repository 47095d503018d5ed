//! The vocabulary: every constant, clock and function that a formula can name.

use std::f64::consts::{E, FRAC_PI_2, PI, SQRT_2, TAU};
use std::ops::RangeInclusive;

use super::looping::{self, mix, smoothstep};
use super::tree::{Arguments, Binary, Input, Operator, Unary};

/// What a word stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Constant(f64),
    Input(Input),
    Function(Rule),
    /// A free name.
    Letter(&'static str),
    Keyword(Keyword),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keyword {
    And,
    Or,
    If,
    Else,
    For,
    In,
    From,
    To,
    Random,
    /// Python's, whose end is left out.
    Range,
    /// NumPy's `linspace` and `arange`.
    Steps,
}

/// How a function treats its arguments.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    One(Unary),
    Two(Binary),
    OneOrTwo(Unary, Binary),
    /// Two or more, combined from left to right.
    Many(Binary),
    Three(fn(Arguments) -> f64),
    /// 1 from 0 on, and 0 below that.
    UnitStep,
    /// A condition and two values.
    Choice,
    Series(Operator),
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
            Self::One(_) | Self::UnitStep => 1..=1,
            Self::Two(_) => 2..=2,
            Self::OneOrTwo(..) => 1..=2,
            Self::Many(_) => 2..=usize::MAX,
            Self::Three(_) | Self::Choice => 3..=3,
            Self::Series(_) => 4..=4,
            Self::Looping { defaults, .. } => 2..=2 + defaults.len(),
        }
    }
}

pub(super) const DEGREE: f64 = PI / 180.0;

/// These and the functions are words wherever they stand: `sint` is sin t.
const VALUES: &[(&[&str], Meaning)] = &[
    (&["pi", "π", "Pi", "PI"], Meaning::Constant(PI)),
    (&["tau", "τ", "TAU", "TWO_PI"], Meaning::Constant(TAU)),
    (&["e"], Meaning::Constant(E)),
    (&["theta", "ϑ"], Meaning::Letter("θ")),
    (&["phi", "ϕ"], Meaning::Letter("φ")),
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
    (&["sin"], Rule::One(libm::sin)),
    (&["cos"], Rule::One(libm::cos)),
    (&["tan"], Rule::One(libm::tan)),
    (&["sec"], Rule::One(|x| libm::cos(x).recip())),
    (&["csc", "cosec"], Rule::One(|x| libm::sin(x).recip())),
    (&["cot"], Rule::One(|x| libm::tan(x).recip())),
    (&["asin", "arcsin"], Rule::One(libm::asin)),
    (&["acos", "arccos"], Rule::One(libm::acos)),
    (&["atan", "arctan"], Rule::OneOrTwo(libm::atan, libm::atan2)),
    (&["sinh"], Rule::One(libm::sinh)),
    (&["cosh"], Rule::One(libm::cosh)),
    (&["tanh"], Rule::One(libm::tanh)),
    (&["sech"], Rule::One(|x| libm::cosh(x).recip())),
    (&["csch"], Rule::One(|x| libm::sinh(x).recip())),
    (&["coth"], Rule::One(|x| libm::tanh(x).recip())),
    (&["asinh", "arcsinh"], Rule::One(libm::asinh)),
    (&["acosh", "arccosh"], Rule::One(libm::acosh)),
    (&["atanh", "arctanh"], Rule::One(libm::atanh)),
    (&["exp"], Rule::One(libm::exp)),
    (&["ln", "log"], Rule::OneOrTwo(libm::log, logarithm)),
    (&["log2"], Rule::One(libm::log2)),
    (&["log10"], Rule::One(libm::log10)),
    (&["sqrt"], Rule::One(f64::sqrt)),
    (&["cbrt"], Rule::One(libm::cbrt)),
    (&["abs"], Rule::One(f64::abs)),
    (&["sign", "sgn"], Rule::One(|x| if x == 0.0 { x } else { x.signum() })),
    (&["floor"], Rule::One(f64::floor)),
    (&["ceil"], Rule::One(f64::ceil)),
    (&["round"], Rule::One(f64::round)),
    (&["trunc", "fix"], Rule::One(f64::trunc)),
    (&["fract"], Rule::One(|x| x - x.floor())),
    (&["atan2"], Rule::Two(libm::atan2)),
    (&["pow"], Rule::Two(power)),
    (&["mod"], Rule::Two(|x, y| x - y * (x / y).floor())),
    (&["step"], Rule::Two(|edge, x| f64::from(x >= edge))),
    (&["min"], Rule::Many(f64::min)),
    (&["max"], Rule::Many(f64::max)),
    (&["hypot"], Rule::Many(libm::hypot)),
    (&["clamp"], Rule::Three(clamp)),
    (&["mix", "lerp"], Rule::Three(|[a, b, share, ..]| mix(a, b, share))),
    (&["smoothstep"], Rule::Three(|[from, to, x, ..]| smoothstep(from, to, x))),
    (&["wave"], Rule::Looping { clock: Input::Phase, motion: looping::wave, defaults: &[1.0] }),
    (&["noise"], Rule::Looping { clock: Input::Phase, motion: looping::noise, defaults: &[3.0, 0.0] }),
    (&["pulse"], Rule::Looping { clock: Input::Beat, motion: looping::pulse, defaults: &[1.0] }),
];

/// These count only as whole words, and give way where each of their letters has a value.
const WORDS: &[(&[&str], Meaning)] = &[
    (&["M_PI"], Meaning::Constant(PI)),
    (&["HALF_PI"], Meaning::Constant(FRAC_PI_2)),
    (&["SQRT2"], Meaning::Constant(SQRT_2)),
    (&["Degree", "deg"], Meaning::Constant(DEGREE)),
    (&["arctan2"], Meaning::Function(Rule::Two(libm::atan2))),
    // Mathematica has these two the other way round.
    (&["ArcTan"], Meaning::Function(Rule::OneOrTwo(libm::atan, |x, y| libm::atan2(y, x)))),
    (&["Log"], Meaning::Function(Rule::OneOrTwo(libm::log, |base, x| logarithm(x, base)))),
    (&["fabs", "absolute"], Meaning::Function(Rule::One(f64::abs))),
    (&["Ceiling"], Meaning::Function(Rule::One(f64::ceil))),
    (&["CubeRoot"], Meaning::Function(Rule::One(libm::cbrt))),
    (&["square", "sq"], Meaning::Function(Rule::One(|x| x * x))),
    (&["inversesqrt"], Meaning::Function(Rule::One(|x| x.sqrt().recip()))),
    (&["exp2"], Meaning::Function(Rule::One(libm::exp2))),
    (&["radians", "deg2rad"], Meaning::Function(Rule::One(|x| x * DEGREE))),
    (&["degrees", "rad2deg"], Meaning::Function(Rule::One(|x| x / DEGREE))),
    (&["power"], Meaning::Function(Rule::Two(power))),
    (&["fmod"], Meaning::Function(Rule::Two(|x, y| x % y))),
    (&["copysign"], Meaning::Function(Rule::Two(f64::copysign))),
    (&["outer"], Meaning::Function(Rule::Two(|x, y| x * y))),
    (&["minimum"], Meaning::Function(Rule::Many(f64::min))),
    (&["maximum"], Meaning::Function(Rule::Many(f64::max))),
    (&["clip", "constrain"], Meaning::Function(Rule::Three(clamp))),
    (&["UnitStep", "HeavisideTheta"], Meaning::Function(Rule::UnitStep)),
    (&["where", "If"], Meaning::Function(Rule::Choice)),
    (&["sum"], Meaning::Function(Rule::Series(Operator::Add))),
    (&["prod", "product"], Meaning::Function(Rule::Series(Operator::Multiply))),
    (&["random", "rand", "uniform", "RandomReal"], Meaning::Keyword(Keyword::Random)),
    (&["range"], Meaning::Keyword(Keyword::Range)),
    (&["linspace", "arange"], Meaning::Keyword(Keyword::Steps)),
    (&["and"], Meaning::Keyword(Keyword::And)),
    (&["or"], Meaning::Keyword(Keyword::Or)),
    (&["if"], Meaning::Keyword(Keyword::If)),
    (&["else"], Meaning::Keyword(Keyword::Else)),
    (&["for"], Meaning::Keyword(Keyword::For)),
    (&["in"], Meaning::Keyword(Keyword::In)),
    (&["from"], Meaning::Keyword(Keyword::From)),
    (&["to"], Meaning::Keyword(Keyword::To)),
];

/// Each is a name of its own, which its letter stands for unless that has a value itself.
const GREEK: [(&str, &str); 15] = [
    ("alpha", "α"),
    ("beta", "β"),
    ("gamma", "γ"),
    ("delta", "δ"),
    ("epsilon", "ε"),
    ("eta", "η"),
    ("kappa", "κ"),
    ("lambda", "λ"),
    ("mu", "μ"),
    ("nu", "ν"),
    ("rho", "ρ"),
    ("sigma", "σ"),
    ("psi", "ψ"),
    ("omega", "ω"),
    ("varphi", "φ"),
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

/// The meaning of exactly this word. A function may have capitals, as Mathematica's do.
pub(super) fn exact(word: &str) -> Option<Meaning> {
    let as_written = |word: &str| {
        let whole = WORDS.iter().find(|(words, _)| words.contains(&word)).map(|(_, meaning)| *meaning);
        longest(word).filter(|(name, _)| *name == word).map(|(_, meaning)| meaning).or(whole)
    };
    let greek = || GREEK.iter().find(|(name, _)| *name == word).map(|(name, _)| Meaning::Letter(name));
    // `Asin` is A·sin, and `aSin` is a·Sin.
    let has_capitals = word.starts_with(char::is_uppercase)
        && word.get(1..).is_none_or(|rest| !matches!(as_written(rest), Some(Meaning::Function(_))));
    let lowered = || as_written(&word.to_lowercase()).filter(|it| has_capitals && matches!(it, Meaning::Function(_)));
    as_written(word).or_else(greek).or_else(lowered)
}

/// The letter of `\omega`.
pub(super) fn greek(word: &str) -> Option<&'static str> {
    GREEK.iter().find(|(name, _)| *name == word).map(|(_, letter)| *letter)
}

/// `omega` for `ω`, and the other way round.
pub(crate) fn spelt_out(name: &str) -> Option<&'static str> {
    GREEK.iter().find(|(_, letter)| *letter == name).map(|(word, _)| *word).or_else(|| greek(name))
}

/// The one spelling of a letter with a subscript: `a1` for `a_1` and `a_{1}`, and `R_s` for `R_{s}`.
pub(crate) fn subscripted(name: &str) -> Option<String> {
    let letter = name.chars().next().filter(|letter| letter.is_alphabetic())?;
    let rest = &name[letter.len_utf8()..];
    let low = rest.strip_prefix(['_', '-']).map(|low| low.trim_start_matches('{').trim_end_matches('}'));
    let digits: Option<String> = low.unwrap_or(rest).chars().map(digit).collect();
    match (digits, low) {
        (Some(digits), _) if !digits.is_empty() => Some(format!("{letter}{digits}")),
        (_, Some(low)) if !low.is_empty() && low.chars().all(char::is_alphanumeric) => Some(format!("{letter}_{low}")),
        _ => None,
    }
}

/// A digit, which may be lowered.
pub(super) fn digit(character: char) -> Option<char> {
    match character {
        '0'..='9' => Some(character),
        '₀'..='₉' => char::from_digit(character as u32 - '₀' as u32, 10),
        _ => None,
    }
}

pub(super) fn functions() -> impl DoubleEndedIterator<Item = &'static str> {
    FUNCTIONS.iter().flat_map(|(names, _)| names.iter().copied())
}

pub(super) fn logarithm(x: f64, base: f64) -> f64 {
    libm::log2(x) / libm::log2(base)
}

fn clamp([x, low, high, ..]: Arguments) -> f64 {
    if low <= high { x.clamp(low, high) } else { f64::NAN }
}

/// A negative number has a real root where the exponent is a fraction with an odd denominator, as in t^(2/3).
pub(super) fn power(base: f64, exponent: f64) -> f64 {
    // A small whole power is a few multiplications. `powi` may make other ones on another platform.
    let whole = exponent as i32;
    if exponent.abs() <= 16.0 && f64::from(whole) == exponent {
        let (mut product, mut square, mut bits) = (1.0, base, whole.unsigned_abs());
        while bits != 0 {
            (product, square, bits) =
                (if bits & 1 == 1 { product * square } else { product }, square * square, bits >> 1);
        }
        return if whole < 0 { product.recip() } else { product };
    }
    if base == E {
        return libm::exp(exponent);
    }
    if base >= 0.0 || exponent.fract() == 0.0 {
        return libm::pow(base, exponent);
    }
    let mut numerators = (3..100).step_by(2).map(|denominator| exponent * f64::from(denominator));
    match numerators.find(|numerator| (numerator - numerator.round()).abs() < 1e-12).map(f64::round) {
        Some(numerator) => libm::pow(-base, exponent) * if numerator % 2.0 == 0.0 { 1.0 } else { -1.0 },
        None => f64::NAN,
    }
}
