//! Leaves out the faces of a solid that are turned away, since others hide them.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::{BVec3, Vec3};

use super::instance::{Instance, TimeSample};
use super::projector::Projected;
use crate::parameter::shared::Projection;
use crate::scene::Orientation;

/// The corners of sixteen faces.
type Corners<S> = [Projected<f32x16<S>>; 3];

/// What is done with the faces that are sure to be hidden.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BackFaces {
    Kept,
    Culled,
}

impl Instance<'_> {
    /// The sign of a back face's winding on the screen, if the solid is whole and is seen from outside.
    pub fn winding_of_backs(&self) -> Option<f32> {
        let sign = |TimeSample { snapshot, transform, projector }: &TimeSample| {
            let (geometry, lens, to_camera) = (&snapshot.geometry, projector.lens, transform.to_camera);
            let is_rigid = snapshot.stardust.is_none() && geometry.track.is_none();
            let is_flat = matches!(lens.projection, Projection::Perspective | Projection::Orthographic);
            let is_in_front = (0..8).all(|bits| {
                let sides = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
                to_camera.transform_point3(Vec3::select(sides, geometry.bounds[0], geometry.bounds[1])).z > lens.near()
            });
            let orientation = geometry.orientation.filter(|_| is_rigid && is_flat && is_in_front)?;
            let is_mirrored = to_camera.matrix3.determinant() < 0.0;
            Some(if (orientation == Orientation::Outward) == is_mirrored { 1.0 } else { -1.0 })
        };
        let now = sign(&self.now).filter(|_| self.placement.is_whole() && self.now.projector.viewport.map.is_none())?;
        self.opened.as_ref().is_none_or(|opened| sign(opened) == Some(now)).then_some(now)
    }

    /// Which faces keep a winding of some sign from all over the lens, and for as long as the shutter is open.
    #[inline(always)]
    pub fn always_wound<S: Simd>(&self, sign: f32, now: &Corners<S>, opened: Option<&Corners<S>>) -> mask32x16<S> {
        let (lens, unit) = (self.now.projector.lens, self.now.projector.viewport.unit);
        let ([a, b, c], mut slack) = (now, f32x16::splat(now[0].x.simd, 0.0));
        let edges = [[b.x - a.x, b.y - a.y], [c.x - a.x, c.y - a.y]];
        if lens.aperture > 0.0 || opened.is_some() {
            // For the two edges from the first corner: no less than their lengths, and than what those change by.
            let (mut lengths, mut changes) = ([slack; 2], [slack; 2]);
            for (edge, [x, y]) in edges.into_iter().enumerate() {
                lengths[edge] = x.abs() + y.abs();
                changes[edge] = (lens.scale(now[edge + 1].z) - lens.scale(a.z)).abs() * (lens.aperture * unit);
                if let Some(was) = opened {
                    changes[edge] += (was[edge + 1].x - was[0].x - x).abs() + (was[edge + 1].y - was[0].y - y).abs();
                }
            }
            slack = changes[0].mul_add(lengths[1] + changes[1], changes[1] * lengths[0]);
        }
        ((edges[0][0] * edges[1][1] - edges[0][1] * edges[1][0]) * sign).simd_gt(slack)
    }
}

#[cfg(test)]
mod tests {
    use crate::camera::{Camera, Marks};
    use crate::{Library, Recipe, Size};

    /// The share of a supershape's faces that are drawn.
    fn share_kept([name, value]: [&str; 2]) -> f64 {
        let recipe = Recipe::new("supershape").with("style", "solid").with("count", "4000").with(name, value);
        let frame = Library::default().play(&recipe).unwrap().frame(1.0).unwrap();
        let (camera, mut all, mut kept) = (Camera::new(&frame, Size::default()), Marks::default(), Marks::default());
        for chunk in &camera.chunks {
            camera.project(chunk, &camera.viewport, &mut all);
            camera.project_fronts(chunk, &camera.viewport, &mut kept);
        }
        kept.faces.len() as f64 / all.faces.len() as f64
    }

    #[test]
    fn only_a_whole_solid_that_is_seen_from_outside_loses_its_backs() {
        for whole in [["aperture", "0"], ["aperture", "9"], ["projection", "orthographic"]] {
            assert!((0.3..0.6).contains(&share_kept(whole)), "{whole:?}: {}", share_kept(whole));
        }
        for other in [["scale", "9"], ["turbulence", "20"], ["projection", "exponential"]] {
            assert_eq!(share_kept(other), 1.0, "{other:?}");
        }
    }
}
