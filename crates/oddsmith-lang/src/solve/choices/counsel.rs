//! What each option is worth in a real game, whatever mistakes have led there.

use oddsmith_solve::{Player, response};

use super::advice::{self, Reach};
use super::best_play::{BestPlay, Found};
use super::moves::{catch_up, lost};
use super::rules::Rules;
use super::secrets::Hidden;
use super::trail::{Trail, WorkedOut};
use super::{Solved, mistakes};
use crate::diagnostic::Result;
use crate::ir::Address;
use crate::ops::Value;
use crate::vm::{Frame, Machine};

/// All its figures are the player's own where there are `players`, and otherwise those of the result.
pub(crate) struct Counsel {
    /// Each option, with what it adds to the `offset`, unless it may never end the game.
    pub(crate) options: Vec<(Value, Option<f64>)>,
    pub(crate) offset: f64,
    /// The option that the best play takes.
    pub(crate) pick: usize,
    /// In an equilibrium that gets here, the options that it takes.
    pub(crate) mix: Vec<(u32, f64)>,
    /// What the whole game is worth.
    pub(crate) par: f64,
}

impl BestPlay {
    /// For the choice `at` which a real `frame` has stopped at the end of its `trail`, where the players
    /// have `gained` so much. There is none where the game was cut off.
    pub(crate) fn counsel(
        &self,
        machine: &Machine,
        (frame, at): (&Frame, Address),
        (trail, worked_out): (&mut Trail, WorkedOut),
        gained: &[f64],
    ) -> Result<Option<Counsel>> {
        let player = trail.seats.chooser(frame, at, &machine.cx.codebook)?;
        let counsel = self.consult(machine.cx.meter.budget(), |rules, found| match found {
            Found::Hidden(hidden) => hidden.counsel(rules, (trail, player), gained),
            Found::Open(solved, _) => {
                let options = machine.options(frame, at)?;
                solved.counsel(rules, (trail, worked_out), options, gained)
            }
        });
        counsel.map(Some).or_else(|fault| if fault == lost() { Ok(None) } else { Err(fault) })
    }
}

impl Solved<f64> {
    fn counsel(
        &self,
        rules: &mut Rules<f64>,
        (trail, worked_out): (&mut Trail, WorkedOut),
        options: Vec<Value>,
        gained: &[f64],
    ) -> Result<Counsel> {
        let (state, situation) = catch_up(rules, self, trail, worked_out)?;
        let mut decisions = advice::decisions(rules, self, state, Reach::Any)?.into_iter();
        let found = decisions.find(|(it, _)| rules.without_scores(it) == situation);
        let (_, decision) = found.filter(|_| self.solution.is_sure(state)).ok_or_else(lost)?;
        Ok(Counsel {
            options: options.into_iter().zip(decision.values).collect(),
            offset: self.solution.offset(decision.player, gained),
            pick: decision.pick,
            mix: Vec::new(),
            par: self.solution.value_for(decision.player),
        })
    }
}

impl Hidden<f64> {
    fn counsel(
        &mut self,
        rules: &mut Rules<f64>,
        (trail, player): (&Trail, Player),
        gained: &[f64],
    ) -> Result<Counsel> {
        let (routine, mut events) = (rules.driver.frame.routine, Vec::new());
        for sighting in trail.seen_by(player) {
            let more = sighting.events(&rules.sights, routine).ok_or_else(lost)?;
            events.extend(more.into_iter().flatten());
        }
        self.respond(rules, player)?;
        let (explorer, process) = self.views.get_mut(&player).expect("it has just been found");
        let explorer = explorer.as_mut().unwrap_or(&mut self.explorer);
        let state =
            super::metered(rules, |rules, it| process.after((explorer, rules, it), &events));
        let state = state.map_err(|error| mistakes::blame(rules, explorer, error))?;
        let state = state.filter(|it| process.solution.is_sure(*it)).ok_or_else(lost)?;

        let (decision, sign) = (process.decision(state), rules.sign_of_process(player));
        let member = process.member(state);
        let options = rules.sights.values(explorer.observation(member).sight).iter().cloned();
        let knowledge = || response::knowledge(&self.profile, player, explorer.state(member));
        let mix = self.profile.gap.and_then(|_| self.profile.strategy(player)?.mix(knowledge()));
        Ok(Counsel {
            options: options.zip(decision.values.iter().map(|it| Some(sign * (*it)?))).collect(),
            offset: gained[player.index().min(gained.len() - 1)],
            pick: decision.pick,
            mix: mix.cloned().unwrap_or_default(),
            par: sign * process.solution.value(),
        })
    }
}
