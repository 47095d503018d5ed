//! Sketches: the functions that make scenes, and what they are given.

mod call;
mod catalog;
mod curve_period;
mod params;
mod typed_curve;

pub(crate) use call::Call;
pub use call::Sketch;
pub(crate) use catalog::Catalog;
pub use params::Params;
pub use typed_curve::typed_curve;
