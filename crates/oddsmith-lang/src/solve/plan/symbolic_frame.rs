//! A frame whose question has been answered with symbols.

mod arithmetic;
mod onward;
mod scan;
mod step;

use std::ops::ControlFlow::{self, Break, Continue};

use oddsmith_dice::{Order, Weight};

pub(in crate::solve) use self::onward::Onward;
pub(super) use self::scan::Scanner;
use super::symbols::{HiddenRoll, QueryId, Symbol, Symbols};
use super::{Ask, Halt, Unknown};
use crate::diagnostic::Span;
use crate::ir::Address;
use crate::ops::Value;
use crate::outcome::Codebook;
use crate::solve::situation::{Layout, Situation, Situations, Snapshot, Timestamp};
use crate::vm::{CutShort, Exit, Frame, Machine, Question, Returned, Slot};

pub(super) struct SymbolicFrame<'a> {
    pub(super) frame: Frame<'a>,
    pub(super) symbols: Symbols,
    pub(super) layout: &'a Layout,
    pub(super) onward: Option<Onward<'a>>,
    /// The roll behind each unknown, and what stands in for it.
    pub(super) asks: &'a [Ask],
    stand_ins: Vec<Slot>,
    /// For each unknown, how many outcomes it has if it is a number, or else 0.
    pub(super) outcomes: Vec<usize>,
    /// There is one if loops are taken as queries.
    pub(super) scanner: Option<Scanner>,
    /// Where each run starts, and with what.
    start: (Address, Vec<Slot>, CutShort),
}

/// Why a symbolic run stopped.
pub(super) enum Pause {
    Return(Returned),
    /// It needs the answer to a query, and then goes on from this address.
    Query(QueryId, Address),
}

type Stepped = Result<ControlFlow<Pause, Address>, Halt>;

impl<'a> SymbolicFrame<'a> {
    pub(super) fn new<W: Weight>(
        mut frame: Frame<'a>,
        question: &Question,
        (asks, unknowns): (&'a [Ask], &[Unknown<W>]),
        layout: &'a Layout,
        onward: Option<Onward<'a>>,
        codebook: &Codebook,
    ) -> Self {
        let mut symbols = Symbols::new(unknowns, codebook);
        let stand_in = |(unknown, dice): (u8, &Unknown<W>)| {
            let symbol = match dice {
                Unknown::Number(_) => Symbol::Pending(symbols.outcome(unknown), 0),
                Unknown::Roll { handful, .. } => match handful.size() {
                    0 => return Slot::Value(Value::sequence(Vec::new())),
                    size => Symbol::Roll(HiddenRoll { unknown, size, ..HiddenRoll::default() }),
                },
            };
            symbols.slot(symbol)
        };
        let stand_ins: Vec<_> = (0..).zip(unknowns).map(stand_in).collect();
        match onward {
            // Dead registers may still hold the symbols of a fragment.
            Some(_) => frame
                .slots
                .iter_mut()
                .filter(|it| matches!(it, Slot::Symbol(..)))
                .for_each(|it| *it = Slot::Unset),
            None => frame.rewind(),
        }
        for (wanted, stand_in) in question.rolls.iter().zip(&stand_ins) {
            frame[wanted.register] = stand_in.clone();
        }
        let outcomes = unknowns
            .iter()
            .map(|it| if let Unknown::Number(die) = it { die.values().len() } else { 0 })
            .collect();
        let start = (question.resume, frame.slots.clone(), frame.cut);
        Self { frame, symbols, layout, onward, asks, stand_ins, outcomes, scanner: None, start }
    }

    /// Answers a later `ask` with its unknown, if the plan has one.
    pub(super) fn stand_in_for(&mut self, ask: Ask) -> Result<(), Halt> {
        let Some(unknown) = self.asks.iter().position(|known| *known == ask) else {
            return Err(Halt::Unforeseen(ask.into()));
        };
        self.frame[ask.wanted.register] = self.stand_ins[unknown].clone();
        Ok(())
    }

    /// The order in which the function sees a roll.
    pub(super) fn order(&self) -> Order {
        self.frame.call.library.settings.order
    }

    /// Gets the frame ready for a run, and gives the address to start from.
    pub(super) fn rewind(&mut self) -> Address {
        let (at, slots, cut) = &self.start;
        self.frame.slots.clone_from(slots);
        self.frame.cut = *cut;
        *at
    }

    /// Finds the frame, which has stopped `at`, among `situations`. Says if it had to be added.
    #[inline]
    pub(super) fn save(&mut self, at: Address, situations: &mut Situations) -> (u32, bool) {
        self.layout.save(&mut self.frame, at, situations)
    }

    /// Puts a situation that was saved back in the frame, and tells it the answer to a `query`.
    #[inline(always)]
    pub(super) fn restore(&mut self, situation: Situation, query: QueryId, answer: i64) {
        let Self { frame, symbols, layout, .. } = self;
        layout.restore_with(
            frame,
            situation,
            #[inline(always)]
            |slot, _, symbol| symbols.tell(slot, symbol, query, answer),
        );
    }

    /// Takes over where the machine stopped, and goes on until it needs an answer.
    pub(super) fn resume(&mut self, machine: &mut Machine, mut exit: Exit) -> Result<Pause, Halt> {
        loop {
            let stepped = match exit {
                Exit::Return(result) => return Ok(self.ending(result)),
                Exit::Ask(question) => self.ask(&question),
                Exit::Yield(at) => self.step(machine, at),
            };
            match stepped? {
                Continue(at) => exit = machine.run(&mut self.frame, at)?,
                Break(Pause::Query(query, at)) if self.scanner.is_some() => {
                    return Ok(Pause::Query(self.scan(machine, query, at)?.unwrap_or(query), at));
                }
                Break(pause) => return Ok(pause),
            }
        }
    }

    /// Where the frame goes on from, which has paused `at` and has the `answer` to a `query`.
    #[inline]
    pub(super) fn onward_from(&mut self, at: Address, query: QueryId, answer: i64) -> Address {
        let Some(scan) = self.symbols.scan_of(query) else { return at };
        let Snapshot { place, slots } = &scan.states[answer as usize].0;
        for (register, slot) in
            self.layout.registers(self.frame.routine, place.at).iter().zip(slots)
        {
            if !matches!(self.symbols.get(slot), Some(Symbol::Aside(..))) {
                self.frame[*register].clone_from(slot);
            }
        }
        self.frame.cut = place.cut;
        place.at
    }

    /// The unknowns that the frame can still ask about from `at`, as bits.
    pub(super) fn unknowns_in_use(&self, at: Address, now: &Timestamp) -> u64 {
        let held = self.live_symbols(at).filter_map(|(_, symbol)| self.symbols.unknown(symbol));
        let ahead = (0..).zip(self.asks).filter(|(_, ask)| ask.time >= *now).map(|(it, _)| it);
        held.chain(ahead).fold(0, |unknowns, unknown| unknowns | 1 << unknown)
    }

    pub(super) fn span(&self, at: Address) -> Span {
        self.frame.routine.span(at)
    }

    /// What asked a query that resumes `at`: in a loop, it is the instruction before.
    pub(super) fn asker(&self, at: Address) -> Span {
        self.span(at - Address::from(self.frame.routine.provenance[at as usize].in_loop))
    }
}
