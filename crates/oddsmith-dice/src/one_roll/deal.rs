//! Drawing dice, a roll to each byte of a vector.
//!
//! A draw is 16 random bits that yield several dice. Read as a fraction and multiplied by the
//! number of sides, its whole part is a die and its fractional part yields the next. After `k`
//! dice that is Lemire's method for one number under `sides^k`: spoil the draw if what is left is
//! under `2^16 mod sides^k`, and every number has exactly as many draws as every other. A roll
//! with a spoilt draw is thrown away whole, so the rolls that are kept have no bias at all.

use super::rules::Rules;
use super::vector::Vector;

/// How many generators run side by side, whatever the width of the vectors.
pub(super) const LANES: usize = 8;
/// A step takes two words from each generator for each draw, which is 16 bits for eight rolls.
pub(super) const ROLLS_PER_STEP: u64 = 8 * LANES as u64;

const DRAW_VALUES: u32 = 1 << 16;
/// Fewer dice are taken from each draw rather than throw away more than about an eighth of rolls.
const MOST_SPOILT: u32 = DRAW_VALUES / 8;

/// The state of one xoshiro256++.
pub(super) type Lane = [u64; 4];

/// One of the draws that make a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Draw {
    pub(super) dice: usize,
    /// What is left of the draw must be at least this.
    pub(super) threshold: u16,
}

impl Draw {
    /// The draws of one roll, each of as many dice as is worth it.
    pub(super) fn plan(rules: Rules) -> Vec<Self> {
        let (dice, sides) = (u32::from(rules.dice()), u32::from(rules.sides()));
        let draw = |dice: u32| Self {
            dice: dice as usize,
            threshold: (DRAW_VALUES % sides.pow(dice)) as u16,
        };
        let plan = |each: u32| -> Vec<Self> {
            (0..dice).step_by(each as usize).map(|done| draw(each.min(dice - done))).collect()
        };
        let is_thrifty = |plan: &Vec<Self>| {
            plan.iter().map(|draw| u32::from(draw.threshold)).sum::<u32>() <= MOST_SPOILT
        };
        (2..=DRAW_VALUES.ilog(sides)).rev().map(plan).find(is_thrifty).unwrap_or_else(|| plan(1))
    }
}

/// As many of the lanes as fit in a vector.
pub(super) struct Dealer<V>([V; 4]);

impl<V: Vector> Dealer<V> {
    pub(super) const LANES: usize = size_of::<V::Words>() / size_of::<u64>();

    #[inline(always)]
    pub(super) fn load(lanes: &[Lane]) -> Self {
        let mut state = [V::splat(0); 4];
        for (part, vector) in state.iter_mut().enumerate() {
            let mut words = V::Words::default();
            for (word, lane) in words.as_mut().iter_mut().zip(lanes) {
                *word = lane[part];
            }
            *vector = V::from_words(words);
        }
        Self(state)
    }

    #[inline(always)]
    pub(super) fn store(self, lanes: &mut [Lane]) {
        for (part, vector) in self.0.into_iter().enumerate() {
            for (word, lane) in vector.to_words().as_ref().iter().zip(&mut *lanes) {
                lane[part] = *word;
            }
        }
    }

    /// Fills `dice` with faces counted from 0, and returns a mask of the rolls to keep.
    #[inline(always)]
    pub(super) fn deal(&mut self, plan: &[Draw], sides: u8, mut dice: &mut [V]) -> V {
        let mut spoilt = V::splat(0);
        for draw in plan {
            let (mut first, mut second) = (self.bits(), self.bits());
            let (these, later) = dice.split_at_mut(draw.dice);
            dice = later;
            for die in these {
                let (first_face, second_face);
                (first_face, first) = first.multiply_halves(sides);
                (second_face, second) = second.multiply_halves(sides);
                *die = first_face.narrow(second_face);
            }
            let first_is_spoilt = first.halves_under(draw.threshold);
            spoilt = spoilt | first_is_spoilt.narrow(second.halves_under(draw.threshold));
        }
        spoilt.zero_bytes()
    }

    /// One step of xoshiro256++ in every lane.
    #[inline(always)]
    fn bits(&mut self) -> V {
        let [a, b, c, d] = self.0;
        let (mixed_c, mixed_d) = (c ^ a, d ^ b);
        self.0 = [
            a ^ mixed_d,
            b ^ mixed_c,
            mixed_c ^ b.shift_words_left(17),
            mixed_d.rotate_words_left(45),
        ];
        a.add_words(d).rotate_words_left(23).add_words(a)
    }
}
