use std::f64::consts::{E, PI, TAU};

use glam::DVec3;
use proptest::prelude::*;

use super::tree::Unary;
use super::*;
use crate::error::Error;
use crate::limits::{FORMULA_DEPTH, FORMULA_LENGTH};

const MOMENT: Moment = Moment {
    time: 3.0,
    phase: 0.25,
    beat: 6.0,
    key_time: 3.0,
    beat_seconds: 0.5,
    sound: [0.125, 0.25, 0.5, 0.75, 1.0],
};

fn parse(text: &str) -> Formula {
    Formula::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

fn refusal(text: &str) -> String {
    match Formula::parse(text) {
        Err(Error::Usage(message)) => message,
        other => panic!("`{text}` gave {other:?}"),
    }
}

/// A definition's last equation as a function of t, with a = 2 and b = 3.
fn function(formula: &Formula) -> Function {
    let numbers = [("t", Binding::Variable(0)), ("a", Binding::Number(2.0)), ("b", Binding::Number(3.0))];
    let helpers = formula.equations.iter().map(|equation| (equation.name.clone(), Binding::Equation(equation.clone())));
    let bindings = numbers.into_iter().map(|(name, binding)| (name.to_owned(), binding)).chain(helpers).collect();
    Function::new(formula.equations.last().unwrap(), &bindings, &MOMENT, 1).unwrap()
}

fn at(function: &Function, t: f64) -> f64 {
    function.at(DVec3::X * t).x
}

/// Checks each spelling against its twin, one point at a time and all at once.
fn assert_twins(twins: &[(&[&str], Unary)]) {
    for (spellings, twin) in twins {
        for text in *spellings {
            let (function, places) = (function(&parse(text)), [-2.3, -0.4, 0.7, 1.0, 5.1]);
            for (t, together) in places.into_iter().zip(function.along(&places, 0)) {
                for (found, wanted) in [at(&function, t), together.x].map(|found| (found, twin(t))) {
                    let is_near = (found - wanted).abs() <= 1e-12 * wanted.abs().max(1.0);
                    assert!(is_near || (found.is_nan() && wanted.is_nan()), "`{text}` at {t}: {found} ≠ {wanted}");
                }
            }
        }
    }
}

/// The values through one loop of four beats, both ends included.
fn one_loop(text: &str, steps: u32) -> Vec<f64> {
    let formula = parse(text);
    let phases = (0..=steps).map(|step| f64::from(step) / f64::from(steps));
    phases.map(|phase| formula.value(&Moment { phase, beat: 4.0 * phase, ..MOMENT })).collect()
}

fn largest_step(values: &[f64]) -> f64 {
    values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max)
}

#[test]
fn pasted_formulas_match_their_twins() {
    assert_twins(&[
        (&["2t", "2 t", "2·t", "2×t", "at", "t+t;", r"2\cdot t", "t÷½"], |t| 2.0 * t),
        (&["3 cos(t) sin(t)", "3 cos t sin t", "3costsint", "3 cos t * sin t"], |t| 3.0 * t.cos() * t.sin()),
        (&["t^2", "t**2", "t²", "t^{2}", "pow(t, 2)", "--t^2"], |t| t * t),
        (&["-t^2", "−t²", "-t**2"], |t| -(t * t)),
        (&["sin^2(t)", "sin(t)^2", "sin²t", "sin^2t", r"\sin^{2}\left(t\right)"], |t| t.sin().powi(2)),
        (&["Math.pow(Math.sin(t), 3)", "sin^b t"], |t| t.sin().powi(3)),
        (&["2Math.cos(t) - Math.cos(2t);", r"2\cos t-\cos2t"], |t| 2.0 * t.cos() - (2.0 * t).cos()),
        (&["e^cos(t) − 2 cos 4t − sin⁵(t/12)"], |t| {
            t.cos().exp() - 2.0 * (4.0 * t).cos() - (t / 12.0).sin().powi(5)
        }),
        (&["½ cos at + ⅓ sin bt"], |t| (2.0 * t).cos() / 2.0 + (3.0 * t).sin() / 3.0),
        (&["|t|", "abs t", "√(t²)", r"\left|t\right|", r"\operatorname{abs}(t)", r"\sqrt{t^2}"], f64::abs),
        (&["||t| - 1|", "|1 - |t||"], |t| (t.abs() - 1.0).abs()),
        (&["|2|t|-1|", "|2|t| - 1|", "|1 - 2|t||"], |t| (2.0 * t.abs() - 1.0).abs()),
        (&["t^(2/3)", "cbrt(t²)", "pow(t, 4/6)"], |t| t.cbrt().powi(2)),
        (&["t^(-1/3)", "1/t^(1/3)"], |t| t.cbrt().recip()),
        (&["|t||cos t|", "|t cos|t||", "|(t|cos t|)|"], |t| (t * t.cos()).abs()),
        (&["pit", "πt", "Math.PI*t", "tau t/2", r"\frac{\tau}{2}t"], |t| PI * t),
        (&["2e^t", "2 exp t", "2Math.E**t"], |t| 2.0 * t.exp()),
        (&["e^-t^2", "1/e^(t²)"], |t| (-t * t).exp()),
        (&["a(t+1)", "[t+1]{a}"], |t| 2.0 * (t + 1.0)),
        (&["ab cos(t)", "abcos(t)", "ab(cos t)"], |t| 6.0 * t.cos()),
        (&["cos t (1 - cos t)"], |t| t.cos() * (1.0 - t.cos())),
        (&["sin t / cos t", "1/cot t", "sec t / csc t"], f64::tan),
        (&["t - 1 - 2 + t/2/4*3"], |t| t - 3.0 + t / 8.0 * 3.0),
        (&["t % 2"], |t| t % 2.0),
        (&["mod(t, 2)", "2 fract(t/2)"], |t| t.rem_euclid(2.0)),
        (&["clamp(t, 0, 1)", "min(max(t, 0), 1, 2)"], |t| t.clamp(0.0, 1.0)),
        (&["mix(a, b, t)", "lerp(2, 3, t)"], |t| 2.0 + t),
        (&["atan2(t, 1)", "arctan t", "asin(t/hypot(t, 1))"], f64::atan),
        (&["sign t", "2 step(0, t) - 1"], f64::signum),
    ]);
}

#[test]
fn other_dialects_match_their_twins() {
    assert_twins(&[
        (&["np.sin(2*t)", "math.sin(2.*t)", "Sin[2 t]", "numpy.sin(t+t)", r"\mathrm{sin} (2t)"], |t| (2.0 * t).sin()),
        (&["np.power(t, 2)", "Power[t, 2]", "t.^2", "Abs[t]^2", "fabs(t t)", r"{t^3 \over t}"], |t| t * t),
        (&[r"\sqrt[3]{t}", "∛t", "CubeRoot[t]", r"{\displaystyle {\sqrt[{3}]{t}}}"], f64::cbrt),
        (&["np.arctan2(t, 2)", "atan(t, 2)", "ArcTan[2, t]"], |t| t.atan2(2.0)),
        (&["math.log(t, 2)", "Log[2, t]", r"\log_{2} t", r"\log_2\left(t\right)"], f64::log2),
        (&["sin(t + 30°)", r"\sin(t+30^{\circ})", "Sin[t + 30 Degree]", "sin(t + radians(30))"], |t| {
            (t + PI / 6.0).sin()
        }),
        (&[r"\lfloor t\rfloor", r"\left\lfloor t\right\rfloor", "Floor[t]"], f64::floor),
        (&["17/2 sin(3/2 - 4 t)", "-17/2 sin(4 t - 3/2)"], |t| 8.5 * (1.5 - 4.0 * t).sin()),
        (&["Asin(t) / A + 0", "A"], |_| f64::NAN),
    ]);
}

#[test]
fn conditions_choose_and_restrict() {
    assert_twins(&[
        (
            &["t < 0 ? -t : t", "-t if t < 0 else t", "np.where(t >= 0, t, -t)", "If[t > 0, t, -t]", "{t < 0: -t, t}"],
            f64::abs,
        ),
        (&[r"\left\{t\le-1:a,t=1:b,t>0:0,7\right\}", "t <= -1 ? a : t == 1 ? b : t > 0 ? 0 : 7"], |t| match t {
            ..=-1.0 => 2.0,
            1.0 => 3.0,
            0.0.. => 0.0,
            _ => 7.0,
        }),
        (&["t/2 {0 < t ≤ 1}", r"\frac{t}{2}\left\{t>0\right\}\left\{t<2\right\}"], |t| {
            if t > 0.0 && t <= 1.0 { t / 2.0 } else { f64::NAN }
        }),
        (&["t < -1 || t > 2", "t < -1 or t > 2", "1 - (t > -1 && t < 2)", "1 - ((t > -1) & (t < 2))"], |t| {
            f64::from(!(-1.0..2.0).contains(&t))
        }),
        // What a step turns off need have no value.
        (&["sqrt(t) θ(t)", "UnitStep[t] Sqrt[t]", "(t > 0) * sqrt(t)"], |t| t.max(0.0).sqrt()),
        (&["θ(sqrt(t)) t"], |t| if t < 0.0 { f64::NAN } else { t }),
        // A term from a piece that was passed over must be worked out again.
        (&["(t > 9 ? cos t : 0) + cos t"], f64::cos),
    ]);
}

#[test]
fn sums_have_whole_bounds() {
    let spellings = [
        r"\sum_{n=1}^{3}\frac{\sin nt}{n}",
        r"\sum _{k=1}^{b} sin(k t)/k",
        "sum(sin(n t)/n, n, 1, 3)",
        "Sum[Sin[j t]/j, {j, 1, 3}]",
        "sum(np.sin(i*t)/i for i in range(1, 4))",
        "sum([sin((i+1)t)/(i+1) for i in range(3)])",
    ];
    assert_twins(&[(&spellings, |t| t.sin() + (2.0 * t).sin() / 2.0 + (3.0 * t).sin() / 3.0)]);
    assert_eq!(parse("prod(n, n, 1, 5) + sum(n, n, 1, 0)").value(&MOMENT), 120.0);
    assert!(["sum(n, n, 1, 2.5)", "sum(n, n, 1, 1e15)"].iter().all(|text| parse(text).value(&MOMENT).is_nan()));
}

#[test]
fn a_new_word_gives_way_to_letters_that_have_values() {
    let names = |text: &str, given: &str| {
        let formula = Arc::new(parse(text)).among(&|name| given.contains(name)).unwrap();
        formula.names().collect::<Vec<_>>().join(" ")
    };
    assert_eq!([names("beta", ""), names("beta", "ab")], ["beta", "b t a"]);
    assert_eq!([names("θ(t)", ""), names("θ(t)", "θ"), names("θ(1 + θ)", "")], ["t", "θ t", "θ"]);
    assert_eq!([names("fabs(t)", ""), names("fabs(t)", "f")], ["t", "f t"]);
    assert_eq!(
        [names("random", "ran"), names("random", "random"), names("sum t", "sum")],
        ["", "r a n d o m", "s u m t"]
    );
}

#[test]
fn a_definition_is_cut_into_its_equations() {
    let circles = [
        "(cos t, sin t)",
        "cos t, sin t",
        "{Cos[t], Sin[t]}",
        r"\langle \cos t,\sin t\rangle .",
        "p = 0.5f * vec2(2cos t, 2sin t);",
        "c(s) = cos s  q = pi/2\n(c(t), c(t - q))",
        "amp, k = 2, 1\nw = amp/2 # half\n(w cos kt, w sin kt)",
        "def circle(t):\n    return np.cos(t), np.sin(t)",
        "ParametricPlot[{Cos[t], Sin[t]}, {t, 0, 2 Pi}, Axes -> False]",
        "(cos t, sin t), 0 ≤ t ≤ 2π",
    ];
    for text in circles {
        let definition = Formula::parse_definition(text).unwrap_or_else(|error| panic!("{error}"));
        let point = function(&definition).at(DVec3::X * 0.7);
        assert!(point.distance(DVec3::new(0.7_f64.cos(), 0.7_f64.sin(), 0.0)) < 1e-12, "{text}: {point}");
    }
    for range in ["1 <= t < 5", "t = 1..5", "t ∈ [1, 5)", "for t from 1 to 5", "t = np.linspace(1, 5, 99)", "{t, 1, 5}"]
    {
        let Formula { equations, domains, .. } =
            Formula::parse_definition(&format!("x = t, y(t) = t^2, {range}")).unwrap();
        let ends = domains[0].ends.each_ref().map(|end| Function::new(end, &Bindings::new(), &MOMENT, 0).unwrap());
        assert_eq!(
            (equations.len(), &*domains[0].variable, ends.map(|end| at(&end, 0.0))),
            (2, "t", [1.0, 5.0]),
            "{range}"
        );
    }
    for (text, advice) in [
        ("x = 1/2t, y = t", "two ways"),
        ("(0,5 cos t, sin t)", "no comma"),
        ("x = 0,5 t; y = t", "no comma"),
        ("x + y = 1", "cannot be drawn"),
        ("x = t; x = 2", "has a value already"),
        ("(t, t, t, t)", "two coordinates or three"),
        ("f(a, b) = a; y = f(x)", "takes 2 values"),
    ] {
        assert!(Formula::parse_definition(text).unwrap_err().to_string().contains(advice), "{text}");
    }
}

#[test]
fn numbers_and_clocks_have_their_values() {
    let values = [
        ("1e6", 1e6),
        ("1e-3", 1e-3),
        (" 1e−3 ", 1e-3),
        (".5", 0.5),
        ("-1_000_000", -1e6),
        ("2e", 2.0 * E),
        ("24pi", 24.0 * PI),
        ("TWO_PI", TAU),
        ("2^3^2", 512.0),
        ("2⁻¹", 0.5),
        ("√4/2", 1.0),
        ("log(e) + log2 8 + log10(100) + cbrt(-8)", 4.0),
        ("floor(-1.5) + ceil(1.2) + round(2.6) + sign(0)", 3.0),
        ("smoothstep(0, 4, 1)", 0.15625),
        ("max(0,5)", 5.0),
        ("time + beat + phase", 9.25),
        ("200 + 1500 bass", 575.0),
        ("8 level + 20 mid + 400 treble + 4000 onset", 4311.0),
    ];
    for (text, value) in values {
        assert_eq!(parse(text).value(&MOMENT), value, "{text}");
    }
    for text in ["2a", "(-4)^(1/2)", "(-4)^(3/4)", "(-4)^pi"] {
        assert!(parse(text).value(&MOMENT).is_nan(), "{text}");
    }
}

#[test]
fn letters_come_in_order_of_first_use() {
    let letters = [
        ("b sint + aAb", "b t a A"),
        (r"theta + θ\theta ω", "θ ω"),
        ("e pi time", ""),
        ("NaN", "N a"),
        ("inf", "i n f"),
        (r"a1 + a_1 + a_{1} a₁ + R_{s} r_s \omega_0 theta2", "a1 R_s r_s ω0 θ2"),
    ];
    for (text, letters) in letters {
        assert_eq!(parse(text).names().collect::<Vec<_>>().join(" "), letters, "{text}");
    }
}

#[test]
fn a_formula_knows_what_moves_it() {
    let uses = [
        (&["2", "a sin t"][..], [false, false, false]),
        (&["phase", "wave(0, 1)", "noise(0, 1)"], [true, false, false]),
        (&["time", "beat", "pulse", "pulse(1, 2)"], [true, true, false]),
        (&["level", "onset"], [true, false, true]),
    ];
    for (texts, wanted) in uses {
        for formula in texts.iter().copied().map(parse) {
            assert_eq!([formula.is_animated(), formula.uses_seconds(), formula.uses_sound()], wanted, "{formula:?}");
        }
    }
}

#[test]
fn nothing_is_worked_out_twice_or_in_vain() {
    let cost = |text: &str| function(&parse(text)).cost;
    assert_eq!(cost("a sin(time) + wave(1, a)"), 0);
    assert_eq!(cost("sin(a t) + sin(2t)^2"), 4);
    let stroke = |number: u32| {
        format!(
            "({}) θ(t - {number})",
            ["sin(3 t + 1)", "cos t"].map(|term| format!("sum({term} n, n, 1, 99)")).join("+")
        )
    };
    assert!(cost(&(0..20).map(stroke).collect::<Vec<_>>().join("+")) < 2 * cost(&stroke(0)));
}

#[test]
fn mistakes_are_pointed_at() {
    let mistakes = [
        ("", 0, "empty"),
        ("1/2t", 3, "`(1/2)t` or `1/(2t)`"),
        ("e^-2t", 4, "`(e^-2)t` or `e^(-2t)`"),
        ("√2t", 2, "`(√2)t` or `√(2t)`"),
        ("sin t/2", 5, "`(sin t)/2` or `sin(t/2)`"),
        ("cos 2(t+1)", 5, "`(cos 2)(t+1)` or `cos(2(t+1))`"),
        ("2 3", 2, "`2*3`"),
        ("t 2", 2, "`t*2` or `t^2`"),
        ("a/2 t", 4, "`(a/2) t` or `a/(2 t)`"),
        ("t < 1 ? 2", 9, "needs a `:`"),
        ("sin^-1(t)", 3, "`arcsin(t)` or `1/sin(t)`"),
        ("cos⁻¹t", 3, "`arccos(t)`"),
        ("0,5", 1, "`0.5`"),
        ("sin(1,500t)", 5, "`1.500` or `1500`"),
        ("2sine(t)", 1, "did you mean `sin`"),
        ("cosine(t)", 0, "did you mean `cos`"),
        ("π + cso(t)", 4, "did you mean `cos`"),
        ("Math.imul(t)", 0, "no function `imul`"),
        ("2(t + 1", 1, "never closed"),
        ("(t]", 2, "expected `)`"),
        ("t)", 1, "closes nothing"),
        ("t +\n* 2", 4, "missing before `*`"),
        ("t + sin", 7, "missing at the end"),
        ("1 + wave(1)", 4, "2 to 3 values"),
        ("sin(t, 2)", 0, "one value"),
        ("1.2.3", 0, "not a number"),
        ("1e999", 0, "too large"),
        ("y = t", 2, "after the `=`"),
        ("t; 2", 1, "`;` means nothing"),
    ];
    for (text, column, advice) in mistakes {
        let message = refusal(text);
        let place = format!("\n  {}\n  {}^", text.replace('\n', " "), " ".repeat(column));
        assert!(message.contains(advice) && message.ends_with(&place), "{message}");
    }
}

#[test]
fn a_long_formula_is_shown_around_its_mistake() {
    let message = refusal(&format!("{0}@{0}", "θ + ".repeat(100)));
    let [_, shown, caret] = message.lines().collect::<Vec<_>>()[..] else { panic!("{message}") };
    assert!(shown.chars().count() <= 80);
    assert_eq!(shown.chars().nth(caret.len() - 1), Some('@'));
}

#[test]
fn depth_and_length_are_limited() {
    for (open, close) in
        [("(", ")"), ("sin(", ")"), ("sin ", ""), ("t^", ""), ("√", ""), ("|", "|"), (r"\frac{", "}{2}")]
    {
        let nest = |depth| format!("{}t{}", open.repeat(depth), close.repeat(depth));
        parse(&nest(FORMULA_DEPTH));
        assert!(refusal(&nest(FORMULA_DEPTH + 1)).contains("nest at most"), "{open}");
    }
    assert!(refusal(&"t^2".repeat(5000)).contains("nest at most"));
    parse(&"θ".repeat(FORMULA_LENGTH));
    assert!(refusal(&"0".repeat(FORMULA_LENGTH + 1)).contains("at most"));
}

#[test]
fn a_long_sum_is_not_deep() {
    let terms: Vec<_> = (1..=500).map(|n| format!("sin({n}t)/{n}")).collect();
    let sawtooth = function(&parse(&terms.join(" + ")));
    assert!((at(&sawtooth, 1.0) - (PI - 1.0) / 2.0).abs() < 0.01);
    assert_eq!(at(&function(&parse(&"+t".repeat(FORMULA_LENGTH / 2))), 2.0), FORMULA_LENGTH as f64);
}

#[test]
fn a_wave_goes_there_and_back() {
    assert_eq!(one_loop("wave(200, 400)", 2), [200.0, 400.0, 200.0]);
    assert_eq!(one_loop("wave(0.1, 0.7, 2)", 4), [0.1, 0.7, 0.1, 0.7, 0.1]);
}

#[test]
fn a_pulse_peaks_on_the_beat_without_a_jump() {
    assert_eq!(one_loop("pulse(0.1, 0.7, 2)", 8), [0.7; 9]);
    let values = one_loop("pulse", 4000);
    assert_eq!(values, one_loop("pulse(0, 1, 1)", 4000));
    assert!(values[..950].is_sorted_by(|a, b| a > b) && values[950] < 1e-3);
    assert!(largest_step(&values) < 0.06);
}

#[test]
fn noise_wanders_smoothly_over_most_of_its_range() {
    let mut spans = Vec::new();
    for seed in 0..40 {
        let values = one_loop(&format!("noise(10, 20, 3, {seed})"), 1000);
        let (low, high) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), &x| (low.min(x), high.max(x)));
        let crests = values.windows(3).filter(|near| near[0] < near[1] && near[1] > near[2]).count();
        assert!(10.0 <= low && high <= 20.0, "seed {seed}: {low} to {high}");
        assert!((1..=5).contains(&crests), "seed {seed}: {crests} crests");
        assert!((values[0] - values[1000]).abs() < 1e-9 && largest_step(&values) < 0.3, "seed {seed}");
        spans.push(high - low);
    }
    spans.sort_by(f64::total_cmp);
    assert!(spans[0] > 5.0 && spans[20] > 8.0, "{spans:?}");
    for text in ["noise(0, 1, 0/0)", "noise(0, 1, 1e300)", "noise(0, 1, 3, -1/0)"] {
        assert!(parse(text).value(&MOMENT).is_nan());
    }
}

/// Random characters seldom get past the first token, so most of the text is pieces of the language.
fn soup() -> impl Strategy<Value = String> {
    let pieces = r"t t a θ e pi 2 2 .5 1e300 + - * / % ^ ** ² ⁻¹ √ ( ( ) ) [ ] { } | , ; sin cos( max( clamp( noise(
        wave( pulse bass Math. \ \frac \left( \right) \operatorname{ = = x y f(t) < ≤ ? : _ _{ ° sum( \sum_{n=1}^ θ( random .. if
        else for in range( linspace( and || \sqrt[ \over \begin{ \text{ & \\ # /* */ Plot[ -> vec2 {\big";
    let pieces: Vec<_> = pieces.split_whitespace().chain([" ", " ", " ", " ", "\n"]).map(String::from).collect();
    let piece = prop_oneof![30 => prop::sample::select(pieces), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::seeded(20_000))]

    #[test]
    fn any_text_has_a_value_or_a_place(text in soup()) {
        if let Err(error) = Formula::parse_definition(&text) {
            prop_assert_eq!(error.to_string().lines().count(), 3);
        }
        match Formula::parse(&text) {
            // Worked out as a constant or by its steps, it has the same bits.
            Ok(formula) => {
                let bindings = formula.names().map(|name| (name.to_owned(), Binding::Variable(0))).collect();
                let function = Function::new(&formula.equations[0], &bindings, &MOMENT, 0).ok().filter(|it| !it.is_random());
                let value = formula.value_with(&MOMENT, 0.7);
                for found in function.iter().flat_map(|function| [at(function, 0.7), function.along(&[0.7, -3.0], 0)[0].x]) {
                    prop_assert!(value == found || (value.is_nan() && found.is_nan()), "{value} and {found}");
                }
            }
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 3),
        }
    }
}
