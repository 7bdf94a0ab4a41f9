//! Telling when a `while` loop will never end.

use oddsmith_dice::text::{all_of, grouped};

use super::{Frame, Machine, describe};
use crate::diagnostic::{Diagnostic, Result, Retry};
use crate::ir::{Address, Register};
use crate::limits::{MOST_ROUNDS, MOST_SITUATIONS};
use crate::ops::{Context, Value};

/// Shorter loops aren't worth looking at.
const FIRST_CHECKED: i64 = 16;
/// Writing a sequence of this length counts as one more round.
const MEMBERS_PER_ROUND: usize = 100;

/// Whether a loop is looked at when it tests its condition for this round.
#[inline]
pub(crate) fn is_checked(round: i64) -> bool {
    round >= FIRST_CHECKED && (round.count_ones() == 1 || round % 1024 == 0 || round > MOST_ROUNDS)
}

impl Machine<'_> {
    /// Counts a round of a loop that no roll steers. It never ends if it has been here before, which
    /// is found as Brent does: by looking back to the last round that was a power of two.
    pub(super) fn round(&self, frame: &mut Frame, head: Address, counter: Register) -> Result<()> {
        let round = frame[counter].as_number().unwrap_or(0) + 1;
        frame[counter].set(round);
        if !is_checked(round) {
            return Ok(());
        }
        let passive = &frame.routine.repetitions[&head].registers(frame.routine).passive;
        let steers =
            |register: &usize| *register != counter as usize && !passive.contains(*register);
        let earlier = frame.earlier_rounds.iter().find(|it| it.0 == head && round > FIRST_CHECKED);
        if let Some((_, earlier)) = earlier
            && (0..earlier.len()).filter(steers).all(|it| earlier[it] == frame.slots[it])
        {
            return Err(endless_loop(&self.cx, frame, head, &|_, _| Some("")));
        }
        admit_round(&self.cx, frame, head, round)?;
        if round.count_ones() == 1 {
            frame.earlier_rounds.retain(|(other, _)| *other != head);
            frame.earlier_rounds.push((head, frame.slots.clone()));
        }
        Ok(())
    }
}

/// Gives the words that follow a variable's value, if that is to be shown.
type Qualify<'a> = &'a dyn Fn(Register, &Value) -> Option<&'static str>;
/// Describes a frame that is at the head of a loop.
pub(crate) type LoopMistake = fn(&Context, &Frame, Address, Qualify) -> Diagnostic;

pub(crate) fn endless_loop(
    cx: &Context,
    frame: &Frame,
    head: Address,
    qualify: Qualify,
) -> Diagnostic {
    let message = match variables(cx, frame, head, qualify) {
        Some(variables) => format!("this loop never ends once {variables}"),
        None => "this loop never ends".to_owned(),
    };
    Diagnostic::error(message).at(frame.routine.span(head)).with_help(WAY_OUT)
}

/// Checks the rounds that a loop has made before this `round`. One that builds long values counts as several.
pub(crate) fn admit_round(cx: &Context, frame: &Frame, head: Address, round: i64) -> Result<()> {
    if !is_checked(round) {
        return Ok(());
    }
    let size = |register: usize| match frame.slots[register].value() {
        Some(Value::Sequence(members)) => members.len(),
        Some(Value::Dice(dice)) => 8 * dice.form().words(),
        Some(Value::Number(_)) | None => 0,
    };
    let written = &frame.routine.repetitions[&head].registers(frame.routine).written;
    let weight = 1 + written.ones().map(size).max().unwrap_or(0) / MEMBERS_PER_ROUND;
    if (round - 1).saturating_mul(weight as i64) <= MOST_ROUNDS {
        return Ok(());
    }
    let limit = format!("{} rounds", grouped(MOST_ROUNDS / weight as i64));
    Err(Diagnostic::limit(still_going(&limit, variables(cx, frame, head, &|_, _| Some(""))))
        .at(frame.routine.span(head))
        .with_help(WAY_OUT)
        .with_retry(Retry::Diagnose))
}

pub(crate) fn too_many_situations(
    cx: &Context,
    frame: &Frame,
    head: Address,
    qualify: Qualify,
) -> Diagnostic {
    let limit = format!("{} situations", grouped(MOST_SITUATIONS));
    let message = still_going(&limit, variables(cx, frame, head, qualify));
    Diagnostic::outgrown(message).at(frame.routine.span(head)).with_help(
        "if a variable can grow for ever, cap it, as in `X: [lowest of X and 100]`;\n\
         if the game is just large, simulate it",
    )
}

fn still_going(limit: &str, variables: Option<String>) -> String {
    let variables = variables.map_or(String::new(), |it| format!(", where {it}"));
    format!("this loop is still going at the limit of {limit}{variables}")
}

/// For a value that outgrows 64 bits, or whose worth has no end.
pub(crate) const CAP_THE_STAKE: &str = "if a stake can grow for ever, cap it each round as a table's limit does: `POT: min(POT, 1000000)`";

const WAY_OUT: &str =
    "give every run a way out, or count the rounds and add `& ROUNDS < 100` to the condition";

/// The values that steer a loop, in words.
fn variables(cx: &Context, frame: &Frame, head: Address, qualify: Qualify) -> Option<String> {
    let steering = &frame.routine.repetitions[&head].registers(frame.routine).steering;
    all_of(steering.iter().filter_map(|&it| variable_in_words(cx, frame, it, qualify)))
}

/// Such as `HP is 3`, if the register holds a variable that is to be shown.
pub(crate) fn variable_in_words(
    cx: &Context,
    frame: &Frame,
    register: Register,
    qualify: Qualify,
) -> Option<String> {
    const MOST_MEMBERS_SHOWN: usize = 12;
    let name = frame.call.library.tree().name(*frame.routine.variables.get(&register)?)?;
    let value = frame[register].value()?;
    let words = qualify(register, value)?;
    let value = match value {
        Value::Number(outcome) => format!("{:#}", cx.codebook.outcome(*outcome)),
        Value::Sequence(members) if members.len() > MOST_MEMBERS_SHOWN => {
            return Some(format!("{name} has {} members", grouped(members.len())));
        }
        _ => describe(value, cx),
    };
    Some(format!("{name} is {value}{words}"))
}
