//! The odds of a dice program.

mod excerpt;
mod gallery;
mod request;
mod rolls;
mod strategy;

use oddsmith_dice::Budget;
use oddsmith_lang::{Answer, Program, Source};
use oddsmith_report::{Format, Report, Style, View};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::field;
use crate::message::Verdict;
use crate::watch::Watch;
use excerpt::Excerpt;
use gallery::Gallery;
use request::{FileFormat, Layout, Method, Question};
use strategy::{Made, Strategy};

/// About how many cells of the odds' tables the usual room has.
const CELLS: usize = 1500;

/// All that the page shows of a program that has run.
#[derive(Serialize, Tsify)]
pub struct OddsScene {
    verdict: Verdict,
    /// How many outputs or rolls were finished.
    finished: usize,
    gallery: Gallery,
    excerpt: Excerpt,
    /// The play that was found.
    strategy: Strategy,
    /// The first of the rolls.
    rolls: Vec<rolls::Roll>,
    /// Whether the view is one that AnyDice exports.
    exportable: bool,
}

/// A program that has run. It can be shown in any view without running again.
#[wasm_bindgen]
pub struct Calculation {
    source: Source,
    answer: Answer,
    cards: Option<Made>,
    rolls: rolls::First,
}

#[wasm_bindgen]
impl Calculation {
    /// Runs a program. A mistake in it is part of the scene, not an error.
    #[wasm_bindgen(constructor)]
    pub fn new(question: &Ts<Question>) -> Result<Self, JsError> {
        let question = question.to_rust()?;
        let (source, mut rolls) = (question.script.source(), rolls::First::default());
        let answer = match Program::read(&source) {
            Ok(program) => run(&program, question.method, &mut rolls)?,
            Err(mistake) => {
                // An editor that is still empty has made none.
                let failure = field::given(source.program()).map(|_| mistake);
                Answer { failure, ..Answer::default() }
            }
        };
        Ok(Self { source, answer, cards: None, rolls })
    }

    /// The messages, the pictures for a place of this `width`, and the tables in so many times the usual `room`.
    pub fn scene(
        &mut self,
        layout: &Ts<Layout>,
        width: u32,
        room: usize,
    ) -> Result<Ts<OddsScene>, JsError> {
        let (layout, watch) = (layout.to_rust()?, Watch::for_showing());
        let (style, choices) = (layout.style()?, (&self.answer.choices[..], &layout.by[..]));
        let cards = Made::new(self.cards.take(), choices, room, &watch);
        let strategy = self.cards.insert(cards).strategy(width);
        let report = self.report(&style, &watch);
        let scene = OddsScene {
            verdict: Verdict::new(&self.answer, &self.source),
            finished: report.outputs.len() + self.rolls.made,
            gallery: Gallery::new(report, width),
            excerpt: Excerpt::new(report, CELLS * room),
            strategy,
            rolls: self.rolls.listed.clone(),
            exportable: style.view != View::Mean,
        };
        Ok(scene.into_ts()?)
    }

    /// The file that the command line would write.
    pub fn file(&self, layout: &Ts<Layout>, format: &Ts<FileFormat>) -> Result<String, JsError> {
        let (layout, format) = (layout.to_rust()?, format.to_rust()?);
        let (style, watch, mut file) = (layout.style()?, Watch::for_showing(), Vec::new());
        let choices = matches!(format, FileFormat::ChoicesCsv | FileFormat::ChoicesSvg)
            .then(|| strategy::going_by(&self.answer.choices, &layout.by, &watch))
            .transpose()?;
        let report = Report { choices: choices.as_deref(), ..self.report(&style, &watch) };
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
    use oddsmith_lang::Method::{Exact, Rounded, Searched, Simulated};

    let watch = &Watch::start();
    let (method, compare_with) = match method {
        Method::Rounded => (Rounded, None),
        Method::Exact => (Exact, None),
        Method::Simulated { rolls, seed, compare, search } => {
            let seed = field::seed(&seed)?;
            let searched = |playouts| Searched { rolls, seed, playouts };
            let method = field::playouts(search)?.map_or(Simulated { rolls, seed }, searched);
            (method, compare.then_some(Rounded))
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
