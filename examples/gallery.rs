//! Makes `docs/gallery.md` and its pictures, and the pictures of the README and `docs/look.md`.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use starcurve::{Entry, Library, Recipe, Size, draw};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const SMALL: [u16; 2] = [512, 288];
const LARGE: [u16; 2] = [1280, 720];

/// Each group's heading and names. The first is shown large, and a name that is in none comes last.
const GROUPS: [(&str, &str); 6] = [
    ("Stars and skies", "galaxy nebula sky starfield warp hyperspace star-trails pinwheel glitter fireflies snowfall"),
    (
        "Curves",
        "rose butterfly heart orchid deltoid epicycloid hypocycloid cardioid nephroid valentine heartbeat dumbbell bowtie \
         knot astroid-path wheels swim-ring weave lace mandala whirlpool superformula metamorphosis sumi",
    ),
    ("Strange attractors", "halvorsen aizawa lorenz rossler thomas clifford de-jong attractor"),
    ("Solids and landscapes", "sundown ringed-planet ridges terrain urchin supershape hyperbolic-octahedron solid"),
    ("Layers, titles and music", "title monarch sound-tunnel bass-drive"),
    ("Your own shapes", "text drawing formula model points"),
];
const LAST: &str = "Lessons in projection, and the rest";

/// Writes a JPEG of a recipe at a time.
fn save(recipe: &Recipe, time: f64, [width, height]: [u16; 2], path: &Path) -> Result {
    let pixels = draw(&Library::default(), recipe, time, Size::new(width.into(), height.into())?)?;
    let mut encoder = Encoder::new_file(path, if width == SMALL[0] { 84 } else { 76 })?;
    encoder.set_sampling_factor(SamplingFactor::F_1_1);
    Ok(encoder.encode(pixels.as_flattened(), width, height, ColorType::Rgba)?)
}

/// Makes an entry's picture, and gives its Markdown.
fn figure(Entry { name, about, .. }: &Entry, size: [u16; 2], docs: &Path) -> Result<String> {
    // A title is shown as it ends, and a rose while one of its rings is whole and sharp.
    let time = match *name {
        "title" => 7.0,
        "rose" => 0.0,
        _ => 3.1,
    };
    let file = format!("gallery/{name}.jpg");
    save(&Recipe::new(*name), time, size, &docs.join(&file))?;
    Ok(format!("![{name}]({file})<br>`{name}`: {about}"))
}

fn main() -> Result {
    let (docs, library) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("docs"), Library::default());
    fs::create_dir_all(docs.join("gallery"))?;
    let mut page = "# Gallery\n\nPlay any of these by its name, as in `starcurve run galaxy`.\n".to_owned();
    let mut rest: Vec<_> = library.entries().collect();
    for (heading, names) in GROUPS.into_iter().chain([(LAST, "")]) {
        let mut take = |name| rest.extract_if(.., |it| it.name == name).next().ok_or(format!("there is no `{name}`"));
        let named: Vec<_> = names.split_whitespace().map(&mut take).collect::<std::result::Result<_, _>>()?;
        writeln!(page, "\n## {heading}\n")?;
        if let Some(first) = named.first() {
            writeln!(page, "{}\n", figure(first, LARGE, &docs)?)?;
        }
        writeln!(page, "| | |\n| --- | --- |")?;
        for pair in named.get(1..).unwrap_or(&rest).chunks(2) {
            let cells: Vec<_> = pair.iter().map(|entry| figure(entry, SMALL, &docs)).collect::<Result<_>>()?;
            writeln!(page, "| {} | {} |", cells[0], cells.get(1).map_or("", String::as_str))?;
        }
    }
    fs::write(docs.join("gallery.md"), page)?;

    save(&Recipe::new("sky").with("seed", 4).and(Recipe::new("heart")), 0.0, LARGE, &docs.join("look.jpg"))?;

    let sky = Recipe::new("sky").with("seed", 11).with("palette", "lagoon");
    save(&sky.and(Recipe::new("butterfly")), 0.0, [1600, 900], &docs.join("butterfly.jpg"))
}
