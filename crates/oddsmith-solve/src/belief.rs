//! One player in a game with secrets, as a decision process over what they believe.
//!
//! A *belief* is the chance of each state, given all that the player has seen. Pasts that lead to the
//! same one are one state of that process, whose optimal policy [`decide`] finds.

mod leaps;
mod process;
mod update;

use std::sync::Arc;

use indexmap::IndexSet;
use oddsmith_dice::Meter;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use self::leaps::Phase;
pub use self::process::Process;
pub use self::update::MOST_DIGITS;
use self::update::{Belief, Beliefs, Branch, Member};
use crate::decide;
use crate::derived::{Attempt, Base, Derived};
use crate::explore::Explorer;
use crate::fault::{Error, Fault};
use crate::game::{Game, Moves, Turn, Word};
use crate::graph::{Mover, Player, Stage, State, Subgraph, Target};
use crate::interner::Interner;
use crate::profile::Profile;
use crate::ratio::Ratio;

/// So many members of beliefs, or branches between them, count towards the limit as one state does.
const MEMBERS_PER_STATE: usize = 8;

/// The best strategy of the one `player` who decides, from the start that an `explorer` was given.
pub fn solve<R: Ratio, G: Game<Chance = R>>(
    explorer: &mut Explorer<R>,
    game: &mut G,
    player: Player,
    meter: &Meter,
) -> Attempt<(Profile<R>, Process<R>), G> {
    let mut process = process(explorer, game, player, meter)?;
    let strategies = vec![process.strategy(&mut Base { explorer, game, meter, held: 0 })?];
    let size = process.beliefs.all.len();
    Ok((Profile { strategies, size, gap: None, shortfall: None }, process))
}

pub(crate) fn process<G: Game>(
    explorer: &mut Explorer<G::Chance>,
    game: &mut G,
    player: Player,
    meter: &Meter,
) -> Attempt<Process<G::Chance>, G> {
    let (start, mut process) = (explorer.starts[0].clone(), Explorer::new(explorer.limits));
    // The process has one utility, which any player but the first wants low.
    let (most_states, mover) = (explorer.limits.most_states, player.min(Player::MIN));
    let (base, mut beliefs) =
        (&mut Base { explorer, game, meter, held: 0 }, Beliefs::new(player, start.to));
    let rule = &mut |base: &mut Base<G>, state: &[Word], moves: &mut Moves<G::Chance>| {
        turn(&mut beliefs, base, (state[1], mover), moves)
    };
    let mut believed = Derived { base, rule, player: Some(player) };
    process.start(&believed, &[start.to, 0], start.reward, start.chance);
    let mut solution = match believed.solve(&mut process, decide::solve) {
        Err(Error::Solver(Fault::TooManyStates))
            if process.size() + believed.size() > most_states =>
        {
            return Err(Fault::TooManyBeliefs(process.states().len()).into());
        }
        solution => solution?,
    };
    if solution.is_truncated() {
        // That breaks ties anew, if they would put the value past the horizon.
        believed
            .solve(&mut process, |process, game, meter| solution.play_out(process, game, meter))?;
    }
    Ok(Process { explorer: process, solution, beliefs, player, known: FxHashMap::default() })
}

/// The state of the process that a `branch` leads to.
fn words<R>(&Branch { state, belief, .. }: &Branch<R>) -> SmallVec<[Word; 2]> {
    belief.map_or(smallvec![state], |belief| smallvec![state, belief])
}

/// The moves from a belief. A decision and all that may be seen after it are one stage.
fn turn<G: Game>(
    beliefs: &mut Beliefs<G::Chance>,
    base: &mut Base<G>,
    (belief, mover): (Belief, Player),
    moves: &mut Moves<G::Chance>,
) -> Attempt<Turn<G::Chance>, G> {
    let mut branches = Vec::new();
    if beliefs.take_up(base, belief)? == Phase::Waiting {
        beliefs.update(base, None, &mut branches)?;
        beliefs.note_arrivals(None, &branches);
        branches.into_iter().for_each(|it| moves.push(&words(&it), it.reward, it.chance));
        return Ok(Turn::Chance);
    }
    let count = base.explorer.successors(beliefs.all.get(belief).1[0].state).len();
    let (mut subgraph, mut exits) = (Subgraph::default(), IndexSet::<_, FxBuildHasher>::default());
    // Many options come to the same, and then share a node.
    let (mut forks, mut nodes) = (Interner::default(), Vec::new());
    let (mut options, mut fork) = (Vec::new(), Vec::new());
    for option in 0..count {
        beliefs.update(base, Some(option), &mut branches)?;
        beliefs.note_arrivals(Some(option as u32), &branches);
        fork.clear();
        for branch in branches.drain(..) {
            let (exit, is_new) = exits.insert_full((branch.belief, branch.reward));
            is_new.then(|| moves.push_successor(&words(&branch)));
            fork.push(Member { state: exit as State, weight: branch.chance.reduced() });
        }
        let (number, is_new) = forks.intern_slice((), &fork);
        if is_new {
            let (targets, chances): (SmallVec<[_; 8]>, SmallVec<[_; 8]>) =
                fork.drain(..).map(|it| (Target::out(it.state as usize), it.weight)).unzip();
            nodes.push(subgraph.push(Mover::Chance, &targets, &chances));
        }
        options.push(nodes[number as usize]);
    }
    subgraph.push(Mover::Player(mover), &options, &[]);
    let exits = Vec::from_iter((0..).zip(exits).map(|(exit, (_, reward))| (exit, reward)));
    let stage = Stage::new(None, &subgraph, &exits);
    base.held += stage.size() / MEMBERS_PER_STATE;
    Ok(Turn::Stage(Arc::new(stage)))
}
