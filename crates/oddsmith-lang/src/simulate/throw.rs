//! The record of a single roll: every die that was thrown, and what became of it.

use std::ops::Range;

use oddsmith_dice::Outcome;

use crate::ops::DiceOp;
use crate::outcome::Codebook;
use crate::vm::Heading;

/// The most throws of one roll that are recorded.
const MOST_THROWS: usize = 1000;

/// One output of a program, rolled once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roll {
    /// The output's label.
    pub label: String,
    /// What it came to, if that is a number.
    pub value: Option<i64>,
    /// What it came to, whatever that is. The empty die comes to nothing.
    pub outcome: Option<Outcome>,
    /// The first thousand dice, in the order in which they were thrown.
    pub throws: Vec<Throw>,
    /// How many more there were.
    pub unlisted: u64,
    /// The label, with the variables that tell it from those of other laps.
    pub caption: String,
}

/// One die, thrown once, or one card.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Throw {
    /// The kind of die, such as `d6`, or `cards`.
    pub die: String,
    /// What it showed, if that is a number, and otherwise 0.
    pub face: i64,
    /// What it showed, whatever that is.
    pub outcome: Outcome,
    /// Whether it counted.
    pub fate: Fate,
    /// Whether it earned another throw.
    pub exploded: bool,
    /// What it counted as, if `min` or `max` changed that.
    pub counts_as: Option<Outcome>,
}

/// What became of a throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It counted.
    Kept,
    /// Others were kept in its place.
    Dropped,
    /// It was thrown again.
    Rerolled,
}

impl Throw {
    /// What became of it, if it wasn't just counted: `exploded, dropped`, say.
    pub fn remark(&self) -> Option<String> {
        let remarks = [
            self.counts_as.as_ref().map(|face| format!("counts as {face}")),
            self.exploded.then(|| "exploded".to_owned()),
            (self.fate != Fate::Kept).then(|| self.fate.name().to_owned()),
        ];
        remarks.into_iter().flatten().reduce(|all, next| format!("{all}, {next}"))
    }
}

impl Fate {
    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Dropped => "dropped",
            Self::Rerolled => "rerolled",
        }
    }
}

/// Some consecutive throws.
pub(super) type Throws = Range<usize>;

#[derive(Default)]
pub(super) struct Transcript {
    throws: Vec<Throw>,
    unlisted: u64,
    /// Throws that were added to an earlier one, and so share its fate.
    attached: Vec<(Throws, usize)>,
}

impl Transcript {
    pub(super) fn len(&self) -> usize {
        self.throws.len()
    }

    pub(super) fn add(&mut self, die: &DiceOp, face: i64, codebook: &Codebook) {
        if self.throws.len() == MOST_THROWS {
            self.unlisted += 1;
            return;
        }
        let die = match die {
            DiceOp::Fair(1, high) => format!("d{high}"),
            DiceOp::Fair(low, high) => format!("d{{{low}..{high}}}"),
            DiceOp::Faces(faces) if **faces == [-1, 0, 1] => "dF".to_owned(),
            DiceOp::Faces(faces) if faces.len() <= 12 && !codebook.any_code(faces) => {
                format!("d{{{}}}", faces.iter().map(i64::to_string).collect::<Vec<_>>().join(","))
            }
            DiceOp::Hand(..) => "cards".to_owned(),
            _ => "d{…}".to_owned(),
        };
        let outcome = codebook.outcome(face);
        let face = outcome.number().unwrap_or(0);
        self.throws.push(Throw {
            die,
            face,
            outcome,
            fate: Fate::Kept,
            exploded: false,
            counts_as: None,
        });
    }

    /// Gives this fate to those of the `throws` that were still to count.
    pub(super) fn discard(&mut self, throws: Throws, fate: Fate) {
        let attached = self.attached.iter().filter(|(_, to)| throws.contains(to));
        for later in attached.map(|(later, _)| later.clone()).collect::<Vec<_>>() {
            self.discard(later, fate);
        }
        self.counting(throws).for_each(|throw| throw.fate = fate);
    }

    pub(super) fn attach(&mut self, later: Throws, to: &Throws) {
        if !later.is_empty() && !to.is_empty() {
            self.attached.push((later, to.start));
        }
    }

    pub(super) fn explode(&mut self, throws: Throws) {
        self.counting(throws).for_each(|throw| throw.exploded = true);
    }

    /// Notes a new face for the die that these `throws` made, on the last of them.
    pub(super) fn change(&mut self, throws: Throws, face: Outcome) {
        if let Some(throw) = self.counting(throws).last() {
            throw.counts_as = Some(face);
        }
    }

    fn counting(&mut self, throws: Throws) -> impl Iterator<Item = &mut Throw> {
        self.throws[throws].iter_mut().filter(|throw| throw.fate == Fate::Kept)
    }

    /// Those that lie on the table in the end, unless there are more than it lists.
    pub(super) fn faces(self) -> Vec<Outcome> {
        let lying =
            self.throws.into_iter().filter(|it| it.fate != Fate::Rerolled && self.unlisted == 0);
        lying.map(|throw| throw.outcome).collect()
    }

    pub(super) fn into_roll(self, heading: &Heading, outcome: Option<Outcome>) -> Roll {
        Roll {
            label: heading.label.clone(),
            caption: heading.origin.caption(&heading.label),
            value: outcome.as_ref().and_then(Outcome::number),
            outcome,
            throws: self.throws,
            unlisted: self.unlisted,
        }
    }
}
