//! A program of your own: all of starcurve, with one more sketch.
//!
//! ```sh
//! cargo run --example own_sketch -- run harmonograph decay=0.02
//! ```

use starcurve::prelude::*;

fn harmonograph(p: &mut Params) -> Scene {
    let decay = p.float("decay", 0.03, 0.0..=0.1, "How quickly the pendulums come to rest");
    curve(0.0..20.0 * TAU, move |t| (polar(1.0, 2.0 * t) + polar(0.7, -3.01 * t)) * (-decay * t / 2.0).exp())
        .with("palette", "aurora")
}

fn main() -> std::process::ExitCode {
    starcurve::main([Sketch::new("harmonograph", "Two pendulums that hold a pen.", harmonograph)])
}
