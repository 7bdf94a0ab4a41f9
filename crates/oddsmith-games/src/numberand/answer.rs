//! What a pick is told.

use std::fmt;
use std::ops::Range;

use super::{Level, Number};

/// How near a pick came, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    /// The hidden number itself.
    Exact,
    /// Less than 1% of the range away.
    VeryHot,
    /// Less than 5% of the range away.
    Hot,
    /// Less than 10% of the range away.
    Warmer,
    /// Less than 25% of the range away.
    Warm,
    /// Less than the range away.
    Ok,
    /// Too far: the game is lost.
    Miss,
}

impl Answer {
    /// The answers that let the game go on, nearest first.
    pub const SAFE: [Self; 6] =
        [Self::Exact, Self::VeryHot, Self::Hot, Self::Warmer, Self::Warm, Self::Ok];

    /// The answer to a pick that is `distance` away from the hidden number.
    pub fn at(distance: u32, level: Level) -> Self {
        Self::SAFE.into_iter().find(|answer| distance < answer.reach(level)).unwrap_or(Self::Miss)
    }

    /// The shortest distance that is too far for this answer.
    pub fn reach(self, level: Level) -> u32 {
        let percent = match self {
            Self::Exact => 0,
            Self::VeryHot => 1,
            Self::Hot => 5,
            Self::Warmer => 10,
            Self::Warm => 25,
            Self::Ok => 100,
            Self::Miss => return Number::COUNT,
        };
        (level.range() * percent).div_ceil(100).max(1)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Exact => "EXACT",
            Self::VeryHot => "VERY HOT",
            Self::Hot => "HOT",
            Self::Warmer => "WARMER",
            Self::Warm => "WARM",
            Self::Ok => "OK",
            Self::Miss => "MISS",
        })
    }
}

/// All that a player learns from one pick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clue {
    /// When the pick was made.
    pub level: Level,
    /// The pick.
    pub pick: Number,
    /// What it was told.
    pub answer: Answer,
}

impl Clue {
    /// Where the hidden number was: in a stretch below the pick, or in one from the pick up.
    pub fn stretches(self) -> [Range<u32>; 2] {
        let nearer = Answer::SAFE.into_iter().rfind(|answer| *answer < self.answer);
        let near = nearer.map_or(0, |answer| answer.reach(self.level));
        let far = self.answer.reach(self.level);
        let pick = self.pick.get();
        let below = |distance: u32| (pick + 1).saturating_sub(distance.max(1));
        let above = |distance: u32| (pick + distance).min(Number::COUNT);
        [below(far)..below(near), above(near)..above(far)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rules' table, word for word.
    fn by_the_book(distance: u32, range: u32) -> Answer {
        match u64::from(distance) * 100 {
            0 => Answer::Exact,
            d if d < u64::from(range) => Answer::VeryHot,
            d if d < u64::from(range) * 5 => Answer::Hot,
            d if d < u64::from(range) * 10 => Answer::Warmer,
            d if d < u64::from(range) * 25 => Answer::Warm,
            d if d < u64::from(range) * 100 => Answer::Ok,
            _ => Answer::Miss,
        }
    }

    fn distances_around_the_edges(level: Level) -> impl Iterator<Item = u32> {
        let edges = [0, 1, 5, 10, 25, 100].map(|percent| level.range() * percent / 100);
        edges.into_iter().flat_map(|edge| edge.saturating_sub(2)..=edge + 2)
    }

    #[test]
    fn every_band_ends_where_the_rules_say_at_every_level() {
        for level in Level::all() {
            for distance in distances_around_the_edges(level) {
                let expected = by_the_book(distance, level.range());
                assert_eq!(Answer::at(distance, level), expected, "{distance} at {level}");
            }
        }
    }

    #[test]
    fn the_last_two_levels_need_the_exact_number() {
        for level in Level::all().skip(20) {
            assert_eq!([0, 1].map(|d| Answer::at(d, level)), [Answer::Exact, Answer::Miss]);
        }
    }

    #[test]
    fn a_number_lies_in_one_stretch_of_its_answer_and_in_no_other() {
        for (level, pick) in Level::all().flat_map(|l| [0, 3, 400_000, 999_999].map(|p| (l, p))) {
            let sides = |distance| [u32::checked_sub(pick, distance), Some(pick + distance)];
            let nearby = distances_around_the_edges(level).flat_map(sides).flatten();
            for hidden in nearby.filter(|hidden| *hidden < Number::COUNT) {
                let truth = by_the_book(pick.abs_diff(hidden), level.range());
                for answer in Answer::SAFE.into_iter().chain([Answer::Miss]) {
                    let stretches =
                        Clue { level, pick: Number::wrapping(pick), answer }.stretches();
                    let hits = stretches.iter().filter(|s| s.contains(&hidden)).count();
                    assert_eq!(hits, usize::from(answer == truth));
                }
            }
        }
    }
}
