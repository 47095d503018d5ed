//! Your own points, from a CSV file with the columns x, y and z, and perhaps size and color.

use starcurve::prelude::*;

pub fn sketch(p: &mut Params) -> Scene {
    let scene = match p.file("A CSV file of points") {
        Some(table) => points(table),
        None => points(pine_cone()).with("fit", false),
    };
    scene.with("depth", 1620).with("speed", 180).with("radius", 3).with("palette", "ember").brightened(2.0)
}

/// Seeds a golden angle apart, on a tube as long as the field.
fn pine_cone() -> Mesh {
    let golden_angle = PI * (3.0 - 5.0_f64.sqrt());
    Mesh::of_points((0..4181).map(f64::from).map(|seed| {
        let along = seed / 4181.0;
        polar(380.0 + 90.0 * (3.0 * TAU * along).sin(), seed * golden_angle).extend(1620.0 * along)
    }))
}
