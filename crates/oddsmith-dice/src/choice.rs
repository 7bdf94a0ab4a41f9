//! The play that was found for one `choose`.

use std::fmt;

use crate::Outcome;

/// One `choose`, in one call of its function.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// The call, with its arguments.
    pub call: String,
    /// The statement.
    pub statement: String,
    /// The line that it is on.
    pub line: usize,
    /// Whose it is, in a game with `players`. The means are then their own.
    pub player: Option<String>,
    /// The variables that matter there, and that its player knows.
    pub variables: Vec<String>,
    /// The situations that the best play meets, likeliest first.
    pub situations: Vec<Advice>,
    /// Whether it meets any others.
    pub has_more: bool,
    /// Whether a game can meet one situation more than once.
    pub may_recur: bool,
}

/// What to do in one situation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Advice {
    /// One for each variable.
    pub values: Vec<Held>,
    /// In a game with secrets, a past that leads here: each thing that the player saw or did, with its
    /// variable or its text unless it speaks for itself.
    pub seen: Vec<(Option<String>, Held)>,
    /// Whether other pasts come to the same.
    pub has_other_pasts: bool,
    /// In an equilibrium, the chance of each option that is taken, likeliest first.
    pub mix: Vec<(Held, f64)>,
    /// How often a game gets there, on average.
    pub visits: f64,
    /// The best option, with the mean result of the games that take it. If this is the choice's only
    /// situation, or the one that opens the game, the other options follow from better to worse.
    /// One that may never end the game has no mean. Of a mix it has the likeliest, with the mean of all.
    pub options: Vec<(Held, Option<f64>)>,
}

/// What a variable holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Held {
    /// A number, a name or a record.
    One(Outcome),
    /// Several of those.
    Sequence(Vec<Outcome>),
    /// Dice, or a value that stands for others too.
    Words(String),
}

/// A sequence is written as a program would, with its longer ranges as such.
impl fmt::Display for Held {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const SHORTEST_RANGE: usize = 4;
        let members = match self {
            Self::One(outcome) => return outcome.fmt(f),
            Self::Words(words) => return f.write_str(words),
            Self::Sequence(members) => members,
        };
        let follows = |a: &Outcome, b: &Outcome| {
            a.number().and_then(|a| a.checked_add(1)).is_some_and(|it| b.number() == Some(it))
        };
        let written = members.chunk_by(follows).flat_map(|run| match run {
            [first, .., last] if run.len() >= SHORTEST_RANGE => vec![format!("{first}..{last}")],
            _ => run.iter().map(|member| format!("{member:#}")).collect(),
        });
        write!(f, "{{{}}}", Vec::from_iter(written).join(", "))
    }
}
