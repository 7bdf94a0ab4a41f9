//! The chance that the function depth cut a run short.

use oddsmith_lang::{Method, Severity};

use crate::expect::{SIMULATED, assert_near, solved};

/// It goes deeper on a 6, and can do so twice.
const AGAIN: &str = r#"set "maximum function depth" to 3
    function: again N:n { if N = 6 { result: N + [again d6] } result: N }"#;
const CUT: f64 = 1.0 / 216.0;

fn cuts(source: &str, method: Method) -> Vec<Option<f64>> {
    solved(source, method).outputs.iter().map(|output| output.cut).collect()
}

#[test]
fn each_output_has_the_chance_that_was_cut_from_it() {
    let source = format!(
        "{AGAIN} D: [again d6] output D output 2dD output d6 X: roll D output X
        function: twice N:n {{ result: 2 * N }} output [twice D]"
    );
    for method in [Method::Rounded, Method::Exact] {
        let [Some(once), Some(twice), None, Some(rolled), Some(passed)] = cuts(&source, method)[..]
        else {
            panic!("{method:?}")
        };
        [once, rolled, passed].into_iter().for_each(|cut| assert_near(cut, CUT));
        assert_near(twice, 1.0 - (1.0 - CUT).powi(2));
    }
}

#[test]
fn runs_that_are_cut_to_nothing_count_too() {
    // The first call rolls nothing, so nine d8 have to do it.
    let source = "function: fight HP:n { if HP <= 0 { result: 1 } result: [fight HP - d8] }
        output [fight 35] output 9d8 < 35";
    let outputs = solved(source, Method::Rounded).outputs;
    assert_near(outputs[0].cut.unwrap(), outputs[1].summary().unwrap().mean);
}

#[test]
fn a_number_that_was_cut_bears_on_the_outputs_that_may_use_it() {
    let function = "function: f { result: 1 + [f] }";
    assert_eq!(
        cuts(&format!("{function} output [f] output d6"), Method::Rounded),
        [Some(1.0), None]
    );
    assert_eq!(
        cuts(&format!("{function} output d6 X: [f] output X"), SIMULATED),
        [None, Some(1.0)]
    );
}

#[test]
fn a_loop_adds_up_what_is_cut_in_each_round() {
    let source = format!("{AGAIN} while (roll [again d6]) > 3 {{ }} output roll d2");
    let cut = cuts(&source, Method::Rounded)[0].unwrap();
    assert_near(cut, 2.0 * CUT);
}

#[test]
fn a_simulation_gives_a_bound_on_it() {
    let many = Method::Simulated { rolls: 200_000, seed: 1 };
    let cut = cuts(&format!("{AGAIN} output [again d6]"), many)[0].unwrap();
    assert!((0.95 * CUT..1.2 * CUT).contains(&cut), "{cut}");
}

#[test]
fn next_to_nothing_is_only_a_note() {
    for (depth, severity) in [(15, Severity::Warning), (16, Severity::Note)] {
        let source =
            format!(r#"{AGAIN} set "maximum function depth" to {depth} output [again d6]"#);
        let remarks = solved(&source, Method::Rounded).remarks;
        assert_eq!(Vec::from_iter(remarks.iter().map(|it| it.severity())), [severity]);
    }
}
