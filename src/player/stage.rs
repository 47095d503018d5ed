//! A sketch's scene and its geometry, kept until something that they were made from changes.

use std::sync::Arc;

use super::timeline::Clock;
use crate::error::{Error, Result, did_you_mean};
use crate::recipe::{Moment, Params, Readings, Recipe, shared};
use crate::scene::{Geometry, Sample, Scene, Survey};

/// Moments of its loop at which a morphing shape is measured: at equal steps, where waves have their peaks, and as
/// many again that no wave can keep in step with.
const SURVEYS: u32 = 16;

/// A named function that makes a scene.
#[derive(Clone, Copy, Debug)]
pub struct Sketch {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    function: fn(&mut Params) -> Scene,
}

#[derive(Clone)]
pub(super) struct Stage {
    pub scene: Arc<Scene>,
    pub readings: Readings,
    /// For each layer. They outlive the scenes of a morph.
    pub surveys: Vec<Survey>,
    built: Vec<Option<(Sample, Arc<Geometry>)>>,
}

impl Sketch {
    /// A sketch with the name that runs it, and the line that `list` shows.
    pub const fn new(name: &'static str, about: &'static str, function: fn(&mut Params) -> Scene) -> Self {
        Self { name, about, function }
    }

    fn call(&self, recipe: &Recipe, moment: Moment) -> Result<(Scene, Readings)> {
        let (scene, readings) = Params::new(recipe, &[], moment).call(self.function)?;
        let mut suggested = scene.layers.iter().flat_map(|layer| &layer.suggestions).map(|(name, _)| *name);
        let is_read = |name| readings.find(name).is_some() && !(readings.is_own(name) && shared::find(name).is_some());
        if let Some(name) = suggested.clone().find(|name| *name == "audio" || is_read(name)) {
            return Err(Error::usage(format!("`{}` suggests `{name}` too late: it has been read by then", self.name)));
        }
        if let Some(name) = suggested.find(|name| shared::find(name).is_none()) {
            let hint = did_you_mean(name, shared::ALL.iter().map(|declaration| &*declaration.name));
            return Err(Error::usage(format!("`{}` suggests `{name}`, which is no shared parameter{hint}", self.name)));
        }
        Ok((scene, readings))
    }
}

impl Stage {
    pub fn new(sketch: &Sketch, recipe: &Recipe, moment: Moment) -> Result<Self> {
        let (scene, readings) = sketch.call(recipe, moment)?;
        let outlines: Vec<_> = scene.layers.iter().map(|layer| layer.shape.outline()).collect();
        if !readings.is_animated() && outlines.iter().any(|outline| outline.line.is_some() && outline.points.is_empty())
        {
            return Err(Error::usage("the curve has no finite point: check its formula, and the range of t"));
        }
        let surveys = outlines.into_iter().map(|outline| Survey::new(&[outline])).collect();
        Ok(Self { built: vec![None; scene.layers.len()], scene: scene.into(), readings, surveys })
    }

    /// Fits each layer to all that it becomes in a loop, or in a song.
    pub fn survey_morph(&mut self, sketch: &Sketch, recipe: &Recipe, clock: &Clock) -> Result<()> {
        let span = clock.song.as_ref().map_or(clock.period.seconds, |song| song.sound.seconds());
        let mut outlines: Vec<Vec<_>> = self.surveys.iter().map(|_| Vec::new()).collect();
        for phase in
            (0..SURVEYS).map(f64::from).flat_map(|step| [step / f64::from(SURVEYS), ((step + 1.0) * 0.618_034).fract()])
        {
            let (scene, _) = sketch.call(recipe, clock.moment(span * phase))?;
            outlines.iter_mut().zip(&scene.layers).for_each(|(outlines, layer)| outlines.push(layer.shape.outline()));
        }
        self.surveys = outlines.iter().map(|outlines| Survey::new(outlines)).collect();
        Ok(())
    }

    /// Calls the sketch again if anything that it read has changed, and says whether it did.
    pub fn advance(&mut self, sketch: &Sketch, recipe: &Recipe, moment: Moment) -> Result<bool> {
        if self.readings.hold_at(&moment) {
            return Ok(false);
        }
        let (scene, readings) = sketch.call(recipe, moment)?;
        if scene.layers.len() != self.surveys.len() {
            return Err(Error::usage(format!("`{}` must have the same number of layers at every moment", sketch.name)));
        }
        (self.scene, self.readings) = (scene.into(), readings);
        self.built.fill(None);
        Ok(true)
    }

    pub fn geometry(&mut self, layer: usize, sample: Sample) -> Result<Arc<Geometry>> {
        if let Some((_, geometry)) = self.built[layer].as_ref().filter(|(built, _)| *built == sample) {
            return Ok(geometry.clone());
        }
        self.built[layer] = None;
        let geometry = Arc::new(self.scene.layers[layer].shape.build(&sample, &self.surveys[layer])?);
        self.built[layer] = Some((sample, geometry.clone()));
        Ok(geometry)
    }
}
