//! Cutting a game into parts, wherever nothing that still matters is secret.

mod growth;

use indexmap::IndexSet;
use oddsmith_dice::Meter;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::foresight::Foresight;
use super::part::Part;
use crate::explore::Explorer;
use crate::fault::Result;
use crate::graph::{Components, Player, Reward, State};
use crate::ratio::Ratio;
use crate::strategy::{Knowledge, Strategy};

/// A whole game, as it is being cut.
pub(super) struct Cutter<'a, R: Ratio> {
    explorer: &'a Explorer<R>,
    components: &'a Components,
    /// What each reward is worth to the first player.
    utilities: &'a FxHashMap<Reward, R::Real>,
    meter: &'a Meter<'a>,
    foresights: [Foresight<'a, R>; 2],
    /// They get what may be known.
    pub(super) strategies: [Strategy<R>; 2],
    /// The state that each part starts in, and what the players then know.
    roots: IndexSet<State, FxBuildHasher>,
    starts: Vec<[Knowledge; 2]>,
    /// How many moves all the parts have had.
    moves: usize,
}

impl<'a, R: Ratio> Cutter<'a, R> {
    /// The `explorer` has the whole game, and all its `components` have a way out.
    pub(super) fn new(
        explorer: &'a Explorer<R>,
        components: &'a Components,
        (players, utilities): ([Player; 2], &'a FxHashMap<Reward, R::Real>),
        meter: &'a Meter<'a>,
    ) -> Self {
        let foresights = players.map(|player| Foresight::new(explorer, components, player));
        let ((roots, starts, moves), strategies) = (Default::default(), players.map(Strategy::new));
        Self {
            explorer,
            components,
            utilities,
            meter,
            foresights,
            strategies,
            roots,
            starts,
            moves,
        }
    }

    /// The first is where the game starts.
    pub(super) fn parts(&mut self) -> Result<Vec<Part<R::Real>>> {
        let mut parts = Vec::new();
        self.part_from(self.explorer.starts[0].to);
        while let Some(&root) = self.roots.get_index(parts.len()) {
            parts.push(growth::part(self, root, self.starts[parts.len()])?);
        }
        Ok(parts)
    }

    fn part_from(&mut self, state: State) -> u32 {
        let (number, is_new) = self.roots.insert_full(state);
        self.starts.extend(is_new.then(|| self.strategies.each_mut().map(Strategy::add_start)));
        number as u32
    }
}
