//! Random fields and clouds.

use std::any::TypeId;
use std::sync::Arc;

use glam::DVec3;

use super::geometry::{Geometry, Sample};
use super::point::Point;
use super::points::Points;
use super::random::Random;
use crate::parallel::*;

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

type Generator = dyn Fn(&mut Random) -> Star + Send + Sync;

pub(crate) struct Field {
    generate: Box<Generator>,
    /// Bare points need half the memory.
    pub(super) is_bare: bool,
    /// What the cube from −1 to 1 is multiplied by.
    pub(super) stretch: DVec3,
    pub(super) gas: Option<Puffs>,
    pub(super) dust: Option<Puffs>,
}

/// Gas or dust.
pub(super) struct Puffs {
    pub count: usize,
    pub generate: Box<Generator>,
}

impl Field {
    pub(super) fn new<S: Into<Star> + 'static>(
        generate: impl Fn(&mut Random) -> S + Send + Sync + 'static,
        stretch: DVec3,
    ) -> Self {
        let is_bare = TypeId::of::<S>() != TypeId::of::<Star>();
        Self { generate: Box::new(move |random| generate(random).into()), is_bare, stretch, gas: None, dust: None }
    }

    pub(super) fn build(&self, sample: &Sample) -> Geometry {
        let streams = u64::from(sample.stream) << 32;
        let [gas, dust] = [(&self.gas, 1), (&self.dust, 2)].map(|(puffs, kind)| {
            let Puffs { count, generate } = puffs.as_ref()?;
            Some(Arc::new(self.generated(generate, *count, false, sample.seed, streams | kind << 30)))
        });
        Geometry { gas, dust, ..self.generated(&self.generate, sample.count, self.is_bare, sample.seed, streams) }
    }

    fn generated(&self, generate: &Generator, count: usize, is_bare: bool, seed: u64, first_stream: u64) -> Geometry {
        let mut columns: Vec<_> = (0..if is_bare { 3 } else { 6 }).map(|_| vec![0.0_f32; count]).collect();
        let mut streams: Vec<Vec<&mut [f32]>> = (0..count.div_ceil(STREAM)).map(|_| Vec::new()).collect();
        for column in &mut columns {
            streams.iter_mut().zip(column.chunks_mut(STREAM)).for_each(|(stream, part)| stream.push(part));
        }
        streams.into_par_iter().enumerate().for_each(|(stream, mut parts)| {
            let mut random = Random::new(seed, first_stream | stream as u64);
            for index in 0..parts[0].len() {
                random.index = stream * STREAM + index;
                let Star { position, size, light, tone } = generate(&mut random);
                let DVec3 { x, y, z } = position * self.stretch;
                for (part, value) in parts.iter_mut().zip([x, y, z, size.max(0.0), light.max(0.0), tone]) {
                    part[index] = value as f32;
                }
            }
        });
        columns.resize(6, Vec::new());
        let [x, y, z, size, light, tone] = columns.try_into().unwrap_or_default();
        Points { x, y, z, size, light, tone, ..Points::default() }.into()
    }
}
