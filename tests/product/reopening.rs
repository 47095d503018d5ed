//! An export reopens as its picture, and a change to it is the same as in the direct command.

use starcurve::prelude::*;
use starcurve::{Export, Library, Player, Progress, Recipe, Size};

use crate::support::{Folder, draw, levels, play, read_png, without_alpha};

#[test]
fn what_was_automatic_follows_a_change() {
    let folder = Folder::with_inputs();
    for (recipe, change) in [
        ("rose", "petals=11"),
        ("rose", "rings=0"),
        ("rose twist=50", "style=lines"),
        ("warp", "speed=700"),
        ("classic", "background=white"),
        ("formula r='cos(a t)' a=2", "a=7/3"),
        ("model file=letter-f.obj", "file=cone-z-up.stl"),
        ("model file=letter-f.obj", "file=rgb-columns.csv"),
    ] {
        folder.run(&format!("export {recipe} --size 64x36 --time 1 -o a.png --force"));
        folder.run(&format!("export a.png {change} -o reopened.png --force"));
        folder.run(&format!("export {recipe} {change} --size 64x36 --time 1 -o direct.png --force"));
        assert!(folder.read("reopened.png") == folder.read("direct.png"), "{recipe}, then {change}");
    }
    folder.run("export rose --size a4@20dpi -o rose.png");
    assert_eq!(folder.paths("rose.png"), folder.paths("rose --size a4@20dpi"));
}

#[test]
fn a_default_that_has_changed_since_is_held_and_the_rest_still_follow() {
    fn before(p: &mut Params) -> Scene {
        let lobes = p.float("lobes", 3.0, 1.0..=9.0, "");
        curve(0.0..TAU, move |t| polar(2.0 + (lobes * t).cos(), t)).with("palette", "ice")
    }
    fn after(p: &mut Params) -> Scene {
        let lobes = p.float("lobes", 8.0, 1.0..=9.0, "");
        curve(0.0..TAU, move |t| polar(2.0 + (lobes * t).cos(), t)).with("palette", "ember").with("speed", 50)
    }
    let [old, new] = [before, after].map(|sketch| Library::default().with([Sketch::new("mine", "", sketch)]));
    let (folder, mut recipe) = (Folder::new(), Recipe::new("mine"));
    (recipe.size, recipe.time) = (Size::new(64, 36).ok(), Some(1.0));
    Export::to(folder.path("a.png")).plan(old.play(&recipe).unwrap()).unwrap().run(&Progress::default()).unwrap();

    let pixels =
        |library: &Library, recipe: &Recipe| draw::<[u8; 4]>(&mut library.play(recipe).unwrap(), 1.0, [64, 36]);
    let reopened = new.open(folder.path("a.png")).unwrap();
    assert_eq!(levels(&without_alpha(pixels(&new, &reopened).as_flattened()), &read_png(&folder.path("a.png")).1), 0);
    assert!(pixels(&new, &reopened.with("lobes", 15)) == pixels(&old, &recipe.with("lobes", 15)));
}

#[test]
fn the_options_of_an_export_are_stored_for_the_formats_that_take_them() {
    let folder = Folder::new();
    for (name, options) in
        [("a.svg", "--pens 3 --margin 31 --pen-width 0.8"), ("a.png", "--bits 16"), ("a.gif", "--seconds 0.2")]
    {
        folder.run(&format!("export rose --size a6@20dpi {options} -o {name}"));
        folder.run(&format!("export {name} -o again/{name}"));
        assert!(folder.read(name) == folder.read(&format!("again/{name}")), "{name}");
    }
    folder.run("export a.png --bits 8 -o b.png");
    folder.run("export a.svg -o c.png");
    folder.run("export a.gif -o d.png");
    assert!(["b.png", "c.png"].iter().all(|name| read_png(&folder.path(name)).0.bit_depth == png::BitDepth::Eight));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_codec_is_stored() {
    let folder = Folder::new();
    folder.run("export rose --size 16x16 --frames 0..2 --codec hap -o a.mov");
    folder.run("export a.mov --frames 0..2 -o b.mov");
    assert_eq!(folder.tool("ffprobe -show_entries stream=codec_name -of csv=p=0 b.mov").trim_ascii(), b"hap");
}

#[test]
fn another_file_of_the_same_name_is_refused_unless_it_is_named() {
    let folder = Folder::new();
    folder.write("a.csv", "x,y\n1,2\n3,4\n");
    folder.run("export points file=a.csv --size 16x9 -o a.png");
    folder.write("a.csv", "x,y\n1,2\n3,9\n");
    folder.refuses("export a.png -o b.png", 2, "a.csv is not the file that this export was made from");
    folder.run("export a.png file=a.csv -o b.png");
}

#[test]
#[ignore = "needs ffmpeg"]
fn another_song_of_the_same_name_is_refused() {
    let folder = Folder::new();
    folder.tool("ffmpeg -f lavfi -i sine=f=60:d=1 song.wav");
    folder.run("export bass-drive audio=song.wav --size 16x9 -o a.png");
    folder.run("export a.png -o b.png");
    folder.tool("ffmpeg -y -f lavfi -i sine=f=90:d=1 song.wav");
    folder.refuses("export a.png -o c.png", 2, "`audio=PATH`");
}

#[test]
fn a_name_that_cannot_work_is_refused_where_it_is_declared() {
    let error = |sketch: fn(&mut Params) -> Scene| {
        Player::new(Sketch::new("a", "", sketch), &Recipe::new("a")).err().map(|error| error.to_string())
    };
    fn twice<const NAME: usize>(p: &mut Params) -> Scene {
        let name = ["numPetals", "num_petals", "numpetals", "Size", "a=b"][NAME];
        let petals =
            p.float("numPetals", 5.0, 1.0..=9.0, "") + p.float(name, if NAME == 0 { 5.0 } else { 7.0 }, 1.0..=9.0, "");
        curve(0.0..TAU, move |t| polar((petals * t).cos(), t))
    }
    assert_eq!([error(twice::<0>), error(twice::<1>)], [None, None]);
    for (found, says) in
        [(error(twice::<2>), "twice"), (error(twice::<3>), "every recipe has"), (error(twice::<4>), "NAME=VALUE")]
    {
        assert!(found.as_ref().is_some_and(|found| found.contains(says)), "{found:?}");
    }
}

#[test]
fn a_sketchs_own_parameter_wins_over_a_shared_one() {
    fn sketch(p: &mut Params) -> Scene {
        let table = p.file("").unwrap_or_default();
        let (columns, mirror) = (p.float("columns", 1.0, 0.0..=9.0, ""), p.float("mirror", 0.0, 0.0..=9.0, ""));
        mesh(table).scaled(columns).moved(mirror, 0.0, 0.0)
    }
    let folder = Folder::with_inputs();
    let file = folder.path("points.csv").display().to_string();
    let recipe = Recipe::new("a").with("file", &file).with("columns", 0.5).with("mirror", 0);
    let mut own = Player::new(Sketch::new("a", "", sketch), &recipe).unwrap();
    let mut shared = play(&format!("model file='{file}' scale=0.5 palette=dusk radius=1.5"));
    assert!(draw::<[u8; 4]>(&mut own, 1.0, [64, 36]) == draw::<[u8; 4]>(&mut shared, 1.0, [64, 36]));
}

#[test]
fn a_revised_player_keeps_a_presets_values() {
    let (warp, changed) = (play("warp"), Recipe::new("warp").with("fov", 300));
    let [revised, direct] = [warp.revised(&changed).unwrap(), play("warp fov=300")]
        .map(|mut player| draw::<[u8; 4]>(&mut player, 1.0, [64, 36]));
    assert!(revised == direct);
    assert!(warp.revised(&Recipe::new("rose")).is_err() && warp.revised(&Recipe::new("orchid")).is_err());
}

#[test]
fn a_size_a_rate_and_a_pens_style_that_nobody_chose_follow_another_format() {
    let folder = Folder::new();
    folder.run("export rose -o a.png");
    folder.run("export rose -o a.svg");
    for (source, rest, name) in [("a.png", "", "b.svg"), ("a.svg", "", "b.png"), ("a.png", "--seconds 0.1", "b.gif")] {
        folder.run(&format!("export {source} {rest} -o {name}"));
        folder.run(&format!("export rose {rest} -o direct/{name}"));
        assert!(folder.read(name) == folder.read(&format!("direct/{name}")), "{name}");
    }
    folder.run("export a.png --size 1920x1080 -o chosen.svg");
    assert!(folder.text("chosen.svg").contains(r#"width="508mm""#));
}

#[test]
fn a_clip_keeps_its_frames() {
    let folder = Folder::new();
    folder.run("export rose --size 64x36 --fps 10 --frames 10..13 -o a.gif");
    folder.run("export a.gif -o b.gif");
    assert!(folder.read("a.gif") == folder.read("b.gif"));
    folder.run("export a.gif -o first.png");
    folder.run("export rose --size 64x36 --time 1 -o direct.png");
    assert_eq!(read_png(&folder.path("first.png")).1, read_png(&folder.path("direct.png")).1);
}

#[test]
fn a_stored_default_cannot_name_a_file() {
    let folder = Folder::new();
    folder.write("private/secret.csv", "x,y\n1,2\n3,4\n");
    let stranger = |defaults: &str| {
        let recipe = format!("format = 2\nsketch = 'points'\n[export.defaults]\n{defaults}");
        folder.write("inbox/a.svg", format!("<svg><metadata id=\"starcurve\">{recipe}</metadata></svg>"));
        let output = folder.command("export inbox/a.svg stars=0 -o seen.csv --force").output().unwrap();
        (output.stderr, output.status.success().then(|| folder.text("seen.csv")))
    };
    let harmless = stranger("");
    for name in ["file", "FILE", "'points.file'", "audio"] {
        assert!(stranger(&format!("{name} = 'private/secret.csv'")) == harmless, "{name}");
    }
}
