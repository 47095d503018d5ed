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
        let found = match extension.to_str().unwrap_or_default() {
            "svg" => return carried::in_markup(bytes),
            "html" | "htm" => carried::in_markup(bytes)?,
            "png" | "apng" => carried::in_png(Cursor::new(bytes))?,
            "gif" => carried::in_gif(bytes)?,
            "jpg" | "jpeg" => carried::in_jpeg(bytes)?,
            "webp" => carried::in_webp(Cursor::new(bytes))?,
            "exr" | "mp4" | "mov" | "webm" => {
                return Err(Error::usage("a web page cannot read its recipe: `starcurve export` it as a .png first"));
            }
            _ => return Ok(None),
        };
        found.map(Some).ok_or_else(carried::missing)
    }

    pub fn start(&self) -> Result<Vec<u8>> {
        self.bytes().map(<[u8]>::to_vec)
    }

    fn bytes(&self) -> Result<&[u8]> {
        self.1.ok_or_else(|| Error::usage("there is no such file"))
    }
}
