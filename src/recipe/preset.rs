//! The recipes that are built in.

use super::Recipe;
use crate::error::Result;

/// A file of `presets/`.
pub(crate) struct Preset {
    pub name: &'static str,
    pub about: &'static str,
    text: &'static str,
}

impl Preset {
    pub const ALL: &[Self] = include!(concat!(env!("OUT_DIR"), "/presets.rs"));
}

impl Recipe {
    /// If this recipe names a built-in preset: the same, laid over that preset's sketch and values.
    pub(crate) fn over_its_preset(mut self) -> Result<Self> {
        if let Some(preset) = Preset::ALL.iter().find(|preset| preset.name.eq_ignore_ascii_case(&self.sketch)) {
            let base = Self::from_toml(preset.text).map_err(|error| error.at(preset.name))?;
            for (name, text) in base.values() {
                if self.get(name).is_none() {
                    self.hand_down(name, text);
                }
            }
            (self.size, self.fps, self.time) =
                (self.size.or(base.size), self.fps.or(base.fps), self.time.or(base.time));
            (self.sketch, self.options) = (base.sketch, self.options.or(base.options));
        }
        Ok(self)
    }
}
