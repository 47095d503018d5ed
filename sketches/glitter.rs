//! Ribbons of glitter, folded like smoke by noise.

use starcurve::prelude::*;

pub fn sketch(p: &mut Params) -> Scene {
    let noise = Noise::new(p.seed());
    let ribbons = p.int("ribbons", 18, 1..=60, "How many ribbons of dust run through a tile") as f64;
    let swirl = p.float("swirl", 0.2, 0.0..=0.6, "How far the noise carries them");
    field(move |rng| {
        // Flat ribbons lie along z. The noise folds them like smoke, and they shine where a fold is seen edge on.
        let ribbon = (rng.unit() * ribbons).floor() + 0.5;
        let middle = polar(0.1 + 0.65 * ribbon / ribbons, 2.4 * ribbon);
        let mut place = (middle + polar(0.06 * rng.normal(), ribbon)).extend(rng.range(-1.0..1.0));
        place += rng.in_haze() * 0.05 * rng.unit().powi(4);
        let drift = noise.vector(place * dvec3(2.0, 1.0, 1.0), 4);
        let light = (0.55 + drift.z).max(0.05).powi(2);
        let tone = 0.5 + 0.35 * (1.3 * ribbon).sin() + 0.3 * drift.x;
        // Some of the dust is wide and faint, and reads as gas.
        let (size, light) = if rng.chance(0.12) { (rng.range(3.0..11.0), 0.022 * light) } else { (1.0, 0.4 * light) };
        Star { size, light, tone, ..Star::at(place + swirl * drift * dvec3(0.56, 1.0, 1.0)) }
    })
    .brightened(1.9)
    .with("count", 340_000)
    .with("depth", 2250)
    .with("speed", 125)
    .with("variety", 0.15)
    .with("fade", 1)
    .with("fov", 760)
    .with("radius", 1)
    .with("glow", 2.5)
    .with("stars", 9000)
    .with("palette", "#ffc070, #ff5c48, #e02090, #7030ff, #2070ff, #30e0e0")
}
