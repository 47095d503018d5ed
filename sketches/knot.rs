//! A knot that winds around a torus.

use starcurve::prelude::*;

pub fn sketch(p: &mut Params) -> Scene {
    let around = p.int("p", 2, 1..=12, "Turns about the torus's axis") as f64;
    let through = p.int("q", 3, 1..=12, "Turns through its hole") as f64;
    curve(0.0..TAU, move |t| polar(2.0 + (through * t).cos(), around * t).extend((through * t).sin()))
        .with("palette", "lagoon")
        .with("rings", 40)
        .with("twist", 140)
}
