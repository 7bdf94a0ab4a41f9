//! Emitting `choose`, and `given`, which has to come before it.
//!
//! `where` and `otherwise` are a loop and an `if` around a plain choice, so no solver knows of them.

use oddsmith_solve::Player;

use super::Lowering;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Decision, Instruction, Loop, Register, Telling};
use crate::ops::{OPTION, Offer, Operation, Part, Value};
use crate::syntax::{Choice, Chooser, Expression, Variable};

impl Lowering<'_> {
    pub(super) fn choose(&mut self, choice: &Choice, to: Register, span: Span) {
        let Choice { offer, from, test, otherwise, chooser } = choice;
        let chooser = match chooser {
            None => Chooser::Side(Player::MAX),
            Some(Chooser::Side(side)) => Chooser::Side(*side),
            Some(Chooser::Seat(name)) => {
                let seat = self.register(None);
                self.compute_into(name, seat);
                Chooser::Seat(seat)
            }
        };
        let written = offer.size().into_iter().chain([from]);
        let mut mentions = Vec::from_iter(written.clone().flat_map(|it| self.mentions(it)));
        let mut operands = self.compute_each(written);
        let from = operands.pop().expect("it is the last");
        let offer = offer.map(|_| operands[0]);
        let decision = |offer, from, mentions: Vec<(Variable, Register)>| {
            let mentions = mentions.into_iter().map(|(_, register)| register).collect();
            Decision { offer, from, chooser, to, mentions }
        };
        if test.is_none() && otherwise.is_none() {
            return self.decide(decision(offer, from, mentions), span);
        }

        let mut options = self.options(offer, from, span);
        if let Some((variable, test)) = test {
            mentions.extend(self.mentions(test).into_iter().filter(|it| it.0 != *variable));
            options = self.passing(options, matches!(offer, Offer::One), *variable, test);
        }
        let count = self.destination(None);
        self.apply(Operation::of("#"), vec![options], count, span);
        let skip = self.skip_if_zero(count, span);
        self.decide(decision(Offer::One, options, mentions), span);
        let (end, set_before) = (self.emit(Instruction::Jump(0), span), self.set.clone());
        self.land(skip);
        match otherwise {
            Some(value) => self.compute_into(value, to),
            None => _ = self.emit(Instruction::Fail(none_left()), span),
        }
        self.set = set_before;
        self.land(end);
    }

    fn decide(&mut self, decision: Decision, span: Span) {
        let option = decision.to;
        self.emit(Instruction::Choose(decision), span);
        self.let_see(option, option, span);
        if let Some(to) = self.has_chosen {
            let from = self.number(1);
            self.emit(Instruction::Copy { to, from }, span);
        }
    }

    /// A sequence with a member for each option.
    fn options(&mut self, offer: Offer<Register>, from: Register, span: Span) -> Register {
        if let (Offer::One, Some(Value::Sequence(_))) =
            (offer, &self.routine.constants[from as usize])
        {
            return from;
        }
        let (operands, to) =
            ([from].into_iter().chain(offer.size().copied()), self.destination(None));
        self.apply(Operation::Options(offer.map(drop)), operands.collect(), to, span);
        to
    }

    /// Those of the `options` for which a `test` holds, with a `variable` standing for each in turn.
    fn passing(
        &mut self,
        options: Register,
        are_members: bool,
        variable: Variable,
        test: &Expression,
    ) -> Register {
        let (start, span, none) =
            (self.here(), test.span, self.register(Some(Value::sequence(Vec::new()))));
        let (passing, bound) = (self.copy(none, span), self.copy(options, span));
        let lap = Loop { variable: self.register(None), counter: self.register(None), bound };
        self.laps(lap, Instruction::EnterSequence(lap, 0), span, |it| {
            let option = if are_members { lap.variable } else { it.register(None) };
            if !are_members {
                it.apply(&OPTION, vec![lap.variable], option, span);
            }
            it.mark_set(option);
            let fails = it.hiding(&[(variable, option)], |it| it.skip_unless(test, "where"));
            let append = Operation::Sequence([Part::Item; 2].into());
            it.apply(append, vec![passing, lap.variable], passing, span);
            it.land(fails);
        });
        self.routine.compounds.push(start..self.here());
        self.routine.provenance[start as usize..]
            .iter_mut()
            .for_each(|it| it.telling = Telling::Trial);
        passing
    }

    pub(super) fn given(&mut self, condition: &Expression) {
        let (fails, span) = (self.skip_unless(condition, "given"), condition.span);
        let passes = self.emit(Instruction::Jump(0), span);
        self.land(fails);
        if let Some(has_chosen) = self.has_chosen {
            let is_in_time = self.skip_if_zero(has_chosen, span);
            self.emit(Instruction::Fail(given_too_late()), span);
            self.land(is_in_time);
        }
        self.emit(Instruction::LeaveOut, span);
        self.land(passes);
    }
}

fn none_left() -> Diagnostic {
    Diagnostic::error("there is nothing to choose from, as no option passes the test")
        .with_help("end the choice with `otherwise` and the value to take then")
}

fn given_too_late() -> Diagnostic {
    Diagnostic::error(
        "`given` leaves a run out after a choice, which a player could then avoid or seek",
    )
    .with_help(
        "to forbid a move, write `choose … where TEST`;\n\
             for dice that are rolled again, call a function that has the `given`",
    )
}
