//! Every sketch and preset, as a picture to click.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread;

use nannou::prelude::egui::{
    Align, Align2, Button, CentralPanel, Color32, ColorImage, Context, FontId, Frame, Image, Key, Layout, Margin, Rect,
    RichText, ScrollArea, Sense, StrokeKind, TextEdit, TextureHandle, TextureOptions, Ui, vec2,
};
use percent_encoding::percent_decode_str;

use super::Overlay;
use super::command::{Command, Commands};
use super::theme::{ACCENT, BRIGHT, FAINT, MAT, TEXT, WELL};
use crate::error::Result;
use crate::library::{Entry, Library};
use crate::recipe::{Recipe, Size};
use crate::render::Renderer;
use crate::window::desk::Action;
use crate::window::painter::guarded;

const THUMBNAIL: [u32; 2] = [400, 250];
/// The least width of a card, and the gap between two.
const CARD: f32 = 180.0;
const GAP: f32 = 16.0;

#[derive(Default)]
pub(super) struct Gallery {
    /// The file to open, as far as it is typed.
    path: String,
    thumbnails: HashMap<&'static str, TextureHandle>,
    /// They are drawn on a thread, the first time that they are wanted.
    arriving: Option<Receiver<(&'static str, ColorImage)>>,
}

impl Gallery {
    pub fn show(&mut self, ui: &mut Ui, library: &Library, commands: &mut Commands) {
        self.collect(ui.ctx(), library);
        CentralPanel::default().frame(Frame::new().fill(MAT)).show_inside(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                Frame::new().inner_margin(Margin::symmetric(32, 24)).show(ui, |ui| {
                    ui.spacing_mut().item_spacing = vec2(GAP, 10.0);
                    heading(ui, &mut self.path, commands);
                    let entries: Vec<_> = library.entries().collect();
                    self.grid(ui, &entries, commands);
                });
            });
        });
    }

    fn collect(&mut self, context: &Context, library: &Library) {
        let arriving = self.arriving.get_or_insert_with(|| draw_all(library.clone()));
        match arriving.try_recv() {
            Ok((name, image)) => {
                drop(self.thumbnails.insert(name, context.load_texture(name, image, TextureOptions::LINEAR)))
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return,
        }
        context.request_repaint();
    }

    fn grid(&self, ui: &mut Ui, entries: &[Entry], commands: &mut Commands) {
        let columns = ((ui.available_width() + GAP) / (CARD + GAP)).floor().max(1.0);
        let width = ((ui.available_width() + GAP) / columns - GAP).floor();
        for row in entries.chunks(columns as usize) {
            ui.horizontal(|ui| {
                for entry in row {
                    commands.push_if(self.card(ui, entry, width), Action::Open(entry.name.into()));
                }
            });
        }
    }

    /// Says whether it was clicked.
    fn card(&self, ui: &mut Ui, entry: &Entry, width: f32) -> bool {
        let shape = vec2(width, width * THUMBNAIL[1] as f32 / THUMBNAIL[0] as f32).round();
        let (rect, response) = ui.allocate_exact_size(shape + vec2(0.0, 26.0), Sense::CLICK);
        let picture = Rect::from_min_size(rect.min, shape);
        ui.painter().rect_filled(picture, 6.0, Color32::BLACK);
        if let Some(thumbnail) = self.thumbnails.get(entry.name) {
            Image::new(thumbnail).corner_radius(6).paint_at(ui, picture);
        }
        let (edge, ink) = if response.hovered() { (ACCENT, ACCENT) } else { (WELL, TEXT) };
        let (painter, below) = (ui.painter(), vec2(0.0, 14.0));
        painter.rect_stroke(picture, 6.0, (1.0, edge), StrokeKind::Inside);
        painter.text(picture.left_bottom() + below, Align2::LEFT_CENTER, entry.name, FontId::proportional(14.0), ink);
        if entry.kind == "preset" {
            let font = FontId::proportional(11.0);
            painter.text(picture.right_bottom() + below, Align2::RIGHT_CENTER, entry.kind, font, FAINT);
        }
        response.on_hover_text(entry.about).clicked()
    }
}

fn heading(ui: &mut Ui, path: &mut String, commands: &mut Commands) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("starcurve").heading().color(BRIGHT));
        ui.colored_label(FAINT, "Pick one, or open a preset, a model or an export.");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            commands.push_if(ui.button("Close").clicked(), Command::Toggle(Overlay::Gallery));
            // On Wayland, a window is never told of a dropped file.
            let is_clicked = ui.add_enabled(!path.trim().is_empty(), Button::new("Open")).clicked();
            let field = ui
                .add(TextEdit::singleline(path).hint_text("Type or paste a path, or drop a file").desired_width(300.0));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if (is_clicked || is_entered) && !path.trim().is_empty() {
                commands.push(Action::Open(pasted_path(path)));
            }
        });
    });
    ui.add_space(4.0);
}

/// A path as a file manager or a shell gives it: perhaps in quotes, as a URL, or from `~`.
fn pasted_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    match (text.strip_prefix("file://"), text.strip_prefix("~/").zip(std::env::home_dir())) {
        (Some(url), _) => percent_decode_str(url).decode_utf8_lossy().into_owned().into(),
        (_, Some((rest, home))) => home.join(rest),
        _ => text.into(),
    }
}

/// One that cannot be drawn as it comes stays black.
fn draw_all(library: Library) -> Receiver<(&'static str, ColorImage)> {
    let (sender, receiver) = channel();
    thread::spawn(move || {
        let mut renderer = Renderer::default();
        let drawn = |Entry { name, .. }| Some((name, guarded(|| draw(&library, name, &mut renderer)).ok()?));
        library.entries().filter_map(drawn).try_for_each(|thumbnail| sender.send(thumbnail)).ok();
    });
    receiver
}

fn draw(library: &Library, name: &str, renderer: &mut Renderer) -> Result<ColorImage> {
    let (mut player, mut pixels) = (library.play(&Recipe::new(name))?, Vec::<[u8; 4]>::new());
    // At the very start, a turning solid is seen face on.
    let frame = player.frame(player.loop_seconds() * 0.1)?;
    renderer.render(&frame, Size::new(THUMBNAIL[0], THUMBNAIL[1])?, &mut pixels)?;
    Ok(ColorImage::from_rgba_unmultiplied(THUMBNAIL.map(|side| side as usize), pixels.as_flattened()))
}
