//! A choice and its situations, in the program's own words.

use oddsmith_dice::choice::{Advice, Choice, Held};
use oddsmith_dice::sort;

use super::advice::Meeting;
use super::game::Game;
use crate::diagnostic::Result;
use crate::ir::{self, Address, Instruction, Register};
use crate::ops::{Aim, Context, Value};
use crate::solve::ratio::Precision;
use crate::solve::runs::Runner;
use crate::vm::{Frame, all_of, describe};

/// The choice `at` an address, with no situations yet.
pub(super) fn heading<W: Precision>(
    runner: &Runner<W>,
    game: &Game,
    at: Address,
    may_recur: bool,
) -> Choice {
    let (frame, span) = (&*runner.frame, runner.frame.routine.span(at));
    let source = &frame.call.library.tree().source;
    let name = |register| frame.name(register).unwrap_or_default().to_owned();
    Choice {
        call: call(frame, &runner.machine.cx),
        statement: format!("{}: {}", name(choice(frame, at).to), span.quote(source)),
        line: source.line(span),
        variables: shown(runner, game, at).into_iter().map(name).collect(),
        situations: Vec::new(),
        has_more: false,
        may_recur,
    }
}

/// What to do at a `meeting`. Only `in_full` does it have the options that aren't the best.
pub(super) fn advice<W: Precision>(
    runner: &mut Runner<W>,
    game: &Game,
    meeting: &Meeting,
    in_full: bool,
) -> Result<Advice> {
    let at = meeting.situation.place.at;
    runner.layout.restore(runner.frame, meeting.situation.view());
    let (frame, cx, choice) = (&*runner.frame, &runner.machine.cx, choice(runner.frame, at));
    let value = |register: Register| {
        let Some(value) = frame[register].value() else { return Held::Words(String::new()) };
        let laps = frame.routine.lap_counted_by(register).and_then(|lap| frame[lap.bound].value());
        match (value, laps, runner.layout.demands[register as usize].qualify(value)) {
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
    let options = runner.machine.options(frame, at, choice).expect("nothing is hidden")?;
    let mut others = Vec::from_iter((0..options.len()).filter(|it| in_full && *it != meeting.pick));
    let sign = if choice.aim == Aim::Highest { -1.0 } else { 1.0 };
    let loss = |option: &usize| meeting.margins[*option].map_or(f64::INFINITY, |it| sign * it);
    sort::by_number(&mut others, loss);
    let mean = meeting.results / meeting.visits;
    let option =
        |it: usize| (held(&options[it], cx), meeting.margins[it].map(|margin| mean + margin));
    Ok(Advice {
        values: shown(runner, game, at).into_iter().map(value).collect(),
        visits: meeting.visits,
        options: [meeting.pick].into_iter().chain(others).map(option).collect(),
    })
}

fn choice<'a>(frame: &Frame<'a>, at: Address) -> &'a ir::Decision {
    let Instruction::Choose(choice) = &frame.routine.code[at as usize] else {
        unreachable!("it is a choice")
    };
    choice
}

/// The registers of a situation that have a name. A loop's counter stands for its variable.
fn shown<W: Precision>(runner: &Runner<W>, game: &Game, at: Address) -> Vec<Register> {
    let (routine, registers) =
        (runner.frame.routine, runner.layout.registers(runner.frame.routine, at));
    let is_shown = |it: &Register| match routine.lap_counted_by(*it) {
        Some(lap) => !registers.contains(&lap.variable),
        None => routine.variables.contains_key(it) && !game.is_score(at, *it),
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
