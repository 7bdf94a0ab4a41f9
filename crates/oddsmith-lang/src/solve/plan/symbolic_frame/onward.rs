//! Where a plan in a routine that rolls ends, and what it passes on the way.

use std::cell::RefCell;
use std::ops::ControlFlow::{Break, Continue};

use super::{Ask, Pause, Stepped, SymbolicFrame};
use crate::ir::{Address, Instruction, Register};
use crate::ops::Value;
use crate::solve::plan::symbols::Symbol;
use crate::solve::situation::{Layout, Situations, Timestamp, is_done, save_ending};
use crate::syntax::Command;
use crate::vm::{Question, Returned, Slot};

/// How to hand runs back to whoever follows them all.
#[derive(Clone, Copy)]
pub(in crate::solve) struct Onward<'a> {
    pub(in crate::solve) layout: &'a Layout,
    /// The commands up to this time are passed by.
    pub(in crate::solve) done: Option<&'a Timestamp>,
    /// The head of the loop that they make one round of.
    pub(in crate::solve) within: Option<Address>,
    /// The situations in which they are handed back.
    pub(in crate::solve) stops: &'a RefCell<Situations>,
}

impl SymbolicFrame<'_> {
    /// The pause of a run that has returned.
    pub(super) fn ending(&self, result: Option<Value>) -> Pause {
        match self.onward {
            Some(Onward { stops, .. }) => {
                stop(save_ending(&self.frame, result, &mut stops.borrow_mut()))
            }
            None => Pause::Return(Returned { result, is_cut: self.frame.cut.is_so() }),
        }
    }

    /// At a further roll. That is hidden too if it is to be seen beside one that still is.
    pub(super) fn ask(&mut self, question: &Question) -> Stepped {
        let at = question.resume - 1;
        if !self.live_symbols(at).any(|(_, symbol)| matches!(symbol, Symbol::Roll(_))) {
            return self.hand_back(at);
        }
        for wanted in &question.rolls {
            let time = Timestamp::of(&self.frame, at);
            self.stand_in_for(Ask { time, wanted: wanted.clone(), is_derived: false })?;
        }
        Ok(Continue(question.resume))
    }

    /// At a command or a choice, or at the bound of a loop that chance decides.
    pub(super) fn interrupt(&mut self, at: Address) -> Stepped {
        let instruction = &self.frame.routine.code[at as usize];
        let is_own = |head: Address| self.onward.is_some_and(|it| it.within == Some(head));
        match instruction {
            Instruction::Head { is_counted: true } if !is_own(at) => return Ok(Continue(at + 1)),
            Instruction::Command(..)
                if is_done(&self.frame, at, self.onward.and_then(|it| it.done)) =>
            {
                self.frame.cut = self.frame.cut.lasting();
                return Ok(Continue(at + 1));
            }
            // Nothing has to be put back that the loops have taken out of the situation.
            Instruction::Leave { head, for_good }
                if !is_own(*head) || *for_good && !self.reads_a_tally(at) =>
            {
                return Ok(Continue(at + 1));
            }
            // An output needs only its value. The way to the next one starts from before the roll.
            Instruction::Command(Command::Output { value, .. }, _) => {
                for (register, symbol) in Vec::from_iter(self.live_symbols(at)) {
                    self.frame[register] = match symbol {
                        _ if register != *value => Slot::Stale,
                        Symbol::Pending(..) | Symbol::Aside(..) => continue,
                        // That is a mistake, whatever its members are.
                        Symbol::Roll(_) => Slot::Value(Value::sequence(Vec::new())),
                    };
                }
            }
            _ => {}
        }
        self.hand_back(at)
    }

    fn reads_a_tally(&self, at: Address) -> bool {
        let routine = self.frame.routine;
        let open = routine.repetitions.values().filter(|it| it.contains(at));
        let mut tallies = open.flat_map(|it| &it.registers(routine).tallies);
        tallies.any(|tally| routine.liveness().live(at).contains(*tally as usize))
    }

    fn hand_back(&mut self, at: Address) -> Stepped {
        let symbol =
            self.live_symbols(at).map(|(_, it)| it).max_by_key(|it| matches!(it, Symbol::Roll(_)));
        match (self.onward, symbol) {
            (Some(Onward { layout, stops, .. }), None) => {
                Ok(Break(stop(layout.save(&mut self.frame, at, &mut stops.borrow_mut()).0)))
            }
            (_, Some(Symbol::Pending(query, _))) => Ok(Break(Pause::Query(query, at))),
            (_, Some(Symbol::Roll(_) | Symbol::Aside(..))) | (None, None) => {
                self.needs_whole_roll(at)
            }
        }
    }

    pub(super) fn live_symbols(&self, at: Address) -> impl Iterator<Item = (Register, Symbol)> {
        let live = self.frame.routine.liveness().live(at).ones();
        live.filter_map(|it| Some((it as Register, self.symbols.get(&self.frame.slots[it])?)))
    }
}

fn stop(situation: u32) -> Pause {
    Pause::Return(Returned { result: Some(Value::Number(situation.into())), is_cut: false })
}
