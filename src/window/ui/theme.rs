//! Colours, type and spacing. The picture is the bright thing, so the rest is dark and has one accent.

use nannou::prelude::egui::{
    Color32, Context, CornerRadius, FontId, Frame, Margin, Shadow, Stroke, TextStyle, Theme, style::ScrollStyle, vec2,
};

/// Around the picture.
pub(super) const MAT: Color32 = Color32::from_rgb(13, 13, 18);
pub(super) const PANEL: Color32 = Color32::from_rgb(20, 20, 27);
pub(super) const WELL: Color32 = Color32::from_rgb(32, 32, 43);
pub(super) const LINE: Color32 = Color32::from_rgb(48, 48, 62);
pub(super) const FAINT: Color32 = Color32::from_rgb(136, 136, 158);
pub(super) const TEXT: Color32 = Color32::from_rgb(204, 204, 218);
pub(super) const BRIGHT: Color32 = Color32::from_rgb(245, 244, 250);
pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 178, 110);
pub(super) const ALARM: Color32 = Color32::from_rgb(255, 122, 140);

/// The height of a control.
pub(super) const ROW: f32 = 22.0;
pub(super) const CORNER: CornerRadius = CornerRadius::same(4);

pub(super) fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Heading, FontId::proportional(24.0)),
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Monospace, FontId::monospace(11.5)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(8.0, 4.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size = vec2(ROW, ROW);
        style.spacing.scroll = ScrollStyle { bar_width: 6.0, ..ScrollStyle::floating() };

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        (visuals.window_stroke, visuals.popup_shadow) = (Stroke::new(1.0_f32, LINE), Shadow::NONE);
        visuals.selection.bg_fill = ACCENT.gamma_multiply(0.25);
        visuals.selection.stroke = Stroke::new(1.0_f32, ACCENT);
        visuals.clip_rect_margin = 0.0;
        // A blink would keep a paused window awake.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, WELL, TEXT),
            (&mut widgets.hovered, LINE, BRIGHT),
            (&mut widgets.active, LINE, BRIGHT),
            (&mut widgets.open, LINE, BRIGHT),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, text);
            (widget.bg_stroke, widget.corner_radius, widget.expansion) = (Stroke::NONE, CORNER, 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0_f32, WELL);
    });
}

/// A part of the panel, with so much space above and below.
pub(super) fn section(margin: i8) -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(16, margin))
}

/// Something that lies over the picture.
pub(super) fn card() -> Frame {
    Frame::new().fill(PANEL).stroke((1.0, LINE)).corner_radius(6).inner_margin(Margin::symmetric(12, 8))
}
