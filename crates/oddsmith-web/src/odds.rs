//! The odds of a dice program.

mod excerpt;
mod message;
mod picture;
mod request;
mod sketch;

use oddsmith_dice::{Output, Stop};
use oddsmith_lang::{Answer, Diagnostic, Program, Severity};
use oddsmith_report::{Format, OddsOptions, choice_tables, render_outputs};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::grid::Grid;
use crate::watch::Watch;
use excerpt::Excerpt;
use message::Message;
use picture::Picture;
use request::{FileFormat, Layout, Question};
use sketch::Sketch;

/// More remarks, explanations or choices than this would be read by nobody.
const MOST_MESSAGES: usize = 100;

/// All that the page shows of a program that has run.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct OddsScene {
    /// How many outputs were finished.
    outputs: usize,
    failure: Option<Message>,
    /// Whether it failed for its size, so that a simulation may do better.
    too_large: bool,
    remarks: Vec<Message>,
    explanations: Vec<Message>,
    /// The pictures of names and records.
    sketches: Vec<Sketch>,
    /// The chart of all that is numbers, if anything is.
    picture: Option<Picture>,
    excerpt: Excerpt,
    /// The play that was found.
    choices: Vec<Grid>,
    /// Whether it has a `choose`, so that a simulation would be no quicker.
    chooses: bool,
}

/// A program that has run. It can be shown in any view without running again.
#[wasm_bindgen]
pub struct Calculation {
    source: String,
    chooses: bool,
    outcome: Result<Answer<Output>, Diagnostic>,
}

#[wasm_bindgen]
impl Calculation {
    /// Runs a program. A mistake in it is part of the scene, not an error.
    #[wasm_bindgen(constructor)]
    pub fn new(question: &Ts<Question>) -> Result<Self, JsError> {
        let Question { program: source, method } = question.to_rust()?;
        let method = method.try_into()?;
        let program = Program::parse(&source).map(Program::listing_choices);
        let chooses = program.as_ref().is_ok_and(Program::chooses);
        let outcome = program.map(|program| program.outputs(method, &Watch::start()));
        Ok(Self { source, chooses, outcome })
    }

    /// The chart, the messages, and about this many `cells` of the tables.
    pub fn scene(&self, layout: &Ts<Layout>, cells: usize) -> Result<Ts<OddsScene>, JsError> {
        let Layout { view, transpose } = layout.to_rust()?;
        let (failure, remarks, explanations) = match &self.outcome {
            Ok(answer) => (answer.failure.as_ref(), &answer.remarks[..], &answer.explanations[..]),
            Err(mistake) => (Some(mistake), &[][..], &[][..]),
        };
        let choices = self.outcome.as_ref().map_or(&[][..], |answer| &answer.choices);
        let message = |diagnostic| Message::new(diagnostic, &self.source);
        let scene = OddsScene {
            outputs: self.outputs().len(),
            failure: failure.map(message),
            too_large: matches!(
                failure.map(Diagnostic::severity),
                Some(Severity::Limit | Severity::Stopped(Stop::Memory))
            ),
            remarks: remarks.iter().take(MOST_MESSAGES).map(message).collect(),
            explanations: explanations.iter().take(MOST_MESSAGES).map(message).collect(),
            sketches: Sketch::all(self.outputs(), view.into(), transpose),
            picture: Picture::of(self.outputs(), view.into(), transpose),
            excerpt: Excerpt::new(self.outputs(), view.into(), transpose, cells),
            choices: choice_tables(choices)
                .take(MOST_MESSAGES)
                .map(|it| Grid::whole(&it))
                .collect(),
            chooses: self.chooses,
        };
        Ok(scene.into_ts()?)
    }

    /// The file that the command line would write.
    pub fn file(&self, layout: &Ts<Layout>, format: &Ts<FileFormat>) -> Result<String, JsError> {
        let Layout { view, transpose } = layout.to_rust()?;
        let look = Format::from(format.to_rust()?).into();
        Ok(render_outputs(self.outputs(), &OddsOptions { view: view.into(), transpose, look })?)
    }

    fn outputs(&self) -> &[Output] {
        self.outcome.as_ref().map_or(&[], |answer| &answer.outputs)
    }
}
