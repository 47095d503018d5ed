//! The text in a file, and pieces of it.

use std::borrow::Cow;

use crate::error::{Error, Result};

/// UTF-8, or what a byte-order mark says.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A piece of the file, made short and printable for a message.
pub fn quoted(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c });
    let start: String = chars.by_ref().take(40).collect();
    format!("`{start}{}`", if chars.next().is_some() { "…" } else { "" })
}

/// A number as programs write them.
pub fn number(word: &str) -> Result<f64> {
    word.parse().map_err(|_| Error::usage(format!("{} is not a number", quoted(word))))
}
