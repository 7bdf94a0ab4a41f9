//! How a call was solved, as `--explain` tells it.

use oddsmith_dice::text::{counted, grouped};

use super::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Explanation {
    Builtin,
    OneRun,
    Planned {
        rolls: f64,
        states: u64,
        passes: u32,
    },
    Enumerated {
        rolls: f64,
        because: Obstacle,
    },
    /// It had no plan, and too many rolls to count.
    Abandoned(Obstacle),
    /// The search for a plan was stopped.
    Unfinished,
    Simulated,
    /// A `roll` or `draw` that so many runs took in every way, and the most ways.
    Branched {
        runs: u64,
        ways: u64,
    },
    Chain {
        situations: u64,
        has_cycles: bool,
    },
    /// A loop with no last round.
    Unending {
        situations: u64,
        rounds: u64,
    },
    /// A function that rolls.
    Followed,
    /// A top level that rolls.
    Trials,
}

/// Why a call had no plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    FewRolls,
    /// Its one die is a number, so each outcome is a state of its own.
    NothingToMerge,
    TooLarge,
    ReadsEarlierRun(Span),
    NeedsWholeRoll(Span),
    TooManyStates(Span),
}

impl Explanation {
    pub(super) fn rolls(self) -> f64 {
        match self {
            Self::Planned { rolls, .. } | Self::Enumerated { rolls, .. } => rolls,
            Self::Branched { runs, ways } => runs as f64 * ways as f64,
            Self::Chain { situations, .. } | Self::Unending { situations, .. } => situations as f64,
            _ => 0.0,
        }
    }

    pub(super) fn describe(self, source: &str) -> String {
        match self {
            Self::Builtin => {
                "built in: worked out from the dice, without going through their rolls".to_owned()
            }
            Self::OneRun => "ran once, as no parameter expands over dice".to_owned(),
            Self::Simulated => {
                "simulated: its dice are rolled and it runs once for each trial".to_owned()
            }
            Self::Trials => "simulated: from here the program runs once for each trial".to_owned(),
            Self::Followed => "followed every run, and merged those that came to agree".to_owned(),
            Self::Branched { runs, ways } => {
                format!(
                    "{} went on in each of {}",
                    counted(runs, "run", "runs"),
                    counted(ways, "way", "ways")
                )
            }
            Self::Chain { situations, has_cycles } => format!(
                "solved as a Markov chain of {}, {}",
                counted(situations, "situation", "situations"),
                if has_cycles { "with cycles" } else { "without cycles" }
            ),
            Self::Unending { situations, rounds } => format!(
                "has no last round: {} were followed, over {}",
                counted(rounds, "round", "rounds"),
                counted(situations, "situation", "situations")
            ),
            Self::Unfinished => "was stopped while it tried dynamic programming".to_owned(),
            Self::Planned { rolls, states, passes } => format!(
                "solved by dynamic programming: {} in place of {} rolls{}",
                counted(states, "state", "states"),
                roughly(rolls),
                if passes > 1 { format!(", in {passes} passes") } else { String::new() }
            ),
            Self::Enumerated { rolls, because } => {
                format!("enumerated {} rolls, because {}", roughly(rolls), because.describe(source))
            }
            Self::Abandoned(because) => {
                format!("has far too many rolls to enumerate, and {}", because.describe(source))
            }
        }
    }
}

impl Obstacle {
    fn describe(self, source: &str) -> String {
        let line = |span: Span| {
            let number = source[..span.start as usize].matches('\n').count() + 1;
            format!("`{}` on line {number}", span.quote(source))
        };
        match self {
            Self::FewRolls => "with so few that is quickest".to_owned(),
            Self::NothingToMerge => "each outcome of its one die needs a run".to_owned(),
            Self::TooLarge => "the function is too large to analyse".to_owned(),
            Self::ReadsEarlierRun(span) => {
                format!("{} may read what an earlier run left", line(span))
            }
            Self::NeedsWholeRoll(span) => format!("{} needs the whole roll at once", line(span)),
            Self::TooManyStates(span) => format!("at {} too much has to be remembered", line(span)),
        }
    }
}

fn roughly(count: f64) -> String {
    if count < 1e13 { grouped(count.round()) } else { format!("{count:.2e}") }
}
