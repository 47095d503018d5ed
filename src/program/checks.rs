//! Refuses values that each parse, and cannot work in the program that they are part of.

use super::clock::Clock;
use super::compile::Program;
use crate::error::{Error, Result};
use crate::formula::check_order;
use crate::parameter::{Number, Origin, Parameter, Term, Value, shared};
use crate::recipe::Recipe;

pub(super) const NO_SOUND: &str = "this follows a sound, and there is none: add audio=song.mp3";

/// Refuses values that are wrong even though nothing has read them, and sound with no file to come from.
pub(crate) fn check_values(recipe: &Recipe, program: &Program, clock: &Clock) -> Result<()> {
    // A built-in preset that follows a song still plays without one, and an empty `audio` asks for silence.
    let needs_song = |parameter| recipe.get(&shared::AUDIO.name).is_none() && is_unheard(parameter, clock);
    for (address, text, origin) in recipe.entries() {
        let (layer, name) = address.split_once('.').map_or((None, &*address), |(layer, name)| (Some(layer), name));
        let checked = match (program.find(&address), shared::find(name)) {
            (Some(parameter), _) if origin.is_users() && needs_song(parameter) => {
                Err(parameter.declaration.blame(text, Error::usage(NO_SOUND)))
            }
            // One that was stored must still open, so it gets only a note.
            (Some(parameter), _) if origin == Origin::Typed => stray_letter(parameter).map_or(Ok(()), Err),
            (None, Some(declaration)) => Term::parse(text, declaration).map(drop),
            _ => Ok(()),
        };
        checked.map_err(|error| error.in_layer(layer))?;
    }
    Ok(())
}

/// Refuses keys that are out of order at the tempo, or in a film that has no length.
pub(crate) fn check_keys(program: &Program, clock: &Clock) -> Result<()> {
    for parameter in &program.parameters {
        for times in parameter.term().value.key_times() {
            let checked = match !program.picture.has_length {
                true => Err(Error::usage("with loop=off, keys need the film's length: add seconds=8, say")),
                false => check_order(&times, clock.beat_seconds()),
            };
            checked
                .map_err(|error| parameter.declaration.blame(parameter.value(), error).in_layer(parameter.layer()))?;
        }
    }
    Ok(())
}

pub(super) fn stray_letter(parameter: &Parameter) -> Option<Error> {
    let Term { text, .. } = parameter.given.as_ref().filter(|term| matches!(term.value, Value::Number(_)))?;
    Some(parameter.declaration.blame(text, Number::stray_letter_in(text)?))
}

/// The parameters that follow a sound, if there is none.
pub(crate) fn unheard<'a>(program: &'a Program, clock: &'a Clock) -> impl Iterator<Item = &'a Parameter> {
    program.parameters.iter().filter(|parameter| is_unheard(parameter, clock))
}

fn is_unheard(parameter: &Parameter, clock: &Clock) -> bool {
    clock.song.is_none() && parameter.animation().is_some_and(|formula| formula.uses_sound())
}
