//! What is open in the window, and what its files are called.

use std::path::{Path, PathBuf};

use super::merge::merged;
use super::panics::guarded;
use crate::editing::reader_of;
use crate::error::{Error, Result};
use crate::export::unused_path;
use crate::input::is_song;
use crate::library::Library;
use crate::parameter::shared;
use crate::player::Player;
use crate::recipe::{FONT, Preset, Recipe, is_preset};

/// A recipe, and where it came from.
#[derive(Clone, Debug)]
pub(super) struct Document {
    /// A name in the library, or a file.
    pub source: PathBuf,
    /// What the source held when it was last read.
    pub stored: Recipe,
    pub recipe: Recipe,
}

impl Document {
    /// Opens what the command line would, and also a model, a table or a font. A song is added to the present document.
    pub fn open(&self, library: &Library, path: &Path) -> Result<Self> {
        let read = |source: &Path| {
            let stored = library.open(source)?;
            // Only a player can tell which defaults an export holds at their stored values, and which of a layer's
            // values are for the whole picture.
            let needs_player = stored.record.is_some() || stored.is_layered();
            let player = needs_player.then(|| guarded(|| library.play(&stored)).ok()).flatten();
            let recipe = player.as_ref().map_or(&stored, Player::recipe).clone();
            Ok::<_, Error>(Self { source: source.to_owned(), recipe, stored })
        };
        let (mut opened, parameter) = match reader_of(path) {
            _ if is_song(path) => (self.clone(), Some(&*shared::AUDIO.name)),
            Some((sketch, FONT)) if self.recipe.sketch == sketch => (self.clone(), Some(FONT)),
            Some((sketch, parameter)) => (read(sketch.as_ref())?, Some(parameter)),
            None => (read(path)?, None),
        };
        if let Some(name) = parameter {
            opened.recipe.set(name, path.display());
        }
        opened.recipe.size = opened.recipe.size.or(self.recipe.chosen_size());
        Ok(opened)
    }

    /// Takes on what has changed in the source, and keeps the other values from the command line and the panel.
    pub fn updated(&self, stored: Recipe) -> Self {
        Self { source: self.source.clone(), recipe: merged(&self.recipe, &self.stored, &stored), stored }
    }

    /// The preset file that it came from.
    pub fn preset(&self) -> Option<&Path> {
        is_preset(&self.source).then_some(&self.source)
    }

    pub fn name(&self) -> String {
        if !self.source.is_file() && self.recipe.bare() != self.stored.bare() {
            return self.recipe.title();
        }
        self.source.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A name that no file has yet, beside the preset or else in the current folder.
    pub fn unused_path(&self, ending: &str) -> PathBuf {
        let name = self.name();
        // After `rose-2` comes `rose-3`.
        let series = name.rsplit_once('-').filter(|(_, number)| number.parse::<u8>().is_ok()).map(|(series, _)| series);
        let series =
            series.filter(|series| self.source.with_file_name(format!("{series}.{}", Preset::EXTENSION)).exists());
        let stem = self.preset().unwrap_or(Path::new("")).with_file_name(series.unwrap_or(&name));
        unused_path(&stem.to_string_lossy(), ending)
    }

    pub fn unused_preset(&self) -> PathBuf {
        self.unused_path(&format!(".{}", Preset::EXTENSION))
    }

    /// Where a preset with a name that the user has typed goes. With none, it gets one that is free.
    pub fn new_preset(&self, name: &str) -> Result<PathBuf> {
        let name = name.trim();
        let file = if is_preset(name.as_ref()) { name.to_owned() } else { format!("{name}.{}", Preset::EXTENSION) };
        match self.unused_preset().with_file_name(&file) {
            _ if name.is_empty() => Ok(self.unused_preset()),
            _ if name.contains(['/', '\\']) => Err(Error::usage("not saved: a preset's name cannot hold a slash")),
            path if path.exists() => {
                Err(Error::usage(format!("not saved: {file} exists already; choose another name")))
            }
            path => Ok(path),
        }
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && self.recipe.is_like(&other.recipe)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_in_the_preset_keeps_the_other_changes() {
        let stored = Recipe::new("rose").with("petals", 3).with("glow", 2).with("fov", 200);
        let document = Document { source: "mine.toml".into(), recipe: stored.clone().with("fov", 300), stored };
        let updated = document.updated(Recipe::new("rose").with("petals", 9).with("fov", 200));
        assert_eq!(updated.recipe, Recipe::new("rose").with("petals", 9).with("fov", 300));
    }

    #[test]
    fn a_file_opens_as_what_it_is() {
        let rose = Document { source: "rose".into(), stored: Recipe::new("rose"), recipe: Recipe::new("rose") };
        let open = |path: &str| rose.open(&Library::default(), path.as_ref()).map(|document| document.recipe);
        assert_eq!(open("a/Ship.OBJ"), Ok(Recipe::new("model").with("file", "a/Ship.OBJ")));
        assert_eq!(open("stars.csv"), Ok(Recipe::new("points").with("file", "stars.csv")));
        assert_eq!(open("song.mp3"), Ok(Recipe::new("rose").with("audio", "song.mp3")));
        assert_eq!(open("a.ttf"), Ok(Recipe::new("text").with("font", "a.ttf")));
        assert!(open("absent.toml").is_err());
    }

    #[test]
    fn a_typed_curve_is_named_after_its_sketch() {
        let source = "(2.5cos t, sin(t/2))".into();
        assert_eq!(Document { source, stored: Recipe::default(), recipe: Recipe::new("formula") }.name(), "formula");
    }
}
