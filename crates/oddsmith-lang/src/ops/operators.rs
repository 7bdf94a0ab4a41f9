//! The operators.

use dashu_int::ops::Abs;
use oddsmith_dice::Order;

use super::Arithmetic::{Add, And, Compare, Highest, Lowest, Multiply, Or, Other, Subtract};
use super::Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
use super::Rule::{Arithmetic, Binary, Unary};
use super::arithmetic::{Formula, fitting};
use super::rounding::{DIVISION, POWER, REMAINDER};
use super::{
    Change, Context, Definition, DiceOp, Operand, Reads, Rule, Statistic, Syntax, Term, Value,
};
use crate::diagnostic::{Diagnostic, Result};

pub(super) static ALL: &[Definition] = &[
    prefix("-", Unary(negate, Reads::Total)),
    prefix("!", Unary(not, Reads::Truth)),
    prefix("#", Unary(length, Reads::Length)),
    infix("d", 7, Binary(dice, dice_reads)),
    infix("@", 6, Binary(select, select_reads)),
    infix("^", 5, Arithmetic(Other(&POWER))),
    infix("*", 4, Arithmetic(Multiply)),
    infix("/", 4, Arithmetic(Other(&DIVISION))),
    infix("%", 4, Arithmetic(Other(&REMAINDER))),
    infix("+", 3, Arithmetic(Add)),
    infix("-", 3, Arithmetic(Subtract)),
    infix("=", 2, Arithmetic(Compare(Equal))),
    infix("!=", 2, Arithmetic(Compare(Unequal))),
    infix("<", 2, Arithmetic(Compare(Less))),
    infix("<=", 2, Arithmetic(Compare(AtMost))),
    infix(">", 2, Arithmetic(Compare(Greater))),
    infix(">=", 2, Arithmetic(Compare(AtLeast))),
    infix("&", 1, Arithmetic(And)),
    infix("|", 1, Arithmetic(Or)),
    Definition::implied("abs", Arithmetic(ABSOLUTE)),
    Definition::implied("min", Arithmetic(Lowest)),
    Definition::implied("max", Arithmetic(Highest)),
];

/// It ignores its second operand.
pub(super) const ABSOLUTE: super::Arithmetic =
    Other(&Formula(|number, _| fitting(number.checked_abs()), |number, _| Ok(number.abs())));

const fn prefix(name: &'static str, rule: Rule) -> Definition {
    Definition { name, syntax: Syntax::Prefix, rule }
}

const fn infix(name: &'static str, level: u8, rule: Rule) -> Definition {
    Definition { name, syntax: Syntax::Infix(level), rule }
}

fn negate(cx: &mut Context, value: &Value) -> Result<Value> {
    match cx.term(value)? {
        Term::Number(number) => Change::Negate.of(&cx.codebook, number).map(Value::Number),
        Term::Dice(pool) => cx.make(DiceOp::EachDie(pool, Change::Negate)).map(Value::Dice),
    }
}

fn not(cx: &mut Context, value: &Value) -> Result<Value> {
    match cx.term(value)? {
        Term::Number(number) => {
            And.of_any(&cx.codebook, number, 1).map(|holds| Value::Number(1 - holds))
        }
        Term::Dice(_) if cx.codebook.is_used() => {
            let holds = And.operate(cx, value, &Value::Number(1))?;
            Compare(Equal).operate(cx, &holds, &Value::Number(0))
        }
        Term::Dice(_) => Compare(Equal).operate(cx, value, &Value::Number(0)),
    }
}

fn length(cx: &mut Context, value: &Value) -> Result<Value> {
    Ok(Value::Number(match value {
        Value::Number(number) => {
            let number = cx.codebook.number(*number, "what `#` counts the digits of")?;
            i64::from(number.unsigned_abs().checked_ilog10().unwrap_or(0)) + 1
        }
        Value::Sequence(members) => members.len() as i64,
        Value::Dice(pool) => match pool.outline().sizes {
            (fewest, most) if fewest == most => fitting(most.try_into().ok())?,
            _ => {
                return Err(Diagnostic::error(
                    "this pool has no fixed number of dice",
                )
                .with_help("count one roll of it, with `#(roll each …)`; or explode with `!!`, which adds no dice"));
            }
        },
    }))
}

pub(super) fn dice(cx: &mut Context, count: &Value, faces: &Value) -> Result<Value> {
    let die = match *faces {
        Value::Number(sides @ 1..) => cx.make(DiceOp::Fair(1, sides))?,
        Value::Number(sides @ ..=-1) if !cx.codebook.is_code(sides) => {
            cx.make(DiceOp::Fair(sides, -1))?
        }
        Value::Number(sides) if cx.codebook.is_fraction(sides) => {
            let sides = cx.codebook.outcome(sides);
            return Err(Diagnostic::error(format!("a die can't have {sides} sides")).with_help(
                "for a die that is 1 with that chance, write `d(chance X)`; for that one face, `d{X}`",
            ));
        }
        _ => cx.faces(faces)?,
    };
    let op = match cx.term(count)? {
        Term::Dice(count) if count.is_empty() || die.is_empty() => DiceOp::Empty(1),
        Term::Dice(count) => DiceOp::RepeatRandom(count, die),
        Term::Number(1) => return Ok(Value::Dice(die)),
        Term::Number(0) => DiceOp::StandIn(die),
        Term::Number(count @ 0..) => DiceOp::Repeat(count.unsigned_abs(), die),
        Term::Number(count) => {
            let count = cx.codebook.number(count, "the number of dice")?;
            DiceOp::EachDie(cx.make(DiceOp::Repeat(count.unsigned_abs(), die))?, Change::Negate)
        }
    };
    cx.make(op).map(Value::Dice)
}

pub(super) fn dice_reads(operand: Operand) -> Reads {
    if operand.index == 0 { Reads::Total } else { Reads::Members }
}

fn select(cx: &mut Context, positions: &Value, from: &Value) -> Result<Value> {
    let Some(positions) = positions.members() else {
        return Err(Diagnostic::error("the position before `@` can't be dice").with_help(
            "the position comes first, as in `1@3d6`; for a random one, write `(roll d6)@`",
        ));
    };
    let picked = Statistic::at(positions);
    match from {
        Value::Number(number) if cx.codebook.is_quantity(*number) => {
            let number = cx.codebook.number(*number, "what `@` takes a digit of")?;
            picked.of_any(&cx.codebook, &digits(number, cx.settings.order)).map(Value::Number)
        }
        // A position that isn't there gives 0, even if the one die that is there is empty.
        Value::Dice(die)
            if die.is_empty() && die.outline().sizes == (1, 1) && !positions.contains(&1) =>
        {
            cx.pool(&Value::Number(0)).map(Value::Dice)
        }
        Value::Number(_) | Value::Sequence(_) | Value::Dice(_) => cx.read(from, picked),
    }
}

fn select_reads(operand: Operand) -> Reads {
    match (operand.index, operand.other.and_then(Value::members)) {
        (0, _) => Reads::Members,
        (_, Some(positions)) => Reads::Statistic(Statistic::at(positions)),
        (_, None) => Reads::Whole,
    }
}

/// A number's digits, each with its sign.
fn digits(number: i64, order: Order) -> Vec<i64> {
    let rest =
        std::iter::successors(Some(number), |rest| Some(rest / 10).filter(|rest| *rest != 0));
    let mut digits: Vec<i64> = rest.map(|rest| rest % 10).collect();
    if order == Order::HighestFirst {
        digits.reverse();
    }
    digits
}
