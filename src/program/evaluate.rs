//! From a program to the frame at a moment, with the earlier moments that its blur and its trails pass through.

use std::sync::Arc;

use super::compile::{Program, ShownPart};
use super::metering;
use super::part::PartState;
use super::scene_cache::SceneCache;
use super::subdivision::{self, PROBES, Span};
use super::substances::substances;
use super::timeline::Timeline;
use crate::error::Result;
use crate::formula::Moment;
use crate::frame::{Frame, FrameLayer, Look, Motion, Slice, Snapshot, Viewpoint};
use crate::parameter::shared::{Blend, Style};
use crate::scene::{Geometry, Sample};

/// Brings the scene of the layer in some place to a moment.
pub(crate) type Advance<'a> = dyn FnMut(usize, &mut SceneCache, Moment) -> Result<bool> + 'a;

/// One part of a frame, while it is being evaluated.
struct Evaluation<'a, 'b> {
    program: &'a Program,
    timeline: &'a mut Timeline,
    advance: &'a mut Advance<'b>,
    /// As it is at `time`.
    scene: &'a SceneCache,
    layer: usize,
    part: usize,
    sample: Sample,
    time: f64,
}

impl Program {
    /// The frame at a moment that the scenes have been brought to.
    pub fn frame(
        &self,
        scenes: &mut [SceneCache],
        timeline: &mut Timeline,
        moment: &Moment,
        advance: &mut Advance,
    ) -> Result<Frame> {
        let mut frame = self.picture.empty_frame(moment, &timeline.clock)?;
        let shutter = self.picture.shutter.at(moment)?;
        for ShownPart { number, layer, part, state } in self.parts_at(scenes, moment)? {
            let evaluate = || -> Result<_> {
                let (sample, geometry) = (state.sample, scenes[layer].geometry(part, state.sample)?);
                let (scene, time) = (&scenes[layer], moment.time);
                let mut evaluation = Evaluation { program: self, timeline, advance, scene, layer, part, sample, time };
                let (now, look) = evaluation.snapshot(state, frame.viewpoint, geometry, moment)?;
                let (repeat, is_backdrop) = (self.layers[layer].parts[part].repeat, layer + 1 == self.layers.len());
                let (slice, opened, trail) = (Slice::default(), None, Vec::new());
                let sharp = FrameLayer { number, layer, repeat, look, is_backdrop, slice, now, opened, trail };
                evaluation.blurred(sharp, shutter, self.layers[layer].trail.at(moment)?)
            };
            let slices = { evaluate }().map_err(|error| error.in_layer(self.layers[layer].name.as_deref()))?;
            frame.layers.extend(slices.into_iter().flat_map(substances));
        }
        if self.picture.is_metered && self.picture.blend != Blend::Flat {
            metering::dim_trails(&mut frame);
        }
        Ok(frame)
    }
}

impl Evaluation<'_, '_> {
    /// A part in each slice of the shutter's time. The latest has the trail.
    fn blurred(&mut self, mut sharp: FrameLayer, shutter: f64, trail: f64) -> Result<Vec<FrameLayer>> {
        if trail > 0.0 && sharp.look.style.has_dots() {
            let bends = subdivision::in_trail(&sharp, &self.probes(&sharp, trail)?, self.span(trail));
            let (seconds, mut is_cut) = (trail / f64::from(bends), false);
            for bend in 1..=bends {
                let (ago, later) = (f64::from(bend) * seconds, sharp.trail.last().unwrap_or(&sharp.now));
                let (earlier, _) = self.earlier(&sharp, 0.0, ago, true)?;
                is_cut = is_cut || self.jumps([later, &earlier], [ago - seconds, ago]);
                sharp.trail.push(if is_cut { later.moved_like(&earlier) } else { earlier });
            }
        }
        if shutter == 0.0 {
            return Ok(vec![sharp]);
        }

        let count = subdivision::in_shutter(&sharp, &self.probes(&sharp, shutter)?, self.span(shutter));
        let (seconds, mut trail) = (shutter / f64::from(count), std::mem::take(&mut sharp.trail));
        let (mut slices, mut now, mut look) = (Vec::new(), sharp.now.clone(), sharp.look.clone());
        for index in 0..count {
            let end = f64::from(index) * seconds;
            let (opened, earlier_look) = self.earlier(&sharp, end, seconds, true)?;
            let start = if self.jumps([&now, &opened], [end, end + seconds]) {
                now.moved_like(&opened)
            } else {
                opened.clone()
            };
            // Each slice counts its motion from the start of its own loop.
            [now.travel, now.spin, now.flow] = self.motion(&now.geometry, self.time - end, 0.0)?;
            // Faces are opaque, so the slices share out their samples in place of their light.
            let share = if look.style == Style::Solid { 1.0 } else { count as f32 };
            let (gain, radius) = (look.gain.midpoint(earlier_look.gain), look.radius.midpoint(earlier_look.radius));
            slices.push(FrameLayer {
                look: Look { gain: gain / share, radius, trail_gain: share, ..look },
                slice: Slice { index, count },
                now,
                opened: Some(start),
                trail: std::mem::take(&mut trail),
                ..sharp.clone()
            });
            (now, look) = (opened, earlier_look);
        }
        Ok(slices)
    }

    /// Whether a value jumps between two snapshots, which are some seconds ago. Nothing has passed through that gap.
    fn jumps(&mut self, ends: [&Snapshot; 2], mut ago: [f64; 2]) -> bool {
        let (whole, mut ends) = (subdivision::distance(ends[0], ends[1]), ends.map(Snapshot::clone));
        // However short the time, a jump stays as large.
        whole > 2.0
            && (0..8).all(|_| {
                let middle = ago[0].midpoint(ago[1]);
                let Ok((between, _)) = self.at(self.time - middle, &ends[0], false) else { return true };
                let [first, second] = ends.each_ref().map(|end| subdivision::distance(end, &between));
                let calmer = usize::from(second < first);
                (ends[calmer], ago[calmer]) = (between, middle);
                first.max(second) > 0.6 * whole
            })
    }

    fn span(&self, seconds: f64) -> Span {
        let clock = &self.timeline.clock;
        Span { seconds, slow_cycles: seconds / clock.period.seconds * clock.slow_cycles(), morphs: self.morphs() }
    }

    fn morphs(&self) -> bool {
        self.scene.call.is_animated()
    }

    fn probes(&mut self, sharp: &FrameLayer, seconds: f64) -> Result<Vec<(Snapshot, Look)>> {
        PROBES.iter().map(|share| self.earlier(sharp, 0.0, share * seconds, false)).collect()
    }

    /// The part as it was `ago` seconds before a moment that is itself `end` seconds ago.
    fn earlier(&mut self, sharp: &FrameLayer, end: f64, ago: f64, with_morph: bool) -> Result<(Snapshot, Look)> {
        // A formula need only work at the frames, and not between them or before the first.
        let held = || (sharp.now.clone(), sharp.look.clone());
        let (mut snapshot, look) = self.at(self.time - end - ago, &sharp.now, with_morph).unwrap_or_else(|_| held());
        [snapshot.travel, snapshot.spin, snapshot.flow] = self.motion(&sharp.now.geometry, self.time - end, ago)?;
        Ok((snapshot, look))
    }

    fn at(&mut self, time: f64, now: &Snapshot, with_morph: bool) -> Result<(Snapshot, Look)> {
        let (moment, mut scene, mut geometry) =
            (self.timeline.clock.moment(time), self.scene.clone(), now.geometry.clone());
        if with_morph && self.morphs() {
            (self.advance)(self.layer, &mut scene, moment)?;
            // Points are followed by their numbers.
            let morphed = scene.geometry(self.part, self.sample)?;
            if morphed.points.len() == geometry.points.len() {
                geometry = morphed;
            }
        }
        let state = self.program.layers[self.layer].part_at(self.part, &scene, &moment)?;
        self.snapshot(state, self.program.picture.viewpoint(&moment, &self.timeline.clock)?, geometry, &moment)
    }

    fn snapshot(
        &mut self,
        mut state: PartState,
        mut viewpoint: Viewpoint,
        geometry: Arc<Geometry>,
        moment: &Moment,
    ) -> Result<(Snapshot, Look)> {
        let picture = &self.program.picture;
        state.expose(picture.exposure.at(moment)? as f32, picture.blend, picture.is_metered);
        viewpoint.lens.aperture *= self.program.layers[self.layer].defocus.at(moment)? as f32;
        let PartState { pose, tunnel, depth, stardust, trim, look, .. } = state;
        let [travel, spin, flow] = self.motion(&geometry, moment.time, 0.0)?;
        Ok((Snapshot { viewpoint, geometry, pose, tunnel, depth, stardust, trim, travel, spin, flow }, look))
    }

    fn motion(&mut self, geometry: &Geometry, time: f64, ago: f64) -> Result<[Motion; 3]> {
        let part = &self.program.layers[self.layer].parts[self.part];
        let looping = part.looping(&self.timeline.clock, geometry.sparks.as_deref().unwrap_or(geometry).points.len());
        self.timeline.motion(self.layer, time, ago, looping)
    }
}
