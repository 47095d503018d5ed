//! Stanford PLY, as text or binary: vertices with their colours, faces, strips of triangles and edges.
//!
//! The crates for it refuse whole files that scanners write, for one `nan` or one odd name.

mod body;
mod header;

use glam::{DVec3, Vec3};

use self::body::Body;
use self::header::{Element, Header, Scalar};
use super::builder::MeshBuilder;
use crate::error::{Error, Result};
use crate::scene::MeshData;

/// The spherical harmonic of degree 0, whose weights are a Gaussian splat's colour.
const SH_0: f64 = 0.282_094_791_8;

pub fn read(bytes: &[u8]) -> Result<MeshData> {
    let (Header { encoding, elements }, rest) = Header::split_from(bytes)?;
    let vertex_count = elements.iter().find(|element| element.name == "vertex").map_or(0, |vertex| vertex.count);
    let mut ply = Ply {
        body: Body { rest, encoding },
        vertex_count,
        builder: MeshBuilder::default(),
        row: ElementRow::default(),
    };
    for element in elements.iter().filter(|element| element.count > 0) {
        let (kind, colors) = (ElementKind::of(element)?, Colors::of(element));
        // Such rows take no bytes, so the end of the file would never stop them.
        if element.properties.is_empty() {
            continue;
        }
        for place in 1..=element.count {
            let added = ply.read_row(element, kind).and_then(|()| ply.add_row(kind, colors));
            added.map_err(|error| error.at(format_args!("{} {place} of {}", element.name, element.count)))?;
        }
    }
    ply.builder.finish()
}

struct Ply<'a> {
    body: Body<'a>,
    vertex_count: usize,
    builder: MeshBuilder,
    row: ElementRow,
}

#[derive(Default)]
struct ElementRow {
    /// For each property: its value, or the length of its list.
    scalars: Vec<f64>,
    /// The list of vertices, of a face or of strips.
    list: Vec<f64>,
    indices: Vec<u32>,
}

impl Ply<'_> {
    fn read_row(&mut self, element: &Element, kind: ElementKind) -> Result<()> {
        let ElementRow { scalars, list, .. } = &mut self.row;
        scalars.clear();
        list.clear();
        for (column, property) in element.properties.iter().enumerate() {
            scalars.push(self.body.next(property.first)?);
            let Some(item) = property.item else { continue };
            let is_wanted =
                matches!(kind, ElementKind::Face { corners } | ElementKind::Strips { corners } if corners == column);
            for _ in 0..scalars[column] as usize {
                let value = self.body.next(item)?;
                list.extend(is_wanted.then_some(value));
            }
        }
        self.body.end_row()
    }

    fn add_row(&mut self, kind: ElementKind, colors: Option<Colors>) -> Result<()> {
        let Self { vertex_count, builder, row: ElementRow { scalars, list, indices }, .. } = self;
        let index = |&value: &f64| match value as u32 {
            index if f64::from(index) == value && (index as usize) < *vertex_count => Ok(index),
            _ => Err(Error::usage(format!("there is no vertex {value}; the file has {vertex_count}, counted from 0"))),
        };
        let color = colors.map(|colors| colors.read(scalars));
        match kind {
            ElementKind::Vertex { position } => builder.vertex(position.map(|column| scalars[column]).into(), color),
            ElementKind::Face { .. } => {
                indices.clear();
                list.iter().try_for_each(|value| index(value).map(|index| indices.push(index)))?;
                color
                    .into_iter()
                    .for_each(|color| indices.iter().for_each(|&index| builder.paint(index as usize, color)));
                builder.face(indices)
            }
            // −1 ends a strip, and a repeated vertex only turns one round.
            ElementKind::Strips { .. } => (list.split(|value| *value == -1.0).flat_map(<[f64]>::array_windows))
                .filter(|[a, b, c]| a != b && b != c && a != c)
                .try_for_each(|[a, b, c]| builder.face(&[index(a)?, index(b)?, index(c)?])),
            ElementKind::Edge { ends: [a, b] } => builder.line(&[index(&scalars[a])?, index(&scalars[b])?]),
            ElementKind::Other => Ok(()),
        }
    }
}

/// What an element is, and which of its properties matter.
#[derive(Clone, Copy)]
enum ElementKind {
    Vertex { position: [usize; 3] },
    Face { corners: usize },
    Strips { corners: usize },
    Edge { ends: [usize; 2] },
    Other,
}

impl ElementKind {
    fn of(element: &Element) -> Result<Self> {
        let missing = |name| Error::usage(format!("the element `{}` has no property `{name}`", element.name));
        let need = |name| element.find(name).ok_or_else(|| missing(name));
        let corners = || element.find("vertex_index").map_or_else(|| need("vertex_indices"), Ok);
        Ok(match element.name.as_str() {
            "vertex" => Self::Vertex { position: [need("x")?, need("y")?, need("z")?] },
            "face" => Self::Face { corners: corners()? },
            "tristrips" => Self::Strips { corners: corners()? },
            "edge" => Self::Edge { ends: [need("vertex1")?, need("vertex2")?] },
            _ => Self::Other,
        })
    }
}

/// Where an element's colours are, and how they are held.
#[derive(Clone, Copy)]
enum Colors {
    Levels { columns: [usize; 3], white: f64 },
    Harmonics { columns: [usize; 3] },
}

impl Colors {
    fn of(element: &Element) -> Option<Self> {
        let find = |[r, g, b]: [&str; 3]| Some([element.find(r)?, element.find(g)?, element.find(b)?]);
        let names = [["red", "green", "blue"], ["diffuse_red", "diffuse_green", "diffuse_blue"], ["r", "g", "b"]];
        let Some(columns) = names.into_iter().find_map(find) else {
            return find(["f_dc_0", "f_dc_1", "f_dc_2"]).map(|columns| Self::Harmonics { columns });
        };
        let white = match element.properties[columns[0]].first {
            Scalar::F32 | Scalar::F64 => 1.0,
            Scalar::U16 => 65_535.0,
            _ => 255.0,
        };
        Some(Self::Levels { columns, white })
    }

    fn read(self, scalars: &[f64]) -> Vec3 {
        let vector = |columns: [usize; 3]| DVec3::from(columns.map(|column| scalars[column]));
        match self {
            Self::Levels { columns, white } => vector(columns) / white,
            Self::Harmonics { columns } => (0.5 + SH_0 * vector(columns)).clamp(DVec3::ZERO, DVec3::ONE),
        }
        .as_vec3()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = include_str!("../../../../tests/inputs/square-text.ply");
    const BINARY: &[u8] = include_bytes!("../../../../tests/inputs/square-binary.ply");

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

    const SQUARE: &str =
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
    const CORNERS: &str = "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n";

    #[test]
    fn strips_are_their_triangles() {
        let strips = "element tristrips 1\nproperty list int int vertex_indices\n";
        let mesh = read(format!("{SQUARE}{strips}{CORNERS}9 0 1 2 3 3 -1 3 0 1").as_bytes()).unwrap();
        assert_eq!(mesh.faces.iter().collect::<Vec<_>>(), [[0, 1, 2], [1, 2, 3], [3, 0, 1]]);
    }

    #[test]
    fn a_face_gives_its_colour_to_its_corners() {
        let face = "element face 1\nproperty list uchar int vertex_index\nproperty uchar red\nproperty uchar green\n";
        let mesh = read(format!("{SQUARE}{face}property uchar blue\n{CORNERS}3 0 1 2 9 8 7").as_bytes()).unwrap();
        assert_eq!(mesh.colors, [[9, 8, 7], [9, 8, 7], [9, 8, 7], [255; 3]]);
    }

    #[test]
    fn faults_name_their_place() {
        for (right, wrong, message) in [
            ("edge 1", "edge 4000000000", "edge 2 of 4000000000: the file ends here"),
            ("4 0 1 2 3", "4 0 1 2 4", "face 1 of 1: there is no vertex 4"),
            ("\n0 2", "\n-1 2", "edge 1 of 1: there is no vertex -1"),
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
