//! Draws data of your own: a year of daylight in five cities, as rings in front of a star field.
//!
//! ```sh
//! cargo run --no-default-features --example own_data -- daylight.png
//! ```

use starcurve::prelude::*;
use starcurve::{Export, Library, Progress, Recipe};

const DAYS: u32 = 365;

/// Each city's latitude in degrees, and its colour.
const CITIES: [(f64, [u8; 3]); 5] = [
    (64.1, [110, 190, 255]), // Reykjavík
    (51.5, [150, 120, 255]), // London
    (30.0, [255, 90, 160]),  // Cairo
    (1.3, [255, 190, 80]),   // Singapore
    (-54.8, [60, 230, 190]), // Ushuaia
];

/// The share of a day for which the sun is up, by the sunrise equation.
fn daylight(latitude: f64, day: u32) -> f64 {
    let declination = -23.44_f64.to_radians() * (TAU * f64::from(day + 10) / f64::from(DAYS)).cos();
    (-latitude.to_radians().tan() * declination.tan()).clamp(-1.0, 1.0).acos() / PI
}

fn main() -> starcurve::Result<()> {
    let rows: Vec<_> = CITIES
        .iter()
        .flat_map(|&(latitude, color)| (0..DAYS).map(move |day| (day, daylight(latitude, day), color)))
        .collect();
    let data =
        Mesh::of_points(rows.iter().map(|&(day, share, _)| polar(share, TAU * f64::from(day) / f64::from(DAYS))))
            .with_lines((0..CITIES.len() as u32).map(|city| (0..=DAYS).map(move |day| city * DAYS + day % DAYS)))
            .with_colors(rows.iter().map(|&(.., color)| color))
            .with_sizes(rows.iter().map(|&(_, share, _)| 0.3 + 2.0 * share));

    // The closure owns the data, and a clone of a mesh copies none of it.
    let sketch = Sketch::new("daylight", "A year of daylight in five cities.", move |_| {
        mesh(data.clone()).brightened(2.0).with("spin", 0).with("pitch", 0).with("scale", 1.2).with("stars", 0)
    });
    let recipe = Recipe::new("daylight").and(Recipe::new("starfield").with("count", 6000).with("opacity", 0.4));
    let player = Library::default().with([sketch]).play(&recipe)?;
    let output = std::env::args().nth(1).unwrap_or("daylight.png".into());
    Export::to(output).plan(player)?.run(&Progress::default()).map(drop)
}
