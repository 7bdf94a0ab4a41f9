//! One game of any program.

use oddsmith_dice::story::{Happening, Kind, Prompt};
use oddsmith_lang::{Answer, Diagnostic, Position, Program, Seating, Session, Setup, Source, Turn};
use oddsmith_report::play::{self, Reply, Voice};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::field::{self, given};
use crate::grid::{Grid, plain};
use crate::message::Verdict;
use crate::script::Script;
use crate::watch::Watch;

/// The most lines of a game that are shown, and the most options that get a button each.
const MOST_LINES: usize = 2000;
const MOST_BUTTONS: usize = 100;

/// Which game to play, and how.
#[derive(Deserialize, Tsify)]
pub struct PlaySetup {
    script: Script,
    label: String,
    /// Without any, a person has the first.
    seats: Vec<String>,
    watch: bool,
    seed: String,
    search: Option<u64>,
}

/// How far a scene goes. Only the first is sure to be quick.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Look,
    /// The computer makes its moves.
    Think,
    /// The mistakes are found.
    Review,
}

/// All that the page shows of a game.
#[derive(Serialize, Tsify)]
pub struct PlayScene {
    verdict: Verdict,
    seats: Vec<String>,
    /// The last of what has happened, and how much came before.
    lines: Vec<Line>,
    earlier: usize,
    asked: Option<Asked>,
    /// The result, the secrets, and how people played.
    ending: Vec<String>,
    mistakes: Option<Grid>,
    /// What there is still to do, without a person.
    next: Option<Step>,
}

#[derive(Serialize, Tsify)]
struct Line {
    text: String,
    /// Whether it is a person's choice, and whether just a variable's change.
    own: bool,
    change: bool,
}

#[derive(Serialize, Tsify)]
struct Asked {
    question: String,
    variables: Vec<[String; 2]>,
    /// One button for each option, or else for each member of a part, unless they are too many.
    options: Vec<String>,
    members: Vec<String>,
}

/// What a line that was typed asks for.
#[derive(Serialize, Tsify)]
#[serde(tag = "kind", content = "option", rename_all = "kebab-case")]
pub enum Wish {
    Take(usize),
    Hint,
    Undo,
    Quit,
}

/// A game, which keeps its solution. Each method first brings it to where some `answers` lead: the index of
/// each option that people have taken.
#[wasm_bindgen]
pub struct Table {
    source: Source,
    voice: Voice,
    session: Result<Session, Diagnostic>,
    answers: Vec<usize>,
}

#[wasm_bindgen]
impl Table {
    /// A mistake in its program is part of the scene, not an error.
    #[wasm_bindgen(constructor)]
    pub fn new(setup: &Ts<PlaySetup>) -> Result<Self, JsError> {
        let PlaySetup { script, label, seats, watch, seed, search } = setup.to_rust()?;
        let setup = Setup {
            label: given(&label).map(str::to_owned),
            seating: Seating::new(seats, watch),
            seed: field::seed(&seed)?,
            search: field::playouts(search)?,
        };
        let (source, voice) = (script.source(), Voice { people: setup.seating.people() });
        let session = Program::read(&source).map(|program| Session::new(program, setup));
        Ok(Self { source, voice, session, answers: Vec::new() })
    }

    /// Where it stands after a `step`.
    pub fn scene(&mut self, answers: &[usize], step: &Ts<Step>) -> Result<Ts<PlayScene>, JsError> {
        let (step, voice, watch) = (step.to_rust()?, self.voice, &Watch::start());
        let Position { happenings, seats, turn, remarks } = self.reach(answers, step, watch);
        let (mut asked, mut ending, mut mistakes, mut next, mut failure) = Default::default();
        match (turn, &mut self.session) {
            (Ok(Turn::Asked(prompt)), _) => asked = Some(Asked::new(&prompt, voice)),
            (Ok(Turn::Over(end)), Ok(session)) => {
                ending = [vec![voice.ending(&end)], play::secrets(&happenings)].concat();
                match (step == Step::Review).then(|| session.review(watch)) {
                    None => next = (voice.people > 0).then_some(Step::Review),
                    Some(Err(fault)) => failure = Some(fault),
                    Some(Ok(review)) => {
                        let (lines, table) = play::review(&review);
                        ending.extend(lines);
                        mistakes = table.as_ref().map(Grid::whole);
                    }
                }
            }
            (Ok(_), _) => next = Some(Step::Think),
            (Err(fault), _) => failure = Some(fault),
        }
        let seen = Vec::from_iter(happenings.iter().filter(|it| !it.is_secret));
        let earlier = seen.len().saturating_sub(MOST_LINES);
        let lines = seen[earlier..].iter().map(|it| Line::new(it, voice)).collect();
        let verdict = Verdict::new(&Answer { failure, remarks, ..Answer::default() }, &self.source);
        let scene = PlayScene { verdict, seats, lines, earlier, asked, ending, mistakes, next };
        Ok(scene.into_ts()?)
    }

    /// Ranks the options that a person is asked.
    pub fn hint(&mut self, answers: &[usize]) -> Result<Ts<Grid>, JsError> {
        let watch = &Watch::start();
        let (prompt, session) = self.prompt(answers, watch)?;
        let refusal =
            |it: Diagnostic| JsError::new(&format!("There is no hint: {}.", it.message()));
        let hint = session.hint(watch).map_err(refusal)?;
        let hint = hint.ok_or_else(|| JsError::new(play::NO_HINT))?;
        Ok(Grid::whole(&play::hint(&prompt, &hint)).into_ts()?)
    }

    /// Reads a `line` as a terminal would.
    pub fn read(&mut self, answers: &[usize], line: &str) -> Result<Ts<Wish>, JsError> {
        let (prompt, _) = self.prompt(answers, &Watch::start())?;
        let wish = match Reply::read(line, &prompt).map_err(|why| JsError::new(&why))? {
            Reply::Take(option) => Wish::Take(option),
            Reply::Hint => Wish::Hint,
            Reply::Undo => Wish::Undo,
            Reply::Quit => Wish::Quit,
        };
        Ok(wish.into_ts()?)
    }

    fn prompt(
        &mut self,
        answers: &[usize],
        watch: &Watch,
    ) -> Result<(Prompt, &mut Session), JsError> {
        match (self.reach(answers, Step::Think, watch).turn, &mut self.session) {
            (Ok(Turn::Asked(prompt)), Ok(session)) => Ok((prompt, session)),
            _ => Err(JsError::new("There is no choice to make.")),
        }
    }

    /// An answer that fits no option is left out, with those after it.
    fn reach(&mut self, answers: &[usize], step: Step, watch: &Watch) -> Position {
        let session = match &mut self.session {
            Ok(session) => session,
            Err(mistake) => {
                let (happenings, seats, remarks) = Default::default();
                return Position { happenings, seats, turn: Err(mistake.clone()), remarks };
            }
        };
        while !answers.starts_with(&self.answers) {
            self.answers.pop();
            session.undo();
        }
        for &answer in &answers[self.answers.len()..] {
            let position = session.think(watch);
            if !matches!(&position.turn, Ok(Turn::Asked(it)) if answer < it.options.len()) {
                return position;
            }
            session.choose(answer);
            self.answers.push(answer);
        }
        if step == Step::Look { session.look(watch) } else { session.think(watch) }
    }
}

impl Line {
    fn new(happening: &Happening, voice: Voice) -> Self {
        let (own, change) = (happening.person().is_some(), happening.kind == Kind::Change);
        Self { text: plain(voice.happening(happening).trim_start()), own, change }
    }
}

impl Asked {
    fn new(prompt: &Prompt, voice: Voice) -> Self {
        fn buttons(all: &[impl ToString]) -> Vec<String> {
            let few = all.iter().filter(|_| all.len() <= MOST_BUTTONS);
            few.map(|it| plain(&it.to_string())).collect()
        }
        let (options, members) = match play::handful(&prompt.options) {
            Some(members) => (Vec::new(), buttons(&members)),
            None => (buttons(&prompt.options), Vec::new()),
        };
        let variables = play::variables(prompt).map(|it| it.map(|it| plain(&it))).collect();
        Self { question: plain(&voice.question(prompt)), variables, options, members }
    }
}
