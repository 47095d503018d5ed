//! What the user should know about a program: what had to be adjusted, what will not loop and what does nothing.

use std::f64::consts::TAU;

use super::checks::{NO_SOUND, stray_letter, unheard};
use super::clock::Clock;
use super::compile::Program;
use super::layer::LayerProgram;
use super::picture::is_lost;
use super::scene_cache::SceneCache;
use super::timeline::Timeline;
use crate::formula::Moment;
use crate::parameter::shared::{self, Blend, Style};
use crate::parameter::{Parameter, Value, address, canonical};
use crate::recipe::Recipe;
use crate::scene::Repeat;

pub(crate) fn notes(recipe: &Recipe, program: &Program, scenes: &[SceneCache], timeline: &Timeline) -> Vec<String> {
    let (mut notes, picture) = (Vec::new(), &program.picture);
    for (place, (layer, scene)) in program.layers.iter().zip(scenes).enumerate().filter(|(_, (it, _))| !it.is_hidden) {
        let speed = program.find(&canonical(&address(layer.name.as_deref(), &shared::SPEED.name)));
        let is_asked = speed.is_some_and(|speed| speed.given.is_some());
        let mut own =
            [scene.call.notes.clone(), scene.notes.clone(), roundings(layer, place, timeline, is_asked)].concat();
        if let (count @ 1.., true) = (scene.fits[0].outliers, layer.parts[0].is_fitted) {
            let points = if count == 1 { "1 point that lies".into() } else { format!("{count} points that lie") };
            own.push(format!("the fit leaves out {points} far from the rest; a smaller `scale` shows more"));
        }
        // A dark solid is there to hide other layers.
        let should_show = layer.name.is_some() && layer.parts[0].style != Style::Solid;
        if should_show && picture.blend != Blend::Ink && is_lost(layer, scene, picture.blend, picture.background) {
            own.push("its colours hardly show on this background; give it another `palette`".into());
        }
        let prefix = layer.name.as_ref().map_or_else(String::new, |name| format!("{name}: "));
        notes.extend(own.into_iter().map(|note| format!("{prefix}{note}")));
    }

    notes.extend(program.parameters.iter().filter_map(|parameter| on_timing(parameter, &timeline.clock)));
    notes.extend(program.parameters.iter().filter_map(stray_letter).map(|mistake| mistake.to_string()));
    if program.layers.iter().take(recipe.layers().count()).all(|layer| layer.is_hidden) {
        notes.push("no layer shows: see `visible` and `opacity`".into());
    }
    notes.extend(unheard(program, &timeline.clock).next().map(|_| NO_SOUND.to_owned()));
    if picture.blend == Blend::Ink && picture.background.is_dark() {
        notes.push("ink darkens, so it hardly shows on this background; try background=white".into());
    }
    if picture.blend == Blend::Light && picture.background.is_pale() {
        notes.push("light adds, so it hardly shows on this background; try blend=ink".into());
    }
    let idle = recipe.entries().filter(|(address, _, origin)| origin.is_users() && program.find(address).is_none());
    notes.extend(idle.map(|(address, ..)| format!("`{address}` does nothing with this sketch and these values")));
    notes
}

/// `is_asked` is whether the recipe gives the layer its speed.
fn roundings(
    layer: &LayerProgram,
    place: usize,
    Timeline { clock, integrals }: &Timeline,
    is_asked: bool,
) -> Vec<String> {
    let (mut notes, asked) = (Vec::new(), integrals[place].each_ref().map(|integral| integral.per_loop()));
    for part in &layer.parts {
        let looping = part.looping(clock, 1);
        let [travel, spin] = [0, 1].map(|it| Some(looping[it].per_loop(asked[it])).filter(|used| *used != asked[it]));
        // A layer seldom suits another's loop exactly, and nobody misses a speed that they never chose.
        let matters = |lengths: &f64| is_asked || layer.name.is_none() || (lengths / asked[0] - 1.0).abs() > 0.1;
        notes.extend(travel.filter(matters).map(|lengths| {
            let speed = lengths * layer.depth.unchecked_at(&clock.moment(0.0)) / clock.period.seconds;
            let steps = if part.repeat == Repeat::Tunnel { "rings" } else { "lengths" };
            format!("using a mean speed of {speed:.1}, so that the loop covers a whole number of {steps}")
        }));
        notes.extend(spin.map(|turns| {
            format!("using spin={turns}, so that the loop holds whole turns; for a slower turn, lengthen `loop`")
        }));
    }
    notes.sort();
    notes.dedup();
    notes
}

fn on_timing(parameter: &Parameter, clock: &Clock) -> Option<String> {
    let times = parameter.term().value.key_times().concat().into_iter().map(|time| time.seconds(clock.beat_seconds()));
    let (last, seconds, address) = (times.reduce(f64::max), clock.period.seconds, parameter.address());
    let jump = || format!("`{address}` does not end the loop where it began, so the picture will jump");
    match last {
        _ if clock.period.is_film => None,
        Some(last) if last > seconds + 1e-6 => Some(format!(
            "`{address}` has a key at {last} s, and its keys start again with the loop after {seconds} s: lengthen `loop`, \
             or make a film with loop=off"
        )),
        _ if clock.song.is_some() || !jumps(parameter, clock) => None,
        Some(_) => Some(format!("{}; end its keys as they begin, or make a film with loop=off", jump())),
        None => Some(format!("{}; `wave`, `noise` and `pulse` loop a whole number of times", jump())),
    }
}

fn jumps(parameter: &Parameter, clock: &Clock) -> bool {
    let formula = match &parameter.term().value {
        Value::Palette(keys) => return keys.values().last().is_some_and(|last| last.stops() != keys.first().stops()),
        Value::Background(keys) => return keys.values().last() != Some(keys.first()),
        value => value.animation(),
    };
    let Some(formula) = formula else { return false };
    // Any values for a curve's letters will show whether the clock's part of its formula loops.
    let value = |moment: &Moment| formula.value_with(moment, 0.83);
    let cycle =
        [(shared::ANGLE, 360.0), (shared::CYCLES, 1.0)].into_iter().find(|it| it.0 == parameter.declaration.kind);
    match cycle {
        Some((_, cycle)) => {
            [f64::sin, f64::cos].iter().any(|part| !clock.meets_itself(|it| part(value(it) / cycle * TAU)))
        }
        None => !clock.meets_itself(value),
    }
}
