//! A choice and its situations, in the program's own words.

use oddsmith_dice::choice::{Advice, Choice, Held};
use oddsmith_dice::text::all_of;
use oddsmith_solve::chain::Absorption;
use oddsmith_solve::{Decision, Explorer, Player, Ratio, State, Transition, Word};
use smallvec::SmallVec;

use super::rules::Rules;
use crate::diagnostic::Result;
use crate::ir::{Address, Register};
use crate::ops::{Context, Value};
use crate::solve::packing::Words;
use crate::solve::precision::Precision;
use crate::solve::situation::Place;
use crate::vm::{Frame, Slot, lap_value};

/// The most situations of one choice that are made at once.
pub(super) const MOST_LISTED: usize = 1000;

/// Tells a situation from the others of its choice.
pub(super) type Key = Words;

/// A decision, by a state and its place in the step from there.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(pub(super) State, pub(super) usize);

/// One situation, as it is listed.
pub(super) struct Entry {
    pub(super) key: Key,
    pub(super) advice: Advice,
    /// Where the solver has it.
    pub(super) nodes: SmallVec<[Node; 1]>,
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(Entry) -> Result<()>;

/// For each choice: its address and player, its likeliest situations, and their keys.
pub(super) type Likeliest = Vec<((Address, Player), Choice, Vec<Key>)>;

/// Which options a situation is listed with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Best,
    All,
    Losses,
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
    let (frame, cx) = (&*rules.driver.frame, &rules.driver.machine.cx);
    let (source, span) = (&frame.call.library.tree().source, frame.routine.span(at));
    let name = |register| frame.name(register).unwrap_or_default().to_owned();
    let variables = Vec::from_iter(shown(rules, at).into_iter().map(name));
    let argument = |(it, input): (_, &Slot)| Some((name(it), held(input.value()?, cx)));
    let arguments = (0..).zip(frame.call.inputs).filter_map(argument);
    let [call, function] = call(frame, cx);
    Choice {
        call,
        function,
        arguments: arguments.filter(|it| !variables.contains(&it.0)).collect(),
        statement: format!("{}: {}", name(frame.routine.choice(at).to), span.quote(source)),
        line: source.line(span),
        address: at,
        player: rules.driver.seats.name(player).map(str::to_owned),
        variables,
        situations: Vec::new(),
        has_more: false,
        may_recur,
        is_truncated: false,
        guide: None,
        simplified: None,
    }
}

/// The `offered` options of a `decision` whose pick has this `mean`, from better to worse as far as the
/// `detail` goes. `sign` is −1 if its values are the opposite of what is shown.
pub(super) fn ranked(
    (Decision { pick, values, .. }, sign): (&Decision, f64),
    offered: &[Value],
    (mean, detail): (Option<f64>, Detail),
    cx: &Context,
) -> Advice {
    let margin = |option: usize| Some(sign * (values[option]? - values[*pick]?));
    let loss = |option: &usize| margin(*option).map_or(f64::INFINITY, f64::abs);
    let others = (0..values.len()).filter(|it| detail == Detail::All && it != pick);
    let mut order = Vec::from_iter([*pick].into_iter().chain(others));
    order[1..].sort_by(|left, right| loss(left).total_cmp(&loss(right)));
    let option = |it: &usize| (held(&offered[*it], cx), mean.zip(margin(*it)).map(|(a, b)| a + b));
    let all = (0..values.len()).filter(|_| detail == Detail::Losses);
    let losses = all.map(|it| (held(&offered[it], cx), loss(&it))).collect();
    Advice { options: order.iter().map(option).collect(), losses, ..Advice::default() }
}

/// The values of the variables that matter in a `situation`, which the frame then has.
pub(super) fn values<W: Precision>(rules: &mut Rules<W>, situation: &[Word]) -> Vec<Held> {
    let at = rules.driver.unpack(situation);
    shown(rules, at).into_iter().map(|it| value(rules, it)).collect()
}

/// The variables that have the same value in all the `situations`, with `arguments` those too.
pub(super) fn shared_variables<'a, W: Precision>(
    rules: &mut Rules<W>,
    mut situations: impl Iterator<Item = &'a [Word]>,
    arguments: bool,
) -> Vec<(String, Held)> {
    let Some(first) = situations.next() else { return Vec::new() };
    let mut named = |situation: &[Word], among: Option<&[(&str, Held)]>| {
        let (at, frame) = (rules.driver.unpack(situation), &*rules.driver.frame);
        let registers = if arguments { named_registers(frame, at) } else { shown(rules, at) };
        let names = registers.into_iter().filter_map(|it| Some((frame.name(it)?, it)));
        let names =
            names.filter(|it| among.is_none_or(|all| all.iter().any(|known| known.0 == it.0)));
        Vec::from_iter(names.map(|(name, it)| (name, value(rules, it))))
    };
    let mut known = named(first, None);
    while let Some(other) = situations.next().filter(|_| !known.is_empty()) {
        let others = named(other, Some(&known));
        known.retain(|it| others.contains(it));
    }
    known.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// What a `register` of the frame holds, or stands for. A flag is just 0 or 1.
fn value<W: Precision>(Rules { driver, .. }: &Rules<W>, register: Register) -> Held {
    let (frame, cx) = (&*driver.frame, &driver.machine.cx);
    let Some(value) = frame[register].value() else { return Held::Words(String::new()) };
    let demand = driver.layout.demands[register as usize];
    let lap = frame.routine.lap_counted_by(register).and_then(|it| lap_value(&frame.slots, it));
    match (value, lap) {
        (_, Some(lap)) => held(&Value::Number(lap), cx),
        (Value::Number(0 | 1), _) if demand.is_truth() => held(value, cx),
        (&Value::Number(it), _) if let Some(side) = demand.beyond(it) => Held::Bound(it, side),
        _ if demand.qualify(value).is_none() => {
            Held::Words(format!("{} and others", held(value, cx)))
        }
        _ => held(value, cx),
    }
}

/// Those that have a name and still matter `at` an address, but for what a `frame` only reads from outside.
/// A loop's counter stands for its variable.
pub(crate) fn named_registers(frame: &Frame, at: Address) -> Vec<Register> {
    let (routine, tree) = (frame.routine, frame.call.library.tree());
    let (liveness, parameters) =
        (routine.liveness(), tree.functions[frame.call.function.0].parameters.len());
    let live = routine.needed(at);
    let is_named = |it: &Register| match routine.lap_counted_by(*it) {
        Some(lap) => !live.contains(lap.variable as usize),
        None => frame.name(*it).is_some(),
    };
    let own = live.ones().filter(|it| *it < parameters || liveness.written.contains(*it));
    own.map(|it| it as Register).filter(is_named).collect()
}

/// Those of them that make up a situation.
fn shown<W: Precision>(Rules { driver, scores, .. }: &Rules<W>, at: Address) -> Vec<Register> {
    let (routine, registers) = (driver.frame.routine, driver.registers(at));
    let is_shown = |it: &Register| match routine.lap_counted_by(*it) {
        Some(lap) => !registers.contains(&lap.variable),
        None => driver.frame.name(*it).is_some() && scores.at(at).all(|score| score != *it),
    };
    registers.iter().copied().filter(is_shown).collect()
}

pub(crate) fn held(value: &Value, cx: &Context) -> Held {
    let outcome = |it: &i64| cx.codebook.outcome(*it);
    match value {
        Value::Number(it) => Held::One(outcome(it)),
        Value::Sequence(members) => Held::Sequence(members.iter().map(outcome).collect()),
        Value::Dice(dice) => Held::Words(match dice.form().standard(&cx.meter) {
            Some((1, sides)) => format!("d{sides}"),
            Some((count, sides)) => format!("{count}d{sides}"),
            None => match dice.form().totals(&cx.meter) {
                Ok([first, .., last]) => format!("dice of {} to {}", outcome(first), outcome(last)),
                _ => "dice".to_owned(),
            },
        }),
    }
}

/// Such as `[best of 3 tries]` with the caller's variables that it reads, and `[best of N tries]`.
fn call(frame: &Frame, cx: &Context) -> [String; 2] {
    let tree = frame.call.library.tree();
    let input = |register: Register| {
        let value = frame.call.inputs[register as usize].value()?;
        Some(format!("{:#}", held(value, cx)))
    };
    let function = &tree.functions[frame.call.function.0];
    let written = |argument: &dyn Fn(Register) -> Option<String>| {
        let mut arguments = (0..).map(argument);
        let words = tree.shapes[function.shape.0].split(' ').map(|word| match word {
            "_" => arguments.next().flatten().unwrap_or_default(),
            word => word.to_owned(),
        });
        format!("[{}]", Vec::from_iter(words).join(" "))
    };
    let free = function.parameters.len() as Register..frame.call.inputs.len() as Register;
    let free = all_of(free.filter_map(|it| Some(format!("{} is {}", frame.name(it)?, input(it)?))));
    let free = free.map(|all| format!(" where {all}")).unwrap_or_default();
    [written(&input) + &free, written(&|it| frame.name(it).map(str::to_owned))]
}
