//! A path on the hyperbolic octahedron.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    curve(0.0..2.0 * TAU, |t| polar(t.cos(), t / 2.0).extend(t.sin()).map(|part| part.powi(3)))
        .with("palette", "gilt")
        .with("rings", 30)
        .with("twist", 180)
        .with("scale", 1.4)
}
