//! Triangles to lit faces.

use std::ops::Range;

use fearless_simd::Simd;
use glam::{Vec3, Vec4};

use super::sight::{LANES, Sight};
use super::{Dot, Face, Marks};
use crate::recipe::Palette;
use crate::recipe::shared::ColorBy;
use crate::scene::Triangle;

/// The directions to the lamps, in the camera's space, each with its strength: a key light above the viewer's left
/// shoulder, and a weak one from the lower right.
const LAMPS: [(Vec3, f32); 2] = [(Vec3::new(-0.48, 0.64, -0.6), 0.9), (Vec3::new(0.8, -0.36, -0.48), 0.14)];
const AMBIENT: f32 = 0.05;

impl Sight<'_> {
    #[inline(always)]
    pub(super) fn faces<S: Simd>(&self, simd: S, range: Range<usize>, marks: &mut Marks) {
        for triangles in self.geometry.triangles[range].chunks(LANES) {
            let corners = |corner: usize| triangles.iter().map(move |triangle| triangle.corners[corner]);
            let seen =
                [self.see_some(simd, corners(0)), self.see_some(simd, corners(1)), self.see_some(simd, corners(2))];
            for (lane, triangle) in triangles.iter().enumerate() {
                let dots = [self.dot(&seen[0], lane), self.dot(&seen[1], lane), self.dot(&seen[2], lane)];
                let gain = (seen[0].gains[lane] + seen[1].gains[lane] + seen[2].gains[lane]) / 3.0;
                self.face(triangle, &dots, gain, marks);
            }
        }
    }

    #[inline(always)]
    fn face(&self, triangle: &Triangle, [a, b, c]: &[Dot; 3], gain: f32, marks: &mut Marks) {
        let near = self.lens().near();
        let mut add = |corners: [&Dot; 3]| {
            let [p, q, r] = corners.map(|corner| corner.at);
            let winding = (q - p).perp_dot(r - p);
            if winding.abs() > 0.0 && gain > 0.0 && self.viewport.touches(p.min(q).min(r), p.max(q).max(r)) {
                let color = self.paint(triangle, gain).unwrap_or((a.color + b.color + c.color) / 3.0);
                let lit = (color.truncate() * self.lighting(triangle, winding)).extend(color.w.min(1.0));
                marks.faces.push(Face { corners: [p, q, r], z: corners.map(|corner| corner.z), color: lit });
            }
        };
        if a.z.min(b.z).min(c.z) >= near {
            return add([a, b, c]);
        }
        // The near plane leaves a triangle, a quadrilateral or nothing.
        let mut kept = Vec::new();
        for (from, to) in [(a, b), (b, c), (c, a)] {
            match (from.z >= near, to.z >= near) {
                (true, _) => kept.push(self.in_front(from, to)),
                (false, true) => kept.extend([self.in_front(to, from), *to]),
                (false, false) => {}
            }
        }
        (2..kept.len()).for_each(|last| add([&kept[0], &kept[last - 1], &kept[last]]));
    }

    /// A polygon's own colour, where its corners' would differ from one of its triangles to the next.
    #[inline(always)]
    fn paint(&self, triangle: &Triangle, gain: f32) -> Option<Vec4> {
        let last = self.geometry.triangles.last()?.face.max(1);
        let step = match self.look.color_by {
            ColorBy::Along if self.geometry.points.tone.is_empty() => {
                u64::from(triangle.face) * (Palette::STEPS as u64 - 1) / u64::from(last)
            }
            ColorBy::Random => u64::from(triangle.face.wrapping_add(self.look.salt).wrapping_mul(0x9e37_79b9) >> 24),
            _ => return None,
        };
        Some(self.look.palette.step(step as u8) * self.look.gain * gain)
    }

    /// Lambert's law on the side that faces the viewer, since files disagree about which side is the outside.
    #[inline(always)]
    fn lighting(&self, triangle: &Triangle, winding: f32) -> f32 {
        let [a, b, c] = triangle.corners.map(|corner| self.geometry.points.at(corner));
        let [u, v] = [b - a, c - a].map(|side| self.placement.now.transform_vector3(side));
        let normal = u.cross(v).normalize_or_zero() * winding.signum();
        AMBIENT + LAMPS.iter().map(|&(direction, strength)| strength * normal.dot(direction).max(0.0)).sum::<f32>()
    }
}
