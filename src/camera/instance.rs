//! One copy of a layer, and the steps that take its points to the screen.

use std::sync::Arc;

use fearless_simd::{f32x16, prelude::*};
use glam::Vec2;

use super::marks::{LONGEST_RAY, Primitive};
use super::placement::{Placement, Transform};
use super::projector::{Projected, Projector};
use super::shade::{PointGroup, ShadedPoints, Shader};
use super::viewport::Viewport;
use crate::frame::{Frame, FrameLayer, Look, Snapshot};
use crate::lanes::{LANES, Positions, gather, transform};
use crate::scene::Geometry;

/// A tile of a field, a ring of a tunnel or a solid, as one viewport shows it.
pub(super) struct Instance<'a> {
    pub geometry: &'a Geometry,
    pub look: &'a Look,
    pub placement: &'a Placement,
    pub now: TimeSample<'a>,
    pub opened: Option<TimeSample<'a>>,
    pub trail: Vec<TimeSample<'a>>,
    pub shader: Shader<'a>,
    /// The largest factor on the reach of an ordinary dot.
    pub largest: f32,
}

/// The same copy at one of its layer's snapshots.
pub(super) struct TimeSample<'a> {
    pub snapshot: &'a Snapshot,
    pub transform: &'a Transform,
    pub projector: Projector,
}

impl<'a> Instance<'a> {
    pub fn new(
        frame: &Frame,
        layer: &'a FrameLayer,
        placement: &'a Placement,
        viewport: Viewport,
        primitive: Primitive,
    ) -> Self {
        let (look, geometry) = (&layer.look, &*layer.now.geometry);
        let spread = look.spread();
        let sample = |(snapshot, transform): (&'a Snapshot, &'a Transform)| {
            let (lens, moved) = (layer.lens_at(snapshot), snapshot.viewpoint.center - frame.viewpoint.center);
            let viewport =
                Viewport { centre: viewport.centre + moved * Vec2::new(1.0, -1.0) * viewport.unit, ..viewport };
            let projector = Projector { lens, viewport, radius: look.radius, shrinks: look.shrink, spread };
            TimeSample { snapshot, transform, projector }
        };
        let has_rays = frame.compositing.spikes > 0.0 && !look.substance.is_puffs();
        Self {
            geometry,
            look,
            placement,
            now: sample((&layer.now, &placement.now)),
            opened: layer.opened.as_ref().zip(placement.opened.as_ref()).map(sample),
            trail: layer.trail.iter().zip(&placement.trail).map(sample).collect(),
            shader: Shader { geometry, look, placement, primitive, now: &layer.now },
            largest: look.largest(geometry) * if has_rays { LONGEST_RAY / spread } else { 1.0 },
        }
    }

    /// Some points by their indices, scrolled.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn gather<S: Simd>(&self, simd: S, indices: &[u32; LANES]) -> PointGroup<S> {
        self.shader.group(self.placement.scroll.apply(self.unscrolled(simd, &self.now, indices)), indices)
    }

    /// Where some points are in the camera's space.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn in_camera<S: Simd>(&self, at: &TimeSample, group: &PointGroup<S>) -> Positions<S> {
        let (scrolled, Snapshot { stardust, viewpoint, .. }) =
            (self.scrolled(at, &group.scrolled, &group.indices), at.snapshot);
        let [x, y, z] = transform(&at.transform.to_camera, &scrolled);
        if stardust.is_none() {
            return [x, y, z];
        }
        let places = transform(&at.transform.to_noise, &scrolled);
        let offsets = stardust.offsets(&places, group.bits, self.look.salt, viewpoint.slow_phase);
        let offsets = transform(&at.transform.turn, &offsets);
        let moved = [x + offsets[0], y + offsets[1], z + offsets[2]];
        if stardust.disperse > 0.0 {
            at.snapshot.dispersed(at.transform, moved, &places, group.bits, self.look.salt)
        } else {
            moved
        }
    }

    #[inline(always)]
    pub fn project<S: Simd>(&self, at: &TimeSample, group: &PointGroup<S>) -> Projected<f32x16<S>> {
        at.projector.project(self.in_camera(at, group))
    }

    #[inline(always)]
    pub fn shade<S: Simd>(&self, group: &PointGroup<S>) -> ShadedPoints {
        self.shader.shade(self.project(&self.now, group), group)
    }

    /// Points that are scrolled as they are now, taken back along their flow or their morph.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn scrolled<S: Simd>(&self, at: &TimeSample, now: &Positions<S>, indices: &[u32; LANES]) -> Positions<S> {
        let (then, present, mut scrolled) = (at.snapshot, self.now.snapshot, *now);
        if then.flow != present.flow || !Arc::ptr_eq(&then.geometry, &present.geometry) {
            let (from, to) =
                (self.unscrolled(now[0].simd, &self.now, indices), self.unscrolled(now[0].simd, at, indices));
            for axis in 0..3 {
                scrolled[axis] = (to[axis] - from[axis]).mul_add(self.placement.scroll.stretch[axis], now[axis]);
            }
        }
        scrolled
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn unscrolled<S: Simd>(&self, simd: S, at: &TimeSample, indices: &[u32; LANES]) -> Positions<S> {
        let Geometry { points, track, .. } = &*at.snapshot.geometry;
        match track.as_ref().and_then(|_| at.snapshot.on_track(simd, self.now.snapshot, indices)) {
            Some(positions) => positions,
            None => {
                [gather(simd, &points.x, indices), gather(simd, &points.y, indices), gather(simd, &points.z, indices)]
            }
        }
    }
}
