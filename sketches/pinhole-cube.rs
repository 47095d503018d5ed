//! A turning wireframe cube in the textbook projection, (x/z, y/z).

use starcurve::prelude::*;

pub fn sketch(_: &mut Params) -> Scene {
    // The screen's −1 to 1 is 1,080 units, so 1 is 540, and a side of ½ is 270.
    mesh(Mesh::cuboid([-135.0; 3], [135.0; 3]))
        .plain()
        .with("fit", false)
        .with("fov", 540)
        .with("pitch", 0)
        .with("loop", 2)
        .with("shrink", false)
        .with("palette", "#50ff50")
        .with("background", "#181818")
}
