//! Ways to call starcurve, and to read what it makes.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use starcurve::prelude::{DVec2, dvec2};
use starcurve::{Library, Pixel, Player, Recipe, Renderer, Size};
use tempfile::TempDir;

/// Nothing but the main layer, at its own coordinates and with all its light.
pub const BARE: &str = "fit=false stars=0 fade=0 glow=0 variety=0 twinkle=0 palette=white pitch=0 spin=0 fov=540 \
                        softness=0 spikes=0 aperture=0 scatter=0 turbulence=0 flow=0 opacity=1";

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn words(line: &str) -> Vec<String> {
    shlex::split(line).expect("balanced quotes")
}

/// A folder to run the program in, with the test inputs in it.
pub struct Folder(TempDir);

/// A row of a CSV export.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub x: f64,
    pub y: f64,
    pub radius: f64,
    pub z: f64,
    pub color: [u8; 3],
    pub light: f64,
}

impl Row {
    /// From the middle of a frame of 1080×1080, with y up.
    pub fn place(&self) -> DVec2 {
        dvec2(self.x - 540.0, 540.0 - self.y)
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_inputs() -> Self {
        let folder = Self::new();
        for input in fs::read_dir(root().join("tests/inputs")).unwrap().map(Result::unwrap) {
            fs::copy(input.path(), folder.path("").join(input.file_name())).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The names in a subfolder, hidden ones too, in order.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_starcurve"));
        command.args(words(line)).current_dir(self.0.path());
        command
    }

    /// Runs starcurve, which must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> Output {
        succeeded(&mut self.command(line))
    }

    /// Runs starcurve, and returns its notes.
    #[track_caller]
    pub fn notes(&self, line: &str) -> String {
        String::from_utf8(self.run(line).stderr).unwrap()
    }

    /// Runs starcurve, which must exit with a status and say something.
    #[track_caller]
    pub fn refuses(&self, line: &str, status: i32, says: &str) {
        refused(&mut self.command(line), status, says);
    }

    /// Runs another program, which must succeed, and returns its output.
    #[track_caller]
    pub fn tool(&self, line: &str) -> Vec<u8> {
        let words = words(line);
        succeeded(Command::new(&words[0]).args(&words[1..]).current_dir(self.0.path())).stdout
    }

    /// Runs a script in which `starcurve` is the program.
    pub fn shell(&self, script: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_starcurve")).parent().unwrap().to_owned();
        let search = std::env::var_os("PATH").unwrap_or_default();
        let search = std::env::join_paths([programs].into_iter().chain(std::env::split_paths(&search))).unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", script]).env("PATH", search).current_dir(self.0.path());
        command
    }

    /// The dots in view, in a frame of 1080×1080 unless the line has a size.
    #[track_caller]
    pub fn rows(&self, line: &str) -> Vec<Row> {
        let size = if line.contains("--size") { "" } else { "--size 1080x1080" };
        self.run(&format!("export {line} {size} -o rows.csv --force"));
        let row = |line: &str| {
            let cells: Vec<_> = line.split(',').collect();
            let [x, y, radius, z, light] = [0, 1, 2, 3, 6].map(|column| cells[column].parse().unwrap());
            let color = [1, 3, 5].map(|at| u8::from_str_radix(&cells[5][at..at + 2], 16).unwrap());
            Row { x, y, radius, z, color, light }
        };
        self.text("rows.csv").lines().skip(1).map(row).collect()
    }

    /// The paths of a plot, in millimetres.
    #[track_caller]
    pub fn paths(&self, line: &str) -> Vec<Vec<DVec2>> {
        self.run(&format!("export {line} -o paths.svg --force"));
        let point =
            |text: &str| text.split_once(' ').map(|(x, y)| dvec2(x.parse().unwrap(), y.parse().unwrap())).unwrap();
        let path =
            |line: &str| Some(line.strip_prefix("<path d=\"M")?.strip_suffix("\"/>")?.split('L').map(point).collect());
        self.text("paths.svg").lines().filter_map(path).collect()
    }

    /// A parameter's value, as `params` shows it.
    #[track_caller]
    pub fn value(&self, line: &str, name: &str) -> serde_json::Value {
        let parameters: Vec<serde_json::Value> =
            serde_json::from_slice(&self.run(&format!("params {line} --json")).stdout).unwrap();
        parameters.iter().find(|parameter| parameter["name"] == name).unwrap()["value"].clone()
    }

    /// Raw frames.
    #[track_caller]
    pub fn raw(&self, line: &str) -> Vec<u8> {
        self.run(&format!("export {line} -o -")).stdout
    }

    /// Writes a table of points, and returns the recipe that draws it bare and still.
    pub fn points(&self, points: &[[f64; 3]]) -> String {
        self.write(
            "some.csv",
            points.iter().fold("x,y,z\n".to_owned(), |text, [x, y, z]| format!("{text}{x},{y},{z}\n")),
        );
        format!("points file='{}' {BARE} speed=0", self.path("some.csv").display())
    }

    /// Writes an OBJ file, and returns the recipe that draws it bare, in our own axes.
    pub fn model(&self, obj: &str) -> String {
        self.write("some.obj", obj.replace("; ", "\n"));
        format!("model file='{}' mirror=true {BARE}", self.path("some.obj").display())
    }
}

#[track_caller]
pub fn succeeded(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

#[track_caller]
pub fn refused(command: &mut Command, status: i32, says: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{command:?}: {message}");
    assert!(message.contains(says) && !message.contains("panicked"), "{command:?}: {message}");
}

/// A recipe as it is typed on the command line.
pub fn recipe(line: &str) -> Recipe {
    let layer = |words: &[String]| {
        let pairs = words[1..].iter().map(|pair| pair.split_once('=').unwrap());
        pairs.fold(Recipe::new(&words[0]), |recipe, (name, value)| recipe.with(name, value))
    };
    words(line).split(|word| word == "+").map(layer).reduce(Recipe::and).unwrap()
}

/// The command line of a sketch or a preset, with the same values for each of its layers.
pub fn on_every_layer(name: &str, values: &str) -> String {
    let recipe = Library::default().open(name).unwrap();
    let pairs =
        recipe.layer_names().flat_map(|(layer, _)| values.split(' ').map(move |pair| format!(" {layer}.{pair}")));
    format!("{name}{}", pairs.collect::<String>())
}

/// The sketches and the presets that are not films.
pub fn looping_names() -> Vec<&'static str> {
    let library = Library::default();
    let is_a_loop = |name: &&str| library.open(name).unwrap().get("loop") != Some("off");
    library.entries().map(|entry| entry.name).filter(is_a_loop).collect()
}

#[track_caller]
pub fn play(line: &str) -> Player {
    Library::default().play(&recipe(line)).unwrap_or_else(|error| panic!("{line}: {error}"))
}

pub fn draw<P: Pixel>(player: &mut Player, time: f64, [width, height]: [u32; 2]) -> Vec<P> {
    let mut pixels = Vec::new();
    Renderer::default().render(&player.frame(time).unwrap(), Size::new(width, height).unwrap(), &mut pixels).unwrap();
    pixels
}

pub fn picture(line: &str, time: f64, size: [u32; 2]) -> Vec<[u8; 4]> {
    draw(&mut play(line), time, size)
}

/// Each pixel's linear light, as the mean of its channels.
pub fn film(player: &mut Player, time: f64, size: [u32; 2]) -> Vec<f64> {
    draw::<[f32; 4]>(player, time, size).into_iter().map(|[r, g, b, _]| f64::from(r + g + b) / 3.0).collect()
}

pub fn total(line: &str, time: f64, size: [u32; 2]) -> f64 {
    film(&mut play(line), time, size).iter().sum()
}

/// A film's light, with its centre and its variance in pixels.
pub struct Moments {
    pub light: f64,
    pub centre: DVec2,
    pub variance: DVec2,
}

pub fn moments(film: &[f64], width: usize) -> Moments {
    let light: f64 = film.iter().sum();
    let mean = |of: &dyn Fn(DVec2) -> DVec2| {
        let place = |pixel: usize| dvec2((pixel % width) as f64, (pixel / width) as f64) + 0.5;
        film.iter().enumerate().map(|(pixel, light)| of(place(pixel)) * *light).sum::<DVec2>() / light
    };
    let centre = mean(&|place| place);
    Moments { light, centre, variance: mean(&|place| (place - centre).powf(2.0)) }
}

/// The light that differs between two films, as a share of all their light.
pub fn change(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>() / a.iter().chain(b).sum::<f64>().max(1e-9)
}

pub fn length(path: &[DVec2]) -> f64 {
    path.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

/// The most levels by which two pictures differ.
pub fn levels(a: &[u8], b: &[u8]) -> u8 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

pub fn read_png(path: &Path) -> (png::Info<'static>, Vec<u8>) {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    (reader.info().clone(), bytes)
}

pub fn without_alpha(rgba: &[u8]) -> Vec<u8> {
    rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect()
}

/// Whether this run is to write the reference images and the generated pages again.
pub fn is_updating() -> bool {
    std::env::var_os("STARCURVE_UPDATE").is_some()
}

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer or another run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let config =
        ProptestConfig { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() };
    proptest::test_runner::contextualize_config(config)
}
