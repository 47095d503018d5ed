//! `SKETCH [NAME=VALUE]… [+ SKETCH [NAME=VALUE]…]…`, which most commands begin with.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::formula::{Formula, subscripted};
use crate::library::Library;
use crate::parameter::canonical;
use crate::recipe::{Recipe, is_preset};
use crate::stored::RecipeFile;

/// The word that starts another layer.
pub(crate) const AND: &str = "+";

#[cfg_attr(not(target_family = "wasm"), derive(clap::Args))]
pub(crate) struct Source {
    /// A sketch's name, a preset's name, a TOML file, an earlier export, an SVG, or a curve such as "(cos t, sin t)"
    pub sketch: PathBuf,
    /// Values for its parameters, such as fov=300. A lone + starts another layer, with a sketch and values of its own
    #[cfg_attr(not(target_family = "wasm"), arg(value_name = "NAME=VALUE"))]
    pub values: Vec<String>,
}

impl Source {
    pub fn recipe(&self, library: &Library) -> Result<Recipe> {
        let mut groups = self.values.split(|word| word == AND);
        let mut addressed = Vec::new();
        let mut recipe = self.layer(library, &self.sketch, groups.next().unwrap_or_default(), &mut addressed)?;
        for group in groups {
            let (source, values) =
                group.split_first().filter(|(source, _)| is_source(library, source)).ok_or_else(|| {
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
        let stem = self
            .sketch
            .file_stem()
            .filter(|_| is_named && !self.is_stack() && recipe.get("curve").is_none_or(|_| self.sketch.exists()));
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
        let typed = source.to_str().filter(|word| !RecipeFile::at(library, source).exists() && is_a_curve(word));
        let mut recipe = library.open(if typed.is_some() { "formula".as_ref() } else { source })?;
        let (definitions, pairs): (Vec<_>, Vec<_>) =
            pairs.iter().map(String::as_str).partition(|word| is_definition(word));
        if typed.is_some() || !definitions.is_empty() {
            recipe.set("curve", typed.into_iter().chain(definitions).collect::<Vec<_>>().join(";\n"));
        }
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

fn is_source(library: &Library, word: &str) -> bool {
    !word.contains('=') || RecipeFile::at(library, word.as_ref()).exists() || is_definition(word)
}

/// Whether a word that stands where a sketch would, and is no file, is a curve.
pub(crate) fn is_a_curve(word: &str) -> bool {
    is_definition(word) || word.contains('=')
}

/// Whether an argument is plainly a curve, and no NAME=VALUE: a tuple, an equation of a function, or several equations.
fn is_definition(word: &str) -> bool {
    let Some((name, value)) = word.split_once('=') else { return is_maths(word) };
    let is_name =
        subscripted(name.trim()).is_some() || name.trim().chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let is_letter = name.trim().chars().count() == 1 || subscripted(name.trim()).is_some();
    !is_name || (is_letter && value.contains('=') && Formula::parse(value).is_err())
}

/// A path may have brackets and slashes too, but it has an extension.
fn is_maths(word: &str) -> bool {
    let has_extension =
        Path::new(word).extension().is_some_and(|it| it.to_string_lossy().chars().all(char::is_alphanumeric));
    word.contains(['(', '[', '{']) && !has_extension
}

pub(crate) fn split(pair: &str) -> Result<(String, &str)> {
    let (name, value) = pair.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or_else(|| {
        Error::usage(format!(
            "`{pair}` should be NAME=VALUE, with no spaces around the `=`; put a value with spaces in quotes"
        ))
    })?;
    Ok((canonical(name), value))
}
