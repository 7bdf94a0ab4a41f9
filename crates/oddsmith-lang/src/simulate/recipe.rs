//! How to roll some dice, without their odds.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use oddsmith_dice::StepBudget;
use oddsmith_dice::play::Standing;
use oddsmith_dice::text::grouped;
use oddsmith_dice::{Budget, Meter};
use rustc_hash::FxBuildHasher;

use super::fair_pool::FairPool;
use crate::diagnostic::{Diagnostic, Listing, Result, Span};
use crate::limits::MOST_RECIPE_DEPTH;
use crate::ops::{Context, Cut, Dice, DiceOp, Faces, Form, Outline, Value};
use crate::outcome::Codebook;
use crate::solve::{BestPlay, Exact, Layout, Scores, Strategy};
use crate::vm::{Call, Frame, KeptCall, Machine, Purpose, Question, Slot};

/// For the little that rolling can't tell, such as `[maximum of DICE]`.
static EXACT: Exact<f64> = Exact::new(Strategy::QUICKEST);

pub(super) fn exact_machine<'a>(codebook: &Codebook, budget: &'a dyn Budget) -> Machine<'a> {
    Machine::new(&EXACT, codebook.clone(), budget)
}

/// A slot with its dice worked out, by an exact `machine`.
pub(super) fn worked_out(machine: &mut Machine, slot: &Slot) -> Result<Slot> {
    let Slot::Value(Value::Dice(dice)) = slot else { return Ok(slot.clone()) };
    Ok(Slot::Value(Value::Dice(Recipe::of(dice).exactly(machine)?.clone())))
}

pub(super) struct Recipe {
    pub(super) procedure: Procedure,
    pub(super) fair: Option<FairPool>,
    pub(super) span: Span,
    pub(super) witness: OnceLock<Witness>,
    codebook: Codebook,
    fingerprint: u64,
    depth: u32,
    exact: OnceLock<Dice>,
    briefly: OnceLock<Option<Dice>>,
}

pub(super) enum Procedure {
    Made(DiceOp),
    Expansion(Box<Expansion>),
}

/// An outcome that an expansion can have, or that it has none.
#[derive(Clone, Copy)]
pub(super) enum Witness {
    Outcome(i64),
    Empty { is_cut: bool },
}

/// A call that has asked for a roll, or is yet to. Each trial answers it anew.
pub(super) struct Expansion {
    call: KeptCall,
    pub(super) question: Option<Question>,
    // These are a game's.
    best_play: OnceLock<Result<(Arc<BestPlay>, Listing)>>,
    situations: OnceLock<Box<(Layout, Scores)>>,
    pub(super) standing: OnceLock<Standing>,
}

impl Recipe {
    pub(super) fn dice(
        procedure: Procedure,
        outline: Outline,
        cut: Cut,
        cx: &Context,
    ) -> Result<Dice> {
        let (parts, fair, fingerprint) = match &procedure {
            Procedure::Made(op) => {
                let fair = FairPool::of(op, |part| Self::of(part).fair.as_ref());
                (op.parts(), fair, FxBuildHasher.hash_one(op))
            }
            Procedure::Expansion(expansion) => {
                let Call { function, inputs, open, .. } = expansion.call();
                let dice = inputs.iter().filter_map(|input| input.value()?.dice());
                (dice.collect(), None, FxBuildHasher.hash_one((function, inputs, open)))
            }
        };
        let depth = parts.into_iter().map(|part| Self::of(part).depth).max().unwrap_or(0) + 1;
        if depth > MOST_RECIPE_DEPTH {
            let limit = grouped(MOST_RECIPE_DEPTH);
            return Err(Diagnostic::limit(format!(
                "this is more than {limit} operations deep, the limit for rolling"
            ))
            .with_help("add many like dice with `d`, as in `1000d6`"));
        }
        let (witness, exact, briefly) = Default::default();
        let (span, codebook) = (cx.span, cx.codebook.clone());
        let recipe =
            Self { procedure, fair, span, witness, codebook, fingerprint, depth, exact, briefly };
        Ok(Dice::new(recipe, outline, cut))
    }

    #[inline]
    pub(super) fn of(dice: &Dice) -> &Self {
        dice.downcast()
    }

    /// The game whose very result it is.
    pub(super) fn game(&self) -> Option<&Expansion> {
        let Procedure::Expansion(expansion) = &self.procedure else { return None };
        let Call { library, function, .. } = expansion.call();
        library.routine(function).chooses.then_some(expansion)
    }

    /// The same dice, worked out.
    fn exactly(&self, machine: &mut Machine) -> Result<&Dice> {
        if let Some(exact) = self.exact.get() {
            return Ok(exact);
        }
        let exact = match &self.procedure {
            Procedure::Made(op) => {
                let mut op = op.clone();
                for part in op.parts_mut() {
                    *part = Self::of(part).exactly(machine)?.clone();
                }
                machine.cx.make(op)
            }
            Procedure::Expansion(expansion) => {
                let call = expansion.call_worked_out(machine)?;
                let result = machine.invoke(call.get(), Purpose::Call);
                result.and_then(|it| machine.cx.pool(&it.result.expect("an expansion gives a die")))
            }
        };
        let exact = exact.map_err(|fault| fault.at(self.span))?;
        Ok(self.exact.get_or_init(|| exact))
    }

    fn worked_out(&self, budget: &dyn Budget) -> Result<&dyn Form> {
        self.exactly(&mut exact_machine(&self.codebook, budget)).map(Dice::form)
    }

    /// The same dice worked out, if a short spell of work does it.
    pub(super) fn briefly(&self, budget: &dyn Budget) -> Option<&dyn Form> {
        let spell = StepBudget::second(budget);
        let work = || self.exactly(&mut exact_machine(&self.codebook, &spell)).ok().cloned();
        self.briefly.get_or_init(work).as_ref().map(Dice::form)
    }
}

impl Form for Recipe {
    fn totals(&self, meter: &Meter) -> Result<&[i64]> {
        self.worked_out(meter.budget())?.totals(meter)
    }

    fn groups(&self, meter: &Meter) -> Result<Vec<&dyn Faces>> {
        self.worked_out(meter.budget())?.groups(meter)
    }

    fn standard(&self, meter: &Meter) -> Option<(u64, u64)> {
        match &self.procedure {
            Procedure::Made(DiceOp::Fair(1, sides)) => Some((1, sides.unsigned_abs())),
            Procedure::Made(DiceOp::Repeat(count, die))
                if let Some((1, sides)) = die.form().standard(meter) =>
            {
                Some((*count, sides))
            }
            _ => self.briefly(meter.budget())?.standard(meter),
        }
    }

    fn words(&self) -> usize {
        if let Procedure::Made(DiceOp::Faces(faces)) = &self.procedure { faces.len() } else { 0 }
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Recipes share their parts, so comparing deep ones part by part could take for ever. Like
    /// calls need no comparing, as the memo gives them one recipe.
    fn is_like(&self, other: &Dice) -> bool {
        let procedures = (&self.procedure, &Self::of(other).procedure);
        self.depth < 8 && matches!(procedures, (Procedure::Made(a), Procedure::Made(b)) if a == b)
    }
}

impl Expansion {
    pub(super) fn new(call: Call, question: Option<Question>) -> Self {
        let (best_play, situations, standing) = Default::default();
        Self { call: call.into(), question, best_play, situations, standing }
    }

    #[inline]
    pub(super) fn call(&self) -> Call<'_> {
        self.call.get()
    }

    /// The same as an exact `machine` has it.
    pub(super) fn call_worked_out(&self, machine: &mut Machine) -> Result<KeptCall> {
        let mut call = self.call.clone();
        for input in &mut call.inputs {
            *input = worked_out(machine, input)?;
        }
        Ok(call)
    }

    /// Finds the best play of its game.
    pub(super) fn solve(
        &self,
        cx: &mut Context,
        lists_choices: bool,
    ) -> Result<(Arc<BestPlay>, Listing)> {
        let machine = &mut exact_machine(&cx.codebook, cx.meter.budget());
        let call = self.call_worked_out(machine)?;
        let found = BestPlay::find(machine, &mut Frame::new(call.get()), lists_choices)?;
        cx.diagnostics.append(std::mem::take(&mut machine.cx.diagnostics));
        Ok(found)
    }

    /// The same, once for all its trials.
    #[inline]
    pub(super) fn best_play(&self, cx: &mut Context, lists_choices: bool) -> Result<&BestPlay> {
        let found = self.best_play.get_or_init(|| self.solve(cx, lists_choices));
        let (play, listing) = found.as_ref().map_err(Clone::clone)?;
        cx.diagnostics.list_choices(listing);
        cx.diagnostics
            .played(self.call().function.0, self.standing.get_or_init(|| play.standing.clone()));
        Ok(play)
    }

    /// What the situations of its game are made of, and what rides along.
    pub(super) fn situations(&self) -> Result<&(Layout, Scores)> {
        let frame = &Frame::new(self.call());
        frame.routine.admit_rolls()?;
        Ok(self.situations.get_or_init(|| {
            let layout = Layout::from(frame, 0);
            let scores = Scores::of(frame, &layout);
            (layout, scores).into()
        }))
    }
}
