//! The constants that the shaders share with the CPU.

use std::fmt::Write;

use super::commands::{BIN, TILE};
use super::field::{GROUP, WORD};
use super::lists::{BOX_SHIFTS, KIND_SHIFT};
use super::output::Output;
use super::planes::Operation;
use super::records::{FaceKind, MarkKind, RoundKind};
use crate::camera::{DIMMEST, DWARF, FRINGE, LARGEST_SCALE, RAREST, RESTART, SHEAR};
use crate::lanes::MIXERS;
use crate::parameter::shared::{Blend, ColorBy, Projection};
use crate::render::cell::ROWS;
use crate::render::develop::{FLAT_SLACK, INK_CLARITY, INK_DENSITY, SPILL, WARMING};
use crate::render::dot::{RIM, SMALL, SQUARED};
use crate::render::glow::FLOOR;
use crate::render::kernel::THINNEST;
use crate::render::pixel::BAYER;
use crate::render::sky_tile::{SIDE, STRIDE};
use crate::render::spot::{CORE, FINEST, SWELL};

/// What comes before each shader.
pub(super) fn prelude() -> String {
    let mut text = String::new();
    macro_rules! declare {
        ($type:literal: $($name:ident $(= $value:expr)?),+) => {$(
            writeln!(text, "const {}: {} = {:?};", stringify!($name), $type, declare!(@ $name $(= $value)?)).ok();
        )+};
        (@ $name:ident) => { $name };
        (@ $name:ident = $value:expr) => { $value as u32 };
    }
    declare!("f32": DIMMEST, DWARF, FRINGE, LARGEST_SCALE, RAREST, RESTART, WORD);
    declare!("f32": CORE, FINEST, RIM, SMALL, SQUARED, SWELL, THINNEST);
    declare!("f32": FLAT_SLACK, FLOOR, INK_CLARITY, INK_DENSITY, SPILL, WARMING);
    declare!("u32": BIN, GROUP, ROWS, SIDE, STRIDE, TILE, PERSPECTIVE = Projection::Perspective);
    declare!("u32": RANDOM = ColorBy::Random, ALONG = ColorBy::Along, PART = ColorBy::Part, INK = Blend::Ink, FLAT = Blend::Flat);
    declare!("u32": SQUARE = RoundKind::Square, DISC = RoundKind::Disc, STAR = RoundKind::Star);
    declare!("u32": SQUARES = MarkKind::Squares, SPOTS = MarkKind::Spots, STROKES = MarkKind::Strokes);
    declare!("u32": KIND_SHIFT, SHARP = FaceKind::Sharp);
    declare!("u32": ADD = Operation::Add, HALVE = Operation::Halve, GLOW = Operation::Glow);
    declare!("u32": ON_BLACK = Output::OnBlack, PREMULTIPLIED = Output::Premultiplied);
    declare!("u32": DEEP = Output::Deep, LINEAR = Output::Linear);
    let lists = format!(
        "const MIXERS = vec2u{MIXERS:?};\nconst SHEAR = vec2f{SHEAR:?};\nconst BAYER = array{BAYER:?};\n\
         const BOX_SHIFTS = vec4u{BOX_SHIFTS:?};\n"
    );
    text + &lists.replace('[', "(").replace(']', ")") + include_str!("shaders/common.wgsl")
}
