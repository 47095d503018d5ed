//! Whole definitions, as people paste them.

use std::f64::consts::{PI, TAU};

use starcurve::prelude::DVec3;

use crate::support::{Folder, Row, assert_near, length};

/// A shape's own coordinates, times 100.
const PLAIN: &str = "fit=false rings=0 stars=0 projection=orthographic scale=100 pitch=0 spin=0";

fn points(line: &str) -> Vec<DVec3> {
    let rows = Folder::with_inputs().rows(&format!("{line} {PLAIN}"));
    rows.iter().map(|row: &Row| row.place().extend(row.z) / 100.0).collect()
}

#[test]
fn each_way_to_give_a_curve_draws_the_same_points() {
    let expected = points("deltoid count=90 flow=0");
    for line in [
        "formula curve='(2cos t + cos 2t, 2sin t - sin 2t)'",
        "formula '(2cos t + cos 2t, 2sin t - sin 2t)'",
        "'{2 Cos[s] + Cos[2 s], 2 Sin[s] - Sin[2 s]}, {s, 0, 2 Pi}'",
        "formula 'x(t) = 2cos t + cos 2t' 'y(t) = 2sin t - sin 2t'",
        "formula 'x = a cos θ + cos aθ, y = a sin θ - sin aθ, a = 5' a=2",
        "formula x='R_{s} cos t + cos(A)' y='r_s sin t - sin A' R_s=2 r_{s}=a1 a_1=2 A=2t",
        "'x = 2cos t + cos 2t, y = 2sin t - sin 2t (0 ≤ t ≤ 2π)'",
        "'t = np.linspace(0, 1); s = np.linspace(0, 2*np.pi, 9); x = 2cos s + cos(4π t); y = 2sin s - sin(4π t)'",
        "'for (let s = 0; s <= 2*PI; s += 0.1) {\n x = 2cos s + cos 2s;\n y = sin 2s - 2sin s;\n vertex(x, -y);\n}'",
        "formula curve='omega = 2\nx = 2*np.cos(t) + np.cos(omega*t)' y='2sin t - sin(ω t)'",
        r"formula '{\displaystyle {\begin{cases}x=2\cos t+\cos 2t\\y=2\sin t-\sin 2t\end{cases}}}'",
    ] {
        let found = points(&format!("{line} count=90"));
        assert!(found.len() == 90 && found.iter().zip(&expected).all(|(a, b)| a.distance(*b) < 1e-4), "{line}");
    }
}

#[test]
fn a_graph_and_a_restriction_choose_their_range() {
    let folder = Folder::new();
    for (curve, ends) in [
        ("y = sin x", [-TAU, TAU]),
        ("f(x) = x^4", [-1.0, 1.0]),
        ("y = x^2 {-0.5 < x < 2}", [-0.5, 2.0]),
        ("(t cos t, t sin t) {1 ≤ t ≤ 20}", [1.0, 20.0]),
        ("y = x^2 (-1 ≤ x ≤ 3)", [-1.0, 3.0]),
        ("plot sin(x) from x=1 to 10", [1.0, 10.0]),
        ("(t, sin t), where 0.5 <= t <= 4", [0.5, 4.0]),
        ("x = np.linspace(1, 7)\nplt.plot(x, np.sin(x), color=c)", [1.0, 7.0]),
        ("r = t < 1 ? 1 : 2", [0.0, TAU]),
    ] {
        let ends_found = ["from", "to"].map(|end| match folder.value(&format!("formula curve='{curve}'"), end) {
            serde_json::Value::String(turns) => turns.trim_end_matches("pi").parse::<f64>().unwrap() * PI,
            number => number.as_f64().unwrap(),
        });
        assert_eq!(ends_found, ends, "{curve}");
    }
    assert!(points("formula y=x^2/4").iter().all(|point| (point.y - point.x * point.x / 4.0).abs() < 1e-4));
}

#[test]
fn a_portrait_is_drawn_stroke_by_stroke() {
    let folder = Folder::with_inputs();
    let open_ended = folder.text("two-strokes.toml").replace("to = \"8pi\"", "");
    folder.write("open-ended.toml", open_ended);
    for preset in ["two-strokes.toml", "open-ended.toml"] {
        let rows = folder.rows(&format!("{preset} {PLAIN} count=400"));
        let on = |radius: f64| rows.iter().filter(|row| (row.place().length() - radius).abs() < 0.1).count();
        assert_eq!([on(150.0), on(50.0)], [300, 100]);
        let mut lengths: Vec<_> = folder.paths(&format!("{preset} rings=0")).iter().map(|path| length(path)).collect();
        lengths.sort_by(f64::total_cmp);
        assert_eq!(lengths.len(), 2);
        assert_near(lengths[1] / lengths[0], 3.0, 0.02);
    }
}

#[test]
fn a_portrait_of_200_000_characters_opens_and_reopens() {
    let coordinate = |shift: u32| {
        let stroke = |number: u32| {
            let terms: String =
                (2..=84).map(|n| format!(" + 1/{} sin({n} t + {}/7)", 3 * n * n, (n * number + shift) % 40)).collect();
            let (middle, end) = (if shift == 0 { number % 10 } else { number / 10 }, 4 * number + 3);
            format!("(1/3 sin(t + {shift}/7){terms} + {middle}) θ({end} π - t) θ(t - {end} π + 4 π)")
        };
        format!("({}) θ(sqrt(sgn(sin(t/2))))", (0..90).map(stroke).collect::<Vec<_>>().join(" + "))
    };
    let (folder, [x, y]) = (Folder::new(), [0, 11].map(coordinate));
    assert!((190_000..200_000).contains(&x.chars().count()), "{}", x.chars().count());
    folder.write("a.toml", format!("sketch = 'formula'\nx = '{x}'\ny = '{y}'\nrings = 0"));
    assert_eq!(folder.paths("a.toml").len(), 90);
    folder.run("export paths.svg -o again.svg");
    assert!(folder.read("paths.svg") == folder.read("again.svg"));
}

#[test]
fn chance_is_fixed_for_each_point_and_seed() {
    let square = "formula '(a + random, random)' count=4000";
    let [first, moved, other] =
        ["a=0", "a='wave(0, 1)' --time 2 loop=4", "a=0 seed=2"].map(|more| points(&format!("{square} {more}")));
    assert!(first.iter().zip(&moved).all(|(a, b)| (b - a).distance(DVec3::X) < 1e-4) && first != other);
    let below = first.iter().filter(|point| point.x < 0.5 && point.y < 0.5).count();
    assert!(first.len() == 4000 && (900..1100).contains(&below), "{below}");
}

#[test]
fn u_and_v_make_a_surface_that_is_covered_once() {
    for (sphere, ends) in [
        ("(cos u sin v, sin u sin v, cos v)", ["0", "1pi"]),
        ("(cos u cos v, sin u cos v, sin v)", ["-0.5pi", "0.5pi"]),
    ] {
        let line = format!("formula '{sphere}'");
        assert!(points(&format!("{line} count=900")).iter().all(|point| (point.length() - 1.0).abs() < 1e-4));
        assert_eq!(["v_from", "v_to"].map(|end| Folder::new().value(&line, end).to_string().replace('"', "")), ends);
    }
    // z is up.
    let torus = points("formula x='(2 + cos v) cos u' y='(2 + cos v) sin u' z='sin v' count=900 style=solid");
    assert!(torus.len() > 800 && torus.iter().all(|p| ((p.x.hypot(p.z) - 2.0).hypot(p.y) - 1.0).abs() < 1e-4));
}

#[test]
fn a_mistake_gets_its_cause() {
    let folder = Folder::new();
    for (line, says) in [
        ("formula x=A y=t A='B+t' B=2A", "`A` uses `B` uses `A`"),
        ("formula 'x = x + 1, y = t'", "cannot depend on itself"),
        ("formula x=t2 y=t", "`t*2` or `t^2`"),
        ("formula 'x=t; y=sum(n, n, 1, t)'", "whole numbers"),
        ("formula 'x=t; y=sum(sin(n t), n, 1, 1e9)'", "terms at most"),
        ("formula 'x=t; y=sum(sin(n t), n, 1, 9000)' count=1e6", "operations"),
        ("formula curve='a = 2'", "defines no curve"),
        ("formula '(1/2t, t)'", "two ways"),
        ("'t = np.linspace(0, 2, 500)*np.pi; x = cos t; y = sin t'", "two ends of the range"),
        ("'Plot[{Sin[x], Cos[x]}, {x, 0, 2 Pi}]'", "list of curves"),
        ("'ParametricPlot[{{Cos[t], Sin[t]}, {t, t}}, {t, 0, 2 Pi}]'", "list of curves"),
        ("'LogPlot[x^x, {x, 1, 5}]'", "Mathematica's plots"),
        ("'x = acos(t), y = sin(t), a = 2'", "`a cos` or `arccos`"),
        (r"'r = \cos^23t'", "two ways"),
        ("heart opaciti=1", "did you mean `opacity`"),
    ] {
        folder.refuses(&format!("export {line} -o a.png"), 2, says);
    }
    for far in ["density", "thickness", "q"] {
        let message = folder.command(&format!("params heart {far}=1")).output().unwrap().stderr;
        assert!(!String::from_utf8_lossy(&message).contains("did you mean"), "{far}");
    }
    assert_eq!(folder.value("superformula N1=3", "n1"), 3);
}

#[test]
fn int_as_a_call_drops_the_fraction() {
    let steps = points("'y = int(x) {-2.5 < x < 2.5}' count=200 flow=0");
    assert!(steps.len() == 200 && steps.iter().all(|point| (point.y - point.y.round()).abs() < 1e-4));
    assert_eq!(steps, points("'y = trunc(x) {-2.5 < x < 2.5}' count=200 flow=0"));
}

#[test]
fn what_would_be_drawn_as_something_else_is_refused() {
    let folder = Folder::new();
    for (line, says) in [
        ("'r = 2 + sin(3θ) cos(4φ)'", "a radius of two angles"),
        ("'t = np.linspace(0, 1); t = np.linspace(0, 9); x = cos t; y = sin t'", "`t` has a range already"),
        ("rose fov='max(300, 900 t)'", "the clock is `time` or `phase`"),
        ("rose fov='min(300, 900 bas)'", "did you mean `bass`"),
    ] {
        folder.refuses(&format!("params {line}"), 2, says);
    }
    let remedy = "'r = 2 + sin(3θ) cos(4φ), x = r sin θ cos φ, y = r sin θ sin φ, z = r cos θ' count=900";
    assert!(points(remedy).iter().any(|point| point.z.abs() > 1.0));
}

#[test]
fn a_morph_that_never_has_a_point_says_so() {
    let notes = Folder::new().notes("export formula r='sqrt(-a)' a='wave(1, 2)' --size 8x8 -o a.png");
    assert!(notes.contains("no finite point"), "{notes}");
}

#[test]
fn a_curve_that_is_one_point_has_finite_light() {
    let light = crate::support::total("formula x=1 y=1 stars=0", 0.0, [64, 36]);
    assert!(light.is_finite() && light > 0.0, "{light}");
}

#[test]
fn a_letter_that_gets_a_value_later_is_noticed() {
    let player = crate::support::play("formula curve='k = 3t; r = 2 + cos(k)'");
    let revised = player.revised(&player.recipe().clone().with("k", 3)).unwrap();
    assert!(revised.parameters().iter().any(|parameter| parameter.name() == "k"));
}

#[test]
fn a_pole_does_not_shrink_a_surface_to_a_spot() {
    let folder = Folder::new();
    for (surface, has_pole) in [("tan(x) y", true), ("1/x + 0y", true), ("1/(x^2 + y^2)", true), ("x^2 - y^2", false)] {
        let line = format!("formula 'z = {surface}' count=3000 stars=0 pitch=0 spin=0 projection=orthographic");
        let widest = folder.rows(&line).iter().map(|row| row.place().x.abs()).fold(0.0, f64::max);
        assert!(widest > 100.0, "{surface}: {widest}");
        let notes = folder.notes(&format!("export {line} --size 8x8 -o a.png --force"));
        assert_eq!(notes.contains("cut off"), has_pole, "{surface}");
    }
}
