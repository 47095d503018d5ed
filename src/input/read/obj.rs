//! Wavefront OBJ: vertices with their colours, faces and polylines. Other statements are passed over.

use glam::DVec3;

use super::builder::MeshBuilder;
use super::text::{number, quoted};
use crate::error::{Error, Result};
use crate::scene::MeshData;

pub fn read(text: &str) -> Result<MeshData> {
    let mut obj = Obj::default();
    let mut lines = text.lines().map(|line| line.split_once('#').map_or(line, |(code, _)| code).trim_end()).zip(1..);
    let mut statement = String::new();
    while let Some((first, line)) = lines.next() {
        first.clone_into(&mut statement);
        while statement.ends_with('\\') {
            statement.pop();
            statement.extend([" ", lines.next().map_or("", |(more, _)| more)]);
        }
        obj.statement(&statement, line).map_err(|error| error.at(format_args!("line {line}")))?;
    }
    let (Reference { vertex, line }, count) = (obj.highest, obj.builder.vertex_count());
    if vertex as usize > count {
        return Err(Error::usage(format!("line {line}: there is no vertex {vertex}; the file has {count}")));
    }
    let mut mesh = obj.builder.finish()?;
    if obj.has_materials && mesh.colors.is_empty() {
        mesh.notes
            .push("materials are not read, so the colours are the palette's; vertex colours would be kept".into());
    }
    Ok(mesh)
}

#[derive(Default)]
struct Obj {
    builder: MeshBuilder,
    /// A face may come before its vertices, so this is checked at the end.
    highest: Reference,
    /// The one in use, and whether there have been several.
    material: Option<String>,
    has_materials: bool,
    numbers: Vec<f64>,
    indices: Vec<u32>,
}

/// A vertex, counted from 1, and the line that uses it.
#[derive(Clone, Copy, Default)]
struct Reference {
    vertex: u32,
    line: usize,
}

impl Obj {
    fn statement(&mut self, statement: &str, line: usize) -> Result<()> {
        let mut words = statement.split_ascii_whitespace();
        match words.next() {
            Some("v") => self.vertex(words),
            Some("f") => self.chain(words, line).and_then(|()| self.builder.face(&self.indices)),
            Some("l") => self.chain(words, line).and_then(|()| self.builder.line(&self.indices)),
            Some("usemtl") => {
                let material: String = words.collect();
                self.has_materials |= self.material.replace(material.clone()).is_some_and(|last| last != material);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn vertex<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<()> {
        self.numbers.clear();
        for word in words.take(8) {
            self.numbers.push(number(word)?);
        }
        match self.numbers[..] {
            // A fourth number is a weight for splines, and a seventh is opacity.
            [x, y, z] | [x, y, z, _] => self.builder.vertex(DVec3::new(x, y, z), None),
            [x, y, z, r, g, b] | [x, y, z, r, g, b, _] => {
                self.builder.vertex(DVec3::new(x, y, z), Some(DVec3::new(r, g, b).as_vec3()))
            }
            _ => Err(Error::usage("a vertex must be `v x y z`, or `v x y z red green blue`")),
        }
    }

    /// Fills `indices` from words such as `7`, `7/2/5` and `-1//-1`.
    fn chain<'a>(&mut self, words: impl Iterator<Item = &'a str>, line: usize) -> Result<()> {
        self.indices.clear();
        let count = self.builder.vertex_count() as i32;
        for word in words {
            let vertex = match word.split_once('/').map_or(word, |(vertex, _)| vertex).parse() {
                Ok(vertex @ 1..) => vertex,
                Ok(back @ ..=-1) if back >= -count => count + 1 + back,
                _ => {
                    let rule = format!("they count up from 1, or back from -1 through the {count} so far");
                    return Err(Error::usage(format!("there is no vertex {}; {rule}", quoted(word))));
                }
            } as u32;
            if vertex > self.highest.vertex {
                self.highest = Reference { vertex, line };
            }
            self.indices.push(vertex - 1);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

    #[test]
    fn negative_indices_count_back_from_where_they_stand() {
        let mesh = read(&format!("{TRIANGLE}f -3 -2 -1\n{TRIANGLE}f -3/1 -2/1/1 -1//1 # last")).unwrap();
        assert_eq!(mesh.faces.iter().collect::<Vec<_>>(), [[0, 1, 2], [3, 4, 5]]);
    }

    #[test]
    fn a_face_may_come_before_its_vertices() {
        assert_eq!(read(&format!("f 1 2 3\n{TRIANGLE}")).unwrap().faces.len(), 1);
    }

    #[test]
    fn a_comment_is_never_continued() {
        assert_eq!(read(&format!("# from C:\\models\\\n{TRIANGLE}")).unwrap().vertices.len(), 3);
    }

    #[test]
    fn colours_may_be_bytes_and_may_be_missing() {
        let mesh = read("v 0 0 0\nv 0 0 0 255 128 0\nv 0 0 0 1 1 1\nv 0 0 0 1").unwrap();
        assert_eq!(mesh.colors, [[255; 3], [255, 128, 0], [1; 3], [255; 3]]);
    }

    #[test]
    fn a_vertex_with_no_position_takes_its_faces_along_and_breaks_its_lines() {
        let mesh = read(&format!("v nan 0 0\n{TRIANGLE}f 1 2 3\nf 2 3 4\nl 2 3 1 4 2")).unwrap();
        assert_eq!(mesh.faces.iter().collect::<Vec<_>>(), [[0, 1, 2]]);
        assert_eq!(mesh.lines.iter().collect::<Vec<_>>(), [[0, 1], [2, 0]]);
    }

    #[test]
    fn several_materials_get_a_note() {
        let notes = |last| read(&format!("{TRIANGLE}usemtl red\nf 1 2 3\nusemtl {last}\nf 3 2 1")).unwrap().notes.len();
        assert_eq!([notes("red"), notes("blue")], [0, 1]);
    }

    #[test]
    fn faults_name_their_line() {
        for (last, message) in [
            ("f 1 2 4", "there is no vertex 4; the file has 3"),
            ("f 0 1 2", "there is no vertex `0`"),
            ("l -4 1", "there is no vertex `-4`"),
            ("f 1 2 \\", "a face needs 3 vertices"),
            ("v 1 2", "a vertex must be"),
            ("v 1 2 1,5", "`1,5` is not a number"),
        ] {
            let error = read(&format!("{TRIANGLE}{last}")).unwrap_err().to_string();
            assert!(error.starts_with(&format!("line 4: {message}")), "{error}");
        }
    }
}
