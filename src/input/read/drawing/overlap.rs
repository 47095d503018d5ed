//! Leaves what shows of each graphic. Light adds up, so a graphic cannot hide another by being drawn over it.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::clip::FloatClip;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::string::clip::ClipRule;

use super::shapes::{Graphic, Line, MultiPolygon, bounds};
use crate::error::{Error, Result};
use crate::limits;
use crate::parallel::*;
use crate::scene::{Artwork, Patch};

/// A graphic is a shadow or a sheen, and is left out, below the first share of the greatest opacity. Above the second it
/// hides what is under it.
const FAINT: f32 = 0.3;
const OPAQUE: f32 = 0.7;
/// The fewest shapes that are taken from another in one pass.
const BATCH: usize = 8;

pub(super) fn artwork(mut graphics: Vec<Graphic>) -> Result<Artwork> {
    let greatest = graphics.iter().map(|graphic| graphic.opacity).fold(0.0, f32::max);
    graphics.retain(|graphic| graphic.opacity > FAINT * greatest);
    let graphics = merged(graphics);
    let boxes: Vec<_> = graphics.iter().map(|graphic| bounds(&graphic.region)).collect();
    let sizes: Vec<_> = graphics.iter().map(|graphic| corners(&graphic.region)).collect();
    let above = |place: usize| {
        let ([low, high], boxes, graphics) = (boxes[place], &boxes, &graphics);
        (place + 1..graphics.len()).filter(move |&other| {
            boxes[other][0].cmple(high).all()
                && boxes[other][1].cmpge(low).all()
                && graphics[other].opacity > OPAQUE * greatest
        })
    };
    let work: usize =
        (0..graphics.len()).into_par_iter().map(|place| above(place).map(|other| sizes[other]).sum::<usize>()).sum();
    if work > limits::DRAWING_OVERLAPS {
        return Err(Error::usage("too many of its shapes lie over each other; merge or simplify them"));
    }
    let patch =
        |place: usize| showing(&graphics[place], &above(place).map(|other| &graphics[other]).collect::<Vec<_>>());
    let patches: Vec<_> =
        (0..graphics.len()).into_par_iter().map(patch).filter(|it| !it.triangles.is_empty()).collect();

    let stops = patches.iter().flat_map(|patch| &patch.paint.stops);
    let mut colors: Vec<_> = stops.map(|(_, color)| color.as_u8vec3().to_array()).collect();
    colors.dedup();
    let levels = || colors.as_flattened().iter().copied();
    if levels().max().zip(levels().min()).is_some_and(|(most, least)| most - least < 40) {
        colors.clear();
    }
    Ok(Artwork { patches, colors, notes: Vec::new() })
}

/// Fills of one paint that follow each other are one shape to the eye.
fn merged(graphics: Vec<Graphic>) -> Vec<Graphic> {
    let mut merged = Vec::<Graphic>::new();
    for graphic in graphics {
        match merged.last_mut().filter(|last| last.middle.is_none() && graphic.middle.is_none()) {
            Some(last) if last.paint == graphic.paint && last.opacity == graphic.opacity => {
                last.region.extend(graphic.region)
            }
            _ => merged.push(graphic),
        }
    }
    merged
        .par_iter_mut()
        .filter(|graphic| graphic.region.len() > 1)
        .for_each(|graphic| graphic.region = graphic.region.simplify_shape(FillRule::NonZero));
    merged
}

/// What lies above is taken away a few shapes at a time, since all of them at once would cross each other in as many
/// places as the square of their number.
fn showing(graphic: &Graphic, mut above: &[&Graphic]) -> Patch {
    let closed = |edge: &Line| edge.iter().chain(&edge[..1]).copied().collect();
    let mut lines = graphic.middle.clone().unwrap_or_else(|| graphic.region.iter().flatten().map(closed).collect());
    let mut rest = graphic.region.clone();
    while !above.is_empty() && !rest.is_empty() {
        // Each pass goes over all that is left, so it takes at least as many corners.
        let mut wanted = corners(&rest);
        let enough = above.iter().take_while(|other| {
            wanted = wanted.saturating_sub(corners(&other.region));
            wanted > 0
        });
        let batch;
        (batch, above) = above.split_at((enough.count() + 1).max(BATCH).min(above.len()));
        let regions = |is_wanted: &dyn Fn(&Graphic) -> bool| -> MultiPolygon {
            batch.iter().filter(|other| is_wanted(other)).flat_map(|other| other.region.iter().cloned()).collect()
        };
        // Strokes of one paint cross without a gap.
        let cutting =
            regions(&|other| graphic.middle.is_none() || other.middle.is_none() || other.paint != graphic.paint);
        if !cutting.is_empty() && !lines.is_empty() {
            lines = lines.clip_by(&cutting, FillRule::NonZero, ClipRule { invert: true, boundary_included: false });
        }
        rest = rest.overlay(&regions(&|_| true), OverlayRule::Difference, FillRule::NonZero);
    }
    Patch {
        contours: lines.into_iter().map(|line| line.into_iter().map(DVec2::from).collect()).collect(),
        triangles: rest.iter().flat_map(|polygon| triangles(polygon)).collect(),
        paint: graphic.paint.clone(),
    }
}

fn corners(region: &MultiPolygon) -> usize {
    region.iter().flatten().map(Vec::len).sum()
}

fn triangles(polygon: &[Line]) -> Vec<[DVec2; 3]> {
    let (corners, mut ears) = (polygon.concat(), Vec::<usize>::new());
    let ends = polygon.iter().scan(0, |end, edge| {
        *end += edge.len();
        Some(*end)
    });
    earcut::Earcut::new().earcut(corners.iter().copied(), &ends.take(polygon.len() - 1).collect::<Vec<_>>(), &mut ears);
    ears.as_chunks().0.iter().map(|ear: &[usize; 3]| ear.map(|corner| corners[corner].into())).collect()
}
