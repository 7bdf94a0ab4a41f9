//! Outputs that were rolled for real, with their dice.

use oddsmith_lang::{Fate, Throw};
use serde::Serialize;
use tsify::Tsify;

use crate::grid::plain;

/// Rolls are listed until they have this many dice, and each counts as a few itself.
const MOST_DICE: usize = 3000;
const DICE_PER_ROLL: usize = 10;

#[derive(Serialize, Tsify)]
pub(super) struct Roll {
    label: String,
    result: String,
    /// Its dice as they were thrown, with like ones together.
    handfuls: Vec<Handful>,
    /// How many more there were.
    unlisted: u64,
}

#[derive(Serialize, Tsify)]
struct Handful {
    die: String,
    faces: Vec<Face>,
}

#[derive(Serialize, Tsify)]
struct Face {
    shown: String,
    counts: bool,
    remark: Option<String>,
}

impl Roll {
    pub(super) fn first(rolls: &[oddsmith_lang::Roll]) -> Vec<Self> {
        let mut dice = 0;
        let fits = |roll: &&oddsmith_lang::Roll| {
            dice += DICE_PER_ROLL + roll.throws.len();
            dice <= MOST_DICE
        };
        rolls.iter().take_while(fits).map(Self::new).collect()
    }

    fn new(roll: &oddsmith_lang::Roll) -> Self {
        let face = |throw: &Throw| Face {
            shown: plain(&throw.outcome.to_string()),
            counts: throw.fate == Fate::Kept,
            remark: throw.remark(),
        };
        let handfuls = roll.throws.chunk_by(|left, right| left.die == right.die).map(|throws| {
            Handful { die: throws[0].die.clone(), faces: throws.iter().map(face).collect() }
        });
        Self {
            label: plain(&roll.caption),
            result: roll.outcome.as_ref().map_or("none".to_owned(), |it| plain(&it.to_string())),
            handfuls: handfuls.collect(),
            unlisted: roll.unlisted,
        }
    }
}
