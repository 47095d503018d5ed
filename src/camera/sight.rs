//! Projects and shades points, sixteen at a time.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use glam::{Affine3A, Vec2, Vec4};

use super::dots::NODE;
use super::placement::{Fade, RESTART};
use super::{Dot, Lens, Look, Part, Placement, Shot, Viewport};
use crate::recipe::Palette;
use crate::recipe::shared::{ColorBy, Style};
use crate::scene::Geometry;

pub(super) const LANES: usize = 16;

/// The commonest star's radius and brightness, as factors on the usual ones.
pub(crate) const DWARF: f32 = 0.75;
pub(crate) const DIMMEST: f32 = 0.25;
/// No star is rarer than this, which caps the brightest.
pub(crate) const RAREST: f32 = 1.3e-4;
/// Odd numbers that mix bits well.
pub(crate) const MIXERS: [u32; 2] = [0x7feb_352d, 0x846c_a68b];

/// Lengths of the field by which stars are moved in z, for each tile that they lie beyond the middle one in x and in
/// y. This shear keeps any two tiles from matching, and leaves no seam between them.
pub(crate) const SHEAR: [f32; 2] = [0.618_034, 0.414_213_6];

/// x, y and z of sixteen points.
pub(super) type Positions<S> = [f32x16<S>; 3];

/// One copy of a layer, seen through the lens.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub shot: &'a Shot,
    pub viewport: &'a Viewport,
    pub geometry: &'a Geometry,
    pub look: &'a Look,
    pub placement: &'a Placement,
    pub part: Part,
}

/// Sixteen points on the screen.
pub(super) struct Projected<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    pub z: f32x16<S>,
    /// That of an ordinary point.
    pub radius: f32x16<S>,
}

/// Sixteen points with their sizes and colours.
pub(super) struct Seen {
    /// x, y, radius and z.
    places: [[f32; 4]; LANES],
    pub gains: [f32; LANES],
    steps: [u32; LANES],
    indices: [u32; LANES],
}

impl Look {
    /// The largest factor on the radius of any of a geometry's dots.
    pub fn largest(&self, geometry: &Geometry) -> f32 {
        let (giant, node) = (DWARF / RAREST.sqrt().sqrt().sqrt(), if self.style == Style::Nodes { NODE } else { 1.0 });
        geometry.largest * node * (1.0 + self.variety * (giant - 1.0))
    }
}

impl Sight<'_> {
    #[inline(always)]
    pub(super) fn lens(&self) -> &Lens {
        &self.shot.lens
    }

    /// Scrolls points, and brings those that have passed the eye back to the far end.
    #[inline(always)]
    pub(super) fn wrap<S: Simd>(&self, mut positions: Positions<S>) -> Positions<S> {
        let Placement { stretch, shift, wrap, tile, .. } = self.placement;
        for axis in 0..3 {
            let mut moved = positions[axis].mul_add(stretch[axis], shift[axis]);
            if let (2, Some(tile)) = (axis, tile) {
                for side in 0..2 {
                    let place = positions[side] + tile[side];
                    moved = (place - place.clamp(-0.5, 0.5)).mul_add(SHEAR[side], moved);
                }
            }
            positions[axis] = moved.floor().mul_add(-wrap[axis], moved);
        }
        positions
    }

    /// Some points by their indices, wrapped.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(&self, simd: S, indices: &[u32; LANES]) -> Positions<S> {
        let points = &self.geometry.points;
        self.wrap([
            gather(simd, &points.x, indices),
            gather(simd, &points.y, indices),
            gather(simd, &points.z, indices),
        ])
    }

    #[inline(always)]
    pub(super) fn project<S: Simd>(&self, simd: S, to_camera: &Affine3A, positions: &Positions<S>) -> Projected<S> {
        let [x, y, z] = transform(to_camera, positions);
        let Viewport { unit, centre, .. } = *self.viewport;
        let scale = self.lens().scales(simd, z) * unit;
        let radius = if self.look.shrink { scale } else { f32x16::splat(simd, unit) } * self.look.radius;
        Projected { x: x.mul_add(scale, centre.x), y: (-y).mul_add(scale, centre.y), z, radius }
    }

    /// Which points are between the field's ends.
    #[inline(always)]
    pub(super) fn in_field<S: Simd>(&self, simd: S, positions: &Positions<S>) -> mask32x16<S> {
        let deep = dot(self.placement.deep, positions);
        if self.placement.fade.is_some() { deep.simd_gt(0.0) & deep.simd_lt(1.0) } else { mask32x16::splat(simd, true) }
    }

    #[inline(always)]
    pub(super) fn see<S: Simd>(&self, simd: S, positions: &Positions<S>, indices: &[u32; LANES]) -> Seen {
        let (look, placement, points) = (self.look, self.placement, &self.geometry.points);
        let Projected { x, y, z, mut radius } = self.project(simd, &placement.now, positions);
        let index = u32x16::load_array_ref(simd, indices);
        let mut key = index + look.salt;
        if let Some(tile) = placement.tile {
            // Each tile has bright stars of its own.
            for side in 0..2 {
                let number = (positions[side] + tile[side]).round_ties_even().to_int::<i32x16<S>>();
                key += number.bitcast::<u32x16<S>>() * MIXERS[side];
            }
        }
        let luck = hash(key);
        let deep = dot(placement.deep, positions);

        let mut gain = f32x16::splat(simd, 1.0);
        let mut tone = deep;
        if let Some(Fade { near, far, eye }) = placement.fade {
            gain *= ease(deep * near) * ease(deep.mul_add(-far, far)) * ease((z + self.lens().fov) * eye);
            // The near end fills most of the frame, so it gets more than its share of the palette.
            tone = (deep + deep) / (deep + 1.0);
        }
        if let Some(age) = placement.age {
            let age = -share(hash(luck), 16, 16) + age;
            gain *= ease(age.min(-age + 1.0) / RESTART);
        }
        if look.variety > 0.0 {
            // Stars follow a power law: a star with twice the light is about half as common. Most of that light goes
            // into brightness, and a little into size.
            let rarity = (share(luck, 16, 16) + RAREST).sqrt().sqrt().recip();
            radius *= rarity.sqrt().mul_add(DWARF, -1.0).mul_add(look.variety, 1.0);
            gain *= (rarity * rarity).mul_add(rarity * DIMMEST, -1.0).mul_add(look.variety, 1.0);
        }
        if look.twinkle > 0.0 {
            let pace = share(luck, 15, 1).mul_add(2.0, 2.0);
            let turn = pace.mul_add(self.shot.flicker, share(luck, 8, 7)).fract();
            gain *= ease((turn - 0.5).abs() * 2.0).mul_add(2.0 * look.twinkle, 1.0 - look.twinkle);
        }
        if !points.size.is_empty() {
            radius *= gather(simd, &points.size, indices);
        }
        if !points.light.is_empty() {
            gain *= gather(simd, &points.light, indices);
        }

        let tone = match look.color_by {
            ColorBy::Depth | ColorBy::File => tone,
            ColorBy::Part => f32x16::splat(simd, f32::from(self.part == Part::Points)),
            ColorBy::Random => share(luck, 0, 8),
            ColorBy::Along if points.tone.is_empty() => index.to_float::<f32x16<S>>() / points.len() as f32,
            ColorBy::Along => gather(simd, &points.tone, indices),
        };
        let steps = (tone * Palette::STEPS as f32).clamp(0.0, Palette::STEPS as f32 - 1.0).to_int::<u32x16<S>>();
        Seen { places: by_lane([x, y, radius, z]), gains: gain.to_array(), steps: steps.to_array(), indices: *indices }
    }

    /// One of the points that were seen.
    #[inline(always)]
    pub(super) fn dot(&self, seen: &Seen, lane: usize) -> Dot {
        let [x, y, radius, z] = seen.places[lane];
        let color = match self.look.color_by {
            ColorBy::File => Palette::linear(self.geometry.points.color[seen.indices[lane] as usize]),
            _ => self.look.palette.step(seen.steps[lane] as u8),
        };
        Dot { at: Vec2::new(x, y), radius, z, color: color * self.look.gain * seen.gains[lane] }
    }

    /// Adds the first few of the points that were seen.
    #[inline(always)]
    pub(super) fn extend(&self, dots: &mut Vec<Dot>, seen: &Seen, count: usize) {
        // Whole vectors are quicker to write than a varying number of lanes.
        let (mut lanes, end) = ([Dot::default(); LANES], dots.len() + count);
        for (lane, dot) in lanes.iter_mut().enumerate() {
            *dot = self.dot(seen, lane);
        }
        dots.extend_from_slice(&lanes);
        dots.truncate(end);
    }
}

/// Four vectors, as four numbers for each lane.
#[inline(always)]
pub(crate) fn by_lane<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> [[f32; 4]; LANES] {
    let ((early_ac, late_ac), (early_bd, late_bd)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) = (early_ac.interleave(early_bd), late_ac.interleave(late_bd));
    bytemuck::cast([first.to_array(), second.to_array(), third.to_array(), fourth.to_array()])
}

/// Up to sixteen indices. The lanes left over hold point 0.
#[inline(always)]
pub(super) fn lanes(indices: impl Iterator<Item = u32>) -> [u32; LANES] {
    let mut lanes = [0; LANES];
    lanes.iter_mut().zip(indices).for_each(|(lane, index)| *lane = index);
    lanes
}

#[inline(always)]
fn gather<S: Simd>(simd: S, values: &[f32], indices: &[u32; LANES]) -> f32x16<S> {
    let mut gathered = [0.0; LANES];
    for (value, &index) in gathered.iter_mut().zip(indices) {
        *value = values[index as usize];
    }
    f32x16::load_array(simd, gathered)
}

#[inline(always)]
pub(super) fn transform<S: Simd>(affine: &Affine3A, positions: &Positions<S>) -> Positions<S> {
    let row = |axis: usize| affine.matrix3.row(axis).extend(affine.translation[axis]);
    [dot(row(0), positions), dot(row(1), positions), dot(row(2), positions)]
}

#[inline(always)]
pub(super) fn dot<S: Simd>(row: Vec4, [x, y, z]: &Positions<S>) -> f32x16<S> {
    x.mul_add(row.x, y.mul_add(row.y, z.mul_add(row.z, row.w)))
}

/// Rises smoothly from 0 at 0 to 1 at 1.
#[inline(always)]
fn ease<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    let value = value.clamp(0.0, 1.0);
    value * value * value.mul_add(-2.0, 3.0)
}

/// Scrambles bits. A point's luck comes from its index, so it takes no memory.
#[inline(always)]
fn hash<S: Simd>(mut bits: u32x16<S>) -> u32x16<S> {
    bits = (bits ^ (bits >> 16)) * MIXERS[0];
    bits = (bits ^ (bits >> 15)) * MIXERS[1];
    bits ^ (bits >> 16)
}

/// Some of a hash's bits, as a number from 0 up to 1.
#[inline(always)]
fn share<S: Simd>(bits: u32x16<S>, lowest: u32, count: u32) -> f32x16<S> {
    ((bits >> lowest) & ((1 << count) - 1)).cast_signed().to_float::<f32x16<S>>() * (1.0 / (1 << count) as f32)
}
