//! Running a program, and holding it to what is expected by every method.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use oddsmith_dice::{Budget, Chance, Event, Odds, Stop, Unlimited};
use oddsmith_lang::{Answer, Diagnostic, Method, Notation, Program, Roll, Severity, Source};

const TRIALS: u64 = 2000;
pub(crate) const SIMULATED: Method = Method::Simulated { rolls: TRIALS, seed: 1 };
pub(crate) const METHODS: [Method; 3] = [Method::Rounded, Method::Exact, SIMULATED];

/// Measures work by its polls, and ends a test that has taken a far slower way than it should.
pub(crate) struct Polls {
    made: AtomicU32,
    most: u32,
}

impl Polls {
    pub(crate) fn up_to(most: u32) -> Self {
        Self { made: AtomicU32::new(0), most }
    }

    pub(crate) fn made(self) -> u32 {
        self.made.into_inner()
    }
}

impl Default for Polls {
    fn default() -> Self {
        Self::up_to(5000)
    }
}

impl Budget for Polls {
    fn poll(&self) -> Result<(), Stop> {
        if self.made.fetch_add(1, Relaxed) < self.most { Ok(()) } else { Err(Stop::Time) }
    }
}

#[track_caller]
pub(crate) fn parse(source: &str) -> Program {
    Program::parse(source).unwrap_or_else(|mistake| panic!("{source}: {mistake}"))
}

pub(crate) fn translate(formulas: &str, notation: Notation) -> Result<Program, Diagnostic> {
    Program::read(&Source::new(&[(String::new(), formulas.to_owned())], &[], Some(notation)))
}

#[track_caller]
pub(crate) fn answer(source: &str, method: Method) -> Answer {
    parse(source).odds(method, &Unlimited::default())
}

#[track_caller]
pub(crate) fn outputs(source: &str, method: Method) -> Vec<Odds> {
    solved(source, method).outputs
}

/// The answer of a program that runs to its end.
#[track_caller]
pub(crate) fn solved(source: &str, method: Method) -> Answer {
    let answer = answer(source, method);
    assert_eq!(answer.failure, None, "{source}, {method:?}");
    answer
}

/// Each output, rolled so many `times`.
#[track_caller]
pub(crate) fn rolled(program: &Program, times: u64) -> Vec<Roll> {
    let mut rolls = Vec::new();
    let answer = program.roll(times, 1, &Unlimited::default(), &mut |roll| {
        rolls.push(roll);
        Ok(())
    });
    assert_eq!(answer.failure, None);
    rolls
}

/// The program's last output has these outcomes in this order, each in so many ways.
#[track_caller]
pub(crate) fn comes_to(source: &str, ways: &[(&str, u64)]) {
    for method in METHODS {
        let output = solved(source, method).outputs.pop().unwrap();
        let place = |value| {
            let outcome = output.outcome(value).to_string();
            let place = ways.iter().position(|(other, _)| *other == outcome);
            place.unwrap_or_else(|| panic!("{source} gave {outcome}")) as i64
        };
        assert!(output.values.iter().map(|it| place(*it)).is_sorted(), "{source}");
        let expected = Expected::from_iter((0..).zip(ways.iter().map(|(_, ways)| *ways)));
        expected.check(&output.map(place), source);
    }
}

/// How many a game had, by what is `said` of it.
#[track_caller]
pub(crate) fn situations(said: &str) -> u32 {
    let count = said.split_once("best play in ").unwrap().1.split_once(' ').unwrap().0;
    count.replace(',', "").parse().unwrap()
}

/// How each call and roll of the program was solved.
#[track_caller]
pub(crate) fn explanation(source: &str) -> String {
    let answer = parse(source).odds(Method::Rounded, &Polls::default());
    assert_eq!(answer.failure, None, "{source}");
    answer.explanations.iter().map(Diagnostic::message).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-11 * expected.abs(), "{found}, not {expected}");
}

/// The chance of one value.
pub(crate) fn chance(odds: &Odds, value: i64) -> f64 {
    odds.chances(Event::Exactly).at(value).probability()
}

#[track_caller]
pub(crate) fn only_output(source: &str, method: Method) -> Odds {
    let mut outputs = outputs(source, method);
    assert_eq!(outputs.len(), 1, "{source}");
    outputs.remove(0)
}

/// The program's one output has this mean, as a fraction.
#[track_caller]
pub(crate) fn has_mean(source: &str, mean: &str) {
    let summary = only_output(source, Method::Exact).summary().unwrap();
    assert_eq!(summary.mean_fraction().unwrap(), mean, "{source}");
}

#[track_caller]
pub(crate) fn labels(source: &str) -> Vec<String> {
    outputs(source, Method::Rounded).into_iter().map(|odds| odds.label).collect()
}

/// What is said about a program other than in notes, and the mean of its first output.
pub(crate) fn said_and_mean(
    program: Result<Program, Diagnostic>,
) -> (Vec<Diagnostic>, Option<f64>) {
    let answer = match program {
        Ok(program) => program.odds(Method::Rounded, &Unlimited::default()),
        Err(mistake) => return (vec![mistake], None),
    };
    let said = answer.remarks.into_iter().chain(answer.failure);
    let mean = answer.outputs.first().and_then(Odds::summary).map(|it| it.mean);
    (said.filter(|it| it.severity() != Severity::Note).collect(), mean)
}

/// What stops a program, in parsing or in running.
pub(crate) fn failure(source: &str, method: Method) -> Option<Diagnostic> {
    match Program::parse(source) {
        Ok(program) => program.odds(method, &Unlimited::default()).failure,
        Err(mistake) => Some(mistake),
    }
}

/// Every method stops at a place in the program, and names this `cause`.
#[track_caller]
pub(crate) fn is_refused(source: &str, cause: &str) {
    for method in METHODS {
        let mistake = failure(source, method).unwrap_or_else(|| panic!("{source} runs"));
        assert!(
            mistake.message().contains(cause) && mistake.span().is_some(),
            "{source}: {mistake}"
        );
    }
}

/// The program's outputs are certain, and are these.
#[track_caller]
pub(crate) fn gives(source: &str, numbers: &[i64]) {
    for method in METHODS {
        let values: Vec<_> = outputs(source, method).into_iter().map(|odds| odds.values).collect();
        assert_eq!(values, Vec::from_iter(numbers.chunks(1)), "{source}, {method:?}");
    }
}

/// The program's one output is like a fair die with these faces.
#[track_caller]
pub(crate) fn rolls_like(source: &str, faces: impl IntoIterator<Item = i64>) {
    let expected = Expected::from_iter(faces);
    for method in METHODS {
        expected.check(&only_output(source, method), source);
    }
}

/// The number of ways to get each value.
pub(crate) struct Expected(BTreeMap<i64, u64>);

impl FromIterator<i64> for Expected {
    fn from_iter<I: IntoIterator<Item = i64>>(faces: I) -> Self {
        faces.into_iter().map(|face| (face, 1)).collect()
    }
}

impl FromIterator<(i64, u64)> for Expected {
    fn from_iter<I: IntoIterator<Item = (i64, u64)>>(weighted: I) -> Self {
        let mut ways = BTreeMap::new();
        for (value, weight) in weighted {
            *ways.entry(value).or_default() += weight;
        }
        Self(ways)
    }
}

impl Expected {
    /// Fractions must be equal, floating point within 1e-12, and samples within chance.
    #[track_caller]
    pub(crate) fn check(&self, odds: &Odds, source: &str) {
        if odds.trials().is_some() {
            let impossible = odds.values.iter().find(|value| !self.0.contains_key(value));
            assert_eq!(impossible, None, "{source}, simulated");
        } else {
            assert_eq!(odds.values, Vec::from_iter(self.0.keys().copied()), "{source}");
        }
        let (total, chances) = (self.0.values().sum::<u64>(), odds.chances(Event::Exactly));
        for (&value, &ways) in &self.0 {
            let (chance, truth) = (chances.at(value), ways as f64 / total as f64);
            if let Some(fraction) = chance.fraction() {
                let expected = Chance::Exact { ways: ways.into(), total: total.into() };
                assert_eq!(Some(fraction), expected.fraction(), "{source}, at {value}");
            }
            // Five standard errors, and a few hits more for values too rare to be normal.
            let slack = odds.trials().map_or(1e-12, |trials| {
                (5.0 * (trials as f64 * truth * (1.0 - truth)).sqrt() + 3.0) / trials as f64
            });
            let error = (chance.probability() - truth).abs();
            assert!(error <= slack, "{source}, at {value}: {chance:?}, not {truth}");
        }
    }
}
