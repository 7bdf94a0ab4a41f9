//! Finding the dynamic programme in a function that was written to look at one roll.
//!
//! The question is answered with symbols, and the function runs on until it needs a *query* about
//! one, such as how many dice show 6. Its *situation* is then its address and its live registers; its
//! *knowledge* is how far each roll has been revealed. Each query is answered every way it can be,
//! with its conditional weight, and runs that agree on both situation and knowledge are merged.
//!
//! Knowledge keeps only the *live* queries: those known to be asked later. A few profiling runs on
//! real rolls give the first list. If a pass asks for something that was forgotten, that joins the
//! list and the pass starts again, so a poor profile can cost time but never accuracy.

mod knowledge;
mod layer;
mod live_queries;
mod pass;
mod profile;
mod symbolic_frame;
mod symbolic_step;
mod symbols;
mod transitions;
mod worklist;

use std::sync::Arc;

use oddsmith_dice::{DiceError, Die, Handful, Meter, Weight};

use self::knowledge::Knowledge;
use self::pass::Pass;
use self::profile::Profile;
use self::symbolic_frame::SymbolicFrame;
use super::results::Results;
use super::{Distribution, Strategy};
use crate::diagnostic::{Diagnostic, Explanation, Obstacle, Result, Span};
use crate::ops::{Dice, Kind};
use crate::vm::{Frame, Machine, Question, Wanted};

/// Longer routines take too much memory to analyse.
const LONGEST_ROUTINE: usize = 10_000;
/// The most plans that a call is split into, one for each outcome of its leading numbers.
const MOST_SPLITS: usize = 400;
/// Unknowns are bits of a `u64`.
const MOST_UNKNOWNS: usize = 64;

/// The dice behind one symbol.
#[derive(Clone)]
enum Unknown<W> {
    Number(Arc<Die<W>>),
    /// `pool` is the dice as they were asked for, unless they may turn out to be other handfuls too.
    Roll {
        handful: Handful<W>,
        pool: Option<Dice>,
    },
}

/// The unknowns that one roll may turn out to be, with their weights.
type Cases<W> = Vec<(Unknown<W>, W)>;

/// Why a plan ended early.
pub(super) enum Halt {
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
struct Fuel {
    left: f64,
    states: u64,
    passes: u32,
    /// The query to blame if it runs out.
    culprit: Option<Span>,
}

pub(super) fn solve<W: Weight>(
    machine: &mut Machine,
    frame: &Frame,
    question: &Question,
    strategy: Strategy,
) -> Result<Results<W>, Halt> {
    if let [Wanted { kind: Kind::Number, .. }] = question.rolls[..] {
        return Err(Halt::Blocked(Obstacle::NothingToMerge));
    }
    let cases = question.rolls.iter().map(|wanted| unknowns::<W>(wanted, &machine.cx.meter));
    let mut cases = cases.collect::<Result<Vec<_>, _>>()?;
    let rolls: f64 = cases
        .iter()
        .map(|case| case.iter().map(|(unknown, _)| unknown.rolls()).sum::<f64>())
        .product();
    if rolls < strategy.fewest_rolls {
        return Err(Halt::Blocked(Obstacle::FewRolls));
    }
    if frame.routine.code.len() > LONGEST_ROUTINE || cases.len() > MOST_UNKNOWNS {
        return Err(Halt::Blocked(Obstacle::TooLarge));
    }

    // Exploding pools are one of many handfuls, and each combination of those has its own plan.
    let mut fuel = None;
    let (mut all, mut picks) = (Results::default(), vec![0; cases.len()]);
    loop {
        let unknowns: Vec<_> =
            cases.iter().zip(&picks).map(|(case, pick)| case[*pick].0.clone()).collect();
        let mut symbolic = SymbolicFrame::new(frame.clone(), question, &unknowns);
        let profile = Profile::take(machine, &mut symbolic, &unknowns, rolls)?;
        if fuel.is_none() && split_numbers(&mut cases, &profile.leading) {
            continue;
        }
        let fuel = fuel.get_or_insert_with(|| profile.fuel(rolls * strategy.patience));
        let results = complete(machine, &mut symbolic, &unknowns, profile, fuel)?;
        all.unanswered |= results.unanswered;
        let weights = cases.iter().zip(&picks).map(|(case, pick)| &case[*pick].1);
        let weight = weights.fold(W::of(1), |product, weight| product.times(weight));
        all.mixture.add_mixture(&results.mixture, &weight)?;

        let Some(axis) = (0..picks.len()).find(|axis| picks[*axis] + 1 < cases[*axis].len()) else {
            let plan = Explanation::Planned { rolls, states: fuel.states, passes: fuel.passes };
            machine.cx.diagnostics.explain(frame.call.span, plan);
            return Ok(all);
        };
        picks[..axis].fill(0);
        picks[axis] += 1;
    }
}

/// Makes a case of each outcome of the `leading` numbers, and says if there were any. What a pass
/// reads may depend on such a number, and one plan for all its outcomes would track all of that.
fn split_numbers<W: Weight>(cases: &mut [Cases<W>], leading: &[bool]) -> bool {
    let mut plans = 1usize;
    for (case, _) in cases.iter_mut().zip(leading).filter(|(_, leading)| **leading) {
        if let [(Unknown::Number(die), _)] = &case[..]
            && plans * die.values().len() <= MOST_SPLITS
        {
            plans *= die.values().len();
            let certain = |(value, weight): (i64, &W)| {
                (Unknown::Number(Die::certain(value).into()), weight.clone())
            };
            *case = die.outcomes().map(certain).collect();
        }
    }
    plans > 1
}

/// Makes passes until one forgets nothing that it needs.
fn complete<W: Weight>(
    machine: &mut Machine,
    symbolic: &mut SymbolicFrame,
    unknowns: &[Unknown<W>],
    Profile { mut live, orders, .. }: Profile,
    fuel: &mut Fuel,
) -> Result<Results<W>, Halt> {
    let mut passes = 0;
    loop {
        passes += 1;
        fuel.passes = fuel.passes.max(passes);
        let knowledge = (0..).zip(unknowns).zip(&orders).map(|((index, unknown), order)| {
            Knowledge::new(machine, symbolic, &live, (index, unknown, *order))
        });
        let knowledge = knowledge.collect::<Result<_, _>>()?;
        if let Some(results) = Pass::new(machine, symbolic, fuel, knowledge).run(&mut live)? {
            return Ok(results);
        }
    }
}

fn unknowns<W: Weight>(wanted: &Wanted, meter: &Meter) -> Result<Cases<W>, DiceError> {
    let dice = Distribution::of(&wanted.dice);
    if wanted.kind == Kind::Number {
        return Ok(vec![(Unknown::Number(dice.total(meter)?.clone()), W::of(1))]);
    }
    let handfuls = dice.pool.handfuls(meter)?;
    let pool = (handfuls.len() == 1).then_some(&wanted.dice);
    let case = |(handful, weight)| (Unknown::Roll { handful, pool: pool.cloned() }, weight);
    Ok(handfuls.into_iter().map(case).collect())
}

impl<W: Weight> Unknown<W> {
    fn rolls(&self) -> f64 {
        match self {
            Self::Number(die) => die.values().len() as f64,
            Self::Roll { handful, .. } => handful.roll_count(),
        }
    }
}
