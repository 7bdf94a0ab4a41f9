//! One game as its player is told it, before any wording.

use crate::choice::Held;
use crate::{Outcome, Rational};

/// Something that happens at the table.
#[derive(Clone, Debug, PartialEq)]
pub struct Happening {
    /// The line of its statement.
    pub line: usize,
    /// What sort of thing it is.
    pub kind: Kind,
    /// Its variable, or else its text.
    pub name: String,
    /// What came of it.
    pub value: Held,
    /// Those who alone are shown it or have chosen it, if it isn't for everybody.
    pub audience: Vec<Seat>,
    /// Whether none of the people who play has seen it.
    pub is_secret: bool,
}

impl Happening {
    /// Whether the person in this `seat` has seen it.
    pub fn is_seen_by(&self, seat: &Seat) -> bool {
        !self.is_secret && (self.audience.is_empty() || self.audience.contains(seat))
    }

    /// Whose it is, if it is a person's choice.
    pub fn person(&self) -> Option<&Seat> {
        self.kind.chooser().filter(|seat| seat.is_person)
    }
}

/// What can happen.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// With the faces of its dice, where those say more and give no secret away.
    Roll(Vec<Outcome>),
    /// Cards from a deck.
    Draw,
    /// Someone takes an option.
    Choice(Seat),
    /// Something is shown.
    Show,
    /// A variable is assigned. Only someone who watches is told.
    Change,
}

impl Kind {
    /// What scripts know it by.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Roll(_) => "roll",
            Self::Draw => "draw",
            Self::Choice(_) => "choice",
            Self::Show => "show",
            Self::Change => "change",
        }
    }

    /// Whose it is, if it is a choice.
    pub fn chooser(&self) -> Option<&Seat> {
        if let Self::Choice(seat) = self { Some(seat) } else { None }
    }
}

/// One of the players.
#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    /// Without `players`, it is `first` or `second`.
    pub name: String,
    /// Whether that name is the program's.
    pub is_named: bool,
    /// Whether a person plays it, and not the computer.
    pub is_person: bool,
}

/// A choice that waits for a person.
#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    /// The line of its statement.
    pub line: usize,
    /// The variable that it is for.
    pub name: String,
    /// Whose it is.
    pub seat: Seat,
    /// The variables that matter there, and that they can work out.
    pub variables: Vec<(String, Held)>,
    /// What they may take.
    pub options: Vec<Held>,
}

/// What each option of a choice is worth, on what its player knows.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// From the best to the worst.
    pub ratings: Vec<Rating>,
    /// Whether the means are of the whole result. If some of that is scored in secret, only their
    /// differences are known.
    pub is_absolute: bool,
    /// The playouts of the search, if it is an estimate.
    pub playouts: Option<u64>,
}

/// One option of a [`Hint`].
#[derive(Clone, Debug, PartialEq)]
pub struct Rating {
    /// Its place among the options of the prompt.
    pub option: usize,
    /// The mean result with it, which is the player's own where there are `players`. It has none if the
    /// game may then never end, or if a search didn't try it.
    pub mean: Option<f64>,
    /// How far from that the truth may be, for a search: two standard errors.
    pub margin: f64,
    /// How often an equilibrium takes it.
    pub chance: Option<f64>,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    /// The output's label, if the program gave it one.
    pub label: Option<String>,
    /// The empty die has none.
    pub result: Option<Outcome>,
    /// What that is worth to each player, if it is the very result of a game with `players`.
    pub gains: Vec<(Seat, Rational)>,
}

/// How well the people played.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    /// The worst first.
    pub mistakes: Vec<Mistake>,
    /// How many of their choices were looked at, and how many lie beyond what was worked out.
    pub choices: [usize; 2],
    /// If it was one game with one person: their mean under the best play, and whether it has `players`.
    pub par: Option<(f64, bool)>,
    /// The playouts of the search, if it is an estimate.
    pub playouts: Option<u64>,
}

/// An option that wasn't the best.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// Which of the people's choices it was, from 1.
    pub number: usize,
    /// What they were asked.
    pub prompt: Prompt,
    /// The option that they took, and the best.
    pub options: [usize; 2],
    /// How much of their mean it gave away, unless the game might then never have ended.
    pub loss: Option<f64>,
    /// See [`Rating::margin`].
    pub margin: f64,
}
