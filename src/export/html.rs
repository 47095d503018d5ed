//! A web page that plays the recipe itself.

use super::format::{Format, Writer, read_carried};
use super::request::Export;
use crate::encode::page;
use crate::error::{Error, Result};
use crate::player::Player;

pub(super) const FORMAT: Format =
    Format { other_extension: Some("htm"), read: Some(read_carried), ..Format::new("html", Writer::Page(write)) };

/// The page that `web` has built, with the player in it. It is empty if there is none.
const TEMPLATE: &str = include_str!(concat!(env!("OUT_DIR"), "/page.html"));
const REMEDY: &str = "in a checkout of starcurve, run `npm --prefix web run build`, and then build starcurve again";

fn write(player: &Player, export: &Export) -> Result<String> {
    if player.sound().is_some() {
        return Err(Error::usage("a web page cannot play a song: export a video, or use `audio=` for silence"));
    }
    if let Some(name) = player.own_sketch() {
        return Err(Error::usage(format!(
            "the player for web pages lacks this program's own sketch `{name}`: put it in the folder `sketches` {REMEDY}"
        )));
    }
    player.check_for_a_page(0.0)?;
    if TEMPLATE.is_empty() {
        return Err(Error::failure(format!("this starcurve has no player for web pages: {REMEDY}")));
    }
    if !TEMPLATE.contains(env!("SOURCE_HASH")) {
        return Err(Error::failure(format!("the player for web pages is older than this starcurve: {REMEDY}")));
    }
    page(TEMPLATE, player, export.time, export.name.as_deref())
}
