//! `starcurve completions`

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;

use super::terminal::print;
use crate::error::Result;
use crate::library::Library;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(starcurve completions bash)")]
pub(super) struct CompletionsArgs {
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self, library: &Library, command: Command) -> Result<()> {
        let names = PossibleValuesParser::new(library.entries().map(|entry| entry.name));
        let offer_names = |arg: Arg| if arg.get_id() == "sketch" { arg.value_parser(names.clone()) } else { arg };
        let mut command = command.mut_subcommands(|command| command.mut_args(offer_names));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "starcurve", &mut script);
        print(script)
    }
}
