//! A layer's scene and its geometry, kept until something that they were made from changes.

use std::sync::Arc;

use super::clock::Clock;
use crate::error::{Error, Result};
use crate::formula::Moment;
use crate::input::Inputs;
use crate::parameter::{Parameter, Resolver, Values};
use crate::scene::{Fit, Geometry, Outline, Part, Sample, Shape};
use crate::sketch::{Call, Sketch};

/// Moments of its loop at which a morphing shape is measured: at equal steps, where waves have their peaks, and as
/// many again that no wave can keep in step with.
const MEASUREMENTS: u32 = 16;

#[derive(Clone)]
pub(crate) struct SceneCache {
    pub sketch: Sketch,
    pub call: Arc<Call>,
    /// For each part. They outlive the scenes of a morph.
    pub(super) fits: Vec<Fit>,
    /// What measuring a morph has found.
    pub(super) notes: Vec<String>,
    built: Vec<Option<(Sample, Arc<Geometry>)>>,
}

impl SceneCache {
    pub fn new(sketch: &Sketch, values: &Values, inputs: &mut Inputs, moment: Moment) -> Result<Self> {
        let call = sketch.call(values, inputs, moment, &[])?;
        let outlines: Vec<_> = call.scene.parts.iter().map(|part| part.shape.outline()).collect();
        let mut faults = call.scene.parts.iter().zip(&outlines).filter_map(|(part, outline)| part.shape.fault(outline));
        if let Some(fault) = faults.next().filter(|_| !call.is_animated()) {
            return Err(fault);
        }
        let fits: Vec<_> = outlines.into_iter().map(|outline| Fit::new(&[outline])).collect();
        Ok(Self { sketch: sketch.clone(), call: call.into(), built: vec![None; fits.len()], fits, notes: Vec::new() })
    }

    /// Whether it is what a sketch makes from some values, at every moment.
    pub fn is_made_by(&self, sketch: &Sketch, values: &Values) -> bool {
        self.sketch.is(sketch) && !self.call.is_animated() && self.call.holds_for(values)
    }

    /// Takes over the geometry of those parts of an earlier scene that are sure to be the same.
    pub fn inherit(&mut self, earlier: &Self) {
        for ((part, built), (old, kept)) in
            self.call.scene.parts.iter().zip(&mut self.built).zip(earlier.parts().iter().zip(&earlier.built))
        {
            *built = kept.clone().filter(|_| part.shape.is_same(&old.shape));
        }
    }

    /// Fits each part to all that it becomes in a loop, or in a song.
    pub fn fit_morph(&mut self, values: &Values, inputs: &mut Inputs, clock: &Clock) -> Result<()> {
        let span = clock.length();
        let steps = (0..MEASUREMENTS).map(f64::from);
        let (mut outlines, mut first_fault) = (vec![Vec::new(); self.fits.len()], None);
        let phases = steps.flat_map(|step| [step / f64::from(MEASUREMENTS), ((step + 1.0) * 0.618_034).fract()]);
        for phase in phases.chain(clock.period.is_film.then_some(1.0)) {
            let call = self.sketch.call(values, inputs, clock.moment(span * phase), &self.call.parameters)?;
            for ((outlines, part), first) in outlines.iter_mut().zip(&call.scene.parts).zip(self.parts()) {
                if outlines.is_empty() || !part.shape.is_same(&first.shape) {
                    outlines.push(part.shape.outline());
                    let fault = part
                        .shape
                        .fault(&outlines[outlines.len() - 1])
                        .filter(|_| matches!(part.shape, Shape::Orbit(_)));
                    first_fault = first_fault.or(fault.map(|fault| {
                        fault.at(format_args!("nothing is drawn at some moments, such as {:.3} s", span * phase))
                    }));
                }
            }
        }
        let never_shows = |(part, outlines): (&Part, &Vec<Outline>)| {
            outlines.iter().all(|outline| outline.points.is_empty()).then(|| part.shape.fault(outlines.first()?))?
        };
        let first_fault = first_fault.or_else(|| self.parts().iter().zip(&outlines).find_map(never_shows));
        self.built.fill(None);
        self.notes = first_fault.iter().map(Error::to_string).collect();
        self.fits = outlines.iter().map(|outlines| Fit::new(outlines)).collect();
        Ok(())
    }

    /// Calls the sketch again if anything that it read has changed. Says whether the layer must be compiled again,
    /// which takes more than a change of shape or of pose.
    pub fn advance(&mut self, values: &Values, inputs: &mut Inputs, moment: Moment) -> Result<bool> {
        if self.call.holds_at(&moment) {
            return Ok(false);
        }
        let call = self.sketch.call(values, inputs, moment, &self.call.parameters)?;
        if call.scene.parts.len() != self.fits.len() {
            return Err(Error::usage(format!(
                "`{}` must have the same number of parts at every moment",
                self.sketch.name
            )));
        }
        let earlier = self.clone();
        self.call = call.into();
        self.inherit(&earlier);
        Ok(!self.parts().iter().zip(earlier.parts()).all(|(part, old)| part.compiles_like(old)))
    }

    pub(super) fn parts(&self) -> &[Part] {
        &self.call.scene.parts
    }

    /// For the layer's shared parameters. It starts with those that the sketch has resolved.
    pub(super) fn resolver<'a>(&'a self, values: &'a Values, known: &'a [Parameter]) -> Resolver<'a> {
        let resolved = self.call.parameters.clone();
        let own_names = resolved.iter().filter(|it| it.is_own()).map(|it| it.name().to_owned()).collect();
        Resolver { own_names, resolved, ..Resolver::new(values, &self.parts()[0].suggestions, known) }
    }

    pub(super) fn geometry(&mut self, part: usize, sample: Sample) -> Result<Arc<Geometry>> {
        if let Some((_, geometry)) = self.built[part].as_ref().filter(|(built, _)| *built == sample) {
            return Ok(geometry.clone());
        }
        // The old one goes first, so that two large fields are never in memory at once.
        self.built[part] = None;
        let geometry = Arc::new(self.parts()[part].shape.build(&sample, &self.fits[part])?);
        self.built[part] = Some((sample, geometry.clone()));
        Ok(geometry)
    }
}
