//! A row for each kind of parameter, made from its declaration alone.

use nannou::prelude::egui::{Align2, Color32, ComboBox, Rect, Sense, TextStyle, Ui, pos2, vec2};

use super::palette;
use super::theme::{ACCENT, BRIGHT, FAINT, ROW, TEXT};
use super::widgets::{TextField, diamond, slider, switch};
use crate::editing::Edit;
use crate::editing::{Scale, plain_value};
use crate::formula::{Formula, Moment};
use crate::parameter::{Background, Declaration, Kind, Parameter, parse_flag};
use crate::recipe::Size;
use crate::window::keying::Keying;

const LABEL: f32 = 88.0;
/// A formula needs all the room that its one letter leaves.
const LETTER: f32 = 26.0;
const KEY: f32 = 14.0;
const NUMBER: f32 = 60.0;
/// Characters that fit beside a slider.
const DIGITS: usize = 7;
const SIZES: [&str; 7] = ["1080p", "4k", "square", "vertical", "a4", "a3", "a3-landscape"];

/// `moment` is the playhead's. A value that has keys shows what it is there, and changing it sets a key there.
pub(super) fn parameter(ui: &mut Ui, parameter: &Parameter, whole_text: &str, moment: &Moment) -> Option<Edit> {
    let (Declaration { name, kind, help, .. }, default) = (&*parameter.declaration, parameter.default());
    let address = parameter.address();
    let is_changed = whole_text != default;
    let color = if is_changed { ACCENT } else { FAINT };
    let can_move = matches!(kind, Kind::Number { .. } | Kind::Palette | Kind::Background);
    let keying = Keying::of(whole_text, moment).filter(|_| can_move);
    let keyed = keying.as_ref().filter(|keying| keying.has_keys());
    let value = keyed.map(|keyed| match Formula::parse(whole_text) {
        Ok(formula) if matches!(kind, Kind::Number { .. }) => shortened(formula.value(moment)),
        _ => keyed.nearest_value().to_owned(),
    });
    let text = value.as_deref().unwrap_or(whole_text);
    let row = ui.horizontal(|ui| {
        let toggled =
            keying.as_ref().filter(|keying| key_button(ui, &address, keying)).map(|keying| keying.toggled(text));
        let width = if *kind == Kind::Formula && name.chars().count() <= 2 { LETTER } else { LABEL };
        let is_reset = label(ui, width, name, help, is_changed.then_some(default));
        let field = TextField { is_live: keyed.is_none(), ..TextField::new(&address, text) };
        let new = match *kind {
            Kind::Number { .. } | Kind::Period => Scale::of(kind).and_then(|scale| number(ui, field, scale, color)),
            Kind::Flag => {
                let is_on = parse_flag(text).unwrap_or(false);
                switch(ui, is_on, color).clicked().then(|| (!is_on).to_string())
            }
            Kind::Choice(options) => choice(ui, name, text, options).map(Into::into),
            Kind::Background => background(ui, field),
            Kind::Palette => palette::show(ui, field),
            Kind::Formula => TextField { hint: "a formula", ..field }.show(ui),
            Kind::Definition => TextField { hint: "paste equations", has_lines: true, ..field }.show(ui),
            Kind::Text => TextField { has_lines: true, ..field }.show(ui),
            Kind::Columns => TextField { hint: "x, y, z", is_live: false, ..field }.show(ui),
            Kind::File => TextField { hint: "a path, or drop a file", is_live: false, ..field }.show(ui),
        };
        (is_reset, toggled.or(new.map(|new| keyed.map_or(new.clone(), |keyed| keyed.with(&new)))))
    });
    let typed = keyed
        .and_then(|_| TextField { is_live: false, ..TextField::new(&format!("{address} keys"), whole_text) }.show(ui));
    match row.inner {
        (true, _) => Some(Edit::Reset(address)),
        (_, new) => new.or(typed).map(|text| Edit::Set { name: address, text }),
    }
}

/// A diamond in the margin, which is filled where there is a key. Says whether it was clicked.
fn key_button(ui: &mut Ui, address: &str, keying: &Keying) -> bool {
    let rect = Rect::from_min_size(ui.cursor().min - vec2(KEY, 0.0), vec2(KEY, ROW));
    let help = if keying.is_on_a_key() { "Remove this key" } else { "Set a key at the playhead" };
    let response = ui.interact(rect, ui.id().with((address, "key")), Sense::CLICK).on_hover_text(help);
    let color = match (response.hovered(), keying.has_keys()) {
        (true, _) => BRIGHT,
        (_, true) => ACCENT,
        _ => FAINT.gamma_multiply(0.6),
    };
    diamond(ui.painter(), rect.center(), color, keying.is_on_a_key());
    response.clicked()
}

fn shortened(value: f64) -> String {
    ((value * 1000.0).round() / 1000.0).to_string()
}

/// The size of the frame, which is no parameter but is set like one.
pub(super) fn size(ui: &mut Ui, size: Option<Size>) -> Option<Edit> {
    let help = "The shape of the frame, and the size of what is saved. With none, the picture fills the window";
    let shown = size.map_or_else(
        || "any shape".to_owned(),
        |size| SIZES.into_iter().find(|name| name.parse() == Ok(size)).map_or_else(|| size.to_string(), Into::into),
    );
    let row = ui.horizontal(|ui| {
        let is_reset = label(ui, LABEL, "size", help, size.map(|_| ""));
        let chosen = choice(ui, "size", &shown, &SIZES).map(|name| Edit::Size(name.parse().ok()));
        is_reset.then_some(Edit::Size(None)).or(chosen)
    });
    row.inner
}

/// A name with its help. With a `default` to go back to it is marked, and this says whether it was clicked.
fn label(ui: &mut Ui, width: f32, name: &str, help: &str, default: Option<&str>) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::CLICK);
    let font = TextStyle::Body.resolve(ui.style());
    let color = if default.is_some() { BRIGHT } else { TEXT };
    let written = ui.painter_at(rect).text(rect.left_center(), Align2::LEFT_CENTER, name, font, color);
    if default.is_some() {
        let place = pos2((written.right() + 4.0).min(rect.right() - 4.0), rect.center().y);
        ui.painter().text(place, Align2::LEFT_CENTER, "↺", TextStyle::Small.resolve(ui.style()), ACCENT);
    }
    let response = response.on_hover_ui(|ui| {
        ui.set_max_width(260.0);
        ui.label(help);
        match default {
            Some("") => drop(ui.colored_label(ACCENT, "Click to reset")),
            Some(default) => drop(ui.colored_label(ACCENT, format!("Click to reset to {default}"))),
            None => {}
        }
    });
    default.is_some() && response.clicked()
}

/// A slider and its value. A formula needs the whole row, and so does typing one.
fn number(ui: &mut Ui, field: TextField, scale: Scale, color: Color32) -> Option<String> {
    let is_typing = ui.memory(|memory| memory.has_focus(field.id));
    let Some(value) = plain_value(field.text).filter(|_| !is_typing) else {
        return TextField { hint: "a number or a formula", ..field }.show(ui);
    };
    let width = ui.available_width() - NUMBER - ui.spacing().item_spacing.x;
    let dragged = slider(ui, width, [0.0, value].map(|value| scale.position(value)), color);
    let short = shortened(value);
    let text = if field.text.len() > DIGITS { &short } else { field.text };
    let typed = TextField { text, is_number: true, ..field }.show(ui);
    dragged.map(|position| scale.value(position).to_string()).or(typed)
}

fn choice(ui: &mut Ui, name: &str, text: &str, options: &[&'static str]) -> Option<&'static str> {
    let menu = ComboBox::from_id_salt(name).selected_text(text).width(ui.available_width()).truncate();
    let list = |ui: &mut Ui| {
        let clicked: Vec<_> =
            options.iter().filter(|option| ui.selectable_label(**option == text, **option).clicked()).collect();
        clicked.first().map(|option| **option)
    };
    menu.show_ui(ui, list).inner.flatten()
}

fn background(ui: &mut Ui, field: TextField) -> Option<String> {
    let mut color = match field.text.parse() {
        Ok(Background::Color(color)) => color,
        _ => [0; 3],
    };
    let picked = ui.color_edit_button_srgb(&mut color).changed();
    let [r, g, b] = color;
    field.show(ui).or(picked.then(|| format!("#{r:02x}{g:02x}{b:02x}")))
}
