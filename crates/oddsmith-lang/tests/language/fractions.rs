//! Decimals, percentages, `chance`, and the weights of faces.

use oddsmith_lang::Method;

use crate::expect::{METHODS, comes_to, failure, gives, has_mean, rolls_like};

#[test]
fn arithmetic_on_fractions_is_exact() {
    gives(
        "0.1 + 0.2 = 0.3; 2.5 * 4; 100%-5% = 0.95; 1.5^2 = 2.25; exact(2^-3) = 12.5%; 3.0",
        &[1, 10, 1, 1, 1, 3],
    );
    gives("10%3; 10 % 3; 10%(-3); floor(7.5 % 2); floor(1.07^100)", &[1, 1, 1, 1, 867]);
    comes_to("exact(d4 / 3) - 1", &[("-2/3", 1), ("-1/3", 1), ("0", 1), ("1/3", 1)]);
    comes_to("(2d{0.5, 1, -0.25})kh1", &[("-0.25", 1), ("0.5", 3), ("1", 5)]);
    comes_to(
        "2d{(gold: 0.5), (gold: 1.25)}",
        &[("(gold: 1)", 1), ("(gold: 1.75)", 2), ("(gold: 2.5)", 1)],
    );
    // The denominator has 1,000 digits.
    gives(
        "X: 1 loop I over {1..999} { X: X * 0.1 } loop I over {1..999} { X: X * 10 } output X",
        &[1],
    );
}

#[test]
fn chance_runs_to_the_first_comparison() {
    rolls_like("chance 1/4 + 25%", [0, 1]);
    rolls_like("chance 25% = 0", [0, 1, 1, 1]);
    rolls_like("OK: 0 output roll chance 50% | OK", [0, 1]);
    gives("chance 0; chance 100%", &[0, 1]);
    has_mean("500d(chance 1/381)", "500/381");
}

#[test]
fn a_weight_goes_to_each_member_and_a_chance_to_the_whole_item() {
    comes_to(r#"d{"gem": 5/2, "ore": 2}"#, &[("gem", 5), ("ore", 4)]);
    rolls_like("output d{1: 5/2, 2: 1}", [1, 1, 2]);
    rolls_like("d{1..2: 0.5, 3}", [1, 2, 3, 3]);
    rolls_like("d{1..2: 50%, 3: rest}", [1, 2, 3, 3]);
    rolls_like("d{2d2: 50%, 0: 50%}", [2, 3, 3, 4, 0, 0, 0, 0]);
    has_mean("d{1: 1, 0: 292201337999}", "1/292201338000");
}

#[test]
fn a_fraction_is_refused_where_it_would_be_rounded_or_misread() {
    for (source, offer) in [
        ("X: 2.5 output Xd6", "floor"),
        ("X: 1.5 output X@{1, 2}", "floor"),
        ("X: 1.5 output {1..X}", "floor"),
        ("X: 1.5 output 6 / X", "exact"),
        ("100% / 3", "exact"),
        ("7d(0.7%)", "chance"),
        ("P: 30% output P >= (roll d%)", "chance P"),
        ("d100 <= 100%", "chance 100%"),
        ("X: 0.5 if X { X: 1 } output X", "chance"),
        ("d{1: 60%, 2: 50%, 3: rest}", "weights"),
        ("500d(1/381)", "chance 1/381"),
    ] {
        for method in METHODS {
            let mistake = failure(source, method).unwrap_or_else(|| panic!("{source} runs"));
            assert!(mistake.help().unwrap().contains(offer), "{source}: {mistake:?}");
        }
    }
    assert_eq!(failure("X: 4; 3d6 > 10.5; d100 + 1 > 2.5; X * 2 / 3", Method::Rounded), None);
}
