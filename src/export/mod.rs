//! From frames to files. Each format is one file here, and one row of [`formats::ALL`].

mod apng;
mod atomic;
mod budget;
mod context;
mod csv;
mod destination;
mod drafts;
mod exr;
mod format;
mod formats;
mod gif;
mod html;
mod job;
mod jpeg;
mod pattern;
mod png;
mod request;
mod schedule;
mod sequence;
mod shard;
mod sheet;
mod svg;
mod target;
mod video;
mod webp;

#[cfg(feature = "window")]
pub(crate) use atomic::AtomicFile;
pub(crate) use formats::{extensions, recipe_in};
pub use job::Job;
pub(crate) use pattern::pattern_of;
pub use request::Export;
pub use shard::Shard;
pub(crate) use sheet::Sheet;
#[cfg(feature = "window")]
pub(crate) use target::unused_path;
