//! A frame whose question has been answered with symbols.

use oddsmith_dice::{Order, Weight};

use super::Unknown;
use super::symbols::{HiddenRoll, QueryId, Symbol, Symbols};
use crate::diagnostic::Span;
use crate::ir::{Address, Demand, Register, demands};
use crate::ops::Value;
use crate::vm::{Frame, Interner, Question, Slot};

/// Places in a function, each with the values that can still matter there.
pub(super) type Situations = Interner<Address, Slot>;

pub(super) struct SymbolicFrame<'a> {
    pub(super) frame: Frame<'a>,
    pub(super) symbols: Symbols,
    pub(super) demands: Vec<Demand>,
    /// What stands in for each roll of the question, and where the frame goes on from there.
    answers: Vec<(Register, Slot)>,
    start: Address,
    /// For each address that a run has stopped at, the registers that tell runs apart there.
    telling: Vec<Option<Box<[Register]>>>,
}

impl<'a> SymbolicFrame<'a> {
    pub(super) fn new<W: Weight>(
        frame: Frame<'a>,
        question: &Question,
        unknowns: &[Unknown<W>],
    ) -> Self {
        let mut symbols = Symbols::default();
        let stand_in = |(unknown, dice): (u8, &Unknown<W>)| {
            let symbol = match dice {
                Unknown::Number(_) => Symbol::Pending(symbols.total(unknown), 0),
                Unknown::Roll { handful, .. } => match handful.size() {
                    0 => return Slot::Value(Value::sequence(Vec::new())),
                    size => {
                        Symbol::Roll(HiddenRoll { unknown, size, reversed: false, total: None })
                    }
                },
            };
            symbols.slot(symbol)
        };
        let registers = question.rolls.iter().map(|wanted| wanted.register);
        let answers = registers.zip((0..).zip(unknowns).map(stand_in)).collect();
        let (start, telling) = (question.resume, vec![None; frame.routine.code.len()]);
        let mut it = Self { frame, symbols, demands: Vec::new(), answers, start, telling };
        let constant = |register| it.frame[register].value().filter(|_| !it.varies(register));
        it.demands = demands(it.frame.routine, constant);
        it
    }

    /// The order in which the function sees a roll.
    pub(super) fn order(&self) -> Order {
        self.frame.call.library.settings.order
    }

    fn varies(&self, register: Register) -> bool {
        self.frame.routine.liveness().written.contains(register as usize)
            || self.answers.iter().any(|(rolled, _)| *rolled == register)
    }

    /// The registers that tell runs apart `at` an address: those that are live, and the counters of
    /// open loops, which say what time it is even if the loop is about to be left.
    #[cold]
    fn telling(&self, at: Address) -> Box<[Register]> {
        let routine = self.frame.routine;
        let open = routine.loops.iter().filter(|(body, _)| body.contains(&at));
        let mut registers = routine.liveness().live(at).clone();
        registers.extend(open.map(|(_, counter)| *counter as usize));
        registers.ones().map(|it| it as Register).filter(|it| self.varies(*it)).collect()
    }

    /// Gets the frame ready for a run, and gives the address to start from.
    pub(super) fn rewind(&mut self) -> Address {
        self.frame.rewind();
        self.answers.iter().for_each(|(register, slot)| self.frame[*register] = slot.clone());
        self.start
    }

    /// Finds the frame, which has stopped `at`, among `situations`. Says if it had to be added.
    #[inline]
    pub(super) fn save(&mut self, at: Address, situations: &mut Situations) -> (u32, bool) {
        if self.telling[at as usize].is_none() {
            self.telling[at as usize] = Some(self.telling(at));
        }
        let (registers, order) =
            (self.telling[at as usize].as_deref().unwrap_or_default(), self.order());
        for &register in registers {
            if let Slot::Value(value) = &mut self.frame[register] {
                self.demands[register as usize].simplify(value, order);
            }
        }
        situations.intern(at, registers.iter().map(|register| &self.frame[*register]))
    }

    /// Puts a situation that was saved back in the frame, and tells it the answer to a `query`.
    #[inline(always)]
    pub(super) fn restore(&mut self, (at, saved): (Address, &[Slot]), query: QueryId, answer: i64) {
        for (&register, slot) in self.telling[at as usize].iter().flatten().zip(saved) {
            let held = &mut self.frame[register];
            match *slot {
                Slot::Value(Value::Number(number)) => held.set(number),
                Slot::Symbol(_, symbol) => self.symbols.tell(held, symbol, query, answer),
                _ => held.clone_from(slot),
            }
        }
    }

    /// The unknowns that the frame can still ask about from `at`, as bits.
    pub(super) fn unknowns_in_use(&self, at: Address) -> u64 {
        let live = self.frame.routine.liveness().live(at).ones();
        let symbols = live.filter_map(|register| self.symbols.get(&self.frame.slots[register]));
        symbols.fold(0, |unknowns, symbol| unknowns | 1 << self.symbols.unknown(symbol))
    }

    pub(super) fn span(&self, at: Address) -> Span {
        self.frame.routine.origins[at as usize].span
    }

    /// What asked a query that resumes `at`: in a loop, it is the instruction before.
    pub(super) fn asker(&self, at: Address) -> Span {
        self.span(at - Address::from(self.frame.routine.origins[at as usize].in_loop))
    }
}
