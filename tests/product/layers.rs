//! Several layers in one picture.

use starcurve::prelude::*;
use starcurve::{Export, Library, Mark, Player, Progress, Recipe, Size};

use crate::support::{
    BARE, Folder, assert_near, change, film, levels, picture, play, read_png, root, total, without_alpha,
};

const SIZE: [u32; 2] = [192, 108];
/// A picture that no layer has a say in.
const FIXED: &str = "loop=8 fov=540 pitch=0 stars=0 glow=0 aperture=0 spikes=0";

#[test]
fn light_adds_up_in_any_order() {
    let layers = ["heart palette=ember", "starfield count=3000 seed=4", "knot spin=1 offset_x=200 style=lines"];
    let of = |line: String| film(&mut play(&format!("{line} {FIXED} aperture=9 focus=0 spikes=0.5")), 1.3, SIZE);
    let alone = layers.map(|layer| of(layer.into()));
    let sum: Vec<_> = (0..alone[0].len()).map(|pixel| alone.iter().map(|film| film[pixel]).sum()).collect();
    for order in [[0, 1, 2], [2, 0, 1], [1, 2, 0]] {
        assert!(change(&of(order.map(|place| layers[place]).join(" + ")), &sum) < 1e-4, "{order:?}");
    }
}

#[test]
fn a_face_hides_what_any_layer_has_behind_it() {
    let wall = "solid shape=cube style=solid palette=black scale=9 spin=0 yaw=0 offset_z=2400";
    for (z, is_seen) in [(3000, false), (-200, true)] {
        let rose = format!("rose rings=0 offset_z={z}");
        for line in [format!("{wall} + {rose}"), format!("{rose} + {wall}")] {
            assert_eq!(total(&format!("{line} {FIXED}"), 0.0, SIZE) > 1.0, is_seen, "{line}");
        }
    }
}

#[test]
fn layers_with_motions_of_their_own_still_loop() {
    let mut player = play(
        "starfield speed=173 spin=0.3 count=4000 + heart speed=-410 depth=1700 + solid spin=1.4 + terrain speed=90",
    );
    let end = player.loop_seconds() * (1.0 - 1e-6);
    let [start, middle, end] = [0.0, 3.0, end].map(|time| film(&mut player, time, SIZE));
    assert!(change(&start, &end) < 0.003 && change(&start, &middle) > 0.1);
}

#[test]
fn a_layer_is_turned_about_y_then_x_then_z_and_then_moved() {
    let folder = Folder::new();
    folder.write("a.csv", "x,y,z\n100,0,0\n");
    // y takes +x to −z, x takes −z to +y, and z takes +y to −x.
    for (values, [x, y, z]) in [
        ("turn_y=90", [0.0, 0.0, -100.0]),
        ("turn_y=90 turn_x=90", [0.0, 100.0, 0.0]),
        ("turn_y=90 turn_x=90 turn_z=90 offset_x=30 offset_y=-20 offset_z=540", [-70.0, -20.0, 540.0]),
    ] {
        let rows = folder.rows(&format!("model file=a.csv {BARE} {values}"));
        let scale = 540.0 / (540.0 + z);
        assert_near(rows[0].z, z, 1e-3);
        assert_near(rows[0].place().distance(dvec2(x, y) * scale), 0.0, 1e-2);
    }
}

#[test]
fn opacity_scales_the_light_and_none_deals_no_star() {
    let [whole, part] = [1.0, 0.25].map(|opacity| total(&format!("rose opacity={opacity} {FIXED}"), 0.0, SIZE));
    assert_near(part / whole, 0.25, 1e-3);
    let never = Sketch::new("never", "", |_| field(|_| -> DVec3 { panic!("a star was dealt") }));
    let library = Library::default().with([never]);
    for hidden in [Recipe::new("never").with("opacity", 0), Recipe::new("never").with("visible", false)] {
        let mut player = library.play(&Recipe::new("rose").and(hidden)).unwrap();
        assert_eq!(film(&mut player, 1.0, SIZE), film(&mut play("rose"), 1.0, SIZE));
    }
}

#[test]
fn a_value_for_the_picture_is_the_last_typed_then_a_files_then_the_first_layers() {
    let folder = Folder::new();
    folder.write("mine.toml", "fov = 333\n[[layer]]\nsketch = 'nebula'\n[[layer]]\nsketch = 'rose'");
    folder.write("old.png", std::fs::read(root().join("tests/format-1/nebula.png")).unwrap());
    for (line, fov) in [
        ("rose + old.png", 700),
        ("old.png + rose", 760),
        ("nebula + rose", 760),
        ("rose + nebula", 700),
        ("rose fov=100 + nebula", 100),
        ("rose fov=100 + nebula fov=200", 200),
        ("mine.toml", 333),
        ("heart + mine.toml", 333),
        ("heart fov=100 + mine.toml", 100),
        ("rose + monarch", 700),
        ("monarch + rose", 900),
    ] {
        assert_eq!(folder.value(line, "fov"), fov, "{line}");
    }
    assert_eq!(folder.value("rose speed=100 + heart", "loop"), 24);
}

#[test]
fn a_prefix_addresses_a_layer() {
    let folder = Folder::new();
    folder.write(
        "mine.toml",
        "[[layer]]\nsketch = 'heart'\n[[layer]]\nsketch = 'heart'\n[[layer]]\nsketch = 'orchid'\nname = 'Far-Off'",
    );
    let line = "mine.toml HEART2.Twist=9 far_off.petals=4";
    let values =
        ["heart.twist", "heart2.twist", "Far-Off.petals", "Far-Off.twist"].map(|name| folder.value(line, name));
    assert_eq!(values, [0, 9, 4, 110]);
    assert_eq!(folder.value("heart rose.petals=3 + rose", "rose.petals"), 3);
    assert_eq!(folder.value("heart heart.twist=7", "twist"), 7);
}

#[test]
fn a_mistake_with_layers_gets_a_sentence() {
    let folder = Folder::new();
    folder.write("mine.toml", "[[layer]]\nsketch = 'heart'\n[[layer]]\nsketch = 'rose'");
    folder.write("nested.toml", "[[layer]]\nsketch = 'heart'\n[[layer]]\nsketch = 'mine.toml'");
    folder.write("twice.toml", "[[layer]]\nsketch = 'heart'\nname = 'a'\n[[layer]]\nsketch = 'rose'\nname = 'A'");
    for (line, says) in [
        ("mine.toml twist=9", "`heart.twist` or `rose.twist`"),
        ("mine.toml hart.twist=9", "no layer `hart`; the recipe has `heart`, `rose`"),
        ("heart + rose petls=3", "did you mean `petals`"),
        ("heart + rose radius=-1", "rose: radius=-1"),
        ("nested.toml", "cannot name a file here"),
        ("twice.toml", "two layers are called `A`"),
        ("heart name=a + rose name=a", "two layers are called `a`"),
        ("heart name=a.b + rose", "cannot name a layer"),
        ("heart +", "must be followed by a sketch"),
        ("heart + twist=3", "must be followed by a sketch"),
        ("heart petals=3 + rose", "did you mean `rose.petals`"),
        ("heart + monarch name=x", "has several layers"),
        ("heart rose", "put a `+` in front"),
        (&["rose"; 33].join(" + "), "32 layers at most"),
        ("starfield count=1.5e8 + starfield count=1.5e8", "all layers together"),
    ] {
        folder.refuses(&format!("params {line}"), 2, says);
    }
}

#[test]
fn a_layered_export_reopens_and_can_be_a_layer() {
    let folder = Folder::with_inputs();
    let line = "orchid name=flower + model file=cube-relative.obj scale=0.4 + heart opacity='wave(0.2, 1)' fov=700";
    folder.run(&format!("export {line} --size 160x90 --time 1 -o a.png"));
    folder.run("export a.png -o b.png");
    assert_eq!(folder.read("a.png"), folder.read("b.png"));
    for (number, change) in ["flower.petals=4", "+ rose style=lines"].into_iter().enumerate() {
        folder.run(&format!("export a.png {change} -o reopened{number}.png"));
        folder.run(&format!("export {line} {change} --size 160x90 --time 1 -o direct{number}.png"));
        let [reopened, direct] =
            ["reopened", "direct"].map(|name| read_png(&folder.path(&format!("{name}{number}.png"))).1);
        assert_eq!(levels(&reopened, &direct), 0, "{change}");
    }
}

#[test]
fn a_sheet_varies_one_layer() {
    let folder = Folder::new();
    folder.run("sheet heart + rose --vary rose.petals=3,7 --size 160x90 -o a.png");
    let (info, pixels) = read_png(&folder.path("a.png"));
    let row = &pixels[3 * info.width as usize * (6 + 40)..];
    for (column, petals) in [3, 7].into_iter().enumerate() {
        let expected = picture(&format!("heart + rose petals={petals}"), 0.0, [160, 90]);
        assert_eq!(row[3 * (6 + 166 * column)..][..480], without_alpha(expected[160 * 40..][..160].as_flattened()));
    }
    folder.refuses("sheet heart + rose --vary petals=3,7 -o b.png", 2, "`rose.petals`");
}

#[test]
fn each_layer_can_have_its_own_pen() {
    let folder = Folder::new();
    folder.run("export rose rings=0 scale=0.4 offset_x=-400 + heart rings=0 scale=0.4 offset_x=400 --pens 2 -o a.svg");
    let text = folder.text("a.svg");
    let is_left = |pen: &str| -> Vec<_> {
        let xs = pen.split(['M', 'L']).filter_map(|point| point.split(' ').next()?.parse::<f64>().ok());
        xs.map(|x| x < 148.5).collect()
    };
    let pens: Vec<_> = text.split("<g ").skip(1).map(is_left).collect();
    assert!(pens.len() == 2 && pens.iter().all(|pen| pen.len() > 50));
    assert!(pens[0].iter().all(|is_left| *is_left) && pens[1].iter().all(|is_left| !is_left));
}

#[test]
fn a_closure_draws_its_own_data_and_a_program_reads_the_marks() {
    let data =
        Mesh::of_points([(-100.0, 0.0), (100.0, 50.0)]).with_colors([[255, 0, 0], [0, 0, 255]]).with_sizes([1.0, 3.0]);
    let sketch = Sketch::new("data", "", move |_| {
        mesh(data.clone()).plain().with("fit", false).with("pitch", 0).with("radius", 2)
    });
    let recipe = Recipe::new("data").and(Recipe::new("rose"));
    let mut player = Library::default().with([sketch]).play(&recipe).unwrap();
    let marks = player.frame(0.0).unwrap().marks(Size::new(1920, 1080).unwrap());
    let dot = |(layer, mark): &(usize, Mark)| match mark {
        Mark::Dot(dot) if *layer == 0 => Some((dot.x, dot.y, dot.radius, dot.color)),
        _ => None,
    };
    let dots: Vec<_> = marks.iter().filter_map(dot).collect();
    assert_eq!(dots, [(860.0, 540.0, 2.0, [1.0, 0.0, 0.0, 1.0]), (1060.0, 490.0, 6.0, [0.0, 0.0, 1.0, 1.0])]);
    assert!(marks.iter().any(|(layer, _)| *layer == 1));

    let parameters = player.parameters();
    let petals = parameters.iter().find(|parameter| parameter.name() == "petals").unwrap();
    assert_eq!((petals.layer(), petals.value(), petals.is_for_the_picture()), (Some("rose"), "5", false));
}

#[test]
fn a_file_is_read_once_however_often_its_sketch_is_called() {
    let folder = Folder::new();
    folder.write("a.csv", "x,y,z\n0,0,0\n1,1,1\n");
    let moving = Sketch::new("moving", "", |p| mesh(p.file("A table").unwrap()).moved(100.0 * p.phase(), 0.0, 0.0));
    let recipe = Recipe::new("moving").with("file", folder.path("a.csv").display());
    let mut player = Player::new(moving, &recipe).unwrap();
    std::fs::remove_file(folder.path("a.csv")).unwrap();
    assert_ne!(film(&mut player, 1.0, SIZE), film(&mut player, 2.0, SIZE));
    assert!(player.revised(&recipe.with("scale", 2)).is_ok());
}

#[test]
fn a_method_that_does_not_suit_its_shape_gets_a_note() {
    let notes = |sketch| Player::new(sketch, &Recipe::default()).unwrap().notes().concat();
    assert!(notes(Sketch::new("a", "", |_| curve(0.0..TAU, |t| polar(1.0, t)).boxed(9.0, 9.0))).contains("`boxed`"));
    assert!(notes(Sketch::new("a", "", |_| field(|rng| rng.in_cube()).disturbed(|at, _| at))).contains("`disturbed`"));
}

#[test]
fn an_error_in_the_library_names_no_flag() {
    let folder = Folder::new();
    let write = |export: &Export| export.plan(play("rose"))?.run(&Progress::default());
    let mut export = Export::to(folder.path("a.csv"));
    write(&export).unwrap();
    let taken = write(&export).unwrap_err().to_string();
    export.pen_width = Some(1.0);
    let unsuited = write(&export).unwrap_err().to_string();
    assert!(
        taken.contains("the option `force`") && unsuited.starts_with("the option `pen_width`"),
        "{taken}; {unsuited}"
    );
}

#[test]
fn two_spellings_of_layer_in_one_preset_are_refused() {
    let error = Recipe::from_toml("[[layer]]\nsketch = 'sky'\n[[layers]]\nsketch = 'heart'").unwrap_err();
    assert!(error.to_string().starts_with("line 3: it has both"), "{error}");
}

#[test]
fn a_models_vertices_and_an_orbits_sparks_count_towards_the_limits() {
    let folder = Folder::new();
    let model = folder.model(&String::from_iter((0..30_000).map(|index| format!("v {index} {} 0; ", index % 7))));
    folder.run(&format!("params {model} rings=6000 radius=1"));
    folder.refuses(&format!("params {model} rings=7000 radius=1"), 2, "210000000");
    folder.run("params attractor count=1000 sparks=1e6 rings=190 radius=1 aperture=0");
    folder.refuses("params attractor count=1000 sparks=1e6 rings=200 radius=1 aperture=0", 2, "points at most");
}

#[test]
fn the_work_of_formulas_is_limited_for_all_layers_together() {
    let (folder, layer) = (Folder::new(), "formula x=t y='sum(t/(n+t), n, 1, 300)' to=1 rings=0 count=6e6");
    folder.run(&format!("params {layer}"));
    folder.refuses(&format!("params {layer} + {layer}"), 2, "all layers together: its points take 1.08e10 operations");
    folder.refuses("params rose twist='sum(1, n, 1, 5100)'", 2, "5000 terms at most");
}
