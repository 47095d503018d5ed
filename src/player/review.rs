//! What a player can say about its recipe: its parameters, its mistakes, and what it had to adjust.

use std::path::Path;

use super::Player;
use super::settings::Settings;
use crate::camera::Progress;
use crate::error::{Error, Result, did_you_mean};
use crate::recipe::shared::{Blend, Style};
use crate::recipe::{Kind, Moment, Reading, Readings, Recipe, shared};
use crate::scene::Flow;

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
        readings.sort_by_key(|reading| place(&reading.declaration.name));
        readings
    }

    /// The recipe with every default filled in, and its files named without their folders: what an export carries.
    pub(crate) fn whole_recipe(&self) -> Recipe {
        let mut recipe = Recipe::new(self.sketch.name);
        for Reading { declaration, text, .. } in self.opening.list.iter().filter(|reading| !reading.text.is_empty()) {
            match declaration.kind {
                Kind::File => recipe.set(&declaration.name, Path::new(text).file_name().unwrap_or_default().display()),
                _ => recipe.set(&declaration.name, text),
            }
        }
        recipe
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
        // A preset that follows a song still plays without one, as if in silence.
        match self.unheard().find(|reading| self.recipe.typed_names().any(|name| name == reading.declaration.name)) {
            Some(Reading { declaration, text, .. }) => Err(declaration.blame(text, Error::usage(NO_SOUND))),
            None => Ok(()),
        }
    }

    /// The parameters that follow a sound, if there is none.
    fn unheard(&self) -> impl Iterator<Item = &Reading> {
        let listens = |reading: &&Reading| reading.animation.as_ref().is_some_and(|formula| formula.uses_sound());
        self.opening.list.iter().filter(listens).filter(|_| self.sound().is_none())
    }

    /// Finds the first of some times at which an animated value cannot work, without drawing anything.
    pub(crate) fn check_times(&self, times: impl Iterator<Item = f64>) -> Result<()> {
        let numbers = self.opening.list.iter().filter(|reading| reading.declaration.kind != Kind::Formula);
        let animated: Vec<_> = numbers.filter_map(|reading| Some((reading, reading.animation.as_ref()?))).collect();
        // These are also limited together, which only reading them all finds.
        let has_work =
            animated.iter().any(|(reading, _)| ["count", "rings", "radius"].contains(&&*reading.declaration.name));
        for time in times.take_while(|_| !animated.is_empty()) {
            let moment = self.timeline.clock.moment(time);
            for (Reading { declaration, text, .. }, formula) in &animated {
                declaration.evaluate(formula, &moment).map_err(|error| declaration.blame(text, error))?;
            }
            if has_work {
                let read = Settings::read(&self.recipe, &self.stage, &self.backdrop, moment);
                read.map_err(|error| error.at(format_args!("at {time:.3} s")))?;
            }
            self.timeline.travel.check(time).and(self.timeline.spin.check(time))?;
        }
        Ok(())
    }

    /// What the user should know: motion that was rounded so that it loops, formulas that do not loop, and values
    /// that do nothing.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.roundings();
        notes.extend(self.opening.list.iter().filter(|reading| self.jumps(reading)).map(|reading| {
            let name = &reading.declaration.name;
            format!("`{name}` does not end the loop where it began, so the picture will jump; `wave`, `noise` and `pulse` loop a whole number of times")
        }));
        notes.extend(self.unheard().next().map(|_| NO_SOUND.to_owned()));
        if self.settings.light.blend == Blend::Ink && self.background().is_dark() {
            notes.push("ink darkens, so it hardly shows on this background; try background=white".into());
        }
        let idle = self.recipe.typed_names().filter(|name| self.opening.find(name).is_none());
        notes.extend(idle.map(|name| format!("`{name}` does nothing with this sketch and these values")));
        notes
    }

    fn roundings(&self) -> Vec<String> {
        let rigid = || self.settings.dresses.iter().filter(|dress| dress.is_rigid());
        let [travel, spin] = [&self.timeline.travel, &self.timeline.spin].map(|odometer| {
            let progress = Progress { per_loop: odometer.per_loop(), ..Progress::default() };
            Some(progress.rounded().per_loop).filter(|rounded| *rounded != progress.per_loop)
        });
        let travel = travel.filter(|_| rigid().any(|dress| dress.flow != Flow::Stands)).map(|lengths| {
            let speed = lengths * f64::from(self.settings.depth) / self.loop_seconds();
            format!("using a mean speed of {speed:.1}, so that the loop covers a whole number of lengths")
        });
        let spin = spin.filter(|_| rigid().next().is_some());
        travel
            .into_iter()
            .chain(spin.map(|turns| format!("using spin={turns}, so that the loop holds whole turns")))
            .collect()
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
