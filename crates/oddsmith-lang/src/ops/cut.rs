//! How much of a result rests on runs that were cut short.

/// For each cause, a bound on the chance that a run was cut short by it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cut {
    /// By the function depth.
    pub(crate) depth: f64,
    /// By a loop that has no last round.
    pub(crate) loops: f64,
}

impl Cut {
    pub(crate) const NONE: Self = Self { depth: 0.0, loops: 0.0 };
    pub(crate) const TOO_DEEP: Self = Self { depth: 1.0, loops: 0.0 };

    #[inline]
    pub(crate) fn is_none(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn by_depth_if(is_cut: bool) -> Self {
        if is_cut { Self::TOO_DEEP } else { Self::NONE }
    }

    /// For two parts of the same whole.
    #[inline]
    pub(crate) fn plus(self, other: Self) -> Self {
        Self { depth: self.depth + other.depth, loops: self.loops + other.loops }
    }

    /// For either of two independent things.
    pub(crate) fn or(self, other: Self) -> Self {
        let either = |one: f64, other: f64| one + other * (1.0 - one);
        Self { depth: either(self.depth, other.depth), loops: either(self.loops, other.loops) }
    }

    #[inline]
    pub(crate) fn scaled(self, factor: f64) -> Self {
        self.each(|chance| chance * factor)
    }

    /// For any of so many independent `times`.
    pub(crate) fn repeated(self, times: u64) -> Self {
        // By squaring, as logarithms differ from machine to machine.
        (0..u64::BITS - times.leading_zeros()).rev().fold(Self::NONE, |all, bit| {
            if times >> bit & 1 == 1 { all.or(all).or(self) } else { all.or(all) }
        })
    }

    /// As a share of the runs that count, which have this `chance`.
    pub(crate) fn among(self, chance: f64) -> Self {
        self.each(|cut| (cut / chance).min(1.0))
    }

    /// For either cause, if there is any.
    pub(crate) fn chance(self) -> Option<f64> {
        (!self.is_none()).then(|| (self.depth + self.loops).min(1.0))
    }

    /// What is possible stays above 0.
    #[inline]
    fn each(self, rule: impl Fn(f64) -> f64) -> Self {
        let rule =
            |chance: f64| if chance > 0.0 { rule(chance).max(f64::MIN_POSITIVE) } else { 0.0 };
        Self { depth: rule(self.depth), loops: rule(self.loops) }
    }
}
