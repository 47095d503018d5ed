//! What a formula means, and how to work it out.

use crate::formula::moment::Moment;

pub(super) type Unary = fn(f64) -> f64;
pub(super) type Binary = fn(f64, f64) -> f64;
/// The arguments of a [`Node::Call`], padded with zeros so that a call allocates nothing.
pub(super) type Arguments = [f64; 5];

/// A value that comes from outside the formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    Letter(char),
    Phase,
    Time,
    Beat,
    /// An index into [`Moment::sound`].
    Sound(usize),
}

impl Input {
    pub fn letter(self) -> Option<char> {
        if let Self::Letter(letter) = self { Some(letter) } else { None }
    }

    pub fn read(self, moment: &Moment, letters: &[(char, f64)]) -> f64 {
        match self {
            Self::Letter(letter) => letters.iter().find(|given| given.0 == letter).map_or(f64::NAN, |given| given.1),
            Self::Phase => moment.phase,
            Self::Time => moment.time,
            Self::Beat => moment.beat,
            Self::Sound(index) => moment.sound[index].into(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Node {
    Number(f64),
    Input(Input),
    Unary(Unary, Box<Node>),
    /// A first value and the steps applied to it, from left to right. Being a list, a long sum adds no depth.
    Chain(Box<Node>, Vec<(Binary, Node)>),
    Call(fn(Arguments) -> f64, Vec<Node>),
}

impl Node {
    pub fn map(self, function: Unary) -> Self {
        match self {
            Self::Number(number) => Self::Number(function(number)),
            node => Self::Unary(function, Box::new(node)),
        }
    }

    /// `operator(self, right)`.
    pub fn then(self, operator: Binary, right: Self) -> Self {
        match (self, right) {
            (Self::Number(left), Self::Number(right)) => Self::Number(operator(left, right)),
            (Self::Chain(first, mut steps), right) => {
                steps.push((operator, right));
                Self::Chain(first, steps)
            }
            (left, right) => Self::Chain(Box::new(left), vec![(operator, right)]),
        }
    }

    pub fn call(function: fn(Arguments) -> f64, arguments: Vec<Self>) -> Self {
        let constant = arguments.iter().all(|argument| matches!(argument, Self::Number(_)));
        let call = Self::Call(function, arguments);
        if constant { Self::Number(call.value(&|_| f64::NAN)) } else { call }
    }

    /// The tree rebuilt with the `known` inputs as numbers. Nothing is reordered, so its values keep every bit.
    pub fn folded(&self, known: &impl Fn(Input) -> Option<f64>) -> Self {
        match self {
            Self::Number(number) => Self::Number(*number),
            Self::Input(input) => known(*input).map_or(Self::Input(*input), Self::Number),
            Self::Unary(function, argument) => argument.folded(known).map(*function),
            Self::Chain(first, steps) => steps
                .iter()
                .fold(first.folded(known), |left, (operator, right)| left.then(*operator, right.folded(known))),
            Self::Call(function, nodes) => Self::call(*function, nodes.iter().map(|node| node.folded(known)).collect()),
        }
    }

    /// Half of a tree is leaves, so they are read in place, without a call.
    #[inline(always)]
    pub fn value(&self, read: &impl Fn(Input) -> f64) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Input(input) => read(*input),
            branch => branch.descend(read),
        }
    }

    fn descend(&self, read: &impl Fn(Input) -> f64) -> f64 {
        match self {
            Self::Number(_) | Self::Input(_) => self.value(read),
            Self::Unary(function, argument) => function(argument.value(read)),
            Self::Chain(first, steps) => {
                steps.iter().fold(first.value(read), |left, (operator, right)| operator(left, right.value(read)))
            }
            Self::Call(function, nodes) => {
                function(std::array::from_fn(|index| nodes.get(index).map_or(0.0, |node| node.value(read))))
            }
        }
    }
}
