//! Edges, joins and triangles, from faces and lines.

use glam::DVec3;
use rayon::prelude::*;

use super::geometry::Triangle;
use super::mesh::Chains;
use super::{Geometry, Join, Mesh};

/// The most edges at a point among which the straightest way through is sought.
const CANDIDATES: usize = 6;

impl Mesh {
    /// Every edge of a face and every step of a line, once.
    pub(super) fn edges(&self) -> Vec<[u32; 2]> {
        let closing = self.faces.iter().filter_map(|face| Some([*face.last()?, *face.first()?]));
        let steps = self.faces.iter().chain(self.lines.iter()).flat_map(|chain| chain.array_windows().copied());
        let mut edges: Vec<_> =
            steps.chain(closing).filter(|[a, b]| a != b).map(|[a, b]| [a.min(b), a.max(b)]).collect();
        edges.par_sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        edges.dedup();
        edges
    }

    pub(super) fn triangles(&self) -> Vec<Triangle> {
        let mut triangles = Vec::with_capacity(self.faces.len());
        let (mut earcut, mut ears) = (earcut::Earcut::new(), Vec::<u32>::new());
        for (face, corners) in (0..).zip(self.faces.iter().filter(|corners| corners.len() >= 3)) {
            let vertex = |place: usize| self.vertices[corners[place % corners.len()] as usize];
            let turn = |place: usize| (vertex(place + 1) - vertex(place)).cross(vertex(place + 2) - vertex(place + 1));
            let normal: DVec3 =
                (1..corners.len() - 1).map(|i| (vertex(i) - vertex(0)).cross(vertex(i + 1) - vertex(0))).sum();
            ears.clear();
            if corners.len() == 3 || (0..corners.len()).all(|place| turn(place).dot(normal) >= 0.0) {
                ears.extend((2..corners.len() as u32).flat_map(|last| [0, last - 1, last]));
            } else {
                // A fan would spill out of a concave face.
                let (across, up) = normal.normalize_or(DVec3::Z).any_orthonormal_pair();
                let flat = (0..corners.len()).map(|place| [across, up].map(|axis| axis.dot(vertex(place) - vertex(0))));
                earcut.earcut(flat, &[], &mut ears);
            }
            let ears = ears.as_chunks().0.iter().map(|ear| ear.map(|place| corners[place as usize]));
            triangles.extend(ears.map(|corners| Triangle { corners, face }));
        }
        triangles
    }
}

/// The faces of the convex solid with these corners: the planes that have all the corners on one side.
pub(super) fn hull(corners: &[DVec3]) -> Chains {
    let count = corners.len();
    let slack = 1e-9 * corners.iter().map(|corner| corner.length()).fold(0.0, f64::max);
    let mut faces = Chains::default();
    for [a, b, c] in (0..count).flat_map(|a| (a + 1..count).flat_map(move |b| (b + 1..count).map(move |c| [a, b, c]))) {
        let Some(normal) = (corners[b] - corners[a]).cross(corners[c] - corners[a]).try_normalize() else { continue };
        let heights = || corners.iter().map(|corner| normal.dot(corner - corners[a]));
        let mut face: Vec<_> =
            (0..).zip(heights()).filter(|(_, height)| height.abs() <= slack).map(|(index, _)| index).collect();
        let is_outer = heights().all(|height| height <= slack) || heights().all(|height| height >= -slack);
        // A face is found by every three of its corners, and kept for its first three.
        if is_outer && face.starts_with(&[a, b, c]) {
            let middle = face.iter().map(|&index| corners[index]).sum::<DVec3>() / face.len() as f64;
            let (across, up) = normal.any_orthonormal_pair();
            let angle = |index: &usize| up.dot(corners[*index] - middle).atan2(across.dot(corners[*index] - middle));
            face.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
            faces.push(face.into_iter().map(|index| index as u32));
        }
    }
    faces
}

impl Geometry {
    /// Adds edges, and joins the straightest two at each point.
    pub(super) fn with_edges(self, edges: Vec<[u32; 2]>) -> Self {
        let mut neighbours = vec![(0_u8, [0; CANDIDATES]); self.points.len()];
        for [from, to] in edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            let (count, list) = &mut neighbours[from as usize];
            if let Some(slot) = list.get_mut(usize::from(*count)) {
                (*slot, *count) = (to, *count + 1);
            }
        }
        let join = |(point, (count, list)): (usize, &(u8, [u32; CANDIDATES]))| match list[..usize::from(*count)] {
            [a, b] => Join::Through([a, b]),
            ref list => {
                let way = |to: u32| (self.points.at(to) - self.points.at(point as u32)).normalize_or_zero();
                let pairs = list.iter().enumerate().flat_map(|(place, &a)| list[..place].iter().map(move |&b| [a, b]));
                let bends = pairs.map(|[a, b]| (way(a).dot(way(b)), [a, b]));
                bends.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Join::End, |(_, pair)| Join::Through(pair))
            }
        };
        let joins = neighbours.par_iter().with_min_len(4096).enumerate().map(join).collect();
        Self { edges, joins, ..self }
    }
}
