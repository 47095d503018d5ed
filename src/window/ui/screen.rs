//! Lays out the window, and obeys the commands of each pass.

use std::time::Duration;

use nannou::prelude::egui::{self, Context, FocusDirection, LayerId, Popup, Ui, UiBuilder};

use super::canvas::{self, Canvas};
use super::command::{Command, CommandList, Overlay};
use super::gallery::Gallery;
use super::timeline::{self, FrameRateMeter};
use super::widgets::TextField;
use super::{keys, notices, panel, parameters, theme};
use crate::window::editor::{Action, Editor};
use crate::window::keyboard::Press;

/// A window smaller than this has room only for the picture.
const ROOM_FOR_PANEL: egui::Vec2 = egui::vec2(680.0, 300.0);

/// What is on the screen, apart from the editor.
pub(in crate::window) struct Screen {
    has_panel: bool,
    overlay: Option<Overlay>,
    gallery: Gallery,
    frame_rate: FrameRateMeter,
    /// What the parameters are being searched for.
    query: String,
    /// Whether a text field or a menu had the keyboard in the last pass. The Esc that leaves it is not ours either.
    was_typing: bool,
    is_styled: bool,
}

/// What the window must do after a pass.
#[derive(Default)]
pub(in crate::window) struct Shown {
    /// Where the picture goes, if it can be seen.
    pub canvas: Option<Canvas>,
    pub toggles_fullscreen: bool,
    pub quits: bool,
    /// Whether there was input, which the next pass may show the effect of.
    pub has_changed: bool,
}

impl Screen {
    pub fn new(browse: bool) -> Self {
        Self {
            has_panel: true,
            overlay: browse.then_some(Overlay::Gallery),
            gallery: Gallery::default(),
            frame_rate: FrameRateMeter::default(),
            query: String::new(),
            was_typing: false,
            is_styled: false,
        }
    }

    /// Notes that a picture has come, which took so long to render.
    pub fn count_frame(&mut self, took: Duration) {
        self.frame_rate.count(took);
    }

    pub fn show(&mut self, context: &Context, editor: &mut Editor, presses: Vec<Press>) -> Shown {
        if !std::mem::replace(&mut self.is_styled, true) {
            theme::apply(context);
        }
        let mut commands = CommandList::default();
        if !self.was_typing {
            // Tab and the arrows are ours, and must not walk through the widgets.
            context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
            presses.into_iter().filter_map(keys::command).for_each(|command| commands.push(command));
        }
        let dropped = context.input(|input| input.raw.dropped_files.iter().find_map(|file| file.path.clone()));
        dropped.into_iter().for_each(|path| commands.push(self.overlay.unwrap_or(Overlay::Gallery).action(path)));

        let mut shown = Shown { canvas: self.lay_out(context, editor, &mut commands), ..Shown::default() };
        shown.has_changed = context.input(|input| !input.events.is_empty()) || !commands.is_empty();
        self.was_typing = context.text_edit_focused() || Popup::is_any_open(context);
        let is_held =
            context.input(|input| input.pointer.any_down() || !input.keys_down.is_empty() || input.is_scrolling());
        if !is_held && !context.text_edit_focused() {
            commands.push(Action::EndGesture);
        }
        commands.into_iter().for_each(|command| self.obey(command, context, editor, &mut shown));
        shown
    }

    fn lay_out(&mut self, context: &Context, editor: &Editor, commands: &mut CommandList) -> Option<Canvas> {
        let window = context.viewport_rect();
        let whole = UiBuilder::new().layer_id(LayerId::background()).max_rect(window);
        let ui = &mut Ui::new(context.clone(), "window".into(), whole);
        let is_roomy = window.width() >= ROOM_FOR_PANEL.x && window.height() >= ROOM_FOR_PANEL.y;
        if let Some(overlay @ (Overlay::Gallery | Overlay::AddLayer)) = self.overlay.filter(|_| is_roomy) {
            self.gallery.show(ui, editor, overlay, commands);
            return None;
        }
        self.gallery.close();
        let has_panel = self.has_panel && is_roomy;
        if has_panel {
            panel::show(ui, editor, &mut self.query, commands);
            timeline::show(ui, &editor.playhead, &editor.key_times(), &self.frame_rate, commands);
        }
        let room = ui.available_rect_before_wrap();
        if is_roomy {
            notices::show(context, room, editor, has_panel, commands);
        }
        if self.overlay == Some(Overlay::Keys) {
            keys::show(context, room);
        }
        canvas::show(ui, room, editor.shape(), has_panel, commands)
    }

    fn obey(&mut self, command: Command, context: &Context, editor: &mut Editor, shown: &mut Shown) {
        match command {
            Command::Act(action) => {
                if matches!(action, Action::Open(_) | Action::AddLayer(_)) {
                    self.overlay = None;
                }
                editor.act(action);
            }
            Command::CopyCommandLine => {
                if let Some(line) = editor.command_line() {
                    editor.say(Ok(format!("Copied: {line}")));
                    context.copy_text(line);
                }
            }
            Command::Find => {
                self.has_panel = true;
                context.memory_mut(|memory| memory.request_focus(TextField::new(parameters::FIND, "").id));
            }
            Command::TogglePanel => self.has_panel = !self.has_panel,
            Command::Toggle(overlay) => self.overlay = (self.overlay != Some(overlay)).then_some(overlay),
            Command::ToggleFullscreen => shown.toggles_fullscreen = true,
            Command::Leave if self.overlay.is_none() && !self.query.is_empty() => self.query.clear(),
            Command::Leave => shown.quits = self.overlay.take().is_none(),
        }
    }
}
