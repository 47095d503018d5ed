//! The loop, the sound, and how far things have moved.

use std::path::PathBuf;
use std::sync::Arc;

use super::odometer::Odometer;
use crate::error::{Error, Result};
use crate::recipe::formula::Formula;
use crate::recipe::{ContentHash, Moment, Params, Period, shared};
use crate::sound::Sound;

/// A loop that follows `speed` takes as many lengths of the field as it needs to last this many seconds.
const SHORTEST_LOOP: f64 = 4.0;
/// It stops following a speed so slow that one length takes longer than this.
const LONGEST_LOOP: f64 = 3600.0;
/// Seconds in the slowest twinkle, roughly.
const TWINKLE: f64 = 9.0;

/// Turns a time into the moment that formulas see.
#[derive(Clone, Default)]
pub(super) struct Clock {
    pub period: Period,
    pub song: Option<Arc<Song>>,
}

/// A sound file, and what was heard in it.
pub(super) struct Song {
    pub path: PathBuf,
    pub content: ContentHash,
    pub sound: Sound,
}

impl Song {
    pub fn read(path: PathBuf) -> Result<Self> {
        let sound = Sound::analyse(&path)?;
        let content = ContentHash::of_file(&path).map_err(|error| Error::usage(error).at(path.display()))?;
        Ok(Self { path, content, sound })
    }
}

#[derive(Clone)]
pub(super) struct Timeline {
    pub clock: Clock,
    /// In lengths of the field.
    pub travel: Odometer,
    /// In turns.
    pub spin: Odometer,
}

impl Clock {
    /// Whole loops, and the phase. Both are rounded a little, so that two ways of working out one time agree.
    pub fn loops(&self, time: f64) -> (f64, f64) {
        const STEPS: f64 = (1_u64 << 32) as f64;
        let loops = (time / self.period.seconds * STEPS).round() / STEPS;
        (loops.floor(), loops - loops.floor())
    }

    pub fn moment(&self, time: f64) -> Moment {
        let sound = self.song.as_ref().map_or([0.0; 5], |song| song.sound.at(time));
        let (loops, phase) = self.loops(time);
        Moment { time, phase, beat: (loops + phase) * self.period.beats, sound }
    }

    pub fn is_heard_by(&self, formula: &Formula) -> bool {
        self.song.is_some() && formula.uses_sound()
    }

    /// A phase that runs a whole number of times in each loop.
    pub fn flicker(&self, phase: f64) -> f32 {
        (phase * (self.period.seconds / TWINKLE).round().max(1.0)).fract() as f32
    }

    /// Whether a function of the moment is the same in the second loop as in the first.
    pub fn repeats(&self, value: impl Fn(&Moment) -> f64) -> bool {
        let mut pairs =
            (0..16).map(|step| [0.0, 1.0].map(|loops| self.at_loops(loops + (f64::from(step) + 0.37) / 16.0, &value)));
        pairs.all(|[first, second]| (first - second).abs() <= 1e-6 * first.abs().max(1.0) || first.is_nan())
    }

    /// Whether a function of the moment ends the loop where it began.
    pub fn meets_itself(&self, value: impl Fn(&Moment) -> f64) -> bool {
        let [start, end] = [0.0, 1.0 - 1e-8].map(|loops| self.at_loops(loops, &value));
        let swing =
            (1..16).map(|step| (self.at_loops(f64::from(step) / 16.3, &value) - start).abs()).fold(1e-9, f64::max);
        (end - start).abs() <= 1e-3 * swing || (end - start).is_nan()
    }

    fn at_loops(&self, loops: f64, value: &impl Fn(&Moment) -> f64) -> f64 {
        value(&self.moment(loops * self.period.seconds))
    }
}

impl Timeline {
    /// `clock` has the sound, and `scrolls` is whether the main layer does.
    pub fn read(p: &mut Params, mut clock: Clock, scrolls: bool) -> Self {
        let speed = p.animated_number(&if scrolls { shared::SPEED.clone() } else { shared::SPEED.or(0) });
        let depth = p.number(&shared::DEPTH);
        clock.period = p.parsed(&match lap(depth, &speed, &clock) {
            Some(lap) => shared::LOOP.or(lap * (SHORTEST_LOOP / lap).ceil()),
            None => shared::LOOP.clone(),
        });
        let spin = p.animated_number(&shared::SPIN);
        let (travel, spin) =
            (Odometer::new(speed, 1.0 / depth, &clock), Odometer::new(spin, 1.0 / clock.period.seconds, &clock));
        Self { clock, travel, spin }
    }
}

/// The seconds that one length of the field takes, where the speed alone settles that.
fn lap(depth: f64, speed: &(f64, Option<Formula>), clock: &Clock) -> Option<f64> {
    let mean = match &speed.1 {
        None => speed.0,
        Some(formula) if formula.uses_seconds() || clock.is_heard_by(formula) => return None,
        Some(_) => {
            let clock = Clock { period: Period::of_seconds(1.0), song: None };
            Odometer::new(speed.clone(), 1.0, &clock).per_loop()
        }
    };
    Some(depth / mean.abs()).filter(|lap| *lap <= LONGEST_LOOP)
}
