//! An endless field of stars: many faint and few bright, coloured by temperature.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    field(|rng| rng.in_cube())
        .with("count", 60_000)
        .with("depth", 1620)
        .with("speed", 180)
        .with("variety", 1)
        .with("twinkle", 0.25)
        .with("radius", 1.7)
}
