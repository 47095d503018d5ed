//! Gives projected points their sizes, their light and their colours.

use fearless_simd::{f32x16, prelude::*, u32x16};
use glam::Vec2;

use super::lanes::{LANES, Positions, by_lane, dot, gather};
use super::marks::{Dot, NODE, Primitive};
use super::placement::{Fade, Placement, RESTART};
use super::projector::Projected;
use crate::frame::Look;
use crate::parameter::Palette;
use crate::parameter::shared::{ColorBy, Style};
use crate::scene::Geometry;

/// The commonest star's radius and brightness, as factors on the usual ones.
pub(crate) const DWARF: f32 = 0.75;
pub(crate) const DIMMEST: f32 = 0.25;
/// No star is rarer than this, which caps the brightest.
pub(crate) const RAREST: f32 = 1.3e-4;
/// Odd numbers that mix bits well.
pub(crate) const MIXERS: [u32; 2] = [0x7feb_352d, 0x846c_a68b];

/// Shades one copy of a layer.
#[derive(Clone, Copy)]
pub(super) struct Shader<'a> {
    pub geometry: &'a Geometry,
    pub look: &'a Look,
    pub placement: &'a Placement,
    pub primitive: Primitive,
    pub fov: f32,
    pub twinkle_phase: f32,
}

/// Sixteen points with their sizes and colours.
pub(super) struct ShadedPoints {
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

impl Shader<'_> {
    /// `positions` are the same points once they are scrolled, and `indices` their places in the geometry.
    #[inline(always)]
    pub fn shade<S: Simd>(
        &self,
        Projected { x, y, z, mut radius }: Projected<f32x16<S>>,
        positions: &Positions<S>,
        indices: &[u32; LANES],
    ) -> ShadedPoints {
        let (simd, look, placement, points) = (x.simd, self.look, self.placement, &self.geometry.points);
        let index = u32x16::load_array_ref(simd, indices);
        let mut key = index + look.salt;
        if let Some([column, row]) = placement.scroll.tiles(positions) {
            // Each tile has bright stars of its own.
            key += column.bitcast::<u32x16<S>>() * MIXERS[0] + row.bitcast::<u32x16<S>>() * MIXERS[1];
        }
        let bits = hash(key);
        let depth = dot(placement.depth_row, positions);

        let mut gain = f32x16::splat(simd, 1.0);
        let mut tone = depth;
        if let Some(Fade { near, far, eye }) = placement.fade {
            gain *= ease(depth * near) * ease(depth.mul_add(-far, far)) * ease((z + self.fov) * eye);
            // The near end fills most of the frame, so it gets more than its share of the palette.
            tone = (depth + depth) / (depth + 1.0);
        }
        if let Some(age) = placement.age {
            let age = -share(hash(bits), 16, 16) + age;
            gain *= ease(age.min(-age + 1.0) / RESTART);
        }
        if look.variety > 0.0 {
            // Stars follow a power law: a star with twice the light is about half as common. Most of that light goes
            // into brightness, and a little into size.
            let rarity = (share(bits, 16, 16) + RAREST).sqrt().sqrt().recip();
            radius *= rarity.sqrt().mul_add(DWARF, -1.0).mul_add(look.variety, 1.0);
            gain *= (rarity * rarity).mul_add(rarity * DIMMEST, -1.0).mul_add(look.variety, 1.0);
        }
        if look.twinkle > 0.0 {
            let pace = share(bits, 15, 1).mul_add(2.0, 2.0);
            let turn = pace.mul_add(self.twinkle_phase, share(bits, 8, 7)).fract();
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
            ColorBy::Part => f32x16::splat(simd, f32::from(self.primitive == Primitive::Points)),
            ColorBy::Random => share(bits, 0, 8),
            ColorBy::Along if points.tone.is_empty() => index.to_float::<f32x16<S>>() / points.len() as f32,
            ColorBy::Along => gather(simd, &points.tone, indices),
        };
        let steps = (tone * Palette::STEPS as f32).clamp(0.0, Palette::STEPS as f32 - 1.0).to_int::<u32x16<S>>();
        ShadedPoints {
            places: by_lane([x, y, radius, z]),
            gains: gain.to_array(),
            steps: steps.to_array(),
            indices: *indices,
        }
    }

    /// One of the points that were shaded.
    #[inline(always)]
    pub fn dot(&self, shaded: &ShadedPoints, lane: usize) -> Dot {
        let [x, y, radius, z] = shaded.places[lane];
        let color = match self.look.color_by {
            ColorBy::File => Palette::linear(self.geometry.points.color[shaded.indices[lane] as usize]),
            _ => self.look.palette.step(shaded.steps[lane] as u8),
        };
        Dot { at: Vec2::new(x, y), radius, z, color: color * self.look.gain * shaded.gains[lane] }
    }

    /// Adds the first few of the points that were shaded.
    #[inline(always)]
    pub fn extend(&self, dots: &mut Vec<Dot>, shaded: &ShadedPoints, count: usize) {
        // Whole vectors are quicker to write than a varying number of lanes.
        let (mut lanes, end) = ([Dot::default(); LANES], dots.len() + count);
        for (lane, dot) in lanes.iter_mut().enumerate() {
            *dot = self.dot(shaded, lane);
        }
        dots.extend_from_slice(&lanes);
        dots.truncate(end);
    }
}

/// Rises smoothly from 0 at 0 to 1 at 1.
#[inline(always)]
fn ease<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    let value = value.clamp(0.0, 1.0);
    value * value * value.mul_add(-2.0, 3.0)
}

/// Scrambles bits. What is random about a point comes from its index, so it takes no memory.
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
