//! The solver on games of a few lines, whose answers are known from arithmetic.

use std::sync::Arc;

use oddsmith_dice::{Fraction, Meter, Unlimited, Weight};
use oddsmith_solve::{
    Error, Explorer, Fault, Game, Limits, Mover, Moves, Opening, Player, Ratio, Stage, Subgraph,
    Target, Transition, Turn, Word, chain, decide,
};

const END: Word = Word::MAX;
const BUDGET: &Unlimited = &Unlimited { threads: 2 };

/// A game whose state is one word, and whose rules are one function.
struct Rules<R>(Box<Rule<R>>);
type Rule<R> = dyn FnMut(Word, &mut Moves<R>) -> Turn<R>;

impl<R: Ratio> Game for Rules<R> {
    type Chance = R;
    type Error = ();

    fn is_end(&self, state: &[Word]) -> bool {
        state == [END]
    }

    fn moves(&mut self, state: &[Word], moves: &mut Moves<R>) -> Result<Turn<R>, ()> {
        Ok(self.0(state[0], moves))
    }
}

fn game<R: Ratio>(
    start: Word,
    rules: impl FnMut(Word, &mut Moves<R>) -> Turn<R> + 'static,
) -> (Explorer<R>, Rules<R>) {
    let limits = Limits { most_states: 200_000, most_rewards: 200_000, tolerance: 1e-16 };
    let (mut explorer, rules) = (Explorer::new(limits), Rules(Box::new(rules)));
    explorer.start(&rules, &[start], 0, R::one());
    (explorer, rules)
}

/// Each way has its next state, its reward and its weight.
fn chance<R: Ratio>(moves: &mut Moves<R>, ways: &[(Word, i64, u64)]) -> Turn<R> {
    let total = Weight::of(ways.iter().map(|way| way.2).sum());
    ways.iter().for_each(|&(to, reward, weight)| {
        moves.push(&[to], reward, R::new(&Weight::of(weight), &total))
    });
    Turn::Chance
}

fn options<R: Ratio>(moves: &mut Moves<R>, options: impl IntoIterator<Item = (Word, i64)>) {
    options.into_iter().for_each(|(to, reward)| moves.push(&[to], reward, R::one()));
}

fn absorbed<R: Ratio>(
    (mut explorer, mut rules): (Explorer<R>, Rules<R>),
) -> Result<chain::Absorption<R>, Error<()>> {
    chain::solve(&mut explorer, &mut rules, &Meter::new(BUDGET))
}

/// The value of the game, and where the runs of its optimal policy end.
fn solved<R: Ratio>(
    (mut explorer, mut rules): (Explorer<R>, Rules<R>),
) -> Result<(f64, Vec<Transition<R>>), Error<()>> {
    let mut solution = decide::solve(&mut explorer, &mut rules, &Meter::new(BUDGET))?;
    Ok((solution.value(), solution.play_out(&explorer, &mut rules, &Meter::new(BUDGET))?.endings))
}

fn fractions(endings: &[Transition<Fraction>]) -> Vec<(i64, String)> {
    endings.iter().map(|ending| (ending.reward, ending.chance.reduced().to_string())).collect()
}

#[test]
fn a_gambler_is_ruined_as_the_formula_says() {
    // With odds of 2 to 1 against, 2 reaches 5 with the chance (2² − 1) / (2⁵ − 1).
    let found = absorbed(game(2, |purse, moves| match purse {
        0 | 5 => chance(moves, &[(END, (purse / 5).into(), 1)]),
        _ => chance(moves, &[(purse + 1, 0, 1), (purse - 1, 0, 2)]),
    }));
    let found = found.unwrap();
    assert_eq!(fractions(&found.endings), [(0, "28/31".into()), (1, "3/31".into())]);
    assert!(found.has_cycles && found.truncation.is_none());
}

#[test]
fn a_cycle_with_a_reward_is_followed_until_next_to_nothing_is_left() {
    let found =
        absorbed::<f64>(game(0, |_, moves| chance(moves, &[(0, 1, 1), (END, 1, 1)]))).unwrap();
    assert!(found.endings.iter().all(|it| it.chance == 0.5f64.powi(it.reward as i32)));
    assert_eq!(found.truncation.map(|it| (it.rounds, it.mass)), Some((54, 0.5f64.powi(54))));
    assert!((found.visits[0] - 2.0).abs() < 1e-15);
}

#[test]
fn a_chain_with_no_way_out_or_no_end_of_states_says_so() {
    let trap = absorbed::<f64>(game(0, |at, moves| {
        chance(moves, &[(1, 0, 1), (if at == 0 { END } else { 1 }, 0, 1)])
    }));
    assert_eq!(trap.err(), Some(Error::Solver(Fault::Endless(1))));
    let drift = absorbed::<f64>(game(0, |at, moves| chance(moves, &[(at + 1, 0, 1)])));
    assert_eq!(drift.err(), Some(Error::Solver(Fault::TooManyStates)));
}

#[test]
fn bold_play_is_best_against_the_odds() {
    // Dubins and Savage: from a quarter of the goal it takes two wins in a row. A state is a purse and a stake.
    let (_, endings) = solved(game(4 << 8, |state, moves| match (state >> 8, state & 255) {
        (purse @ (0 | 16), _) => chance(moves, &[(END, (purse / 16).into(), 1)]),
        (purse, 0) => {
            options(moves, (1..=purse.min(16 - purse)).map(|stake| (state | stake, 0)));
            Turn::Decision(Player::MAX)
        }
        (purse, stake) => {
            chance(moves, &[((purse + stake) << 8, 0, 2), ((purse - stake) << 8, 0, 3)])
        }
    }))
    .unwrap();
    assert_eq!(fractions(&endings), [(0, "21/25".into()), (1, "4/25".into())]);
}

#[test]
fn each_of_two_players_takes_their_own_best_option_in_a_cycle() {
    // Each in turn takes a fair shot or a poor one. Fair shots win the first ½ / (1 − ¼) of the games.
    let (value, _) = solved::<f64>(game(0, |state, moves| {
        let (player, prize, other) =
            if state < 3 { (Player::MAX, 1, 3) } else { (Player::MIN, -1, 0) };
        if state % 3 == 0 {
            options(moves, [(state + 2, 0), (state + 1, 0)]);
            return Turn::Decision(player);
        }
        chance(moves, &[(END, prize, 1), (other, 0, (state % 3).into())])
    }))
    .unwrap();
    assert!((value - (2.0 / 3.0 - 1.0 / 3.0)).abs() < 1e-15, "{value}");
}

#[test]
fn going_round_is_left_if_it_gains_nothing_and_a_fault_if_it_pays() {
    let round = |reward| {
        solved::<f64>(game(0, move |_, moves| {
            options(moves, [(0, reward), (END, -5)]);
            Turn::Decision(Player::MAX)
        }))
    };
    assert_eq!(round(0).map(|(value, _)| value), Ok(-5.0));
    assert_eq!(round(1).err(), Some(Error::Solver(Fault::Unbounded(0))));
}

#[test]
fn a_game_without_an_end_of_states_is_truncated_where_no_policy_gets() {
    // Each toss adds 1 to a pot or loses it, so the second breaks even: stop at 1, for a half.
    let (value, _) = solved::<f64>(game(0, |state, moves| {
        if state % 2 == 1 {
            return chance(moves, &[(END, 0, 1), (state + 1, 0, 1)]);
        }
        options(moves, [(END, (state / 2).into()), (state + 1, 0)]);
        Turn::Decision(Player::MAX)
    }))
    .unwrap();
    assert_eq!(value, 0.5);
}

#[test]
fn states_that_share_a_stage_go_side_by_side_to_the_same_answer_as_alone() {
    // Of 40 stakes one is dealt. A die is then rolled, and the player takes it or the stake, less 3.
    fn dealt<R: Ratio>() -> (Explorer<R>, Rules<R>) {
        let (mut roll, mut choices) = (Subgraph::default(), Subgraph::default());
        roll.push(
            Mover::Chance,
            &Vec::from_iter((0..6).map(Target::out)),
            &vec![R::new(&Weight::of(1), &Weight::of(6)); 6],
        );
        let choice = |face| {
            choices.push(Mover::Player(Player::MAX), &[Target::out(face), Target::out(0)], &[])
        };
        let entries = Vec::from_iter((1..=6).map(choice));
        let exits = Vec::from_iter((0..=6).map(|face| (u32::from(face > 0), face - 3)));
        let stage =
            Arc::new(Stage::new(Some((Opening::new(&roll, 6).into(), &entries)), &choices, &exits));
        game(0, move |state, moves| match state {
            0 => chance(moves, &Vec::from_iter((1..=40).map(|stake| (stake, 0, 1)))),
            1..=40 => {
                [100 + state, END].into_iter().for_each(|next| moves.push_successor(&[next]));
                Turn::Stage(stage.clone())
            }
            _ => chance(moves, &[(END, i64::from(state) - 100, 1)]),
        })
    }
    let best = (1..=40).flat_map(|stake| (1..=6).map(move |face| stake.max(face) - 3));
    let ((value, lanes), (_, alone)) =
        (solved(dealt::<f64>()).unwrap(), solved(dealt::<Fraction>()).unwrap());
    assert!((value - f64::from(best.clone().sum::<i32>()) / 240.0).abs() < 1e-12);
    assert_eq!((lanes.len(), alone.len()), (40, 40));
    for (lane, alone) in lanes.iter().zip(&alone) {
        let due = best.clone().filter(|it| i64::from(*it) == lane.reward).count() as f64 / 240.0;
        assert!(
            (lane.chance - due).abs() < 1e-15 && (Ratio::to_f64(&alone.chance) - due).abs() < 1e-15
        );
    }
}
