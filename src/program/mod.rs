//! A recipe, compiled: each value is typed and checked, and is a constant or a formula of time.

mod capacity;
mod checks;
mod clock;
mod compile;
mod curve_defaults;
mod evaluate;
mod integral;
mod layer;
mod metering;
mod names;
mod notes;
mod part;
mod picture;
mod scene_cache;
mod subdivision;
mod substances;
mod timeline;

#[cfg(any(feature = "window", target_family = "wasm"))]
pub(crate) use checks::unheard;
pub(crate) use checks::{check_keys, check_values};
pub(crate) use clock::{Clock, Song};
pub(crate) use compile::Program;
pub(crate) use names::{check_names, miscased};
pub(crate) use notes::notes;
pub(crate) use scene_cache::SceneCache;
pub(crate) use timeline::Timeline;
