//! A fact being asked of a roll, and what must be remembered while the roll is revealed.

use std::rc::Rc;

use oddsmith_dice::{DiceError, Shown};

use super::agenda::Due;
use super::measure::{Measure, Partial};
use crate::machine::FactId;

/// One thing remembered of the dice revealed so far. A state lists its faces, then its facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Note {
    /// The face of each wanted rank from this one up to the next note's.
    Face { rank: u32, face: i64 },
    /// A fact that has begun to build up.
    Fact(FactId, Partial),
}

pub(super) struct Question {
    fact: FactId,
    measure: Rc<Measure>,
    /// What the agenda says of it, if it is on that.
    due: Option<Due>,
    /// The ranks of the single positions that are wanted, ascending. They can be many, and a run of
    /// like dice covers them with one note.
    ranks: Vec<u32>,
    /// The other facts that are wanted, ascending.
    tracked: Vec<(Due, Rc<Measure>)>,
    any_fleeting: bool,
    stretch: Option<Stretch>,
}

/// Faces that no tracked fact tells apart, and so are revealed together.
struct Stretch {
    start: usize,
    end: usize,
    /// The facts that they count for, as indices among those tracked, each with their score.
    scores: Vec<(usize, i64)>,
}

impl Question {
    pub(super) fn new(
        fact: FactId,
        ahead: &[Due],
        mut measure: impl FnMut(FactId) -> Rc<Measure>,
    ) -> Self {
        let due = ahead.iter().copied().find(|due| due.fact == fact);
        let mut question = Self {
            fact,
            measure: measure(fact),
            due,
            ranks: Vec::new(),
            tracked: Vec::new(),
            any_fleeting: false,
            stretch: None,
        };
        let unforeseen = due.is_none().then_some(Due { fact, later: false, fleeting: false });
        for due in ahead.iter().copied().chain(unforeseen) {
            let measure = measure(due.fact);
            match measure.rank() {
                Some(rank) => question.ranks.push(rank),
                None => question.tracked.push((due, measure)),
            }
        }
        question.ranks.sort_unstable();
        question.tracked.sort_unstable_by_key(|(due, _)| due.fact);
        question.any_fleeting = question.tracked.iter().any(|(due, _)| due.fleeting);
        question
    }

    /// Whether the answer depends on something that was forgotten on the way to this frontier.
    pub(super) fn is_lost(&self, place: usize, revealed: u32) -> bool {
        match self.due {
            None => self.measure.has_begun(place, revealed),
            Some(due) => due.fleeting && self.measure.scored_until().is_some_and(|end| place > end),
        }
    }

    /// Whether [`Self::is_lost`] may come to need the true place of a roll with no dice left.
    pub(super) fn minds_place(&self) -> bool {
        self.any_fleeting
    }

    #[inline]
    pub(super) fn wants(&self, note: &Note) -> bool {
        !matches!(note, Note::Fact(fact, _) if self.tracking(*fact).is_none())
    }

    fn tracking(&self, fact: FactId) -> Option<&(Due, Rc<Measure>)> {
        self.tracked
            .binary_search_by_key(&fact, |(due, _)| due.fact)
            .ok()
            .map(|at| &self.tracked[at])
    }

    /// Gets ready to reveal the faces from `place`, and says up to where.
    #[inline]
    pub(super) fn look_ahead(
        &mut self,
        notes: &mut Vec<Note>,
        place: usize,
        revealed: u32,
        faces: &[i64],
    ) -> usize {
        if self.any_fleeting {
            let has_passed = |(due, measure): &(Due, Rc<Measure>)| {
                due.fleeting && measure.scored_until().is_some_and(|end| place >= end)
            };
            notes.retain(|note| !matches!(note, Note::Fact(fact, _) if self.tracking(*fact).is_some_and(has_passed)));
        }
        self.stretch.take_if(|stretch| stretch.start != place);
        let stretch = self.stretch.get_or_insert_with(|| {
            let mut stretch = Stretch { start: place, end: faces.len(), scores: Vec::new() };
            for (index, (_, measure)) in self.tracked.iter().enumerate() {
                let (end, score) = measure.stretch(place, faces);
                stretch.end = stretch.end.min(end);
                stretch.scores.extend((score != 0).then_some((index, score)));
            }
            stretch
        });
        if self.ranks.last().is_some_and(|last| *last >= revealed) {
            place + 1
        } else {
            stretch.end
        }
    }

    /// Notes the dice that were `shown` on the stretch looked ahead to.
    #[inline]
    pub(super) fn take_in(&self, notes: &mut Vec<Note>, shown: &Shown) -> Result<(), DiceError> {
        if !self.ranks.is_empty() && !shown.ranks.is_empty() {
            let at = notes.partition_point(|note| matches!(note, Note::Face { .. }));
            notes.insert(at, Note::Face { rank: shown.ranks.start, face: shown.face });
        }
        for &(index, score) in self.stretch.iter().flat_map(|stretch| &stretch.scores) {
            let (Due { fact, .. }, measure) = &self.tracked[index];
            let (at, before) = find(notes, *fact);
            let after = measure
                .step(before.unwrap_or(measure.nothing_yet()), score, shown)
                .ok_or(DiceError::Overflow)?;
            if before.is_some() {
                notes[at] = Note::Fact(*fact, after);
            } else if after != measure.nothing_yet() {
                notes.insert(at, Note::Fact(*fact, after));
            }
        }
        Ok(())
    }

    /// Gives the answer if the notes now hold it, and drops what will never be read.
    #[inline]
    pub(super) fn conclude(
        &self,
        notes: &mut Vec<Note>,
        place: usize,
        revealed: u32,
        faces: &[i64],
    ) -> Result<Option<i64>, DiceError> {
        let recurs = self.due.is_some_and(|due| due.later);
        let (mut answer, mut spent) = (None, None);
        if let Some(asked) = self.measure.rank() {
            if asked < revealed {
                answer = notes.iter().rev().find_map(|note| match *note {
                    Note::Face { rank, face } if rank <= asked => Some(face),
                    _ => None,
                });
                spent = (!recurs).then_some(asked);
            }
        } else if let Some(rest) = self.measure.rest(place, revealed, faces) {
            let (at, partial) = find(notes, self.fact);
            let total =
                self.measure.finish(partial.unwrap_or(self.measure.nothing_yet()), rest, revealed);
            answer = Some(total.ok_or(DiceError::Overflow)?);
            if partial.is_some() && !recurs {
                notes.remove(at);
            }
        }
        self.trim_faces(notes, revealed, spent);
        Ok(answer)
    }

    /// Starts each note of a face at the first rank that is wanted, or drops it if none is.
    #[inline]
    fn trim_faces(&self, notes: &mut Vec<Note>, revealed: u32, spent: Option<u32>) {
        let mut end = revealed;
        for at in (0..notes.len()).rev() {
            let Note::Face { rank: start, face } = notes[at] else { continue };
            let later = &self.ranks[self.ranks.partition_point(|rank| *rank < start)..];
            match later.iter().find(|rank| Some(**rank) != spent) {
                Some(&rank) if rank < end => notes[at] = Note::Face { rank, face },
                _ => _ = notes.remove(at),
            }
            end = start;
        }
    }
}

/// Where a fact's note is or belongs, and what it says.
#[inline]
fn find(notes: &[Note], fact: FactId) -> (usize, Option<Partial>) {
    let at = notes.partition_point(|note| !matches!(note, Note::Fact(other, _) if *other >= fact));
    match notes.get(at) {
        Some(&Note::Fact(other, partial)) if other == fact => (at, Some(partial)),
        _ => (at, None),
    }
}
