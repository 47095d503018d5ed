//! Lines and faces.

use starcurve::Size;

use crate::support::{Folder, assert_near, film, picture, play, total};

const SIZE: [u32; 2] = [216, 216];

#[test]
fn a_line_gives_the_light_of_its_area_at_any_angle_and_width() {
    let folder = Folder::new();
    let square = folder.model("v -300 -300 0; v 300 -300 0; v 300 300 0; v -300 300 0; f 1 2 3 4");
    for (radius, roll) in [0.2, 2.5, 4.0, 12.0].into_iter().flat_map(|radius| [0, 1, 20, 45].map(|roll| (radius, roll)))
    {
        let light = total(&format!("{square} radius={radius} roll={roll}"), 0.0, SIZE);
        assert_near(light / (2400.0 * 2.0 * radius / 25.0), 1.0, 0.015);
    }
}

#[test]
fn joints_have_no_beads_and_no_gaps() {
    for (count, radius) in [(3, 12), (7, 12), (40, 12), (3000, 12), (5000, 30)] {
        let ring =
            format!("formula r=1 rings=0 style=lines count={count} radius={radius} stars=0 glow=0 palette=white");
        let film = film(&mut play(&ring), 0.0, SIZE);
        let mut lit: Vec<_> = film.into_iter().filter(|light| *light > 0.0).collect();
        lit.sort_by(f64::total_cmp);
        // Most of a wide line's pixels are in its core, and all of those are alike.
        assert_near(lit[lit.len() - 1] / lit[lit.len() * 2 / 3], 1.0, 0.03);
    }
    let cube = film(&mut play("pinhole-cube blend=light glow=0 radius=12 background=black palette=white"), 0.0, SIZE);
    assert!(cube.iter().all(|light| *light < 1.25), "{}", cube.iter().copied().fold(0.0, f64::max));
}

#[test]
fn a_dense_speckled_line_is_merged_through_a_lens_and_keeps_its_light() {
    let ring = "formula r=1 rings=0 style=lines count=40000 radius=5 twinkle=1 stars=0 glow=0 palette=white";
    let [sharp, blurred] = [0, 20].map(|aperture| format!("{ring} aperture={aperture}"));
    let strokes = |line: &str| play(line).frame(0.0).unwrap().marks(Size::new(SIZE[0], SIZE[1]).unwrap()).len();
    assert!(strokes(&sharp) >= 39_000 && strokes(&blurred) < 4000, "{} and {}", strokes(&sharp), strokes(&blurred));
    // If the dropped stops' light were lost, the rest would be as uneven as they are few.
    let [sharp, blurred] = [sharp, blurred].map(|line| film(&mut play(&line), 0.0, SIZE));
    for (sharp, blurred) in sharp.chunks(8 * 216).zip(blurred.chunks(8 * 216)) {
        let [sharp, blurred] = [sharp, blurred].map(|rows| rows.iter().sum::<f64>());
        assert!(sharp < 20.0 || (blurred / sharp - 1.0).abs() < 0.02, "{sharp} and {blurred}");
    }
}

#[test]
fn a_lines_width_follows_its_depth() {
    let folder = Folder::new();
    let film = film(&mut play(&format!("{} radius=20", folder.model("v -400 0 0; v 1600 0 1620; l 1 2"))), 0.0, SIZE);
    let width = |column: usize| film.chunks(216).map(|row| row[column]).sum::<f64>();
    // The scale falls evenly across the screen, from 1 at column 28 to ¼ at column 188.
    for column in [40, 108, 170] {
        assert_near(width(column), 8.0 * (1.0 - 0.75 * (column as f64 + 0.5 - 28.0) / 160.0), 0.05);
    }
}

#[test]
fn no_line_joins_the_two_sides_of_a_pole() {
    let folder = Folder::new();
    for (curve, branches) in
        [("y=tan(t)", 3), ("y=1/t from=-3 to=3", 2), ("y=1/t^2 from=-1 to=2", 2), ("y=floor(t) to=3.9", 4)]
    {
        folder.run(&format!("export formula x=t {curve} rings=0 style=lines stars=0 -o curve.svg --force"));
        assert_eq!(folder.text("curve.svg").matches("<path").count(), branches, "{curve}");
        let rows = folder.rows(&format!("formula x=t {curve} rings=0 stars=0"));
        let width = rows.iter().map(|row| row.x).fold(0.0, f64::max) - 540.0;
        assert!(width > 8.0, "{curve} was fitted to its pole: {width}");
    }
}

#[test]
fn a_loop_beside_a_pole_is_kept_whole() {
    // The tip of the folium of Descartes is at (1.5, 1.5).
    let folium = "formula x='3t/(1+t^3)' y='3t^2/(1+t^3)' from=-20 to=20 rings=0 stars=0 fit=false scale=100";
    assert!(Folder::new().rows(folium).iter().any(|row| (row.x - 690.0).hypot(row.y - 390.0) < 2.0));
}

#[test]
fn faces_that_cross_hide_each_other_and_have_smooth_edges() {
    let folder = Folder::new();
    let crossed = folder.model(
        "v -400 -400 -100 1 0 0; v 400 -400 100 1 0 0; v 400 400 100 1 0 0; v -400 400 -100 1 0 0; \
         v -400 -400 100 0 0 1; v 400 -400 -100 0 0 1; v 400 400 -100 0 0 1; v -400 400 100 0 0 1; f 1 2 3 4; f 5 6 7 8",
    );
    let pixels = picture(&format!("{crossed} style=solid blend=flat projection=orthographic"), 0.0, SIZE);
    for row in pixels.chunks(216).skip(30).take(156) {
        assert!(row[30..108].iter().all(|pixel| pixel[0] > 100 && pixel[2] == 0));
        assert!(row[108..186].iter().all(|pixel| pixel[2] > 100 && pixel[0] == 0));
    }
    let tilted = picture(&format!("{crossed} style=solid blend=flat projection=orthographic roll=3"), 0.0, SIZE);
    let shades: std::collections::HashSet<_> =
        tilted.chunks(216).flat_map(|row| &row[..60]).map(|pixel| pixel[0] / 4).collect();
    assert!(shades.len() > 10, "{shades:?}");
}

#[test]
fn faces_are_lit_through_their_unit_normals_and_hide_the_stars() {
    let folder = Folder::new();
    let wall = |half: f64| {
        folder.model(&format!(
            "v -{half} -{half} 0; v {half} -{half} 0; v {half} {half} 0; v -{half} {half} 0; f 1 2 3 4"
        ))
    };
    let middle = |line: String| film(&mut play(&format!("{line} style=solid")), 0.0, SIZE)[108 * 216 + 108];
    assert_near(middle(wall(20.0)), middle(wall(400.0)), 1e-5);
    // The key light is on the left.
    assert!(middle(wall(400.0) + " yaw=40") > 1.2 * middle(wall(400.0) + " yaw=-40"));

    let [bare, starry] =
        ["stars=0", "stars=200000"].map(|stars| picture(&format!("{} style=solid {stars}", wall(400.0)), 0.0, SIZE));
    assert_ne!(bare, starry);
    assert!(
        bare.chunks(216)
            .zip(starry.chunks(216))
            .skip(29)
            .take(158)
            .all(|(bare, starry)| bare[29..187] == starry[29..187])
    );
}

#[test]
fn a_concave_face_keeps_its_notch() {
    let folder = Folder::new();
    let square =
        total(&(folder.model("v 0 0 0; v 400 0 0; v 400 400 0; v 0 400 0; f 1 2 3 4") + " style=solid"), 0.0, SIZE);
    let corner = "v 400 200 0; v 200 200 0; v 200 400 0; v 0 400 0; v 0 0 0; v 400 0 0; f 1 2 3 4 5 6";
    let dart = "v 400 0 0; v 100 100 0; v 0 400 0; v 0 0 0; f 1 2 3 4";
    for (obj, share) in [(corner, 0.75), (dart, 0.25)] {
        assert_near(total(&(folder.model(obj) + " style=solid"), 0.0, SIZE) / square, share, 0.005);
    }
}
