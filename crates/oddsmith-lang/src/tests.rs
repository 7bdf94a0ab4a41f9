//! Plans, memoisation and threads, held equal to going through every roll in order.

mod author;
mod styles;

use oddsmith_dice::{Odds, Stream, Unlimited, Ways, Weight, Weights};

use self::author::Author;
use crate::solve::Strategy;
use crate::{Program, Severity};

const ENUMERATED: Strategy = Strategy { fewest_rolls: f64::INFINITY, ..Strategy::QUICKEST };
const PLANNED: Strategy =
    Strategy { fewest_rolls: 0.0, patience: f64::INFINITY, ..Strategy::QUICKEST };

/// A program's outputs, and how it failed.
fn outcome<W: Weight>(program: &Program, strategy: Strategy) -> (Vec<Odds>, Option<Severity>) {
    let answer = program.work_out::<W>(strategy, &Unlimited { threads: 2 });
    (answer.outputs, answer.failure.map(|failure| failure.severity()))
}

fn assert_close(actual: &[Odds], expected: &[Odds], name: &str) {
    assert_eq!(actual.len(), expected.len(), "{name}");
    for (actual, expected) in actual.iter().zip(expected) {
        assert_eq!(actual.values, expected.values, "{name}");
        let (Weights::Rounded(actual), Weights::Rounded(expected)) =
            (&actual.weights, expected.clone().rounded().weights)
        else {
            panic!("{name} isn't in floating point");
        };
        let close = |(actual, expected): (&f64, f64)| {
            (actual - expected).abs() <= 1e-11 * expected + 1e-290
        };
        assert!(actual.iter().zip(expected).all(close), "{name}");
    }
}

#[test]
fn plans_equal_enumeration_for_generated_functions() {
    let (count, mut planned) = (1000, 0);
    for seed in 0..count {
        let source = Author(Stream::new(seed, 0)).program();
        let program =
            Program::parse(&source).unwrap_or_else(|mistake| panic!("{mistake}: {source}"));
        let plain = outcome::<Ways>(&program, ENUMERATED);
        assert_eq!(outcome::<Ways>(&program, PLANNED), plain, "{source}");
        assert_eq!(outcome::<Ways>(&program, Strategy::QUICKEST), plain, "{source}");
        let rounded = program.work_out::<f64>(PLANNED, &Unlimited::default());
        assert_close(&rounded.outputs, &plain.0, &source);
        planned += u64::from(
            rounded.explanations.iter().any(|note| note.message().contains("dynamic programming")),
        );
    }
    assert!(planned > count / 2, "only {planned} of {count} functions had a plan");
}

#[test]
#[ignore = "needs ODDSMITH_CASES, the path of a file of programs"]
fn plans_equal_enumeration_for_real_programs() {
    let path = std::env::var("ODDSMITH_CASES").expect("ODDSMITH_CASES names a file");
    let cases = std::fs::read_to_string(path).unwrap();
    assert!(!cases.is_empty());
    for line in cases.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (name, program) =
            (case["id"].to_string(), Program::parse(case["program"].as_str().unwrap()).unwrap());
        let (plain, failure) = outcome::<f64>(&program, ENUMERATED);
        let (planned, planned_failure) = outcome::<f64>(&program, PLANNED);
        assert_eq!(planned_failure, failure, "{name}");
        assert_close(&planned, &plain, &name);
    }
}
