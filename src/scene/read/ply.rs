//! Stanford PLY, as text or binary: vertices with their colours, faces and edges.
//!
//! `ply_rs_bw` parses the header. The body is read here, since that crate refuses a whole file for one `nan` among
//! its normals, and makes a vector for every list.

use glam::DVec3;
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{DefaultElement, ElementDef, Encoding, Header, PropertyType, ScalarType};

use super::draft::Draft;
use super::{number, quoted};
use crate::error::{Error, Result};
use crate::scene::mesh::Mesh;

pub fn read(bytes: &[u8]) -> Result<Mesh> {
    let (header, rest) = header(bytes)?;
    let mut body = Body { rest, encoding: header.encoding };
    let vertex_count = header.elements.get("vertex").map_or(0, |vertex| vertex.count);
    let mut draft = Draft::default();
    let (mut scalars, mut indices) = (Vec::new(), Vec::new());
    for element in header.elements.values().filter(|element| element.count > 0) {
        let kind = Kind::of(element)?;
        // Such rows take no bytes, so the end of the file would never stop them.
        if element.properties.is_empty() {
            continue;
        }
        let index = |value: f64| match value as u32 {
            index if f64::from(index) == value && (index as usize) < vertex_count => Ok(index),
            _ => Err(Error::usage(format!("there is no vertex {value}; the file has {vertex_count}, counted from 0"))),
        };
        let mut row = || {
            scalars.clear();
            indices.clear();
            for (column, property) in element.properties.values().enumerate() {
                let (PropertyType::Scalar(first) | PropertyType::List(first, _)) = &property.data_type;
                scalars.push(body.next(first)?);
                if let PropertyType::List(_, item) = &property.data_type {
                    for _ in 0..scalars[column] as usize {
                        let value = body.next(item)?;
                        if matches!(kind, Kind::Face { corners } if corners == column) {
                            indices.push(index(value)?);
                        }
                    }
                }
            }
            body.end_row()?;
            let vector = |columns: [usize; 3]| DVec3::from(columns.map(|column| scalars[column]));
            match kind {
                Kind::Vertex { position, color, white } => {
                    draft.vertex(vector(position), color.map(|color| (vector(color) / white).as_vec3()))
                }
                Kind::Face { .. } => draft.face(&indices),
                Kind::Edge { ends: [a, b] } => draft.line(&[index(scalars[a])?, index(scalars[b])?]),
                Kind::Other => Ok(()),
            }
        };
        for place in 1..=element.count {
            row().map_err(|error| error.at(format_args!("{} {place} of {}", element.name, element.count)))?;
        }
    }
    draft.finish()
}

/// The header, and the bytes that follow it.
fn header(bytes: &[u8]) -> Result<(Header, &[u8])> {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let mut length = 0;
    lines
        .find(|line| {
            length += line.len();
            line.trim_ascii() == b"end_header"
        })
        .ok_or_else(|| Error::usage("there is no `end_header`: the file is cut short, or is not PLY"))?;
    let (text, rest) = (String::from_utf8_lossy(&bytes[..length]), &bytes[length..]);
    let header =
        Parser::<DefaultElement>::new().read_header(&mut Reader::new(text.as_bytes())).map_err(|error| match error
            .line()
            .and_then(|line| Some((line, text.lines().nth(line - 1)?)))
        {
            Some((line, words)) => Error::usage(format!("line {line}: {} is wrong in a PLY header", quoted(words))),
            None => Error::usage("the header needs a line such as `format ascii 1.0`"),
        })?;
    Ok((header, rest))
}

/// What an element is, and which of its properties matter.
#[derive(Clone, Copy)]
enum Kind {
    Vertex { position: [usize; 3], color: Option<[usize; 3]>, white: f64 },
    Face { corners: usize },
    Edge { ends: [usize; 2] },
    Other,
}

impl Kind {
    fn of(element: &ElementDef) -> Result<Self> {
        let find = |name: &str| element.properties.keys().position(|key| key.eq_ignore_ascii_case(name));
        let need = |name| {
            find(name).ok_or_else(|| Error::usage(format!("the element `{}` has no property `{name}`", element.name)))
        };
        let rgb = |[r, g, b]: [&str; 3]| Some([find(r)?, find(g)?, find(b)?]);
        Ok(match element.name.as_str() {
            "vertex" => {
                let names =
                    [["red", "green", "blue"], ["diffuse_red", "diffuse_green", "diffuse_blue"], ["r", "g", "b"]];
                let color = names.into_iter().find_map(rgb);
                let red = color.and_then(|[red, ..]| element.properties.values().nth(red));
                let white = match red.map(|red| &red.data_type) {
                    Some(PropertyType::Scalar(ScalarType::Float | ScalarType::Double)) => 1.0,
                    Some(PropertyType::Scalar(ScalarType::UShort)) => 65_535.0,
                    _ => 255.0,
                };
                Self::Vertex { position: [need("x")?, need("y")?, need("z")?], color, white }
            }
            "face" => Self::Face { corners: find("vertex_index").map_or_else(|| need("vertex_indices"), Ok)? },
            "edge" => Self::Edge { ends: [need("vertex1")?, need("vertex2")?] },
            _ => Self::Other,
        })
    }
}

/// The values after the header. Nothing is set aside for them before they are read, so a header may claim any number.
struct Body<'a> {
    rest: &'a [u8],
    encoding: Encoding,
}

impl Body<'_> {
    fn next(&mut self, scalar: &ScalarType) -> Result<f64> {
        if self.encoding == Encoding::Ascii {
            let rest = self.rest.trim_ascii_start();
            let word;
            (word, self.rest) = rest.split_at(rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len()));
            return if word.is_empty() { Err(cut_short()) } else { number(&String::from_utf8_lossy(word)) };
        }
        Ok(match scalar {
            ScalarType::Char => i8::from_le_bytes(self.bytes()?).into(),
            ScalarType::UChar => u8::from_le_bytes(self.bytes()?).into(),
            ScalarType::Short => i16::from_le_bytes(self.bytes()?).into(),
            ScalarType::UShort => u16::from_le_bytes(self.bytes()?).into(),
            ScalarType::Int => i32::from_le_bytes(self.bytes()?).into(),
            ScalarType::UInt => u32::from_le_bytes(self.bytes()?).into(),
            ScalarType::Float => f32::from_le_bytes(self.bytes()?).into(),
            ScalarType::Double => f64::from_le_bytes(self.bytes()?),
        })
    }

    /// The next bytes, least significant first.
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (&(mut bytes), rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        if self.encoding == Encoding::BinaryBigEndian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    /// In text, a value too many or too few would shift all those after it.
    fn end_row(&self) -> Result<()> {
        let mut line = self.rest.iter().take_while(|&&byte| byte != b'\n');
        if self.encoding == Encoding::Ascii && !line.all(u8::is_ascii_whitespace) {
            return Err(Error::usage("its line has more or fewer values than the header lists"));
        }
        Ok(())
    }
}

fn cut_short() -> Error {
    Error::usage("the file ends here, short of what its header promises")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = include_str!("../../../tests/inputs/square-text.ply");
    const BINARY: &[u8] = include_bytes!("../../../tests/inputs/square-binary.ply");

    #[test]
    fn text_has_colours_faces_and_edges() {
        let mesh = read(TEXT.replace('\n', "\r\n").as_bytes()).unwrap();
        assert_eq!(mesh.vertices[2], DVec3::new(1.0, 1.0, -0.5));
        assert_eq!(mesh.colors, [[255, 0, 0], [0, 128, 0], [0, 0, 1], [9, 9, 9]]);
        assert_eq!(mesh.faces.iter().collect::<Vec<_>>(), [[0, 1, 2, 3]]);
        assert_eq!(mesh.lines.iter().collect::<Vec<_>>(), [[0, 2]]);
    }

    #[test]
    fn binary_is_the_same_as_text() {
        assert_eq!(read(BINARY).unwrap(), read(TEXT.as_bytes()).unwrap());
    }

    #[test]
    fn a_cloud_may_be_big_endian_and_have_empty_elements() {
        let header = "ply\nformat binary_big_endian 1.0\nelement nothing 9999999999999\nelement vertex 1\n\
            property short z\nproperty char y\nproperty double x\nelement face 0\nend_header\n";
        let mesh = read(&[header.as_bytes(), &[1, 2, 0xff], &0.1_f64.to_be_bytes()].concat()).unwrap();
        assert_eq!(mesh.vertices, [DVec3::new(0.1, -1.0, 258.0)]);
    }

    #[test]
    fn faults_name_their_place() {
        for (right, wrong, message) in [
            ("edge 1", "edge 4000000000", "edge 2 of 4000000000: the file ends here"),
            ("4 0 1 2 3", "4 0 1 2 4", "face 1 of 1: there is no vertex 4"),
            ("\n0 2", "\n-1 2", "edge 1 of 1: there is no vertex -1"),
            ("1 1 -.5", "1 inf -.5", "vertex 3 of 4: a coordinate is infinite"),
            ("1 1 -.5", "1 -.5", "vertex 3 of 4: its line has more or fewer values"),
            ("float y", "real y", "line 6: `property real y` is wrong"),
            ("float y", "float w", "the element `vertex` has no property `y`"),
        ] {
            let error = read(TEXT.replace(right, wrong).as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
        let error = read(&BINARY[..BINARY.len() - 1]).unwrap_err().to_string();
        assert!(error.starts_with("edge 1 of 1: the file ends here"), "{error}");
    }
}
