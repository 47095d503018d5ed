//! The user's models and files of points.

mod decimal;
mod draft;
mod obj;
mod ply;
mod stl;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::path::Path;
use std::{fs, io};

pub(crate) use table::Columns;

use crate::error::{Error, Result};
use crate::limits;
use crate::recipe::shared::{self, Up};
use crate::recipe::{ContentHash, Kind, Params};
use crate::scene::mesh::{Axes, Mesh};

/// A kind of file that holds a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FileKind {
    Table,
    /// A table with no header, whose first three columns are the position.
    Scan,
    Obj,
    Ply,
    Stl,
}

const EXTENSIONS: [(&str, FileKind); 9] = [
    ("csv", FileKind::Table),
    ("tsv", FileKind::Table),
    ("txt", FileKind::Table),
    ("xyz", FileKind::Scan),
    ("pts", FileKind::Scan),
    ("asc", FileKind::Scan),
    ("obj", FileKind::Obj),
    ("ply", FileKind::Ply),
    ("stl", FileKind::Stl),
];

impl Params<'_> {
    /// Declares the parameter `file`, and reads the table or the OBJ, PLY or STL file that it names, if any.
    pub fn file(&mut self, help: &'static str) -> Option<Mesh> {
        let declaration = self.own("file", Kind::File, "", help);
        let path = self.path(&declaration)?;
        let kind = FileKind::of(&path);
        let columns =
            if kind.clone().is_ok_and(FileKind::is_table) { self.parsed(&shared::COLUMNS) } else { Columns::default() };
        let read = kind.and_then(|kind| {
            let bytes = contents(&path)?;
            Ok((ContentHash::of(&bytes), kind.read(bytes, &columns)?))
        });
        let (content, mut mesh) = read.map_err(|error| self.fail(error.at(path.display()))).ok()?;
        self.identify(&declaration, content);
        mesh.notes.drain(..).for_each(|note| self.note(format!("{}: {note}", path.display())));
        Some(mesh)
    }
}

impl FileKind {
    /// The kind that a path's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let found = EXTENSIONS.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        let known = || EXTENSIONS.map(|(known, _)| format!(".{known}")).join(", ");
        found.map(|(_, kind)| kind).ok_or_else(|| Error::usage(format!("the name must end in one of {}", known())))
    }

    pub fn is_table(self) -> bool {
        matches!(self, Self::Table | Self::Scan)
    }

    /// The mesh has at least one vertex, every index is in range, every face has three vertices or more, and every
    /// line two or more.
    fn read(self, bytes: Vec<u8>, columns: &Columns) -> Result<Mesh> {
        let mesh = match self {
            Self::Table | Self::Scan => table::read(&text(&bytes), columns, self == Self::Scan),
            Self::Obj => obj::read(&text(&bytes)),
            Self::Ply => ply::read(&bytes),
            Self::Stl => stl::read(bytes),
        }?;
        // STL comes from CAD and goes to printers, where z is up.
        let axes = Axes { is_right_handed: !self.is_table(), up: if self == Self::Stl { Up::Z } else { Up::Y } };
        Ok(Mesh { axes: Some(axes), ..mesh })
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

/// UTF-8, or what a byte-order mark says.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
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
