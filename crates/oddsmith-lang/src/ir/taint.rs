//! Which of a routine's values come from a roll.
//!
//! A value does if it is worked out from one that does, or is assigned in a block that one decides
//! on. All runs reach the same commands, and agree on whatever comes from no roll.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::{Address, Instruction, Register, Routine};
use crate::diagnostic::{Diagnostic, Misreading, Result};
use crate::syntax::{Command, Tree};

/// For each instruction, the registers that may come from a roll on reaching it.
#[derive(Clone, Default)]
pub(crate) struct Taint(Vec<FixedBitSet>);

impl Taint {
    pub(crate) fn of(routine: &Routine) -> Self {
        Self::from(routine, &|at| is_roll(routine, at))
    }

    /// The same for the values that come from an instruction which `is_source`, until they are shown to all.
    pub(super) fn from(routine: &Routine, is_source: &dyn Fn(Address) -> bool) -> Self {
        let mut taint = Self::nothing(routine);
        taint.spread(routine, 0..routine.code.len() as Address, is_source);
        taint
    }

    /// Fails if a command would differ from run to run.
    pub(crate) fn of_top_level(routine: &Routine, tree: &Tree) -> Result<Self> {
        if !routine.rolls {
            return Ok(Self::default());
        }
        let first = routine.code.iter().position(|it| matches!(it, Instruction::Roll(_)));
        routine.admit_rolls().map_err(|it| it.at(routine.span(first.unwrap_or(0) as Address)))?;
        let mut taint = Self::nothing(routine);
        let deciders =
            taint.spread(routine, 0..routine.code.len() as Address, &|at| is_roll(routine, at));
        for (at, instruction) in (0..).zip(&routine.code) {
            if let Instruction::Command(command, _) = instruction {
                taint.admit(command, at, deciders[at as usize], routine, tree)?;
            }
        }
        Ok(taint)
    }

    fn nothing(routine: &Routine) -> Self {
        Self(vec![FixedBitSet::with_capacity(routine.constants.len()); routine.code.len()])
    }

    pub(crate) fn is_rolled(&self, at: Address, register: Register) -> bool {
        self.0.get(at as usize).is_some_and(|rolled| rolled.contains(register as usize))
    }

    /// Whether the runs that have carried out the command `at` are all the same from there on.
    pub(crate) fn ends_at(&self, at: Address, routine: &Routine) -> bool {
        routine.liveness().live(at + 1).is_disjoint(&self.0[at as usize + 1])
    }

    /// Follows the values through a stretch of code until nothing changes, and takes in those of each
    /// instruction that `is_source`. Gives, for each instruction, the outermost branch on a roll that it stands under.
    fn spread(
        &mut self,
        routine: &Routine,
        stretch: Range<Address>,
        is_source: &dyn Fn(Address) -> bool,
    ) -> Vec<Option<Address>> {
        let (mut deciders, mut changed) = (vec![None; routine.code.len()], true);
        let mut branches = FixedBitSet::with_capacity(routine.code.len());
        while std::mem::take(&mut changed) {
            for at in stretch.clone() {
                let instruction = &routine.code[at as usize];
                let reads_roll = instruction.reads().iter().any(|it| self.is_rolled(at, *it));
                if reads_roll && !branches.put(at as usize) {
                    for decided in decided_by(routine, at) {
                        deciders[decided as usize].get_or_insert(at);
                        changed |= decided < at;
                    }
                }
                let is_rolled = reads_roll || deciders[at as usize].is_some() || is_source(at);
                for (next, writes) in instruction.edges(at) {
                    let mut after = self.0[at as usize].clone();
                    writes.iter().for_each(|register| after.set(*register as usize, is_rolled));
                    match instruction {
                        Instruction::Roll(rolls) if is_source(at) => {
                            after.extend(rolls.iter().map(|(register, _)| *register as usize))
                        }
                        Instruction::Show { value, to: None, .. } if !is_source(at) => {
                            after.remove(*value as usize)
                        }
                        _ => {}
                    }
                    changed |= !after.is_subset(&self.0[next as usize]);
                    self.0[next as usize].union_with(&after);
                }
            }
        }
        deciders
    }

    fn admit(
        &self,
        command: &Command<Register>,
        at: Address,
        decider: Option<Address>,
        routine: &Routine,
        tree: &Tree,
    ) -> Result<()> {
        let (keyword, help) = match command {
            Command::Output { .. } => (
                "output",
                "assign in the branches, and output afterwards:\n\n\
                 if … { RESULT: \"hit\" } else { RESULT: \"miss\" }\noutput RESULT",
            ),
            Command::Define(_) => ("function", "move the function above the block"),
            Command::SetOrder(_) | Command::SetFunctionDepth(_) | Command::SetExplodeDepth(_) => {
                ("set", "a setting holds for every run, so move it above the roll")
            }
        };
        if let Some(decider) = decider {
            let message = format!("`{keyword}` can't stand in a block that a roll decides on");
            return Err(Diagnostic::error(message).at(routine.span(decider)).with_help(help));
        }
        if keyword == "set" && command.operand().is_some_and(|it| self.is_rolled(at, *it)) {
            return Err(Diagnostic::error("a setting can't come from a roll")
                .at(routine.span(at))
                .with_help(help));
        }
        let Some((variable, span)) = command.shown().find(|it| self.is_rolled(at, it.0.0 as _))
        else {
            return Ok(());
        };
        let name = &tree.variables[variable.0];
        Err(Diagnostic::error(format!("a label is for all runs, and `{name}` comes from a roll"))
            .at(span)
            .with_help(format!(
                "leave it out of the label; to see it beside the value, write `output ({}: {name}, value: …)`",
                name.to_lowercase().replace('_', "")
            )))
    }

    /// A `given` in a `loop` that outputs, on a roll from before that loop.
    pub(crate) fn lasting_given(&self, routine: &Routine) -> Option<Misreading> {
        let instruction = |at: &Address| &routine.code[*at as usize];
        let condition = |at: Address| match *instruction(&at) {
            Instruction::Unless { condition, keyword: "given", .. } => Some((at, condition)),
            _ => None,
        };
        let is_output =
            |at| matches!(instruction(&at), Instruction::Command(Command::Output { .. }, _));
        let mut earlier = None;
        let (given, _) = routine.loops.iter().find_map(|(body, _)| {
            let is_while = matches!(instruction(body.start()), Instruction::Round(_));
            let givens: Vec<_> = body.clone().filter_map(condition).collect();
            if is_while || givens.is_empty() || !body.clone().any(is_output) {
                return None;
            }
            let (earlier, entry) =
                (earlier.get_or_insert_with(|| Self::nothing(routine)), body.start() - 1);
            body.clone().for_each(|at| earlier.0[at as usize].clear());
            earlier.0[entry as usize].clone_from(&self.0[entry as usize]);
            earlier.spread(routine, entry..body.end() + 1, &|_| false);
            givens.into_iter().find(|(at, it)| earlier.is_rolled(*at, *it))
        })?;
        let misreading = Misreading::new("this `given` holds for the later turns of the loop too")
            .advise("to start afresh each turn, move the `roll` into the loop")
            .advise("for each turn to keep the conditions before it, count the turns with `while`");
        Some(misreading.at(routine.span(given)))
    }
}

/// What is shown still comes from its roll.
fn is_roll(routine: &Routine, at: Address) -> bool {
    matches!(routine.code[at as usize], Instruction::Roll(_) | Instruction::Show { .. })
}

/// The instructions of which the one `at` an address decides whether they run, or how often. Where a
/// branch leaves a loop or a step, the rest of that is among them.
fn decided_by(routine: &Routine, at: Address) -> Range<Address> {
    let (Instruction::Unless { target: end, .. }
    | Instruction::EnterRange(_, end)
    | Instruction::EnterSequence(_, end)) = routine.code[at as usize]
    else {
        return at..at;
    };
    let (mut decided, mut from) = (at + 1..end, at + 1);
    while from < decided.end {
        for (to, _) in routine.code[from as usize].edges(from) {
            decided = decided.start.min(to)..decided.end.max(to);
        }
        from += 1;
    }
    decided
}
