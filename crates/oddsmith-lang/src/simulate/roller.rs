//! Following a recipe with real random dice.

mod table;

use oddsmith_dice::text::grouped;
use oddsmith_dice::{DiceError, Stream};

use self::table::Lying;
use super::recipe::{Expansion, Method, Recipe, Simulated};
use super::throw::{Fate, Record, Throws};
use crate::Diagnostic;
use crate::builtin::matches;
use crate::diagnostic::Retry;
use crate::limits::{MOST_OPEN_CALLS, MOST_TRIES};
use crate::making::{Making, Outlined, Term};
use crate::syntax::Kind;
use crate::value::{Value, sum};
use crate::vm::{Frame, Machine};

/// After so many runs without a result, it is time to ask whether there can be one.
const SUSPICIOUS_TRIES: u32 = 40;
/// Recipes within recipes that may be under way at once.
const MOST_OPEN_RECIPES: u32 = 5 * MOST_OPEN_CALLS;

type Rolled = Result<i64, Diagnostic>;

pub(super) struct Roller<'r, 'm> {
    machine: &'r mut Machine<'m, Simulated>,
    stream: Stream,
    /// The dice of the pools under way, innermost last.
    table: Vec<Lying>,
    record: Option<Record>,
    open: u32,
    probing: bool,
}

impl<'r, 'm> Roller<'r, 'm> {
    pub(super) fn new(machine: &'r mut Machine<'m, Simulated>, stream: Stream) -> Self {
        Self { machine, stream, table: Vec::new(), record: None, open: 0, probing: false }
    }

    pub(super) fn recording(self) -> Self {
        Self { record: Some(Record::default()), ..self }
    }

    pub(super) fn into_record(self) -> Record {
        self.record.unwrap_or_default()
    }

    pub(super) fn witness(
        machine: &mut Machine<Simulated>,
        recipe: &Recipe,
    ) -> Result<Option<i64>, Diagnostic> {
        let (Method::Expansion(expansion), None) = (recipe.method(), recipe.witness().get()) else {
            return Ok(recipe.witness().get().copied().flatten());
        };
        let stream = Stream::new(0, expansion.call(recipe.span()).open.into());
        let mut roller = Roller { probing: true, ..Roller::new(machine, stream) };
        let witness = match roller.expansion(recipe, expansion) {
            Err(fault) if fault.retry() == Some(Retry::InOrder) => {
                roller.lowest(recipe).ok_or(fault)?
            }
            witness => witness?,
        };
        Ok(*recipe.witness().get_or_init(|| witness))
    }

    fn lowest(&self, recipe: &Recipe) -> Option<Option<i64>> {
        let meter = &self.machine.meter;
        Some(recipe.briefly(meter.budget())?.total(meter).ok()?.values().first().copied())
    }

    /// Rolls a recipe that may be the empty die.
    #[inline]
    pub(super) fn outcome(&mut self, recipe: &Recipe) -> Result<Option<i64>, Diagnostic> {
        match recipe.method() {
            Method::Expansion(_) if self.probing => Self::witness(self.machine, recipe),
            Method::Expansion(call) => self.within(recipe, |roller| roller.expansion(recipe, call)),
            _ if recipe.outline().empty => Ok(None),
            _ => self.total(recipe).map(Some),
        }
    }

    /// Rolls a recipe and adds up its dice.
    #[inline]
    fn total(&mut self, recipe: &Recipe) -> Rolled {
        match (recipe.plain(), recipe.method()) {
            (Some(plain), _) if self.record.is_none() => Ok(plain.total(&mut self.stream)),
            (_, Method::Made(making)) => self.within(recipe, |roller| roller.made(recipe, making)),
            _ => self.outcome(recipe)?.ok_or_else(|| too_many_tries("a result")),
        }
    }

    fn within<T>(
        &mut self,
        recipe: &Recipe,
        roll: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        self.open += 1;
        let rolled = match self.machine.meter.spend(16) {
            Err(stop) => Err(stop.into()),
            Ok(()) if self.open > MOST_OPEN_RECIPES => {
                Err(Diagnostic::limit("these dice are nested too deeply to roll"))
            }
            Ok(()) => roll(self),
        };
        self.open -= 1;
        rolled.map_err(|fault| fault.at(recipe.span()))
    }

    fn made(&mut self, recipe: &Recipe, making: &Making<Recipe>) -> Rolled {
        let face = match making {
            Making::Fair { low, high } if low == high && *low != 1 => return Ok(*low),
            Making::Fair { low, high } => {
                low.wrapping_add_unsigned(self.stream.below(high.abs_diff(*low) + 1))
            }
            Making::Faces(faces) => faces[self.stream.below(faces.len() as u64) as usize],
            Making::Repeat { count, die } => return self.repeat(*count, die),
            Making::RepeatRandom { count, die } => {
                let count = self.total(count)?;
                let total = self.repeat(count.unsigned_abs(), die)?;
                return Ok(checked(total.checked_mul(count.signum()))?);
            }
            Making::Binary(binary, left, right) => {
                return binary.apply(self.term(left)?, self.term(right)?);
            }
            Making::Absolute(pool) => return Ok(checked(self.total(pool)?.checked_abs())?),
            Making::Choose { selector, cases } => {
                let shown = self.total(selector)?;
                return self.total(&cases[cases.partition_point(|(value, _)| *value < shown)].1);
            }
            Making::Pick { pool, positions, order } => return self.pick(pool, positions, *order),
            Making::Count(pool, scoring) => {
                return self.read(pool, |dice, _| {
                    Ok(dice.iter().map(|die| scoring.score(die.face)).sum())
                });
            }
            Making::Find(pool, pattern) => return Ok(pattern.in_roll(&self.faces(pool)?)),
            Making::Matches(left, right) => {
                return Ok(matches(&self.faces(left)?, &self.faces(right)?));
            }
            _ => return self.read(recipe, |dice, _| sum(dice.iter().map(|die| die.face))),
        };
        self.record.iter_mut().for_each(|record| record.add(making, face));
        Ok(face)
    }

    fn term(&mut self, term: &Term<Recipe>) -> Rolled {
        match term {
            Term::Number(number) => Ok(*number),
            Term::Dice(recipe) => self.total(recipe),
        }
    }

    fn repeat(&mut self, count: u64, die: &Recipe) -> Rolled {
        let mut total = 0i128;
        for _ in 0..count {
            total += i128::from(self.total(die)?);
            self.machine.meter.spend(die.plain().map_or(1, |plain| plain.count))?;
        }
        Ok(checked(total.try_into().ok())?)
    }

    /// Rolls a call's dice and runs it, over again until that gives a result.
    fn expansion(
        &mut self,
        recipe: &Recipe,
        expansion: &Expansion,
    ) -> Result<Option<i64>, Diagnostic> {
        if recipe.witness().get() == Some(&None) {
            return Ok(None);
        }
        let (call, untouched, first_throw) =
            (expansion.call(recipe.span()), self.stream.clone(), self.throws());
        let (mut frame, probing) = (call.frame(), self.probing);
        for tries in 1..=MOST_TRIES {
            frame.reset(call.inputs);
            for (register, kind, pool) in call.expansions() {
                frame[register] = match kind {
                    Kind::Sequence => {
                        let mut roll = self.faces(pool)?;
                        call.library.settings.order.sort(&mut roll);
                        Value::sequence(roll)
                    }
                    _ => Value::Number(self.total(pool)?),
                };
            }
            self.probing = probing;
            if let Some(result) = self.result(&mut frame)? {
                return Ok(Some(result));
            }
            self.reject(first_throw..self.throws());
            if tries == SUSPICIOUS_TRIES
                && let Some(lowest) = self.lowest(recipe)
                && (probing || lowest.is_none())
            {
                // Whether a thread already knew this must not change what it rolls next.
                self.stream = untouched;
                return Ok(*recipe.witness().get_or_init(|| lowest));
            }
        }
        Err(too_many_tries("a result"))
    }

    fn result(&mut self, frame: &mut Frame<Recipe>) -> Result<Option<i64>, Diagnostic> {
        self.machine.meter.spend(frame.registers.len())?;
        match self.machine.run_once(frame)? {
            Some(Value::Dice(dice)) => self.outcome(&dice),
            Some(result) => result.number("a result").map(Some),
            None => {
                self.machine
                    .diagnostics
                    .no_result(frame.routine.name, || "its dice were rolled again".to_owned());
                Ok(None)
            }
        }
    }

    /// How many throws are on record.
    fn throws(&self) -> usize {
        self.record.as_ref().map_or(0, Record::len)
    }

    fn reject(&mut self, throws: Throws) {
        self.probing = false;
        self.record.iter_mut().for_each(|record| record.discard(throws.clone(), Fate::Rerolled));
    }
}

fn checked(value: Option<i64>) -> Result<i64, DiceError> {
    value.ok_or(DiceError::Overflow)
}

fn too_many_tries(wanted: &str) -> Diagnostic {
    Diagnostic::limit(format!("{} rolls in a row ended without {wanted}", grouped(MOST_TRIES)))
        .with_help("that is too rare to simulate; ask for the exact odds")
}
