//! Recipes as TOML: presets, and the text that an export carries.

use toml_edit::{Document, DocumentMut, Item, Value};

use super::Recipe;
use crate::error::{Error, Result};
use crate::limits;

/// The version of the format. A file that names none is version 1.
const FORMAT: i64 = 1;

impl Recipe {
    /// Reads a preset.
    ///
    /// # Errors
    /// If the text is not TOML, names no sketch, or comes from a newer version of the format.
    pub fn from_toml(text: &str) -> Result<Self> {
        if text.len() > limits::RECIPE_BYTES {
            return Err(Error::usage(format!("a recipe may have {} bytes at most", limits::RECIPE_BYTES)));
        }
        let document = Document::parse(text).map_err(Error::usage)?;
        if let Some(format) = document.get("format").filter(|format| format.as_integer() != Some(FORMAT)) {
            return Err(Error::usage(format!(
                "the recipe is in format {}, and this starcurve reads only format {FORMAT}: install a newer one",
                format.span().map_or("?", |span| &text[span])
            )));
        }

        let mut recipe = Self::default();
        let mut seen = std::collections::HashSet::new();
        for (key, item) in document.iter() {
            let start = document.key(key).and_then(|key| key.span()).map_or(0, |span| span.start);
            let on_its_line = |error: Error| error.at(format_args!("line {}", text[..start].split('\n').count()));
            let name = Self::canonical(key);
            let value = item.as_value().and_then(text_of).ok_or_else(|| {
                on_its_line(Error::usage(format!("`{key}` must be a number, text, true, false or a list of colours")))
            })?;
            match name.as_str() {
                _ if !seen.insert(name.clone()) => {
                    return Err(on_its_line(Error::usage(format!("`{key}` is set twice"))));
                }
                "format" => {}
                "sketch" => recipe.sketch = value,
                name => recipe.assign(name, &value).map_err(on_its_line)?,
            }
        }
        if recipe.sketch.is_empty() {
            return Err(Error::usage("the recipe names no sketch: add a line such as `sketch = \"rose\"`"));
        }
        Ok(recipe)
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
        let mut orphans = String::new();
        for (key, item) in document.iter().filter(|(key, _)| entries.iter().all(|(name, _)| name != key)) {
            let above = document.key(key).and_then(|key| key.leaf_decor().prefix());
            let beside = item.as_value().and_then(|value| value.decor().suffix());
            let comments = [above, beside].into_iter().filter_map(|raw| raw?.as_str()).flat_map(str::lines);
            orphans.extend(comments.map(str::trim).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]));
        }
        document.retain(|key, _| entries.iter().any(|(name, _)| *name == key));
        for (name, text) in entries {
            let old = document.get(name).and_then(Item::as_value);
            if old.and_then(text_of).as_ref() != Some(&text) {
                let mut value = value_of(&text);
                *value.decor_mut() = old.map(|old| old.decor().clone()).unwrap_or_default();
                document[name] = Item::Value(value);
            }
        }
        // The comments of a value that has gone are still the user's words.
        orphans + &document.to_string()
    }

    /// A name as starcurve spells it. A formula's letters keep their case.
    pub(crate) fn canonical(name: &str) -> String {
        let name = name.trim();
        if name.chars().count() == 1 { name.to_owned() } else { name.to_lowercase().replace('-', "_") }
    }
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.value().clone()),
        Value::Integer(number) => Some(number.value().to_string()),
        Value::Float(number) => Some(number.value().to_string()),
        Value::Boolean(flag) => Some(flag.value().to_string()),
        Value::Array(items) => Some(items.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join(", ")),
        Value::Datetime(_) | Value::InlineTable(_) => None,
    }
}

/// A bare number or flag where that reads back as the very same text, and otherwise a string.
fn value_of(text: &str) -> Value {
    let bare = text.parse().ok().filter(|value: &Value| !value.is_str() && text_of(value).as_deref() == Some(text));
    bare.unwrap_or_else(|| text.into())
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
