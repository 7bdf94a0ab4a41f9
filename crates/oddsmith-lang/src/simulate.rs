//! Dice as recipes, which are then really rolled.

mod counts;
mod plain;
mod recipe;
mod roller;
mod throw;

use oddsmith_dice::{DiceError, MOST_OUTCOMES, Odds, Stream, Weights, run_blocks};

use self::counts::Counts;
pub(crate) use self::recipe::{Recipe, Simulated};
use self::roller::Roller;
pub use self::throw::{Fate, Roll, Throw};
use crate::Diagnostic;
use crate::script::Output;
use crate::vm::Machine;

/// Trials in a block. Each block has its own stream, so threads don't change the counts.
const BLOCK: u64 = 1 << 13;

/// The stream for one block of one output.
fn stream(seed: u64, output: usize, block: u64) -> Stream {
    Stream::new(Stream::new(seed, output as u64).bits(), block)
}

/// Rolls an output so many times, and adds what came up to the `odds`. If it is stopped,
/// the rolls made so far still make an estimate.
pub(crate) fn sample(
    machine: &mut Machine<Simulated>,
    output: Output<Recipe>,
    trials: u64,
    seed: u64,
    odds: &mut Vec<Odds>,
) -> Result<(), Diagnostic> {
    let Output { number, label, dice: ref recipe } = output;
    let (budget, span, diagnostics) =
        (machine.meter.budget(), machine.span, &mut machine.diagnostics);
    let (blocks, mut done) = (trials.div_ceil(BLOCK), 0);
    let mut all = Counts::default();
    let worker = || {
        let mut machine = Machine::new(Simulated, budget);
        machine.span = span;
        move |block| {
            let mut roller = Roller::new(&mut machine, stream(seed, number, block));
            let mut counts = Counts::default();
            for _ in 0..BLOCK.min(trials - block * BLOCK) {
                let Some(value) = roller.outcome(recipe)? else { break };
                counts.add(value, 1);
            }
            Ok::<_, Diagnostic>((counts, std::mem::take(&mut machine.diagnostics)))
        }
    };
    let status = run_blocks(blocks, budget.threads(), worker, |(counts, remarks)| {
        diagnostics.append(remarks);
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
pub(crate) fn roll(
    machine: &mut Machine<Simulated>,
    output: &Output<Recipe>,
    turn: u64,
    seed: u64,
) -> Result<Roll, Diagnostic> {
    let mut roller = Roller::new(machine, stream(seed, output.number, turn)).recording();
    let value = roller.outcome(&output.dice)?;
    Ok(roller.into_record().into_roll(output.label.clone(), value))
}
