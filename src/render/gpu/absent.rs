//! Stands in for the GPU in a build without the feature `gpu`.

use std::ops::Range;

use glam::Vec4;

use crate::camera::{Camera, Viewport};
use crate::error::{Error, Result};

/// There can be no such value.
pub(super) enum Gpu {}

impl Gpu {
    pub fn open(_: bool) -> Result<Self> {
        Err(Error::failure("this starcurve was built without the feature `gpu`; use the option `device=cpu`"))
    }

    pub fn expose(
        &mut self,
        _: &Camera,
        _: &[usize],
        _: &Viewport,
        _: &Range<usize>,
        _: Vec4,
        _: impl FnOnce(&[[f32; 4]]),
    ) -> Result<()> {
        match *self {}
    }
}
