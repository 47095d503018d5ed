//! The user's models and files of points.

mod decimal;
mod draft;
mod obj;
mod ply;
mod stl;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::{fs, io};

use crate::error::{Error, Result};
use crate::limits;
use crate::scene::mesh::Mesh;

type Reader = fn(Vec<u8>) -> Result<Mesh>;

/// Reads a file in the format that its extension names. The mesh has at least one vertex, every index is in range,
/// every face has three vertices or more, and every line two or more.
pub(crate) fn read(path: &Path) -> Result<Mesh> {
    reader(path).and_then(|parse| parse(contents(path)?)).map_err(|error| error.at(path.display()))
}

fn reader(path: &Path) -> Result<Reader> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv" | "tsv" | "txt") => Ok(|bytes| table::read(&String::from_utf8_lossy(unmarked(&bytes)))),
        Some("obj") => Ok(|bytes| obj::read(&String::from_utf8_lossy(unmarked(&bytes)))),
        Some("ply") => Ok(|bytes| ply::read(unmarked(&bytes))),
        Some("stl") => Ok(stl::read),
        _ => Err(Error::usage("the name must end in .csv, .tsv, .txt, .obj, .ply or .stl")),
    }
}

fn contents(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Error::usage("there is no such file; give one with `file=PATH`"),
        _ => Error::usage(format!("cannot read it: {error}")),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    // A pipe or a device might never end.
    if !metadata.is_file() {
        return Err(Error::usage("this is not a regular file; give one with `file=PATH`"));
    }
    if metadata.len() > limits::FILE_BYTES {
        return Err(Error::usage(format!("the file is over {} GiB; simplify it first", limits::FILE_BYTES >> 30)));
    }
    fs::read(path).map_err(unreadable)
}

/// The bytes after the byte-order mark, if there is one.
fn unmarked(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// A piece of the file, made short and printable for a message.
fn quoted(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c });
    let start: String = chars.by_ref().take(40).collect();
    format!("`{start}{}`", if chars.next().is_some() { "…" } else { "" })
}

/// A number as programs write them.
fn number(word: &str) -> Result<f64> {
    word.parse().map_err(|_| Error::usage(format!("{} is not a number", quoted(word))))
}
