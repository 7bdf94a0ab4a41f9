//! How a call was solved, as `--explain` tells it.

use oddsmith_dice::text::grouped;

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
            Self::Unfinished => "was stopped while it tried dynamic programming".to_owned(),
            Self::Planned { rolls, states, passes } => format!(
                "solved by dynamic programming: {} states in place of {} rolls{}",
                grouped(states),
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
