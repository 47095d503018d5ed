//! What a player can say about its recipe: its parameters, its mistakes, and what it had to adjust.

use super::Player;
use super::dress::{Dress, check_work};
use crate::error::{Error, Result, did_you_mean};
use crate::recipe::shared::{Blend, Style};
use crate::recipe::{Group, Kind, Moment, Reading, Readings, Recipe, shared};
use crate::scene::{Flow, Sample};

/// What other tools call our parameters.
const SYNONYMS: [(&str, &str); 6] = [
    ("color", "palette"),
    ("colour", "palette"),
    ("zoom", "scale"),
    ("bpm", "loop=16@128bpm"),
    ("duration", "loop"),
    ("bg", "background"),
];

const NO_SOUND: &str = "this follows a sound, and there is none: add audio=song.mp3";

/// Refuses a name that neither the sketch nor the library knows.
pub(super) fn check_names(recipe: &Recipe, own: &Readings) -> Result<()> {
    let declarations = own.list.iter().map(|reading| &reading.declaration).chain(shared::ALL.iter().copied());
    let known: Vec<_> = declarations.map(|declaration| &*declaration.name).collect();
    match recipe.typed_names().find(|name| !known.contains(name)) {
        None => Ok(()),
        Some(name) => Err(Error::usage(format!(
            "`{sketch}` has no parameter `{name}`{}; `starcurve params {sketch}` lists them",
            SYNONYMS
                .iter()
                .find(|(word, _)| *word == name)
                .map_or_else(|| did_you_mean(name, known), |(_, ours)| format!(" (did you mean `{ours}`?)")),
            sketch = recipe.sketch,
        ))),
    }
}

impl Player {
    /// The parameters that do something with this recipe, by group, the sketch's own first.
    pub(crate) fn parameters(&self) -> Vec<&Reading> {
        let mut readings: Vec<_> = self.opening.list.iter().collect();
        let place = |name: &str| shared::ALL.iter().position(|declaration| declaration.name == name);
        readings.sort_by_key(|Reading { declaration, .. }| {
            place(&declaration.name).filter(|_| declaration.group != Group::Sketch)
        });
        readings
    }

    /// The style to plot with, where the user has chosen none and the default is not the best: a curve as a line, and
    /// a wireframe with its hidden lines removed.
    pub(crate) fn style_for_a_pen(&self) -> Option<&'static str> {
        let (shape, style) = (&self.stage.scene.layers[0].shape, self.settings.dresses[0].look.style);
        match shape.flow() {
            _ if self.recipe.get("style").is_some() => None,
            Flow::Rings if style == Style::Dots => Some("lines"),
            Flow::Stands if style.has_lines() && shape.check(Style::Solid).is_ok() => Some("solid"),
            _ => None,
        }
    }

    /// Whether there are stars behind the sketch.
    pub(crate) fn has_backdrop(&self) -> bool {
        self.settings.stars.is_some() && !self.opening.is_own("stars")
    }

    /// Whether the loop was given in beats.
    pub(crate) fn keeps_tempo(&self) -> bool {
        self.opening.find("loop").is_some_and(|reading| reading.text.contains('@'))
    }

    /// Refuses values that are wrong even though nothing has read them, and sound with no file to come from.
    pub(super) fn check_values(&self) -> Result<()> {
        for (name, text) in self.recipe.values().filter(|(name, _)| self.opening.find(name).is_none()) {
            if let Some(declaration) = shared::find(name) {
                declaration.check(text).map_err(|error| declaration.blame(text, error))?;
            }
        }
        // A built-in preset that follows a song still plays without one, and an empty `audio` asks for silence.
        let is_typed = |reading: &&Reading| self.recipe.typed_names().any(|name| name == reading.declaration.name);
        match self.unheard().find(is_typed).filter(|_| self.recipe.get("audio").is_none()) {
            Some(Reading { declaration, text, .. }) => Err(declaration.blame(text, Error::usage(NO_SOUND))),
            None => Ok(()),
        }
    }

    /// The parameters that follow a sound, if there is none.
    pub(crate) fn unheard(&self) -> impl Iterator<Item = &Reading> {
        let listens = |reading: &&Reading| reading.animation.as_ref().is_some_and(|formula| formula.uses_sound());
        self.opening.list.iter().filter(listens).filter(|_| self.sound().is_none())
    }

    /// Finds the first of some times at which an animated value cannot work, without drawing anything.
    pub(crate) fn check_times(&self, times: impl Iterator<Item = f64>) -> Result<()> {
        let numbers = self.opening.list.iter().filter(|reading| reading.declaration.kind != Kind::Formula);
        let animated: Vec<_> = numbers.filter_map(|reading| Some((reading, reading.animation.as_ref()?))).collect();
        let Dress { sample, tunnel, look, .. } = &self.settings.dresses[0];
        for time in times.take_while(|_| !animated.is_empty()) {
            let moment = self.timeline.clock.moment(time);
            // These are also limited together.
            let (mut count, mut rings, mut radius) = (sample.count, tunnel.rings, f64::from(look.radius));
            for (Reading { declaration, text, .. }, formula) in &animated {
                let value = declaration.evaluate(formula, &moment).map_err(|error| declaration.blame(text, error))?;
                match &*declaration.name {
                    _ if declaration.group == Group::Sketch => {}
                    "count" => count = value as usize,
                    "rings" => rings = value as usize,
                    "radius" => radius = value,
                    _ => {}
                }
            }
            (self.stage.scene.layers[0].shape.check_size(&Sample { count, ..*sample }))
                .and_then(|()| check_work(count, rings, look.style, radius))
                .map_err(|error| error.at(format_args!("at {time:.3} s")))?;
            self.timeline.travel.check(time).and(self.timeline.spin.check(time))?;
        }
        Ok(())
    }

    /// What the user should know: motion that was rounded so that it loops, formulas that do not loop, and values
    /// that do nothing.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = [self.opening.notes.clone(), self.roundings()].concat();
        notes.extend(self.opening.list.iter().filter(|reading| self.jumps(reading)).map(|reading| {
            let name = &reading.declaration.name;
            format!("`{name}` does not end the loop where it began, so the picture will jump; `wave`, `noise` and `pulse` loop a whole number of times")
        }));
        notes.extend(self.unheard().next().map(|_| NO_SOUND.to_owned()));
        if self.settings.light.blend == Blend::Ink && self.background().is_dark() {
            notes.push("ink darkens, so it hardly shows on this background; try background=white".into());
        }
        if self.settings.light.blend == Blend::Light && self.background().is_pale() {
            notes.push("light adds, so it hardly shows on this background; try blend=ink".into());
        }
        if let (count @ 1.., true) = (self.stage.surveys[0].outliers, self.settings.dresses[0].sample.fit) {
            let points = if count == 1 { "1 point that lies".into() } else { format!("{count} points that lie") };
            notes.push(format!("the fit leaves out {points} far from the rest"));
        }
        let idle = self.recipe.typed_names().filter(|name| self.opening.find(name).is_none());
        notes.extend(idle.map(|name| format!("`{name}` does nothing with this sketch and these values")));
        notes
    }

    fn roundings(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for dress in &self.settings.dresses {
            let closures = dress.closures(self.sound().is_some());
            let asked = [self.timeline.travel.per_loop(), self.timeline.spin.per_loop()];
            let [travel, spin] =
                [0, 1].map(|it| Some(closures[it].per_loop(asked[it])).filter(|used| *used != asked[it]));
            notes.extend(travel.map(|lengths| {
                let speed = lengths * f64::from(self.settings.depth) / self.loop_seconds();
                let parts = if dress.flow == Flow::Rings { "rings" } else { "lengths" };
                format!("using a mean speed of {speed:.1}, so that the loop covers a whole number of {parts}")
            }));
            notes.extend(spin.map(|turns| {
                format!("using spin={turns}, so that the loop holds whole turns; for a slower turn, lengthen `loop`")
            }));
        }
        notes.sort();
        notes.dedup();
        notes
    }

    fn jumps(&self, Reading { declaration, animation, .. }: &Reading) -> bool {
        let Some(formula) = animation.as_ref().filter(|_| self.sound().is_none()) else { return false };
        // Any values for a curve's letters will show whether the clock's part of its formula loops.
        let letters: Vec<_> = formula.letters().into_iter().map(|letter| (letter, 0.83)).collect();
        let value = |moment: &Moment| formula.bind(moment, 't', &letters).at(0.83);
        let clock = &self.timeline.clock;
        match &*declaration.name {
            "yaw" | "pitch" | "roll" => {
                [f64::sin, f64::cos].iter().any(|part| !clock.meets_itself(|moment| part(value(moment).to_radians())))
            }
            _ => !clock.meets_itself(value),
        }
    }
}
