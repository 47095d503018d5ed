//! Brings a change in a preset's file into the recipe that is being edited.

use std::collections::{BTreeMap, BTreeSet};

use crate::editing::address_in;
use crate::parameter::{Origin, address, shared};
use crate::recipe::Recipe;

/// The name and the sketch of a value's layer, unless it is for the whole picture, and its own name.
type ValueKey<'a> = (Option<(&'a str, &'a str)>, &'a str);

/// What has changed from `before` to `after` is taken. All else stays as it is in `ours`.
pub(super) fn merged(ours: &Recipe, before: &Recipe, after: &Recipe) -> Recipe {
    // In ours, a name for the whole picture stays under a layer only if that layer's sketch has taken it.
    let is_own = |layer: &str, name: &str| ours.is_layered() && ours.get(&address(Some(layer), name)).is_some();
    let mut recipe = ours.clone();
    if after.bare() != before.bare() {
        let is_added =
            |(name, _): &(&str, &str)| before.layer_names().chain(after.layer_names()).all(|it| it.0 != *name);
        let added = ours.layer_names().filter(is_added).map(|(name, sketch)| Recipe::new(sketch).named(name));
        recipe = added.fold(after.clone(), Recipe::and);
        let names: Vec<_> = recipe.layer_names().map(|(name, _)| name.to_owned()).collect();
        recipe.raise_picture_values(0, |place, name| is_own(&names[place], name));
    }

    let [our, old, new] = [ours, before, after].map(|recipe| values(recipe, &is_own));
    for key @ (layer, name) in our.keys().chain(old.keys()).chain(new.keys()).collect::<BTreeSet<_>>() {
        let address = match layer.map(|layer| recipe.layer_names().position(|known| known == layer)) {
            None => (*name).to_owned(),
            Some(Some(place)) => address_in(&recipe, place, name),
            Some(None) => continue,
        };
        let text = |values: &BTreeMap<ValueKey, (&str, Origin)>| values.get(key).map(|(text, _)| (*text).to_owned());
        match if text(&old) == text(&new) { our.get(key) } else { new.get(key) } {
            Some(&(text, origin)) => recipe.put(&address, text.to_owned(), origin),
            None => recipe.reset(&address),
        }
    }
    recipe.size = if after.size == before.size { ours.size } else { after.size };
    recipe.fps = if after.fps == before.fps { ours.fps } else { after.fps };
    recipe.options = if after.options == before.options { ours.options } else { after.options };
    recipe
}

fn values<'a>(recipe: &'a Recipe, is_own: &impl Fn(&str, &str) -> bool) -> BTreeMap<ValueKey<'a>, (&'a str, Origin)> {
    let mut values = BTreeMap::new();
    for (owner, layer) in recipe.layer_names().zip(recipe.layers()) {
        for (name, text, origin) in layer.values.iter() {
            let is_layers = !shared::is_for_the_picture(name) || is_own(owner.0, name);
            values.insert((is_layers.then_some(owner), name), (text, origin));
        }
    }
    let top_level = recipe.top_level().iter().filter(|_| recipe.is_layered());
    values.extend(top_level.map(|(name, text, origin)| ((None, name), (text, origin))));
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layer_that_is_added_to_the_file_leaves_the_other_changes() {
        let (heart, knot) = (Recipe::new("heart").with("twist", 10).with("sway", 5), Recipe::new("knot"));
        let ours = heart.clone().with("twist", 90).and(Recipe::new("rose").with("petals", 3)).with("fov", 300);
        let recipe = merged(&ours, &heart, &knot.clone().with("glow", 2).and(heart.clone().with("sway", 7)));
        let expected = knot.and(heart.with("twist", 90).with("sway", 7)).and(Recipe::new("rose").with("petals", 3));
        assert_eq!(recipe, expected.with("fov", 300).with("glow", 2));
    }
}
