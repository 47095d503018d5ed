//! Whether two recipes give the same pictures.

use super::options::ExportOptions;
use super::record::Record;
use super::values::Recipe;

impl Recipe {
    /// Whether another export's recipe draws what this export's does, at any given time.
    pub(crate) fn draws_like(&self, other: &Self) -> bool {
        let none = Record::default();
        let [ours, theirs] = [self, other].map(|recipe| recipe.record.as_ref().unwrap_or(&none));
        let stored = |address: &str| other.get(address).or(theirs.defaults.get(address).map(String::as_str));
        let agrees = |address: &str, text: &str| match theirs.inputs.get(address) {
            Some(content) => ours.inputs.get(address) == Some(content),
            None => stored(address) == Some(text),
        };
        let frame = |Self { size, fps, options, .. }: &Self| {
            (*size, *fps, ExportOptions { seconds: None, default_size: None, default_fps: None, ..*options })
        };
        self.bare() == other.bare()
            && frame(self) == frame(other)
            && self.files().count() == other.files().count()
            && self.entries().all(|(address, text, _)| agrees(&address, text))
            // An older file knows nothing of a newer parameter.
            && ours.defaults.iter().all(|(address, text)| stored(address).is_none() || agrees(address, text))
    }

    /// Whether two recipes have the same layers, values, size, rate and options.
    #[cfg(feature = "window")]
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (&self.sketch, &self.layers, &self.values, self.size, self.fps, self.options)
            == (&other.sketch, &other.layers, &other.values, other.size, other.fps, other.options)
    }
}
