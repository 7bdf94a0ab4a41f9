//! Playing one run of a program.

use std::mem::take;

use oddsmith_dice::story::{Happening, Hint, Review};
use oddsmith_dice::text::all_of;
use oddsmith_dice::{Budget, Name, on_deep_stack};

use crate::diagnostic::Diagnostic;
use crate::outcome::Codebook;
use crate::program::{Answer, Program};
use crate::simulate::{SIDES, Setup, Story, Task, Telling, Told, Turn};

/// After a failure, no more than so many happenings are worth reading.
const MOST_BEFORE_A_FAILURE: usize = 1000;

/// A game in progress. It starts at once, and is solved only when a hint or a move needs that.
///
/// ```
/// use oddsmith_dice::Unlimited;
/// use oddsmith_lang::{Program, Session, Setup, Turn};
///
/// let program = Program::parse("function: pick { N: choose one of {1..3} result: N } [pick]")?;
/// let (mut session, budget) = (Session::new(program, Setup::default()), &Unlimited::default());
/// let best = session.hint(budget)?.expect("it is asked").ratings[0].option;
/// session.choose(best);
/// let Turn::Over(ending) = session.look(budget).turn? else { panic!("it has one choice") };
/// assert_eq!(ending.result.and_then(|it| it.number()), Some(3));
/// # Ok::<(), oddsmith_lang::Diagnostic>(())
/// ```
pub struct Session {
    program: Program,
    /// Its solutions have codes, so it keeps one for good.
    codebook: Codebook,
    story: Story,
}

/// Where a game stands.
#[derive(Clone, Debug)]
pub struct Position {
    /// All that has been seen from its start, and once it is over the secrets too.
    pub happenings: Vec<Happening>,
    /// The names of its `players` once they are seated, or else of its sides.
    pub seats: Vec<String>,
    /// What it is waiting for, or why it can't go on.
    pub turn: Result<Turn, Diagnostic>,
    /// Warnings and notes.
    pub remarks: Vec<Diagnostic>,
}

impl Session {
    /// One in which nothing has been chosen.
    pub fn new(program: Program, setup: Setup) -> Self {
        Self { codebook: program.codebook(), program, story: Story::new(setup) }
    }

    /// Starts another game, with what has been solved so far.
    pub fn restart(&mut self, seed: u64) {
        self.story.moves.clear();
        self.story.setup.seed = seed;
    }

    /// Where it stands, with no more moves made.
    pub fn look(&mut self, budget: &dyn Budget) -> Position {
        self.position(Task::Look, budget)
    }

    /// The same once the computer has made its moves. If that is stopped, it starts them afresh next time.
    pub fn think(&mut self, budget: &dyn Budget) -> Position {
        let (before, position) = (self.story.moves.len(), self.position(Task::Think, budget));
        if position.turn.is_err() {
            self.story.moves.truncate(before);
        }
        position
    }

    /// Takes the `option` with this index, of those that a person has just been [asked](Turn::Asked).
    pub fn choose(&mut self, option: usize) {
        self.story.moves.push((option, true));
    }

    /// Takes back the last choice that a person made, and says if there was one.
    pub fn undo(&mut self) -> bool {
        let moves = &mut self.story.moves;
        moves.iter().rposition(|(_, is_own)| *is_own).map(|last| moves.truncate(last)).is_some()
    }

    /// Rates the options that a person has been asked, unless the game has gone further than was worked out.
    pub fn hint(&mut self, budget: &dyn Budget) -> Result<Option<Hint>, Diagnostic> {
        let (telling, answer) = self.tell(Task::Hint, budget);
        answer.failure.map_or(Ok(telling.hint), Err)
    }

    /// Goes through the choices that people have made.
    pub fn review(&mut self, budget: &dyn Budget) -> Result<Review, Diagnostic> {
        let (Telling { mut review, games, happenings, .. }, answer) =
            self.tell(Task::Review, budget);
        let people = happenings.iter().filter_map(Happening::person);
        let is_alone = people.clone().all(|it| Some(it) == people.clone().next());
        review.par = review.par.filter(|_| games == 1 && is_alone);
        let loss = |loss: Option<f64>| loss.unwrap_or(f64::INFINITY);
        review.mistakes.sort_by(|left, right| loss(right.loss).total_cmp(&loss(left.loss)));
        answer.failure.map_or(Ok(review), Err)
    }

    fn position(&mut self, task: Task, budget: &dyn Budget) -> Position {
        let (Telling { mut happenings, players, turn, .. }, answer) = self.tell(task, budget);
        let turn = turn.ok_or_else(|| answer.failure.expect("nothing else ends it"));
        happenings.retain(|it| !it.is_secret || matches!(turn, Ok(Turn::Over(_))));
        if turn.is_err() {
            let own = happenings.iter().rposition(|it| it.person().is_some());
            happenings.truncate(own.unwrap_or(0) + MOST_BEFORE_A_FAILURE);
        }
        let seats = match &players[..] {
            [] => SIDES[..=usize::from(self.program.minimises())].to_vec(),
            players => players.iter().map(Name::as_str).collect(),
        };
        let seats = seats.into_iter().map(str::to_owned).collect();
        Position { happenings, seats, turn, remarks: answer.remarks }
    }

    fn tell(&mut self, task: Task, budget: &dyn Budget) -> (Telling, Answer) {
        self.story.telling = task.into();
        let mut told = Told { story: &mut self.story, passed: Vec::new() };
        let mut answer =
            on_deep_stack(|| self.program.tell(&mut told, self.codebook.clone(), budget));
        let Told { story, passed } = told;
        answer.failure = match (&story.telling.turn, answer.failure) {
            (Some(_), _) => None,
            (None, None) => Some(no_such_output(story.setup.label.as_deref(), passed)),
            (None, failure) => failure,
        };
        (take(&mut story.telling), answer)
    }
}

fn no_such_output(label: Option<&str>, others: Vec<String>) -> Diagnostic {
    match label.zip(all_of(others.into_iter().map(|it| format!(r#""{it}""#)))) {
        Some((label, others)) => Diagnostic::error(format!(r#"no output has the label "{label}""#))
            .with_help(format!("the program has {others}")),
        None => Diagnostic::error("the program has no output to play")
            .with_help("add one that calls your game, such as `output [game]`"),
    }
}
