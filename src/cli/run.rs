//! `starcurve run`

use std::path::PathBuf;

use super::choices;
use crate::error::Result;
use crate::library::Library;
use crate::parameter::parse_seconds;
use crate::recipe::{Rate, Recipe, Size};
use crate::render::Device;
use crate::source::Source;

/// What plays behind the gallery.
const FIRST: &str = "starfield";

const EXAMPLES: &str = "\
Examples:
  starcurve run rose petals=7
  starcurve run nebula + heart palette=ember
  starcurve run mine.toml --size vertical
  starcurve run sound-tunnel audio=song.mp3

In the window, ? lists the keys.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct RunArgs {
    /// A sketch's name, a preset's name, a TOML file, or an earlier export [default: choose in the window]
    sketch: Option<PathBuf>,
    /// Values for its parameters, such as fov=300. A lone + starts another layer, with a sketch and values of its own
    #[arg(value_name = "NAME=VALUE")]
    values: Vec<String>,
    /// The shape of the frame, and the size of what the window saves [default: fill the window, and save 1920x1080]
    #[arg(long)]
    size: Option<Size>,
    /// Frames per second, for stepping and for the exported loop [default: 60]
    #[arg(long)]
    fps: Option<Rate>,
    /// The moment to start at, in seconds or as 1:30
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    time: Option<f64>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Under `cargo run`: rebuild when a Rust file is saved, and come back with the same values and time
    #[arg(long)]
    watch: bool,
    /// What draws the picture
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = choices::device())]
    device: Device,
    /// The recipe that the window had before a rebuild
    #[arg(long, hide = true, value_parser = Recipe::from_toml)]
    carry_on: Option<Recipe>,
    /// Where that window was
    #[cfg(feature = "window")]
    #[arg(long, hide = true, default_value_t)]
    place: crate::window::WindowGeometry,
}

impl RunArgs {
    fn source(&self) -> Source {
        Source { sketch: self.sketch.clone().unwrap_or_else(|| FIRST.into()), values: self.values.clone() }
    }

    fn recipe(&self, library: &Library) -> Result<Recipe> {
        let mut recipe = self.source().recipe(library)?;
        recipe.choose_frame(self.size, self.fps);
        recipe.time = self.time.or(recipe.time);
        Ok(recipe)
    }

    #[cfg(feature = "window")]
    pub fn run(self, library: Library) -> Result<()> {
        use super::terminal::{print, printable, say, with_spinner};
        use crate::window::{self, Start, WindowOptions};

        let start = match self.carry_on.clone() {
            Some(recipe) => Start::Rebuilt(recipe.into()),
            None => Start::Checked(with_spinner("reading", || library.play(&self.recipe(&library)?))?.into()),
        };
        let (source, browse) = (self.source().sketch, self.sketch.is_none());
        let options =
            WindowOptions { source, start, browse, paused: self.paused, watch: self.watch, device: self.device };
        let on_unsaved = |command: &str| {
            say("note", &"there were unsaved changes; this makes the last picture again:");
            print(printable(command) + "\n").ok();
        };
        window::run(library, options, self.place, on_unsaved)?.map_or(Ok(()), |relaunch| relaunch.take_over())
    }

    #[cfg(not(feature = "window"))]
    pub fn run(self, library: Library) -> Result<()> {
        library.play(&self.recipe(&library)?)?;
        Err(crate::Error::failure(
            "this starcurve was built without the feature `window`; `starcurve export` needs none",
        ))
    }
}
