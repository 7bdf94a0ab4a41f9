//! How a call was solved, as `--explain` tells it.

use std::cmp::Reverse;

use oddsmith_dice::text::{counted, grouped};

use super::{Source, Span};

#[derive(Clone, Debug)]
pub(crate) enum Explanation {
    Builtin,
    OneRun,
    Planned {
        rolls: f64,
        states: u64,
        passes: u32,
        has_scans: bool,
        is_inwards: bool,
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
        census: Census,
        has_cycles: bool,
    },
    /// A loop with no last round.
    Unending {
        census: Census,
        rounds: u64,
    },
    /// A function that chooses. Its situations share so many rolls and choices.
    Game {
        census: Census,
        shared: u64,
        has_cycles: bool,
    },
    /// The same with secrets, for one player who can come to so many beliefs.
    Beliefs {
        census: Census,
        beliefs: u64,
    },
    /// The same for two players, in so many parts.
    Equilibrium {
        census: Census,
        parts: u64,
    },
    /// A recursion of so many different calls.
    TailCalls {
        calls: u64,
    },
    /// A function that rolls.
    Followed,
    /// A top level that rolls.
    Trials,
}

/// How many situations there were, and the variables that made them many, with how many values.
#[derive(Clone, Debug)]
pub(crate) struct Census {
    pub(crate) situations: u64,
    pub(crate) causes: Vec<(String, u64)>,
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
    pub(super) fn rolls(&self) -> f64 {
        match *self {
            Self::Planned { rolls, .. } | Self::Enumerated { rolls, .. } => rolls,
            Self::Branched { runs, ways } => runs as f64 * ways as f64,
            Self::Chain { ref census, .. }
            | Self::Unending { ref census, .. }
            | Self::Beliefs { ref census, .. }
            | Self::Equilibrium { ref census, .. }
            | Self::Game { ref census, .. } => census.situations as f64,
            _ => 0.0,
        }
    }

    pub(super) fn describe(self, source: &Source) -> String {
        match self {
            Self::Builtin => {
                "built in: worked out from the dice, without going through their rolls".to_owned()
            }
            Self::OneRun => "ran once, as no parameter expands over dice".to_owned(),
            Self::Simulated => {
                "simulated: its dice are rolled and it runs once for each trial".to_owned()
            }
            Self::Trials => "simulated: from here the program runs once for each trial".to_owned(),
            Self::TailCalls { calls } => {
                format!(
                    "passed each run's chance on from call to call, through {}",
                    counted(calls, "call", "different calls")
                )
            }
            Self::Followed => "followed every run, and merged those that came to agree".to_owned(),
            Self::Branched { runs, ways } => {
                format!(
                    "{} went on in each of {}",
                    counted(runs, "run", "runs"),
                    counted(ways, "way", "ways")
                )
            }
            Self::Chain { census, has_cycles } => {
                census.describe("solved as a Markov chain of", cycles(has_cycles))
            }
            Self::Unending { census, rounds } => {
                let rounds = counted(rounds, "round", "rounds");
                census.describe(&format!("has no last round: {rounds} were followed, over"), "")
            }
            Self::Game { census, shared: 0, has_cycles } => {
                census.describe("found the best play in", cycles(has_cycles))
            }
            Self::Game { census, shared, has_cycles } => {
                let shared =
                    format!("{}, and {} within their turns", cycles(has_cycles), grouped(shared));
                census.describe("found the best play in", &shared)
            }
            Self::Beliefs { census, beliefs } => {
                let beliefs = counted(beliefs, "belief", "beliefs");
                census.describe(&format!("found the best play for {beliefs} about"), "")
            }
            Self::Equilibrium { census, parts } => {
                let parts = counted(parts, "part", "parts");
                census.describe(&format!("found an equilibrium for {parts} of"), "")
            }
            Self::Unfinished => "was stopped while it tried dynamic programming".to_owned(),
            Self::Planned { rolls, states, passes, has_scans, is_inwards } => format!(
                "solved by dynamic programming: {} in place of {} rolls{}{}{}",
                counted(states, "state", "states"),
                roughly(rolls),
                if has_scans { ", with its loops side by side" } else { "" },
                if is_inwards { ", from both ends inwards" } else { "" },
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

fn cycles(has_cycles: bool) -> &'static str {
    if has_cycles { ", with cycles" } else { ", without cycles" }
}

impl Census {
    /// Keeps the largest few of its causes and some `more`.
    pub(crate) fn add(&mut self, more: impl IntoIterator<Item = (String, u64)>) {
        const MOST_NAMED: usize = 4;
        self.causes.extend(more);
        self.causes.sort_by_key(|(_, count)| Reverse(*count));
        self.causes.truncate(MOST_NAMED);
    }

    pub(super) fn describe(&self, before: &str, after: &str) -> String {
        let mut text =
            format!("{before} {}{after}", counted(self.situations, "situation", "situations"));
        for (index, (name, values)) in self.causes.iter().enumerate() {
            text += &match index {
                0 => format!("; {name} takes {} values", grouped(values)),
                _ => format!(", {name} {}", grouped(values)),
            };
        }
        text
    }
}

impl Obstacle {
    fn describe(self, source: &Source) -> String {
        let line = |span: Span| format!("`{}` on {}", span.quote(source), source.place(span));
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
