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
//! moment. A [`Renderer`] turns that into pixels, and an [`Export`] writes files.

// The built-in sketches name this crate as a user's would.
extern crate self as starcurve;

// Each module imports only from those above it.
mod error;

pub mod limits;

mod sync;

mod signals;

mod ffmpeg;

mod sound;

mod recipe;

mod scene;

mod camera;

mod render;

mod player;

mod export;

mod library;

#[cfg(feature = "window")]
mod window;

mod cli;

pub use camera::perspective;
pub use cli::main;
pub use error::{Error, Result};
pub use export::{Export, Job, Progress, Shard};
pub use library::{Entry, Library};
pub use player::{Player, Sketch};
pub use recipe::{Codec, Params, Rate, Recipe, Size};
pub use render::{Device, Frame, Pixel, Renderer};

/// All that a sketch needs.
pub mod prelude {
    pub use std::f64::consts::{E, FRAC_PI_2, PI, TAU};

    pub use glam::{DVec2, DVec3, dvec2, dvec3};

    pub use crate::scene::{
        Mesh, Noise, Point, Random, Scene, Star, cloud, curve, field, mesh, points, polar, superformula, surface,
        terrain, typed_curve, wheels,
    };
    pub use crate::{Params, Sketch};
}

/// Compiles the manual's Rust as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;

    #[doc = include_str!("../docs/sketches.md")]
    struct Sketches;
}
