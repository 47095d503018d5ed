//! Paths to strokes that meet without a gap or a bead.

use std::ops::Range;

use fearless_simd::Simd;
use glam::Vec2;

use super::instance::Instance;
use super::lanes::{LANES, lanes};
use super::marks::{Cut, Dot, FRINGE, Marks, NODE};
use super::projector::Projected;
use crate::parameter::shared::{ColorBy, Style};
use crate::scene::End;

/// Edges are merged into strokes of at most this many pixels, so that the colour can follow theirs.
const LONGEST: f32 = 24.0;

impl Instance<'_> {
    /// Adds the paths that start in a part of the route.
    #[inline(always)]
    pub(super) fn lines<S: Simd>(&self, simd: S, part: Range<usize>, marks: &mut Marks) {
        let [from, to] =
            [part.start, part.end].map(|stop| self.geometry.paths.partition_point(|path| path.stops.start < stop));
        let paths = &self.geometry.paths[from..to];
        let Some((first, last)) = paths.first().zip(paths.last()) else { return };
        let (route, offset) = (&self.geometry.route[first.stops.start..last.stops.end], first.stops.start);

        let mut stops = Vec::with_capacity(route.len());
        for indices in route.chunks(LANES) {
            let (count, indices) = (indices.len(), lanes(indices.iter().copied()));
            self.shader.extend(&mut stops, &self.shade(&self.gather(simd, &indices), &indices), count);
        }
        for path in paths {
            self.path(&mut stops[path.stops.start - offset..path.stops.end - offset], path.ends, marks);
        }
    }

    #[inline(always)]
    fn path(&self, stops: &mut [Dot], ends: [End; 2], marks: &mut Marks) {
        let [before, after] = ends.map(|end| usize::from(end == End::Continued));
        let count = self.simplify(stops, 2 * before, 2 * after);
        let stops = &stops[..count];
        for index in before..count - 1 - after {
            let (from, to) = (&stops[index], &stops[index + 1]);
            if from.z.max(to.z) <= self.projector.lens.near() || from.color.w + to.color.w <= 0.0 {
                continue;
            }
            let (from, to) = (self.projector.in_front(to, from), self.projector.in_front(from, to));
            let reach = from.radius.max(to.radius) + FRINGE;
            if self.projector.viewport.touches(from.at.min(to.at) - reach, from.at.max(to.at) + reach) {
                let (way, length) = (to.at - from.at).normalize_and_length();
                let cuts = [
                    self.cut(&from, way, length, stops.get(index.wrapping_sub(1)), ends[0]),
                    self.cut(&to, -way, length, stops.get(index + 2), ends[1]),
                ];
                self.projector.clip_stroke([from, to], cuts, marks);
            }
        }
    }

    /// Packs together the stops that show, and counts them. The first and last few edges stay as they are, since
    /// another path is cut to fit them.
    #[inline(always)]
    fn simplify(&self, stops: &mut [Dot], fixed_first: usize, fixed_last: usize) -> usize {
        let look = self.look;
        let is_speckled = look.variety + look.twinkle > 0.0 || matches!(look.color_by, ColorBy::Random | ColorBy::File);
        if is_speckled || look.style == Style::Nodes || !self.geometry.points.size.is_empty() {
            return stops.len();
        }
        let (near, last) = (self.projector.lens.near(), stops.len() - 1);
        let (mut count, mut anchor, mut swept) = (1, stops[0].at, 0.0);
        for index in 1..last {
            // The area that the chord from the anchor has swept, over its length, bounds how far the path has strayed.
            let (so_far, chord) = (stops[index].at - anchor, stops[index + 1].at - anchor);
            swept += so_far.perp_dot(chord).abs();
            let span = chord.length_squared();
            let is_close = swept * swept <= self.projector.viewport.tolerance.powi(2) * span
                && span <= LONGEST * LONGEST
                && span >= so_far.length_squared();
            let is_fixed =
                index <= fixed_first || index + fixed_last >= last || stops[index].z.min(stops[index + 1].z) <= near;
            if is_fixed || !is_close {
                (anchor, swept) = (stops[index].at, 0.0);
                stops[count] = stops[index];
                count += 1;
            }
        }
        stops[count] = stops[last];
        count + 1
    }

    /// From the end of a stroke towards a neighbouring point, as far as their widths may overlap.
    fn arm(&self, end: &Dot, point: u32) -> Vec2 {
        let position = self.placement.now.transform_point3(self.geometry.points.at(point));
        let Projected { x, y, z, .. } = self.projector.project(position.to_array());
        (self.projector.in_front(end, &Dot { at: Vec2::new(x, y), z, ..*end }).at - end.at)
            .clamp_length_max(6.0 * end.radius)
    }

    /// How a stroke stops at one of its ends, where the path goes on to `next` or else ends in some way.
    #[inline(always)]
    fn cut(&self, end: &Dot, inward: Vec2, length: f32, next: Option<&Dot>, ending: End) -> Cut {
        let next = match (next, ending) {
            // Where the line's sides leave the node.
            _ if self.look.style == Style::Nodes => {
                return Cut::inset(inward, end.radius * (NODE * NODE - 1.0).sqrt() - 0.5);
            }
            (Some(next), _) => self.projector.in_front(end, next),
            // A thin line need only stop short.
            (None, End::Abutting(_)) if end.radius < 1.0 => return Cut::inset(inward, end.radius),
            (None, End::Abutting(through)) => {
                return Cut { arms: through.map(|point| self.arm(end, point)), ..Cut::square(inward) };
            }
            (None, _) => return Cut::ROUND,
        };
        let (outward, next_length) = (next.at - end.at).normalize_and_length();
        // Both strokes are cut along the line that halves their angle, unless the turn is so sharp that the cut
        // would run past the shorter one's far end.
        let (normal, opening) = (inward - outward).normalize_and_length();
        let run = end.radius * (4.0 - opening * opening).max(0.0).sqrt();
        let is_hairpin = run >= opening * length.min(next_length).max(end.radius);
        Cut::square(if is_hairpin || next_length == 0.0 { inward } else { normal })
    }
}
