//! A choice and its situations, in the program's own words.

use indexmap::IndexMap;
use oddsmith_dice::choice::{Advice, Choice, Held};
use oddsmith_dice::text::all_of;
use oddsmith_solve::chain::Absorption;
use oddsmith_solve::{Decision, Explorer, Player, Ratio, Transition, Word};

use super::rules::Rules;
use crate::diagnostic::Result;
use crate::ir::{Address, Register};
use crate::ops::{Context, Value};
use crate::solve::precision::Precision;
use crate::solve::situation::Place;
use crate::vm::{Frame, describe};

/// The most situations that are listed for one choice.
pub(super) const MOST_LISTED: usize = 1000;

/// One situation of a choice.
pub(super) struct Meeting {
    pub(super) decision: Decision,
    pub(super) visits: f64,
    /// The mean result of the runs that get there, times `visits`.
    pub(super) results: f64,
}

/// That of the runs which `given` passes, and which the game starts from.
pub(super) fn share<R: Ratio>(
    explorer: &Explorer<R>,
    Absorption { endings, .. }: &Absorption<R>,
) -> f64 {
    let passes = |it: &&Transition<_>| Place::of(explorer.state(it.to)).at != Place::LEFT_OUT;
    match endings.iter().all(|it| passes(&it)) {
        true => 1.0,
        false => endings.iter().filter(passes).map(|it| it.chance.to_f64()).sum(),
    }
}

/// A `player`'s choice `at` an address, with no situations yet.
pub(super) fn heading<W: Precision>(
    rules: &Rules<W>,
    (at, player): (Address, Player),
    may_recur: bool,
) -> Choice {
    let (frame, span) = (&*rules.driver.frame, rules.driver.frame.routine.span(at));
    let source = &frame.call.library.tree().source;
    let name = |register| frame.name(register).unwrap_or_default().to_owned();
    Choice {
        call: call(frame, &rules.driver.machine.cx),
        statement: format!("{}: {}", name(frame.routine.choice(at).to), span.quote(source)),
        line: source.line(span),
        player: rules.driver.seats.name(player).map(str::to_owned),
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
    Meeting { decision: Decision { player, pick, values, .. }, visits, results }: &Meeting,
    in_full: bool,
) -> Result<Advice> {
    let (at, cx) = (rules.driver.unpack(situation), &rules.driver.machine.cx);
    let options = rules.driver.machine.options(rules.driver.frame, at)?;
    let ranked = ranked(rules, (*player, *pick), values, results / visits, in_full);
    Ok(Advice {
        values: shown(rules, at).into_iter().map(|it| value(rules, it)).collect(),
        visits: *visits,
        options: ranked.map(|(option, mean)| (held(&options[option], cx), mean)).collect(),
        ..Advice::default()
    })
}

/// A `player`'s `pick`, which has this `mean`, and `in_full` the other options from better to worse, each
/// with its mean by their `values`. One that has no value is the worst.
pub(super) fn ranked<W: Precision>(
    rules: &Rules<W>,
    (player, pick): (Player, usize),
    values: &[Option<f64>],
    mean: f64,
    in_full: bool,
) -> impl Iterator<Item = (usize, Option<f64>)> {
    let wants_low = player == Player::MIN && rules.driver.seats.names.is_empty();
    let sign = if wants_low { 1.0 } else { -1.0 };
    let loss = |option: &usize| values[*option].map_or(f64::INFINITY, |it| sign * it + 0.0);
    let mut others = Vec::from_iter((0..values.len()).filter(|it| in_full && *it != pick));
    others.sort_by(|left, right| loss(left).total_cmp(&loss(right)));
    let margin = move |option: usize| Some(values[option]? - values[pick]?);
    [pick].into_iter().chain(others).map(move |it| (it, margin(it).map(|margin| mean + margin)))
}

/// Those that matter in a `situation`, with their values.
pub(super) fn variables<W: Precision>(
    rules: &mut Rules<W>,
    situation: &[Word],
) -> IndexMap<String, Held> {
    let at = rules.driver.unpack(situation);
    let name = |register| rules.driver.frame.name(register).unwrap_or_default().to_owned();
    shown(rules, at).into_iter().map(|it| (name(it), value(rules, it))).collect()
}

/// What a `register` of the frame holds, or stands for.
fn value<W: Precision>(Rules { driver, .. }: &Rules<W>, register: Register) -> Held {
    let (frame, cx) = (&*driver.frame, &driver.machine.cx);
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

pub(super) fn held(value: &Value, cx: &Context) -> Held {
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
