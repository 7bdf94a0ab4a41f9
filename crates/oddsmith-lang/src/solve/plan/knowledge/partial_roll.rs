//! Revealing one hidden roll as far as a query needs, and no further.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use oddsmith_dice::{Deal, DiceError, Handful, Left, Meter, Order, Shown, Sweep, Weight};
use oddsmith_solve::Interner;
use rustc_hash::FxHashMap;

use super::fold::{Fold, Scanning};
use super::note::Note;
use super::tracker::Tracker;
use super::{Reveal, State, Tally};
use crate::solve::plan::live_queries::LiveQuery;
use crate::solve::plan::symbols::{QueryId, Symbols};

/// How many faces are revealed, and which dice are left.
type Frontier = (u32, Left);
type Deals<W> = FxHashMap<(Frontier, usize, u32), Vec<Deal<W>>>;

pub(in crate::solve::plan) struct PartialRoll<W> {
    handful: Handful<W>,
    sorted: Order,
    order: Order,
    sweep: Sweep<W>,
    /// By query, for those of this roll that have been needed.
    folds: Vec<Option<Rc<Fold>>>,
    /// A state is a frontier, and all that is remembered of the dice behind it.
    states: Interner<Frontier, Note>,
    /// The ways to deal the faces from a frontier up to some place, when so many dice are wanted.
    deals: Deals<W>,
    /// Those of the query before. What one query hasn't used, the next is unlikely to.
    earlier_deals: Deals<W>,
    dealt_words: usize,
    /// For each state, the number of the last tracker that admitted it, and as what. Beside other
    /// unknowns, one state comes in many rows.
    admitted: Vec<(u32, Option<(State, Tally)>)>,
    trackers: u32,
    /// Room for a state's notes.
    notes: Vec<Note>,
}

impl<W: Weight> PartialRoll<W> {
    /// The function sees the roll `sorted` one way, and it is revealed in `order`.
    pub(in crate::solve::plan) fn new(
        handful: &Handful<W>,
        sorted: Order,
        order: Order,
    ) -> Result<Self, DiceError> {
        let sweep = Sweep::new(handful, order)?;
        let mut states = Interner::default();
        for settled_then_untouched in [(u32::MAX, Left::default()), (0, sweep.start())] {
            states.intern(settled_then_untouched, [].iter());
        }
        Ok(Self {
            handful: handful.clone(),
            sorted,
            order,
            sweep,
            folds: Vec::new(),
            states,
            deals: Deals::default(),
            earlier_deals: Deals::default(),
            dealt_words: 0,
            admitted: Vec::new(),
            trackers: 0,
            notes: Vec::new(),
        })
    }

    pub(in crate::solve::plan) fn fold(&mut self, query: QueryId, symbols: &Symbols) -> Rc<Fold> {
        self.folds.resize_with(self.folds.len().max(query as usize + 1), || None);
        if let Some(known) = &self.folds[query as usize] {
            return known.clone();
        }
        let fold = match symbols.scan_of(query) {
            Some(scan) => {
                let folds = scan
                    .states
                    .iter()
                    .map(|(_, query)| Some(self.fold((*query)?, symbols)))
                    .collect();
                let scanning =
                    Scanning { scan: scan.clone(), folds, faces: self.sweep.faces().to_vec() };
                Fold::of_scan(scanning, self.handful.kept(self.order))
            }
            None => {
                let query = (&symbols[query], symbols.values(query));
                Fold::new(query, &self.handful, self.sweep.faces(), self.sorted, self.order)
            }
        };
        self.folds[query as usize].insert(fold.into()).clone()
    }

    /// Where in the sweep the dice of `roll` fall, in order.
    pub(in crate::solve::plan) fn places(&self, roll: &[i64]) -> Vec<usize> {
        let descending = self.order == Order::HighestFirst;
        let place = |face: &i64| {
            self.sweep
                .faces()
                .partition_point(|other| other != face && (other > face) == descending)
        };
        let mut places: Vec<_> = roll.iter().map(place).collect();
        places.sort_unstable();
        places
    }

    pub(super) fn place(&self, state: State) -> u32 {
        self.states.get(state).0.0
    }

    pub(super) fn settle(&self, state: State) -> W {
        let ((place, left), _) = self.states.get(state);
        self.sweep.settle(place as usize, left)
    }

    /// Starts on a `query`, given those that lie `ahead`.
    pub(super) fn track(
        &mut self,
        query: QueryId,
        ahead: &[LiveQuery],
        symbols: &Symbols,
    ) -> Tracker {
        self.trackers += 1;
        self.dealt_words -=
            self.earlier_deals.drain().map(|(_, deals)| words(&deals)).sum::<usize>();
        std::mem::swap(&mut self.deals, &mut self.earlier_deals);
        self.admitted.resize(self.states.len(), (0, None));
        let faces = self.sweep.faces().to_vec();
        Tracker::new(query, ahead, &faces, |query| self.fold(query, symbols))
    }

    /// The state with only what the `tracker` needs of it, unless it has forgotten the answer.
    #[inline]
    pub(super) fn admit(&mut self, state: State, tracker: &mut Tracker) -> Option<(State, Tally)> {
        if self.admitted[state as usize].0 != self.trackers {
            self.admitted[state as usize] = (self.trackers, self.tidied(state, tracker));
        }
        self.admitted[state as usize].1
    }

    fn tidied(&mut self, state: State, tracker: &mut Tracker) -> Option<(State, Tally)> {
        let (frontier @ (place, left), remembered) = self.states.get(state);
        let (place, revealed) = (place as usize, self.handful.dice() - self.sweep.count(left));
        if tracker.is_lost(place, revealed, remembered) {
            return None;
        }
        if remembered.is_empty() {
            return Some((state, 0));
        }
        tracker.recall(remembered);
        let tally = tracker.tidy(place, revealed, self.sweep.faces(), &mut self.notes);
        if self.notes == remembered {
            return Some((state, tally));
        }
        Some((self.states.intern(frontier, self.notes.iter()).0, tally))
    }

    pub(super) fn with_tally(&mut self, state: State, tally: Tally, tracker: &Tracker) -> State {
        let (frontier, remembered) = self.states.get(state);
        remembered.clone_into(&mut self.notes);
        tracker.note_tally(tally, &mut self.notes);
        self.states.intern(frontier, self.notes.iter()).0
    }

    pub(super) fn words(&self) -> usize {
        self.states.words() + 2 * self.states.len() + self.dealt_words
    }

    /// Answers the query if `state` can, or else reveals the next stretch of faces.
    pub(super) fn steps(
        &mut self,
        state: State,
        tracker: &mut Tracker,
        meter: &Meter,
        steps: &mut Vec<Reveal<W>>,
    ) -> Result<(), DiceError> {
        let Self { sweep, states, notes, .. } = self;
        let (frontier @ (place, left), remembered) = states.get(state);
        let (faces, place, revealed) =
            (sweep.faces(), place as usize, self.handful.dice() - sweep.count(left));
        tracker.recall(remembered);
        if tracker.is_answered(place, revealed, faces) {
            let nothing = Shown { face: 0, consecutive: false, ranks: revealed..revealed };
            let (answer, gain) = tracker.step(&nothing, place, faces, notes)?;
            steps.push(Reveal {
                answer,
                state: states.intern(frontier, notes.iter()).0,
                gain,
                weight: W::of(1),
            });
            return Ok(());
        }

        let end = tracker.look_ahead(place, revealed, faces);
        let deals = match self.deals.entry((frontier, end, tracker.dice_wanted)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant)
                if let Some(earlier) = self.earlier_deals.remove(vacant.key()) =>
            {
                vacant.insert(earlier)
            }
            Entry::Vacant(vacant) => {
                let deals = sweep.deal(place..end, left, tracker.dice_wanted - revealed, meter)?;
                self.dealt_words += words(&deals);
                vacant.insert(deals)
            }
        };
        for deal in &*deals {
            let shown = sweep.shown(place, revealed..revealed + deal.count);
            // With no dice left, it no longer matters where they ran out.
            let end = if deal.left == Left::default() && !tracker.minds_place() {
                faces.len()
            } else {
                end
            };
            let (answer, gain) = tracker.step(&shown, end, faces, notes)?;
            let state = states.intern((end as u32, deal.left), notes.iter()).0;
            steps.push(Reveal { answer, state, gain, weight: deal.weight.clone() });
        }
        Ok(meter.spend(deals.len() * (8 + notes.len()))?)
    }
}

fn words<W: Weight>(deals: &[Deal<W>]) -> usize {
    deals.iter().map(|deal| 2 + deal.weight.words()).sum()
}
