//! The chance of a value, or of reaching it.

use std::borrow::Cow;
use std::ops::AddAssign;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::{CompensatedSum, Odds, Weights};
use crate::Interval;
use crate::fraction::{ratio, written};

/// What is asked about a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Rolling it.
    Exactly,
    /// Rolling it or more.
    AtLeast,
    /// Rolling it or less.
    AtMost,
}

/// A probability, with all that is known about it.
#[derive(Clone, Debug)]
pub enum Chance {
    /// In floating point: 0 only if impossible, and 1 only if certain.
    Rounded(f64),
    /// Possible, but too rare for floating point.
    Vanishing,
    /// Counted. Reducing it to a fraction is the costly part, so that waits until it is shown.
    Exact {
        /// The ways in which it happens.
        ways: UBig,
        /// All the ways that there are.
        total: UBig,
    },
    /// Estimated.
    Sampled {
        /// How often it happened.
        hits: u64,
        /// How often it might have.
        trials: u64,
    },
}

impl Chance {
    /// A number from 0 to 1. It may underflow to 0, but never rounds up to 1.
    pub fn probability(&self) -> f64 {
        let (probability, certain) = match self {
            Self::Rounded(probability) => return *probability,
            Self::Vanishing => return 0.0,
            Self::Exact { ways, total } => (ratio(ways, total), ways == total),
            Self::Sampled { hits, trials } => {
                (*hits as f64 / (*trials).max(1) as f64, hits == trials)
            }
        };
        if certain { probability } else { short_of_certain(probability) }
    }

    /// Whether it can happen or, if sampled, did.
    pub fn is_possible(&self) -> bool {
        match self {
            Self::Rounded(probability) => *probability > 0.0,
            Self::Vanishing => true,
            Self::Exact { ways, .. } => !ways.is_zero(),
            Self::Sampled { hits, .. } => *hits > 0,
        }
    }

    /// The fraction in lowest terms, if it was counted.
    pub fn fraction(&self) -> Option<String> {
        let Self::Exact { ways, total } = self else { return None };
        Some(written(&RBig::from_parts(ways.clone().into(), total.clone())))
    }

    /// The number of hits, if it was sampled.
    pub fn hits(&self) -> Option<u64> {
        if let Self::Sampled { hits, .. } = *self { Some(hits) } else { None }
    }

    /// The 95% interval, if it was sampled.
    pub fn interval(&self) -> Option<Interval> {
        let Self::Sampled { hits, trials } = *self else { return None };
        Some(Interval::wilson(hits, trials))
    }
}

/// The chance of one kind of event, for any value.
#[derive(Clone, Debug)]
pub struct Chances<'a> {
    values: &'a [i64],
    event: Event,
    /// The weight of the event at each of the values.
    weights: EventWeights<'a>,
}

#[derive(Clone, Debug)]
enum EventWeights<'a> {
    Rounded(Cow<'a, [f64]>),
    Exact { ways: Cow<'a, [UBig]>, total: UBig },
    Sampled { hits: Cow<'a, [u64]>, trials: u64 },
}

impl Odds {
    /// Prepares the chances of `event`, in time linear in the number of values.
    pub fn chances(&self, event: Event) -> Chances<'_> {
        let weights = match &self.weights {
            Weights::Rounded(probabilities) => {
                let mut sum = CompensatedSum::default();
                EventWeights::Rounded(accumulated(probabilities, event, |&term| sum.add(term)))
            }
            Weights::Exact(ways) => EventWeights::Exact {
                ways: accumulated(ways, event, running_total()),
                total: ways.iter().sum::<UBig>().max(UBig::ONE),
            },
            Weights::Sampled(hits) => EventWeights::Sampled {
                hits: accumulated(hits, event, running_total()),
                trials: hits.iter().sum(),
            },
        };
        Chances { values: &self.values, event, weights }
    }
}

impl Chances<'_> {
    /// The chance of the event at `value`, which need not be one that can be rolled.
    pub fn at(&self, value: i64) -> Chance {
        let count = self.values.len();
        let index = match (self.values.binary_search(&value), self.event) {
            (Ok(index), _) => Some(index),
            (Err(_), Event::Exactly) => None,
            (Err(above), Event::AtLeast) => (above < count).then_some(above),
            (Err(above), Event::AtMost) => above.checked_sub(1),
        };
        let is_certain = |index| match self.event {
            Event::Exactly => count == 1,
            Event::AtLeast => index == 0,
            Event::AtMost => index == count - 1,
        };
        match &self.weights {
            EventWeights::Rounded(probabilities) => match index {
                None => Chance::Rounded(0.0),
                Some(index) if is_certain(index) => Chance::Rounded(1.0),
                Some(index) if probabilities[index] == 0.0 => Chance::Vanishing,
                Some(index) => Chance::Rounded(short_of_certain(probabilities[index])),
            },
            EventWeights::Exact { ways, total } => {
                let ways = index.map_or(UBig::ZERO, |index| ways[index].clone());
                Chance::Exact { ways, total: total.clone() }
            }
            EventWeights::Sampled { hits, trials } => {
                Chance::Sampled { hits: index.map_or(0, |index| hits[index]), trials: *trials }
            }
        }
    }
}

fn short_of_certain(probability: f64) -> f64 {
    probability.min(1f64.next_down())
}

/// Each tail is summed from its own end, never taken from 1, so it keeps its relative accuracy.
fn accumulated<T: Clone>(weights: &[T], event: Event, add: impl FnMut(&T) -> T) -> Cow<'_, [T]> {
    match event {
        Event::Exactly => weights.into(),
        Event::AtMost => weights.iter().map(add).collect(),
        Event::AtLeast => {
            let mut sums: Vec<T> = weights.iter().rev().map(add).collect();
            sums.reverse();
            sums.into()
        }
    }
}

fn running_total<T: Clone + Default + for<'a> AddAssign<&'a T>>() -> impl FnMut(&T) -> T {
    let mut total = T::default();
    move |weight| {
        total += weight;
        total.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn odds(weights: Weights) -> Odds {
        Odds::new(String::new(), vec![1, 3, 5], weights)
    }

    #[test]
    fn a_rare_tail_keeps_its_digits_and_its_complement_is_not_certain() {
        let odds = odds(Weights::Rounded(vec![1.0, 1e-200, 0.0]));
        assert_eq!(odds.chances(Event::AtLeast).at(3).probability(), 1e-200);
        assert!(odds.chances(Event::AtLeast).at(5).is_possible());
        assert!(odds.chances(Event::AtMost).at(3).probability() < 1.0);
        assert_eq!(odds.chances(Event::AtMost).at(5).probability(), 1.0);
    }

    #[test]
    fn values_that_cannot_be_rolled_have_chances_too() {
        let odds = odds(Weights::Sampled(vec![10, 20, 70]));
        let hits = |event| [0, 2, 4, 6].map(|value| odds.chances(event).at(value).hits().unwrap());
        assert_eq!(hits(Event::Exactly), [0, 0, 0, 0]);
        assert_eq!(hits(Event::AtLeast), [100, 90, 70, 0]);
        assert_eq!(hits(Event::AtMost), [0, 10, 30, 100]);
    }
}
