//! A path on the hyperbolic octahedron.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    curve(0.0..2.0 * TAU, |t| polar(t.cos(), t / 2.0).extend(t.sin()).map(|part| part.powi(3)))
        .spun_about((1.0, 2.0, 0.0))
        .with("spin", 1)
        .with("palette", "ember")
        .with("rings", 5)
        .with("count", 2600)
        .with("fov", 1300)
        .with("depth", 5000)
        .with("speed", 400)
        .with("fade", 1)
        .with("stars", 3000)
}
