use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::deal::{Dealer, Draw, LANES, Lane};
use super::judge::{self, Band};
use super::kernel::Instructions;
use super::vector::{Job, Vector};
use super::*;
use crate::{Chance, Stream};

const SCORINGS: [Scoring; 2] = [Scoring::EveryMatch, Scoring::FirstMatch];
/// Of the 7,776 rolls of five six-sided dice, in the order of `Outcome`.
const WAYS_OF_5D6: [u64; 7] = [32, 1500, 240, 1200, 300, 150, 6];

fn rules(dice: u64, sides: u64, scoring: Scoring) -> Rules {
    Rules::new(dice, sides, Outcomes::All, scoring).unwrap()
}

fn every_roll(rules: Rules) -> impl Iterator<Item = Vec<u8>> {
    let (dice, sides) = (u32::from(rules.dice()), u32::from(rules.sides()));
    let roll = move |number| (0..dice).map(|die| (number / sides.pow(die) % sides) as u8).collect();
    (0..sides.pow(dice)).map(move |number: u32| roll(number))
}

fn enumerated(rules: Rules) -> Tally {
    let mut tally = Tally::default();
    every_roll(rules).for_each(|roll| tally += plain::judge(rules, roll));
    tally
}

fn vector_paths() -> impl Iterator<Item = Instructions> {
    Kernel::available().filter_map(|kernel| kernel.0)
}

#[test]
fn all_rolls_of_five_dice_have_the_known_counts() {
    assert_eq!(enumerated(rules(5, 6, Scoring::EveryMatch)).counts, WAYS_OF_5D6);
}

#[test]
fn first_match_leaves_later_outcomes_what_earlier_ones_did_not_take() {
    // High rolls take 20 threes, 10 fours and 2 Yahtzees, and large straights 240 small ones.
    let ways = [32, 1480, 240, 960, 0, 140, 4];
    assert_eq!(enumerated(rules(5, 6, Scoring::FirstMatch)).counts, ways);
}

/// Judges every roll, each in one byte among others that show every face.
struct JudgeEveryRoll(Rules);

impl Job for JudgeEveryRoll {
    type Output = [u64; 7];

    #[inline(always)]
    fn run<V: Vector>(self) -> [u64; 7] {
        let mut ways = [0; 7];
        for roll in every_roll(self.0) {
            let among_others = |(die, face): (u8, u8)| {
                let mut bytes = [self.0.sides() - 1 - die; 8];
                bytes[1] = face;
                V::splat(u64::from_le_bytes(bytes))
            };
            let dice: Vec<V> = (0..).zip(roll).map(among_others).collect();
            for (ways, misses) in ways.iter_mut().zip(judge::misses(&dice, &Band::all(self.0))) {
                *ways += u64::from(misses.to_words().as_ref()[0].to_le_bytes()[1] == 0);
            }
        }
        ways
    }
}

#[test]
fn every_vector_path_judges_all_rolls_of_five_dice_rightly() {
    for path in vector_paths() {
        assert_eq!(path.run(JudgeEveryRoll(rules(5, 6, Scoring::EveryMatch))), WAYS_OF_5D6);
    }
}

#[test]
fn counting_equals_enumeration() {
    for (dice, sides) in [(1, 2), (2, 100), (4, 9), (5, 6), (5, 10), (7, 5), (10, 3), (14, 2)] {
        for rules in SCORINGS.map(|scoring| rules(dice, sides, scoring)) {
            let Tally { rolls, counts } = enumerated(rules);
            let listed = counts
                .map(|ways| Chance::Exact { ways: ways.into(), total: rolls.into() }.fraction());
            assert_eq!(Vec::from_iter(rules.exact_chances().iter().map(Chance::fraction)), listed);
        }
    }
}

#[test]
fn the_largest_pool_is_counted_exactly() {
    let chances = rules(100, 100, Scoring::EveryMatch).exact_chances();
    let all_high = format!("1/{}", dashu_int::UBig::from(50u8).pow(100));
    assert_eq!(chances[Outcome::HighRoll as usize].fraction(), Some(all_high));
}

#[test]
fn every_draw_of_every_pool_gives_each_number_equally_many_ways() {
    for sides in Rules::SIDES {
        let pools = Rules::DICE.map(|dice| rules(dice, sides, Scoring::EveryMatch));
        let mut draws: Vec<Draw> = pools.flat_map(Draw::plan).collect();
        draws.sort_by_key(|draw| draw.dice);
        draws.dedup();
        for draw in draws {
            let rules = rules(1, sides, Scoring::EveryMatch);
            let mut ways = vec![0; sides.pow(draw.dice as u32) as usize];
            for dice in (0..=u16::MAX).filter_map(|bits| plain::dice(rules, draw, bits)) {
                ways[dice.fold(0, |number, face| number * sides + u64::from(face)) as usize] += 1;
            }
            assert!(ways.iter().all(|&count| count == 65_536 / ways.len()), "{draw:?} of d{sides}");
        }
    }
}

/// Counts how often each ordered roll of 5d6 is dealt and kept.
struct DealFiveDice {
    steps: usize,
}

impl Job for DealFiveDice {
    type Output = Vec<u32>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<u32> {
        let mut stream = Stream::new(2024, 0);
        let lanes: [Lane; LANES] = std::array::from_fn(|_| [(); 4].map(|()| stream.bits()));
        let plan = Draw::plan(rules(5, 6, Scoring::EveryMatch));
        let byte = |vector: V, at: usize| vector.to_words().as_ref()[at / 8].to_le_bytes()[at % 8];
        let mut seen = vec![0; 7776];
        for lanes in lanes.chunks(Dealer::<V>::LANES) {
            let (mut dealer, mut dice) = (Dealer::<V>::load(lanes), [V::splat(0); 5]);
            for _ in 0..self.steps {
                let kept = dealer.deal(&plan, 6, &mut dice);
                for at in (0..8 * lanes.len()).filter(|&at| byte(kept, at) != 0) {
                    seen[dice.iter().fold(0, |roll, &die| roll * 6 + byte(die, at) as usize)] += 1;
                }
            }
        }
        seen
    }
}

#[test]
fn every_path_deals_all_ordered_rolls_evenly_by_chi_square() {
    for path in vector_paths() {
        let seen = path.run(DealFiveDice { steps: 50_000 });
        let expected = f64::from(seen.iter().sum::<u32>()) / 7776.0;
        let chi_square: f64 =
            seen.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected).sum();
        // With 7,775 degrees of freedom the standard deviation is 125. Keeping the spoilt draws,
        // the likeliest fault, would add about 10,000.
        assert!((chi_square - 7775.0).abs() < 4.0 * 125.0, "{path:?}: {chi_square}");
    }
}

#[test]
fn estimates_land_within_five_standard_errors_of_the_exact_chances() {
    const ROLLS: u64 = 100_000;
    for (dice, sides) in [(5, 6), (7, 10), (5, 20), (3, 2), (20, 17), (40, 64), (100, 100)] {
        for rules in SCORINGS.map(|scoring| rules(dice, sides, scoring)) {
            let tally = Kernel::fastest().roll_block(rules, 1, 0, ROLLS);
            for (count, chance) in tally.counts.into_iter().zip(rules.exact_chances()) {
                let expected = chance.probability() * ROLLS as f64;
                let error = (expected * (1.0 - chance.probability())).sqrt();
                assert!((count as f64 - expected).abs() <= 5.0 * error + 1.0, "{rules:?}");
            }
        }
    }
}

#[test]
fn counts_kept_in_bytes_never_overflow() {
    // Every roll of two-sided dice is kept, and is a high roll.
    for kernel in Kernel::available() {
        let tally = kernel.roll_block(rules(3, 2, Scoring::EveryMatch), 0, 0, 50_001);
        assert_eq!((tally.rolls(), tally.count(Outcome::HighRoll)), (50_001, 50_001));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_kernel_equals_the_plain_one(
        dice in prop_oneof![1..12u64, Rules::DICE],
        sides in prop_oneof![2..20u64, Rules::SIDES],
        wanted in prop::sample::select(&[Outcomes::Classic, Outcomes::All][..]),
        scoring in prop::sample::select(&SCORINGS[..]),
        (seed, block) in any::<(u64, u64)>(),
        rolls in 0..1500u64,
    ) {
        let rules = Rules::new(dice, sides, wanted, scoring).unwrap();
        let plain = Kernel::PLAIN.roll_block(rules, seed, block, rolls);
        prop_assert_eq!(plain.rolls(), rolls);
        for kernel in Kernel::available() {
            prop_assert_eq!(kernel.roll_block(rules, seed, block, rolls), plain, "{:?}", kernel);
        }
    }
}
