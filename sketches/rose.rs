//! A rose with any number of petals.

use starcurve::prelude::*;

pub fn sketch(p: &mut Params) -> Scene {
    let petals = p.int("petals", 5, 2..=24, "How many petals") as f64;
    curve(0.0..TAU, move |t| polar((petals * t / 2.0).cos().abs(), t))
}
