//! Random fields and clouds.

use std::any::TypeId;

use glam::DVec3;
use rayon::prelude::*;

use super::geometry::{Geometry, Points, Sample};
use super::point::Point;
use super::random::Random;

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
    pub(super) is_bare: bool,
    /// What the cube from −1 to 1 is multiplied by.
    pub(super) stretch: DVec3,
}

impl Field {
    pub(super) fn new<S: Into<Star> + 'static>(
        deal: impl Fn(&mut Random) -> S + Send + Sync + 'static,
        stretch: DVec3,
    ) -> Self {
        let is_bare = TypeId::of::<S>() != TypeId::of::<Star>();
        Self { deal: Box::new(move |random| deal(random).into()), is_bare, stretch }
    }

    pub(super) fn build(&self, sample: &Sample) -> Geometry {
        let mut columns: Vec<_> = (0..if self.is_bare { 3 } else { 6 }).map(|_| vec![0.0_f32; sample.count]).collect();
        let mut streams: Vec<Vec<&mut [f32]>> = (0..sample.count.div_ceil(STREAM)).map(|_| Vec::new()).collect();
        for column in &mut columns {
            streams.iter_mut().zip(column.chunks_mut(STREAM)).for_each(|(stream, part)| stream.push(part));
        }
        streams.into_par_iter().enumerate().for_each(|(stream, mut parts)| {
            let mut random = Random::new(sample.seed, u64::from(sample.stream) << 32 | stream as u64);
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
