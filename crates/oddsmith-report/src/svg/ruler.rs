//! Fractions on an axis that counts in whole numbers.

use oddsmith_dice::{Outcome, Rational};

/// A picture has no room for more steps than this power of ten.
const MOST_DIGITS: i32 = 9;

/// What each place of an axis stands for: so many equal steps from an origin.
pub(crate) struct Ruler {
    origin: Rational,
    step: Rational,
    /// Whether each number lies just on its place.
    is_exact: bool,
}

/// Each whole number is its own place.
impl Default for Ruler {
    fn default() -> Self {
        Self { origin: Rational::ZERO, step: Rational::ONE, is_exact: true }
    }
}

impl Ruler {
    /// The coarsest that suits some `numbers`, which rise, and the place of each.
    pub(crate) fn over(numbers: &[Outcome]) -> (Self, Vec<i64>) {
        if let Some(whole) = numbers.iter().map(Outcome::number).collect() {
            return (Self::default(), whole);
        }
        let numbers = Vec::from_iter(numbers.iter().filter_map(Outcome::rational));
        let (origin, span) = (numbers[0].clone(), &numbers[numbers.len() - 1] - &numbers[0]);
        let digits =
            span.to_f64().value().max(f64::MIN_POSITIVE).log10().ceil() as i32 - MOST_DIGITS;
        let power = Rational::from(10).pow(digits.unsigned_abs() as _);
        let finest = if digits < 0 { Rational::ONE / power } else { power };
        let divisor = |step, number| common_divisor(step, number - &origin, &finest);
        let ruler = match numbers.iter().try_fold(span, divisor) {
            Some(step) if step.is_zero() => Self { origin, ..Self::default() },
            Some(step) => Self { origin, step, is_exact: true },
            None => {
                Self { origin: (origin / &finest).round() * &finest, step: finest, is_exact: false }
            }
        };
        let places = numbers.iter().map(|number| ruler.place(number)).collect();
        (ruler, places)
    }

    pub(super) fn is_plain(&self) -> bool {
        self.origin.is_zero() && self.step.is_one()
    }

    /// The nearest to a `number`.
    pub(super) fn place(&self, number: &Rational) -> i64 {
        ((number - &self.origin) / &self.step).round().try_into().unwrap_or(i64::MAX)
    }

    pub(super) fn number(&self, place: i64) -> Outcome {
        (&self.origin + &self.step * Rational::from(place)).into()
    }

    pub(super) fn label(&self, place: i64) -> String {
        format!("{}{}", if self.is_exact { "" } else { "about " }, self.number(place))
    }

    /// The origin and the step in floating point.
    pub(super) fn roughly(&self) -> [f64; 2] {
        [&self.origin, &self.step].map(|it| it.to_f64().value())
    }
}

/// The greatest, by Euclid's way, unless it is less than the `finest`.
fn common_divisor(mut one: Rational, mut other: Rational, finest: &Rational) -> Option<Rational> {
    while !other.is_zero() {
        if other < *finest {
            return None;
        }
        let rest = &one - &other * (&one / &other).floor();
        (one, other) = (other, rest);
    }
    Some(one)
}
