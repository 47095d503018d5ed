//! The spherical product of two superformulas.

use starcurve::prelude::*;

pub fn sketch(p: &mut Params) -> Scene {
    let m = p.float("m", 7.0, 0.0..=24.0, "Lobes around the equator");
    let k = p.float("k", 6.0, 0.0..=24.0, "Lobes around a meridian");
    let n1 = p.float("n1", 0.3, 0.1..=20.0, "Smaller is spikier");
    let n2 = p.float("n2", 1.7, 0.1..=20.0, "The power of the cosine");
    let n3 = p.float("n3", 1.7, 0.1..=20.0, "The power of the sine");
    surface(-PI..PI, -FRAC_PI_2..FRAC_PI_2, move |u, v| {
        let around = polar(superformula(m, [n1, n2, n3], u), u);
        let meridian = polar(superformula(k, [n1, n2, n3], v), v);
        (around.x * meridian.x, meridian.y, around.y * meridian.x)
    })
    .with("count", 90_000)
    .with("radius", 0.8)
    .with("palette", "dusk")
    .with("pitch", -32)
}
