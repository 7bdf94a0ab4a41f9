//! What there is to say about a run, beside its results.

use std::mem::{Discriminant, discriminant};

use indexmap::IndexMap;
use oddsmith_dice::Stop;
use oddsmith_dice::choice::Choice;
use oddsmith_dice::play::Standing;
use oddsmith_dice::text::{Percent, grouped};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Diagnostic, Dialect, Explanation, Misreading, Result, Source, Span};
use crate::limits::{HARMLESS_CUT, MOST_LOOP_CUT};

/// The topic of the note that explosions end where going further is all but impossible.
pub(crate) const NEGLIGIBLE_CUT: &str = "negligible cut";

/// The most calls whose choices are listed.
const MOST_CALLS_LISTED: usize = 2000;
/// Solutions are kept for their choices until they have so many states.
const MOST_STATES_KEPT: usize = 2_000_000;

/// The choices of one call.
#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    /// Tells it from others.
    pub(crate) call: u64,
    /// The size of the solution that their guides keep, in states.
    pub(crate) memory: usize,
    pub(crate) choices: Vec<Choice>,
}

/// Remarks, each made once, and how each call was solved.
#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    /// Each with the size of what it reports.
    remarks: IndexMap<(Span, &'static str), (f64, Diagnostic), FxBuildHasher>,
    /// For each call in the source and each method that it took, its largest case.
    explanations: IndexMap<(Span, Discriminant<Explanation>), Explanation, FxBuildHasher>,
    /// The first call that met the function depth, and that depth.
    too_deep: Option<(Span, u32)>,
    /// The loop that was last found to have no last round.
    unending: Option<Span>,
    /// The play that was found, by call. One more is kept than is listed, to tell that there are more.
    choices: IndexMap<u64, Listing, FxBuildHasher>,
    kept: usize,
    /// For the number of each function that has been played, its call with the largest gap.
    standings: FxHashMap<usize, Standing>,
    /// What has ended a search for an equilibrium, and ends the program once that play has been shown.
    pub(crate) stop: Option<Stop>,
}

impl Diagnostics {
    /// Makes a remark about `span`, unless one on this `topic` has been made there.
    pub(crate) fn remark(
        &mut self,
        span: Span,
        topic: &'static str,
        remark: impl FnOnce() -> Diagnostic,
    ) {
        self.remark_on_largest((span, topic), 0.0, remark);
    }

    /// The same, but it takes the place of one that reported a smaller `size`.
    pub(crate) fn remark_on_largest(
        &mut self,
        key @ (span, topic): (Span, &'static str),
        size: f64,
        remark: impl FnOnce() -> Diagnostic,
    ) {
        if self.remarks.get(&key).is_none_or(|(known, _)| size > *known) {
            let mut remark = remark().at(span);
            remark.0.topic = topic;
            self.remarks.insert(key, (size, remark));
        }
    }

    /// Whether it has anything to say but how calls were solved.
    pub(crate) fn has_news(&self) -> bool {
        !self.remarks.is_empty()
            || !self.choices.is_empty()
            || !self.standings.is_empty()
            || self.too_deep.is_some()
            || self.unending.is_some()
    }

    pub(crate) fn retract(&mut self, topic: &str) {
        self.remarks.retain(|(_, other), _| *other != topic);
    }

    pub(crate) fn too_deep(&self) -> Option<(Span, u32)> {
        self.too_deep
    }

    pub(crate) fn cut_short(&mut self, call: Span, depth: u32) {
        self.too_deep.get_or_insert((call, depth));
    }

    /// Says that the function depth cut short this `share` of the runs of an output, or of a roll.
    /// That is a misreading, for a `dialect` to judge, unless the program has chosen the depth.
    pub(crate) fn report_depth(
        &mut self,
        share: Option<f64>,
        output: Span,
        dialect: Option<Dialect>,
    ) -> Result<()> {
        let (call, depth) = match self.too_deep {
            Some((call, depth)) => (call, format!(" of {depth}")),
            None => (output, String::new()),
        };
        let runs = match share {
            None => "this roll was".to_owned(),
            Some(1.0..) => "every run was".to_owned(),
            Some(share @ ..1e-4) => format!("runs with a chance of up to {share:.1e} were"),
            Some(share) => format!("up to {:#} of the runs were", Percent(share, 2)),
        };
        let message = format!("{runs} cut short at the maximum function depth{depth}");
        let help = "`while CONDITION { … }` repeats for as long as it takes, and has no depth;\n\
                    or choose where to stop, with `set \"maximum function depth\" to 100`";
        let remark = match (share, dialect) {
            (Some(..HARMLESS_CUT), _) => Diagnostic::note(message).at(call),
            (_, None) => Diagnostic::warning(message).at(call).with_help(help),
            (_, Some(dialect)) => dialect.judge(Misreading::new(message).at(call).advise(help))?,
        };
        self.remark_on_largest((Span::default(), "depth"), share.unwrap_or(1.0), || remark);
        Ok(())
    }

    pub(crate) fn cut_loop(&mut self, condition: Span) {
        self.unending = Some(condition);
    }

    /// Says that this `share` of the runs of an output were still in a loop when it was left.
    pub(crate) fn report_loops(&mut self, share: f64, output: Span) {
        let (span, is_tolerable) = (self.unending.unwrap_or(output), share < MOST_LOOP_CUT);
        self.remark(span, if is_tolerable { "unending" } else { "unended" }, || match is_tolerable {
            true => Diagnostic::note(
                "this loop has no last round, so it was followed until under 1e-15 of the runs were left",
            )
            .with_help("those are left out, and what depends on the loop has no fractions"),
            false => Diagnostic::warning(format!(
                "this loop has no last round, and up to {:#} of the runs that count were left out",
                Percent(share, 2)
            ))
            .with_help("they are too rare to follow further; make `given` ask for less"),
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

    pub(crate) fn explain(&mut self, call: Span, explanation: Explanation) {
        let largest = self.explanations.entry((call, discriminant(&explanation)));
        let largest = largest.or_insert_with(|| explanation.clone());
        if explanation.rolls() >= largest.rolls() {
            *largest = explanation;
        }
    }

    pub(crate) fn standing(&self, function: usize) -> Option<&Standing> {
        self.standings.get(&function)
    }

    /// Takes note of a call of the `function` with this number.
    pub(crate) fn played(&mut self, function: usize, standing: &Standing) {
        if self.standing(function).is_none_or(|known| standing.gap > known.gap) {
            self.standings.insert(function, standing.clone());
        }
    }

    pub(crate) fn has_room_for_choices(&self) -> bool {
        self.choices.len() <= MOST_CALLS_LISTED
    }

    /// Takes the choices of one call. Once the solutions that are kept are large, it keeps no more.
    pub(crate) fn list_choices(&mut self, listing: &Listing) {
        if listing.choices.is_empty() || !self.has_room_for_choices() {
            return;
        }
        self.choices.entry(listing.call).or_insert_with(|| {
            let mut listing = listing.clone();
            if self.kept > MOST_STATES_KEPT {
                listing.choices.iter_mut().for_each(|choice| choice.guide = None);
            }
            self.kept += listing.memory;
            listing
        });
    }

    pub(crate) fn take_choices(&mut self) -> Vec<Choice> {
        if !self.has_room_for_choices() {
            let most = grouped(MOST_CALLS_LISTED);
            let note = format!("the choices of only the first {most} calls are listed");
            self.remarks.insert((Span::default(), "choices"), (0.0, Diagnostic::note(note)));
        }
        let listings = std::mem::take(&mut self.choices).into_values().take(MOST_CALLS_LISTED);
        listings.flat_map(|listing| listing.choices).collect()
    }

    /// Takes in the diagnostics of later work.
    pub(crate) fn append(&mut self, later: Self) {
        self.too_deep = self.too_deep.or(later.too_deep);
        self.unending = later.unending.or(self.unending);
        self.stop = self.stop.or(later.stop);
        later.standings.iter().for_each(|(function, standing)| self.played(*function, standing));
        later.choices.values().for_each(|listing| self.list_choices(listing));
        for (key, (size, remark)) in later.remarks {
            self.remark_on_largest(key, size, || remark);
        }
        later
            .explanations
            .into_iter()
            .for_each(|((call, _), explanation)| self.explain(call, explanation));
    }

    /// The remarks as they were made, and the explanations in the order of the source.
    pub(crate) fn finish(mut self, source: &Source) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        self.explanations.sort_by_key(|(call, _), _| (call.start, call.end));
        let explain = |((call, _), explanation): ((Span, _), Explanation)| {
            Diagnostic::note(explanation.describe(source)).at(call)
        };
        let remarks = self.remarks.into_values().map(|(_, remark)| remark);
        (remarks.collect(), self.explanations.into_iter().map(explain).collect())
    }
}
