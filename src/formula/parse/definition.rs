//! The statements of a whole definition.
//!
//! ```text
//! definition = statement {[";" | "," | "and" | new line] statement}
//! statement  = [head {"," head} "="] expression {"," expression} | domain
//! head       = name ["(" name {"," name} ")"]
//! domain     = sum "≤" name "≤" sum | name "∈" "[" sum "," sum "]" | name ("=" | "from") sum ("to" | "..") sum
//!            | name "=" "linspace" "(" sum "," sum … ")" | "{" name "," sum "," sum "}"
//! ```

use std::sync::Arc;

use super::cursor::{Parsed, Parser};
use crate::formula::equation::{Domain, Equation};
use crate::formula::mistake::Mistake;
use crate::formula::names::Keyword;
use crate::formula::scan::TokenKind;
use crate::formula::token::Token;
use crate::formula::tree::Node;

/// The most tokens before the name in `a ≤ t ≤ b`.
const LOOKAHEAD: usize = 24;

/// A name, and its parameters.
type Head = (String, Vec<String>);

impl Parser<'_> {
    /// Without a grid, NumPy's ranges run together.
    pub(super) fn definition(mut self, has_grid: bool) -> Parsed<(Vec<Arc<Equation>>, Vec<Domain>)> {
        self.mark_statements();
        let (mut equations, mut domains) = (Vec::<Arc<Equation>>::new(), Vec::new());
        loop {
            while self.eat(";,").is_some() {}
            let start = self.peek();
            if let TokenKind::End = start.kind {
                return Ok((equations, domains));
            }
            let (heads, after) = self.heads(self.next).unwrap_or((Vec::new(), self.next));
            if let Some(domain) = self.domain(&heads, after, !equations.is_empty())? {
                let is_in_step = !has_grid && matches!(self.tokens[after].kind, TokenKind::Keyword(Keyword::Steps));
                let has_one = |name: &String| {
                    domains.iter().any(|it: &Domain| it.variable == *name)
                        || equations.iter().any(|it| it.name == *name)
                };
                if is_in_step && has_one(&domain.variable) {
                    let sentence = format!("`{}` has a range already; keep only one", domain.variable);
                    return Err(Mistake::new(start.start, sentence));
                }
                match domains.first().filter(|_| is_in_step) {
                    Some(first) => equations.push(domain.in_step_with(first)),
                    None => domains.push(domain),
                }
                continue;
            }
            self.next = after;
            let mut bodies = vec![self.spelt(Self::expression)?];
            if let ([(name, _)], true) = (&heads[..], self.eat_word(Keyword::To)) {
                domains.push(domain(name, [bodies.remove(0).0, self.sum()?]));
                continue;
            }
            let goes_on = |parser: &Self| parser.peek().is(",") && !parser.starts_statement(parser.next + 1);
            if heads.is_empty() {
                bodies[0].0 = self.tuple(bodies[0].0.clone(), after, goes_on)?;
            }
            while heads.len() > bodies.len() && self.eat(",").is_some() {
                bodies.push(self.spelt(Self::expression)?);
            }
            if let ([(Node::Tuple(nodes), _)], 2..) = (&bodies[..], heads.len()) {
                bodies = nodes.iter().map(|node| (node.clone(), "")).collect();
            }
            if goes_on(&self) || !(self.peek().is(";,") || matches!(self.peek().kind, TokenKind::End)) {
                return Err(self.stray());
            }
            if bodies.len() != heads.len().max(1) {
                return Err(Mistake::new(start.start, "each name needs one value"));
            }
            for ((name, parameters), (body, text)) in heads.into_iter().chain([Head::default()]).zip(bodies) {
                if equations.iter().any(|earlier| earlier.name == name) {
                    let sentence = match &*name {
                        "" => "this is a second curve; give each a layer of its own".into(),
                        name => format!("`{name}` has a value already; give this one another name"),
                    };
                    return Err(Mistake::new(start.start, sentence));
                }
                equations.push(Equation::new(&name, parameters, body, text));
            }
        }
    }

    /// Puts a `;` wherever a statement starts without one, and notes the functions.
    fn mark_statements(&mut self) {
        let (mut marked, mut depth, mut next) = (Vec::<Token>::new(), 0_usize, 0);
        while let Some(&token) = self.tokens.get(next) {
            let end = Token { kind: TokenKind::Symbol(';'), end: token.start, ..token };
            let last = marked.last().copied().filter(|last| depth == 0 && last.ends_value());
            let is_first = marked.last().is_none_or(|last| last.is(";"));
            let is_on_a_new_line = last.is_some_and(|last| self.text[last.end..token.start].contains('\n'));
            if let Some(close) = self.bracketed_range(next).filter(|_| depth == 0 && (is_first || last.is_some())) {
                let mut statement = marked.iter().rev().take_while(|token| !token.is(";"));
                // Beside other conditions, it is one piece of several.
                if !statement.any(|token| matches!(token.kind, TokenKind::Relation(_))) {
                    marked.extend([&[end], &self.tokens[next + 1..close]].concat());
                    next = close + 1;
                    continue;
                }
            }
            // In the midst of a line, `a, y = …` ends one statement and starts another.
            let heads =
                self.heads(next).filter(|(heads, _)| depth == 0 && (heads.len() == 1 || is_first || is_on_a_new_line));
            if last.is_some() && (heads.is_some() || (is_on_a_new_line && token.starts_value())) {
                marked.push(end);
            }
            let after = heads.as_ref().map_or(next + 1, |(_, after)| *after);
            for (name, parameters) in heads.into_iter().flat_map(|(heads, _)| heads).filter(|head| !head.1.is_empty()) {
                self.functions.insert(name, parameters.len());
            }
            match token.kind {
                TokenKind::Keyword(Keyword::And | Keyword::For | Keyword::From)
                    if depth == 0 && self.starts_statement(next + 1) =>
                {
                    marked.push(end)
                }
                _ => marked.extend(&self.tokens[next..after]),
            }
            match token.kind {
                TokenKind::Open(_) | TokenKind::Restriction if after == next + 1 => depth += 1,
                TokenKind::Close(_) => depth = depth.saturating_sub(1),
                _ => {}
            }
            next = after;
        }
        self.tokens = marked;
    }

    /// The bracket that closes the `(0 ≤ t ≤ 9)` which starts at a token, if that ends its statement.
    fn bracketed_range(&self, at: usize) -> Option<usize> {
        self.bounded(matches!(self.tokens[at].kind, TokenKind::Open(')')).then_some(at + 1)?)?;
        let close = self.closer(at, 2 * LOOKAHEAD)?;
        let (last, next) = (self.tokens[close], self.tokens[close + 1]);
        let ends =
            next.is(";,") || matches!(next.kind, TokenKind::End) || self.text[last.end..next.start].contains('\n');
        ends.then_some(close)
    }

    /// The token that closes a bracket, within so many.
    fn closer(&self, open: usize, within: usize) -> Option<usize> {
        let mut depths = self.tokens[open..].iter().take(within).scan(0, |depth, token| {
            *depth += nesting(token);
            Some(*depth)
        });
        depths.position(|depth| depth == 0).map(|length| open + length)
    }

    fn starts_statement(&self, at: usize) -> bool {
        self.heads(at).is_some()
            || self.bounded(at).is_some()
            || match self.tokens[at..] {
                [open, name, comma, ..] if matches!(open.kind, TokenKind::Open('}')) => {
                    self.name_of(name).is_some() && comma.is(",")
                }
                [_, Token { kind: TokenKind::Keyword(Keyword::In | Keyword::From), .. }, ..] => true,
                [first, ..] => first.is(";") || matches!(first.kind, TokenKind::End),
                [] => true,
            }
    }

    /// The heads that start at a token, and the token after their `=`.
    fn heads(&self, at: usize) -> Option<(Vec<Head>, usize)> {
        let is_bracketed = matches!(self.tokens[at].kind, TokenKind::Open(')'));
        let (mut heads, mut next) = (Vec::new(), at + usize::from(is_bracketed));
        while heads.is_empty() || (self.tokens[next - 1].is(",") && heads.len() < LOOKAHEAD) {
            let (name, mut parameters) = (self.name_of(self.tokens[next])?, Vec::new());
            next += 1;
            if matches!(self.tokens[next].kind, TokenKind::Open(')' | ']')) {
                while parameters.is_empty() || self.tokens[next].is(",") {
                    parameters.push(self.name_of(self.tokens[next + 1])?.to_owned());
                    next += 2;
                }
                next += matches!(self.tokens[next].kind, TokenKind::Close(_)).then_some(1)?;
            }
            heads.push((name.to_owned(), parameters));
            next += 1;
        }
        let equals = next - usize::from(!is_bracketed);
        self.tokens.get(equals)?.is("=").then_some((heads, equals + 1))
    }

    /// The name in the `a ≤ t ≤ b` that starts at a token.
    fn bounded(&self, at: usize) -> Option<&str> {
        let is_relation = |token: &Token| matches!(token.kind, TokenKind::Relation(_));
        let is_end = |token: &Token| token.is(";,=?") || matches!(token.kind, TokenKind::Restriction | TokenKind::End);
        let first =
            self.tokens[at..].iter().take(LOOKAHEAD).take_while(|token| !is_end(token)).position(is_relation)?;
        let is_outside = self.tokens[at..at + first].iter().map(nesting).sum::<i32>() == 0;
        self.name_of(self.tokens[at + first + 1]).filter(|_| is_outside && is_relation(&self.tokens[at + first + 2]))
    }

    /// The domain that comes next, if one does. `after` is the token after any heads.
    fn domain(&mut self, heads: &[Head], after: usize, has_curve: bool) -> Parsed<Option<Domain>> {
        let (start, is_domain) = (self.peek(), self.starts_statement(self.next));
        let wrong = || Mistake::new(start.start, "a range is written `0 <= t <= 2pi` or `t = 0..2pi`");
        let (name, ends) = match (heads, start.kind, self.bounded(self.next).map(str::to_owned)) {
            ([(name, _)], ..) if matches!(self.tokens[after].kind, TokenKind::Keyword(Keyword::Steps)) => {
                self.next = after + 2;
                let ends = [self.sum()?, self.eat(",").ok_or_else(wrong).and_then(|_| self.sum())?];
                // How many steps there are is for `count` to say.
                self.next = self.closer(after + 1, usize::MAX).ok_or_else(wrong)? + 1;
                if !self.starts_statement(self.next) && !self.peek().is(",") {
                    let advice = "work this into the two ends of the range, or into the equations";
                    return Err(Mistake::new(self.peek().start, advice));
                }
                (name.clone(), ends)
            }
            ([], _, Some(name)) => {
                let first = self.sum()?;
                self.eat_relation()
                    .and_then(|_| self.eat_name())
                    .and_then(|_| self.eat_relation())
                    .ok_or_else(wrong)?;
                (name, [first, self.sum()?])
            }
            ([], TokenKind::Name(_) | TokenKind::Open('}'), _)
                if is_domain && (has_curve || !matches!(start.kind, TokenKind::Open(_))) =>
            {
                let brace = self.eat_open();
                let name = self.eat_name().ok_or_else(wrong)?;
                self.next += 1;
                let is_interval = matches!(self.last().kind, TokenKind::Keyword(Keyword::In));
                let open = brace.or_else(|| is_interval.then(|| self.eat_open()).flatten());
                let first = self.sum()?;
                if self.eat(",").is_none() && !self.eat_word(Keyword::To) {
                    return Err(wrong());
                }
                let last = self.sum()?;
                // An interval may be half open.
                self.next += usize::from(open.is_some() && matches!(self.peek().kind, TokenKind::Close(_)));
                (name, [first, last])
            }
            _ => return Ok(None),
        };
        Ok(Some(domain(&name, ends)))
    }
}

fn domain(variable: &str, ends: [Node; 2]) -> Domain {
    Domain { variable: variable.to_owned(), ends: ends.map(|end| Equation::new("", Vec::new(), end, "")) }
}

fn nesting(token: &Token) -> i32 {
    i32::from(matches!(token.kind, TokenKind::Open(_))) - i32::from(matches!(token.kind, TokenKind::Close(_)))
}
