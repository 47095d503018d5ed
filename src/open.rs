//! From a name, a preset or an earlier export to a recipe.

use std::path::Path;

use crate::error::{Error, Result, has_readers};
use crate::input::is_svg;
use crate::library::Library;
use crate::parameter::Origin;
use crate::recipe::{FILE, Recipe, is_preset};
use crate::stored::RecipeFile;

impl Library {
    /// The recipe of a sketch's name, a preset's name, a TOML file or an earlier export. That of any other SVG draws it.
    ///
    /// # Errors
    /// If there is no such name or file, or the file holds no recipe.
    pub fn open(&self, source: impl AsRef<Path>) -> Result<Recipe> {
        let path = source.as_ref();
        let name = path.to_string_lossy();
        let is_named = self.entries().any(|entry| entry.name.eq_ignore_ascii_case(&name));
        if is_named || (path.extension().is_none() && !RecipeFile::at(self, path).exists()) {
            return self.catalog.expand(Recipe::new(name));
        }
        read(path, &RecipeFile::at(self, path), &|name| self.catalog.is_own(name))
            .and_then(|recipe| self.catalog.expand(recipe))
            .map_err(|error| error.at(path.display()))
    }
}

fn read(path: &Path, file: &RecipeFile, is_own: &dyn Fn(&str) -> bool) -> Result<Recipe> {
    let carried = file.carried()?;
    let mut recipe = match &carried {
        Some(text) => Recipe::read(text, is_own)?,
        None if is_svg(path) => return Ok(Recipe::new("drawing").with(FILE, path.display())),
        None if path.extension().is_none() || is_preset(path) => {
            has_readers()?;
            Recipe::read(&encoding_rs::UTF_8.decode(&file.start()?).0, is_own)?
        }
        None => {
            return Err(Error::usage(
                "this kind of file holds no recipe; to draw a model or a table, use `model file=…` or `points file=…`",
            ));
        }
    };

    // A path is relative to the recipe. An export may come from a stranger, so it can name only a file beside it.
    for (address, file) in recipe.clone().files() {
        let file = if carried.is_some() { file.file_name().unwrap_or_default().as_ref() } else { file };
        recipe.put(&address, path.with_file_name("").join(file).display().to_string(), Origin::Written);
    }
    if carried.is_some() {
        // Format 1 stored every default as a value, and those must not overrule a picture that it is a layer of.
        recipe.demote(if recipe.record.is_some() { Origin::Stored } else { Origin::BuiltIn });
    }
    Ok(recipe)
}
