//! Formulas as people post them.

use std::f64::consts::PI;

use crate::support::{Folder, assert_near, length};

const ALONE: &str = "rings=0 stars=0";

#[test]
fn a_curve_that_closes_is_drawn_whole_and_once() {
    let folder = Folder::new();
    for (curve, to) in [
        ("r='cos(7t/3)'", "3pi"),
        ("r='cos 3t'", "pi"),
        ("r='cos(2.35t)'", "40pi"),
        ("r='sqrt(cos 2t)'", "2pi"),
        ("r='e^cos(t) - 2cos(4t) + sin^5(t/12)'", "24pi"),
        ("x='(R-r)cos t + d cos((R-r)t/r)' y='(R-r)sin t - d sin((R-r)t/r)' R=5 r=3 d=5", "6pi"),
        ("x='cos 3t' y='sin 3t'", "2pi/3"),
        ("x='cos(pi t/180)' y='sin(pi t/90)'", "360"),
        ("r='cos(t/3)' from=-1", "-1 + 3pi"),
        // It closes at every moment, or only at some, or never.
        ("r='cos(t/2 + tau phase)'", "4pi"),
        ("r='cos(a t)' a='wave(3, 5)'", "2pi"),
        ("r=t", "2pi"),
        ("r='2 + cos(sqrt(2) t)'", "2pi"),
        ("x='cos(t) e^(-t/50)' y='sin(t/2)'", "2pi"),
    ] {
        let found = folder.value(&format!("formula {curve}"), "to");
        assert_eq!(found.to_string().trim_matches('"'), to, "{curve}");
    }

    let rows = folder.rows(&format!("formula r='cos(7t/3)' fit=false scale=400 count=2100 {ALONE}"));
    let radius = |index: usize| rows[index % rows.len()].place().length();
    assert_eq!((0..rows.len()).filter(|&index| radius(index) < 399.0 && radius(index + 1) >= 399.0).count(), 7);
}

#[test]
fn a_logarithm_is_fitted_to_its_body() {
    let folder = Folder::new();
    for (curve, branches) in [("y='ln t' to=5", 1), ("y='ln|t - 1.3|' to=4", 2)] {
        let paths = folder.paths(&format!("formula x=t {curve} {ALONE} --size a4"));
        let [left, right] =
            [f64::min, f64::max].map(|end| paths.iter().flatten().map(|point| point.x).reduce(end).unwrap());
        // A fitted curve's longer side is 150 mm.
        assert!(paths.len() == branches && right - left > 120.0, "{curve}: {} from {left} to {right}", paths.len());
    }
}

#[test]
fn steep_is_not_a_jump() {
    let folder = Folder::new();
    let square = format!("formula x='sign(cos t) abs(cos t)^0.08' y='sign(sin t) abs(sin t)^0.08' {ALONE}");
    let [path] = &folder.paths(&format!("{square} --size a4"))[..] else { panic!("it is in pieces") };
    assert!(path[0] == path[path.len() - 1] && (575.0..600.0).contains(&length(path)), "{}", length(path));
    let rows = folder.rows(&format!("{square} count=400"));
    assert!((0..400).all(|index| rows[index].place().distance(rows[(index + 1) % 400].place()) < 12.0));

    // Here t lands right on each jump, where the value is halfway up.
    let steps = folder.paths(&format!("formula x=t y='sign(t - 1) + sign(t - 2.5)' to=4 {ALONE}"));
    assert!(steps.len() == 3 && steps.iter().all(|step| step[0].y == step[step.len() - 1].y), "{steps:?}");
}

#[test]
fn a_jump_removes_no_dot() {
    let curve = "x='cos t + 0.1(1 + cos t)*fract(108495.3t)' y='sin t' to=420";
    for sampling in ["t", "even"] {
        assert_eq!(
            Folder::new().rows(&format!("formula {curve} {ALONE} sampling={sampling} count=200000")).len(),
            200_000
        );
    }
}

#[test]
fn a_fast_wave_fills_its_ring() {
    for waves in [2048, 4096, 50_000] {
        let rows = Folder::new().rows(&format!("formula r='2 + sin({waves}t)' {ALONE}"));
        let mut cells = [[0; 24]; 10];
        for place in rows.iter().map(|row| row.place() / 150.0) {
            assert!((0.99..3.01).contains(&place.length()), "{waves}: {place}");
            cells[((place.length() - 1.0) * 4.99) as usize][((place.to_angle() + PI) * 3.8) as usize] += 1;
        }
        assert!(cells.as_flattened().iter().all(|count| *count > rows.len() / 240 / 3), "{waves}: {cells:?}");
    }
}

#[test]
fn an_odd_root_of_a_negative_number_is_real() {
    let rows = Folder::new().rows(&format!("formula x=t y='t^(2/3)' from=-2 to=2 fit=false scale=100 {ALONE}"));
    assert_near(rows[0].place().x, -200.0, 0.01);
    assert_near(rows[0].place().y, 100.0 * 4.0_f64.cbrt(), 0.01);
}

#[test]
fn a_closed_curves_colours_meet() {
    let folder = Folder::new();
    let colors = |line: &str| -> Vec<_> {
        folder
            .rows(&format!("formula {line} palette=red,blue count=1000 {ALONE}"))
            .iter()
            .map(|row| row.color)
            .collect()
    };
    let (closed, open) = (colors("r=1"), colors("r=t"));
    assert!(closed[0] == closed[999] && closed[500][2] > 250, "{:?}", [closed[0], closed[500], closed[999]]);
    assert_eq!([open[0], open[999]], [[255, 0, 0], [0, 0, 255]]);
}
