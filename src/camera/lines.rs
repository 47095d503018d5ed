//! Paths to strokes that meet without a gap or a bead.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{Vec2, Vec4};

use super::instance::Instance;
use super::marks::{Cut, Dot, Marks, NODE, Stroke};
use crate::lanes::{LANES, lanes};
use crate::parameter::shared::{ColorBy, Style};
use crate::scene::{End, Polyline};

/// Edges are merged into strokes of at most this many pixels, so that the colour can follow theirs.
const LONGEST: f32 = 24.0;
/// The same where each stop has a colour of its own. So close together, a lens shows only their mean.
const LONGEST_SPECKLED: f32 = 0.25;

/// How far the light of a path's dropped stops has been given to those that are kept.
struct Merged {
    /// The first that it has not come to, and how many stops' worth of light the last kept one has.
    next: usize,
    stops: f32,
}

impl Merged {
    /// Gives the light of those before `end` to that one and to the last that was kept, and more of it to the nearer.
    #[inline(always)]
    fn share_light(&mut self, stops: &mut [Dot], kept: usize, end: usize) {
        let (dropped, mut early, mut late) = (&stops[self.next..end], Vec4::ZERO, Vec4::ZERO);
        let (half, step) = (dropped.len() as f32 / 2.0, 1.0 / (dropped.len() + 1) as f32);
        for (number, stop) in (1..).zip(dropped) {
            let share = number as f32 * step;
            (early, late) = (early + stop.color * (1.0 - share), late + stop.color * share);
        }
        if half > 0.0 {
            stops[kept].color = (stops[kept].color * self.stops + early) / (self.stops + half);
            stops[end].color = (stops[end].color + late) / (1.0 + half);
        }
        *self = Self { next: end + 1, stops: 1.0 + half };
    }
}

impl Instance<'_> {
    /// Adds the paths that start in a part of the route.
    #[inline(always)]
    pub(super) fn lines<S: Simd>(&self, simd: S, part: Range<usize>, marks: &mut Marks) {
        let [from, to] =
            [part.start, part.end].map(|stop| self.geometry.paths.partition_point(|path| path.stops.start < stop));
        let paths = &self.geometry.paths[from..to];
        let Some((first, last)) = paths.first().zip(paths.last()) else { return };
        let (route, offset) = (&self.geometry.route[first.stops.start..last.stops.end], first.stops.start);

        // From each stop to where it was when the shutter opened. There are none if it is not open.
        let (mut stops, mut motions) = (Vec::with_capacity(route.len() + LANES), Vec::new());
        for indices in route.chunks(LANES) {
            let (count, group) = (indices.len(), self.gather(simd, &lanes(indices.iter().copied())));
            self.shader.extend(&mut stops, &self.shade(&group), count);
            if let Some(opened) = &self.opened {
                let opened = self.project(opened, &group);
                let stops = stops[stops.len() - count..].iter().enumerate();
                motions.extend(
                    stops.map(|(lane, stop)| self.now.projector.motion(stop, &opened.dot(lane, 0.0, Vec4::ZERO))),
                );
            }
        }
        for path in paths {
            let part = path.stops.start - offset..path.stops.end - offset;
            if let Some((kept, ends)) = self.trim(&mut stops[part.clone()], path) {
                let part = part.start + kept.start..part.start + kept.end;
                self.path(simd, &mut stops[part.clone()], motions.get_mut(part).unwrap_or_default(), ends, marks);
            }
        }
    }

    /// Which of a path's stops are drawn, and how it ends there. The outermost are moved to where it is cut.
    #[inline(always)]
    fn trim(&self, stops: &mut [Dot], path: &Polyline) -> Option<(Range<usize>, [End; 2])> {
        let (mut kept, mut ends) = (0..stops.len(), path.ends);
        let Some(along) = self.geometry.route_along.get(path.stops.clone()) else { return Some((kept, ends)) };
        let [start, end] = self.now.snapshot.trim;
        let (first, last) = (along[0], along[along.len() - 1]);
        if start.max(first) >= end.min(last) {
            return None;
        }
        let cut = |next: usize, share: f32| {
            let share = (share - along[next - 1]) / (along[next] - along[next - 1]);
            self.now.projector.between(&stops[next - 1], &stops[next], share)
        };
        // A closed line that is drawn in part has two ends.
        let is_open = |share: f32| [start, end] != [0.0, 1.0] && (first..=last).contains(&share);
        let from =
            is_open(start).then(|| along.partition_point(|it| *it <= start)).map(|next| (next - 1, cut(next, start)));
        let to = is_open(end).then(|| along.partition_point(|it| *it < end)).map(|next| (next, cut(next, end)));
        if let Some((stop, dot)) = from {
            (kept.start, stops[stop], ends[0]) = (stop, dot, End::Free);
        }
        if let Some((stop, dot)) = to {
            (kept.end, stops[stop], ends[1]) = (stop + 1, dot, End::Free);
        }
        Some((kept, ends))
    }

    #[inline(always)]
    fn path<S: Simd>(&self, simd: S, stops: &mut [Dot], motions: &mut [Vec2], ends: [End; 2], marks: &mut Marks) {
        let [before, after] = ends.map(|end| usize::from(end == End::Continued));
        let count = self.simplify(stops, motions, 2 * before, 2 * after);
        let stops = &stops[..count];
        for index in before..count - 1 - after {
            let (from, to) = (&stops[index], &stops[index + 1]);
            if from.z.max(to.z) <= self.now.projector.lens.near() || from.color.w + to.color.w <= 0.0 {
                continue;
            }
            let (from, to) = (self.now.projector.in_front(to, from), self.now.projector.in_front(from, to));
            let motion = motions.get(index..index + 2).map_or([Vec2::ZERO; 2], |both| [both[0], both[1]]);
            let reach = self.now.projector.reach_of(&from, motion[0]).max(self.now.projector.reach_of(&to, motion[1]));
            let viewport = &self.now.projector.viewport;
            if viewport.map.is_some() || viewport.touches(from.at.min(to.at) - reach, from.at.max(to.at) + reach) {
                let (way, length) = (to.at - from.at).normalize_and_length();
                let cuts = [
                    self.cut(simd, &from, way, length, stops.get(index.wrapping_sub(1)), ends[0]),
                    self.cut(simd, &to, -way, length, stops.get(index + 2), ends[1]),
                ];
                self.now.projector.clip_stroke(Stroke { ends: [from, to], cuts, motion }, marks);
            }
        }
    }

    /// Packs together the stops that show, and counts them. The first and last few edges stay as they are, since
    /// another path is cut to fit them.
    #[inline(always)]
    fn simplify(&self, stops: &mut [Dot], motions: &mut [Vec2], fixed_first: usize, fixed_last: usize) -> usize {
        let look = self.look;
        let is_speckled = look.twinkle > 0.0 || matches!(look.color_by, ColorBy::Random | ColorBy::File);
        // With no lens, speckled edges cost little, and keep all their grain.
        let has_grain = look.variety > 0.0 || (is_speckled && self.now.projector.lens.aperture == 0.0);
        if has_grain || look.style == Style::Nodes || !self.geometry.points.size.is_empty() {
            return stops.len();
        }
        let mut merged = is_speckled.then_some(Merged { next: 1, stops: 1.0 });
        let (near, last) = (self.now.projector.lens.near(), stops.len() - 1);
        let (mut count, mut anchor, mut swept) = (1, stops[0].at, 0.0);
        let mut slack = self.slack(&stops[0]);
        for index in 1..last {
            // The area that the chord from the anchor has swept, over its length, bounds how far the path has strayed.
            let (so_far, chord) = (stops[index].at - anchor, stops[index + 1].at - anchor);
            swept += so_far.perp_dot(chord).abs();
            let span = chord.length_squared();
            let is_close = swept * swept <= (slack * self.now.projector.viewport.tolerance).powi(2) * span
                && span <= if is_speckled { (slack * LONGEST_SPECKLED).powi(2) } else { slack * LONGEST * LONGEST }
                && span >= so_far.length_squared();
            let is_fixed =
                index <= fixed_first || index + fixed_last >= last || stops[index].z.min(stops[index + 1].z) <= near;
            if is_fixed || !is_close {
                (anchor, swept, slack) = (stops[index].at, 0.0, self.slack(&stops[index]));
                merged.iter_mut().for_each(|merged| merged.share_light(stops, count - 1, index));
                keep(stops, motions, index, count);
                count += 1;
            }
        }
        merged.iter_mut().for_each(|merged| merged.share_light(stops, count - 1, last));
        keep(stops, motions, last, count);
        count + 1
    }

    /// A factor on how far a line may stray, which is more where it is out of focus.
    #[inline(always)]
    fn slack(&self, stop: &Dot) -> f32 {
        (self.now.projector.reach(0.0, stop.z) / 3.0).max(1.0)
    }

    /// From the end of a stroke towards two neighbouring points, as far as their widths may overlap.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn arms<S: Simd>(&self, simd: S, end: &Dot, points: [u32; 2]) -> [Vec2; 2] {
        let neighbours = self.project(&self.now, &self.gather(simd, &lanes(points.into_iter())));
        [0, 1].map(|lane| {
            let neighbour = self.now.projector.in_front(end, &neighbours.dot(lane, end.radius, end.color));
            (neighbour.at - end.at).clamp_length_max(6.0 * end.radius)
        })
    }

    /// How a stroke stops at one of its ends, where the path goes on to `next` or else ends in some way.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn cut<S: Simd>(&self, simd: S, end: &Dot, inward: Vec2, length: f32, next: Option<&Dot>, ending: End) -> Cut {
        let next = match (next, ending) {
            // Where the line's sides leave the node.
            _ if self.look.style == Style::Nodes => {
                return Cut::inset(inward, end.radius * (NODE * NODE - 1.0).sqrt() - 0.5);
            }
            (Some(next), _) => self.now.projector.in_front(end, next),
            // A thin line need only stop short.
            (None, End::Abutting(_)) if end.radius < 1.0 => return Cut::inset(inward, end.radius),
            (None, End::Abutting(through)) => {
                return Cut { arms: self.arms(simd, end, through), ..Cut::square(inward) };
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

#[inline(always)]
fn keep(stops: &mut [Dot], motions: &mut [Vec2], from: usize, to: usize) {
    stops[to] = stops[from];
    if let Some(&motion) = motions.get(from) {
        motions[to] = motion;
    }
}
