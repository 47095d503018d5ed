use std::f64::consts::{E, PI, TAU};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::tree::Unary;
use super::*;
use crate::error::Error;
use crate::limits::{FORMULA_DEPTH, FORMULA_LENGTH};

const MOMENT: Moment = Moment { time: 3.0, phase: 0.25, beat: 6.0, sound: [0.125, 0.25, 0.5, 0.75, 1.0] };

fn parse(text: &str) -> Formula {
    Formula::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

fn refusal(text: &str) -> String {
    match Formula::parse(text) {
        Err(Error::Usage(message)) => message,
        other => panic!("`{text}` gave {other:?}"),
    }
}

/// Checks each spelling against its twin, with a = 2 and b = 3.
fn assert_twins(twins: &[(&[&str], Unary)]) {
    for (spellings, twin) in twins {
        for text in *spellings {
            let function = parse(text).bind(&MOMENT, 't', &[('a', 2.0), ('b', 3.0)]);
            for t in [-2.3, -0.4, 0.7, 1.0, 5.1] {
                let (found, wanted) = (function.at(t), twin(t));
                assert!((found - wanted).abs() <= 1e-12 * wanted.abs().max(1.0), "`{text}` at {t}: {found} ≠ {wanted}");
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
    let letters =
        [("b sint + aAb", "btaA"), (r"theta + θ\theta ω", "θω"), ("e pi time", ""), ("NaN", "Na"), ("inf", "inf")];
    for (text, letters) in letters {
        assert_eq!(String::from_iter(parse(text).letters()), letters, "{text}");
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
fn binding_works_out_what_is_constant() {
    let function = parse("a sin(time) + wave(1, a)").bind(&MOMENT, 't', &[('a', 2.0)]);
    assert!(matches!(function.0, Node::Number(_)));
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
        ("t2", 1, "`t*2` or `t^2`"),
        ("sin^-1(t)", 3, "`arcsin(t)` or `1/sin(t)`"),
        ("cos⁻¹t", 3, "`arccos(t)`"),
        ("0,5", 1, "`0.5`"),
        ("sin(1,500t)", 5, "`1.500` or `1500`"),
        ("2sine(t)", 1, "did you mean `sin`"),
        ("Sin(t)", 0, "did you mean `sin`"),
        ("cosine(t)", 0, "did you mean `cos`"),
        ("π + cso(t)", 4, "did you mean `cos`"),
        ("Math.random()", 0, "no function `random`"),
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
        (r"\sqrt[3]{t}", 0, "as a power"),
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
    let message = refusal(&format!("{0}?{0}", "θ + ".repeat(100)));
    let [_, shown, caret] = message.lines().collect::<Vec<_>>()[..] else { panic!("{message}") };
    assert!(shown.chars().count() <= 80);
    assert_eq!(shown.chars().nth(caret.len() - 1), Some('?'));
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
    let sawtooth = parse(&terms.join(" + ")).bind(&MOMENT, 't', &[]);
    assert!((sawtooth.at(1.0) - (PI - 1.0) / 2.0).abs() < 0.01);
    assert_eq!(parse(&"+t".repeat(FORMULA_LENGTH / 2)).bind(&MOMENT, 't', &[]).at(2.0), FORMULA_LENGTH as f64);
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
        wave( pulse bass Math. \ \frac \left( \right) \operatorname{";
    let pieces: Vec<_> = pieces.split_whitespace().chain([" "; 4]).map(String::from).collect();
    let piece = prop_oneof![30 => prop::sample::select(pieces), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_has_a_value_or_a_place(text in soup()) {
        match Formula::parse(&text) {
            Ok(formula) => {
                let (value, bound) = (formula.value(&MOMENT), formula.bind(&MOMENT, 't', &[]).at(f64::NAN));
                prop_assert!(value == bound || (value.is_nan() && bound.is_nan()));
            }
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 3),
        }
    }
}
