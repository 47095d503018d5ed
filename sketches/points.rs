//! Your own points, from a CSV file with the columns x, y and z, and perhaps size and color.

use starcurve::prelude::*;

pub fn sketch(p: &mut Params) -> Scene {
    points(p.file("A CSV file of points").unwrap_or_else(sunflower))
        .with("depth", 1620)
        .with("radius", 3)
        .with("palette", "ember")
        .brightened(2.0)
}

/// Seeds a golden angle apart, drawn out along z.
fn sunflower() -> Mesh {
    let golden_angle = PI * (3.0 - 5.0_f64.sqrt());
    Mesh::of_points((0..3000).map(f64::from).map(|seed| polar(seed.sqrt(), seed * golden_angle).extend(-seed / 40.0)))
}
