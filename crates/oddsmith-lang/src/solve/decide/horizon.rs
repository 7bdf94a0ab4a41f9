//! Cutting off a game whose situations have no end, such as a turn's total that can grow for ever.
//!
//! Its horizon lies where no play at all is likely to get.

use super::game::Game;
use super::mean::Objective;
use super::policy::{Policy, Setback};
use crate::diagnostic::Result;
use crate::limits::SURELY_FOLLOWED;
use crate::solve::ratio::Precision;
use crate::solve::runs::Runner;

/// The nearest horizon that is tried, and how much further each next one is.
const NEAREST: u32 = 1000;
const GROWTH: u32 = 4;
/// A game that has got no deeper than this by its first check is wide, and not long.
const FEWEST_MOVES: u32 = 32;

/// Says when to look for a horizon. Looking costs about as much as finding the best play does.
#[derive(Default)]
pub(super) struct Lookout {
    /// How many moves from the start the next node is, and the first node that is more.
    moves: u32,
    deeper: u32,
    checks: u32,
    /// The furthest edge that was too near.
    tried: u32,
}

impl Lookout {
    /// Is asked before each node is explored.
    #[inline]
    pub(super) fn is_due(&mut self, game: &Game) -> bool {
        if game.explored() == self.deeper {
            (self.moves, self.deeper) = (self.moves + 1, game.situations.len() as u32);
        }
        let growth = GROWTH.pow(self.checks);
        let is_check = game.explored() == SURELY_FOLLOWED as u32 * growth;
        self.checks += u32::from(is_check);
        is_check && self.moves >= FEWEST_MOVES * growth
    }

    /// Cuts the `game` off, if what has been explored is enough.
    pub(super) fn finds_horizon<W: Precision>(
        &mut self,
        game: &mut Game,
        runner: &Runner<W>,
    ) -> Result<bool> {
        while self.tried < game.explored() {
            self.tried = (self.tried * GROWTH).max(NEAREST).min(game.explored());
            // Players see beyond the horizon, so that they don't shy from it.
            let horizon = self.tried - self.tried / 8;
            let objective = Objective::Reaching(horizon);
            match Policy::find(game, &runner.reuse.wirings, &objective, runner.machine) {
                Ok(it)
                    if it.means[game.start.to as usize].to_f64()
                        < runner.strategy.tolerance / 2.0 =>
                {
                    game.truncate(self.tried);
                    game.horizon = Some(horizon);
                    return Ok(true);
                }
                Err(Setback::Fault(fault)) => return Err(fault),
                Ok(_) | Err(Setback::Endless(_) | Setback::Unbounded(_)) => {}
            }
        }
        Ok(false)
    }
}
