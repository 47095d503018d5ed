//! A frame as one viewport shows it, cut into chunks of work.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::backs::BackFaces;
use super::extinction::ShadowMap;
use super::instance::Instance;
use super::marks::{Marks, Primitive};
use super::placement::Placement;
use super::repeat;
use super::viewport::Viewport;
use crate::frame::{Frame, FrameLayer, Snapshot, Substance};
use crate::parallel::*;
use crate::parameter::shared::Style;
use crate::recipe::Size;
use crate::scene::Repeat;

/// The points in one chunk of work: enough to be worth a thread, and few enough for their marks to stay in its cache.
const CHUNK: usize = 16_384;

/// A frame, seen at some size and cut into chunks that can be projected in any order, on any thread.
pub(crate) struct Camera<'a> {
    pub frame: &'a Frame,
    pub viewport: Viewport,
    /// For each layer.
    pub placements: Vec<Vec<Placement>>,
    /// Those with faces come first, since faces hide the other marks.
    pub chunks: Vec<Chunk>,
    /// The dust in front of each part that has any, by the part's number.
    shadows: Vec<(usize, ShadowMap)>,
}

/// Some of one layer's points, paths or triangles, in some of its placements.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub layer: usize,
    pub primitive: Primitive,
    placements: Range<usize>,
    items: Range<usize>,
}

impl Chunk {
    /// The same work, as a chunk for each placement, with that placement's number.
    pub fn by_placement(&self) -> impl Iterator<Item = (usize, Self)> {
        self.placements.clone().map(|number| (number, Self { placements: number..number + 1, ..self.clone() }))
    }
}

impl<'a> Camera<'a> {
    pub fn new(frame: &'a Frame, size: Size) -> Self {
        Self::through(frame, Viewport::new(size, &frame.viewpoint))
    }

    pub fn through(frame: &'a Frame, viewport: Viewport) -> Self {
        Self::in_chunks(frame, viewport, CHUNK)
    }

    /// With about so many points in each.
    pub fn in_chunks(frame: &'a Frame, viewport: Viewport, points: usize) -> Self {
        let placements: Vec<_> =
            frame.layers.iter().map(|layer| repeat::place(layer, frame.tiling, &viewport)).collect();
        let mut chunks = Vec::new();
        for primitive in [Primitive::Triangles, Primitive::Paths, Primitive::Points] {
            for (layer, FrameLayer { now: Snapshot { geometry, .. }, look, trail, .. }) in
                frame.layers.iter().enumerate()
            {
                let (items, most) = match primitive {
                    Primitive::Triangles if look.style == Style::Solid => (geometry.triangles.len(), points / 4),
                    Primitive::Paths if look.style.has_lines() => (geometry.route.len(), points / 2),
                    Primitive::Points if look.style.has_dots() => {
                        (geometry.points.len(), points / trail.len().clamp(1, 64))
                    }
                    _ => continue,
                };
                for placements in split(placements[layer].len(), (most / items.max(1)).max(1)) {
                    chunks.extend(split(items, most).map(|items| Chunk {
                        layer,
                        primitive,
                        placements: placements.clone(),
                        items,
                    }));
                }
            }
        }
        let (dust, chunks): (Vec<_>, _) =
            chunks.into_iter().partition(|chunk| frame.layers[chunk.layer].look.substance == Substance::Dust);
        let mut camera = Self { frame, viewport, placements, chunks, shadows: Vec::new() };
        camera.shadows = dust.chunk_by(|a, b| a.layer == b.layer).map(|chunks| camera.shadow(chunks)).collect();
        camera
    }

    pub fn has_faces(&self) -> bool {
        self.chunks.first().is_some_and(|chunk| chunk.primitive == Primitive::Triangles)
    }

    /// From all the chunks of one layer of dust.
    fn shadow(&self, chunks: &[Chunk]) -> (usize, ShadowMap) {
        let (dust, viewport) = (&self.frame.layers[chunks[0].layer], ShadowMap::viewport(&self.viewport));
        let puffs = |chunk: &Chunk| {
            let mut marks = Marks::default();
            self.project(chunk, &viewport, &mut marks);
            ShadowMap::by_band(&viewport, &marks.dots)
        };
        let puffs: Vec<_> = chunks.par_iter().map(puffs).collect();
        let Snapshot { viewpoint, geometry, pose, depth, .. } = &dust.now;
        let (middle, half) = match dust.repeat {
            Repeat::Stands => (viewpoint.lens.z_of(dust.now.view().translation.into()), geometry.reach * pose.scale),
            _ => (depth / 2.0 - viewpoint.lens.fov, depth / 2.0),
        };
        (dust.number, ShadowMap::new(viewport, [middle - half, middle + half], &puffs))
    }

    /// Fills empty lists with a chunk's marks. The viewport is the camera's own, or a rescaled one.
    pub fn project(&self, chunk: &Chunk, viewport: &Viewport, marks: &mut Marks) {
        self.project_with(BackFaces::Kept, chunk, viewport, marks);
    }

    /// The same, less the faces that others of their solid are sure to hide.
    pub fn project_fronts(&self, chunk: &Chunk, viewport: &Viewport, marks: &mut Marks) {
        self.project_with(BackFaces::Culled, chunk, viewport, marks);
    }

    fn project_with(&self, backs: BackFaces, chunk: &Chunk, viewport: &Viewport, marks: &mut Marks) {
        let layer = &self.frame.layers[chunk.layer];
        for placement in &self.placements[chunk.layer][chunk.placements.clone()] {
            let (instance, items) =
                (Instance::new(self.frame, layer, placement, *viewport, chunk.primitive), chunk.items.clone());
            match chunk.primitive {
                Primitive::Triangles => dispatch!(Level::new(), simd => instance.faces(simd, items, backs, marks)),
                Primitive::Paths => dispatch!(Level::new(), simd => instance.lines(simd, items, marks)),
                Primitive::Points => dispatch!(Level::new(), simd => instance.dots(simd, items, marks)),
            }
        }
        if let Some((_, shadow)) = self.shadows.iter().find(|(number, _)| *number == layer.number) {
            shadow.dim(marks, viewport);
        }
    }
}

fn split(count: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(most).map(move |start| start..count.min(start + most))
}
