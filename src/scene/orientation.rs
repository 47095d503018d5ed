//! Finds the meshes whose back faces cannot be seen from outside.
//!
//! To be closed is not enough, since a surface that passes through itself may turn its back outwards. So it must also be
//! star-shaped: one point is behind every face.

use glam::DVec3;

use super::geometry::{Orientation, Triangle};
use super::points::Points;

/// `points` are the vertices once they are placed, which may have mirrored them.
pub(super) fn orientation(vertices: &[DVec3], points: &Points, triangles: &[Triangle]) -> Option<Orientation> {
    let middle = || vertices.iter().sum::<DVec3>() / vertices.len() as f64;
    if !(is_closed(triangles) && (is_star(vertices, triangles, DVec3::ZERO) || is_star(vertices, triangles, middle())))
    {
        return None;
    }
    let corners = triangles.iter().map(|it| it.corners.map(|corner| points.at(corner).as_dvec3()));
    let volume: f64 = corners.map(|[a, b, c]| a.dot(b.cross(c))).sum();
    (volume.abs() > 0.0).then_some(if volume > 0.0 { Orientation::Outward } else { Orientation::Inward })
}

/// Whether each edge is passed as often one way as the other. Their hashes then cancel.
fn is_closed(triangles: &[Triangle]) -> bool {
    let hash = |from: u32, to: u32| {
        let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mix(mix(mix(u64::from(from) << 32 | u64::from(to))))
    };
    let edges = triangles.iter().flat_map(|&Triangle { corners: [a, b, c], .. }| [[a, b], [b, c], [c, a]]);
    edges.fold(0_u64, |sum, [a, b]| sum.wrapping_add(hash(a, b)).wrapping_sub(hash(b, a))) == 0
}

/// Whether a point is on the same side of all the triangles that it is not in the plane of, and there are such.
fn is_star(vertices: &[DVec3], triangles: &[Triangle], centre: DVec3) -> bool {
    let mut sides = triangles.iter().filter_map(|triangle| {
        let [a, b, c] = triangle.corners.map(|corner| vertices[corner as usize] - centre);
        let (volume, edge) = (a.dot((b - a).cross(c - a)), (b - a).abs().max((c - a).abs()).max_element());
        (volume.abs() > 1e-12 * a.length_squared() * edge).then_some(volume > 0.0)
    });
    sides.next().is_some_and(|first| sides.all(|side| side == first))
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::parameter::shared::Style;
    use crate::scene::Mesh;

    const CORNERS: [(f64, f64, f64); 4] = [(0.0, 0.0, 0.0), (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)];
    const FACES: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

    fn of(mesh: &Mesh, scale: Vec3) -> Option<Orientation> {
        mesh.0.build(Style::Solid, |vertex| vertex.as_vec3() * scale).unwrap().orientation
    }

    #[test]
    fn a_mirror_turns_a_solid_inside_out() {
        let mesh = Mesh::new(CORNERS.map(|(x, y, z)| (x + 9.0, y, z)), FACES);
        assert_eq!(of(&mesh, Vec3::ONE), Some(Orientation::Outward));
        assert_eq!(of(&mesh, Vec3::new(1.0, -2.0, 1.0)), Some(Orientation::Inward));
    }

    #[test]
    fn a_mesh_that_shows_a_back_face_has_none() {
        let [a, b, c, _] = FACES;
        let apart = CORNERS.into_iter().chain(CORNERS.map(|(x, y, z)| (x / 2.0 + 3.0, y / 2.0, z / 2.0)));
        let one_inverted = FACES.into_iter().chain(FACES.map(|[a, b, c]| [b + 4, a + 4, c + 4]));
        for mesh in
            [Mesh::new(CORNERS, [a, b, c]), Mesh::new(CORNERS, [a, b, c, [3, 2, 1]]), Mesh::new(apart, one_inverted)]
        {
            assert_eq!(of(&mesh, Vec3::ONE), None, "{mesh:?}");
        }
    }
}
