//! A query being asked of a roll, and what must be remembered while the roll is revealed.

use std::ops::Range;
use std::rc::Rc;

use oddsmith_dice::{DiceError, Shown};

use super::Tally;
use super::fold::{Fold, Partial};
use super::note::{Note, face, trim_faces};
use crate::solve::plan::live_queries::LiveQuery;
use crate::solve::plan::symbols::QueryId;

pub(in crate::solve::plan) struct Tracker {
    fold: Rc<Fold>,
    /// How long it is wanted, if it was foreseen.
    live: Option<LiveQuery>,
    /// The ranks of the single positions that are wanted, ascending. They can be many, and a run of
    /// like dice covers them with one note.
    ranks: Vec<u32>,
    /// The other queries that are wanted, ascending.
    tracked: Vec<(LiveQuery, Rc<Fold>)>,
    /// Where it is among those.
    asked: Option<usize>,
    /// The one among them that is the tally.
    tally: Option<usize>,
    any_transient: bool,
    /// Whether every wanted rank is transient, so that only the last face is remembered.
    transient_ranks: bool,
    /// How many dice must be revealed to know all that is wanted.
    pub(super) dice_wanted: u32,
    stretch: Stretch,
    /// The state being stepped from: its faces, and each query that it has or may gain.
    faces: Vec<Note>,
    accumulators: Vec<Accumulator>,
}

/// Faces that no tracked query tells apart, and so are revealed together.
#[derive(Default)]
struct Stretch {
    places: Range<usize>,
    /// The queries that they count for, as indices among those tracked, each with their score.
    scores: Vec<(usize, i64)>,
}

struct Accumulator {
    /// An index among the tracked queries.
    index: usize,
    partial: Partial,
    /// What each die on the stretch being revealed scores.
    score: i64,
}

impl Tracker {
    pub(super) fn new(
        query: QueryId,
        ahead: &[LiveQuery],
        faces: &[i64],
        mut fold: impl FnMut(QueryId) -> Rc<Fold>,
    ) -> Self {
        let live = ahead.iter().copied().find(|live| live.query == query);
        let mut tracker = Self {
            fold: fold(query),
            live,
            ranks: Vec::new(),
            tracked: Vec::new(),
            asked: None,
            tally: None,
            any_transient: false,
            transient_ranks: true,
            dice_wanted: 0,
            stretch: Stretch::default(),
            faces: Vec::new(),
            accumulators: Vec::new(),
        };
        let unforeseen =
            live.is_none().then_some(LiveQuery { query, later: false, transient: false });
        for live in ahead.iter().copied().chain(unforeseen) {
            let fold = fold(live.query);
            tracker.dice_wanted = tracker.dice_wanted.max(fold.dice_wanted());
            match fold.rank() {
                Some(rank) => {
                    tracker.ranks.push(rank);
                    tracker.transient_ranks &= live.transient;
                }
                None => tracker.tracked.push((live, fold)),
            }
        }
        tracker.ranks.sort_unstable();
        tracker.tracked.sort_by_key(|(live, _)| live.query);
        tracker.asked = tracker.index(query);
        let sums = tracker.tracked.iter().enumerate().filter_map(|(index, (live, fold))| {
            (live.query != query && !live.transient).then_some((fold.tallies(faces)?, index))
        });
        tracker.tally = sums.max().map(|(_, index)| index);
        tracker.any_transient = tracker.tracked.iter().any(|(live, _)| live.transient);
        tracker
    }

    /// Whether the answer depends on something that was forgotten on the way to this state.
    pub(super) fn is_lost(&self, place: usize, revealed: u32, notes: &[Note]) -> bool {
        match (self.live, self.fold.rank()) {
            (None, _) => self.fold.has_begun(place, revealed),
            (Some(_), Some(asked)) => asked < revealed && face(notes, asked).is_none(),
            (Some(live), None) => {
                live.transient && self.fold.scored_until().is_some_and(|end| place > end)
            }
        }
    }

    /// Whether [`Self::is_lost`] may come to need the true place of a roll with no dice left.
    pub(super) fn minds_place(&self) -> bool {
        self.any_transient
    }

    /// Takes up the `notes` of the next state to step from, less those that are no longer wanted.
    pub(super) fn recall(&mut self, notes: &[Note]) {
        self.faces.clear();
        self.accumulators.clear();
        for note in notes {
            match *note {
                Note::Face { .. } => self.faces.push(*note),
                Note::Query(query, partial) => {
                    self.accumulators.extend(self.index(query).map(|index| Accumulator {
                        index,
                        partial,
                        score: 0,
                    }))
                }
            }
        }
        if let Some(asked) = self.asked {
            accumulator(&mut self.accumulators, asked);
        }
    }

    fn index(&self, query: QueryId) -> Option<usize> {
        self.tracked.binary_search_by_key(&query, |(live, _)| live.query).ok()
    }

    /// Whether the answer is known once so many faces and dice are revealed.
    pub(super) fn is_answered(&self, place: usize, revealed: u32, faces: &[i64]) -> bool {
        self.fold.rank().map_or_else(
            || self.fold.rest(place, revealed, faces).is_some(),
            |rank| rank < revealed,
        )
    }

    /// Writes those of a state's notes that can still matter, so that more states are merged. Gives
    /// the tally, which is left out of them.
    pub(super) fn tidy(
        &mut self,
        place: usize,
        revealed: u32,
        faces: &[i64],
        notes: &mut Vec<Note>,
    ) -> Tally {
        let tally = self.accumulators.iter_mut().find(|it| Some(it.index) == self.tally);
        let tally = tally.map_or(0, |it| std::mem::take(&mut it.partial));
        if !self.is_answered(place, revealed, faces) {
            self.forget_transient(place);
        }
        notes.clone_from(&self.faces);
        trim_faces(notes, &self.ranks, None, revealed);
        let begun = self.accumulators.iter().filter(|it| it.partial != 0);
        notes.extend(begun.map(|it| Note::Query(self.tracked[it.index].0.query, it.partial)));
        tally as Tally
    }

    /// Puts the tally back among a state's notes.
    pub(super) fn note_tally(&self, tally: Tally, notes: &mut Vec<Note>) {
        let query = self.tracked[self.tally.expect("nothing else gains")].0.query;
        let at = notes.partition_point(|it| !matches!(it, Note::Query(other, _) if *other > query));
        notes.insert(at, Note::Query(query, tally.into()));
    }

    /// Forgets what is wanted only until the face at `place` is revealed.
    fn forget_transient(&mut self, place: usize) {
        if self.transient_ranks {
            self.faces.clear();
        }
        if self.any_transient {
            self.accumulators.retain(|it| {
                let (live, fold) = &self.tracked[it.index];
                !live.transient || fold.scored_until().is_none_or(|end| place < end)
            });
        }
    }

    /// Gets ready to reveal the faces from `place`, and says up to where.
    pub(super) fn look_ahead(&mut self, place: usize, revealed: u32, faces: &[i64]) -> usize {
        self.forget_transient(place);
        if self.stretch.places.start != place || self.stretch.places.is_empty() {
            self.stretch = Stretch { places: place..faces.len(), scores: Vec::new() };
            for (index, (_, fold)) in self.tracked.iter().enumerate() {
                let (end, score) = fold.stretch(place, faces);
                self.stretch.places.end = self.stretch.places.end.min(end);
                self.stretch.scores.extend((score != 0).then_some((index, score)));
            }
        }
        for &(index, score) in &self.stretch.scores {
            accumulator(&mut self.accumulators, index).score = score;
        }
        if self.ranks.last().is_some_and(|last| *last >= revealed) {
            place + 1
        } else {
            self.stretch.places.end
        }
    }

    /// Writes the `notes` that hold once these dice are `shown` and the sweep is at `place`. Gives
    /// the answer if it is then known, and what the tally gains.
    #[inline(always)]
    pub(super) fn step(
        &self,
        shown: &Shown,
        place: usize,
        faces: &[i64],
        notes: &mut Vec<Note>,
    ) -> Result<(Option<i64>, Tally), DiceError> {
        let recurs = self.live.is_some_and(|live| live.later);
        notes.clear();
        let mut gain = 0;
        let mut answer =
            if self.ranks.is_empty() { None } else { self.note_faces(shown, recurs, notes) };
        for &Accumulator { index, mut partial, score } in &self.accumulators {
            let (live, fold) = &self.tracked[index];
            if score != 0 {
                partial = fold.step(partial, score, shown).ok_or(DiceError::Overflow)?;
            }
            if self.asked == Some(index)
                && let Some(rest) = fold.rest(place, shown.ranks.end, faces)
            {
                answer =
                    Some(fold.finish(partial, rest, shown.ranks.end).ok_or(DiceError::Overflow)?);
                if !recurs {
                    continue;
                }
            }
            if self.tally == Some(index) {
                gain = partial as Tally;
            } else if partial != 0 {
                notes.push(Note::Query(live.query, partial));
            }
        }
        Ok((answer, gain))
    }

    /// Notes the faces of the ranks that are wanted, and gives the one asked for if it is among them.
    fn note_faces(&self, shown: &Shown, recurs: bool, notes: &mut Vec<Note>) -> Option<i64> {
        notes.extend(self.faces.iter().copied());
        if !shown.ranks.is_empty() {
            notes.push(Note::Face { rank: shown.ranks.start, face: shown.face });
        }
        let asked = self.fold.rank().filter(|asked| *asked < shown.ranks.end);
        let answer = asked.and_then(|asked| face(notes, asked)).map(|face| self.fold.value(face));
        trim_faces(notes, &self.ranks, asked.filter(|_| !recurs), shown.ranks.end);
        answer
    }
}

/// The accumulator for the tracked query with this `index`, which is added if there is none.
#[inline]
fn accumulator(accumulators: &mut Vec<Accumulator>, index: usize) -> &mut Accumulator {
    let at = accumulators.partition_point(|it| it.index < index);
    if accumulators.get(at).is_none_or(|it| it.index != index) {
        accumulators.insert(at, Accumulator { index, partial: 0, score: 0 });
    }
    &mut accumulators[at]
}
