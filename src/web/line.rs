//! A recipe as one line of text: the words that follow `starcurve run`, quoted as for a shell.

use std::path::{Path, PathBuf};

use crate::editing::quoted;
use crate::error::{Error, Result};
use crate::input::is_song;
use crate::library::Library;
use crate::parameter::{canonical, name_in};
use crate::recipe::Recipe;
use crate::source::{AND, Source, is_a_curve, split};
use crate::stored::RecipeFile;

/// It has at least one word.
#[derive(Clone)]
pub(super) struct RecipeLine(Vec<String>);

impl RecipeLine {
    /// A whole command may be pasted too.
    pub fn parse(text: &str) -> Result<Self> {
        let words = shlex::split(text).ok_or_else(|| Error::usage("a quotation mark is not closed"))?;
        let command = words.iter().take(2).position(|word| word == "run" || word == "export");
        let (mut words, mut line) = (words.into_iter().skip(command.map_or(0, |place| place + 1)), Vec::new());
        while let Some(word) = words.next() {
            match &*word {
                "--size" | "--fps" | "--time" => {
                    line.push(format!("{}={}", &word[2..], words.next().unwrap_or_default()))
                }
                "-o" | "--output" => drop(words.next()),
                _ if word.starts_with("--") => return Err(Error::usage(format!("a web page has no option `{word}`"))),
                _ => line.push(word),
            }
        }
        if line.is_empty() { Err(Error::usage("name a sketch, such as `starfield`")) } else { Ok(Self(line)) }
    }

    pub fn recipe(&self, library: &Library) -> Result<Recipe> {
        Source { sketch: (&self.0[0]).into(), values: self.0[1..].to_vec() }.recipe(library)
    }

    /// The files that it needs next, and that the library lacks. Those may name more.
    pub fn missing(&self, library: &Library) -> Result<Vec<PathBuf>> {
        let is_missing =
            |path: &&Path| !RecipeFile::at(library, path).exists() && library.inputs.content(path).is_none();
        let sources = self.0.split(|word| word == AND).filter_map(<[_]>::first).filter(|word| !is_a_curve(word));
        let files = sources.map(Path::new).filter(|path| path.extension().is_some());
        let files: Vec<_> = files.filter(is_missing).map(Path::to_owned).collect();
        if !files.is_empty() {
            return Ok(files);
        }
        let recipe = self.recipe(library)?;
        let files = recipe.files().map(|(_, path)| path).filter(is_missing);
        Ok(files.filter(|path| !is_song(path) && recipe.song().as_deref() != Some(path)).map(Path::to_owned).collect())
    }

    /// Gives a parameter a value in the place of any that it had, or takes those away. The other words stay.
    pub fn set(&mut self, library: &Library, address: &str, value: Option<&str>) {
        let address = canonical(address);
        let is_its = |place: usize| {
            let Some((name, _)) = split(&self.0[place]).ok().filter(|(name, _)| name_in(name) == name_in(&address))
            else {
                return false;
            };
            // Only the recipe knows which layer a word belongs to.
            let mut marked = self.clone();
            marked.0[place] = format!("{name}=?");
            let is_marked = |recipe: Recipe| recipe.get(&address) == Some("?");
            name == address || marked.recipe(library).is_ok_and(is_marked)
        };
        let places: Vec<_> = (1..self.0.len()).filter(|&place| self.0[place - 1] != AND && is_its(place)).collect();
        let word = |name: &str| value.map(|value| format!("{name}={value}"));
        let Some((&last, earlier)) = places.split_last() else { return self.0.extend(word(&address)) };
        let new = self.0[last].split_once('=').and_then(|(name, _)| word(name));
        self.0.splice(last..=last, new);
        earlier.iter().rev().for_each(|&place| drop(self.0.remove(place)));
    }

    pub fn text(&self) -> String {
        let written = |word: &String| match word.split_once('=') {
            _ if word == AND => word.clone(),
            Some((name, value)) if quoted(name) == name => format!("{name}={}", quoted(value)),
            _ => quoted(word),
        };
        self.0.iter().map(written).collect::<Vec<_>>().join(" ")
    }
}
