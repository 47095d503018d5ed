//! `starcurve params`

use serde_json::{Value, json};

use super::source::Source;
use super::terminal::{print, printable, say};
use crate::error::Result;
use crate::library::Library;
use crate::recipe::{Declaration, Kind, Reading, shared};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,
    /// Print an array of {name, value, default, help, group, used, …}, with the parameters that do nothing here too
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, library: &Library) -> Result<()> {
        let mut recipe = self.source.recipe(library)?;
        for (name, file) in recipe.clone().files().filter(|(_, file)| !file.exists()) {
            say("note", &format_args!("{} is missing, so these are the values without it", file.display()));
            recipe.reset(name);
        }
        let player = library.play(&recipe)?;
        let readings = player.parameters();
        if self.json {
            let used = readings.iter().map(|reading| describe(&reading.declaration, &reading.text, true));
            let idle = shared::ALL
                .iter()
                .filter(|shared| readings.iter().all(|reading| reading.declaration.name != shared.name));
            let idle = idle.map(|idle| describe(idle, player.recipe().get(&idle.name).unwrap_or(&idle.default), false));
            return print(format!("{:#}\n", used.chain(idle).collect::<Value>()));
        }
        let groups = readings.chunk_by(|a, b| a.declaration.group == b.declaration.group).map(|group| {
            let lines = group.iter().map(|Reading { declaration, text, .. }| {
                let setting = format!("{}={text}", declaration.name);
                format!("  {setting:24} {} ({})\n", declaration.help, declaration.kind.describe())
            });
            format!("{:?}\n{}", group[0].declaration.group, lines.collect::<String>())
        });
        print(printable(&groups.collect::<Vec<_>>().join("\n")))
    }
}

fn describe(declaration: &Declaration, text: &str, used: bool) -> Value {
    let Declaration { name, group, kind, default, help } = declaration;
    // Numbers and flags are JSON's own, unless they were typed as formulas.
    let typed = |text: &str| match kind {
        Kind::Number { .. } | Kind::Period | Kind::Flag => serde_json::from_str(text).unwrap_or_else(|_| json!(text)),
        _ => json!(text),
    };
    let group = format!("{group:?}").to_lowercase();
    let mut entry = json!({ "name": name, "value": typed(text), "default": typed(default), "help": help, "takes": kind.describe(), "group": group, "used": used });
    match kind {
        Kind::Number { slider, whole, .. } => (entry["range"], entry["whole"]) = (json!(slider), json!(whole)),
        Kind::Choice(names) => entry["choices"] = json!(names),
        _ => {}
    }
    entry
}
