//! Each program in `examples/`, against its game's rules worked out by brute force.

use std::fs;

use crate::brute_force::{count, dice, explosion, rolls, scores, sorted, total};
use crate::expect::{Expected, METHODS, outputs};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

#[test]
fn every_example_has_a_title_and_the_odds_of_its_game() {
    let mut checked = 0;
    for path in fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let source = fs::read_to_string(&path).unwrap();
        let title = source.lines().next().unwrap();
        assert!(title.starts_with("\\ ") && title.ends_with(" \\"), "{name}");

        let expected = expected(name);
        for outputs in METHODS.map(|method| outputs(&source, method)) {
            assert_eq!(outputs.len(), expected.len(), "{name}");
            for (odds, expected) in outputs.iter().zip(&expected) {
                expected.check(odds, &format!("{name}, {}", odds.label));
            }
        }
        checked += 1;
    }
    assert!(checked >= 10);
}

fn expected(example: &str) -> Vec<Expected> {
    let best_three = |roll: &[i64]| total(&roll[..3]);
    let chance = |ways: u64, of: u64| Expected::from_iter([(1, ways), (0, of - ways)]);
    match example {
        "ability_scores" => each([dice(3, 6), dice(4, 6), vec![(2..=6).collect(); 4]], |dice| {
            scores(&dice, best_three)
        }),
        "advantage" => each([(2, 1), (1, 0), (2, 0)], |(count, rank)| {
            scores(&dice(count, 20), |roll| roll[rank])
        }),
        "blades_in_the_dark" => each(1..=4, |count| scores(&dice(count, 6), action_roll)),
        // The textbook figure for the pass line.
        "craps" => vec![chance(244, 495)],
        "fate" => each([rolls(&vec![vec![-1, 0, 1]; 8])], |rolls| {
            rolls.iter().map(|roll| 3 + total(&roll[..4]) - 2 - total(&roll[4..])).collect()
        }),
        "fireball" => [0, 5, 10].map(fireball).into(),
        "risk" => each([(3, 2), (2, 2), (3, 1)], defender_losses),
        "savage_worlds" => [4, 8, 12].map(raises).into(),
        // A d6 hits as often as a d3 shows 3.
        "shadowrun" => {
            each([2, 4, 6, 8], |pool| scores(&dice(pool, 3), |roll| count(roll, |face| face == 3)))
        }
        // 2^5 high rolls; 6 faces × 10 places × 5² others; 2 straights × 5! orders.
        "yahtzee" => [32, 1500, 240].map(|ways| chance(ways, 7776)).into(),
        _ => panic!("work out the odds of {example} here"),
    }
}

fn each<T>(cases: impl IntoIterator<Item = T>, faces: impl Fn(T) -> Vec<i64>) -> Vec<Expected> {
    cases.into_iter().map(|case| faces(case).into_iter().collect()).collect()
}

fn action_roll(roll: &[i64]) -> i64 {
    match roll {
        [6, 6, ..] => 3,
        [6, ..] => 2,
        [4 | 5, ..] => 1,
        _ => 0,
    }
}

fn fireball(bonus: u64) -> Expected {
    let (saves, halves) = (6 + bonus, scores(&dice(4, 6), total));
    let damages = halves.iter().flat_map(|first| halves.iter().map(move |second| first + second));
    damages.flat_map(|damage| [(damage / 2, saves), (damage, 20 - saves)]).collect()
}

fn defender_losses((attackers, defenders): (usize, usize)) -> Vec<i64> {
    let battle = |mut attack: Vec<i64>| {
        let defence = sorted(attack.split_off(attackers));
        sorted(attack).into_iter().zip(defence).filter(|(high, low)| high > low).count() as i64
    };
    rolls(&dice(attackers + defenders, 6)).into_iter().map(battle).collect()
}

fn raises(trait_die: i64) -> Expected {
    let [own, wild] = [trait_die, 6].map(|sides| {
        let ace = |throws: Vec<i64>| total(explosion(&throws, |face| face == sides));
        let totals = sorted(rolls(&dice(4, sides)).into_iter().map(ace).collect());
        Vec::from_iter(totals.chunk_by(i64::eq).map(|same| (same[0], same.len() as u64)))
    });
    let against_wild = |(own, ways): (i64, u64)| {
        wild.iter().map(move |&(wild, wild_ways)| (own.max(wild) / 4, ways * wild_ways))
    };
    own.into_iter().flat_map(against_wild).collect()
}
