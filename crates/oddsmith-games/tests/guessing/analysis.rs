use std::collections::BTreeMap;

use oddsmith_dice::Unlimited;
use oddsmith_games::guess::{Analysis, AnalysisError, Bounds, Game, Strategy};

fn analyse(strategy: Strategy, max: i64) -> Analysis {
    Analysis::of(strategy, Bounds::new(1, max).unwrap(), &Unlimited::default()).unwrap()
}

/// Follows every game for one secret, to give the chance of each length.
fn enumerate(strategy: Strategy, max: i64, secret: i64) -> Vec<f64> {
    let steps = ((max + 4) / 5).max(4);
    let mut games: BTreeMap<_, f64> = match strategy {
        Strategy::Bisect => [((1, (1 + max) / 2, max), 1.0)].into(),
        _ => (1..=max).map(|guess| ((1, guess, max), 1.0 / max as f64)).collect(),
    };
    let mut lengths = Vec::new();
    while games.values().sum::<f64>() > 1e-15 {
        let mut found = 0.0;
        for ((low, guess, high), chance) in std::mem::take(&mut games) {
            let (low, high) = match strategy {
                _ if guess == secret => {
                    found += chance;
                    continue;
                }
                Strategy::Classic => (low, high),
                _ if guess < secret => (guess + 1, high),
                _ => (low, guess - 1),
            };
            for step in 1..=steps {
                let next = match strategy {
                    Strategy::Bisect => (low + high) / 2,
                    _ => (guess + step * (secret - guess).signum()).clamp(low, high),
                };
                *games.entry((low, next, high)).or_default() += chance / steps as f64;
            }
        }
        lengths.push(found);
    }
    lengths
}

#[test]
fn the_means_from_1_to_20_are_the_known_ones() {
    let means = Strategy::ALL.map(|strategy| format!("{:.6}", analyse(strategy, 20).mean()));
    assert_eq!(means, ["6.183201", "4.894138", "3.700000"]);

    let by_secret = analyse(Strategy::Classic, 20).by_secret;
    let known = [5.19, 7.19, 6.89, 6.61, 6.35, 6.1601, 6.0026, 5.8804, 5.7982, 5.7608];
    for (mean, known) in by_secret.iter().zip(known.iter().chain(known.iter().rev())) {
        assert!((mean - known).abs() < 5e-5, "{mean} is not {known}");
    }
}

#[test]
fn the_analysis_agrees_with_following_every_game() {
    for (strategy, max) in Strategy::ALL.into_iter().flat_map(|s| [1, 2, 3, 7, 27].map(|n| (s, n)))
    {
        let analysis = analyse(strategy, max);
        let games: Vec<_> = (1..=max).map(|secret| enumerate(strategy, max, secret)).collect();
        for (lengths, mean) in games.iter().zip(&analysis.by_secret) {
            let expected: f64 = lengths.iter().zip(1..).map(|(p, k)| p * f64::from(k)).sum();
            assert!((mean - expected).abs() < 1e-10, "{strategy:?} to {max}");
        }
        for (index, chance) in analysis.distribution.iter().enumerate() {
            let expected = games.iter().flat_map(|g| g.get(index)).sum::<f64>() / max as f64;
            assert!((chance - expected).abs() < 1e-13, "{strategy:?} to {max}");
        }
        assert!((analysis.distribution.iter().sum::<f64>() - 1.0).abs() < 1e-13);
    }
}

#[test]
fn the_analysis_describes_the_game_that_is_played() {
    let bounds = Bounds::new(1, 40).unwrap();
    for strategy in Strategy::ALL {
        let play = |seed| {
            crate::guess::guesses(Game::new(bounds, strategy, seed), seed as i64 % 40 + 1, 9999)
        };
        let mean = (0..40_000).map(|seed| play(seed).len()).sum::<usize>() as f64 / 40_000.0;
        // No strategy's standard deviation reaches 10, so this is over four standard errors.
        assert!((mean - analyse(strategy, 40).mean()).abs() < 0.2, "{strategy:?}");
    }
}

#[test]
fn only_classic_can_go_on_for_ever() {
    let worst = |max| Strategy::ALL.map(|strategy| analyse(strategy, max).worst);
    assert_eq!(worst(1), [Some(1); 3]);
    assert_eq!(worst(2), [Some(2); 3]);
    assert_eq!(worst(20), [None, Some(20), Some(5)]);
}

#[test]
fn a_worst_case_counts_even_if_its_chance_underflows() {
    let analysis = analyse(Strategy::Careful, 300);
    assert_eq!(analysis.worst, Some(300));
    assert!(analysis.distribution.iter().all(|chance| *chance > 0.0));
    assert!(analysis.chance_within(299) < 1.0);
}

#[test]
fn wide_bounds_are_refused() {
    for bounds in [(0, 1024), (i64::MIN, i64::MAX)].map(|(a, b)| Bounds::new(a, b).unwrap()) {
        let analysis = Analysis::of(Strategy::Classic, bounds, &Unlimited::default());
        assert_eq!(analysis, Err(AnalysisError::TooWide(bounds)));
    }
}
