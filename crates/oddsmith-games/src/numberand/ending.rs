//! How a game ended, and what it was hiding.

use oddsmith_dice::text::{counted, grouped};

use super::{Clue, Fault, Level, Number};

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Every level was survived.
    Won,
    /// A pick was out of range.
    Lost,
    /// The player's own rule couldn't move the number.
    Broken(Fault),
}

/// A finished game, with nothing hidden any more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// Why it ended.
    pub fate: Fate,
    /// The level of the last pick.
    pub level: Level,
    /// The rule, with its constants.
    pub rule: String,
    /// Every pick, from the opening.
    pub history: Vec<Turn>,
    /// At how many of the picks there was a hint.
    pub hints: usize,
    /// The seed that gives this game again.
    pub seed: u64,
}

impl Ending {
    /// `YOU ARE VICTORIOUS` or `GAME OVER`.
    pub fn headline(&self) -> &'static str {
        match self.fate {
            Fate::Won => "YOU ARE VICTORIOUS",
            Fate::Lost | Fate::Broken(_) => "GAME OVER",
        }
    }

    /// The lines between the headline and the history.
    pub fn summary(&self) -> Vec<String> {
        let mut lines = vec![
            format!("Level reached: {}", self.level.number()),
            format!("Range: {}", grouped(self.level.range())),
            format!("Rule: {}", self.rule),
            format!("Seed: {}", self.seed),
        ];
        if let (Fate::Broken(fault), Some(last)) = (self.fate, self.history.last()) {
            let (x, level) = (last.hidden.get(), self.level.number() + 1);
            lines.insert(0, format!("The rule broke at x = {x} and level = {level}: {fault}."));
        }
        if self.hints > 0 {
            let picks = counted(self.hints as u64, "pick", "picks");
            lines.push(format!("Hints were used for {picks}."));
        }
        lines
    }
}

/// A pick beside the number that it was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// What the player saw.
    pub clue: Clue,
    /// What the player didn't.
    pub hidden: Number,
}

impl Turn {
    /// The headings of the history's columns.
    pub const HEADINGS: [&str; 6] = ["Level", "Range", "Hidden", "Pick", "Off by", "Answer"];

    /// Its row of the history.
    pub fn cells(self) -> [String; 6] {
        let Clue { level, pick, answer } = self.clue;
        [
            level.number().to_string(),
            grouped(level.range()),
            self.hidden.to_string(),
            pick.to_string(),
            grouped(self.distance()),
            answer.to_string(),
        ]
    }

    /// How far the pick was from the hidden number.
    pub fn distance(self) -> u32 {
        self.clue.pick.get().abs_diff(self.hidden.get())
    }

    /// The distance as a share of the range, from 0 when exact to 1 for any pick that loses.
    pub fn share_of_range(self) -> f64 {
        (f64::from(self.distance()) / f64::from(self.clue.level.range().max(1))).min(1.0)
    }
}
