//! One game for people to play, told from its start each time that they ask about it.
//!
//! It is its seed and the moves that have been made. So nothing has to wait for an answer, and to take a move
//! back is to forget it.

use std::sync::Arc;

use oddsmith_dice::story::{Ending, Happening, Hint, Prompt, Review, Seat};
use oddsmith_dice::text::{all_of, grouped};
use oddsmith_dice::{Name, Stop, Stream};
use oddsmith_solve::Player;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Diagnostic, Result, Retry};
use crate::limits::MOST_HAPPENINGS;
use crate::solve::BestPlay;

/// The names of the two sides of a game without `players`.
pub(crate) const SIDES: [&str; 2] = ["first", "second"];

/// Which game to play, and how.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    /// That of the output. Without one it is the first.
    pub label: Option<String>,
    /// Whose choices people make.
    pub seating: Seating,
    /// The same seed and the same answers give the same game.
    pub seed: u64,
    /// With so many playouts, the computer searches in place of solving.
    pub search: Option<u64>,
}

/// Who is played by people.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Seating {
    /// The first player.
    #[default]
    First,
    /// These, by their names or as `first` and `second`.
    Named(Vec<String>),
    /// Nobody. Whoever watches sees the secrets, and the variables.
    Watching,
}

impl Seating {
    /// For these `seats`, or the first if there are none, unless people only watch.
    pub fn new(seats: Vec<String>, is_watched: bool) -> Self {
        match is_watched {
            true => Self::Watching,
            false if seats.is_empty() => Self::First,
            false => Self::Named(seats),
        }
    }

    /// How many seats people have.
    pub fn people(&self) -> usize {
        match self {
            Self::First => 1,
            Self::Named(all) => FxHashSet::from_iter(all.iter().map(|it| it.to_lowercase())).len(),
            Self::Watching => 0,
        }
    }
}

/// What a game is waiting for.
#[derive(Clone, Debug, PartialEq)]
pub enum Turn {
    /// A person's choice.
    Asked(Prompt),
    /// The computer's, which may take a while.
    Thinking,
    /// Nothing more.
    Over(Ending),
}

/// What lasts from one telling to the next.
#[derive(Default)]
pub(crate) struct Story {
    pub(crate) setup: Setup,
    /// For each choice of several options: the one that was taken, and whether by a person.
    pub(crate) moves: Vec<(usize, bool)>,
    /// By the fingerprints of their calls.
    pub(super) solutions: FxHashMap<u64, Arc<BestPlay>>,
    pub(crate) telling: Telling,
}

/// What a telling is for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Task {
    #[default]
    Look,
    /// The computer makes its moves.
    Think,
    Hint,
    Review,
}

/// What one has come to so far.
#[derive(Default)]
pub(crate) struct Telling {
    pub(crate) task: Task,
    pub(crate) happenings: Vec<Happening>,
    /// Those of the last game that had `players`.
    pub(crate) players: Vec<Name>,
    /// What it has stopped for, unless that is a mistake.
    pub(crate) turn: Option<Turn>,
    pub(crate) hint: Option<Hint>,
    pub(crate) review: Review,
    /// How many moves and rolls there have been.
    pub(super) moves: usize,
    pub(super) rolls: u64,
    /// How many games have had a choice.
    pub(crate) games: usize,
    /// Whether what happens is part of a die of which only the outcome is seen.
    pub(super) is_unseen: bool,
}

impl From<Task> for Telling {
    fn from(task: Task) -> Self {
        Self { task, ..Self::default() }
    }
}

impl Story {
    pub(crate) fn new(setup: Setup) -> Self {
        Self { setup, ..Self::default() }
    }

    /// The dice of the next roll. Each roll has its own, so that they stay the same whatever is chosen.
    pub(super) fn dice(&mut self) -> Stream {
        self.telling.rolls += 1;
        super::stream(self.setup.seed, 0, self.telling.rolls)
    }

    /// The same for whatever the next move takes.
    pub(super) fn luck(&self) -> Stream {
        super::stream(self.setup.seed, 1, self.telling.moves as u64)
    }

    pub(super) fn is_watched(&self) -> bool {
        self.setup.seating == Seating::Watching
    }

    /// That of a `player`, among these `names`.
    pub(crate) fn seat(&self, player: Player, names: &[Name]) -> Seat {
        let side = SIDES.get(player.index()).copied();
        let name = names.get(player.index()).map(Name::as_str).or(side).unwrap_or_default();
        let is_person = match &self.setup.seating {
            _ if self.telling.is_unseen => false,
            Seating::First => player == Player::MAX,
            Seating::Named(all) => all.iter().any(|it| find(it, names) == Some(player.index())),
            Seating::Watching => false,
        };
        Seat { name: name.to_owned(), is_named: !names.is_empty(), is_person }
    }

    /// Checks that a game with these `names` has a seat for each person.
    pub(super) fn admit(&self, names: &[Name]) -> Result<()> {
        let Seating::Named(wanted) = &self.setup.seating else { return Ok(()) };
        let Some(stranger) = wanted.iter().find(|it| find(it, names).is_none()) else {
            return Ok(());
        };
        let help = match all_of(names.iter().map(|it| format!(r#""{}""#, it.as_str()))) {
            Some(all) => format!("`players` seats {all}"),
            None => r#"without `players`, "first" makes the plain choices and "second" minimises"#
                .to_owned(),
        };
        Err(Diagnostic::error(format!(r#"there is no player "{stranger}" to play as"#))
            .with_help(help))
    }

    pub(super) fn tell(&mut self, happening: Happening) -> Result<()> {
        if self.telling.happenings.len() == MOST_HAPPENINGS {
            let limit = grouped(MOST_HAPPENINGS);
            return Err(Diagnostic::limit(format!(
                "this game is still going at the limit of {limit} things to tell"
            ))
            .with_help("give every run a way out, or count the rounds and limit them")
            .with_retry(Retry::Diagnose));
        }
        let is_watched = self.is_watched();
        if is_watched || !self.telling.is_unseen {
            let is_secret = happening.is_secret && !is_watched;
            self.telling.happenings.push(Happening { is_secret, ..happening });
        }
        Ok(())
    }

    /// Ends the telling for a `turn`, by way of an error that nobody is shown.
    pub(super) fn halt<T>(&mut self, turn: Turn) -> Result<T> {
        self.telling.turn = Some(turn);
        Err(Stop::Cancelled.into())
    }
}

/// The seat that someone has asked for by a `name`, among those with these `names`.
fn find(name: &str, names: &[Name]) -> Option<usize> {
    let named =
        |is_like: fn(&str, &str) -> bool| names.iter().position(|it| is_like(it.as_str(), name));
    let side = || SIDES.iter().position(|it| it.eq_ignore_ascii_case(name));
    let seat = named(str::eq).or_else(|| named(str::eq_ignore_ascii_case)).or_else(side);
    seat.filter(|it| names.is_empty() || *it < names.len())
}
