//! A compiled formula: a list of steps, which is run on one point or on many at a time.

use std::cell::RefCell;

use glam::DVec3;

use super::tree::{Arguments, Operator, Unary};

/// Points that are worked out together.
const BATCH: usize = 16;
/// The first slots hold the three variables, and then a number that tells each point from the others.
pub(super) const INPUTS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand {
    Constant(f64),
    /// An input, or the result of a step.
    Slot(usize),
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Unary(Unary, Operand),
    Binary(Operator, [Operand; 2]),
    Call(fn(Arguments) -> f64, Box<[Operand; 5]>),
    /// From its salt.
    Random(u64),
    /// A condition, and the values where it holds and where it does not.
    Select([Operand; 3]),
    /// Passes over so many steps, if a condition holds for no point.
    Skip(Operand, usize),
}

/// From up to three variables to a point, with all that is constant worked out, and no term worked out twice.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(super) steps: Vec<Step>,
    pub(super) outputs: [Operand; 3],
    /// The steps that one point takes, roughly.
    pub cost: usize,
    /// The values of the first variable at which a condition on it alone changes.
    pub thresholds: Vec<f64>,
}

thread_local!(static SLOTS: RefCell<Vec<f64>> = RefCell::default());

impl Function {
    pub fn at(&self, variables: DVec3) -> DVec3 {
        let DVec3 { x, y, z } = variables;
        self.run([[x], [y], [z], [x + std::f64::consts::PI * y]]).map(|[coordinate]| coordinate).into()
    }

    /// The same with the numbers that `random` gives one point, whichever is asked for.
    pub fn without_chance(&self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        self.run([[x], [y], [z], [0.0]]).map(|[coordinate]| coordinate).into()
    }

    /// The points at some values of the first variable. They are numbered from `first`, for `random`.
    pub fn along(&self, values: &[f64], first: usize) -> Vec<DVec3> {
        let mut points = Vec::with_capacity(values.len());
        for (start, values) in (first..).step_by(BATCH).zip(values.chunks(BATCH)) {
            let lanes: [f64; BATCH] = std::array::from_fn(|lane| values[lane.min(values.len() - 1)]);
            let [x, y, z] =
                self.run([lanes, [0.0; BATCH], [0.0; BATCH], std::array::from_fn(|lane| (start + lane) as f64)]);
            points.extend((0..values.len()).map(|lane| DVec3::new(x[lane], y[lane], z[lane])));
        }
        points
    }

    /// The steps that a point takes if every condition holds.
    pub fn most_steps(&self) -> usize {
        self.steps.len()
    }

    pub fn is_random(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Random(_)))
    }

    #[inline]
    fn run<const N: usize>(&self, inputs: [[f64; N]; INPUTS]) -> [[f64; N]; 3] {
        SLOTS.with_borrow_mut(|slots| {
            let length = (INPUTS + self.steps.len()) * N;
            if slots.len() < length {
                slots.resize(length, 0.0);
            }
            let (slots, mut next) = (slots.as_chunks_mut::<N>().0, 0);
            slots[..INPUTS].copy_from_slice(&inputs);
            while let Some(step) = self.steps.get(next) {
                let read = |operand: &Operand| operand.read(slots);
                let both = |operator: Operator, [a, b]: &[Operand; 2]| {
                    let (mut a, b) = (read(a), read(b));
                    a.iter_mut().zip(b).for_each(|(a, b)| *a = operator.apply(*a, b));
                    a
                };
                let result = match step {
                    Step::Unary(function, argument) => read(argument).map(function),
                    // Each of these is a loop of its own, with no choice inside.
                    Step::Binary(Operator::Add, operands) => both(Operator::Add, operands),
                    Step::Binary(Operator::Subtract, operands) => both(Operator::Subtract, operands),
                    Step::Binary(Operator::Multiply, operands) => both(Operator::Multiply, operands),
                    Step::Binary(operator, operands) => both(*operator, operands),
                    Step::Call(function, operands) => {
                        let arguments = operands.each_ref().map(read);
                        std::array::from_fn(|lane| function(arguments.each_ref().map(|argument| argument[lane])))
                    }
                    Step::Random(salt) => slots[INPUTS - 1]
                        .map(|point| (hash_pair(*salt, point.to_bits()) >> 11) as f64 / (1_u64 << 53) as f64),
                    Step::Select(operands) => {
                        let [conditions, then, otherwise] = operands.each_ref().map(read);
                        std::array::from_fn(|lane| select(conditions[lane], then[lane], otherwise[lane]))
                    }
                    Step::Skip(conditions, steps) => {
                        next += 1 + if read(conditions).iter().any(|holds| holds.abs() > 0.0) { 0 } else { *steps };
                        continue;
                    }
                };
                slots[INPUTS + next] = result;
                next += 1;
            }
            self.outputs.map(|output| output.read(slots))
        })
    }
}

impl Operand {
    #[inline(always)]
    fn read<const N: usize>(self, slots: &[[f64; N]]) -> [f64; N] {
        match self {
            Self::Constant(value) => [value; N],
            Self::Slot(slot) => slots[slot],
        }
    }
}

/// A condition that is not a number has no value either way.
#[inline(always)]
fn select(condition: f64, then: f64, otherwise: f64) -> f64 {
    match condition {
        0.0 => otherwise,
        _ if condition.is_nan() => f64::NAN,
        _ => then,
    }
}

/// A hash of two words: SplitMix64's finaliser, twice.
pub(super) fn hash_pair(first: u64, second: u64) -> u64 {
    [first, second].into_iter().fold(0, |bits: u64, word| {
        let bits = (bits ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    })
}
