//! `starcurve run`

use super::source::Source;
use crate::error::{Error, Result};
use crate::library::Library;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,
}

impl Args {
    pub fn run(self, library: Library) -> Result<()> {
        library.play(&self.source.recipe(&library)?)?;
        Err(Error::failure("this starcurve was built without the feature `window`; `starcurve export` needs none"))
    }
}
