//! The parameters that every sketch has.

use std::borrow::Cow;

use super::Group::{Camera, Light, Look, Motion, Shape};
use super::{Declaration, Kind};
use crate::limits;

/// An enum whose variants the user picks by name.
pub(crate) trait Choice: Copy + 'static {
    const ALL: &[Self];
    const NAMES: &[&str];
}

macro_rules! choices {
    ($($name:ident { $($variant:ident $text:literal),+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name { $($variant),+ }

        impl Choice for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];
            const NAMES: &[&str] = &[$($text),+];
        }
    )+};
}

choices! {
    Sampling { Even "even", Steps "t" }
    Up { Y "y", Z "z", X "x", MinusY "-y", MinusZ "-z", MinusX "-x" }
    Tiling { Varied "varied", Repeat "repeat" }
    Style { Dots "dots", Squares "squares", Lines "lines", Nodes "nodes", Solid "solid" }
    ColorBy { Depth "depth", Along "along", Random "random", Part "part", File "file" }
    Projection { Perspective "perspective", Orthographic "orthographic", Exponential "exponential" }
    Blend { Auto "auto", Light "light", Ink "ink", Flat "flat" }
}

macro_rules! declare {
    ($($group:ident { $($constant:ident $name:literal = $default:literal, $kind:expr, $help:literal;)+ })+) => {
        $($(pub(crate) static $constant: Declaration = Declaration {
            name: Cow::Borrowed($name),
            group: $group,
            kind: $kind,
            default: Cow::Borrowed($default),
            help: $help,
        };)+)+

        /// Every shared parameter, in the order in which they are shown.
        pub(crate) static ALL: &[&Declaration] = &[$($(&$constant),+),+];
    };
}

const fn number(slider: [f64; 2], workable: [f64; 2]) -> Kind {
    Kind::Number { slider, workable, whole: false }
}

const fn whole(slider: [f64; 2], workable: [f64; 2]) -> Kind {
    Kind::Number { slider, workable, whole: true }
}

const ANY: [f64; 2] = [-1e6, 1e6];
const SHARE: Kind = number([0.0, 1.0], [0.0, 1.0]);
const ANGLE: Kind = number([-180.0, 180.0], [-1e9, 1e9]);
const POINTS: f64 = limits::POINTS as f64;

declare! {
    Shape {
        SEED "seed" = "1", whole([0.0, 999.0], [0.0, 9e15]), "Picks the random field";
        COUNT "count" = "20000", whole([10.0, 2e6], [0.0, POINTS]), "Points in a field's tile, or on one ring of a curve";
        RINGS "rings" = "24", whole([0.0, 120.0], [0.0, limits::RINGS as f64]), "Rings in a curve's tunnel; 0 is one curve that stands at the origin";
        TWIST "twist" = "0", number([-720.0, 720.0], ANY), "Degrees that the tunnel turns from the eye to its far end";
        SWAY "sway" = "0", number([0.0, 800.0], ANY), "How far the tunnel winds from side to side, in units";
        SAMPLING "sampling" = "even", Kind::Choice(Sampling::NAMES), "Spread points evenly along the curve, or in equal steps of t";
        SCALE "scale" = "1", number([0.1, 10.0], [1e-6, 1e6]), "A factor on the layer's size";
        FIT "fit" = "true", Kind::Flag, "Centre the shape and fit it to the frame; false keeps its own coordinates";
        COLUMNS "columns" = "", Kind::Columns, "A table's columns for x, y and perhaps z, by heading or by number";
        UP "up" = "y", Kind::Choice(Up::NAMES), "The axis of a file that points up; unless set, z for STL and y for the rest";
        MIRROR "mirror" = "false", Kind::Flag, "Whether a file is shown as its mirror image in depth";
        TILING "tiling" = "varied", Kind::Choice(Tiling::NAMES), "Whether a field's tiles differ, or repeat exactly for a pan that loops";
    }
    Look {
        STYLE "style" = "dots", Kind::Choice(Style::NAMES), "What to draw: `nodes` is lines and dots, and `solid` needs faces";
        RADIUS "radius" = "1.5", number([0.2, 30.0], [0.0, 1e4]), "Of a dot at z = 0, and half a line's width, in units";
        SHRINK "shrink" = "true", Kind::Flag, "Whether dots and lines get smaller with distance";
        PALETTE "palette" = "dusk", Kind::Palette, "A named gradient, or CSS colours with commas between";
        COLOR_BY "color_by" = "depth", Kind::Choice(ColorBy::NAMES), "What picks a colour from the palette; `part` tells lines from dots, and `file` keeps a file's colours";
        VARIETY "variety" = "0", SHARE, "How much points differ in size and brightness";
        TWINKLE "twinkle" = "0", SHARE, "How much their brightness wavers";
        FADE "fade" = "0.7", SHARE, "How softly points come and go at the ends of the field";
        STARS "stars" = "4000", whole([0.0, 1e5], [0.0, POINTS]), "Faint stars behind the sketch, in each tile";
        STAR_PALETTE "star_palette" = "starlight", Kind::Palette, "The colours of those stars";
    }
    Motion {
        SPEED "speed" = "300", number([-1000.0, 4000.0], ANY), "Units per second towards the viewer; negative recedes";
        DEPTH "depth" = "2400", number([200.0, 10000.0], [1.0, 1e6]), "Length of the field from the eye, in units";
        LOOP "loop" = "8", Kind::Period, "Seconds (8) or beats (16@128bpm); unless set, it follows `speed`";
        SPIN "spin" = "0", number([-4.0, 4.0], [-1e4, 1e4]), "Turns per loop, about the layer's own axis";
        AUDIO "audio" = "", Kind::File, "A sound file, for `level`, `bass`, `mid`, `treble` and `onset`";
    }
    Camera {
        PROJECTION "projection" = "perspective", Kind::Choice(Projection::NAMES), "Scale by fov/(fov+z), by 1, or by base^(−z/100)";
        FOV "fov" = "540", number([10.0, 4000.0], [0.01, 1e6]), "Distance from the eye to z = 0, in units; smaller is wider";
        BASE "base" = "1.6", number([1.0, 3.0], [0.01, 100.0]), "How many times smaller things get in 100 units";
        CAMERA_X "camera_x" = "0", number([-400.0, 400.0], ANY), "Moves the camera right, in units";
        CAMERA_Y "camera_y" = "0", number([-400.0, 400.0], ANY), "Moves the camera up, in units";
        CENTER_X "center_x" = "0", number([-960.0, 960.0], ANY), "Moves the vanishing point right of the frame's middle, in units";
        CENTER_Y "center_y" = "0", number([-540.0, 540.0], ANY), "Moves the vanishing point above the frame's middle, in units";
        YAW "yaw" = "0", ANGLE, "Turns the scene about y, in degrees; positive brings its right side nearer";
        PITCH "pitch" = "0", ANGLE, "Then about x; negative shows it from above";
        ROLL "roll" = "0", ANGLE, "Then about z; positive is anticlockwise";
    }
    Light {
        BACKGROUND "background" = "black", Kind::Background, "A CSS colour, or `transparent`";
        BLEND "blend" = "auto", Kind::Choice(Blend::NAMES), "Add light, darken like ink, or paint exact colours; `auto` is ink on a pale background";
        EXPOSURE "exposure" = "1", number([0.05, 20.0], [0.0, 1e4]), "A factor on the light";
        METERING "metering" = "true", Kind::Flag, "Whether the light follows how densely the marks lie, so that a dense cloud or long trails do not burn out";
        GLOW "glow" = "1", number([0.0, 4.0], [0.0, 100.0]), "How much light bleeds around bright places";
        SHUTTER "shutter" = "0", number([0.0, 0.1], [0.0, 100.0]), "Seconds of motion blur on dots";
        TRAIL "trail" = "0", number([0.0, 1.0], [0.0, 100.0]), "Seconds of tapering tail behind each dot";
    }
}

pub(crate) fn find(name: &str) -> Option<&'static Declaration> {
    ALL.iter().copied().find(|declaration| declaration.name == name)
}

impl Declaration {
    /// The same parameter with a default worked out from other values. A suggestion still wins over it.
    pub fn or(&self, default: impl ToString) -> Self {
        Self { default: default.to_string().into(), ..self.clone() }
    }
}
