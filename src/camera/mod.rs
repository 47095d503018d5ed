//! The camera that every sketch shares: it scrolls points in z, wraps them at the eye and scales them by fov/(fov+z).
//!
//! x points right, y up and z away from the viewer. A unit is one pixel at z = 0 in a frame whose shorter side is
//! 1080 pixels.
//!
//! [`repeat`] lays out the copies of each layer. Each copy's points then go through [`flow`], [`scroll`], [`cull`],
//! [`stardust`], [`disperse`], [`projector`] and [`shade`], become [`dots`], [`lines`] or [`faces`], are cut by [`clip`],
//! and are dimmed by [`extinction`]. In a picture that is all round they go to a map of the [`sphere`], where edges are
//! [`arcs`], and z is the distance from the eye less `fov`.
//!
//! A step must be inlined to be compiled for the processor's vectors. WebAssembly has only one kind, so there the long
//! ones are not, which makes the download smaller.

mod arcs;
mod backs;
mod clip;
mod cull;
mod disperse;
mod dots;
mod extinction;
mod faces;
mod flow;
mod instance;
mod lattice;
mod lens;
mod lines;
mod listing;
mod marks;
#[cfg(feature = "window")]
mod picking;
mod placement;
mod projector;
mod repeat;
mod scroll;
mod shade;
mod sphere;
mod stardust;
mod view;
mod viewport;

pub(crate) use clip::part_inside;
pub use lens::perspective;
pub use listing::{Mark, Vertex};
pub(crate) use marks::{Cut, Dot, FRINGE, Face, LONGEST_RAY, Marks, Primitive, Streak, Stroke};
pub(crate) use sphere::SphereMap;
pub(crate) use view::{Camera, Chunk};
pub(crate) use viewport::Viewport;
// What the GPU's shader shares with this module.
#[cfg(feature = "gpu")]
pub(crate) use {
    lens::LARGEST_SCALE,
    placement::{Fade, Placement, RESTART},
    scroll::{SHEAR, Scroll},
    shade::{DIMMEST, DWARF, RAREST},
};
