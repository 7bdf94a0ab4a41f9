//! A function that chooses, as a game. Its states are its situations at rolls, choices, what is shown
//! and the heads of loops, and a score is no part of one.

use std::mem::take;

use oddsmith_dice::Rational;
use oddsmith_dice::play::Standing;
use oddsmith_solve::{
    Explorer, Game, Limits, Moves, Observation, Player, Ratio, Reward, Turn, Word,
};

use super::sights::Sights;
use crate::diagnostic::{Diagnostic, Result, Retry};
use crate::ir::{Address, Instruction};
use crate::limits::{MOST_GAME_SITUATIONS, MOST_SITUATIONS};
use crate::ops::{Arithmetic, Value};
use crate::solve::Distribution;
use crate::solve::driver::{Answers, Driver};
use crate::solve::exploring::Cuts;
use crate::solve::packing::{Packer, Words};
use crate::solve::payoffs::Payoffs;
use crate::solve::precision::Precision;
use crate::solve::scores::{Scores, ending};
use crate::solve::seats::Seats;
use crate::solve::situation::{Place, result};
use crate::solve::trace::{Scope, Tracer};
use crate::vm::{Exit, Question, Slot};

pub(super) struct Rules<'r, 'm, 'f, W: Precision> {
    pub(super) driver: Driver<'r, 'm, 'f, W>,
    pub(super) scores: Scores,
    pub(super) tracer: Tracer<W>,
    pub(super) cuts: Cuts,
    pub(super) sights: Sights,
    payoffs: Payoffs,
}

/// What they have found out, which lasts longer than a machine does.
#[derive(Default)]
pub(super) struct Findings<W: Precision> {
    pub(super) packer: Packer,
    pub(super) seats: Seats,
    pub(super) scores: Scores,
    pub(super) tracer: Tracer<W>,
    pub(super) sights: Sights,
    pub(super) payoffs: Payoffs,
}

impl<'r, 'm, 'f, W: Precision> Rules<'r, 'm, 'f, W> {
    pub(super) fn new(driver: Driver<'r, 'm, 'f, W>) -> Self {
        let scores = Scores::of(driver.frame, driver.layout);
        Self::resumed(driver, Findings { scores, ..Findings::default() })
    }

    pub(super) fn resumed(mut driver: Driver<'r, 'm, 'f, W>, findings: Findings<W>) -> Self {
        let Findings { packer, seats, scores, tracer, sights, payoffs } = findings;
        (driver.packer, driver.seats) = (packer, seats);
        Self { driver, scores, tracer, cuts: Cuts::default(), sights, payoffs }
    }

    pub(super) fn take_findings(&mut self) -> Findings<W> {
        Findings {
            packer: take(&mut self.driver.packer),
            seats: take(&mut self.driver.seats),
            scores: take(&mut self.scores),
            tracer: take(&mut self.tracer),
            sights: take(&mut self.sights),
            payoffs: take(&mut self.payoffs),
        }
    }

    /// A `state` with 0 in the place of each score.
    pub(super) fn without_scores(&self, state: &[Word]) -> Words {
        let (mut state, at) = (Words::from_slice(state), Place::of(state).at);
        for (word, register) in state[1..].iter_mut().zip(self.driver.registers(at)) {
            if self.scores.at(at).any(|score| score == *register) {
                *word = 0;
            }
        }
        state
    }

    /// What the values of a `player`'s beliefs are to be multiplied by, to be their own or else the result's.
    pub(super) fn sign_of_process(&self, player: Player) -> f64 {
        if player != Player::MAX && self.driver.frame.routine.has_players { -1.0 } else { 1.0 }
    }

    /// One that has found only where the game starts.
    pub(super) fn explorer(&mut self) -> Result<Explorer<W::Ratio>> {
        let (most_states, tolerance) = (MOST_GAME_SITUATIONS, self.driver.strategy.tolerance);
        let mut explorer =
            Explorer::new(Limits { most_states, most_rewards: MOST_SITUATIONS, tolerance });
        let (start, reward) = self.arrive(0)?;
        explorer.start(self, &start, reward, Ratio::one());
        Ok(explorer)
    }

    /// That of a game whose best play is known.
    pub(super) fn standing(&self) -> Standing {
        Standing { players: self.driver.seats.names.clone(), ..Standing::default() }
    }

    /// Runs the frame from `at` to its next state, and gives that with the reward on the way.
    pub(super) fn arrive(&mut self, at: Address) -> Result<(Words, Reward)> {
        arrive(&mut self.driver, &self.scores, at)
    }

    /// The moves from a `state`, one run of the machine for each.
    fn plain_moves(
        &mut self,
        state: &[Word],
        moves: &mut Moves<W::Ratio>,
    ) -> Result<Turn<W::Ratio>> {
        let (mut at, routine) = (self.driver.unpack(state), self.driver.frame.routine);
        if let Instruction::Choose(_) = &routine.code[at as usize] {
            return self.choose(state, at, moves);
        }
        moves.observation = self.announce(at).map_err(|fault| fault.at(routine.span(at)))?;
        let mut push = |(next, reward): (Words, Reward)| moves.push(&next, reward, Ratio::one());
        if is_announcement(&routine.code[at as usize]) {
            return self.arrive(at + 1).map(push).and(Ok(Turn::Chance));
        }
        // A round's first roll needs no state of its own, even within an inner loop.
        let is_head = |at: Address| matches!(routine.code[at as usize], Instruction::Head { .. });
        loop {
            match self.driver.machine.run(self.driver.frame, at + Address::from(is_head(at)))? {
                Exit::Ask(question) => {
                    return self.roll(state, &question, moves).and(Ok(Turn::Chance));
                }
                Exit::Yield(inner) if is_head(inner) && inner > at => at = inner,
                Exit::Yield(at) => break push(self.arrive(at)?),
                Exit::Return(result) => break push(ending(&mut self.driver, result)?),
            }
        }
        Ok(Turn::Chance)
    }

    /// Those from a `state` that has been unpacked, and is `at` a choice.
    fn choose(
        &mut self,
        state: &[Word],
        at: Address,
        moves: &mut Moves<W::Ratio>,
    ) -> Result<Turn<W::Ratio>> {
        let (player, routine) = (self.driver.player(at)?, self.driver.frame.routine);
        let mut options = self.driver.machine.options(self.driver.frame, at)?;
        if routine.has_secrets {
            let sight = self.sights.ask(routine, at, &options);
            moves.observation = Some(Observation { sight, audience: 1 << player.0 });
            options = self.sights.values(sight).to_vec();
        }
        for option in options {
            let next = self.driver.take(state, Slot::Value(option));
            let (next, reward) = self.arrive(next)?;
            moves.push(&next, reward, Ratio::one());
        }
        Ok(Turn::Decision(player))
    }

    /// Carries out any `players` or `show` that the frame is `at`.
    fn announce(&mut self, at: Address) -> Result<Option<Observation>> {
        let Driver { machine, frame, seats, .. } = &mut self.driver;
        match frame.routine.code[at as usize] {
            Instruction::Seat(names) => {
                seats.seat(frame, names, &machine.cx.codebook).and(Ok(None))
            }
            Instruction::Show { value, to, .. } => {
                let audience = seats.audience(frame, to, &machine.cx.codebook)?;
                let value = frame[value].value().expect("what is shown has been checked");
                Ok(Some(Observation {
                    sight: self.sights.show(frame.routine, at, value),
                    audience,
                }))
            }
            _ => Ok(None),
        }
    }

    fn roll(
        &mut self,
        state: &[Word],
        question: &Question,
        moves: &mut Moves<W::Ratio>,
    ) -> Result<()> {
        let (Self { driver, scores, cuts, .. }, at) = (self, question.resume - 1);
        let (layout, span) = (driver.layout, driver.frame.routine.span(at));
        let before = layout.snapshot(driver.frame, at);
        match driver.answers(question, None).map_err(|fault| fault.at(span))? {
            Answers::Each(outcomes) => {
                cuts.add(state, question.rolls[0].dice.cut());
                outcomes.each(question, |at, fill, weight| {
                    layout.restore(driver.frame, before.view());
                    fill(driver.frame);
                    let (next, reward) = arrive(driver, scores, at)?;
                    moves.push(&next, reward, outcomes.unit.times_whole(weight));
                    Ok(())
                })
            }
            Answers::Planned { die, cut, stops } => {
                cuts.add(state, cut);
                die.outcomes().try_for_each(|(stop, weight)| {
                    let situation = stops.get(stop as u32);
                    layout.restore(driver.frame, situation);
                    let (next, reward) = match situation.0.at {
                        Place::ENDED => ending(driver, result(situation).cloned())?,
                        at => arrive(driver, scores, at)?,
                    };
                    moves.push(&next, reward, Ratio::new(weight, die.total()));
                    Ok(())
                })
            }
        }
    }

    /// The moves from a `state` whose result is dice.
    fn roll_result(
        &mut self,
        state: &[Word],
        moves: &mut Moves<W::Ratio>,
    ) -> Result<Turn<W::Ratio>> {
        let Some(Value::Dice(dice)) = self.driver.result(state) else {
            unreachable!("it is no end")
        };
        let die = Distribution::<W>::of(&dice).total(&self.driver.machine.cx.meter)?;
        self.driver.unpack(state);
        self.cuts.add(state, dice.cut());
        for (outcome, weight) in die.outcomes() {
            let (next, reward) = ending(&mut self.driver, Some(Value::Number(outcome)))?;
            moves.push(&next, reward, Ratio::new(weight, die.total()));
        }
        Ok(Turn::Chance)
    }
}

#[inline]
fn arrive<W: Precision>(
    driver: &mut Driver<W>,
    scores: &Scores,
    mut at: Address,
) -> Result<(Words, Reward)> {
    driver.machine.cx.meter.spend(32)?;
    let code = &driver.frame.routine.code;
    while !code[at as usize].is_turn() {
        at = match driver.machine.run(driver.frame, at)? {
            Exit::Return(result) => return ending(driver, result),
            Exit::Yield(at) => {
                at + Address::from(matches!(code[at as usize], Instruction::Leave { .. }))
            }
            Exit::Ask(question) => {
                at = question.resume - 1;
                break;
            }
        };
    }
    let reward = scores.take(driver.frame, at, &driver.machine.cx.codebook)?;
    Ok((driver.pack(at), reward))
}

impl<W: Precision> Game for Rules<'_, '_, '_, W> {
    type Chance = W::Ratio;
    type Error = Diagnostic;

    #[inline]
    fn is_end(&self, state: &[Word]) -> bool {
        state.len() == 1 && Place::of(state).at >= Place::LEFT_OUT
    }

    fn moves(&mut self, state: &[Word], moves: &mut Moves<W::Ratio>) -> Result<Turn<W::Ratio>> {
        let (root, at) = ((state, Scope::Game(&self.scores)), Place::of(state).at);
        let turn = if at == Place::ENDED {
            self.roll_result(state, moves)
        } else if self.driver.frame.routine.has_secrets
            || is_announcement(self.driver.instruction(at))
        {
            // Nothing is seen within a stage.
            self.plain_moves(state, moves)
        } else if let Some(stage) = self.tracer.stage(&mut self.driver, root, moves)? {
            Ok(Turn::Stage(stage.clone()))
        } else {
            self.plain_moves(state, moves)
        };
        turn.map_err(|fault| fault.at(self.driver.frame.routine.name))
    }

    fn least_plain_reward(&self) -> Reward {
        self.driver.least_plain_reward()
    }

    fn add(&mut self, left: Reward, sign: i64, right: Reward) -> Result<Reward> {
        let rule = if sign < 0 { Arithmetic::Subtract } else { Arithmetic::Add };
        rule.of_any(&self.driver.machine.cx.codebook, left, right)
    }

    fn utilities(&mut self, rewards: &[Reward]) -> Result<Vec<Vec<Rational>>> {
        let Driver { frame, seats, machine, .. } = &self.driver;
        self.payoffs.utilities(rewards, (frame, seats), &machine.cx.codebook)
    }

    fn is_left_out(&self, end: &[Word]) -> bool {
        Place::of(end).at == Place::LEFT_OUT
    }

    fn is_harmless_if_rare(fault: &Diagnostic) -> bool {
        fault.retry() == Some(Retry::Without)
    }

    fn counts_visits(&self) -> bool {
        !self.cuts.is_empty()
    }

    fn size(&self) -> usize {
        self.driver.packer.size()
    }
}

fn is_announcement(instruction: &Instruction) -> bool {
    matches!(instruction, Instruction::Show { .. } | Instruction::Seat(_))
}
