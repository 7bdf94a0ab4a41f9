//! The built-in scenarios.

use super::Formula;

pub(super) struct Entry {
    pub(super) name: &'static str,
    /// Tells the family of the rule, but never its constants.
    pub(super) description: &'static str,
    /// A game draws one of these, each as likely as the next.
    pub(super) forms: &'static [Form],
}

pub(super) enum Form {
    /// Formulas to apply in turn, and the values from which their constant `y` is drawn.
    Arithmetic(&'static [&'static str], &'static [i64]),
    /// A function that arithmetic would only obscure, and the words for it.
    Function(&'static str, fn(u32) -> u32),
}

use Form::{Arithmetic, Function};

/// A scenario's number is its place here; from 2 on they go from easy to hard. A seed's game
/// depends on its entry's forms and constants and on their order, so released entries are fixed.
pub(super) const CATALOGUE: &[Entry] = &[
    Entry {
        name: "easy_test",
        description: "Practice: the number becomes a constant, or is divided.",
        forms: &[Arithmetic(&["y"], &[0, 1]), Arithmetic(&["x / y"], &[2, 3, 4])],
    },
    Entry {
        name: "add_mult_easy",
        description: "A small constant is added to the number or multiplies it.",
        forms: &[
            Arithmetic(&["x + y"], &[-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5]),
            Arithmetic(&["x * y"], &[0, 1, 2, 3, 4, 5]),
        ],
    },
    Entry {
        name: "tortoise",
        description: "The number creeps up or down by a tiny fixed step.",
        forms: &[Arithmetic(&["x + y"], &[-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5])],
    },
    Entry {
        name: "loose_change",
        description: "The number gains its own remainder after a division.",
        forms: &[Arithmetic(&["x + x % y"], &[30, 300, 3000])],
    },
    Entry {
        name: "digit_sum",
        description: "The number gains the sum of its own digits.",
        forms: &[Function("x + the sum of its digits", |x| x + digits(x).sum::<u32>())],
    },
    Entry {
        name: "avalanche",
        description: "A step up or down grows with the square of the level.",
        forms: &[Arithmetic(&["x + y * level * level"], &[-300, -200, -100, 100, 200, 300])],
    },
    Entry {
        name: "melting",
        description: "The number loses a fixed share of itself.",
        forms: &[Arithmetic(&["x * y / 10"], &[7, 8, 9])],
    },
    Entry {
        name: "zigzag",
        description: "The number takes a long step up, then the same step back.",
        forms: &[Arithmetic(&["x + y", "x - y"], &[35_000, 70_000, 105_000])],
    },
    Entry {
        name: "mirror",
        description: "The number is reflected about a point near the middle.",
        forms: &[Arithmetic(&["y - x"], &[900_000, 950_000, 999_999])],
    },
    Entry {
        name: "rabbits",
        description: "The number booms when small and crashes when large.",
        forms: &[Arithmetic(&["x * (1000000 - x) * y / 100000000"], &[340, 350, 360])],
    },
    Entry {
        name: "accordion",
        description: "The number is multiplied, then divided, by one constant.",
        forms: &[Arithmetic(&["x * y", "x / y"], &[3, 4, 5])],
    },
    Entry {
        name: "odd_one_out",
        description: "An even number stays put, and an odd one leaps.",
        forms: &[Arithmetic(&["x + x % 2 * y"], &[100_000, 250_000, 500_000])],
    },
    Entry {
        name: "seven_league",
        description: "The number takes a huge fixed stride.",
        forms: &[Arithmetic(&["x + y"], &[120_000, 240_000, 360_000])],
    },
    Entry {
        name: "tired_giant",
        description: "A huge step up shrinks as the level grows.",
        forms: &[Arithmetic(&["x + y / level"], &[100_000, 200_000, 300_000, 400_000])],
    },
    Entry {
        name: "sleeper",
        description: "The number is multiplied, then rests for a while.",
        forms: &[Arithmetic(&["x * y", "x", "x"], &[2, 3])],
    },
    Entry {
        name: "hop_and_skip",
        description: "The number is multiplied, then takes a step, in turn.",
        forms: &[Arithmetic(&["x * y", "x + 1000"], &[2, 3])],
    },
    Entry {
        name: "amoeba",
        description: "The number multiplies, and may gain or lose a little.",
        forms: &[Arithmetic(&["x * 2 + y"], &[-1, 0, 1])],
    },
    Entry {
        name: "inflation",
        description: "The number is multiplied by a fraction above one.",
        forms: &[Arithmetic(&["x * y / 2"], &[3, 4, 5])],
    },
    Entry {
        name: "funhouse",
        description: "The number is stretched, then reflected.",
        forms: &[Arithmetic(&["y - x * 2"], &[0, 500_000])],
    },
    Entry {
        name: "rocket",
        description: "The number is multiplied by a constant, and then nudged.",
        forms: &[Arithmetic(&["x * y + 1"], &[2, 3])],
    },
    Entry {
        name: "hailstone",
        description: "An even number shrinks, and an odd one grows.",
        forms: &[Function("x / 2 if x is even, else x * 3 + 1", collatz)],
    },
    Entry {
        name: "backwards",
        description: "The digits change places, leading zeros included.",
        forms: &[Function("the six digits of x, reversed", reversed)],
    },
];

/// All six, lowest first.
fn digits(x: u32) -> impl Iterator<Item = u32> {
    (0..6).map(move |place| x / 10u32.pow(place) % 10)
}

fn reversed(x: u32) -> u32 {
    digits(x).fold(0, |number, digit| number * 10 + digit)
}

fn collatz(x: u32) -> u32 {
    if x.is_multiple_of(2) { x / 2 } else { x * 3 + 1 }
}

pub(super) fn fill(template: &str, y: i64) -> Formula {
    let text = template.replace('y', &y.to_string()).replace("+ -", "- ").replace("- -", "+ ");
    text.parse().expect("the catalogue's formulas are well formed")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numberand::{Number, Scenario};

    #[test]
    fn digits_are_reversed_with_their_leading_zeros() {
        assert_eq!([123_456, 120, 0].map(reversed), [654_321, 21_000, 0]);
    }

    #[test]
    fn a_negative_constant_reads_as_a_subtraction() {
        assert_eq!(fill("x + y", -3).to_string(), "x - 3");
    }

    #[test]
    fn no_description_gives_a_constant_away() {
        assert!(CATALOGUE.iter().all(|entry| !entry.description.contains(char::is_numeric)));
    }

    #[test]
    fn every_scenario_is_light_enough_for_the_solvers_arithmetic() {
        for scenario in Scenario::all() {
            let weight: u32 = scenario.weighted_rules().map(|(_, weight)| weight).sum();
            assert!(weight <= i32::MAX as u32 / Number::COUNT, "{}", scenario.name());
        }
    }
}
