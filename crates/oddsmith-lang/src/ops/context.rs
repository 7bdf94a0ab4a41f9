//! What a rule has to work with: the settings, the budget, and a way to make dice.

use std::cell::Cell;
use std::sync::Arc;

use oddsmith_dice::{Budget, Meter, Order};
use rustc_hash::FxHashMap;

use super::{Cut, Dice, DiceOp, Outline, Passing, Sequence, Statistic, Term, Value};
use crate::diagnostic::{Diagnostic, Diagnostics, Dialect, Result, Span};
use crate::limits::{MOST_EXPLOSION_CUT, MOST_GROUPS, MOST_NESTING};
use crate::outcome::Codebook;

/// The remembered dice are forgotten when they take up this many words.
const MOST_REMEMBERED_WORDS: usize = 4 << 20;

/// A way to keep dice: worked out in full, or as recipes for rolling.
pub(crate) trait Backend {
    /// Makes dice from parts that it made itself, none of which is the empty die.
    fn make(&self, op: &DiceOp, outline: Outline, cx: &Context) -> Result<Dice>;

    /// The chance of one more roll below which a die stops exploding.
    fn negligible(&self) -> f64 {
        MOST_EXPLOSION_CUT
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Settings {
    pub(crate) dialect: Dialect,
    pub(crate) order: Order,
    pub(crate) function_depth: u32,
    pub(crate) is_function_depth_chosen: bool,
    /// If the program chooses one, it holds for `!` as well as for `[explode]`.
    pub(crate) explode_depth: Option<u64>,
}

impl Settings {
    /// Those that a program starts with.
    pub(crate) fn of(dialect: Dialect) -> Self {
        Self {
            dialect,
            order: Order::HighestFirst,
            function_depth: 10,
            is_function_depth_chosen: false,
            explode_depth: None,
        }
    }
}

pub(crate) struct Context<'a> {
    pub(super) backend: &'a dyn Backend,
    pub(crate) meter: Meter<'a>,
    pub(crate) codebook: Codebook,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) settings: Settings,
    /// What is being worked on.
    pub(crate) span: Span,
    /// What was cut from explosions on a way that keeps no account of it, and so counts for all.
    pub(crate) stray_cut: Cell<Cut>,
    /// A sequence that has gone out of use, whose storage may serve for the next.
    spare: Option<Sequence>,
    made: FxHashMap<DiceOp, Dice>,
    made_words: usize,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        backend: &'a dyn Backend,
        codebook: Codebook,
        budget: &'a dyn Budget,
    ) -> Self {
        Self {
            backend,
            meter: Meter::new(budget),
            codebook,
            diagnostics: Diagnostics::default(),
            settings: Settings::of(Dialect::default()),
            span: Span::default(),
            stray_cut: Cell::default(),
            spare: None,
            made: FxHashMap::default(),
            made_words: 0,
        }
    }

    /// Makes dice, or finds them among those made before. Whatever is made from the empty die is
    /// empty too, so a rule that says otherwise has to look for it first.
    pub(crate) fn make(&mut self, mut op: DiceOp) -> Result<Dice> {
        if op.parts().into_iter().any(Dice::is_empty) {
            op = DiceOp::Empty(0);
        }
        if let Some(dice) = self.made.get(&op) {
            return Ok(dice.clone());
        }
        // No collection can see into dice.
        self.codebook.end_scratch();
        let outline = op.outline();
        if outline.groups > MOST_GROUPS {
            return Err(Diagnostic::past_limit("this pool has more than", MOST_GROUPS, "parts"));
        }
        if outline.trims as usize > MOST_NESTING {
            return Err(Diagnostic::limit(format!(
                "these dice are kept or dropped more than {MOST_NESTING} times over"
            )));
        }
        let dice = self.backend.make(&op, outline, self)?;
        if let Some(as_thrown) = op.as_thrown() {
            dice.set_as_thrown(self.make(as_thrown)?);
        }
        let held = op.parts().into_iter().chain([&dice]).map(|dice| dice.form().words());
        let words = 32 + held.sum::<usize>();
        self.meter.spend(words)?;
        self.made_words += words;
        if self.made_words > MOST_REMEMBERED_WORDS {
            self.forget();
        }
        self.made.insert(op, dice.clone());
        Ok(dice)
    }

    /// Forgets the dice that it has made.
    pub(crate) fn forget(&mut self) {
        self.made.clear();
        self.made_words = 0;
    }

    /// Whether a short cut that keeps no account of what was cut may roll these `dice`.
    pub(crate) fn overlooks_cut(&self, dice: &Dice) -> bool {
        let (cut, stray) = (dice.cut(), self.stray_cut.get());
        self.stray_cut.set(Cut { explosions: stray.explosions.max(cut.explosions), ..stray });
        cut.chance().is_none()
    }

    /// Reports that the function depth cut short this `share` of an output's runs, or else one roll.
    pub(crate) fn report_depth(&mut self, share: Option<f64>) -> Result<()> {
        let Settings { dialect, is_function_depth_chosen, .. } = self.settings;
        let dialect = (!is_function_depth_chosen).then_some(dialect);
        self.diagnostics.report_depth(share, self.span, dialect)
    }

    pub(crate) fn empty_die(&mut self) -> Result<Value> {
        self.make(DiceOp::Empty(0)).map(Value::Dice)
    }

    /// What a parameter holds at the function's door.
    #[inline]
    pub(crate) fn pass(&mut self, argument: &Value, passing: Passing) -> Result<Value> {
        Ok(match passing {
            Passing::AsItIs | Passing::Rolled => argument.clone(),
            Passing::Listed => Value::sequence(vec![self.total(argument)?]),
            Passing::Summed => Value::Number(self.total(argument)?),
            Passing::AsDie => Value::Dice(self.pool(argument)?),
        })
    }

    /// A whole number, or the sum of a sequence of them. `role` names it if it is neither.
    #[inline]
    pub(crate) fn number(&self, value: &Value, role: &str) -> Result<i64> {
        self.codebook.number(self.quantity(value, role)?, role)
    }

    /// The same where a fraction will do.
    #[inline]
    pub(crate) fn quantity(&self, value: &Value, role: &str) -> Result<i64> {
        match self.term(value)? {
            Term::Number(number) => self.codebook.quantity(number, role),
            Term::Dice(_) => Err(Diagnostic::error(format!("{role} must be a number, not dice"))
                .with_help("`(roll d6)` is one outcome, and the program goes on once for each")),
        }
    }

    /// A `value` that isn't dice as one code, which is how a field holds a sequence.
    #[inline]
    pub(super) fn boxed(&self, value: &Value) -> i64 {
        match value {
            Value::Number(outcome) => *outcome,
            Value::Sequence(members) => self.codebook.of_sequence(members),
            Value::Dice(_) => unreachable!("dice are rolled or refused first"),
        }
    }

    #[inline]
    pub(super) fn unboxed(&self, value: i64) -> Value {
        self.codebook.sequence(value).map_or(Value::Number(value), Value::Sequence)
    }

    /// One outcome or the sum of a sequence, for a value that isn't dice.
    #[inline]
    pub(crate) fn total(&self, value: &Value) -> Result<i64> {
        match value {
            Value::Number(outcome) => Ok(*outcome),
            _ => Statistic::Total.of_any(&self.codebook, value.members().unwrap_or_default()),
        }
    }

    #[inline]
    pub(super) fn term(&self, value: &Value) -> Result<Term> {
        match value {
            Value::Dice(dice) => Ok(Term::Dice(dice.clone())),
            _ => self.total(value).map(Term::Number),
        }
    }

    /// `value` as a parameter `X:d` takes it.
    pub(crate) fn pool(&mut self, value: &Value) -> Result<Dice> {
        match self.term(value)? {
            Term::Dice(pool) => Ok(pool),
            Term::Number(number) => self.make(DiceOp::Fair(number, number)),
        }
    }

    /// One die that shows the total of `value`.
    pub(crate) fn die(&mut self, value: &Value) -> Result<Dice> {
        let pool = self.pool(value)?;
        self.make(DiceOp::Repeat(1, pool))
    }

    /// `value` as `output` shows it, and as `d` takes it unless it is a number.
    pub(crate) fn faces(&mut self, value: &Value) -> Result<Dice> {
        match value {
            Value::Sequence(faces) if faces.is_empty() => self.make(DiceOp::Empty(0)),
            Value::Sequence(faces) => self.make(DiceOp::Faces(faces.clone())),
            Value::Number(_) | Value::Dice(_) => self.pool(value),
        }
    }

    /// One pool of all the `parts`, to which the empty die adds nothing.
    pub(super) fn join(&mut self, parts: &[&Value]) -> Result<Dice> {
        let mut pools = parts.iter().map(|part| self.pool(part)).collect::<Result<Vec<_>>>()?;
        pools.retain(|pool| !pool.is_empty());
        self.make(if pools.is_empty() { DiceOp::Empty(0) } else { DiceOp::Join(pools) })
    }

    /// A statistic of `roll`, as a function with a parameter `ROLL:s` would give it.
    #[inline]
    pub(super) fn read(&mut self, roll: &Value, statistic: Statistic) -> Result<Value> {
        if let Some(members) = roll.members() {
            return Ok(Value::Number(statistic.of_any(&self.codebook, members)?));
        }
        let pool = self.pool(roll)?;
        self.make(DiceOp::Read(pool, statistic, self.settings.order)).map(Value::Dice)
    }

    /// Treats `argument` as a parameter `N:n` does: anything but a number gives a die.
    pub(super) fn for_each_number(
        &mut self,
        argument: &Value,
        mut rule: impl FnMut(&mut Self, i64) -> Result<Value>,
    ) -> Result<Value> {
        if let Value::Number(number) = argument {
            return rule(self, *number);
        }
        let (selector, mut cases) = (self.die(argument)?, Vec::new());
        for &number in selector.form().totals(&self.meter)? {
            let result = rule(self, number)?;
            cases.push((number, self.pool(&result)?));
        }
        self.make(DiceOp::Switch(selector, cases)).map(Value::Dice)
    }

    /// Keeps the storage of a short sequence that is no longer needed.
    #[inline]
    pub(crate) fn recycle(&mut self, sequence: Sequence) {
        if Arc::strong_count(&sequence) == 1 && sequence.capacity() <= 256 {
            self.spare = Some(sequence);
        }
    }

    /// The sequence that `fill` writes.
    #[inline]
    pub(super) fn sequence(
        &mut self,
        fill: impl FnOnce(&mut Vec<i64>, &Self) -> Result<()>,
    ) -> Result<Value> {
        let mut sequence = self.spare.take().unwrap_or_default();
        let members = Arc::make_mut(&mut sequence);
        members.clear();
        fill(members, self)?;
        Ok(Value::Sequence(sequence))
    }
}
