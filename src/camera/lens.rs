//! How distance changes size.

use std::ops::{Add, Div};

use fearless_simd::{f32x16, i32x16, prelude::*};

use crate::recipe::shared::Projection;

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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    pub projection: Projection,
    pub fov: f32,
    pub base: f32,
}

impl Lens {
    /// The z of the near plane. Only perspective has an eye to get behind.
    #[inline(always)]
    pub fn near(&self) -> f32 {
        match self.projection {
            Projection::Perspective => self.fov / LARGEST_SCALE - self.fov,
            _ => f32::MIN,
        }
    }

    /// The factor on x, y and size. What is behind the near plane gets that of the plane, never a negative one.
    pub fn scale(&self, z: f32) -> f32 {
        match self.projection {
            Projection::Perspective => perspective(self.fov, z.max(self.near())),
            Projection::Orthographic => 1.0,
            Projection::Exponential => self.base.powf(-z / 100.0).min(LARGEST_SCALE),
        }
    }

    /// [`scale`](Self::scale) for a vector of depths.
    #[inline(always)]
    pub fn scales<S: Simd>(&self, simd: S, z: f32x16<S>) -> f32x16<S> {
        match self.projection {
            Projection::Perspective => perspective(f32x16::splat(simd, self.fov), z.max(self.near())),
            Projection::Orthographic => f32x16::splat(simd, 1.0),
            Projection::Exponential => exp2((z * (-self.base.log2() / 100.0)).clamp(-100.0, LARGEST_SCALE.log2())),
        }
    }

    /// The z at which things have shrunk to a scale, if they ever do.
    pub fn depth_of(&self, scale: f32) -> f32 {
        match self.projection {
            Projection::Perspective => self.fov / scale - self.fov,
            Projection::Exponential if self.base > 1.0 => -100.0 * scale.log(self.base),
            _ => f32::INFINITY,
        }
    }

    /// A measure that grows towards the viewer and changes evenly across a flat face on the screen.
    #[inline(always)]
    pub fn nearness(&self, z: f32) -> f32 {
        match self.projection {
            Projection::Perspective => self.scale(z),
            _ => -z,
        }
    }

    /// The z at a share of the way between two marks on the screen.
    pub fn z_between(&self, from: f32, to: f32, share: f32) -> f32 {
        let nearness = self.nearness(from) * (1.0 - share) + self.nearness(to) * share;
        match self.projection {
            Projection::Perspective => self.depth_of(nearness),
            _ => -nearness,
        }
    }
}

/// 2 to a power, within 1e-7: a whole power goes into the exponent's bits, and a polynomial does the rest.
#[inline(always)]
fn exp2<S: Simd>(power: f32x16<S>) -> f32x16<S> {
    let whole = power.round_ties_even();
    let rest = power - whole;
    let mut result = f32x16::splat(power.simd, 0.001_339_086_3);
    for coefficient in [0.009_676_032, 0.055_503_57, 0.240_221_07, std::f32::consts::LN_2, 1.0] {
        result = result.mul_add(rest, coefficient);
    }
    result * ((whole.to_int::<i32x16<S>>() + 127) << 23).bitcast::<f32x16<S>>()
}
