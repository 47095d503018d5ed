//! Starfields and parametric-curve art.
//!
//! A sketch is one function that returns a [`Scene`](prelude::Scene). One call to [`main`] makes a program that
//! lists, runs and exports it beside the sketches that are built in:
//!
//! ```no_run
//! use starcurve::prelude::*;
//!
//! fn spiral(p: &mut Params) -> Scene {
//!     let turns = p.float("turns", 5.0, 1.0..=20.0, "How often it winds");
//!     curve(0.0..turns * TAU, |t| polar(t, t))
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     starcurve::main([Sketch::new("spiral", "An Archimedean spiral.", spiral)])
//! }
//! ```
//!
//! To make pictures from code, a [`Library`] opens a [`Recipe`] as a [`Player`], which gives a [`Frame`] for any
//! moment. A [`Renderer`] turns that into pixels, and an [`Export`] writes files. [`draw`] is that whole way
//! in one call.

// Without the exports and the command line, some of what the engine offers them goes unused.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// The built-in sketches name this crate as a user's would.
extern crate self as starcurve;

// Each module imports only from those above it. The engine comes first: it opens no file, starts no process and reads
// no clock.
mod error;

pub mod limits;

mod sync;

#[cfg_attr(target_family = "wasm", path = "parallel/absent.rs")]
mod parallel;

mod lanes;

mod formula;

mod parameter;

mod recipe;

mod scene;

mod input;

mod sketch;

mod frame;

mod program;

mod player;

mod camera;

mod render;

#[cfg_attr(target_family = "wasm", path = "system/absent.rs")]
mod system;

mod library;

mod draw;

mod progress;

mod encode;

#[cfg(not(target_family = "wasm"))]
mod export;

#[cfg_attr(target_family = "wasm", path = "stored/absent.rs")]
mod stored;

mod open;

mod source;

#[cfg(any(feature = "window", target_family = "wasm"))]
mod editing;

#[cfg(all(target_family = "wasm", feature = "web"))]
mod web;

#[cfg(feature = "window")]
mod window;

#[cfg(not(target_family = "wasm"))]
mod cli;

pub use camera::{Mark, Vertex, perspective};
pub use draw::draw;
pub use error::{Error, Result};
pub use frame::Frame;
pub use library::{Entry, EntryKind, Library};
pub use parameter::Parameter;
pub use player::Player;
pub use recipe::{Bytes, Codec, Rate, Recipe, Size};
#[cfg(feature = "gpu")]
pub use render::GpuRenderer;
pub use render::{Device, Pixel, Renderer};
pub use sketch::{Params, Sketch};
#[cfg(feature = "gpu")]
pub use wgpu;
#[cfg(not(target_family = "wasm"))]
pub use {
    cli::main,
    export::{Export, Job, Shard},
    progress::Progress,
};

/// All that a sketch needs.
pub mod prelude {
    pub use std::f64::consts::{E, FRAC_PI_2, PI, TAU};

    pub use glam::{DVec2, DVec3, dvec2, dvec3};

    pub use crate::scene::{
        Drawing, Mesh, Noise, Point, Random, Scene, Star, attractor, cloud, curve, evenly, field, iterated, mesh,
        paths, points, polar, sky, superformula, surface, terrain, wheels,
    };
    pub use crate::sketch::{typed_attractor, typed_curve};
    pub use crate::{Params, Sketch};
}

/// Functions that give the same last bit on every platform, which those of `f64` need not. An
/// [`attractor`](prelude::attractor) that uses no others has the same orbit everywhere.
pub mod portable {
    pub use libm::{atan2, cos, exp, log, pow, sin, tan, tanh};
}

/// Compiles the manual's Rust as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;

    #[doc = include_str!("../docs/sketches.md")]
    struct Sketches;

    #[doc = include_str!("../docs/layers.md")]
    struct Layers;

    #[doc = include_str!("../docs/attractors.md")]
    struct Attractors;
}

/// For a property-based test that tries the same cases in every run, unless proptest's variables ask for others.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed, contextualize_config};

    contextualize_config(Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })
}
