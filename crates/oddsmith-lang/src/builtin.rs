//! The built-in functions: their names, and what each does.

use oddsmith_dice::Order::{HighestFirst, LowestFirst};
use oddsmith_dice::{DiceError, Keep, Order, Pattern};

use crate::Diagnostic;
use crate::ir::Settings;
use crate::making::{Making, Outlined, Scoring};
use crate::operator::{Binary, Comparison, Test};
use crate::value::Value;
use crate::vm::{Dice, Machine};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Absolute,
    /// The higher or the lower of two numbers.
    Extreme(Binary),
    Contains,
    Count,
    /// The total of some dice from one end of one or more pools.
    Kept(Order),
    Middle,
    Maximum,
    Explode,
    Sort,
    Reverse,
    LargestSet,
    LongestStraight,
    SetsOf,
}

const BUILTINS: [(&str, Builtin); 19] = [
    ("absolute N", Builtin::Absolute),
    ("highest N of DICE", Builtin::Kept(HighestFirst)),
    ("highest N of A and B", Builtin::Kept(HighestFirst)),
    ("highest N of A and B and C", Builtin::Kept(HighestFirst)),
    ("highest of A and B", Builtin::Extreme(Binary::Highest)),
    ("lowest N of DICE", Builtin::Kept(LowestFirst)),
    ("lowest N of A and B", Builtin::Kept(LowestFirst)),
    ("lowest N of A and B and C", Builtin::Kept(LowestFirst)),
    ("lowest of A and B", Builtin::Extreme(Binary::Lowest)),
    ("middle N of DICE", Builtin::Middle),
    ("ROLL contains N", Builtin::Contains),
    ("count VALUES in ROLL", Builtin::Count),
    ("maximum of DICE", Builtin::Maximum),
    ("explode DICE", Builtin::Explode),
    ("sort ROLL", Builtin::Sort),
    ("reverse ROLL", Builtin::Reverse),
    ("largest set in ROLL", Builtin::LargestSet),
    ("longest straight in ROLL", Builtin::LongestStraight),
    ("sets of N in ROLL", Builtin::SetsOf),
];

fn shape_of(signature: &str) -> impl Iterator<Item = &str> {
    signature.split(' ').map(|part| if part.starts_with(char::is_uppercase) { "_" } else { part })
}

impl Builtin {
    /// The one with this shape, such as `highest _ of _`.
    pub(crate) fn named(shape: &str) -> Option<Self> {
        BUILTINS
            .iter()
            .find(|(signature, _)| shape_of(signature).eq(shape.split(' ')))
            .map(|(_, builtin)| *builtin)
    }

    /// Whether it takes a sequence as its sum. Plans can see through those that say so.
    pub(crate) fn adds_up_sequences(self) -> bool {
        matches!(
            self,
            Self::Absolute
                | Self::Extreme(_)
                | Self::Kept(_)
                | Self::Middle
                | Self::Maximum
                | Self::Explode
        )
    }

    /// Whether the order of a sequence is nothing to it.
    pub(crate) fn ignores_order(self) -> bool {
        self.adds_up_sequences()
            || matches!(
                self,
                Self::Contains
                    | Self::Count
                    | Self::Sort
                    | Self::LargestSet
                    | Self::LongestStraight
                    | Self::SetsOf
            )
    }

    /// How to call one whose first word is `word`.
    pub(crate) fn starting_with(word: &str) -> Option<&'static str> {
        Self::signatures()
            .map(|(_, signature)| signature)
            .find(|signature| signature.split(' ').next() == Some(word))
    }

    /// The shape of each, and how to call it.
    pub(crate) fn signatures() -> impl Iterator<Item = (String, &'static str)> {
        BUILTINS
            .iter()
            .map(|(signature, _)| (shape_of(signature).collect::<Vec<_>>().join(" "), *signature))
    }
}

type Applied<D> = Result<Value<<D as Dice>::Pool>, Diagnostic>;

impl<D: Dice> Machine<'_, D> {
    pub(crate) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[&Value<D::Pool>],
        settings: Settings,
    ) -> Applied<D> {
        let (first, last) = (arguments[0], arguments[arguments.len() - 1]);
        match builtin {
            Builtin::Absolute => match first {
                Value::Dice(pool) => self.make_value(Making::Absolute(pool.clone())),
                _ => self.for_each_number(first, |_, n| {
                    Ok(Value::Number(n.checked_abs().ok_or(DiceError::Overflow)?))
                }),
            },
            Builtin::Extreme(binary) => match (first, last) {
                (Value::Number(left), Value::Number(right)) => {
                    Ok(Value::Number(binary.apply(*left, *right)?))
                }
                _ => self.make_value(Making::Binary(binary, self.term(first)?, self.term(last)?)),
            },
            Builtin::Contains => {
                self.for_each_number(last, |machine, n| machine.find(Pattern::Contains(n), first))
            }
            Builtin::Count => self.count(first, last),
            Builtin::Kept(order) => {
                self.kept(first, &arguments[1..], |count| Keep::First(order, count))
            }
            Builtin::Middle => {
                self.kept(first, &arguments[1..], |count| Keep::Middle(HighestFirst, count))
            }
            Builtin::Maximum => {
                let pool = self.pool(first)?;
                Ok(Value::Number(self.outcomes(&pool)?.values().last().copied().unwrap_or(0)))
            }
            Builtin::Explode => {
                let pool = self.die(first)?;
                let top = self.outcomes(&pool)?.values().last().copied().unwrap_or(0);
                let rules = vec![(Test(Comparison::Equal, top), settings.explode_depth)];
                self.make_value(Making::Explode { pool, rules, compound: true })
            }
            Builtin::Sort | Builtin::Reverse => match first.members().map(<[i64]>::to_vec) {
                None => self.die(first).map(Value::Dice),
                Some(members) if members.is_empty() && builtin == Builtin::Reverse => {
                    Ok(Value::Number(0))
                }
                Some(mut members) => {
                    if builtin == Builtin::Sort {
                        settings.order.sort(&mut members)
                    } else {
                        members.reverse()
                    }
                    Ok(Value::sequence(members))
                }
            },
            Builtin::LargestSet => self.find(Pattern::LargestSet, last),
            Builtin::LongestStraight => self.find(Pattern::LongestStraight, last),
            Builtin::SetsOf => self
                .for_each_number(first, |machine, size| machine.find(Pattern::SetsOf(size), last)),
        }
    }

    /// Treats `argument` as a parameter `N:n` does: anything but a number gives a die.
    fn for_each_number(
        &mut self,
        argument: &Value<D::Pool>,
        mut run: impl FnMut(&mut Self, i64) -> Applied<D>,
    ) -> Applied<D> {
        if let Value::Number(number) = argument {
            return run(self, *number);
        }
        let selector = self.die(argument)?;
        let mut cases = Vec::new();
        for &number in self.outcomes(&selector)?.values() {
            let result = run(self, number)?;
            cases.push((number, self.pool(&result)?));
        }
        self.make_value(Making::Choose { selector, cases })
    }

    fn find(&mut self, pattern: Pattern, roll: &Value<D::Pool>) -> Applied<D> {
        if let Some(members) = roll.members() {
            return Ok(Value::Number(pattern.in_roll(members)));
        }
        let pool = self.pool(roll)?;
        let Pattern::Contains(face) = pattern else {
            return self.make_value(Making::Find(pool, pattern));
        };
        let count =
            self.make_value(Making::Count(pool, Scoring::test(Test(Comparison::Equal, face))))?;
        self.binary(Binary::Compare(Comparison::Greater), &count, &Value::Number(0))
    }

    fn count(&mut self, values: &Value<D::Pool>, roll: &Value<D::Pool>) -> Applied<D> {
        let making = match (values.members(), roll.members()) {
            (Some(values), Some(roll)) => return Ok(Value::Number(matches(values, roll))),
            (Some(values), None) => Making::Count(self.pool(roll)?, Scoring::members(values)),
            (None, Some(roll)) => Making::Count(self.pool(values)?, Scoring::members(roll)),
            (None, None) => Making::Matches(self.pool(values)?, self.pool(roll)?),
        };
        self.make_value(making)
    }

    fn kept(
        &mut self,
        count: &Value<D::Pool>,
        pools: &[&Value<D::Pool>],
        keep: impl Fn(u64) -> Keep,
    ) -> Applied<D> {
        let pool = if let [pool] = pools { self.pool(pool)? } else { self.join(pools)? };
        self.for_each_number(count, |machine, count| {
            if count < 1 && pool.outline().empty {
                return machine.make_value(Making::certain(0));
            }
            let kept = machine.make(Making::Keep(pool.clone(), keep(count.max(0) as u64)))?;
            machine.make_value(Making::total(kept))
        })
    }
}

/// How many pairs of a member from each agree.
pub(crate) fn matches(values: &[i64], roll: &[i64]) -> i64 {
    if values.len() > 64 {
        return Scoring::members(values).count(roll);
    }
    values.iter().map(|value| Test(Comparison::Equal, *value).count(roll)).sum()
}
