//! What the player can say to a guess.

use std::fmt;
use std::str::FromStr;

use super::Bounds;

/// How a guess compares with the secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The guess was too high.
    High,
    /// The guess was too low.
    Low,
    /// The guess was the secret.
    Correct,
}

impl Answer {
    /// Every answer, in the order that they are offered.
    pub const ALL: [Self; 3] = [Self::High, Self::Low, Self::Correct];

    /// The line that offers this answer.
    pub fn instruction(self) -> &'static str {
        match self {
            Self::High => "Enter h if the guess was too high.",
            Self::Low => "Enter l if the guess was too low.",
            Self::Correct => "Enter c if the guess was correct.",
        }
    }

    /// What it says of the guess: `too high`, `too low` or `correct`.
    pub(super) fn verdict(self) -> &'static str {
        match self {
            Self::High => "too high",
            Self::Low => "too low",
            Self::Correct => "correct",
        }
    }

    /// What an honest player says.
    pub(super) fn truthful(guess: i64, secret: i64) -> Self {
        match guess.cmp(&secret) {
            std::cmp::Ordering::Greater => Self::High,
            std::cmp::Ordering::Less => Self::Low,
            std::cmp::Ordering::Equal => Self::Correct,
        }
    }
}

/// A guess and its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clue {
    /// What the computer guessed.
    pub guess: i64,
    /// What the player said to it.
    pub answer: Answer,
}

impl Clue {
    /// Which of the `possible` numbers are left to try.
    pub(super) fn narrow(self, possible: Bounds) -> Option<Bounds> {
        match self.answer {
            Answer::High => possible.below(self.guess),
            Answer::Low => possible.above(self.guess),
            Answer::Correct => None,
        }
    }
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was {}", self.guess, self.answer.verdict())
    }
}

/// One line of the player's, read without regard to case or spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// `h`, `l` or `c`, or the whole word.
    Answer(Answer),
    /// `u`: take back the last answer.
    Undo,
    /// `u 12`: take back the answer to this guess, and keep the others.
    Retract(i64),
}

/// A line that is no reply. Its message is the reminder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Sorry, I didn't catch that. Please answer h, l or c.")]
pub struct BadReply;

impl FromStr for Reply {
    type Err = BadReply;

    fn from_str(line: &str) -> Result<Self, BadReply> {
        let line = line.to_lowercase().replace(char::is_whitespace, "");
        match line.as_str() {
            "h" | "high" | "toohigh" => Ok(Self::Answer(Answer::High)),
            "l" | "low" | "toolow" => Ok(Self::Answer(Answer::Low)),
            "c" | "correct" => Ok(Self::Answer(Answer::Correct)),
            "u" | "undo" => Ok(Self::Undo),
            _ => {
                let guess = line.strip_prefix("undo").or_else(|| line.strip_prefix('u'));
                guess.and_then(|guess| guess.parse().ok()).map(Self::Retract).ok_or(BadReply)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_spaces_are_forgiven() {
        assert_eq!(" H\r".parse(), Ok(Reply::Answer(Answer::High)));
        assert_eq!("\tLow ".parse(), Ok(Reply::Answer(Answer::Low)));
        assert_eq!("CORRECT".parse(), Ok(Reply::Answer(Answer::Correct)));
        assert_eq!("U".parse(), Ok(Reply::Undo));
        assert_eq!("undo -12".parse(), Ok(Reply::Retract(-12)));
    }

    #[test]
    fn anything_else_is_refused() {
        for line in ["", "hl", "higher", "7", "up", "u 99999999999999999999", "\u{fffd}"] {
            assert_eq!(line.parse::<Reply>(), Err(BadReply), "{line}");
        }
    }
}
