//! Each program in `examples/`, against its game's rules worked out by brute force.

use std::collections::BTreeSet;
use std::fs;

use oddsmith_lang::Method;

use crate::brute_force::{choose, count, dice, explosion, rolls, scores, sorted, total};
use crate::expect::{Expected, METHODS, assert_near, chance, solved};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

#[test]
fn every_example_has_a_title_and_the_odds_of_its_game() {
    let mut checked = 0;
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|it| it.extension().is_some_and(|it| it == "dice")) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let source = fs::read_to_string(&path).unwrap();
        let title = source.lines().next().unwrap();
        assert!(title.starts_with("\\ ") && title.ends_with(" \\"), "{name}");

        // These have secrets, or more ways than can be counted, and tests of their own.
        let with_secrets = ["best_guess", "blackjack", "monty_hall", "poker"];
        let others = [
            "basic_strategy",
            "guess",
            "hold_or_roll",
            "loot",
            "risk",
            "shut_the_box",
            "solitaire",
        ];
        if with_secrets.contains(&name) || others.contains(&name) {
            continue;
        }
        let expected = expected(name);
        for outputs in METHODS.map(|method| solved(&source, method).outputs) {
            assert_eq!(outputs.len(), expected.len(), "{name}");
            for (output, expected) in outputs.iter().zip(&expected) {
                expected.check(output, &format!("{name}, {}", output.label));
            }
        }
        checked += 1;
    }
    assert!(checked >= 10);
}

/// Names and records are given by their places in order, from 0.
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
        "builds" => [(7, 4), (2, 14)].map(two_attacks).into(),
        // The textbook figure for the pass line.
        "craps" => vec![chance(495 - 244, 495)],
        "fate" => each([rolls(&vec![vec![-1, 0, 1]; 8])], |rolls| {
            rolls.iter().map(|roll| 3 + total(&roll[..4]) - 2 - total(&roll[4..])).collect()
        }),
        "fireball" => [0, 5, 10].map(fireball).into(),
        "opening_hand" => vec![lands(24, 36, 7, 0), lands(22, 31, 3, 2)],
        "savage_worlds" => [4, 8, 12].map(raises).into(),
        // A d6 hits as often as a d3 shows 3.
        "shadowrun" => {
            each([2, 4, 6, 8], |pool| scores(&dice(pool, 3), |roll| count(roll, |face| face == 3)))
        }
        // 2^5 high rolls; 6 faces × 10 places × 5² others; 2 straights × 5! orders.
        "yahtzee" => [32, 1500, 240].map(|ways| chance(ways, 7776)).into(),
        "year_zero" => vec![pushed()],
        _ => panic!("work out the odds of {example} here"),
    }
}

fn each<T>(cases: impl IntoIterator<Item = T>, faces: impl Fn(T) -> Vec<i64>) -> Vec<Expected> {
    cases.into_iter().map(|case| faces(case).into_iter().collect()).collect()
}

/// Against armour class 15.
fn two_attacks((bonus, flat): (i64, i64)) -> Expected {
    let damage = |roll: Vec<i64>| match roll[0] {
        20 => total(&roll[1..]) + flat,
        d20 if d20 + bonus >= 15 => total(&roll[1..3]) + flat,
        _ => 0,
    };
    let all = sorted(rolls(&[dice(1, 20), dice(4, 6)].concat()).into_iter().map(damage).collect());
    let one = Vec::from_iter(all.chunk_by(i64::eq).map(|same| (same[0], same.len() as u64)));
    one.iter().flat_map(|a| one.iter().map(|b| (a.0 + b.0, a.1 * b.1))).collect()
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

/// The lands among so many `cards`, on top of those that are `held`.
fn lands(lands: u64, spells: u64, cards: u64, held: i64) -> Expected {
    let ways = |drawn: u64| choose(lands, drawn) * choose(spells, cards - drawn);
    (0..=cards).map(|drawn| (held + drawn as i64, ways(drawn))).collect()
}

fn pushed() -> Expected {
    let faces = |roll: &[i64], face| count(roll, |other| other == face);
    let mut ways = Vec::new();
    for first in rolls(&dice(5, 6)) {
        let ones = faces(&first, 1);
        if faces(&first, 6) > 0 {
            ways.push(((faces(&first, 6), 0), 7776));
            continue;
        }
        // Each of the other dice is now a six, a one or neither.
        let again = (5 - ones) as u64;
        for (sixes, more) in
            (0..=again).flat_map(|sixes| (0..=again - sixes).map(move |it| (sixes, it)))
        {
            let places = choose(again, sixes) * choose(again - sixes, more);
            let others = 4u64.pow((again - sixes - more) as u32) * 6u64.pow(ones as u32);
            ways.push(((sixes as i64, ones + more as i64), places * others));
        }
    }
    let pairs = Vec::from_iter(BTreeSet::from_iter(ways.iter().map(|(pair, _)| *pair)));
    ways.iter().map(|(pair, ways)| (pairs.binary_search(pair).unwrap() as i64, *ways)).collect()
}

#[test]
fn the_push_your_luck_example_holds_at_twenty() {
    // Rolling risks a sixth of the points for a mean gain of 20/6, so at 20 it is a tie.
    let mut reached = [0.0; 26];
    reached[0] = 1.0;
    for (points, face) in (0..20).flat_map(|points| (2..=6).map(move |face| (points, face))) {
        reached[points + face] += reached[points] / 6.0;
    }
    let source = fs::read_to_string(format!("{FOLDER}/hold_or_roll.dice")).unwrap();
    let output = solved(&source, Method::Rounded).outputs.remove(0);
    assert_eq!(output.values, [0, 20, 21, 22, 23, 24, 25]);
    (20..26).for_each(|points| assert_near(chance(&output, points as i64), reached[points]));
}

#[test]
fn the_risk_example_has_the_odds_of_a_table_filled_in_by_hand() {
    // The chance of each number of attackers being left, from each position.
    let mut left = vec![vec![[0.0; 11]; 9]; 11];
    for (attackers, defenders) in (0..=10).flat_map(|a| (0..=8).map(move |d| (a, d))) {
        if attackers == 0 || defenders == 0 {
            left[attackers][defenders][attackers] = 1.0;
            continue;
        }
        let (attack, defence) = (attackers.min(3), defenders.min(2));
        let rounds = rolls(&dice(attack + defence, 6));
        for round in &rounds {
            let pairs =
                sorted(round[..attack].to_vec()).into_iter().zip(sorted(round[attack..].to_vec()));
            let wins = pairs.filter(|(high, low)| high > low).count();
            let next = left[attackers - (attack.min(defence) - wins)][defenders - wins];
            (0..=10)
                .for_each(|it| left[attackers][defenders][it] += next[it] / rounds.len() as f64);
        }
    }
    let source = fs::read_to_string(format!("{FOLDER}/risk.dice")).unwrap();
    let outputs = solved(&source, Method::Exact).outputs;
    let (left, win) = (left[10][8], left[10][8][1..].iter().sum::<f64>());
    assert_near(chance(&outputs[0], 0), win);
    (1..=10).for_each(|it| assert_near(chance(&outputs[1], it), left[it as usize] / win));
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

fn means(example: &str) -> Vec<f64> {
    let source = fs::read_to_string(format!("{FOLDER}/{example}.dice")).unwrap();
    solved(&source, Method::Rounded).outputs.iter().map(|it| it.summary().unwrap().mean).collect()
}

#[test]
fn the_loot_example_has_the_means_of_its_table() {
    let [gold, prize] = means("loot")[..] else { panic!("it has two outputs") };
    assert_near(gold, 3.0 * (100.0 * 0.005 + 12.5 * 0.045 + 1.25 * 0.35));
    assert_near(prize, 1.0 - 0.995f64.powi(10));
}

#[test]
fn the_box_is_shut_as_often_as_a_search_of_every_set_of_tiles_finds() {
    let pips = |tiles: usize| (0..9).map(|it| (tiles >> it & 1) as i64 * (it + 1)).sum::<i64>();
    let mut shut = vec![1.0];
    for up in 1..512 {
        let best = |roll: &Vec<i64>| {
            let downs = (1..=up).filter(|down| down & !up == 0 && pips(*down) == total(roll));
            downs.map(|down| shut[up - down]).fold(0.0, f64::max)
        };
        shut.push(rolls(&dice(2, 6)).iter().map(best).sum::<f64>() / 36.0);
    }
    assert_near(means("shut_the_box")[0], shut[511]);
}

#[test]
fn each_box_of_the_yahtzee_example_has_its_known_mean_alone() {
    let source = fs::read_to_string(format!("{FOLDER}/solitaire.dice")).unwrap();
    let (sixes, five_alike) = (30.0 * (1.0 - 125.0 / 216.0), 50.0 * 2_783_176.0 / 6f64.powi(10));
    for (name, mean) in [("chance", 70.0 / 3.0), ("sixes", sixes), ("yahtzee", five_alike)] {
        let alone = source.replace("SCORE: 0", &format!(r#"SCORE: 0 OPEN: {{"{name}"}}"#));
        assert_near(solved(&alone, Method::Rounded).outputs[0].summary().unwrap().mean, mean);
    }
}

#[test]
fn the_examples_with_secrets_have_their_known_values() {
    // 1, 2, 4 and 8 numbers take 1 to 4 guesses, and the other 5 take 5.
    assert_near(means("best_guess")[0], 74.0 / 20.0);
    assert_near(means("monty_hall")[0], 2.0 / 3.0);
    assert_near(means("poker")[0], -1.0 / 18.0);
    assert_near(
        means("blackjack")[0],
        blackjack(&mut [4, 4, 3, 4, 4, 4, 4, 4, 4, 14], (13, false)) / (45.0 / 49.0),
    );
}

/// The best mean against a ten, where a hand in which the dealer has an ace counts for nothing. Until the
/// player stands, the hole card is any of those that are left in the `shoe`.
fn blackjack(shoe: &mut [u32; 10], mine: (usize, bool)) -> f64 {
    type Hand = (usize, bool);
    fn worth((total, has_ace): Hand) -> usize {
        if has_ace && total <= 11 { total + 10 } else { total }
    }
    fn draw(shoe: &mut [u32; 10], hand: Hand, then: &dyn Fn(&mut [u32; 10], Hand) -> f64) -> f64 {
        let (cards, mut mean) = (shoe.iter().sum::<u32>(), 0.0);
        for card in 1..=10 {
            let count = shoe[card - 1];
            if count > 0 {
                shoe[card - 1] -= 1;
                mean += f64::from(count) / f64::from(cards)
                    * then(shoe, (hand.0 + card, hand.1 || card == 1));
                shoe[card - 1] += 1;
            }
        }
        mean
    }
    fn deal(shoe: &mut [u32; 10], dealer: Hand, mine: Hand) -> f64 {
        match worth(dealer) {
            _ if mine.0 > 21 => -1.0,
            ..17 => draw(shoe, dealer, &|shoe, dealer| deal(shoe, dealer, mine)),
            22.. => 1.0,
            theirs => f64::from(worth(mine).cmp(&theirs) as i8),
        }
    }
    let stand = draw(shoe, (10, false), &|shoe, it| if it.1 { 0.0 } else { deal(shoe, it, mine) });
    if mine.0 > 21 { stand } else { stand.max(draw(shoe, mine, &blackjack)) }
}
