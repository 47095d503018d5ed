//! The gallery's pictures, which are drawn on a thread.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread;
use std::time::SystemTime;

use nannou::prelude::egui::{ColorImage, Context, TextureHandle, TextureOptions};

use crate::error::Result;
use crate::library::Library;
use crate::recipe::{Size, is_preset};
use crate::render::Renderer;
use crate::window::panics::guarded;

pub(super) const SIZE: [u32; 2] = [400, 250];

/// A name in the library, or a preset's file and when that was last changed.
pub(super) type Source = (PathBuf, Option<SystemTime>);

#[derive(Default)]
pub(super) struct Thumbnails {
    textures: HashMap<Source, TextureHandle>,
    arriving: Option<Receiver<(Source, ColorImage)>>,
}

impl Thumbnails {
    /// Starts on those that are missing. One that cannot be drawn stays black.
    pub fn request(&mut self, library: &Library, mut sources: Vec<Source>) {
        self.textures.retain(|source, _| sources.contains(source));
        sources.retain(|source| !self.textures.contains_key(source));
        let (library, (sender, receiver)) = (library.clone(), channel());
        thread::spawn(move || {
            let mut renderer = Renderer::default();
            let drawn = |source: Source| Some((guarded(|| draw(&library, &source.0, &mut renderer)).ok()?, source));
            sources.into_iter().filter_map(drawn).try_for_each(|(image, source)| sender.send((source, image))).ok();
        });
        self.arriving = Some(receiver);
    }

    /// Takes in what has been drawn, and keeps the window awake until all has.
    pub fn collect(&mut self, context: &Context) {
        while let Some(arriving) = &self.arriving {
            match arriving.try_recv() {
                Ok((source, image)) => {
                    self.textures.insert(source, context.load_texture("thumbnail", image, TextureOptions::LINEAR));
                }
                Err(TryRecvError::Empty) => return context.request_repaint(),
                Err(TryRecvError::Disconnected) => self.arriving = None,
            }
            context.request_repaint();
        }
    }

    pub fn get(&self, source: &Source) -> Option<&TextureHandle> {
        self.textures.get(source)
    }
}

/// The presets in some folders, the newest first. Other TOML files are left out.
pub(super) fn presets_in(library: &Library, folders: &[&Path]) -> Vec<Source> {
    let mut folders: Vec<_> =
        folders.iter().filter_map(|folder| Path::new(".").join(folder).canonicalize().ok()).collect();
    folders.dedup();
    let paths = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let dated = |path: PathBuf| (path.metadata().and_then(|it| it.modified()).ok(), path);
    let mut presets: Vec<_> = paths.filter(|path| is_preset(path) && library.open(path).is_ok()).map(dated).collect();
    presets.sort();
    presets.into_iter().rev().map(|(changed, path)| (path, changed)).collect()
}

fn draw(library: &Library, source: &Path, renderer: &mut Renderer) -> Result<ColorImage> {
    let (mut player, mut pixels) = (library.play(&library.open(source)?)?, Vec::<[u8; 4]>::new());
    // At the very start, a turning solid is seen face on.
    let frame = player.frame(player.recipe().time.unwrap_or(player.loop_seconds() * 0.1))?;
    renderer.render(&frame, Size::new(SIZE[0], SIZE[1])?, &mut pixels)?;
    Ok(ColorImage::from_rgba_unmultiplied(SIZE.map(|side| side as usize), pixels.as_flattened()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_presets_are_listed_and_each_once() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("mine.toml", "sketch = 'rose'"), ("Cargo.toml", "[package]\nname = 'a'"), ("a.txt", "")] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let found = presets_in(&Library::default(), &[folder.path(), &folder.path().join(".")]);
        assert_eq!(found.iter().map(|(path, _)| path.file_name().unwrap()).collect::<Vec<_>>(), ["mine.toml"]);
    }
}
