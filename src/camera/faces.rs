//! Triangles to lit faces.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use glam::{Vec2, Vec3, Vec4};

use super::backs::BackFaces;
use super::instance::Instance;
use super::marks::{Dot, Marks};
use crate::lanes::{LANES, Positions, dot, set_bits};
use crate::parameter::Palette;
use crate::parameter::shared::ColorBy;
use crate::scene::Triangle;

/// The directions to the lamps, before the camera turns, each with its strength: a key light above the viewer's left
/// shoulder, and a weak one from the lower right.
const LAMPS: [(Vec3, f32); 2] = [(Vec3::new(-0.48, 0.64, -0.6), 0.9), (Vec3::new(0.8, -0.36, -0.48), 0.14)];
const AMBIENT: f32 = 0.05;

impl Instance<'_> {
    #[inline(always)]
    pub(super) fn faces<S: Simd>(&self, simd: S, range: Range<usize>, backs: BackFaces, marks: &mut Marks) {
        let hidden = if backs == BackFaces::Culled { self.winding_of_backs() } else { None };
        let projector = &self.now.projector;
        let (size, near) = (projector.viewport.size.as_vec2(), projector.lens.near());
        for triangles in self.geometry.triangles[range].chunks(LANES) {
            let mut indices = [[0; LANES]; 3];
            for (lane, triangle) in triangles.iter().enumerate() {
                [indices[0][lane], indices[1][lane], indices[2][lane]] = triangle.corners;
            }
            let groups =
                [self.gather(simd, &indices[0]), self.gather(simd, &indices[1]), self.gather(simd, &indices[2])];
            let corners = [
                self.in_camera(&self.now, &groups[0]),
                self.in_camera(&self.now, &groups[1]),
                self.in_camera(&self.now, &groups[2]),
            ];
            let [a, b, c] =
                [projector.project(corners[0]), projector.project(corners[1]), projector.project(corners[2])];
            let mut opened = None;
            let mut blur = projector.reach(f32x16::splat(simd, 0.0), a.z) + projector.viewport.margin;
            if let Some(at) = &self.opened {
                let [was, ..] = opened.insert([
                    self.project(at, &groups[0]),
                    self.project(at, &groups[1]),
                    self.project(at, &groups[2]),
                ]);
                blur += (was.x - a.x).abs().max((was.y - a.y).abs());
            }

            let inside = (a.x.max(b.x).max(c.x).min(a.y.max(b.y).max(c.y)))
                .min(-a.x.min(b.x).min(c.x) + size.x)
                .min(-a.y.min(b.y).min(c.y) + size.y);
            let inside = if projector.viewport.map.is_some() { f32x16::splat(simd, 1.0) } else { inside };
            let is_cut = a.z.min(b.z).min(c.z).simd_lt(near);
            let in_field = self.in_field(simd, &groups[0].scrolled)
                | self.in_field(simd, &groups[1].scrolled)
                | self.in_field(simd, &groups[2].scrolled);
            let mut visible = (inside.simd_gt(-blur) | is_cut) & a.z.max(b.z).max(c.z).simd_gt(near) & in_field;
            if let Some(sign) = hidden {
                visible &= !self.always_wound(sign, &[a, b, c], opened.as_ref());
            }
            let visible = visible.to_bitmask() & ((1 << triangles.len()) - 1);
            if visible == 0 {
                continue;
            }

            let shaded =
                [self.shader.shade(a, &groups[0]), self.shader.shade(b, &groups[1]), self.shader.shade(c, &groups[2])];
            let winding = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
            let lighting = self.lighting(&corners, winding).to_array();
            for lane in set_bits(visible) {
                let dots @ [a, b, c] = [
                    self.shader.dot(&shaded[0], lane),
                    self.shader.dot(&shaded[1], lane),
                    self.shader.dot(&shaded[2], lane),
                ];
                let gain = (shaded[0].gains[lane] + shaded[1].gains[lane] + shaded[2].gains[lane]) / 3.0;
                let color = self.paint(&triangles[lane], gain).unwrap_or((a.color + b.color + c.color) / 3.0);
                let color = (color * Vec4::splat(lighting[lane]).with_w(1.0)).min(Vec4::MAX.with_w(1.0));
                match projector.viewport.map {
                    Some(map) => projector.bend_face(map, &dots, color, marks),
                    None if is_cut.test(lane) => self.cut_face(&dots, color, marks),
                    None => marks.add_face([&a, &b, &c], color),
                }
                if let Some(opened) = &opened {
                    let motion = |corner: usize| projector.motion(&dots[corner], &opened[corner].dot(lane, 0.0, color));
                    let mut motion = if is_cut.test(lane) { [Vec2::ZERO; 3] } else { [0, 1, 2].map(motion) };
                    // The pieces of a bent face all move as its middle does.
                    if marks.faces.len() > marks.face_motions.len() + 1 {
                        motion = [motion.into_iter().sum::<Vec2>() / 3.0; 3];
                    }
                    marks.face_motions.resize(marks.faces.len(), motion);
                }
            }
        }
    }

    /// The near plane leaves a triangle or a quadrilateral.
    #[cold]
    fn cut_face(&self, [a, b, c]: &[Dot; 3], color: Vec4, marks: &mut Marks) {
        let (near, mut kept) = (self.now.projector.lens.near(), Vec::new());
        for (from, to) in [(a, b), (b, c), (c, a)] {
            match (from.z >= near, to.z >= near) {
                (true, _) => kept.push(self.now.projector.in_front(from, to)),
                (false, true) => kept.extend([self.now.projector.in_front(to, from), *to]),
                (false, false) => {}
            }
        }
        (2..kept.len()).for_each(|last| marks.add_face([&kept[0], &kept[last - 1], &kept[last]], color));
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
    fn lighting<S: Simd>(&self, &[[x, y, z], b, c]: &[Positions<S>; 3], winding: f32x16<S>) -> f32x16<S> {
        let (u, v) = ([b[0] - x, b[1] - y, b[2] - z], [c[0] - x, c[1] - y, c[2] - z]);
        let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        // The winding on the screen means nothing for a face that reaches behind the eye.
        let facing = match self.now.projector.lens.projection.has_an_eye() {
            true => -(normal[0] * x + normal[1] * y + normal[2] * (z + self.now.projector.lens.fov)),
            false => winding,
        };
        let length = (normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]).sqrt().max(1e-30);
        let (per_length, mut light) = (length.recip().copysign(facing), f32x16::splat(x.simd, AMBIENT));
        for (direction, strength) in LAMPS {
            let direction = self.now.snapshot.viewpoint.look * direction;
            light += (dot(direction.extend(0.0), &normal) * per_length).clamp(0.0, 1.0) * strength;
        }
        light
    }
}
