//! The panel: the name above, the parameters, and the ways to keep a picture below.

use nannou::prelude::egui::collapsing_header::CollapsingState;
use nannou::prelude::egui::{
    Align, Button, CursorIcon, Frame, Id, Label, Layout, Panel, Popup, Response, RichText, ScrollArea, Sense, Ui, vec2,
};

use super::command::{Command, Commands};
use super::theme::{ACCENT, BRIGHT, FAINT, LINE, PANEL, section};
use super::{Overlay, controls};
use crate::player::Player;
use crate::recipe::{Reading, Recipe};
use crate::window::desk::{Action, Desk};

const WIDTH: f32 = 328.0;
const MOVIES: [(&str, &str); 5] =
    [("mp4", "MP4"), ("gif", "GIF"), ("webm", "WebM"), ("mov", "ProRes"), ("apng", "APNG")];

pub(super) fn show(ui: &mut Ui, desk: &Desk, commands: &mut Commands) {
    let panel = Panel::right("panel").exact_size(WIDTH).resizable(false).frame(Frame::new().fill(PANEL));
    panel.show_inside(ui, |ui| {
        Panel::top("heading").frame(section(12)).show_inside(ui, |ui| heading(ui, desk, commands));
        Panel::bottom("keep").frame(section(12)).show_inside(ui, |ui| keep(ui, desk, commands));
        let (recipe, readings) = (&desk.document().recipe, desk.easel.player().map(Player::parameters));
        ScrollArea::vertical().id_salt(&recipe.sketch).auto_shrink(false).show(ui, |ui| {
            section(6).show(ui, |ui| parameters(ui, recipe, &readings.unwrap_or_default(), commands));
        });
    });
}

fn heading(ui: &mut Ui, desk: &Desk, commands: &mut Commands) {
    let document = desk.document();
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 28.0), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let mut button =
            |text, is_enabled, help| ui.add_enabled(is_enabled, Button::new(text)).on_hover_text(help).clicked();
        commands.push_if(button("?", true, "The keys"), Command::Toggle(Overlay::Keys));
        commands.push_if(button("Browse", true, "Sketches and presets (B)"), Command::Toggle(Overlay::Gallery));
        commands.push_if(button("⟳", desk.history.can_redo(), "Redo (Ctrl+Shift+Z)"), Action::Redo);
        commands.push_if(button("⟲", desk.history.can_undo(), "Undo (Ctrl+Z)"), Action::Undo);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let color = if desk.is_saved() { BRIGHT } else { ACCENT };
            ui.add(Label::new(RichText::new(document.name()).heading().color(color)).truncate());
        });
    });
    let entry = |name: &str| desk.library.entries().find(|entry| entry.name == name);
    if let Some(entry) = entry(&document.source.to_string_lossy()).or_else(|| entry(&document.recipe.sketch)) {
        ui.add(Label::new(RichText::new(entry.about).small().color(FAINT)).truncate());
    }
}

fn parameters(ui: &mut Ui, recipe: &Recipe, readings: &[&Reading], commands: &mut Commands) {
    for readings in readings.chunk_by(|a, b| a.declaration.group == b.declaration.group) {
        group(ui, &format!("{:?}", readings[0].declaration.group), |ui| {
            for Reading { declaration, .. } in readings {
                // The recipe is ahead of the player, and has what is half typed.
                let text = recipe.get(&declaration.name).unwrap_or(&declaration.default);
                let edit = ui.push_id(&declaration.name, |ui| controls::parameter(ui, declaration, text)).inner;
                edit.into_iter().for_each(|edit| commands.push(edit));
            }
        });
    }
    group(ui, "Frame", |ui| controls::size(ui, recipe.size).into_iter().for_each(|edit| commands.push(edit)));
}

/// Rows under a title, which folds them away when it is clicked.
fn group(ui: &mut Ui, title: &str, rows: impl FnOnce(&mut Ui)) {
    let mut state = CollapsingState::load_with_default_open(ui.ctx(), Id::new(("group", title)), true);
    let header = ui.horizontal(|ui| {
        let text = RichText::new(title.to_uppercase()).size(11.0).extra_letter_spacing(1.6);
        ui.label(text.color(if state.is_open() { FAINT } else { BRIGHT }));
        let rest = ui.allocate_space(vec2(ui.available_width(), 1.0)).1;
        ui.painter().hline(rest.x_range(), rest.center().y, (1.0, LINE));
    });
    if header.response.interact(Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand).clicked() {
        state.toggle(ui);
    }
    state.show_body_unindented(ui, rows);
    ui.add_space(6.0);
}

fn keep(ui: &mut Ui, desk: &Desk, commands: &mut Commands) {
    ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
    let size = vec2((ui.available_width() - 6.0) / 2.0, 26.0);
    let button =
        |ui: &mut Ui, text: &str, help: &str| -> Response { ui.add_sized(size, Button::new(text)).on_hover_text(help) };
    ui.horizontal(|ui| {
        let save = button(ui, "Save preset", "Save what differs from the defaults (Ctrl+S)");
        match desk.document().preset().and_then(|preset| preset.file_name()) {
            None => commands.push_if(save.clicked(), Action::SaveNewPreset),
            Some(name) => drop(Popup::menu(&save).show(|ui| {
                commands.push_if(ui.button("As a new file").clicked(), Action::SaveNewPreset);
                commands.push_if(ui.button(format!("Over {}", name.display())).clicked(), Action::SaveOverPreset);
            })),
        }
        commands
            .push_if(button(ui, "Save still", "This moment, as a PNG at full size (P)").clicked(), Action::SaveStill);
    });
    ui.horizontal(|ui| {
        Popup::menu(&button(ui, "Export loop", "Write the loop, or the song, in the background (E)")).show(|ui| {
            ui.set_min_width(size.x - 12.0);
            for (extension, name) in MOVIES {
                commands.push_if(ui.button(name).clicked(), Action::ExportLoop(extension));
            }
        });
        let copy = button(ui, "Copy command", "The command line that makes this picture (C)");
        commands.push_if(copy.clicked(), Command::CopyCommandLine);
    });
}
