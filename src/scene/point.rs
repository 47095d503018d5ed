//! The ways to write a point, and formulas that several sketches share.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};

/// A point in the plane or in space: a tuple, an array or a vector of two or three numbers.
pub trait Point {
    /// The point in space. One in the plane has z = 0.
    fn position(self) -> DVec3;
}

macro_rules! points {
    ($($flat:ty, $solid:ty;)+) => {$(
        impl Point for $flat {
            fn position(self) -> DVec3 {
                DVec2::from(self).extend(0.0)
            }
        }

        impl Point for $solid {
            fn position(self) -> DVec3 {
                self.into()
            }
        }
    )+};
}

points! {
    (f64, f64), (f64, f64, f64);
    [f64; 2], [f64; 3];
    DVec2, DVec3;
    glam::Vec2, glam::Vec3;
}

/// The point at a distance from the origin, and at an angle in radians from the x axis towards y.
pub fn polar(radius: f64, angle: f64) -> DVec2 {
    radius * DVec2::from_angle(angle)
}

/// The nth of some points that cover the square from −1 to 1 evenly, with y rising. They are a Fibonacci lattice, which
/// stays even however it is stretched.
pub fn evenly(n: usize, count: usize) -> DVec2 {
    DVec2::new((n as f64 * 0.618_033_988_749_895).fract(), (n as f64 + 0.5) / count as f64) * 2.0 - 1.0
}

/// The point that three wheels draw, of radii 1, ½ and ⅓, each riding on the last and turning at its own rate.
pub fn wheels([a, b, c]: [f64; 3], t: f64) -> DVec2 {
    polar(1.0, a * t) + polar(1.0 / 2.0, b * t) + polar(1.0 / 3.0, FRAC_PI_2 - c * t)
}

/// Gielis's superformula: the radius at an angle of a shape with `m` lobes, which the three powers pinch or swell.
pub fn superformula(m: f64, [n1, n2, n3]: [f64; 3], angle: f64) -> f64 {
    let (sin, cos) = (m * angle / 4.0).sin_cos();
    (cos.abs().powf(n2) + sin.abs().powf(n3)).powf(-1.0 / n1)
}

/// The lowest and the highest corner of the box around some points, if there are any.
pub(super) fn bounds(points: impl IntoIterator<Item = DVec3>) -> Option<[DVec3; 2]> {
    points.into_iter().map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}
