//! Keeps a watch on the document's files, and a speaker on its song.

use std::path::{Path, PathBuf};

use super::news::{News, Post};
use crate::error::{Error, Result};
use crate::player::Player;
use crate::recipe::FILES;
use crate::window::document::Document;
use crate::window::playhead::Playhead;
use crate::window::speaker::Speaker;
use crate::window::watch::Watch;

pub(super) struct Live {
    /// Why the song cannot be heard.
    pub silence: Option<Error>,
    post: Post,
    preset: Tied<PathBuf, Watch>,
    inputs: [Tied<PathBuf, Watch>; FILES.len()],
    /// Tied to the song's length too, so that a new cut of it is heard.
    speaker: Tied<(PathBuf, f64), Speaker>,
}

/// Something that is made again whenever its key changes. One that could not be made is not tried twice.
struct Tied<Key, T> {
    key: Option<Key>,
    value: Option<T>,
}

impl Live {
    pub fn new(post: Post) -> Self {
        Self { silence: None, post, preset: Tied::NONE, inputs: [Tied::NONE; FILES.len()], speaker: Tied::NONE }
    }

    pub fn follow(&mut self, document: &Document, player: Option<&Player>, playhead: &Playhead) -> Result<()> {
        let watch = |path: &Path, news| {
            let post = self.post.carrier(news);
            Watch::file(path, move || post(()))
        };
        self.preset.tie(document.preset().map(Into::into), |path| watch(path, |()| News::PresetSaved))?;
        for (input, name) in self.inputs.iter_mut().zip(FILES) {
            let path = document.recipe.get(name).filter(|path| !path.is_empty());
            input.tie(path.map(Into::into), |path| watch(path, |()| News::InputSaved))?;
        }

        let song = player.and_then(Player::sound).map(|(path, seconds)| (path.to_owned(), seconds));
        if song != self.speaker.key {
            self.silence = None;
        }
        self.speaker.tie(song, |(path, _)| Speaker::start(path.clone(), self.post.carrier(News::Silence)))?;
        if let Some(speaker) = &self.speaker.value {
            speaker.follow(playhead.time(), playhead.is_playing());
        }
        Ok(())
    }
}

impl<Key: PartialEq, T> Tied<Key, T> {
    const NONE: Self = Self { key: None, value: None };

    fn tie(&mut self, key: Option<Key>, make: impl FnOnce(&Key) -> Result<T>) -> Result<()> {
        if key != self.key {
            *self = Self { key, value: None };
            self.value = self.key.as_ref().map(make).transpose()?;
        }
        Ok(())
    }
}
