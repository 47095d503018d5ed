//! An octahedron whose faces curve inwards.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    surface(0.0..TAU, -FRAC_PI_2..FRAC_PI_2, |u, v| polar(v.cos(), u).extend(v.sin()).map(|part| part.powi(3)))
        .with("style", "lines")
        .with("count", 6400)
        .with("radius", 0.6)
        .with("palette", "ice")
}
