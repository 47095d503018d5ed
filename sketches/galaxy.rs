//! A tilted spiral galaxy that turns.

use starcurve::prelude::*;

pub fn sketch(p: &mut Params) -> Scene {
    let arms = p.int("arms", 2, 1..=6, "How many arms") as f64;
    let winding = p.float("winding", 3.2, 0.5..=8.0, "How tightly they wind");
    let noise = Noise::new(p.seed());
    cloud(move |rng| {
        if rng.chance(0.1) {
            let bulge = rng.in_haze() * dvec3(1.0, 1.0, 0.6) * 0.13 * rng.unit().powf(0.6);
            return Star { tone: 0.05 + bulge.length() * 0.5, light: 0.5, ..Star::at(bulge) };
        }
        let radius = -0.27 * ((1.0 - rng.unit()) * (1.0 - rng.unit())).ln();
        let stray = rng.normal() * if rng.chance(0.65) { 0.55 } else { 2.5 };
        let arm = (rng.unit() * arms).floor();
        let place =
            polar(radius, (arm * TAU + stray) / arms + winding * (radius + 0.08).ln()).extend(rng.normal() * 0.012);
        // Dust lies in ragged lanes along the inner edge of each arm.
        let ragged = noise.fractal(place.with_z(0.0) * 2.0, 4);
        let dust = (-((stray - 0.55 + 0.4 * ragged) / 0.3).powi(2)).exp();
        let light = (1.0 - 0.95 * dust) * (1.0 + 0.7 * ragged).max(0.1) * (-(radius / 1.2).powi(4)).exp();
        let is_nursery = ragged > 0.55 && stray.abs() < 0.5 && rng.chance(0.25);
        let tone = if is_nursery { 1.0 } else { (0.1 + radius * 0.9 - 0.2 * dust + 0.08 * rng.normal()).min(0.72) };
        Star { tone, light, ..Star::at(place) }
    })
    .scaled(1.9)
    .rotated(0.0, 60.0, 22.0)
    .brightened(0.8)
    .with("count", 400_000)
    .with("radius", 1)
    .with("variety", 0.75)
    .with("fov", 1600)
    .with("spin", 1)
    .with("loop", 60)
    .with("palette", "#ffc078, #ffdcb0, #e8e0ff, #90b0ff, #5078ff, #5068ff, #ff4890")
}
