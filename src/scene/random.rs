//! Random numbers whose bits are the same on every platform and in every release.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec3;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// The source of a field's randomness. It follows `seed`.
// The distributions of `rand` may change between its releases, so these are made from the generator's raw bits.
#[derive(Clone, Debug)]
pub struct Random {
    bits: Xoshiro256PlusPlus,
    pub(super) index: usize,
}

impl Random {
    /// One of a seed's many independent streams.
    pub(crate) fn new(seed: u64, stream: u64) -> Self {
        let scrambled = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self { bits: Xoshiro256PlusPlus::seed_from_u64(scrambled ^ stream), index: 0 }
    }

    /// The number of the point that is being made, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// A number from 0 up to 1.
    pub fn unit(&mut self) -> f64 {
        (self.bits.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A number in a range.
    pub fn range(&mut self, range: Range<f64>) -> f64 {
        range.start + (range.end - range.start) * self.unit()
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// A number from the bell curve about 0 with a standard deviation of 1.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.unit()).ln()).sqrt() * (TAU * self.unit()).cos()
    }

    /// A point in the cube from −1 to 1.
    pub fn in_cube(&mut self) -> DVec3 {
        DVec3::new(self.unit(), self.unit(), self.unit()) * 2.0 - 1.0
    }

    /// A point whose coordinates are each [`normal`](Self::normal).
    pub fn in_haze(&mut self) -> DVec3 {
        DVec3::new(self.normal(), self.normal(), self.normal())
    }
}
