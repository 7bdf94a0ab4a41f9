//! Following a recipe with real random dice.

mod table;

use oddsmith_dice::text::grouped;
use oddsmith_dice::{DiceError, Stream};

use self::table::Lying;
use super::recipe::{Expansion, Method, Recipe, Simulated};
use super::throw::{Fate, Record, Throws};
use crate::Diagnostic;
use crate::builtin::matches;
use crate::limits::{MOST_OPEN_CALLS, MOST_TRIES};
use crate::making::{Making, Term};
use crate::syntax::Kind;
use crate::value::{Value, sum};
use crate::vm::{Frame, Machine};

/// After so many runs without a result, it is time to ask whether there can be one.
const SUSPICIOUS_TRIES: u32 = 40;
/// Recipes within recipes that may be under way at once.
const MOST_OPEN_RECIPES: u32 = 5 * MOST_OPEN_CALLS;

/// A value, or `None` for the empty die.
type Rolled = Result<Option<i64>, Diagnostic>;

pub(super) struct Roller<'r, 'm> {
    machine: &'r mut Machine<'m, Simulated>,
    stream: Stream,
    /// The dice of the pools under way, innermost last.
    table: Vec<Lying>,
    record: Option<Record>,
    open: u32,
}

impl<'r, 'm> Roller<'r, 'm> {
    pub(super) fn new(machine: &'r mut Machine<'m, Simulated>, stream: Stream) -> Self {
        Self { machine, stream, table: Vec::new(), record: None, open: 0 }
    }

    pub(super) fn recording(self) -> Self {
        Self { record: Some(Record::default()), ..self }
    }

    pub(super) fn into_record(self) -> Record {
        self.record.unwrap_or_default()
    }

    /// Rolls a recipe and adds up its dice.
    #[inline]
    pub(super) fn total(&mut self, recipe: &Recipe) -> Rolled {
        match recipe.plain() {
            Some(plain) if self.record.is_none() => Ok(Some(plain.total(&mut self.stream))),
            _ => self.within(recipe, |roller| match recipe.method() {
                Method::Made(making) => roller.made(recipe, making),
                Method::Expansion(expansion) => roller.expansion(recipe, expansion),
            }),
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
            Making::Empty { .. } => return Ok(None),
            Making::Fair { low, high } if low == high && *low != 1 => return Ok(Some(*low)),
            Making::Fair { low, high } => {
                low.wrapping_add_unsigned(self.stream.below(high.abs_diff(*low) + 1))
            }
            Making::Faces(faces) => faces[self.stream.below(faces.len() as u64) as usize],
            Making::Repeat { count, die } => return self.repeat(*count, die),
            Making::RepeatRandom { count, die } => {
                let Some(count) = self.total(count)? else { return Ok(None) };
                let total = self.repeat(count.unsigned_abs(), die)?;
                return Ok(total
                    .map(|total| checked(total.checked_mul(count.signum())))
                    .transpose()?);
            }
            Making::Binary(binary, left, right) => {
                return match (self.term(left)?, self.term(right)?) {
                    (Some(left), Some(right)) => binary.apply(left, right).map(Some),
                    (None, None) => Ok(None),
                    _ if !binary.forgives_the_empty_die() => Ok(None),
                    (rolled @ Some(_), None) | (None, rolled) if making.passes_dice_through() => {
                        Ok(rolled)
                    }
                    (left, right) => binary.apply(left.unwrap_or(0), right.unwrap_or(0)).map(Some),
                };
            }
            Making::Absolute(pool) => {
                return Ok(self
                    .total(pool)?
                    .map(|total| checked(total.checked_abs()))
                    .transpose()?);
            }
            Making::Choose { selector, cases } => {
                let case = self
                    .total(selector)?
                    .and_then(|shown| cases.binary_search_by_key(&shown, |(value, _)| *value).ok());
                return case.map_or(Ok(None), |case| self.total(&cases[case].1));
            }
            Making::Pick { pool, positions, order } => return self.pick(pool, positions, *order),
            Making::Count(pool, scoring) => {
                return self.read(pool, |dice, _| {
                    Ok(dice.iter().map(|die| scoring.score(die.face)).sum())
                });
            }
            Making::Find(pool, pattern) => {
                return Ok(self.faces(pool)?.map(|roll| pattern.in_roll(&roll)));
            }
            Making::Matches(left, right) => {
                return Ok(self
                    .faces(left)?
                    .zip(self.faces(right)?)
                    .map(|(left, right)| matches(&left, &right)));
            }
            _ => return self.read(recipe, |dice, _| sum(dice.iter().map(|die| die.face))),
        };
        self.record.iter_mut().for_each(|record| record.add(making, face));
        Ok(Some(face))
    }

    fn term(&mut self, term: &Term<Recipe>) -> Rolled {
        match term {
            Term::Number(number) => Ok(Some(*number)),
            Term::Dice(recipe) => self.total(recipe),
        }
    }

    fn repeat(&mut self, count: u64, die: &Recipe) -> Rolled {
        let mut total = 0i128;
        for _ in 0..count {
            let Some(face) = self.total(die)? else { return Ok(None) };
            total += i128::from(face);
            self.machine.meter.spend(die.plain().map_or(1, |plain| plain.count))?;
        }
        Ok(Some(checked(total.try_into().ok())?))
    }

    /// Rolls a call's dice and runs it, over again until that gives a result.
    fn expansion(&mut self, recipe: &Recipe, expansion: &Expansion) -> Rolled {
        if recipe.is_known_empty() {
            return Ok(None);
        }
        let (call, untouched, first_throw) =
            (expansion.call(recipe.span()), self.stream.clone(), self.throws());
        let mut frame = call.frame();
        for tries in 1..=MOST_TRIES {
            frame.reset(call.inputs);
            let mut rolled = true;
            for (register, kind, pool) in call.expansions() {
                let argument = match kind {
                    Kind::Sequence => self.faces(pool)?.map(|mut roll| {
                        call.library.settings.order.sort(&mut roll);
                        Value::sequence(roll)
                    }),
                    _ => self.total(pool)?.map(Value::Number),
                };
                rolled &= argument.is_some();
                frame[register] = argument.unwrap_or_default();
            }
            if rolled && let Some(result) = self.result(&mut frame)? {
                return Ok(Some(result));
            }
            self.discard(first_throw..self.throws(), Fate::Rerolled);
            if !rolled
                || tries == SUSPICIOUS_TRIES && recipe.proves_empty(self.machine.meter.budget())
            {
                // Whether a thread already knew this must not change what it rolls next.
                self.stream = untouched;
                return Ok(None);
            }
        }
        Err(too_many_tries("a result"))
    }

    fn result(&mut self, frame: &mut Frame<Recipe>) -> Rolled {
        self.machine.meter.spend(frame.registers.len())?;
        match self.machine.run_once(frame)? {
            Some(Value::Dice(dice)) => self.total(&dice),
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

    fn discard(&mut self, throws: Throws, fate: Fate) {
        if let Some(record) = &mut self.record {
            record.discard(throws, fate);
        }
    }
}

fn checked(value: Option<i64>) -> Result<i64, DiceError> {
    value.ok_or(DiceError::Overflow)
}

fn too_many_tries(wanted: &str) -> Diagnostic {
    Diagnostic::limit(format!("{} rolls in a row ended without {wanted}", grouped(MOST_TRIES)))
        .with_help("that is too rare to simulate; ask for the exact odds")
}
