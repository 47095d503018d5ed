//! Keeps a field still while its values change.

use crate::error::Result;
use crate::player::Player;

/// The parts into which a loop is cut to look for a place in it.
const SEARCH_STEPS: u32 = 256;

/// The time at which `after` has its field where `before` has it at `time`.
///
/// A frame depends on nothing but the recipe and the time, so a new `speed` or `loop` would move every star. Moving
/// the playhead instead keeps them still, and what is seen is still what an export shows at the new time.
pub(crate) fn matching_time(before: &mut Player, after: &mut Player, time: f64) -> Result<f64> {
    let has_keys = after.parameters().iter().any(|parameter| !parameter.term().value.key_times().is_empty());
    let [was, is] = [&*before, &*after].map(|player| player.recipe().layers().next().map(|layer| layer.sketch));
    if was != is || after.sound().is_some() || after.period().is_film || has_keys {
        // A song that skips, or a playhead that leaves its key, is worse than a field that does.
        return Ok(time);
    }
    let seconds = after.loop_seconds();
    let in_phase = time * (seconds / before.loop_seconds());
    let was = before.travelled(time)?;
    // The field repeats after each length, so a whole number of lengths more or less looks the same.
    let mut ahead = |time: f64| Result::<_>::Ok(after.travelled(time)? - was);
    let at_once = ahead(in_phase)?;
    if (at_once - at_once.round()).abs() < 1e-9 {
        return Ok(in_phase);
    }
    // A speed may be any formula, so the loop is searched step by step, outwards from the same phase.
    let mut steps: Vec<_> =
        (0..SEARCH_STEPS).map(|step| [step, step + 1].map(|end| f64::from(end) / f64::from(SEARCH_STEPS))).collect();
    steps.sort_by(|a, b| (a[0] * seconds - in_phase).abs().total_cmp(&(b[0] * seconds - in_phase).abs()));
    for step in steps {
        let [mut early, mut late] = step.map(|phase| phase.min(1.0 - 1e-9) * seconds);
        let lengths = ahead(early)?.floor();
        if lengths != ahead(late)?.floor() {
            for _ in 0..40 {
                let middle = early.midpoint(late);
                *if ahead(middle)?.floor() == lengths { &mut early } else { &mut late } = middle;
            }
            // A preset may be saved at this time, and should not say 0.9999999989.
            return Ok((late * 1e7).round() / 1e7);
        }
    }
    Ok(in_phase)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Library, Recipe};

    fn player(speed: f64, period: Option<f64>) -> Player {
        let mut recipe = Recipe::new("starfield").with("count", 10).with("depth", 2400).with("speed", speed);
        period.inspect(|seconds| recipe.set("loop", seconds));
        Library::default().play(&recipe).unwrap()
    }

    #[test]
    fn a_new_speed_or_loop_leaves_the_field_where_it_was() {
        for (speed, period) in [(310.0, None), (2500.0, None), (-300.0, None), (900.0, Some(8.0)), (300.0, Some(13.0))]
        {
            let time = matching_time(&mut player(300.0, None), &mut player(speed, period), 3.0).unwrap();
            let lengths = (speed * time - 300.0 * 3.0) / 2400.0;
            assert!((lengths - lengths.round()).abs() < 1e-6, "speed {speed}, loop {period:?}: {lengths}");
        }
    }

    #[test]
    fn a_new_loop_alone_leaves_the_time_as_it_was() {
        assert_eq!(matching_time(&mut player(300.0, None), &mut player(300.0, Some(13.0)), 3.0), Ok(3.0));
    }

    #[test]
    fn a_change_in_an_animated_speed_leaves_the_field_where_it_was() {
        let player = |top: u32| {
            Library::default().play(&Recipe::new("hyperspace").with("speed", format!("40 + {top} wave(0, 1)^3")))
        };
        let [mut before, mut after] = [2400, 3100].map(|top| player(top).unwrap());
        for time in [0.4, 2.5, 6.0] {
            let matching = matching_time(&mut before, &mut after, time).unwrap();
            let [was, is] = [(&mut before, time), (&mut after, matching)]
                .map(|(player, time)| player.frame(time).unwrap().layers[0].now.travel.done);
            assert!((was - is - (was - is).round()).abs() < 1e-6, "{time}: {was} and {is}");
        }
    }
}
