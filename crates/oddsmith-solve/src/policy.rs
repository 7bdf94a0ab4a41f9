//! What each state is worth, and what to do in it.

mod backup;
mod induced;

use oddsmith_dice::{Meter, run_blocks};
use rustc_hash::FxHashSet;

pub(crate) use self::backup::{Want, back_up};
pub(crate) use self::induced::InducedChain;
use crate::fault::Result;
use crate::graph::{Flows, Graph, Mover, Node, Player, Reward, State};
use crate::ratio::Ratio;
use crate::utility::Utilities;
use crate::value::{Shares, Signed, Value};

/// Roughly how many branches a thread takes at a time.
const BLOCK: usize = 1 << 22;

/// What is played for.
pub(crate) enum Objective<'a, R> {
    /// The sum of the rewards.
    Utility(&'a Utilities<R>),
    /// To get to this state or a later one, which all players then want.
    Reaching(State),
    /// To end in the fewest steps, without these options: each by its state, slot and index.
    Soonest(FxHashSet<(State, usize, usize)>),
}

pub(crate) struct Problem<'a, R> {
    pub(crate) graph: &'a Graph<R>,
    pub(crate) objective: Objective<'a, R>,
}

/// The best option of a decision is found again from the values when it is needed. Only where that
/// takes more than comparing them is it kept.
pub(crate) struct Policy<R> {
    /// For each state, the expected reward from there on: so many shares as the `width`.
    pub(crate) values: Vec<Signed<R>>,
    pub(crate) width: usize,
    pub(crate) verdicts: Vec<Verdict>,
    /// For each state whose picks are kept, one for each node of its step.
    pub(crate) picks: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    ByValues,
    /// Its picks start at this index.
    Picked(u32),
    /// No policy is sure to end the game from here.
    Endless,
}

/// A decision node in the step from some state.
#[derive(Clone, Debug)]
pub struct Decision {
    /// Its place among the nodes of a [`Stage`](crate::Stage), the opening's last.
    pub node: usize,
    /// The chance of getting there from the state, if the policy does at all.
    pub chance: Option<f64>,
    /// Who decides.
    pub player: Player,
    /// The index of the option that is taken.
    pub pick: usize,
    /// The expected utility after each option, unless that may never end the game. It is the
    /// player's own, where each has one.
    pub values: Vec<Option<f64>>,
    /// Someone else to whom it matters which of the options that are as good is taken.
    pub swayed: Option<Player>,
    /// Whether another option is as good as the pick, which may then differ in the step from another state.
    pub is_tied: bool,
}

impl<'a, R: Ratio> Problem<'a, R> {
    /// Those of a state, unless nothing beyond it counts.
    #[inline]
    pub(crate) fn successors(&self, state: State) -> &'a [State] {
        match self.objective {
            Objective::Reaching(horizon) if state >= horizon => &[],
            _ => self.graph.successors(state),
        }
    }

    /// How many shares each of its values has.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        if let Objective::Utility(utilities) = self.objective { utilities.width } else { 1 }
    }

    /// Whether its values are [`Signed`]. Fractions gain too little by doing without.
    #[inline(always)]
    pub(crate) fn is_signed(&self) -> bool {
        R::IS_EXACT
            || matches!(self.objective, Objective::Utility(utilities) if utilities.has_losses)
    }

    /// Adds what a transition with this `reward` is worth to a `value`.
    #[inline]
    pub(crate) fn add_utility<V: Value<R>>(&self, value: &mut V, reward: Reward) {
        match self.objective {
            Objective::Utility(utilities) => match utilities.of_code(reward) {
                Some(utility) => value.add_times(&V::from_signed(utility), &R::one()),
                None => value.add_whole(reward),
            },
            Objective::Reaching(_) => {}
            Objective::Soonest(_) => value.add_whole(1),
        }
    }

    /// What a `value` is to a `player`, apart from any constant.
    fn own(&self, value: &impl Value<R>, player: Player) -> f64 {
        match self.objective {
            Objective::Utility(Utilities { total: Some(_), .. }) if player == Player::MIN => {
                -value.share(0).to_f64()
            }
            _ => value.share(player.index().min(self.width() - 1)).to_f64(),
        }
    }

    /// Who makes all the decisions, unless the game's own players do.
    #[inline]
    pub(crate) fn sole_player(&self) -> Option<Player> {
        match self.objective {
            Objective::Utility(_) => None,
            Objective::Reaching(_) => Some(Player::MAX),
            Objective::Soonest(_) => Some(Player::MIN),
        }
    }
}

impl<R: Ratio> Policy<R> {
    #[inline]
    pub(crate) fn is_endless(&self, state: State) -> bool {
        self.verdicts[state as usize] == Verdict::Endless
    }

    #[inline]
    pub(crate) fn shares(&self, state: State) -> &[Signed<R>] {
        &self.values[state as usize * self.width..][..self.width]
    }

    /// The value of taking a transition.
    #[inline]
    pub(crate) fn along<V: Value<R>>(
        &self,
        problem: &Problem<R>,
        (to, reward): (State, Reward),
    ) -> V {
        let mut value = V::from_signed(self.shares(to));
        problem.add_utility(&mut value, reward);
        value
    }

    /// The picks of a state's nodes, if they are kept.
    #[inline]
    pub(crate) fn kept(&self, state: State) -> Option<&[u32]> {
        let Verdict::Picked(start) = self.verdicts[state as usize] else { return None };
        Some(&self.picks[start as usize..])
    }

    /// For each slot of a state's step: its value, its pick, and whether the game can end from there.
    pub(crate) fn slots<V: Value<R>>(
        &self,
        problem: &Problem<R>,
        state: State,
    ) -> Vec<(V, usize, bool)> {
        let step = problem.graph.step(state);
        let exit = |exit: (State, Reward)| (self.along(problem, exit), 0, !self.is_endless(exit.0));
        let mut slots: Vec<(V, _, _)> = step.exits().map(exit).collect();
        for (index, node) in step.nodes(0).enumerate() {
            let Mover::Player(player) = node.mover else {
                let mut sum = V::default();
                node.branches().for_each(|(slot, chance)| sum.add_times(&slots[slot].0, chance));
                slots.push((sum, 0, node.options().all(|slot| slots[slot].2)));
                continue;
            };
            let value = |option: usize| &slots[node.option(option)].0;
            let better = |best, it| if value(it).beats(value(best), player) { it } else { best };
            let best = || (1..node.options().len()).fold(0, better);
            let pick = self.kept(state).map_or_else(best, |kept| kept[index] as usize);
            slots.push((value(pick).clone(), pick, node.options().any(|slot| slots[slot].2)));
        }
        slots
    }

    /// Those in the step from a state.
    pub(crate) fn decisions(&self, problem: &Problem<R>, state: State) -> Vec<Decision> {
        match self.width {
            1 => self.decisions_by::<Signed<R>>(problem, state),
            _ => self.decisions_by::<Shares<R>>(problem, state),
        }
    }

    fn decisions_by<V: Value<R>>(&self, problem: &Problem<R>, state: State) -> Vec<Decision> {
        let (step, slots) = (problem.graph.step(state), self.slots::<V>(problem, state));
        let mut flows = Flows::default();
        step.flow(&mut flows, |node| slots[node.slot].1);
        let decision = |(index, node): (usize, Node<R>)| {
            let Mover::Player(player) = node.mover else { return None };
            let (chance, (best, pick, _)) =
                (flows.at(node.slot, 0).map(R::to_f64), &slots[node.slot]);
            let options = || node.options().map(|it| slots[it].2.then_some(&slots[it].0));
            let values = options().map(|it| Some(problem.own(it?, player))).collect();
            let differs = |it: &V, player| it.beats(best, player) || best.beats(it, player);
            let sways = |other: &Player| {
                options().flatten().any(|it| !differs(it, player) && differs(it, *other))
            };
            let swayed = (0..self.width as u8).map(Player).find(|it| self.width > 1 && sways(it));
            let is_tied = options().flatten().filter(|it| !differs(it, player)).count() > 1;
            Some(Decision { node: index, chance, player, pick: *pick, values, swayed, is_tied })
        };
        step.nodes(0).enumerate().filter_map(decision).collect()
    }
}

/// Does the `work` for all the `items` in blocks of a like `size`, on every thread if there are
/// several. `progress` turns the number of items that are done into what to report.
pub(crate) fn in_blocks<Item: Sync, T: Send>(
    items: &[Item],
    size: impl Fn(&Item) -> usize,
    work: impl Fn(&[Item], &Meter) -> Result<T> + Sync,
    progress: impl Fn(usize) -> (u64, u64) + Sync,
    meter: &Meter,
) -> Result<Vec<T>> {
    let (mut ends, mut sum) = (vec![0], 0);
    for (count, item) in (1..).zip(items) {
        sum += size(item);
        if sum >= BLOCK || count == items.len() {
            ends.push(count);
            sum = 0;
        }
    }
    let budget = meter.budget();
    let report = |done: usize| {
        let (done, total) = progress(done);
        budget.progress(done, total);
    };
    if ends.len() <= 2 {
        report(0);
        return Ok(vec![work(items, meter)?]);
    }
    let (mut all, work, ends) = (Vec::new(), &work, &ends);
    let worker = || {
        let meter = Meter::new(budget);
        move |block: u64| work(&items[ends[block as usize]..ends[block as usize + 1]], &meter)
    };
    run_blocks(ends.len() as u64 - 1, budget.threads(), worker, |result| {
        all.push(result);
        report(ends[all.len()]);
        Ok(())
    })?;
    Ok(all)
}
