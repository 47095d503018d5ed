//! The GPU's back end. The camera and the optics hand it the same marks as they hand the CPU's.

mod commands;
mod field;
mod frame;
mod jobs;
mod lists;
mod marks;
mod output;
// A browser cannot wait for pixels to come back.
#[cfg_attr(target_family = "wasm", path = "absent.rs")]
mod own;
mod planes;
mod prelude;
mod records;
mod sky;
mod upload;

pub use frame::GpuRenderer;
#[cfg(any(feature = "window", target_family = "wasm"))]
pub(crate) use output::Output as GpuOutput;
pub(super) use own::OwnGpu;
#[cfg(feature = "window")]
pub(crate) use own::cause;
