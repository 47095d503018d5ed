//! The same where there is no disk, for a file that was handed over.

use std::io::Cursor;
use std::path::Path;

use crate::encode::carried;
use crate::error::{Error, Result, has_readers};
use crate::library::Library;

/// The extension under which an exported page hands over its scene.
pub(crate) const SCENE: &str = "scene";

pub(crate) struct RecipeFile<'a>(&'a Path, Option<&'a [u8]>);

impl<'a> RecipeFile<'a> {
    pub fn at(library: &'a Library, path: &'a Path) -> Self {
        Self(path, library.inputs.handed(path))
    }

    pub fn exists(&self) -> bool {
        self.1.is_some()
    }

    pub fn carried(&self) -> Result<Option<String>> {
        let (bytes, extension) = (self.bytes()?, self.0.extension().unwrap_or_default().to_ascii_lowercase());
        if extension == SCENE {
            return Ok(Some(String::from_utf8_lossy(bytes).into_owned()));
        }
        has_readers()?;
        match (extension.to_str(), carried::in_file(self.0, Cursor::new(bytes))) {
            (Some("svg"), Some(found)) => found,
            (_, Some(found)) => found?.map(Some).ok_or_else(carried::missing),
            (Some("exr" | "mp4" | "mov" | "webm"), None) => {
                Err(Error::usage("a web page cannot read its recipe: `starcurve export` it as a .png first"))
            }
            (_, None) => Ok(None),
        }
    }

    pub fn start(&self) -> Result<Vec<u8>> {
        self.bytes().map(<[u8]>::to_vec)
    }

    fn bytes(&self) -> Result<&[u8]> {
        self.1.ok_or_else(|| Error::usage("there is no such file"))
    }
}
