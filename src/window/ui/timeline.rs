//! The bar under the picture: play, step, scrub, and the frame rate.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use nannou::prelude::egui::{Align, Button, Layout, Panel, Rect, RichText, Sense, Ui, UiBuilder, lerp, pos2, vec2};

use super::command::CommandList;
use super::theme::{ACCENT, FAINT, TEXT, section};
use super::widgets::{diamond, slider};
use crate::window::editor::Action;
use crate::window::playhead::Playhead;

/// How fast pictures are coming.
#[derive(Default)]
pub(super) struct FrameRateMeter {
    /// Of those in the last second.
    arrivals: VecDeque<Instant>,
    took: Duration,
}

impl FrameRateMeter {
    pub fn count(&mut self, took: Duration) {
        self.arrivals.retain(|arrival| arrival.elapsed() < Duration::from_secs(1));
        self.arrivals.push_back(Instant::now());
        self.took = took;
    }
}

/// `keys` are the times of those to mark.
pub(super) fn show(
    ui: &mut Ui,
    playhead: &Playhead,
    keys: &[f64],
    frame_rate: &FrameRateMeter,
    commands: &mut CommandList,
) {
    Panel::bottom("timeline").exact_size(48.0).resizable(false).frame(section(8)).show_inside(ui, |ui| {
        ui.horizontal_centered(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let mut button = |sign, help| ui.add_sized([30.0, 26.0], Button::new(sign)).on_hover_text(help).clicked();
            commands.push_if(button("⏮", "A frame back (,)"), Action::Step(-1));
            commands.push_if(button(if playhead.is_playing() { "⏸" } else { "▶" }, "Space"), Action::PlayOrPause);
            commands.push_if(button("⏭", "A frame on (.)"), Action::Step(1));
            ui.add_space(8.0);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 12.0;
                readout(ui, playhead, frame_rate);
                let share = (playhead.time() / playhead.span()).min(1.0) as f32;
                let track = ui.available_rect_before_wrap().shrink2(vec2(5.0, 0.0));
                let scrubbed = ui.scope_builder(UiBuilder::new().id("scrub".into()), |ui| {
                    slider(ui, ui.available_width().max(20.0), [0.0, share], ACCENT)
                });
                if let Some(share) = scrubbed.inner {
                    commands.push(Action::Seek(share.into()));
                }
                // They come after the track, so that they get a click where the two overlap.
                for &key in keys.iter().filter(|key| **key <= playhead.span()) {
                    let place = pos2(lerp(track.x_range(), (key / playhead.span()) as f32), track.center().y - 11.0);
                    diamond(ui.painter(), place, ACCENT, true);
                    let mark =
                        ui.interact(Rect::from_center_size(place, vec2(9.0, 9.0)), ui.next_auto_id(), Sense::CLICK);
                    commands.push_if(mark.clicked(), Action::PauseAt(key));
                    ui.skip_ahead_auto_ids(1);
                }
            });
        });
    });
}

/// Its width does not change as it counts, or the track beside it would shake.
fn readout(ui: &mut Ui, playhead: &Playhead, frame_rate: &FrameRateMeter) {
    let rate = match playhead.is_playing() {
        true => format!("{} fps", frame_rate.arrivals.len()),
        false => format!("#{}", playhead.frame()),
    };
    let rate = ui.label(RichText::new(format!("{rate:>7}")).monospace().color(FAINT));
    rate.on_hover_text(format!("The last picture took {:.1} ms to render", frame_rate.took.as_secs_f64() * 1000.0));
    let span = format!("{:.2}", playhead.span());
    let time = format!("{:width$.2} / {span} s", playhead.time(), width = span.len());
    ui.label(RichText::new(time).monospace().color(TEXT));
}
