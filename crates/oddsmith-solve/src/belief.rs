//! One player in a game with secrets, as a decision process over what they believe.
//!
//! A *belief* is the chance of each state, given all that the player has seen. Pasts that lead to the
//! same one are one state of that process, whose optimal policy [`decide`] finds.

mod leaps;
mod update;

use std::sync::Arc;

use indexmap::IndexSet;
use oddsmith_dice::Meter;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use self::leaps::Phase;
pub use self::update::MOST_DIGITS;
use self::update::{Belief, Beliefs, Branch, Member};
use crate::decide::{self, Solution};
use crate::derived::{Attempt, Base, Derived};
use crate::explore::Explorer;
use crate::fault::{Error, Fault};
use crate::game::{Game, Moves, Turn, Word};
use crate::graph::{Mover, Player, Stage, State, Subgraph, Target};
use crate::interner::Interner;
use crate::profile::Profile;
use crate::ratio::Ratio;
use crate::strategy::{Event, Mix, Strategy};

/// So many members of beliefs, or branches between them, count towards the limit as one state does.
const MEMBERS_PER_STATE: usize = 8;

/// The best strategy of the one `player` who decides, from the start that an `explorer` was given.
pub fn solve<G: Game>(
    explorer: &mut Explorer<G::Chance>,
    game: &mut G,
    player: Player,
    meter: &Meter,
) -> Attempt<Profile<G::Chance>, G> {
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
    let strategy = strategy(&mut beliefs, base, (&process, &solution), player)?;
    Ok(Profile { strategies: vec![strategy], size: beliefs.all.len(), gap: None, shortfall: None })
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

/// The beliefs that a `solution` comes to, with what is seen between them.
fn strategy<G: Game>(
    beliefs: &mut Beliefs<G::Chance>,
    base: &mut Base<G>,
    (process, solution): (&Explorer<G::Chance>, &Solution<G::Chance>),
    player: Player,
) -> Attempt<Strategy<G::Chance>, G> {
    let (mut strategy, mut branches) = (Strategy::new(player), Vec::new());
    let mut known = FxHashMap::from_iter([(0, strategy.add_start())]);
    for &state in solution.states().iter().filter(|it| !process.successors(**it).is_empty()) {
        let belief = process.state(state)[1];
        let (mut knowledge, mut pick) = (known[&belief], None);
        if beliefs.take_up(base, belief)? == Phase::Asked {
            let decision = solution.decisions(process, state).swap_remove(0);
            let states = beliefs.all.get(belief).1.iter().map(|it| it.state).collect();
            let options = vec![(decision.pick as u32, Ratio::one())];
            strategy.mixes.insert(knowledge, Mix { options, states, values: decision.values });
            knowledge = strategy.extend(knowledge, Event::Took(decision.pick as u32)).0;
            pick = Some(decision.pick);
        }
        beliefs.update(base, pick, &mut branches)?;
        for (path, next) in branches.iter().filter_map(|it| Some((it.path, it.belief?))) {
            let (last, before) = beliefs.leaps.paths.get(path).1.split_last().expect("one is seen");
            let see = |knowledge, sight: &_| strategy.extend(knowledge, Event::Saw(*sight)).0;
            let (from, last) = (before.iter().fold(knowledge, see), Event::Saw(*last));
            let to = *known.entry(next).or_insert_with(|| strategy.extend(from, last).0);
            strategy.join(from, last, to);
        }
    }
    strategy.seal();
    Ok(strategy)
}
