//! Keeps a watch on the document's files, and a speaker on its song.

use std::path::{Path, PathBuf};

use super::event::{Event, EventSender};
use crate::error::{Error, Result};
use crate::player::Player;
use crate::window::document::Document;
use crate::window::playhead::Playhead;
use crate::window::speaker::Speaker;
use crate::window::watch::Watch;

pub(super) struct Watchers {
    /// Why the song cannot be heard.
    pub silence: Option<Error>,
    sender: EventSender,
    preset: Keyed<PathBuf, Watch>,
    inputs: Vec<Keyed<PathBuf, Watch>>,
    /// Keyed to the song's length too, so that a new cut of it is heard.
    speaker: Keyed<(PathBuf, f64), Speaker>,
}

/// Something that is made again whenever its key changes. One that could not be made is not tried twice.
struct Keyed<Key, T> {
    key: Option<Key>,
    value: Option<T>,
}

impl Watchers {
    pub fn new(sender: EventSender) -> Self {
        Self { silence: None, sender, preset: Keyed::NONE, inputs: Vec::new(), speaker: Keyed::NONE }
    }

    pub fn follow(&mut self, document: &Document, player: Option<&Player>, playhead: &Playhead) -> Result<()> {
        let watch = |path: &Path, event| {
            let sender = self.sender.callback(event);
            Watch::file(path, move || sender(()))
        };
        self.preset.update(document.preset().map(Into::into), |path| watch(path, |()| Event::PresetSaved))?;
        let files: Vec<_> = document.recipe.files().collect();
        self.inputs.resize_with(files.len(), || Keyed::NONE);
        for (input, (_, path)) in self.inputs.iter_mut().zip(files) {
            input.update(Some(path.into()), |path| watch(path, |()| Event::InputSaved))?;
        }

        let song = player.and_then(Player::sound).map(|(path, seconds)| (path.to_owned(), seconds));
        if song != self.speaker.key {
            self.silence = None;
        }
        self.speaker.update(song, |(path, _)| Speaker::start(path.clone(), self.sender.callback(Event::Silence)))?;
        if let Some(speaker) = &self.speaker.value {
            speaker.follow(playhead.time(), playhead.is_playing());
        }
        Ok(())
    }
}

impl<Key: PartialEq, T> Keyed<Key, T> {
    const NONE: Self = Self { key: None, value: None };

    fn update(&mut self, key: Option<Key>, make: impl FnOnce(&Key) -> Result<T>) -> Result<()> {
        if key != self.key {
            *self = Self { key, value: None };
            self.value = self.key.as_ref().map(make).transpose()?;
        }
        Ok(())
    }
}
