//! Nodes and edges with no perspective, turned 45° about y and then about x.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    // A canvas counts y downwards, so its turn about x is ours the other way.
    mesh(Mesh::cuboid([-250.0; 3], [250.0; 3]))
        .plain()
        .with("fit", false)
        .with("projection", "orthographic")
        .with("yaw", 45)
        .with("pitch", -45)
        .with("spin", 0)
        .with("style", "nodes")
        .with("radius", 4)
        .with("color_by", "part")
        .with("palette", "#2244cc, #28a86b")
        .with("background", "white")
}
