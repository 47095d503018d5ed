//! One copy of a layer, and the steps that take its points to the screen.

use fearless_simd::prelude::*;

use super::lanes::{LANES, Positions, gather};
use super::marks::Primitive;
use super::placement::Placement;
use super::projector::Projector;
use super::shade::{ShadedPoints, Shader};
use super::viewport::Viewport;
use crate::frame::{Blur, Frame, FrameLayer, Look};
use crate::scene::Geometry;

/// A tile of a field, a ring of a tunnel or a solid, as one viewport shows it.
pub(super) struct Instance<'a> {
    pub geometry: &'a Geometry,
    pub look: &'a Look,
    pub blur: Blur,
    pub placement: &'a Placement,
    pub projector: Projector,
    pub shader: Shader<'a>,
}

impl<'a> Instance<'a> {
    pub fn new(
        frame: &Frame,
        layer: &'a FrameLayer,
        placement: &'a Placement,
        viewport: Viewport,
        primitive: Primitive,
    ) -> Self {
        let (&Frame { lens, twinkle_phase, .. }, FrameLayer { geometry, look, blur, .. }) = (frame, layer);
        let projector = Projector { lens, viewport, radius: look.radius, shrinks: look.shrink };
        let shader = Shader { geometry, look, placement, primitive, fov: lens.fov, twinkle_phase };
        Self { geometry, look, blur: *blur, placement, projector, shader }
    }

    /// Some points by their indices, scrolled.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, indices: &[u32; LANES]) -> Positions<S> {
        let points = &self.geometry.points;
        let [x, y, z] = [&points.x, &points.y, &points.z];
        self.placement.scroll.apply([gather(simd, x, indices), gather(simd, y, indices), gather(simd, z, indices)])
    }

    /// Projects and shades points that have been scrolled.
    #[inline(always)]
    pub fn shade<S: Simd>(&self, positions: &Positions<S>, indices: &[u32; LANES]) -> ShadedPoints {
        self.shader.shade(self.projector.project_from(&self.placement.now, positions), positions, indices)
    }
}
