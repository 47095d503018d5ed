//! A share of an export's frames, for one machine of several.

use std::ops::Range;
use std::str::FromStr;

use crate::error::{Error, Result};

/// One of some equal shares of an export's frames, written `K/N` and counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    pub(super) fn of(self, frames: &Range<u64>) -> Range<u64> {
        let boundary = |shards| frames.start + (frames.end - frames.start) * u64::from(shards) / u64::from(self.count);
        boundary(self.number - 1)..boundary(self.number)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers =
            text.split_once('/').and_then(|(number, count)| number.trim().parse().ok().zip(count.trim().parse().ok()));
        let shard = numbers.map(|(number, count)| Self { number, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or_else(|| Error::usage("a shard is K/N with K from 1 to N, as in 2/8"))
    }
}
