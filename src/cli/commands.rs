//! Reads the command line, and runs its command.

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use super::{completions, export, list, params, run, sheet, terminal};
use crate::error::Error;
use crate::library::Library;
use crate::sketch::Sketch;

const EXAMPLES: &str = "\
Examples:
  starcurve list
  starcurve run butterfly
  starcurve run formula x=\"2cos(t)+cos(2t)\" y=\"2sin(t)-sin(2t)\"
  starcurve run nebula + heart palette=ember
  starcurve export heart -o heart.gif
  starcurve export rose petals=7 --size a3@300dpi -o rose.png
  starcurve sheet rose --vary petals=3,5,7 -o sheet.png";

/// Starfields and parametric-curve art.
#[derive(Parser)]
#[command(name = "starcurve", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show the sketches and presets
    List(list::ListArgs),
    /// Show a sketch's parameters and their values
    Params(params::ParamsArgs),
    /// Play a sketch in a window
    Run(Box<run::RunArgs>),
    /// Write a sketch's frames to files
    Export(export::ExportArgs),
    /// Lay out variations of a sketch in one picture
    Sheet(sheet::SheetArgs),
    /// Print a script that completes commands in a shell
    Completions(completions::CompletionsArgs),
}

/// The whole program, with some sketches added to those that are built in.
///
/// It reads the command line, and returns 0, or 2 for a wrong call, or 1 for a failure.
pub fn main(sketches: impl IntoIterator<Item = Sketch>) -> ExitCode {
    let library = Library::default().with(sketches);
    let result = match Cli::try_parse().unwrap_or_else(|error| with_our_tip(error).exit()).command {
        Command::List(args) => args.run(&library),
        Command::Params(args) => args.run(&library),
        Command::Run(args) => args.run(library),
        Command::Export(args) => args.run(&library),
        Command::Sheet(args) => args.run(&library),
        Command::Completions(args) => args.run(&library, Cli::command()),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    terminal::say("error", &error);
    ExitCode::from(if matches!(error, Error::Usage(_)) { 2 } else { 1 })
}

/// An unknown option is most often a parameter, and clap's own tip would lead away from that.
fn with_our_tip(mut error: clap::Error) -> clap::Error {
    if error.kind() == ErrorKind::UnknownArgument {
        let tip = "a sketch's parameters have no dashes, as in fov=300";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
