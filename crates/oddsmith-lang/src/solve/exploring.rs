//! What loops and games both need to be explored: a budget, a count of what is cut, and a census.

use fixedbitset::FixedBitSet;
use oddsmith_dice::{Budget, Stop};
use oddsmith_solve::chain::Absorption;
use oddsmith_solve::{Explorer, Fault, Game, Ratio, Word};
use rustc_hash::FxHashSet;

use super::driver::Driver;
use super::packing::Words;
use super::precision::Precision;
use super::situation::Place;
use crate::diagnostic::{Census, Diagnostic, Retry};
use crate::limits::MOST_SITUATIONS;
use crate::ops::{Cut, Kind};

/// Fewer situations need no explaining.
const FEWEST: u64 = 50;
/// Words up to this are counted without hashing.
const SMALL: Word = 1 << 17;

/// The budget of work that is only a part of some other: it has one thread, and shows no bar.
pub(super) struct Aside<'a>(pub(super) &'a dyn Budget);

impl Budget for Aside<'_> {
    fn poll(&self) -> Result<(), Stop> {
        self.0.poll()
    }

    fn gap(&self, gap: f64) {
        self.0.gap(gap);
    }

    fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        self.0.reserve(bytes)
    }
}

/// What is cut each time that a run leaves a state, where anything is.
#[derive(Default)]
pub(super) struct Cuts(Vec<(Words, Cut)>);

impl Cuts {
    #[inline]
    pub(super) fn add(&mut self, state: &[Word], cut: Cut) {
        if !cut.is_none() {
            self.0.push((state.into(), cut));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// All that the runs lose on the way to their ends.
    pub(super) fn total<R: Ratio>(&self, explorer: &Explorer<R>, found: &Absorption<R>) -> Cut {
        let truncated = Cut { loops: found.truncation.map_or(0.0, |it| it.mass), ..Cut::NONE };
        let cuts = self.0.iter().filter_map(|(state, cut)| {
            let visits = found.visits[explorer.find(state)? as usize];
            (visits > 0.0).then(|| cut.scaled(visits))
        });
        cuts.fold(truncated, Cut::plus)
    }
}

/// How many states a `game` has had so far, and which variables make them many.
pub(super) fn census<W: Precision>(
    driver: &Driver<W>,
    explorer: &Explorer<W::Ratio>,
    game: &impl Game,
) -> Census {
    let situations = explorer.states().filter(|state| !game.is_end(state)).count() as u64;
    if situations < FEWEST {
        return Census { situations, causes: Vec::new() };
    }
    let mut values = vec![(FixedBitSet::new(), FxHashSet::default()); driver.frame.slots.len()];
    for state in explorer.states() {
        for (register, &word) in driver.registers(Place::of(state).at).iter().zip(&state[1..]) {
            let (small, others) = &mut values[*register as usize];
            if driver.packer.kind(word) == Some(Kind::Dice) {
                continue;
            }
            if word < SMALL {
                small.grow_and_insert(word as usize)
            } else {
                _ = others.insert(word)
            }
        }
    }
    let cause = |(register, (small, others)): (u32, &(FixedBitSet, FxHashSet<_>))| {
        let count = (small.count_ones(..) + others.len()) as u64;
        Some((driver.frame.name(register).filter(|_| count > 1)?.to_owned(), count))
    };
    let mut census = Census { situations, causes: Vec::new() };
    census.add((0..).zip(&values).filter_map(cause));
    census
}

/// For those faults that need no state to be described.
impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Dice(error) => error.into(),
            Fault::TooManyRewards => {
                let values = "values before its runs have ended";
                Self::past_limit("this loop's counts take more than", MOST_SITUATIONS, values)
                    .with_help("ask about a count up to some number, as in `ROUNDS <= 100`, or simulate it")
            }
            Fault::Imprecise => {
                Self::limit("this game's worth lies in runs that are too rare for floating point")
                    .with_retry(Retry::Exactly)
            }
            Fault::TooManyStates
            | Fault::Endless(_)
            | Fault::Unbounded(_)
            | Fault::NoOptimum(_)
            | Fault::Unsettled(_)
            | Fault::Unfinished(_)
            | Fault::TooManyBeliefs(_)
            | Fault::BeliefTooLong(_)
            | Fault::TooManyHistories
            | Fault::NotOpposed
            | Fault::TooLargeForFractions(_)
            | Fault::Irrational(_) => {
                unreachable!("whoever has the states describes these")
            }
        }
    }
}
