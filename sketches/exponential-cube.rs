//! A cube's corners under the exponential projection: turn it with the arrow keys.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    mesh(Mesh::cuboid([-100.0; 3], [100.0; 3]))
        .plain()
        .with("fit", false)
        .with("projection", "exponential")
        .with("pitch", 0)
        .with("spin", 0)
        .with("style", "squares")
        .with("radius", 5)
}
