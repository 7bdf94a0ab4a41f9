//! How likely is that roll? Rolls a pool many times over and tallies what comes up.
//!
//! ```
//! use oddsmith_dice::Unlimited;
//! use oddsmith_games::yahtzee::{Outcomes, Rules, Scoring, Simulation};
//!
//! let rules = Rules::new(5, 6, Outcomes::Classic, Scoring::EveryMatch).unwrap();
//! let mut simulation = Simulation::new(rules, 20_000, 7).unwrap();
//! while !simulation.is_finished() {
//!     simulation.advance(1000, &Unlimited::default()).unwrap();
//!     for (outcome, estimate) in simulation.estimates() {
//!         println!("{}: about {}", outcome.name(), estimate.probability());
//!     }
//! }
//! assert_eq!(simulation.tally().rolls(), 20_000);
//! ```

use std::ops::RangeInclusive;

pub use oddsmith_dice::one_roll::{BadPool, Kernel, Outcome, Outcomes, Rules, Scoring, Tally};
use oddsmith_dice::{Budget, Chance, Stop, Unlimited, run_blocks};

/// The size of the first blocks. Later ones add an eighth to the rolls made, up to a full block.
const FIRST_BLOCK: u64 = 16;
/// A full block's rolls times their cost: about a millisecond with vector instructions.
const BLOCK_WORK: u64 = 1 << 24;

/// A run of rolls, which can be made all at once or in slices.
///
/// Its counts depend only on the rules, the seed and the number of rolls made: not on slices,
/// threads or the kernel. A run that was stopped equals a shorter run with the same seed.
#[derive(Clone, Debug)]
pub struct Simulation {
    rules: Rules,
    rolls: u64,
    seed: u64,
    kernel: Kernel,
    blocks: Blocks,
    blocks_done: u64,
    tally: Tally,
}

/// A number of rolls outside [`Simulation::ROLLS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a simulation makes from 1 to 10^15 rolls")]
pub struct BadRolls;

impl Simulation {
    /// How many rolls a run may have.
    pub const ROLLS: RangeInclusive<u64> = 1..=1_000_000_000_000_000;

    /// A run that has yet to make its first roll.
    pub fn new(rules: Rules, rolls: u64, seed: u64) -> Result<Self, BadRolls> {
        if !Self::ROLLS.contains(&rolls) {
            return Err(BadRolls);
        }
        let (kernel, blocks) = (Kernel::fastest(), Blocks::new(rules));
        Ok(Self { rules, rolls, seed, kernel, blocks, blocks_done: 0, tally: Tally::default() })
    }

    /// The same run, with this kernel in place of the fastest.
    pub fn with_kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// The same run as it stood at this `tally`, if it can have paused there.
    pub fn resumed(self, tally: Tally) -> Option<Self> {
        let blocks_done = self.blocks.needed_for(tally.rolls().min(self.rolls));
        let is_pause = self.blocks.start(blocks_done).min(self.rolls) == tally.rolls();
        is_pause.then_some(Self { blocks_done, tally, ..self })
    }

    /// Makes at least `rolls` more rolls, or all that are left.
    ///
    /// If the budget stops it, some rolls have still been made, and the run can go on from there.
    pub fn advance(&mut self, rolls: u64, budget: &dyn Budget) -> Result<(), Stop> {
        let Self { rules, rolls: all_rolls, seed, kernel, ref blocks, blocks_done: first, .. } =
            *self;
        let target = self.tally.rolls().saturating_add(rolls).min(all_rolls);
        let roll = |index| {
            let block = first + index;
            let size = blocks.start(block + 1).min(all_rolls) - blocks.start(block);
            Ok(kernel.roll_block(rules, seed, block, size))
        };
        let collect = |tally| {
            self.tally += tally;
            self.blocks_done += 1;
            budget.progress(self.tally.rolls(), all_rolls);
            if self.tally.rolls() < all_rolls { budget.poll() } else { Ok(()) }
        };
        let count = blocks.needed_for(target) - first;
        // Less than a full block is done before another thread could start.
        let threads = if target < blocks.full { 1 } else { budget.threads() };
        run_blocks(count, threads, || roll, collect)
    }

    /// The finished run of so many `rolls` with the same seed. This one must have yet to reach them.
    pub fn after(&mut self, rolls: u64, budget: &dyn Budget) -> Result<Self, Stop> {
        // It goes no further itself than the start of the block that holds the last of them.
        let start = self.blocks.start(self.blocks.needed_for(rolls) - 1);
        self.advance(start - self.tally.rolls(), budget)?;
        let mut shorter = Self { rolls, ..self.clone() };
        shorter.advance(rolls, &Unlimited { threads: 1 }).and(Ok(shorter))
    }

    /// Whether every roll has been made.
    pub fn is_finished(&self) -> bool {
        self.tally.rolls() == self.rolls
    }

    /// What is rolled and looked for.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// What fixes its rolls.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The rolls made so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The decimal places worth showing in its percentages: one more for a hundred times the rolls.
    pub fn decimal_places(&self) -> usize {
        (self.tally.rolls().max(1).ilog10() as usize / 2).max(2)
    }

    /// Each outcome, with its chance as estimated so far.
    pub fn estimates(&self) -> impl Iterator<Item = (Outcome, Chance)> {
        let trials = self.tally.rolls();
        let estimate = move |&it| (it, Chance::Sampled { hits: self.tally.count(it), trials });
        self.rules.outcomes().iter().map(estimate)
    }
}

/// How rolls are cut into blocks. They start small, so that even a short run can be watched.
#[derive(Clone, Debug)]
struct Blocks {
    /// Where each growing block starts, and then the first full one.
    starts: Vec<u64>,
    full: u64,
}

impl Blocks {
    fn new(rules: Rules) -> Self {
        let cost = u64::from(rules.dice().max(5)) * u64::from(rules.sides().div_ceil(8));
        let full = BLOCK_WORK / cost;
        let next = |&start: &u64| (start / 8 < full).then(|| start + FIRST_BLOCK.max(start / 8));
        Self { starts: std::iter::successors(Some(0), next).collect(), full }
    }

    /// The number of rolls before this block.
    fn start(&self, block: u64) -> u64 {
        let listed = block.min(self.growing());
        self.starts[listed as usize] + (block - listed) * self.full
    }

    /// The fewest blocks that hold this many rolls.
    fn needed_for(&self, rolls: u64) -> u64 {
        match rolls.checked_sub(self.start(self.growing())) {
            Some(in_full_blocks) => self.growing() + in_full_blocks.div_ceil(self.full),
            None => self.starts.partition_point(|&start| start < rolls) as u64,
        }
    }

    fn growing(&self) -> u64 {
        self.starts.len() as u64 - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn simulation(dice: u64, sides: u64, rolls: u64) -> Simulation {
        let rules = Rules::new(dice, sides, Outcomes::All, Scoring::EveryMatch).unwrap();
        Simulation::new(rules, rolls, 7).unwrap()
    }

    fn finished(mut simulation: Simulation, threads: usize) -> Tally {
        simulation.advance(u64::MAX, &Unlimited { threads }).unwrap();
        simulation.tally()
    }

    struct Impatient;

    impl Budget for Impatient {
        fn poll(&self) -> Result<(), Stop> {
            Err(Stop::Cancelled)
        }
    }

    #[test]
    fn exactly_the_rolls_asked_for_are_made() {
        for rolls in (1..300).chain([20_000]) {
            assert_eq!(finished(simulation(5, 6, rolls), 1).rolls(), rolls);
        }
    }

    #[test]
    fn neither_slices_nor_threads_change_the_counts() {
        let whole = finished(simulation(100, 100, 150_000), 1);
        assert_eq!(whole.rolls(), 150_000);
        assert_eq!(finished(simulation(100, 100, 150_000), 3), whole);
        let mut sliced = simulation(100, 100, 150_000);
        while !sliced.is_finished() {
            sliced.advance(777, &Unlimited::default()).unwrap();
        }
        assert_eq!(finished(sliced, 1), whole);
    }

    #[test]
    fn a_stopped_run_equals_a_shorter_one() {
        let mut endless = simulation(5, 6, *Simulation::ROLLS.end());
        for _ in 0..40 {
            assert_eq!(endless.advance(u64::MAX, &Impatient), Err(Stop::Cancelled));
        }
        assert_eq!(finished(simulation(5, 6, endless.tally().rolls()), 1), endless.tally());
    }

    #[test]
    fn a_run_goes_on_from_its_tally_alone() {
        let mut paused = simulation(5, 6, 20_000);
        paused.advance(5000, &Unlimited::default()).unwrap();
        let resumed = simulation(5, 6, 20_000).resumed(paused.tally()).unwrap();
        assert_eq!(finished(resumed, 1), finished(simulation(5, 6, 20_000), 1));
        assert!(paused.resumed(Tally::new(17, &[])).is_none(), "the first block has 16 rolls");
    }

    #[test]
    fn looking_in_on_a_run_gives_a_shorter_one_and_leaves_it_as_it_was() {
        let mut run = simulation(5, 6, 20_000);
        for rolls in (1..200).chain([1000, 1000, 10_000]) {
            let stage = run.after(rolls, &Unlimited::default()).unwrap();
            assert_eq!(stage.tally(), finished(simulation(5, 6, rolls), 1));
        }
        assert_eq!(finished(run, 1), finished(simulation(5, 6, 20_000), 1));
    }

    #[test]
    fn value_stability() {
        let counts = |dice, sides, rolls| {
            let simulation = simulation(dice, sides, rolls);
            let (outcomes, tally) = (simulation.rules().outcomes(), finished(simulation, 2));
            outcomes.iter().map(|&outcome| tally.count(outcome)).collect::<Vec<_>>()
        };
        assert_eq!(counts(5, 6, 20_000), [75, 3911, 567, 3031, 735, 361, 9]);
        assert_eq!(counts(7, 10, 12_000_000)[..4], [129, 2_693_435, 816_247, 2_640_005]);
        assert_eq!(counts(100, 100, 150_000)[4..], [149_909, 120_352, 44_702]);
    }
}
