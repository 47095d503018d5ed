//! Curves whose formulas the user types.

use super::closure::Period;
use super::{Scene, curve, polar};
use crate::error::Error;
use crate::recipe::formula::Formula;
use crate::recipe::{Kind, Moment, Params};

/// Moments at which a morphing curve is tried, to find where it closes.
const FORMS: u32 = 24;

/// A value, and its formula if that changes with time.
type Animated = (f64, Option<Formula>);

/// The curve that the parameters `x` and `y`, or a polar `r`, describe, with an optional `z`.
///
/// Any other letter in them becomes a parameter. `example` is the default for `r`.
pub fn typed_curve(p: &mut Params, example: &str) -> Scene {
    let read = |p: &mut Params, name: &'static str, default: &str, help| {
        let declaration = p.own(name, Kind::Formula, default, help);
        p.formula(&declaration)
    };
    let x = read(p, "x", "", "x as a formula of t");
    let y = read(p, "y", "", "y as a formula of t");
    let z = read(p, "z", "", "z as a formula of t; empty for a flat curve");
    let is_polar = x.is_none() && y.is_none();
    let r = if is_polar { read(p, "r", example, "The radius at the angle t, when x and y are empty") } else { None };
    if r.is_none() && (x.is_none() || y.is_none()) {
        p.fail(Error::usage("a curve needs both `x` and `y`, as in x=t y=t^2, or `r` alone"));
    }
    let formulas = [x, y, z, r];
    let mut letters = Vec::new();
    for letter in formulas.iter().flatten().flat_map(Formula::letters) {
        if !letters.contains(&letter) {
            letters.push(letter);
        }
    }
    let variable = ['t', 'θ', 'j', 'φ'].into_iter().find(|letter| letters.contains(letter)).unwrap_or('t');
    letters.retain(|&letter| letter != variable);
    let letters: Vec<_> = letters.into_iter().map(|letter| (letter, value_of(p, letter, is_polar))).collect();
    let is_animated =
        formulas.iter().flatten().any(Formula::is_animated) || letters.iter().any(|(_, value)| value.1.is_some());

    let at_moment = |moment: Moment| {
        let value = |(fixed, formula): &Animated| formula.as_ref().map_or(*fixed, |formula| formula.value(&moment));
        let values: Vec<_> = letters.iter().map(|(letter, animated)| (*letter, value(animated))).collect();
        let functions = formulas.each_ref().map(|formula| Some(formula.as_ref()?.bind(&moment, variable, &values)));
        move |t| {
            let [x, y, z, r] =
                functions.each_ref().map(|function| function.as_ref().map_or(0.0, |function| function.at(t)));
            if is_polar { polar(r, t).extend(z) } else { (x, y, z).into() }
        }
    };

    let mut bound = |name, default: &str, help| {
        let declaration = p.own(name, number(100.0), default, help);
        p.animated_number(&declaration)
    };
    let from = bound("from", "0", "Where t starts");
    // The range must not change as the curve morphs, so it has to close in all of some forms that stand for the rest.
    let moments = (1..=if is_animated { FORMS } else { 1 }).map(Moment::arbitrary);
    let end = match Period::of(moments.map(at_moment), from.0).filter(|_| from.1.is_none()) {
        Some(period) if from.0 == 0.0 => period.to_string(),
        Some(period) => format!("{} + {period}", from.0),
        None => "2pi".into(),
    };
    let to = bound("to", &end, "Where t ends; unless set, where the curve closes, or else at 2pi");
    if from == to && from.1.is_none() {
        p.fail(Error::usage("`from` and `to` are the same, so there is no curve between them"));
    }
    curve(from.0..to.0, at_moment(p.moment()))
}

fn value_of(p: &mut Params, letter: char, is_polar: bool) -> Animated {
    let name = letter.to_string();
    if "xyz".contains(letter) || (is_polar && letter == 'r') {
        p.fail(Error::usage(format!("`{letter}` is a coordinate, so a formula cannot use it: the variable is `t`")));
        return (f64::NAN, None);
    }
    if !p.is_set(&name) {
        p.fail(Error::usage(format!(
            "the formula uses `{letter}`, which has no value: add {letter}=1, say, or write `t` if it is the variable"
        )));
    }
    let declaration = p.own(&name, number(10.0), "", "A letter of the formula");
    p.animated_number(&declaration)
}

fn number(reach: f64) -> Kind {
    Kind::Number { slider: [-reach, reach], workable: [-1e15, 1e15], whole: false }
}
