//! What a player can work out in a real game with secrets, without its being solved.
//!
//! It keeps every situation that fits what they have seen. Only that goes in, so nothing that comes out
//! depends on a secret: not even whether there were too many.

use indexmap::IndexSet;
use oddsmith_dice::choice::Held;
use oddsmith_solve::{Event, Game, Moves, Player, Reward};
use rustc_hash::FxBuildHasher;

use super::listing;
use super::rules::{Findings, Rules};
use super::trail::{Sighting, Trail};
use crate::diagnostic::{Diagnostic, Result};
use crate::solve::Strategy;
use crate::solve::driver::Driver;
use crate::solve::packing::Words;
use crate::solve::scores::Scores;
use crate::solve::situation::Layout;
use crate::vm::{Frame, Machine};

/// The most situations between one thing that is seen and the next.
const MOST_POSSIBLE: usize = 20_000;

type Possible = IndexSet<Words, FxBuildHasher>;

/// What is the same in all the situations that a choice may be in.
#[derive(Default)]
pub(crate) struct Inference {
    pub(crate) variables: Vec<(String, Held)>,
    /// What has been scored so far.
    pub(crate) scored: Option<Reward>,
}

impl Inference {
    /// For a `player` who has just been asked at the end of a `trail`. The `frame` has yet to start, and
    /// the `machine` works dice out.
    pub(crate) fn of(
        machine: &mut Machine,
        frame: &mut Frame,
        (trail, player): (&Trail, Player),
    ) -> Result<Self> {
        let layout = Layout::from(frame, 0);
        let (scores, kept) = (Scores::of(frame, &layout), Scores::none(frame.routine));
        let driver = Driver::<f64>::new(machine, frame, &layout, Strategy::QUICKEST);
        let rules = &mut Rules::resumed(driver, Findings { scores: kept, ..Findings::default() });
        let mut possible = Possible::from_iter([rules.arrive(0)?.0]);
        for sighting in trail.seen_by(player) {
            possible = after(rules, possible, (sighting, player))?;
        }
        let variables = listing::shared_variables(rules, possible.iter().map(|it| &it[..]), true);
        let mut scored = IndexSet::<_, FxBuildHasher>::default();
        for state in &possible {
            let (at, Driver { frame, machine, .. }) =
                (rules.driver.unpack(state), &mut rules.driver);
            scored.insert(scores.total(frame, at, &machine.cx.codebook)?);
        }
        Ok(Self { variables, scored: scored.pop().flatten().filter(|_| scored.is_empty()) })
    }
}

/// The situations that are `possible` once a player has had one more `sighting`. If that is a choice which
/// they have yet to make, they stay at it.
fn after(
    rules: &mut Rules<f64>,
    mut possible: Possible,
    (sighting, player): (&Sighting, Player),
) -> Result<Possible> {
    let (mut next, mut moves, mut done) = (Possible::default(), Moves::default(), 0);
    while let Some(state) = possible.get_index(done).cloned() {
        done += 1;
        moves.clear();
        if rules.is_end(&state) {
            continue;
        }
        rules.moves(&state, &mut moves)?;
        let Some(sight) = moves.observation.and_then(|it| it.by(player)) else {
            possible.extend(moves.successors().map(Words::from_slice));
            if possible.len() > MOST_POSSIBLE {
                return Err(Diagnostic::limit("too much may have happened in secret"));
            }
            continue;
        };
        let routine = rules.driver.frame.routine;
        let branch = match sighting.events(&rules.sights, routine) {
            Some([seen, _]) if seen != Some(Event::Saw(sight)) => continue,
            None => continue,
            Some([_, Some(Event::Took(option))]) => Some(option as usize),
            Some(_) => (!routine.is_choice(sighting.at)).then_some(0),
        };
        let successor = branch.and_then(|it| moves.successors().nth(it));
        next.insert(successor.map_or(state, Words::from_slice));
    }
    Ok(next)
}
