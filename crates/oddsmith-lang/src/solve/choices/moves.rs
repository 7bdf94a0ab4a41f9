//! The option that the best play takes in a real game.

use std::sync::RwLockReadGuard;

use oddsmith_dice::Stream;
use oddsmith_solve::{Player, State, Strategy};

use super::Solved;
use super::best_play::{BestPlay, Found, Shelf};
use super::rules::Rules;
use super::trail::{Trail, WorkedOut};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Address, Routine};
use crate::ops::{Context, Value};
use crate::solve::packing::{Words, small};
use crate::solve::situation::Place;
use crate::vm::{CutShort, Frame, Machine, Slot};

/// The picks that are known so far, for a run that leaves no trail.
pub(crate) struct ByHeart<'a> {
    play: &'a BestPlay,
    shelf: RwLockReadGuard<'a, Shelf<f64>>,
}

impl BestPlay {
    pub(crate) fn by_heart(&self) -> ByHeart<'_> {
        ByHeart { play: self, shelf: self.read() }
    }

    /// The option to take at the choice `at` which a real `frame` has stopped, at the end of its `trail`.
    pub(crate) fn pick(
        &self,
        machine: &Machine,
        (frame, at): (&Frame, Address),
        (trail, worked_out): (&mut Trail, WorkedOut),
        stream: &mut Stream,
    ) -> Result<Value> {
        if frame.routine.has_secrets {
            let player = trail.seats.chooser(frame, at, &machine.cx.codebook)?;
            return self.mixed(frame.routine, (trail, player), stream).ok_or_else(lost);
        }
        let option = self.consult(machine.cx.meter.budget(), |rules, found| {
            let Found::Open(solved, picks) = found else { unreachable!("it has no secrets") };
            let (state, situation) = catch_up(rules, solved, trail, worked_out)?;
            picks.learn(rules, solved, state)?;
            let found =
                picks.find(&situation, None).or_else(|| picks.find(&situation, Some(state)));
            Ok(found.ok_or_else(lost)?.0)
        })?;
        Ok(machine.options(frame, at)?.swap_remove(option as usize))
    }

    /// One of the options of a `player`'s strategy, which is told only what they have seen.
    fn mixed(
        &self,
        routine: &Routine,
        (trail, player): (&Trail, Player),
        stream: &mut Stream,
    ) -> Option<Value> {
        const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;
        let Shelf { findings, found: Found::Hidden(hidden) } = &*self.read() else { return None };
        let (strategy, mut known) = (hidden.profile.strategy(player)?, Strategy::<f64>::START);
        for sighting in trail.seen_by(player) {
            let events = sighting.events(&findings.sights, routine)?.into_iter().flatten();
            known = events.fold(known, |known, event| strategy.after(known, event));
        }
        let ((last, _), others) = strategy.mix(known)?.split_last()?;
        let mut left =
            if others.is_empty() { 0.0 } else { stream.below(STEPS) as f64 / STEPS as f64 };
        let is_drawn = |(_, chance): &&(u32, f64)| {
            left -= chance;
            left < 0.0
        };
        let option = others.iter().find(is_drawn).map_or(*last, |(option, _)| *option);
        let asked = trail.sightings.last()?;
        let sight = findings.sights.find(routine, asked.at, &asked.values)?;
        Some(findings.sights.values(sight)[option as usize].clone())
    }
}

impl ByHeart<'_> {
    /// The option for the choice `at` an address of a `routine`, with these `slots`.
    #[inline]
    pub(crate) fn option(
        &self,
        (routine, at): (&Routine, Address),
        slots: &[Slot],
        cx: &Context,
    ) -> Option<Value> {
        let Shelf { findings, found: Found::Open(_, picks) } = &*self.shelf else { return None };
        let (layout, scores, mut words) = (&self.play.layout, findings.scores.at(at), Words::new());
        words.push(Place { at, cut: CutShort::No }.word());
        for &register in layout.registers(routine, at) {
            let (slot, demand) = (&slots[register as usize], layout.demands[register as usize]);
            words.push(match slot.as_number().and_then(|it| small(demand.clamp(it))) {
                _ if scores.clone().any(|it| it == register) => 0,
                Some(word) => word,
                None => {
                    let mut value = slot.value()?.clone();
                    demand.simplify(&mut value, cx.settings.order);
                    findings.packer.find(&Slot::Value(value))?
                }
            });
        }
        let (index, option) = picks.find(&words, None)?;
        let make = || routine.choice(at).options(|it| slots[it as usize].value(), cx);
        let make = || make().expect("it was explored").swap_remove(index as usize);
        Some(option.get_or_init(make).clone())
    }
}

/// Takes a `trail` from state to state. Gives the last, and the situation at its end without its scores.
pub(super) fn catch_up(
    rules: &mut Rules<f64>,
    Solved { explorer, .. }: &Solved<f64>,
    trail: &mut Trail,
    worked_out: WorkedOut,
) -> Result<(State, Words)> {
    let mut bare = Words::new();
    for (at, cut, slots) in trail.stops.drain(..) {
        let Rules { driver, scores, .. } = rules;
        for &register in driver.registers(at) {
            driver.frame[register] = worked_out(driver.machine, &slots[register as usize])?;
        }
        driver.frame.cut = cut;
        scores.take(driver.frame, at, &driver.machine.cx.codebook)?;
        let situation = driver.pack(at);
        let successors = trail.state.map_or(&[0][..], |it| explorer.successors(it));
        bare = rules.without_scores(&situation);
        let next = if bare == situation {
            explorer.find(&situation).filter(|it| successors.contains(it))
        } else {
            // Dice such as `SCORE + d6` hold the whole score here, and none of it in a state.
            successors.iter().copied().find(|it| rules.without_scores(explorer.state(*it)) == bare)
        };
        trail.state = next.or(trail.state);
    }
    let state = trail.state.filter(|it| !explorer.successors(*it).is_empty());
    Ok((state.ok_or_else(lost)?, bare))
}

pub(super) fn lost() -> Diagnostic {
    Diagnostic::limit("this game has gone further than the best play was worked out")
}
