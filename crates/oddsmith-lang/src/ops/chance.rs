//! What `roll` and `draw` are made of, and the built-ins for cards.

use rustc_hash::FxHashMap;

use super::Rule::{Binary, Unary};
use super::{Context, Definition, DiceOp, Operand, Reads, Value, operators};
use crate::diagnostic::{Diagnostic, Result};

/// What `roll` is given, before it is rolled.
pub(crate) static ROLL: Definition = Definition::implied("roll", Unary(rollable, Reads::Whole));
pub(crate) static ROLL_EACH: Definition =
    Definition::implied("roll each", Unary(each_die, Reads::Whole));
/// The operator `d` after `roll each`, where no dice are none.
pub(crate) static DICE: Definition = Definition::implied("d", Binary(dice, operators::dice_reads));
pub(crate) static HAND: Definition = Definition::implied("hand of", Binary(hand, hand_reads));
pub(crate) static WITHOUT: Definition =
    Definition::implied("without", Binary(without, without_reads));

fn rollable(cx: &mut Context, value: &Value) -> Result<Value> {
    match value {
        Value::Number(number) if cx.codebook.is_fraction(*number) => {
            let number = cx.codebook.outcome(*number);
            Err(Diagnostic::error(format!("`roll` takes dice, and this is the fraction {number}"))
                .with_help("for 1 with that chance and otherwise 0, write `roll chance X`"))
        }
        Value::Sequence(_) => Err(Diagnostic::error("`roll` takes dice, and this is a sequence")),
        Value::Number(_) | Value::Dice(_) => Ok(value.clone()),
    }
}

fn each_die(cx: &mut Context, value: &Value) -> Result<Value> {
    match rollable(cx, value)? {
        Value::Dice(pool) => Ok(Value::Dice(pool.as_thrown().clone())),
        number => Ok(Value::sequence(number.members().unwrap_or_default().to_vec())),
    }
}

fn dice(cx: &mut Context, count: &Value, faces: &Value) -> Result<Value> {
    let Value::Dice(die) = operators::dice(cx, &Value::Number(1), faces)? else {
        unreachable!("`d` gives dice")
    };
    match cx.number(count, "the number of dice")? {
        0 => cx.make(DiceOp::Repeat(0, die)).map(Value::Dice),
        _ => operators::dice(cx, count, faces),
    }
}

pub(super) fn hand(cx: &mut Context, count: &Value, deck: &Value) -> Result<Value> {
    let cards = match deck {
        Value::Sequence(cards) => cards.clone(),
        _ => members(deck, "a deck")?.to_vec().into(),
    };
    cx.for_each_number(count, |cx, count| {
        let (count, size) = (cx.codebook.number(count, "the number of cards")?, cards.len());
        let count = u64::try_from(count).map_err(|_| {
            Diagnostic::error(format!("there is no dealing {count} cards"))
                .with_help("to deal none then, write `[highest of N and 0]`")
        })?;
        if count > size as u64 {
            let cards = if count == 1 { "card" } else { "cards" };
            return Err(Diagnostic::error(format!(
                "this deals {count} {cards} from a deck of {size}"
            ))
            .with_help("to take what is left, deal `[lowest of N and #DECK]`"));
        }
        let op = match count {
            0 => DiceOp::Repeat(0, cx.pool(&Value::Number(0))?),
            _ => DiceOp::Hand(count, cards.clone()),
        };
        cx.make(op).map(Value::Dice)
    })
}

pub(super) fn hand_reads(operand: Operand) -> Reads {
    if operand.index == 0 { Reads::Total } else { Reads::Members }
}

pub(super) fn without(cx: &mut Context, all: &Value, taken: &Value) -> Result<Value> {
    let mut owed = FxHashMap::<i64, usize>::default();
    members(taken, "what is taken out")?.iter().for_each(|it| *owed.entry(*it).or_default() += 1);
    let all = members(all, "what is taken from")?;
    let mut is_taken = |member: &i64| match owed.get_mut(member) {
        Some(owed @ 1..) => {
            *owed -= 1;
            true
        }
        _ => false,
    };
    cx.sequence(|rest, _| {
        rest.extend(all.iter().filter(|member| !is_taken(member)));
        Ok(())
    })
}

pub(super) fn without_reads(operand: Operand) -> Reads {
    if operand.index == 0 { Reads::Whole } else { Reads::Members }
}

fn members<'a>(value: &'a Value, role: &str) -> Result<&'a [i64]> {
    value.members().ok_or_else(|| {
        Diagnostic::error(format!("{role} must be a sequence, not dice"))
            .with_help("list cards in braces, as in `{1..13:4}`, or roll the dice with `roll each`")
    })
}
