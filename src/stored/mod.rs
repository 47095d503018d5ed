//! A file on the disk that may hold a recipe.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::{Error, Result};
use crate::library::Library;
use crate::{export, limits};

pub(crate) struct RecipeFile<'a>(&'a Path);

impl<'a> RecipeFile<'a> {
    pub fn at(_: &Library, path: &'a Path) -> Self {
        Self(path)
    }

    pub fn exists(&self) -> bool {
        self.0.is_file()
    }

    /// Its recipe, if it is an export.
    pub fn carried(&self) -> Result<Option<String>> {
        if !self.0.metadata().map_err(unreadable)?.is_file() {
            return Err(Error::usage("this is not a file"));
        }
        export::recipe_in(self.0).transpose()
    }

    /// As much as a preset may have, and a byte more.
    pub fn start(&self) -> Result<Vec<u8>> {
        let (file, mut bytes) = (File::open(self.0).map_err(unreadable)?, Vec::new());
        file.take(limits::RECIPE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }
}

fn unreadable(error: io::Error) -> Error {
    Error::usage(format!("cannot read it: {error}"))
}
