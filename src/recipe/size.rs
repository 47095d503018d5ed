//! Frame sizes, on screen and on paper.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::limits;

const MM_PER_INCH: f64 = 25.4;

const NAMED: &[(&str, &str)] = &[
    ("720p", "1280x720"),
    ("1080p", "1920x1080"),
    ("1440p", "2560x1440"),
    ("4k", "3840x2160"),
    ("8k", "7680x4320"),
    ("square", "1080x1080"),
    ("vertical", "1080x1920"),
    ("a0", "841x1189mm"),
    ("a1", "594x841mm"),
    ("a2", "420x594mm"),
    ("a3", "297x420mm"),
    ("a4", "210x297mm"),
    ("a5", "148x210mm"),
    ("a6", "105x148mm"),
    ("letter", "8.5x11in"),
    ("tabloid", "11x17in"),
];

/// A frame's size in pixels and, if it is meant for paper, in millimetres.
///
/// ```
/// let size: starcurve::Size = "a4-landscape@300dpi".parse()?;
/// assert_eq!((size.width(), size.height()), (3508, 2480));
/// # Ok::<(), starcurve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    width: u32,
    height: u32,
    paper: Option<Paper>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Paper {
    millimetres: [f64; 2],
    dpi: f64,
}

impl Size {
    /// So many pixels across and down.
    ///
    /// # Errors
    /// If a side is 0 or longer than [`limits::SIDE`].
    pub fn new(width: u32, height: u32) -> Result<Self> {
        if [width, height].iter().all(|side| (1..=limits::SIDE).contains(side)) {
            Ok(Self { width, height, paper: None })
        } else {
            Err(Error::usage(format!("each side of a frame must be from 1 to {} pixels", limits::SIDE)))
        }
    }

    /// Pixels across.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(self) -> u32 {
        self.height
    }

    /// Pixels in all.
    pub fn pixels(self) -> usize {
        (self.width as usize).saturating_mul(self.height as usize)
    }

    /// The paper's width and height.
    pub fn millimetres(self) -> Option<[f64; 2]> {
        self.paper.map(|paper| paper.millimetres)
    }

    /// Pixels to an inch of paper.
    pub fn dpi(self) -> Option<f64> {
        self.paper.map(|paper| paper.dpi)
    }

    fn on_paper(millimetres: [f64; 2], dpi: f64) -> Result<Self> {
        let [width, height] = millimetres.map(|side| (side / MM_PER_INCH * dpi).round() as u32);
        Ok(Self { paper: Some(Paper { millimetres, dpi }), ..Self::new(width, height)? })
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 1920, height: 1080, paper: None }
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong = || {
            let names: Vec<_> = NAMED.iter().map(|(name, _)| *name).collect();
            Error::usage(format!(
                "`{text}` is not a size such as 1920x1080, 500x700mm@300dpi or a3-landscape@300dpi; the names are {}",
                names.join(", ")
            ))
        };
        let number = |text: &str| text.parse::<f64>().ok().filter(|number| *number >= 0.0).ok_or_else(wrong);

        let plain = text.to_lowercase().replace(' ', "").replace('×', "x");
        let (shape, dpi) = match plain.split_once('@') {
            Some((shape, dpi)) => (shape, Some(number(dpi.trim_end_matches("dpi"))?)),
            None => (plain.as_str(), None),
        };
        let (shape, turn) = shape.split_once('-').map_or((shape, None), |(shape, turn)| (shape, Some(turn)));
        let shape = NAMED.iter().find(|(name, _)| *name == shape).map_or(shape, |(_, sides)| sides);
        let (sides, unit) = [("mm", 1.0), ("cm", 10.0), ("in", MM_PER_INCH)]
            .into_iter()
            .find_map(|(suffix, unit)| Some((shape.strip_suffix(suffix)?, Some(unit))))
            .unwrap_or((shape, None));
        let (width, height) = sides.split_once('x').ok_or_else(wrong)?;
        let (width, height) = (number(width)?, number(height)?);
        let sides = match turn {
            None => [width, height],
            Some("landscape") => [width.max(height), width.min(height)],
            Some("portrait") => [width.min(height), width.max(height)],
            Some(_) => return Err(wrong()),
        };
        match (unit, dpi) {
            (Some(unit), dpi) => Self::on_paper(sides.map(|side| side * unit), dpi.unwrap_or(300.0)),
            (None, _) if sides.iter().any(|side| side.fract() != 0.0) => Err(wrong()),
            (None, Some(dpi)) => Self::on_paper(sides.map(|side| side / dpi * MM_PER_INCH), dpi),
            (None, None) => Self::new(sides[0] as u32, sides[1] as u32),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.paper {
            Some(Paper { millimetres: [width, height], dpi }) => write!(formatter, "{width}x{height}mm@{dpi}dpi"),
            None => write!(formatter, "{}x{}", self.width, self.height),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_and_written_back() {
        let cases = [
            ("4K", [3840, 2160]),
            ("640 × 360", [640, 360]),
            ("a2-landscape@300dpi", [7016, 4961]),
            ("500x700mm@300dpi", [5906, 8268]),
            ("letter@100dpi", [850, 1100]),
            ("1000x500@72dpi", [1000, 500]),
        ];
        for (text, pixels) in cases {
            let size: Size = text.parse().unwrap();
            assert_eq!([size.width(), size.height()], pixels);
            assert_eq!(size.to_string().parse(), Ok(size));
        }
        for wrong in ["0x0", "10", "1e9x1", "1.5x2", "a4@0dpi", "a4-sideways", "nanxnan", "-5x5", "9x9@0"] {
            assert!(wrong.parse::<Size>().is_err(), "{wrong}");
        }
    }
}
