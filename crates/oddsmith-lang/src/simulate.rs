//! Estimates: dice as recipes, and questions answered by really rolling them.

mod counts;
mod fair_pool;
mod recipe;
mod roller;
mod throw;

use oddsmith_dice::{DiceError, MOST_OUTCOMES, Odds, Stream, Weights, run_blocks};

use self::counts::Counts;
use self::recipe::{Expansion, Procedure, Recipe};
use self::roller::Roller;
pub use self::throw::{Fate, Roll, Throw};
use crate::diagnostic::{Diagnostic, Explanation, Result};
use crate::ir::CallSite;
use crate::ops::{Arithmetic, Backend, Context, Dice, DiceOp, Operation, Outline};
use crate::vm::{Frame, Machine, Output, Question, Solver};

/// The solver that puts everything off until an output is rolled.
pub(crate) struct Simulated;

impl Backend for Simulated {
    fn make(&self, op: &DiceOp, outline: Outline, cx: &Context) -> Result<Dice> {
        Recipe::dice(Procedure::Made(op.clone()), outline, cx.span)
    }
}

impl Solver for Simulated {
    fn answer(&self, machine: &mut Machine, frame: &mut Frame, question: Question) -> Result<Dice> {
        machine.cx.diagnostics.explain(frame.call.span, Explanation::Simulated);
        // The body hasn't run, so there is no telling how deep it goes.
        machine.deepest = u32::MAX;
        let expansion = Procedure::Expansion(Expansion::new(frame.call, question));
        Recipe::dice(expansion, Outline::DIE, frame.call.span)
    }

    /// Finding out takes a try at the whole call. Doing that at each level of a recursion would
    /// square its cost, so it is left to the roller wherever the difference can wait.
    fn resolve(
        &self,
        machine: &mut Machine,
        frame: &Frame,
        call: &CallSite,
        die: Dice,
    ) -> Result<Dice> {
        use Arithmetic::{Add, Highest, Lowest, Multiply};
        let can_wait = |it: &Operation| {
            frame.is_rolled && matches!(it.arithmetic(), Some(Add | Multiply | Highest | Lowest))
        };
        let recipe = Recipe::of(&die);
        let is_empty = matches!(recipe.procedure, Procedure::Expansion(_))
            && !frame.routine.returns(call, can_wait)
            && Roller::witness(machine, recipe)?.is_none();
        if is_empty { machine.cx.make(DiceOp::Empty(0)) } else { Ok(die) }
    }
}

/// Trials in a block. Each block has its own stream, so threads don't change the counts.
const BLOCK: u64 = 1 << 13;

/// The stream for one block of one output.
fn stream(seed: u64, output: usize, block: u64) -> Stream {
    Stream::new(Stream::new(seed, output as u64).bits(), block)
}

/// Rolls an output so many times, and adds what came up to the `odds`. If it is stopped,
/// the rolls made so far still make an estimate.
pub(crate) fn sample(
    machine: &mut Machine,
    output: Output,
    trials: u64,
    seed: u64,
    odds: &mut Vec<Odds>,
) -> Result<()> {
    let Output { number, label, ref dice } = output;
    let (budget, span, recipe) = (machine.cx.meter.budget(), machine.cx.span, Recipe::of(dice));
    let (blocks, mut done) = (trials.div_ceil(BLOCK), 0);
    let mut all = Counts::default();
    let worker = || {
        let mut machine = Machine::new(&Simulated, budget);
        machine.cx.span = span;
        move |block| {
            let mut roller = Roller::new(&mut machine, stream(seed, number, block));
            let mut counts = Counts::default();
            for _ in 0..BLOCK.min(trials - block * BLOCK) {
                let Some(value) = roller.outcome(recipe)? else { break };
                counts.add(value, 1);
            }
            Ok::<_, Diagnostic>((counts, std::mem::take(&mut machine.cx.diagnostics)))
        }
    };
    let status = run_blocks(blocks, budget.threads(), worker, |(counts, remarks)| {
        machine.cx.diagnostics.append(remarks);
        counts.entries().for_each(|(value, count)| all.add(value, count));
        done += 1;
        budget.progress(done, blocks);
        budget.poll()?;
        if all.outliers() > MOST_OUTCOMES { Err(DiceError::TooManyOutcomes.into()) } else { Ok(()) }
    });
    if status.is_ok() || done > 0 && status.as_ref().is_err_and(Diagnostic::is_stop) {
        let mut all: Vec<_> = all.entries().collect();
        all.sort_unstable();
        let (values, counts) = all.into_iter().unzip();
        odds.push(Odds { label, values, weights: Weights::Sampled(counts) });
    }
    status
}

/// Rolls an output once, for the `turn` with this number, and keeps a record of the dice.
pub(crate) fn roll(machine: &mut Machine, output: &Output, turn: u64, seed: u64) -> Result<Roll> {
    let mut roller = Roller::new(machine, stream(seed, output.number, turn)).recording();
    let value = roller.outcome(Recipe::of(&output.dice))?;
    Ok(roller.into_record().into_roll(output.label.clone(), value))
}
