//! What a reply leads to, and the words for it.

use std::fmt;

use oddsmith_dice::Stream;
use oddsmith_dice::text::counted;

use super::{Bounds, Clue, Luck};

const CONGRATULATIONS: [&str; 8] = [
    "We thought of the same number. We should start a band.",
    "I would take a bow, but I have no waist.",
    "Billions of transistors, and it was all for this.",
    "That was my next guess anyway.",
    "You hid it well. I will be telling the toaster about this one.",
    "Your mind is an open book, with one number in it.",
    "I could not have done it without you. I checked.",
    "Please hold your applause until I have grown ears.",
];

/// What happened after a reply.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The computer has a new guess.
    Guessed,
    /// The answer puts the secret out of bounds, so the guess stands.
    OutOfBounds(Clue, Bounds),
    /// No number fits both answers. The guess stands until one is changed or taken back.
    Contradiction {
        /// The answer that was already given.
        earlier: Clue,
        /// The answer just given.
        latest: Clue,
    },
    /// The same, but the strategy goes by the latest answer alone, and has a new guess.
    Overlooked {
        /// The answer that was already given.
        earlier: Clue,
        /// The answer just given.
        latest: Clue,
    },
    /// This answer no longer counts.
    TookBack(Clue),
    /// There is no such answer to take back.
    NothingToTakeBack,
    /// The game is over.
    Found(Victory),
}

impl Event {
    /// What the computer says about it. A new guess speaks for itself.
    pub fn remark(&self) -> Option<String> {
        Some(match self {
            Self::Guessed => return None,
            Self::OutOfBounds(Clue { guess, answer }, bounds) => format!(
                "Nice try! Your number is from {bounds}, so {guess} can't be {}.",
                answer.verdict()
            ),
            Self::Contradiction { earlier, latest } => format!(
                "{}\nEnter u to take back your last answer, or u {} to take back the earlier one.",
                contradiction(earlier, latest),
                earlier.guess
            ),
            Self::Overlooked { earlier, latest } => format!(
                "{}\nI only go by your last answer, so I'll play on.",
                contradiction(earlier, latest)
            ),
            Self::TookBack(clue) => format!("Let's forget that {clue}."),
            Self::NothingToTakeBack => "There is no such answer to take back.".to_owned(),
            Self::Found(victory) => victory.to_string(),
        })
    }
}

fn contradiction(earlier: &Clue, latest: &Clue) -> String {
    format!("That's a contradiction: you said {earlier}, and now that {latest}.")
}

/// The end of a game. It displays as the congratulation.
#[derive(Clone, Debug, PartialEq)]
pub struct Victory {
    /// How many guesses it took, counting the correct one but none that was taken back.
    pub guesses: u64,
    /// How that compares with other games.
    pub luck: Luck,
    /// A game in which an answer was taken back is no sample of the honest ones.
    is_corrected: bool,
    joke: &'static str,
}

impl Victory {
    pub(super) fn new(guesses: u64, luck: Luck, is_corrected: bool, stream: &mut Stream) -> Self {
        let joke = CONGRATULATIONS[stream.below(CONGRATULATIONS.len() as u64) as usize];
        Self { guesses, luck, is_corrected, joke }
    }
}

impl fmt::Display for Victory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let guesses = counted(self.guesses, "guess", "guesses");
        write!(f, "Nice work! {}\nIt took me {guesses}. ", self.joke)?;
        match self.is_corrected {
            true => f.write_str("With an answer taken back, that says nothing of my luck."),
            false => self.luck.fmt(f),
        }
    }
}
