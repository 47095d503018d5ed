//! From a window of samples to the loudness of each band, and how suddenly the sound has grown.

use std::f32::consts::PI;
use std::ops::Range;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

/// Every track is resampled to this, so that recordings at different rates agree.
pub const SAMPLE_RATE: usize = 32_000;
/// Samples in a window: 32 ms, long enough to hold a bass note steady and short enough to place a drum.
pub const WINDOW: usize = 1024;
/// Samples from one window to the next: 5 ms.
pub const HOP: usize = 160;

/// `level`, `bass`, `mid`, `treble` and `onset`.
pub type Levels = [f32; 5];

/// Measures in a second.
pub const RATE: usize = SAMPLE_RATE / HOP;

/// The samples of the left channel, and of the right.
pub type Samples = [[f32; WINDOW]; 2];

const BINS: usize = WINDOW / 2 + 1;
/// Bass, mid and treble, in hertz.
const BANDS: [Range<usize>; 3] = [20..250, 250..4_000, 4_000..16_000];
/// An RMS of -90 dB. Below it there is only dither.
const SILENCE: f32 = 3.2e-5;
/// The share of a bin's peak that is remembered one hop later.
const MEMORY: f32 = 0.95;
/// The weight of each hop in the usual flux, which so follows about the last 100 ms.
const HABIT: f32 = 0.05;
/// How many times the usual flux is not yet an onset.
const UNUSUAL: f32 = 4.0;

pub struct Meter {
    fft: Arc<dyn RealToComplex<f32>>,
    /// A Hann window, scaled so that the squares of the bins add up to the mean square of the sound.
    taper: [f32; WINDOW],
    spectrum: [Complex32; BINS],
    scratch: Vec<Complex32>,
    /// How much each bin counts in the flux: less above the bass, or the many high bins would drown a kick drum.
    weights: [f32; BINS],
    /// The recent peak of each bin.
    peaks: [f32; BINS],
    usual_flux: f32,
    /// A click's flux peaks on the window's slope, a hop or so before the click is at its middle, so it waits here.
    onset: f32,
}

impl Meter {
    pub fn new() -> Self {
        let fft = RealFftPlanner::new().plan_fft_forward(WINDOW);
        // The mean of sin⁴ is 3/8, and half of the power is in the bins that a real transform leaves out.
        let scale = (2.0_f32 * 8.0 / 3.0).sqrt() / WINDOW as f32;
        Self {
            taper: std::array::from_fn(|i| scale * (PI * i as f32 / WINDOW as f32).sin().powi(2)),
            spectrum: [Complex32::ZERO; BINS],
            scratch: fft.make_scratch_vec(),
            fft,
            weights: std::array::from_fn(|i| (bin(BANDS[0].end) as f32 / i as f32).min(1.0).sqrt()),
            peaks: [0.0; BINS],
            usual_flux: 0.0,
            onset: 0.0,
        }
    }

    /// The RMS of the whole and of each band, and the onset. Each window must be one hop after the last.
    pub fn measure(&mut self, [left, right]: &Samples) -> Levels {
        // Powers are added, since samples in opposite phase would cancel.
        let mut power = self.power(left);
        power.iter_mut().zip(self.power(right)).for_each(|(power, right)| *power += right);
        let [bass, mid, treble] = BANDS.map(|band| sum(&power[bin(band.start)..bin(band.end)]));
        let [level, bass, mid, treble] = [bass + mid + treble, bass, mid, treble].map(f32::sqrt);
        let growth = self.growth(&power);
        let onset = std::mem::replace(&mut self.onset, growth);
        if level < SILENCE { Levels::default() } else { [level, bass, mid, treble, onset] }
    }

    fn power(&mut self, window: &[f32; WINDOW]) -> [f32; BINS] {
        let mut tapered = *window;
        tapered.iter_mut().zip(&self.taper).for_each(|(sample, taper)| *sample *= taper);
        self.fft.process_with_scratch(&mut tapered, &mut self.spectrum, &mut self.scratch).expect("the sizes match");
        // A constant offset is not sound. The window leaks minus half of it into the first bin.
        let offset = std::mem::take(&mut self.spectrum[0]);
        self.spectrum[1] += offset / 2.0;
        let mut power = [0.0; BINS];
        power.iter_mut().zip(&self.spectrum).for_each(|(power, bin)| *power = bin.norm_sqr());
        power
    }

    /// The spectral flux, which is how far the bins have risen above their recent peaks, less what is usual: hiss and
    /// held notes have a flux too, but a steady one.
    fn growth(&mut self, power: &[f32; BINS]) -> f32 {
        let mut rises = [0.0; BINS];
        for (i, peak) in self.peaks.iter_mut().enumerate() {
            rises[i] = (self.weights[i] * power[i].sqrt() - *peak).max(0.0);
            // The floor keeps a long silence out of subnormal numbers, which are slow.
            *peak = (MEMORY * (*peak + rises[i])).max(1e-12);
        }
        let flux = sum(&rises);
        let growth = (flux - UNUSUAL * self.usual_flux).max(0.0);
        self.usual_flux += HABIT * (flux - self.usual_flux);
        growth
    }
}

/// The first bin at or above a frequency.
fn bin(hertz: usize) -> usize {
    (hertz * WINDOW).div_ceil(SAMPLE_RATE)
}

/// Adds in eight lanes, which the compiler may not do of its own accord with floats.
fn sum(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for chunk in chunks {
        lanes.iter_mut().zip(chunk).for_each(|(lane, value)| *lane += value);
    }
    lanes.iter().chain(rest).sum()
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_1_SQRT_2, TAU};

    use super::*;

    #[test]
    fn a_sine_has_its_rms_in_its_own_band_whatever_its_offset() {
        for (hertz, band) in [(100.0, 1), (1_000.0, 2), (9_000.0, 3)] {
            let window = std::array::from_fn(|i| 0.3 + (TAU * hertz * i as f32 / SAMPLE_RATE as f32).sin());
            for (i, value) in Meter::new().measure(&[window, [0.0; WINDOW]])[..4].iter().enumerate() {
                let expected = if i == 0 || i == band { FRAC_1_SQRT_2 } else { 0.0 };
                assert!((value - expected).abs() < 0.01, "{hertz} Hz gives {value} in place {i}");
            }
        }
    }
}
