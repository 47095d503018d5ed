//! From raw measures to values that look good in motion: they rise at once, fall gently, and fill 0 to 1.

use super::meter::{Levels, RATE};

/// How one of the five values is shaped.
struct Envelope {
    /// Seconds for which a peak is held.
    hold: f32,
    /// Seconds in which it then falls to 1/e.
    release: f32,
    /// The least that may count as full scale, as a share of the level's. Without it, the leakage into an empty band
    /// would be blown up to 1.
    floor: f32,
}

const BAND: Envelope = Envelope { hold: 0.0, release: 0.15, floor: 0.03 };
/// Held for longer than a frame at 24 fps, so that no flash falls between two frames.
const ONSET: Envelope = Envelope { hold: 0.045, release: 0.08, floor: 0.25 };
/// An RMS of -60 dB. A track that is quieter still does not reach 1.
const QUIETEST: f32 = 0.001;

/// Smooths the readings of a whole track and scales them to it.
pub fn shape(readings: &mut [Levels]) {
    let level = BAND.shape(readings, 0, QUIETEST);
    for (place, envelope) in (1..).zip([BAND, BAND, BAND, ONSET]) {
        envelope.shape(readings, place, envelope.floor * level);
    }
}

impl Envelope {
    /// Shapes the values in one place of the readings, and returns what it took as their full scale.
    fn shape(&self, readings: &mut [Levels], place: usize, least: f32) -> f32 {
        self.follow(readings.iter_mut().map(|reading| &mut reading[place]));
        let full = loud(readings.iter().map(|reading| reading[place]).collect()).max(least);
        for reading in readings {
            reading[place] = (reading[place] / full).min(1.0);
        }
        full
    }

    fn follow<'a>(&self, values: impl Iterator<Item = &'a mut f32>) {
        let (mut peak, mut age) = (0.0, 0.0);
        for value in values {
            age += 1.0 / RATE as f32;
            let tail = peak * ((self.hold - age).min(0.0) / self.release).exp();
            if *value >= tail {
                (peak, age) = (*value, 0.0);
            } else {
                *value = tail;
            }
        }
    }
}

/// The 99th percentile, so that one bang does not dwarf a song. Values 26 dB under the peak are left out, so that long
/// silences do not count.
fn loud(mut values: Vec<f32>) -> f32 {
    let peak = values.iter().copied().fold(0.0, f32::max);
    values.retain(|&value| value >= peak / 20.0);
    let rank = values.len() * 99 / 100;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}
