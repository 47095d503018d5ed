//! The rows of the selected layer, and then those of the whole picture.

use nannou::prelude::egui::collapsing_header::CollapsingState;
use nannou::prelude::egui::{Align, Button, Id, Label, Layout, RichText, Ui, vec2};

use super::command::CommandList;
use super::controls;
use super::theme::{ACCENT, FAINT, LINE, ROW};
use super::widgets::{TextField, title};
use crate::parameter::Parameter;
use crate::player::Player;
use crate::window::editor::Editor;

/// The name of the field that finds parameters.
pub(super) const FIND: &str = "find a parameter";

/// The selected layer's name, and that field.
pub(super) fn heading(ui: &mut Ui, editor: &Editor, query: &mut String) {
    let (name, _) = editor.selected_layer();
    ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Center), |ui| {
        let field = |ui: &mut Ui| TextField { hint: "find…  /", ..TextField::new(FIND, query) }.show(ui);
        if let Some(typed) = ui.allocate_ui(vec2(120.0, ROW), field).inner {
            *query = typed;
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(title(name).color(FAINT)).truncate())
        });
    });
}

/// `query` is what has been typed in it.
pub(super) fn show(ui: &mut Ui, editor: &Editor, query: &str, commands: &mut CommandList) {
    let recipe = &editor.document().recipe;
    let (name, _) = editor.selected_layer();
    let words = query.trim().to_lowercase().replace('_', " ");
    let is_found = |text: &str| words.is_empty() || text.to_lowercase().replace('_', " ").contains(&words);
    let mut all = editor.render_client.player().map(Player::parameters).unwrap_or_default();
    all.retain(|parameter| is_found(parameter.name()) || is_found(parameter.help()));
    let (of_picture, mut of_layer): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.is_for_the_picture());
    // The player may be a step behind the list, so a layer is known by its name.
    of_layer.retain(|parameter| parameter.layer() == recipe.is_layered().then_some(name));

    section(ui, "layer", editor, &of_layer, !words.is_empty(), commands);
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.label(title("Picture").color(FAINT));
        let rest = ui.allocate_space(vec2(ui.available_width(), 1.0)).1;
        ui.painter().hline(rest.x_range(), rest.center().y, (1.0, LINE));
    });
    if is_found("size") {
        controls::size(ui, recipe.size).into_iter().for_each(|edit| commands.push(edit));
    } else if of_layer.is_empty() && of_picture.is_empty() {
        ui.colored_label(FAINT, "Nothing of that name acts on this layer.");
    }
    section(ui, "picture", editor, &of_picture, !words.is_empty(), commands);
}

/// The parameters that matter most, and then the rest, which are folded away unless they were searched for.
fn section(
    ui: &mut Ui,
    id: &str,
    editor: &Editor,
    parameters: &[&Parameter],
    is_search: bool,
    commands: &mut CommandList,
) {
    let (main, rest): (Vec<_>, Vec<_>) = parameters.iter().copied().partition(|it| is_search || it.is_main());
    rows(ui, editor, &main, commands);
    if rest.is_empty() {
        return;
    }
    let mut fold = CollapsingState::load_with_default_open(ui.ctx(), Id::new(("more", id)), false);
    let text = match (fold.is_open(), rest.iter().filter(|it| it.value() != it.default()).count()) {
        (true, _) => RichText::new("⏶ fewer").color(FAINT),
        (_, 0) => RichText::new(format!("⏷ {} more", rest.len())).color(FAINT),
        (_, changed) => RichText::new(format!("⏷ {} more, {changed} changed", rest.len())).color(ACCENT),
    };
    if ui.add(Button::new(text.small()).frame(false)).clicked() {
        fold.toggle(ui);
    }
    fold.show_body_unindented(ui, |ui| {
        for group in rest.chunk_by(|a, b| a.declaration.group == b.declaration.group) {
            rows(ui, editor, group, commands);
            ui.add_space(6.0);
        }
    });
}

fn rows(ui: &mut Ui, editor: &Editor, parameters: &[&Parameter], commands: &mut CommandList) {
    let (recipe, moment) = (&editor.document().recipe, editor.moment());
    for parameter in parameters {
        // The recipe is ahead of the player, and has what is half typed.
        let address = parameter.address();
        let text = recipe.get(&address).unwrap_or(parameter.default());
        let edit = ui.push_id(&address, |ui| controls::parameter(ui, parameter, text, &moment)).inner;
        edit.into_iter().for_each(|edit| commands.push(edit));
    }
}
