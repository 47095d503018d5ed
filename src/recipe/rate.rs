//! Frame rates.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// Frames per second as an exact fraction, so that `29.97` is 30000/1001.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    frames: u32,
    seconds: u32,
}

impl Rate {
    pub(crate) const fn whole(frames: u32) -> Self {
        Self { frames, seconds: 1 }
    }

    /// So many frames in so many seconds, in lowest terms.
    pub fn fraction(self) -> (u32, u32) {
        (self.frames, self.seconds)
    }

    /// Frames per second.
    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    fn reduced(frames: u32, seconds: u32) -> Self {
        let (mut divisor, mut rest) = (frames, seconds);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self { frames: frames / divisor.max(1), seconds: seconds / divisor.max(1) }
    }

    fn from_decimal(rate: f64) -> Self {
        // Television's rates are a whole number divided by 1.001, and everyone rounds them.
        let nominal = (rate * 1.001).round();
        if nominal >= 24.0 && nominal % 6.0 == 0.0 && (rate - nominal / 1.001).abs() < 0.005 {
            Self::reduced((nominal * 1000.0) as u32, 1001)
        } else {
            Self::reduced((rate * 1000.0).round() as u32, 1000)
        }
    }
}

impl Default for Rate {
    fn default() -> Self {
        Self::whole(60)
    }
}

impl FromStr for Rate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let rate = match text.split_once('/') {
            Some((frames, seconds)) => {
                frames.trim().parse().ok().zip(seconds.trim().parse().ok()).map(|(a, b)| Self::reduced(a, b))
            }
            None => text.trim().parse().ok().map(Self::from_decimal),
        };
        rate.filter(|rate| (0.01..=1000.0).contains(&rate.per_second())).ok_or_else(|| {
            Error::usage(format!("`{text}` is not a frame rate from 0.01 to 1000, such as 60, 29.97 or 30000/1001"))
        })
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.seconds {
            1 => write!(formatter, "{}", self.frames),
            seconds => write!(formatter, "{}/{seconds}", self.frames),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_are_exact() {
        for (text, exact) in [("29.97", "30000/1001"), ("23.976", "24000/1001"), ("12.5", "25/2"), ("120/2", "60")] {
            assert_eq!(text.parse::<Rate>().unwrap().to_string(), exact);
        }
        for wrong in ["0", "NaN", "inf", "-30", "1/0", "0/0", "fast"] {
            assert!(wrong.parse::<Rate>().is_err(), "{wrong}");
        }
    }
}
