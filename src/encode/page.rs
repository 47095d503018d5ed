//! A web page that plays a recipe offline.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use quick_xml::escape::escape;

use crate::error::{Error, Result};
#[cfg(target_family = "wasm")]
use crate::input::ReadShapes;
use crate::player::Player;

/// What stands in the template for the title, the recipe and the scene, in that order.
const BLANK: &str = "%%%";

/// A template that `web` has built, filled in. A time and a title take the place of the recipe's own.
pub(crate) fn page(template: &str, player: &Player, time: Option<f64>, title: Option<&str>) -> Result<String> {
    let (mut carried, given) = (player.carried_recipe(), player.recipe());
    (carried.size, carried.fps, carried.time) = (given.size, given.fps, time.or(given.time));
    let title = title.map_or_else(|| carried.title(), str::to_owned);
    let (recipe, shapes) = player.without_files(&carried)?;
    let scene = postcard::to_vec(&(recipe.to_toml(), shapes)).map_err(Error::failure)?;
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    let scene = gzip.write_all(&scene).and_then(|()| gzip.finish()).map_err(Error::failure)?;
    let filling = [escape(title).into_owned(), escape(carried.to_toml()).into_owned(), BASE64_STANDARD.encode(scene)];
    let parts = template.splitn(filling.len() + 1, BLANK);
    Ok(parts.zip(filling.iter().map(String::as_str).chain([""])).flat_map(<[&str; 2]>::from).collect())
}

/// The recipe and the shapes of a page's scene, which the browser has decompressed.
#[cfg(target_family = "wasm")]
pub(crate) fn unpack(scene: &[u8]) -> Result<(String, ReadShapes)> {
    postcard::from_bytes(scene).map_err(|error| Error::usage(format!("the scene is damaged: {error}")))
}
