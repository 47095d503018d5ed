//! What an export notes down beside its recipe, so that it reopens as the same picture.

use std::collections::BTreeMap;

/// Texts, by the canonical addresses of their parameters.
pub(crate) type Texts = BTreeMap<String, String>;

/// The circumstances of an export: the tables `[export.defaults]` and `[export.inputs]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    /// The recipe's values at the time.
    pub given: Texts,
    /// What every other parameter came to.
    pub defaults: Texts,
    /// The hash of the file that each of some parameters named.
    pub inputs: Texts,
}

impl Record {
    /// Takes in another record, with each address changed, or dropped if it gets none.
    pub(super) fn absorb(&mut self, other: Self, readdress: impl Fn(&str) -> Option<String>) {
        let tables =
            [(&mut self.given, other.given), (&mut self.defaults, other.defaults), (&mut self.inputs, other.inputs)];
        for (ours, theirs) in tables {
            ours.extend(theirs.into_iter().filter_map(|(address, text)| Some((readdress(&address)?, text))));
        }
    }
}
