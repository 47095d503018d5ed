//! Whole files, as other programs save them and as accidents leave them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::error::Error;
use crate::input::Inputs;
use crate::system::Disk;

/// Each sample, with its numbers of vertices and of edges.
const SAMPLES: [(&str, usize, usize); 16] = [
    ("cube-relative.obj", 8, 12),
    ("polyline.obj", 4, 5),
    ("tetrahedron-windows.obj", 4, 6),
    ("tetrahedron-binary.stl", 4, 6),
    ("square-text.stl", 4, 5),
    ("square-text.ply", 4, 5),
    ("square-binary.ply", 4, 5),
    ("hole.ply", 3, 0),
    ("odd-names.ply", 3, 0),
    ("stray-header-line.ply", 3, 3),
    ("splat-colours.ply", 3, 0),
    ("six-columns.xyz", 3, 0),
    ("unicode-text.txt", 3, 0),
    ("rgb-columns.csv", 3, 0),
    ("points.csv", 3, 0),
    ("points-spreadsheet.csv", 3, 0),
];

fn input(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").join(name)
}

fn read(path: &Path) -> Result<MeshData> {
    Ok(MeshData::clone(&Inputs::new(&Disk).mesh(path, &TableOptions::default())?.value))
}

fn edge_count(mesh: &MeshData) -> usize {
    let faces = mesh.faces.iter().map(|face| [face, &face[..1]].concat());
    let chains: Vec<_> = faces.chain(mesh.lines.iter().map(<[u32]>::to_vec)).collect();
    let edges = chains.iter().flat_map(|chain| chain.array_windows()).map(|&[a, b]| (a.min(b), a.max(b)));
    edges.collect::<BTreeSet<_>>().len()
}

#[test]
fn samples_have_their_vertices_and_edges() {
    for (name, vertices, edges) in SAMPLES {
        let mesh = read(&input(name)).unwrap();
        assert_eq!((mesh.vertices.len(), edge_count(&mesh)), (vertices, edges), "{name}");
    }
}

#[test]
fn a_spreadsheet_gives_the_same_points_as_plain_csv() {
    let mesh = read(&input("points-spreadsheet.csv")).unwrap();
    assert_eq!(mesh.vertices[2].to_array(), [30.75, -300.0, -100.0]);
    assert_eq!(Ok(mesh), read(&input("points.csv")));
}

#[test]
fn files_that_cannot_be_used_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("folder.obj")).unwrap();
    fs::write(path("EMPTY.STL"), "").unwrap();
    for (name, message) in [
        ("missing.csv", "there is no such file; give one with `file=PATH`"),
        ("folder.obj", "this is not a regular file; give one with `file=PATH`"),
        ("EMPTY.STL", "there are no points in the file"),
        ("model.fbx", "the name must end in one of .csv, .tsv, .txt, .xyz, .pts, .asc, .obj, .ply, .stl"),
    ] {
        assert_eq!(read(&path(name)), Err(Error::usage(message).at(path(name).display())));
    }
}

/// What a fault may put in a file: any bytes, or a word that means something to a reader.
fn damage() -> impl Strategy<Value = Vec<u8>> {
    let words = &["-", "0", "9", "99999999999", "-2147483648", "1e999", "nan", "\n", "\r", "\\", "\"", ",", "é"];
    prop_oneof![prop::collection::vec(any::<u8>(), 0..4), select(words).prop_map(Vec::from)]
}

proptest! {
    #![proptest_config(crate::seeded(4000))]

    #[test]
    fn a_damaged_file_gives_a_sound_mesh_or_one_line_of_error(
        (name, ..) in select(&SAMPLES),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![9 => 0..4_usize, 1 => Just(999)], damage()), 1..4),
    ) {
        let mut bytes = fs::read(input(name)).unwrap();
        for (place, length, damage) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), damage);
        }
        match super::read(FileKind::of(Path::new(name)).unwrap(), bytes, &TableOptions::default()) {
            Ok(mesh) => {
                let count = mesh.vertices.len();
                prop_assert!(count > 0 && mesh.vertices.iter().all(|vertex| vertex.is_finite()));
                prop_assert!([mesh.colors.len(), mesh.sizes.len()].iter().all(|length| [0, count].contains(length)));
                prop_assert!(mesh.faces.iter().chain(mesh.lines.iter()).flatten().all(|&i| (i as usize) < count));
            }
            Err(error) => prop_assert!(matches!(&error, Error::Usage(message) if !message.contains('\n')), "{error}"),
        }
    }
}
