//! Leaves out the points that cannot be seen, before they are shaded.

use std::ops::Range;

use fearless_simd::{mask32x16, prelude::*, u32x16};

use super::instance::Instance;
use super::lanes::{LANES, Positions, dot, load};
use super::marks::FRINGE;
use super::projector::Projected;

/// Points that are culled together, so that those in view can be shaded in full vectors.
pub(super) const BLOCK: usize = 1024;

impl Instance<'_> {
    /// Which scrolled points are between the field's ends.
    #[inline(always)]
    pub fn in_field<S: Simd>(&self, simd: S, positions: &Positions<S>) -> mask32x16<S> {
        let depth = dot(self.placement.depth_row, positions);
        if self.placement.fade.is_some() {
            depth.simd_gt(0.0) & depth.simd_lt(1.0)
        } else {
            mask32x16::splat(simd, true)
        }
    }

    /// Scrolls some points, packs those that may be in view, and counts them.
    #[inline(always)]
    pub fn cull<S: Simd>(
        &self,
        simd: S,
        range: Range<usize>,
        kept: &mut [[f32; BLOCK + LANES]; 3],
        kept_indices: &mut [u32; BLOCK + LANES],
    ) -> usize {
        let points = &self.geometry.points;
        let [x, y, z] = [&points.x, &points.y, &points.z].map(|values| &values[range.clone()]);
        let largest = self.look.largest(self.geometry);
        let (size, near) = (self.projector.viewport.size.as_vec2(), self.projector.lens.near());
        let opened = (self.blur.shutter > 0.0).then_some(&self.placement.opened);

        let mut count = 0;
        let mut index = u32x16::from_fn(simd, |lane| (range.start + lane) as u32);
        for first in (0..x.len()).step_by(LANES) {
            let positions = self.placement.scroll.apply([
                load(simd, &x[first..]),
                load(simd, &y[first..]),
                load(simd, &z[first..]),
            ]);
            let head = self.projector.project_from(&self.placement.now, &positions);
            let reach = head.radius.mul_add(largest, FRINGE);
            let (mut left, mut right, mut top, mut bottom) = (head.x, head.x, head.y, head.y);
            for earlier in self.placement.trail.iter().chain(opened) {
                let Projected { x, y, .. } = self.projector.project_from(earlier, &positions);
                (left, right, top, bottom) = (left.min(x), right.max(x), top.min(y), bottom.max(y));
            }
            let outside = (left - size.x).max(-right).max((top - size.y).max(-bottom));
            let visible: mask32x16<S> = outside.simd_lt(reach)
                & head.z.simd_gt(near)
                & self.in_field(simd, &positions)
                & index.simd_lt(range.end as u32);

            for (kept, position) in kept.iter_mut().zip(positions) {
                position.compress(visible).store_slice(&mut kept[count..count + LANES]);
            }
            index.compress(visible).store_slice(&mut kept_indices[count..count + LANES]);
            count += visible.to_bitmask().count_ones() as usize;
            index += LANES as u32;
        }
        kept_indices[count..count + LANES].fill(0);
        count
    }
}
