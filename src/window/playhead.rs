//! The moment that the window shows.

use crate::error::Result;
use crate::player::Player;

/// A place in the loop or the song, which moves on while it plays.
pub(super) struct Playhead {
    time: f64,
    is_playing: bool,
    /// The seconds after which it starts again.
    span: f64,
    /// Seconds from one of an export's frames to the next.
    interval: f64,
}

impl Playhead {
    /// It has nowhere to go until it is [fitted](Self::fit).
    pub fn new(time: f64, is_playing: bool) -> Self {
        Self { time, is_playing, span: time.max(1.0), interval: 1.0 }
    }

    /// Takes on the length and the frames that an export of a player would have.
    pub fn fit(&mut self, player: &Player) {
        let fps = player.recipe().fps.unwrap_or_default().per_second();
        (self.span, self.interval) = match (player.sound(), player.loop_seconds()) {
            (Some((_, seconds)), _) => (seconds, 1.0 / fps),
            (None, seconds) => (seconds, seconds / (seconds * fps).round().max(1.0)),
        };
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn span(&self) -> f64 {
        self.span
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// The number of the nearest frame.
    pub fn frame(&self) -> f64 {
        (self.time / self.interval).round()
    }

    pub fn advance(&mut self, seconds: f64) {
        if self.is_playing {
            self.shift(seconds);
        }
    }

    pub fn shift(&mut self, seconds: f64) {
        if seconds != 0.0 {
            self.time = (self.time + seconds).rem_euclid(self.span);
        }
    }

    pub fn toggle(&mut self) {
        if self.is_playing { self.step(0) } else { self.is_playing = true }
    }

    pub fn pause_at(&mut self, time: f64) {
        (self.time, self.is_playing) = (time, false);
    }

    /// Pauses on one of an export's frames, so many from the nearest.
    pub fn step(&mut self, frames: i32) {
        self.is_playing = false;
        self.time = (self.frame() + f64::from(frames)).rem_euclid(self.frames()) * self.interval;
    }

    /// Goes to the frame nearest to a share of the span.
    pub fn seek(&mut self, share: f64) {
        self.time = (share * self.frames()).round().clamp(0.0, self.frames() - 1.0) * self.interval;
    }

    fn frames(&self) -> f64 {
        (self.span / self.interval - 1e-6).ceil().max(1.0)
    }
}

/// The time at which `after` has its field where `before` has it at `time`.
///
/// A frame depends on nothing but the recipe and the time, so a new `speed` or `loop` would move every star. Moving
/// the playhead instead keeps them still, and what is seen is still what an export shows at the new time.
pub(super) fn matching_time(before: &mut Player, after: &mut Player, time: f64) -> Result<f64> {
    if after.sound().is_some() {
        // A song that skips is worse than a field that does.
        return Ok(time);
    }
    let seconds = after.loop_seconds();
    let in_phase = time * (seconds / before.loop_seconds());
    let travel = |player: &mut Player, time| player.frame(time).map(|frame| frame.shot.subjects[0].travel);
    let (was, is) = (travel(before, time)?, travel(after, in_phase)?);
    if is.per_loop == 0.0 || (was.done - is.done).abs() < 1e-9 {
        return Ok(in_phase);
    }
    // The field repeats after each length, so a whole number of lengths more or less looks the same.
    let nearest = was.done + (is.done - was.done).round();
    let mut phases = [0.0, -1.0, 1.0].into_iter().map(|lengths| (nearest + lengths) / is.per_loop);
    Ok(phases.find(|phase| (0.0..1.0).contains(phase)).map_or(in_phase, |phase| phase * seconds))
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
    fn steps_land_on_an_exports_frames_and_wrap() {
        let mut playhead = Playhead::new(0.0, true);
        playhead.fit(&player(300.0, Some(2.0)));
        playhead.advance(2.504);
        playhead.toggle();
        playhead.advance(1.0);
        assert_eq!(playhead.time(), 0.5);
        playhead.step(-31);
        assert_eq!(playhead.frame(), 119.0);
        playhead.seek(7.0);
        assert_eq!(playhead.frame(), 119.0);
    }
}
