//! The shortest way to write a player's picture down.

use crate::parameter::{Parameter, shared};
use crate::player::Player;
use crate::recipe::Recipe;

/// A player's recipe, with only the values that change its picture.
pub(crate) fn essentials(player: &Player) -> Recipe {
    let given = player.recipe();
    let mut recipe = given.bare();
    (recipe.size, recipe.fps, recipe.options) = (given.size, given.fps, given.options);
    // What plays in silence now must not be refused, when it is reopened, for want of a song.
    if player.unheard().next().is_some() {
        recipe.set(&shared::AUDIO.name, "");
    }
    // Any `seconds` makes a film, so even the usual length does something.
    let differs = |it: &&Parameter| it.value() != it.default() || it.is(&shared::SECONDS);
    let (changed, mut usual): (Vec<_>, Vec<_>) =
        player.parameters().into_iter().filter(|it| it.given.is_some()).partition(differs);
    let with = |recipe: &Recipe, parameters: &[&Parameter]| {
        parameters.iter().fold(recipe.clone(), |recipe, it| recipe.with(&it.address(), it.value()))
    };
    let recipe = with(&recipe, &changed);

    // A default may follow whether another value was given at all, as a sky's `defocus` follows `aperture`.
    let is_enough = |usual: &[&Parameter]| {
        player.revised(&with(&recipe, usual)).is_ok_and(|shorter| values(&shorter) == values(player))
    };
    if usual.is_empty() || is_enough(&[]) {
        return recipe;
    }
    for place in (0..usual.len()).rev() {
        let tried = usual.remove(place);
        if !is_enough(&usual) {
            usual.insert(place, tried);
        }
    }
    with(&recipe, &usual)
}

fn values(player: &Player) -> Vec<(String, &str)> {
    player.parameters().into_iter().map(|it| (it.address(), it.value())).collect()
}

/// The command that exports a player's picture at a time, quoted for a POSIX shell.
pub(crate) fn command_line(player: &Player, time: f64) -> String {
    let recipe = essentials(player);
    let pair = |(name, text): (&str, &str)| format!("{name}={}", quoted(text));
    let layers = recipe.layers().map(|layer| {
        let name = layer.name.filter(|name| *name != layer.sketch).map(|name| ("name", name));
        let values = name.into_iter().chain(layer.values.iter().map(|(name, text, _)| (name, text)));
        [quoted(layer.sketch)].into_iter().chain(values.map(pair)).collect::<Vec<_>>().join(" ")
    });
    let mut words = vec!["starcurve export".to_owned(), layers.collect::<Vec<_>>().join(" + ")];
    words.extend(recipe.values().filter(|_| recipe.is_layered()).map(pair));
    words.extend(recipe.size.map(|size| format!("--size {size}")));
    words.push(format!("--time {time}"));
    words.join(" ")
}

/// As one word for a POSIX shell.
pub(crate) fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap_or_default().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Library;

    #[test]
    fn a_command_line_holds_only_what_matters() {
        let recipe = Recipe::new("rose").with("petals", 5).with("base", 2).with("fov", "wave(300, 600)");
        let line = command_line(&Library::default().play(&recipe).unwrap(), 1.5);
        assert_eq!(line, "starcurve export rose fov='wave(300, 600)' --time 1.5");
    }

    #[test]
    fn a_film_of_the_usual_length_stays_a_film() {
        let player = Library::default().play(&Recipe::new("rose").with("seconds", 4)).unwrap();
        assert_eq!(command_line(&player, 0.0), "starcurve export rose seconds=4 --time 0");
    }

    #[test]
    fn a_command_line_joins_layers() {
        let recipe = Recipe::new("rose").with("fov", 300).and(Recipe::new("heart").with("twist", 9).named("love"));
        let line = command_line(&Library::default().play(&recipe).unwrap(), 0.0);
        assert_eq!(line, "starcurve export rose + heart name=love twist=9 fov=300 --time 0");
    }

    #[test]
    fn a_music_preset_with_no_song_reopens_as_it_was_saved() {
        let library = Library::default();
        let saved = essentials(&library.play(&Recipe::new("bass-drive")).unwrap()).to_toml();
        assert!(library.play(&Recipe::from_toml(&saved).unwrap()).is_ok(), "{saved}");
    }

    #[test]
    fn a_value_at_its_default_stays_if_the_picture_needs_it() {
        let (library, stack) = (Library::default(), Recipe::new("sky").and(Recipe::new("knot")));
        let plain = library.play(&stack).unwrap();
        let usual = |name| plain.parameters().into_iter().find(|it| it.name() == name).unwrap().value().to_owned();
        let player = library.play(&stack.with("aperture", usual("aperture")).with("fov", usual("fov"))).unwrap();
        let saved = essentials(&player);
        assert_eq!((saved.get("aperture"), saved.get("fov")), (Some(&*usual("aperture")), None));
    }

    #[test]
    fn the_options_of_an_export_are_kept() {
        let recipe =
            Recipe::from_toml("sketch = 'rose'\nsize = 'a4'\n[export]\npens = 2\ndefault_size = 'a4'").unwrap();
        let saved = essentials(&Library::default().play(&recipe).unwrap());
        assert_eq!((saved.options.pens, saved.chosen_size()), (2.try_into().ok(), None));
    }
}
