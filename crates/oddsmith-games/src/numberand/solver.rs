//! A player who forgets nothing.
//!
//! It keeps every pair of rule and number that fits the answers so far, weighted by the ways in
//! which the game could have come to it, so its chances are exact. [`runs`] holds the pairs and
//! [`aim`] chooses the pick.

mod aim;
mod runs;

use std::sync::Arc;

use self::aim::Target;
use self::runs::{Run, Runs};
use super::hint::MOST_STRETCHES_NAMED;
use super::scenario::Rule;
use super::{Answer, Clue, Hint, Level, Number, Scenario};

/// What can be known of a game from its scenario and its answers. It never sees the game itself.
#[derive(Clone, Debug)]
pub struct Solver {
    level: Level,
    /// The rules that still fit. Shared, so that a clone is cheap.
    suspects: Arc<[Suspect]>,
}

/// A rule, and where the number can be if that is the rule.
#[derive(Debug)]
struct Suspect {
    rule: Rule,
    numbers: Runs,
}

impl Solver {
    /// A solver before the opening pick.
    pub fn new(scenario: &Scenario) -> Self {
        let suspect = |(rule, weight): (&Rule, u32)| Suspect {
            rule: rule.clone(),
            numbers: Runs::everywhere(weight),
        };
        Self { level: Level::OPENING, suspects: scenario.weighted_rules().map(suspect).collect() }
    }

    /// The level that it is ready to play.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Hears that the game went on after this pick and answer. Nothing follows the last level.
    pub fn learn(&mut self, pick: Number, answer: Answer) {
        let Some(next) = self.level.next() else { return };
        let stretches = Clue { level: self.level, pick, answer }.stretches();
        let suspects = self.suspects.iter().filter_map(|Suspect { rule, numbers }| {
            let numbers = Runs::moved(numbers.within(&stretches), rule.entering(next), next);
            (!numbers.is_empty()).then(|| Suspect { rule: rule.clone(), numbers })
        });
        *self = Self { level: next, suspects: suspects.collect() };
    }

    /// Its pick, unless nothing fits what it was told.
    pub(super) fn pick(&self) -> Option<Number> {
        Some(Target::new(&self.numbers(), self.level)?.best_pick())
    }

    /// Its pick and what it knows, unless nothing fits what it was told.
    pub fn hint(&self) -> Option<Hint> {
        let numbers = self.numbers();
        let target = Target::new(&numbers, self.level)?;
        let pick = target.best_pick();

        let total = f64::from(numbers.weight());
        let chance = |s: &Suspect| (s.rule.to_string(), f64::from(s.numbers.weight()) / total);
        let mut rules: Vec<_> = self.suspects.iter().map(chance).collect();
        rules.sort_by(|(_, left), (_, right)| right.total_cmp(left));
        let stretches = || numbers.chunk_by(|run, next| run.end == next.start);
        let are_few = stretches().nth(MOST_STRETCHES_NAMED).is_none();
        let ends =
            |runs: &[Run]| [runs[0].start, runs[runs.len() - 1].end - 1].map(Number::wrapping);
        Some(Hint {
            rules,
            numbers: numbers.iter().map(|run| run.len()).sum(),
            lowest: Number::new(numbers.first()?.start)?,
            highest: Number::new(numbers.last()?.end - 1)?,
            pick,
            survival: f64::from(target.weight_in_range(pick)) / total,
            stretches: stretches().take_while(|_| are_few).map(ends).collect(),
        })
    }

    /// Where the number can be, whatever the rule.
    fn numbers(&self) -> Runs {
        self.suspects.iter().flat_map(|suspect| suspect.numbers.iter().copied()).collect()
    }
}
