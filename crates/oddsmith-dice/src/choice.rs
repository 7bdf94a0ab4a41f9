//! The play that was found for one `choose`.

use std::fmt;
use std::sync::Arc;

use crate::{Budget, Outcome, Stop};

/// One `choose`, in one call of its function.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The call, with its arguments.
    pub call: String,
    /// The same with its parameters' names in their place.
    pub function: String,
    /// The call's inputs as they were given, but for any that are among its variables.
    pub arguments: Vec<(String, Held)>,
    /// The statement.
    pub statement: String,
    /// The line that it is on.
    pub line: usize,
    /// Tells it from the same statement in another call of its step.
    pub address: u32,
    /// Whose it is, in a game with `players`. The means are then their own.
    pub player: Option<String>,
    /// The variables that matter there, and that its player knows.
    pub variables: Vec<String>,
    /// The likeliest situations under the best play, likeliest first. That may never get here.
    pub situations: Vec<Advice>,
    /// Whether it meets any others.
    pub has_more: bool,
    /// Whether a game can meet one situation more than once.
    pub may_recur: bool,
    /// Whether its game has no last situation, so that only those are known which play is likely to reach.
    pub is_truncated: bool,
    /// All the situations that any play can reach, unless there was no room to keep the solution.
    pub guide: Option<Arc<dyn Guide>>,
    /// If it goes by only some of the variables that matter. Its situations are then all that there are.
    pub simplified: Option<Simplified>,
}

impl Choice {
    /// Whether [each situation](Self::each_situation) is all that there are.
    pub fn is_complete(&self) -> bool {
        self.guide.is_some() || self.simplified.is_some()
    }

    /// Hands over each situation that it has, the likeliest first, until it is stopped or `take` fails.
    pub fn each_situation<E>(
        &self,
        budget: &dyn Budget,
        mut take: impl FnMut(&Advice) -> Result<(), E>,
    ) -> Result<Result<(), E>, Stop> {
        let mut taken = self.situations.iter().try_for_each(&mut take);
        let Some(guide) = self.guide.as_ref().filter(|_| taken.is_ok()) else { return Ok(taken) };
        let ended = guide.others(budget, &mut |advice| {
            taken = take(&advice);
            if taken.is_ok() { Ok(()) } else { Err(Stop::Cancelled) }
        });
        if taken.is_ok() { ended.map(Ok) } else { Ok(taken) }
    }

    /// Whether some of its `advice` has every option.
    pub fn is_in_full(&self, advice: &Advice) -> bool {
        let is_only =
            self.simplified.is_none() && self.situations.len() == 1 && advice.visits > 0.0;
        advice.mix.is_empty() && (advice.options.len() > 1 || is_only)
    }
}

/// What comes of going by only some variables.
#[derive(Clone, Copy, Debug)]
pub struct Simplified {
    /// How much mean that loses in the worst of its calls, unless the game may then never end.
    pub loss: Option<f64>,
    /// How many calls it stands for.
    pub calls: usize,
    /// Whether some option can't be taken in all the situations that it stands for.
    pub has_gaps: bool,
}

/// A solution that is kept, so that its situations are made only as they are wanted.
pub trait Guide: fmt::Debug + Send + Sync {
    /// Roughly how many situations it takes going through.
    fn size(&self) -> u64;

    /// Hands over each situation that isn't among the [likeliest](Choice::situations).
    fn others(&self, budget: &dyn Budget, take: TakeAdvice) -> Result<(), Stop>;

    /// Hands over every situation, with its [losses](Advice::losses).
    fn survey<'a>(&'a self, budget: &'a dyn Budget, take: TakeAdvice) -> Result<Trial<'a>, Stop>;
}

/// See [`Guide`].
pub type TakeAdvice<'a> = &'a mut dyn FnMut(Advice) -> Result<(), Stop>;

/// Takes for each situation of a [survey](Guide::survey) the place of an option among its losses, or none for
/// the best. Gives how often a game then meets each, unless it may never end.
pub type Trial<'a> = Box<dyn Fn(&[Option<u32>]) -> Result<Option<Vec<f64>>, Stop> + 'a>;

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
    /// How often a game gets there under the best play, on average.
    pub visits: f64,
    /// The best option, with the mean result of the games that take it. If this is the choice's only
    /// situation, or the one that opens the game, the other options follow from better to worse. Of a mix
    /// it has the likeliest, with the mean of all.
    ///
    /// An option that may never end the game has no mean. Nor has any where the best play doesn't get,
    /// if what is scored by then depends on the way there.
    pub options: Vec<(Held, Option<f64>)>,
    /// In a survey: each option in the program's order, and how much worse it is than the best.
    pub losses: Vec<(Held, f64)>,
    /// In a [simplified](Choice::simplified) choice: whether it stands for situations with better options.
    pub is_compromise: bool,
}

/// What a variable holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Held {
    /// A number, a name or a record.
    One(Outcome),
    /// A number that stands for all beyond it too.
    Bound(i64, Beyond),
    /// Several outcomes.
    Sequence(Vec<Outcome>),
    /// Dice, or a sequence that stands for others too.
    Words(String),
}

/// A side of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Beyond {
    /// Below it.
    Less,
    /// Above it.
    More,
}

impl Held {
    /// The one value that it is or is written with.
    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::One(outcome) => Some(outcome.clone()),
            Self::Bound(number, _) => Some(Outcome::Number(*number)),
            Self::Sequence(_) | Self::Words(_) => None,
        }
    }

    /// The side on which it stands for other numbers too.
    pub fn beyond(&self) -> Option<Beyond> {
        if let Self::Bound(_, beyond) = self { Some(*beyond) } else { None }
    }

    /// What it is put in order by. Shorter sequences come first.
    pub fn rank(&self) -> impl Ord {
        match self {
            Self::Sequence(members) => (members.len() + 1, None, &members[..], ""),
            Self::Words(words) => (usize::MAX, None, &[][..], words.as_str()),
            _ => (0, self.outcome(), &[][..], ""),
        }
    }
}

impl fmt::Display for Beyond {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Less { "or less" } else { "or more" })
    }
}

/// A sequence is written as a program would: with its longer ranges as such, and a deck by its counts.
impl fmt::Display for Held {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const SHORTEST_RANGE: usize = 4;
        const SMALLEST_DECK: usize = 9;
        let members = match self {
            Self::One(outcome) => return outcome.fmt(f),
            Self::Bound(number, beyond) => return write!(f, "{number} {beyond}"),
            Self::Words(words) => return f.write_str(words),
            Self::Sequence(members) => members,
        };
        let runs =
            Vec::from_iter(members.chunk_by(|a, b| a == b && members.len() >= SMALLEST_DECK));
        let follows = |a: &&[Outcome], b: &&[Outcome]| match (a, b) {
            ([Outcome::Number(a)], [Outcome::Number(b)]) => a.checked_add(1) == Some(*b),
            _ => false,
        };
        let run = |run: &&[Outcome]| match run {
            [only] => format!("{only:#}"),
            _ => format!("{:#}:{}", run[0], run.len()),
        };
        let written = runs.chunk_by(follows).flat_map(|range| match range {
            [[first], .., [last]] if range.len() >= SHORTEST_RANGE => {
                vec![format!("{first}..{last}")]
            }
            _ => range.iter().map(run).collect(),
        });
        write!(f, "{{{}}}", Vec::from_iter(written).join(", "))
    }
}
