//! What holds for any recipe.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;
use starcurve::prelude::{Mesh, Params, Scene, Sketch, mesh};
use starcurve::{Export, Library, Parameter, Progress, Recipe};

use crate::support::{Folder, change, draw, film, on_every_layer, play, seeded};

fn names() -> impl Strategy<Value = &'static str> {
    select(Library::default().entries().map(|entry| entry.name).collect::<Vec<_>>())
}

/// Values at the ends of a parameter's slider, and at the ends of what may work at all.
fn edges(parameter: &Value) -> Vec<String> {
    let listed =
        |key: &str| parameter[key].as_array().into_iter().flatten().map(|value| value.to_string().replace('"', ""));
    let others: &[&str] = match parameter["name"].as_str().unwrap().rsplit('.').next().unwrap() {
        "count" | "stars" => return ["0", "1", "2", "3", "500"].map(String::from).into(),
        "rings" => &["1", "2"],
        "palette" | "star_palette" => &["black", "transparent", "spectrum"],
        "background" => &["white", "transparent"],
        "loop" => &["0.001", "1e6", "3@77bpm"],
        "x" | "y" | "z" | "r" => &["0", "t", "tan t", "1e300 t", "1/(t-1)", "sin(1e9 t)", "ln(sin t)", "1e-300 t"],
        _ if parameter["default"].is_boolean() => &["true", "false"],
        _ if parameter["range"].is_array() => &["0", "1e-6", "0.01", "1", "100", "1e4", "1e6", "-1e6", "wave(0, 1)"],
        _ => &[""],
    };
    listed("range").chain(listed("choices")).chain(others.iter().map(|text| (*text).to_owned())).collect()
}

/// A light recipe with some values at their edges. One that is refused is left out.
fn edgy(name: &str, picks: &[(Index, Index)]) -> Recipe {
    let parameters: Vec<Value> =
        serde_json::from_slice(&Folder::new().run(&format!("params {name} --json")).stdout).unwrap();
    let library = Library::default();
    let light = play(&on_every_layer(name, "count=300")).recipe().clone();
    picks.iter().fold(light.with("stars", 50).with("audio", ""), |recipe, (parameter, value)| {
        let parameter = parameter.get(&parameters);
        let changed = recipe.clone().with(parameter["name"].as_str().unwrap(), value.get(&edges(parameter)));
        if library.play(&changed).is_ok() { changed } else { recipe }
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_recipe_renders_finite_light(
        name in names(),
        picks in prop::collection::vec(any::<(Index, Index)>(), 0..14),
        time in select(&[0.0, 0.37, 99_999.9][..]),
        size in select(&[[1, 1], [3, 70], [70, 3], [37, 21]][..]),
    ) {
        let recipe = edgy(name, &picks);
        let mut player = Library::default().play(&recipe).unwrap();
        if let Err(error) = player.frame(time) {
            // The one excuse is an animated value that has left its range by then.
            let is_blamed = |it: &Parameter| it.value().contains("wave") && error.to_string().starts_with(&it.address().replace('.', ": "));
            prop_assert!(time > 0.0 && player.parameters().into_iter().any(is_blamed), "{error}: {}", recipe.to_toml());
            return Ok(());
        }
        let pixels = draw::<[f32; 4]>(&mut player, time, size);
        prop_assert!(pixels.as_flattened().iter().all(|light| light.is_finite() && *light > -1e-3), "{}", recipe.to_toml());
    }

    #[test]
    fn any_text_survives_a_preset(values in prop::collection::btree_map(" ?[a-zA-ZÉß][-_ .'\"][a-zA-Z0-9]{1,5} ?|[a-zA-Zθ]", any::<String>(), 0..6), number: f64) {
        let recipe = values.iter().fold(Recipe::new("rose").with("fov", number), |recipe, (name, text)| recipe.with(name, text));
        prop_assert_eq!(Recipe::from_toml(&recipe.to_toml()), Ok(recipe));
    }
}

thread_local!(static DECLARED: Cell<&'static str> = const { Cell::new("") });

/// One point, as far to the right as its parameter says.
fn marker(p: &mut Params) -> Scene {
    mesh(Mesh::of_points([(p.float(DECLARED.get(), 0.0, 0.0..=9.0, ""), 0.0)]))
        .plain()
        .with("fit", false)
        .with("radius", 40)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_name_that_a_sketch_declares_can_be_set_and_reopens(name in "[a-zA-Zθ]|[a-zA-Z]{1,4}[-_A-Z0-9 ][a-zA-Z]{0,4}") {
        DECLARED.set(name.clone().leak());
        let (library, folder) = (Library::default().with([Sketch::new("marker", "", marker)]), Folder::new());
        let pixels = |recipe: &Recipe| draw::<[u8; 4]>(&mut library.play(recipe).unwrap(), 0.0, [16, 9]);
        let recipe = Recipe::from_toml(&format!("sketch = 'marker'\nsize = '16x9'\n'{name}' = 300")).unwrap();
        Export::to(folder.path("a.png")).plan(library.play(&recipe).unwrap()).unwrap().run(&Progress::default()).unwrap();
        prop_assert!(pixels(&recipe) != pixels(&Recipe::new("marker")));
        prop_assert!(pixels(&recipe) == pixels(&Recipe::new("marker").with(&name, 300)));
        prop_assert!(pixels(&recipe) == pixels(&library.open(folder.path("a.png")).unwrap()));
    }

    #[test]
    fn any_export_reopens_as_itself(name in names(), picks in prop::collection::vec(any::<(Index, Index)>(), 0..8)) {
        let folder = Folder::new();
        folder.write("a.toml", edgy(name, &picks).to_toml());
        folder.run("export a.toml --size 24x16 -o a.png");
        folder.run("export a.png -o b.png");
        prop_assert!(folder.read("a.png") == folder.read("b.png"), "{}", folder.text("a.toml"));
    }

    #[test]
    fn any_layers_loop_and_survive_a_preset(names in prop::collection::vec(select(crate::support::looping_names()), 2..5), seconds in 0.5..40.0) {
        let library = Library::default();
        let light = |name: &&str| play(&on_every_layer(name, "count=500")).recipe().clone();
        let stack = names.iter().map(light).reduce(Recipe::and).unwrap().with("loop", seconds).with("audio", "");
        let mut player = library.play(&stack).unwrap();
        let mut reread = library.play(&Recipe::from_toml(&player.recipe().to_toml()).unwrap()).unwrap();
        let [start, end] = [0.0, seconds * (1.0 - 1e-7)].map(|time| film(&mut player, time, [64, 36]));
        prop_assert!(change(&start, &end) < 0.003, "{}", change(&start, &end));
        prop_assert!(film(&mut reread, 0.0, [64, 36]) == start);
    }

    #[test]
    fn any_sketch_loops_at_any_speed(name in select(crate::support::looping_names()), speed in -3000.0..3000.0, seconds in 0.5..40.0, spin in -2.0..2.0) {
        let line = on_every_layer(name, &format!("count=2000 speed={speed} spin={spin}"));
        let mut player = play(&format!("{line} loop={seconds}"));
        let [start, end] = [0.0, seconds * (1.0 - 1e-7)].map(|time| film(&mut player, time, [64, 36]));
        prop_assert!(change(&start, &end) < 0.003, "{}", change(&start, &end));
    }
}
