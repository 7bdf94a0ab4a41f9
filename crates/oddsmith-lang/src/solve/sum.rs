//! Sums of many products, made in place.

use dashu_int::Word;
use oddsmith_dice::Ways;

/// Factors that both have more words than this are multiplied by a quicker method than the school's.
const MOST_SCHOOL_WORDS: usize = 24;

pub(crate) trait Sum<W>: Default {
    fn add_product(&mut self, left: &W, right: &W);

    /// Gives the sum, and starts again from 0.
    fn take(&mut self) -> W;
}

impl Sum<f64> for f64 {
    #[inline]
    fn add_product(&mut self, left: &f64, right: &f64) {
        *self += left * right;
    }

    #[inline]
    fn take(&mut self) -> f64 {
        std::mem::take(self)
    }
}

/// A whole number in two parts. [`Ways`] would allocate for each large product.
#[derive(Default)]
pub(crate) struct WholeSum {
    small: u128,
    /// From the lowest word.
    large: Vec<Word>,
}

impl Sum<Ways> for WholeSum {
    #[inline]
    fn add_product(&mut self, left: &Ways, right: &Ways) {
        let small = |ways: &Ways| u128::try_from(ways).ok();
        let product =
            small(left).zip(small(right)).and_then(|(left, right)| left.checked_mul(right));
        match product.and_then(|product| product.checked_add(self.small)) {
            Some(sum) => self.small = sum,
            None => self.add_large(left, right),
        }
    }

    #[inline]
    fn take(&mut self) -> Ways {
        let small = Ways::from(std::mem::take(&mut self.small));
        if self.large.is_empty() {
            return small;
        }
        self.add_large(&small, &Ways::ONE);
        let sum = Ways::from_words(&self.large);
        self.large.clear();
        sum
    }
}

impl WholeSum {
    fn add_large(&mut self, left: &Ways, right: &Ways) {
        let (short, long) = match (left.as_words(), right.as_words()) {
            (left, right) if left.len() <= right.len() => (left, right),
            (left, right) => (right, left),
        };
        if short.len() > MOST_SCHOOL_WORDS {
            return self.add_large(&(left * right), &Ways::ONE);
        }
        // One word more than the longest product has room for every carry.
        if self.large.len() <= short.len() + long.len() {
            self.large.resize(short.len() + long.len() + 1, 0);
        }
        for (offset, factor) in short.iter().enumerate() {
            let ((within, above), mut carry) = (self.large[offset..].split_at_mut(long.len()), 0);
            for (word, term) in within.iter_mut().zip(long) {
                (*word, carry) = term.carrying_mul_add(*factor, *word, carry);
            }
            for word in above {
                let overflows;
                (*word, overflows) = word.overflowing_add(carry);
                if !overflows {
                    break;
                }
                carry = 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn carries_run_through_every_word() {
        let all_ones = |words: usize| (Ways::ONE << (64 * words)) - 1u8;
        let (mut sum, mut expected) = (WholeSum::default(), Ways::ZERO);
        for (left, right) in [(0, 3), (1, 1), (5, 2), (1, 1), (2, 5), (30, 40), (3, 1), (40, 30)] {
            sum.add_product(&all_ones(left), &all_ones(right));
            expected += all_ones(left) * all_ones(right);
        }
        assert_eq!([sum.take(), sum.take()], [expected, Ways::ZERO]);
    }
}
