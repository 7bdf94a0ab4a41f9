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
//!
//! In a routine that rolls, a plan goes only as far as it has something hidden, and hands the runs
//! back there. A further roll that it meets on the way becomes one more unknown.

mod flow;
mod knowledge;
mod layer;
mod live_queries;
mod pass;
mod profile;
mod row;
mod sets;
mod symbolic_frame;
mod symbols;
mod transitions;
mod worklist;

use std::sync::Arc;

use oddsmith_dice::{Die, Handful, Weight};

use self::knowledge::Knowledge;
use self::pass::Pass;
use self::profile::Profile;
pub(super) use self::symbolic_frame::Onward;
use self::symbolic_frame::{Scanner, SymbolicFrame};
use super::codes::Ranking;
use super::results::Results;
use super::situation::{Layout, Timestamp};
use super::{Distribution, Precision, Strategy};
use crate::diagnostic::{Diagnostic, Explanation, Obstacle, Result, Span};
use crate::ops::{Context, Cut, Dice, Kind};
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
        /// If there are names or records among its faces, the handful has their ranks.
        ranking: Option<Ranking>,
    },
}

/// A roll that is asked for, and when.
#[derive(PartialEq)]
pub(super) struct Ask {
    time: Timestamp,
    wanted: Wanted,
    /// Whether it is no roll of its own, but stands for two others.
    is_derived: bool,
}

/// The unknowns that one roll may turn out to be, with their weights.
type Cases<W> = Vec<(Unknown<W>, W)>;

/// Why a plan ended early.
pub(super) enum Halt {
    /// Enumeration may still succeed.
    Blocked(Obstacle),
    Fault(Diagnostic),
    /// It met a roll that it has no unknown for.
    Unforeseen(Box<Ask>),
}

impl Halt {
    pub(super) fn into_fault(self) -> Diagnostic {
        let Self::Fault(fault) = self else { unreachable!("the caller has dealt with the others") };
        fault
    }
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
    /// Whether the last pass revealed a roll from both ends.
    is_inwards: bool,
    /// The query to blame if it runs out.
    culprit: Option<Span>,
}

/// Whether loops are taken as queries, which is tried first where they lag.
#[derive(PartialEq)]
enum Scans {
    Allowed,
    Used,
    Barred,
}

/// With a way `onward`, each result is the number of a situation in which the runs are handed back.
pub(super) fn solve<W: Precision>(
    machine: &mut Machine,
    frame: &Frame,
    question: &Question,
    strategy: Strategy,
    onward: Option<Onward>,
) -> Result<Results<W>, Halt> {
    if let [Wanted { kind: Kind::Number, .. }] = question.rolls[..] {
        return Err(Halt::Blocked(Obstacle::NothingToMerge));
    }
    let time = Timestamp::of(frame, question.resume - 1);
    let ask =
        |wanted: &Wanted| Ask { time: time.clone(), wanted: wanted.clone(), is_derived: false };
    let mut asks: Vec<_> = question.rolls.iter().map(ask).collect();
    let mut scans = Scans::Allowed;
    loop {
        match attempt(machine, frame, question, &asks, strategy, onward, &mut scans) {
            Err(Halt::Unforeseen(ask)) => asks.push(*ask),
            Err(Halt::Blocked(_)) if scans == Scans::Used => scans = Scans::Barred,
            ended => return ended,
        }
    }
}

/// `asks` are the question's rolls, then those that are known to come later.
fn attempt<W: Precision>(
    machine: &mut Machine,
    frame: &Frame,
    question: &Question,
    asks: &[Ask],
    strategy: Strategy,
    onward: Option<Onward>,
    scans: &mut Scans,
) -> Result<Results<W>, Halt> {
    let cases = asks.iter().map(|ask| unknowns::<W>(&ask.wanted, &machine.cx));
    let mut cases = cases.collect::<Result<Vec<_>, _>>()?;
    let count = |case: &Cases<W>| case.iter().map(|(unknown, _)| unknown.rolls()).sum::<f64>();
    // A run takes few of the later rolls, so only the largest counts.
    let (now, later) = cases.split_at(question.rolls.len());
    let later = later.iter().zip(&asks[now.len()..]).filter(|(_, ask)| !ask.is_derived);
    let rolls = now.iter().map(count).product::<f64>()
        * later.map(|(case, _)| count(case)).fold(1.0, f64::max);
    if rolls < strategy.fewest_rolls {
        return Err(Halt::Blocked(Obstacle::FewRolls));
    }
    if frame.routine.code.len() > LONGEST_ROUTINE || cases.len() > MOST_UNKNOWNS {
        return Err(Halt::Blocked(Obstacle::TooLarge));
    }

    let own_layout;
    let (layout, span) = match onward {
        Some(onward) => (onward.layout, frame.routine.span(question.resume - 1)),
        None => {
            let mut varying = frame.routine.liveness().written.clone();
            varying.extend(question.rolls.iter().map(|wanted| wanted.register as usize));
            own_layout = Layout::new(frame, varying);
            (&own_layout, frame.call.span)
        }
    };

    // Exploding pools are one of many handfuls, and each combination of those has its own plan.
    let mut fuel = None;
    let (mut all, mut picks) = (Results::default(), vec![0; cases.len()]);
    loop {
        let unknowns: Vec<_> =
            cases.iter().zip(&picks).map(|(case, pick)| case[*pick].0.clone()).collect();
        let mut symbolic = SymbolicFrame::new(
            frame.clone(),
            question,
            (asks, &unknowns),
            layout,
            onward,
            &machine.cx.codebook,
        );
        let mut profile = Profile::take(machine, &mut symbolic, &unknowns, rolls)?;
        if fuel.is_none() && split_numbers(&mut cases, &profile.leading) {
            continue;
        }
        if profile.lags() && *scans != Scans::Barred {
            symbolic.scanner = Some(Scanner::new(&unknowns));
            match Profile::take(machine, &mut symbolic, &unknowns, rolls)? {
                scanned if scanned.lags() => symbolic.scanner = None,
                scanned => (profile, *scans) = (scanned, Scans::Used),
            }
        }
        let fuel = fuel
            .get_or_insert_with(|| profile.fuel(rolls * strategy.patience, listed_dice(&cases)));
        let results = complete(machine, &mut symbolic, &unknowns, profile, fuel)?;
        let weights = cases.iter().zip(&picks).map(|(case, pick)| &case[*pick].1);
        let weight = weights.fold(W::of(1), |product, weight| product.times(weight));
        all.add_case(&results, &weight)?;

        let Some(axis) = (0..picks.len()).find(|axis| picks[*axis] + 1 < cases[*axis].len()) else {
            let plan = Explanation::Planned {
                rolls,
                states: fuel.states,
                passes: fuel.passes,
                has_scans: *scans == Scans::Used,
                is_inwards: fuel.is_inwards,
            };
            machine.cx.diagnostics.explain(span, plan);
            all.rolled = asks.iter().fold(Cut::NONE, |cut, ask| cut.or(ask.wanted.dice.cut()));
            return Ok(all);
        };
        picks[..axis].fill(0);
        picks[axis] += 1;
    }
}

/// The most dice in a pool whose rolls enumeration can't make as it goes.
fn listed_dice<W: Weight>(cases: &[Cases<W>]) -> u32 {
    let dice = |(unknown, _): &(Unknown<W>, W)| match unknown {
        Unknown::Roll { handful, .. }
            if handful.groups().len() > 1 || handful.size() < handful.dice() =>
        {
            handful.dice()
        }
        Unknown::Roll { .. } | Unknown::Number(_) => 0,
    };
    cases.iter().flatten().map(dice).max().unwrap_or(0)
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
fn complete<W: Precision>(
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
        let knowledge = knowledge.collect::<Result<Vec<_>, _>>()?;
        fuel.is_inwards = knowledge.iter().any(|it| matches!(it, Knowledge::BothEnds(_)));
        if let Some(results) = Pass::new(machine, symbolic, fuel, knowledge).run(&mut live)? {
            return Ok(results);
        }
    }
}

fn unknowns<W: Weight>(wanted: &Wanted, cx: &Context) -> Result<Cases<W>> {
    let (dice, meter) = (Distribution::<W>::of(&wanted.dice), &cx.meter);
    if wanted.kind == Kind::Number {
        return Ok(vec![(Unknown::Number(dice.total(meter)?.clone()), W::of(1))]);
    }
    let ranked = dice.has_codes().then(|| Ranking::of(&dice.pool, &cx.codebook)).transpose()?;
    let (ranked, ranking) = ranked.unzip();
    let handfuls = ranked.as_ref().unwrap_or(&dice.pool).handfuls(meter)?;
    let pool = (handfuls.len() == 1).then_some(&wanted.dice);
    let case = |(handful, weight)| {
        (Unknown::Roll { handful, pool: pool.cloned(), ranking: ranking.clone() }, weight)
    };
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
