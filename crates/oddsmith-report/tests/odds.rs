//! The views and formats of outputs, against figures worked out by hand.

use dashu_int::UBig;
use oddsmith_dice::{Odds, Unlimited, Weights};
use oddsmith_report::{Format, Look, Report, Style, View, WriteError};
use serde_json::{Value, json};

const VIEWS: [View; 4] = [View::Normal, View::AtLeast, View::AtMost, View::Summary];
const FORMATS: [Format; 5] =
    [Format::Text, Format::Markdown, Format::Csv, Format::Json, Format::Svg];

fn odds(label: &str, values: impl IntoIterator<Item = i64>, weights: Weights) -> Odds {
    Odds::new(label.to_owned(), values.into_iter().collect(), weights)
}

fn even(label: &str, sides: i64) -> Odds {
    odds(label, 1..=sides, Weights::Rounded(vec![1.0 / sides as f64; sides as usize]))
}

fn two_d2() -> Odds {
    odds("2d2", 2..=4, Weights::Exact([3u8, 6, 3].map(UBig::from).into()))
}

fn coin_sample() -> Odds {
    odds("coin", 0..=1, Weights::Sampled(vec![50, 50]))
}

/// Each value is a tenth as likely as the one before, until that underflows.
fn long_tail() -> Odds {
    odds("tail", 0..400, Weights::Rounded((0..400).map(|n| 0.9 * 0.1f64.powi(n)).collect()))
}

fn written(outputs: &[Odds], style: &Style, format: Format) -> Result<String, WriteError> {
    let report =
        Report { outputs, exact: &[], choices: None, style, budget: &Unlimited::default() };
    let mut bytes = Vec::new();
    report.write(Look { format, width: Some(60), colour: false }, &mut bytes)?;
    Ok(String::from_utf8(bytes).unwrap())
}

fn shown(outputs: &[Odds], view: View, transpose: bool, format: Format) -> String {
    written(outputs, &Style { view, transpose, ..Style::default() }, format).unwrap()
}

fn every_rendering(outputs: &[Odds], format: Format) -> impl Iterator<Item = String> {
    VIEWS.into_iter().flat_map(move |view| [false, true].map(|it| shown(outputs, view, it, format)))
}

fn parsed(output: Odds) -> Value {
    let json = shown(&[output], View::Summary, false, Format::Json);
    serde_json::from_str::<Value>(&json).unwrap()["outputs"][0].take()
}

/// The lines of a text table, without bars or alignment.
fn words(text: &str) -> Vec<String> {
    let words = |line: &str| {
        line.split_whitespace().filter(|word| word.is_ascii()).collect::<Vec<_>>().join(" ")
    };
    text.lines().map(words).collect()
}

#[test]
fn exact_odds_show_reduced_fractions_and_bars_that_end_at_the_width() {
    assert_eq!(
        shown(&[two_d2()], View::AtLeast, false, Format::Text),
        "\
2d2
mean 3.00 (3/1), standard deviation 0.707, min 2, max 4
value  at least  fraction
    2   100.00%       1/1  █████████████████████████████████
    3    75.00%       3/4  ████████████████████████▊
    4    25.00%       1/4  ████████▎
"
    );
}

#[test]
fn json_holds_every_view() {
    let output = parsed(two_d2());
    let figures = ["mean", "min", "p5", "median", "p95", "max"].map(|key| output[key].as_f64());
    assert_eq!(figures, [3.0, 2.0, 2.0, 3.0, 4.0, 4.0].map(Some));
    assert_eq!(
        output["distribution"][0],
        json!({"value": 2, "probability": 0.25, "fraction": "1/4", "at_least": 1.0,
            "at_least_fraction": "1/1", "at_most": 0.25, "at_most_fraction": "1/4"})
    );
}

#[test]
fn the_empty_die_has_null_figures_and_no_rows() {
    assert_eq!(
        parsed(even("none", 0)),
        json!({"label": "none", "mean": null, "stddev": null, "min": null, "max": null,
            "p5": null, "median": null, "p95": null, "distribution": []})
    );
}

#[test]
fn an_estimate_says_so_and_how_good_it_is() {
    for format in [Format::Text, Format::Markdown, Format::Json, Format::Svg] {
        assert!(every_rendering(&[coin_sample()], format).all(|text| text.contains("estimate")));
    }
    // Wilson's interval for 50 of 100 is 0.5 ± z / (2 √(100 + z²)).
    let text = shown(&[coin_sample()], View::Normal, false, Format::Text);
    assert!(words(&text).contains(&"1 50.00% 50 40.38% to 59.62%".to_owned()), "{text}");
    let entry = &parsed(coin_sample())["distribution"][1];
    assert_eq!(entry["count"], 50);
    assert!((entry["low"].as_f64().unwrap() - 0.403_831_5).abs() < 1e-7);
}

#[test]
fn text_folds_a_long_tail_and_csv_lists_it() {
    let lines = |view| words(&shown(&[long_tail()], view, false, Format::Text));
    assert_eq!(lines(View::Normal)[7..], ["4 0.01%", "5 to 399 each <0.01%"]);
    assert_eq!(lines(View::AtMost)[7..], ["4 to 398 each >99.99%", "399 100.00%"]);
    let csv = shown(&[long_tail()], View::Normal, false, Format::Csv);
    assert_eq!((csv.lines().count(), csv.lines().last()), (401, Some("tail,399,0.0")));
}

#[test]
fn a_die_of_many_faces_gets_more_places_instead_of_one_folded_row() {
    let text = shown(&[even("d40000", 40_000)], View::Normal, false, Format::Text);
    assert_eq!(words(&text).last().unwrap(), "40000 0.0025%");
}

#[test]
fn a_transposed_table_fills_in_values_that_an_output_lacks() {
    let outputs = [even("d2", 2), odds("ends", [0, 3], Weights::Rounded(vec![0.75, 0.25]))];
    assert_eq!(
        shown(&outputs, View::AtLeast, true, Format::Csv),
        "label,0,1,2,3\nd2,1.0,1.0,0.5,0.0\nends,1.0,0.25,0.25,0.25\n"
    );
}

#[test]
fn a_wide_transposed_table_is_cut_into_panels_that_fit() {
    let text = shown(&[even("d20", 20), long_tail()], View::Normal, true, Format::Text);
    assert!(text.lines().all(|line| line.len() <= 60), "{text}");
    assert_eq!(text.matches("5.00%").count(), 20);
    assert!(text.contains("21 to 399") && text.ends_with("each <0.01%\n"), "{text}");
}

#[test]
fn a_huge_transposed_table_is_refused() {
    let outputs: Vec<_> = (0..2000).map(|n| odds("", [n], Weights::Rounded(vec![1.0]))).collect();
    let style = Style { transpose: true, ..Style::default() };
    assert!(matches!(written(&outputs, &style, Format::Text), Err(WriteError::TooManyCells(..))));
}

#[test]
fn labels_stay_text() {
    let outputs = [even("=1+1,\"<b>|*x*\u{1b}[2J\u{9b}\u{202e}\n&\u{ffff}", 2)];
    for format in FORMATS {
        for text in every_rendering(&outputs, format) {
            assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{text}");
            match format {
                Format::Text => assert!(text.contains("<b>|*x*�[2J�� &�")),
                Format::Markdown => assert!(text.contains(r"&lt;b&gt;\|\*x\*")),
                Format::Csv => assert!(text.contains("\n\"'=1+1,\"\"<b>")),
                Format::Json => assert_eq!(parsed(outputs[0].clone())["label"], outputs[0].label),
                Format::Svg => {
                    let picture = roxmltree::Document::parse(&text).unwrap();
                    let mut texts = picture.descendants().filter_map(|node| node.text());
                    assert!(texts.any(|text| text.contains("<b>|*x*")));
                }
            }
        }
    }
}

#[test]
fn outputs_are_compared_as_bars_over_few_values_and_as_lines_over_many() {
    for (sides, shape, count) in [(3, "rect", 3), (6, "polyline", 1)] {
        let svg = shown(&[even("a", 2), even("b", sides)], View::Normal, false, Format::Svg);
        let in_second_colour = svg.lines().filter(|line| line.contains("#d55e00"));
        let drawn = in_second_colour.filter(|line| line.starts_with(&format!("<{shape}")));
        assert_eq!(drawn.count(), count + 1, "with one more in the legend");
    }
}

#[test]
fn awkward_outputs_render_without_a_non_number() {
    let halves = || Weights::Rounded(vec![0.5; 2]);
    let awkward = [
        odds("far apart", [i64::MIN, i64::MAX], halves()),
        odds("far away", [i64::MAX - 1, i64::MAX], halves()),
        odds("once", [7], Weights::Sampled(vec![1])),
        odds("never", [], Weights::Sampled(Vec::new())),
        odds("nothing", [], Weights::Exact(Vec::new())),
        even("constant", 1),
    ];
    for outputs in awkward.chunks(1).chain([&awkward[..], &[]]) {
        for text in FORMATS.into_iter().flat_map(|format| every_rendering(outputs, format)) {
            assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
        }
    }
}

#[test]
fn pictures_stay_small_however_many_outcomes_or_outputs() {
    let many: Vec<Odds> = (0..900).map(|n| even(&format!("pool {n}"), 1 + n % 40)).collect();
    for (outputs, most_bytes) in [(&[even("d1000000", 1_000_000)][..], 100_000), (&many, 500_000)] {
        let svg = shown(outputs, View::Normal, false, Format::Svg);
        assert!(svg.len() < most_bytes && roxmltree::Document::parse(&svg).is_ok());
    }
}
