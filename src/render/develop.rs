//! From light to pixels: the blend with the background, the tone map, sRGB and the dither.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::{IVec2, Vec4};

use super::band::Band;
use super::cell::CELL;
use super::pixel::{Channels, Pixel};
use crate::frame::Compositing;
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

/// Cells that go through one half of the work together. Short loops let the processor overlap their divisions and roots.
const BATCH: usize = 16;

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
        dispatch!(Level::new(), simd => self.develop_with(simd, band, pixels));
    }

    #[inline(always)]
    fn develop_with<S: Simd, P: Pixel>(&self, simd: S, band: &mut Band, pixels: &mut [P]) {
        let (ground, dark) = (self.ground(), [f32x16::splat(simd, 0.0); CELL]);
        if !band.is_full {
            pixels.fill(self.encoded::<S, P>(self.blended::<S, P>(dark, ground), IVec2::ZERO)[0]);
        }
        let (width, height, mut blended) = (band.width, pixels.len() / band.width, [dark; BATCH]);
        band.drain::<BATCH>(
            #[inline(always)]
            |band, corners| {
                for (blended, corner) in blended.iter_mut().zip(corners) {
                    *blended = self.blended::<S, P>(band.cell(simd, *corner), ground);
                }
                for (blended, corner) in blended.iter().zip(corners) {
                    let (cell, left, top) =
                        (self.encoded::<S, P>(*blended, *corner), corner.x as usize, corner.y as usize);
                    let rows = cell.as_chunks::<CELL>().0;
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

    /// From a cell's rows of light to its linear red, green and blue over the background, and its cover.
    #[inline(always)]
    fn blended<S: Simd, P: Pixel>(&self, [a, b, c, d]: [f32x16<S>; CELL], ground: Vec4) -> [f32x16<S>; 4] {
        let ((even_upper, odd_upper), (even_lower, odd_lower)) = (a.deinterleave(b), c.deinterleave(d));
        let ((red, blue), (green, coat)) = (even_upper.deinterleave(even_lower), odd_upper.deinterleave(odd_lower));
        let mut color = [red, green, blue];

        let mut cover = coat.min(1.0);
        match self.blend {
            Blend::Auto | Blend::Light => {
                if !P::LINEAR && self.warmth > 0.0 {
                    color = warm(color, self.warmth);
                }
                let spill = (red.max(green).max(blue) - 1.0).max(0.0) * SPILL;
                for (channel, light) in color.iter_mut().enumerate() {
                    *light = if P::LINEAR {
                        *light + cover.mul_add(-ground[channel], ground[channel])
                    } else {
                        tone_map(*light + spill, cover.mul_add(ground[channel], 1.0 - ground[channel]))
                    };
                }
            }
            Blend::Ink => {
                for (channel, ink) in color.iter_mut().enumerate() {
                    *ink = decay(ink.mul_add(-INK_CLARITY, coat).max(0.0) * INK_DENSITY) * ground[channel];
                }
            }
            Blend::Flat => {
                cover = (coat * FLAT_SLACK).min(1.0);
                let share = cover / coat.max(1e-12);
                for (channel, paint) in color.iter_mut().enumerate() {
                    *paint = paint.mul_add(share, cover.mul_add(-ground[channel], ground[channel])).min(1.0);
                }
            }
        }

        [color[0], color[1], color[2], cover]
    }

    /// A cell's pixels, row by row.
    #[inline(always)]
    fn encoded<S: Simd, P: Pixel>(&self, [red, green, blue, cover]: [f32x16<S>; 4], corner: IVec2) -> [P; 16] {
        let mut color = match P::LINEAR {
            true => [red, green, blue],
            // Most of a starry sky is on the straight part of the curve.
            false if red.max(green).max(blue).simd_le(TOE).all_true() => [red * SLOPE, green * SLOPE, blue * SLOPE],
            false => [srgb(red), srgb(green), srgb(blue)],
        };
        let alpha = match self.background {
            Background::Color(_) => f32x16::splat(cover.simd, 1.0),
            Background::Transparent => self.lift::<S, P>(&mut color, cover),
        };
        P::pack(Channels([color[0], color[1], color[2], alpha]), (corner.y & 3) as usize * 4 + (corner.x & 3) as usize)
    }

    /// Removes the background from a colour, and returns the least alpha that composites to that colour again.
    #[inline(always)]
    fn lift<S: Simd, P: Pixel>(&self, color: &mut [f32x16<S>; 3], cover: f32x16<S>) -> f32x16<S> {
        let [red, green, blue] = *color;
        let alpha = if self.blend == Blend::Ink {
            let paper = red.min(green).min(blue);
            *color = [red - paper, green - paper, blue - paper];
            (-paper + 1.0).max(0.0)
        } else {
            red.max(green).max(blue).max(cover).min(1.0)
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
    let warm = (red - blue).max(0.0) * red.mul_add(3.0, green * -2.0).max(0.0).min(red);
    let shift = warm * (WARMING * warmth) / (red * red * red.mul_add(3.0, 1.0)).max(1e-20);
    let moved = green * shift;
    [moved.mul_add(0.7, red), green - moved, blue.mul_add(-shift, blue)]
}

/// 1 − 1/(1 + x/2)², screened over a background that is some way below white. It is linear in the shadows, and its long
/// shoulder keeps detail in a galaxy's core.
#[inline(always)]
fn tone_map<S: Simd>(light: f32x16<S>, room: f32x16<S>) -> f32x16<S> {
    let root = light.mul_add(0.5, 1.0);
    f32x16::splat(light.simd, 1.0) - room / (root * root)
}

/// Nearly e to the minus something: (1 − x/8)⁸, which reaches 0.
#[inline(always)]
fn decay<S: Simd>(amount: f32x16<S>) -> f32x16<S> {
    let root = amount.mul_add(-0.125, 1.0).max(0.0);
    let square = root * root;
    let fourth = square * square;
    fourth * fourth
}

/// The sRGB curve, within 1e-5. Its power is a smooth function of the fourth root, where a short polynomial fits.
#[inline(always)]
fn srgb<S: Simd>(linear: f32x16<S>) -> f32x16<S> {
    let square = linear.sqrt();
    let root = square.sqrt();
    // In pairs of terms, which do not wait for each other.
    let (low, middle) = (root.mul_add(0.164_974, -0.061_629_705), root.mul_add(-0.557_555_7, 1.244_214));
    let curve = root.mul_add(-0.062_758_99, 0.272_752_24).mul_add(linear, middle.mul_add(square, low));
    linear.simd_gt(TOE).select(curve, linear * SLOPE)
}
