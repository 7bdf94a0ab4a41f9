//! Games with secrets or with several players, held to searches that share nothing with the solver.

mod table;
mod tree;

use std::sync::Mutex;

use oddsmith_dice::{Budget, Fraction, Meter, Stop, Stream, Unlimited};
use oddsmith_solve::{Error, Fault, Observation, Player, Profile, Ratio, Shortfall};
use oddsmith_solve::{belief, decide, equilibrium};

use self::table::{State, Table};
use self::tree::View;

const BUDGET: &Unlimited = &Unlimited { threads: 1 };
const END: usize = 1 << 20;

/// The play of one `player` or else of two, and the first one's mean under it.
fn solve<R: Ratio>(
    table: &Table,
    player: Option<Player>,
    budget: &dyn Budget,
) -> Result<(Profile<R>, f64), Error<()>> {
    let ((mut explorer, mut rules), meter) = (table.start::<R>(), &Meter::new(BUDGET));
    while explorer.explored() < explorer.states().len() {
        explorer.reach(&mut rules, explorer.explored() as u32, meter)?;
    }
    let (players, limited) = ([Player::MAX, Player::MIN], &Meter::new(budget));
    let profile = match player {
        Some(player) => belief::solve(&mut explorer, &mut rules, player, limited)?.0,
        None => equilibrium::solve(&explorer, &mut rules, players, limited)?,
    };
    let endings = profile.play_out(&mut explorer, &mut rules, meter)?.absorption.endings;
    Ok((profile, endings.iter().map(|it| it.reward as f64 * it.chance.to_f64()).sum()))
}

#[track_caller]
fn assert_near(found: f64, expected: f64, table: &Table) {
    assert!((found - expected).abs() < 1e-10, "{found}, not {expected}, in {table:?}");
}

/// Checks that a `profile` has the gap that it says, and gives that.
#[track_caller]
fn confirmed_gap<R: Ratio>(table: &Table, (profile, mean): &(Profile<R>, f64)) -> f64 {
    let [high, low] =
        [0, 1].map(|player| View { table, player, profile: Some(profile) }.best_response());
    assert_near(profile.gap.unwrap(), high - low, table);
    assert!(low - 1e-10 < *mean && *mean < high + 1e-10, "{table:?}");
    high - low
}

#[test]
fn one_player_gets_the_best_of_every_pure_policy() {
    let mut with_many = 0;
    for seed in 0..400 {
        let table = Table::random(seed, 1, 6);
        let means = View::<f64> { table: &table, player: 0, profile: None }.means();
        assert_near(
            solve::<f64>(&table, Some(Player::MAX), BUDGET).unwrap().1,
            means[means.len() - 1],
            &table,
        );
        assert_near(
            solve::<Fraction>(&table, Some(Player::MAX), BUDGET).unwrap().1,
            means[means.len() - 1],
            &table,
        );
        with_many += usize::from(means.len() > 20);
    }
    assert!(with_many > 60, "{with_many}");
}

#[test]
fn one_player_gets_the_best_response_to_chance_in_longer_games() {
    for seed in 0..200 {
        let table = Table::random(seed, 1, 10);
        let best = View::<f64> { table: &table, player: 0, profile: None }.best_response();
        assert_near(solve::<f64>(&table, Some(Player::MAX), BUDGET).unwrap().1, best, &table);
    }
}

#[test]
fn two_players_have_the_gap_that_best_responses_find() {
    let (mut cut, mut by_regrets, mut exact) = (0, 0, 0);
    for seed in 0..330 {
        let layers = if seed < 300 { 6 + seed as usize % 12 } else { 23 };
        let table = Table::random(seed, 2, layers);
        let solved = solve::<f64>(&table, None, BUDGET).unwrap();
        let gap = confirmed_gap(&table, &solved);
        assert!(gap < 1e-5 * 6.0 * layers as f64, "{table:?}");
        cut += usize::from(solved.0.size > 3);
        by_regrets += usize::from(gap > 1e-10);
        if layers < 11
            && let Ok(in_fractions) = solve::<Fraction>(&table, None, BUDGET)
        {
            assert_eq!(in_fractions.0.gap, Some(0.0));
            assert_near(confirmed_gap(&table, &in_fractions), 0.0, &table);
            exact += 1;
        }
    }
    assert!(cut > 100 && by_regrets > 3 && exact > 100, "{cut}, {by_regrets}, {exact}");
}

/// Stops the search once it has heard of so many gaps.
struct Impatient(Mutex<Vec<f64>>, usize);

impl Budget for Impatient {
    fn poll(&self) -> Result<(), Stop> {
        if self.0.lock().unwrap().len() < self.1 { Ok(()) } else { Err(Stop::Cancelled) }
    }

    fn gap(&self, gap: f64) {
        self.0.lock().unwrap().push(gap);
    }
}

#[test]
fn a_search_that_is_stopped_gives_the_play_so_far_with_its_true_gap() {
    // Each picks a row or a column of a matrix that is too large for the simplex method.
    const SIZE: usize = 510;
    let mut stream = Stream::new(1, 0);
    let mut states = vec![State::choice(0, 0, &Vec::from_iter((1..=SIZE).map(|row| (row, 0))))];
    let mut row = || Vec::from_iter((0..SIZE).map(|_| (END, stream.below(9) as i64)));
    states.extend((0..SIZE).map(|_| State::choice(1, 1, &row())));
    let (table, budget) = (Table::of(states), Impatient(Mutex::default(), 3));
    let solved = solve::<f64>(&table, None, &budget).unwrap();
    assert_eq!(solved.0.shortfall, Some(Shortfall::Stopped(Stop::Cancelled)));
    let heard = budget.0.into_inner().unwrap();
    assert!(heard[0] > heard[2] && confirmed_gap(&table, &solved) > 8e-5, "{heard:?}");
}

/// Both pick a side of a coin. If those match, the first has these `moves`, and otherwise loses 1.
fn pennies(moves: [(usize, i64); 2]) -> Table {
    let second = |side: usize| {
        State::choice(1, 1, &[0, 1].map(|it| if it == side { moves[side] } else { (END, -1) }))
    };
    Table::of(vec![State::choice(0, 0, &[(1, 0), (2, 0)]), second(0), second(1)])
}

#[test]
fn a_game_that_comes_back_has_the_value_that_solves_its_equation() {
    // The matrix is ((v + 1, −1), (−1, 2)), so v = (2v + 1) / (v + 5), and v² + 3v = 1.
    let table = pennies([(0, 1), (END, 2)]);
    let (profile, mean) = solve::<f64>(&table, None, BUDGET).unwrap();
    let error = (mean - (13f64.sqrt() - 3.0) / 2.0).abs();
    assert!(error <= profile.gap.unwrap() + 1e-14 && profile.gap < Some(1e-4), "{mean}");
    assert_eq!(solve::<Fraction>(&table, None, BUDGET).err(), Some(Fault::Irrational(0).into()));
}

#[test]
fn a_player_who_may_wait_for_nothing_still_ends_the_game() {
    let mut table = pennies([(END, 3), (END, 3)]);
    table.states[0] = State::choice(0, 0, &[(3, 0), (1, 0), (2, 0)]);
    table.states.push(State {
        observation: Observation { sight: 9, audience: 3 },
        ..State::chance([(0, 0, 1)])
    });
    assert_near(solve::<f64>(&table, None, BUDGET).unwrap().1, 1.0, &table);
    table.states[3].moves[0].1 = 1;
    assert_eq!(solve::<f64>(&table, None, BUDGET).err(), Some(Fault::Unbounded(0).into()));
}

#[test]
fn a_secret_that_is_made_again_and_again_is_one_roll() {
    // The coin is tossed until it doesn't land on its edge, at a cost of 1, and shows heads twice as often.
    let guess =
        |right: usize| State::choice(0, 0, &[0, 1].map(|it| (END, 6 * i64::from(it == right))));
    let table =
        Table::of(vec![State::chance([(0, -1, 3), (1, 0, 2), (2, 0, 1)]), guess(0), guess(1)]);
    for player in [Some(Player::MAX), None] {
        assert_near(solve::<f64>(&table, player, BUDGET).unwrap().1, 4.0 - 1.0, &table);
    }
}

/// What each player expects from a `state` on, where each takes the first of their best options.
fn backward(table: &Table, state: usize) -> [f64; 3] {
    let Some(state) = table.states.get(state) else { return [0.0; 3] };
    let moves = state.moves.iter().map(|&(to, reward, weight)| {
        let later = backward(table, to);
        (state.chance_of(weight), [0, 1, 2].map(|it| later[it] + table.utility(it, reward) as f64))
    });
    match state.player.map(usize::from) {
        Some(own) => moves
            .map(|it| it.1)
            .reduce(|best, it| if it[own] > best[own] + 1e-9 { it } else { best })
            .unwrap(),
        None => moves
            .fold([0.0; 3], |sum, (chance, all)| [0, 1, 2].map(|it| sum[it] + chance * all[it])),
    }
}

#[test]
fn three_players_each_take_their_own_best_from_the_end_backwards() {
    let mut with_ties = 0;
    for seed in 0..300 {
        let (mut table, mut stream) = (Table::random(seed, 3, 8), Stream::new(seed, 1));
        table.utilities = vec![Vec::new(); 3];
        table
            .utilities
            .iter_mut()
            .for_each(|own| own.resize_with(7, || stream.below(5) as i64 - 1));
        let (mut explorer, mut rules) = table.start::<f64>();
        let solution = decide::solve(&mut explorer, &mut rules, &Meter::new(BUDGET)).unwrap();
        for (player, mean) in (0..).zip(backward(&table, 0)) {
            assert_near(solution.value_for(Player(player)), mean, &table);
        }
        with_ties += usize::from(solution.swaying_tie(&explorer).is_some());
    }
    assert!((30..270).contains(&with_ties), "{with_ties}");
}

#[test]
fn three_players_who_each_want_the_next_to_stop_never_settle() {
    let stop_or_pass =
        |seat: usize| State::choice(seat as u8, 0, &[(END, seat as i64 + 1), ((seat + 1) % 3, 0)]);
    let utilities = [[1, 2, 0], [0, 1, 2], [2, 0, 1]].map(|own| [&[0; 4][..], &own].concat());
    let table = Table { states: (0..3).map(stop_or_pass).collect(), utilities: utilities.into() };
    let (mut explorer, mut rules) = table.start::<f64>();
    let solved = decide::solve(&mut explorer, &mut rules, &Meter::new(BUDGET));
    assert!(matches!(solved.err(), Some(Error::Solver(Fault::Unsettled(_)))));
}
