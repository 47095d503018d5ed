//! Random fields and clouds.

use std::any::TypeId;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::survey::HALF_SIZE;
use super::{Flow, Geometry, Point, Points, Random, Sample, Scene, Shape};

/// A field's tile, in units. The camera stretches its length to `depth`, so changing that deals no new stars.
pub(crate) const TILE: Vec3 = Vec3::new(5760.0, 3240.0, 2400.0);

/// Stars drawn from one stream of random numbers. Changing it would change every seed's stars.
const STREAM: usize = 4096;

/// A point of a field, with a look of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Star {
    /// Where it is, in the cube from −1 to 1.
    pub position: DVec3,
    /// A factor on its radius.
    pub size: f64,
    /// A factor on its light.
    pub light: f64,
    /// Its place in the palette, from 0 to 1, when `color_by` is `along`.
    pub tone: f64,
}

impl Star {
    /// An ordinary star.
    pub fn at(point: impl Point) -> Self {
        Self { position: point.position(), size: 1.0, light: 1.0, tone: 0.5 }
    }
}

impl<P: Point> From<P> for Star {
    fn from(point: P) -> Self {
        Self::at(point)
    }
}

pub(crate) struct Field {
    deal: Box<dyn Fn(&mut Random) -> Star + Send + Sync>,
    /// Bare points need half the memory.
    bare: bool,
    /// What the cube from −1 to 1 is multiplied by.
    stretch: DVec3,
    pub(super) flow: Flow,
}

/// An endless field of `count` random points or [`Star`]s.
///
/// The cube from −1 to 1 is stretched over a tile of 5,760 by 3,240 by `depth` units, which repeats in every direction.
///
/// ```
/// use starcurve::prelude::*;
///
/// let sheet = field(|rng| rng.in_cube() * dvec3(1.0, 0.05, 1.0));
/// ```
pub fn field<S: Into<Star> + 'static>(deal: impl Fn(&mut Random) -> S + Send + Sync + 'static) -> Scene {
    scatter(deal, (TILE / 2.0).as_dvec3(), Flow::Field { tiled: true }).with("stars", 0)
}

/// A cloud of `count` random points or [`Star`]s that stands at the origin. The cube from −1 to 1 fits the frame.
pub fn cloud<S: Into<Star> + 'static>(deal: impl Fn(&mut Random) -> S + Send + Sync + 'static) -> Scene {
    scatter(deal, DVec3::splat(HALF_SIZE), Flow::Stands)
}

fn scatter<S: Into<Star> + 'static>(
    deal: impl Fn(&mut Random) -> S + Send + Sync + 'static,
    stretch: DVec3,
    flow: Flow,
) -> Scene {
    let bare = TypeId::of::<S>() != TypeId::of::<Star>();
    let field = Field { deal: Box::new(move |random| deal(random).into()), bare, stretch, flow };
    Scene::of(Shape::Field(field), Vec3::Z)
        .with("palette", "starlight")
        .with("color_by", if bare { "random" } else { "along" })
}

impl Scene {
    /// Keeps a field in one box of this width and height, in units, which is not repeated sideways.
    pub fn boxed(self, width: f64, height: f64) -> Self {
        self.each(|layer| {
            if let Shape::Field(field) = &mut layer.shape {
                (field.stretch, field.flow) =
                    (DVec3::new(width, height, TILE.z.into()) / 2.0, Flow::Field { tiled: false });
            }
        })
    }
}

impl Field {
    pub(super) fn build(&self, sample: &Sample) -> Geometry {
        let mut columns: Vec<_> = (0..if self.bare { 3 } else { 6 }).map(|_| vec![0.0_f32; sample.count]).collect();
        let mut streams: Vec<Vec<&mut [f32]>> = (0..sample.count.div_ceil(STREAM)).map(|_| Vec::new()).collect();
        for column in &mut columns {
            streams.iter_mut().zip(column.chunks_mut(STREAM)).for_each(|(stream, part)| stream.push(part));
        }
        streams.into_par_iter().enumerate().for_each(|(stream, mut parts)| {
            let mut random = Random::new(sample.seed, u64::from(sample.layer) << 32 | stream as u64);
            for index in 0..parts[0].len() {
                let Star { position, size, light, tone } = (self.deal)(&mut random);
                let DVec3 { x, y, z } = position * self.stretch;
                for (part, value) in parts.iter_mut().zip([x, y, z, size.max(0.0), light.max(0.0), tone]) {
                    part[index] = value as f32;
                }
            }
        });
        columns.resize(6, Vec::new());
        let [x, y, z, size, light, tone] = columns.try_into().unwrap_or_default();
        Points { x, y, z, size, light, tone, color: Vec::new() }.into()
    }
}
