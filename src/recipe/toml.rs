//! Recipes as TOML: presets, and the text that an export carries.

use std::collections::HashSet;

use toml_edit::{Document, DocumentMut, Item, Table, TableLike};

use super::toml_value::{text_of, value_of};
use super::{Recipe, Record, Values, migration};
use crate::error::{Error, Result};
use crate::limits;

/// The version of the format. A file that names none follows this version's defaults, as a command line does.
const FORMAT: i64 = 2;

/// A key of a table, by its canonical name.
struct Entry<'a> {
    name: String,
    item: &'a Item,
    /// The text that comes before it.
    before: &'a str,
}

impl Recipe {
    /// Reads a preset, in this format or an earlier one.
    ///
    /// # Errors
    /// If the text is not TOML, names no sketch, or comes from a newer version of the format.
    pub fn from_toml(text: &str) -> Result<Self> {
        if text.len() > limits::RECIPE_BYTES {
            return Err(Error::usage(format!("a recipe may have {} bytes at most", limits::RECIPE_BYTES)));
        }
        let document = Document::parse(text).map_err(Error::usage)?;
        let entries = entries(document.as_table(), text)?;
        let format = entries.iter().find(|entry| entry.name == "format").map_or(Ok(FORMAT), Entry::format)?;

        let mut recipe = Self::default();
        for entry in &entries {
            match (entry.name.as_str(), entry.item.as_table_like()) {
                ("format", _) => {}
                ("sketch", _) => recipe.sketch = entry.text()?,
                ("export", Some(table)) => recipe.read_export(table, text)?,
                (name, _) => recipe.assign(name, &entry.text()?).map_err(|error| entry.locate(error))?,
            }
        }
        if recipe.sketch.is_empty() {
            return Err(Error::usage("the recipe names no sketch: add a line such as `sketch = \"rose\"`"));
        }
        if format == 1 {
            migration::from_format_1(&mut recipe, text);
        }
        if let Some(record) = &mut recipe.record {
            record.given = recipe.values.clone();
        }
        Ok(recipe)
    }

    fn read_export(&mut self, table: &dyn TableLike, text: &str) -> Result<()> {
        let values = |table| -> Result<Values> {
            entries(table, text)?.iter().map(|entry| Ok((entry.name.clone(), entry.text()?))).collect()
        };
        for entry in entries(table, text)? {
            match (entry.name.as_str(), entry.item.as_table_like()) {
                ("defaults", Some(table)) => self.record.get_or_insert_default().defaults = values(table)?,
                ("inputs", Some(table)) => self.record.get_or_insert_default().inputs = values(table)?,
                (name, _) => self.options.assign(name, &entry.text()?).map_err(|error| entry.locate(error))?,
            }
        }
        Ok(())
    }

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
        let mut entries = vec![("format", FORMAT.to_string()), ("sketch", self.sketch.clone())];
        entries.extend(frame.into_iter().filter_map(|(name, text)| Some((name, text?))));
        entries.extend(self.values().map(|(name, text)| (name, text.to_owned())));

        let mut document: DocumentMut = earlier.parse().unwrap_or_default();
        let mut export = document.remove("export").and_then(|item| item.into_table().ok()).unwrap_or_default();
        let orphans = update(&mut document, &entries) + &update(&mut export, &self.options.entries());
        if let Some(Record { defaults, inputs, .. }) = &self.record {
            for (name, values) in [("defaults", defaults), ("inputs", inputs)] {
                if !values.is_empty() {
                    export[name] = Item::Table(values.iter().map(|(name, text)| (name, value_of(text))).collect());
                }
            }
        }
        if !export.is_empty() {
            export.set_implicit(true);
            document["export"] = Item::Table(export);
        }
        // The comments of a value that has gone are still the user's words.
        orphans + &document.to_string()
    }
}

/// A table's keys in their order, of which no two may be spellings of one name.
fn entries<'a>(table: &'a dyn TableLike, text: &'a str) -> Result<Vec<Entry<'a>>> {
    let mut seen = HashSet::new();
    let entry = |(key, item)| {
        let start = table.key(key).and_then(|key| key.span()).map_or(0, |span| span.start);
        let entry = Entry { name: Recipe::canonical(key), item, before: &text[..start] };
        match seen.insert(entry.name.clone()) {
            true => Ok(entry),
            false => Err(entry.locate(Error::usage(format!("`{key}` is set twice")))),
        }
    };
    table.iter().map(entry).collect()
}

impl Entry<'_> {
    fn locate(&self, error: Error) -> Error {
        error.at(format_args!("line {}", self.before.split('\n').count()))
    }

    fn text(&self) -> Result<String> {
        let wrong = || format!("`{}` must be a number, text, true, false or a list of colours", self.name);
        self.item.as_value().and_then(text_of).ok_or_else(|| self.locate(Error::usage(wrong())))
    }

    fn format(&self) -> Result<i64> {
        match self.text()?.parse() {
            Ok(format @ 1..=FORMAT) => Ok(format),
            Ok(format @ 1..) => Err(Error::usage(format!(
                "the recipe is in format {format}, and this starcurve reads up to format {FORMAT}: install a newer one"
            ))),
            _ => Err(self.locate(Error::usage(format!("`format` must be a version, from 1 to {FORMAT}")))),
        }
    }
}

/// Makes a table hold just these entries, and returns the comments of those that it loses.
fn update(table: &mut Table, entries: &[(&str, String)]) -> String {
    let is_kept = |key: &str| entries.iter().any(|(name, _)| *name == key);
    let mut orphans = String::new();
    for (key, item) in table.iter().filter(|(key, _)| !is_kept(key)) {
        let above = table.key(key).and_then(|key| key.leaf_decor().prefix());
        let beside = item.as_value().and_then(|value| value.decor().suffix());
        let comments = [above, beside].into_iter().filter_map(|raw| raw?.as_str()).flat_map(str::lines);
        orphans.extend(comments.map(str::trim).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]));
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
    fn a_preset_may_be_typed_loosely() {
        let loose = "\u{feff}Sketch = 'rose'\r\n\r\nColor-By = \"along\"\r\npalette = ['red', 'gold']\r\nA = 1.50\r\n";
        let clean = Recipe::new("rose").with("color_by", "along").with("palette", "red, gold").with("A", 1.5);
        assert_eq!(Recipe::from_toml(loose), Ok(clean));
    }
}
