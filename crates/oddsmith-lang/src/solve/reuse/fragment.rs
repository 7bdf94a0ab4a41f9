//! A piece of a graph without cycles, with nothing left of the program.

use crate::ops::Aim;
use crate::solve::ratio::Ratio;

/// Runs come in at its entries, pass its forks, and leave at its ports. It has a *slot* for each
/// port, and then one for each fork. A fork leads only to earlier slots.
#[derive(Default)]
pub(in crate::solve) struct Fragment<R> {
    pub(super) ports: u32,
    /// Each with the end of its branches.
    forks: Vec<(Branching, u32)>,
    targets: Vec<u32>,
    chances: Vec<R>,
    /// The slot of each entry.
    pub(super) entries: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::solve) enum Branching {
    Roll,
    Choice(Aim),
}

/// A roll or a choice. The chance of each option is 1.
pub(in crate::solve) struct Fork<'a, R> {
    pub(in crate::solve) branching: Branching,
    pub(in crate::solve) targets: &'a [u32],
    pub(in crate::solve) chances: &'a [R],
}

impl<R: Ratio> Fragment<R> {
    pub(super) fn with_ports(ports: u32) -> Self {
        Self { ports, ..Self::default() }
    }

    /// One fork, with a port for each of its branches.
    pub(in crate::solve) fn single(branching: Branching, chances: Vec<R>) -> Self {
        let mut fragment = Self::with_ports(chances.len() as u32);
        let fork = fragment.push(branching, (0..).zip(chances));
        Self { entries: vec![fork], ..fragment }
    }

    /// The same choice for each of so many `runs`. The ports are those of each option in turn.
    pub(super) fn choice(aim: Aim, options: u32, runs: u32) -> Self {
        let mut fragment = Self::with_ports(options * runs);
        for run in 0..runs {
            let branches = (0..options).map(|option| (option * runs + run, R::one()));
            let fork = fragment.push(Branching::Choice(aim), branches);
            fragment.entries.push(fork);
        }
        fragment
    }

    /// Adds a fork, and gives its slot.
    pub(super) fn push(
        &mut self,
        branching: Branching,
        branches: impl Iterator<Item = (u32, R)>,
    ) -> u32 {
        for (target, chance) in branches {
            self.targets.push(target);
            self.chances.push(chance);
        }
        self.forks.push((branching, self.targets.len() as u32));
        self.slots() - 1
    }

    pub(super) fn slots(&self) -> u32 {
        self.ports + self.forks.len() as u32
    }

    pub(super) fn branches(&self) -> usize {
        self.targets.len()
    }

    #[inline(always)]
    pub(super) fn fork(&self, slot: u32) -> Fork<'_, R> {
        let index = (slot - self.ports) as usize;
        let (branching, end) = self.forks[index];
        let branches =
            index.checked_sub(1).map_or(0, |before| self.forks[before].1) as usize..end as usize;
        Fork {
            branching,
            targets: &self.targets[branches.clone()],
            chances: &self.chances[branches],
        }
    }
}
