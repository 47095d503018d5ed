//! Curves whose formulas the user types.

use std::sync::Arc;

use super::curve_period::CurvePeriod;
use super::params::{Params, declare};
use crate::error::Error;
use crate::formula::{Formula, Moment};
use crate::parameter::{Kind, Number, Term, Value};
use crate::scene::{Scene, curve, polar};

/// Moments at which a morphing curve is tried, to find where it closes.
const FORMS: u32 = 24;

/// The curve that the parameters `x` and `y`, or a polar `r`, describe, with an optional `z`.
///
/// Any other letter in them becomes a parameter. `example` is the default for `r`.
pub fn typed_curve(p: &mut Params, example: &str) -> Scene {
    let x = formula(p, "x", "", "x as a formula of t");
    let y = formula(p, "y", "", "y as a formula of t");
    let z = formula(p, "z", "", "z as a formula of t; empty for a flat curve");
    let is_polar = x.is_none() && y.is_none();
    let r = if is_polar { formula(p, "r", example, "The radius at the angle t, when x and y are empty") } else { None };
    if r.is_none() && (x.is_none() || y.is_none()) {
        p.fail(Error::usage("a curve needs both `x` and `y`, as in x=t y=t^2, or `r` alone"));
    }

    let formulas = [x, y, z, r];
    let mut letters = Vec::new();
    for letter in formulas.iter().flatten().flat_map(|formula| formula.letters()) {
        if !letters.contains(&letter) {
            letters.push(letter);
        }
    }
    let variable = ['t', 'θ', 'j', 'φ'].into_iter().find(|letter| letters.contains(letter)).unwrap_or('t');
    letters.retain(|&letter| letter != variable);
    let letters: Vec<_> = letters.into_iter().map(|letter| (letter, value_of(p, letter, is_polar))).collect();
    let is_animated = formulas.iter().flatten().any(|formula| formula.is_animated())
        || letters.iter().any(|(_, value)| value.animation().is_some());

    let at_moment = |moment: Moment| {
        let values: Vec<_> = letters.iter().map(|(letter, value)| (*letter, value.unchecked_at(&moment))).collect();
        let functions = formulas.each_ref().map(|formula| Some(formula.as_ref()?.bind(&moment, variable, &values)));
        move |t| {
            let [x, y, z, r] =
                functions.each_ref().map(|function| function.as_ref().map_or(0.0, |function| function.at(t)));
            if is_polar { polar(r, t).extend(z) } else { (x, y, z).into() }
        }
    };

    let from = p.own("from", number(100.0), Number::ZERO, "Where t starts");
    let start = p.evaluate(&from).unwrap_or_default();
    // The range must not change as the curve morphs, so it has to close in all of some forms that stand for the rest.
    let moments = (1..=if is_animated { FORMS } else { 1 }).map(Moment::arbitrary);
    let (text, end) = match CurvePeriod::of(moments.map(at_moment), start).filter(|_| from.animation().is_none()) {
        Some(period) if start == 0.0 => (period.to_string(), period.value()),
        Some(period) => (format!("{start} + {period}"), start + period.value()),
        None => ("2pi".into(), std::f64::consts::TAU),
    };
    let declaration = declare("to", number(100.0), "Where t ends; unless set, where the curve closes, or else at 2pi");
    let to = p.own_with(declaration, Term { text, value: Value::Number(end.into()) }).unwrap_or(end.into());
    if from == to && from.animation().is_none() {
        p.fail(Error::usage("`from` and `to` are the same, so there is no curve between them"));
    }
    curve(start..p.evaluate(&to).unwrap_or(end), at_moment(p.moment))
}

fn formula(p: &mut Params, name: &str, default: &str, help: &'static str) -> Option<Arc<Formula>> {
    let declaration = declare(name, Kind::Formula, help);
    let default = p.reported(p.resolver.parse(default, &declaration))?;
    p.own_with(declaration, default).flatten()
}

fn value_of(p: &mut Params, letter: char, is_polar: bool) -> Number {
    let (name, unknown) = (letter.to_string(), Number::from(f64::NAN));
    if "xyz".contains(letter) || (is_polar && letter == 'r') {
        p.fail(Error::usage(format!("`{letter}` is a coordinate, so a formula cannot use it: the variable is `t`")));
        return unknown;
    }
    if p.resolver.values.get(&name).is_none_or(|text| text.trim().is_empty()) {
        p.fail(Error::usage(format!(
            "the formula uses `{letter}`, which has no value: add {letter}=1, say, or write `t` if it is the variable"
        )));
    }
    let no_default = Term { text: String::new(), value: Value::Number(unknown.clone()) };
    let value = p.own_with(declare(&name, number(10.0), "A letter of the formula"), no_default);
    value.filter(|value| p.evaluate(value).is_some()).unwrap_or(unknown)
}

fn number(reach: f64) -> Kind {
    Kind::Number { slider: [-reach, reach], workable: [-1e15, 1e15], whole: false }
}
