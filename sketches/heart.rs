//! A heart drawn by three wheels, with a small loop at its tip.

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    curve(0.0..PI, |t| wheels([2.0, 6.0, 4.0], t)).with("sway", 120)
}
