//! Changes to a recipe.

use std::hash::{BuildHasher, RandomState};

use super::surprise::surprise;
use crate::error::{Error, Result};
use crate::formula::{Equation, Moment};
use crate::parameter::{Declaration, Kind, Number, Origin, Parameter, Term, Value, address, shared};
use crate::player::Player;
use crate::recipe::{Recipe, Size};

/// Coordinates, variables, and Mathematica's e.
const NO_CONSTANTS: [&str; 10] = ["x", "y", "z", "r", "t", "u", "v", "θ", "φ", "E"];
/// The aperture that a lens gets when it is first focused, in units.
const OPEN: f64 = 12.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    Set {
        /// With its layer's in front, where there are several.
        name: String,
        text: String,
    },
    Reset(String),
    Size(Option<Size>),
    Reseed,
    Surprise,
    /// In degrees.
    Orbit {
        yaw: f64,
        pitch: f64,
    },
    /// The same, for the camera itself.
    Look {
        pan: f64,
        tilt: f64,
    },
    /// A factor on `scale`.
    Zoom(f64),
    /// A factor on `fov`, or on how far `base` is above 1.
    Lens(f64),
    /// On a z.
    Focus(f64),
}

impl Edit {
    /// What a run of such edits has in common, if they should be undone together.
    pub fn gesture(&self) -> Option<&str> {
        match self {
            Self::Set { name, .. } => Some(name),
            Self::Orbit { .. } | Self::Look { .. } | Self::Zoom(_) | Self::Lens(_) => Some("the camera"),
            Self::Reset(_) | Self::Size(_) | Self::Reseed | Self::Surprise | Self::Focus(_) => None,
        }
    }

    /// `player` supplies the defaults, and `layer` is the place of the one that is selected.
    pub fn apply(&self, recipe: &mut Recipe, player: &Player, layer: usize) -> Result<()> {
        let mut parameters = player.parameters();
        parameters.retain(|it| it.is_for_the_picture() || it.address() == address_in(recipe, layer, it.name()));
        let find = |shared: &Declaration| parameters.iter().copied().find(|parameter| parameter.is(shared));
        let another = RandomState::new().hash_one(());
        match *self {
            Self::Set { ref name, ref text } => recipe.set(name, text),
            Self::Reset(ref name) => recipe.reset(name),
            Self::Size(size) => (recipe.size, recipe.options.default_size) = (size, None),
            Self::Reseed => adjust(recipe, find(&shared::SEED), |seed| (seed + 1.0 + (another % 999) as f64) % 1000.0)?,
            Self::Surprise => surprise(recipe, &parameters, another),
            Self::Orbit { yaw, pitch } => turn(recipe, [(find(&shared::YAW), yaw), (find(&shared::PITCH), pitch)])?,
            Self::Look { pan, tilt } => turn(recipe, [(find(&shared::PAN), pan), (find(&shared::TILT), tilt)])?,
            Self::Zoom(factor) => adjust(recipe, find(&shared::SCALE), |scale| (scale * factor).max(0.02))?,
            Self::Focus(z) => {
                let focus = find(&shared::FOCUS).ok_or_else(|| Error::usage("this projection has no lens to focus"))?;
                adjust(recipe, Some(focus), |_| z.round())?;
                // A pinhole would show no change.
                let is_shut = |aperture: &&Parameter| aperture.term().value == Value::Number(Number::ZERO);
                adjust(recipe, find(&shared::APERTURE).filter(is_shut), |_| OPEN)?;
            }
            Self::Lens(factor) => match find(&shared::BASE) {
                None => adjust(recipe, find(&shared::FOV), |fov| (fov * factor).max(1.0))?,
                base => adjust(recipe, base, |base| 1.0 + (base - 1.0).max(0.02) * factor)?,
            },
        }
        for formula in
            parameters.iter().filter(|parameter| matches!(parameter.declaration.kind, Kind::Formula | Kind::Definition))
        {
            give_letters_values(recipe, formula);
        }
        // An edit may leave other values unread, such as a letter that has left its formula. That is no mistake.
        recipe.demote(Origin::Stored);
        Ok(())
    }
}

/// The address of a parameter of the layer in some place.
pub(crate) fn address_in(recipe: &Recipe, place: usize, name: &str) -> String {
    address(recipe.layers().nth(place).and_then(|layer| layer.name), name)
}

/// Adds some degrees to each of two angles.
fn turn(recipe: &mut Recipe, turns: [(Option<&Parameter>, f64); 2]) -> Result<()> {
    let mut turns = turns.into_iter().filter(|(_, degrees)| *degrees != 0.0);
    turns.try_for_each(|(angle, degrees)| {
        adjust(recipe, angle, |angle| (angle + degrees + 180.0).rem_euclid(360.0) - 180.0)
    })
}

/// Changes a number, within what can work. An animation is too much work to lose to a stray drag, so it stays.
fn adjust(recipe: &mut Recipe, parameter: Option<&Parameter>, change: impl Fn(f64) -> f64) -> Result<()> {
    let Some(parameter) = parameter else { return Ok(()) };
    let address = parameter.address();
    let number = Number::parse(recipe.get(&address).unwrap_or(parameter.default()), &parameter.declaration)?;
    if number.animation().is_some() {
        return Err(Error::usage(format!("`{address}` follows a formula: change that in the panel, or reset it")));
    }
    let mut value = change(number.at(&Moment::default())?);
    if let Kind::Number { workable: [low, high], .. } = parameter.declaration.kind {
        value = value.clamp(low, high);
    }
    recipe.set(&address, (value * 1000.0).round() / 1000.0);
    Ok(())
}

/// A letter that has a value is a parameter, and so gets a slider.
fn give_letters_values(recipe: &mut Recipe, parameter: &Parameter) {
    let Some(Ok(Term { value: Value::Formula(Some(formula)), .. })) =
        recipe.get(&parameter.address()).map(|text| Term::parse(text, &parameter.declaration))
    else {
        return;
    };
    let is_bound = |name: &str| {
        let is_in = |equation: &Equation| equation.name == name || equation.parameters.iter().any(|it| it == name);
        formula.equations.iter().any(|it| is_in(it)) || formula.domains.iter().any(|domain| domain.variable == name)
    };
    for letter in formula.names().filter(|name| !is_bound(name) && !NO_CONSTANTS.contains(name)) {
        recipe.set_if_absent(&address(parameter.layer(), letter), 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Library;

    fn edited(mut recipe: Recipe, edit: Edit) -> Result<Recipe> {
        let player = Library::default().play(&recipe)?;
        edit.apply(&mut recipe, &player, 0)?;
        player.revised(&recipe).map(|_| recipe)
    }

    #[test]
    fn letters_come_and_go_with_their_formula() {
        let set = |text: &str| Edit::Set { name: "r".into(), text: text.into() };
        let recipe = edited(Recipe::new("formula"), set("2 + cos(k t)")).unwrap();
        assert_eq!(recipe.get("k"), Some("1"));
        assert!(edited(recipe, set("2 + cos(t)")).is_ok());
    }

    #[test]
    fn the_lens_is_fov_or_base() {
        let rose = Recipe::new("rose").with("fov", 400);
        assert_eq!(edited(rose.clone(), Edit::Lens(1.5)).unwrap().get("fov"), Some("600"));
        let recipe = edited(rose.with("projection", "exponential"), Edit::Lens(1.5)).unwrap();
        assert_eq!((recipe.get("fov"), recipe.get("base")), (Some("400"), Some("1.9")));
    }

    #[test]
    fn an_orbit_wraps_and_spares_an_animation() {
        let turn = Edit::Orbit { yaw: 20.0, pitch: 0.0 };
        assert_eq!(edited(Recipe::new("rose").with("yaw", 170), turn.clone()).unwrap().get("yaw"), Some("-170"));
        assert!(edited(Recipe::new("rose").with("yaw", "wave(0, 9)"), turn).is_err());
    }
}
