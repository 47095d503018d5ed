//! `--watch`: builds the program again when its source is saved, and hands over to the new one.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::channel;
use std::{env, fs, thread};

use super::document::Document;
use super::place::WindowGeometry;
use super::playhead::Playhead;
use super::watch::Watch;
use crate::error::{Error, Result};
use crate::render::Device;

/// Lines of the compiler's report that the window has room for.
const REPORT: usize = 16;

pub(super) enum Build {
    Started,
    Failed(Error),
    /// With the new program.
    Finished(PathBuf),
}

/// Builds after each save, for as long as the watches are kept.
pub(super) fn on_save(report: impl Fn(Build) + Send + 'static) -> Result<Vec<Watch>> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| ".".into()));
    if !package.join("Cargo.toml").is_file() {
        return Err(Error::usage("--watch rebuilds a checkout: there, use `cargo run -- run SKETCH --watch`"));
    }
    let program = env::current_exe().map_err(Error::failure)?;
    let (sender, saves) = channel();
    let folders = ["sketches", "src", "examples"].map(|name| package.join(name));
    let watches = folders.iter().filter(|folder| folder.is_dir()).map(|folder| {
        let sender = sender.clone();
        Watch::sources(folder, move || sender.send(()).unwrap_or_default())
    });
    let watches = watches.collect();
    thread::spawn(move || {
        while saves.recv().is_ok() {
            report(Build::Started);
            let mut built = build(&package, &program);
            while saves.try_iter().count() > 0 {
                built = build(&package, &program);
            }
            report(built.map_or_else(Build::Failed, Build::Finished));
        }
    });
    watches
}

/// Builds the target that `program` came from, in its profile.
fn build(package: &Path, program: &Path) -> Result<PathBuf> {
    if cfg!(windows) {
        // There a running program can be renamed, but not replaced.
        fs::rename(program, program.with_extension(format!("{}.old", std::process::id()))).ok();
    }
    let is_in = |name| program.ancestors().skip(1).take(2).any(|folder| folder.ends_with(name));
    let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["build", "--quiet", "--color=never", "--message-format=json-render-diagnostics"])
        .args(is_in("release").then_some("--release"))
        .arg(if is_in("examples") { "--example" } else { "--bin" })
        .args(program.file_stem())
        .current_dir(package)
        .output()
        .map_err(|error| Error::failure(format!("cannot start cargo: {error}")))?;

    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let built = messages.map_while(Result::ok).find_map(|message| message["executable"].as_str().map(PathBuf::from));
    built.filter(|_| output.status.success()).ok_or_else(|| {
        let report = String::from_utf8_lossy(&output.stderr);
        let errors = report.find("error").map_or(&*report, |start| &report[start..]);
        Error::failure(errors.lines().take(REPORT).collect::<Vec<_>>().join("\n"))
    })
}

/// The rebuilt program, about to carry on where this one stops.
pub(crate) struct Relaunch(Box<Command>);

impl Relaunch {
    pub(super) fn new(
        program: &Path,
        document: &Document,
        playhead: &Playhead,
        place: WindowGeometry,
        device: Device,
    ) -> Self {
        let mut recipe = document.recipe.clone();
        recipe.time = Some(playhead.time());
        let mut command = Command::new(program);
        command.args(["run", "--watch", "--place", &place.to_string(), "--carry-on", &recipe.to_toml()]);
        command.arg(format!("--device={device:?}"));
        command.args((!playhead.is_playing()).then_some("--paused")).arg("--").arg(&document.source);
        Self(command.into())
    }

    /// Becomes the new program or, where a process cannot, waits for it.
    pub fn take_over(mut self) -> Result<()> {
        let failed = |error| Error::failure(format!("cannot start the rebuilt program: {error}"));
        #[cfg(unix)]
        return Err(failed(std::os::unix::process::CommandExt::exec(&mut *self.0)));
        #[cfg(not(unix))]
        std::process::exit(self.0.status().map_err(failed)?.code().unwrap_or(1));
    }
}
