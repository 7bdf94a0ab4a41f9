//! A distribution in a few figures.

use std::cell::LazyCell;

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::Relaxed;

use super::{Chance, CompensatedSum, Event, Odds, Weights};
use crate::fraction::{ratio, written};
use crate::{Interval, Outcome, Rational};

/// The percentiles of a summary, lowest first.
const PERCENTS: [u8; 3] = [5, 50, 95];
/// Rounded probabilities are only this accurate, so a sum this near a percentile has reached it.
const TIE: f64 = 1e-12;
/// A mean this small beside the terms that cancelled to make it is rounding error around 0.
const NOISE: f64 = 1e-14;

/// The figures of a distribution that has at least one value.
///
/// A percentile is the lowest value whose chance of "at most" reaches it.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The mean.
    pub mean: f64,
    exact_mean: Option<Relaxed>,
    /// Where the true mean lies, if the odds were sampled more than once.
    pub mean_interval: Option<Interval>,
    /// The standard deviation.
    pub stddev: f64,
    /// The lowest value.
    pub min: Outcome,
    /// The 5th percentile.
    pub p5: Outcome,
    /// The 50th percentile.
    pub median: Outcome,
    /// The 95th percentile.
    pub p95: Outcome,
    /// The highest value.
    pub max: Outcome,
}

impl Odds {
    /// Its figures, which only numbers have. The empty die has none.
    pub fn summary(&self) -> Option<Summary> {
        (self.is_numbers() && !self.values.is_empty()).then(|| match &self.weights {
            Weights::Rounded(probabilities) => {
                Summary::new(self, probabilities, rounded_percentiles(probabilities))
            }
            Weights::Exact(ways) => Summary::counted(self, ways),
            Weights::Sampled(hits) => Summary::sampled(self, hits),
        })
    }

    /// The lowest outcome whose chance of "at most" reaches a `share` from 0 to 1. The empty die has none.
    pub fn quantile(&self, share: &Rational) -> Option<Outcome> {
        let (below, above) =
            (self.chances(Event::AtMost), LazyCell::new(|| self.chances(Event::AtLeast)));
        let [lower, upper] = [share.clone(), Rational::ONE - share].map(|it| it.to_f64().value());
        let falls_short = |&[value, next]: &[i64; 2]| match below.at(value) {
            Chance::Exact { ways, total } => Rational::from(ways) < share * total,
            // The smaller tail has the more digits.
            chance if lower <= upper => chance.probability() < lower * (1.0 - TIE),
            _ => upper == 0.0 || above.at(next).probability() > upper * (1.0 + TIE),
        };
        let place = self.values.array_windows().take_while(|it| falls_short(it)).count();
        Some(self.outcome(*self.values.get(place)?))
    }

    fn rational(&self, value: i64) -> Rational {
        self.outcome(value).rational().expect("only numbers have figures")
    }

    /// How far a `value` lies above another.
    fn offset(&self, value: i64, centre: i64) -> f64 {
        match self.is_whole() {
            true => (i128::from(value) - i128::from(centre)) as f64,
            false => (self.rational(value) - self.rational(centre)).to_f64().value(),
        }
    }
}

impl Summary {
    /// The mean in lowest terms, if the odds are exact.
    pub fn mean_fraction(&self) -> Option<String> {
        self.exact_mean().as_ref().map(written)
    }

    /// The same as a number.
    pub fn exact_mean(&self) -> Option<Rational> {
        self.exact_mean.clone().map(Relaxed::canonicalize)
    }

    /// Moments are taken about the median, which is within a standard deviation of the mean, so
    /// values that are huge but close together lose nothing.
    fn new(odds: &Odds, probabilities: &[f64], percentile_indices: [usize; 3]) -> Self {
        let values = &odds.values;
        let [p5, median, p95] = percentile_indices.map(|index| values[index]);
        let terms = || values.iter().map(|&value| odds.offset(value, median)).zip(probabilities);
        let shift = CompensatedSum::of(terms().map(|(offset, p)| offset * p));
        let variance = CompensatedSum::of(terms().map(|(offset, p)| (offset - shift).powi(2) * p));
        let cancelled: f64 = terms().map(|(offset, p)| offset.abs() * p).sum();
        let mean = odds.rational(median).to_f64().value() + shift;
        let [min, p5, median, p95, max] =
            [values[0], p5, median, p95, values[values.len() - 1]].map(|it| odds.outcome(it));
        Self {
            mean: if mean.abs() < NOISE * cancelled { 0.0 } else { mean },
            exact_mean: None,
            mean_interval: None,
            stddev: variance.sqrt(),
            min,
            p5,
            median,
            p95,
            max,
        }
    }

    fn counted(odds: &Odds, ways: &[UBig]) -> Self {
        let total = ways.iter().sum::<UBig>().max(UBig::ONE);
        let probabilities: Vec<f64> = ways.iter().map(|ways| ratio(ways, &total)).collect();
        let needed = PERCENTS.map(|percent| (&total * percent + 99u8) / 100u8);

        // The mean is the maximum less Σ gap × P(at most the value below the gap). Most gaps are
        // 1, so this takes only additions, and the same running sum finds the percentiles.
        let mut percentile_indices = [0; 3];
        let (mut at_most, mut shortfall) = (UBig::ZERO, UBig::ZERO);
        let mut in_fractions = Rational::ZERO;
        for (&[below, above], ways) in odds.values.array_windows().zip(ways) {
            at_most += ways;
            match above.abs_diff(below) {
                _ if !odds.is_whole() => {
                    in_fractions += (odds.rational(above) - odds.rational(below)) * &at_most
                }
                1 => shortfall += &at_most,
                gap => shortfall += &at_most * gap,
            }
            for (index, needed) in percentile_indices.iter_mut().zip(&needed) {
                *index += usize::from(at_most < *needed);
            }
        }
        let highest = odds.rational(odds.values[odds.values.len() - 1]).relax();
        let sum = highest * &total - in_fractions.relax() - shortfall;
        let (above, below) = (sum / total).into_parts();
        Self {
            mean: above.sign() * ratio(&(&above).unsigned_abs(), &below),
            exact_mean: Some(Relaxed::from_parts(above, below)),
            ..Self::new(odds, &probabilities, percentile_indices)
        }
    }

    fn sampled(odds: &Odds, hits: &[u64]) -> Self {
        let ways: Vec<UBig> = hits.iter().copied().map(UBig::from).collect();
        let summary = Self::counted(odds, &ways);
        let trials: u64 = hits.iter().sum();
        let mean_interval = (trials > 1)
            .then(|| Interval::around(summary.mean, summary.stddev / ((trials - 1) as f64).sqrt()));
        Self { exact_mean: None, mean_interval, ..summary }
    }
}

fn rounded_percentiles(probabilities: &[f64]) -> [usize; 3] {
    let needed = PERCENTS.map(|percent| f64::from(percent) / 100.0 - TIE);
    let mut indices = [0; 3];
    let mut sum = CompensatedSum::default();
    for &probability in &probabilities[..probabilities.len() - 1] {
        let at_most = sum.add(probability);
        for (index, needed) in indices.iter_mut().zip(needed) {
            *index += usize::from(at_most < needed);
        }
    }
    indices
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same even die with each kind of weight.
    fn even(values: &[i64]) -> [Summary; 3] {
        let count = values.len();
        [
            Weights::Rounded(vec![1.0 / count as f64; count]),
            Weights::Exact(vec![UBig::from(7u8).pow(900); count]),
            Weights::Sampled(vec![3; count]),
        ]
        .map(|weights| Odds::new(String::new(), values.to_vec(), weights))
        .map(|odds| odds.summary().unwrap())
    }

    #[test]
    fn an_even_die_has_the_textbook_figures_even_where_a_percentile_ties() {
        for sides in 1..=200u32 {
            let values: Vec<i64> = (1..=sides.into()).collect();
            let percentiles =
                [5, 50, 95].map(|percent| Outcome::Number((sides * percent).div_ceil(100).into()));
            let sides = f64::from(sides);
            for summary in even(&values) {
                assert_eq!([summary.p5, summary.median, summary.p95], percentiles);
                assert!((summary.mean - (sides + 1.0) / 2.0).abs() < 1e-12);
                assert!((summary.stddev - ((sides * sides - 1.0) / 12.0).sqrt()).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn a_quantile_is_found_at_a_tie_and_far_out_in_either_tail() {
        let share = |above: u64, below: u64| Rational::from_parts(above.into(), below.into());
        for weights in [Weights::Rounded(vec![0.1; 10]), Weights::Exact(vec![UBig::ONE; 10])] {
            let d10 = Odds::new(String::new(), (1..=10).collect(), weights);
            for percent in 0..=100 {
                let expected = Outcome::Number(percent.max(1u64).div_ceil(10) as i64);
                assert_eq!(d10.quantile(&share(percent, 100)), Some(expected));
            }
        }
        let weights = Weights::Rounded(vec![1e-19, 1e-15, 1.0, 1e-15, 0.0]);
        let (odds, all) = (Odds::new(String::new(), (1..=5).collect(), weights), 10u64.pow(17));
        let found = [1, all - 1, all].map(|it| odds.quantile(&share(it, all)));
        assert_eq!(found, [2, 4, 5].map(|it| Some(Outcome::Number(it))));
    }

    #[test]
    fn extreme_values_keep_their_spread() {
        for summary in even(&[i64::MAX - 1, i64::MAX]) {
            assert_eq!(summary.stddev, 0.5);
        }
        let [rounded, exact, _] = even(&[i64::MIN, i64::MAX]);
        assert_eq!(rounded.stddev, 2f64.powi(63));
        assert_eq!(exact.mean_fraction().unwrap(), "-1/2");
    }

    #[test]
    fn the_interval_of_a_sampled_mean_uses_the_sample_variance() {
        // Three 0s and three 2s: variance 6/5, so a standard error of √(1/5).
        let [.., sampled] = even(&[0, 2]);
        let Interval { low, high } = sampled.mean_interval.unwrap();
        assert!((low - 0.123_477).abs() < 1e-6 && (high - 1.876_523).abs() < 1e-6);
    }
}
