//! The stars of the sky that are bright enough to be marks.

use std::sync::Arc;

use csscolorparser::Color;
use glam::Vec3;

use super::clouds::{Clouds, REDDENING};
use super::geometry::{Geometry, Sample};
use super::points::Points;
use super::random::Random;
use crate::parallel::*;
use crate::parameter::Palette;

/// Stars drawn from one stream of random numbers.
const STREAM: usize = 4096;
/// Open clusters, and the share of the stars that are in one.
const CLUSTERS: u64 = 90;
const CLUSTERED: f64 = 0.05;
/// No star is rarer than this, which caps the brightest.
const RAREST: f64 = 9e-5;

/// Its points are directions, and its gas holds the clouds.
pub(super) fn build(sample: &Sample) -> Geometry {
    let streams = u64::from(sample.stream) << 32;
    let clouds = Clouds::new(&mut Random::new(sample.seed, streams | 1 << 30));
    let clusters: Vec<_> = (0..CLUSTERS)
        .map(|cluster| {
            let mut random = Random::new(sample.seed, streams | 2 << 30 | cluster);
            (in_band(&clouds, &mut random, 0.3), random.range(0.006..0.03) as f32)
        })
        .collect();
    let stars: Vec<_> = (0..sample.count.div_ceil(STREAM))
        .into_par_iter()
        .flat_map_iter(|stream| {
            let count = STREAM.min(sample.count - stream * STREAM);
            generate(count, &clouds, &clusters, sample.dust, Random::new(sample.seed, streams | stream as u64))
        })
        .collect();
    let points = Points {
        size: stars.iter().map(|star| star.size).collect(),
        light: stars.iter().map(|star| star.light).collect(),
        color: stars.iter().map(|star| star.color).collect(),
        ..stars.iter().map(|star| star.direction).collect()
    };
    Geometry { gas: Some(Arc::new(Geometry { clouds: Some(clouds), ..Geometry::default() })), ..points.into() }
}

struct FarStar {
    direction: Vec3,
    size: f32,
    light: f32,
    color: [u8; 3],
}

fn generate(
    count: usize,
    clouds: &Clouds,
    clusters: &[(Vec3, f32)],
    dustiness: f32,
    mut random: Random,
) -> Vec<FarStar> {
    let direction = |_| match random.unit() {
        ..CLUSTERED => {
            let (middle, width) = clusters[(random.unit() * clusters.len() as f64) as usize];
            (middle + (random.in_haze() * random.unit()).as_vec3() * width).normalize()
        }
        ..0.45 => in_band(clouds, &mut random, 0.16),
        _ => in_band(clouds, &mut random, 1.0),
    };
    let directions: Vec<_> = (0..count).map(direction).collect();
    let (palette, mut stars) = (Palette::starlight(), Vec::with_capacity(count));
    clouds.each(&directions, 2, |index, [_, dust, _]| {
        // A power law, in which the brightest are also the nearest, and so in front of the dust.
        let rarity = random.unit() + RAREST;
        let (flux, behind) = (rarity.powf(-0.92) as f32, (6.0 * rarity).min(1.0) as f32);
        let through = (REDDENING * -dust * dustiness * behind).exp();
        let color =
            palette.step((random.unit().midpoint(random.unit().sqrt()) * 255.0) as u8) * through / through.x.max(1e-9);
        let [r, g, b, _] = Color::from_linear_rgba(color.x, color.y, color.z, 1.0).to_rgba8();
        let size = flux.powf(0.2);
        let light = 0.06 * flux / (size * size) * through.x;
        stars.push(FarStar { direction: directions[index], size, light, color: [r, g, b] });
    });
    stars
}

/// A direction, drawn towards the band. A `width` of 1 leaves all directions alike.
fn in_band(clouds: &Clouds, random: &mut Random, width: f32) -> Vec3 {
    let anywhere = random.in_haze().as_vec3();
    (anywhere - clouds.pole * anywhere.dot(clouds.pole) * (1.0 - width)).normalize_or(clouds.bulge)
}
