//! `oddsmith.Game`.

use clap::Args;
use oddsmith::{Limits, Script, Seats};
use oddsmith_dice::Budget;
use oddsmith_dice::choice::Held;
use oddsmith_dice::story::{self, Happening};
use oddsmith_lang::{Diagnostic, Position, Session, Source, Turn};
use oddsmith_report::play::{self, Voice};
use pyo3::prelude::*;

use crate::message::{Fault, Message};
use crate::options::Grammar;
use crate::request::Request;
use crate::value::{Fields, Named, Value};
use crate::watch::watched;

#[derive(Args)]
struct Options {
    #[command(flatten)]
    script: Script,

    #[command(flatten)]
    seats: Seats,

    #[command(flatten)]
    limits: Limits,
}

static OPTIONS: Grammar<Options> = Grammar::new();

#[pyclass]
pub(crate) struct Game {
    session: Session,
    source: Source,
    fields: Fields,
    voice: Voice,
    limits: Limits,
    /// For a game that takes too long to solve.
    advice: Option<&'static str>,
    #[pyo3(get)]
    seed: u64,
    /// As of the last move: all that the player who is asked has seen, or at the end everything.
    seen: Vec<Happening>,
    /// Those that have been passed on.
    remarks: Vec<Diagnostic>,
}

/// Where it stands, once the computer has moved.
#[derive(Default, IntoPyObject)]
struct Standing {
    player: Option<String>,
    name: Option<String>,
    variables: Named,
    /// Those whose values were only worked out as far as they matter.
    bounds: Vec<(String, String)>,
    options: Vec<Value>,
    result: Option<Value>,
    gains: Named,
    /// The question, or the ending.
    words: String,
    /// Those that are new.
    messages: Vec<Message>,
}

#[derive(IntoPyObject)]
struct Event<'a> {
    line: usize,
    kind: &'static str,
    name: &'a str,
    value: Value,
    player: Option<&'a str>,
    secret: bool,
    words: String,
}

#[derive(IntoPyObject)]
struct Rating {
    option: usize,
    mean: Option<f64>,
    margin: f64,
    chance: Option<f64>,
}

#[derive(IntoPyObject)]
struct Mistake {
    number: usize,
    line: usize,
    taken: Value,
    best: Value,
    cost: f64,
    margin: f64,
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python, request: Request) -> Result<Self, Fault> {
        let Options { script, seats, limits } = OPTIONS.parse(&request.arguments)?;
        let (program, source) = watched(py, limits, |_| request.read(&script, None))?;
        let (setup, advice, fields) =
            (seats.setup()?, seats.advice(&program), Fields::of(&program));
        let (seed, voice) = (setup.seed, Voice { people: setup.seating.people() });
        Ok(Self {
            session: Session::new(program, setup),
            source,
            fields,
            voice,
            limits,
            advice,
            seed,
            seen: Vec::new(),
            remarks: Vec::new(),
        })
    }

    fn advance(&mut self, py: Python) -> Result<Standing, Fault> {
        let (turn, mut happenings, mut remarks) = self.work(py, |session, budget| {
            let Position { turn, happenings, remarks, .. } = session.think(budget);
            Ok((turn?, happenings, remarks))
        })?;
        remarks.retain(|it| !self.remarks.contains(it));
        let messages = Message::each(&remarks, &self.source);
        self.remarks.append(&mut remarks);
        let Self { fields, voice, .. } = &*self;
        let standing = match turn {
            Turn::Asked(prompt) => {
                happenings.retain(|it| it.is_seen_by(&prompt.seat));
                let (exact, rough): (Vec<_>, _) = prompt
                    .variables
                    .iter()
                    .partition(|(_, it)| matches!(it, Held::One(_) | Held::Sequence(_)));
                Standing {
                    words: voice.question(&prompt),
                    variables: Named(
                        exact.iter().map(|(name, it)| (name.clone(), fields.held(it))).collect(),
                    ),
                    bounds: rough.iter().map(|(name, it)| (name.clone(), it.to_string())).collect(),
                    options: prompt.options.iter().map(|it| fields.held(it)).collect(),
                    player: Some(prompt.seat.name),
                    name: Some(prompt.name),
                    ..Standing::default()
                }
            }
            Turn::Over(ending) => Standing {
                words: voice.ending(&ending),
                result: ending.result.map(|it| fields.value(it)),
                gains: Named(
                    ending
                        .gains
                        .into_iter()
                        .map(|(seat, it)| (seat.name, fields.value(it.into())))
                        .collect(),
                ),
                ..Standing::default()
            },
            Turn::Thinking => unreachable!("it has thought"),
        };
        self.seen = happenings;
        Ok(Standing { messages, ..standing })
    }

    fn seen(&self) -> Vec<Event<'_>> {
        let events = self.seen.iter().map(|it| Event {
            line: it.line,
            kind: it.kind.name(),
            name: &it.name,
            value: self.fields.held(&it.value),
            player: it.kind.chooser().map(|seat| seat.name.as_str()),
            secret: it.is_secret,
            words: self.voice.happening(it),
        });
        events.collect()
    }

    fn choose(&mut self, option: usize) {
        self.session.choose(option);
    }

    fn undo(&mut self) -> bool {
        self.session.undo()
    }

    fn restart(&mut self, seed: u64) {
        self.seed = seed;
        self.session.restart(seed);
    }

    /// The ratings, whether their means are of the whole result, and the playouts of any search.
    fn hint(&mut self, py: Python) -> Result<(Vec<Rating>, bool, Option<u64>), Fault> {
        let none = || Fault::Told(Message::plain("limit", play::NO_HINT));
        let hint = self.work(py, Session::hint)?.ok_or_else(none)?;
        let ratings = hint.ratings.iter().map(|&story::Rating { option, mean, margin, chance }| {
            Rating { option, mean, margin, chance }
        });
        Ok((ratings.collect(), hint.is_absolute, hint.playouts))
    }

    fn mistakes(&mut self, py: Python) -> Result<Vec<Mistake>, Fault> {
        let review = self.work(py, Session::review)?;
        let mistake = |story::Mistake { number, prompt, options, loss, margin }| {
            let [taken, best] = options.map(|it| self.fields.held(&prompt.options[it]));
            Mistake {
                number,
                line: prompt.line,
                taken,
                best,
                cost: loss.unwrap_or(f64::INFINITY),
                margin,
            }
        };
        Ok(review.mistakes.into_iter().map(mistake).collect())
    }
}

impl Game {
    /// Each piece of work has the limits to itself.
    fn work<T: Send>(
        &mut self,
        py: Python,
        work: impl FnOnce(&mut Session, &dyn Budget) -> Result<T, Diagnostic> + Send,
    ) -> Result<T, Fault> {
        watched(py, self.limits, |watch| {
            watch.advise(self.advice);
            work(&mut self.session, watch).map_err(|fault| {
                let advice = self.advice.filter(|_| fault.is_about_size());
                Fault::Told(Message::at(&fault, &self.source).advising(advice))
            })
        })
    }
}
