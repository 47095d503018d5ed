//! From the bytes of a model or a table to a mesh.

mod builder;
mod decimal;
mod obj;
mod ply;
mod stl;
mod table;
#[cfg(test)]
mod tests;
mod text;

use text::text;

use super::kind::FileKind;
use crate::error::Result;
use crate::parameter::Columns;
use crate::parameter::shared::Up;
use crate::scene::{Axes, MeshData};

/// The mesh has at least one vertex, every index is in range, every face has three vertices or more, and every line
/// two or more.
pub(super) fn read(kind: FileKind, bytes: Vec<u8>, columns: &Columns) -> Result<MeshData> {
    let mesh = match kind {
        FileKind::Table | FileKind::Scan => table::read(&text(&bytes), columns, kind == FileKind::Scan),
        FileKind::Obj => obj::read(&text(&bytes)),
        FileKind::Ply => ply::read(&bytes),
        FileKind::Stl => stl::read(bytes),
    }?;
    // STL comes from CAD and goes to printers, where z is up.
    let axes = Axes { is_right_handed: !kind.is_table(), up: if kind == FileKind::Stl { Up::Z } else { Up::Y } };
    Ok(MeshData { axes: Some(axes), ..mesh })
}
