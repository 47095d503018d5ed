//! A fast circle carried along a slow figure of eight.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    curve(0.0..TAU, |t| ((80.0 * t).cos() - t.cos() * t.sin(), 2.0 * t.sin() - (80.0 * t).sin()))
        .with("palette", "aurora")
}
