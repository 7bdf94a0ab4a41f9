use std::collections::BTreeSet;

use oddsmith_dice::{Budget, Stop, Unlimited};
use oddsmith_games::numberand::{Answer, Ending, Game, Number, Scenario, Solver, Trial};

use crate::numberand::custom;

fn follow_hints(scenario: &Scenario, seed: u64) -> Ending {
    let mut game = Game::new(scenario, seed);
    loop {
        let pick = game.hint().pick;
        game.pick(pick);
        if let Some(ending) = game.ending() {
            return ending;
        }
    }
}

fn trial(scenario: &Scenario, games: u64, seed: u64, threads: usize) -> Trial {
    Trial::run_each(std::slice::from_ref(scenario), games, seed, &Unlimited { threads }).unwrap()[0]
}

#[test]
fn hints_agree_with_trying_all_17_million_games_of_scenario_1() {
    let sums = (-5..=5).map(|y| (1, y, 1.0 / 22.0));
    let products = (0..=5).map(|y| (y, 0, 1.0 / 12.0));

    // Picks of 150,000 and 400,000 were told WARMER and WARM.
    let mut solver = Solver::new(&"1".parse().unwrap());
    solver.learn(Number::new(150_000).unwrap(), Answer::Warmer);
    solver.learn(Number::new(400_000).unwrap(), Answer::Warm);
    let hint = solver.hint().unwrap();

    let (mut total, mut safe, mut rules, mut numbers) = (0.0, 0.0, 0, BTreeSet::new());
    for (times, plus, prior) in sums.chain(products) {
        let moved = |x: i64| (x * times + plus).rem_euclid(1_000_000);
        let fitting = (0..1_000_000i64)
            .filter(|x| (50_000..100_000).contains(&x.abs_diff(150_000)))
            .map(moved)
            .filter(|x| (50_000..125_000).contains(&x.abs_diff(400_000)))
            .map(moved);
        let now: Vec<_> = fitting.collect();
        let in_range = now.iter().filter(|x| x.abs_diff(hint.pick.get().into()) < 250_000);
        safe += prior * in_range.count() as f64;
        total += prior * now.len() as f64;
        rules += usize::from(!now.is_empty());
        numbers.extend(now.into_iter().flat_map(|x| Number::new(x as u32)));
    }
    assert_eq!((hint.rules.len(), hint.numbers as usize), (rules, numbers.len()));
    assert_eq!((Some(&hint.lowest), Some(&hint.highest)), (numbers.first(), numbers.last()));
    assert!(hint.survival < 1.0 && (hint.survival - safe / total).abs() < 1e-12);
}

#[test]
fn rules_start_with_the_chances_that_they_are_drawn_with() {
    let hint = Solver::new(&"1".parse().unwrap()).hint().unwrap();
    assert_eq!((hint.rules.len(), hint.numbers, hint.survival), (17, 1_000_000, 1.0));
    for (rule, chance) in hint.rules {
        assert_eq!(chance, if rule.contains('*') { 1.0 / 12.0 } else { 1.0 / 22.0 }, "{rule}");
    }
}

#[test]
fn impossible_answers_leave_no_hint() {
    let mut solver = Solver::new(&custom(&["x"]));
    solver.learn(Number::new(1).unwrap(), Answer::Exact);
    solver.learn(Number::new(2).unwrap(), Answer::Exact);
    assert_eq!(solver.hint(), None);
}

#[test]
fn a_number_that_stands_still_or_mirrors_is_always_caught() {
    for rule in ["x", "999999 - x"] {
        assert_eq!(trial(&custom(&[rule]), 100, 1, 1).wins, 100, "{rule}");
    }
}

#[test]
fn a_trials_first_game_is_the_one_that_a_player_gets() {
    let scenario = "seven_league".parse().unwrap();
    for seed in 0..10 {
        let alone = Trial::from_iter([&follow_hints(&scenario, seed)]);
        assert_eq!(trial(&scenario, 1, seed, 1), alone);
    }
}

#[test]
fn a_trial_is_the_same_on_any_number_of_threads() {
    let scenario = "tired_giant".parse().unwrap();
    let trials = [1, 2, 5].map(|threads| trial(&scenario, 60, 3, threads));
    assert_eq!(trials, [trials[0]; 3]);
    assert!(trials[0].games == 60 && (1..60).contains(&trials[0].wins));
}

#[test]
fn a_trial_stops_when_its_budget_says_so() {
    struct Spent;
    impl Budget for Spent {
        fn poll(&self) -> Result<(), Stop> {
            Err(Stop::Time)
        }
    }
    assert_eq!(Trial::run_each(&[custom(&["x"])], 1_000_000_000, 1, &Spent), Err(Stop::Time));
}

#[test]
fn advice_lists_the_stretches_only_where_they_are_few() {
    let first_line = |rule: &str| {
        let mut game = Game::new(&custom(&[rule]), 1);
        assert_eq!(game.pick(Number::new(500_000).unwrap()), Some(Answer::Ok));
        game.hint().to_string().lines().next().unwrap().to_owned()
    };
    // OK means at least a quarter of the range away.
    let islands = "1 rule and 500,001 numbers: 0 to 250,000; and 750,000 to 999,999.";
    assert_eq!(first_line("x"), format!("Still possible: {islands}"));
    assert!(first_line("x * 2").ends_with("numbers, from 0 to 999,998."));
}
