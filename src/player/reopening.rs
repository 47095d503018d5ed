//! What an export carries, and how that gives its picture again.
//!
//! The values that were given are stored apart from the defaults, which were worked out from them. Reopened, a default
//! is worked out afresh, so it follows any change as it would in the direct command. Only one that no longer comes to
//! what was stored, since the sketch or starcurve has changed, is held at its stored value.

use std::sync::Arc;

use super::play::Player;
use crate::error::{Error, Result};
use crate::input::Inputs;
use crate::parameter::{Origin, Parameter, canonical, name_in, shared};
use crate::recipe::{Recipe, Record, names_a_file};
use crate::sketch::Catalog;

impl Player {
    /// A player of any recipe, which may be an export's. Its own recipe has no record.
    pub(crate) fn start(catalog: Arc<Catalog>, inputs: Inputs, recipe: Recipe, earlier: Option<&Self>) -> Result<Self> {
        let mut recipe = catalog.expand(recipe)?;
        let Some(record) = recipe.record.take() else { return Self::compile(catalog, inputs, recipe, earlier) };

        // The user may have changed the recipe since, so the defaults are compared under the one that was stored.
        let mut stored = recipe.bare();
        for (address, text) in &record.given {
            let text = if names_a_file(address, text) { recipe.get(address) } else { Some(text.as_str()) };
            text.inspect(|text| stored.set_if_absent(address, text));
        }
        let mut player = Self::compile(catalog.clone(), inputs.clone(), stored.clone(), earlier).ok();
        let held: Vec<_> = match &mut player {
            // The defaults of another file say nothing about what has changed.
            Some(player) if record.inputs.keys().any(|address| player.is_other_file(address, &record)) => Vec::new(),
            Some(player) => player.hold_changed_defaults(stored, &record),
            None => record.defaults.iter().collect(),
        };
        held.into_iter().for_each(|(address, text)| recipe.set_if_absent(address, text));

        let inputs = player.as_ref().map_or(inputs, |player| player.inputs.clone());
        let player = Self::compile(catalog, inputs, recipe, player.as_ref().or(earlier))?;
        let stranger = player.recipe.entries().find(|(address, text, origin)| {
            !origin.is_users() && !text.is_empty() && player.is_other_file(address, &record)
        });
        match stranger.map(|(address, path, _)| (address, path.to_owned())) {
            None => Ok(player),
            Some((address, path)) => Err(Error::usage(format!(
                "{path} is not the file that this export was made from: name the right one, or this one if you mean \
                 it, with `{address}=PATH`"
            ))),
        }
    }

    /// The recipe with its record, and its files named without their folders.
    pub(crate) fn carried_recipe(&self) -> Recipe {
        let (mut recipe, mut record) = (self.recipe.bare(), Record::default());
        for (address, text, _) in self.recipe.entries() {
            if self.program.find(&address).is_some() || shared::find(name_in(&address)).is_some() {
                recipe.put(&address, text.to_owned(), Origin::Stored);
            }
        }
        for (address, path) in self.recipe.files() {
            if let Some(content) = self.content(&address) {
                recipe.put(&address, path.file_name().unwrap_or_default().display().to_string(), Origin::Stored);
                record.inputs.insert(address, content);
            }
        }
        let defaults = self.defaults().filter(|parameter| !parameter.value().is_empty());
        record.defaults = defaults.map(|it| (canonical(&it.address()), it.value().to_owned())).collect();
        recipe.record = Some(record);
        recipe
    }

    /// One at a time, in the order of resolving, since a later default may follow an earlier one.
    fn hold_changed_defaults<'a>(&mut self, mut stored: Recipe, record: &'a Record) -> Vec<(&'a String, &'a String)> {
        let changed = |parameter: &Parameter| {
            record
                .defaults
                .get_key_value(&canonical(&parameter.address()))
                .filter(|(_, text)| *text != parameter.value())
        };
        let mut held = Vec::new();
        while let Some((address, text)) = { self.defaults().find_map(changed) } {
            stored.set_if_absent(address, text);
            held.push((address, text));
            match self.revised(&stored) {
                Ok(player) => *self = player,
                Err(_) => return record.defaults.iter().collect(),
            }
        }
        held
    }

    fn content(&self, address: &str) -> Option<String> {
        Some(self.inputs.content(self.recipe.get(address)?.as_ref())?.to_string())
    }

    fn is_other_file(&self, address: &str, record: &Record) -> bool {
        record.inputs.get(address).is_some_and(|stored| self.content(address).as_ref() != Some(stored))
    }
}
