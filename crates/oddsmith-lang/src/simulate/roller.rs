//! Following a recipe with real random dice.

mod expansion;
mod follower;
mod narrator;
mod pilot;
mod searcher;
mod table;

use oddsmith_dice::text::grouped;
use oddsmith_dice::{DiceError, FairDie, Order, Stream};

use self::narrator::Narrator;
use self::pilot::{At, Nobody};
use self::table::Lying;
use super::recipe::{Procedure, Recipe, Witness};
use super::story::Story;
use super::throw::{Fate, Throws, Transcript};
use crate::diagnostic::{Diagnostic, Result, Retry};
use crate::limits::{MOST_OPEN_CALLS, MOST_TRIES};
use crate::ops::{Arithmetic, Change, Dice, DiceOp, Statistic, Term, matches};
use crate::vm::{Exit, Machine};

/// Recipes within recipes that may be under way at once.
const MOST_OPEN_RECIPES: u32 = 5 * MOST_OPEN_CALLS;

/// How the choices of a game are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    Best {
        lists_choices: bool,
    },
    /// With so many playouts for each.
    Search(u64),
    /// For a run that only has to be possible.
    Random,
}

impl Policy {
    /// That for a run which only has to be possible. A solution is kept, but a search would be wasted.
    pub(super) fn for_any_run(self) -> Self {
        if let Self::Best { .. } = self { self } else { Self::Random }
    }
}

pub(super) struct Roller<'r, 'm> {
    pub(super) machine: &'r mut Machine<'m>,
    stream: Stream,
    policy: Policy,
    /// If it has one, that makes the choices instead.
    story: Option<&'r mut Story>,
    /// The last fair die that a prompter rolled, by its sides.
    die: (i64, FairDie),
    /// The dice of the pools under way, innermost last.
    table: Vec<Lying>,
    /// Room for the faces of one of them.
    faces: Vec<i64>,
    record: Option<Transcript>,
    /// Whether any possible outcome will do, so that an expansion can give its witness.
    probing: bool,
    /// Whether a run has met the function depth since this was last cleared.
    pub(super) is_cut: bool,
}

impl<'r, 'm> Roller<'r, 'm> {
    pub(super) fn new(machine: &'r mut Machine<'m>, stream: Stream, policy: Policy) -> Self {
        Self {
            machine,
            stream,
            policy,
            story: None,
            die: (1, FairDie::new(1)),
            table: Vec::new(),
            faces: Vec::new(),
            record: None,
            probing: false,
            is_cut: false,
        }
    }

    pub(super) fn recording(self) -> Self {
        Self { record: Some(Transcript::default()), ..self }
    }

    pub(super) fn telling(self, story: &'r mut Story) -> Self {
        Self { story: Some(story), ..self }
    }

    /// Runs a frame that makes no choices, until it returns or reaches a command.
    #[inline]
    pub(super) fn proceed(&mut self, at: At) -> Result<Exit> {
        match self.story {
            Some(_) => self.fly(&mut Narrator::default(), at),
            None => self.fly(&mut Nobody, at),
        }
    }

    /// What has been thrown since this was last asked.
    pub(super) fn take_record(&mut self) -> Transcript {
        self.record.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Forgets a trial that is over.
    pub(super) fn start_afresh(&mut self) {
        self.is_cut = false;
        self.take_record();
    }

    /// Rolls a recipe that may be the empty die, and adds up its dice.
    #[inline]
    pub(super) fn outcome(&mut self, recipe: &Recipe) -> Result<Option<i64>> {
        match (&recipe.fair, &recipe.procedure) {
            (Some(fair), _) if self.record.is_none() => Ok(Some(fair.total(&mut self.stream))),
            (_, Procedure::Made(op)) => self.within(recipe, |roller| roller.made(recipe, op)),
            (_, Procedure::Expansion(_)) if self.probing => {
                Self::witness(self.machine, recipe, self.policy).map(|it| self.heed(it))
            }
            (_, Procedure::Expansion(call)) => self.within(recipe, |it| it.expansion(recipe, call)),
        }
    }

    fn heed(&mut self, witness: Witness) -> Option<i64> {
        match witness {
            Witness::Outcome(outcome) => Some(outcome),
            Witness::Empty { is_cut } => {
                self.is_cut |= is_cut;
                None
            }
        }
    }

    /// The same for dice that are known to have outcomes.
    #[inline]
    fn total(&mut self, part: &Recipe) -> Result<i64> {
        self.outcome(part)?.ok_or_else(|| too_many_tries("a result"))
    }

    fn within<T>(
        &mut self,
        recipe: &Recipe,
        roll: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.machine.nesting += 1;
        let rolled = match self.machine.cx.meter.spend(16) {
            Err(stop) => Err(stop.into()),
            Ok(()) if self.machine.nesting > MOST_OPEN_RECIPES => {
                Err(Diagnostic::limit("these dice are nested too deeply to roll"))
            }
            Ok(()) => roll(self),
        };
        self.machine.nesting -= 1;
        rolled.map_err(|fault| fault.at(recipe.span))
    }

    fn made(&mut self, recipe: &Recipe, op: &DiceOp) -> Result<Option<i64>> {
        Ok(Some(match op {
            DiceOp::Empty(_) => return Ok(None),
            DiceOp::StandIn(_) => 0,
            DiceOp::Fair(low, high) if low == high && *low != 1 => *low,
            DiceOp::Fair(low, high) => {
                let face = low.wrapping_add_unsigned(self.stream.below(high.abs_diff(*low) + 1));
                self.thrown(op, face)
            }
            DiceOp::Faces(faces) => {
                let face = faces[self.stream.below(faces.len() as u64) as usize];
                self.thrown(op, face)
            }
            DiceOp::Repeat(count, die) => self.repeat(*count, die)?,
            DiceOp::Hand(..)
            | DiceOp::Varying(..)
            | DiceOp::Join(_)
            | DiceOp::EachDie(..)
            | DiceOp::Keep(..) => self.read(recipe, &Statistic::Total, Order::HighestFirst)?,
            DiceOp::RepeatRandom(count, die) => {
                let count = self.count(Recipe::of(count))?;
                let total = self.repeat(count.unsigned_abs(), die)?;
                if count < 0 { Change::Negate.of(&self.machine.cx.codebook, total)? } else { total }
            }
            DiceOp::Arithmetic(rule, left, right) => match (self.term(left)?, self.term(right)?) {
                (Some(left), Some(right)) => rule.of_any(&self.machine.cx.codebook, left, right)?,
                (left, right) if left != right && rule.forgives_the_empty_die() => {
                    rule.of_any(&self.machine.cx.codebook, left.unwrap_or(0), right.unwrap_or(0))?
                }
                _ => return Ok(None),
            },
            DiceOp::Read(pool, statistic, order) => {
                self.read(Recipe::of(pool), statistic, *order)?
            }
            DiceOp::Matches(left, right) => matches(&self.faces(left)?, &self.faces(right)?),
            DiceOp::Weighted(cases) => {
                let drawn = self.stream.below_any(&cases[cases.len() - 1].1);
                match &cases[cases.partition_point(|(_, bound)| *bound <= drawn)].0 {
                    Term::Number(face) => self.thrown(op, *face),
                    Term::Dice(dice) => self.total(Recipe::of(dice))?,
                }
            }
            DiceOp::Switch(selector, cases) => {
                let shown = self.total(Recipe::of(selector))?;
                self.total(Recipe::of(&cases[cases.partition_point(|(it, _)| *it < shown)].1))?
            }
        }))
    }

    /// Rolls a number of dice.
    fn count(&mut self, count: &Recipe) -> Result<i64> {
        let count = self.total(count)?;
        self.machine.cx.codebook.number(count, "the number of dice")
    }

    fn term(&mut self, term: &Term) -> Result<Option<i64>> {
        match term {
            Term::Number(number) => Ok(Some(*number)),
            Term::Dice(dice) => self.outcome(Recipe::of(dice)),
        }
    }

    fn repeat(&mut self, count: u64, die: &Dice) -> Result<i64> {
        let (die, mut total, mut coded) = (Recipe::of(die), 0i128, None);
        for _ in 0..count {
            let (face, codebook) = (self.total(die)?, &self.machine.cx.codebook);
            match coded {
                _ if !codebook.is_used() => total += i128::from(face),
                Some(sum) => coded = Some(Arithmetic::Add.of_any(codebook, sum, face)?),
                None => coded = Some(face),
            }
            self.machine.cx.meter.spend(die.fair.as_ref().map_or(1, |fair| fair.count))?;
        }
        Ok(coded.or(total.try_into().ok()).ok_or(DiceError::Overflow)?)
    }

    fn thrown(&mut self, die: &DiceOp, face: i64) -> i64 {
        if let Some(record) = &mut self.record {
            record.add(die, face, &self.machine.cx.codebook);
        }
        face
    }

    #[inline]
    fn note(&mut self, note: impl FnOnce(&mut Transcript)) {
        if let Some(record) = &mut self.record {
            note(record);
        }
    }

    /// How many throws are on record.
    fn throws(&self) -> usize {
        self.record.as_ref().map_or(0, Transcript::len)
    }

    /// Sets dice aside to be rolled again. A witness is the same each time, so probing ends.
    fn reject(&mut self, throws: Throws) {
        self.probing = false;
        self.note(|record| record.discard(throws, Fate::Rerolled));
    }
}

pub(super) fn too_many_tries(wanted: &str) -> Diagnostic {
    Diagnostic::limit(format!("{} rolls in a row ended without {wanted}", grouped(MOST_TRIES)))
        .with_help("that is too rare to simulate; ask for the exact odds")
        .with_retry(Retry::Diagnose)
}
