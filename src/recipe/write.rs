//! Writes a recipe as TOML.

use toml_edit::{ArrayOfTables, DocumentMut, Item, RawString, Table};

use super::layer::{Layer, free_name};
use super::migration::FORMAT;
use super::record::Record;
use super::toml_value::{text_of, value_of};
use super::values::Recipe;

impl Recipe {
    /// The recipe as a preset.
    pub fn to_toml(&self) -> String {
        self.to_toml_over("")
    }

    /// The recipe as a preset that keeps the comments and the order of an earlier one.
    pub(crate) fn to_toml_over(&self, earlier: &str) -> String {
        let frame = [
            ("size", self.size.map(|size| size.to_string())),
            ("fps", self.fps.map(|fps| fps.to_string())),
            ("time", self.time.map(|time| time.to_string())),
        ];
        let mut entries = vec![("format", FORMAT.to_string())];
        entries.extend((!self.is_layered()).then(|| ("sketch", self.sketch.clone())));
        entries.extend(frame.into_iter().filter_map(|(name, text)| Some((name, text?))));
        entries.extend(self.values().map(|(name, text)| (name, text.to_owned())));

        let mut document: DocumentMut = earlier.parse().unwrap_or_default();
        let mut export = document.remove("export").and_then(|item| item.into_table().ok()).unwrap_or_default();
        let earlier_layers = document.remove("layer").and_then(|item| item.into_array_of_tables().ok());
        let mut orphans = update(&mut document, &entries) + &update(&mut export, &self.options.entries());
        let layers = self.layer_tables(earlier_layers.unwrap_or_default(), &mut orphans);
        if !layers.is_empty() {
            document["layer"] = Item::ArrayOfTables(layers);
        }
        if let Some(Record { defaults, inputs, .. }) = &self.record {
            for (name, values) in [("defaults", defaults), ("inputs", inputs)] {
                if !values.is_empty() {
                    export[name] = Item::Table(values.iter().map(|(name, text)| (name, value_of(text))).collect());
                }
            }
        }
        if !export.is_empty() {
            export.set_implicit(true);
            export.set_position(None);
            document["export"] = Item::Table(export);
        }
        // The comments of a value that has gone are still the user's words.
        orphans + &document.to_string()
    }

    /// Each layer's table is the earlier one of its sketch, if there is one.
    fn layer_tables(&self, earlier: ArrayOfTables, orphans: &mut String) -> ArrayOfTables {
        let (mut earlier, mut tables): (Vec<_>, _) = (earlier.into_iter().collect(), ArrayOfTables::new());
        for (place, Layer { name, sketch, values }) in self.layers.iter().enumerate() {
            let is_ours = |table: &Table| {
                table.get("sketch").and_then(Item::as_str).is_some_and(|old| old == sketch || old == name)
            };
            let mut table = earlier.iter().position(is_ours).map(|found| earlier.remove(found)).unwrap_or_default();
            let mut entries = vec![("sketch", sketch.clone())];
            entries.extend((*name != free_name(sketch, &self.layers[..place])).then(|| ("name", name.clone())));
            entries.extend(values.iter().map(|(name, text, _)| (name, text.to_owned())));
            orphans.push_str(&update(&mut table, &entries));
            table.set_position(None);
            tables.push(table);
        }
        for table in &mut earlier {
            orphans.extend([comments([table.decor().prefix(), table.decor().suffix()]), update(table, &[])]);
        }
        tables
    }
}

/// Makes a table hold just these entries, and returns the comments of those that it loses.
fn update(table: &mut Table, entries: &[(&str, String)]) -> String {
    let is_kept = |key: &str| entries.iter().any(|(name, _)| *name == key);
    let mut orphans = String::new();
    for (key, item) in table.iter().filter(|(key, _)| !is_kept(key)) {
        let above = table.key(key).and_then(|key| key.leaf_decor().prefix());
        let beside = item.as_value().and_then(|value| value.decor().suffix());
        orphans.push_str(&comments([above, beside]));
    }
    table.retain(|key, _| is_kept(key));
    for (name, text) in entries {
        let old = table.get(name).and_then(Item::as_value);
        if old.and_then(text_of).as_ref() != Some(text) {
            let mut value = value_of(text);
            *value.decor_mut() = old.map(|old| old.decor().clone()).unwrap_or_default();
            table[name] = Item::Value(value);
        }
    }
    orphans
}

fn comments(places: [Option<&RawString>; 2]) -> String {
    let lines = places.into_iter().filter_map(|raw| raw?.as_str()).flat_map(str::lines).map(str::trim);
    lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_over_a_preset_keeps_its_comments() {
        let earlier = "# My rose\nsketch = \"rose\"\n\n# wide\nfov = 200 # for now\n# too much?\ntwist = 90 # yes\n";
        let recipe = Recipe::new("rose").with("fov", 300).with("petals", "3 + 4");
        let saved = recipe.to_toml_over(earlier);
        assert_eq!(Recipe::from_toml(&saved), Ok(recipe));
        for kept in ["# My rose\nsketch", "# wide\nfov = 300 # for now", "# too much?", "# yes"] {
            assert!(saved.contains(kept), "{saved}");
        }
    }

    #[test]
    fn saving_over_layers_keeps_their_comments_and_takes_their_new_order() {
        let earlier = "loop = 8\n\n# far\n[[layer]]\nsketch = 'nebula'\n\n# near\n[[layer]]\nsketch = 'rose'\ntwist = 9 # a little\n\n[export]\npens = 2\n";
        let mut recipe = Recipe::new("rose").with("twist", 20).and(Recipe::new("heart").named("love")).with("loop", 8);
        recipe.options.pens = 2.try_into().ok();
        let saved = recipe.to_toml_over(earlier);
        assert_eq!(Recipe::from_toml(&saved), Ok(recipe), "{saved}");
        assert!(
            ["# far", "# near\n[[layer]]", "twist = 20 # a little"].iter().all(|kept| saved.contains(kept)),
            "{saved}"
        );
    }

    #[test]
    fn a_preset_may_be_typed_loosely() {
        let loose = "\u{feff}Sketch = 'rose'\r\n\r\nColor-By = \"along\"\r\npalette = ['red', 'gold']\r\nA = 1.50\r\n";
        let clean = Recipe::new("rose").with("color_by", "along").with("palette", "red, gold").with("A", 1.5);
        assert_eq!(Recipe::from_toml(loose), Ok(clean));
    }
}
