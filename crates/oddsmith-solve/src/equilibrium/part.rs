//! One part of a game in sequence form (Koller, Megiddo and von Stengel).
//!
//! A *sequence* is the options that one player has taken so far, and 0 is the empty one. A *plan* gives
//! each the chance that its player takes them all. The first player's mean is then linear in each plan.

use std::ops::Range;

use crate::graph::State;
use crate::real::Real;
use crate::strategy::Knowledge;

/// A chance for each sequence of one player.
pub(super) type Plan<T> = Vec<T>;
/// What each pair of sequences is worth, where that can be anything. The pairs are in order.
pub(super) type Matrix<T> = Vec<([u32; 2], T)>;

#[derive(Default)]
pub(super) struct Part<T> {
    pub(super) root: State,
    pub(super) trees: [Tree; 2],
    /// In the order of their sequences. An end has none.
    pub(super) leaves: Vec<Leaf<T>>,
    /// The parts that those lead to.
    pub(super) successors: Vec<u32>,
}

/// One player's decisions, each after the one that it follows from.
#[derive(Default)]
pub(super) struct Tree(pub(super) Vec<Infoset>);

/// A decision, as its player knows it.
pub(super) struct Infoset {
    pub(super) knowledge: Knowledge,
    /// The sequence that leads to it, and those that its options make.
    pub(super) parent: usize,
    pub(super) options: Range<usize>,
}

/// What comes of a pair of sequences, if both players take them.
pub(super) struct Leaf<T> {
    pub(super) sequences: [u32; 2],
    /// The part that follows with this `chance`, unless this one goes on.
    pub(super) to: Option<u32>,
    pub(super) chance: T,
    /// The first player's utility, times that chance.
    pub(super) gain: T,
}

impl Tree {
    pub(super) fn sequences(&self) -> usize {
        self.0.last().map_or(1, |infoset| infoset.options.end)
    }

    /// The plan that takes each option in proportion to its weight, or the first if none has any.
    pub(super) fn plan<T: Real>(&self, mut weights: Vec<T>) -> Plan<T> {
        weights[0] = T::one();
        for Infoset { parent, options, .. } in &self.0 {
            let (reach, mut total) = (weights[*parent].clone(), T::default());
            weights[options.clone()].iter().for_each(|weight| total.add(weight));
            if total == T::default() {
                weights[options.start] = reach;
                continue;
            }
            weights[options.clone()].iter_mut().for_each(|it| *it = it.over(&total).times(&reach));
        }
        weights
    }
}

impl<T: Real> Part<T> {
    /// Given the `values` of the parts that follow.
    pub(super) fn matrix(&self, values: &[T]) -> Matrix<T> {
        let cell = |alike: &[Leaf<T>]| {
            let mut worth = T::default();
            for Leaf { to, chance, gain, .. } in alike {
                worth.add(gain);
                to.inspect(|to| worth.add_product(chance, &values[*to as usize]));
            }
            (alike[0].sequences, worth)
        };
        self.leaves.chunk_by(|left, right| left.sequences == right.sequences).map(cell).collect()
    }

    /// The best response of one `side` to the `other`'s plan, and the first player's mean under it.
    pub(super) fn respond(&self, matrix: &Matrix<T>, side: usize, other: &[T]) -> (Plan<T>, T) {
        let tree = &self.trees[side];
        let (mut worths, mut picks) =
            (vec![T::default(); tree.sequences()], vec![T::default(); tree.sequences()]);
        for (sequences, cell) in matrix {
            worths[sequences[side] as usize]
                .add_product(cell, &other[sequences[1 - side] as usize]);
        }
        for Infoset { parent, options, .. } in tree.0.iter().rev() {
            let better = |best: usize, it: usize| match side {
                0 if worths[it] > worths[best] => it,
                1 if worths[it] < worths[best] => it,
                _ => best,
            };
            let best = options.clone().fold(options.start, better);
            let worth = worths[best].clone();
            worths[*parent].add(&worth);
            picks[best] = T::one();
        }
        (tree.plan(picks), worths.swap_remove(0))
    }

    /// What the players could gain within it, by each changing their plan alone.
    pub(super) fn gap(&self, matrix: &Matrix<T>, plans: &[Plan<T>; 2]) -> T {
        self.respond(matrix, 0, &plans[1]).1.minus(&self.respond(matrix, 1, &plans[0]).1)
    }
}

/// The first player's mean.
pub(super) fn value<T: Real>(matrix: &Matrix<T>, [first, second]: &[Plan<T>; 2]) -> T {
    let mut value = T::default();
    for ([row, column], cell) in matrix {
        value.add_product(cell, &first[*row as usize].times(&second[*column as usize]));
    }
    value
}

/// The size of what is at stake, beside which an error is large or small.
pub(super) fn stake<T: Real>(matrix: &Matrix<T>) -> f64 {
    matrix.iter().map(|(_, cell)| cell.to_f64().abs()).fold(0.0, f64::max)
}
