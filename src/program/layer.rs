//! One layer, compiled: what all its parts share.

use glam::{DVec3, Mat3};

use super::part::{PartProgram, PartState};
use super::scene_cache::SceneCache;
use crate::error::Result;
use crate::formula::Moment;
use crate::parameter::{Number, Param, Resolver, Suggestion, Values, shared};
use crate::scene::{Axes, Part, Repeat, rotation};

/// The stream of random numbers for the stars behind, which no part of a sketch has.
const BACKDROP_STREAM: u32 = 255;

#[derive(Clone)]
pub(super) struct LayerProgram {
    /// It has one only where there are several.
    pub name: Option<String>,
    pub parts: Vec<PartProgram>,
    pub speed: Number,
    pub depth: Number,
    pub spin: Number,
    /// Whether it draws nothing at any moment.
    pub is_hidden: bool,
    seed: Number,
    trail: Number,
    opacity: Number,
    offset: [Number; 3],
    /// About y, x and z.
    turn: [Number; 3],
}

impl LayerProgram {
    /// `stars` is how many there are behind, if this is the layer that they move with.
    pub fn compile(name: Option<&str>, r: &mut Resolver, scene: &SceneCache, stars: Option<&Number>) -> Result<Self> {
        let seed = r.get(&shared::SEED)?;
        let (mut parts, no_values) = (Vec::new(), Values::default());
        for (stream, (part, fit)) in (0..).zip(scene.parts().iter().zip(&scene.fits)) {
            let axes = axes_of(r, part)?;
            // The user's values for shape and colour are for the main part. The others keep to their suggestions.
            parts.push(match stream {
                0 => PartProgram::compile(r, part, fit, stream, axes)?,
                _ => PartProgram::compile(
                    &mut Resolver::new(&no_values, &part.suggestions, r.known),
                    part,
                    fit,
                    stream,
                    axes,
                )?,
            });
        }

        let stands = |part: &PartProgram| part.repeat == Repeat::Stands;
        let (speed, depth) = match (stands(&parts[0]), stars.is_none() && parts.iter().all(stands)) {
            (false, _) => (r.get(&shared::SPEED)?, r.get(&shared::DEPTH)?),
            (true, false) => (r.get_or(&shared::SPEED, 0.0)?, r.get(&shared::DEPTH)?),
            (true, true) => (Number::ZERO, Number::from(1.0)),
        };
        let has_dots =
            parts.iter().any(|part| part.style.has_dots()) || stars.is_some_and(|stars| *stars != Number::ZERO);
        let trail = if has_dots { r.get(&shared::TRAIL)? } else { Number::ZERO };
        let (spin, opacity) = (r.get(&shared::SPIN)?, r.get(&shared::OPACITY)?);
        let is_hidden = !r.get(&shared::VISIBLE)? || opacity == Number::ZERO;
        let mut three = |[a, b, c]: [&'static Param<Number>; 3]| -> Result<_> { Ok([r.get(a)?, r.get(b)?, r.get(c)?]) };
        let offset = three([&shared::OFFSET_X, &shared::OFFSET_Y, &shared::OFFSET_Z])?;
        let turn = three([&shared::TURN_Y, &shared::TURN_X, &shared::TURN_Z])?;
        Ok(Self {
            name: name.map(str::to_owned),
            parts,
            speed,
            depth,
            spin,
            is_hidden,
            seed,
            trail,
            opacity,
            offset,
            turn,
        })
    }

    /// The stars behind: a field that travels with the first layer.
    pub fn backdrop(picture: &mut Resolver, count: Number, first: &Self, scene: &SceneCache) -> Result<Self> {
        let mut suggestions = scene.parts()[0].suggestions.clone();
        if count != Number::ZERO {
            suggestions.push(Suggestion::of_value(&shared::PALETTE, picture.get(&shared::STAR_PALETTE)?));
        }
        suggestions.push(Suggestion::of_value(&shared::VISIBLE, count != Number::ZERO));
        let taken = [
            (&shared::COUNT, &count),
            (&shared::SEED, &first.seed),
            (&shared::SPEED, &first.speed),
            (&shared::DEPTH, &first.depth),
            (&shared::TRAIL, &first.trail),
        ];
        suggestions.extend(taken.map(|(param, number)| Suggestion::of_value(param, number.clone())));
        let mut stars =
            Self::compile(None, &mut Resolver::new(&Values::default(), &suggestions, picture.known), scene, None)?;
        stars.parts[0].stream = BACKDROP_STREAM;
        Ok(stars)
    }

    /// Its parts at a moment, or none if it does not show then.
    pub fn at(&self, scene: &SceneCache, moment: &Moment) -> Result<Vec<PartState>> {
        let opacity = self.opacity.at(moment)? as f32;
        if self.is_hidden || opacity == 0.0 {
            return Ok(Vec::new());
        }
        let three = |[a, b, c]: &[Number; 3]| -> Result<_> { Ok([a.at(moment)?, b.at(moment)?, c.at(moment)?]) };
        let (offset, [yaw, pitch, roll]) = (DVec3::from(three(&self.offset)?).as_vec3(), three(&self.turn)?);
        let (turn, seed) = (rotation(yaw, pitch, roll), self.seed.at(moment)? as u64);
        let (depth, trail) = (self.depth.at(moment)? as f32, self.trail.at(moment)?);
        let state = |((program, part), fit): ((&PartProgram, _), _)| {
            let mut state = program.at(part, fit, seed, moment)?;
            (state.pose.rotation, state.pose.offset) = (turn * state.pose.rotation, turn * state.pose.offset + offset);
            (state.depth, state.blur.trail, state.look.opacity) = (depth, trail, opacity);
            Ok(state)
        };
        self.parts.iter().zip(scene.parts()).zip(&scene.fits).map(state).collect()
    }
}

/// From the space of a part's file, if it has one, to ours.
fn axes_of(r: &mut Resolver, part: &Part) -> Result<Mat3> {
    let Some(file) = part.shape.axes() else { return Ok(Mat3::IDENTITY) };
    let up = r.get_or(&shared::UP, file.up)?;
    Ok(Axes { up, is_right_handed: file.is_right_handed != r.get(&shared::MIRROR)? }.to_ours())
}
