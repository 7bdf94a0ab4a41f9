//! A choice and its situations, in the program's own words.

use oddsmith_dice::choice::{Advice, Choice, Held};
use oddsmith_solve::{Decision, Player, Word};

use super::rules::Rules;
use crate::diagnostic::Result;
use crate::ir::{Address, Register};
use crate::ops::{Context, Value};
use crate::solve::precision::Precision;
use crate::vm::{Frame, all_of, describe};

/// One situation of a choice.
pub(super) struct Meeting {
    pub(super) decision: Decision,
    pub(super) visits: f64,
    /// The mean result of the runs that get there, times `visits`.
    pub(super) results: f64,
}

/// The choice `at` an address, with no situations yet.
pub(super) fn heading<W: Precision>(rules: &Rules<W>, at: Address, may_recur: bool) -> Choice {
    let (frame, span) = (&*rules.driver.frame, rules.driver.frame.routine.span(at));
    let source = &frame.call.library.tree().source;
    let name = |register| frame.name(register).unwrap_or_default().to_owned();
    Choice {
        call: call(frame, &rules.driver.machine.cx),
        statement: format!("{}: {}", name(frame.routine.choice(at).to), span.quote(source)),
        line: source.line(span),
        variables: shown(rules, at).into_iter().map(name).collect(),
        situations: Vec::new(),
        has_more: false,
        may_recur,
    }
}

/// What to do in a `situation`. Only `in_full` does it have the options that aren't the best.
pub(super) fn advice<W: Precision>(
    rules: &mut Rules<W>,
    situation: &[Word],
    Meeting { decision: Decision { pick, values, .. }, visits, results }: &Meeting,
    in_full: bool,
) -> Result<Advice> {
    let at = rules.driver.unpack(situation);
    let (driver, choice) = (&rules.driver, rules.driver.frame.routine.choice(at));
    let (frame, cx) = (&*driver.frame, &driver.machine.cx);
    let value = |register: Register| {
        let Some(value) = frame[register].value() else { return Held::Words(String::new()) };
        let laps = frame.routine.lap_counted_by(register).and_then(|lap| frame[lap.bound].value());
        match (value, laps, driver.layout.demands[register as usize].qualify(value)) {
            (Value::Number(lap), Some(Value::Sequence(members)), _) => {
                held(&Value::Number(members[*lap as usize - 1]), cx)
            }
            (Value::Number(_), None, Some(words @ (" or more" | " or less"))) => {
                Held::Words(format!("{}{words}", held(value, cx)))
            }
            (.., None) => Held::Words(format!("{} and others", held(value, cx))),
            _ => held(value, cx),
        }
    };
    let options = driver.machine.options(frame, at)?;
    let margin = |option: usize| Some(values[option]? - values[*pick]?);
    let others = if in_full { others(values, *pick, choice.player) } else { Vec::new() };
    let option = |it: usize| (held(&options[it], cx), margin(it).map(|it| results / visits + it));
    Ok(Advice {
        values: shown(rules, at).into_iter().map(value).collect(),
        visits: *visits,
        options: [*pick].into_iter().chain(others).map(option).collect(),
    })
}

/// All the options but the `pick`, from better to worse. One that has no value is the worst.
fn others(values: &[Option<f64>], pick: usize, player: Player) -> Vec<usize> {
    let sign = if player == Player::Max { -1.0 } else { 1.0 };
    let loss = |option: &usize| values[*option].map_or(f64::INFINITY, |it| sign * it + 0.0);
    let mut others = Vec::from_iter((0..values.len()).filter(|it| *it != pick));
    others.sort_by(|left, right| loss(left).total_cmp(&loss(right)));
    others
}

/// The registers of a situation that have a name. A loop's counter stands for its variable.
fn shown<W: Precision>(Rules { driver, scores, .. }: &Rules<W>, at: Address) -> Vec<Register> {
    let (routine, registers) = (driver.frame.routine, driver.registers(at));
    let is_shown = |it: &Register| match routine.lap_counted_by(*it) {
        Some(lap) => !registers.contains(&lap.variable),
        None => driver.frame.name(*it).is_some() && scores.at(at).all(|score| score != *it),
    };
    registers.iter().copied().filter(is_shown).collect()
}

fn held(value: &Value, cx: &Context) -> Held {
    match value {
        Value::Number(it) => Held::One(cx.codebook.outcome(*it)),
        Value::Sequence(members) => {
            Held::Sequence(members.iter().map(|it| cx.codebook.outcome(*it)).collect())
        }
        Value::Dice(_) => Held::Words(describe(value, cx)),
    }
}

/// Such as `[best of 3 tries]`, and then the caller's variables that it reads.
fn call(frame: &Frame, cx: &Context) -> String {
    let (tree, inputs) = (frame.call.library.tree(), frame.call.inputs);
    let mut arguments = (0..)
        .zip(inputs)
        .map(|(register, it)| (register, it.value().map(|it| format!("{:#}", held(it, cx)))));
    let shape = &tree.shapes[tree.functions[frame.call.function.0].shape.0];
    let words = shape.split(' ').map(|word| match word {
        "_" => arguments.next().and_then(|it| it.1).unwrap_or_default(),
        word => word.to_owned(),
    });
    let mut call = format!("[{}]", Vec::from_iter(words).join(" "));
    let free = arguments
        .filter_map(|(register, value)| Some(format!("{} is {}", frame.name(register)?, value?)));
    call.extend(all_of(free).map(|all| format!(" where {all}")));
    call
}
