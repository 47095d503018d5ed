//! The clock and the sound, as a formula sees them.

/// One instant of a recipe.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Moment {
    /// Seconds since the start. It does not wrap.
    pub time: f64,
    /// From 0 up to 1 over each loop.
    pub phase: f64,
    /// Beats since the start. It does not wrap, and a loop holds a whole number of them.
    pub beat: f64,
    /// `level`, `bass`, `mid`, `treble` and `onset`, each from 0 to 1.
    pub sound: [f32; 5],
}
