//! Gives projected points their sizes, their light and their colours.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use glam::{Vec2, Vec4};

use super::flow::Carried;
use super::marks::{Dot, NODE, Primitive};
use super::placement::{Fade, Placement, RESTART};
use super::projector::Projected;
use crate::frame::{Look, Snapshot};
use crate::lanes::{Bounded, LANES, MIXERS, Positions, by_lane, dot, ease, gather, hash, share};
use crate::parameter::Palette;
use crate::parameter::shared::{ColorBy, Style};
use crate::scene::Geometry;

/// The commonest star's radius and brightness, as factors on the usual ones.
pub(crate) const DWARF: f32 = 0.75;
pub(crate) const DIMMEST: f32 = 0.25;
/// No star is rarer than this, which caps the brightest.
pub(crate) const RAREST: f32 = 1.3e-4;

/// The share of a path's length over which its dots fade at a trimmed end.
const TRIM_EDGE: f32 = 0.002;
/// Dispersing dots fade within `fov` over this of the eye.
const PASSING: f32 = 2.0;

/// Shades one copy of a layer.
#[derive(Clone, Copy)]
pub(super) struct Shader<'a> {
    pub geometry: &'a Geometry,
    pub look: &'a Look,
    pub placement: &'a Placement,
    pub primitive: Primitive,
    pub now: &'a Snapshot,
}

/// Sixteen points, once they are scrolled.
pub(super) struct PointGroup<S: Simd> {
    pub scrolled: Positions<S>,
    /// Their places in the geometry.
    pub indices: [u32; LANES],
    /// All that is random about them.
    pub bits: u32x16<S>,
    carried: Option<Carried<S>>,
}

/// Sixteen points with their sizes and colours.
pub(super) struct ShadedPoints {
    /// x, y, radius and z.
    places: [[f32; 4]; LANES],
    pub gains: [f32; LANES],
    steps: [u32; LANES],
    indices: [u32; LANES],
    /// The least z, if stardust may have moved one behind the eye.
    pub nearest: f32,
}

impl Look {
    /// How many of its radii a mark's light may reach.
    pub fn spread(&self) -> f32 {
        if self.substance.is_puffs() { 1.5 } else { 1.0 + 2.0 * self.softness }
    }

    /// The largest factor on the radius of any of a geometry's dots.
    pub fn largest(&self, geometry: &Geometry) -> f32 {
        let (giant, node) = (DWARF / RAREST.sqrt().sqrt().sqrt(), if self.style == Style::Nodes { NODE } else { 1.0 });
        geometry.largest * node * (1.0 + self.variety * (giant - 1.0))
    }
}

impl Shader<'_> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn group<S: Simd>(&self, scrolled: Positions<S>, indices: &[u32; LANES]) -> PointGroup<S> {
        let simd = scrolled[0].simd;
        let carried = if self.geometry.track.is_some() { self.now.carried(simd, indices, self.unlike()) } else { None };
        let identities = u32x16::load_array_ref(simd, carried.as_ref().map_or(indices, |it| &it.identities));
        PointGroup { scrolled, indices: *indices, bits: self.bits(&scrolled, identities), carried }
    }

    /// All that is random about some points.
    #[inline(always)]
    pub fn bits<S: Simd>(&self, scrolled: &Positions<S>, identities: u32x16<S>) -> u32x16<S> {
        let mut key = identities + self.look.salt;
        if let Some([column, row]) = self.placement.scroll.tiles(scrolled) {
            // Each tile has bright stars of its own.
            key += column.bitcast::<u32x16<S>>() * MIXERS[0] + row.bitcast::<u32x16<S>>() * MIXERS[1];
        }
        hash(key)
    }

    /// From 0, if one dot cannot be told from another, to 1.
    fn unlike(&self) -> f32 {
        let (look, points) = (self.look, &self.geometry.points);
        let is_painted = self.geometry.track.as_ref().is_some_and(|track| track.is_painted);
        let has_own = look.color_by == ColorBy::Random
            || (look.color_by == ColorBy::File && !is_painted)
            || !points.size.is_empty();
        (f32::from(has_own) + 5.0 * (look.variety + look.twinkle) + self.now.stardust.scatter).min(1.0)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn shade<S: Simd>(
        &self,
        Projected { x, y, z, mut radius }: Projected<f32x16<S>>,
        PointGroup { scrolled, indices, bits, carried }: &PointGroup<S>,
    ) -> ShadedPoints {
        let (simd, look, placement, points) = (x.simd, self.look, self.placement, &self.geometry.points);
        let (bits, depth, viewpoint) = (*bits, placement.depth(scrolled), &self.now.viewpoint);
        let (indices, mut gain) = match carried {
            Some(carried) => (&carried.identities, carried.gain * placement.gain),
            None => (indices, f32x16::splat(simd, placement.gain)),
        };
        let mut tone = depth;
        if let Some(Fade { near, far, eye, beside }) = placement.fade {
            let distance = z + viewpoint.lens.fov;
            gain *=
                ease(depth.at_least(distance * beside) * near) * ease(depth.mul_add(-far, far)) * ease(distance * eye);
            // The near end fills most of the frame, so it gets more than its share of the palette.
            tone = (depth + depth) / (depth + 1.0);
        }
        if self.now.stardust.disperse > 0.0 && viewpoint.lens.projection.has_an_eye() {
            // A dot that passes the eye would fill the frame.
            let passing = ease(z.mul_add(PASSING / viewpoint.lens.fov, PASSING)) - 1.0;
            gain *= passing.mul_add((10.0 * self.now.stardust.disperse).min(1.0), 1.0);
        }
        if let Some(row) = placement.tone_row {
            tone = dot(row, scrolled);
        }
        if let Some(age) = placement.age {
            let age = own_age(age, bits);
            gain *= ease(age.at_most(-age + 1.0) / RESTART);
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
            let turn = pace.mul_add(viewpoint.slow_phase, share(bits, 8, 7)).fract();
            gain *= ease((turn - 0.5).abs() * 2.0).mul_add(2.0 * look.twinkle, 1.0 - look.twinkle);
        }
        if !points.size.is_empty() {
            radius *= gather(simd, &points.size, indices);
        }
        if !points.light.is_empty() {
            gain *= gather(simd, &points.light, indices);
        }

        if self.now.trim != [0.0, 1.0] && self.primitive == Primitive::Points {
            let along = match (carried, &self.geometry.track) {
                (Some(carried), Some(track)) => gather(simd, &track.points(points).along, &carried.places),
                _ => gather(simd, &points.along, indices),
            };
            let [start, end] = self.now.trim.map(|share| share * (1.0 + TRIM_EDGE));
            let up_to = [((-along + start) / TRIM_EDGE).clamp(0.0, 1.0), ((-along + end) / TRIM_EDGE).clamp(0.0, 1.0)];
            gain *= (up_to[1] - up_to[0]).max(0.0);
        }

        let (points, indices, carried) = match (carried, &self.geometry.track) {
            (Some(carried), Some(track)) if track.is_painted => (track.points(points), &carried.places, &None),
            _ => (points, indices, carried),
        };
        let tone = match look.color_by {
            ColorBy::Depth | ColorBy::File => tone,
            ColorBy::Part => f32x16::splat(simd, f32::from(self.primitive == Primitive::Points)),
            ColorBy::Random => share(bits, 0, 8),
            ColorBy::Along if let Some(carried) = carried => carried.along,
            ColorBy::Along if points.tone.is_empty() => {
                u32x16::load_array_ref(simd, indices).to_float::<f32x16<S>>() / points.len() as f32
            }
            ColorBy::Along => gather(simd, &points.tone, indices),
        };
        let steps = (tone * Palette::STEPS as f32)
            .between(0.0, Palette::STEPS as f32 - 1.0)
            .to_int::<i32x16<S>>()
            .cast_unsigned();
        ShadedPoints {
            places: by_lane([x, y, radius, z]),
            gains: gain.to_array(),
            steps: steps.to_array(),
            indices: *indices,
            nearest: if self.now.stardust.is_none() { f32::MAX } else { z.reduce_min() },
        }
    }

    /// One of the points that were shaded.
    #[inline(always)]
    pub fn dot(&self, shaded: &ShadedPoints, lane: usize) -> Dot {
        let color = match self.look.color_by {
            ColorBy::File => {
                raised(Palette::linear(self.geometry.points.color[shaded.indices[lane] as usize]), self.look.darkest)
            }
            _ => self.look.palette.step(shaded.steps[lane] as u8),
        };
        shaded.dot(lane, color * self.look.gain)
    }

    /// Adds the first few of the points that were shaded.
    #[inline(always)]
    pub fn extend(&self, dots: &mut Vec<Dot>, shaded: &ShadedPoints, count: usize) {
        // Whole vectors are quicker to write than a varying number of lanes.
        let end = dots.len() + count;
        if self.look.color_by == ColorBy::File {
            return dots.extend((0..count).map(|lane| self.dot(shaded, lane)));
        }
        let (palette, gain) = (&self.look.palette, self.look.gain);
        dots.extend((0..LANES).map(|lane| shaded.dot(lane, palette.step(shaded.steps[lane] as u8) * gain)));
        dots.truncate(end);
    }
}

impl ShadedPoints {
    #[inline(always)]
    fn dot(&self, lane: usize, color: Vec4) -> Dot {
        let [x, y, radius, z] = self.places[lane];
        Dot { at: Vec2::new(x, y), radius, z, color: color * self.gains[lane] }
    }
}

/// The loops since each point's own clock started, from the age of one that started at phase 0.
#[inline(always)]
pub(super) fn own_age<S: Simd>(age: f32, bits: u32x16<S>) -> f32x16<S> {
    -share(hash(bits), 16, 16) + age
}

/// A colour of the same hue whose brightest channel is at least some level. Black becomes a grey.
#[inline(always)]
fn raised(color: Vec4, least: f32) -> Vec4 {
    const GREY: f32 = 0.004;
    let brightest = color.truncate().max_element();
    if brightest < least { ((color + GREY) * (least / (brightest + GREY))).with_w(color.w) } else { color }
}
