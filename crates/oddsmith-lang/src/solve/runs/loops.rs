//! A loop that rolls, as a game without decisions: a Markov chain.
//!
//! Its states are the situations in which a round can start or the loop be left, and a move is one
//! round. A tally, which the loop only adds to, is no part of a state: what it gains is the reward.

use oddsmith_dice::Meter;
use oddsmith_solve::chain::{self, Absorption};
use oddsmith_solve::{
    Error, Explorer, Fault, Game, Interner, Limits, Moves, Ratio, Reward, Turn, Word,
};
use smallvec::{SmallVec, smallvec};

use super::{Front, Runner, Runs};
use crate::diagnostic::{Diagnostic, Explanation, Result, Retry};
use crate::ir::{Address, Instruction, Register};
use crate::limits::MOST_SITUATIONS;
use crate::ops::{Arithmetic, Value};
use crate::solve::Sharing;
use crate::solve::driver::Driver;
use crate::solve::exploring::{Aside, Cuts, census};
use crate::solve::packing::Words;
use crate::solve::precision::Precision;
use crate::solve::situation::Place;
use crate::solve::trace::Scope;
use crate::vm::{CAP_THE_STAKE, LoopMistake, endless_loop, too_many_situations};

/// A loop within a loop is met again and again, so it has to leave out this much less.
const INNER_TOLERANCE: f64 = 1e-3;
/// A counted loop becomes a chain once it has so many runs, and its tallies make half of them.
const FEWEST_RUNS: usize = 16;

type Amounts = SmallVec<[i64; 2]>;

struct Loop<'a, 'r, 'm, 'f, W: Precision> {
    runner: &'a mut Runner<'r, 'm, 'f, W>,
    head: Address,
    tallies: Tallies<'a>,
    cuts: Cuts,
    /// What the packer held before.
    size_before: usize,
}

struct Tallies<'a> {
    all: &'a [Register],
    /// Those that are read after the loop. With one, a reward is its amount.
    read: Vec<Register>,
    /// With more, a reward is the number of their amounts here.
    amounts: Interner<(), i64>,
}

enum LoopError {
    /// This register holds something other than a number or a record.
    NotATally(Register),
    Failed(Diagnostic),
}

impl<E: Into<Diagnostic>> From<E> for LoopError {
    fn from(fault: E) -> Self {
        Self::Failed(fault.into())
    }
}

/// Takes the `runs` that have reached a loop's `head` through it, and has them go on from there. A
/// loop that `is_counted` needs no chain, so it may just start them on their next round.
pub(super) fn pass<W: Precision>(
    runner: &mut Runner<W>,
    front: &mut Front<W>,
    (head, is_counted): (Address, bool),
    runs: &Runs<W>,
) -> Result<()> {
    // A count that matters only up to some number can't make the states endless, so it stays in them.
    let (routine, layout) = (runner.driver.frame.routine, runner.driver.layout);
    let mut tallies = routine.repetitions[&head].registers(routine).tallies.clone();
    tallies.retain(|tally| !layout.demands[*tally as usize].is_bounded());
    loop {
        match Loop::new(runner, head, &tallies).pass(front, is_counted, runs) {
            Ok(true) => return Ok(()),
            Ok(false) => break,
            Err(LoopError::NotATally(register)) => tallies.retain(|tally| *tally != register),
            Err(LoopError::Failed(fault)) => return Err(fault),
        }
    }
    runs.iter().try_for_each(|(situation, chance)| {
        layout.restore(runner.driver.frame, situation);
        front.go(&mut runner.driver, head + 1, chance.clone())
    })
}

impl<'a, 'r, 'm, 'f, W: Precision> Loop<'a, 'r, 'm, 'f, W> {
    fn new(runner: &'a mut Runner<'r, 'm, 'f, W>, head: Address, tallies: &'a [Register]) -> Self {
        let routine = runner.driver.frame.routine;
        let leaves = |at: &Address| matches!(routine.code[*at as usize], Instruction::Leave { head: it, .. } if it == head);
        let is_read = |tally: &Register| {
            let mut leaves = (head..=routine.repetitions[&head].exit).filter(leaves);
            leaves.any(|at| routine.liveness().live(at).contains(*tally as usize))
        };
        let read = Vec::from_iter(tallies.iter().copied().filter(is_read));
        let (nothing, amounts) = (vec![0; read.len()], Interner::default());
        let mut tallies = Tallies { all: tallies, read, amounts };
        tallies.reward(&nothing);
        let size_before = runner.driver.packer.size();
        Self { runner, head, tallies, cuts: Cuts::default(), size_before }
    }

    /// Says no where it is better to take the `runs` round one by one.
    fn pass(
        mut self,
        front: &mut Front<W>,
        is_counted: bool,
        runs: &Runs<W>,
    ) -> Result<bool, LoopError> {
        let (head, strategy) = (self.head, self.runner.driver.strategy);
        if is_counted && (self.tallies.all.is_empty() || strategy.sharing == Sharing::Never) {
            self.runner.driver.unchained.insert(head);
            return Ok(false);
        }
        let share = if is_counted { 0.0 } else { front.within.map_or(1.0, |_| INNER_TOLERANCE) };
        let (most_states, tolerance) = (MOST_SITUATIONS, share * strategy.tolerance);
        let mut explorer =
            Explorer::new(Limits { most_states, most_rewards: most_states, tolerance });
        for ((place, slots), chance) in runs.iter() {
            let mut state = self.runner.driver.packer.words(place, slots.iter());
            let reward = self.tallies.take(&self.runner.driver, &mut state)?;
            explorer.start(&self, &state, reward, chance.clone());
        }
        let are_few = runs.chances.len() < FEWEST_RUNS.max(2 * explorer.states().len());
        if is_counted && strategy.sharing == Sharing::WhereItPays && are_few {
            return Ok(false);
        }

        let budget = Aside(self.runner.driver.machine.cx.meter.budget());
        let absorption = match chain::solve(&mut explorer, &mut self, &Meter::new(&budget)) {
            Ok(absorption) => absorption,
            Err(Error::Solver(Fault::TooManyStates)) if is_counted => {
                self.runner.driver.unchained.insert(head);
                return Ok(false);
            }
            Err(Error::Game(error @ LoopError::NotATally(_))) => return Err(error),
            Err(Error::Game(LoopError::Failed(fault))) => {
                let is_a_stake = !is_counted && fault.retry() == Some(Retry::Without);
                let fault = if is_a_stake { fault.with_help(CAP_THE_STAKE) } else { fault };
                return Err(self.failed(&explorer, fault));
            }
            Err(Error::Solver(fault)) => {
                let fault = self.blame(&explorer, fault);
                return Err(self.failed(&explorer, fault));
            }
        };
        self.leave(front, &explorer, absorption)?;
        Ok(true)
    }

    /// Has the runs go on from where they have left the loop.
    fn leave(
        self,
        front: &mut Front<W>,
        explorer: &Explorer<W::Ratio>,
        absorption: Absorption<W::Ratio>,
    ) -> Result<()> {
        front.stopped.cut = front.stopped.cut.plus(self.cuts.total(explorer, &absorption));
        let driver = &self.runner.driver;
        let (census, span) =
            (census(driver, explorer, &self), driver.frame.routine.span(self.head));
        let diagnostics = &mut self.runner.driver.machine.cx.diagnostics;
        let explanation = match absorption.truncation {
            None => Explanation::Chain { census, has_cycles: absorption.has_cycles },
            Some(truncation) => {
                diagnostics.cut_loop(span);
                Explanation::Unending { census, rounds: truncation.rounds }
            }
        };
        diagnostics.explain(span, explanation);
        let is_plain = self.least_plain_reward() == Reward::MIN;
        for ending in absorption.endings {
            let (state, amounts) = (explorer.state(ending.to), self.tallies.amounts(ending.reward));
            let driver = &mut self.runner.driver;
            if Place::of(state).at == Place::ENDED {
                front.resume_state(driver, state, ending.chance)?;
                continue;
            }
            let at = driver.unpack(state);
            for (tally, amount) in self.tallies.read.iter().zip(amounts) {
                let codebook = &driver.machine.cx.codebook;
                driver.frame[*tally].set(if is_plain { codebook.admit(amount)? } else { amount });
            }
            front.go(driver, at + 1, ending.chance)?;
        }
        Ok(())
    }

    fn blame(&mut self, explorer: &Explorer<W::Ratio>, fault: Fault) -> Diagnostic {
        let (from, mistake): (_, LoopMistake) = match fault {
            Fault::Endless(state) => (state as usize, endless_loop),
            Fault::TooManyStates => (explorer.explored(), too_many_situations),
            other => return other.into(),
        };
        let state = explorer.states().skip(from).find(|state| !self.is_end(state));
        let driver = &mut self.runner.driver;
        driver.unpack(state.unwrap_or(explorer.state(0)));
        let live = driver.frame.routine.liveness().live(self.head);
        mistake(&driver.machine.cx, driver.frame, self.head, &|register, value: &Value| {
            let demand = driver.layout.demands[register as usize];
            demand.qualify(value).filter(|_| live.contains(register as usize))
        })
    }

    /// A loop that is small isn't to blame for the time that something in it takes.
    fn failed(&self, explorer: &Explorer<W::Ratio>, fault: Diagnostic) -> LoopError {
        let driver = &self.runner.driver;
        let (census, span) = (census(driver, explorer, self), driver.frame.routine.span(self.head));
        if census.causes.is_empty() { fault } else { fault.with_census("loop", span, census) }
            .into()
    }
}

impl Tallies<'_> {
    /// Takes them out of a `state`, and gives their amounts as a reward.
    #[inline]
    fn take<W: Precision>(
        &mut self,
        driver: &Driver<W>,
        state: &mut [Word],
    ) -> Result<Reward, LoopError> {
        let mut amounts = Amounts::new();
        let registers = driver.registers(Place::of(state).at);
        for tally in self.all {
            let word =
                registers.binary_search(tally).map_or(0, |it| std::mem::take(&mut state[1 + it]));
            if self.read.contains(tally) {
                let amount = driver.packer.slot(word).as_number();
                let amount = amount.filter(|it| !driver.machine.cx.codebook.is_name(*it));
                amounts.push(amount.ok_or(LoopError::NotATally(*tally))?);
            }
        }
        Ok(self.reward(&amounts))
    }

    #[inline]
    fn reward(&mut self, amounts: &[i64]) -> Reward {
        match amounts {
            [] => 0,
            [one] => *one,
            several => self.amounts.intern_slice((), several).0.into(),
        }
    }

    fn amounts(&self, reward: Reward) -> Amounts {
        if self.read.len() > 1 {
            self.amounts.get(reward as u32).1.into()
        } else {
            smallvec![reward]
        }
    }
}

impl<W: Precision> Game for Loop<'_, '_, '_, '_, W> {
    type Chance = W::Ratio;
    type Error = LoopError;

    fn is_end(&self, state: &[Word]) -> bool {
        Place::of(state).at != self.head
    }

    fn moves(
        &mut self,
        state: &[Word],
        moves: &mut Moves<W::Ratio>,
    ) -> Result<Turn<W::Ratio>, LoopError> {
        // Only runs that haven't come round yet need a front.
        let (head, mut front) = (self.head, None);
        let (scope, new) = (Scope::Round(head, self.tallies.all), || Front::within(head));
        let is_traced = self.runner.traced((state, scope), |driver, next, chance| {
            if Place::of(next).at != head {
                return Ok(front.get_or_insert_with(new).resume_state(
                    driver,
                    next,
                    chance.clone(),
                )?);
            }
            let mut next = Words::from_slice(next);
            let reward = self.tallies.take(driver, &mut next)?;
            moves.push(&next, reward, chance.clone());
            Ok::<_, LoopError>(())
        })?;
        if !is_traced {
            self.runner.driver.unpack(state);
            front.insert(new()).go(&mut self.runner.driver, head + 1, Ratio::one())?;
        }
        let Some(front) = front else { return Ok(Turn::Chance) };
        let runs = self.runner.finish(front)?;
        for ((place, slots), chance) in runs.iter() {
            let mut next = self.runner.driver.packer.words(place, slots.iter());
            let reward = self.tallies.take(&self.runner.driver, &mut next)?;
            moves.push(&next, reward, chance.clone());
        }
        self.cuts.add(state, runs.cut);
        Ok(Turn::Chance)
    }

    fn least_plain_reward(&self) -> Reward {
        match self.tallies.read.len() {
            ..=1 => self.runner.driver.least_plain_reward(),
            _ => Reward::MAX,
        }
    }

    fn add(&mut self, left: Reward, sign: i64, right: Reward) -> Result<Reward, LoopError> {
        let rule = if sign < 0 { Arithmetic::Subtract } else { Arithmetic::Add };
        let codebook = &self.runner.driver.machine.cx.codebook;
        let pairs = self.tallies.amounts(left).into_iter().zip(self.tallies.amounts(right));
        let sums = pairs.map(|(left, right)| rule.of_any(codebook, left, right));
        let sums = sums.collect::<Result<Amounts>>()?;
        Ok(self.tallies.reward(&sums))
    }

    fn is_harmless_if_rare(error: &LoopError) -> bool {
        matches!(error, LoopError::Failed(fault) if fault.retry() == Some(Retry::Without))
    }

    fn counts_visits(&self) -> bool {
        !self.cuts.is_empty()
    }

    fn size(&self) -> usize {
        (self.runner.driver.packer.size() - self.size_before).max(self.tallies.amounts.len())
    }
}
