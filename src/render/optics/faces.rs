//! Faces, through the lens and the shutter.

use glam::{Vec2, Vec3A};

use super::{ENLARGING, Optics, Splats};
use crate::camera::{Face, Marks};
use crate::render::blurred_face::BlurredFace;
use crate::render::levels::{FILMS, GLOW};

/// A face's blur has at most this radius, in units.
const WIDEST: f32 = 60.0;

impl Optics<'_> {
    /// Every film has them, since they hide what is behind.
    #[inline(always)]
    pub(super) fn faces(&self, marks: &mut Marks, films: &mut [Splats; FILMS]) {
        let (is_still, widest) = (marks.face_motions.is_empty(), WIDEST * self.unit);
        let is_sharp = self.lens.aperture == 0.0 && is_still;
        for film in self.has_glow.then_some(GLOW).into_iter().chain((0..self.drawn).rev()) {
            let (splats, (factor, offset)) = (&mut films[film], self.mappings[film]);
            if is_sharp && film == 0 {
                return std::mem::swap(&mut marks.faces, &mut splats.sharp.faces);
            }
            let on_film = |face @ &Face { corners: [a, b, c], .. }: &Face| Face {
                corners: [a * factor + offset, b * factor + offset, c * factor + offset],
                ..*face
            };
            if is_sharp {
                splats.sharp.faces.extend(marks.faces.iter().map(on_film));
                continue;
            }
            // So on a small film, most faces need no blur of their own.
            let enlarging = if film == 0 { self.sharpest } else { ENLARGING };
            for (number, face @ Face { z: [a, b, c], .. }) in marks.faces.iter().enumerate() {
                let whole = Vec3A::new(self.blur(*a), self.blur(*b), self.blur(*c));
                let whole = whole.clamp(Vec3A::splat(-widest), Vec3A::splat(widest)) * factor;
                let blur = (whole * whole - enlarging).max(Vec3A::ZERO).sqrt().copysign(whole);
                if is_still && blur == Vec3A::ZERO {
                    splats.sharp.faces.push(on_film(face));
                    continue;
                }
                let [a, b, c] = marks.face_motions.get(number).copied().unwrap_or([Vec2::ZERO; 3]);
                let motion = [a * factor, b * factor, c * factor];
                splats.blurred_faces.push(BlurredFace {
                    face: on_film(face),
                    blur: blur.into(),
                    motion,
                    slice: self.slice,
                });
            }
        }
    }
}
