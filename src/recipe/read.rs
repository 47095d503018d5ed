//! Reads a recipe from TOML: presets, and the text that an export carries.

use std::collections::HashSet;

use toml_edit::{Document, Item, TableLike};

use super::migration::{self, FORMAT};
use super::record::Texts;
use super::toml_value::text_of;
use super::values::{Recipe, names_a_file};
use crate::error::{Error, Result};
use crate::limits;
use crate::parameter::{Origin, address, canonical};

/// A key of a table, by its canonical name.
struct TomlEntry<'a> {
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
        Self::read(text, &|_| false)
    }

    /// The same, where `is_own` tells the names that a program's own sketches have taken from those that are built in.
    pub(crate) fn read(text: &str, is_own: &dyn Fn(&str) -> bool) -> Result<Self> {
        if text.len() > limits::RECIPE_BYTES {
            return Err(Error::usage(format!("a recipe may have {} bytes at most", limits::RECIPE_BYTES)));
        }
        let document = Document::parse(text).map_err(Error::usage)?;
        let entries = entries(document.as_table(), text)?;
        let format = entries.iter().find(|entry| entry.name == "format").map_or(Ok(FORMAT), TomlEntry::format)?;

        let mut recipe = Self::default();
        let mut lists = entries.iter().filter_map(|entry| Some((entry, entry.layers()?)));
        let layers = lists.next();
        if let Some((second, _)) = lists.next() {
            return Err(
                second.locate(Error::usage("it has both `[[layer]]` and `[[layers]]`; write `[[layer]]` for each"))
            );
        }
        for (key, table) in layers.iter().flat_map(|(key, tables)| tables.iter().map(move |table| (key, table))) {
            recipe.read_layer(*table, text).map_err(|error| match recipe.layers.len() {
                limits::LAYERS.. => key.locate(error),
                place => error.at(format_args!("layer {}", place + 1)),
            })?;
        }
        for entry in entries.iter().filter(|entry| entry.layers().is_none()) {
            match (entry.name.as_str(), entry.item.as_table_like()) {
                ("format", _) => {}
                ("sketch", _) if recipe.is_layered() => {
                    return Err(entry.locate(Error::usage("with `[[layer]]`, each `sketch` belongs under one")));
                }
                ("sketch", _) => recipe.sketch = entry.text()?,
                ("export", Some(table)) => recipe.read_export(table, text)?,
                ("layer", Some(_)) => {
                    return Err(entry.locate(Error::usage("a layer begins with `[[layer]]`, in two brackets")));
                }
                // TOML takes `heart.twist = 90` for a table.
                (layer, Some(table)) => {
                    for entry in self::entries(table, text)? {
                        recipe.set(&address(Some(layer), &entry.name), entry.text()?);
                    }
                }
                (name, None) => recipe.assign(name, &entry.text()?).map_err(|error| entry.locate(error))?,
            }
        }
        if recipe.sketch.is_empty() && !recipe.is_layered() {
            return Err(Error::usage("the recipe names no sketch: add a line such as `sketch = \"rose\"`"));
        }
        recipe.demote(Origin::Written);
        recipe = recipe.unstacked();
        if format == 1 {
            migration::from_format_1(&mut recipe, text, is_own);
        }
        let given = recipe.entries().map(|(address, text, _)| (address, text.to_owned())).collect();
        if let Some(record) = &mut recipe.record {
            record.given = given;
        }
        Ok(recipe)
    }

    fn read_layer(&mut self, table: &dyn TableLike, text: &str) -> Result<()> {
        if self.layers.len() == limits::LAYERS {
            return Err(Error::usage(format!("a recipe may have {} layers at most", limits::LAYERS)));
        }
        let (mut layer, mut name) = (Self::default(), None);
        for entry in entries(table, text)? {
            match entry.name.as_str() {
                "sketch" => layer.sketch = entry.text()?,
                "name" => name = Some(entry.text()?),
                other => layer.assign(other, &entry.text()?).map_err(|error| entry.locate(error))?,
            }
        }
        if layer.sketch.is_empty() {
            return Err(Error::usage("it names no sketch: add a line such as `sketch = \"rose\"`"));
        }
        self.push(name.into_iter().fold(layer, Self::named));
        Ok(())
    }

    fn read_export(&mut self, table: &dyn TableLike, text: &str) -> Result<()> {
        let values = |table| -> Result<Texts> {
            entries(table, text)?.iter().map(|entry| Ok((entry.name.clone(), entry.text()?))).collect()
        };
        for entry in entries(table, text)? {
            match (entry.name.as_str(), entry.item.as_table_like()) {
                ("defaults", Some(table)) => {
                    let mut defaults = values(table)?;
                    // An export may come from a stranger, and only the paths among its values are kept to its folder.
                    defaults.retain(|address, text| !names_a_file(address, text));
                    self.record.get_or_insert_default().defaults = defaults;
                }
                ("inputs", Some(table)) => self.record.get_or_insert_default().inputs = values(table)?,
                (name, _) => self.options.assign(name, &entry.text()?).map_err(|error| entry.locate(error))?,
            }
        }
        Ok(())
    }
}

/// A table's keys in their order, of which no two may be spellings of one name.
fn entries<'a>(table: &'a dyn TableLike, text: &'a str) -> Result<Vec<TomlEntry<'a>>> {
    let mut seen = HashSet::new();
    let entry = |(key, item)| {
        let start = table.key(key).and_then(|key| key.span()).map_or(0, |span| span.start);
        let entry = TomlEntry { name: canonical(key), item, before: &text[..start] };
        match seen.insert(entry.name.clone()) {
            true => Ok(entry),
            false => Err(entry.locate(Error::usage(format!("`{key}` is set twice")))),
        }
    };
    table.iter().map(entry).collect()
}

impl<'a> TomlEntry<'a> {
    /// The tables of `[[layer]]`, if it is that.
    fn layers(&self) -> Option<Vec<&'a dyn TableLike>> {
        match self.item {
            _ if !matches!(self.name.as_str(), "layer" | "layers") => None,
            Item::ArrayOfTables(tables) => Some(tables.iter().map(|table| table as &dyn TableLike).collect()),
            item => item.as_array()?.iter().map(|value| Some(value.as_inline_table()? as &dyn TableLike)).collect(),
        }
    }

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
