//! How a game's length compares with that of all games.

use std::fmt;

use oddsmith_dice::text::{Percent, grouped};
use oddsmith_dice::{Interval, Stream, Unlimited};

use super::strategy::Search;
use super::{Analysis, Answer, Bounds, Strategy, analysis};

/// Over more numbers than this, the exact analysis would keep the player waiting.
const MOST_NUMBERS_TO_SOLVE: u128 = 100;
const MOST_SAMPLE_GAMES: u64 = 10_000;
const FEWEST_SAMPLE_GAMES: u64 = 100;
/// After a very long game the sample shrinks, to stay near this many guesses in all.
const SAMPLE_GUESSES: u64 = 10_000_000;
/// A game is lucky or unlucky if it is in this share of games at either end.
const REMARKABLE: f64 = 1.0 / 3.0;

/// Where a game stands among honest games with the same strategy and an evenly drawn secret.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Luck {
    /// The share of games that take no more guesses than this one.
    pub as_short: f64,
    /// The share of games that take no fewer.
    pub as_long: f64,
    /// How many games were simulated to estimate the shares, unless they are exact.
    pub sample: Option<u64>,
}

impl Luck {
    pub(super) fn of(
        guesses: u64,
        strategy: Strategy,
        bounds: Bounds,
        stream: &mut Stream,
    ) -> Self {
        let exact = |within: &dyn Fn(u64) -> f64| Self {
            as_short: within(guesses),
            as_long: 1.0 - within(guesses - 1),
            sample: None,
        };
        if strategy == Strategy::Bisect {
            exact(&|guesses| analysis::bisect::chance_within(guesses, bounds))
        } else if bounds.count() <= MOST_NUMBERS_TO_SOLVE
            && let Ok(analysis) = Analysis::of(strategy, bounds, &Unlimited::default())
        {
            exact(&|guesses| analysis.chance_within(guesses))
        } else {
            Self::sampled(guesses, strategy, bounds, stream)
        }
    }

    fn sampled(guesses: u64, strategy: Strategy, bounds: Bounds, stream: &mut Stream) -> Self {
        let games = (SAMPLE_GUESSES / guesses).clamp(FEWEST_SAMPLE_GAMES, MOST_SAMPLE_GAMES);
        let (mut as_short, mut as_long) = (0, 0);
        for _ in 0..games {
            let secret = bounds.draw(stream);
            let start = Search::start(strategy, bounds, stream);
            let searches = std::iter::successors(Some(start), |search| {
                search.after(Answer::truthful(search.guess, secret), stream)
            });
            let length = searches.zip(1..=guesses + 1).count() as u64;
            as_short += u64::from(length <= guesses);
            as_long += u64::from(length >= guesses);
        }
        let share = |count| count as f64 / games as f64;
        Self { as_short: share(as_short), as_long: share(as_long), sample: Some(games) }
    }
}

impl fmt::Display for Luck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verdict, share, comparison) = if self.as_short <= REMARKABLE {
            ("lucky", self.as_short, "end that soon")
        } else if self.as_long <= REMARKABLE {
            ("unlucky", self.as_long, "take that long")
        } else {
            ("ordinary luck", self.as_short, "end that soon")
        };
        let Some(games) = self.sample else {
            return write!(
                f,
                "That was {verdict}: {:#} of my games {comparison}.",
                Percent(share, 1)
            );
        };
        let hits = (share * games as f64).round() as u64;
        let Interval { low, high } = Interval::wilson(hits, games);
        write!(
            f,
            "That was {verdict}: an estimated {:#} to {:#} of my games {comparison}\n\
             (a 95% interval from {} simulated games).",
            Percent(low, 2),
            Percent(high, 2),
            grouped(games),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn luck(guesses: u64, strategy: Strategy, max: i64) -> Luck {
        Luck::of(guesses, strategy, Bounds::new(1, max).unwrap(), &mut Stream::new(1, 0))
    }

    #[test]
    fn a_first_guess_is_right_one_time_in_twenty() {
        for strategy in Strategy::ALL {
            let sentence = luck(1, strategy, 20).to_string();
            assert_eq!(sentence, "That was lucky: 5.0% of my games end that soon.");
        }
    }

    #[test]
    fn five_secrets_of_twenty_make_bisect_unlucky() {
        let sentence = luck(5, Strategy::Bisect, 20).to_string();
        assert_eq!(sentence, "That was unlucky: 25.0% of my games take that long.");
    }

    #[test]
    fn one_secret_in_two_to_the_64_still_counts() {
        let widest = Bounds::new(i64::MIN, i64::MAX).unwrap();
        let luck = Luck::of(64, Strategy::Bisect, widest, &mut Stream::new(1, 0));
        assert_eq!(
            luck.to_string(),
            "That was ordinary luck: over 99.9% of my games end that soon."
        );
    }

    #[test]
    fn a_sample_agrees_with_the_analysis_and_says_what_it_is() {
        for strategy in [Strategy::Classic, Strategy::Careful] {
            let exact = luck(5, strategy, 20);
            let sampled = Luck::sampled(5, strategy, Bounds::default(), &mut Stream::new(1, 0));
            // Four standard errors of 10,000 games.
            assert!((sampled.as_short - exact.as_short).abs() < 0.02);
            assert!((sampled.as_long - exact.as_long).abs() < 0.02);
            assert!(luck(5, strategy, 101).to_string().contains("10,000 simulated games"));
        }
    }
}
