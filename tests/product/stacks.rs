//! The promises, on random stacks of layers with every kind of value.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use starcurve::{Export, Library, Parameter, Progress, Recipe, Size};

use crate::support::{Folder, change, draw, film, looping_names, on_every_layer, play, seeded};

const SIZE: [u32; 2] = [64, 36];

/// A parameter, the way in which it is given, and two shares of its range.
type Pick = (Index, Index, [f64; 2]);

/// A constant, a wave or some keys, within what a slider or a menu offers.
fn value(parameter: &Parameter, way: &Index, shares: [f64; 2]) -> Option<String> {
    let one_of = |texts: &[&str]| Some((*way.get(texts)).to_owned());
    match (parameter.name(), parameter.range(), parameter.choices()) {
        // These only make a case slow, or a film.
        ("count" | "stars" | "sparks" | "seconds" | "loop", ..) => None,
        ("palette" | "star_palette", ..) => one_of(&["ember", "red, gold", "keys(0:ember, 1:[red, gold], 2:ember)"]),
        ("background", ..) => one_of(&["#102030", "white", "transparent"]),
        (_, Some(range), _) => {
            let [a, b] = shares.map(|share| range.start() + share * (range.end() - range.start()));
            let animated = [format!("wave({a}, {b})"), format!("keys(0:{a}, 1:{b}, 2:{a})")];
            one_of(&[&a.to_string(), &a.round().to_string(), &animated[0], &animated[1]])
        }
        (_, _, Some(choices)) => one_of(choices),
        _ if matches!(parameter.default(), "true" | "false") => one_of(&["true", "false"]),
        _ => None,
    }
}

/// A value that is refused at any of the moments that are drawn is left out.
fn stack(names: &[&str], picks: &[Pick], times: [f64; 3]) -> Recipe {
    let light = |name: &&str| play(&on_every_layer(name, "count=400")).recipe().clone();
    let recipe = names.iter().map(light).reduce(Recipe::and).unwrap().with("loop", 2).with("audio", "");
    let mut player = Library::default().play(&recipe.with("stars", 200)).unwrap();
    for (parameter, way, shares) in picks {
        let parameter = *parameter.get(&player.parameters());
        let Some(text) = value(parameter, way, *shares) else { continue };
        if let Ok(mut changed) = player.revised(&player.recipe().clone().with(&parameter.address(), text))
            && times.iter().all(|time| changed.frame(*time).is_ok())
        {
            player = changed;
        }
    }
    player.recipe().clone()
}

/// The mean light in each of 4×3 parts of a film that is 16:9.
fn blocks(film: &[f64]) -> [f64; 12] {
    let (width, mut means) = ((film.len() * 16 / 9).isqrt(), [0.0; 12]);
    for (pixel, light) in film.iter().enumerate() {
        means[pixel * 3 / film.len() * 4 + pixel % width * 4 / width] += light * 12.0 / film.len() as f64;
    }
    means
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_stack_keeps_the_promises(
        names in prop::collection::vec(select(looping_names()), 1..4),
        picks in prop::collection::vec((any::<Index>(), any::<Index>(), [0.0..1.0, 0.0..1.0]), 0..20),
        time in 0.0..2.0,
    ) {
        let (library, folder, times) = (Library::default(), Folder::new(), [0.0, time, 2.0 - 1e-7]);
        let mut recipe = stack(&names, &picks, times);
        (recipe.size, recipe.time) = (Size::new(SIZE[0], SIZE[1]).ok(), Some(time));
        let (mut player, text) = (library.play(&recipe).unwrap(), recipe.to_toml());

        let first: Vec<[f32; 4]> = draw(&mut player, time, SIZE);
        prop_assert!(first.as_flattened().iter().all(|light| light.is_finite()), "light is not finite: {text}");

        // An attractor whose constants move has another orbit at every moment, so the seam is held to any other step.
        let [start, before, end] = [0.0, 2.0 - 1e-5, times[2]].map(|time| film(&mut player, time, SIZE));
        let (seam, step) = (change(&start, &end), change(&before, &end));
        let is_told = player.notes().iter().any(|note| note.contains("will jump") || note.contains("start again"));
        prop_assert!(is_told || seam < 0.003 + 2.0 * step, "it jumps by {seam}: {text}");

        // In a thumbnail that is all round, a shape of one pixel gains or loses a fifth of its light in resampling.
        let [small, large] = [8, 16].map(|factor| blocks(&film(&mut player, time, SIZE.map(|side| side * factor))));
        // Paint and ink saturate in each pixel, so a mark that is smaller than one, and overexposed, keeps more of them.
        let saturates = |it: &&Parameter| matches!((it.name(), it.value()), ("blend", "flat" | "ink") | ("background", "white"));
        let is_light = !player.parameters().iter().any(saturates);
        let growth = change(&small, &large);
        prop_assert!(!is_light || growth < 0.05, "it changes with its size by {growth}: {text}");

        prop_assert!(draw::<[f32; 4]>(&mut player, time, SIZE) == first, "a frame depends on earlier ones: {text}");

        let mut saved = library.play(&Recipe::from_toml(&text).unwrap()).unwrap();
        prop_assert!(draw::<[f32; 4]>(&mut saved, time, SIZE) == first, "a preset differs: {text}");

        Export::to(folder.path("a.png")).plan(player).unwrap().run(&Progress::default()).unwrap();
        let mut reopened = library.play(&library.open(folder.path("a.png")).unwrap()).unwrap();
        prop_assert!(draw::<[f32; 4]>(&mut reopened, time, SIZE) == first, "an export reopens as another: {text}");
    }
}
