//! `SKETCH [NAME=VALUE]…`, which most commands begin with.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::library::Library;
use crate::recipe::Recipe;

#[derive(clap::Args)]
pub(super) struct Source {
    /// A sketch's name, a preset's name, a TOML file, or an earlier export
    pub sketch: PathBuf,
    /// Values for its parameters, such as fov=300
    #[arg(value_name = "NAME=VALUE")]
    pub values: Vec<String>,
}

impl Source {
    pub fn recipe(&self, library: &Library) -> Result<Recipe> {
        let mut recipe = library.open(&self.sketch)?;
        for pair in &self.values {
            let (name, value) = split(pair)?;
            recipe.assign(&name, value)?;
        }
        Ok(recipe)
    }

    /// What to name files after: the preset, or else the sketch.
    pub fn name(&self, recipe: &Recipe) -> String {
        let is_preset = self.sketch.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("toml"));
        let stem = Path::file_stem(&self.sketch).filter(|_| is_preset);
        stem.map_or_else(|| recipe.sketch.clone(), |stem| stem.to_string_lossy().into_owned())
    }
}

pub(super) fn split(pair: &str) -> Result<(String, &str)> {
    let (name, value) = pair.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or_else(|| {
        Error::usage(format!(
            "`{pair}` should be NAME=VALUE, with no spaces around the `=`; put a value with spaces in quotes"
        ))
    })?;
    Ok((Recipe::canonical(name), value))
}
