//! Palettes and backgrounds.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use csscolorparser::Color;
use glam::Vec4;

use crate::error::{Error, Result, did_you_mean};
use crate::formula::{Keys, Moment, split_list};

const LUMINANCE: Vec4 = Vec4::new(0.2126, 0.7152, 0.0722, 0.0);

/// A gradient, as a table of linear colours that are multiplied by their alpha.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Palette {
    steps: Arc<[Vec4; Self::STEPS]>,
    stops: Arc<[Color]>,
    text: Arc<str>,
}

impl Palette {
    pub const STEPS: usize = 256;

    /// The named gradients, from near to far. None is also the name of a CSS colour.
    pub const NAMED: &[(&str, &str)] = &[
        ("starlight", "#ff9448, #ffc78f, #fff1de, #f4f4ff, #bcd0ff, #8fb0ff, #6f92ff"),
        ("dusk", "#ffd9a0, #ff8a5c, #ff2f6d, #c11fd0, #5a2bff, #1c2a9e"),
        ("ember", "#fff0b8, #ffb030, #ff5a14, #d4142e, #6a0a4a"),
        ("aurora", "#eaffb8, #5cffa8, #10dcd0, #1590ff, #4a3cff, #5a14b8"),
        ("ice", "#ffffff, #a8ecff, #3db4ff, #2a5cff, #3a1fb8"),
        ("blossom", "#fff0e0, #ffa8b8, #ff4f9a, #b03cf0, #3f48ff"),
        ("neon", "#20f0ff, #3a7bff, #b02cff, #ff2a9d, #ff8a30"),
        ("gilt", "#fff6dc, #ffd470, #f09a28, #b05414, #5a2010"),
        ("lagoon", "#fff2c0, #50f0d0, #10a8e0, #1850d0, #281880"),
        ("spectrum", "#ff3850, #ff9a20, #f0e838, #30e880, #20c8ff, #5858ff, #d040f0, #ff3850"),
    ];

    /// The colour at a step from 0 to 255.
    #[inline(always)]
    pub fn step(&self, step: u8) -> Vec4 {
        self.steps[usize::from(step)]
    }

    pub fn white() -> Self {
        static WHITE: LazyLock<Palette> = LazyLock::new(|| Palette::known("white"));
        WHITE.clone()
    }

    pub fn black() -> Self {
        static BLACK: LazyLock<Palette> = LazyLock::new(|| Palette::known("black"));
        BLACK.clone()
    }

    pub fn starlight() -> Self {
        static STARLIGHT: LazyLock<Palette> = LazyLock::new(|| Palette::known("starlight"));
        STARLIGHT.clone()
    }

    /// One whose text is sure to be right.
    pub fn known(text: &str) -> Self {
        text.parse().expect("it is a palette")
    }

    /// As it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The colours that it was made from.
    pub fn stops(&self) -> &[Color] {
        &self.stops
    }

    /// The same colours in an order that ends where it began: there and back, unless it does already.
    pub fn closed(self) -> Self {
        if self.stops.first() == self.stops.last() {
            return self;
        }
        let both_ways: Vec<_> = self.stops.iter().chain(self.stops.iter().rev().skip(1)).cloned().collect();
        Self { stops: self.stops, ..Self::blend(&both_ways, &self.text) }
    }

    /// The same colours, slid along by some cycles. A cycle runs there and back, unless it ends where it began.
    pub fn shifted(&self, cycles: f64) -> Self {
        let (cycles, last) = (cycles.rem_euclid(1.0) as f32, Self::STEPS - 1);
        if cycles == 0.0 {
            return self.clone();
        }
        let steps = Arc::new(std::array::from_fn(|step| {
            let tone = step as f32 / last as f32;
            let tone = match self.steps[0] == self.steps[last] {
                true => (tone + cycles).fract(),
                false => 1.0 - ((tone + 2.0 * cycles) % 2.0 - 1.0).abs(),
            };
            let place = tone * last as f32;
            self.steps[place as usize].lerp(self.steps[(place as usize + 1).min(last)], place.fract())
        }));
        Self { steps, ..self.clone() }
    }

    /// Whether all its colours are so dark that they add next to no light.
    pub fn is_black(&self) -> bool {
        self.steps.iter().all(|color| color.truncate().max_element() < 0.03)
    }

    /// Whether all its colours, painted on a background, would be hard to make out, by WCAG's ratio of contrast.
    pub fn is_lost_on(&self, background: Background) -> bool {
        let is_near = |a: f32, b: f32| (a.max(b) + 0.05) / (a.min(b) + 0.05) < 1.5;
        let Background::Color(srgb) = background else { return false };
        let ground = Self::linear(srgb);
        // Two hues of one luminance are still told apart.
        let is_alike = |color: &Vec4| ground.min_element() > 0.6 || (*color - ground).abs().max_element() < 0.3;
        self.steps.iter().all(|color| is_near(color.dot(LUMINANCE), ground.dot(LUMINANCE)) && is_alike(color))
    }

    /// Blends evenly spaced stops in Oklab, where the colours between do not go muddy.
    fn blend(stops: &[Color], text: &str) -> Self {
        let last = stops.len() - 1;
        let steps = Arc::new(std::array::from_fn(|step| {
            let place = (step * last) as f32 / (Self::STEPS - 1) as f32;
            let (from, to) = (&stops[place as usize], &stops[(place as usize + 1).min(last)]);
            let exact = from == to || place.fract() == 0.0;
            let color = if exact { from.clamp() } else { from.interpolate_oklab(to, place.fract()).clamp() };
            let [r, g, b, alpha] = color.to_linear_rgba();
            Vec4::new(r, g, b, 1.0) * alpha
        }));
        Self { steps, stops: stops.into(), text: text.into() }
    }

    /// A file's own sRGB colour, in the form that a palette gives.
    pub fn linear(srgb: [u8; 3]) -> Vec4 {
        static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
            std::array::from_fn(|level| Color::from_rgba8(level as u8, 0, 0, 255).to_linear_rgba()[0])
        });
        let [r, g, b] = srgb.map(|level| LINEAR[usize::from(level)]);
        Vec4::new(r, g, b, 1.0)
    }
}

impl Keys<Palette> {
    pub fn at(&self, moment: &Moment) -> Palette {
        match self.around(moment, |_| None) {
            (from, _, ..=0.0) => from.clone(),
            (_, to, 1.0..) => to.clone(),
            (from, to, share) => {
                let steps = std::array::from_fn(|step| mix_in_oklab(from.steps[step], to.steps[step], share));
                Palette { steps: Arc::new(steps), ..from.clone() }
            }
        }
    }
}

impl Keys<Background> {
    pub fn at(&self, moment: &Moment) -> Background {
        match self.around(moment, |_| None) {
            (&Background::Color(from), &Background::Color(to), share) if from != to => {
                let [r, g, b, _] =
                    mix_in_oklab(Palette::linear(from), Palette::linear(to), share.clamp(0.0, 1.0)).to_array();
                let [r, g, b, _] = Color::from_linear_rgba(r, g, b, 1.0).to_rgba8();
                Background::Color([r, g, b])
            }
            (held, ..) => *held,
        }
    }
}

/// Between two linear colours, by way of Oklab.
fn mix_in_oklab(from: Vec4, to: Vec4, share: f64) -> Vec4 {
    let [from_color, to_color] = [from, to].map(|color| Color::from_linear_rgba(color.x, color.y, color.z, 1.0));
    let color = from_color.interpolate_oklab(&to_color, share as f32).clamp();
    Vec4::from(color.to_linear_rgba()).with_w(from.lerp(to, share as f32).w)
}

impl FromStr for Palette {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        let colors = split_list(named.map_or(text, |(_, colors)| colors));
        let stops = colors.map(parse_color).collect::<Result<Vec<_>>>().map_err(|error| {
            let names: Vec<_> = Self::NAMED.iter().map(|(name, _)| *name).collect();
            let hint = did_you_mean(text, names.iter().copied());
            Error::usage(format!("{error}, or a palette: {}{hint}", names.join(", ")))
        })?;
        Ok(Self::blend(&stops, text))
    }
}

/// What shows where nothing is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Background {
    #[default]
    Transparent,
    /// In sRGB.
    Color([u8; 3]),
}

impl Background {
    pub const BLACK: Self = Self::Color([0; 3]);
    pub const WHITE: Self = Self::Color([255; 3]);

    pub fn parse_keys(text: &str) -> Result<Keys<Self>> {
        let keys = Keys::parse(text, str::parse)?;
        let is_mixed = keys.values().any(|it| (*it == Self::Transparent) != (*keys.first() == Self::Transparent));
        if is_mixed { Err(Error::usage("a background is transparent at all times or at none")) } else { Ok(keys) }
    }

    /// Whether light would hardly show on it.
    pub fn is_pale(self) -> bool {
        self.luminance().is_some_and(|luminance| luminance > 0.35)
    }

    /// Whether ink would hardly show on it.
    pub fn is_dark(self) -> bool {
        self.luminance().is_some_and(|luminance| luminance < 0.02)
    }

    pub fn luminance(self) -> Option<f32> {
        let Self::Color(srgb) = self else { return None };
        Some(Palette::linear(srgb).dot(LUMINANCE))
    }
}

impl fmt::Display for Background {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Transparent => write!(formatter, "transparent"),
            Self::BLACK => write!(formatter, "black"),
            Self::WHITE => write!(formatter, "white"),
            Self::Color([r, g, b]) => write!(formatter, "#{r:02x}{g:02x}{b:02x}"),
        }
    }
}

impl FromStr for Background {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match parse_color(text).map_err(|error| Error::usage(format!("{error}, or `transparent`")))?.to_rgba8() {
            [_, _, _, 0] => Ok(Self::Transparent),
            [r, g, b, 255] => Ok(Self::Color([r, g, b])),
            _ => Err(Error::usage("a background is either opaque or `transparent`")),
        }
    }
}

fn parse_color(text: &str) -> Result<Color> {
    let text = text.trim();
    csscolorparser::parse(text)
        .ok()
        .filter(|color| color.to_array().iter().all(|channel| channel.is_finite()))
        .ok_or_else(|| Error::usage(format!("`{text}` is not a CSS colour such as `gold` or `#ff3d81`")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_palette_runs_from_its_first_colour_to_its_last() {
        let palette: Palette = "rgb(255, 0, 0), Blue".parse().unwrap();
        assert_eq!(palette.step(0), Vec4::new(1.0, 0.0, 0.0, 1.0));
        assert_eq!(palette.step(255), Vec4::new(0.0, 0.0, 1.0, 1.0));
    }

    #[test]
    fn no_palette_hides_a_css_colour() {
        for (name, _) in Palette::NAMED {
            assert!(parse_color(name).is_err() && name.parse::<Palette>().is_ok(), "{name}");
        }
    }
}
