//! Programs that would cost far more than their answers need, if they were worked out plainly.

use oddsmith_dice::Odds;
use oddsmith_lang::Method;

use crate::brute_force::choose;
use crate::expect::{Polls, assert_near, chance, explanation, parse};

/// The last output, which must come within a modest budget.
#[track_caller]
fn soon(source: &str) -> Odds {
    let mut answer = parse(source).odds(Method::Rounded, &Polls::default());
    assert_eq!(answer.failure, None);
    answer.outputs.pop().unwrap()
}

fn mean(odds: &Odds) -> f64 {
    odds.summary().unwrap().mean
}

#[test]
fn a_sequence_grows_in_place() {
    assert_eq!(soon("S: {} loop N over {1..200000} { S: {S, N} } #S + 150000@S").values, [350_000]);
    assert_eq!(soon("S: {} while #S < 200000 { S: {S, 1:2} } #S").values, [200_000]);
}

#[test]
fn a_copy_of_a_sequence_that_grows_stays_as_it_was() {
    assert_eq!(
        soon("S: {1..300} T: S S: {S, 1} S: {S, S} S: {S:2, 1} 10000 * #T + #S").values,
        [3_001_205]
    );
}

#[test]
fn a_long_argument_is_not_read_at_each_call() {
    let source = "function: at I:n of S:s { result: I@S } S: {1..100000} R: [reverse S] T: 0
        loop I over S { T: T + [at I of S] - 2 * [at I of R] } T";
    assert_eq!(soon(source).values, [-5_000_050_000]);
}

#[test]
fn dropping_a_few_of_many_dice() {
    // The lowest of so many is all but surely 1, and the highest 6.
    assert_near(mean(&soon("2000d6dl1")), 7000.0 - 1.0);
    assert_near(mean(&soon("500d6dl2dh1")), 1750.0 - 8.0);
    assert_near(chance(&soon("200d6dl1"), 199) / 6f64.powi(-200), 1.0);
    // A chain has no die under k with the chance (6 - k) / 5, as it ends on one of five faces.
    let lowest: f64 = (1..=5).map(|k| (f64::from(6 - k) / 5.0).powi(40)).sum();
    assert_near(mean(&soon("40d6!dl1")), 40.0 * 4.2 - lowest);
}

#[test]
fn keeping_the_highest_of_unlike_exploding_dice() {
    // A die that explodes has shown its top face already, so the explosions change nothing.
    let below =
        |face: u32| [4, 6, 8, 10, 12].map(|sides| f64::from(face.min(sides)) / f64::from(sides));
    let due = (0..12).map(|face| 1.0 - below(face).iter().product::<f64>()).sum();
    assert_near(mean(&soon("(d4!, d6!, d8!, d10!, d12!)kh1")), due);
}

#[test]
fn a_plan_may_take_longer_where_rolls_would_have_to_be_listed() {
    let source = "function: f ROLL:s { HITS: ROLL >= 7
        if [largest set in ROLL] >= 3 { result: HITS + 100 } result: HITS } [f 7d12rr8rr9!]";
    assert!(explanation(source).contains("dynamic programming"));
}

#[test]
fn two_passes_over_one_roll_share_a_sweep() {
    let source = "function: has ROLL:s N:n { loop F over {1..20} { if (ROLL = F) = N { result: 1 } } result: 0 }
        function: both ROLL:s { result: [has ROLL 3] & [has ROLL 2] } [both 18d20]";
    // The chance that no face comes in any of these numbers, face by face.
    let none = |barred: &[u64]| {
        let mut ways = vec![0.0; 19];
        ways[0] = 1.0;
        for _ in 0..20 {
            let more = |dice: u64| {
                let counts = (0..=dice).filter(|count| !barred.contains(count));
                counts.map(|count| ways[(dice - count) as usize] * choose(dice, count) as f64).sum()
            };
            ways = (0..=18).map(more).collect();
        }
        ways[18] / 20f64.powi(18)
    };
    assert_near(chance(&soon(source), 1), 1.0 - none(&[3]) - none(&[2]) + none(&[2, 3]));
}

#[test]
fn a_deep_explosion_takes_one_step_for_each_roll() {
    let odds = soon(r#"set "explode depth" to 50000 output [explode d6]"#);
    assert_eq!(odds.values.len(), 5 * 50_001 + 1);
    assert_near(chance(&odds, 601) / 6f64.powi(-101), 1.0);
}

#[test]
fn large_fair_dice_are_added_one_by_one() {
    let odds = soon("30d800 - 25d700 + 16d60");
    let (lowest, each) =
        (30 - 25 * 700 + 16, 800f64.powi(-30) * 700f64.powi(-25) * 60f64.powi(-16));
    // Two pips more than the least can go to any two of the 71 dice, or both to one.
    assert_near(chance(&odds, lowest + 2) / each / choose(72, 2) as f64, 1.0);
    assert_near(mean(&odds) / (30.0 * 400.5 - 25.0 * 350.5 + 16.0 * 30.5), 1.0);
}

#[test]
fn tail_calls_pass_their_chances_on() {
    let source = r#"set "maximum function depth" to 100
        function: walk N:n { if N <= 0 { result: N } result: [walk N - d2] } output [walk 60 + d1]"#;
    assert!(explanation(source).contains("from call to call"));
    // The chance of landing on 0 from n is 2/3 + (-1/2)^n / 3.
    assert_near(chance(&soon(source), 0), 2.0 / 3.0);
}

#[test]
fn a_loop_keeps_its_tallies_beside_its_runs() {
    let source = "SLAIN: 0 LEFT: 2 loop SHOT over {1..2000} {
        LEFT: LEFT - roll d{0, 1} if LEFT = 0 { SLAIN: SLAIN + 1 LEFT: 2 } } output SLAIN";
    // It is half the number of hits, which is as often odd as even.
    assert_near(mean(&soon(source)), 499.75);
}

#[test]
fn two_numbers_that_are_only_added_are_added_as_dice() {
    let program =
        |body| format!("function: f A:n B:n C:n {{ {body} }} output [f (d20) (d30) (d4)]");
    for (body, due) in [
        ("if C > 2 { result: A - B > 0 } result: 0", 190.0 / 600.0 / 2.0),
        ("X: A + B result: X - A", 15.5),
        ("X: A result: A * B - X", 10.5 * 14.5),
    ] {
        assert_near(mean(&soon(&program(body))), due);
    }
    assert_near(
        mean(&soon("function: f A:n B:n { result: A + B > 20001 } [f (d20000) (d20000)]")),
        0.5 - 0.5 / 20_000.0,
    );
}
