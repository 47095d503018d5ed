//! Tables whose rows are a line, and star catalogues.

use crate::support::{Folder, Row, assert_near, length, total};

/// Betelgeuse, Rigel, Bellatrix and Saiph: the corners of Orion.
const ORION: &str = "ra (deg),dec,dist,mag,ci\n88.793,7.407,153,0.45,1.5\n78.634,-8.202,265,0.18,-0.03\n81.283,6.35,77,1.64,-0.22\n86.939,-9.67,198,2.07,-0.17\n";

fn stars(table: &str) -> Vec<Row> {
    let folder = Folder::new();
    folder.write("stars.csv", table);
    folder.rows("points file=stars.csv")
}

#[test]
fn joined_rows_are_one_line_that_breaks_at_a_gap() {
    let folder = Folder::new();
    folder.write("a.csv", "x,y\n0,0\n3,0\n3,4\n,\nNA,NA\n0,4\n0,2\n");
    for sketch in ["points", "model"] {
        let mut lengths: Vec<_> =
            folder.paths(&format!("{sketch} file=a.csv join=true")).iter().map(|path| length(path)).collect();
        lengths.sort_by(f64::total_cmp);
        assert_eq!(lengths.len(), 2);
        assert_near(lengths[1] / lengths[0], 3.5, 1e-3);
    }
}

#[test]
fn orion_is_the_right_way_round_with_its_light_and_its_colours() {
    let [betelgeuse, rigel, bellatrix, saiph] = stars(ORION)[..] else { panic!() };
    assert!(betelgeuse.x < bellatrix.x && saiph.x < rigel.x && betelgeuse.y < saiph.y && bellatrix.y < rigel.y);
    assert!(betelgeuse.color[0] > betelgeuse.color[2] && rigel.color[0] < rigel.color[2]);
    assert!(bellatrix.z < betelgeuse.z && betelgeuse.z < saiph.z && saiph.z < rigel.z);
    let flux = |star: Row| star.light * star.radius * star.radius;
    assert_near(flux(rigel) / flux(saiph), 10_f64.powf(0.4 * (2.07 - 0.18)), 0.01);
}

#[test]
fn a_catalogue_is_the_same_as_each_archive_writes_it() {
    let expected = stars(ORION);
    for table in [
        "x,y,z,ra,dec,dist,mag,ci\n0,0,0,0,0,0,-26.7,0.66\n1,1,1,5.91953,7.407,153,0.45,1.5\n1,1,1,5.24227,-8.202,265,0.18,-0.03\n1,1,1,5.41887,6.35,77,1.64,-0.22\n1,1,1,5.79593,-9.67,198,2.07,-0.17",
        "#Orion\n\n_RAJ2000;_DEJ2000;Plx;Vmag;B-V\nh:m:s;d:m:s;mas;mag;mag\n---;---;---;---;---\n05 55 10.3;+07 24 25;6,536;0,45;1,5\n05 14 32.2;-08 12 07;3,774;0,18;-0,03\n05 25 07.9;+06 21 00;12,987;1,64;-0,22\n05 47 45.4;-09 40 12;5,051;2,07;-0,17",
    ] {
        let found = stars(table);
        let is_same =
            |(a, b): (&Row, &Row)| a.place().distance(b.place()) < 0.3 && a.color == b.color && a.light == b.light;
        assert!(found.len() == 4 && found.iter().zip(&expected).all(is_same), "{table}: {found:?}");
    }
    let folder = Folder::new();
    folder.write("a.csv", "ra,dec\n10.6,41.2\n10.1,41.6\n");
    folder.refuses("export points file=a.csv -o a.png", 2, "hours or in degrees");
    folder.write("a.csv", "ra,dec\n100,41\n101,141\n");
    folder.refuses("export points file=a.csv -o a.png", 2, "line 3: the declination 141");
    folder.write("a.csv", "ra,dec\nwhere?,41\n101,42\n");
    folder.refuses("export points file=a.csv -o a.png", 2, "line 2: `where?` is not a number");
    folder.write("a.csv", "name,ra,dec\nVega,279,39\nRigel,79,-8\nTotal,358,31\n");
    folder.refuses("export points file=a.csv -o a.png", 2, "line 4: this looks like a row of totals");
}

#[test]
fn a_catalogues_units_and_thousands_are_never_misread() {
    let folder = Folder::new();
    let stars = |table: &str| {
        folder.write("stars.csv", table);
        folder.rows("points file=stars.csv projection=equirectangular stars=0")
    };
    let rows = "\n30.5,10,1\n100.25,-20,2\n200,45,3\n";
    let expected = stars(&format!("ra,dec,mag{rows}"));
    assert_eq!(expected.len(), 3);
    for heading in ["RA (deg; epoch 2000)", "RA (epoch 2000)"] {
        assert_eq!(stars(&format!("{heading},dec,mag{rows}")), expected, "{heading}");
    }
    assert_eq!(stars("ra;dec;dist\n30,5;10;1,250\n100;-20;2\n"), stars("ra,dec,dist\n30.5,10,1.25\n100,-20,2\n"));
    folder.write("stars.csv", "ra,dec,dist\n30.5,10,\"1,250\"\n100,-20,2\n");
    folder.refuses("params points file=stars.csv", 2, "line 2: `1,250` is ambiguous");
}

#[test]
fn a_lone_node_has_the_light_of_its_dot() {
    let folder = Folder::new();
    let point = folder.points(&[[0.0; 3]]);
    let [node, dot] = ["style=nodes radius=3", "radius=9"].map(|look| total(&format!("{point} {look}"), 0.0, [64, 64]));
    assert_near(node, dot, 0.01 * dot);
}
