//! A game that is made from one with secrets, so that the solvers of open games can take it.

use oddsmith_dice::{Meter, Rational};

use crate::chain::sum;
use crate::explore::Explorer;
use crate::fault::{Error, Fault, Result};
use crate::game::{Game, Moves, Turn, Word};
use crate::graph::{Player, Reward, State};

/// A game with secrets, which is explored as far as it is asked about.
pub(crate) struct Base<'a, G: Game> {
    pub(crate) explorer: &'a mut Explorer<G::Chance>,
    pub(crate) game: &'a mut G,
    pub(crate) meter: &'a Meter<'a>,
    /// As how many states the tables that are made from it count.
    pub(crate) held: usize,
}

/// What may fail for the sake of a game `G`.
pub(crate) type Attempt<T, G> = Result<T, Error<<G as Game>::Error>>;

/// Lists the moves of a derived game.
pub(crate) type Rule<'a, G, R> =
    dyn FnMut(&mut Base<G>, &[Word], &mut Moves<R>) -> Attempt<Turn<R>, G> + 'a;

/// It has its base's rewards. Each of its states starts with a state of the base that it stands for,
/// and one that has no more words is an end.
pub(crate) struct Derived<'a, 'b, G: Game> {
    pub(crate) base: &'a mut Base<'b, G>,
    pub(crate) rule: &'a mut Rule<'a, G, G::Chance>,
    /// If one player decides in it: who. It then has one utility, which any but the first wants low.
    pub(crate) player: Option<Player>,
}

impl<G: Game> Base<'_, G> {
    /// Makes sure that a `state` has been explored.
    #[inline]
    pub(crate) fn reach(&mut self, state: State) -> Attempt<(), G> {
        self.explorer.reach(self.game, state, self.meter)
    }

    #[inline]
    pub(crate) fn is_end(&self, state: State) -> bool {
        self.explorer.graph.is_end[state as usize]
    }

    #[inline]
    pub(crate) fn add(&mut self, left: Reward, right: Reward) -> Attempt<Reward, G> {
        sum(self.game, left, 1, right)
    }
}

impl<G: Game> Derived<'_, '_, G> {
    /// Has a solver do some `work` with the `explorer` of this game. Any fault is in the base's terms.
    pub(crate) fn solve<T>(
        &mut self,
        explorer: &mut Explorer<G::Chance>,
        work: impl FnOnce(&mut Explorer<G::Chance>, &mut Self, &Meter) -> Attempt<T, Self>,
    ) -> Attempt<T, G> {
        let meter = self.base.meter;
        work(explorer, self, meter).map_err(|error| match error {
            Error::Game(error) => error,
            Error::Solver(fault) => fault.renumbered(|it| explorer.state(it)[0]).into(),
        })
    }
}

impl<G: Game> Game for Derived<'_, '_, G> {
    type Chance = G::Chance;
    type Error = Error<G::Error>;

    #[inline]
    fn is_end(&self, state: &[Word]) -> bool {
        state.len() == 1
    }

    fn moves(
        &mut self,
        state: &[Word],
        moves: &mut Moves<G::Chance>,
    ) -> Attempt<Turn<G::Chance>, G> {
        (self.rule)(self.base, state, moves)
    }

    fn least_plain_reward(&self) -> Reward {
        self.base.game.least_plain_reward()
    }

    fn add(&mut self, left: Reward, sign: i64, right: Reward) -> Attempt<Reward, G> {
        sum(self.base.game, left, sign, right)
    }

    fn utilities(&mut self, rewards: &[Reward]) -> Attempt<Vec<Vec<Rational>>, G> {
        let mut all = self.base.game.utilities(rewards).map_err(Error::Game)?;
        Ok(match self.player {
            Some(Player::MAX) => vec![all.swap_remove(0)],
            Some(player) if all.len() > 1 => {
                vec![all.swap_remove(player.index()).into_iter().map(|own| -own).collect()]
            }
            _ => all,
        })
    }

    fn is_left_out(&self, end: &[Word]) -> bool {
        self.base.game.is_left_out(self.base.explorer.state(end[0]))
    }

    fn is_harmless_if_rare(error: &Self::Error) -> bool {
        match error {
            Error::Game(error) => G::is_harmless_if_rare(error),
            Error::Solver(fault) => *fault == Fault::TooManyStates,
        }
    }

    fn counts_visits(&self) -> bool {
        self.base.game.counts_visits()
    }

    fn size(&self) -> usize {
        self.base.held
    }
}
