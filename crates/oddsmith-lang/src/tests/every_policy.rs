//! Small games with cycles, held to the best of all the ways to play them.

use dashu_ratio::RBig;
use oddsmith_dice::{Stream, Ways};

use super::{BUDGET, ENUMERATED, TRACED};
use crate::{Method, Program};

const PLACES: usize = 4;
const OPTIONS: usize = 2;
/// What the game is worth if it ends at each of the places after those.
const ENDINGS: [i64; 3] = [-2, 0, 5];

struct Game {
    /// For each place, whether the player there minimises.
    minimises: [bool; PLACES],
    /// For each option at each place: its gain, and where each face of a die then leads.
    options: [[(i64, [usize; 3]); OPTIONS]; PLACES],
}

impl Game {
    /// One player pays to go round, or it is free. With two, each move can end the game.
    fn random(seed: u64) -> Self {
        let (stream, has_two, has_gains) =
            (&mut Stream::new(seed, 0), seed % 2 == 1, seed % 4 >= 2);
        let mut below = |bound: usize| stream.below(bound as u64) as usize;
        let minimises = [(); PLACES].map(|()| has_two && below(2) == 0);
        let mut option = |()| {
            let gain = if has_gains { below(3) as i64 - if has_two { 1 } else { 2 } } else { 0 };
            let may_end = has_two || below(3) == 0;
            let last = if may_end { PLACES + below(ENDINGS.len()) } else { below(PLACES) };
            let (first, stays) = (below(PLACES), below(2) == 0);
            (gain, if stays && !may_end { [first; 3] } else { [first, below(PLACES), last] })
        };
        Self { minimises, options: [(); PLACES].map(|()| [(); OPTIONS].map(&mut option)) }
    }

    fn program(&self) -> String {
        let mut source =
            format!("function: game {{ AT: 0 SCORE: 0 while AT < {PLACES} {{ FROM: AT");
        for (place, (minimises, options)) in self.minimises.iter().zip(&self.options).enumerate() {
            let aim = if *minimises { "to minimise" } else { "" };
            source +=
                &format!(" if FROM = {place} {{ M: choose one of {{0..{}}} {aim}", OPTIONS - 1);
            for (option, (gain, [a, b, c])) in options.iter().enumerate() {
                source += &format!(
                    " if M = {option} {{ SCORE: SCORE + {gain} AT: roll d{{{a}, {b}, {c}}} }}"
                );
            }
            source += " }";
        }
        let [a, b, c] = ENDINGS;
        source
            + &format!(
                " }} result: SCORE + (AT - {})@{{{a}, {b}, {c}}} }} output [game]",
                PLACES - 1
            )
    }

    /// The mean if these options are taken, unless the game may then never end.
    fn mean(&self, picks: &[usize; PLACES]) -> Option<RBig> {
        let mut reached = vec![0];
        for index in 0..PLACES {
            let onward =
                reached.get(index).map(|place: &usize| self.options[*place][picks[*place]].1);
            for to in onward.into_iter().flatten() {
                reached.extend((to < PLACES && !reached.contains(&to)).then_some(to));
            }
        }
        // Three times each mean, less those of where the faces lead, is what one move is worth.
        let equation = |place: usize| {
            let (mut row, (gain, faces)) = ([0; PLACES + 1], self.options[place][picks[place]]);
            (row[place], row[PLACES]) = (3, 3 * gain);
            for to in faces.into_iter().filter(|_| reached.contains(&place)) {
                if to < PLACES { row[to] -= 1 } else { row[PLACES] += ENDINGS[to - PLACES] }
            }
            row.map(RBig::from)
        };
        let mut rows: [_; PLACES] = std::array::from_fn(equation);
        for last in (0..PLACES).rev() {
            let pivot = Some(rows[last].clone()).filter(|row| row[last] != RBig::ZERO)?;
            for row in &mut rows[..last] {
                let factor = &row[last] / &pivot[last];
                row.iter_mut().zip(&pivot).for_each(|(own, other)| *own -= other * &factor);
            }
        }
        Some(&rows[0][PLACES] / &rows[0][0])
    }

    /// The most that the first player can make sure of, of the plays that end.
    fn best_mean(&self) -> Option<RBig> {
        let all = || {
            (0..OPTIONS.pow(PLACES as u32))
                .map(|it| std::array::from_fn(|place| it / OPTIONS.pow(place as u32) % OPTIONS))
        };
        let worst = |own: [usize; PLACES]| {
            let replies = all().map(|other: [usize; PLACES]| {
                std::array::from_fn(|it| if self.minimises[it] { other[it] } else { own[it] })
            });
            replies.filter_map(|picks| self.mean(&picks)).min()
        };
        all().filter_map(worst).max()
    }
}

#[test]
fn the_best_play_with_cycles_is_the_best_of_every_policy() {
    let (mut fractions, mut endless) = (0, 0);
    for seed in 0..400 {
        let game = Game::random(seed);
        let (source, best) = (&game.program(), game.best_mean());
        let program = Program::parse(source).unwrap();
        let exact = [ENUMERATED, TRACED].map(|it| program.work_out::<Ways>(it, BUDGET));
        for answer in exact.into_iter().chain([program.odds(Method::Rounded, BUDGET)]) {
            let Some(best) = &best else {
                assert!(
                    answer
                        .failure
                        .is_some_and(|it| it.message().contains("no play is sure to end")),
                    "{source}"
                );
                endless += 1;
                continue;
            };
            assert_eq!(answer.failure, None, "{source}");
            let summary = answer.outputs[0].summary().unwrap();
            assert!(
                (summary.mean - best.to_f64().value()).abs() < 1e-10,
                "{}, not {best}: {source}",
                summary.mean
            );
            if let Some(mean) = summary.mean_fraction() {
                assert_eq!(
                    mean,
                    format!("{}/{}", best.numerator(), best.denominator()),
                    "{source}"
                );
                fractions += 1;
            }
        }
    }
    assert!(fractions > 400 && endless > 20, "{fractions}, {endless}");
}
