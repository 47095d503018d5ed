//! Coloured, lit faces that hide each other.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    mesh(Mesh::cuboid([-1.0; 3], [1.0; 3]))
        .plain()
        .with("style", "solid")
        .with("yaw", 30)
        .with("pitch", -28)
        .with("loop", 8)
        .with("color_by", "along")
        .with("palette", "#ff4d5a, #ffb52e, #3ddc84, #38a8ff, #b46bff, #f4f4f4")
        .with("background", "#181820")
}
