//! What there is to say about a run, beside its results.

use std::mem::{Discriminant, discriminant};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Diagnostic, Explanation, Span};

/// The topic of the note that explosions end where going further is all but impossible.
pub(crate) const NEGLIGIBLE_CUT: &str = "negligible cut";

/// Remarks, each made once, and how each call was solved.
#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    remarks: IndexMap<(Span, &'static str), Diagnostic, FxBuildHasher>,
    /// For each call in the source and each method that it took, its largest case.
    explanations: IndexMap<(Span, Discriminant<Explanation>), Explanation, FxBuildHasher>,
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

    pub(crate) fn explain(&mut self, call: Span, explanation: Explanation) {
        let largest =
            self.explanations.entry((call, discriminant(&explanation))).or_insert(explanation);
        if explanation.rolls() >= largest.rolls() {
            *largest = explanation;
        }
    }

    /// Takes in the diagnostics of later work.
    pub(crate) fn append(&mut self, later: Self) {
        for (key, remark) in later.remarks {
            self.remarks.entry(key).or_insert(remark);
        }
        later
            .explanations
            .into_iter()
            .for_each(|((call, _), explanation)| self.explain(call, explanation));
    }

    /// The remarks as they were made, and the explanations in the order of the source.
    pub(crate) fn finish(mut self, source: &str) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        self.explanations.sort_by_key(|(call, _), _| (call.start, call.end));
        let explain = |((call, _), explanation): ((Span, _), Explanation)| {
            Diagnostic::note(explanation.describe(source)).at(call)
        };
        (self.remarks.into_values().collect(), self.explanations.into_iter().map(explain).collect())
    }
}
