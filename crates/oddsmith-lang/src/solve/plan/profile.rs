//! Watching a function on a few real rolls, to learn what it asks and from which end.

use std::ops::Range;

use oddsmith_dice::{Handful, Order, Stream, Weight};
use rustc_hash::{FxHashMap, FxHashSet};

use super::knowledge::{BothEnds, Ends, PartialRoll};
use super::live_queries::LiveQueries;
use super::symbolic_frame::{Pause, SymbolicFrame};
use super::symbols::{QueryId, Symbols};
use super::{Fuel, Halt, Unknown};
use crate::diagnostic::Span;
use crate::ir::Address;
use crate::solve::situation::Timestamp;
use crate::vm::{Machine, Slot};

/// What enumeration spends on a roll, and on each query about it, in rough nanoseconds.
const ROLL_COST: f64 = 30.0;
const QUERY_COST: f64 = 15.0;
/// The same for each die of a roll that has to be listed.
const LISTING_COST: f64 = 40.0;
/// A run lags if so many of its queries come after the sweep has passed them.
const MOST_LATE: f64 = 3.0;

pub(super) struct Profile {
    pub(super) live: LiveQueries,
    /// The order in which to reveal each unknown.
    pub(super) orders: Vec<Order>,
    /// For each unknown, whether it is a number that a run needs before a pass over some roll.
    pub(super) leading: Vec<bool>,
    /// The mean number of queries in a run.
    queries: f64,
    /// How many of those come after the sweep has passed them, and the first that did.
    late: f64,
    first_late: Option<Span>,
}

/// One run: each unknown's dice, kept or not, and what was asked where.
struct Trace {
    rolls: Vec<Vec<i64>>,
    asked: Vec<(QueryId, Address)>,
    /// The same within each scan.
    scanned: Vec<Vec<(QueryId, Address)>>,
}

impl Profile {
    pub(super) fn take<W: Weight>(
        machine: &mut Machine,
        symbolic: &mut SymbolicFrame,
        unknowns: &[Unknown<W>],
        rolls: f64,
    ) -> Result<Self, Halt> {
        let mut live = LiveQueries::default();
        let traces = (0..(rolls / 500.0).clamp(4.0, 12.0) as u64).map(|number| {
            let mut stream = Stream::new(0, number);
            let rolls =
                unknowns.iter().map(|unknown| sample(unknown, number, &mut stream)).collect();
            Trace::run(machine, symbolic, unknowns, rolls, &mut live)
        });
        let traces = traces.collect::<Result<Vec<_>, _>>()?;
        let per_trace = |count: usize| count as f64 / traces.len() as f64;
        let queries = per_trace(
            traces.iter().map(|trace| trace.asked.len() + trace.scanned.concat().len()).sum(),
        );

        let (sorted, symbols) = (symbolic.order(), &symbolic.symbols);
        let (mut orders, mut all) = (Vec::new(), Fit::default());
        for (index, unknown) in (0..).zip(unknowns) {
            let (fit, order) = match unknown {
                Unknown::Roll { handful, .. } if live.only_query(index, symbols).is_none() => {
                    let fit = |order| {
                        PartialRoll::new(handful, sorted, order)
                            .map(|roll| (Fit::of(roll, index, &traces, symbols), order))
                    };
                    std::cmp::min_by_key(fit(sorted)?, fit(sorted.reversed())?, |(fit, _)| {
                        (fit.late, fit.reach)
                    })
                }
                _ => (Fit::default(), sorted),
            };
            orders.push(order);
            all.prompt.extend(fit.prompt);
            if let Unknown::Roll { handful, .. } = unknown
                && per_trace(fit.late) >= MOST_LATE
                && let Some(ends) = ends_read((handful, sorted), index, &traces, symbols)
            {
                live.ends.extend(ends.into_iter().map(|(at, end)| ((index, at), end)));
                continue;
            }
            all.late += fit.late;
            all.first_late = all.first_late.or(fit.first_late);
        }
        live.forget_sooner(|at| !all.prompt.contains(&at));
        let first_late = all.first_late.map(|at| symbolic.asker(at));
        let unknown = |(query, _): &(QueryId, Address)| symbols[*query].unknown;
        let is_number = |index: u8| matches!(unknowns[usize::from(index)], Unknown::Number(_));
        let has_pass: Vec<_> = (0..unknowns.len() as u8)
            .map(|index| !is_number(index) && live.only_query(index, symbols).is_none())
            .collect();
        let mut leading = vec![false; unknowns.len()];
        for trace in &traces {
            let last = trace
                .asked
                .iter()
                .rposition(|asked| has_pass[usize::from(unknown(asked))])
                .unwrap_or(0);
            trace.asked[..last]
                .iter()
                .map(unknown)
                .for_each(|index| leading[usize::from(index)] = is_number(index));
        }
        Ok(Self { live, orders, leading, queries, late: per_trace(all.late), first_late })
    }

    /// Whether the queries lag behind the sweep, so that a plan has to remember much.
    pub(super) fn lags(&self) -> bool {
        self.late >= MOST_LATE
    }

    /// What enumerating so many `rolls` would cost, or a tenth of that if the plan will probably fail.
    /// A roll of so many `listed_dice` has to be listed and sorted first.
    pub(super) fn fuel(&self, rolls: f64, listed_dice: u32) -> Fuel {
        let share = if self.lags() { 0.1 } else { 1.0 };
        let each = ROLL_COST + QUERY_COST * self.queries + LISTING_COST * f64::from(listed_dice);
        Fuel {
            left: rolls * share * each,
            states: 0,
            passes: 0,
            is_inwards: false,
            culprit: self.first_late,
        }
    }
}

impl Trace {
    fn run<W: Weight>(
        machine: &mut Machine,
        symbolic: &mut SymbolicFrame,
        unknowns: &[Unknown<W>],
        rolls: Vec<Vec<i64>>,
        live: &mut LiveQueries,
    ) -> Result<Self, Halt> {
        let sorted = symbolic.order();
        let kept = unknowns.iter().zip(&rolls).map(|(unknown, roll)| {
            let mut roll = roll.clone();
            sorted.sort(&mut roll);
            match unknown {
                Unknown::Number(_) => roll,
                Unknown::Roll { handful, .. } => {
                    handful.window(sorted).map(|rank| roll[rank as usize]).collect()
                }
            }
        });
        let kept: Vec<_> = kept.collect();
        let (mut asked, mut scanned, mut at) = (Vec::new(), Vec::new(), symbolic.rewind());
        loop {
            let exit = machine.run(&mut symbolic.frame, at)?;
            let Pause::Query(query, next) = symbolic.resume(machine, exit)? else {
                return Ok(Self { rolls, asked, scanned });
            };
            at = next;
            live.note(query, at, &Timestamp::of(&symbolic.frame, at));
            asked.push((query, at));
            let SymbolicFrame { frame, symbols, .. } = symbolic;
            let roll = &kept[usize::from(symbols[query].unknown)];
            let mut within = Vec::new();
            let answer = symbols.answer(query, roll, &mut within)?;
            scanned
                .extend((!within.is_empty()).then(|| within.iter().map(|it| (*it, at)).collect()));
            machine.cx.meter.spend(roll.len() + frame.slots.len())?;
            for slot in &mut frame.slots {
                if let Slot::Symbol(_, symbol) = *slot {
                    symbols.tell(slot, symbol, query, answer);
                }
            }
            at = symbolic.onward_from(at, query, answer);
        }
    }
}

/// How well one direction suits the order of the queries.
#[derive(Default)]
struct Fit {
    /// How many come after the sweep has passed them, and where the first did.
    late: usize,
    first_late: Option<Address>,
    /// How far they reach, in all.
    reach: usize,
    /// The places that only ever read dice that have just been revealed.
    prompt: FxHashSet<Address>,
}

impl Fit {
    fn of<W: Weight>(
        mut roll: PartialRoll<W>,
        unknown: u8,
        traces: &[Trace],
        symbols: &Symbols,
    ) -> Self {
        let (mut fit, mut lagging) = (Self::default(), FxHashSet::default());
        // Each scan starts with the sweep.
        let lists = traces
            .iter()
            .flat_map(|it| it.scanned.iter().chain([&it.asked]).map(move |asked| (it, asked)));
        for (trace, asked) in lists {
            let (places, mut furthest) = (roll.places(&trace.rolls[usize::from(unknown)]), 0);
            for &(query, at) in asked.iter().filter(|(query, _)| symbols[*query].unknown == unknown)
            {
                let fold = roll.fold(query, symbols);
                let (reach, scored_until) = (fold.reach(&places), fold.scored_until());
                let is_late = furthest > reach.max(scored_until.unwrap_or(0));
                if is_late {
                    fit.late += 1;
                    fit.first_late.get_or_insert(at);
                }
                let is_local = scored_until.is_some() || fold.rank().is_some();
                if is_late || !is_local { &mut lagging } else { &mut fit.prompt }.insert(at);
                furthest = furthest.max(reach);
                fit.reach += reach;
            }
        }
        fit.prompt.retain(|at| !lagging.contains(at));
        fit
    }
}

/// The end that each place reads from, if all read single dice, and inwards.
fn ends_read<W: Weight>(
    (handful, sorted): (&Handful<W>, Order),
    unknown: u8,
    traces: &[Trace],
    symbols: &Symbols,
) -> Option<FxHashMap<Address, Order>> {
    let (roll, mut nearest) = (BothEnds::new(handful, sorted)?, FxHashMap::default());
    let is_own = |(query, _): &&(QueryId, Address)| symbols[*query].unknown == unknown;
    for &(query, at) in traces.iter().flat_map(|trace| &trace.asked).filter(is_own) {
        for end in [sorted, sorted.reversed()] {
            let read = (roll.depth(query, end, symbols)?, end);
            let known = nearest.entry(at).or_insert(read);
            *known = std::cmp::min_by_key(*known, read, |(depth, _)| *depth);
        }
    }
    let ends: FxHashMap<_, _> = nearest.into_iter().map(|(at, (_, end))| (at, end)).collect();
    let read = |so_far: Ends, &(query, at): &(QueryId, Address)| {
        so_far.reading(ends[&at], roll.depth(query, ends[&at], symbols)?, handful.dice())
    };
    let keeps_to_them =
        |trace: &Trace| trace.asked.iter().filter(is_own).try_fold(Ends::default(), read).is_some();
    traces.iter().all(keeps_to_them).then_some(ends)
}

/// A possible roll. The first few are extreme or evenly spread, and the rest come from a random
/// stretch of faces, so that early results are both taken and passed by.
fn sample<W: Weight>(unknown: &Unknown<W>, number: u64, stream: &mut Stream) -> Vec<i64> {
    let mut roll = |count: u32, faces: &[i64]| -> Vec<i64> {
        let sides = faces.len() as u64;
        let (a, b) = (stream.below(sides), stream.below(sides));
        let stretch: Range<u64> = match number {
            0 => 0..1,
            1 => sides - 1..sides,
            2 | 3 => 0..sides,
            _ => a.min(b)..a.max(b) + 1,
        };
        let place = |die: u64| match number {
            2 => (2 * die + 1) * sides / (2 * u64::from(count)),
            _ => stretch.start + stream.below(stretch.end - stretch.start),
        };
        (0..count.into()).map(place).map(|place| faces[place as usize]).collect()
    };
    match unknown {
        Unknown::Number(die) => roll(1, die.values()),
        Unknown::Roll { handful, .. } => {
            handful.groups().iter().flat_map(|(count, die)| roll(*count, die.values())).collect()
        }
    }
}
