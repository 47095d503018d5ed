//! The control for a palette: a gradient that opens the named ones, and its own colours to edit.

use nannou::prelude::egui::color_picker::{Alpha, color_picker_color32};
use nannou::prelude::egui::{
    Align2, Button, Color32, Popup, PopupCloseBehavior, Rect, Sense, StrokeKind, TextStyle, Ui, vec2,
};

use super::theme::{ACCENT, BRIGHT, CORNER, FAINT, ROW, TEXT, WELL};
use super::widgets::{TextField, gradient};
use crate::parameter::Palette;

const WIDTH: f32 = 264.0;

/// Returns the new text, if there is one.
pub(super) fn show(ui: &mut Ui, field: TextField) -> Option<String> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    let palette = field.text.parse().unwrap_or_else(|_| Palette::black());
    gradient(ui.painter(), rect.shrink2(vec2(0.0, 3.0)), &palette);

    let id = field.id.with("stop");
    let mut selected = ui.data_mut(|data| data.remove_temp::<Option<usize>>(id)).flatten();
    let menu = Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(WIDTH);
        let before: Vec<_> = palette.stops().iter().map(|stop| stop.to_rgba8()).collect();
        let mut stops = before.clone();
        swatches(ui, &mut stops, &mut selected);
        let picked = match selected.and_then(|place| stops.get_mut(place)) {
            Some([r, g, b, _]) => {
                let mut color = Color32::from_rgb(*r, *g, *b);
                ui.spacing_mut().slider_width = WIDTH;
                color_picker_color32(ui, &mut color, Alpha::Opaque);
                [*r, *g, *b, _] = color.to_array();
                None
            }
            None => named(ui, field.text),
        };
        ui.data_mut(|data| data.insert_temp(id, selected));
        let edited = (stops != before).then(|| stops.iter().map(hex).collect::<Vec<_>>().join(", "));
        TextField { hint: "#ff3d81, gold", ..field }.show(ui).or(picked).or(edited)
    });
    menu.and_then(|menu| menu.inner)
}

/// A square for each colour, which selects it, and buttons that add one and take one away.
fn swatches(ui: &mut Ui, stops: &mut Vec<[u8; 4]>, selected: &mut Option<usize>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (place, [r, g, b, _]) in stops.iter().enumerate() {
            let (rect, response) = ui.allocate_exact_size(vec2(ROW, ROW), Sense::CLICK);
            ui.painter().rect_filled(rect, CORNER, Color32::from_rgb(*r, *g, *b));
            if *selected == Some(place) {
                ui.painter().rect_stroke(rect, CORNER, (2.0, BRIGHT), StrokeKind::Outside);
            }
            if response.on_hover_text("Edit this colour").clicked() {
                *selected = (*selected != Some(place)).then_some(place);
            }
        }
        let place = selected.unwrap_or(usize::MAX).min(stops.len() - 1);
        if ui.add_sized([ROW; 2], Button::new("+")).on_hover_text("Add a colour").clicked() {
            stops.insert(place, stops[place]);
            *selected = Some(place + 1);
        }
        if stops.len() > 1 && ui.add_sized([ROW; 2], Button::new("−")).on_hover_text("Remove it").clicked() {
            stops.remove(place);
            *selected = selected.map(|_| place.min(stops.len() - 1));
        }
    });
    if selected.is_none() {
        ui.colored_label(FAINT, "Click a colour to change it, or pick a palette:");
    }
}

fn named(ui: &mut Ui, text: &str) -> Option<String> {
    let mut picked = None;
    for (name, _) in Palette::NAMED {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
        if response.hovered() {
            ui.painter().rect_filled(rect, CORNER, WELL);
        }
        let (font, color) = (TextStyle::Body.resolve(ui.style()), if *name == text { ACCENT } else { TEXT });
        ui.painter().text(rect.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER, name, font, color);
        let strip = Rect::from_min_max(rect.min + vec2(72.0, 4.0), rect.max - vec2(4.0, 4.0));
        name.parse().iter().for_each(|palette| gradient(ui.painter(), strip, palette));
        picked = picked.or(response.clicked().then(|| (*name).to_owned()));
    }
    picked
}

fn hex(&[r, g, b, alpha]: &[u8; 4]) -> String {
    csscolorparser::Color::from_rgba8(r, g, b, alpha).to_css_hex().to_string()
}
