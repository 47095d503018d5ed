//! All the light that is drawn small and enlarged: the glow, gas and wide blurs.

use super::band::Band;
use super::cell::CELL;
use super::exposure::Exposure;
use super::film::Film;
use super::glow::{self, PLANES};
use super::plane::{Enlargement, Plane};
use super::sky::Skies;

#[derive(Default)]
pub(super) struct SmallFilms {
    planes: [Plane; PLANES],
    /// The plane with all this frame's light, if it has any, and the way there from the picture's pixels.
    result: Option<(usize, Enlargement)>,
}

impl SmallFilms {
    /// From a film that has had a frame's first exposure.
    pub fn finish(&mut self, film: &mut Film, exposure: &Exposure, skies: &Skies) {
        let Exposure { camera, levels, .. } = exposure;
        let planes = self.planes.iter_mut().zip(&levels.viewports).enumerate().skip(1);
        let outputs = planes.filter(|(film, _)| exposure.has(*film)).map(|(film, (plane, viewport))| {
            plane.resize(viewport.size);
            (film, &mut plane.pixels[..])
        });
        let outputs: Vec<_> = outputs.collect();
        if outputs.is_empty() {
            return self.result = None;
        }
        film.finish(exposure, true, outputs, &|film, band, pixels| {
            skies.passes(exposure, film).for_each(|sky| sky.add_to(band));
            band.copy_out(pixels);
        });

        let (steps, result) = glow::steps(&camera.frame.compositing, levels);
        for (planes, step) in steps {
            let [from, to] = self.planes.get_disjoint_mut(planes).expect("a step is between two planes");
            to.take(step, from);
        }
        let ((factor, offset), width) = (levels.mapping(1), exposure.width(0).next_multiple_of(CELL));
        self.result = Some((result, Enlargement::new(factor, offset.x, &self.planes[result], width)));
    }

    pub fn are_lit(&self) -> bool {
        self.result.is_some()
    }

    pub fn add_to(&self, band: &mut Band) {
        if let Some((plane, enlargement)) = &self.result {
            enlargement.add(&self.planes[*plane], band.top as usize, 1.0, &mut band.rows());
        }
    }
}
