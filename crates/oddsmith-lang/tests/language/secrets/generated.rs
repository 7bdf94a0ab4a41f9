//! Generated programs, held to a plain reading of who sees what.
//!
//! Each is a list of statements over two variables of three values. Its reference keeps every run, with all
//! that the player has seen in it, and takes the best option for each such past.

use std::collections::BTreeMap;

use oddsmith_dice::Stream;
use oddsmith_lang::Method;

use crate::expect::only_output;

const NAMES: [&str; 2] = ["A", "B"];

/// It runs only if a variable isn't 0, if it has a `test`.
#[derive(Clone, Copy)]
struct Statement {
    test: Option<usize>,
    is_secret: bool,
    kind: Kind,
    /// The variable that it assigns or shows; the other may be read.
    own: usize,
}

#[derive(Clone, Copy)]
enum Kind {
    /// A d2, which has so many times the other variable added to it.
    Roll(i64),
    /// Between the other variable and 1, or else among all three values.
    Choose(bool),
    Show,
    Add,
    Score,
}

#[derive(Clone, Default)]
struct Run {
    values: [i64; 2],
    score: i64,
    next: usize,
    chance: f64,
    /// Each statement that was seen, with its values.
    past: Vec<(usize, Vec<i64>)>,
}

impl Statement {
    fn random(stream: &mut Stream) -> Self {
        let mut below = |bound| stream.below(bound) as usize;
        let (roll, choose) = (Kind::Roll(below(2) as i64), Kind::Choose(below(5) == 0));
        let kind = [roll, roll, roll, choose, choose, Kind::Show, Kind::Add, Kind::Score][below(8)];
        let is_secret = matches!(kind, Kind::Roll(_) | Kind::Choose(_)) && below(4) > 0;
        // Most often the player tries to match one variable with the other.
        let own = usize::from(matches!(kind, Kind::Choose(_)) == (below(5) == 0));
        Self { test: (below(3) == 0).then(|| below(2)), is_secret, kind, own }
    }

    fn text(self) -> String {
        let (own, other) = (NAMES[self.own], NAMES[1 - self.own]);
        let plain = match self.kind {
            Kind::Roll(times) => format!("{own}: roll (d2 + {times} * {other}) % 3"),
            Kind::Choose(true) => format!("{own}: choose one of {{{other}, 1}}"),
            Kind::Choose(false) => format!("{own}: choose one of {{0..2}}"),
            Kind::Show => format!("show {own} > 1"),
            Kind::Add => format!("{own}: ({own} + {other}) % 3"),
            Kind::Score => format!("SCORE: SCORE + 2 * (A = B) - ({own} = 2)"),
        };
        let text = if self.is_secret { format!("secret {plain}") } else { plain };
        self.test.map_or(text.clone(), |it| format!("if {} {{ {text} }}", NAMES[it]))
    }
}

/// The best mean that some `runs` can add up to.
fn best(program: &[Statement], mut runs: Vec<Run>) -> f64 {
    let (mut mean, mut decisions) = (0.0, BTreeMap::<_, Vec<Run>>::new());
    while let Some(mut run) = runs.pop() {
        let Some(&Statement { test, is_secret, kind, own }) = program.get(run.next) else {
            mean += run.chance * (run.score + i64::from(run.values[0] == run.values[1])) as f64;
            continue;
        };
        let (place, value, other) = (run.next, run.values[own], run.values[1 - own]);
        run.next += 1;
        match kind {
            _ if test.is_some_and(|it| run.values[it] == 0) => {}
            Kind::Roll(times) => {
                for face in [1, 2].map(|it| (it + times * other) % 3) {
                    let mut rolled = Run { chance: run.chance / 2.0, ..run.clone() };
                    rolled.values[own] = face;
                    rolled.past.extend((!is_secret).then_some((place, vec![face])));
                    runs.push(rolled);
                }
                continue;
            }
            Kind::Choose(depends) => {
                run.past.push((
                    place,
                    if depends { vec![other.min(1), other.max(1)] } else { vec![0, 1, 2] },
                ));
                decisions.entry(run.past.clone()).or_default().push(run);
                continue;
            }
            Kind::Show => run.past.push((place, vec![(value > 1).into()])),
            Kind::Add => run.values[own] = (value + other) % 3,
            Kind::Score => run.score += 2 * i64::from(value == other) - i64::from(value == 2),
        }
        runs.push(run);
    }
    for (past, runs) in decisions {
        let (place, options) = &past[past.len() - 1];
        let after = |option: &i64| {
            let mut runs = runs.clone();
            runs.iter_mut().for_each(|run| run.values[program[*place].own] = *option);
            best(program, runs)
        };
        mean += options.iter().map(after).fold(f64::MIN, f64::max);
    }
    mean
}

#[test]
fn a_player_gets_the_best_that_a_search_of_every_past_finds() {
    let mut with_a_cost = 0;
    for seed in 0..400 {
        let mut stream = Stream::new(seed, 0);
        let program = Vec::from_iter((0..12).map(|_| Statement::random(&mut stream)));
        let body = Vec::from_iter(program.iter().map(|it| it.text())).join("\n");
        let source = format!(
            "function: game {{ A: 0  B: 1  SCORE: 0\n{body}\nresult: SCORE + (A = B) }} output [game]"
        );
        let start = || vec![Run { values: [0, 1], chance: 1.0, ..Run::default() }];
        let expected = best(&program, start());
        for method in [Method::Rounded, Method::Exact] {
            let mean = only_output(&source, method).summary().unwrap().mean;
            assert!((mean - expected).abs() < 1e-12, "{mean}, not {expected}, in {source}");
        }
        let open = Vec::from_iter(program.iter().map(|it| Statement { is_secret: false, ..*it }));
        with_a_cost += usize::from(best(&open, start()) > expected);
    }
    assert!(with_a_cost > 40, "{with_a_cost}");
}
