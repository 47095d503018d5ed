//! Cutting text into tokens. Textbook, LaTeX and JavaScript spellings end here: the parser sees one language.

use std::f64::consts::E;

use super::mistake::Mistake;
use super::names::{self, Meaning};
use super::tree::Input;
use crate::error::did_you_mean;

#[derive(Clone, Copy)]
pub(super) enum TokenKind {
    Number(f64),
    Name(Meaning),
    Superscript(f64),
    /// One of `+ - * / % ^ , √`.
    Symbol(char),
    /// An opening bracket or bar, with the character that will close it.
    Open(char),
    Close(char),
    /// LaTeX's `\frac`.
    Fraction,
    End,
}

/// A token and its place in the text, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
}

/// A token's kind and length in bytes, or a sentence about why there is none.
type Scan = Result<(TokenKind, usize), String>;

/// Longer spellings come before their prefixes.
const SPELLINGS: &[(&[&str], TokenKind)] = &[
    (&["**", "^"], TokenKind::Symbol('^')),
    (&["+"], TokenKind::Symbol('+')),
    (&["-", "−", "–", "—", "‐", "‑"], TokenKind::Symbol('-')),
    (&["*", "·", "⋅", "∙", "×", "∗", r"\cdot", r"\times"], TokenKind::Symbol('*')),
    (&["/", "÷", "∕", "⁄", r"\div"], TokenKind::Symbol('/')),
    (&["%"], TokenKind::Symbol('%')),
    (&[","], TokenKind::Symbol(',')),
    (&["√"], TokenKind::Symbol('√')),
    (&["(", r"\left("], TokenKind::Open(')')),
    (&["[", r"\left["], TokenKind::Open(']')),
    (&["{"], TokenKind::Open('}')),
    (&["|", r"\left|"], TokenKind::Open('|')),
    (&[")", r"\right)"], TokenKind::Close(')')),
    (&["]", r"\right]"], TokenKind::Close(']')),
    (&["}"], TokenKind::Close('}')),
    (&[r"\right|"], TokenKind::Close('|')),
    (&[r"\frac", r"\dfrac", r"\tfrac"], TokenKind::Fraction),
    (&["½"], TokenKind::Number(1.0 / 2.0)),
    (&["⅓"], TokenKind::Number(1.0 / 3.0)),
    (&["⅔"], TokenKind::Number(2.0 / 3.0)),
    (&["¼"], TokenKind::Number(1.0 / 4.0)),
    (&["¾"], TokenKind::Number(3.0 / 4.0)),
];

/// The tokens of `text`, the last of which is [`TokenKind::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<Token>, Mistake> {
    let text = text.trim_end_matches(|c: char| c.is_whitespace() || c == ';');
    let mut tokens = Vec::<Token>::new();
    let mut closers = Vec::new();
    let mut rest = skip_space(text);
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (mut kind, length) = scan(rest).map_err(|sentence| Mistake::new(start, sentence))?;
        // A plain bar closes where it can, and opens otherwise.
        if rest.starts_with('|') && tokens.last().is_some_and(Token::ends_value) {
            let is_before_operator = rest[1..].trim_start().starts_with(['+', '-', '−', '*', '/', '^', '|']);
            if closers.last() != Some(&'|') && is_before_operator && reopen_last_bar(text, &mut tokens) {
                closers.extend(['|'; 2]);
            }
            if closers.last() == Some(&'|') {
                kind = TokenKind::Close('|');
            }
        }
        match kind {
            TokenKind::Open(closer) => {
                refuse_misspelling(&text[..start], &tokens)?;
                closers.push(closer);
            }
            TokenKind::Close(_) => _ = closers.pop(),
            _ => {}
        }
        tokens.push(Token { kind, start, end: start + length });
        rest = skip_space(&rest[length..]);
    }
    tokens.push(Token { kind: TokenKind::End, start: text.len(), end: text.len() });
    Ok(tokens)
}

impl Token {
    /// Whether this is a letter, a clock or a named constant.
    pub fn names_value(&self) -> bool {
        matches!(self.kind, TokenKind::Name(Meaning::Constant(_) | Meaning::Input(_)))
    }

    pub fn starts_value(&self) -> bool {
        matches!(
            self.kind,
            TokenKind::Number(_)
                | TokenKind::Name(_)
                | TokenKind::Open(_)
                | TokenKind::Fraction
                | TokenKind::Symbol('√')
        )
    }

    fn ends_value(&self) -> bool {
        self.names_value()
            || matches!(self.kind, TokenKind::Number(_) | TokenKind::Superscript(_) | TokenKind::Close(_))
    }
}

/// In `|2|t|-1|`, the third bar shows that the second did not close. This makes it open, and says whether it did.
fn reopen_last_bar(text: &str, tokens: &mut [Token]) -> bool {
    let mut depth = 0;
    for index in (0..tokens.len()).rev() {
        let Token { kind, start, end } = tokens[index];
        match kind {
            TokenKind::Close('|') if depth == 0 => {
                let next = tokens.get(index + 1);
                let can_open =
                    &text[start..end] == "|" && next.is_some_and(|next| next.starts_value() && next.start == end);
                tokens[index].kind = if can_open { TokenKind::Open('|') } else { kind };
                return can_open;
            }
            TokenKind::Close(_) => depth += 1,
            TokenKind::Open(_) if depth == 0 => break,
            TokenKind::Open(_) => depth -= 1,
            _ => {}
        }
    }
    false
}

/// Skips blanks, LaTeX's spaces, and the invisible marks that come along with text copied from a web page.
fn skip_space(mut text: &str) -> &str {
    loop {
        text =
            text.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2061}' | '\u{2062}'));
        match text.strip_prefix('\\').and_then(|rest| rest.strip_prefix([' ', ',', ';', ':', '!'])) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

fn scan(text: &str) -> Scan {
    let spelt = SPELLINGS.iter().find_map(|&(spellings, kind)| {
        spellings.iter().find(|&spelling| text.starts_with(spelling)).map(|spelling| (kind, spelling.len()))
    });
    if let Some(token) = spelt {
        return Ok(token);
    }
    if let Some(rest) = text.strip_prefix("Math.") {
        let word = leading(rest, |c| c.is_ascii_alphanumeric());
        let meaning = if word == "E" { Meaning::Constant(E) } else { known(word)? };
        return Ok((TokenKind::Name(meaning), "Math.".len() + word.len()));
    }
    if let Some((name, meaning)) = names::longest(text) {
        return Ok((TokenKind::Name(meaning), name.len()));
    }
    match text.chars().next().unwrap_or_default() {
        '0'..='9' | '.' => number(text),
        '\\' => latex(text),
        '=' => Err("a formula is only the part after the `=`".into()),
        '_' => Err("a name is one letter, with no subscript".into()),
        c if lowered(c).is_some() => superscript(text),
        c @ ('a'..='z' | 'A'..='Z' | 'Α'..='ϵ') if c.is_alphabetic() => Ok((letter(c), c.len_utf8())),
        c => Err(format!("`{}` means nothing in a formula", c.escape_debug())),
    }
}

fn number(text: &str) -> Scan {
    let mut length = leading(text, |c| matches!(c, '0'..='9' | '.' | '_')).len();
    // Without digits after it, `e` is the constant: `2e^t`, `2e - t`.
    if let Some(exponent) = text[length..].strip_prefix(['e', 'E']) {
        let unsigned = exponent.strip_prefix(['+', '-', '−']).unwrap_or(exponent);
        let digits = leading(unsigned, |c| c.is_ascii_digit());
        if !digits.is_empty() {
            length = text.len() - unsigned.len() + digits.len();
        }
    }
    finite(&text[..length].replace('_', "").replace('−', "-")).map(|number| (TokenKind::Number(number), length))
}

fn superscript(text: &str) -> Scan {
    let raised = leading(text, |c| lowered(c).is_some());
    finite(&raised.chars().filter_map(lowered).collect::<String>())
        .map(|power| (TokenKind::Superscript(power), raised.len()))
}

fn lowered(raised: char) -> Option<char> {
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().zip("0123456789-".chars()).find_map(|(high, low)| (high == raised).then_some(low))
}

fn finite(digits: &str) -> Result<f64, String> {
    match digits.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err("this number is too large".into()),
        Err(_) => Err("this is not a number".into()),
    }
}

/// `\cos`, `\omega` or `\operatorname{floor}`.
fn latex(text: &str) -> Scan {
    if let Some((word, rest)) = text.strip_prefix(r"\operatorname{").and_then(|rest| rest.split_once('}')) {
        return Ok((TokenKind::Name(known(word)?), text.len() - rest.len()));
    }
    if text.starts_with(r"\sqrt[") {
        return Err("write this root as a power, like `t^(1/3)`, or with `cbrt`".into());
    }
    let word = leading(&text[1..], |c| c.is_ascii_alphabetic());
    let kind = match word {
        "alpha" => letter('α'),
        "beta" => letter('β'),
        "gamma" => letter('γ'),
        "delta" => letter('δ'),
        "lambda" => letter('λ'),
        "phi" | "varphi" => letter('φ'),
        "omega" => letter('ω'),
        _ => TokenKind::Name(names::exact(word).ok_or("formulas do not have this piece of LaTeX")?),
    };
    Ok((kind, 1 + word.len()))
}

/// `sine(t)` could be read as sin(e)·t and `cso(t)` as c·s·o·t, but nobody means that.
fn refuse_misspelling(before_bracket: &str, tokens: &[Token]) -> Result<(), Mistake> {
    if !tokens.last().is_some_and(|last| last.names_value() && last.end - last.start == 1) {
        return Ok(());
    }
    let start = before_bracket.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    let word = &before_bracket[start..];
    if word.len() >= 3 || names::functions().any(|name| name.eq_ignore_ascii_case(word)) {
        return Err(Mistake::new(start, format!("{}; for a product, put `*` before the bracket", unknown(word))));
    }
    Ok(())
}

fn known(word: &str) -> Result<Meaning, String> {
    names::exact(word).ok_or_else(|| unknown(word))
}

fn unknown(word: &str) -> String {
    // A name that starts the word beats mere likeness, which would take `cosine` for `sin`.
    let stem = names::longest(&word.to_lowercase()).filter(|(_, meaning)| matches!(meaning, Meaning::Function(_)));
    // Of equally near names the last wins, and the common ones are listed first.
    let hint = did_you_mean(stem.map_or(word, |(name, _)| name), names::functions().rev());
    format!("there is no function `{word:.32}`{hint}")
}

fn letter(letter: char) -> TokenKind {
    TokenKind::Name(Meaning::Input(Input::Letter(letter)))
}

fn leading(text: &str, wanted: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(wanted).len()]
}
