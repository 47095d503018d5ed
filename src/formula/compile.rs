//! From equations to a function. Whatever is constant is worked out on the way, so this also finds a formula's value.
//!
//! Nothing is reordered, so a value keeps every bit however much of it is known.

use std::collections::HashMap;
use std::mem::replace;

use super::equation::{Binding, Bindings, Equation};
use super::function::Operand::{Constant, Slot};
use super::function::{Function, INPUTS, Operand, Step, hash_pair};
use super::keys::Keys;
use super::looping::mix;
use super::moment::Moment;
use super::tree::{Arguments, Node, Operator};
use crate::error::{Error, Result};
use crate::limits::{FORMULA_STEPS, FORMULA_TERMS};

/// How deep equations and their brackets may nest together, which bounds the stack.
const DEEPEST: usize = 500;

/// An operation and its operands, as bits.
type StepKey = (usize, [(bool, u64); 2]);

pub(super) struct Compiler<'a> {
    bindings: Option<&'a Bindings>,
    moment: &'a Moment,
    /// The value of a name that has no binding.
    unknown: f64,
    seed: u64,
    /// How many nodes it has looked at, and how many it may.
    visited: usize,
    budget: usize,
    depth: usize,
    /// The coordinate that is being compiled, and how many the tuples have.
    coordinate: usize,
    width: Option<usize>,
    /// The equations that are being compiled, each inside the last.
    open: Vec<&'a str>,
    /// The parameters of the last, and the indices of its series.
    locals: Vec<(&'a str, Operand)>,
    steps: Vec<Step>,
    /// For each step that is linear in the first variable, its slope and its offset.
    lines: Vec<Option<[f64; 2]>>,
    /// What has a slot already. A branch may be skipped, so what it has added is forgotten after it.
    terms: HashMap<StepKey, usize>,
    added: Vec<StepKey>,
    helpers: HashMap<(&'a str, usize), Operand>,
    /// The steps in all branches, and in the longest.
    branched: [usize; 2],
    thresholds: Vec<f64>,
}

impl Function {
    /// The function that gives an equation's point at a moment.
    pub fn new(point: &Equation, bindings: &Bindings, moment: &Moment, seed: u64) -> Result<Self> {
        let mut compiler =
            Compiler { bindings: Some(bindings), seed, ..Compiler::new(moment, f64::NAN, FORMULA_TERMS) };
        let mut outputs = [Constant(0.0); 3];
        for (coordinate, output) in outputs.iter_mut().enumerate() {
            if coordinate < compiler.width.unwrap_or(1) {
                compiler.coordinate = coordinate;
                *output = compiler.emit(&point.body)?;
            }
        }
        let Compiler { steps, branched: [all, longest], thresholds, .. } = compiler;
        match steps.len().saturating_sub(all) + longest {
            cost if cost > FORMULA_STEPS => {
                Err(Error::usage(format!("a point may take {FORMULA_STEPS} operations at most, and this takes {cost}")))
            }
            cost => Ok(Self { steps, outputs, cost, thresholds }),
        }
    }
}

impl<'a> Compiler<'a> {
    pub fn new(moment: &'a Moment, unknown: f64, budget: usize) -> Self {
        Self {
            bindings: None,
            moment,
            unknown,
            seed: 0,
            visited: 0,
            budget,
            depth: 0,
            coordinate: 0,
            width: None,
            open: Vec::new(),
            locals: Vec::new(),
            steps: Vec::new(),
            lines: Vec::new(),
            terms: HashMap::new(),
            added: Vec::new(),
            helpers: HashMap::new(),
            branched: [0; 2],
            thresholds: Vec::new(),
        }
    }

    /// NaN, if it differs from point to point.
    pub fn value(&mut self, node: &'a Node) -> Result<f64> {
        Ok(if let Constant(value) = self.emit(node)? { value } else { f64::NAN })
    }

    fn emit(&mut self, node: &'a Node) -> Result<Operand> {
        if self.visited == self.budget {
            let most = self.budget;
            return Err(Error::usage(format!(
                "with its sums and helpers written out, it may have {most} terms at most"
            )));
        }
        if self.depth == DEEPEST {
            return Err(Error::usage(format!("equations and their brackets can nest at most {DEEPEST} deep")));
        }
        (self.visited, self.depth) = (self.visited + 1, self.depth + 1);
        let operand = match node {
            Node::Number(number) => Constant(*number),
            Node::Input(input) => Constant(input.read(self.moment)),
            Node::Name(name) => self.name(name, None)?,
            Node::Apply(name, arguments) => self.name(name, Some(arguments))?,
            Node::Random(place) => self.random(*place),
            Node::Unary(function, argument) => match self.emit(argument)? {
                Constant(value) => Constant(function(value)),
                slot => self.shared(*function as usize, [slot; 2], Step::Unary(*function, slot), None),
            },
            Node::Chain(first, steps) => steps.iter().try_fold(self.emit(first)?, |left, (operator, right)| {
                self.emit(right).map(|right| self.binary(*operator, [left, right]))
            })?,
            Node::Call(function, nodes) => {
                let mut operands = [Constant(0.0); 5];
                for (operand, node) in operands.iter_mut().zip(nodes) {
                    *operand = self.emit(node)?;
                }
                self.call(*function, operands)
            }
            Node::Pieces(pieces, otherwise) => self.pieces(pieces, otherwise)?,
            Node::Keys(keys) => self.keys(keys)?,
            Node::Series(operator, index, parts) => self.series(*operator, index, parts)?,
            Node::Tuple(nodes) if *self.width.get_or_insert(nodes.len()) == nodes.len() => {
                self.emit(&nodes[self.coordinate])?
            }
            Node::Tuple(_) => return Err(Error::usage("a pair and a triple cannot be combined")),
        };
        self.depth -= 1;
        Ok(operand)
    }

    fn name(&mut self, name: &'a str, arguments: Option<&'a [Node]>) -> Result<Operand> {
        if let Some((_, operand)) = self.locals.iter().rfind(|(local, _)| *local == name) {
            return Ok(*operand);
        }
        let equation = match self.bindings.and_then(|bindings| bindings.get(name)) {
            None => return Ok(Constant(self.unknown)),
            Some(Binding::Number(value)) => return Ok(Constant(*value)),
            Some(Binding::Variable(variable)) => return Ok(Slot(*variable)),
            Some(Binding::Equation(equation)) => equation,
        };
        if let Some(operand) = self.helpers.get(&(name, self.coordinate)).filter(|_| arguments.is_none()) {
            return Ok(*operand);
        }
        if let Some(start) = self.open.iter().position(|open| *open == name) {
            let circle = self.open[start..].iter().map(|name| format!("`{name}` uses ")).collect::<String>();
            return Err(Error::usage(format!("a name cannot depend on itself, and {circle}`{name}`")));
        }
        let values = arguments.unwrap_or_default().iter().map(|node| self.emit(node)).collect::<Result<Vec<_>>>()?;
        let outer = replace(&mut self.locals, equation.parameters.iter().map(String::as_str).zip(values).collect());
        self.open.push(name);
        let operand = self.emit(&equation.body)?;
        self.open.pop();
        self.locals = outer;
        if arguments.is_none() {
            self.helpers.insert((name, self.coordinate), operand);
        }
        Ok(operand)
    }

    fn call(&mut self, function: fn(Arguments) -> f64, operands: [Operand; 5]) -> Operand {
        match operands {
            [Constant(a), Constant(b), Constant(c), Constant(d), Constant(e)] => Constant(function([a, b, c, d, e])),
            _ => self.push(Step::Call(function, operands.into()), None),
        }
    }

    fn keys(&mut self, keys: &'a Keys<Node>) -> Result<Operand> {
        let (from, to, share) =
            keys.around(self.moment, |node| if let Ok(Constant(value)) = self.emit(node) { Some(value) } else { None });
        let operands = [self.emit(from)?, self.emit(to)?, Constant(share), Constant(0.0), Constant(0.0)];
        Ok(self.call(|[from, to, share, ..]| mix(from, to, share), operands))
    }

    /// It differs with its equation, its place in that, and the indices of the series that it is in.
    fn random(&mut self, place: usize) -> Operand {
        let name = self.open.last().into_iter().flat_map(|name| name.bytes().map(u64::from));
        let indices =
            self.locals.iter().map(|(_, operand)| if let Constant(value) = operand { value.to_bits() } else { 0 });
        self.push(Step::Random(name.chain(indices).fold(hash_pair(self.seed, place as u64), hash_pair)), None)
    }

    fn binary(&mut self, operator: Operator, operands: [Operand; 2]) -> Operand {
        if let [Constant(a), Constant(b)] = operands {
            return Constant(operator.apply(a, b));
        }
        let line = match (operator, operands.map(|operand| self.line(operand))) {
            (Operator::Add | Operator::Subtract, [Some(a), Some(b)]) => {
                Some([0, 1].map(|it| operator.apply(a[it], b[it])))
            }
            (Operator::Multiply, [Some([0.0, factor]), Some(line)]) => Some(line.map(|part| part * factor)),
            (Operator::Multiply | Operator::Divide, [Some(line), Some([0.0, factor])]) => {
                Some(line.map(|part| operator.apply(part, factor)))
            }
            (Operator::Test(_), [Some(a), Some(b)]) => {
                self.thresholds.extend(Some((b[1] - a[1]) / (a[0] - b[0])).filter(|root| root.is_finite()));
                None
            }
            _ => None,
        };
        let operation = match operator {
            Operator::Add => 0,
            Operator::Subtract => 1,
            Operator::Multiply => 2,
            Operator::Divide => 3,
            Operator::Test(test) => test as usize,
            Operator::Other(function) => function as usize,
        };
        self.shared(operation, operands, Step::Binary(operator, operands), line)
    }

    fn line(&self, operand: Operand) -> Option<[f64; 2]> {
        match operand {
            Constant(value) => Some([0.0, value]),
            Slot(slot) if slot < INPUTS => (slot == 0).then_some([1.0, 0.0]),
            Slot(slot) => self.lines[slot - INPUTS],
        }
    }

    fn pieces(&mut self, pieces: &'a [[Node; 2]], mut otherwise: &'a Node) -> Result<Operand> {
        let mut choices = Vec::new();
        for [condition, value] in pieces {
            match self.emit(condition)? {
                Constant(0.0) => {}
                Constant(holds) => {
                    otherwise = if holds.is_nan() { condition } else { value };
                    break;
                }
                condition => choices.push((condition, self.branch(condition, value)?)),
            }
        }
        let last = self.emit(otherwise)?;
        Ok(choices
            .into_iter()
            .rfold(last, |rest, (condition, value)| self.push(Step::Select([condition, value, rest]), None)))
    }

    /// A value that is worked out only where a condition holds for some point.
    fn branch(&mut self, condition: Operand, value: &'a Node) -> Result<Operand> {
        let (start, added, [all, longest]) = (self.steps.len(), self.added.len(), self.branched);
        self.push(Step::Skip(condition, 0), None);
        let value = self.emit(value)?;
        let length = self.steps.len() - start - 1;
        (self.steps[start], self.branched) = (Step::Skip(condition, length), [all + length, longest.max(length)]);
        self.added.drain(added..).for_each(|term| _ = self.terms.remove(&term));
        self.helpers.retain(|_, operand| !matches!(operand, Slot(slot) if *slot > INPUTS + start));
        Ok(value)
    }

    fn series(&mut self, operator: Operator, index: &'a str, [first, last, term]: &'a [Node; 3]) -> Result<Operand> {
        let mut bound = |node| match self.emit(node)? {
            Constant(bound) if (bound - bound.round()).abs() < 1e-9 => Ok(bound.round() as i64),
            _ => {
                Err(Error::usage(format!("the bounds of `{index}` must be whole numbers, and the same at every point")))
            }
        };
        let mut total = Constant(matches!(operator, Operator::Multiply).into());
        for value in bound(first)?..=bound(last)? {
            self.locals.push((index, Constant(value as f64)));
            let term = self.emit(term)?;
            self.locals.pop();
            total = self.binary(operator, [total, term]);
        }
        Ok(total)
    }

    fn shared(&mut self, operation: usize, operands: [Operand; 2], step: Step, line: Option<[f64; 2]>) -> Operand {
        let bits = |operand| match operand {
            Constant(value) => (false, f64::to_bits(value)),
            Slot(slot) => (true, slot as u64),
        };
        let term = (operation, operands.map(bits));
        if let Some(slot) = self.terms.get(&term) {
            return Slot(*slot);
        }
        self.terms.insert(term, INPUTS + self.steps.len());
        self.added.push(term);
        self.push(step, line)
    }

    fn push(&mut self, step: Step, line: Option<[f64; 2]>) -> Operand {
        self.steps.push(step);
        self.lines.push(line);
        Slot(INPUTS + self.steps.len() - 1)
    }
}
