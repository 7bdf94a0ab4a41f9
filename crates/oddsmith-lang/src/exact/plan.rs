//! Finding the dynamic programme in a function that was written to look at one roll.
//!
//! The function runs with its rolls hidden, and stops whenever it needs a fact about one. Its
//! *control* is then its address and its live registers; its *knowledge* is how far each roll has
//! been revealed. Each fact is answered every way it can be, with its conditional weight, and runs
//! that agree on both control and knowledge are merged.
//!
//! Knowledge keeps only the facts on the *agenda*: those known to be asked for later. A few
//! rehearsals on real rolls draft the agenda. If a pass asks for something that was forgotten, that
//! goes on the agenda and the pass starts again, so the rehearsals can cost time but never accuracy.

mod agenda;
mod demand;
mod inquiry;
mod layer;
mod measure;
mod note;
mod pass;
mod question;
mod rehearsal;
mod revealer;
mod roster;
mod schedule;
mod stage;
mod witness;

use std::sync::Arc;

use oddsmith_dice::{DiceError, Die, Handful, Meter, Weight};

use self::pass::Pass;
use self::rehearsal::Rehearsal;
use self::stage::Stage;
use self::witness::Witness;
use super::expand::{Results, Strategy};
use super::{Exact, Known};
use crate::Diagnostic;
use crate::diagnostic::Span;
use crate::journal::{Obstacle, Solution};
use crate::machine::{Call, Machine};
use crate::syntax::Kind;

/// With fewer rolls than this, going through them is quicker than looking for a plan.
const FEWEST_ROLLS: f64 = 1000.0;
/// Longer routines take too much memory to analyse.
const LONGEST_ROUTINE: usize = 10_000;
/// The most plans that a call is split into, one for each outcome of its leading numbers.
const MOST_SPLITS: usize = 400;
/// Sources are bits of a `u64`.
const MOST_SOURCES: usize = 64;

/// The dice behind one expanding parameter.
#[derive(Clone)]
enum Source<W> {
    Number(Arc<Die<W>>),
    /// `pool` is the parameter's value, unless that may turn out to be other handfuls too.
    Roll {
        handful: Handful<W>,
        pool: Option<Known<W>>,
    },
}

/// The sources that one parameter may turn out to be, with their weights.
type Choice<W> = Vec<(Source<W>, W)>;

/// Why a plan ended early.
enum Halt {
    /// Enumeration may still succeed.
    Blocked(Obstacle),
    Fault(Diagnostic),
}

impl<E: Into<Diagnostic>> From<E> for Halt {
    fn from(fault: E) -> Self {
        Self::Fault(fault.into())
    }
}

/// What a plan may cost before enumeration is the better bet, in rough nanoseconds. Counting work
/// instead of timing it makes the same choice on every machine.
struct Allowance {
    left: f64,
    states: u64,
    passes: u32,
    /// The reading to blame if it runs out.
    culprit: Option<Span>,
}

/// The call's results, or else why it has to be enumerated.
pub(super) fn solve<W: Weight>(
    machine: &mut Machine<Exact<W>>,
    call: Call<Known<W>>,
) -> Result<Result<Results<W>, Obstacle>, Diagnostic> {
    match plan(machine, call) {
        Ok(results) => Ok(Ok(results)),
        Err(Halt::Blocked(obstacle)) => Ok(Err(obstacle)),
        Err(Halt::Fault(fault)) => {
            if fault.is_stop() {
                machine.journal.explain(call.span, Solution::Unfinished);
            }
            Err(fault)
        }
    }
}

fn plan<W: Weight>(
    machine: &mut Machine<Exact<W>>,
    call: Call<Known<W>>,
) -> Result<Results<W>, Halt> {
    let thrifty = machine.dice.strategy == Strategy::Quickest;
    let mut kinds = call.expansions().map(|(_, kind, _)| kind);
    if thrifty && (kinds.next(), kinds.next()) == (Some(Kind::Number), None) {
        return Err(Halt::Blocked(Obstacle::NothingToMerge));
    }
    let choices = call.expansions().map(|(_, kind, known)| sources(kind, known, &machine.meter));
    let mut choices = choices.collect::<Result<Vec<_>, _>>()?;
    let rolls: f64 = choices
        .iter()
        .map(|choice| choice.iter().map(|(source, _)| source.rolls()).sum::<f64>())
        .product();
    if thrifty && rolls < FEWEST_ROLLS {
        return Err(Halt::Blocked(Obstacle::FewRolls));
    }
    if call.routine().code.len() > LONGEST_ROUTINE || choices.len() > MOST_SOURCES {
        return Err(Halt::Blocked(Obstacle::TooLarge));
    }

    // Exploding pools are one of many handfuls, and each combination of those has its own plan.
    let mut allowance = None;
    let (mut all, mut picks) = (Results::default(), vec![0; choices.len()]);
    loop {
        let sources: Vec<_> =
            choices.iter().zip(&picks).map(|(choice, pick)| choice[*pick].0.clone()).collect();
        let mut stage = Stage::new(call, &sources);
        let rehearsal = Rehearsal::hold(machine, &mut stage, &sources, rolls)?;
        if allowance.is_none() && split_numbers(&mut choices, &rehearsal.leading) {
            continue;
        }
        let allowance = allowance
            .get_or_insert_with(|| rehearsal.allowance(if thrifty { rolls } else { f64::MAX }));
        let results = complete(machine, &mut stage, &sources, rehearsal, allowance)?;
        all.unanswered |= results.unanswered;
        let weights = choices.iter().zip(&picks).map(|(choice, pick)| &choice[*pick].1);
        let weight = weights.fold(W::of(1), |product, weight| product.times(weight));
        all.mixture.add_mixture(&results.mixture, &weight)?;

        let Some(axis) = (0..picks.len()).find(|axis| picks[*axis] + 1 < choices[*axis].len())
        else {
            let solution =
                Solution::Planned { rolls, states: allowance.states, passes: allowance.passes };
            machine.journal.explain(call.span, solution);
            return Ok(all);
        };
        picks[..axis].fill(0);
        picks[axis] += 1;
    }
}

/// Makes a choice of each outcome of the `leading` numbers, and says if there were any. What a pass
/// reads may depend on such a number, and one plan for all its outcomes would track all of that.
fn split_numbers<W: Weight>(choices: &mut [Choice<W>], leading: &[bool]) -> bool {
    let mut plans = 1usize;
    for (choice, _) in choices.iter_mut().zip(leading).filter(|(_, leading)| **leading) {
        if let [(Source::Number(die), _)] = &choice[..]
            && plans * die.values().len() <= MOST_SPLITS
        {
            plans *= die.values().len();
            let certain = |(value, weight): (i64, &W)| {
                (Source::Number(Die::certain(value).into()), weight.clone())
            };
            *choice = die.outcomes().map(certain).collect();
        }
    }
    plans > 1
}

/// Makes passes until one forgets nothing that it needs.
fn complete<W: Weight>(
    machine: &mut Machine<Exact<W>>,
    stage: &mut Stage<W>,
    sources: &[Source<W>],
    Rehearsal { mut agenda, orders, .. }: Rehearsal,
    allowance: &mut Allowance,
) -> Result<Results<W>, Halt> {
    let mut passes = 0;
    loop {
        passes += 1;
        allowance.passes = allowance.passes.max(passes);
        let witnesses = (0..).zip(sources).zip(&orders).map(|((index, source), order)| {
            Witness::new(machine, stage, &agenda, (index, source, *order))
        });
        let witnesses = witnesses.collect::<Result<_, _>>()?;
        if let Some(results) = Pass::new(machine, stage, allowance, witnesses).run(&mut agenda)? {
            return Ok(results);
        }
    }
}

fn sources<W: Weight>(kind: Kind, known: &Known<W>, meter: &Meter) -> Result<Choice<W>, DiceError> {
    if kind == Kind::Number {
        return Ok(vec![(Source::Number(known.total(meter)?.clone()), W::of(1))]);
    }
    let handfuls = known.pool().handfuls(meter)?;
    let pool = (handfuls.len() == 1).then_some(known);
    Ok(handfuls
        .into_iter()
        .map(|(handful, weight)| (Source::Roll { handful, pool: pool.cloned() }, weight))
        .collect())
}

impl<W: Weight> Source<W> {
    fn rolls(&self) -> f64 {
        match self {
            Self::Number(die) => die.values().len() as f64,
            Self::Roll { handful, .. } => handful.roll_count(),
        }
    }
}
