//! Models, scans and catalogues, as people bring them.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::select;
use starcurve::prelude::*;

use crate::support::{Folder, Row, assert_near, levels, picture, seeded, total};

/// A file at its own coordinates, times 100, seen straight on.
const PLAIN: &str = "fit=false scale=100 stars=0 pitch=0 projection=orthographic";

fn corners(folder: &Folder, line: &str) -> Vec<DVec3> {
    let place = |row: &Row| (row.place().extend(row.z) / 100.0 * 1e3).round() / 1e3;
    folder.rows(&format!("model {line} {PLAIN}")).iter().map(place).collect()
}

#[test]
fn a_model_is_no_mirror_image_and_a_table_keeps_our_axes() {
    let folder = Folder::with_inputs();
    // The F's long arm ends at the upper right, and its peg is 3 long.
    let letter = corners(&folder, "file=letter-f.obj");
    assert!(letter.contains(&dvec3(3.5, 5.0, 0.0)) && letter.contains(&dvec3(0.2, 0.2, -3.0)), "{letter:?}");
    assert!(corners(&folder, "file=letter-f.obj mirror=true").contains(&dvec3(0.2, 0.2, 3.0)));
    folder.write("a.csv", "x,y,z\n1,2,3\n");
    assert_eq!(corners(&folder, "file=a.csv"), [dvec3(1.0, 2.0, 3.0)]);
}

#[test]
fn any_axis_can_be_up_without_mirroring() {
    let folder = Folder::new();
    folder.write("a.obj", "v 1 0 0\nv 0 1 0\nv 0 0 1\n");
    for (up, axis, sign) in
        [("x", 0, 1.0), ("y", 1, 1.0), ("z", 2, 1.0), ("-x", 0, -1.0), ("-y", 1, -1.0), ("-z", 2, -1.0)]
    {
        let axes = corners(&folder, &format!("file=a.obj up={up}"));
        assert_eq!(axes[axis], DVec3::Y * sign, "{up}");
        // Right-handed axes have a negative determinant in our space.
        assert_eq!(axes[0].cross(axes[1]).dot(axes[2]), -1.0, "{up}");
    }
}

#[test]
fn an_stl_stands_on_its_base_and_spins_about_its_own_axis() {
    let folder = Folder::with_inputs();
    for time in [0, 3] {
        let cone = corners(&folder, &format!("file=cone-z-up.stl --time {time}"));
        let (tip, base): (Vec<DVec3>, Vec<_>) = cone.iter().partition(|corner| corner.y != 0.0);
        assert!(tip.len() == 1 && tip[0].y > 0.0 && (tip[0].x, tip[0].z) == (0.0, 0.0) && base.len() == 9, "{cone:?}");
    }
}

#[test]
fn a_far_point_does_not_shrink_a_cloud_but_a_mesh_is_fitted_whole() {
    let folder = Folder::with_inputs();
    for sketch in ["model", "points"] {
        let rows =
            folder.rows(&format!("{sketch} file=one-far-star.csv stars=0 projection=orthographic pitch=0 fade=0"));
        let heights: Vec<_> = rows.iter().map(|row| row.place().y).collect();
        let [low, high] = [f64::min, f64::max].map(|end| heights.iter().copied().reduce(end).unwrap());
        assert!(rows.len() >= 200 && high - low > 500.0, "{sketch}: {} from {low} to {high}", rows.len());
    }
    assert!(folder.notes("export points file=one-far-star.csv --size 8x8 -o a.png").contains("leaves out 1 point"));

    let near = (0..20).fold(String::new(), |text, x| format!("{text}v {x} {} 0\n", x % 3));
    folder.write("spike.obj", near + "v 9000 0 0\nf 1 2 21\n");
    assert_eq!(folder.rows("model file=spike.obj stars=0").len(), 21);
}

/// A table of so many points, spread evenly over a square.
fn patch(count: u32, header: &str, rest: &str) -> String {
    (0..count).map(f64::from).fold(format!("{header}\n"), |mut text, index| {
        writeln!(text, "{:.5},{:.5},0{rest}", (index * 0.754_877_666).fract(), (index * 0.569_840_291).fract())
            .unwrap();
        text
    })
}

#[test]
fn a_dense_cloud_keeps_its_colour() {
    let folder = Folder::new();
    for count in [200_000, 900_000] {
        folder.write("a.csv", patch(count, "x,y,z,color", ",#c08060"));
        for (values, levels) in [("model", 1), ("points", 1), ("model blend=light glow=0", 32)] {
            let middle = picture(&format!("{values} file='{}' stars=0", folder.path("a.csv").display()), 0.0, [90, 90])
                [45 * 90 + 45];
            assert!(
                crate::support::levels(&middle, &[0xc0, 0x80, 0x60, 255]) <= levels,
                "{count} {values}: {middle:?}"
            );
        }
    }
}

#[test]
fn a_denser_cloud_is_no_brighter_unless_metering_is_off() {
    let folder = Folder::new();
    let light = |count, values| {
        folder.write("a.csv", patch(count, "x,y,z", ""));
        total(&format!("points file='{}' stars=0 {values}", folder.path("a.csv").display()), 0.0, [90, 90])
    };
    assert_near(light(400_000, "") / light(100_000, ""), 1.0, 0.1);
    assert_near(light(400_000, "metering=false") / light(100_000, "metering=false"), 4.0, 0.05);
}

#[test]
fn ordinary_files_are_three_points_each() {
    let folder = Folder::with_inputs();
    for file in ["hole.ply", "odd-names.ply", "stray-header-line.ply", "six-columns.xyz", "unicode-text.txt"] {
        assert_eq!(corners(&folder, &format!("file={file}")), [DVec3::ZERO, DVec3::X, DVec3::Y], "{file}");
    }
    assert!(folder.notes("export model file=hole.ply --size 8x8 -o a.png").contains("hole.ply: skipped 1 point"));
    folder.refuses("export points file=other-names.csv", 2, "columns=Xg,Yg,Zg");
    assert_eq!(
        corners(&folder, "file=other-names.csv columns=Xg,Yg,Zg"),
        [DVec3::ZERO, DVec3::X, dvec3(0.0, 1.0, 1.0)]
    );
}

#[test]
fn colours_come_from_columns_and_from_splats() {
    let folder = Folder::with_inputs();
    for file in ["rgb-columns.csv", "splat-colours.ply"] {
        let colors: Vec<_> = folder.rows(&format!("model file={file} stars=0")).iter().map(|row| row.color).collect();
        assert_eq!(colors, [[255, 0, 0], [0, 255, 0], [0, 0, 255]], "{file}");
    }
}

#[test]
fn a_line_far_down_the_z_axis_is_drawn_as_one_that_is_near() {
    let folder = Folder::new();
    let [near, far] = [0.0, 62.0 * 1620.0].map(|z| {
        total(&(folder.points(&[[-200.0, 0.0, z], [200.0, 100.0, z + 50.0]]) + " style=lines"), 0.0, [108, 108])
    });
    assert!(near > 1.0);
    assert_near(far / near, 1.0, 1e-3);
}

/// A table of so many points, each made from its number.
fn table(count: u32, point: impl Fn(f64) -> [f64; 3]) -> String {
    let rows = (0..count).map(|number| point(number.into()).map(|value| value.to_string()).join(",") + "\n");
    format!("x,y,z\n{}", rows.collect::<String>())
}

#[test]
fn a_heap_of_points_does_not_darken_the_rest() {
    let folder = Folder::new();
    let sheet = |number: f64| [number % 100.0, (number / 100.0).floor(), 0.0];
    folder.write("plain.csv", table(10_000, sheet));
    folder.write("heap.csv", table(30_000, |number| if number < 1e4 { sheet(number) } else { [0.0; 3] }));
    let lit = |name: &str| {
        let pixels = folder.raw(&format!("model file={name} stars=0 glow=0 --size 160x90 --time 0"));
        pixels.chunks(4).filter(|pixel| pixel[2] > 60).count() as f64
    };
    assert!(lit("plain.csv") > 500.0 && lit("heap.csv") > 0.9 * lit("plain.csv"));
}

#[test]
fn a_spiral_and_a_second_cluster_are_no_outliers() {
    let folder = Folder::new();
    folder.write(
        "spiral.csv",
        table(3000, |t| [(t / 100.0).exp() * (t / 10.0).cos(), (t / 100.0).exp() * (t / 10.0).sin(), 0.0]),
    );
    folder.write(
        "two.csv",
        table(1000, |n| [if n < 900.0 { 0.0 } else { 4.0 } + n.sin().abs(), (n * 0.37).fract(), 0.0]),
    );
    for name in ["spiral.csv", "two.csv"] {
        assert_eq!(folder.notes(&format!("export model file={name} --size 8x8 -o {name}.png")), "");
    }
}

#[test]
fn the_background_gives_way_to_a_tables_own_dark_colours() {
    let folder = Folder::new();
    folder.write("a.asc", "//X,Y,Z,Rf,Gf,Bf\n0,0,0,0,0,0\n1,1,0,0.1,0,0\n");
    assert_eq!(folder.value("model file=a.asc", "background"), "white");
}

proptest! {
    #![proptest_config(seeded(96))]

    /// A loose speck of a triangle in its middle makes a solid open, so that all of its faces are drawn.
    #[test]
    fn a_closed_solid_looks_the_same_without_its_back_faces(
        radii in prop::array::uniform6(30..200),
        (yaw, pitch, is_mirrored) in (0..360, -90..90, any::<bool>()),
        more in select(vec![
            "", "projection=orthographic", "scale=3", "scale=30", "aperture=40 focus=200", "spin=9 shutter=0.1",
            "opacity=0.5 glow=1", "rings=5", "turbulence=40", "fov=120",
        ]),
    ) {
        let [a, b, c, d, e, f] = radii;
        let solid = format!(
            "v {a} 0 0; v -{b} 0 0; v 0 {c} 0; v 0 -{d} 0; v 0 0 {e}; v 0 0 -{f}; v 0 0 0; v 0.01 0 0; v 0 0.01 0; \
             f 1 3 5; f 3 2 5; f 2 4 5; f 4 1 5; f 3 1 6; f 2 3 6; f 4 2 6; f 1 4 6"
        );
        let [closed, open] = [solid.clone(), solid + "; f 7 8 9"].map(|obj| {
            let (folder, view) = (Folder::new(), format!("yaw={yaw} pitch={pitch} mirror={is_mirrored} {more}"));
            picture(&format!("{} style=solid color_by=depth {view}", folder.model(&obj)), 1.0, [160, 120])
        });
        let unlike = closed.iter().zip(&open).filter(|(a, b)| levels(*a, *b) > 2).count();
        prop_assert!(unlike <= 2 && open.iter().any(|pixel| *pixel != open[0]), "{unlike} pixels differ");
    }
}
