//! A dense net of fast and slow waves.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    curve(0.0..TAU, |t| ((9.0 * t).cos() - (100.0 * t).cos().powi(3), (200.0 * t).sin() - (9.0 * t).sin().powi(4)))
        .with("palette", "#2a3cff, #b02cff, #ff2f8d, #ff7a30, #20c8ff")
        .with("fade", 1)
        .with("speed", 200)
}
