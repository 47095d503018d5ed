//! Which frames an export holds, and the time that each shows.

use std::ops::Range;
use std::str::FromStr;

use super::Export;
use crate::error::{Error, Result};
use crate::limits;
use crate::player::Player;
use crate::recipe::Rate;

/// One of some equal shares of an export's frames, written `K/N` and counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    count: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Schedule {
    pub fps: Rate,
    /// The frames to write.
    pub frames: Range<u64>,
    /// The frames in the loop, the sound or `--seconds`.
    length: u64,
    clock: Clock,
}

#[derive(Clone, Copy, Debug)]
enum Clock {
    Moment(f64),
    /// The loop's seconds are shared out among its frames, so there is no seam at any rate.
    Loop(f64),
    Running,
}

impl Schedule {
    pub fn still(time: f64) -> Self {
        Self { fps: Rate::default(), frames: 0..1, length: 1, clock: Clock::Moment(time) }
    }

    pub fn moving(export: &Export, seconds: Option<f64>, player: &Player, fps: Rate) -> Result<Self> {
        let (clock, length) = match (seconds, player.sound()) {
            (Some(seconds), _) => (Clock::Running, (seconds * fps.per_second()).round()),
            (None, Some((_, seconds))) => (Clock::Running, (seconds * fps.per_second() - 1e-6).ceil()),
            (None, None) => {
                (Clock::Loop(player.loop_seconds()), (player.loop_seconds() * fps.per_second()).round().max(1.0))
            }
        };
        let length = length as u64;
        let frames = export.frames.clone().unwrap_or(0..length);
        if frames.is_empty() {
            return Err(Error::usage("there are no frames to write: ask for more with --seconds or --frames"));
        }
        let mut schedule = Self { fps, frames, length, clock };
        if schedule.count() > limits::FRAMES || schedule.time(schedule.frames.end - 1) > limits::SECONDS {
            return Err(Error::usage(format!(
                "an export may have {} frames at most, within the first {} seconds",
                limits::FRAMES,
                limits::SECONDS
            )));
        }
        if let Some(Shard { number, count }) = export.shard {
            let boundary =
                |shards: u32| schedule.frames.start + schedule.count() * u64::from(shards) / u64::from(count);
            schedule.frames = boundary(number - 1)..boundary(number);
        }
        Ok(schedule)
    }

    /// Where these frames may not be what the user has in mind.
    pub fn note(&self, seconds: Option<f64>, player: &Player) -> Option<String> {
        let (period, last) = (player.loop_seconds(), self.time(self.frames.end.saturating_sub(1)));
        let lasts = self.length as f64 / self.fps.per_second();
        match (self.clock, player.sound(), seconds) {
            (_, Some((_, song)), _) => (last > song)
                .then(|| format!("the song ends at {song:.1} s, and {last:.1} s is in the silence after it")),
            (_, _, Some(seconds)) if (seconds / period - (seconds / period).round()).abs() > 1e-6 => {
                Some(format!("{seconds} s cuts the loop of {period} s short; for a seamless one, use loop={seconds}"))
            }
            (Clock::Loop(_), ..) if player.keeps_tempo() && (lasts - period).abs() > 1e-4 => Some(format!(
                "whole frames make the loop {lasts:.3} s, not {period:.3} s: have the player sync it to the beat, or try another --fps"
            )),
            _ => None,
        }
    }

    pub fn count(&self) -> u64 {
        self.frames.end - self.frames.start
    }

    pub fn time(&self, frame: u64) -> f64 {
        let (frames, seconds) = self.fps.fraction();
        match self.clock {
            Clock::Moment(time) => time,
            Clock::Loop(seconds) => frame as f64 * seconds / self.length as f64,
            Clock::Running => frame as f64 * f64::from(seconds) / f64::from(frames),
        }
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
