//! Estimates: dice as recipes, and questions answered by really rolling them.

mod counts;
mod course;
mod fair_pool;
mod recipe;
mod roller;
mod rolls;
mod sample;
mod story;
mod throw;
mod told;

use oddsmith_dice::Stream;

use self::recipe::{Expansion, Procedure, Recipe, Witness};
pub(crate) use self::roller::Policy;
use self::roller::Roller;
pub(crate) use self::rolls::Rolled;
pub use self::rolls::TakeRoll;
pub(crate) use self::sample::Sampled;
pub(crate) use self::story::{SIDES, Story, Task, Telling};
pub use self::story::{Seating, Setup, Turn};
pub use self::throw::{Fate, Roll, Throw};
pub(crate) use self::told::Told;
use crate::diagnostic::{Explanation, Result};
use crate::ir::CallSite;
use crate::ops::{Arithmetic, Backend, Context, Cut, Dice, DiceOp, Operation, Outline};
use crate::vm::{Frame, Machine, Question, Solver};

/// The solver that puts everything off until an output is rolled.
#[derive(Clone, Copy)]
pub(crate) struct Simulated(pub(crate) Policy);

impl Backend for Simulated {
    fn make(&self, op: &DiceOp, outline: Outline, cx: &Context) -> Result<Dice> {
        Recipe::dice(Procedure::Made(op.clone()), outline, Cut::NONE, cx)
    }
}

impl Solver for Simulated {
    fn answer(&self, machine: &mut Machine, frame: &mut Frame, question: Question) -> Result<Dice> {
        put_off(machine, frame, Some(question))
    }

    fn play(&self, machine: &mut Machine, frame: &mut Frame) -> Result<Dice> {
        put_off(machine, frame, None)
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
        if !matches!(recipe.procedure, Procedure::Expansion(_))
            || frame.routine.returns(call, can_wait)
            || recipe.game().is_some() && !matches!(self.0, Policy::Best { .. })
        {
            return Ok(die);
        }
        match Roller::witness(machine, recipe, self.0)? {
            Witness::Outcome(_) => Ok(die),
            Witness::Empty { is_cut } => {
                let (empty, cut) = (Procedure::Made(DiceOp::Empty(0)), Cut::by_depth_if(is_cut));
                Recipe::dice(empty, Outline::empty(0), cut, &machine.cx)
            }
        }
    }
}

/// The recipe for a call, which has got as far as this `question` or has yet to start.
fn put_off(machine: &mut Machine, frame: &Frame, question: Option<Question>) -> Result<Dice> {
    machine.cx.diagnostics.explain(frame.call.span, Explanation::Simulated);
    // The body hasn't run, so there is no telling how deep it goes.
    machine.deepest = u32::MAX;
    let expansion = Procedure::Expansion(Expansion::new(frame.call, question).into());
    Recipe::dice(expansion, Outline::DIE, Cut::NONE, &machine.cx)
}

/// The stream for one block of one output.
fn stream(seed: u64, output: usize, block: u64) -> Stream {
    Stream::new(Stream::new(seed, output as u64).bits(), block)
}
