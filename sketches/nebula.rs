//! A flight through veils of glowing gas and clouds of dark dust.

use starcurve::prelude::*;

/// Puffs in all the veils, in all the dust, and in each of the wisps.
const VEILS: usize = 70_000;
const DUST: usize = 24_000;
const WISP: usize = 2500;
const WISPS: usize = 60;

pub fn sketch(p: &mut Params) -> Scene {
    let noise = Noise::new(p.seed());
    let ribbons = p.int("ribbons", 12, 1..=60, "How many ribbons of gas run through a tile") as usize;
    let swirl = p.float("swirl", 0.2, 0.0..=0.6, "How far the noise carries them");

    // Flat ribbons lie along z. The noise folds them like smoke, and they shine where a fold is seen edge on.
    let on_ribbons = |shift: f64| {
        let lay =
            |n: f64| (polar(0.17 + 0.5 * n / ribbons as f64, 2.4 * n), polar(1.0, 2.4 * n + 1.2), (1.3 * n).sin());
        let (noise, layout): (_, Vec<_>) = (noise.clone(), (0..ribbons).map(|n| lay(n as f64 + 0.5 + shift)).collect());
        move |ribbon: usize, DVec2 { x: across, y: along }| {
            let (middle, sideways, hue) = layout[ribbon % ribbons];
            let place = (middle + 0.15 * across * sideways).extend(along) * dvec3(0.8, 1.0, 1.0);
            let drift = noise.vector(place * dvec3(2.0, 1.0, 1.0), 4);
            let knots = noise.fractal(place * dvec3(9.0, 5.0, 3.0) + 0.3 * drift, 3);
            let light = (1.0 - across * across).powi(2) * (1.3 * knots + 1.3 * drift.z).exp();
            let tone = 0.5 + 0.3 * hue + 0.25 * drift.x;
            Star { light, tone, ..Star::at(place + swirl * drift * dvec3(0.56, 1.0, 1.0)) }
        }
    };
    let (stars, gas, dust) = (on_ribbons(0.0), on_ribbons(0.0), on_ribbons(-0.2));
    field(move |rng| stars(rng.index(), rng.in_cube().truncate()).position + 0.02 * rng.in_haze())
        .with_gas(VEILS + WISPS * WISP, move |rng| {
            let Some(n) = rng.index().checked_sub(VEILS) else {
                let puff = gas(rng.index(), evenly(rng.index() / ribbons, VEILS / ribbons));
                return Star { size: 28.0, light: 0.0105 * puff.light.min(6.0), ..puff };
            };
            // Narrow wisps run aslant through the ribbons. They are finer and hotter, and combed into strands.
            let (wisp, DVec2 { x: across, y: along }) = (n / WISP, evenly(n % WISP, WISP));
            let start = evenly(wisp, WISPS) * dvec2(0.5, 1.0);
            let puff = gas(7 * wisp, start + along * dvec2(0.4, 0.15) + across * dvec2(0.09, 0.0));
            let strands = (4.0 * across + 3.0 * along + wisp as f64).cos().powi(2) * (1.0 - across * across);
            let light = 0.075 * puff.light.min(4.0) * strands * (1.0 - along * along);
            Star { size: 5.5, light, tone: puff.tone + 0.25 * (puff.tone - 0.5), ..puff }
        })
        .with_dust(DUST, move |rng| {
            let puff = dust(rng.index(), evenly(rng.index() / ribbons, DUST / ribbons));
            Star { size: 22.0, light: (2.0 * puff.light - 1.3).clamp(0.0, 3.0), ..puff }
        })
        .with("count", 14_000)
        .with("depth", 2700)
        .with("speed", 150)
        .with("variety", 1)
        .with("twinkle", 0.2)
        .with("fade", 1)
        .with("fov", 760)
        .with("radius", 1)
        .with("spikes", 0.6)
        .with("stars", 24_000)
        .with("palette", "#ffd090, #ff6848, #e82870, #8038f0, #2878ff, #50d8ff")
}
