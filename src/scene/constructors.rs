//! The functions that a sketch makes its scene with.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::axes::Axes;
use super::celestial::CelestialView;
use super::curve::Curve;
use super::drawing::Drawing;
use super::field::{Field, Star};
use super::fit::HALF_SIZE;
use super::mesh::Mesh;
use super::orbit::Orbit;
use super::parametric::Definition;
use super::parts::Scene;
use super::point::Point;
use super::random::Random;
use super::repeat::{Repeat, TILE};
use super::shape::Shape;
use super::surface::{Surface, Terrain};
use crate::formula::Function;
use crate::parameter::shared::{self, ColorBy, Style};
use crate::parameter::{Palette, Period};

/// A curve through the points that a function gives as t runs over a range.
///
/// It is centred, fitted and repeated as the rings of a tunnel. A value that is not finite, a jump or a pole breaks
/// its line.
///
/// ```
/// use starcurve::prelude::*;
///
/// let lissajous = curve(0.0..TAU, |t| ((3.0 * t).sin(), (2.0 * t).sin()));
/// ```
pub fn curve<P: Point>(range: Range<f64>, function: impl Fn(f64) -> P + Send + Sync + 'static) -> Scene {
    let definition = Definition::Rust(Box::new(move |t| function(t).position()));
    Scene::of(Shape::Curve(Curve::new(range, definition)), Repeat::Tunnel, Vec3::Z)
}

/// The same for a typed function.
pub(crate) fn curve_of(range: Range<f64>, function: Function) -> Scene {
    Scene::of(Shape::Curve(Curve::new(range, Definition::Typed(function))), Repeat::Tunnel, Vec3::Z)
}

/// The outlines of a drawing or of a text, or with `fill` their area. It is centred and fitted, and stands unless it is
/// given `rings`.
pub fn paths(drawing: Drawing) -> Scene {
    let flat = Scene::of(Shape::Drawing(drawing.0), Repeat::Tunnel, Vec3::Z);
    flat.suggest(&shared::RINGS, 0.0).suggest(&shared::TWINKLE, 0.4).suggest(&shared::STARS, 9000.0)
}

/// The strange attractor of a differential equation, from the velocity that a function gives at each point.
///
/// The step is found from the function. The orbit is centred and fitted, has z up, and is coloured by its speed.
///
/// ```
/// use starcurve::prelude::*;
///
/// let sprott = attractor(|DVec3 { x, y, z }| (y * z, x - y, 1.0 - x * y));
/// ```
pub fn attractor<P: Point>(velocity: impl Fn(DVec3) -> P + Send + Sync + 'static) -> Scene {
    let orbit = Orbit::new(move |point| velocity(point).position(), false);
    let numbers = [
        (&shared::FLOW, 0.02),
        (&shared::APERTURE, 22.0),
        (&shared::FOCUS, -130.0),
        (&shared::FOV, 1500.0),
        (&shared::SCALE, 1.1),
    ];
    of_orbit(orbit).suggest_numbers(numbers)
}

/// The same for a map, from the point that a function takes each point to.
pub fn iterated<P: Point>(next: impl Fn(DVec3) -> P + Send + Sync + 'static) -> Scene {
    let orbit = Orbit::new(move |point| next(point).position(), true);
    of_orbit(orbit).suggest(&shared::COUNT, 600_000.0).suggest(&shared::SPIN, 0.0).suggest(&shared::PITCH, 0.0)
}

fn of_orbit(orbit: Orbit) -> Scene {
    turntable(Shape::Orbit(orbit))
        .with("palette", "#ffc890, #ff4070, #b030e0, #5050ff, #20a0e8, #20d0d8")
        .suggest(&shared::RADIUS, 0.6)
        .suggest(&shared::COLOR_BY, ColorBy::Along)
        .suggest(&shared::LOOP, Period::of_seconds(30.0))
        .suggest(&shared::STARS, 6000.0)
}

/// An endless field of `count` random points or [`Star`]s.
///
/// The cube from −1 to 1 is stretched over a tile of 5,760 by 3,240 by `depth` units, which repeats in every direction.
///
/// ```
/// use starcurve::prelude::*;
///
/// let sheet = field(|rng| rng.in_cube() * dvec3(1.0, 0.05, 1.0));
/// ```
pub fn field<S: Into<Star> + 'static>(generate: impl Fn(&mut Random) -> S + Send + Sync + 'static) -> Scene {
    of_field(Field::new(generate, (TILE / 2.0).as_dvec3()), Repeat::Field { tiled: true }).suggest(&shared::STARS, 0.0)
}

/// A cloud of `count` random points or [`Star`]s that stands at the origin. The cube from −1 to 1 fits the frame.
pub fn cloud<S: Into<Star> + 'static>(generate: impl Fn(&mut Random) -> S + Send + Sync + 'static) -> Scene {
    of_field(Field::new(generate, DVec3::splat(HALF_SIZE)), Repeat::Stands)
}

/// A surface through the points that a function gives as u and v run over their ranges.
///
/// It is centred, fitted and sampled on a grid of about `count` points, and stands at the origin.
pub fn surface<P: Point>(
    u: Range<f64>,
    v: Range<f64>,
    function: impl Fn(f64, f64) -> P + Send + Sync + 'static,
) -> Scene {
    turntable(Shape::Surface(Surface::new([u, v], move |u, v| function(u, v).position())))
}

/// The same for a typed function, in which z is up.
pub(crate) fn surface_of(ranges: [Range<f64>; 2], function: Function) -> Scene {
    let (cost, axes) = (function.cost, Some(Axes::MATHEMATICAL));
    let mut surface = Surface { cost, axes, ..Surface::new(ranges, move |u, v| function.at(DVec3::new(u, v, 0.0))) };
    let note = surface.cut_off_poles().then(|| "the surface is cut off where it runs far from the rest".to_owned());
    Scene { notes: note.into_iter().collect(), ..turntable(Shape::Surface(surface)) }
        .suggest(&shared::COUNT, 90_000.0)
        .suggest(&shared::RADIUS, 0.8)
        .suggest(&shared::PITCH, -28.0)
}

/// An endless landscape whose height, in units, is a function of x and z.
///
/// Both run from −1 to 1 over a tile of 5,760 by `depth` units, and the function should repeat beyond that, as
/// [`Noise`](crate::prelude::Noise) does.
pub fn terrain(height: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Scene {
    Scene::of(Shape::Terrain(Terrain(Box::new(height))), Repeat::Ground, Vec3::Z)
}

/// A mesh that is centred, fitted and stands at the origin.
pub fn mesh(mesh: Mesh) -> Scene {
    let style = if mesh.0.is_cloud() { Style::Dots } else { Style::Lines };
    let (is_joined, is_plain) = (mesh.0.is_joined, mesh.0.colors.is_empty());
    let is_flat = is_joined && mesh.0.vertices.array_windows().all(|[a, b]| a.z == b.z);
    let shape = Shape::Mesh { mesh: mesh.0, joins_in_order: is_joined };
    let scene = if is_flat { Scene::of(shape, Repeat::Stands, Vec3::Z) } else { turntable(shape) };
    let scene = if is_joined && is_plain { scene.suggest(&shared::COLOR_BY, ColorBy::Along) } else { scene };
    scene.suggest(&shared::STYLE, style)
}

/// A mesh's vertices, which fly towards the viewer and wrap. Lines join them in their order.
///
/// A table whose rows are joined stands, and a star catalogue lies all round the eye.
pub fn points(mesh: Mesh) -> Scene {
    if mesh.0.is_joined && !mesh.0.is_catalog {
        return self::mesh(mesh);
    }
    let style = if mesh.0.is_joined { Style::Nodes } else { Style::Dots };
    let view = mesh.0.is_catalog.then(|| CelestialView::of(&mesh.0));
    let mut scene = Scene::of(Shape::Mesh { joins_in_order: mesh.0.is_cloud(), mesh: mesh.0 }, Repeat::Points, Vec3::Z);
    let Some(CelestialView { pose, fov, is_all_round }) = view else { return scene };
    (scene.parts[0].pose, scene.parts[0].repeat) = (pose, Repeat::Stands);
    let spin = f64::from(is_all_round);
    let numbers = [
        (&shared::FOV, fov),
        (&shared::SPIN, spin),
        (&shared::STARS, 0.0),
        (&shared::SOFTNESS, 1.0),
        (&shared::SPIKES, 0.3),
    ];
    scene
        .suggest_numbers(numbers)
        .suggest(&shared::STYLE, style)
        .suggest(&shared::FIT, false)
        .suggest(&shared::SHRINK, false)
        .suggest(&shared::LOOP, Period::of_seconds(if is_all_round { 120.0 } else { 8.0 }))
}

/// A far backdrop in every direction: a galactic band, gas in the colours of the palette, dark dust and `count` stars.
pub fn sky() -> Scene {
    let numbers =
        [(&shared::COUNT, 200_000.0), (&shared::RADIUS, 0.8), (&shared::SOFTNESS, 1.0), (&shared::STARS, 0.0)];
    Scene::of(Shape::Sky, Repeat::Sky, Vec3::Z).suggest_numbers(numbers)
}

fn of_field(field: Field, repeat: Repeat) -> Scene {
    let color_by = if field.is_bare { ColorBy::Random } else { ColorBy::Along };
    Scene::of(Shape::Field(field), repeat, Vec3::Z)
        .suggest(&shared::PALETTE, Palette::starlight())
        .suggest(&shared::COLOR_BY, color_by)
        .suggest(&shared::SOFTNESS, 1.0)
}

/// Something that stands makes one slow turn, and is seen from a little above.
fn turntable(shape: Shape) -> Scene {
    Scene::of(shape, Repeat::Stands, Vec3::Y)
        .suggest(&shared::PITCH, -18.0)
        .suggest(&shared::SPIN, 1.0)
        .suggest(&shared::LOOP, Period::of_seconds(16.0))
        .suggest(&shared::STARS, 16_000.0)
}
