//! The most that starcurve takes on. Past these it refuses, as early as it can tell.

/// Layers in a recipe.
pub const LAYERS: usize = 32;
/// Points in a recipe.
pub const POINTS: usize = 200_000_000;
/// Triangles in one layer, and likewise its edges.
pub const FACES: usize = 20_000_000;
/// Points that lines or faces may join in a recipe. A grid has two triangles, or two edges, for each point.
pub const JOINED: usize = FACES / 2;
/// Puffs of gas in a field, and likewise of dust.
pub const PUFFS: usize = 10_000_000;
/// Rings in a tunnel.
pub const RINGS: usize = 10_000;
/// Pixels along either side of a frame.
pub const SIDE: u32 = 65_536;
/// Pixels in a frame of an animation or a row of a sheet, which cannot be drawn in strips.
pub const MOVING_PIXELS: usize = 1 << 28;
/// Pixels in a frame of video. With the margin that ffmpeg adds, a little more would pass its own limit.
pub const VIDEO_PIXELS: usize = 16_000 * 16_000;
/// Frames in one export.
pub const FRAMES: u64 = 10_000_000;
/// Seconds: the longest loop and the latest moment.
pub const SECONDS: f64 = 1_000_000.0;
/// Seconds of sound.
pub const SOUND_SECONDS: f64 = 6.0 * 3600.0;
/// Bytes in a model or a file of points.
pub const FILE_BYTES: u64 = 2 << 30;
/// Bytes in a preset, or in the recipe that an export carries.
pub const RECIPE_BYTES: usize = 2 << 20;
/// Characters in a formula.
pub const FORMULA_LENGTH: usize = 200_000;
/// Names in a typed curve, besides its coordinates.
pub const FORMULA_NAMES: usize = 500;
/// Terms in a typed curve, with its sums and helpers written out.
pub const FORMULA_TERMS: usize = 1_000_000;
/// Operations that one point of a typed curve takes. A piece whose condition does not hold takes none.
pub const FORMULA_STEPS: usize = 100_000;
/// Those operations, for all the points of a recipe.
pub const FORMULA_WORK: f64 = 1e10;
/// Operations in the equations of a typed attractor.
pub const SYSTEM_STEPS: usize = 2000;
/// Bytes in an SVG or a font.
pub const DRAWING_BYTES: usize = 64 << 20;
/// Shapes in an SVG, and corners in them all once their curves are straight pieces.
pub const DRAWING_SHAPES: usize = 30_000;
/// See [`DRAWING_SHAPES`].
pub const DRAWING_CORNERS: usize = 2_000_000;
/// The corners of all the shapes that lie over each shape of an SVG, added up.
pub const DRAWING_OVERLAPS: usize = 20_000_000;
/// Characters in a text.
pub const TEXT_LENGTH: usize = 2000;
/// Points of an attractor.
pub const ORBIT: usize = 100_000_000;
/// Levels of nesting in a formula.
pub const FORMULA_DEPTH: usize = 64;
/// A recipe's points times the square of their radius with its blur, which is about the pixels that it takes to draw them.
pub const COVER: f64 = 1e10;
/// [`POINTS`] in a web page, where a stranger's link must not stall the machine.
pub const PAGE_POINTS: usize = 20_000_000;
/// [`JOINED`] there.
pub const PAGE_JOINED: usize = 3_000_000;
/// [`COVER`] there.
pub const PAGE_COVER: f64 = 2e9;
/// Pictures on a contact sheet.
pub const SHEET: usize = 1024;
/// Seconds times characters, for a `speed` or `spin` whose formula must be summed from the start.
pub const SUM: f64 = 2e7;
