//! Chains edges into paths.

use glam::Vec3;

use super::geometry::{End, Geometry, Polyline};
use super::points::Points;
use crate::parallel::*;

/// The most edges at a point among which the straightest way through is sought.
const CANDIDATES: usize = 6;
/// The most edges in a path, so that a long line can be shared among threads.
const LONGEST: usize = 1024;

/// The two edges that a line passes through a point by, if any does.
type Passage = Option<[u32; 2]>;

impl Geometry {
    /// Adds edges, and joins the straightest two at each point.
    pub(super) fn with_edges(mut self, edges: &[[u32; 2]]) -> Self {
        let passages = passages(&self.points, edges);
        let (mut is_taken, mut line) = (vec![false; edges.len()], Vec::new());
        for (first, &[a, b]) in (0..).zip(edges) {
            if std::mem::replace(&mut is_taken[first as usize], true) {
                continue;
            }
            // Adds the points beyond the line's last, and says how it ends.
            let mut follow = |line: &mut Vec<u32>, mut edge: u32| loop {
                let point = line[line.len() - 1];
                edge = match passages[point as usize] {
                    Some([one, other] | [other, one]) if one == edge => other,
                    Some(through) => return End::Abutting(through.map(|edge| far_end(edges[edge as usize], point))),
                    None => return End::Free,
                };
                line.push(far_end(edges[edge as usize], point));
                if std::mem::replace(&mut is_taken[edge as usize], true) {
                    return End::Continued;
                }
            };
            line.clear();
            line.extend([a, b]);
            let last = follow(&mut line, first);
            line.reverse();
            let start = follow(&mut line, first);
            line.reverse();
            self.add_line(&line, [start, last]);
        }
        self
    }

    fn add_line(&mut self, mut line: &[u32], [mut start, last]: [End; 2]) {
        loop {
            let (stops, end) =
                if line.len() > LONGEST + 3 { (&line[..LONGEST + 2], End::Continued) } else { (line, last) };
            self.paths.push(Polyline { stops: self.route.len()..self.route.len() + stops.len(), ends: [start, end] });
            self.route.extend(stops);
            if stops.len() == line.len() {
                return;
            }
            (line, start) = (&line[LONGEST - 1..], End::Continued);
        }
    }
}

fn far_end([a, b]: [u32; 2], point: u32) -> u32 {
    if a == point { b } else { a }
}

fn passages(points: &Points, edges: &[[u32; 2]]) -> Vec<Passage> {
    let mut meetings = vec![(0_u8, [0; CANDIDATES]); points.len()];
    for (edge, point) in (0..).zip(edges).flat_map(|(edge, ends)| ends.map(|point| (edge, point))) {
        let (count, list) = &mut meetings[point as usize];
        if let Some(slot) = list.get_mut(usize::from(*count)) {
            (*slot, *count) = (edge, *count + 1);
        }
    }
    let passage = |(point, (count, list)): (usize, &(u8, [u32; CANDIDATES]))| match list[..usize::from(*count)] {
        [a, b] => Some([a, b]),
        ref meeting => {
            let (point, mut ways) = (point as u32, [Vec3::ZERO; CANDIDATES]);
            for (way, &edge) in ways.iter_mut().zip(meeting) {
                *way = (points.at(far_end(edges[edge as usize], point)) - points.at(point)).normalize_or_zero();
            }
            let pairs =
                (0..meeting.len()).flat_map(|a| (0..a).map(move |b| (ways[a].dot(ways[b]), [meeting[a], meeting[b]])));
            pairs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pair)| pair)
        }
    };
    if edges.is_empty() {
        Vec::new()
    } else {
        meetings.par_iter().with_min_len(4096).enumerate().map(passage).collect()
    }
}
