//! Two opposed players in a game with secrets.
//!
//! 1. The game is `cut` into parts wherever nothing that still matters is secret, and each `part` is put
//!    in sequence form.
//! 2. A `search` goes through the parts from the last to the first. It solves a small one by the
//!    `simplex` method, and plays a large one against itself to minimise `regret`.
//! 3. Best responses `measure` the gap of the whole game, and the search goes on until that is small.

mod cut;
mod foresight;
mod measure;
mod part;
mod regret;
mod search;
mod simplex;

use oddsmith_dice::{DiceError, Meter, Unlimited};
use rustc_hash::FxHashMap;

use self::cut::Cutter;
use self::measure::{Plans, Whole};
use self::part::Infoset;
use self::search::Search;
use crate::derived::Attempt;
use crate::explore::Explorer;
use crate::fault::{Fault, Result};
use crate::game::Game;
use crate::graph::{Components, Player, Reward};
use crate::profile::{Profile, Shortfall};
use crate::ratio::Ratio;
use crate::real::Real;
use crate::strategy::Strategy;
use crate::utility::Payoffs;

/// The most options that a part may have for an exact answer, in all the decisions of both players.
pub const MOST_EXACT_SEQUENCES: usize = 400;
/// The most moves that one part may have. All together may have as many as the game may have states.
pub const MOST_MOVES: usize = 4_000_000;
/// The gap that is small enough, as a share of the spread from the lowest result to the highest.
const TOLERANCE: f64 = 1e-5;
/// How many sweeps there may be: in all, in fractions, and after which a player can gain for ever.
/// Each of the last may double a value, beside which that gain must not become mere rounding.
const MOST_SWEEPS: u32 = 10_000;
const MOST_EXACT_SWEEPS: u32 = 8;
const MOST_UNBOUNDED_SWEEPS: u32 = 24;
/// The least chances that an option may keep, if the gap allows it.
const SLIPS: [f64; 3] = [1e-3, 1e-4, 1e-5];
/// The spread of a game with cycles is that of the runs which go round only about so often.
const LAPS_OF_SPREAD: usize = 3;

/// The size of a gap, before the runs that don't count are left out.
struct Scale {
    /// That of one that is small enough.
    enough: f64,
    /// The share of the runs that count.
    share: f64,
}

/// An equilibrium of the two `players` who decide. The `explorer` has the whole game.
pub fn solve<G: Game>(
    explorer: &Explorer<G::Chance>,
    game: &mut G,
    players: [Player; 2],
    meter: &Meter,
) -> Attempt<Profile<G::Chance>, G> {
    let (utilities, components) =
        (utilities(explorer, game, players)?, explorer.graph.components());
    if let Some(state) = explorer.graph.trap(&components) {
        return Err(Fault::Endless(state).into());
    }
    let mut cutter = Cutter::new(explorer, &components, (players, &utilities), meter);
    let (whole, mut strategies) = (Whole::<G::Chance>::new(cutter.parts()?), cutter.strategies);
    let counts = |state| !game.is_left_out(explorer.state(state));
    let mut search = Search::new(&whole);
    let share = share(&whole, &search.plans, counts, meter)?;
    let enough = match G::Chance::IS_EXACT {
        true => 0.0,
        false => share * enough(explorer, &components, &utilities, counts),
    };
    let (gap, shortfall) = match settle(&whole, &mut search, &Scale { enough, share }, meter) {
        Err(fault @ Fault::Dice(DiceError::Stopped(stop))) => {
            let gap = whole.gap(&search.plans, &Meter::new(&Unlimited::default()))?;
            (gap.or(Err(fault))?.to_f64(), Some(Shortfall::Stopped(stop)))
        }
        settled => settled?,
    };
    adopt(&whole, &search.plans, &mut strategies);
    let size = whole.parts.iter().filter(|part| !part.leaves.is_empty()).count();
    Ok(Profile { strategies: strategies.into(), size, gap: Some(gap.max(0.0) / share), shortfall })
}

/// What each reward that is worth anything is worth to the first of two `players`, who are opposed.
fn utilities<G: Game>(
    explorer: &Explorer<G::Chance>,
    game: &mut G,
    players: [Player; 2],
) -> Attempt<FxHashMap<Reward, <G::Chance as Ratio>::Real>, G> {
    let payoffs = Payoffs::of(explorer, game)?;
    if payoffs.utilities.len() > 1 {
        payoffs
            .constant_sum(players.map(Player::index), explorer, game)
            .ok_or(Fault::NotOpposed)?;
    }
    let all = payoffs.rewards.iter().zip(&payoffs.utilities[players[0].index()]);
    Ok(all.filter(|(_, it)| !it.is_zero()).map(|(reward, it)| (*reward, Real::of(it))).collect())
}

/// The chance of an end that `counts`, which is the same under any `plans`.
fn share<R: Ratio>(
    whole: &Whole<R>,
    plans: &Plans<R::Real>,
    counts: impl Fn(u32) -> bool,
    meter: &Meter,
) -> Result<f64> {
    if whole.parts.iter().all(|part| !part.leaves.is_empty() || counts(part.root)) {
        return Ok(1.0);
    }
    let mean = |bonus: f64| -> Result<R::Real> {
        let worth = |root| R::Real::from_f64(if counts(root) { bonus } else { 0.0 });
        let mut values = Vec::from_iter(whole.parts.iter().map(|part| worth(part.root)));
        for (component, members) in whole.components() {
            let plans = members.iter().map(|member| &plans[*member as usize]);
            whole.evaluate(component, plans, &mut values, meter)?;
        }
        Ok(values.swap_remove(0))
    };
    Ok(mean(1.0)?.minus(&mean(0.0)?).to_f64())
}

/// The gap that is small enough, by the lowest and the highest result of the ends that `count`.
fn enough<R: Ratio>(
    Explorer { graph, starts, .. }: &Explorer<R>,
    components: &Components,
    utilities: &FxHashMap<Reward, R::Real>,
    count: impl Fn(u32) -> bool,
) -> f64 {
    let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); graph.len()];
    for component in components.iter() {
        let laps = if component.is_cyclic { LAPS_OF_SPREAD } else { 1 };
        for &state in (0..laps).flat_map(|_| components.states(component)) {
            let mut range = ranges[state as usize];
            for it in graph.row(state) {
                let gain = utilities.get(&it.reward).map_or(0.0, Real::to_f64);
                let (low, high) = ranges[it.to as usize];
                range = (range.0.min(low + gain), range.1.max(high + gain));
            }
            let is_end = graph.is_end[state as usize] && count(state);
            ranges[state as usize] = if is_end { (0.0, 0.0) } else { range };
        }
    }
    let (low, high) = ranges[starts[0].to as usize];
    (TOLERANCE * (high - low)).max(<f64 as Real>::ROUNDING * high.abs().max(low.abs()))
}

/// Searches until the gap is small enough, and gives it.
fn settle<R: Ratio>(
    whole: &Whole<R>,
    search: &mut Search<R>,
    Scale { enough, share }: &Scale,
    meter: &Meter,
) -> Result<(f64, Option<Shortfall>)> {
    let is_enough = |gap: &R::Real| *gap <= R::Real::from_f64(*enough);
    let mut unbounded = 0;
    let gap = loop {
        search.sweep(meter)?;
        match whole.gap(&search.plans, meter)? {
            Ok(gap) if is_enough(&gap) => break gap,
            Ok(gap) if search.sweeps >= MOST_SWEEPS => {
                return Ok((gap.to_f64(), Some(Shortfall::Sweeps(MOST_SWEEPS))));
            }
            Ok(gap) => meter.budget().gap(gap.to_f64() / share),
            Err(part) if unbounded == MOST_UNBOUNDED_SWEEPS => {
                return Err(Fault::Unbounded(whole.parts[part as usize].root));
            }
            Err(_) => unbounded += 1,
        }
        if R::IS_EXACT && search.sweeps == MOST_EXACT_SWEEPS {
            let (_, cycle) =
                whole.components().find(|it| it.0.is_cyclic).expect("it takes a cycle");
            return Err(Fault::Irrational(whole.parts[cycle[0] as usize].root));
        }
    };
    for least in SLIPS {
        let Some(plans) = search.without_slips(least) else { break };
        if let Some(gap) = whole.gap(&plans, meter)?.ok().filter(is_enough) {
            search.plans = plans;
            return Ok((gap.to_f64(), None));
        }
    }
    Ok((gap.to_f64(), None))
}

/// Gives the `strategies` the chance that these `plans` have for each option.
fn adopt<R: Ratio>(whole: &Whole<R>, plans: &Plans<R::Real>, strategies: &mut [Strategy<R>; 2]) {
    for (part, plans) in whole.parts.iter().zip(plans) {
        for ((tree, plan), strategy) in part.trees.iter().zip(plans).zip(&mut *strategies) {
            for Infoset { knowledge, parent, options } in &tree.0 {
                let taken =
                    (0..).zip(&plan[options.clone()]).filter(|it| *it.1 != R::Real::default());
                let chance = |it: &R::Real| R::from_real(&it.over(&plan[*parent]));
                let mix = Vec::from_iter(taken.map(|(option, it)| (option, chance(it))));
                strategy.mixes.extend((!mix.is_empty()).then_some((*knowledge, mix)));
            }
        }
    }
}
