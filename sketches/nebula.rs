//! Stars and dust, gathered into clouds by noise.

use starcurve::prelude::*;

pub fn sketch(p: &mut Params) -> Scene {
    let noise = Noise::new(p.seed());
    let wisp = p.float("wisp", 0.12, 0.02..=0.6, "How thick the wisps are");
    field(move |rng| {
        // Dust keeps to the sheets where the noise is near zero. Few points are ever refused this often.
        let mut place = rng.in_cube();
        for _ in 0..40 {
            if noise.fractal(place, 4).abs() < wisp * rng.unit() * (0.4 + noise.at(place + 0.5)) {
                break;
            }
            place = rng.in_cube();
        }
        Star { tone: 0.5 + 0.6 * noise.at(-place) + 0.05 * rng.normal(), ..Star::at(place) }
    })
    .with("count", 500_000)
    .with("depth", 1620)
    .with("speed", 108)
    .with("variety", 0.6)
    .with("palette", "dusk")
    .with("glow", 3)
    .with("stars", 8000)
    .brightened(0.5)
}
