//! Contact sheets: variations of a recipe side by side, each with its label.

use std::path::Path;

use ab_glyph::{Font, FontRef, ScaleFont, point};

use super::atomic::{AtomicFile, folder_of, follow_links};
use super::drafts;
use super::format::Format;
use super::png::FORMAT;
use super::target::check_is_no_input;
use crate::encode::PngLayout;
use crate::error::{Error, Result};
use crate::limits;
use crate::player::Player;
use crate::progress::Progress;
use crate::recipe::{Recipe, Size};
use crate::render::Renderer;

const PAPER: [u8; 4] = [24, 24, 28, 255];
const LETTERING: [u8; 4] = [214, 214, 222, 255];

/// A grid of pictures.
pub(crate) struct Sheet {
    /// Each picture's label and recipe, row by row.
    pub cells: Vec<(String, Recipe)>,
    pub columns: usize,
    /// Of one picture.
    pub size: Size,
}

impl Sheet {
    /// Writes a PNG that reopens as its first picture.
    pub fn write(&self, mut player: Player, path: &Path, force: bool, progress: &Progress) -> Result<()> {
        if Format::of(path).is_none_or(|format| format.extension != FORMAT.extension) {
            return Err(Error::usage(format!("{}: a sheet is a .png", path.display())));
        }
        let (width, height) = (self.size.width() as usize, self.size.height() as usize);
        let caption = (height.max(width / 2) / 9).max(18);
        let (gap, rows) = (caption / 3, self.cells.len().div_ceil(self.columns));
        let sides = [self.columns * (width + gap) + gap, rows * (height + caption + gap) + gap];
        let [across, down] = sides.map(|side| u32::try_from(side).unwrap_or(u32::MAX));
        let size = Size::new(across, down).map_err(|_| {
            Error::usage(format!(
                "the sheet would be more than {} pixels on a side: use a smaller option `size`",
                limits::SIDE
            ))
        })?;
        if sides[0] * height > limits::MOVING_PIXELS {
            return Err(Error::usage(format!(
                "a row of the sheet may have {} pixels at most: use a smaller option `size`",
                limits::MOVING_PIXELS
            )));
        }
        let first = player.revised(&self.cells[0].1)?;
        let mut carried = first.carried_recipe();
        carried.time = first.recipe().time;

        self.cells.iter().try_for_each(|(_, recipe)| check_is_no_input(path, recipe))?;
        drafts::clear_dead(folder_of(&follow_links(path)));
        let mut file = AtomicFile::create(path, force)?;
        let (layout, failed) = (PngLayout { size, alpha: false, deep: false, is_a_sphere: false }, file.failed());
        let (mut renderer, mut picture) = (Renderer::default(), Vec::new());
        progress.expect(self.cells.len() as u64);
        layout.stream(file.file(), &carried.to_toml(), &failed, |stream| {
            for cells in self.cells.chunks(self.columns) {
                let mut strip = vec![PAPER; sides[0] * (gap + height + caption)];
                for (column, (label, recipe)) in cells.iter().enumerate() {
                    progress.check()?;
                    player = player.revised(recipe)?;
                    renderer.render(&player.frame(recipe.time.unwrap_or(0.0))?, self.size, &mut picture)?;
                    let left = gap + column * (width + gap);
                    let mut rows: Vec<_> =
                        strip.chunks_mut(sides[0]).skip(gap).map(|row| &mut row[left..left + width]).collect();
                    for (row, pixels) in rows.iter_mut().zip(picture.chunks(width)) {
                        row.iter_mut()
                            .zip(pixels)
                            .for_each(|(under, &pixel)| blend_over(under, pixel, f32::from(pixel[3]) / 255.0));
                    }
                    draw_label(label, &mut rows[height..])?;
                    progress.advance(1);
                }
                layout.write_rows(&strip, stream).map_err(&failed)?;
            }
            layout.write_rows(&vec![PAPER; sides[0] * gap], stream).map_err(&failed)
        })?;
        file.finish()
    }
}

/// Writes a line of text in some rows, smaller if it would not fit.
fn draw_label(text: &str, rows: &mut [&mut [[u8; 4]]]) -> Result<()> {
    let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).map_err(Error::failure)?;
    let length: f32 = text.chars().map(|character| font.as_scaled(1.0).h_advance(font.glyph_id(character))).sum();
    let font = font.as_scaled((rows.len() as f32 * 0.62).min(rows[0].len() as f32 / length));
    let mut pen = point(0.0, (rows.len() as f32 * 0.76).round());
    for character in text.chars() {
        let glyph = font.glyph_id(character).with_scale_and_position(font.scale(), pen);
        pen.x += font.h_advance(glyph.id);
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            let (column, row) = ((corner.x + x as f32) as usize, (corner.y + y as f32) as usize);
            if let Some(pixel) = rows.get_mut(row).and_then(|row| row.get_mut(column)) {
                blend_over(pixel, LETTERING, cover.min(1.0));
            }
        });
    }
    Ok(())
}

fn blend_over(under: &mut [u8; 4], over: [u8; 4], cover: f32) {
    for (under, over) in under.iter_mut().zip(over) {
        *under = (f32::from(*under) * (1.0 - cover) + f32::from(over) * cover).round() as u8;
    }
}
