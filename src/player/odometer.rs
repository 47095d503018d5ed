//! From a rate, which may change, to a distance.

use std::sync::Arc;

use rayon::prelude::*;

use super::timeline::Clock;
use crate::camera::Progress;
use crate::recipe::formula::Formula;

/// Samples of a changing rate in each leg.
const STEPS: usize = 64;
/// Seconds in a leg, roughly.
const LEG: f64 = 0.25;
/// The fewest and the most legs in a loop.
const LEGS: [f64; 2] = [16.0, 4096.0];

/// The integral of a rate over time.
#[derive(Clone)]
pub(super) enum Odometer {
    Steady { per_loop: f64 },
    Changing(Box<Journey>),
}

/// A changing rate, summed on a fixed grid, so that the distance does not depend on which frames were asked for.
#[derive(Clone)]
pub(super) struct Journey {
    formula: Formula,
    factor: f64,
    clock: Clock,
    leg: f64,
    /// The distance at the start of each leg, as far as anyone has asked.
    milestones: Arc<Vec<f64>>,
    /// The distance of each loop, if they are all alike.
    per_loop: Option<f64>,
}

impl Odometer {
    /// The rate is a number, or a formula if there is one, times `factor`.
    pub fn new((rate, formula): (f64, Option<Formula>), factor: f64, clock: &Clock) -> Self {
        let seconds = clock.period.seconds;
        let Some(formula) = formula else { return Self::Steady { per_loop: rate * factor * seconds } };
        let repeats = !clock.is_heard_by(&formula) && clock.repeats(|moment| formula.value(moment));
        let leg = if repeats { seconds / (seconds / LEG).ceil().clamp(LEGS[0], LEGS[1]) } else { LEG };
        let mut journey =
            Journey { formula, factor, clock: clock.clone(), leg, milestones: vec![0.0].into(), per_loop: None };
        journey.per_loop = repeats.then(|| journey.distance(seconds));
        Self::Changing(journey.into())
    }

    /// The distance of one loop, or 0 if no two are alike.
    pub fn per_loop(&self) -> f64 {
        match self {
            Self::Steady { per_loop } => *per_loop,
            Self::Changing(journey) => journey.per_loop.unwrap_or(0.0),
        }
    }

    /// How far it has come at a time, and how much of that was in the last `lately` seconds.
    pub fn progress(&mut self, clock: &Clock, time: f64, lately: f64) -> Progress {
        let (per_loop, seconds, phase) = (self.per_loop(), clock.period.seconds, clock.loops(time).1);
        let (done, lately) = match self {
            Self::Steady { .. } => (per_loop * phase, per_loop * lately / seconds),
            Self::Changing(journey) if journey.per_loop.is_some() => {
                let (done, (loops, earlier)) =
                    (journey.distance(phase * seconds), clock.loops(phase * seconds - lately));
                (done, done - loops * per_loop - journey.distance(earlier * seconds))
            }
            Self::Changing(journey) => {
                let done = journey.distance(time);
                (done, done - journey.distance(time - lately))
            }
        };
        Progress { done, per_loop, lately }
    }
}

impl Journey {
    fn rate(&self, time: f64) -> f64 {
        // The grid may land on a pole that no frame does.
        Some(self.formula.value(&self.clock.moment(time)) * self.factor).filter(|rate| rate.is_finite()).unwrap_or(0.0)
    }

    fn distance(&mut self, time: f64) -> f64 {
        if time <= 0.0 {
            return self.rate(0.0) * time;
        }
        let leg = (time / self.leg) as usize;
        if leg >= self.milestones.len() {
            let legs: Vec<_> =
                (self.milestones.len() - 1..leg).into_par_iter().map(|leg| self.along(leg, self.leg)).collect();
            let milestones = Arc::make_mut(&mut self.milestones);
            legs.into_iter().for_each(|length| milestones.push(milestones[milestones.len() - 1] + length));
        }
        self.milestones[leg] + self.along(leg, time - leg as f64 * self.leg)
    }

    /// The distance in the first seconds of a leg, by the midpoint rule.
    fn along(&self, leg: usize, seconds: f64) -> f64 {
        let step = self.leg / STEPS as f64;
        let parts = (0..STEPS).map(|index| index as f64 * step).take_while(|from| *from < seconds);
        let part = |from: f64| {
            let width = step.min(seconds - from);
            self.rate(leg as f64 * self.leg + from + width / 2.0) * width
        };
        parts.map(part).sum()
    }
}
