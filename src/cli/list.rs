//! `starcurve list`

use serde_json::{Value, json};

use super::terminal::print;
use crate::error::Result;
use crate::library::{Entry, Library};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print an array of {name, kind, about}
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, library: &Library) -> Result<()> {
        if self.json {
            let entries = library
                .entries()
                .map(|Entry { name, kind, about }| json!({ "name": name, "kind": kind, "about": about }));
            return print(format!("{:#}\n", entries.collect::<Value>()));
        }
        let width = library.entries().map(|entry| entry.name.len()).max().unwrap_or(0);
        let section = |kind: &str| -> String {
            let entries = library.entries().filter(|entry| entry.kind == kind);
            entries.map(|Entry { name, about, .. }| format!("  {name:width$}  {about}\n")).collect()
        };
        print(format!("Sketches\n{}\nPresets\n{}", section("sketch"), section("preset")))
    }
}
