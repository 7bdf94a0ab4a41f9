//! The runs from a state whose variables are hidden.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use oddsmith_solve::{Interner, Mover, Player, Reward, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Address, Register};
use crate::ops::{Dice, Kind};
use crate::solve::driver::Outcomes;
use crate::solve::precision::Precision;

pub(super) type Registers = SmallVec<[Register; 4]>;

#[derive(Default)]
pub(super) struct Graph<W: Precision> {
    pub(super) nodes: Vec<Node<W::Ratio>>,
    pub(super) words: Interner<Role, Word>,
    pub(super) first: Option<u32>,
    pub(super) successors: Interner<(), Word>,
    pub(super) outcomes: FxHashMap<(Dice, Kind), Option<Arc<Outcomes<W>>>>,
    /// The addresses of the choices after the start.
    pub(super) choices: FixedBitSet,
    /// The hidden registers that have changed on the way to some node.
    pub(super) changed: FixedBitSet,
}

pub(super) enum Node<R> {
    /// A roll or a choice that has yet to be expanded into a fork.
    Question,
    Fork {
        mover: Mover,
        children: Vec<u32>,
        chances: Vec<R>,
    },
    /// It has a branch for each value that its `guard` has had, by the number of that value.
    Guarded {
        guard: Word,
        at: Address,
        branches: Vec<u32>,
        purpose: Purpose,
    },
    /// A run has made this `term`, which may fail even if nothing needs it.
    Compute {
        term: Word,
        next: u32,
    },
    Exit {
        successor: u32,
        reward: Reward,
    },
}

impl<R> Node<R> {
    #[inline(always)]
    pub(super) fn branches(&self) -> &[u32] {
        if let Self::Guarded { branches, .. } = self { branches } else { &[] }
    }
}

/// Why there is a guard.
#[derive(Clone)]
pub(super) enum Purpose {
    /// It has the options of a choice, each of which is a value.
    Offer(Player),
    /// An instruction reads the symbols in these registers.
    Look(Registers),
    /// These are to have real values from here on.
    Settle(Registers),
}

/// What tells nodes apart, besides their words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Question,
    Guarded,
    Compute(u32),
    Exit(Reward),
}
