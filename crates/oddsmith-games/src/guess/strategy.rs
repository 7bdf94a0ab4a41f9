//! How the computer chooses its guesses.

use oddsmith_dice::Stream;

use super::{Answer, Bounds, Clue};

/// A way of guessing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// Takes a random step the way it was told to, and remembers nothing.
    #[default]
    Classic,
    /// Takes the same steps, but only among the numbers that are still possible.
    Careful,
    /// Guesses the middle of the numbers that are still possible.
    Bisect,
}

impl Strategy {
    /// Every strategy, slowest first.
    pub const ALL: [Self; 3] = [Self::Classic, Self::Careful, Self::Bisect];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Careful => "careful",
            Self::Bisect => "bisect",
        }
    }

    /// The strategy with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|strategy| strategy.name().eq_ignore_ascii_case(name))
    }

    /// How it guesses, in a few words.
    pub fn description(self) -> &'static str {
        match self {
            Self::Classic => "takes a random step up or down, and remembers nothing",
            Self::Careful => "takes the same steps, among the numbers that are still possible",
            Self::Bisect => "guesses the middle of what is still possible",
        }
    }

    /// Whether it goes by earlier answers too.
    pub(super) fn remembers(self) -> bool {
        self != Self::Classic
    }
}

/// A strategy at work.
#[derive(Clone, Copy, Debug)]
pub(super) struct Search {
    pub(super) strategy: Strategy,
    pub(super) bounds: Bounds,
    /// The numbers that the strategy hasn't ruled out.
    pub(super) possible: Bounds,
    pub(super) guess: i64,
}

impl Search {
    pub(super) fn start(strategy: Strategy, bounds: Bounds, stream: &mut Stream) -> Self {
        let guess = match strategy {
            Strategy::Classic | Strategy::Careful => bounds.draw(stream),
            Strategy::Bisect => bounds.middle(),
        };
        Self { strategy, bounds, possible: bounds, guess }
    }

    /// Makes the next guess, unless `answer` leaves no other number to try.
    pub(super) fn after(self, answer: Answer, stream: &mut Stream) -> Option<Self> {
        let left = Clue { guess: self.guess, answer }.narrow(self.possible)?;
        let guess = match self.strategy {
            Strategy::Bisect => left.middle(),
            Strategy::Classic | Strategy::Careful => {
                let step = 1 + stream.below(self.bounds.longest_step());
                match answer {
                    Answer::High => self.guess.saturating_sub_unsigned(step).max(left.min()),
                    _ => self.guess.saturating_add_unsigned(step).min(left.max()),
                }
            }
        };
        let possible = if self.strategy.remembers() { left } else { self.bounds };
        Some(Self { possible, guess, ..self })
    }
}
