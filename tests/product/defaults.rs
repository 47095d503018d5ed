//! One changed value still gives a good picture.

use starcurve::Library;

use crate::support::{Folder, picture, play};

/// The share of pixels that pass a test.
fn share(line: &str, test: impl Fn(&[u8; 4]) -> bool) -> f64 {
    let pixels = picture(line, 1.0, [960, 540]);
    pixels.iter().filter(|pixel| test(pixel)).count() as f64 / pixels.len() as f64
}

fn brightest(pixel: &[u8; 4]) -> u8 {
    pixel[..3].iter().copied().max().unwrap()
}

#[test]
fn nothing_vanishes_on_a_white_or_a_black_background() {
    for name in Library::default().entries().map(|entry| entry.name) {
        let dark = share(&format!("{name} background=white"), |pixel| pixel[..3].iter().any(|level| *level < 215));
        let lit = share(&format!("{name} background=black"), |pixel| brightest(pixel) > 60);
        assert!(dark > 5e-5 && lit > 5e-5, "{name}: {dark} and {lit}");
    }
    for line in ["heart palette=black", "heart blend=ink", "classic palette=black", "orthographic-cube palette=white"] {
        let [dark, pale] = [0..=190, 200..=255].map(|levels| share(line, |pixel| levels.contains(&brightest(pixel))));
        assert!(dark > 5e-5 && pale > 5e-5, "{line}: {dark} and {pale}");
    }
    assert!(
        Folder::new().notes("export heart blend=light background=white --size 8x8 -o - --time 0").contains("hardly")
    );
}

#[test]
fn metering_leaves_each_shipped_recipe_as_it_was_made() {
    // An attractor has no light but what its density gives it.
    let is_lit = |name: &&str| Library::default().open(name).unwrap().sketch != "attractor";
    for name in Library::default().entries().map(|entry| entry.name).filter(is_lit) {
        let [metered, plain] = ["true", "false"].map(|on| picture(&format!("{name} metering={on}"), 2.0, [64, 36]));
        assert!(metered == plain, "{name}");
    }
}

#[test]
fn long_trails_leave_the_sky_dark() {
    for line in ["star-trails loop=4", "heart trail=0.3 spin=1 loop=8", "starfield trail=1"] {
        let [metered, plain] =
            ["true", "false"].map(|on| share(&format!("{line} metering={on}"), |pixel| brightest(pixel) < 100));
        assert!(metered > 0.45 && metered > 1.5 * plain, "{line}: {metered}, against {plain}");
    }
}

#[test]
fn a_magnified_galaxy_stays_bright_and_a_fuller_one_does_not_burn() {
    assert!(share("galaxy scale=4", |pixel| brightest(pixel) > 150) > 0.3);
    assert!(share("galaxy count=4e6", |pixel| pixel[..3].iter().all(|level| *level > 245)) < 0.005);
}

#[test]
fn no_shipped_recipe_strobes_at_24_fps() {
    let folder = Folder::new();
    let mut count = 0;
    for name in Library::default().entries().map(|entry| entry.name) {
        // Rings, and a landscape's rows, look alike. At half their spacing in a frame, they could be going either way.
        let number = |parameter: &str| folder.value(name, parameter).as_f64().unwrap();
        let rows = match name {
            "terrain" | "ridges" => (number("count") / 12.0).sqrt(),
            _ if !String::from_utf8(folder.run(&format!("params {name}")).stdout).unwrap().contains(" twist=") => {
                continue;
            }
            _ => number("rings"),
        };
        let speed = folder.value(name, "speed").to_string().replace('"', "");
        let loudest =
            ["level", "bass", "mid", "treble", "onset"].iter().fold(speed, |speed, band| speed.replace(band, "(1)"));
        // The loop that follows a speed gives the formula's value.
        let speed = 1e4 / play(&format!("starfield depth=1e4 speed='{loudest}'")).loop_seconds();
        assert!(speed / 24.0 < 0.45 * number("depth") / rows, "{name}");
        count += 1;
    }
    assert!(count > 20, "{count}");
}

#[test]
fn a_morph_plays_the_loop_that_it_lists() {
    // It is simple at its first moment, and intricate later.
    let player = crate::support::play("formula r=cos(a*t) a=wave(2,120) to=2pi");
    let listed = player.parameters().into_iter().find(|parameter| parameter.name() == "loop").unwrap().value();
    assert_eq!((listed, player.notes()), (&*player.loop_seconds().to_string(), Vec::new()));
}
