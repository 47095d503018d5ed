//! From light to pixels: the blend with the background, the tone map, sRGB and the dither.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::Vec4;

use super::band::Band;
use super::cell::CELL;
use super::pixel::{Channels, Dither, Pixel};
use super::prefetch::prefetch_all;
use crate::frame::Compositing;
use crate::lanes::{Bounded, LANES, by_channel, set_bits};
use crate::parameter::shared::Blend;
use crate::parameter::{Background, Palette};

/// The share of a colour's excess over 1 that spills into its other channels, which burns it towards white.
pub(super) const SPILL: f32 = 0.12;
/// How much light one coat of black ink takes, as a natural logarithm.
pub(super) const INK_DENSITY: f32 = 3.0;
/// The share of its own colour that ink lets through. It is below 1, so that even white ink shows.
pub(super) const INK_CLARITY: f32 = 0.85;
/// A small disc's core may be a little under full cover. Flat colour makes up for that, so the core is exact.
pub(super) const FLAT_SLACK: f32 = 1.05;
/// The share of its green and blue that the dimmest warm colour loses.
pub(super) const WARMING: f32 = 0.62;

/// sRGB is a straight line up to some linear light.
const TOE: f32 = 0.003_130_8;
const SLOPE: f32 = 12.92;

/// Vectors that go through each part of the work together. Short loops let the processor overlap their divisions.
const BATCH: usize = 16;

/// Some vectors of light, and the pixels that they become.
struct Batch<S: Simd, P> {
    simd: S,
    ground: [f32; 3],
    channels: [[f32x16<S>; 4]; BATCH],
    dithers: [Dither; BATCH],
    pixels: [[P; LANES]; BATCH],
}

impl<S: Simd, P: Pixel> Batch<S, P> {
    /// With no light.
    #[inline(always)]
    fn new(simd: S, ground: Vec4) -> Self {
        let (channels, dithers) = ([[f32x16::splat(simd, 0.0); 4]; BATCH], [Dither::of_row(0); BATCH]);
        Self { simd, ground: ground.truncate().into(), channels, dithers, pixels: [[P::zeroed(); LANES]; BATCH] }
    }
}

impl Compositing {
    /// A factor on the colours of dots and lines. Light covers nothing, so the fourth channel is left to faces.
    pub(super) fn tint(&self) -> Vec4 {
        Vec4::ONE.with_w(if self.blend == Blend::Light { 0.0 } else { 1.0 })
    }

    /// The linear colour that the marks are laid over.
    pub(super) fn ground(&self) -> Vec4 {
        match (self.background, self.blend) {
            (Background::Color(srgb), _) => Palette::linear(srgb),
            (Background::Transparent, Blend::Ink) => Vec4::ONE,
            (Background::Transparent, _) => Vec4::ZERO,
        }
    }

    /// Drains a band into its rows of pixels.
    pub(super) fn develop<P: Pixel>(&self, band: &mut Band, pixels: &mut [P]) {
        match band.is_full() {
            true => dispatch!(Level::new(), simd => self.develop_rows(simd, band, pixels)),
            false => dispatch!(Level::new(), simd => self.develop_cells(simd, band, pixels)),
        }
    }

    #[inline(always)]
    fn develop_rows<S: Simd, P: Pixel>(&self, simd: S, band: &mut Band, pixels: &mut [P]) {
        let (mut batch, mut rows) = (Batch::new(simd, self.ground()), pixels.chunks_mut(band.width));
        for (number, light) in band.rows().enumerate() {
            let Some(pixels) = rows.next() else {
                light.fill(Vec4::ZERO);
                continue;
            };
            batch.dithers = [Dither::of_row(number); BATCH];
            for (light, pixels) in light.chunks_mut(BATCH * LANES).zip(pixels.chunks_mut(BATCH * LANES)) {
                let (vectors, rest) = light.as_chunks_mut::<CELL>().0.as_chunks_mut::<CELL>();
                for (channels, quads) in batch.channels.iter_mut().zip(&mut *vectors) {
                    *channels = by_channel(simd, |lane| quads[lane / CELL][lane % CELL]);
                    *quads = [[Vec4::ZERO; CELL]; CELL];
                }
                if let Some(last) = rest.last() {
                    batch.channels[vectors.len()] =
                        by_channel(simd, |lane| rest.get(lane / CELL).unwrap_or(last)[lane % CELL]);
                    rest.fill([Vec4::ZERO; CELL]);
                }
                prefetch_all(simd, pixels);
                self.finish(&mut batch, pixels.len().div_ceil(LANES));
                pixels.copy_from_slice(&batch.pixels.as_flattened()[..pixels.len()]);
            }
        }
    }

    /// Only the cells that have been drawn on need any arithmetic.
    #[inline(always)]
    fn develop_cells<S: Simd, P: Pixel>(&self, simd: S, band: &mut Band, pixels: &mut [P]) {
        let (width, height, mut batch) = (band.width, pixels.len() / band.width, Batch::new(simd, self.ground()));
        self.finish(&mut batch, 1);
        pixels.fill(batch.pixels[0][0]);
        band.drain::<BATCH>(
            #[inline(always)]
            |band, corners| {
                for ((channels, dither), corner) in batch.channels.iter_mut().zip(&mut batch.dithers).zip(corners) {
                    let cell = band.cell(*corner);
                    (*channels, *dither) =
                        (by_channel(simd, |lane| cell[lane / CELL][lane % CELL]), Dither::of_cell(*corner));
                }
                self.finish(&mut batch, corners.len());
                for (cell, corner) in batch.pixels.iter().zip(corners) {
                    let (rows, left, top) = (cell.as_chunks::<CELL>().0, corner.x as usize, corner.y as usize);
                    if left + CELL <= width && top + CELL <= height {
                        for (down, row) in rows.iter().enumerate() {
                            pixels[(top + down) * width + left..][..CELL].copy_from_slice(row);
                        }
                    } else {
                        let columns = CELL.min(width - left);
                        for (down, row) in (top..height).zip(rows) {
                            pixels[down * width + left..][..columns].copy_from_slice(&row[..columns]);
                        }
                    }
                }
            },
        );
    }

    /// Makes pixels of the first few vectors of a batch.
    #[inline(never)]
    fn finish<S: Simd, P: Pixel>(&self, batch: &mut Batch<S, P>, count: usize) {
        let channels = &mut batch.channels[..count];
        batch.simd.vectorize(
            #[inline(always)]
            || {
                self.blend::<S, P>(channels, batch.ground);
                if !P::LINEAR {
                    encode(channels);
                }
                let vectors = batch.pixels.iter_mut().zip(channels).zip(batch.dithers);
                if self.background == Background::Transparent {
                    for ((pixels, &mut [red, green, blue, cover]), dither) in vectors {
                        let mut color = [red, green, blue];
                        let alpha = Some(self.lift::<S, P>(&mut color, cover));
                        *pixels = P::pack(Channels { color, alpha }, dither);
                    }
                } else {
                    for ((pixels, &mut [red, green, blue, _]), dither) in vectors {
                        *pixels = P::pack(Channels { color: [red, green, blue], alpha: None }, dither);
                    }
                }
            },
        );
    }

    /// From light to linear red, green and blue over the background, and the cover.
    #[inline(always)]
    fn blend<S: Simd, P: Pixel>(&self, vectors: &mut [[f32x16<S>; 4]], ground: [f32; 3]) {
        match self.blend {
            Blend::Auto | Blend::Light if P::LINEAR => {
                for [color @ .., cover] in vectors {
                    *cover = cover.at_most(1.0);
                    for (light, ground) in color.iter_mut().zip(ground) {
                        *light += cover.mul_add(-ground, ground);
                    }
                }
            }
            Blend::Auto | Blend::Light => {
                for [color @ .., _] in &mut *vectors {
                    let spill = (color[0].at_least(color[1]).at_least(color[2].at_least(1.0)) - 1.0) * SPILL;
                    let [red, green, blue] = if self.warmth > 0.0 { warm(*color, self.warmth) } else { *color };
                    *color = [red + spill, green + spill, blue + spill];
                }
                for [color @ .., cover] in vectors {
                    *cover = cover.at_most(1.0);
                    for (light, ground) in color.iter_mut().zip(ground) {
                        *light = tone_map(*light, *cover, ground);
                    }
                }
            }
            Blend::Ink => {
                for [color @ .., coat] in vectors {
                    for (ink, ground) in color.iter_mut().zip(ground) {
                        *ink = decay(ink.mul_add(-INK_CLARITY, *coat).at_least(0.0) * INK_DENSITY) * ground;
                    }
                    *coat = coat.at_most(1.0);
                }
            }
            Blend::Flat => {
                for [color @ .., coat] in vectors {
                    let cover = (*coat * FLAT_SLACK).at_most(1.0);
                    let share = cover / coat.at_least(1e-12);
                    for (paint, ground) in color.iter_mut().zip(ground) {
                        *paint = paint.mul_add(share, cover.mul_add(-ground, ground)).at_most(1.0);
                    }
                    *coat = cover;
                }
            }
        }
    }

    /// Removes the background from a colour, and returns the least alpha that composites to that colour again.
    #[inline(always)]
    fn lift<S: Simd, P: Pixel>(&self, color: &mut [f32x16<S>; 3], cover: f32x16<S>) -> f32x16<S> {
        let [red, green, blue] = *color;
        let alpha = if self.blend == Blend::Ink {
            let paper = red.at_most(green).at_most(blue);
            *color = [red - paper, green - paper, blue - paper];
            (-paper + 1.0).at_least(0.0)
        } else {
            red.at_least(green).at_least(blue).at_least(cover).at_most(1.0)
        };
        if !P::LINEAR {
            let factor = alpha.simd_gt(1e-5).select(alpha.recip(), f32x16::splat(alpha.simd, 0.0));
            *color = [color[0] * factor, color[1] * factor, color[2] * factor];
        }
        alpha
    }
}

/// A dim yellow reads as khaki. So as a warm colour fades it loses blue, and some of its green goes to red, as the
/// light of an ember does.
#[inline(always)]
fn warm<S: Simd>([red, green, blue]: [f32x16<S>; 3], warmth: f32) -> [f32x16<S>; 3] {
    // How warm it is, times how little it leans to green, times how dim it is.
    let warm = (red - blue).at_least(0.0) * red.mul_add(3.0, green * -2.0).at_least(0.0).at_most(red);
    let shift = warm * (WARMING * warmth) / (red * red * red.mul_add(3.0, 1.0)).at_least(1e-20);
    let moved = green * shift;
    [moved.mul_add(0.7, red), green - moved, blue.mul_add(-shift, blue)]
}

/// 1 − 4/(2 + x)², screened over what faces leave of the background. It is linear in the shadows, and its long shoulder
/// keeps detail in a galaxy's core.
#[inline(always)]
fn tone_map<S: Simd>(light: f32x16<S>, cover: f32x16<S>, ground: f32) -> f32x16<S> {
    let (root, room) = (light + 2.0, cover.mul_add(4.0 * ground, 4.0 - 4.0 * ground));
    f32x16::splat(light.simd, 1.0) - room / (root * root)
}

/// Nearly e to the minus something: (1 − x/8)⁸, which reaches 0.
#[inline(always)]
fn decay<S: Simd>(amount: f32x16<S>) -> f32x16<S> {
    let root = amount.mul_add(-0.125, 1.0).at_least(0.0);
    let square = root * root;
    let fourth = square * square;
    fourth * fourth
}

/// From linear colours to sRGB.
#[inline(always)]
fn encode<S: Simd>(vectors: &mut [[f32x16<S>; 4]]) {
    // Most of a starry sky is on the straight part of the curve. A branch for each vector could not be foreseen.
    let mut curved = 0;
    for (number, [red, green, blue, _]) in vectors.iter().enumerate() {
        curved |= u64::from(red.at_least(*green).at_least(*blue).simd_gt(TOE).any_true()) << number;
    }
    for number in set_bits(curved) {
        for channel in &mut vectors[number][..3] {
            *channel = srgb(*channel);
        }
    }
    for number in set_bits(!curved & ((1 << vectors.len()) - 1)) {
        for channel in &mut vectors[number][..3] {
            *channel *= SLOPE;
        }
    }
}

/// The sRGB curve, within a level of sixteen bits. Its power is a minimax ratio of polynomials, since one division takes
/// less time than the roots would.
#[inline(always)]
fn srgb<S: Simd>(linear: f32x16<S>) -> f32x16<S> {
    let (mut above, mut below) = (linear.mul_add(0.198_003_08, 1.565_356_4), linear + 1.376_262_2);
    for coefficient in [0.796_279_8, 0.053_903_92, 3.993_701_5e-4, -3.132_270_5e-7] {
        above = above.mul_add(linear, coefficient);
    }
    for coefficient in [0.231_825_96, 5.807_095_7e-3, 1.633_122_9e-5] {
        below = below.mul_add(linear, coefficient);
    }
    linear.simd_gt(TOE).select(above / below, linear * SLOPE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_is_srgb_within_a_level_of_sixteen_bits() {
        for level in 0..=u16::MAX {
            let encoded = f64::from(level) / 65_535.0;
            let linear = if encoded <= 0.040_45 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) };
            let found = dispatch!(Level::new(), simd => srgb(f32x16::splat(simd, linear as f32))[0]);
            assert!((f64::from(found) - encoded).abs() * 65_535.0 < 0.9, "level {level} became {found}");
        }
    }
}
