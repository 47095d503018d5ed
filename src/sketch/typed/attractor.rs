//! Attractors whose equations the user types.

use glam::DVec3;

use super::system::System;
use crate::error::{Error, Result};
use crate::formula::Equation;
use crate::limits;
use crate::parameter::Kind;
use crate::scene::{Scene, attractor, iterated};
use crate::sketch::params::Params;

const RATES: [&str; 3] = ["dx", "dy", "dz"];
const NEXT: [&str; 3] = ["next_x", "next_y", "next_z"];

/// The attractor of the differential equations `dx`, `dy` and `dz`, or of the map `next_x`, `next_y` and `next_z`, if
/// the user has typed either. They are formulas of x, y and z, in which any other letter becomes a parameter.
pub fn typed_attractor(p: &mut Params) -> Option<Scene> {
    let scene = typed(p);
    p.reported(scene).flatten()
}

fn typed(p: &mut Params) -> Result<Option<Scene>> {
    let mut system = System::default();
    let rates = RATES.map(|name| {
        system
            .declare(p, name, Kind::Formula, "", "How fast a coordinate changes, in a system of your own")
            .map(|_| name)
    });
    let next = NEXT.map(|name| {
        system.declare(p, name, Kind::Formula, "", "A coordinate's next value, in a map of your own").map(|_| name)
    });
    let (names, is_map) = match (rates, next) {
        ([None, None, None], [None, None, None]) => return Ok(None),
        ([Some(_), Some(_), _], [None, None, None]) => (rates, false),
        ([None, None, None], [Some(_), Some(_), _]) => (next, true),
        _ => {
            return Err(Error::usage(
                "a system needs `dx`, `dy` and perhaps `dz`, or else `next_x`, `next_y` and perhaps `next_z`",
            ));
        }
    };
    system.gather(p, names.into_iter().flatten().map(String::from), &["x", "y", "z"].map(String::from));
    let is_driven = system.unknown.iter().any(|name| name == "t");
    system.settle(match (names[2], is_driven) {
        (None, false) => &["x", "y"],
        (Some(_), false) => &["x", "y", "z"],
        (None, true) if !is_map => &["x", "y", "t"],
        _ => return Err(Error::usage("only a system of `dx` and `dy` can be driven by the time `t`")),
    })?;
    let function = system.function(&Equation::point(names), &p.moment)?;
    if function.most_steps() > limits::SYSTEM_STEPS {
        return Err(Error::usage(format!("a system may take {} operations at most", limits::SYSTEM_STEPS)));
    }

    let help = "Where the orbit starts";
    let x = p.float("x0", 0.1, -10.0..=10.0, help);
    let y = p.float("y0", 0.05, -10.0..=10.0, help);
    let z = if names[2].is_some() { p.float("z0", 0.02, -10.0..=10.0, help) } else { 0.0 };
    if is_driven {
        return Ok(Some(attractor(move |point| function.at(point).with_z(1.0)).started_at((x, y, z)).driven()));
    }
    let rule = move |point: DVec3| function.at(point);
    Ok(Some(if is_map { iterated(rule) } else { attractor(rule) }.started_at((x, y, z))))
}
