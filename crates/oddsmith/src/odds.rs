//! `oddsmith odds`.

use std::io::Write;

use clap::Args;
use oddsmith_report::Report;

use crate::failure::Failure;
use crate::inquiry::Inquiry;
use crate::options::Limits;
use crate::output::Output;
use crate::presentation::Presentation;
use crate::source::SourceArgs;
use crate::tell;
use crate::watch::Watch;

const MOST_EXPLANATIONS: usize = 200;

const EXAMPLES: &str = "\
Examples:
  oddsmith odds '4d6kh3'
  oddsmith odds '2d6; d12' --view at-least --transpose
  oddsmith odds 'output [highest 1 of 2d20] + 5 >= 15 named \"hit\"' --exact
  oddsmith odds 'd20 + BONUS >= DC' --set BONUS=0..5 --set DC=10,15,20 --view mean
  oddsmith odds --notation roll20 '/roll {3d6, 2d10}kh1'
  oddsmith odds --file yahtzee.dice --view summary --choices
  oddsmith odds --file fireball.dice --title Fireball --output fireball.png";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Odds {
    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    presentation: Presentation,

    #[command(flatten)]
    inquiry: Inquiry,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    limits: Limits,
}

impl Odds {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let (inquiry, style) = (&self.inquiry, &self.presentation.style());
        inquiry.check(style, &self.output)?;
        let source = self.source.read(Some(&self.output))?;
        let program = source.parse()?;
        self.output.check_destination()?;
        let (seed, watch) =
            (inquiry.seed()?, Watch::start(self.limits).advising(inquiry.advice(&program)));
        let answer = inquiry.answer(&program, seed, &watch)?;
        let report = Report {
            outputs: &answer.outputs,
            exact: &answer.exact,
            choices: inquiry.lists_choices().then_some(&answer.choices),
            style,
            budget: &watch.printing(),
        };
        let writer =
            |out: &mut dyn Write| self.output.write_report(report, self.output.look(), out);
        let status = source.deliver(&answer, &self.output, report.budget, &writer);
        if matches!(status, Err(Failure::ClosedPipe)) {
            return status;
        }
        inquiry.note(&program, &answer).inspect(|note| tell("note", note));
        if let (Some(seed), false, Ok(())) = (seed, inquiry.seed.is_given(), &status) {
            tell("note", &format!("to repeat this run, add --seed {seed}"));
        }
        if inquiry.explain {
            source.show_some(&answer.explanations, MOST_EXPLANATIONS, "explanations");
            if answer.explanations.is_empty() && answer.failure.is_none() {
                tell(
                    "note",
                    "no function was called and nothing was rolled with `roll`, so there is nothing to explain",
                );
            }
        }
        status
    }
}
