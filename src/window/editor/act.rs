//! What the user can do.

use std::path::{Path, PathBuf};

use super::state::Editor;
use crate::editing::Edit;
use crate::error::{Error, Result};
use crate::input::is_song;
use crate::recipe::Size;
use crate::window::exporting::{ExportKind, Exporting};
use crate::window::layers::LayerEdit;
use crate::window::panics::guarded;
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
    /// The same, as another layer.
    AddLayer(PathBuf),
    Layers(LayerEdit),
    /// The layer in this place.
    Select(usize),
    /// On what is at a pixel, in a picture of some size.
    Focus {
        pixel: [f32; 2],
        size: Size,
    },
    PlayOrPause,
    /// To a share of the loop or the song.
    Seek(f64),
    /// Some seconds.
    PauseAt(f64),
    /// By some frames.
    Step(i32),
    /// Under a name or, if that is empty, under one that is free.
    SaveNewPreset(String),
    SaveOverPreset,
    Export(ExportKind),
    /// The export to this file.
    Cancel(PathBuf),
}

impl Editor {
    /// Does something. If it cannot be done, a remark says why.
    pub fn act(&mut self, action: Action) {
        if let Err(error) = self.try_to(action) {
            self.say(Err(error));
        }
    }

    fn try_to(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Edit(edit) => self.edit(&edit)?,
            Action::EndGesture => {
                self.history.end_gesture();
                self.render_client.preview.release();
            }
            Action::Undo => self.history.undo(),
            Action::Redo => self.history.redo(),
            Action::Open(source) => self.switch_to(&source)?,
            Action::AddLayer(source) if is_song(&source) => self.switch_to(&source)?,
            Action::AddLayer(source) => {
                let added = self.document().open(&self.library, &source)?.recipe;
                self.edit_layers(LayerEdit::Add(added.into()))?;
            }
            Action::Layers(edit) => self.edit_layers(edit)?,
            Action::Select(place) => self.selected = place,
            Action::Focus { pixel, size } => {
                let z = guarded(|| Ok(self.player_now()?.frame(self.playhead.time())?.z_at(pixel.into(), size)))?;
                self.edit(&Edit::Focus(z.ok_or_else(|| Error::usage("there is nothing there to focus on"))?.into()))?;
            }
            Action::PlayOrPause => self.playhead.toggle(),
            Action::Seek(share) => self.seek(share),
            Action::PauseAt(time) => self.playhead.pause_at(time),
            Action::Step(frames) => self.playhead.step(frames),
            Action::SaveNewPreset(name) => self.save(self.document().new_preset(&name)?, false)?,
            Action::SaveOverPreset => match self.document().preset() {
                // The window shows an earlier version, so what has been typed since is only in the file.
                Some(preset) if let (true, Err(error)) = (preset.exists(), self.library.open(preset)) => {
                    return Err(error.at("not saved over a file that cannot be read"));
                }
                Some(preset) => self.save(preset.to_owned(), true)?,
                None => self.save(self.document().unused_preset(), false)?,
            },
            Action::Export(output) => self.export(output)?,
            Action::Cancel(path) => {
                self.exports.iter().filter(|export| export.path == path).for_each(|export| export.progress.cancel());
            }
        }
        Ok(())
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        let Some(player) = self.render_client.player() else { return Ok(()) };
        let mut document = self.document().clone();
        edit.apply(&mut document.recipe, player, self.selected())?;
        if self.history.change(document, edit.gesture()) {
            self.render_client.preview.drag();
        }
        Ok(())
    }

    fn seek(&mut self, share: f64) {
        let before = self.playhead.time();
        self.playhead.seek(share);
        if self.playhead.time() != before {
            self.render_client.preview.drag();
        }
    }

    fn edit_layers(&mut self, edit: LayerEdit) -> Result<()> {
        let Some(player) = self.render_client.player() else { return Ok(()) };
        let (mut document, mut selected) = (self.document().clone(), self.selected());
        if matches!(edit, LayerEdit::Remove(place) if place < selected) {
            selected -= 1;
        }
        self.selected =
            guarded(|| edit.apply(&mut document.recipe, player, &mut self.hidden_before_solo))?.unwrap_or(selected);
        self.history.change(document, None);
        Ok(())
    }

    fn switch_to(&mut self, source: &Path) -> Result<()> {
        let document = self.document().open(&self.library, source)?;
        if document.source == source {
            (self.kept, self.selected) = (document.recipe.clone(), 0);
            // A still reopens at its own moment.
            if let Some(time) = document.recipe.time {
                self.playhead.pause_at(time);
            }
        }
        self.history.change(document, None);
        self.render_client.read_files_again();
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

    fn export(&mut self, output: ExportKind) -> Result<()> {
        let path = self.document().unused_path(&output.ending());
        if self.exports.iter().any(|export| export.path == path) {
            return Err(Error::usage(format!("{} is still being written: wait, or cancel it", path.display())));
        }
        let mut player = self.player_now().map_err(|error| error.at("not saved"))?;
        // A clip reopens with its whole loop on show, and that is what is asked for here.
        let mut recipe = player.recipe().clone();
        if recipe.options.frames.take().is_some() {
            player = guarded(|| player.replaced(&recipe))?;
        }
        self.exports.push(Exporting::start(player, path, output, self.playhead.time()));
        Ok(())
    }
}
