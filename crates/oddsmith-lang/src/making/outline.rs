//! What both representations of dice can tell at once.

use std::hash::Hash;

use oddsmith_dice::{Budget, Keep};

use super::Making;

/// A representation of dice.
pub(crate) trait Outlined: Clone + Eq + Hash + Send + Sync {
    fn outline(&self) -> &Outline;

    /// Roughly how many machine words it keeps alive.
    fn words(&self) -> usize;

    /// Tells it from all other dice that are alive, but not from its clones.
    fn address(&self) -> usize;

    /// How many dice it is and their number of sides, if it is as plain as `3d6`.
    fn standard(&self, budget: &dyn Budget) -> Option<(u64, u64)>;
}

/// What is known about dice without working out or rolling them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outline {
    /// The fewest and the most dice.
    pub(crate) sizes: (u64, u64),
    pub(crate) groups: u32,
    /// How many steps of keeping lie behind it, one on top of another.
    pub(crate) trims: u32,
    pub(crate) exploding: bool,
    pub(crate) empty: bool,
}

impl Outline {
    pub(crate) const DIE: Self =
        Self { sizes: (1, 1), groups: 1, trims: 0, exploding: false, empty: false };

    pub(crate) fn empty(size: u64) -> Self {
        Self { sizes: (size, size), empty: true, ..Self::DIE }
    }
}

impl<P: Outlined> Making<P> {
    pub(crate) fn outline(&self) -> Outline {
        match self {
            Self::Empty { size } => Outline::empty(*size),
            Self::Repeat { count, .. } => Outline { sizes: (*count, *count), ..Outline::DIE },
            Self::Join(pools) => {
                let nothing = Outline { sizes: (0, 0), groups: 0, ..Outline::DIE };
                pools.iter().map(P::outline).fold(nothing, |all, one| Outline {
                    sizes: (
                        all.sizes.0.saturating_add(one.sizes.0),
                        all.sizes.1.saturating_add(one.sizes.1),
                    ),
                    groups: all.groups.saturating_add(one.groups),
                    trims: all.trims.max(one.trims),
                    exploding: all.exploding || one.exploding,
                    empty: false,
                })
            }
            Self::Explode { pool, compound: false, .. } => Outline {
                sizes: (pool.outline().sizes.0, u64::MAX),
                exploding: true,
                ..*pool.outline()
            },
            Self::Keep(pool, keep) => {
                let Outline { sizes: (fewest, most), trims, .. } = *pool.outline();
                let [fewest, most] = [fewest, most].map(|dice| Keep::window(&[*keep], dice));
                let sizes = (fewest.end - fewest.start, most.end - most.start);
                Outline { sizes, trims: trims + 1, ..*pool.outline() }
            }
            Self::Negate(pool)
            | Self::Clamp { pool, .. }
            | Self::Reroll { pool, .. }
            | Self::Explode { pool, .. } => *pool.outline(),
            _ => Outline::DIE,
        }
    }
}
