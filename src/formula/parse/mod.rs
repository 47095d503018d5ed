//! The grammar, by recursive descent.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = factor {("*" | "/" | "%") factor | factor}
//! factor  = {"+" | "-"} atom ["^" factor | superscript]
//! atom    = number | name | "(" sum ")" | "|" sum "|" | "√" atom | "\frac" "{" sum "}" "{" sum "}" | call
//! call    = function ["^" atom | superscript] ("(" sum {"," sum} ")" | factor {factor})
//! ```

mod advice;
mod cursor;

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use self::advice::{brief, inverse_or_reciprocal, wrong_count};
use self::cursor::Parser;
use super::mistake::Mistake;
use super::names::{Meaning, Rule, power};
use super::token::{Token, TokenKind, tokens};
use super::tree::{Binary, Input, Node};
use crate::limits::{FORMULA_DEPTH, FORMULA_LENGTH};

type Parsed<T = Node> = Result<T, Mistake>;

/// The tree of `text`, and its inputs in order of first use.
pub(super) fn parse(text: &str) -> Parsed<(Node, Vec<Input>)> {
    if let Some((at, _)) = text.char_indices().nth(FORMULA_LENGTH) {
        return Err(Mistake::new(at, format!("a formula can have at most {FORMULA_LENGTH} characters")));
    }
    // Nearly every parameter is a plain number.
    if let Ok(number) = text.parse::<f64>()
        && number.is_finite()
    {
        return Ok((Node::Number(number), Vec::new()));
    }
    let mut parser = Parser { text, tokens: tokens(text)?, next: 0, depth: 0, inputs: Vec::new() };
    if let TokenKind::End = parser.peek().kind {
        return Err(Mistake::new(0, "the formula is empty"));
    }
    let root = parser.sum()?;
    match parser.peek().kind {
        TokenKind::End => Ok((root, parser.inputs)),
        _ => Err(parser.stray()),
    }
}

impl Parser<'_> {
    fn sum(&mut self) -> Parsed {
        let mut sum = self.product()?;
        while let Some(sign) = self.eat("+-") {
            sum = sum.then(if sign == '+' { f64::add } else { f64::sub }, self.product()?);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Parsed {
        let start = self.peek().start;
        let mut product = self.factor()?;
        loop {
            let symbol = self.eat("*/%");
            let operator: Binary = match symbol {
                Some('/') => f64::div,
                Some('%') => f64::rem,
                Some(_) => f64::mul,
                None if matches!(self.peek().kind, TokenKind::Number(_)) => return Err(self.unjoined_number()),
                None if self.peek().starts_value() => f64::mul,
                None => return Ok(product),
            };
            let right = self.peek().start;
            product = product.then(operator, self.factor()?);
            if matches!(symbol, Some('/' | '%')) && self.peek().starts_value() {
                return Err(self.ambiguous(start, right));
            }
        }
    }

    fn factor(&mut self) -> Parsed {
        self.signed(|parser| {
            let start = parser.peek().start;
            let base = parser.atom()?;
            let caret = parser.peek();
            let Some(exponent) = parser.exponent(Self::factor)? else { return Ok(base) };
            if parser.runs_on() {
                return Err(parser.ambiguous(start, caret.end));
            }
            Ok(base.then(power, exponent))
        })
    }

    fn signed(&mut self, unsigned: fn(&mut Self) -> Parsed) -> Parsed {
        let minuses = std::iter::from_fn(|| self.eat("+-")).filter(|&sign| sign == '-').count();
        unsigned(self).map(|node| if minuses % 2 == 1 { node.map(f64::neg) } else { node })
    }

    fn exponent(&mut self, after_caret: fn(&mut Self) -> Parsed) -> Parsed<Option<Node>> {
        if let TokenKind::Superscript(exponent) = self.peek().kind {
            self.next += 1;
            return Ok(Some(Node::Number(exponent)));
        }
        self.eat("^").map(|_| self.nested(after_caret)).transpose()
    }

    fn atom(&mut self) -> Parsed {
        let token = self.peek();
        self.next += 1;
        match token.kind {
            TokenKind::Number(number) | TokenKind::Name(Meaning::Constant(number)) => Ok(Node::Number(number)),
            TokenKind::Name(Meaning::Input(input)) => Ok(self.input(input)),
            TokenKind::Name(Meaning::Function(rule)) => self.call(token, rule),
            TokenKind::Open(closer) => {
                let inside = self.nested(Self::sum)?;
                self.close(token, closer)?;
                Ok(if closer == '|' { inside.map(f64::abs) } else { inside })
            }
            TokenKind::Symbol('√') => {
                let square = self.nested(Self::atom)?;
                if self.runs_on() { Err(self.ambiguous(token.start, token.end)) } else { Ok(square.map(f64::sqrt)) }
            }
            TokenKind::Fraction => Ok(self.braced()?.then(f64::div, self.braced()?)),
            TokenKind::End => Err(Mistake::new(token.start, "a value is missing at the end")),
            _ => Err(Mistake::new(token.start, format!("a value is missing before `{}`", self.spelling(token)))),
        }
    }

    fn braced(&mut self) -> Parsed {
        match self.peek().kind {
            TokenKind::Open('}') => self.atom(),
            _ => Err(Mistake::new(self.peek().start, r"a fraction is written `\frac{a}{b}`")),
        }
    }

    fn call(&mut self, name: Token, rule: Rule) -> Parsed {
        let spelling = self.spelling(name);
        let exponent = self.exponent(|parser| parser.signed(Self::atom))?;
        if let (Some(Node::Number(-1.0)), Rule::One(_)) = (&exponent, rule) {
            return Err(inverse_or_reciprocal(name, spelling));
        }
        let open = self.peek();
        let arguments = match (open.kind, rule) {
            (TokenKind::Open(closer @ (')' | ']' | '}')), _) => {
                self.next += 1;
                let mut arguments = vec![self.nested(Self::sum)?];
                // Where only one argument fits, a comma between digits is a decimal comma.
                while !(matches!(rule, Rule::One(_)) && self.decimal_comma().is_some()) && self.eat(",").is_some() {
                    arguments.push(self.nested(Self::sum)?);
                }
                self.close(open, closer)?;
                arguments
            }
            (_, Rule::One(_)) => vec![self.bare_argument(name)?],
            _ if spelling == "pulse" => vec![Node::Number(0.0), Node::Number(1.0)],
            _ => Vec::new(),
        };
        let call = self.apply(rule, arguments).ok_or_else(|| wrong_count(name, spelling, rule))?;
        Ok(exponent.into_iter().fold(call, |call, exponent| call.then(power, exponent)))
    }

    /// The `2t` of `cos 2t sin t`: it runs through the letters that follow, up to the next function or operator.
    fn bare_argument(&mut self, name: Token) -> Parsed {
        let start = self.peek().start;
        let mut argument = self.nested(Self::factor)?;
        while self.peek().names_value() {
            argument = argument.then(f64::mul, self.nested(Self::factor)?);
        }
        let (last, next) = (self.last(), self.peek());
        let clear = match next.kind {
            // `sin t / cos t`, but not `sin t/2`.
            TokenKind::Symbol('*' | '/') => {
                let after = self.tokens[self.next + 1];
                !after.names_value() && !matches!(after.kind, TokenKind::Number(_))
            }
            // `cos t (1 - cos t)`, but not `cos 2(t + 1)`.
            TokenKind::Open(_) | TokenKind::Fraction | TokenKind::Symbol('√') => {
                matches!(last.kind, TokenKind::Name(Meaning::Input(_))) && last.end < next.start
            }
            _ => true,
        };
        if clear { Ok(argument) } else { Err(self.ambiguous(name.start, start)) }
    }

    /// Nothing, if the rule takes another number of arguments.
    fn apply(&mut self, rule: Rule, mut arguments: Vec<Node>) -> Option<Node> {
        if !rule.arity().contains(&arguments.len()) {
            return None;
        }
        match rule {
            Rule::One(function) => arguments.pop().map(|argument| argument.map(function)),
            Rule::Two(pair) | Rule::Many(pair) => arguments.into_iter().reduce(|left, right| left.then(pair, right)),
            Rule::Three(function) => Some(Node::call(function, arguments)),
            Rule::Looping { clock, motion, defaults } => {
                arguments.extend(defaults[arguments.len() - 2..].iter().copied().map(Node::Number));
                arguments.insert(0, self.input(clock));
                Some(Node::call(motion, arguments))
            }
        }
    }

    fn input(&mut self, input: Input) -> Node {
        if !self.inputs.contains(&input) {
            self.inputs.push(input);
        }
        Node::Input(input)
    }

    /// Every recursion passes through here, which bounds the stack and the height of the tree.
    fn nested(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == FORMULA_DEPTH {
            return Err(Mistake::new(self.last().start, format!("a formula can nest at most {FORMULA_DEPTH} deep")));
        }
        self.depth += 1;
        let node = inner(self);
        self.depth -= 1;
        node
    }

    fn close(&mut self, open: Token, closer: char) -> Parsed<()> {
        match self.peek().kind {
            TokenKind::Close(found) if found == closer => {
                self.next += 1;
                Ok(())
            }
            TokenKind::Close(found) => {
                Err(Mistake::new(self.peek().start, format!("expected `{closer}`, not `{found}`")))
            }
            TokenKind::End => Err(Mistake::new(open.start, format!("this `{}` is never closed", self.spelling(open)))),
            _ => Err(self.stray()),
        }
    }

    /// The next factor may or may not belong to the operand that starts at `inner`, within the term that starts at
    /// `outer`. In `1/2t` those are `t`, `2` and `1/2`.
    fn ambiguous(&mut self, outer: usize, inner: usize) -> Mistake {
        if let TokenKind::Number(_) = self.peek().kind {
            return self.unjoined_number();
        }
        let (seam, place) = (self.last().end, self.peek().start);
        self.eat("*/");
        if let Err(mistake) = self.nested(Self::factor) {
            return mistake;
        }
        let [head, operand, tail] = [outer..inner, inner..seam, seam..self.last().end].map(|at| brief(&self.text[at]));
        let (apart, together) = (format!("({head}{operand}){tail}"), format!("{}({operand}{tail})", head.trim_end()));
        Mistake::new(place, format!("this can be read in two ways: write `{apart}` or `{together}`"))
    }
}
