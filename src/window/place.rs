//! Where the window is, so that a rebuilt program can open its own in the same place.

use std::fmt;
use std::str::FromStr;

use bevy::math::IVec2;
use bevy::window::{Window, WindowPosition};

use crate::error::{Error, Result};

/// Written `WIDTH,HEIGHT` or `WIDTH,HEIGHT,X,Y`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WindowGeometry {
    /// In points.
    size: IVec2,
    /// In pixels. Wayland does not tell.
    corner: Option<IVec2>,
}

impl WindowGeometry {
    pub(super) fn of(window: &Window) -> Self {
        let corner = if let WindowPosition::At(corner) = window.position { Some(corner) } else { None };
        Self { size: window.size().as_ivec2(), corner }
    }

    pub(super) fn window(self) -> Window {
        let position = self.corner.map_or(WindowPosition::Automatic, WindowPosition::At);
        Window { position, resolution: self.size.max(IVec2::ONE).as_uvec2().into(), ..Window::default() }
    }
}

impl Default for WindowGeometry {
    fn default() -> Self {
        Self { size: IVec2::new(1280, 720), corner: None }
    }
}

impl fmt::Display for WindowGeometry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{},{}", self.size.x, self.size.y)?;
        self.corner.map_or(Ok(()), |IVec2 { x, y }| write!(formatter, ",{x},{y}"))
    }
}

impl FromStr for WindowGeometry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split(',').map(str::parse).collect::<Result<Vec<_>, _>>().as_deref() {
            Ok(&[width, height]) => Ok(Self { size: IVec2::new(width, height), corner: None }),
            Ok(&[width, height, x, y]) => Ok(Self { size: IVec2::new(width, height), corner: Some(IVec2::new(x, y)) }),
            _ => Err(Error::usage("a place is WIDTH,HEIGHT or WIDTH,HEIGHT,X,Y")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_survives_a_window_and_a_command_line() {
        for text in ["800,600", "800,600,-20,40"] {
            assert_eq!(WindowGeometry::of(&text.parse::<WindowGeometry>().unwrap().window()).to_string(), text);
        }
    }
}
