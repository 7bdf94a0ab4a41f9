//! The built-in functions.

use oddsmith_dice::Keep;
use oddsmith_dice::Order::{HighestFirst, LowestFirst};
use oddsmith_dice::Pattern::{Contains, LargestSet, LongestStraight, SetsOf};
use oddsmith_dice::text::Percent;

use super::Arithmetic::{Highest, Lowest};
use super::Rule::{Arithmetic, Binary, Pattern, PatternOf, Unary, Variadic};
use super::operators::ABSOLUTE;
use super::{
    Change, Comparison, Context, Definition, Dice, DiceOp, Operand, Reads, Rule, Score, Statistic,
    Syntax, Test, Value, chance, matches, suffix,
};
use crate::diagnostic::{Diagnostic, Dialect, Result};

/// The extra rolls of AnyDice's `[explode]`, unless the program sets their number.
const EXPLODE_DEPTH: u64 = 2;

/// Those that AnyDice has too.
static ANYDICE: &[Definition] = &[
    builtin("absolute N", Unary(absolute, Reads::Total)),
    builtin("highest N of DICE", Variadic(highest, Reads::Total)),
    builtin("highest N of A and B", Variadic(highest, Reads::Total)),
    builtin("highest N of A and B and C", Variadic(highest, Reads::Total)),
    builtin("highest of A and B", Arithmetic(Highest)),
    builtin("lowest N of DICE", Variadic(lowest, Reads::Total)),
    builtin("lowest N of A and B", Variadic(lowest, Reads::Total)),
    builtin("lowest N of A and B and C", Variadic(lowest, Reads::Total)),
    builtin("lowest of A and B", Arithmetic(Lowest)),
    builtin("middle N of DICE", Variadic(middle, Reads::Total)),
    builtin("ROLL contains N", PatternOf(0, Contains)),
    builtin("count VALUES in ROLL", Binary(count, count_reads)),
    builtin("maximum of DICE", Unary(maximum, Reads::Total)),
    builtin("explode DICE", Unary(explode, Reads::Total)),
    builtin("sort ROLL", Unary(sort, Reads::Sorted)),
    builtin("reverse ROLL", Unary(reverse, Reads::Reversed)),
];

static OURS: &[Definition] = &[
    builtin("largest set in ROLL", Pattern(LargestSet)),
    builtin("longest straight in ROLL", Pattern(LongestStraight)),
    builtin("sets of N in ROLL", PatternOf(1, SetsOf)),
    builtin("hand of N from DECK", Binary(chance::hand, chance::hand_reads)),
    builtin("DECK without CARDS", Binary(chance::without, chance::without_reads)),
];

pub(super) fn all() -> impl Iterator<Item = &'static Definition> {
    ANYDICE.iter().chain(OURS)
}

pub(super) fn is_in_anydice(builtin: &Definition) -> bool {
    ANYDICE.iter().any(|it| it.name == builtin.name)
}

const fn builtin(name: &'static str, rule: Rule) -> Definition {
    Definition { name, syntax: Syntax::Call, rule }
}

fn absolute(cx: &mut Context, value: &Value) -> Result<Value> {
    ABSOLUTE.call(cx, value, &Value::Number(0))
}

fn highest(cx: &mut Context, arguments: &[&Value]) -> Result<Value> {
    kept(cx, arguments, |count| Keep::First(HighestFirst, count))
}

fn lowest(cx: &mut Context, arguments: &[&Value]) -> Result<Value> {
    kept(cx, arguments, |count| Keep::First(LowestFirst, count))
}

fn middle(cx: &mut Context, arguments: &[&Value]) -> Result<Value> {
    kept(cx, arguments, |count| Keep::Middle(HighestFirst, count))
}

/// The total of as many dice as the first argument says, from all the others together.
fn kept(cx: &mut Context, arguments: &[&Value], keep: fn(u64) -> Keep) -> Result<Value> {
    let pool = match &arguments[1..] {
        [pool] => cx.pool(pool)?,
        pools => cx.join(pools)?,
    };
    if pool.is_empty() {
        // All runs are left out but those that keep no dice.
        let counts = cx.pool(arguments[0])?;
        let keeps_none = counts.form().totals(&cx.meter)?.first().is_some_and(|least| *least < 1);
        return if keeps_none {
            cx.pool(&Value::Number(0)).map(Value::Dice)
        } else {
            cx.empty_die()
        };
    }
    cx.for_each_number(arguments[0], |cx, count| {
        let count = cx.codebook.number(count, "the number of dice to keep")?;
        let kept = cx.make(DiceOp::Keep(pool.clone(), keep(count.max(0) as u64)))?;
        cx.die(&Value::Dice(kept)).map(Value::Dice)
    })
}

fn count(cx: &mut Context, values: &Value, roll: &Value) -> Result<Value> {
    match (values.members(), roll.members()) {
        (Some(values), Some(roll)) => Ok(Value::Number(matches(values, roll))),
        (Some(values), None) => cx.read(roll, among(values)),
        (None, Some(roll)) => cx.read(values, among(roll)),
        (None, None) => {
            let op = DiceOp::Matches(cx.pool(values)?, cx.pool(roll)?);
            cx.make(op).map(Value::Dice)
        }
    }
}

fn count_reads(operand: Operand) -> Reads {
    let other = operand.other.and_then(Value::members);
    other.map_or(Reads::Members, |members| Reads::Statistic(among(members)))
}

fn among(members: &[i64]) -> Statistic {
    Statistic::Count(Score::members(members))
}

fn maximum(cx: &mut Context, value: &Value) -> Result<Value> {
    let pool = cx.pool(value)?;
    top(cx, &pool).map(Value::Number)
}

fn explode(cx: &mut Context, value: &Value) -> Result<Value> {
    let (die, chosen) = (cx.die(value)?, cx.settings.explode_depth);
    if die.is_empty() {
        return Ok(Value::Dice(die));
    }
    if chosen.is_none() && cx.settings.dialect == Dialect::Oddsmith {
        let op = suffix::explosion(cx, die, None, true)?;
        return cx.make(op).map(Value::Dice);
    }
    let test = Test(Comparison::Equal, top(cx, &die)?);
    if chosen.is_none() {
        let cut = die.form().groups(&cx.meter)?[0]
            .chance(test, &cx.codebook)
            .powi(EXPLODE_DEPTH as i32 + 1);
        cx.diagnostics.remark_on_largest((cx.span, "explode"), cut, || {
            Diagnostic::note(format!(
                "as in AnyDice, this stops after {EXPLODE_DEPTH} extra rolls, which cuts off {:#} of its rolls",
                Percent(cut, 2)
            ))
            .with_help(r#"to go further, write `set "explode depth" to 20` above"#)
        });
    }
    let rules = vec![(test, chosen.unwrap_or(EXPLODE_DEPTH))];
    let change = Change::Explode { rules, compound: true, is_endless: false };
    cx.make(DiceOp::EachDie(die, change)).map(Value::Dice)
}

fn top(cx: &Context, pool: &Dice) -> Result<i64> {
    Ok(cx.codebook.highest(pool.form().totals(&cx.meter)?))
}

fn sort(cx: &mut Context, roll: &Value) -> Result<Value> {
    rearranged(cx, roll, |members, cx| cx.codebook.sort(members, cx.settings.order))
}

fn reverse(cx: &mut Context, roll: &Value) -> Result<Value> {
    match roll.members() {
        Some([]) => Ok(Value::Number(0)),
        _ => rearranged(cx, roll, |members, _| members.reverse()),
    }
}

/// Over dice the call expands, and then only the sum of its result counts.
fn rearranged(
    cx: &mut Context,
    roll: &Value,
    rule: impl FnOnce(&mut [i64], &Context),
) -> Result<Value> {
    let Some(roll) = roll.members() else { return cx.die(roll).map(Value::Dice) };
    cx.sequence(|members, cx| {
        members.extend_from_slice(roll);
        rule(members, cx);
        Ok(())
    })
}
