//! The sketches, presets and files that recipes can name.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::error::Result;
use crate::input::Inputs;
use crate::player::Player;
use crate::recipe::{Preset, Recipe};
use crate::sketch::{Catalog, Sketch};
use crate::system::Disk;

/// The sketches and presets that can be asked for by name. The default holds those that are built in.
#[derive(Clone)]
pub struct Library {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) inputs: Inputs,
}

/// One line of a library's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// What to ask for.
    pub name: &'static str,
    /// Whether it is a sketch or a preset.
    pub kind: EntryKind,
    /// What it draws.
    pub about: &'static str,
}

/// What a name in a library stands for. It is shown as, and equal to, `sketch` or `preset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryKind {
    /// A function.
    Sketch,
    /// A recipe.
    Preset,
}

impl Default for Library {
    fn default() -> Self {
        Self { catalog: Arc::default(), inputs: Inputs::new(&Disk) }
    }
}

impl Library {
    /// The same library with more sketches. One that has a name in use takes the name over.
    #[must_use]
    pub fn with(mut self, sketches: impl IntoIterator<Item = Sketch>) -> Self {
        sketches.into_iter().for_each(|sketch| Arc::make_mut(&mut self.catalog).add(sketch));
        self
    }

    /// The same library with a model or a table in memory, which `file` can name in place of one on the disk.
    ///
    /// ```
    /// use starcurve::{Library, Recipe};
    ///
    /// let library = Library::default().with_file("mine.csv", *b"x,y\n0,0\n1,2\n3,1\n");
    /// library.play(&Recipe::new("points").with("file", "mine.csv"))?;
    /// # Ok::<(), starcurve::Error>(())
    /// ```
    #[must_use]
    pub fn with_file(mut self, name: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) -> Self {
        self.inputs.hand(name.into(), bytes.into());
        self
    }

    #[cfg(any(feature = "web", not(target_family = "wasm")))]
    pub(crate) fn entries_as_json(&self) -> serde_json::Value {
        let entry =
            |Entry { name, kind, about }| serde_json::json!({ "name": name, "kind": kind.word(), "about": about });
        self.entries().map(entry).collect()
    }

    /// The sketches and then the presets, each by name.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let sketch = |&Sketch { name, about, .. }| Entry { name, kind: EntryKind::Sketch, about };
        let preset = |&Preset { name, about, .. }| Entry { name, kind: EntryKind::Preset, about };
        self.catalog.sketches.iter().map(sketch).chain(self.catalog.presets().map(preset))
    }

    /// A player of a recipe, which may name presets in place of sketches.
    ///
    /// # Errors
    /// If there is no such sketch, and as for [`Player::new`].
    pub fn play(&self, recipe: &Recipe) -> Result<Player> {
        Player::start(self.catalog.clone(), self.inputs.clone(), recipe.clone(), None)
    }
}

impl Player {
    /// Checks a recipe against its sketch. Stars are dealt only when the first frame is asked for.
    ///
    /// # Errors
    /// If a name is unknown, a value cannot work, or a file cannot be read.
    pub fn new(sketch: Sketch, recipe: &Recipe) -> Result<Self> {
        Self::of_sketch(sketch, recipe, &Disk)
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Library").field("sketches", &self.catalog.sketches).finish_non_exhaustive()
    }
}

impl EntryKind {
    fn word(self) -> &'static str {
        match self {
            Self::Sketch => "sketch",
            Self::Preset => "preset",
        }
    }
}

impl fmt::Display for EntryKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.word())
    }
}

impl PartialEq<&str> for EntryKind {
    fn eq(&self, word: &&str) -> bool {
        self.word() == *word
    }
}
