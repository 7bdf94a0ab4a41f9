//! Names and records in each view and format.

use oddsmith_dice::{Budget, Meter, Name, Odds, Outcome, Stop, Unlimited, Weights};
use oddsmith_report::{Format, Report, Style, View, WriteError};
use serde_json::{Value, json};

const VIEWS: [View; 4] = [View::Normal, View::AtLeast, View::AtMost, View::Summary];

fn output(outcomes: Vec<Outcome>, ways: &[u64]) -> Odds {
    let all: u64 = ways.iter().sum();
    let chances = ways.iter().map(|ways| *ways as f64 / all as f64);
    let weights = Weights::Rounded(chances.collect());
    Odds::of_outcomes("game".to_owned(), outcomes, &weights, &Meter::new(&Unlimited::default()))
        .unwrap()
}

fn name(rank: usize, text: &str) -> Outcome {
    Outcome::Name(Name::new(rank, text))
}

fn pair(hits: i64, banes: i64) -> Outcome {
    let field = |rank, text, value| (Name::new(rank, text), Outcome::Number(value));
    Outcome::Record(vec![field(0, "hits", hits), field(1, "banes", banes)])
}

fn pairs() -> Odds {
    output(vec![pair(0, 0), pair(0, 1), pair(2, 1)], &[1, 2, 5])
}

fn names() -> Odds {
    output(vec![Outcome::Number(3), name(1, "lose"), name(0, "win")], &[1, 1, 2])
}

fn shown(outputs: &[Odds], view: View, transpose: bool, format: Format) -> String {
    let style = &Style { view, transpose, ..Style::default() };
    let report =
        Report { outputs, exact: &[], choices: None, style, budget: &Unlimited::default() };
    let mut bytes = Vec::new();
    report.write(format.into(), &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The words of each line, without the bars.
fn lines(text: &str) -> Vec<String> {
    let words =
        |line: &str| Vec::from_iter(line.split_whitespace().filter(|it| it.is_ascii())).join(" ");
    text.lines().map(words).collect()
}

#[test]
fn names_are_listed_in_their_order_without_a_mean() {
    let table = lines(&shown(&[names()], View::AtLeast, false, Format::Text));
    assert_eq!(table[1], r#"Each adds up the outcomes after it too: at least "win" includes "3"."#);
    assert_eq!(table[2..], ["value at least", "win 100.00%", "lose 50.00%", "3 25.00%"]);
    for (transpose, format) in [(true, Format::Text), (false, Format::Svg), (true, Format::Svg)] {
        let shown = shown(&[names(), names()], View::AtMost, transpose, format);
        assert!(shown.contains("adds up the outcomes before it too: at most "), "{shown}");
    }
    assert!(
        shown(&[names()], View::Summary, false, Format::Text).contains(r#""win", with 50.00%"#)
    );
}

#[test]
fn two_fields_are_a_grid_with_margins_in_each_view() {
    let grid = |view| lines(&shown(&[pairs()], view, false, Format::Text))[3..6].to_vec();
    assert_eq!(
        grid(View::Normal),
        ["0 12.50% 25.00% 37.50%", "2 62.50% 62.50%", "any 12.50% 87.50% 100.00%"]
    );
    assert_eq!(
        grid(View::AtLeast),
        ["0 100.00% 87.50% 100.00%", "2 62.50% 62.50% 62.50%", "any 100.00% 87.50% 100.00%"]
    );
    assert_eq!(
        grid(View::AtMost),
        ["0 12.50% 37.50% 37.50%", "2 12.50% 100.00% 100.00%", "any 12.50% 100.00% 100.00%"]
    );
}

#[test]
fn a_rare_tail_is_one_row_of_the_grid() {
    let ways = Vec::from_iter((0..10).map(|hits| if hits < 2 { 1_000_000 } else { 1 }));
    let long = output((0..10).map(|hits| pair(hits, 0)).collect(), &ways);
    assert_eq!(
        lines(&shown(&[long], View::Normal, false, Format::Text))[5],
        "2 to 9 <0.01% <0.01%"
    );
}

#[test]
fn a_transposed_table_has_the_outcomes_of_all_outputs() {
    let table = shown(&[names(), pairs()], View::AtMost, true, Format::Csv);
    assert_eq!(
        table,
        "label,win,lose,0,1,2,3\n\
         game,0.5,0.75,0.75,0.75,0.75,1.0\n\
         game: hits,0.0,0.0,0.375,0.375,1.0,1.0\n\
         game: banes,0.0,0.0,0.125,1.0,1.0,1.0\n"
    );
}

#[test]
fn csv_has_a_column_for_each_field() {
    let sheet = shown(&[pairs()], View::Normal, false, Format::Csv);
    let rows = Vec::from_iter(sheet.lines());
    assert_eq!(rows[0], "label,value,probability,value.hits,value.banes");
    assert_eq!(rows[3..5], [r#"game,"(hits: 2, banes: 1)",0.625,2,1"#, "game: hits,0,0.375,,"]);
}

#[test]
fn json_has_strings_objects_and_fields() {
    let document =
        shown(&[names(), pairs().with_cut(Some(0.25))], View::Normal, false, Format::Json);
    let document: Value = serde_json::from_str(&document).unwrap();
    let [names, pairs] = &document["outputs"].as_array().unwrap()[..] else { panic!() };
    assert_eq!(names["distribution"][0]["value"], "win");
    assert!(names["mean"].is_null() && names["max"].is_null());
    assert!(names.get("cut").is_none() && names.get("fields").is_none());
    assert_eq!(pairs["distribution"][0]["value"], json!({"hits": 0, "banes": 0}));
    assert_eq!((&pairs["cut"], &pairs["fields"][0]["label"]), (&json!(0.25), &json!("hits")));
    assert_eq!(pairs["fields"][0]["mean"], 1.25);
}

#[test]
fn a_name_stays_text_in_every_format() {
    let hostile = || name(0, "=<b>\x1b[2J|");
    let record =
        Outcome::Record(vec![(Name::new(0, "a"), hostile()), (Name::new(1, "b"), hostile())]);
    let outputs = [output(vec![hostile()], &[1]), output(vec![record], &[1])];
    for (view, transpose) in VIEWS.into_iter().flat_map(|view| [(view, false), (view, true)]) {
        let shown = |format| shown(&outputs, view, transpose, format);
        assert!(!shown(Format::Text).contains('\x1b') && !shown(Format::Json).contains('\x1b'));
        assert!(!shown(Format::Markdown).contains("<b>") && !shown(Format::Csv).contains(",="));
        let picture = shown(Format::Svg);
        let picture = roxmltree::Document::parse(&picture).unwrap();
        assert!(
            picture.descendants().any(|node| node.text().is_some_and(|it| it.starts_with("=<b>")))
        );
    }
}

#[test]
fn the_picture_of_a_grid_has_its_figures() {
    let picture = shown(&[pairs()], View::Normal, false, Format::Svg);
    for text in [">hits<", ">banes<", ">25.00%<", ">87.50%<", ">game: banes<"] {
        assert!(picture.contains(text), "{text}");
    }
}

#[test]
fn every_long_listing_heeds_the_budget() {
    struct Spent;

    impl Budget for Spent {
        fn poll(&self) -> Result<(), Stop> {
            Err(Stop::Time)
        }
    }

    let outputs = [output(Vec::from_iter((0..5000).map(Outcome::Number)), &[1; 5000])];
    let style = &Style::default();
    let report = Report { outputs: &outputs, exact: &[], choices: None, style, budget: &Spent };
    for format in [Format::Text, Format::Markdown, Format::Csv, Format::Json] {
        let written = report.write(format.into(), &mut Vec::new());
        assert!(matches!(written, Err(WriteError::Stopped(Stop::Time))), "{format:?}");
    }
}
