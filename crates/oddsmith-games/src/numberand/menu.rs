//! Choosing a scenario.

use super::Scenario;

/// The talk before a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Menu {
    /// Which scenario is to be played?
    #[default]
    Choosing,
    /// The player entered `?`. Which scenario is to be described?
    Describing,
}

/// What came of a line in the [`Menu`].
#[derive(Clone, Debug)]
pub enum Choice {
    /// The player wants to play this one.
    Made(Scenario),
    /// There is no choice yet, but perhaps something to say before the next question.
    Pending(Option<String>),
}

impl Menu {
    /// What to ask now.
    pub fn question(self) -> &'static str {
        match self {
            Self::Choosing => "Choose a scenario by name or number, or enter ? to hear about one.",
            Self::Describing => "Which scenario shall I describe?",
        }
    }

    /// Takes the player's line.
    pub fn reply(&mut self, line: &str) -> Choice {
        match (std::mem::take(self), line.parse::<Scenario>()) {
            (Self::Describing, named) => Choice::Pending(named.ok().map(|s| s.introduction())),
            (Self::Choosing, Ok(scenario)) => Choice::Made(scenario),
            (Self::Choosing, Err(_)) if line.trim() == "?" => {
                *self = Self::Describing;
                Choice::Pending(None)
            }
            (Self::Choosing, Err(error)) => Choice::Pending(Some(format!("Sorry, {error}."))),
        }
    }
}
