//! The files that the playground saves, of the line that is loaded.

use wasm_bindgen::prelude::*;

use super::engine::Engine;
use crate::editing::{command_line, essentials};
use crate::encode::{Paper, PngLayout, page, plot};
use crate::error::{Error, Result};
use crate::parameter::Background;
use crate::parameter::shared::Projection;
use crate::progress::Progress;
use crate::recipe::{ExportOptions, Recipe, Size};
use crate::render::Renderer;

#[wasm_bindgen]
impl Engine {
    /// What to name them after.
    pub fn title(&mut self) -> Result<String> {
        Ok(self.player()?.recipe().title())
    }

    /// Those that its recipe reads.
    pub fn files(&mut self) -> Result<Vec<String>> {
        Ok(self.player()?.recipe().files().map(|(_, path)| path.display().to_string()).collect())
    }

    /// A PNG, at a size as the command line takes it.
    pub fn png(&mut self, time: f64, size: &str) -> Result<Vec<u8>> {
        let size: Size = size.parse()?;
        let (recipe, player) = (self.still(time, size)?, self.player()?);
        let (alpha, is_a_sphere) =
            (player.background() == Background::Transparent, player.projection() == Projection::Equirectangular);
        let (layout, mut bytes) = (PngLayout { size, alpha, deep: false, is_a_sphere }, Vec::new());
        layout.stream(&mut bytes, &recipe.to_toml(), Error::failure, |stream| {
            let take = |strip: &_| layout.write_rows(strip, stream).map_err(Error::failure);
            Renderer::default().render_strips(&player.frame(time)?, size, take)
        })?;
        Ok(bytes)
    }

    /// An SVG for a plotter.
    pub fn svg(&mut self, time: f64) -> Result<String> {
        let given = self.player()?.recipe();
        let (chosen, ExportOptions { pens, pen_width, margin, .. }) = (given.chosen_size(), given.options);
        let size = chosen.map_or_else(|| Paper::USUAL.parse(), Ok)?;
        let default_size = chosen.is_none().then_some(size);
        let options = ExportOptions { pens, pen_width, margin, default_size, ..ExportOptions::default() };
        let mut recipe = self.still(time, size)?;
        recipe.options = options;
        let frame = self.player()?.for_a_pen()?.0.frame(time)?;
        plot(&frame, &Paper::new(&options, size)?, &recipe.to_toml(), &Progress::default())
    }

    /// A preset.
    pub fn preset(&mut self) -> Result<String> {
        Ok(essentials(self.player()?).to_toml())
    }

    /// A page that plays offline, from the template that `web` has built.
    pub fn page(&mut self, template: &str) -> Result<String> {
        page(template, self.player()?, None, None)
    }

    /// The command that exports the picture at a time.
    pub fn command(&mut self, time: f64) -> Result<String> {
        Ok(command_line(self.player()?, time))
    }
}

impl Engine {
    /// The recipe that a still carries.
    fn still(&mut self, time: f64, size: Size) -> Result<Recipe> {
        let mut recipe = self.player()?.carried_recipe();
        (recipe.size, recipe.time) = (Some(size), Some(time));
        Ok(recipe)
    }
}
