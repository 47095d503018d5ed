//! What an export notes down beside its recipe, so that it reopens as the same picture.

use std::fmt;
use std::fs::File;
use std::io;
use std::path::Path;

use super::{ExportOptions, Recipe, Values};

/// The circumstances of an export: the tables `[export.defaults]` and `[export.inputs]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    /// The recipe's values at the time.
    pub given: Values,
    /// What every other parameter came to.
    pub defaults: Values,
    /// The [`ContentHash`] of the file that each of some parameters named.
    pub inputs: Values,
}

impl Recipe {
    /// Whether another export's recipe draws what this export's does, at any given time.
    pub(crate) fn draws_like(&self, other: &Self) -> bool {
        let none = Record::default();
        let [ours, theirs] = [self, other].map(|recipe| recipe.record.as_ref().unwrap_or(&none));
        let agrees = |(name, text): (&str, &str)| match theirs.inputs.get(name) {
            Some(content) => ours.inputs.get(name) == Some(content),
            None => other.get(name).or(theirs.defaults.get(name).map(String::as_str)) == Some(text),
        };
        let defaults = ours.defaults.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        let frame = |recipe: &Self| (recipe.size, recipe.fps, ExportOptions { seconds: None, ..recipe.options });
        self.sketch == other.sketch
            && frame(self) == frame(other)
            && self.files().count() == other.files().count()
            && self.values().chain(defaults).all(agrees)
    }
}

/// Identifies a file by what is in it, whatever its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ContentHash(blake3::Hash);

impl ContentHash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes))
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize()))
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "blake3:{}", self.0)
    }
}
