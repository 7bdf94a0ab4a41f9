//! Runs a program in every way. Nothing may panic, and the ways must agree.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use oddsmith_dice::{Budget, Event, Odds, Outcome, Stop};
use oddsmith_lang::{Answer, Diagnostic, Method, Program};

const MOST_POLLS: u32 = 3;
const MOST_BYTES: u64 = 1 << 20;

/// Counts polls rather than time, so that a crash can be replayed.
#[derive(Default)]
struct Pittance(AtomicU32);

impl Budget for Pittance {
    fn poll(&self) -> Result<(), Stop> {
        if self.0.fetch_add(1, Relaxed) < MOST_POLLS { Ok(()) } else { Err(Stop::Time) }
    }

    fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        if bytes <= MOST_BYTES { Ok(()) } else { Err(Stop::Memory) }
    }
}

/// Checks what came of reading `source`.
pub fn check(program: Result<Program, Diagnostic>, source: &str) {
    let program = match program {
        Ok(program) => program,
        Err(mistake) => return check_message(&mistake, source),
    };
    let odds = |method| outputs(program.odds(method, &Pittance::default()), source);
    let (rounded, exact) = (odds(Method::Rounded), odds(Method::Exact));
    let sampled = odds(Method::Simulated { rolls: 8, seed: 0 });
    let mut rolls = Vec::new();
    let mut take = |roll| {
        rolls.push(roll);
        Ok(())
    };
    outputs(program.roll(1, 0, &Pittance::default(), &mut take), source);

    for (exact, rounded) in exact.iter().zip(&rounded) {
        check_equal(exact, rounded);
    }
    for (exact, sampled) in exact.iter().zip(&sampled) {
        check_possible(exact, outcomes(sampled));
    }
    for (exact, roll) in exact.iter().zip(&rolls) {
        check_possible(exact, roll.outcome.clone());
    }
}

fn outputs(answer: Answer, source: &str) -> Vec<Odds> {
    for message in answer.remarks.iter().chain(&answer.explanations).chain(&answer.failure) {
        check_message(message, source);
    }
    answer.outputs
}

fn outcomes(odds: &Odds) -> impl Iterator<Item = Outcome> {
    odds.values.iter().map(|value| odds.outcome(*value))
}

fn check_message(message: &Diagnostic, source: &str) {
    assert!(message.span().is_none_or(|span| source.get(span).is_some()), "{message:?}");
    assert!(!message.render(source, "fuzz").is_empty());
}

fn check_equal(exact: &Odds, rounded: &Odds) {
    let [truth, estimate] = [exact, rounded].map(|odds| {
        let chances = odds.chances(Event::Exactly);
        Vec::from_iter(odds.values.iter().map(|&value| (odds.outcome(value), chances.at(value))))
    });
    // Where a loop was cut, rounding may decide on its last round.
    if exact.cut.is_none() {
        assert!(truth.iter().map(|it| &it.0).eq(estimate.iter().map(|it| &it.0)));
    }
    for (outcome, chance) in truth {
        let other = estimate.binary_search_by(|it| it.0.cmp(&outcome));
        let error = chance.probability() - other.map_or(0.0, |at| estimate[at].1.probability());
        assert!(error.abs() < 1e-12, "the chance of {outcome} is off by {error}");
    }
}

/// A sample may lack some of the fields of records, so only other outcomes are looked for.
fn check_possible(exact: &Odds, rolled: impl IntoIterator<Item = Outcome>) {
    let possible = Vec::from_iter(outcomes(exact));
    if !possible.iter().any(|outcome| matches!(outcome, Outcome::Record(_))) {
        for outcome in rolled {
            assert!(possible.binary_search(&outcome).is_ok(), "{outcome} was rolled, but can't be");
        }
    }
}
