//! The operating system: files, other programs and signals. The engine uses none of this.

mod disk;
pub(crate) mod ffmpeg;
pub(crate) mod signals;

pub(crate) use disk::Disk;
