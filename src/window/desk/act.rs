//! What the user can do.

use std::path::{Path, PathBuf};

use super::Desk;
use crate::error::{Error, Result};
use crate::window::edit::Edit;
use crate::window::exporting::Exporting;
use crate::window::preset;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::window) enum Action {
    Edit(Edit),
    /// The hand has let go, so the next edit is a step of its own.
    EndGesture,
    Undo,
    Redo,
    /// A name in the library, or a file.
    Open(PathBuf),
    PlayOrPause,
    /// To a share of the loop or the song.
    Seek(f64),
    /// By some frames.
    Step(i32),
    SaveNewPreset,
    SaveOverPreset,
    SaveStill,
    /// In the format of this extension.
    ExportLoop(&'static str),
    /// The export to this file.
    Cancel(PathBuf),
}

impl Desk {
    /// Does something. If it cannot be done, a remark says why.
    pub fn act(&mut self, action: Action) {
        if let Err(error) = self.try_to(action) {
            self.say(Err(error));
        }
    }

    fn try_to(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Edit(edit) => self.edit(&edit)?,
            Action::EndGesture => self.history.end_gesture(),
            Action::Undo => self.history.undo(),
            Action::Redo => self.history.redo(),
            Action::Open(source) => self.switch_to(&source)?,
            Action::PlayOrPause => self.playhead.toggle(),
            Action::Seek(share) => self.playhead.seek(share),
            Action::Step(frames) => self.playhead.step(frames),
            Action::SaveNewPreset => self.save(self.document().unused_path("toml"), false)?,
            Action::SaveOverPreset => match self.document().preset() {
                Some(preset) => self.save(preset.to_owned(), true)?,
                None => self.try_to(Action::SaveNewPreset)?,
            },
            Action::SaveStill => self.export("png", Some(self.playhead.time()))?,
            Action::ExportLoop(extension) => self.export(extension, None)?,
            Action::Cancel(path) => {
                self.exports.iter().filter(|export| export.path == path).for_each(|export| export.progress.cancel());
            }
        }
        Ok(())
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        let Some(player) = self.easel.player() else { return Ok(()) };
        let mut document = self.document().clone();
        edit.apply(&mut document.recipe, player)?;
        self.history.change(document, edit.gesture());
        Ok(())
    }

    fn switch_to(&mut self, source: &Path) -> Result<()> {
        let document = self.document().open(&self.library, source)?;
        if document.source == source {
            self.kept = document.recipe.clone();
            // A still reopens at its own moment.
            if let Some(time) = document.recipe.time {
                self.playhead.pause_at(time);
            }
        }
        self.history.change(document, None);
        self.easel.read_files_again();
        self.unreadable = None;
        Ok(())
    }

    /// The saved preset becomes the open one.
    fn save(&mut self, path: PathBuf, replace: bool) -> Result<()> {
        let time = Some(self.playhead.time()).filter(|time| *time != 0.0 && !self.playhead.is_playing());
        preset::save(&self.player_now().map_err(|error| error.at("not saved"))?, time, &path, replace)?;
        let document = self.document().open(&self.library, &path)?;
        (self.kept, self.unreadable) = (document.recipe.clone(), None);
        self.history.restate(document);
        self.say(Ok(format!("Saved {}", path.display())));
        Ok(())
    }

    fn export(&mut self, extension: &str, time: Option<f64>) -> Result<()> {
        let path = self.document().unused_path(extension);
        if self.exports.iter().any(|export| export.path == path) {
            return Err(Error::usage(format!("{} is still being written: wait, or cancel it", path.display())));
        }
        let player = self.player_now().map_err(|error| error.at("not saved"))?;
        self.exports.push(Exporting::start(player, path, time));
        Ok(())
    }
}
