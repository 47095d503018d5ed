//! One of the layers of a recipe that has several.

use crate::parameter::{Values, folded};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    pub name: String,
    pub sketch: String,
    pub values: Values,
}

/// What a recipe of one sketch is called when it becomes a layer, if not by that sketch's name.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Label {
    Chosen(String),
    /// That of the preset which it came from. Like a sketch's, it gets a number if it is taken.
    Preset(String),
}

/// Whether two spellings name one layer.
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    folded(a) == folded(b)
}

/// `name`, or else `name2`, `name3` and so on: the first that none of some layers has.
pub(super) fn free_name(name: &str, layers: &[Layer]) -> String {
    let numbered = (1..).map(|number| if number == 1 { name.to_owned() } else { format!("{name}{number}") });
    let mut free = numbered.filter(|name| layers.iter().all(|layer| !is_same_name(&layer.name, name)));
    free.next().unwrap_or_default()
}
