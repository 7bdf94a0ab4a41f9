//! How an operation on two numbers carries over to sequences and dice.

use super::{
    Arithmetic, Change, Comparison, Context, Dice, DiceOp, Operand, Reads, Score, Statistic, Term,
    Test, Value,
};
use crate::diagnostic::Result;
use crate::outcome::Codebook;

impl Arithmetic {
    /// As an operator.
    pub(super) fn operate(self, cx: &mut Context, left: &Value, right: &Value) -> Result<Value> {
        const ZERO: &Value = &Value::Number(0);
        let is_empty = |value: &Value| value.dice().is_some_and(Dice::is_empty);
        if self.forgives_the_empty_die() && is_empty(left) != is_empty(right) {
            // A pool beside it stays a pool.
            return match (is_empty(left), left, right) {
                (true, _, Value::Dice(pool)) if matches!(self, Self::Subtract) => {
                    cx.make(DiceOp::EachDie(pool.clone(), Change::Negate)).map(Value::Dice)
                }
                (true, _, pool @ Value::Dice(_)) | (false, pool @ Value::Dice(_), _) => {
                    Ok(pool.clone())
                }
                (true, ..) => self.operate(cx, ZERO, right),
                (false, ..) => self.operate(cx, left, ZERO),
            };
        }
        if let Self::Compare(comparison) = self
            && let Some(count) = comparison.of_any(&cx.codebook, left, right)?
        {
            return Ok(Value::Number(count));
        }
        match (cx.term(left)?, cx.term(right)?) {
            (Term::Number(left), Term::Number(right)) => {
                self.of_any(&cx.codebook, left, right).map(Value::Number)
            }
            (left, right) => cx.make(DiceOp::Arithmetic(self, left, right)).map(Value::Dice),
        }
    }

    /// As a function with two parameters `:n`, which gives a die unless it is given numbers.
    pub(super) fn call(self, cx: &mut Context, left: &Value, right: &Value) -> Result<Value> {
        if let (Value::Number(left), Value::Number(right)) = (left, right) {
            return self.of_any(&cx.codebook, *left, *right).map(Value::Number);
        }
        cx.make(DiceOp::Arithmetic(self, cx.term(left)?, cx.term(right)?)).map(Value::Dice)
    }

    pub(super) fn reads(self, operand: Operand) -> Reads {
        match (self, operand.other) {
            (Self::Compare(comparison), Some(&Value::Number(number))) => {
                Reads::Statistic(Statistic::Count(Score::test(comparison.test(operand, number))))
            }
            (Self::Compare(_), Some(Value::Sequence(_)) | None) => Reads::Whole,
            // These are how people ask for a total, which a plan then needn't know at once.
            (Self::Add, Some(Value::Number(0))) | (Self::Multiply, Some(Value::Number(1))) => {
                Reads::Statistic(Statistic::Total)
            }
            (Self::And, _) => Reads::Truth,
            (Self::Add | Self::Subtract | Self::Multiply | Self::Or | Self::Other(_), _)
            | (Self::Highest | Self::Lowest | Self::Exact(_), _)
            | (Self::Compare(_), Some(Value::Dice(_))) => Reads::Total,
        }
    }
}

impl Comparison {
    /// Its result, unless either side is dice. Against a number, a sequence counts its members.
    #[inline(always)]
    pub(crate) fn of(self, left: &Value, right: &Value) -> Option<i64> {
        use Value::{Dice, Number, Sequence};
        Some(match (left, right) {
            (Number(left), Number(right)) => self.accepts(left.cmp(right)).into(),
            (Sequence(members), Number(number)) => Test(self, *number).count(members),
            (Number(number), Sequence(members)) => Test(self.flipped(), *number).count(members),
            (Sequence(left), Sequence(right)) => self.accepts(left.cmp(right)).into(),
            (Dice(_), _) | (_, Dice(_)) => return None,
        })
    }

    /// The same for outcomes of any kind. The codes of fractions don't sort as they do.
    fn of_any(self, book: &Codebook, left: &Value, right: &Value) -> Result<Option<i64>> {
        let (Some(ones), Some(others)) = (left.members(), right.members()) else { return Ok(None) };
        self.admit(book, ones)?;
        self.admit(book, others)?;
        Ok(if !book.has_fractions() || !self.needs_order() {
            self.of(left, right)
        } else if left.kind() == right.kind() {
            Some(self.accepts(book.compare_members(ones, others)).into())
        } else {
            let pairs = ones.iter().flat_map(|a| others.iter().map(|b| book.compare(*a, *b)));
            Some(pairs.filter(|ordering| self.accepts(*ordering)).count() as i64)
        })
    }

    /// What it asks of an operand, when the other is this number.
    pub(crate) fn test(self, operand: Operand, number: i64) -> Test {
        Test(if operand.index == 0 { self } else { self.flipped() }, number)
    }
}
