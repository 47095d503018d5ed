//! Saves a preset.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::editing::essentials;
use crate::error::{Error, Result};
use crate::export::AtomicFile;
use crate::player::Player;

/// Writes what differs from the defaults, and the moment if there is one. A preset that it replaces keeps its comments.
pub(super) fn save(player: &Player, time: Option<f64>, path: &Path, replace: bool) -> Result<()> {
    let mut file = AtomicFile::create(path, replace)?;
    let mut recipe = essentials(player);
    recipe.time = time;
    for (name, input) in recipe.clone().files() {
        // Only folders are resolved, so a file that is a link is still named by the link.
        let file = real_folder_of(input)?.join(input.file_name().unwrap_or_default());
        recipe.set(&name, relative(&file, &real_folder_of(path)?));
    }
    file.write(recipe.to_toml_over(&fs::read_to_string(path).unwrap_or_default()).as_bytes())?;
    file.finish()
}

fn real_folder_of(path: &Path) -> Result<PathBuf> {
    let folder = Path::new(".").join(path).with_file_name("");
    folder.canonicalize().map_err(|error| Error::failure(error).at(folder.display()))
}

/// The way from a folder to a file, with the slashes that every system reads. Both are absolute, and the file stays so
/// if it is on another drive.
fn relative(file: &Path, folder: &Path) -> String {
    match file.components().zip(folder.components()).take_while(|(a, b)| a == b).count() {
        0 => file.display().to_string(),
        shared => {
            let up = folder.components().skip(shared).map(|_| Component::ParentDir);
            let steps = up.chain(file.components().skip(shared)).map(|step| step.as_os_str().to_string_lossy());
            steps.collect::<Vec<_>>().join("/")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Library, Recipe};

    #[test]
    fn a_preset_names_its_file_from_where_it_is() {
        let (folder, library) = (tempfile::tempdir().unwrap(), Library::default());
        let (table, preset) = (folder.path().join("stars.csv"), folder.path().join("presets/stars.toml"));
        fs::write(&table, "x,y,z\n0,0,0\n1,1,1\n").unwrap();
        let player = library.play(&Recipe::new("points").with("file", table.display())).unwrap();
        save(&player, None, &preset, false).unwrap();

        let saved = Recipe::from_toml(&fs::read_to_string(&preset).unwrap()).unwrap();
        assert_eq!(saved, Recipe::new("points").with("file", "../stars.csv"));
        assert!(library.play(&library.open(&preset).unwrap()).is_ok());
        assert!(save(&player, None, &preset, false).is_err());
    }

    #[test]
    #[cfg(unix)]
    fn a_link_keeps_its_name() {
        let folder = tempfile::tempdir().unwrap();
        let [table, link, preset] = ["v3.csv", "latest.csv", "a.toml"].map(|name| folder.path().join(name));
        fs::write(&table, "x,y\n0,0\n1,1\n").and_then(|()| std::os::unix::fs::symlink(&table, &link)).unwrap();
        let player = Library::default().play(&Recipe::new("points").with("file", link.display())).unwrap();
        save(&player, None, &preset, false).unwrap();
        assert_eq!(Recipe::from_toml(&fs::read_to_string(&preset).unwrap()).unwrap().get("file"), Some("latest.csv"));
    }
}
