//! Flat artwork: a logo or some words, as outlines and as areas.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2};
use serde::{Deserialize, Serialize};

use super::fit::{Fit, Outline};
use super::geometry::{Geometry, Sample, Triangle};
use super::paint::Paint;
use super::point::bounds;
use super::points::Points;
use super::random::Random;
use super::track::Track;
use crate::parameter::shared::Style;

/// A corner turns by more than the angle with this cosine.
const CORNER: f64 = 0.9;

/// The shapes of an SVG or of some text, from [`Params::drawing`](crate::Params::drawing) or
/// [`Params::text`](crate::Params::text). A clone shares its data.
#[derive(Clone, Debug, Default)]
pub struct Drawing(pub(crate) Arc<Artwork>);

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Artwork {
    /// No two overlap, unless one lets the other through.
    pub patches: Vec<Patch>,
    /// In sRGB. There are none if it is all one shade of grey, which is then no choice of its maker's.
    pub colors: Vec<[u8; 3]>,
    /// What its reader has to tell the user.
    #[serde(skip)]
    pub notes: Vec<String>,
}

/// What shows of one fill or one stroke. y is up.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Patch {
    /// A fill's edges, or a stroke's middle. One that is closed ends with its first point.
    pub contours: Vec<Vec<DVec2>>,
    pub triangles: Vec<[DVec2; 3]>,
    pub paint: Paint,
}

/// A point, and what it is painted with.
type Painted<'a> = (DVec2, &'a Paint);

impl Drawing {
    /// Its height, as a share of its longer side.
    pub fn tallness(&self) -> f64 {
        let corners = self.0.outline().points;
        (corners[1].y - corners[0].y) / (corners[1] - corners[0]).max_element().max(1e-300)
    }
}

impl Artwork {
    pub(super) fn outline(&self) -> Outline {
        let corners = self.triangles().flat_map(|(corners, _)| corners);
        let all = self.contours().flat_map(|(contour, _)| contour).chain(corners);
        let [low, high] = bounds(all.map(|point| point.extend(0.0))).unwrap_or_default();
        let (length, area) = (self.length(), self.triangles().map(|(corners, _)| area(corners)).sum());
        Outline { line: Some((length, low.midpoint(high))), area, ..Outline::of_solid(vec![low, high]) }
    }

    pub(super) fn build(&self, sample: &Sample, fit: &Fit) -> Geometry {
        let geometry = |painted: &[Painted]| Geometry::from(self.points(painted, sample, fit));
        match sample.style {
            Style::Solid => {
                let corners = self.triangles().flat_map(|(corners, paint)| corners.map(|corner| (corner, paint)));
                let faces =
                    (0..).zip(&self.patches).flat_map(|(face, patch)| patch.triangles.iter().map(move |_| face));
                let triangle =
                    |(number, face): (u32, _)| Triangle { corners: [0, 1, 2].map(|it| 3 * number + it), face };
                Geometry {
                    triangles: (0..).zip(faces).map(triangle).collect(),
                    ..geometry(&corners.collect::<Vec<_>>())
                }
            }
            Style::Lines | Style::Nodes => {
                let (painted, edges) =
                    self.joined(self.length() / sample.count.max(1) as f64, sample.style == Style::Nodes);
                geometry(&painted).with_edges(&edges)
            }
            _ if sample.is_filled => geometry(&self.filled(sample)),
            _ => {
                let (painted, breaks) = self.dotted(sample.count);
                let track = (sample.needs_a_track() && !painted.is_empty()).then(|| Track {
                    breaks,
                    is_painted: true,
                    ..Track::default()
                });
                Geometry { track, ..geometry(&painted) }
            }
        }
    }

    /// The palette runs across it from left to right.
    fn points(&self, painted: &[Painted], sample: &Sample, fit: &Fit) -> Points {
        let place = |point: DVec2, is_fitted| fit.place(DVec3::from((point, 0.0)), is_fitted);
        let tone = |(point, _): &Painted| fit.across(*point).dot(Vec2::new(0.85, -0.15)) + 0.15;
        Points {
            tone: painted.iter().map(tone).collect(),
            color: painted.iter().filter(|_| !self.colors.is_empty()).map(|(point, paint)| paint.at(*point)).collect(),
            ..painted.iter().map(|(point, _)| place(*point, sample.is_fitted)).collect()
        }
    }

    /// So many points at equal steps along the contours, and the numbers of those that start one.
    fn dotted(&self, count: usize) -> (Vec<Painted<'_>>, Vec<u32>) {
        let (total, mut covered, mut painted, mut breaks) = (self.length(), 0.0, Vec::new(), Vec::new());
        for (contour, paint) in self.contours() {
            covered += length(contour);
            let own = ((covered / total * count as f64).round() as usize).saturating_sub(painted.len());
            breaks.extend((own > 0 && !painted.is_empty()).then_some(painted.len() as u32));
            let steps = if contour.first() == contour.last() { own } else { own.saturating_sub(1) };
            painted.extend(evenly(contour, steps.max(1)).take(own).map(|point| (point, paint)));
        }
        (painted, breaks)
    }

    /// Every corner, with points between them at about some spacing, and the edges that join them. Unless it
    /// `is_sparse`, each bend of a curve is kept as well.
    fn joined(&self, spacing: f64, is_sparse: bool) -> (Vec<Painted<'_>>, Vec<[u32; 2]>) {
        let (mut painted, mut edges) = (Vec::new(), Vec::new());
        for (contour, paint) in self.contours() {
            let (first, last) = (painted.len() as u32, contour.len() - 1);
            let way = |to: usize| (contour[to] - contour[to - 1]).normalize_or_zero();
            let mut start = 0;
            for end in (1..=last).filter(|&end| end == last || !is_sparse || way(end).dot(way(end + 1)) < CORNER) {
                let run = &contour[std::mem::replace(&mut start, end)..=end];
                let steps = (length(run) / spacing).round().max(1.0) as usize;
                painted.extend(evenly(run, steps).take(steps).map(|point| (point, paint)));
            }
            let is_closed = contour[0] == contour[last] && painted.len() as u32 > first + 2;
            painted.extend((!is_closed).then_some((contour[last], paint)));
            let end = painted.len() as u32;
            edges.extend((first + 1..end).map(|next| [next - 1, next]).chain(is_closed.then_some([end - 1, first])));
        }
        (painted, edges)
    }

    /// Each triangle gets its share of the points, at random places in it.
    fn filled(&self, sample: &Sample) -> Vec<Painted<'_>> {
        let total: f64 = self.triangles().map(|(corners, _)| area(corners)).sum();
        let (mut random, mut covered, mut painted) = (Random::new(sample.seed, sample.stream.into()), 0.0, Vec::new());
        for (corners @ [a, b, c], paint) in self.triangles() {
            covered += area(corners);
            let own = ((covered / total * sample.count as f64).round() as usize).saturating_sub(painted.len());
            painted.extend((0..own).map(|step| {
                let (out, across) = (((step as f64 + random.unit()) / own as f64).sqrt(), random.unit());
                (a.lerp(b.lerp(*c, across), out), paint)
            }));
        }
        painted
    }

    fn contours(&self) -> impl Iterator<Item = (&[DVec2], &Paint)> {
        self.patches.iter().flat_map(|patch| patch.contours.iter().map(|contour| (&contour[..], &patch.paint)))
    }

    fn triangles(&self) -> impl Iterator<Item = (&[DVec2; 3], &Paint)> {
        self.patches.iter().flat_map(|patch| patch.triangles.iter().map(|corners| (corners, &patch.paint)))
    }

    fn length(&self) -> f64 {
        self.contours().map(|(contour, _)| length(contour)).sum()
    }
}

/// The ends of some equal steps along a line.
fn evenly(line: &[DVec2], steps: usize) -> impl Iterator<Item = DVec2> {
    let (step, mut edge, mut passed) = (length(line) / steps as f64, 1, 0.0);
    (0..=steps).map(move |index| {
        let length = |edge: usize| line[edge - 1].distance(line[edge]);
        while edge + 1 < line.len() && passed + length(edge) < step * index as f64 {
            (passed, edge) = (passed + length(edge), edge + 1);
        }
        line[edge - 1].lerp(line[edge], ((step * index as f64 - passed) / length(edge).max(1e-300)).min(1.0))
    })
}

fn length(line: &[DVec2]) -> f64 {
    line.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

fn area([a, b, c]: &[DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - a).abs() / 2.0
}
