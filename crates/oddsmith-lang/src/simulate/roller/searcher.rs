//! Making a game's choices by search, which takes it as a simulator.

use oddsmith_dice::play::Standing;
use oddsmith_dice::text::grouped;
use oddsmith_solve::search::{Estimate, Search, Simulator};
use oddsmith_solve::{Mover, Moves, Reward, Word};

use super::pilot::{At, AtRandom, Nobody, Pilot, Rounds};
use super::{Policy, Roller};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Address, Instruction};
use crate::limits::MOST_SEARCHES;
use crate::ops::Value;
use crate::simulate::recipe::{Expansion, Recipe};
use crate::solve::{Layout, Packer, Payoffs, Scores, Seats, admit_ending};
use crate::vm::{Exit, Frame};

/// What has been learnt in one game.
#[derive(Default)]
pub(super) struct Searcher {
    search: Search,
    packer: Packer,
    payoffs: Payoffs,
    searches: usize,
}

/// Makes every choice of a game in that way.
struct BySearch<'a> {
    expansion: &'a Expansion,
    playouts: u64,
    searcher: Searcher,
    seats: Seats,
}

/// A copy of a game, for playouts. Its states are situations at a choice, or at the first roll after one.
struct Replica<'a, 'r, 'm, 'f> {
    roller: Roller<'r, 'm>,
    frame: Frame<'f>,
    layout: &'a Layout,
    scores: &'a Scores,
    seats: &'a mut Seats,
    packer: &'a mut Packer,
    payoffs: &'a mut Payoffs,
}

impl Roller<'_, '_> {
    /// Plays the game of an `expansion`, whose `frame` has yet to start.
    pub(super) fn play_by_search(
        &mut self,
        frame: &mut Frame,
        expansion: &Expansion,
        playouts: u64,
    ) -> Result<Exit> {
        admit(frame)?;
        let (searcher, seats) = Default::default();
        let mut pilot = BySearch { expansion, playouts, searcher, seats };
        let exit = self.fly(&mut pilot, (frame, 0))?;
        let standing =
            Standing { players: pilot.seats.names, search: Some(playouts), ..Standing::default() };
        if !standing.players.is_empty() || !frame.routine.has_players {
            expansion.standing.get_or_init(|| standing.clone());
        }
        self.machine.cx.diagnostics.played(frame.call.function.0, &standing);
        Ok(exit)
    }
}

impl Pilot for BySearch<'_> {
    fn run(&mut self, roller: &mut Roller, (frame, at): At, rounds: &mut Rounds) -> Result<Exit> {
        let exit = Nobody.run(roller, (frame, at), rounds)?;
        if let Exit::Yield(at) = exit
            && let Instruction::Seat(names) = frame.routine.code[at as usize]
        {
            let seated = self.seats.seat(frame, names, &roller.machine.cx.codebook);
            seated.map_err(|fault| fault.at(frame.routine.span(at)))?;
        }
        Ok(exit)
    }

    fn choose(&mut self, roller: &mut Roller, (frame, at): At) -> Result<Option<Value>> {
        let (mut options, game) =
            (roller.machine.options(frame, at)?, (self.expansion, &mut self.seats));
        let best = match options.len() {
            1 => 0,
            _ => Estimate::best(&self.searcher.run(roller, game, (frame, at), self.playouts)?),
        };
        Ok(Some(options.swap_remove(best)))
    }
}

impl Searcher {
    /// Rates the options of the choice `at` which a `frame` of some game has stopped, by what they add to
    /// its chooser's own utility. A game within it gets the root of the `playouts`.
    pub(super) fn run(
        &mut self,
        roller: &mut Roller,
        (expansion, seats): (&Expansion, &mut Seats),
        (frame, at): (&Frame, Address),
        playouts: u64,
    ) -> Result<Vec<Option<Estimate>>> {
        admit(frame)?;
        self.searches += 1;
        if self.searches > MOST_SEARCHES {
            let limit = grouped(MOST_SEARCHES);
            return Err(Diagnostic::limit(format!("this game is still going at the limit of {limit} searches"))
                .at(frame.routine.span(at))
                .with_help("if going on always pays, give it a cost or a risk, or count the rounds and limit them"));
        }
        let Self { search, packer, payoffs, .. } = self;
        if search.make_room() {
            *packer = Packer::default();
        }
        let (layout, scores) = expansion.situations()?;
        let (mut ties, dice) = (roller.stream.split(), roller.stream.split());
        let roller = Roller::new(roller.machine, dice, Policy::Search(playouts.isqrt()));
        let mut copy =
            Replica { roller, frame: frame.unshared(), layout, scores, seats, packer, payoffs };
        scores.take(&mut copy.frame, at, &copy.roller.machine.cx.codebook)?;
        let root = copy.packer.state(layout, &mut copy.frame, at);
        search.run(&mut copy, &root, playouts, &mut ties)
    }
}

/// Checks that the game in a `frame` can be searched.
pub(super) fn admit(frame: &Frame) -> Result<()> {
    if !frame.routine.has_secrets {
        return Ok(());
    }
    Err(Diagnostic::error("this game has secrets, which a search would see")
        .at(frame.routine.name)
        .with_help(
            "solve it without a search; or roll and draw what is secret only when it is shown",
        ))
}

impl Replica<'_, '_, '_, '_> {
    /// Adds the move to where the frame has come.
    fn push(&mut self, exit: Exit, moves: &mut Moves<f64>) -> Result<()> {
        let (frame, cx) = (&mut self.frame, &self.roller.machine.cx);
        let at = match exit {
            Exit::Yield(at) => at,
            Exit::Ask(question) => question.resume - 1,
            Exit::Return(result) => {
                match admit_ending(result, (frame, self.seats), cx)? {
                    Value::Number(reward) => moves.push(&[], reward, 1.0),
                    dice => moves.push(&self.packer.ending(frame.cut, Some(dice)), 0, 1.0),
                }
                return Ok(());
            }
        };
        let reward = self.scores.take(frame, at, &cx.codebook)?;
        moves.push(&self.packer.state(self.layout, frame, at), reward, 1.0);
        Ok(())
    }

    /// Runs the frame from `at` for as long as nothing is rolled or chosen.
    fn arrive(&mut self, mut at: Address) -> Result<Exit> {
        let rounds = &mut Rounds::default();
        loop {
            match self.roller.machine.run(&mut self.frame, at)? {
                Exit::Yield(stop) if self.roller.pass((&mut self.frame, stop), rounds)? => {
                    at = stop + 1
                }
                exit => return Ok(exit),
            }
        }
    }

    /// Has a `pilot` go on from a `state`. A result that is dice is rolled too.
    fn fly(&mut self, pilot: &mut impl Pilot, state: &[Word]) -> Result<Exit> {
        let exit = match self.packer.result(state) {
            Some(result) => Exit::Return(Some(result)),
            None => {
                let at = self.packer.restore(self.layout, &mut self.frame, state);
                self.roller.fly(pilot, (&mut self.frame, at))?
            }
        };
        let Exit::Return(Some(Value::Dice(dice))) = &exit else { return Ok(exit) };
        let outcome = self.roller.outcome(Recipe::of(dice))?;
        Ok(outcome.map_or(exit, |it| Exit::Return(Some(Value::Number(it)))))
    }
}

impl Simulator for Replica<'_, '_, '_, '_> {
    type Error = Diagnostic;

    fn players(&self) -> usize {
        if self.frame.routine.has_players { self.seats.names.len() } else { 2 }
    }

    fn sample(&mut self, state: &[Word], moves: &mut Moves<f64>) -> Result<Mover> {
        self.roller.machine.cx.meter.spend(64)?;
        let Some(at) = Packer::address(state).filter(|at| self.frame.routine.is_choice(*at)) else {
            let exit = self.fly(&mut Nobody, state)?;
            return self.push(exit, moves).and(Ok(Mover::Chance));
        };
        self.packer.restore(self.layout, &mut self.frame, state);
        let player = self.seats.chooser(&self.frame, at, &self.roller.machine.cx.codebook)?;
        self.seats.note(player, at);
        for option in self.roller.machine.options(&self.frame, at)? {
            self.packer.restore(self.layout, &mut self.frame, state);
            self.frame.take(at, option);
            self.arrive(at + 1).and_then(|exit| self.push(exit, moves))?;
        }
        Ok(Mover::Player(player))
    }

    fn play_out(&mut self, state: &[Word]) -> Result<Reward> {
        let Exit::Return(result) = self.fly(&mut AtRandom, state)? else {
            unreachable!("every choice is made")
        };
        let cx = &self.roller.machine.cx;
        cx.total(&admit_ending(result, (&self.frame, self.seats), cx)?)
    }

    /// Without `players`, whoever minimises gains what the other loses.
    fn gains(&mut self, reward: Reward) -> Result<Vec<f64>> {
        let codebook = &self.roller.machine.cx.codebook;
        let gains = self.payoffs.gains(reward, (&self.frame, self.seats), codebook)?;
        Ok(if self.frame.routine.has_players { gains } else { vec![gains[0], -gains[0]] })
    }
}
