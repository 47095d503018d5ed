//! Strange attractors.

use starcurve::prelude::*;
use starcurve::{Library, Mark, Recipe, Size};

use crate::support::{Folder, assert_near, change, film, play, total};

/// The orbit's own coordinates, with y up.
const PLAIN: &str = "fit=false scale=1 up=y mirror=true projection=orthographic pitch=0 spin=0 stars=0 sparks=0";

fn orbit(line: &str) -> Vec<DVec3> {
    Folder::new().rows(&format!("attractor {line} {PLAIN}")).iter().map(|row| row.place().extend(row.z)).collect()
}

#[test]
fn the_lorenz_orbit_has_its_known_means() {
    let points = orbit("count=400000");
    let mean = |part: fn(&DVec3) -> f64| points.iter().map(part).sum::<f64>() / points.len() as f64;
    assert_near(mean(|point| point.z), 23.55, 0.25);
    // Over a long time z neither grows nor shrinks, so xy = βz.
    assert_near(mean(|point| point.x * point.y) / mean(|point| point.z), 8.0 / 3.0, 0.02);
}

#[test]
fn a_typed_system_is_its_rust_twin_to_the_last_bit() {
    for (named, typed) in [
        ("", "dx='s(y - x)' dy='x(r - z) - y' dz='x y - (8/3) z' s=10 r=28"),
        ("system=thomas", "dx='sin y - b x' dy='sin z - b y' dz='sin x - b z' b=0.18"),
        ("system=de-jong", "next_x='sin(1.4y) - cos(-2.3x)' next_y='sin(2.4x) - cos(-2.1y)'"),
    ] {
        assert!(orbit(&format!("{named} count=3000")) == orbit(&format!("{typed} count=3000")), "{typed}");
    }
}

#[test]
fn a_limit_cycle_is_the_circle_that_it_should_be() {
    for pace in [0.01, 1.0, 300.0] {
        let rates = ["x(100 - x² - y²)/100 - y", "y(100 - x² - y²)/100 + x"].map(|rate| format!("'{pace}({rate})'"));
        let points = orbit(&format!("dx={} dy={} count=9000", rates[0], rates[1]));
        assert!(points.iter().all(|point| (point.length() - 10.0).abs() < 1e-3), "{pace}");
    }
}

#[test]
fn a_driven_system_and_a_stiff_one_have_their_known_swings() {
    let swing = |line: &str| {
        let points = orbit(line);
        [f64::min, f64::max].map(|pick| points.iter().map(|point| point.x).fold(0.0, pick))
    };
    // A damped oscillator in resonance has the force over the damping, and van der Pol's has 2.
    for (line, expected) in [("dx=y dy='-x - 0.5y + 3cos t'", 6.0), ("dx=y dy='50(1 - x^2)y - x'", 2.0)] {
        swing(line).into_iter().for_each(|end| assert_near(end.abs(), expected, 0.02));
    }
}

#[test]
fn an_orbit_that_escapes_or_collapses_says_so() {
    let folder = Folder::new();
    for (values, says) in [
        ("rho=10", "collapses to the point ("),
        ("dx=-x dy=-y", "collapses to the point (0, 0, 0)"),
        ("dx=x^2+1 dy=1", "escapes"),
        ("dx=1 dy='sin x'", "escapes"),
        ("next_x='3.2x(1 - x)' next_y=x", "cycle of 2 points"),
        ("next_x=2x next_y=y", "escapes"),
        ("dx=y", "needs `dx`, `dy`"),
        ("dx=y dy=z dz='sin t'", "can be driven"),
        ("count=2e8", "points at most"),
    ] {
        folder.refuses(&format!("export attractor {values} -o a.png"), 2, says);
    }
    assert!(folder.notes("export attractor rho='wave(28, 5)' --size 8x8 -o a.png").contains("collapses"));
}

#[test]
fn the_light_follows_the_density() {
    for name in ["aizawa", "clifford"] {
        let [few, many] =
            ["3e5", "3e6"].map(|count| total(&format!("{name} count={count} stars=0 sparks=0"), 0.0, [320, 180]));
        assert_near(many / few, 1.1, 0.15);
    }
}

#[test]
fn sparks_flow_along_an_orbit_that_stays_put() {
    let still = "attractor spin=0 stars=0 count=40000";
    let [start, later] = [0.0, 3.0].map(|time| film(&mut play(&format!("{still} sparks=0")), time, [160, 90]));
    assert_eq!(change(&start, &later), 0.0);
    let dots = |time: f64| {
        let marks = play(&format!("{still} sparks=20")).frame(time).unwrap().marks(Size::default());
        let place =
            |(_, mark)| if let Mark::Dot(dot) = mark { dvec2(dot.x.into(), dot.y.into()) } else { unreachable!() };
        marks.into_iter().map(place).collect::<Vec<_>>()
    };
    let (before, after) = (dots(1.0), dots(1.5));
    assert!(before[40_000..] != after[40_000..] && after.len() > 40_010);
    assert!(after[40_000..].iter().all(|spark| after[..40_000].iter().any(|dot| dot.distance(*spark) < 8.0)));
}

#[test]
fn a_new_attractor_is_one_function() {
    let sprott = Sketch::new("sprott", "", |_| attractor(|DVec3 { x, y, z }| (y * z, x - y, 1.0 - x * y)));
    let mut player = Library::default().with([sprott]).play(&Recipe::new("sprott")).unwrap();
    let seconds = player.loop_seconds();
    let [start, end] = [0.0, seconds * (1.0 - 1e-8)].map(|time| film(&mut player, time, [160, 90]));
    assert!(change(&start, &end) < 0.003 && start.iter().filter(|light| **light > 0.05).count() > 1000);
}

#[test]
fn conditions_do_not_hide_a_systems_operations() {
    let pieces: String =
        (1..200).map(|k| format!(" + (x > -{k} ? sin({k}x) cos({k}y) tan({k}x y) exp({k}y y) : 0)")).collect();
    Folder::new().refuses(&format!("params attractor dx='y{pieces}' dy=-x"), 2, "2000 operations at most");
}
