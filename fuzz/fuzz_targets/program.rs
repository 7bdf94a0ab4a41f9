//! Any text is parsed and run in every way. Nothing may panic, and the ways must agree.

#![no_main]

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use libfuzzer_sys::fuzz_target;
use oddsmith_dice::{Budget, Event, Odds, Stop};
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

fuzz_target!(|source: &str| {
    let program = match Program::parse(source) {
        Ok(program) => program,
        Err(mistake) => return check_message(&mistake, source),
    };
    let odds = |method| outputs(program.odds(method, &Pittance::default()), source);
    let (rounded, exact) = (odds(Method::Rounded), odds(Method::Exact));
    let sampled = odds(Method::Simulated { rolls: 8, seed: 0 });
    let rolls = outputs(program.roll(1, 0, &Pittance::default()), source);

    for (exact, rounded) in exact.iter().zip(&rounded) {
        check_equal(exact, rounded);
    }
    for (exact, sampled) in exact.iter().zip(&sampled) {
        check_possible(exact, &sampled.values);
    }
    for (exact, roll) in exact.iter().zip(&rolls) {
        check_possible(exact, roll.value.as_slice());
    }
});

fn outputs<T>(answer: Answer<T>, source: &str) -> Vec<T> {
    for message in answer.remarks.iter().chain(&answer.explanations).chain(&answer.failure) {
        check_message(message, source);
    }
    answer.outputs
}

fn check_message(message: &Diagnostic, source: &str) {
    assert!(message.span().is_none_or(|span| source.get(span).is_some()), "{message:?}");
    assert!(!message.render(source, "fuzz").is_empty());
}

fn check_equal(exact: &Odds, rounded: &Odds) {
    assert_eq!(exact.values, rounded.values);
    let (truth, estimate) = (exact.chances(Event::Exactly), rounded.chances(Event::Exactly));
    for &value in &exact.values {
        let error = truth.at(value).probability() - estimate.at(value).probability();
        assert!(error.abs() < 1e-12, "the chance of {value} is off by {error}");
    }
}

fn check_possible(exact: &Odds, rolled: &[i64]) {
    for value in rolled {
        assert!(exact.values.binary_search(value).is_ok(), "{value} was rolled, but can't be");
    }
}
