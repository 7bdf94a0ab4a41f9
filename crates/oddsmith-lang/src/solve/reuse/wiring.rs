//! Fragments that are joined into a tree, and the two passes over it.

use std::sync::Arc;

use super::{Branching, Fork, Fragment};
use crate::solve::ratio::Ratio;

/// Slot 0 is where it is entered, and each piece's slots follow. A port either leads into the
/// entry of a later piece, or is a leaf.
pub(in crate::solve) struct Wiring<R> {
    pub(super) pieces: Vec<Piece<R>>,
    /// The slot of each leaf.
    pub(super) leaves: Vec<u32>,
    pub(in crate::solve) slots: usize,
    pub(in crate::solve) forks: u32,
    /// Roughly what a pass costs.
    pub(in crate::solve) size: usize,
    pub(in crate::solve) extent: Extent,
}

/// How much of a game a wiring covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::solve) enum Extent {
    OneFork,
    OneRound,
    SeveralRounds,
}

pub(super) struct Piece<R> {
    pub(super) fragment: Arc<Fragment<R>>,
    /// The first of the slots that lead into its entries, and the first of its own.
    pub(super) into: u32,
    pub(super) base: u32,
}

impl<R: Ratio> Wiring<R> {
    pub(super) fn new(pieces: Vec<Piece<R>>, leaves: Vec<u32>, extent: Extent) -> Self {
        let fragments = || pieces.iter().map(|piece| &piece.fragment);
        let slots = 1 + fragments().map(|it| it.slots() as usize).sum::<usize>();
        let forks = fragments().map(|it| it.slots() - it.ports).sum();
        let size = slots + fragments().map(|it| it.branches()).sum::<usize>();
        Self { pieces, leaves, slots, forks, size, extent }
    }

    pub(super) fn single(fragment: Fragment<R>) -> Self {
        let leaves = (1..=fragment.ports).collect();
        let pieces = vec![Piece { fragment: fragment.into(), into: 0, base: 1 }];
        Self::new(pieces, leaves, Extent::OneFork)
    }

    /// The fork in a slot, and the slot that its targets count from.
    pub(in crate::solve) fn fork(&self, slot: u32) -> (Fork<'_, R>, u32) {
        let Piece { fragment, base, .. } =
            &self.pieces[self.pieces.partition_point(|it| it.base <= slot) - 1];
        (fragment.fork(slot - base), *base)
    }

    /// Fills the `slots` from the `leaves` back to the entry, whose fork is the last. `fork` gets each
    /// fork's slot, and the slots that its targets refer to.
    #[inline]
    pub(in crate::solve) fn fold<'a, T: Clone + Default>(
        &'a self,
        leaves: impl Iterator<Item = T>,
        slots: &mut Vec<T>,
        mut fork: impl FnMut(usize, Fork<'a, R>, &[T]) -> T,
    ) {
        slots.resize(slots.len().max(self.slots), T::default());
        self.leaves.iter().zip(leaves).for_each(|(slot, leaf)| slots[*slot as usize] = leaf);
        for Piece { fragment, into, base } in self.pieces.iter().rev() {
            let (before, own) = slots.split_at_mut(*base as usize);
            for slot in fragment.ports..fragment.slots() {
                own[slot as usize] = fork((base + slot) as usize, fragment.fork(slot), own);
            }
            for (entry, slot) in before[*into as usize..].iter_mut().zip(&fragment.entries) {
                entry.clone_from(&own[*slot as usize]);
            }
        }
    }

    /// Finds the chance of each slot that can be reached, if the choice in each slot takes the option
    /// that `picks` has there. Gives those of the leaves.
    #[inline]
    pub(in crate::solve) fn spread<'a>(
        &'a self,
        picks: &[u32],
        flows: &'a mut Vec<Option<R>>,
    ) -> impl Iterator<Item = Option<&'a R>> + use<'a, R> {
        flows.clear();
        flows.resize(self.slots, None);
        flows[0] = Some(R::one());
        for Piece { fragment, into, base } in &self.pieces {
            let (before, own) = flows.split_at_mut(*base as usize);
            for (flow, slot) in before[*into as usize..].iter().zip(&fragment.entries) {
                flow.iter().for_each(|flow| own[*slot as usize].get_or_insert_default().add(flow));
            }
            for slot in (fragment.ports..fragment.slots()).rev() {
                let (earlier, [Some(flow), ..]) = own.split_at_mut(slot as usize) else { continue };
                let Fork { branching, targets, chances } = fragment.fork(slot);
                if let Branching::Choice(_) = branching {
                    let picked = targets[picks[(base + slot) as usize] as usize];
                    earlier[picked as usize].get_or_insert_default().add(flow);
                    continue;
                }
                for (target, chance) in targets.iter().zip(chances) {
                    earlier[*target as usize].get_or_insert_default().add_product(flow, chance);
                }
            }
        }
        self.leaves.iter().map(|slot| flows[*slot as usize].as_ref())
    }
}
