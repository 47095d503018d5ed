//! Scrolls points towards the eye, and brings those that have passed it back to the far end.

use fearless_simd::{i32x16, prelude::*};
use glam::{Vec2, Vec3};

use crate::lanes::{Bounded, Positions};

/// Lengths of the field by which stars are moved in z, for each tile that they lie beyond the middle one in x and in
/// y. This shear keeps any two tiles from matching, and leaves no seam between them.
pub(crate) const SHEAR: [f32; 2] = [0.618_034, 0.414_213_6];

/// A point is multiplied by `stretch`, moved by `shift`, and wrapped into 0 to 1 on each axis where `wrap` is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scroll {
    pub stretch: Vec3,
    pub shift: Vec3,
    pub wrap: Vec3,
    /// If tiles are to differ: what takes a wrapped x and y to their place in the field, counted in tiles.
    pub tile: Option<Vec2>,
}

impl Scroll {
    /// It leaves every point where it is.
    pub const NONE: Self = Self { stretch: Vec3::ONE, shift: Vec3::ZERO, wrap: Vec3::ZERO, tile: None };

    #[inline(always)]
    pub(super) fn apply<S: Simd>(&self, mut positions: Positions<S>) -> Positions<S> {
        let Self { stretch, shift, wrap, tile } = self;
        for axis in 0..3 {
            let mut moved = positions[axis].mul_add(stretch[axis], shift[axis]);
            if let (2, Some(tile)) = (axis, tile) {
                for side in 0..2 {
                    let place = positions[side] + tile[side];
                    moved = (place - place.between(-0.5, 0.5)).mul_add(SHEAR[side], moved);
                }
            }
            positions[axis] = moved.floor().mul_add(-wrap[axis], moved);
        }
        positions
    }

    /// The column and the row of the tile that each scrolled point is in, if tiles are to differ.
    #[inline(always)]
    pub(super) fn tiles<S: Simd>(&self, [x, y, _]: &Positions<S>) -> Option<[i32x16<S>; 2]> {
        let tile = self.tile?;
        Some([(*x + tile.x).round_ties_even().to_int(), (*y + tile.y).round_ties_even().to_int()])
    }
}
