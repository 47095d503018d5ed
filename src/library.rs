//! From a name, a preset or an earlier export to a recipe.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result, did_you_mean};
use crate::player::{Player, Sketch};
use crate::recipe::{Preset, Recipe};
use crate::{export, limits};

mod built_in {
    use super::Sketch;

    include!(concat!(env!("OUT_DIR"), "/sketches.rs"));
}

/// The sketches and presets that can be asked for by name. The default holds those that are built in.
#[derive(Clone, Debug)]
pub struct Library {
    sketches: Vec<Sketch>,
}

/// One line of a library's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// What to ask for.
    pub name: &'static str,
    /// `sketch` or `preset`.
    pub kind: &'static str,
    /// What it draws.
    pub about: &'static str,
}

impl Default for Library {
    fn default() -> Self {
        Self { sketches: built_in::SKETCHES.to_vec() }
    }
}

impl Library {
    /// The same library with more sketches. One that has a name in use takes the name over.
    #[must_use]
    pub fn with(mut self, sketches: impl IntoIterator<Item = Sketch>) -> Self {
        for sketch in sketches {
            self.sketches.retain(|known| known.name != sketch.name);
            self.sketches.push(sketch);
        }
        self.sketches.sort_by_key(|sketch| sketch.name);
        self
    }

    /// The sketches and then the presets, each by name.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let sketches = self.sketches.iter().map(|&Sketch { name, about, .. }| Entry { name, kind: "sketch", about });
        sketches.chain(self.presets().map(|&Preset { name, about, .. }| Entry { name, kind: "preset", about }))
    }

    /// The recipe of a sketch's name, a preset's name, a TOML file or an earlier export.
    ///
    /// # Errors
    /// If there is no such name or file, or the file holds no recipe.
    pub fn open(&self, source: impl AsRef<Path>) -> Result<Recipe> {
        let path = source.as_ref();
        let name = path.to_string_lossy();
        let is_named = self.entries().any(|entry| entry.name.eq_ignore_ascii_case(&name));
        if is_named || (path.extension().is_none() && !path.is_file()) {
            return self.expand(Recipe::new(name));
        }
        read(path).and_then(|recipe| self.expand(recipe)).map_err(|error| error.at(path.display()))
    }

    /// A player of a recipe, which may name a preset in place of a sketch.
    ///
    /// # Errors
    /// If there is no such sketch, and as for [`Player::new`].
    pub fn play(&self, recipe: &Recipe) -> Result<Player> {
        let recipe = self.expand(recipe.clone())?;
        Player::new(self.sketch(&recipe.sketch)?, &recipe)
    }

    fn presets(&self) -> impl Iterator<Item = &'static Preset> {
        Preset::ALL.iter().filter(|preset| self.sketches.iter().all(|sketch| sketch.name != preset.name))
    }

    fn sketch(&self, name: &str) -> Result<Sketch> {
        self.sketches.iter().find(|sketch| sketch.name.eq_ignore_ascii_case(name)).copied().ok_or_else(|| {
            let hint = did_you_mean(name, self.entries().map(|entry| entry.name));
            Error::usage(format!("there is no sketch or preset `{name}`{hint}; `starcurve list` shows them all"))
        })
    }

    /// Lays a recipe that names a preset over that preset.
    fn expand(&self, mut recipe: Recipe) -> Result<Recipe> {
        if self.sketch(&recipe.sketch).is_err() {
            recipe = recipe.over_its_preset()?;
        }
        recipe.sketch = self.sketch(&recipe.sketch)?.name.to_owned();
        Ok(recipe)
    }
}

fn read(path: &Path) -> Result<Recipe> {
    let unreadable = |error| Error::usage(format!("cannot read it: {error}"));
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err(Error::usage("this is not a file"));
    }
    let carried = export::recipe_in(path).transpose()?;
    let mut recipe = match &carried {
        Some(text) => Recipe::from_toml(text)?,
        None if path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("toml")) => {
            let mut bytes = Vec::new();
            let file = File::open(path).map_err(unreadable)?;
            file.take(limits::RECIPE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
            Recipe::from_toml(&encoding_rs::UTF_8.decode(&bytes).0)?
        }
        None => {
            return Err(Error::usage(
                "this kind of file holds no recipe; to draw a model or a table, use `model file=…` or `points file=…`",
            ));
        }
    };

    // A path is relative to the recipe. An export may come from a stranger, so it can name only a file beside it.
    for (name, file) in recipe.clone().files() {
        let file = if carried.is_some() { file.file_name().unwrap_or_default().as_ref() } else { file };
        recipe.set(name, path.with_file_name("").join(file).display());
    }
    if carried.is_some() {
        recipe.inherit();
    }
    Ok(recipe)
}
