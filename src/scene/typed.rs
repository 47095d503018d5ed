//! Curves whose formulas the user types.

use super::{Scene, curve, polar};
use crate::error::Error;
use crate::recipe::formula::Formula;
use crate::recipe::{Kind, Params};

/// The curve that the parameters `x` and `y`, or a polar `r`, describe, with an optional `z`.
///
/// Any other letter in them becomes a parameter. `example` is the default for `r`.
pub fn typed_curve(p: &mut Params, example: &str) -> Scene {
    let read = |p: &mut Params, name: &'static str, default: &str, help| {
        let declaration = p.own(name.into(), Kind::Formula, default, help);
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
    let [from, to] = [("from", "0", "Where t starts"), ("to", "2pi", "Where t ends")].map(|(name, default, help)| {
        let declaration = p.own(name.into(), number(100.0), default, help);
        p.animated_number(&declaration)
    });
    if from == to && from.1.is_none() {
        p.fail(Error::usage("`from` and `to` are the same, so there is no curve between them"));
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
    let values: Vec<_> = letters.into_iter().map(|letter| (letter, value_of(p, letter, is_polar))).collect();

    let moment = p.moment();
    let functions = formulas.map(|formula| Some(formula?.bind(&moment, variable, &values)));
    curve(from.0..to.0, move |t| {
        let [x, y, z, r] =
            functions.each_ref().map(|function| function.as_ref().map_or(0.0, |function| function.at(t)));
        if is_polar { polar(r, t).extend(z) } else { (x, y, z).into() }
    })
}

fn value_of(p: &mut Params, letter: char, is_polar: bool) -> f64 {
    let name = letter.to_string();
    if "xyz".contains(letter) || (is_polar && letter == 'r') {
        p.fail(Error::usage(format!("`{letter}` is a coordinate, so a formula cannot use it: the variable is `t`")));
        return f64::NAN;
    }
    if !p.is_set(&name) {
        p.fail(Error::usage(format!(
            "the formula uses `{letter}`, which has no value: add {letter}=1, say, or write `t` if it is the variable"
        )));
    }
    let declaration = p.own(name.into(), number(10.0), "", "A letter of the formula");
    p.number(&declaration)
}

fn number(reach: f64) -> Kind {
    Kind::Number { slider: [-reach, reach], workable: [-1e15, 1e15], whole: false }
}
