//! How distance changes size and sharpness.

use std::ops::{Add, Div};

use glam::Vec3;

use crate::frame::Lens;
use crate::lanes::Real;
use crate::parameter::shared::Projection;

/// The factor on the x, y and size of a point at depth z, when the eye is at z = −fov.
///
/// By similar triangles, a point that is `fov + z` from the eye lands on the screen, which is `fov` from the eye, at
/// this share of its distance from the axis. It takes one number or a vector of them.
#[inline(always)]
pub fn perspective<T: Copy + Add<Output = T> + Div<Output = T>>(fov: T, z: T) -> T {
    fov / (fov + z)
}

/// Nothing is drawn larger than this many times its size: that is where the near plane is.
pub(crate) const LARGEST_SCALE: f32 = 1024.0;

impl Lens {
    /// The z of the near plane.
    #[inline(always)]
    pub fn near(&self) -> f32 {
        if self.projection.has_an_eye() { self.fov / LARGEST_SCALE - self.fov } else { f32::MIN }
    }

    /// The z that the marks of a point have.
    pub fn z_of(&self, point: Vec3) -> f32 {
        if self.projection.is_all_round() { (point + Vec3::Z * self.fov).length() - self.fov } else { point.z }
    }

    /// The factor on x, y and size. What is behind the near plane gets that of the plane, never a negative one.
    #[inline(always)]
    pub fn scale<T: Real>(&self, z: T) -> T {
        match self.projection {
            Projection::Perspective | Projection::Equirectangular | Projection::Fisheye => {
                perspective(z.constant(self.fov), z.at_least(self.near()))
            }
            Projection::Orthographic => z.constant(1.0),
            Projection::Exponential => {
                (z * (-self.base.log2() / 100.0)).at_least(-100.0).at_most(LARGEST_SCALE.log2()).power_of_two()
            }
        }
    }

    /// The radius of the disc that a point at some scale becomes, in units. It is negative beyond the focus.
    #[inline(always)]
    pub fn blur<T: Real>(&self, scale: T) -> T {
        scale.times_plus(scale.constant(self.aperture), -self.aperture * self.scale(self.focus))
    }

    /// The z at which things have shrunk to a scale, if they ever do.
    pub fn depth_of(&self, scale: f32) -> f32 {
        match self.projection {
            _ if self.projection.has_an_eye() => self.fov / scale - self.fov,
            Projection::Exponential if self.base > 1.0 => -100.0 * scale.log(self.base),
            _ => f32::INFINITY,
        }
    }

    /// A measure that grows towards the viewer and changes evenly across a flat face on the screen.
    #[inline(always)]
    pub fn nearness<T: Real>(&self, z: T) -> T {
        if self.projection.has_an_eye() { self.scale(z) } else { -z }
    }

    /// The same for a dot or a line. Every face hides a backdrop.
    #[inline(always)]
    pub fn nearness_of_mark(&self, z: f32, is_backdrop: bool) -> f32 {
        if is_backdrop { -1e30 } else { self.nearness(z) }
    }

    /// The z at a share of the way between two marks on the screen.
    pub fn z_between(&self, from: f32, to: f32, share: f32) -> f32 {
        let nearness = self.nearness(from) * (1.0 - share) + self.nearness(to) * share;
        if self.projection.has_an_eye() { self.depth_of(nearness) } else { -nearness }
    }
}
