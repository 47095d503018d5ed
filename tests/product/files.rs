//! The user's models, tables and presets.

use crate::support::Folder;

/// The corners, and the edges as the steps in a plot that hides none.
fn corners_and_edges(folder: &Folder, line: &str) -> (usize, usize) {
    let line = format!("{line} stars=0 yaw=17 pitch=23 style=lines");
    folder.run(&format!("export {line} -o edges.svg --force"));
    let svg = folder.text("edges.svg");
    (
        folder.rows(&line).len(),
        svg.lines().filter(|line| line.starts_with("<path")).map(|path| path.matches('L').count()).sum(),
    )
}

#[test]
fn models_have_each_corner_and_edge_once() {
    let folder = Folder::with_inputs();
    let files = [
        ("cube-relative.obj", (8, 12)),
        ("polyline.obj", (4, 5)),
        ("tetrahedron-windows.obj", (4, 6)),
        ("tetrahedron-binary.stl", (4, 6)),
    ];
    for (file, expected) in files {
        assert_eq!(corners_and_edges(&folder, &format!("model file={file}")), expected, "{file}");
    }
}

#[test]
fn the_solids_obey_eulers_formula() {
    let folder = Folder::new();
    for (shape, faces) in
        [("tetrahedron", 4), ("cube", 6), ("octahedron", 8), ("dodecahedron", 12), ("icosahedron", 20)]
    {
        let (corners, edges) = corners_and_edges(&folder, &format!("solid shape={shape}"));
        assert_eq!(corners + faces, edges + 2, "{shape}");
    }
    assert_eq!(corners_and_edges(&folder, "solid shape=plane"), (4, 4));
}

#[test]
fn a_spreadsheets_table_is_the_clean_one() {
    let folder = Folder::with_inputs();
    let [clean, saved] = ["points.csv", "points-spreadsheet.csv"]
        .map(|file| folder.rows(&format!("points file={file} fit=false stars=0")));
    assert_eq!(clean, saved);
    assert_eq!((clean.len(), clean[0].x.round(), clean[0].y.round()), (3, 641.0, 490.0));
}

#[test]
fn a_tables_sizes_and_colours_are_drawn() {
    let folder = Folder::new();
    folder.write("a.csv", "x,y,size,color\n0,0,2,#ff3d81\n100,0,0.5,gold\n");
    let rows = folder.rows("points file=a.csv fit=false stars=0 radius=4");
    assert_eq!([rows[0].radius, rows[1].radius].map(|radius| (radius * 100.0).round()), [800.0, 200.0]);
    assert!(["#ff3d81", "#ffd700"].iter().all(|color| folder.text("rows.csv").contains(color)));
}

#[test]
fn a_broken_file_names_its_line() {
    let folder = Folder::new();
    folder.write("a.csv", "x,y\n1,2\n3,four\n");
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n");
    folder.write("a.toml", "sketch = \"rose\"\nfov = = 3\n");
    folder.refuses("export points file=a.csv -o a.png", 2, "line 3");
    folder.refuses("export model file=a.obj -o a.png", 2, "line 4");
    folder.refuses("export a.toml -o a.png", 2, "line 2");
    assert_eq!(folder.names(""), ["a.csv", "a.obj", "a.toml"]);
}

#[test]
fn a_path_in_a_preset_is_relative_to_the_preset() {
    let folder = Folder::new();
    folder.write("art/data/a.csv", "x,y\n1,2\n3,4\n");
    folder.write("art/mine.toml", "sketch = \"points\"\nfile = \"data/a.csv\"\nstars = 0\n");
    assert_eq!(folder.rows("art/mine.toml").len(), 2);
}

#[test]
fn a_later_source_wins() {
    let folder = Folder::new();
    folder.write(
        "mine.toml",
        "sketch = \"warp\"\nfov = 300\nglow = 2\npalette = [\"#ff3d81\", \"gold\"]\nsize = \"16x8\"\n",
    );
    let size = "--size 16x8 --time 1";
    assert_eq!(
        folder.raw("mine.toml fov=200 --time 1"),
        folder.raw(&format!("warp fov=200 glow=2 palette=#ff3d81,gold {size}"))
    );
    assert_ne!(folder.raw("mine.toml --time 1"), folder.raw("mine.toml fov=200 --time 1"));
}

#[test]
fn an_export_names_its_input_without_its_folders() {
    let folder = Folder::new();
    folder.write("secret/a.csv", "x,y\n1,2\n3,4\n");
    folder.run("export points file=secret/a.csv --size 32x32 -o out/a.png");
    assert!(!String::from_utf8_lossy(&folder.read("out/a.png")).contains("secret"));
    folder.refuses("export out/a.png -o b.png", 2, "file=PATH");
    folder.run("export out/a.png file=secret/a.csv -o b.png");
    assert_eq!(folder.read("b.png"), folder.read("out/a.png"));
}

#[test]
fn a_strangers_recipe_reaches_only_files_beside_it() {
    let folder = Folder::new();
    folder.write("private.csv", "x,y\n1,2\n");
    let svg = |recipe: &str| {
        folder.write("inbox/a.svg", format!("<svg><metadata id=\"starcurve\">{recipe}</metadata></svg>"))
    };
    for path in ["../private.csv".to_owned(), folder.path("private.csv").display().to_string()] {
        svg(&format!("sketch = 'points'\nfile = '{path}'"));
        folder.refuses("export inbox/a.svg -o a.png", 2, "no such file");
    }
    svg("sketch = '../escape'");
    folder.refuses("export inbox/a.svg", 2, "no sketch");
    svg("format = 3\nsketch = 'rose'");
    folder.refuses("export inbox/a.svg", 2, "install a newer one");
    svg("sketch = 'starfield'\ncount = 1e15");
    folder.refuses("export inbox/a.svg", 2, "200000000");
    assert_eq!(folder.names(""), ["inbox", "private.csv"]);
}
