//! Watching a function on a few real rolls, to learn what it asks and from which end.

use std::ops::Range;

use oddsmith_dice::{Order, Stream, Weight};
use rustc_hash::FxHashSet;

use super::agenda::{Agenda, Moment};
use super::revealer::Revealer;
use super::stage::Stage;
use super::{Allowance, Halt, Source};
use crate::compile::Address;
use crate::diagnostic::Span;
use crate::exact::Exact;
use crate::journal::Obstacle;
use crate::machine::{Exit, FactId, Hiding, Machine};
use crate::value::Value;

/// What enumeration spends on a roll, and on each reading of it, in rough nanoseconds.
const ROLL_COST: f64 = 30.0;
const READING_COST: f64 = 15.0;

pub(super) struct Rehearsal {
    pub(super) agenda: Agenda,
    /// The order in which to reveal each source.
    pub(super) orders: Vec<Order>,
    /// For each source, whether it is a number that a run needs before a pass over some roll.
    pub(super) leading: Vec<bool>,
    /// The mean number of questions in a run.
    questions: f64,
    /// How many of those come after the sweep has passed them, and the first that did.
    late: f64,
    first_late: Option<Span>,
}

/// One run: each source's dice, kept or not, and what was asked where.
struct Take {
    rolls: Vec<Vec<i64>>,
    asked: Vec<(FactId, Address)>,
}

impl Rehearsal {
    pub(super) fn hold<W: Weight>(
        machine: &mut Machine<Exact<W>>,
        stage: &mut Stage<W>,
        sources: &[Source<W>],
        rolls: f64,
    ) -> Result<Self, Halt> {
        let mut agenda = Agenda::default();
        let takes = (0..(rolls / 500.0).clamp(4.0, 12.0) as u64).map(|number| {
            let mut stream = Stream::new(0, number);
            let rolls = sources.iter().map(|source| sample(source, number, &mut stream)).collect();
            Take::run(machine, stage, sources, rolls, &mut agenda)
        });
        let takes = takes.collect::<Result<Vec<_>, _>>()?;
        let per_take = |count: usize| count as f64 / takes.len() as f64;
        let questions = per_take(takes.iter().map(|take| take.asked.len()).sum());

        let (sorted, hiding) = (stage.call.library.settings.order, &stage.frame.hiding);
        let (mut orders, mut all) = (Vec::new(), Fit::default());
        for (index, source) in (0..).zip(sources) {
            let (fit, order) = match source {
                Source::Roll { handful, .. } if agenda.only_fact(index, hiding).is_none() => {
                    let fit = |order| {
                        Revealer::new(handful, sorted, order)
                            .map(|revealer| (Fit::of(revealer, index, &takes, hiding), order))
                    };
                    std::cmp::min_by_key(fit(sorted)?, fit(sorted.reversed())?, |(fit, _)| {
                        (fit.late, fit.reach)
                    })
                }
                _ => (Fit::default(), sorted),
            };
            orders.push(order);
            all.late += fit.late;
            all.first_late = all.first_late.or(fit.first_late);
            all.prompt.extend(fit.prompt);
        }
        agenda.forget_sooner(|at| !all.prompt.contains(&at));
        let first_late = all.first_late.map(|at| stage.asker(at));
        let source = |(fact, _): &(FactId, Address)| hiding.facts[*fact as usize].source;
        let is_number = |index: u8| matches!(sources[usize::from(index)], Source::Number(_));
        let has_pass: Vec<_> = (0..sources.len() as u8)
            .map(|index| !is_number(index) && agenda.only_fact(index, hiding).is_none())
            .collect();
        let mut leading = vec![false; sources.len()];
        for take in &takes {
            let last = take
                .asked
                .iter()
                .rposition(|asked| has_pass[usize::from(source(asked))])
                .unwrap_or(0);
            take.asked[..last]
                .iter()
                .map(source)
                .for_each(|index| leading[usize::from(index)] = is_number(index));
        }
        Ok(Self { agenda, orders, leading, questions, late: per_take(all.late), first_late })
    }

    /// A share of what enumerating the `rolls` would cost: a small one if the plan has to remember
    /// much, since it will then probably fail.
    pub(super) fn allowance(&self, rolls: f64) -> Allowance {
        let share = if self.late < 3.0 { 1.0 / 3.0 } else { 1.0 / 32.0 };
        let left = rolls * share * (ROLL_COST + READING_COST * self.questions);
        Allowance { left, states: 0, passes: 0, culprit: self.first_late }
    }
}

impl Take {
    fn run<W: Weight>(
        machine: &mut Machine<Exact<W>>,
        stage: &mut Stage<W>,
        sources: &[Source<W>],
        rolls: Vec<Vec<i64>>,
        agenda: &mut Agenda,
    ) -> Result<Self, Halt> {
        let sorted = stage.call.library.settings.order;
        let kept = sources.iter().zip(&rolls).map(|(source, roll)| {
            let mut roll = roll.clone();
            sorted.sort(&mut roll);
            match source {
                Source::Number(_) => roll,
                Source::Roll { handful, .. } => {
                    handful.window(sorted).map(|rank| roll[rank as usize]).collect()
                }
            }
        });
        let kept: Vec<_> = kept.collect();
        let (mut asked, mut at) = (Vec::new(), 0);
        stage.rewind();
        loop {
            let fact = match machine.run(&mut stage.frame, at)? {
                Exit::Result(_) | Exit::NoResult => return Ok(Self { rolls, asked }),
                Exit::NeedsWholeRoll(at) => {
                    return Err(Halt::Blocked(Obstacle::NeedsWholeRoll(stage.span(at))));
                }
                Exit::Asks(fact, resume) => {
                    at = resume;
                    fact
                }
            };
            agenda.note(fact, at, &Moment::of(&stage.frame, at));
            asked.push((fact, at));
            let (hiding, registers) = (&stage.frame.hiding, &mut stage.frame.registers);
            let question = &hiding.facts[fact as usize];
            let roll = &kept[usize::from(question.source)];
            let answer = question.reading.of(roll)?;
            machine.meter.spend(roll.len() + registers.len())?;
            for register in registers {
                if let Value::Hidden(hidden) = *register {
                    *register = hiding.told(hidden, fact, answer);
                }
            }
        }
    }
}

/// How well one direction suits the order of the questions.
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
        mut revealer: Revealer<W>,
        source: u8,
        takes: &[Take],
        hiding: &Hiding,
    ) -> Self {
        let (mut fit, mut lagging) = (Self::default(), FxHashSet::default());
        for take in takes {
            let (places, mut furthest) = (revealer.places(&take.rolls[usize::from(source)]), 0);
            for &(fact, at) in
                take.asked.iter().filter(|(fact, _)| hiding.facts[*fact as usize].source == source)
            {
                let measure = revealer.measure(fact, hiding);
                let (reach, scored_until) = (measure.reach(&places), measure.scored_until());
                let is_late = furthest > reach.max(scored_until.unwrap_or(0));
                if is_late {
                    fit.late += 1;
                    fit.first_late.get_or_insert(at);
                }
                let is_local = scored_until.is_some() || measure.rank().is_some();
                if is_late || !is_local { &mut lagging } else { &mut fit.prompt }.insert(at);
                furthest = furthest.max(reach);
                fit.reach += reach;
            }
        }
        fit.prompt.retain(|at| !lagging.contains(at));
        fit
    }
}

/// A possible roll. The first few are extreme or evenly spread, and the rest come from a random
/// stretch of faces, so that early results are both taken and passed by.
fn sample<W: Weight>(source: &Source<W>, number: u64, stream: &mut Stream) -> Vec<i64> {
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
    match source {
        Source::Number(die) => roll(1, die.values()),
        Source::Roll { handful, .. } => {
            handful.groups().iter().flat_map(|(count, die)| roll(*count, die.values())).collect()
        }
    }
}
