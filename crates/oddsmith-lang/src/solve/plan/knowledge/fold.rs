//! A query, as something that builds up while a roll is revealed face by face.

mod scanning;

use oddsmith_dice::{Handful, Order, Pattern, Progress, Ranks, Shown, Weight};

pub(super) use self::scanning::Scanning;
use crate::ops::Statistic;
use crate::solve::plan::sets::Sets;
use crate::solve::plan::symbols::Query;

/// What a query comes to on the faces revealed so far: a sum, or a pattern's [`Progress`] as bits.
/// Either starts at 0.
pub(super) type Partial = i64;

/// No tally is further from 0.
const MOST_TALLY: u64 = 1 << 28;

/// Every statistic is a pattern, or else a sum over the dice of a face's score times a rank's count.
pub(in crate::solve::plan) struct Fold {
    /// Stretches of faces that score alike: where each ends, and its score. If there are none,
    /// every face stands alone.
    stretches: Vec<(usize, i64)>,
    ranks: Ranks,
    pattern: Option<Pattern>,
    /// In place of a pattern, if the faces are ranks.
    sets: Option<Sets>,
    /// In place of all those, if it is a whole loop.
    scanning: Option<Scanning>,
    /// If the faces are ranks, the value that it sees on each.
    values: Option<Vec<i64>>,
    cap: i64,
    faces: usize,
}

impl Fold {
    /// The `query` counts positions in `sorted` order, and the `faces` are revealed in `order`.
    /// If they are ranks, the query sees these `values` on them.
    pub(super) fn new<W: Weight>(
        (query, values): (&Query, Option<&[i64]>),
        handful: &Handful<W>,
        faces: &[i64],
        sorted: Order,
        order: Order,
    ) -> Self {
        let value = |face: i64| values.map_or(face, |values| values[face as usize - 1]);
        let stretches = |score: &dyn Fn(i64) -> i64| {
            let mut stretches: Vec<(usize, i64)> = Vec::new();
            for (end, face) in (1..).zip(faces) {
                match (stretches.last_mut(), score(value(*face))) {
                    (Some(last), score) if last.1 == score => last.0 = end,
                    (_, score) => stretches.push((end, score)),
                }
            }
            stretches
        };
        let whole = Self {
            stretches: if values.is_some() && query.statistic.is_sum() {
                stretches(&|it| it)
            } else {
                Vec::new()
            },
            sets: None,
            scanning: None,
            values: values.map(<[_]>::to_vec),
            ranks: handful.kept(order),
            pattern: None,
            cap: query.cap,
            faces: faces.len(),
        };
        match &query.statistic {
            Statistic::Total => whole,
            Statistic::Count(score) => {
                Self { stretches: stretches(&|face| score.of(face)), ..whole }
            }
            Statistic::Position(position) => {
                Self { ranks: handful.positions(&[*position], sorted, order), ..whole }
            }
            Statistic::Positions(positions) => {
                Self { ranks: handful.positions(positions, sorted, order), ..whole }
            }
            Statistic::Pattern(pattern @ Pattern::Contains(wanted)) => Self {
                stretches: stretches(&|face| (face == *wanted).into()),
                pattern: Some(*pattern),
                ..whole
            },
            Statistic::Pattern(pattern) if values.is_some() => {
                let seen: Vec<_> = faces.iter().map(|face| value(*face)).collect();
                let sets =
                    Sets::new(*pattern, &seen, handful.size()).expect("it has room for all faces");
                Self { stretches: stretches(&|value| sets.score(value)), sets: Some(sets), ..whole }
            }
            Statistic::Pattern(pattern) => Self { pattern: Some(*pattern), ..whole },
        }
    }

    /// That of a whole loop over the dice at these `ranks`. Each face's score is its place, from 1.
    pub(super) fn of_scan(scanning: Scanning, ranks: Ranks) -> Self {
        let faces = scanning.faces.len();
        let stretches = (1..=faces).map(|end| (end, end as i64)).collect();
        Self {
            stretches,
            ranks,
            pattern: None,
            sets: None,
            scanning: Some(scanning),
            values: None,
            cap: i64::MAX,
            faces,
        }
    }

    /// The rank that it reads, if it is the face of a single die.
    #[inline]
    pub(in crate::solve::plan) fn rank(&self) -> Option<u32> {
        match &self.ranks {
            Ranks::Listed(ranks) if let [rank] = ranks[..] => Some(rank),
            _ => None,
        }
    }

    /// The answer, if it is the face of a single die and that shows `face`.
    #[inline]
    pub(super) fn value(&self, face: i64) -> i64 {
        self.values.as_ref().map_or(face, |values| values[face as usize - 1])
    }

    /// How many dice must be revealed, at most, to know it.
    pub(super) fn dice_wanted(&self) -> u32 {
        self.ranks.reach()
    }

    /// The place from which no face counts, if it is a count of faces.
    pub(in crate::solve::plan) fn scored_until(&self) -> Option<usize> {
        let last = self.stretches.iter().rfind(|(_, score)| *score != 0).or(self.stretches.last());
        last.map(|(end, _)| *end)
    }

    /// About how many values it can have, if it suits a tally: it is a plain sum, which is small and
    /// has few gaps.
    pub(super) fn tallies(&self, faces: &[i64]) -> Option<i64> {
        if self.pattern.is_some()
            || self.sets.is_some()
            || self.scanning.is_some()
            || self.cap < i64::MAX
        {
            return None;
        }
        let (scores, low, high) = match &self.stretches[..] {
            [] => (
                faces.len(),
                faces[0].min(faces[faces.len() - 1]),
                faces[0].max(faces[faces.len() - 1]),
            ),
            stretches => {
                let scores = stretches.iter().map(|(_, score)| *score);
                (stretches.len(), scores.clone().min()?, scores.max()?)
            }
        };
        let (dice, largest) =
            (self.ranks.within(0..u32::MAX), low.unsigned_abs().max(high.unsigned_abs()));
        let is_small = largest.saturating_mul(dice as u64) <= MOST_TALLY;
        (is_small && high.abs_diff(low) <= 4 * scores as u64).then(|| dice * (high - low))
    }

    /// Where the stretch that `place` is in ends, and its score. Faces that score 0 change nothing.
    #[inline]
    pub(super) fn stretch(&self, place: usize, faces: &[i64]) -> (usize, i64) {
        match self.stretches.get(self.stretches.partition_point(|(end, _)| *end <= place)) {
            Some(stretch) => *stretch,
            None => (place + 1, if self.pattern.is_some() { 1 } else { faces[place] }),
        }
    }

    /// Takes in the dice on a stretch with this `score`. Gives `None` on overflow.
    #[inline]
    pub(super) fn step(&self, partial: Partial, score: i64, shown: &Shown) -> Option<Partial> {
        if let Some(pattern) = self.pattern {
            return Some(pattern.step(Progress::from_bits(partial), shown, &self.ranks).to_bits());
        }
        if let Some(sets) = &self.sets {
            return Some(sets.step(partial, score, self.ranks.within(shown.ranks.clone())));
        }
        if let Some(scanning) = &self.scanning {
            return scanning.step(partial, score as usize - 1, shown);
        }
        let gain = score.checked_mul(self.ranks.within(shown.ranks.clone()))?;
        Some(partial.checked_add(gain)?.min(self.cap))
    }

    /// What each die not yet revealed will add, if that no longer depends on its face.
    #[inline]
    pub(super) fn rest(&self, place: usize, revealed: u32, faces: &[i64]) -> Option<i64> {
        if revealed >= self.ranks.reach() {
            return Some(0);
        }
        let (end, score) = self.stretch(place, faces);
        (end == faces.len() && (self.pattern.is_none() || score == 0)).then_some(score)
    }

    /// The answer, given the score of the `rest`. Gives `None` on overflow.
    #[inline(always)]
    pub(super) fn finish(&self, partial: Partial, rest: i64, revealed: u32) -> Option<i64> {
        if self.pattern.is_some() {
            return Some(Progress::from_bits(partial).size());
        }
        if let Some(sets) = &self.sets {
            let dice = self.ranks.within(revealed..u32::MAX);
            return Some(sets.finish(if rest == 0 {
                partial
            } else {
                sets.step(partial, rest, dice)
            }));
        }
        if let Some(scanning) = &self.scanning {
            let last = Shown {
                face: scanning.faces[self.faces - 1],
                consecutive: false,
                ranks: revealed..self.ranks.reach(),
            };
            let partial =
                if rest == 0 { partial } else { scanning.step(partial, self.faces - 1, &last)? };
            return Some(Scanning::finish(partial));
        }
        let gain = rest.checked_mul(self.ranks.within(revealed..u32::MAX))?;
        Some(partial.checked_add(gain)?.min(self.cap))
    }

    /// Whether any of the dice revealed before `place` may have counted.
    pub(super) fn has_begun(&self, place: usize, revealed: u32) -> bool {
        let scoreless =
            self.stretches.first().filter(|(_, score)| *score == 0).map_or(0, |(end, _)| *end);
        place > scoreless && self.ranks.within(0..revealed) > 0
    }

    /// How many faces must be revealed to know it, if the dice in order fall on these `places`.
    pub(in crate::solve::plan) fn reach(&self, places: &[usize]) -> usize {
        let by_rank =
            (self.ranks.reach() as usize).checked_sub(1).map_or(0, |last| places[last] + 1);
        let by_face = match self.stretches[..] {
            [] => self.faces,
            [_] => 0,
            [.., (end, _), _] => end,
        };
        by_rank.min(by_face)
    }
}
