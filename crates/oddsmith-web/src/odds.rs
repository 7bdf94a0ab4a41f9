//! The odds of a dice program.

mod excerpt;
mod gallery;
mod message;
mod request;
mod rolls;

use oddsmith_dice::Budget;
use oddsmith_lang::{Answer, Program, Source};
use oddsmith_report::{Format, Report, Style, View, choice_tables};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::field;
use crate::grid::Grid;
use crate::watch::Watch;
use excerpt::Excerpt;
use gallery::Gallery;
use message::Verdict;
use request::{FileFormat, Layout, Method, Question};

/// More tables of choices than this would be read by nobody.
const MOST_CHOICES: usize = 100;

/// All that the page shows of a program that has run.
#[derive(Serialize, Tsify)]
pub struct OddsScene {
    verdict: Verdict,
    /// How many outputs or rolls were finished.
    finished: usize,
    gallery: Gallery,
    excerpt: Excerpt,
    /// The play that was found.
    choices: Vec<Grid>,
    /// The first of the rolls.
    rolls: Vec<rolls::Roll>,
    /// Whether it has a `choose`, so that a simulation would be no quicker.
    chooses: bool,
    /// Whether the view is one that AnyDice exports.
    exportable: bool,
}

/// A program that has run. It can be shown in any view without running again.
#[wasm_bindgen]
pub struct Calculation {
    source: Source,
    chooses: bool,
    answer: Answer,
    rolls: rolls::First,
}

#[wasm_bindgen]
impl Calculation {
    /// Runs a program. A mistake in it is part of the scene, not an error.
    #[wasm_bindgen(constructor)]
    pub fn new(question: &Ts<Question>) -> Result<Self, JsError> {
        let question = question.to_rust()?;
        let (source, mut rolls) = (question.source(), rolls::First::default());
        let program = Program::read(&source);
        let chooses = program.as_ref().is_ok_and(Program::chooses);
        let answer = match program {
            Ok(program) => run(&program, question.method, &mut rolls)?,
            Err(mistake) => {
                // An editor that is still empty has made none.
                let failure = field::given(source.program()).map(|_| mistake);
                Answer { failure, ..Answer::default() }
            }
        };
        Ok(Self { source, chooses, answer, rolls })
    }

    /// The messages, the pictures for a place of this `width`, and about so many `cells` of the tables.
    pub fn scene(
        &self,
        layout: &Ts<Layout>,
        width: u32,
        cells: usize,
    ) -> Result<Ts<OddsScene>, JsError> {
        let (style, watch) = (layout.to_rust()?.style()?, Watch::for_showing());
        let report = self.report(&style, &watch);
        let choices = choice_tables(&self.answer.choices).take(MOST_CHOICES);
        let scene = OddsScene {
            verdict: Verdict::new(&self.answer, &self.source),
            finished: report.outputs.len() + self.rolls.made,
            gallery: Gallery::new(report, width),
            excerpt: Excerpt::new(report.tables(), cells),
            choices: choices.map(|table| Grid::whole(&table)).collect(),
            rolls: self.rolls.listed.clone(),
            chooses: self.chooses,
            exportable: style.view != View::Mean,
        };
        Ok(scene.into_ts()?)
    }

    /// The file that the command line would write.
    pub fn file(&self, layout: &Ts<Layout>, format: &Ts<FileFormat>) -> Result<String, JsError> {
        let (style, format) = (layout.to_rust()?.style()?, format.to_rust()?);
        let (watch, mut file) = (Watch::for_showing(), Vec::new());
        let choices = (format == FileFormat::ChoicesCsv).then_some(&self.answer.choices[..]);
        let report = Report { choices, ..self.report(&style, &watch) };
        match format {
            FileFormat::AnydiceCsv => report.write_anydice_csv(&mut file),
            _ => report.write(Format::from(format).into(), &mut file),
        }?;
        Ok(String::from_utf8(file)?)
    }

    fn report<'a>(&'a self, style: &'a Style, budget: &'a dyn Budget) -> Report<'a> {
        let Answer { outputs, exact, .. } = &self.answer;
        Report { outputs, exact, choices: None, style, budget }
    }
}

fn run(program: &Program, method: Method, rolls: &mut rolls::First) -> Result<Answer, JsError> {
    use oddsmith_lang::Method::{Exact, Rounded, Simulated};

    let watch = &Watch::start();
    let (method, compare_with) = match method {
        Method::Rounded => (Rounded, None),
        Method::Exact => (Exact, None),
        Method::Simulated { rolls, seed, compare } => {
            (Simulated { rolls, seed: field::seed(&seed)? }, compare.then_some(Rounded))
        }
        Method::Rolled { times, seed } => {
            return Ok(program.roll(times, field::seed(&seed)?, watch, &mut |roll| {
                rolls.take(&roll);
                Ok(())
            }));
        }
    };
    Ok(program.odds(oddsmith_lang::Question { method, compare_with, lists_choices: true }, watch))
}
