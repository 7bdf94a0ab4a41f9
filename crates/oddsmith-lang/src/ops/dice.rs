//! Dice as a value, whichever backend made them.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use oddsmith_dice::play::Standing;
use oddsmith_dice::{Die, MOST_SORTED_DICE, Meter, Weight};

use super::{Cut, Test};
use crate::diagnostic::Result;
use crate::outcome::Codebook;

/// A die or a pool. It is cheap to copy and to compare.
#[derive(Clone)]
pub(crate) struct Dice(Arc<Shared>);

struct Shared {
    outline: Outline,
    cut: Cut,
    form: Box<dyn Form>,
    fingerprint: OnceLock<u64>,
    as_thrown: OnceLock<Dice>,
    standing: OnceLock<Box<Standing>>,
}

/// What is known about dice without working out or rolling them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outline {
    /// The fewest and the most dice.
    pub(crate) sizes: (u64, u64),
    /// How many groups of like dice there are.
    pub(crate) groups: u32,
    /// How many steps of keeping lie behind it, one on top of another.
    pub(crate) trims: u32,
    pub(crate) exploding: bool,
    /// Whether any of it is cards.
    pub(crate) dealt: bool,
    pub(crate) empty: bool,
}

/// How one backend keeps dice. Its answers are exact, even in a simulation.
pub(crate) trait Form: Any + Send + Sync {
    /// The possible totals, lowest first.
    fn totals(&self, meter: &Meter) -> Result<&[i64]>;

    /// The die of each group.
    fn groups(&self, meter: &Meter) -> Result<Vec<&dyn Faces>>;

    /// How many dice it is and their number of sides, if it is as plain as `3d6`.
    fn standard(&self, meter: &Meter) -> Option<(u64, u64)>;

    /// Roughly how many machine words it keeps alive.
    fn words(&self) -> usize;

    fn fingerprint(&self) -> u64;

    /// Whether the `other` dice are known to roll the same.
    fn is_like(&self, other: &Dice) -> bool;
}

/// A single die, whatever its weights are counted in.
pub(crate) trait Faces {
    fn values(&self) -> &[i64];

    /// The chance that it passes a `test`.
    fn chance(&self, test: Test, codebook: &Codebook) -> f64;

    /// How often it must explode before the chance of going further is `negligible`.
    fn natural_depth(&self, test: Test, codebook: &Codebook, negligible: f64) -> u64 {
        let chance = self.chance(test, codebook);
        let further = std::iter::successors(Some(chance), |further| Some(further * chance));
        // The margin keeps rounding from deciding a tie, such as a d10's 10⁻¹⁵ exactly.
        let likely = further.take_while(|further| *further > negligible * (1.0 - 1e-9));
        likely.take(MOST_SORTED_DICE as usize).count() as u64
    }
}

impl<W: Weight> Faces for Die<W> {
    fn values(&self) -> &[i64] {
        self.values()
    }

    fn chance(&self, test: Test, codebook: &Codebook) -> f64 {
        self.mass(|face| test.passes_in(codebook, face)).share_of(self.total())
    }
}

impl Outline {
    pub(crate) const DIE: Self =
        Self { sizes: (1, 1), groups: 1, trims: 0, exploding: false, dealt: false, empty: false };

    /// The size of the empty die that `given` makes, which no program gets to see.
    pub(crate) const NOT_GIVEN: u64 = u64::MAX;

    pub(crate) fn empty(size: u64) -> Self {
        Self { sizes: (size, size), empty: true, ..Self::DIE }
    }
}

impl Dice {
    pub(crate) fn new(form: impl Form, outline: Outline, cut: Cut) -> Self {
        let ((fingerprint, as_thrown, standing), form) = (Default::default(), Box::new(form));
        Self(Arc::new(Shared { outline, cut, form, fingerprint, as_thrown, standing }))
    }

    /// The dice that lie on the table. To AnyDice `0d6` and `(d3)d6` are each one die, but a suffix
    /// or `roll each` must see none, or up to three.
    pub(crate) fn as_thrown(&self) -> &Self {
        self.0.as_thrown.get().unwrap_or(self)
    }

    pub(super) fn is_as_thrown(&self) -> bool {
        self.0.as_thrown.get().is_none()
    }

    pub(super) fn set_as_thrown(&self, dice: Self) {
        self.0.as_thrown.get_or_init(|| dice);
    }

    /// That of the game whose very result these dice are.
    pub(crate) fn standing(&self) -> Option<&Standing> {
        self.0.standing.get().map(|standing| &**standing)
    }

    pub(crate) fn set_standing(&self, standing: Standing) {
        self.0.standing.get_or_init(|| standing.into());
    }

    pub(crate) fn outline(&self) -> &Outline {
        &self.0.outline
    }

    /// The chance that a roll of it rests on a run that was cut short, as far as that is known.
    #[inline]
    pub(crate) fn cut(&self) -> Cut {
        self.0.cut
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.outline.empty
    }

    /// Whether it is the result of a run that `given` has left out.
    pub(crate) fn is_not_given(&self) -> bool {
        *self.outline() == Outline::empty(Outline::NOT_GIVEN)
    }

    /// Whether it is empty because runs met the function depth.
    pub(crate) fn is_cut_to_nothing(&self) -> bool {
        self.is_empty() && self.cut().depth > 0.0
    }

    pub(crate) fn form(&self) -> &dyn Form {
        &*self.0.form
    }

    /// Its form, for the backend that made it.
    #[inline]
    pub(crate) fn downcast<F: Form>(&self) -> &F {
        (self.form() as &dyn Any).downcast_ref().expect("a machine's dice are its backend's")
    }

    /// Tells it from all other dice that are alive, but not from its clones.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    fn fingerprint(&self) -> u64 {
        *self.0.fingerprint.get_or_init(|| self.form().fingerprint())
    }
}

impl PartialEq for Dice {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.fingerprint(), self.outline()) == (other.fingerprint(), other.outline())
                && self.cut() == other.cut()
                && self.0.as_thrown == other.0.as_thrown
                && self.form().is_like(other)
    }
}

impl Eq for Dice {}

impl Hash for Dice {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.fingerprint());
    }
}

impl fmt::Debug for Dice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.outline().fmt(formatter)
    }
}
