//! What an export carries, and how that gives its picture again.
//!
//! The values that were given are stored apart from the defaults, which were worked out from them. Reopened, a default
//! is worked out afresh, so it follows any change as it would in the direct command. Only one that no longer comes to
//! what was stored, since the sketch or starcurve has changed, is held at its stored value.

use super::{Player, Sketch};
use crate::error::{Error, Result};
use crate::recipe::{FILES, Reading, Recipe, Record, shared};

impl Player {
    /// The recipe with its record, and its files named without their folders.
    pub(crate) fn carried_recipe(&self) -> Recipe {
        let (mut recipe, mut record) = (Recipe::new(self.sketch.name), Record::default());
        let is_known = |name: &str| self.opening.find(name).is_some() || shared::find(name).is_some();
        self.recipe.values().filter(|(name, _)| is_known(name)).for_each(|(name, text)| recipe.set(name, text));
        for (name, path) in self.recipe.files().filter(|(name, _)| self.content(name).is_some()) {
            recipe.set(name, path.file_name().unwrap_or_default().display());
            record.inputs.extend(self.content(name).map(|content| (name.to_owned(), content)));
        }
        let defaults = self.defaults().filter(|reading| !reading.text.is_empty());
        record.defaults =
            defaults.map(|reading| (reading.declaration.name.to_string(), reading.text.clone())).collect();
        recipe.record = Some(record);
        recipe
    }

    /// A player of an export's recipe, which the user may have changed since. Its own recipe has no record.
    pub(super) fn reopen(sketch: Sketch, mut recipe: Recipe, record: &Record, earlier: Option<&Self>) -> Result<Self> {
        let mut stored = Recipe::new(&recipe.sketch);
        record.given.iter().for_each(|(name, text)| stored.hand_down(name, text));
        for name in FILES {
            stored.reset(name);
            recipe.get(name).filter(|_| record.given.contains_key(name)).inspect(|path| stored.hand_down(name, path));
        }

        let mut player = Self::open(sketch, &stored, earlier).ok();
        let held: Vec<_> = match &mut player {
            // The defaults of another file say nothing about what has changed.
            Some(player) if FILES.iter().any(|name| player.is_other_file(name, record)) => Vec::new(),
            Some(player) => player.hold_changed_defaults(stored, record),
            None => record.defaults.iter().collect(),
        };
        for (name, text) in held {
            if recipe.get(name).is_none() {
                recipe.hand_down(name, text);
            }
        }

        let player = Self::open(sketch, &recipe, player.as_ref().or(earlier))?;
        let is_typed = |name: &str| recipe.typed_names().any(|typed| typed == name);
        let stranger = recipe.files().find(|(name, _)| !is_typed(name) && player.is_other_file(name, record));
        match stranger {
            None => Ok(player),
            Some((name, path)) => Err(Error::usage(format!(
                "{} is not the file that this export was made from: name the right one, or this one if you mean it, \
                 with `{name}=PATH`",
                path.display()
            ))),
        }
    }

    /// One at a time, in the order of reading, since a later default may follow an earlier one.
    fn hold_changed_defaults<'a>(&mut self, mut stored: Recipe, record: &'a Record) -> Vec<(&'a String, &'a String)> {
        let changed = |reading: &Reading| {
            record.defaults.get_key_value(&*reading.declaration.name).filter(|(_, text)| **text != reading.text)
        };
        let mut held = Vec::new();
        while let Some((name, text)) = { self.defaults().find_map(changed) } {
            stored.hand_down(name, text);
            held.push((name, text));
            match self.revised(&stored) {
                Ok(player) => *self = player,
                Err(_) => return record.defaults.iter().collect(),
            }
        }
        held
    }

    fn defaults(&self) -> impl Iterator<Item = &Reading> {
        self.opening.list.iter().filter(|reading| self.recipe.get(&reading.declaration.name).is_none())
    }

    fn content(&self, name: &str) -> Option<String> {
        Some(self.opening.find(name)?.content?.to_string())
    }

    fn is_other_file(&self, name: &str, record: &Record) -> bool {
        record.inputs.get(name).is_some_and(|stored| self.content(name).as_ref() != Some(stored))
    }
}
