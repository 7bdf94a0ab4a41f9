//! What an output says of the play that it rests on.

use crate::{Name, Outcome, Rational};

/// The play behind an output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Play {
    /// What its players see, such as `seeing all but HOLE`.
    pub sight: String,
    /// Whether the output is the result of one game, and not something that is worked out from that.
    pub is_result: bool,
    /// What was found of that game, or else of the one that is furthest from an equilibrium.
    pub standing: Standing,
}

/// What is known of a game that has been played, apart from its odds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    /// Those whom `players` has seated.
    pub players: Vec<Name>,
    /// For two players with secrets: what they could gain together, by each changing their play alone.
    pub gap: Option<f64>,
    /// Whether the search for an equilibrium ended before that was small enough.
    pub is_unfinished: bool,
    /// If it was played by search and not solved: the playouts for each choice.
    pub search: Option<u64>,
}

/// What a `result` is worth to the one of some `players` who has this `seat`, if it says.
pub fn gain(result: &Outcome, players: &[Name], seat: usize) -> Option<Rational> {
    let is_theirs = |name: &Name| name.as_str() == players[seat].as_str();
    match (result, players.len()) {
        (Outcome::Name(name), _) if players.contains(name) => {
            Some(u8::from(is_theirs(name)).into())
        }
        (Outcome::Name(_), count) => Some(Rational::ONE / Rational::from(count)),
        // A record leaves out the fields that are 0, and with none left it is the number 0.
        (Outcome::Record(fields), _) => match fields.iter().find(|(name, _)| is_theirs(name)) {
            Some((_, share)) => share.rational(),
            None => Some(Rational::ZERO),
        },
        (Outcome::Number(0), _) => Some(Rational::ZERO),
        (number, ..=2) => number.rational().map(|it| if seat == 0 { it } else { -it }),
        _ => None,
    }
}
