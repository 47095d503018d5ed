//! Takes a recipe of format 1 to the present format, with its picture unchanged.

use std::path::Path;
use std::sync::LazyLock;

use toml_edit::{DocumentMut, Item};

use super::toml_value::text_of;
use super::values::{FILE, Recipe};
use crate::parameter::Origin;

/// The version of the format. A file that names none follows this version's defaults, as a command line does.
pub(super) const FORMAT: i64 = 2;

static OLD_VALUES: LazyLock<DocumentMut> =
    LazyLock::new(|| include_str!("format-1.toml").parse().expect("the table of old values is TOML"));

/// `text` is what the recipe was read from.
pub(super) fn from_format_1(recipe: &mut Recipe, text: &str) {
    let extension = recipe.get(FILE).and_then(|file| Path::new(file).extension()).unwrap_or_default();
    let is_model = OLD_VALUES["models"]
        .as_array()
        .into_iter()
        .flatten()
        .any(|model| model.as_str().is_some_and(|model| extension.eq_ignore_ascii_case(model)));
    let tables = [
        OLD_VALUES["named"].get(recipe.sketch.to_lowercase()),
        is_model.then(|| &OLD_VALUES["model"]),
        Some(&OLD_VALUES["every"]),
    ];
    for (name, item) in tables.into_iter().flatten().filter_map(Item::as_table_like).flat_map(|table| table.iter()) {
        if let Some(old) = item.as_value().and_then(text_of).filter(|_| recipe.get(name).is_none()) {
            recipe.put(name, old, Origin::BuiltIn);
        }
    }

    // Its exports had these two options as comments.
    recipe.options.is_16_bit = text.lines().any(|line| line == "# 16 bits");
    recipe.options.is_from_gpu = text.lines().any(|line| line == "# GPU");
}
