//! SVG files and text.

use std::f64::consts::PI;

use starcurve::prelude::{DVec2, dvec2};

use crate::support::{BARE, Folder, Row, assert_near, length, total};

fn svg(folder: &Folder, body: &str) -> String {
    let head =
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 400 400">"#;
    folder.write("a.svg", format!("{head}{body}</svg>"));
    format!("drawing file='{}' {BARE}", folder.path("a.svg").display())
}

/// In the SVG's own coordinates.
fn place(row: &Row) -> DVec2 {
    row.place() * dvec2(1.0, -1.0)
}

#[test]
fn transforms_uses_and_basic_shapes_land_where_they_should() {
    let folder = Folder::new();
    let line = svg(
        &folder,
        r##"<style>.gone { display: none }</style><defs><circle id="dot" r="10"/></defs>
        <g transform="translate(100 50) scale(2)"><use xlink:href="#dot" x="20"/></g>
        <rect class="gone" width="9" height="9"/><rect x="500" width="9" height="9"/>
        <line x1="300" y1="100" x2="300" y2="300" stroke="black" stroke-width="30"/>"##,
    );
    let rows = folder.rows(&format!("{line} count=1000"));
    let on_circle = rows.iter().filter(|row| (place(row).distance(dvec2(140.0, 50.0)) - 20.0).abs() < 0.1).count();
    let on_line = rows.iter().filter(|row| (place(row).x - 300.0).abs() < 1e-3).count();
    assert_eq!(on_circle + on_line, 1000);
    assert_near(on_circle as f64 / on_line as f64, 40.0 * PI / 200.0, 0.005);
}

#[test]
fn contours_stay_apart_and_keep_their_corners() {
    let folder = Folder::new();
    svg(&folder, r#"<path fill-rule="evenodd" d="M0 0H300V300H0Z M100 100H200V200H100Z"/>"#);
    for count in [7, 500] {
        let mut paths = folder.paths(&format!("a.svg count={count}"));
        paths.sort_by(|a, b| length(a).total_cmp(&length(b)));
        assert_eq!(paths.iter().map(Vec::len).collect::<Vec<_>>(), [5, 5]);
        assert_near(length(&paths[1]) / length(&paths[0]), 3.0, 1e-3);
    }
}

#[test]
fn an_area_has_its_holes_its_clips_and_the_colour_on_top() {
    let folder = Folder::new();
    let line = svg(
        &folder,
        r##"<rect width="400" height="400" fill="white"/>
        <clipPath id="half"><rect width="200" height="400"/></clipPath>
        <mask id="hole"><rect width="400" height="400" fill="white"/><rect x="20" y="20" width="50" height="50"/></mask>
        <linearGradient id="ramp"><stop stop-color="#000000"/><stop offset="1" stop-color="#0000ff"/></linearGradient>
        <g mask="url(#hole)"><rect width="300" height="100" fill="red" clip-path="url(#half)"/></g>
        <rect x="150" y="50" width="100" height="100" fill="url(#ramp)"/>"##,
    );
    let rows = folder.rows(&format!("{line} fill=true count=25000"));
    let (red, blue): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.color == [255, 0, 0]);
    assert_eq!([red.len(), blue.len()], [15_000, 10_000]);
    let is_in =
        |row: &Row, low: DVec2, side: f64| (place(row) - low - side / 2.0).abs().max_element() < side / 2.0 - 0.01;
    assert!(!red.iter().any(|row| is_in(row, dvec2(20.0, 20.0), 50.0) || is_in(row, dvec2(150.0, 50.0), 100.0)));
    assert!(blue.iter().all(|row| (f64::from(row.color[2]) - 2.55 * (place(row).x - 150.0)).abs() <= 1.0));
    let solid = total(&format!("{line} style=solid color_by=depth blend=flat"), 0.0, [1080, 1080]);
    let square = total(
        &format!("{} style=solid blend=flat", svg(&folder, r#"<rect width="100" height="100"/>"#)),
        0.0,
        [1080, 1080],
    );
    assert_near(solid / square, 2.5, 0.01);
}

#[test]
fn black_ink_shows_on_a_black_sky() {
    let folder = Folder::new();
    let line = svg(&folder, r#"<rect width="100" height="100"/><rect y="300" width="100" height="100" fill="red"/>"#);
    let pixels = crate::support::picture(&format!("{line} fill=true"), 0.0, [1080, 1080]);
    assert!(pixels[590 * 1080 + 560..][..60].iter().any(|pixel| pixel[1] > 50) && pixels[0] == [0, 0, 0, 255]);
}

#[test]
fn a_bad_file_gets_a_sentence() {
    let folder = Folder::new();
    let nested =
        (0..12).map(|n| format!(r##"<g id="g{}">{}</g>"##, n + 1, format!(r##"<use href="#g{n}"/>"##).repeat(9)));
    for (body, says) in [
        (String::new(), "no visible shape"),
        ("<path d=".into(), "not an SVG that can be read"),
        (r#"<image href="data:image/png;base64,AAAA" width="9" height="9"/>"#.into(), "only a bitmap"),
        (r#"<text y="50">星</text>"#.into(), "U+661F"),
        (r#"<rect width="1" height="1"/>"#.repeat(30_001), "shapes and"),
        (
            (0..9000).map(|n| format!(r##"<circle cx="200" cy="200" r="9" fill="#{n:06x}"/>"##)).collect(),
            "lie over each other",
        ),
        (format!(r#"<rect id="g0" width="1" height="1"/>{}"#, nested.collect::<String>()), "a.svg: "),
    ] {
        svg(&folder, &body);
        folder.refuses("export drawing file=a.svg -o a.png", 2, says);
    }
    folder.write("a.svg", " ");
    folder.refuses("export a.svg -o a.png", 2, "the file is empty");
    folder.refuses("export model file=a.svg -o a.png", 2, "`drawing`");
}

#[test]
#[ignore = "needs strace"]
fn an_svg_can_make_us_read_no_other_file() {
    let folder = Folder::new();
    folder.write("other.svg", r#"<svg xmlns="http://www.w3.org/2000/svg"><circle id="a" r="9"/></svg>"#);
    let other = folder.path("other.svg").display().to_string();
    let body = format!(
        r#"<style>@import url({other}); @font-face {{ src: url({other}) }}</style><image href="{other}" width="9" height="9"/>
        <filter id="f"><feImage href="{other}"/></filter><use href="{other}#a"/><rect width="9" height="9" filter="url(#f)"/>"#
    );
    svg(&folder, &body);
    let traced = crate::support::succeeded(
        &mut folder.shell("strace -f -e trace=file starcurve export a.svg --size 8x8 -o a.png"),
    );
    let calls = String::from_utf8_lossy(&traced.stderr);
    assert!(calls.contains("a.svg") && calls.contains("bitmaps") && !calls.contains("other.svg"), "{calls}");
}

/// The lowest and the highest corner of some words, in thousandths of the font's size.
fn bounds(words: &str) -> [DVec2; 2] {
    let rows = Folder::new().rows(&format!("text {words} {BARE} scale=0.2 style=lines"));
    [DVec2::min, DVec2::max].map(|pick| rows.iter().map(|row| row.place() * 25.0).reduce(pick).unwrap())
}

#[test]
fn text_has_lines_kerning_and_alignment() {
    let size = |words: &str| bounds(words)[1] - bounds(words)[0];
    assert_near(size(r"'text=H\nH'").y - size("text=H").y, 1150.0, 0.5);
    assert_eq!(size("'text=H\nH'"), size(r"'text=H\nH'"));
    // Between two of the same letter, each pair counts once.
    let width = |letters: &str| size(&format!("text=H{letters}H")).x;
    assert!(2.0 * width("AV") < width("AA") + width("VV") - 60.0);
    assert!(bounds("text=HH align=left")[0].x > 0.0 && bounds("text=HH align=right")[1].x < 0.0);
    assert_eq!(Folder::new().paths("text text=Bo8").len(), 8);
    let outlines = |text: String| Folder::new().paths(&format!("text 'text={text}'")).len();
    let markup = r#"</text>&""#;
    assert_eq!(outlines(markup.into()), markup.chars().map(String::from).map(outlines).sum::<usize>());
}

#[test]
fn a_missing_glyph_and_a_bad_font_are_named() {
    let folder = Folder::new();
    folder.write("broken.ttf", "not a font");
    for (values, says) in [
        ("text=A星", "no glyph for `星` (U+661F)"),
        ("'text= '", "is empty"),
        ("font=broken.ttf", "whole TrueType or OpenType file"),
        ("font=Helvetica", "path of a .ttf"),
        (&format!("text={}", "a".repeat(2001)), "2000 characters"),
    ] {
        folder.refuses(&format!("export text {values} -o a.png"), 2, says);
    }
}

#[test]
#[ignore = "needs the font DejaVu Sans"]
fn another_font_brings_its_scripts_and_reopens() {
    let folder = Folder::new();
    folder.write("sans.ttf", std::fs::read("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf").unwrap());
    // Arabic letters join, so these three are one outline. A loop in one of them is a second.
    let outlines = |text: &str| folder.paths(&format!("text 'text={text}' font=sans.ttf")).len();
    assert_eq!([outlines("علم"), outlines("ع ل م")], [2, 4]);
    // Hebrew runs from the right, so its tall first letter stands there.
    let rows = folder.rows("text text=לוו font=sans.ttf stars=0 style=lines");
    assert!(rows.iter().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap().x > 540.0);

    folder.run("export text text=שלום font=sans.ttf --size 64x36 -o a.png");
    folder.run("export a.png -o b.png");
    assert!(folder.read("a.png") == folder.read("b.png"));
    folder.write("sans.ttf", [folder.read("sans.ttf"), vec![0]].concat());
    folder.refuses("export a.png -o c.png", 2, "not the file that this export was made from");
}

#[test]
fn a_deep_pile_of_shapes_has_the_light_of_what_shows() {
    let folder = Folder::new();
    let light = |shapes: String| {
        folder.write(
            "a.svg",
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-9 -9 999 999">{shapes}</svg>"#),
        );
        let line = format!(
            "drawing file='{}' style=solid color_by=along palette=white stars=0 glow=0",
            folder.path("a.svg").display()
        );
        crate::support::total(&line, 0.0, [96, 96])
    };
    let pile = |color: fn(u32) -> &'static str| {
        (0..300).map(|n| format!(r#"<rect x="{n}" y="{n}" width="400" height="400" fill="{}"/>"#, color(n))).collect()
    };
    // Shapes of one colour are merged, so only the second pile is taken apart.
    let [merged, apart] = [pile(|_| "red"), pile(|n| ["red", "blue"][n as usize % 2])].map(light);
    assert!(merged > 100.0 && (apart / merged - 1.0).abs() < 0.01, "{merged} and {apart}");
}
