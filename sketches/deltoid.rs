//! The three cusps traced by a circle that rolls inside one three times its size.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    curve(0.0..TAU, |t| (2.0 * t.cos() + (2.0 * t).cos(), 2.0 * t.sin() - (2.0 * t).sin()))
        .with("palette", "aurora")
        .with("rings", 90)
        .with("twist", 315)
        .with("depth", 3000)
        .with("speed", 200)
        .with("scale", 2)
}
