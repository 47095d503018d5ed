//! A Platonic solid, or a plane.

use starcurve::prelude::*;

pub fn sketch(p: &mut Params) -> Scene {
    let shapes = &["dodecahedron", "tetrahedron", "cube", "octahedron", "icosahedron", "plane"];
    let golden = (1.0 + 5.0_f64.sqrt()) / 2.0;
    let corners = match p.choice("shape", shapes, "Which solid") {
        "tetrahedron" => family(DVec3::ONE).into_iter().filter(|corner| corner.element_product() > 0.0).collect(),
        "cube" => family(DVec3::ONE),
        "octahedron" => family(DVec3::X),
        "icosahedron" => family(dvec3(0.0, 1.0, golden)),
        "plane" => family(DVec3::ONE).into_iter().filter(|corner| corner.y > 0.0).collect(),
        _ => [family(DVec3::ONE), family(dvec3(0.0, 1.0 / golden, golden))].concat(),
    };
    mesh(Mesh::convex(corners))
        .with("style", "nodes")
        .with("yaw", 12)
        .with("radius", 2.5)
        .with("palette", "neon")
        .brightened(2.0)
}

/// A point with its signs changed and its axes cycled in every way, each once.
fn family(mut point: DVec3) -> Vec<DVec3> {
    let mut family = Vec::new();
    for _ in 0..3 {
        for bits in 0..8 {
            let member = point * DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { 1.0 } else { -1.0 }));
            if !family.contains(&member) {
                family.push(member);
            }
        }
        point = dvec3(point.y, point.z, point.x);
    }
    family
}
