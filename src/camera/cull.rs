//! Leaves out the points that cannot be seen, before they are shaded.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{mask32x16, prelude::*, u32x16};
use glam::{BVec3, Vec2, Vec3, Vec4};

use super::instance::{Instance, TimeSample};
use super::marks::FRINGE;
use super::projector::{Projected, Projector};
use super::shade::own_age;
use crate::lanes::{Bounded, LANES, Positions, load, pack, transform};
use crate::parameter::shared::Projection;

/// Points that are culled together, so that those in view can be shaded in full vectors.
pub(super) const BLOCK: usize = 1024;

impl Instance<'_> {
    /// Whether it is a tile that lies wholly beyond one edge of the frame. It must be [plain](Self::is_plain).
    pub fn is_out_of_view(&self) -> bool {
        let sides = |at: &TimeSample| {
            let Projector { lens, viewport, radius, spread, .. } = at.projector;
            // A mark's reach has a part that shrinks with distance and a part that does not. This is more than either.
            let reach = radius * self.largest * spread + 1.1 * lens.aperture * lens.scale(lens.focus).max(1.0);
            let [low, high] = viewport.corners();
            let slopes = (Vec4::from((-low, high)) + reach + (FRINGE + viewport.margin) / viewport.unit) / lens.fov;
            let slack = reach + at.snapshot.farthest_stray() * (1.0 + slopes.abs());
            (0..8).fold(0b1111, |sides, bits| {
                let corner = Vec3::from(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0));
                let Vec3 { x, y, z } = at.transform.to_camera.transform_point3(corner);
                sides & Vec4::from((-Vec2::new(x, y), Vec2::new(x, y))).cmpgt(slopes * (lens.fov + z) + slack).bitmask()
            })
        };
        self.placement.scroll.wrap == Vec3::ONE && self.samples().fold(0b1111, |all, at| all & sides(at)) != 0
    }

    /// Which scrolled points are between the field's ends.
    #[inline(always)]
    pub fn in_field<S: Simd>(&self, simd: S, positions: &Positions<S>) -> mask32x16<S> {
        let depth = self.placement.depth(positions);
        if self.placement.fade.is_some() {
            depth.simd_gt(0.0) & depth.simd_lt(1.0)
        } else {
            mask32x16::splat(simd, true)
        }
    }

    /// Whether its points keep their places in a geometry, and are seen in plain perspective.
    pub fn is_plain(&self) -> bool {
        let is_plain = |at: &TimeSample| {
            at.projector.lens.projection == Projection::Perspective
                && Arc::ptr_eq(&at.snapshot.geometry, &self.now.snapshot.geometry)
        };
        self.geometry.track.is_none() && self.samples().all(is_plain)
    }

    fn samples(&self) -> impl Iterator<Item = &TimeSample<'_>> {
        self.trail.iter().chain(&self.opened).chain([&self.now])
    }

    /// Scrolls some points, packs those that may be in view, and counts them. It is compiled apart for those that
    /// are plain, which leaves a loop with no calls in it.
    #[inline(always)]
    pub fn cull<S: Simd, const IS_PLAIN: bool>(
        &self,
        simd: S,
        range: Range<usize>,
        kept: &mut [[f32; BLOCK + LANES]; 3],
        kept_indices: &mut [u32; BLOCK + LANES],
    ) -> usize {
        let points = &self.geometry.points;
        let [x, y, z] = [&points.x, &points.y, &points.z].map(|values| &values[range.clone()]);
        let (now, scroll, to_camera) =
            (self.now.projector.known::<IS_PLAIN>(), self.placement.scroll, self.now.transform.to_camera);
        let (size, near, strays) = (now.viewport.size.as_vec2(), now.lens.near(), self.now.snapshot.farthest_stray());
        let is_round = now.viewport.map.is_some();
        // A chart is up to twice as fine at its edge.
        let pixels = now.viewport.unit * if is_round { 2.0 } else { 1.0 };

        let mut count = 0;
        let mut index = u32x16::from_fn(simd, |lane| (range.start + lane) as u32);
        for first in (0..x.len()).step_by(LANES) {
            let indices = index.min(range.end as u32 - 1).to_array();
            let flowing = self
                .geometry
                .track
                .as_ref()
                .filter(|_| !IS_PLAIN)
                .and_then(|_| self.now.snapshot.on_track(simd, self.now.snapshot, &indices));
            let positions = scroll.apply(match flowing {
                Some(positions) => positions,
                None => [load(simd, &x[first..]), load(simd, &y[first..]), load(simd, &z[first..])],
            });
            let [x, y, z] = transform(&to_camera, &positions);
            // Stardust is left for those that are kept. A point comes nearest to the view by straying away and inwards.
            let head = now.project([x, y, if is_round { z } else { z + strays }]);
            let z = if is_round { head.z - strays } else { z };
            let mut reach = now.reach(head.radius * self.largest, z);
            if strays > 0.0 {
                reach = now.lens.scale(z).mul_add(strays * pixels, reach);
            }
            let (mut left, mut right, mut top, mut bottom) = (head.x, head.x, head.y, head.y);
            for earlier in self.trail.iter().chain(&self.opened) {
                let scrolled = if IS_PLAIN { positions } else { self.scrolled(earlier, &positions, &indices) };
                let Projected { x, y, .. } =
                    earlier.projector.known::<IS_PLAIN>().project(transform(&earlier.transform.to_camera, &scrolled));
                (left, right, top, bottom) = (left.at_most(x), right.at_least(x), top.at_most(y), bottom.at_least(y));
            }
            let outside = (left - size.x).at_least(-right).at_least((top - size.y).at_least(-bottom));
            let mut visible: mask32x16<S> = outside.simd_lt(reach + now.viewport.margin)
                & head.z.simd_gt(near)
                & self.in_field(simd, &positions)
                & index.simd_lt(range.end as u32);
            if let Some(age) = self.placement.age {
                let bits = match IS_PLAIN {
                    true => self.shader.bits(&positions, index),
                    false => self.shader.group(positions, &indices).bits,
                };
                let age = own_age(age, bits);
                visible &= age.simd_gt(0.0) & age.simd_lt(1.0);
            }

            let ([x, y, z], [kept_x, kept_y, kept_z]) = (positions, &mut *kept);
            pack(x, visible, &mut kept_x[count..]);
            pack(y, visible, &mut kept_y[count..]);
            pack(z, visible, &mut kept_z[count..]);
            pack(index.bitcast(), visible, bytemuck::cast_slice_mut(&mut kept_indices[count..]));
            count += visible.to_bitmask().count_ones() as usize;
            index += LANES as u32;
        }
        kept_indices[count..count + LANES].fill(0);
        count
    }
}
