//! Cuts lines at the near plane and at the frame's edges.

use glam::{DVec2, FloatExt, Vec2};

use super::marks::{Cut, Dot, Marks, Stroke};
use super::projector::Projector;

impl Projector {
    /// `to`, or the place where the way there from a dot in front crosses the near plane.
    #[inline(always)]
    pub(super) fn in_front(&self, from: &Dot, to: &Dot) -> Dot {
        if to.z >= self.lens.near() { *to } else { self.on_near_plane(*from, *to) }
    }

    /// From a corner of a line or a face to where it was. One that has been behind the eye is left sharp.
    #[inline(always)]
    pub(super) fn motion(&self, now: &Dot, earlier: &Dot) -> Vec2 {
        let longest = self.viewport.size.max_element() as f32;
        if now.z.min(earlier.z) > self.lens.near() && !self.is_torn(now.at, earlier.at) {
            (earlier.at - now.at).clamp_length_max(longest)
        } else {
            Vec2::ZERO
        }
    }

    /// References would keep its callers' dots out of registers.
    #[cold]
    fn on_near_plane(&self, from: Dot, to: Dot) -> Dot {
        let (z, centre) = (self.lens.near(), self.viewport.centre);
        let share = (z - from.z) / (to.z - from.z);
        // What is behind the plane was projected as if on it. Bring the other end there too, where lines are straight.
        let growth = self.lens.scale(z) / self.lens.scale(from.z);
        let radius = if self.shrinks { from.radius * growth } else { from.radius };
        Dot {
            at: (centre + (from.at - centre) * growth).lerp(to.at, share),
            radius: radius.lerp(to.radius, share),
            z,
            color: from.color.lerp(to.color, share),
        }
    }

    /// Adds the part of a straight stroke that is in the frame.
    #[inline(always)]
    pub(super) fn clip_straight(&self, stroke: Stroke, marks: &mut Marks) {
        let [from, to] = &stroke.ends;
        let reach = self.reach_of(from, stroke.motion[0]).max(self.reach_of(to, stroke.motion[1]));
        let (low, high) = (from.at.min(to.at), from.at.max(to.at));
        if from.at == to.at || !self.viewport.touches(low - reach, high + reach) {
            return;
        }
        let is_inside = low.min_element() >= 0.0 && high.cmple(self.viewport.size.as_vec2()).all();
        if is_inside { marks.strokes.push(stroke) } else { marks.strokes.extend(self.cropped(stroke)) }
    }

    #[inline(always)]
    pub(super) fn reach_of(&self, end: &Dot, motion: Vec2) -> f32 {
        self.reach(end.radius, end.z) + motion.abs().max_element()
    }

    /// Works in double precision, since an end on the near plane may be a million pixels away.
    fn cropped(&self, mut stroke: Stroke) -> Option<Stroke> {
        let Stroke { ends: [from, to], motion, .. } = stroke;
        // How far an end, with its width, is inside each of the four edges.
        let clearance = |end: &Dot, motion| {
            let at = end.at.as_dvec2();
            let DVec2 { x: right, y: bottom } = self.viewport.size.as_dvec2() - at;
            let reach = f64::from(self.reach_of(end, motion) + self.viewport.margin);
            [at.x + reach, at.y + reach, right + reach, bottom + reach]
        };
        let shares = part_inside([clearance(&from, motion[0]), clearance(&to, motion[1])])?;
        for (side, share) in shares.into_iter().enumerate().filter(|&(side, share)| share != side as f64) {
            (stroke.cuts[side], stroke.motion[side]) = (Cut::ROUND, motion[0].lerp(motion[1], share as f32));
            stroke.ends[side] = Dot {
                at: from.at.as_dvec2().lerp(to.at.as_dvec2(), share).as_vec2(),
                radius: f64::from(from.radius).lerp(f64::from(to.radius), share) as f32,
                z: self.lens.z_between(from.z, to.z, share as f32),
                color: from.color.lerp(to.color, share as f32),
            };
        }
        (stroke.ends[0].at.distance_squared(stroke.ends[1].at) > 0.0).then_some(stroke)
    }
}

/// From and to what share of its length a line is inside four bounds, given how far each end is inside each.
#[inline]
pub(crate) fn part_inside([starts, ends]: [[f64; 4]; 2]) -> Option<[f64; 2]> {
    let [mut first, mut last] = [0.0_f64, 1.0];
    for (start, end) in starts.into_iter().zip(ends) {
        match (start < 0.0, end < 0.0) {
            (true, true) => return None,
            (true, false) => first = first.max(start / (start - end)),
            (false, true) => last = last.min(start / (start - end)),
            (false, false) => {}
        }
    }
    (first < last).then_some([first, last])
}
