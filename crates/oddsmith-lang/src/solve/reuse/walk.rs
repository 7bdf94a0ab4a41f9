//! Going from fragment to fragment, for one situation.

use smallvec::SmallVec;

use super::explore::{Explored, Standstill};
use super::stand_in::{StandIn, unmasked};
use super::wiring::Piece;
use super::{Account, Bounds, Extent, Fragment, MOST_RUNS, MOST_RUNS_IN_ALL, Reuse, Wiring};
use crate::diagnostic::Result;
use crate::ir::{Address, Decision, Instruction};
use crate::ops::Value;
use crate::solve::ratio::{Precision, Ratio};
use crate::solve::runs::Runner;
use crate::solve::situation::{Place, Snapshot};
use crate::vm::Slot;

/// The most fragments in one wiring.
const MOST_LEGS: usize = 4096;
/// A fragment that may go round has more revealed to it until it takes so many runs.
const FEWEST_RUNS: usize = 32;

#[derive(Default)]
pub(super) struct Route {
    pub(super) legs: Vec<Leg>,
    pub(super) leaves: Vec<Snapshot>,
    leaf_slots: Vec<u32>,
    /// Whether some fragment was missed for want of credit.
    pub(super) was_starved: bool,
    /// The most fragments on one way through it.
    pub(super) depth: usize,
}

/// A fragment with this number, and the first of its slots in the wiring.
pub(super) struct Leg {
    pub(super) fragment: u32,
    base: u32,
    /// The runs, as they are where it starts.
    entering: Batch,
}

/// Runs that go on as one.
struct Batch {
    shared: Snapshot,
    number: u32,
    /// The first of the slots that they are in.
    slot: u32,
}

impl<W: Precision> Runner<'_, '_, '_, W> {
    /// From a `root` at a roll. A `guide` has it go the way that it went before.
    pub(super) fn walk(
        &mut self,
        root: Snapshot,
        bounds: Bounds,
        account: &mut Account,
        guide: Option<&[u32]>,
    ) -> Result<Route> {
        let (mut route, mut base) = (Route::default(), 1);
        let number = self.reuse.batches.intern(1, [].iter()).0;
        let mut pending = vec![Batch { shared: root, number, slot: 0 }];
        // How many batches were pending when each fragment on the way to this one was entered.
        let mut path = SmallVec::<[usize; 8]>::new();
        while let Some(batch) = pending.pop() {
            path.truncate(path.partition_point(|before| *before <= pending.len()));
            let before = pending.len();
            let (width, done) = (self.reuse.width(batch.number), route.legs.len());
            let goes_on = match guide {
                Some(slots) => slots.get(done) == Some(&batch.slot),
                None if done == 0 => true,
                // What leaves such a fragment may be in the next round, which has wirings of its own.
                None if bounds.goes_round => false,
                None => width > 1 && done < MOST_LEGS && batch.shared.place.at != Place::ENDED,
            };
            if goes_on
                && let Some(leg) =
                    self.leg(&batch, bounds, base, account, &mut route, &mut pending)?
            {
                base += self.reuse.fragments[leg.fragment as usize].fragment.slots();
                route.legs.push(leg);
                path.push(before);
                route.depth = route.depth.max(path.len());
                continue;
            }
            route.leaf_slots.extend(batch.slot..batch.slot + width);
            match width {
                1 => route.leaves.push(batch.shared),
                _ => route.leaves.extend(
                    (0..width).map(|run| self.reuse.member(&batch.shared, batch.number, run)),
                ),
            }
            self.machine.cx.meter.spend(16 * width as usize)?;
        }
        Ok(route)
    }

    /// Runs a `batch` on to its next fragment, if it has one, and adds those that leave that.
    fn leg(
        &mut self,
        &Batch { ref shared, number, slot }: &Batch,
        bounds: Bounds,
        base: u32,
        account: &mut Account,
        route: &mut Route,
        pending: &mut Vec<Batch>,
    ) -> Result<Option<Leg>> {
        self.layout.restore(self.frame, shared.view());
        let stop = if slot == 0 {
            Standstill::At(shared.place.at)
        } else {
            self.run_masked(shared.place.at, bounds.head, &[])?
        };
        let Standstill::At(at) = stop else { return Ok(None) };
        let shared = self.layout.snapshot(self.frame, at);
        let fragment = if let Instruction::Choose(choice) = &self.frame.routine.code[at as usize]
            && let Some(options) = self.machine.options(self.frame, at, choice)
        {
            self.choose_as_one(&shared, number, (choice, options?), base, pending)?
        } else {
            let Some(fragment) = self.next_fragment(&shared, number, bounds, account, route)?
            else {
                return Ok(None);
            };
            let mut slot = base;
            for (masked, number) in &self.reuse.fragments[fragment as usize].batches {
                let shared = self.unmasked(masked, &shared)?;
                pending.push(Batch { shared, number: *number, slot });
                slot += self.reuse.width(*number);
            }
            fragment
        };
        Ok(Some(Leg { fragment, base, entering: Batch { shared, number, slot } }))
    }

    /// A choice whose options are the same for all the runs of a `batch`.
    fn choose_as_one(
        &mut self,
        shared: &Snapshot,
        batch: u32,
        (choice, options): (&Decision, Vec<Value>),
        mut slot: u32,
        pending: &mut Vec<Batch>,
    ) -> Result<u32> {
        let (count, width) = (options.len(), self.reuse.width(batch));
        self.each_option(shared.view(), (options, choice.to), |it, at| {
            pending.push(Batch { shared: it.layout.snapshot(it.frame, at), number: batch, slot });
            slot += width;
            Ok(())
        })?;
        let Reuse { choices, fragments, .. } = &mut self.reuse;
        Ok(*choices.entry((choice.aim, count, width)).or_insert_with(|| {
            let fragment = Fragment::choice(choice.aim, count as u32, width).into();
            let (batches, choices, needed) = Default::default();
            fragments.push(Explored {
                fragment,
                batches,
                choices,
                needed,
                runs: count * width as usize,
            });
            fragments.len() as u32 - 1
        }))
    }

    /// The fragment for a `batch` that can't go on as one from where it is.
    fn next_fragment(
        &mut self,
        shared: &Snapshot,
        batch: u32,
        bounds: Bounds,
        account: &mut Account,
        route: &mut Route,
    ) -> Result<Option<u32>> {
        let mut start = self.masked(shared, bounds.head);
        loop {
            let Some(fragment) = self.fragment(&start, batch, bounds, account, route)? else {
                return Ok(None);
            };
            let Explored { needed, runs, .. } = &self.reuse.fragments[fragment as usize];
            if !bounds.goes_round || *runs >= FEWEST_RUNS || needed.is_empty() {
                return Ok(Some(fragment));
            }
            needed.iter().for_each(|index| start.slots[*index].clone_from(&shared.slots[*index]));
            if start.slots.iter().all(|slot| StandIn::of(slot).is_none()) {
                return Ok(Some(fragment));
            }
        }
    }

    /// The fragment from a masked `start`, as it is known or else explored.
    fn fragment(
        &mut self,
        start: &Snapshot,
        batch: u32,
        bounds: Bounds,
        account: &mut Account,
        route: &mut Route,
    ) -> Result<Option<u32>> {
        let (reuse, key) = (&self.reuse, (start.place, batch, bounds));
        if let Some(known) = reuse.starts.find(key, &start.slots) {
            let fragment = reuse.fragments_by_start[known as usize];
            account.credit =
                (account.credit + reuse.fragments[fragment as usize].runs as i64).min(MOST_RUNS);
            return Ok(Some(fragment));
        }
        if reuse.runs_in_all > MOST_RUNS_IN_ALL {
            return Ok(None);
        }
        let credit = account.credit;
        let explored = match credit >= account.wanted {
            true => self.explore(start, batch, bounds, &mut account.credit)?,
            false => None,
        };
        let Some(explored) = explored else {
            account.wanted = if account.credit == 0 { 2 * credit } else { account.wanted };
            route.was_starved |= account.credit < account.wanted && account.wanted <= MOST_RUNS;
            return Ok(None);
        };
        let reuse = &mut self.reuse;
        (account.wanted, reuse.runs_in_all) = (0, reuse.runs_in_all + explored.runs as i64);
        reuse.starts.intern(key, start.slots.iter());
        reuse.fragments_by_start.push(reuse.fragments.len() as u32);
        reuse.fragments.push(explored);
        Ok(reuse.fragments_by_start.last().copied())
    }

    /// Hides what the loop with this `head` carries, but for what the next instruction reads.
    fn masked(&self, shared: &Snapshot, head: Address) -> Snapshot {
        let (routine, at, mut masked) = (self.frame.routine, shared.place.at, shared.clone());
        let (carried, reads) =
            (self.layout.registers(routine, head), routine.code[at as usize].reads());
        for (index, (slot, register)) in
            masked.slots.iter_mut().zip(self.layout.registers(routine, at)).enumerate()
        {
            if let Slot::Value(value) = slot
                && carried.binary_search(register).is_ok()
                && !reads.contains(register)
            {
                *slot = StandIn::hiding(index, value, &self.machine.cx.codebook);
            }
        }
        masked
    }

    fn unmasked(&self, masked: &Snapshot, start: &Snapshot) -> Result<Snapshot> {
        let mut slots = SmallVec::new();
        for slot in &masked.slots {
            slots.push(unmasked(slot, &start.slots, &self.machine.cx.codebook)?);
        }
        Ok(Snapshot { place: masked.place, slots })
    }

    /// The slot and the situation of each choice in a `wiring`, which was found for a frame that is
    /// `at` a roll in the loop with this `head`.
    pub(in crate::solve) fn wired_choices(
        &mut self,
        wiring: u32,
        at: Address,
        head: Address,
    ) -> Result<Vec<(u32, Snapshot)>> {
        let Wiring { pieces, extent, .. } = &self.reuse.wirings[wiring as usize];
        let guide = Vec::from_iter(pieces.iter().map(|it| it.into));
        let bounds = Bounds { head, goes_round: *extent == Extent::SeveralRounds };
        let root = self.layout.snapshot(self.frame, at);
        let mut all = Vec::new();
        for Leg { fragment, base, entering } in
            self.walk(root, bounds, &mut Account::default(), Some(&guide))?.legs
        {
            let Explored { fragment, batches, choices, .. } =
                &self.reuse.fragments[fragment as usize];
            for (slot, masked) in choices {
                all.push((base + slot, self.unmasked(masked, &entering.shared)?));
            }
            // Only a choice for a whole batch has no batches of its own.
            for (run, slot) in (0..).zip(&fragment.entries).filter(|_| batches.is_empty()) {
                all.push((base + slot, self.reuse.member(&entering.shared, entering.number, run)));
            }
        }
        Ok(all)
    }
}

impl<R: Ratio> Reuse<R> {
    /// The number of the wiring that a `route` has found.
    pub(super) fn wiring(&mut self, route: &Route, goes_round: bool) -> u32 {
        let key: SmallVec<[_; 16]> =
            route.legs.iter().map(|it| (it.fragment, it.entering.slot)).collect();
        if let Some(known) = self.wirings_by_pieces.get(&key[..]) {
            return *known;
        }
        let piece = |Leg { fragment, base, entering }: &Leg| Piece {
            fragment: self.fragments[*fragment as usize].fragment.clone(),
            into: entering.slot,
            base: *base,
        };
        let extent = if goes_round { Extent::SeveralRounds } else { Extent::OneRound };
        self.wirings.push(Wiring::new(
            route.legs.iter().map(piece).collect(),
            route.leaf_slots.clone(),
            extent,
        ));
        self.wirings_by_pieces.insert(key[..].into(), self.wirings.len() as u32 - 1);
        self.wirings.len() as u32 - 1
    }
}
