//! An endless flight over a landscape.

use starcurve::prelude::*;

pub fn sketch(p: &mut Params) -> Scene {
    let noise = Noise::new(p.seed());
    let height = p.float("height", 330.0, 0.0..=900.0, "How high the mountains are, in units");
    terrain(move |x, z| {
        // The flight follows a valley.
        let valley = 1.0 - 0.85 * (-(x * 7.0).powi(2)).exp();
        height * valley * (0.6 + noise.fractal((2.0 * x, 0.0, z), 4))
    })
    .moved(0.0, -260.0, 0.0)
    .brightened(3.0)
    .with("count", 160_000)
    .with("speed", 200)
    .with("radius", 1.4)
    .with("palette", "neon")
    .with("center_y", 120)
    .with("stars", 0)
}
