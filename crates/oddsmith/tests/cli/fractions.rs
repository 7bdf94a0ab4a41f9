//! Outcomes that aren't whole, in each view and format.

use serde_json::json;

use crate::run::{odds, run, run_with};

#[test]
fn people_see_a_fraction_as_it_is_and_scripts_get_the_nearest_number() {
    let thirds = "output exact(d3 / 3) - 1";
    assert!(odds(thirds, "").out.contains(" -2/3  33.33%"));
    let output = &odds(thirds, "--format json").json()["outputs"][0];
    let [first, last] = [0, 2].map(|at| &output["distribution"][at]);
    assert_eq!([&first["value"], &output["min"]], [&json!(-2.0 / 3.0); 2]);
    assert_eq!(first["value_fraction"], "-2/3");
    assert_eq!((&last["value"], last.get("value_fraction")), (&json!(0), None));
    assert!(odds(thirds, "--format csv").out.contains("output 1,-0.6666666666666666,0.333"));
    assert!(odds(thirds, "--format csv --transpose").out.starts_with("label,-0.6666666666666666,"));
    assert_eq!(run("roll - --format json", "d{2.5}").json()["rolls"][0]["value_fraction"], "5/2");
}

#[test]
fn a_field_that_holds_a_sequence_is_an_array() {
    let output = &odds("output (gold: 1.5, bag: {2})", "--format json").json()["outputs"][0];
    assert_eq!(output["distribution"][0]["value"], json!({"gold": 1.5, "bag": [2]}));
}

#[test]
fn a_range_folds_fractions_and_outputs_share_their_columns() {
    let table = odds("d4 * 0.75; d2", "--range 1..2 --transpose --digits 0").out;
    let words = Vec::from_iter(
        table
            .lines()
            .skip(1)
            .map(|it| Vec::from_iter(it.split("  ").map(str::trim).filter(|it| !it.is_empty()))),
    );
    assert_eq!(words[0], ["output", "1 or less", "1.5", "2 or more"]);
    assert_eq!(words[1][1..], ["25%", "25%", "50%"]);
    assert_eq!(words[2][1..], ["50%", "0%", "50%"]);
}

#[test]
fn a_chart_puts_each_fraction_where_it_belongs() {
    let svg = odds("d{0.5, 1, 2.5}", "--format svg").out;
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let bars = picture.descendants().filter(|it| it.attribute("fill") == Some("#0072b2")).skip(1);
    let lefts = Vec::from_iter(bars.map(|it| it.attribute("x").unwrap().parse::<f64>().unwrap()));
    assert!(((lefts[2] - lefts[1]) / (lefts[1] - lefts[0]) - 3.0).abs() < 0.01, "{lefts:?}");
}

#[test]
fn a_sweep_goes_by_steps_of_any_size() {
    let arguments = ["odds", "-", "--set", "P=10%..35% by 10%", "--exact", "--format", "json"];
    let outputs = run_with(&arguments, "output 10d(chance P)").json();
    let figures = |it: &serde_json::Value| json!([it["variables"]["P"], it["mean_fraction"]]);
    let figures = Vec::from_iter(outputs["outputs"].as_array().unwrap().iter().map(figures));
    assert_eq!(figures, [json!([0.1, "1/1"]), json!([0.2, "2/1"]), json!([0.3, "3/1"])]);
}
