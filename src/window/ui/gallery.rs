//! The user's own presets and every built-in sketch and preset, as pictures to click.

use std::path::{Path, PathBuf};

use nannou::prelude::egui::{
    Align, Align2, Button, CentralPanel, Color32, FontId, Frame, Image, Key, Layout, Margin, Rect, RichText,
    ScrollArea, Sense, StrokeKind, TextEdit, Ui, vec2,
};
use percent_encoding::percent_decode_str;

use super::command::{Command, CommandList, Overlay};
use super::theme::{ACCENT, BRIGHT, FAINT, MAT, TEXT, WELL};
use super::thumbnails::{self, Source, Thumbnails, presets_in};
use super::widgets::title;
use crate::library::{Entry, EntryKind};
use crate::window::editor::Editor;

/// The least width of a card, and the gap between two.
const CARD: f32 = 180.0;
const GAP: f32 = 16.0;

#[derive(Default)]
pub(super) struct Gallery {
    /// The file to open, as far as it is typed.
    path: String,
    /// Under their headings. They are listed afresh each time that the gallery opens.
    sections: Vec<(&'static str, Vec<Card>)>,
    thumbnails: Thumbnails,
}

struct Card {
    source: Source,
    about: String,
}

impl Gallery {
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, overlay: Overlay, commands: &mut CommandList) {
        if self.sections.is_empty() {
            self.list(editor);
        }
        self.thumbnails.collect(ui.ctx());
        let mut picked = None;
        CentralPanel::default().frame(Frame::new().fill(MAT)).show_inside(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                Frame::new().inner_margin(Margin::symmetric(32, 24)).show(ui, |ui| {
                    ui.spacing_mut().item_spacing = vec2(GAP, 10.0);
                    picked = heading(ui, &mut self.path, overlay, commands);
                    for (heading, cards) in self.sections.iter().filter(|(_, cards)| !cards.is_empty()) {
                        ui.label(title(heading).color(FAINT));
                        picked = self.grid(ui, cards).or(picked.take());
                    }
                });
            });
        });
        picked.into_iter().for_each(|source| commands.push(overlay.action(source)));
    }

    pub fn close(&mut self) {
        self.sections.clear();
    }

    fn list(&mut self, editor: &Editor) {
        let beside = editor.document().preset().and_then(Path::parent);
        let own = presets_in(&editor.library, &[Path::new(""), beside.unwrap_or(Path::new(""))]);
        let own = own.into_iter().map(|source| Card { about: source.0.display().to_string(), source });
        let built_in = |kind| {
            let card = |Entry { name, about, .. }| Card { source: (name.into(), None), about: about.into() };
            editor.library.entries().filter(|entry| entry.kind == kind).map(card).collect()
        };
        let [sketches, presets] = [EntryKind::Sketch, EntryKind::Preset].map(built_in);
        self.sections = vec![("Yours", own.collect()), ("Sketches", sketches), ("Presets", presets)];
        let cards = self.sections.iter().flat_map(|(_, cards)| cards);
        self.thumbnails.request(&editor.library, cards.map(|card| card.source.clone()).collect());
    }

    /// Returns the one that was clicked.
    fn grid(&self, ui: &mut Ui, cards: &[Card]) -> Option<PathBuf> {
        let columns = ((ui.available_width() + GAP) / (CARD + GAP)).floor().max(1.0);
        let (width, mut clicked) = (((ui.available_width() + GAP) / columns - GAP).floor(), None);
        for row in cards.chunks(columns as usize) {
            ui.horizontal(|ui| {
                for card in row.iter().filter(|card| self.card(ui, card, width)) {
                    clicked = Some(card.source.0.clone());
                }
            });
        }
        clicked
    }

    /// Says whether it was clicked.
    fn card(&self, ui: &mut Ui, Card { source, about }: &Card, width: f32) -> bool {
        let shape = vec2(width, width * thumbnails::SIZE[1] as f32 / thumbnails::SIZE[0] as f32).round();
        let (rect, response) = ui.allocate_exact_size(shape + vec2(0.0, 26.0), Sense::CLICK);
        let picture = Rect::from_min_size(rect.min, shape);
        ui.painter().rect_filled(picture, 6.0, Color32::BLACK);
        if let Some(thumbnail) = self.thumbnails.get(source) {
            Image::new(thumbnail).corner_radius(6).paint_at(ui, picture);
        }
        let (edge, ink) = if response.hovered() { (ACCENT, ACCENT) } else { (WELL, TEXT) };
        let (painter, name) = (ui.painter_at(rect), source.0.file_stem().unwrap_or_default().display());
        painter.rect_stroke(picture, 6.0, (1.0, edge), StrokeKind::Inside);
        painter.text(
            picture.left_bottom() + vec2(0.0, 14.0),
            Align2::LEFT_CENTER,
            name,
            FontId::proportional(14.0),
            ink,
        );
        response.on_hover_text(about).clicked()
    }
}

/// Returns a path that has been entered.
fn heading(ui: &mut Ui, path: &mut String, overlay: Overlay, commands: &mut CommandList) -> Option<PathBuf> {
    let (name, verb) = if overlay == Overlay::AddLayer { ("Add a layer", "Add") } else { ("starcurve", "Open") };
    let row = ui.horizontal(|ui| {
        ui.label(RichText::new(name).heading().color(BRIGHT));
        ui.colored_label(FAINT, "Pick one, or name a preset, a model or an export.");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            commands.push_if(ui.button("Close").clicked(), Command::Toggle(overlay));
            // On Wayland, a window is never told of a dropped file.
            let is_clicked = ui.add_enabled(!path.trim().is_empty(), Button::new(verb)).clicked();
            let field = ui
                .add(TextEdit::singleline(path).hint_text("Type or paste a path, or drop a file").desired_width(300.0));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            ((is_clicked || is_entered) && !path.trim().is_empty()).then(|| pasted_path(path))
        })
    });
    row.inner.inner
}

/// A path as a file manager or a shell gives it: perhaps in quotes, as a URL, or from `~`.
fn pasted_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    match (text.strip_prefix("file://"), text.strip_prefix("~/").zip(std::env::home_dir())) {
        (Some(url), _) => {
            // A drive follows a third slash, as in `file:///C:/`.
            let path = url.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(url);
            percent_decode_str(path).decode_utf8_lossy().into_owned().into()
        }
        (_, Some((rest, home))) => home.join(rest),
        _ => text.into(),
    }
}
