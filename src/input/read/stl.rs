//! STL, as text or binary. It lists each triangle's corners anew, so equal ones are merged.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Cursor;

use glam::{DVec3, Vec3};

use super::builder::MeshBuilder;
use super::text::{number, quoted};
use crate::error::{Error, Result};
use crate::limits;
use crate::scene::MeshData;

/// Bytes of free text that begin a binary file. The number of triangles follows.
const TITLE: usize = 80;
const HEADER: usize = TITLE + 4;
/// Bytes in a binary triangle.
const TRIANGLE: usize = 50;

pub fn read(bytes: Vec<u8>) -> Result<MeshData> {
    let mut stl = Stl::default();
    // A binary title may begin with `solid` too, but only text is free of zero bytes.
    match bytes.get(TITLE..).and_then(<[u8]>::first_chunk) {
        Some(&count) if bytes.contains(&0) => stl.binary(bytes, u32::from_le_bytes(count) as usize)?,
        _ => stl.text(&super::text::text(&bytes))?,
    }
    stl.builder.finish()
}

#[derive(Default)]
struct Stl {
    builder: MeshBuilder,
    indices: HashMap<[u32; 3], u32>,
}

impl Stl {
    fn binary(&mut self, mut bytes: Vec<u8>, count: usize) -> Result<()> {
        let held = (bytes.len() - HEADER) / TRIANGLE;
        if held < count {
            return Err(Error::usage(format!("the header promises {count} triangles, but the file ends after {held}")));
        }
        // Otherwise `stl_io` goes by the title.
        bytes[..TITLE].fill(b'\n');
        self.indices.reserve(count.min(limits::FACES) / 2);
        let mut bytes = Cursor::new(bytes);
        for (triangle, place) in stl_io::create_stl_reader(&mut bytes).map_err(Error::usage)?.zip(1..) {
            let [a, b, c] = triangle.map_err(Error::usage)?.vertices.map(|corner| self.index(corner.0.into()));
            let face = a.and_then(|a| self.builder.face(&[a, b?, c?]));
            face.map_err(|error| error.at(format_args!("triangle {place}")))?;
        }
        Ok(())
    }

    /// `stl_io` would stop after the first solid, and refuse one with no name or with a normal that is NaN.
    fn text(&mut self, text: &str) -> Result<()> {
        let mut corners = Vec::new();
        let mut unfinished = None;
        for (statement, line) in text.lines().zip(1_usize..) {
            let mut words = statement.split_ascii_whitespace();
            let Some(keyword) = words.next() else { continue };
            let is = |name: &str| keyword.eq_ignore_ascii_case(name);
            unfinished = (!is("endsolid")).then_some(line);
            let step = if is("vertex") {
                position(words).and_then(|corner| self.index(corner)).map(|index| corners.push(index))
            } else if is("endloop") {
                self.builder.face(&corners).map(|()| corners.clear())
            } else if ["facet", "outer", "endfacet", "solid", "endsolid", "color"].into_iter().any(is) {
                if corners.is_empty() { Ok(()) } else { Err(Error::usage("`endloop` is missing")) }
            } else {
                Err(Error::usage(format!("{} is not a word of STL", quoted(keyword))))
            };
            step.map_err(|error| error.at(format_args!("line {line}")))?;
        }
        unfinished.map_or(Ok(()), |line| Err(Error::usage(format!("line {line}: the file ends before `endsolid`"))))
    }

    fn index(&mut self, corner: Vec3) -> Result<u32> {
        // Adding zero turns -0 into 0, so that equal numbers have equal bits.
        match self.indices.entry((corner + 0.0).to_array().map(f32::to_bits)) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(new) => {
                self.builder.vertex(corner.as_dvec3(), None)?;
                Ok(*new.insert(self.builder.vertex_count() as u32 - 1))
            }
        }
    }
}

fn position<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Vec3> {
    match std::array::from_fn(|_| words.next()) {
        [Some(x), Some(y), Some(z), None] => Ok(DVec3::new(number(x)?, number(y)?, number(z)?).as_vec3()),
        _ => Err(Error::usage("a vertex must be `vertex x y z`")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BINARY: &[u8] = include_bytes!("../../../tests/inputs/tetrahedron-binary.stl");
    const TEXT: &str = include_str!("../../../tests/inputs/square-text.stl");

    fn fault(bytes: impl Into<Vec<u8>>) -> String {
        read(bytes.into()).unwrap_err().to_string()
    }

    #[test]
    fn a_binary_title_may_be_a_whole_line_of_text() {
        let mut bytes = BINARY.to_vec();
        bytes[..11].copy_from_slice(b"solid part\n");
        assert_eq!(read(bytes).unwrap().faces.len(), 4);
    }

    #[test]
    fn every_solid_is_read_in_any_letter_case() {
        let mesh = read(TEXT.to_uppercase().into()).unwrap();
        assert_eq!(mesh.faces.iter().collect::<Vec<_>>(), [[0, 1, 2], [0, 2, 3]]);
    }

    #[test]
    fn a_binary_file_may_not_be_cut_short() {
        assert_eq!(fault(&BINARY[..200]), "the header promises 4 triangles, but the file ends after 2");
        let mut bytes = BINARY.to_vec();
        bytes[TITLE..HEADER].fill(0xff);
        assert_eq!(fault(bytes), "the header promises 4294967295 triangles, but the file ends after 4");
    }

    #[test]
    fn a_triangle_with_a_corner_that_is_not_a_number_is_left_out() {
        let mut bytes = BINARY.to_vec();
        bytes[HEADER + TRIANGLE + 12..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
        let mesh = read(bytes).unwrap();
        assert_eq!((mesh.vertices.len(), mesh.faces.len(), mesh.notes.len()), (4, 3, 1));
    }

    #[test]
    fn text_faults_name_their_line() {
        assert_eq!(fault(TEXT.split("endloop").next().unwrap()), "line 6: the file ends before `endsolid`");
        assert_eq!(fault(TEXT.replace("vertex 1 0 0", "vertex 1 0")), "line 5: a vertex must be `vertex x y z`");
        assert_eq!(fault(TEXT.replace("endloop", "")), "line 8: `endloop` is missing");
        assert_eq!(fault("<html>"), "line 1: `<html>` is not a word of STL");
    }
}
