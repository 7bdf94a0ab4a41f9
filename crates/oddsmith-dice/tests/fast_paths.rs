//! The fast paths that only large dice take, each held to its plain twin.

use oddsmith_dice::{
    DiceError, Die, FairDie, Keep, Meter, Mixture, Order, Pool, Rolls, Stream, Unlimited, Ways,
    Weight, Weights,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BUDGET: Unlimited = Unlimited { threads: 1 };

/// Faces that are flat, uneven, evenly spaced or scattered.
fn faces() -> impl Strategy<Value = Vec<i64>> {
    prop_oneof![
        (-5..5i64, 1..140i64).prop_map(|(low, sides)| Vec::from_iter(low..low + sides)),
        vec(-20..40i64, 1..90),
        vec((-9..9i64).prop_map(|face| face * 7 + 3), 1..20),
        vec(-100_000..100_000i64, 1..5),
    ]
}

/// Adds every pair of outcomes.
fn plain_sum(left: &Die<Ways>, right: &Die<Ways>) -> Die<Ways> {
    left.combine(right, &Meter::new(&BUDGET), |a, b| Ok::<_, DiceError>(a + b)).unwrap()
}

fn assert_close(rounded: &Die<f64>, exact: &Die<Ways>) {
    assert_eq!(rounded.values(), exact.values());
    for ((value, chance), (_, ways)) in rounded.outcomes().zip(exact.outcomes()) {
        let truth = ways.share_of(exact.total());
        assert!(
            truth < 1e-290 || (chance / truth - 1.0).abs() < 1e-12,
            "{value}: {chance} for {truth}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn convolution_equals_adding_every_pair(left in faces(), right in faces()) {
        let meter = Meter::new(&BUDGET);
        let plain = plain_sum(&Die::with_faces(&left), &Die::with_faces(&right));
        prop_assert_eq!(&Die::with_faces(&left).plus(&Die::with_faces(&right), &meter)?, &plain);
        assert_close(&Die::with_faces(&left).plus(&Die::with_faces(&right), &meter)?, &plain);
    }

    #[test]
    fn keeping_or_dropping_equals_going_through_the_rolls(
        extra in vec(1..5i64, 0..3),
        dice in 2..26u64,
        (high, low) in (0..3u64, 0..3u64),
        explodes in any::<bool>(),
    ) {
        fn pool<W: Weight>(faces: &[i64], dice: u64, explodes: bool, keeps: &[Keep]) -> Pool<W> {
            let (meter, pool) = (Meter::new(&BUDGET), Pool::of(dice, Die::with_faces(faces).into()));
            let rules = explodes.then_some((|face| face == 4, 2)).into_iter();
            keeps.iter().fold(pool.exploded(rules, false, &meter).unwrap(), |pool, it| pool.keeping(*it))
        }
        let (meter, faces) = (Meter::new(&BUDGET), [&[1, 2, 3, 4], &extra[..]].concat());
        let dice = if explodes { dice / 4 + 1 } else { dice };
        let all = Rolls::new(&pool::<Ways>(&faces, dice, explodes, &[]), Order::HighestFirst, &meter)?;
        let dropping = [Keep::AllBut(Order::HighestFirst, high), Keep::AllBut(Order::LowestFirst, low)];
        let keeping = [Order::HighestFirst, Order::LowestFirst].map(|end| [Keep::First(end, high + low)]);
        for keeps in [&dropping[..], &keeping[0], &keeping[1]] {
            let (mut plain, mut cursor) = (Mixture::default(), all.at(0));
            for _ in 0..all.count() {
                let (roll, weight) = cursor.get();
                plain.add(Keep::window(keeps, roll.len() as u64).map(|it| roll[it as usize]).sum(), weight)?;
                cursor.advance();
            }
            let plain = plain.finish()?;
            prop_assert_eq!(&pool(&faces, dice, explodes, keeps).score(&|face| face, &meter)?, &plain);
            assert_close(&pool(&faces, dice, explodes, keeps).score(&|face| face, &meter)?, &plain);
        }
    }

    #[test]
    fn a_sum_of_many_equals_adding_them_one_by_one(faces in faces(), count in 0..14u64) {
        let (meter, die) = (Meter::new(&BUDGET), Die::with_faces(&faces));
        let plain = (0..count).fold(Die::certain(0), |sum, _| plain_sum(&sum, &die));
        prop_assert_eq!(&die.sum_of(count, &meter)?, &plain);
        assert_close(&Die::with_faces(&faces).sum_of(count, &meter)?, &plain);
    }

    #[test]
    fn a_cursor_can_start_at_any_roll(faces in vec(1..7i64, 1..8), count in 1..6u64) {
        let pool = Pool::<Ways>::of(count, Die::with_faces(&faces).into());
        let rolls = Rolls::new(&pool, Order::HighestFirst, &Meter::new(&BUDGET))?;
        let mut cursor = rolls.at(0);
        for number in 0..rolls.count() {
            let started_here = rolls.at(number);
            prop_assert_eq!(started_here.get(), cursor.get());
            prop_assert_eq!(cursor.advance(), number + 1 == rolls.count());
        }
    }
}

#[test]
fn the_far_tails_of_a_thousand_dice_keep_their_relative_accuracy() {
    let (meter, d6) = (Meter::new(&BUDGET), [1, 2, 3, 4, 5, 6]);
    let exact = Die::<Ways>::with_faces(&d6).sum_of(1000, &meter).unwrap();
    assert_eq!(exact.total(), &Ways::from(6u8).pow(1000));
    let rounded = Die::<f64>::with_faces(&d6).sum_of(1000, &meter).unwrap();
    assert_close(&rounded, &exact);
    assert!(
        matches!(rounded.to_odds(String::new()).weights, Weights::Rounded(chances) if chances[0] == 0.0)
    );
}

#[test]
fn dice_peeled_off_one_draw_are_even_and_independent() {
    // Forty-five d6 span three draws. Each neighbouring pair is one of 36.
    let (die, mut stream, trials) = (FairDie::new(6), Stream::new(1, 0), 36_000);
    let mut pairs = [[0.0f64; 36]; 44];
    for _ in 0..trials {
        let mut roll = Vec::new();
        die.roll(45, &mut stream, |face| roll.push(face as usize));
        pairs
            .iter_mut()
            .zip(roll.windows(2))
            .for_each(|(counts, pair)| counts[6 * pair[0] + pair[1]] += 1.0);
    }
    for counts in pairs {
        let chi_square: f64 = counts.iter().map(|count| (count - 1000.0).powi(2) / 1000.0).sum();
        // With 35 degrees of freedom, once in a million is about 90.
        assert!(chi_square < 90.0, "{chi_square}");
    }
}
