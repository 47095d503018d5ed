//! A song as five numbers that change with time: `level`, `bass`, `mid`, `treble` and `onset`.
//!
//! `meter` measures the samples as they stream past, and `envelope` smooths the measures and scales
//! them to the track.

mod envelope;
mod meter;
#[cfg(test)]
mod tests;

use std::io::{self, BufReader, Read};

pub(crate) use self::meter::SAMPLE_RATE;
use self::meter::{HOP, Levels, Meter, RATE, Samples, WINDOW};
use crate::error::{Error, Result};

/// The analysis of a track. It does not depend on the frame rate.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sound {
    /// Entry `i` is of the moment `i / RATE`. The last is at the end of the track or past it.
    readings: Vec<Levels>,
    seconds: f64,
}

impl Sound {
    /// The length of the track.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// `level`, `bass`, `mid`, `treble` and `onset`, each from 0 to 1. Outside the track they are 0.
    pub fn at(&self, time: f64) -> [f32; 5] {
        if !(0.0..self.seconds).contains(&time) {
            return Levels::default();
        }
        let place = time * RATE as f64;
        let [before, after] =
            [place.floor(), place.ceil()].map(|i| self.readings[(i as usize).min(self.readings.len() - 1)]);
        std::array::from_fn(|i| before[i] + (after[i] - before[i]) * place.fract() as f32)
    }

    /// Analyses a stream of stereo pairs of little-endian `f32`, holding only one window of them at a time.
    pub fn analyse(stream: impl Read, most_seconds: f64) -> Result<Self> {
        let mut stream = BufReader::with_capacity(1 << 16, stream);
        let mut meter = Meter::new();
        let mut readings = Vec::new();
        let mut window = [[0.0; WINDOW]; 2];
        // Half a window is read ahead, so that each is centred on its own moment.
        let mut samples = advance(&mut window, WINDOW / 2, &mut stream).map_err(Error::failure)?;
        while readings.len() <= samples.div_ceil(HOP) {
            readings.push(meter.measure(&window));
            samples += advance(&mut window, HOP, &mut stream).map_err(Error::failure)?;
            if samples as f64 > most_seconds * SAMPLE_RATE as f64 {
                return Err(Error::usage(format!("the sound is over {} hours long; cut it", most_seconds / 3600.0)));
            }
        }
        envelope::shape(&mut readings);
        Ok(Self { readings, seconds: samples as f64 / SAMPLE_RATE as f64 })
    }
}

/// Slides the window on by `count` samples, and returns how many of them the stream had. The rest are silence.
fn advance(window: &mut Samples, count: usize, stream: impl Read) -> io::Result<usize> {
    let mut bytes = Vec::with_capacity(8 * count);
    stream.take(8 * count as u64).read_to_end(&mut bytes)?;
    let pairs = bytes.as_chunks::<4>().0.as_chunks::<2>().0;
    for (side, channel) in window.iter_mut().enumerate() {
        channel.copy_within(count.., 0);
        let fresh = &mut channel[WINDOW - count..];
        fresh.fill(0.0);
        for (slot, pair) in fresh.iter_mut().zip(pairs) {
            // A file of floats can hold anything, and one NaN would spread to the whole track.
            let sample = f32::from_le_bytes(pair[side]);
            *slot = if sample.abs() < 1e9 { sample } else { 0.0 };
        }
    }
    Ok(pairs.len())
}
