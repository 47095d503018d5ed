//! The first starfield that people program: white squares scaled by fov/(fov+z).

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    field(|rng| rng.in_cube())
        .boxed(960.0, 540.0)
        .plain()
        .with("count", 1000)
        .with("depth", 960)
        .with("fov", 200)
        .with("speed", 120)
        .with("style", "squares")
        .with("radius", 0.5)
}
