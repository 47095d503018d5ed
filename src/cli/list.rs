//! `starcurve list`

use super::terminal::print;
use crate::error::Result;
use crate::library::{Entry, EntryKind, Library};

#[derive(clap::Args)]
pub(super) struct ListArgs {
    /// Print an array of {name, kind, about}
    #[arg(long)]
    json: bool,
}

impl ListArgs {
    pub fn run(self, library: &Library) -> Result<()> {
        if self.json {
            return print(format!("{:#}\n", library.entries_as_json()));
        }
        let width = library.entries().map(|entry| entry.name.len()).max().unwrap_or(0);
        let section = |kind: EntryKind| -> String {
            let entries = library.entries().filter(|entry| entry.kind == kind);
            entries.map(|Entry { name, about, .. }| format!("  {name:width$}  {about}\n")).collect()
        };
        print(format!("Sketches\n{}\nPresets\n{}", section(EntryKind::Sketch), section(EntryKind::Preset)))
    }
}
