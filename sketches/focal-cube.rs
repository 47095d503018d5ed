//! A wireframe box to explore with `fov`, `camera_x` and `camera_y`.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    // A canvas counts y downwards.
    mesh(Mesh::cuboid((0.0, 0.0, 30.0), (300.0, -300.0, 60.0)))
        .plain()
        .with("fit", false)
        .with("fov", 20)
        .with("pitch", 0)
        .with("spin", 0)
        .with("shrink", false)
        .with("radius", 1)
}
