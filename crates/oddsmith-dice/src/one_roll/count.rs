//! Exact chances, by counting rolls without listing them.
//!
//! A roll that shows `k` different faces is a choice of those faces, and a way to share the dice
//! out among them with none left empty. Straights and high rolls depend only on the first, and
//! sets only on the second, so each is counted alone and the counts are multiplied. The cost is
//! about `dice³` products of big integers.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::rules::{Faces, Rules, Sets};
use crate::Chance;

impl Rules {
    /// The chance of each of [`Self::outcomes`].
    pub fn exact_chances(self) -> Vec<Chance> {
        let sharings = sharings(self.dice(), self.sides());
        let mut ways = vec![UBig::ZERO; self.outcomes().len()];
        for ((shown, faces), choices) in face_choices(self) {
            for (&sets, sharings) in &sharings[usize::from(shown)] {
                for outcome in self.matches(faces, sets) {
                    ways[outcome as usize] += sharings * choices;
                }
            }
        }
        let rolls = UBig::from(self.sides()).pow(self.dice().into());
        ways.into_iter().map(|ways| Chance::Exact { ways, total: rolls.clone() }).collect()
    }
}

/// The ways to choose which faces show, by how many do and what they make. None passes 2^100.
fn face_choices(rules: Rules) -> BTreeMap<(u8, Faces), u128> {
    let mut choices = BTreeMap::from([((0, Faces::default()), 1)]);
    for face in 0..rules.sides() {
        for ((shown, faces), ways) in std::mem::take(&mut choices) {
            *choices.entry((shown, faces.and_missing())).or_default() += ways;
            if shown < rules.dice() {
                let faces = faces.and_shown(rules.is_low(face));
                *choices.entry((shown + 1, faces)).or_default() += ways;
            }
        }
    }
    choices
}

/// For each number of faces, the ways to share all the dice out among them, by the sets made.
///
/// One more face takes `size` of `n` dice in `C(n, size)` ways, leaving the rest to the others.
fn sharings(dice: u8, sides: u8) -> Vec<BTreeMap<Sets, UBig>> {
    let binomials = pascals_triangle(dice);
    let dice = usize::from(dice);
    let mut by_dice = vec![BTreeMap::new(); dice + 1];
    by_dice[0].insert(Sets::default(), UBig::ONE);
    let mut by_faces = vec![BTreeMap::new()];
    for _ in 0..dice.min(sides.into()) {
        let with_one_more_face = |n: usize| {
            let mut sharings = BTreeMap::<Sets, UBig>::new();
            for size in 1..=n {
                for (sets, ways) in &by_dice[n - size] {
                    *sharings.entry(sets.and(size as u8)).or_default() += ways * binomials[n][size];
                }
            }
            sharings
        };
        by_dice = (0..=dice).map(with_one_more_face).collect();
        by_faces.push(by_dice[dice].clone());
    }
    by_faces
}

fn pascals_triangle(last_row: u8) -> Vec<Vec<u128>> {
    let next = |row: &Vec<u128>| {
        let inner = row.windows(2).map(|pair| pair[0] + pair[1]);
        Some([1].into_iter().chain(inner).chain([1]).collect())
    };
    std::iter::successors(Some(vec![1]), next).take(usize::from(last_row) + 1).collect()
}
