//! What is open in the window, and the ways to write it down.

use std::path::{Path, PathBuf};

use super::painter::guarded;
use crate::error::{Error, Result};
use crate::export::unused_path;
use crate::library::Library;
use crate::player::Player;
use crate::recipe::Recipe;
use crate::scene::FileKind;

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
    /// Opens what the command line would, and also a model or a table. A song is added to the present document.
    pub fn open(&self, library: &Library, path: &Path) -> Result<Self> {
        let read = |source: &Path| {
            let stored = library.open(source)?;
            // The panel must show any default that an export holds at its stored value, and only a player can tell.
            let player = stored.record.as_ref().and_then(|_| guarded(|| library.play(&stored)).ok());
            let recipe = player.as_ref().map_or(&stored, Player::recipe).clone();
            Ok::<_, Error>(Self { source: source.to_owned(), recipe, stored })
        };
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let (mut opened, parameter) = match (FileKind::of(path), extension.to_str()) {
            (Ok(FileKind::Table), _) => (read("points".as_ref())?, Some("file")),
            (Ok(_), _) => (read("model".as_ref())?, Some("file")),
            (_, Some("mp3" | "wav" | "flac" | "ogg" | "opus" | "m4a" | "aac" | "aiff")) => {
                (self.clone(), Some("audio"))
            }
            _ => (read(path)?, None),
        };
        if let Some(name) = parameter {
            opened.recipe.set(name, path.display());
        }
        opened.recipe.size = opened.recipe.size.or(self.recipe.size);
        Ok(opened)
    }

    /// Takes on what has changed in the source, and keeps the other values from the command line and the panel.
    pub fn updated(&self, stored: Recipe) -> Self {
        let before = &self.stored;
        let mut recipe = if stored.sketch == before.sketch { self.recipe.clone() } else { stored.clone() };
        for (name, _) in before.values().chain(stored.values()) {
            match stored.get(name) {
                text if text == before.get(name) => {}
                Some(text) => recipe.set(name, text),
                None => recipe.reset(name),
            }
        }
        recipe.size = if stored.size == before.size { self.recipe.size } else { stored.size };
        recipe.fps = if stored.fps == before.fps { self.recipe.fps } else { stored.fps };
        Self { source: self.source.clone(), stored, recipe }
    }

    /// The preset file that it came from.
    pub fn preset(&self) -> Option<&Path> {
        self.source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")).then_some(&self.source)
    }

    pub fn name(&self) -> String {
        self.source.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A name that no file has yet, beside the preset or else in the current folder.
    pub fn unused_path(&self, extension: &str) -> PathBuf {
        let name = self.name();
        // After `rose-2` comes `rose-3`.
        let series = name.rsplit_once('-').filter(|(_, number)| number.parse::<u8>().is_ok()).map(|(series, _)| series);
        let series = series.filter(|series| self.source.with_file_name(format!("{series}.toml")).exists());
        let stem = self.preset().unwrap_or(Path::new("")).with_file_name(series.unwrap_or(&name));
        unused_path(&stem.to_string_lossy(), &format!(".{extension}"))
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && are_alike(&self.recipe, &other.recipe)
    }
}

/// Whether two recipes make the same pictures, whoever typed their values.
pub(super) fn are_alike(a: &Recipe, b: &Recipe) -> bool {
    let covers = |a: &Recipe, b: &Recipe| a.values().all(|(name, text)| b.get(name) == Some(text));
    (&a.sketch, a.size, a.fps) == (&b.sketch, b.size, b.fps) && covers(a, b) && covers(b, a)
}

/// A player's recipe, with only the values that do something and differ from their defaults.
pub(super) fn essentials(player: &Player) -> Recipe {
    let given = player.recipe();
    let mut recipe = Recipe::new(&given.sketch);
    (recipe.size, recipe.fps) = (given.size, given.fps);
    for reading in player.parameters().into_iter().filter(|reading| reading.text != reading.declaration.default) {
        recipe.set(&reading.declaration.name, &reading.text);
    }
    // What plays in silence now must not be refused, when it is reopened, for want of a song.
    if player.unheard().next().is_some() {
        recipe.set("audio", "");
    }
    recipe
}

/// The command that exports a player's picture at a time, quoted for a POSIX shell.
pub(super) fn command_line(player: &Player, time: f64) -> String {
    let recipe = essentials(player);
    let quoted = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
    let mut words = vec!["starcurve export".to_owned(), quoted(&recipe.sketch)];
    words.extend(recipe.values().map(|(name, text)| format!("{name}={}", quoted(text))));
    words.extend(recipe.size.map(|size| format!("--size {size}")));
    words.push(format!("--time {time}"));
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_line_holds_only_what_matters() {
        let recipe = Recipe::new("rose").with("petals", 5).with("base", 2).with("fov", "wave(300, 600)");
        let line = command_line(&Library::default().play(&recipe).unwrap(), 1.5);
        assert_eq!(line, "starcurve export rose fov='wave(300, 600)' --time 1.5");
    }

    #[test]
    fn a_music_preset_with_no_song_reopens_as_it_was_saved() {
        let library = Library::default();
        let saved = essentials(&library.play(&Recipe::new("bass-drive")).unwrap()).to_toml();
        assert!(library.play(&Recipe::from_toml(&saved).unwrap()).is_ok(), "{saved}");
    }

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
        assert!(open("absent.toml").is_err());
    }
}
