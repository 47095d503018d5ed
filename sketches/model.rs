//! Your own OBJ, PLY or STL file.

use starcurve::prelude::*;

pub fn sketch(p: &mut Params) -> Scene {
    mesh(p.file("An OBJ, PLY or STL file").unwrap_or_else(gem)).with("palette", "lagoon").with("radius", 1.2)
}

/// A brilliant cut: rings of eight corners, each turned half a step from the last, above one tip.
fn gem() -> Mesh {
    let ring = |(radius, y, turn): (f64, f64, f64)| {
        (0..8).map(move |step| {
            let around = polar(radius, (f64::from(step) + turn) * TAU / 8.0);
            dvec3(around.x, y, around.y)
        })
    };
    let rings = [(0.55, 0.36, 0.0), (0.8, 0.22, 0.5), (1.0, 0.0, 0.0), (1.0, 0.0, 0.5), (0.5, -0.52, 0.5)];
    Mesh::convex(rings.into_iter().flat_map(ring).chain([dvec3(0.0, -0.92, 0.0)]))
}
