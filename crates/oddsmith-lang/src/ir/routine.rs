//! A function, or the top level, as instructions.

mod calculations;
mod tallies;

use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::calculations::Calculation;
pub(crate) use self::tallies::Repetition;
use super::liveness::Liveness;
use super::{Address, CallSite, Decision, Instruction, Loop, Register};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::limits::MOST_ROLLING_INSTRUCTIONS;
use crate::ops::{Operation, Value, chance};
use crate::syntax::Variable;

/// Its first registers are its inputs: its parameters, then its free variables.
#[derive(Debug, Default)]
pub(crate) struct Routine {
    pub(crate) code: Vec<Instruction>,
    /// One for each instruction.
    pub(crate) provenance: Vec<Provenance>,
    /// One for each register.
    pub(crate) constants: Vec<Option<Value>>,
    pub(crate) inputs: usize,
    /// The registers that hold variables.
    pub(crate) variables: FxHashMap<Register, Variable>,
    /// The inputs that a run may change, and that the next has afresh.
    pub(crate) overwritten: Vec<Register>,
    /// The free variables that it assigns to, which one run of an expansion leaves to the next.
    pub(crate) carried: Vec<Register>,
    /// Each loop's body and closing instruction, and its counter. Outer loops come first.
    pub(crate) loops: Vec<(RangeInclusive<Address>, Register)>,
    /// Those of the loops that are tail calls.
    pub(crate) recursions: Vec<(RangeInclusive<Address>, Register)>,
    /// Each `while`, and each `loop` that chance decides, by its first instruction.
    pub(crate) repetitions: FxHashMap<Address, Repetition>,
    /// Each `if`, loop, call and step, after any that lie within it.
    pub(super) compounds: Vec<Range<Address>>,
    /// Whether it has `roll`, `draw`, `given` or `choose`.
    pub(crate) rolls: bool,
    pub(crate) chooses: bool,
    /// Whether it chooses and has `secret`, and whether it chooses and has `players`.
    pub(crate) has_secrets: bool,
    pub(crate) has_players: bool,
    /// The most built-ins and inlined calls that it opens within each other.
    pub(crate) levels: u32,
    /// Whether it can end up calling itself.
    pub(crate) recursive: bool,
    pub(crate) name: Span,
    pub(super) liveness: OnceLock<Liveness>,
    pub(super) calculations: OnceLock<Vec<Calculation>>,
}

/// Where an instruction came from.
#[derive(Debug)]
pub(crate) struct Provenance {
    pub(crate) span: Span,
    /// How many inlined calls are open here.
    pub(crate) level: u32,
    pub(crate) in_loop: bool,
    /// Whether it is a step towards an output, and so bears on no other.
    pub(crate) in_output: bool,
    /// Whether it is part of a statement that is `secret`.
    pub(crate) in_secret: bool,
    pub(crate) pitfall: Option<Box<Pitfall>>,
    pub(crate) telling: Telling,
}

/// What an instruction is to someone who follows a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Telling {
    #[default]
    Plain,
    /// It tries an option for `where`, so what it assigns means nothing.
    Trial,
    /// A `roll` or a `draw`, whose outcome is on its way to this register.
    Roll(Register),
    Draw(Register),
}

/// An operation that is a mistake only for its place in the source.
#[derive(Debug)]
pub(crate) enum Pitfall {
    /// It takes what stands here after `roll`, which can't be a sequence.
    Rolled(Span),
    Compared(Sides),
}

/// Those of a comparison.
#[derive(Debug)]
pub(crate) struct Sides {
    pub(crate) spans: [Span; 2],
    pub(crate) sign: &'static str,
    /// After `roll`, they can't be dice and a sequence.
    pub(crate) are_rolled: bool,
    /// The one that is set against a bare `d100`, and so can't be a fraction. If it is written as
    /// one, as `100%` is, it can't be anything.
    pub(crate) percentage: Option<(usize, bool)>,
}

impl Routine {
    /// Whether a call's result goes straight on to be returned, `through` nothing but some operations.
    pub(crate) fn returns(&self, call: &CallSite, through: impl Fn(&Operation) -> bool) -> bool {
        let (mut at, mut holders) = (call.after, SmallVec::<[_; 4]>::from_elem(call.to, 1));
        // It is asked at every call, so it looks only a little way ahead.
        for _ in 0..32 {
            let instruction = &self.code[at as usize];
            let reads_it = instruction.reads().iter().any(|it| holders.contains(it));
            match instruction {
                Instruction::Return(_) => return true,
                _ if !reads_it => {}
                Instruction::Apply { operation, to, .. } if through(operation) => holders.push(*to),
                _ => return false,
            }
            let [(next, _)] = instruction.edges(at)[..] else { return false };
            at = next;
        }
        false
    }

    pub(crate) fn lap_counted_by(&self, counter: Register) -> Option<Loop> {
        let (body, _) = self.loops.iter().find(|(_, it)| *it == counter)?;
        if let Instruction::Next(lap, _) = self.code[*body.end() as usize] {
            Some(lap)
        } else {
            None
        }
    }

    /// The registers that are live `at` an address, and the counters of the loops that are open there.
    pub(crate) fn needed(&self, at: Address) -> FixedBitSet {
        let open = self.loops.iter().filter(|(body, _)| body.contains(&at));
        let mut registers = self.liveness().live(at).clone();
        registers.extend(open.map(|(_, counter)| *counter as usize));
        registers
    }

    pub(crate) fn is_choice(&self, at: Address) -> bool {
        matches!(self.code[at as usize], Instruction::Choose(_))
    }

    /// Whether what a `register` holds `at` an address was last seen to come from a test, a little way back.
    pub(crate) fn is_from_test(&self, at: Address, mut register: Register) -> bool {
        for instruction in self.code[..at as usize].iter().rev().take(64) {
            match instruction {
                Instruction::Copy { to, from } if *to == register => register = *from,
                Instruction::Apply { operation, operands, to } if *to == register => {
                    if !operation.is_named(chance::ROLL.name) {
                        let is_logic = ["!", "&", "|"].contains(&operation.name());
                        return is_logic || operation.is_comparison();
                    }
                    register = operands[0];
                }
                _ if instruction.edges(0).iter().any(|it| it.1.contains(&register)) => break,
                _ => {}
            }
        }
        false
    }

    /// The one that is `at` an address.
    pub(crate) fn choice(&self, at: Address) -> &Decision {
        let Instruction::Choose(choice) = &self.code[at as usize] else {
            unreachable!("it is a choice")
        };
        choice
    }

    /// The registers that these instructions write.
    pub(crate) fn writes(&self, stretch: Range<Address>) -> impl Iterator<Item = Register> {
        stretch.flat_map(|at| self.code[at as usize].edges(at)).flat_map(|(_, writes)| writes)
    }

    /// The head of the innermost loop that chance decides, of those around an instruction.
    pub(crate) fn chain_around(&self, at: Address) -> Option<Address> {
        let is_chain =
            |head: &Address| matches!(self.code[*head as usize], Instruction::Head { .. });
        self.repetitions
            .values()
            .filter(|it| it.contains(at))
            .map(|it| it.head)
            .filter(is_chain)
            .max()
    }

    #[inline]
    pub(crate) fn span(&self, at: Address) -> Span {
        self.provenance[at as usize].span
    }

    /// Checks that its runs can be followed, which takes its liveness.
    pub(crate) fn admit_rolls(&self) -> Result<()> {
        if self.code.len() > MOST_ROLLING_INSTRUCTIONS {
            let what = "the code around this `roll` is longer than";
            return Err(Diagnostic::past_limit(what, MOST_ROLLING_INSTRUCTIONS, "operations")
                .with_help("move the part that rolls into a function of its own"));
        }
        Ok(())
    }

    pub(crate) fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::of(&self.code, self.constants.len()))
    }

    pub(crate) fn calculations(&self) -> &[Calculation] {
        self.calculations.get_or_init(|| Calculation::all(self))
    }
}
