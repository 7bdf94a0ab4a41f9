//! Exploring a stretch of a round once, for all the situations that differ only in what it doesn't read.
//!
//! From a roll on, the variables that a loop carries from round to round are hidden, and the runs are
//! explored until each needs one of them. That gives a [`Fragment`] of a graph, which is kept. The runs
//! that leave it at the same place are a *batch*: they are run on as one, with what they differ in
//! hidden instead, until they need that. There the next fragment starts. So a turn of Yahtzee is one
//! fragment for its rolls, a choice among the open boxes, and one fragment for the score in each.
//!
//! Where that saves too little, as in a round with one small roll, what is needed first is revealed
//! instead, and a fragment goes round the loop for as long as the rest stays hidden. So a whole turn
//! of Pig is one fragment for each score of the player, whatever the other has.
//!
//! A [`Wiring`] says how one situation's fragments are joined. Where sharing ends, its *leaves* are
//! whole situations again.

mod explore;
mod fragment;
mod stand_in;
mod walk;
mod wiring;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::explore::Explored;
pub(super) use self::fragment::{Branching, Fork, Fragment};
use self::stand_in::StandIn;
pub(super) use self::wiring::{Extent, Wiring};
use super::Sharing;
use super::ratio::{Precision, Ratio};
use super::runs::Runner;
use super::situation::{Place, Snapshot};
use crate::diagnostic::Result;
use crate::ir::Address;
use crate::ops::Aim;
use crate::vm::{Interner, Slot};

/// The most runs that may go into one fragment, and into all.
const MOST_RUNS: i64 = 1_000_000;
const MOST_RUNS_IN_ALL: i64 = 30_000_000;
/// The runs that each situation adds to the credit of its roll.
const INCOME: i64 = 256;
/// What following a wiring costs, in runs, for each of its leaves and fragments.
const LEAF_COST: usize = 2;
const FRAGMENT_COST: usize = 6;
/// A way of sharing is given up once it has cost so many runs more than it has saved.
const MOST_LOSS: i64 = 200;
/// A wiring that is deeper than this unrolls an inner loop, whose runs would meet in one fragment.
const MOST_DEPTH: usize = 16;

#[derive(Default)]
pub(super) struct Reuse<R> {
    /// How each fragment starts: its place, its batch and its bounds, and the masked registers.
    starts: Interner<(Place, u32, Bounds), Slot>,
    fragments_by_start: Vec<u32>,
    /// Those that are one choice for a whole batch, by their aim and their numbers of options and runs.
    choices: FxHashMap<(Aim, usize, u32), u32>,
    fragments: Vec<Explored<R>>,
    /// For each batch, its number of runs, and the values that each of those has in turn.
    batches: Interner<u32, Slot>,
    /// A wiring is known by its fragments, each with the slot that it leads into.
    wirings_by_pieces: FxHashMap<Box<[(u32, u32)]>, u32>,
    pub(super) wirings: Vec<Wiring<R>>,
    shares: FxHashMap<u32, Arc<[R]>>,
    accounts: FxHashMap<Address, Account>,
    runs_in_all: i64,
}

/// What the wirings from one roll have cost and saved. Work on fragments that may never be reused
/// is paid from the credit, so it stays in proportion to the work that there would be without them.
#[derive(Clone, Copy, Default)]
struct Account {
    credit: i64,
    /// What the credit must reach before another try, after one that ran out.
    wanted: i64,
    /// The runs that have been saved, less what that has cost.
    balance: i64,
    goes_round: bool,
}

/// How far a fragment may go.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bounds {
    /// That of the loop that it stays in.
    head: Address,
    /// Whether it may start another round of that loop.
    goes_round: bool,
}

impl<W: Precision> Runner<'_, '_, '_, W> {
    /// The number of the wiring for a frame that is `at` a roll in the loop with this `head`, and its
    /// leaves. If that isn't worth it, the frame is left as it was.
    pub(super) fn wire(
        &mut self,
        at: Address,
        head: Address,
    ) -> Result<Option<(u32, Vec<Snapshot>)>> {
        let chooses = self.frame.routine.chooses;
        let new = match self.strategy.sharing {
            _ if self.frame.slots.len() > StandIn::MOST_REGISTERS => return Ok(None),
            Sharing::Never => return Ok(None),
            // What a game explores without sharing is kept for good, so it starts with full credit.
            Sharing::WhereItPays => {
                Account { credit: if chooses { MOST_RUNS } else { 0 }, ..Account::default() }
            }
            Sharing::Always { goes_round } => Account {
                credit: 10 * INCOME,
                wanted: 0,
                balance: i64::MAX / 2,
                goes_round: goes_round && chooses,
            },
        };
        let mut account = *self.reuse.accounts.entry(at).or_insert(new);
        if account.balance < -MOST_LOSS {
            if account.goes_round || !chooses {
                return Ok(None);
            }
            (account.balance, account.goes_round) = (0, true);
        }
        account.credit = (account.credit + INCOME).min(MOST_RUNS);
        let root = self.layout.snapshot(self.frame, at);
        let route = self.walk(
            root.clone(),
            Bounds { head, goes_round: account.goes_round },
            &mut account,
            None,
        )?;
        if chooses && !account.goes_round && route.depth > MOST_DEPTH {
            self.reuse.accounts.insert(at, Account { goes_round: true, ..account });
            self.layout.restore(self.frame, root.view());
            return self.wire(at, head);
        }
        let saved: usize =
            route.legs.iter().map(|it| self.reuse.fragments[it.fragment as usize].runs).sum();
        let gain = saved as i64
            - (LEAF_COST * route.leaves.len() + FRAGMENT_COST * route.legs.len()) as i64;
        let pays = !route.legs.is_empty() && account.balance.max(0) + gain >= 0;
        account.balance += if route.was_starved { 0 } else { gain };
        self.reuse.accounts.insert(at, account);
        if !pays {
            self.layout.restore(self.frame, root.view());
            return Ok(None);
        }
        Ok(Some((self.reuse.wiring(&route, account.goes_round), route.leaves)))
    }
}

impl<R: Ratio> Reuse<R> {
    /// The number of a new wiring that is only one roll or choice, with these `chances`.
    pub(super) fn single(&mut self, branching: Branching, chances: Vec<R>) -> u32 {
        self.wirings.push(Wiring::single(Fragment::single(branching, chances)));
        self.wirings.len() as u32 - 1
    }

    /// The chance of each leaf of a wiring that has no choices.
    pub(super) fn shares(&mut self, number: u32) -> Arc<[R]> {
        let (wiring, mut flows) = (&self.wirings[number as usize], Vec::new());
        let shares = self
            .shares
            .entry(number)
            .or_insert_with(|| wiring.spread(&[], &mut flows).flatten().map(R::reduced).collect());
        shares.clone()
    }
}
