//! The choices of a story: asking a person, having the computer move, and rating the options.

use std::sync::Arc;

use oddsmith_dice::StepBudget;
use oddsmith_dice::choice::Held;
use oddsmith_dice::story::{Happening, Hint, Kind, Mistake, Prompt, Rating};
use oddsmith_solve::Player;
use oddsmith_solve::search::Estimate;

use super::{Narrator, happening};
use crate::diagnostic::Result;
use crate::ir::{Address, Instruction};
use crate::ops::Value;
use crate::simulate::recipe::{Expansion, exact_machine, worked_out};
use crate::simulate::roller::pilot::At;
use crate::simulate::roller::{Policy, Roller};
use crate::simulate::story::{Task, Turn};
use crate::solve::{BestPlay, Counsel, Inference, Payoffs, held, name_of, named_registers};
use crate::vm::{Frame, lap_value};

/// Beside the means at stake, a smaller loss than this is rounding.
const ROUNDING: f64 = 1e-9;

/// One choice.
struct Asked<'a, 'f> {
    game: &'a Expansion,
    frame: &'a Frame<'f>,
    at: Address,
    player: Player,
    /// As they are shown.
    options: Vec<(Held, Value)>,
}

impl Narrator<'_> {
    /// The option that is taken at the choice `at` which a `frame` has stopped.
    pub(super) fn take_turn(&mut self, roller: &mut Roller, (frame, at): At) -> Result<Value> {
        let (game, cx) = (self.game.expect("it chooses"), &roller.machine.cx);
        let options = roller.machine.options(frame, at)?.into_iter();
        let mut options = Vec::from_iter(options.map(|it| (held(&it, cx), it)));
        if frame.routine.has_secrets {
            // Their order may come from a secret.
            options.sort_by(|left, right| left.0.rank().cmp(&right.0.rank()));
        }
        let player = self.trail.seats.chooser(frame, at, &cx.codebook)?;
        if !std::mem::replace(&mut self.has_chosen, true) {
            roller.story().admit(&self.trail.seats.names)?;
            roller.story().telling.games += 1;
        }
        let asked = Asked { game, frame, at, player, options };
        let taken = if asked.options.len() == 1 { 0 } else { self.make_move(roller, &asked)? };
        let (_, option) = { asked.options }.swap_remove(taken);

        self.trail.took(&option);
        frame.take(at, option.clone());
        let seat = self.seat(roller.story(), frame, player);
        let (kind, to) = (Kind::Choice(seat.clone()), frame.routine.choice(at).to);
        let choice = happening(roller, (frame, at), to, kind);
        let is_secret = choice.is_secret && !seat.is_person;
        let audience = Vec::from_iter(choice.is_secret.then_some(seat));
        self.tell(roller, Happening { audience, is_secret, ..choice }).and(Ok(option))
    }

    /// The move that was made here, or that the computer now makes. The telling ends where there is none.
    fn make_move(&mut self, roller: &mut Roller, asked: &Asked) -> Result<usize> {
        let story = roller.story();
        let (made, task) = (story.moves.get(story.telling.moves).copied(), story.telling.task);
        let option = match made {
            Some((option, true)) if task == Task::Review => {
                self.review(roller, asked, option).and(Ok(option))?
            }
            Some((option, _)) => option,
            None if self.seat(story, asked.frame, asked.player).is_person => {
                if task == Task::Hint {
                    roller.story().telling.hint = self.hint(roller, asked)?;
                }
                let prompt = self.prompt(roller, asked)?;
                return roller.story().halt(Turn::Asked(prompt));
            }
            None if task != Task::Think => return story.halt(Turn::Thinking),
            None => {
                let option = self.think(roller, asked)?;
                roller.story().moves.push((option, false));
                option
            }
        };
        roller.story().telling.moves += 1;
        Ok(option)
    }

    fn prompt(
        &self,
        roller: &mut Roller,
        asked @ &Asked { frame, at, .. }: &Asked,
    ) -> Result<Prompt> {
        Ok(Prompt {
            line: frame.call.library.tree().source.line(frame.routine.span(at)),
            name: name_of(frame, at),
            seat: self.seat(roller.story(), frame, asked.player),
            variables: self.known(roller, asked)?.variables,
            options: asked.options.iter().map(|(option, _)| option.clone()).collect(),
        })
    }

    /// What its player can work out. With secrets that is nothing, if it would take long.
    fn known(
        &self,
        roller: &Roller,
        &Asked { game, frame, at, player, .. }: &Asked,
    ) -> Result<Inference> {
        let cx = &roller.machine.cx;
        if frame.routine.has_secrets {
            let budget = StepBudget::second(cx.meter.budget());
            let machine = &mut exact_machine(&cx.codebook, &budget);
            let inferred = game.call_worked_out(machine).and_then(|call| {
                Inference::of(machine, &mut Frame::new(call.get()), (&self.trail, player))
            });
            return cx
                .meter
                .budget()
                .poll()
                .map(|()| inferred.unwrap_or_default())
                .map_err(Into::into);
        }
        let variable = |register| {
            let lap =
                frame.routine.lap_counted_by(register).and_then(|it| lap_value(&frame.slots, it));
            let value = lap.map(Value::Number).or_else(|| frame[register].value().cloned());
            Some((
                frame.name(register)?.to_owned(),
                held(&value.filter(|it| it.dice().is_none())?, cx),
            ))
        };
        let variables = named_registers(frame, at).into_iter().filter_map(variable).collect();
        Ok(Inference { variables, scored: game.situations()?.1.total(frame, at, &cx.codebook)? })
    }

    fn think(&mut self, roller: &mut Roller, asked: &Asked) -> Result<usize> {
        if let Some(playouts) = roller.story().setup.search {
            return Ok(Estimate::best(&self.search(roller, asked, playouts)?));
        }
        let (play, luck) = (solution(roller, asked)?, &mut roller.story().luck());
        let option = play.pick(
            roller.machine,
            (asked.frame, asked.at),
            (&mut self.trail, worked_out),
            luck,
        )?;
        Ok(asked.place(&option))
    }

    fn search(
        &mut self,
        roller: &mut Roller,
        &Asked { game, frame, at, .. }: &Asked,
        playouts: u64,
    ) -> Result<Vec<Option<Estimate>>> {
        let luck = roller.story().luck();
        let quiet = &mut Roller::new(roller.machine, luck, Policy::Random);
        self.searcher.run(quiet, (game, &mut self.trail.seats), (frame, at), playouts)
    }

    /// There is none where the game was cut off.
    fn hint(
        &mut self,
        roller: &mut Roller,
        asked @ &Asked { frame, at, player, .. }: &Asked,
    ) -> Result<Option<Hint>> {
        let (scored, codebook) = (self.known(roller, asked)?.scored, &roller.machine.cx.codebook);
        let gained =
            Payoffs::default().gains(scored.unwrap_or(0), (frame, &self.trail.seats), codebook)?;
        let (playouts, sign) = (roller.story().setup.search, asked.sign());
        let (mut ratings, best) = if let Some(playouts) = playouts {
            let estimates = self.search(roller, asked, playouts)?;
            let gained = gained[if frame.routine.has_players { player.index() } else { 0 }];
            let rating = |(option, it): (usize, &Option<Estimate>)| Rating {
                option,
                mean: it.map(|it| gained + sign * it.mean),
                margin: it.map_or(0.0, |it| 2.0 * it.error),
                chance: None,
            };
            (Vec::from_iter(estimates.iter().enumerate().map(rating)), Estimate::best(&estimates))
        } else {
            let play = solution(roller, asked)?;
            let counsel =
                play.counsel(roller.machine, (frame, at), (&mut self.trail, worked_out), &gained)?;
            let Some(Counsel { options, offset, pick, mix, par }) = counsel else {
                return Ok(None);
            };
            // Where `given` leaves runs out, that is only the worth of those that are left.
            let is_whole = !frame.routine.code.iter().any(|it| matches!(it, Instruction::LeaveOut));
            roller.story().telling.review.par =
                is_whole.then_some((par, frame.routine.has_players));
            let chance = |index| mix.iter().find(|it| it.0 == index).map_or(0.0, |it| it.1);
            let rating = |(index, (option, value)): (u32, &(Value, Option<f64>))| Rating {
                option: asked.place(option),
                mean: value.map(|it| offset + it),
                margin: 0.0,
                chance: (!mix.is_empty()).then(|| chance(index)),
            };
            (Vec::from_iter((0..).zip(&options).map(rating)), pick)
        };

        let (pick, top) = (ratings[best].option, ratings[best].mean);
        let loss = |it: &Rating| it.mean.map_or(f64::INFINITY, |mean| -sign * mean);
        let key = |it: &Rating| (-it.chance.unwrap_or(0.0), it.option != pick, loss(it), it.option);
        ratings
            .sort_by(|left, right| key(left).partial_cmp(&key(right)).expect("they are numbers"));
        for rating in ratings.iter_mut().filter(|_| scored.is_none()) {
            rating.mean = rating.mean.zip(top).map(|(mean, top)| mean - top);
        }
        Ok(Some(Hint { ratings, is_absolute: scored.is_some(), playouts }))
    }

    /// Notes what a person gave away by the option that they have `taken`, if anything. What an equilibrium
    /// takes is no mistake, nor is what a search can't tell from the best.
    fn review(&mut self, roller: &mut Roller, asked: &Asked, taken: usize) -> Result<()> {
        let hint = self.hint(roller, asked)?;
        let review = &mut roller.story().telling.review;
        review.choices[usize::from(hint.is_none())] += 1;
        let (number, Some(Hint { ratings, playouts, .. })) = (review.choices.iter().sum(), hint)
        else {
            return Ok(());
        };
        review.playouts = playouts;
        let (best, own) =
            (&ratings[0], ratings.iter().find(|it| it.option == taken).expect("all are rated"));
        let loss = best.mean.zip(own.mean).map(|(best, own)| asked.sign() * (best - own));
        let stake =
            ratings.iter().filter_map(|it| it.mean).fold(0.0, |most, it| it.abs().max(most));
        let margin = (best.margin.powi(2) + own.margin.powi(2)).sqrt();
        let is_loss = loss.map_or(best.mean.is_some() && playouts.is_none(), |it| {
            it > margin.max(ROUNDING * stake)
        });
        if is_loss && own.chance.is_none_or(|it| it == 0.0) {
            let (prompt, options) = (self.prompt(roller, asked)?, [taken, best.option]);
            roller.story().telling.review.mistakes.push(Mistake {
                number,
                prompt,
                options,
                loss,
                margin,
            });
        }
        Ok(())
    }
}

impl Asked<'_, '_> {
    /// It is −1 if its player wants the mean that they are shown low.
    fn sign(&self) -> f64 {
        if self.player == Player::MIN && !self.frame.routine.has_players { -1.0 } else { 1.0 }
    }

    fn place(&self, option: &Value) -> usize {
        self.options.iter().position(|it| it.1 == *option).expect("it is one of them")
    }
}

/// The best play of a game, which is found when it is first needed.
fn solution(roller: &mut Roller, &Asked { game, frame, .. }: &Asked) -> Result<Arc<BestPlay>> {
    let key = frame.call.fingerprint();
    if !roller.story().solutions.contains_key(&key) {
        let (play, _) = game.solve(&mut roller.machine.cx, false)?;
        roller.story().solutions.insert(key, play);
    }
    Ok(roller.story().solutions[&key].clone())
}
