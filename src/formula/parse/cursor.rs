//! The parser's place among the tokens.

use crate::formula::token::{Token, TokenKind};
use crate::formula::tree::Input;

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    pub next: usize,
    pub depth: usize,
    pub inputs: Vec<Input>,
}

impl<'a> Parser<'a> {
    /// Takes the next token if it is one of `symbols`.
    pub fn eat(&mut self, symbols: &str) -> Option<char> {
        match self.peek().kind {
            TokenKind::Symbol(symbol) if symbols.contains(symbol) => {
                self.next += 1;
                Some(symbol)
            }
            _ => None,
        }
    }

    /// Whether a letter follows with nothing to mark the end of what came before, as in `e^2t` and `√2t`.
    pub fn runs_on(&self) -> bool {
        let (last, next) = (self.last(), self.peek());
        (last.names_value() || matches!(last.kind, TokenKind::Number(_)))
            && next.names_value()
            && last.end == next.start
    }

    pub fn peek(&self) -> Token {
        self.tokens[self.next]
    }

    pub fn last(&self) -> Token {
        self.tokens[self.next - 1]
    }

    pub fn spelling(&self, token: Token) -> &'a str {
        &self.text[token.start..token.end]
    }
}
