//! A scene, and the ways to arrange and to style its parts.

use std::mem::discriminant;

use glam::{DVec3, Quat, Vec3};

use super::field::{Field, Puffs, Star};
use super::point::Point;
use super::random::Random;
use super::repeat::{Repeat, TILE};
use super::shape::Shape;
use crate::limits;
use crate::parameter::shared::{self, Blend, Finish, Style};
use crate::parameter::{Number, Palette, Param, ParamType, Suggestion};

/// What a sketch makes: one shape, or several parts. The first is the main one, which the user's values for
/// shape and colour act on.
///
/// ```
/// use starcurve::prelude::*;
///
/// let circle = curve(0.0..TAU, |t| (t.cos(), t.sin())).with("palette", "ice").with("twist", 90);
/// let dust = field(|rng| rng.in_cube()).with("count", 500).with("palette", "gold");
/// let scene: Scene = circle.and(dust);
/// ```
#[must_use]
pub struct Scene {
    pub(crate) parts: Vec<Part>,
    /// What the sketch's author should know.
    pub(crate) notes: Vec<String>,
}

/// One shape, where it is, and how it would like to be drawn.
pub(crate) struct Part {
    pub shape: Shape,
    pub repeat: Repeat,
    pub pose: Pose,
    /// A factor on its light.
    pub light: f32,
    pub suggestions: Vec<Suggestion>,
}

/// A part is scaled, then spun, then rotated, then moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub scale: f32,
    pub spin_axis: Vec3,
    pub rotation: Quat,
    pub offset: Vec3,
    /// Whether its origin is the eye, about which the scene then turns it.
    pub is_at_the_eye: bool,
}

impl Pose {
    pub(super) fn spun_about(spin_axis: Vec3) -> Self {
        Self { scale: 1.0, spin_axis, rotation: Quat::IDENTITY, offset: Vec3::ZERO, is_at_the_eye: false }
    }
}

impl Part {
    /// Whether the two have the same parameters, with the same defaults.
    pub fn compiles_like(&self, other: &Self) -> bool {
        let traits = |Self { shape, repeat, light, .. }: &Self| {
            let styles = [Style::Lines, Style::Solid].map(|style| shape.check(style).is_ok());
            let substances = shape.has_gas_and_dust();
            (discriminant(shape), styles, shape.colors().is_empty(), shape.axes(), substances, *repeat, *light)
        };
        traits(self) == traits(other) && self.suggestions == other.suggestions
    }
}

impl Scene {
    pub(super) fn of(shape: Shape, repeat: Repeat, spin_axis: Vec3) -> Self {
        let pose = Pose::spun_about(spin_axis);
        Self { parts: vec![Part { shape, repeat, pose, light: 1.0, suggestions: Vec::new() }], notes: Vec::new() }
    }

    /// Suggests a default for a shared parameter. Those for camera, time and light count only on the main part.
    pub fn with(self, name: &'static str, value: impl ToString) -> Self {
        self.each(|part| part.suggestions.push(Suggestion::of_text(name, value.to_string())))
    }

    pub(crate) fn suggest_numbers(self, numbers: impl IntoIterator<Item = (&'static Param<Number>, f64)>) -> Self {
        numbers.into_iter().fold(self, |scene, (param, value)| scene.suggest(param, value))
    }

    /// Like [`with`](Self::with), for a value that needs no parsing.
    pub(crate) fn suggest<T: ParamType>(self, param: &'static Param<T>, value: impl Into<T>) -> Self {
        let suggestion = Suggestion::of_value(param, value.into());
        self.each(|part| part.suggestions.push(suggestion.clone()))
    }

    /// Draws plainly, as a first program would: exact white, with no glow, no fade and no stars behind.
    pub fn plain(self) -> Self {
        let plain = self.suggest(&shared::BLEND, Blend::Flat).suggest(&shared::PALETTE, Palette::white());
        let none = [&shared::VARIETY, &shared::SOFTNESS, &shared::FADE, &shared::STARS].map(|param| (param, 0.0));
        plain.suggest(&shared::FINISH, Finish::Beads).suggest_numbers(none)
    }

    /// Adds the parts of another scene.
    pub fn and(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self.notes.extend(other.notes);
        self
    }

    /// Multiplies the size.
    pub fn scaled(self, factor: f64) -> Self {
        self.each(|part| part.pose.scale *= factor as f32)
    }

    /// Turns about y, then x, then z, in degrees. It applies after any scaling and before any move.
    pub fn rotated(self, yaw: f64, pitch: f64, roll: f64) -> Self {
        self.each(|part| part.pose.rotation = rotation(yaw, pitch, roll) * part.pose.rotation)
    }

    /// Moves right, up and away, in units. It applies after any scaling and turning.
    pub fn moved(self, x: f64, y: f64, z: f64) -> Self {
        self.each(|part| part.pose.offset += DVec3::new(x, y, z).as_vec3())
    }

    /// Sets the axis that `spin` turns about: by default y for solids and surfaces, and z for the rest.
    pub fn spun_about(self, axis: impl Point) -> Self {
        let axis = axis.position().as_vec3().normalize_or(Vec3::Z);
        self.each(|part| part.pose.spin_axis = axis)
    }

    /// Multiplies the light of these parts alone, where `exposure` acts on everything.
    pub fn brightened(self, factor: f64) -> Self {
        self.each(|part| part.light *= factor as f32)
    }

    /// Moves each point of a curve once it is sampled. The points come fitted to the cube from −1 to 1.
    pub fn disturbed(mut self, change: impl Fn(DVec3, &mut Random) -> DVec3 + Send + Sync + 'static) -> Self {
        match &mut self.parts[0].shape {
            Shape::Curve(curve) => curve.disturbance = Some(Box::new(change)),
            _ => self.notes.push("`disturbed` does nothing here: it is for a scene whose main part is a curve".into()),
        }
        self
    }

    /// Sets where an attractor's orbit starts, for one that is not reached from near the origin.
    pub fn started_at(mut self, point: impl Point) -> Self {
        match &mut self.parts[0].shape {
            Shape::Orbit(orbit) => orbit.start = point.position(),
            _ => self.notes.push("`started_at` does nothing here: it is for an attractor".into()),
        }
        self
    }

    /// Takes an attractor's z for its time, which is not drawn.
    pub(crate) fn driven(self) -> Self {
        self.each(|part| {
            if let Shape::Orbit(orbit) = &mut part.shape {
                orbit.shown.z = 0.0;
            }
        })
    }

    /// Keeps a field in one box of this width and height, in units, which is not repeated sideways.
    pub fn boxed(mut self, width: f64, height: f64) -> Self {
        if !self.parts.iter().any(|part| matches!(part.shape, Shape::Field(_))) {
            self.notes.push("`boxed` does nothing here: it is for a field or a cloud".into());
        }
        self.each(|part| {
            if let Shape::Field(field) = &mut part.shape {
                field.stretch = DVec3::new(width, height, TILE.z.into()) / 2.0;
                part.repeat = Repeat::Field { tiled: false };
            }
        })
    }

    /// Adds glowing gas to a field or a cloud, as so many smooth puffs. Each [`Star`]'s `size` is a radius in units.
    /// Puffs that are placed [`evenly`](crate::prelude::evenly), and overlap, leave no grain.
    pub fn with_gas(self, count: usize, generate: impl Fn(&mut Random) -> Star + Send + Sync + 'static) -> Self {
        self.with_puffs("with_gas", |field| &mut field.gas, Puffs { count, generate: Box::new(generate) })
    }

    /// Adds dark dust in the same way, which dims and reddens the stars and the gas behind it. Each [`Star`]'s `light`
    /// is an optical depth: 1 lets about a third through.
    pub fn with_dust(self, count: usize, generate: impl Fn(&mut Random) -> Star + Send + Sync + 'static) -> Self {
        self.with_puffs("with_dust", |field| &mut field.dust, Puffs { count, generate: Box::new(generate) })
    }

    fn with_puffs(mut self, name: &str, place: fn(&mut Field) -> &mut Option<Puffs>, puffs: Puffs) -> Self {
        match &mut self.parts[0].shape {
            _ if puffs.count > limits::PUFFS => {
                self.notes.push(format!("`{name}` does nothing here: it takes {} puffs at most", limits::PUFFS));
            }
            Shape::Field(field) => *place(field) = Some(puffs),
            _ => self.notes.push(format!("`{name}` does nothing here: it is for a field or a cloud")),
        }
        self
    }

    fn each(mut self, change: impl FnMut(&mut Part)) -> Self {
        self.parts.iter_mut().for_each(change);
        self
    }
}

/// Turns about y, then x, then z. A positive angle takes z towards x, y towards z, and x towards y.
pub(crate) fn rotation(yaw: f64, pitch: f64, roll: f64) -> Quat {
    let [yaw, pitch, roll] = [yaw, pitch, roll].map(|degrees| (degrees % 360.0).to_radians() as f32);
    Quat::from_rotation_z(roll) * Quat::from_rotation_x(pitch) * Quat::from_rotation_y(yaw)
}
