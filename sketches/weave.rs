//! A fast circle carried along a slow figure of eight.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    curve(0.0..TAU, |t| ((80.0 * t).cos() - t.cos() * t.sin(), 2.0 * t.sin() - (80.0 * t).sin()))
        .with("palette", "#1850ff, #10c8e0, #30f090, #f0e040, #ff5a30")
        .with("fade", 1)
        .with("twist", 240)
        .with("rings", 5)
}
