//! What there is to say about a run, beside its results.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use oddsmith_dice::text::grouped;

use crate::Diagnostic;
use crate::diagnostic::Span;

/// The topic of the note that explosions end where going further is all but impossible.
pub(crate) const NEGLIGIBLE_CUT: &str = "negligible cut";

/// Remarks, each made once, and how each call was solved.
#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    remarks: IndexMap<(Span, &'static str), Diagnostic, FxBuildHasher>,
    /// For each call in the source and each method that it took, its largest case.
    solutions: IndexMap<(Span, std::mem::Discriminant<Explanation>), Explanation, FxBuildHasher>,
}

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
    fn rolls(self) -> f64 {
        match self {
            Self::Planned { rolls, .. } | Self::Enumerated { rolls, .. } => rolls,
            _ => 0.0,
        }
    }

    fn describe(self, source: &str) -> String {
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

impl Diagnostics {
    /// Makes a remark about `span`, unless one on this `topic` has been made there.
    pub(crate) fn remark(
        &mut self,
        span: Span,
        topic: &'static str,
        remark: impl FnOnce() -> Diagnostic,
    ) {
        self.remarks.entry((span, topic)).or_insert_with(|| remark().at(span));
    }

    pub(crate) fn retract(&mut self, topic: &str) {
        self.remarks.retain(|(_, other), _| *other != topic);
    }

    pub(crate) fn cut_short(&mut self, call: Span, depth: u32) {
        self.remark(Span::default(), "depth", || {
            Diagnostic::warning(format!(
                "results were cut short at the maximum function depth of {depth}"
            ))
            .at(call)
            .with_help(format!(
                r#"to go deeper: set "maximum function depth" to {}"#,
                u64::from(depth) * 2
            ))
        });
    }

    pub(crate) fn no_result(&mut self, function: Span, consequence: impl FnOnce() -> String) {
        self.remark(function, "result", || {
            Diagnostic::warning(format!(
                "this function ended without a result, so {}",
                consequence()
            ))
            .with_help("end it with `result: 0`, or with `result: d{}` if that is meant")
        });
    }

    pub(crate) fn explain(&mut self, call: Span, solution: Explanation) {
        let largest =
            self.solutions.entry((call, std::mem::discriminant(&solution))).or_insert(solution);
        if solution.rolls() > largest.rolls() {
            *largest = solution;
        }
    }

    /// Takes in the diagnostics of later work.
    pub(crate) fn append(&mut self, later: Self) {
        for (key, remark) in later.remarks {
            self.remarks.entry(key).or_insert(remark);
        }
        later.solutions.into_iter().for_each(|((call, _), solution)| self.explain(call, solution));
    }

    /// The remarks as they were made, and the explanations in the order of the source.
    pub(crate) fn finish(mut self, source: &str) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        self.solutions.sort_by_key(|(call, _), _| (call.start, call.end));
        let explain = |((call, _), solution): ((Span, _), Explanation)| {
            Diagnostic::note(solution.describe(source)).at(call)
        };
        (self.remarks.into_values().collect(), self.solutions.into_iter().map(explain).collect())
    }
}
