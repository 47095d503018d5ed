//! The lens, soft stars and the glow, against closed forms.

use std::f64::consts::PI;

use starcurve::prelude::{DVec2, Sketch, Star, dvec2, field};
use starcurve::{Library, Renderer, Size};

use crate::support::{BARE, Folder, assert_near, change, draw, film, moments, picture, play, recipe, total};

/// A unit is a pixel. `points` is twice as bright as its colour.
const SIZE: [u32; 2] = [1080, 1080];
const HALF: &str = "exposure=0.5";

fn scale(z: f64) -> f64 {
    540.0 / (540.0 + z)
}

#[test]
fn a_point_becomes_a_disc_of_the_radius_that_the_lens_gives_it() {
    let folder = Folder::new();
    for (z, focus, aperture) in [(540.0, 0.0, 40.0), (-270.0, 0.0, 30.0), (0.0, 1620.0, 16.0), (-180.0, 540.0, 150.0)] {
        let line = format!("{} {HALF} radius=1 focus={focus} aperture={aperture}", folder.points(&[[0.0, 0.0, z]]));
        let (film, radius) = (film(&mut play(&line), 0.0, SIZE), aperture * (scale(z) - scale(focus)).abs());
        // It is flat, and as much dimmer as it is larger.
        let level = (scale(z) / radius).powi(2);
        let row = &film[540 * 1080 + 540..][..540];
        row[..(0.8 * radius) as usize].iter().for_each(|light| assert_near(light / level, 1.0, 0.02));
        let area = film.iter().filter(|light| **light > level / 2.0).count() as f64;
        assert_near((area / PI).sqrt() / radius, 1.0, 0.02);
    }
}

#[test]
fn every_mark_keeps_its_light_when_it_is_blurred_or_soft() {
    let folder = Folder::new();
    let dot = folder.points(&[[13.3, 7.7, 0.0]]);
    let ring = format!("formula r=150 rings=0 {BARE} metering=false");
    let marks = ["radius=0.4", "radius=2", "radius=12", "radius=5 style=squares"].map(|more| format!("{dot} {more}"));
    let crowds = ["style=lines radius=0.5", "style=lines radius=6", "count=5000"].map(|more| format!("{ring} {more}"));
    for line in marks.iter().chain(&crowds) {
        let sharp = total(line, 0.0, SIZE);
        let blurs = [0.5, 3.0, 20.0, 90.0, 400.0].map(|aperture| format!("focus=540 aperture={aperture}"));
        for change in
            blurs.iter().map(String::as_str).chain(["softness=0.4", "softness=1", "softness=1 focus=540 aperture=30"])
        {
            let kept = total(&format!("{line} {change}"), 0.0, SIZE) / sharp;
            assert!((kept - 1.0).abs() < 0.03, "{line} {change}: {kept}");
        }
    }
}

#[test]
fn a_mesh_keeps_its_light_when_it_is_blurred() {
    for mesh in ["style=lines count=3e4 radius=0.8", "style=lines count=3000 radius=3", "style=nodes count=2000"] {
        let line = format!("supershape {mesh} stars=0 glow=0 softness=0 scale=0.8");
        let sharp = total(&format!("{line} aperture=0"), 1.0, SIZE);
        for change in ["aperture=10 focus=3000", "aperture=0 shutter=0.05"] {
            let kept = total(&format!("{line} {change}"), 1.0, SIZE) / sharp;
            assert!((kept - 1.0).abs() < 0.05, "{line} {change}: {kept}");
        }
    }
}

#[test]
fn a_trail_of_any_length_is_spread_by_the_disc_of_the_lens() {
    let folder = Folder::new();
    let dot = format!("{} radius=3 metering=false focus=540", folder.points(&[[0.0; 3]]));
    // From one dot, through several, to a smear.
    for length in [4.0, 10.0, 25.0, 44.0, 120.0] {
        let trail_alone = |aperture: f64| {
            let line = format!("{dot} offset_x='{length} (time - 1)' aperture={aperture}");
            let [with, without] = [1, 0].map(|trail| film(&mut play(&format!("{line} trail={trail}")), 1.0, SIZE));
            moments(&with.iter().zip(without).map(|(with, without)| with - without).collect::<Vec<_>>(), 1080)
        };
        // Its width and its light both fall evenly to nothing, and a disc of radius 20 has a variance of 100.
        let (sharp, blurred) = (trail_alone(0.0), trail_alone(40.0));
        assert_near(blurred.light / sharp.light, 1.0, 0.1);
        assert_near(blurred.centre.x - 540.0, -length / 4.0, 0.1 * length + 1.0);
        assert_near(blurred.variance.y, 100.0, 8.0);
    }
}

#[test]
fn a_star_of_no_size_leaves_no_blurred_trail() {
    let sketch = Sketch::new("specks", "", |_| field(|rng| Star { size: 0.0, ..Star::at(rng.in_cube()) }));
    let mut player = Library::default().with([sketch]).play(&recipe("specks stars=0 trail=0.1 aperture=40")).unwrap();
    assert!(film(&mut player, 1.0, [480, 270]).iter().all(|light| *light == 0.0));
}

#[test]
fn a_line_is_blurred_to_a_semicircle_and_a_face_over_its_edge() {
    let folder = Folder::new();
    let line = folder.model("v -400 0 0; v 400 0 0; l 1 2");
    let lit = film(&mut play(&format!("{line} radius=1 focus=540 aperture=60")), 0.0, SIZE);
    for (row, pixel) in lit[540..].iter().step_by(1080).enumerate() {
        let chord = 2.0 * (30.0_f64.powi(2) - (row as f64 - 539.5).powi(2)).max(0.0).sqrt();
        assert_near(*pixel, 2.0 * chord / (PI * 900.0), 0.005);
    }

    let square = folder.model("v -200 -200 0; v 200 -200 0; v 200 200 0; v -200 200 0; f 1 2 3 4");
    let [sharp, blurred] = [0, 40]
        .map(|aperture| film(&mut play(&format!("{square} style=solid focus=540 aperture={aperture}")), 0.0, SIZE));
    assert_near(blurred.iter().sum::<f64>() / sharp.iter().sum::<f64>(), 1.0, 0.01);
    // The share of a disc of radius 20 that lies beyond a chord at half of that is 0.1955.
    let beyond =
        |column: usize| (532..548).map(|row| blurred[row * 1080 + column]).sum::<f64>() / 16.0 / sharp[540 * 1081];
    assert_near(beyond(749).midpoint(beyond(750)), 0.1955, 0.03);
    assert_eq!([beyond(715), beyond(765)].map(|share| (share * 1e3).round()), [1e3, 0.0]);
}

#[test]
fn a_pull_of_the_focus_never_pops() {
    for line in ["heart speed=0 flow=0 twinkle=0 turbulence=0", "rose style=lines speed=0 finish=beads"] {
        let at = |focus: f64| film(&mut play(&format!("{line} stars=0 aperture=25 focus={focus}")), 0.0, [480, 270]);
        let films: Vec<_> = (-8..=8).map(|step| at(f64::from(step) * 4.0)).collect();
        let steps: Vec<_> = films.array_windows().map(|[a, b]| change(a, b)).collect();
        assert!(steps.iter().all(|step| (1e-4..0.02).contains(step)), "{line}: {steps:?}");
    }
}

#[test]
fn strips_sizes_and_clear_frames_show_the_same_blur() {
    let line = "sky + deltoid aperture=30 + nebula opacity=0.3 spikes=1";
    let (frame, size) = (play(line).frame(1.0).unwrap(), Size::new(96, 9000).unwrap());
    let (mut pixels, mut seams) = (Vec::<[f32; 4]>::new(), Vec::new());
    let mut take = |strip: &[[f32; 4]]| {
        seams.push(pixels.len() / 96);
        pixels.extend(strip);
        Ok(())
    };
    Renderer::default().render_strips(&frame, size, &mut take).unwrap();
    let row = |row: usize| pixels[row * 96..][..96].iter().map(|pixel| f64::from(pixel[0])).collect::<Vec<_>>();
    assert!(seams.len() > 1);
    for &seam in &seams[1..] {
        let beside = change(&row(seam - 2), &row(seam - 1)).max(change(&row(seam), &row(seam + 1)));
        assert!(change(&row(seam - 1), &row(seam)) < 2.0 * beside);
    }

    let [small, large] = [1, 4].map(|factor| film(&mut play("heart aperture=40"), 1.0, [480 * factor, 270 * factor]));
    let blocks = |film: &[f64], side: usize| {
        let mut blocks = vec![0.0; 80 * 45];
        film.iter().enumerate().for_each(|(at, light)| {
            blocks[at / (80 * side) / side * 80 + at % (80 * side) / side] += light / (side * side) as f64
        });
        blocks
    };
    assert!(change(&blocks(&small, 6), &blocks(&large, 24)) < 0.03);

    let [clear, black] = ["transparent", "black"]
        .map(|it| draw::<[f32; 4]>(&mut play(&format!("{line} background={it}")), 1.0, [160, 90]));
    assert!(clear.iter().zip(&black).all(|(clear, black)| clear[..3] == black[..3]));
}

#[test]
fn a_soft_star_keeps_a_small_hot_core_as_it_comes_close() {
    let folder = Folder::new();
    let half_width = |z: f64, softness: f64| {
        let line = format!("{} radius=4 softness={softness}", folder.points(&[[0.0, 0.0, z]]));
        assert_near(folder.rows(&line)[0].radius, 4.0 * scale(z), 1e-3);
        let film = film(&mut play(&line), 0.0, SIZE);
        let row = &film[540 * 1080 + 540..][..540];
        assert!(row.is_sorted_by(|a, b| a + 1e-6 >= *b));
        row.iter().filter(|light| **light > row[0] / 2.0).count()
    };
    assert_eq!([half_width(-486.0, 0.0), half_width(0.0, 0.0)], [40, 4]);
    assert!(half_width(-486.0, 1.0) <= 5);
}

#[test]
fn only_bright_points_have_rays() {
    let folder = Folder::new();
    let dot = folder.points(&[[0.0; 3]]);
    let far_light = |more: &str| {
        let film = film(&mut play(&format!("{dot} radius=3 {more}")), 0.0, SIZE);
        let place = |at: usize| dvec2((at % 1080) as f64, (at / 1080) as f64) - 539.5;
        film.iter()
            .enumerate()
            .filter(|(at, light)| **light > 0.0 && place(*at).length() > 20.0)
            .map(|(at, _)| place(at))
            .collect::<Vec<_>>()
    };
    assert!(far_light("spikes=0 exposure=9").is_empty() && far_light("spikes=1 exposure=0.1").is_empty());
    let rays = far_light("spikes=1 exposure=9");
    let one = rays.iter().copied().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap().normalize();
    assert!(rays.iter().all(|place| place.dot(one).abs().min(place.perp_dot(one).abs()) < 4.0));
    assert!(rays.iter().sum::<DVec2>().length() < rays.len() as f64);
}

#[test]
fn the_glow_has_a_size_and_leaves_the_blacks_black() {
    let folder = Folder::new();
    let dot = format!("{} radius=5 glow=1", folder.points(&[[0.0; 3]]));
    let [narrow, wide] =
        [0.5, 2.0].map(|size| moments(&film(&mut play(&format!("{dot} glow_size={size}")), 0.0, SIZE), 1080));
    assert!(wide.variance.x > 3.0 * narrow.variance.x);
    assert_eq!(picture(&dot, 0.0, SIZE)[540 * 1080 + 900], [0, 0, 0, 255]);
    let heart = picture("valentine stars=0 rings=0", 0.0, [960, 540]);
    assert!([0, 959].iter().all(|&column| heart[270 * 960 + column][..3].iter().all(|level| *level < 4)));
}

#[test]
fn gold_fades_towards_red() {
    let folder = Folder::new();
    let dot = format!("{} radius=300 palette=#ffc850", folder.points(&[[0.0; 3]]));
    let hue = |more: &str| {
        let [red, green, ..] = picture(&format!("{dot} {more}"), 0.0, [16, 16])[8 * 16 + 8];
        f64::from(green) / f64::from(red)
    };
    assert_near(hue("exposure=0.03 warmth=0"), 200.0 / 255.0, 0.03);
    assert!(hue("exposure=0.03") < 0.6 && hue("exposure=1") > 0.8);
}

#[test]
fn a_plot_ignores_what_a_pen_cannot_draw() {
    let folder = Folder::new();
    let rose = "rose finish=pearls rings=3 twist=20";
    let plain = folder.paths(&format!("{rose} aperture=0"));
    assert!(!plain.is_empty());
    assert!(
        plain == folder.paths(&format!("{rose} aperture=60 focus=500 softness=1 spikes=2 glow_size=3 shutter=0.2"))
    );
    let [gassy, clear] =
        ["", "gas=0 dust=0"].map(|more| folder.rows(&format!("nebula count=500 stars=0 {more}")).len());
    assert!(gassy == clear && gassy < 2000);
}

#[test]
fn a_lens_that_cannot_work_is_refused() {
    let folder = Folder::new();
    folder.refuses("export heart focus=-700 -o a.png", 2, "in front of the eye");
    folder.refuses("export starfield count=1e8 aperture=80 -o a.png", 2, "with the blur of `aperture`");
    // The widest is drawn small, and so is bounded.
    assert!(total("starfield aperture=1e4", 0.0, SIZE) > 0.0);
}
