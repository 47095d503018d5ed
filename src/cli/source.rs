//! `SKETCH [NAME=VALUE]… [+ SKETCH [NAME=VALUE]…]…`, which most commands begin with.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::library::Library;
use crate::parameter::canonical;
use crate::recipe::{Recipe, is_preset};

/// The word that starts another layer.
const AND: &str = "+";

#[derive(clap::Args)]
pub(super) struct Source {
    /// A sketch's name, a preset's name, a TOML file, or an earlier export
    pub sketch: PathBuf,
    /// Values for its parameters, such as fov=300. A lone + starts another layer, with a sketch and values of its own
    #[arg(value_name = "NAME=VALUE")]
    pub values: Vec<String>,
}

impl Source {
    pub fn recipe(&self, library: &Library) -> Result<Recipe> {
        let mut groups = self.values.split(|word| word == AND);
        let mut addressed = Vec::new();
        let mut recipe = self.layer(library, &self.sketch, groups.next().unwrap_or_default(), &mut addressed)?;
        for group in groups {
            let (source, values) = group.split_first().filter(|(source, _)| is_source(source)).ok_or_else(|| {
                Error::usage("a `+` must be followed by a sketch, a preset or an export, as in `nebula + heart`")
            })?;
            recipe = recipe.and(self.layer(library, source.as_ref(), values, &mut addressed)?);
        }
        // Only now do all layers have their names.
        addressed.into_iter().for_each(|(address, value)| recipe.set(&address, value));
        recipe.check_layers()?;
        Ok(recipe)
    }

    /// What to name files after: the preset, or else the sketches.
    pub fn name(&self, recipe: &Recipe) -> String {
        let is_named = self.sketch.extension().is_none() || is_preset(&self.sketch);
        let stem = self.sketch.file_stem().filter(|_| is_named && !self.is_stack());
        stem.map_or_else(|| recipe.title(), |stem| stem.to_string_lossy().into_owned())
    }

    /// Whether it joins several sources.
    fn is_stack(&self) -> bool {
        self.values.iter().any(|word| word == AND)
    }

    /// One source with its values, but for those with a layer's name in front, which are added to `addressed`.
    fn layer<'a>(
        &self,
        library: &Library,
        source: &Path,
        pairs: &'a [String],
        addressed: &mut Vec<(String, &'a str)>,
    ) -> Result<Recipe> {
        let mut recipe = library.open(source)?;
        for pair in pairs {
            if !pair.contains('=') && library.entries().any(|entry| entry.name == pair) {
                return Err(Error::usage(format!(
                    "to add `{pair}` as a layer, put a `+` in front, with spaces around it"
                )));
            }
            match split(pair)? {
                (name, value) if name.contains('.') => addressed.push((name, value)),
                (name, _) if name == "name" && recipe.is_layered() => {
                    return Err(Error::usage(format!(
                        "{pair}: {} has several layers, each with its name",
                        source.display()
                    )));
                }
                (name, value) if name == "name" && self.is_stack() => recipe = recipe.named(value),
                (name, value) => recipe.assign(&name, value)?,
            }
        }
        Ok(recipe)
    }
}

fn is_source(word: &str) -> bool {
    !word.contains('=') || Path::new(word).is_file()
}

pub(super) fn split(pair: &str) -> Result<(String, &str)> {
    let (name, value) = pair.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or_else(|| {
        Error::usage(format!(
            "`{pair}` should be NAME=VALUE, with no spaces around the `=`; put a value with spaces in quotes"
        ))
    })?;
    Ok((canonical(name), value))
}
