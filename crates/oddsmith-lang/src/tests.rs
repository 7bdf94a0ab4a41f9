//! Every way of solving, held to a reference interpreter on generated programs.

mod author;
mod every_policy;
mod reference;

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use oddsmith_dice::choice::Advice;
use oddsmith_dice::{Event, Odds, Unlimited, Ways, Weights};

use self::reference::{Chances, Expected};
use crate::diagnostic::{Dialect, Retry};
use crate::limits::MOST_NESTING;
use crate::solve::{Sharing, Strategy};
use crate::syntax::{self, Tree};
use crate::{Answer, Diagnostic, Method, Program, Severity};

const ENUMERATED: Strategy =
    Strategy { fewest_rolls: f64::INFINITY, sharing: Sharing::Never, ..Strategy::QUICKEST };
const TRACED: Strategy = Strategy { sharing: Sharing::Always, ..Strategy::QUICKEST };
const THREADED: Strategy = Strategy { block: 5, ..ENUMERATED };
const PLANNED: Strategy =
    Strategy { fewest_rolls: 0.0, patience: f64::INFINITY, ..Strategy::QUICKEST };
const BUDGET: &Unlimited = &Unlimited { threads: 2 };
const TRIALS: u64 = 2000;

#[test]
fn functions_that_read_rolls_agree_with_the_reference() {
    check_programs(
        author::READERS,
        500,
        &[
            ("dynamic programming", 250),
            ("side by side", 15),
            ("an earlier run", 3),
            ("cut short", 10),
        ],
    );
}

#[test]
fn rolls_that_are_paired_off_agree_with_the_reference() {
    check_programs(author::PAIRERS, 120, &[("from both ends", 30), ("passes", 3)]);
}

#[test]
fn dice_and_recursion_agree_with_the_reference() {
    check_programs(
        author::ROLLERS,
        500,
        &[("cut short", 50), ("scaled up", 50), ("explosions are cut", 20)],
    );
}

#[test]
fn what_is_rolled_once_agrees_with_the_reference() {
    check_programs(
        author::ROLLED_READERS,
        200,
        &[("dynamic programming", 150), ("whole roll", 20), ("Markov", 20)],
    );
}

#[test]
fn games_agree_with_the_reference() {
    check_programs(
        author::GAMES,
        300,
        &[
            ("dynamic programming", 30),
            ("with cycles", 30),
            ("without cycles", 30),
            ("no last round", 30),
        ],
    );
}

#[test]
fn rounds_that_are_traced_agree_with_the_reference() {
    check_programs(author::ROUNDS, 150, &[("Markov", 100)]);
}

#[test]
fn the_best_play_is_what_a_search_of_every_option_finds() {
    check_programs(
        author::CHOICES,
        250,
        &[("found the best play", 200), ("within their turns", 10)],
    );
}

#[test]
fn pieces_and_steps_agree_with_the_reference_whether_or_not_they_are_split() {
    check_programs(author::PIECES, 120, &[("split", 100), ("Markov", 25)]);
}

#[test]
fn fractions_and_chances_agree_with_the_reference() {
    check_programs(author::FRACTIONS, 150, &[("Markov", 15)]);
}

#[test]
fn legal_moves_within_steps_are_what_a_search_of_every_option_finds() {
    check_programs(author::LEGAL_MOVES, 120, &[("found the best play", 95), ("split", 55)]);
}

/// Whoever chooses may follow from what a trace hides, as may whom something is shown to.
#[test]
fn seated_players_play_alike_whether_or_not_their_turns_are_traced() {
    for (seats, chooser) in [
        (r#"{"a", "b"}"#, "TURN@SEATS"),
        (r#"{"a", "b", "c"}"#, "TURN@SEATS"),
        (r#"{"a", "b", "c"}"#, "NAME"),
        (r#"{"a", "b"}"#, "(1 + POINTS % 2)@SEATS"),
    ] {
        let source = format!(
            r#"function: race {{
              SEATS: {seats}  players SEATS  SCORES: {{0, 0, 0}}  TURN: 1
              while 1 {{
                POINTS: 0  NAME: TURN@SEATS
                loop LAP over {{1..2}} {{
                  FACE: roll d3
                  if FACE = 1 {{ POINTS: 0  break }}
                  POINTS: POINTS + FACE
                  MOVE: choose one of {{"hold", "roll"}} as {chooser}
                  if MOVE = "hold" {{ show POINTS to NAME  break }}
                }}
                TURN@SCORES: TURN@SCORES + POINTS
                if TURN@SCORES >= 6 {{ result: NAME }}
                TURN: TURN % #SEATS + 1
              }}
            }} output [race]"#
        );
        let program = Program::parse(&source).unwrap();
        let [plain, traced] = [ENUMERATED, TRACED].map(|it| program.work_out::<f64>(it, BUDGET));
        assert_eq!((&plain.failure, &traced.failure), (&None, &None));
        assert!(traced.explanations.iter().any(|it| it.message().contains("within their turns")));
        let [plain, traced] = [&plain, &traced].map(|it| it.outputs[0].chances(Event::Exactly));
        let differ = |seat| (plain.at(seat).probability() - traced.at(seat).probability()).abs();
        assert!((0..3).all(|seat| differ(seat) < 1e-12), "{source}");
    }
}

/// A stage has choices of its own, and several may have the same one.
#[test]
fn the_play_is_listed_the_same_whether_or_not_turns_are_traced() {
    let mut rows = 0;
    for seed in 0..250 {
        let source = &author::program(author::CHOICES, seed);
        let [plain, traced] = [ENUMERATED, TRACED].map(|strategy| {
            let strategy = Strategy { lists_choices: true, ..strategy };
            let choices =
                Program::new(as_written(source)).work_out::<Ways>(strategy, BUDGET).choices;
            let mut totals = BTreeMap::<_, [f64; 2]>::new();
            for choice in choices.iter().filter(|choice| !choice.has_more) {
                for Advice { values, visits, options, .. } in &choice.situations {
                    let key = format!(
                        "{} {} {values:?} {:?}",
                        choice.line, choice.statement, options[0].0
                    );
                    let [all_visits, results] = totals.entry(key).or_default();
                    (*all_visits, *results) =
                        (*all_visits + visits, *results + visits * options[0].1.unwrap());
                }
            }
            (totals, Vec::from_iter(choices.iter().map(|it| it.situations.len())))
        });
        assert!(plain.0.keys().eq(traced.0.keys()) && plain.1 == traced.1, "{source}");
        let figures = plain.0.values().flatten().zip(traced.0.values().flatten());
        figures.for_each(|(plain, traced)| assert!((plain - traced).abs() < 1e-10, "{source}"));
        rows += plain.0.len();
    }
    assert!(rows > 1000, "{rows}");
}

/// A generated program means nothing but what it says, so it is taken as AnyDice takes its own.
fn as_written(source: &str) -> Tree {
    let tree =
        syntax::parse(&source.into(), MOST_NESTING).unwrap_or_else(|it| panic!("{it}: {source}"));
    Tree { dialect: Dialect::AnyDice, ..tree }
}

/// To show what they cover, each of the `topics` has to come up in what is said of so many of them.
fn check_programs(template: &str, count: u64, topics: &[(&str, usize)]) {
    let (mut notes, mut failures) = (Vec::new(), 0);
    for seed in 0..count {
        let source = &author::program(template, seed);
        let (tree, mut split) = (as_written(source), as_written(source));
        let expected = reference::run(&tree);
        let mut said = check_program((source, seed), as_written(source), &expected);
        crate::pieces::split(&mut split);
        if !split.wholes.is_empty() {
            said = check_program((source, seed), split, &expected) + "split";
        }
        failures += u64::from(expected.fails);
        notes.push(said);
    }
    assert!(failures < count / 5, "{failures} of {count} programs are mistakes");
    for (topic, fewest) in topics {
        assert!(notes.iter().filter(|it| it.contains(topic)).count() >= *fewest, "{topic}");
    }
}

fn check_program((source, seed): (&str, u64), tree: Tree, expected: &Expected) -> String {
    let (is_split, program, tree) =
        (!tree.wholes.is_empty(), Program::new(tree), as_written(source));
    let &Expected { outputs: ref expected, fails, is_rough } = expected;
    let planned = program.work_out::<Ways>(PLANNED, BUDGET);
    let check = |way: &str, answer: &Answer| {
        let (outputs, failure) = (&answer.outputs, &answer.failure);
        let context = format!("{way}, split: {is_split}, seed {seed}, {failure:?}: {source}");
        assert_eq!((outputs.len(), failure.is_some()), (expected.len(), fails), "{context}");
        for ((output, expected), twin) in outputs.iter().zip(expected).zip(&planned.outputs) {
            let odds = &output.map(|it| reference::encoded(&output.outcome(it), &tree));
            let agrees = if is_rough { nearly_agree } else { agree };
            assert!(agrees(odds, expected), "{odds:?}, not {expected:?}, {context}");
            assert_eq!(odds.label, twin.label, "{context}");
            if let (None, [Some(cut), Some(other)]) = (odds.trials(), [output.cut, twin.cut]) {
                assert!((cut - other).abs() < 1e-12, "cut {cut}, not {other}, {context}");
            } else if odds.trials().is_none() {
                assert_eq!(output.cut, twin.cut, "{context}");
            }
        }
    };
    check("planned", &planned);
    check("enumerated", &program.work_out::<Ways>(ENUMERATED, BUDGET));
    if source.contains("roll ") || source.contains("choose ") {
        check("traced", &program.work_out::<Ways>(TRACED, BUDGET));
    }
    check("threaded", &program.work_out::<Ways>(THREADED, BUDGET));
    check("planned in floating point", &program.work_out::<f64>(PLANNED, BUDGET));
    check("rounded", &program.odds(Method::Rounded, BUDGET));
    let said = planned.remarks.iter().chain(&planned.explanations).map(Diagnostic::message);
    let said: String = said.collect();
    // A simulation may miss a rare mistake. It refuses runs that depend on their order, and can't
    // tell that no run ever has an outcome.
    let simulated = program.odds(Method::Simulated { rolls: TRIALS, seed }, BUDGET);
    let is_refused = match simulated.failure.as_ref().and_then(Diagnostic::retry) {
        Some(Retry::InOrder) => said.contains("an earlier run"),
        Some(Retry::Diagnose) => expected.iter().any(|it| it.0.is_empty()),
        _ => false,
    };
    if !(fails || is_refused) {
        check("simulated", &simulated);
    }
    said
}

fn agree(odds: &Odds, expected: &Chances<i64>) -> bool {
    let chances = expected.0.values().map(|chance| chance.to_f64().value());
    match &odds.weights {
        Weights::Exact(ways) => {
            let weights = ways.iter().cloned().map(RBig::from);
            Chances::from_iter(odds.values.iter().copied().zip(weights)) == *expected
        }
        Weights::Rounded(rounded) => {
            let is_close = |(it, due): (&f64, f64)| (it - due).abs() <= 1e-11 * due + 1e-290;
            odds.values.iter().eq(expected.0.keys()) && rounded.iter().zip(chances).all(is_close)
        }
        Weights::Sampled(counts) => {
            let count = |value| odds.values.binary_search(value).map_or(0, |at| counts[at]);
            let cells: Vec<_> = expected.0.keys().map(count).zip(chances).collect();
            odds.values.iter().all(|value| expected.0.contains_key(value)) && fits(&cells)
        }
    }
}

/// For odds that both lack a few runs. Neither need have all the rarest outcomes.
fn nearly_agree(odds: &Odds, expected: &Chances<i64>) -> bool {
    let chances = odds.chances(Event::Exactly);
    let due = |value: i64| expected.0.get(&value).map_or(0.0, |it| it.to_f64().value());
    let is_close = |&value: &i64| (chances.at(value).probability() - due(value)).abs() < 1e-12;
    if odds.trials().is_some() {
        agree(odds, expected)
    } else {
        odds.values.iter().chain(expected.0.keys()).all(is_close)
    }
}

/// Pearson's chi-square test of counts against chances. A right sample fails it less than once in
/// ten million times.
fn fits(cells: &[(u64, f64)]) -> bool {
    // Neighbours are pooled until each expects enough for the test to hold.
    let mut pooled: Vec<(f64, f64)> = Vec::new();
    let mut open = (0.0, 0.0);
    for (count, chance) in cells {
        open = (open.0 + *count as f64, open.1 + chance * TRIALS as f64);
        if open.1 >= 50.0 {
            pooled.push(std::mem::take(&mut open));
        }
    }
    if let Some(last) = pooled.last_mut() {
        *last = (last.0 + open.0, last.1 + open.1);
    }
    let chi_square: f64 = pooled.iter().map(|(seen, due)| (seen - due).powi(2) / due).sum();
    // The bound of Laurent and Massart, with e^-17 in the tail.
    let freedom = pooled.len().saturating_sub(1) as f64;
    chi_square <= freedom + 2.0 * (17.0 * freedom).sqrt() + 2.0 * 17.0
}

/// Each with its id.
fn real_programs() -> Vec<(String, Program)> {
    let path = std::env::var("ODDSMITH_CASES").expect("ODDSMITH_CASES names a file");
    let cases = std::fs::read_to_string(path).unwrap();
    assert!(!cases.is_empty());
    let program = |line| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        (case["id"].to_string(), Program::parse(case["program"].as_str().unwrap()).unwrap())
    };
    cases.lines().map(program).collect()
}

#[test]
#[ignore = "needs ODDSMITH_CASES, the path of a file of programs"]
fn at_most_one_real_program_in_25_gets_a_warning() {
    let programs = real_programs();
    let is_warned = |(_, program): &&(String, Program)| {
        let remarks = program.odds(Method::Rounded, BUDGET).remarks;
        remarks.iter().any(|it| it.severity() == Severity::Warning)
    };
    let warned = programs.iter().filter(is_warned).count();
    assert!(25 * warned <= programs.len(), "{warned} of {}", programs.len());
}

#[test]
#[ignore = "needs ODDSMITH_CASES, the path of a file of programs"]
fn plans_equal_enumeration_for_real_programs() {
    for (id, program) in real_programs() {
        let [planned, plain] = [PLANNED, ENUMERATED].map(|it| program.work_out::<f64>(it, BUDGET));
        assert_eq!(
            (planned.outputs.len(), planned.failure),
            (plain.outputs.len(), plain.failure),
            "{id}"
        );
        for (planned, plain) in planned.outputs.into_iter().zip(plain.outputs) {
            let Weights::Rounded(chances) = plain.weights else { panic!("{id} isn't rounded") };
            let chances = chances.into_iter().map(|chance| RBig::try_from(chance).unwrap());
            assert!(
                agree(&planned, &Chances(plain.values.into_iter().zip(chances).collect())),
                "{id}"
            );
        }
    }
}
