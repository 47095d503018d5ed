//! Strange attractors: the orbit of a differential equation, or of a map.
//!
//! Chaos magnifies the last bit, so all that decides an orbit uses only +, −, ×, ÷ and square roots, which are the same
//! on every platform.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};

use super::density::{Density, quantile};
use super::fit::{Fit, Outline};
use super::geometry::{Geometry, Sample};
use super::point::bounds;
use super::points::Points;
use super::track::Track;
use crate::error::{Error, Result};
use crate::parallel::*;

/// The most that a step may turn the orbit, in radians, but in its quickest twentieth.
const TURN: f64 = 0.16;
/// The steps that find the size of a step, those that are dropped while the orbit settles, and those that measure it.
const TRIAL: usize = 4000;
const TRANSIENT: usize = 8000;
const SURVEY: usize = 32_768;
/// A survey takes the first of these strides with which it turns back so many times.
const STRIDES: [usize; 3] = [1, 8, 64];
const TURNS: usize = 6;
/// The mean distance between dots, and between the corners of a line, as shares of the orbit's size.
const DOTS: f64 = 1.0 / 900.0;
const CORNERS: f64 = 1.0 / 160.0;
/// Few dots are spread over the orbit of at least so many, and sparks over that of so many at most.
const SHORTEST: usize = 100_000;
const SPARKLING: usize = 300_000;
const MOST_STEPS: f64 = 5e6;
/// An orbit that gets this far has escaped.
const FARTHEST: f64 = 1e15;
/// A map's points come from many orbits of this length, so that the threads can share them.
const RUN: usize = 16_384;

/// A point, and how fast the orbit leaves it.
type State = [DVec3; 2];

pub(crate) struct Orbit {
    /// The velocity at a point or, in a map, the next point.
    rule: Box<dyn Fn(DVec3) -> DVec3 + Send + Sync>,
    pub is_map: bool,
    pub(super) start: DVec3,
    /// 1 for each coordinate that is drawn.
    pub(super) shown: DVec3,
    survey: OnceLock<Result<SettledOrbit>>,
}

/// A first stretch of the settled orbit.
struct SettledOrbit {
    step: f64,
    /// Where it begins, with any coordinate that is not drawn.
    start: DVec3,
    states: Vec<State>,
    /// The steps that it takes to cover its own size.
    steps_across: f64,
    /// From the slowest to the quickest, in equal shares.
    speeds: [f64; 9],
}

impl Orbit {
    pub(super) fn new(rule: impl Fn(DVec3) -> DVec3 + Send + Sync + 'static, is_map: bool) -> Self {
        let start = DVec3::new(0.1, 0.05, 0.02);
        Self { rule: Box::new(rule), is_map, start, shown: DVec3::ONE, survey: OnceLock::new() }
    }

    /// Why there is nothing to draw, if so.
    pub fn fault(&self) -> Option<Error> {
        self.survey().err()
    }

    pub(super) fn is_flat(&self) -> bool {
        self.survey().is_ok_and(|survey| survey.states.iter().all(|[_, velocity]| velocity.z == 0.0))
    }

    /// Its density is that of one point.
    pub(super) fn outline(&self) -> Outline {
        let Ok(SettledOrbit { states, .. }) = self.survey() else { return Outline::default() };
        let mut points: Vec<_> = states.iter().map(|[point, _]| *point).collect();
        let Density { points: near, edges } = Density::of(&points, &[], size(states) * CORNERS);
        // A rare far swing, which few frames would show, must not shrink all the rest.
        let middle = points.iter().sum::<DVec3>() / SURVEY as f64;
        let reach = 1.1 * quantile(points.iter().map(|point| point.distance(middle)).collect(), 0.995);
        let is_flat = self.is_flat();
        points.retain(|point| is_flat || point.distance(middle) <= reach);
        let density = Density { points: near / SURVEY as f64, edges: edges / SURVEY as f64 };
        Outline { density, is_flat, ..Outline::of_solid(points) }
    }

    pub(super) fn build(&self, sample: &Sample, fit: &Fit) -> Result<Geometry> {
        let Ok(survey) = self.survey() else { return Ok(Geometry::default()) };
        let place =
            |[point, velocity]: State| (sample.axes * fit.place(point, sample.is_fitted), survey.tone(velocity));
        let (count, sparks) = (sample.count, sample.sparks);
        if self.is_map {
            let run = |run: usize| {
                let start = survey.states[run % SURVEY][0] * (1.0 + 1e-9 * (run + 1) as f64);
                self.states(start, 1.0).skip(200).take(RUN.min(count - run * RUN)).map(place).collect()
            };
            return Ok(joined((0..count.div_ceil(RUN)).into_par_iter().map(run).collect())?.into());
        }

        let spacing = if sample.style.has_lines() { CORNERS } else { DOTS };
        let steps = |count: usize| (count as f64 * spacing * survey.steps_across).clamp(1.0, MOST_STEPS);
        let all = steps(if sample.style.has_lines() { count } else { count.max(SHORTEST) });
        let states: Vec<_> = self.drawn(survey.start, survey.step).take(all as usize + 2).collect();
        let spread = |count: usize, steps: f64| {
            let at = |index: usize| place(between(&states, survey.step, index as f64 * steps / count as f64));
            let run = |run: usize| (run * RUN..count.min((run + 1) * RUN)).map(at).collect();
            joined((0..count.div_ceil(RUN)).into_par_iter().map(run).collect())
        };
        let mut geometry = Geometry::from(spread(count, all)?);
        if sparks > 0 {
            let steps = all.min(SPARKLING as f64 * DOTS * survey.steps_across);
            let track = Some(Track { fine: Some(spread(SPARKLING / 4, steps)?), is_painted: true, ..Track::default() });
            geometry.sparks =
                Some(Arc::new(Geometry { track, reach: geometry.reach, ..spread(sparks, steps)?.into() }));
        }
        let edges = (1..count as u32).filter(|_| sample.style.has_lines()).map(|next| [next - 1, next]);
        Ok(geometry.with_edges(&edges.collect::<Vec<_>>()))
    }

    fn survey(&self) -> Result<&SettledOrbit> {
        self.survey.get_or_init(|| self.surveyed()).as_ref().map_err(Error::clone)
    }

    fn surveyed(&self) -> Result<SettledOrbit> {
        let step = if self.is_map { 1.0 } else { self.step() };
        let every = |stride: usize| (stride, self.drawn(self.start, step).step_by(stride).take(TRANSIENT + SURVEY));
        // A stiff system takes short steps and long cycles, so it is surveyed in strides.
        let (mut stride, mut states) = (1, Vec::new());
        for (next, walk) in STRIDES.map(every) {
            (stride, states) = (next, walk.collect());
            let turns = states[TRANSIENT..].array_windows().filter(|[[_, a], [_, b]]| a.x * b.x < 0.0).count();
            let [point, velocity] = states[states.len() - 1];
            if self.is_map || turns >= TURNS || !point.is_finite() || velocity.length() < 1e-12 {
                break;
            }
        }
        let [all, early, late] = [0..states.len(), 0..states.len() / 2, states.len() - SURVEY / 4..states.len()]
            .map(|part| size(&states[part]));
        if !states.iter().all(|[point, _]| point.abs().cmplt(DVec3::splat(FARTHEST)).all())
            || (all > 1.9 * early && late > 0.0 && !self.is_map && is_leaving(&states))
        {
            return Err(escapes());
        }
        let last = states[states.len() - 1][0];
        if late <= 1e-4 * all || late < 1e-12 {
            let [x, y, z] = ((last * 1e3).round() / 1e3 + 0.0).to_array();
            return Err(Error::usage(format!("the orbit collapses to the point ({x}, {y}, {z}); try other constants")));
        }
        let returns =
            |cycle: &usize| (1..4).all(|laps| states[states.len() - 1 - laps * cycle][0].distance(last) <= 1e-7 * late);
        if let Some(cycle) = (2..1000).find(returns).filter(|_| self.is_map) {
            return Err(Error::usage(format!("the orbit collapses to a cycle of {cycle} points; try other constants")));
        }
        states.drain(..TRANSIENT);
        let speeds: Vec<_> = states.iter().step_by(7).map(|[_, velocity]| velocity.length()).collect();
        let speeds = std::array::from_fn(|share| quantile(speeds.clone(), (share as f64 / 8.0).clamp(0.002, 0.998)));
        let length: f64 = states.array_windows().map(|[[from, _], [to, _]]| from.distance(*to)).sum();
        let start = self.states(self.start, step).nth(TRANSIENT * stride).map_or(self.start, |[point, _]| point);
        Ok(SettledOrbit {
            step,
            start,
            steps_across: size(&states) * (SURVEY * stride) as f64 / length,
            states,
            speeds,
        })
    }

    /// The fixed step, from a trial whose steps follow how fast the velocity changes along the orbit.
    fn step(&self) -> f64 {
        let (mut point, mut step, mut steps) = (self.start, 1e-6_f64, Vec::new());
        for _ in 0..TRIAL {
            let velocity = (self.rule)(point);
            point = self.runge_kutta([point, velocity], step);
            let change = (self.rule)(point).distance(velocity) / velocity.length();
            step *= (TURN / 2.0 / change).min(1.25);
            step = if point.length() < FARTHEST { step.min(1e3) } else { return f64::NAN };
            steps.push(2.0 * step);
        }
        // Rounded, so that a small change in a constant leaves it alone.
        let wanted = quantile(steps.split_off(TRIAL / 4), 0.05);
        f64::from_bits(wanted.to_bits() >> 50 << 50)
    }

    fn drawn(&self, start: DVec3, step: f64) -> impl Iterator<Item = State> {
        self.states(start, step).map(|state| state.map(|vector| vector * self.shown))
    }

    fn states(&self, start: DVec3, step: f64) -> impl Iterator<Item = State> {
        let mut point = start;
        std::iter::repeat_with(move || {
            let (here, ruled) = (point, (self.rule)(point));
            point = if self.is_map { ruled } else { self.runge_kutta([here, ruled], step) };
            [here, if self.is_map { ruled - here } else { ruled }]
        })
    }

    fn runge_kutta(&self, [point, first]: State, step: f64) -> DVec3 {
        let second = (self.rule)(point + first * (step / 2.0));
        let third = (self.rule)(point + second * (step / 2.0));
        let fourth = (self.rule)(point + third * step);
        point + (first + fourth + (second + third) * 2.0) * (step / 6.0)
    }
}

impl SettledOrbit {
    /// Its rank by speed, with the slowest first.
    fn tone(&self, velocity: DVec3) -> f32 {
        let speed = velocity.length();
        let above = self.speeds.partition_point(|known| *known < speed).clamp(1, 8);
        let [low, high] = [self.speeds[above - 1], self.speeds[above]];
        (((above - 1) as f64 + (speed - low) / (high - low).max(1e-300)) / 8.0).clamp(0.0, 1.0) as f32
    }
}

/// The state after some steps, on a cubic Hermite spline.
fn between(states: &[State], step: f64, steps: f64) -> State {
    let ([from, leaving], [to, arriving], share) = (states[steps as usize], states[steps as usize + 1], steps.fract());
    let bulge = (leaving * step - (to - from)) * (1.0 - share) - (arriving * step - (to - from)) * share;
    [from.lerp(to, share) + bulge * (share * (1.0 - share)), leaving.lerp(arriving, share)]
}

/// Whether it is still getting steadily farther from where it began.
fn is_leaving(states: &[State]) -> bool {
    states.chunks(states.len() / 8).map(|part| part[0][0].distance(states[0][0])).is_sorted()
}

fn size(states: &[State]) -> f64 {
    bounds(states.iter().map(|[point, _]| *point)).map_or(0.0, |[low, high]| high.distance(low))
}

fn joined(runs: Vec<Vec<(Vec3, f32)>>) -> Result<Points> {
    let (x, y, z, tone): (Vec<_>, _, _, _) =
        runs.into_iter().flatten().map(|(Vec3 { x, y, z }, tone)| (x, y, z, tone)).collect();
    if x.iter().all(|x| x.is_finite()) { Ok(Points { x, y, z, tone, ..Points::default() }) } else { Err(escapes()) }
}

fn escapes() -> Error {
    Error::usage("the orbit escapes to infinity; try other constants, or another start")
}
