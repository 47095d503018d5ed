//! The models, tables and songs that a recipe names. The engine opens no file: they are handed to it, and kept here.

mod hash;
mod kind;
mod read;
mod sound;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use hash::ContentHash;
pub(crate) use kind::FileKind;
#[cfg(feature = "window")]
pub(crate) use kind::is_song;
pub(crate) use sound::{SAMPLE_RATE, Sound};

use crate::error::Result;
use crate::parameter::Columns;
use crate::scene::MeshData;

/// Fetches files for the engine.
pub(crate) trait Loader: Sync {
    fn bytes(&self, path: &Path) -> Result<Vec<u8>>;
    fn song(&self, path: &Path) -> Result<Loaded<Sound>>;
}

/// What was made of a file.
pub(crate) struct Loaded<T> {
    pub value: Arc<T>,
    pub content: ContentHash,
}

/// Loads each file once, however often it is asked for.
#[derive(Clone)]
pub(crate) struct Inputs {
    loader: &'static dyn Loader,
    /// Files that a program has given in memory. They win over the loader's.
    handed: HashMap<PathBuf, Arc<[u8]>>,
    meshes: Vec<(PathBuf, Columns, Arc<Loaded<MeshData>>)>,
    songs: HashMap<PathBuf, Arc<Loaded<Sound>>>,
}

impl Inputs {
    pub fn new(loader: &'static dyn Loader) -> Self {
        Self { loader, handed: HashMap::new(), meshes: Vec::new(), songs: HashMap::new() }
    }

    pub fn hand(&mut self, path: PathBuf, bytes: Arc<[u8]>) {
        self.handed.insert(path, bytes);
    }

    pub fn mesh(&mut self, path: &Path, columns: &Columns) -> Result<Arc<Loaded<MeshData>>> {
        if let Some((.., mesh)) = self.meshes.iter().find(|known| (&*known.0, &known.1) == (path, columns)) {
            return Ok(mesh.clone());
        }
        let loaded = FileKind::of(path).and_then(|kind| {
            let bytes = self.handed.get(path).map_or_else(|| self.loader.bytes(path), |bytes| Ok(bytes.to_vec()))?;
            Ok(Arc::new(Loaded { content: ContentHash::of(&bytes), value: read::read(kind, bytes, columns)?.into() }))
        });
        let mesh = loaded.map_err(|error| error.at(path.display()))?;
        self.meshes.push((path.to_owned(), columns.clone(), mesh.clone()));
        Ok(mesh)
    }

    pub fn song(&mut self, path: &Path) -> Result<Arc<Loaded<Sound>>> {
        if !self.songs.contains_key(path) {
            let song = self.loader.song(path).map_err(|error| error.at(path.display()))?;
            self.songs.insert(path.to_owned(), song.into());
        }
        Ok(self.songs[path].clone())
    }

    /// That of a file which has been loaded.
    pub fn content(&self, path: &Path) -> Option<ContentHash> {
        let mesh = self.meshes.iter().find(|known| known.0 == path).map(|(.., mesh)| mesh.content);
        mesh.or_else(|| Some(self.songs.get(path)?.content))
    }

    /// Forgets the files that are no longer wanted.
    pub fn retain(&mut self, is_wanted: impl Fn(&Path) -> bool) {
        self.meshes.retain(|(path, ..)| is_wanted(path));
        self.songs.retain(|path, _| is_wanted(path));
    }
}
