//! One palette for a whole animation, so that nothing flickers.

use quantette::color_map::{IndexedColorMap, NearestNeighborColorMap};
use quantette::color_space::{oklab_to_srgb8, srgb8_to_oklab};
use quantette::deps::palette::Srgb;

use crate::encode::quantize;
use crate::error::Result;
use crate::export::context::Movie;
use crate::parameter::Background;
use crate::render::BAYER;

/// Colours are counted and looked up in cells of four levels each way.
const CELLS: usize = 1 << 18;
/// The palette's last entries show what was there before, and the background, so that an empty sky is exact.
pub(super) const CLEAR: u8 = 254;
const SKY: u8 = 255;
/// On a clear background, a pixel is drawn from about this alpha.
const FAINTEST: u8 = 28;

pub(super) struct Colors {
    pub palette: [[u8; 3]; 256],
    nearest: Vec<u8>,
    neighbours: Vec<[u8; 12]>,
    sky: [u8; 3],
    pub is_clear: bool,
}

/// What one pixel should look like.
pub(super) struct WantedPixel {
    pub color: [u8; 3],
    pub nearest: u8,
    /// Another colour will do if its distance times this is below 1.
    pub strictness: f32,
}

impl Colors {
    pub fn of(movie: &Movie) -> Result<Self> {
        let (sky, is_clear) = match movie.context.background() {
            Background::Color(srgb) => (srgb, false),
            Background::Transparent => ([if movie.context.is_ink() { 255 } else { 0 }; 3], true),
        };
        let mut counts = vec![0_u64; CELLS];
        let drawn = |pixels: &mut Vec<[u8; 4]>| {
            Ok(pixels.iter().map(|&pixel| over(pixel, sky)).filter(|color| *color != sky).map(cell).collect::<Vec<_>>())
        };
        movie.each(drawn, |cells| {
            cells.into_iter().for_each(|cell| counts[cell as usize] += 1);
            Ok(())
        })?;

        // A colour weighs as the cube root of its count, so that a rare bright one is not outvoted by the haze.
        let centres: Vec<_> =
            (0..CELLS).map(|cell| [12, 6, 0].map(|shift| ((cell >> shift) & 63) as u8)).map(centre).collect();
        let (sky_color, centres) = (srgb8_to_oklab(&[sky.into()])[0], srgb8_to_oklab(&centres));
        let votes = centres
            .iter()
            .zip(counts)
            .flat_map(|(&color, count)| std::iter::repeat_n(color, (count as f64).cbrt().ceil() as usize));
        let votes: Vec<_> = votes.chain([sky_color]).collect();
        let chosen = quantize(&votes, CLEAR)?;

        let mut palette = [sky; 256];
        palette.iter_mut().zip(oklab_to_srgb8(&chosen)).for_each(|(entry, color)| *entry = color.into());
        let mut nearest = NearestNeighborColorMap::new(chosen).map_to_indices(&centres);
        nearest[cell(sky) as usize] = SKY;
        let mut colors = Self { palette, nearest, neighbours: Vec::new(), sky, is_clear };
        for own in 0..=u8::MAX {
            let mut others: Vec<_> = (0..=u8::MAX).filter(|other| ![CLEAR, own].contains(other)).collect();
            others.sort_by_key(|other| colors.distance(*other, palette[usize::from(own)]));
            others.insert(0, own);
            colors.neighbours.push(std::array::from_fn(|rank| others[rank]));
        }
        Ok(colors)
    }

    /// An entry, and those that are nearest to it.
    pub fn neighbours(&self, index: u8) -> &[u8] {
        &self.neighbours[usize::from(index)]
    }

    /// A pixel may be further off the brighter it is, and the more it differs from those beside it.
    pub fn targets(&self, pixels: &[[u8; 4]], width: usize, quality: u8) -> Vec<WantedPixel> {
        let loss = (f32::from(100 - quality) / 20.0).powf(1.4);
        let level = |pixel: usize| {
            let color = over(pixels[pixel.min(pixels.len() - 1)], self.sky);
            f32::from((0..3).map(|channel| color[channel].abs_diff(self.sky[channel])).max().unwrap_or(0))
        };
        let levels: Vec<_> = (0..pixels.len() + width).map(level).collect();
        let target = |(pixel, &[r, g, b, alpha]): (usize, &[u8; 4])| {
            // The dither is ordered, since one that spreads its error would crawl from frame to frame.
            let (rank, color) = (BAYER[pixel / width % 4 * 4 + pixel % width % 4], over([r, g, b, alpha], self.sky));
            let nearest = match color.map(|level| level.saturating_add_signed(rank as i8 / 4 - 2)) {
                _ if alpha < FAINTEST + rank => {
                    return WantedPixel { color, nearest: CLEAR, strictness: f32::INFINITY };
                }
                _ if color == self.sky => return WantedPixel { color, nearest: SKY, strictness: f32::INFINITY },
                nudged => self.nearest[cell(nudged) as usize],
            };
            let beside = [pixel.saturating_sub(width), pixel.saturating_sub(1), pixel + 1, pixel + width];
            let contrast = beside.map(|other| (levels[other] - levels[pixel]).abs()).iter().sum::<f32>() / 4.0;
            WantedPixel {
                color,
                nearest,
                strictness: (3.0 * (loss * (2.0 + 0.03 * levels[pixel] + 0.8 * contrast)).powi(2)).recip(),
            }
        };
        pixels.iter().enumerate().map(target).collect()
    }

    /// The square of that from an entry to a colour.
    #[inline]
    pub fn distance(&self, index: u8, color: [u8; 3]) -> u32 {
        let entry = self.palette[usize::from(index)];
        (0..3).map(|channel| u32::from(entry[channel].abs_diff(color[channel])).pow(2)).sum()
    }
}

/// A GIF has no half-clear pixels, so those are laid over the ground that they were made for.
fn over([r, g, b, alpha]: [u8; 4], ground: [u8; 3]) -> [u8; 3] {
    let (color, alpha) = ([r, g, b], u32::from(alpha));
    [0, 1, 2].map(|it| ((u32::from(color[it]) * alpha + u32::from(ground[it]) * (255 - alpha) + 127) / 255) as u8)
}

fn cell(color: [u8; 3]) -> u32 {
    color.into_iter().fold(0, |cell, level| cell << 6 | u32::from(level >> 2))
}

/// The darkest cell stands for black and the brightest for white.
fn centre(cell: [u8; 3]) -> Srgb<u8> {
    cell.map(|step| step << 2 | step >> 4).into()
}
