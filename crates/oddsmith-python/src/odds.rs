//! `oddsmith.odds`.

use clap::Args;
use oddsmith::{Inquiry, Script};
use pyo3::prelude::*;

use crate::choices::Choice;
use crate::message::Message;
use crate::options::{Grammar, Showing};
use crate::output::Output;
use crate::request::Request;
use crate::value::Fields;
use crate::watch::{InPart, watched_in_part};

#[derive(Args)]
struct Options {
    #[command(flatten)]
    script: Script,

    #[command(flatten)]
    inquiry: Inquiry,

    #[command(flatten)]
    showing: Showing,
}

static OPTIONS: Grammar<Options> = Grammar::new();

#[derive(IntoPyObject)]
pub(crate) struct Answer {
    outputs: Vec<Output>,
    choices: Vec<Choice>,
    /// Whether those were asked for.
    has_choices: bool,
    seed: Option<u64>,
    /// Whatever ended the work early comes last.
    messages: Vec<Message>,
    explanations: Vec<Message>,
}

#[pyfunction]
pub(crate) fn odds(py: Python, request: Request) -> InPart<Answer> {
    let Options { script, inquiry, showing } = OPTIONS.parse(&request.arguments)?;
    inquiry.check(&showing.presentation.style(), &showing.output)?;
    showing.output.check_file()?;
    watched_in_part(py, showing.limits, |watch| {
        let (program, source) = request.read(&script, Some(&showing.output))?;
        let (seed, fields) = (inquiry.seed()?, Fields::of(&program));
        watch.advise(inquiry.advice(&program));
        let answer = inquiry.answer(&program, seed, watch)?;

        let (mut messages, note) =
            (Message::each(&answer.remarks, &source), inquiry.note(&program, &answer));
        messages.extend(match &answer.failure {
            Some(fault) => Some(Message::at(fault, &source).advising(note)),
            None => note.map(|it| Message::plain("note", it)),
        });
        let explained = if inquiry.explain { &answer.explanations[..] } else { &[] };
        let mut exact = answer.exact.into_iter();
        Ok(Answer {
            explanations: Message::each(explained, &source),
            outputs: answer
                .outputs
                .into_iter()
                .map(|it| Output::new(it, exact.next(), &fields))
                .collect(),
            choices: answer.choices.into_iter().map(|it| Choice::new(it, &fields)).collect(),
            has_choices: inquiry.lists_choices(),
            seed,
            messages,
        })
    })
}
