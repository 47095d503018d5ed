//! Numbers as spreadsheets write them, with a decimal point or a decimal comma.

use super::text::quoted;
use crate::error::{Error, Result};

/// Reads the numbers of one file, and gathers what they show about its decimal mark: `1,250` could be a thousand and
/// more, but not in a file that also has `0,5`.
pub struct Decimals {
    point: Separator,
    comma: Separator,
}

#[derive(Default)]
struct Separator {
    is_decimal: bool,
    /// The first number in which it might separate thousands, and the place of that number.
    doubt: Option<(String, usize)>,
}

impl Decimals {
    /// With `point_is_usual`, a point is decimal unless the file has commas in its numbers too.
    pub fn new(point_is_usual: bool) -> Self {
        Self { point: Separator { is_decimal: point_is_usual, doubt: None }, comma: Separator::default() }
    }

    pub fn read(&mut self, cell: &str, place: usize) -> Result<f64> {
        let value = parse(cell).ok_or_else(|| refusal(cell))?;
        if let Some((whole, fraction)) = cell.split_once(['.', ',']) {
            let mark = if cell[whole.len()..].starts_with('.') { &mut self.point } else { &mut self.comma };
            if fraction.len() == 3 && !fraction.contains(['e', 'E']) && (1.0..1000.0).contains(&value.abs()) {
                mark.doubt.get_or_insert_with(|| (cell.to_owned(), place));
            } else {
                mark.is_decimal = true;
            }
        }
        Ok(value)
    }

    /// Takes note of a number that is too small to have thousands, such as an angle.
    pub fn learn_from(&mut self, cell: &str) {
        self.comma.is_decimal |= cell.contains(',');
        self.point.is_decimal |= cell.contains('.');
    }

    /// A number that the whole file has left in doubt, with its place.
    pub fn doubt(&self) -> Option<(Error, usize)> {
        let (cell, place) = match (&self.comma, &self.point) {
            (Separator { is_decimal: false, doubt: Some(doubt) }, _) => doubt,
            (comma, Separator { is_decimal, doubt: Some(doubt) }) if comma.is_decimal || !is_decimal => doubt,
            _ => return None,
        };
        let whole = cell.replace(['.', ','], "");
        let message = format!("`{cell}` is ambiguous; write {whole} for thousands, or {cell}0 for a fraction");
        Some((Error::usage(message), *place))
    }
}

/// A finite number, with either decimal mark and either minus sign.
pub fn parse(cell: &str) -> Option<f64> {
    let value = cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse());
    value.ok().filter(|value: &f64| value.is_finite())
}

fn refusal(cell: &str) -> Error {
    let separator = |c: char| c.is_whitespace() || ".,'’".contains(c);
    Error::usage(match parse(&cell.replace(separator, "")) {
        Some(_) => format!("{} is not a plain number; save it without thousands separators", quoted(cell)),
        None => format!("{} is not a finite number; correct it, or delete the row", quoted(cell)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doubted(point_is_usual: bool, cells: &[&str]) -> Option<usize> {
        let mut decimals = Decimals::new(point_is_usual);
        for (place, cell) in cells.iter().enumerate() {
            decimals.read(cell, place).unwrap();
        }
        decimals.doubt().map(|(_, place)| place)
    }

    #[test]
    fn other_numbers_settle_what_a_mark_means() {
        assert_eq!(doubted(true, &["1.250", "7"]), None);
        assert_eq!(doubted(false, &["1.250", "0.125"]), None);
        assert_eq!(doubted(false, &["1,250", "1234,567"]), None);
        assert_eq!(doubted(false, &["7", "1.250"]), Some(1));
        assert_eq!(doubted(true, &["0.5", "-1,250"]), Some(1));
        assert_eq!(doubted(true, &["1.250", "0,5"]), Some(0));
    }

    #[test]
    fn only_finite_numbers_without_grouping_are_read() {
        assert_eq!(parse("−1,5E+2"), Some(-150.0));
        for cell in ["1,234.5", "1.234,5", "1 234", "1'234", "1,234,567", "NaN", "inf", "1e999"] {
            assert_eq!(parse(cell), None, "{cell}");
        }
    }
}
