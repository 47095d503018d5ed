//! Finds the curve or the surface that some equations describe.

use std::sync::Arc;

use super::range::{self, Suggested};
use super::surface;
use super::system::System;
use crate::error::{Error, Result};
use crate::formula::{Domain, Equation};
use crate::parameter::Kind;
use crate::scene::{Scene, curve, curve_of};
use crate::sketch::params::Params;

/// The variable of a curve is the first of these that has no value. A surface has both of a pair.
const VARIABLES: [&str; 4] = ["t", "θ", "j", "φ"];
const PAIRS: [[&str; 2]; 3] = [["u", "v"], ["θ", "φ"], ["x", "y"]];

/// The equations that give a point, by their names.
enum Coordinates {
    /// Where x or y has none, it is the variable.
    Cartesian([Option<String>; 3]),
    Polar(String, Option<String>),
    /// One whose value is a pair or a triple.
    Vector(String),
}

/// The curve that the parameter `curve` defines, or that `x` and `y` or a polar `r` describe, with an optional `z`.
/// If they use `u` and `v`, it is a surface.
///
/// Any other letter in them becomes a parameter. `example` is the default for `r`.
pub fn typed_curve(p: &mut Params, example: &str) -> Scene {
    let scene = typed(p, example);
    p.reported(scene).unwrap_or_else(|| curve(0.0..1.0, |t| (t, t)))
}

fn typed(p: &mut Params, example: &str) -> Result<Scene> {
    let mut system = System::default();
    let definition = system.declare(p, "curve", Kind::Definition, "", "A whole definition, as you would paste it");
    system.declare(p, "x", Kind::Formula, "", "x as a formula of t");
    system.declare(p, "y", Kind::Formula, "", "y as a formula of t");
    system.declare(p, "z", Kind::Formula, "", "z as a formula of t; empty for a flat curve");
    let is_height = system.find("z").is_some_and(|z| z.names.iter().any(|name| name == "x"));
    if system.find("x").or(system.find("y")).or(system.find("")).is_none() && !is_height {
        let default = if definition.is_some() { "" } else { example };
        system.declare(p, "r", Kind::Formula, default, "The radius at the angle t, when x and y are empty");
    }

    let coordinates = Coordinates::of(&system)?;
    let domains = definition.as_ref().map_or(&[][..], |definition| &definition.domains);
    let roots: Vec<_> = coordinates.names().filter_map(|name| system.find(name)).cloned().collect();
    let parameters = roots.iter().flat_map(|root| &root.parameters);
    let mut declared: Vec<_> = domains.iter().map(|domain| &domain.variable).chain(parameters).cloned().collect();
    let in_ends = domains.iter().flat_map(|domain| &domain.ends).flat_map(|end| end.names.clone());
    let names: Vec<_> = roots.iter().map(|root| root.name.clone()).chain(declared.clone()).chain(in_ends).collect();
    system.gather(p, names, &[&declared[..], &["t".to_owned()]].concat());
    declared = system.unknown.iter().filter(|name| declared.contains(name)).cloned().collect();

    refuse_false_inverse(&system)?;

    let variables = variables(&system, &declared, &coordinates);
    let variables: Vec<_> = variables.iter().map(String::as_str).collect();
    system.settle(&variables)?;
    let point = coordinates.point(&variables)?;
    let domain = |variable: &str| domains.iter().find(|domain| domain.variable == variable);
    if let [u, v] = variables[..] {
        return surface::typed(p, &system, &point, [u, v].map(|name| (name, domain(name))));
    }
    let is_graph = matches!(variables[0], "x" | "y");
    line(p, &system, &point, domain(variables[0]), is_graph)
}

/// `acos t` is often a·cos t that has lost its space. An `a` that nothing else uses gives that away.
fn refuse_false_inverse(System { equations, .. }: &System) -> Result<()> {
    let is_idle =
        equations.iter().any(|it| it.name == "a") && !equations.iter().any(|it| it.names.contains(&"a".into()));
    let inverse = ["cos", "sin", "tan"]
        .into_iter()
        .find(|name| is_idle && equations.iter().any(|equation| equation.text.contains(&format!("a{name}"))));
    inverse.map_or(Ok(()), |name| {
        Err(Error::usage(format!("`a{name}` can be read in two ways: write `a {name}` or `arc{name}`")))
    })
}

fn line(p: &mut Params, system: &System, point: &Equation, domain: Option<&Domain>, is_graph: bool) -> Result<Scene> {
    let function = system.function(point, &p.moment)?;
    let suggested = match domain {
        Some(domain) => Suggested::of_domain(domain, system, &p.moment)?,
        None => Suggested::of_curve(system, point, is_graph)?,
    };
    let help = ["Where t starts", "Where t ends; unless set, where the curve closes, or else at 2pi"];
    let range = range::declare(p, ["from", "to"], help, suggested, |start| range::period(system, point, start))?;
    Ok(curve_of(range, function))
}

fn variables(system: &System, declared: &[String], coordinates: &Coordinates) -> Vec<String> {
    let is_free = |name: &&str| system.unknown.iter().any(|unknown| unknown == name);
    let pair = PAIRS.into_iter().find(|pair| pair.iter().all(is_free) && !is_free(&"t"));
    let missing = match coordinates {
        Coordinates::Cartesian([None, ..]) => "x",
        Coordinates::Cartesian([_, None, _]) => "y",
        _ => "t",
    };
    match (pair, declared) {
        (Some(pair), _) => pair.map(String::from).into(),
        (_, [_] | [_, _]) => declared.to_vec(),
        _ => vec![VARIABLES.into_iter().chain([missing]).find(is_free).unwrap_or("t").to_owned()],
    }
}

impl Coordinates {
    fn of(system: &System) -> Result<Self> {
        let named = |name: &str| {
            let capital = || system.find(&name.to_uppercase()).filter(|equation| !equation.is_uniform());
            system.find(name).or_else(capital).map(|equation| equation.name.clone())
        };
        let is_used = |name: &String| system.equations.iter().any(|equation| equation.names.contains(name));
        let last =
            system.find("").or_else(|| system.equations.iter().rfind(|it| !is_used(&it.name) && !it.is_uniform()));
        let uses = |equation: &Equation, name: &str| equation.names.iter().any(|used| used == name);
        let [x, y, z] = ["x", "y", "z"].map(named);
        match (last, named("r").or_else(|| named("ρ"))) {
            (Some(last), _)
                if system.equations.iter().any(|it| it.has_tuple) && (x.is_none() || last.name.is_empty()) =>
            {
                Ok(Self::Vector(last.name.clone()))
            }
            _ if x.is_some() || y.is_some() => Ok(Self::Cartesian([x, y, z])),
            (_, Some(r)) => Ok(Self::Polar(r, z)),
            (Some(last), _) if uses(last, "x") && uses(last, "y") => {
                Ok(Self::Cartesian([None, None, Some(last.name.clone())]))
            }
            (Some(last), _) if uses(last, "x") => Ok(Self::Cartesian([None, Some(last.name.clone()), None])),
            (Some(last), _) if uses(last, "θ") => Ok(Self::Polar(last.name.clone(), z)),
            _ => Err(Error::usage(
                "this defines no curve: it needs x and y, y alone, r alone, or a pair such as (cos t, sin t)",
            )),
        }
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        let names = match self {
            Self::Cartesian(names) => names.each_ref().map(Option::as_ref),
            Self::Polar(radius, z) => [Some(radius), z.as_ref(), None],
            Self::Vector(name) => [Some(name), None, None],
        };
        names.into_iter().flatten()
    }

    fn point(&self, variables: &[&str]) -> Result<Arc<Equation>> {
        Ok(match (self, variables) {
            (Self::Vector(name), _) => Equation::alias(name),
            // Mathematicians and physicists swap the two angles.
            (Self::Polar(_, None), [a, b]) => {
                return Err(Error::usage(format!(
                    "a radius of two angles can be read in two ways: add x, y and z, such as `x = r sin {a} cos {b}, \
                     y = r sin {a} sin {b}, z = r cos {a}`"
                )));
            }
            (Self::Polar(radius, z), _) => Equation::polar(radius, variables[0], z.as_deref()),
            (Self::Cartesian([Some(x), Some(y), z]), _) => Equation::point([Some(x), Some(y), z.as_deref()]),
            (Self::Cartesian([None, Some(y), z]), &[x]) => Equation::point([Some(x), Some(y), z.as_deref()]),
            (Self::Cartesian([Some(x), None, z]), ["y"]) => Equation::point([Some(x), Some("y"), z.as_deref()]),
            (Self::Cartesian([None, None, z]), &[x, y]) => Equation::point([Some(x), Some(y), z.as_deref()]),
            _ => return Err(Error::usage("a curve needs both `x` and `y`, as in x=t y=t^2, or `y` or `r` alone")),
        })
    }
}
