//! From a slider's position to a value, and back.

use crate::formula::{Formula, Moment};
use crate::parameter::Kind;

/// A range this many times as high as it is low is shown logarithmically.
const WIDE: f64 = 50.0;

#[derive(Clone, Copy)]
pub(crate) struct Scale {
    low: f64,
    high: f64,
    whole: bool,
    /// If it is logarithmic, what is added first so that it can reach 0.
    offset: Option<f64>,
}

impl Scale {
    /// That of a kind of parameter, if it has a slider.
    pub fn of(kind: &Kind) -> Option<Self> {
        match *kind {
            Kind::Number { slider, whole, .. } => Some(Self::new(slider, whole)),
            Kind::Period => Some(Self { low: 1.0, high: 60.0, whole: false, offset: Some(0.0) }),
            _ => None,
        }
    }

    pub fn new([low, high]: [f64; 2], whole: bool) -> Self {
        let offset = match low {
            0.0 if high >= 1e4 => Some(high / 1000.0),
            _ if low > 0.0 && high >= low * WIDE => Some(0.0),
            _ => None,
        };
        Self { low, high, whole, offset }
    }

    /// From 0 to 1.
    pub fn position(self, value: f64) -> f32 {
        let [low, high, value] = [self.low, self.high, value.max(self.low)].map(|value| self.warp(value));
        if high > low { ((value - low) / (high - low)).min(1.0) as f32 } else { 0.0 }
    }

    /// The value at a position, with no more digits than a hand can mean.
    pub fn value(self, position: f32) -> f64 {
        let warped = self.warp(self.low) + f64::from(position) * (self.warp(self.high) - self.warp(self.low));
        let (value, step) = match self.offset {
            Some(offset) => (warped.exp() - offset, warped.exp() / 30.0),
            None => (warped, (self.high - self.low).abs() / 100.0),
        };
        let places = -step.max(1e-12).log10().floor();
        let places = if self.whole { places.min(0.0) } else { places };
        // Powers of ten are exact only above 1, so a tenth must be a division.
        let power = 10_f64.powf(places.abs());
        let rounded = if places > 0.0 { (value * power).round() / power } else { (value / power).round() * power };
        // Adding 0 turns −0 into 0.
        rounded.max(self.low).min(self.high) + 0.0
    }

    fn warp(self, value: f64) -> f64 {
        self.offset.map_or(value, |offset| (value + offset).ln())
    }
}

/// The value of a number, or of a formula as short and as fixed as `2pi`.
pub(crate) fn plain_value(text: &str) -> Option<f64> {
    let short = || Formula::parse(text).ok().filter(|formula| text.len() < 8 && !formula.is_animated());
    text.trim().parse().ok().or_else(|| Some(short()?.value(&Moment::default()))).filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_ranges_are_logarithmic() {
        assert_eq!(Scale::new([0.1, 10.0], false).value(0.5), 1.0);
        assert_eq!(Scale::new([0.0, 4.0], false).value(0.5), 2.0);
        let stars = Scale::new([0.0, 1e5], true);
        assert_eq!([0.0, 0.5, 1.0].map(|position| stars.value(position)), [0.0, 3100.0, 1e5]);
    }

    #[test]
    fn values_are_short_and_lead_back_to_their_position() {
        for scale in [[-180.0, 180.0], [0.0, 0.1], [0.05, 20.0], [10.0, 2e6]].map(|range| Scale::new(range, false)) {
            for position in (0..=97_u8).map(|step| f32::from(step) / 97.0) {
                let value = scale.value(position);
                assert!(value.to_string().len() <= 7 && (scale.position(value) - position).abs() < 0.01, "{value}");
            }
        }
    }
}
