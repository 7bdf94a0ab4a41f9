//! The games with choices, each written by hand for itself alone: the yardstick of how fast it can be.
//!
//!     rustc --edition 2024 -O native_peer.rs
//!     ./native_peer NAME
//!
//! Prints {"seconds": ..., "mean": ...}. "seconds" is the CPU time of one computation, tables and
//! allocation included, averaged over at least 0.2 s. Each gives only the mean. The sizes are those
//! of NAME.dice.

use std::collections::HashMap;
use std::hint::black_box;

fn pig(goal: usize) -> f64 {
    // win[mine][theirs]: the chance of the player who is about to start a turn.
    let mut win = vec![vec![0.5; goal]; goal];
    let mut ahead = vec![(1.0, 0.0); goal + 6];
    // The best turn if a 1 is worth `bust`: its worth, and its chance of rolling a 1.
    let mut turn = |mine: usize, reply: &[f64], bust: f64| {
        for total in (mine..goal).rev() {
            let (worth, risk) = ahead[total + 2..total + 7]
                .iter()
                .rfold((bust, 1.0), |s, x| (s.0 + x.0, s.1 + x.1));
            let (roll, hold) = (worth * (1.0 / 6.0), 1.0 - reply[total]);
            ahead[total] =
                if total > mine && hold >= roll { (hold, 0.0) } else { (roll, risk * (1.0 / 6.0)) };
        }
        ahead[mine]
    };
    // Only (i, j) and (j, i) lead back to each other. Newton's method settles a pair in a step or two.
    for i in (0..goal).rev() {
        let (mut x, mut y) = (0.5, 0.5);
        for j in (0..=i).rev() {
            loop {
                let (new_x, risk_x) = turn(i, &win[j], 1.0 - y);
                let (new_y, risk_y) = turn(j, &win[i], 1.0 - x);
                let (off_x, off_y, scale) = (new_x - x, new_y - y, 1.0 - risk_x * risk_y);
                x += (off_x - risk_x * off_y) / scale;
                y += (off_y - risk_y * off_x) / scale;
                if off_x.abs() + off_y.abs() < 1e-14 {
                    break;
                }
            }
            (win[i][j], win[j][i]) = (x, y);
        }
    }
    win[0][0]
}

/// Solitaire solves this many scorecards side by side, which the compiler turns into SIMD.
const LANES: usize = 8;
type Lanes = [f64; LANES];

fn higher(a: Lanes, b: Lanes) -> Lanes {
    std::array::from_fn(|i| if a[i] > b[i] { a[i] } else { b[i] })
}

fn plus(a: Lanes, b: Lanes) -> Lanes {
    std::array::from_fn(|i| a[i] + b[i])
}

/// The boxes in which a hand scores, as (box, count of its face in the upper section, points).
fn scoring_boxes(hand: &[usize; 6]) -> Vec<(usize, usize, f64)> {
    let total: usize = (0..6).map(|face| (face + 1) * hand[face]).sum();
    let alike = *hand.iter().max().unwrap();
    let run = hand.split(|&count| count == 0).map(<[usize]>::len).max().unwrap();
    let full_house = alike == 3 && hand.contains(&2);
    let fits = [alike >= 3, alike >= 4, full_house, run >= 4, run == 5, alike == 5, true];
    let points = [total, total, 25, 30, 40, 50, total];
    let upper = (0..6).filter(|&b| hand[b] > 0).map(|b| (b, hand[b], ((b + 1) * hand[b]) as f64));
    upper.chain((0..7).filter(|&b| fits[b]).map(|b| (b + 6, 0, points[b] as f64))).collect()
}

fn solitaire(bonus_at: usize) -> f64 {
    // The 462 sets of up to five dice, smallest first, each linked to those with one die more or fewer.
    const FULL: usize = 210;
    let (mut sets, mut index) = (vec![[0; 6]], HashMap::new());
    let (mut more, mut fewer) = ([[0; 6]; FULL], vec![vec![]; 462]);
    for set in 0..FULL {
        for face in 0..6 {
            let mut bigger = sets[set];
            bigger[face] += 1;
            more[set][face] = *index.entry(bigger).or_insert_with(|| {
                sets.push(bigger);
                sets.len() - 1
            });
            fewer[more[set][face]].push(set);
        }
    }
    let boxes: Vec<_> = sets[FULL..].iter().map(scoring_boxes).collect();

    // A scorecard is its open boxes and the upper points still needed; all hopeless needs are one.
    let width = bonus_at + 1;
    let hopeless: Vec<usize> = (0..64)
        .map(|open| 1 + (0..6).map(|b| (open >> b & 1) * 5 * (b + 1)).sum::<usize>())
        .collect();
    let after = |card: usize, b: usize, count: usize| {
        let open = (card & 8191) ^ 1 << b;
        open | (card >> 13).saturating_sub(count * (b + 1)).min(hopeless[open & 63]) << 13
    };
    let moves = |card: usize| {
        let counts = |b| if b < 6 { 0..6 } else { 0..1 };
        (0..13)
            .filter(move |b| card >> b & 1 == 1)
            .flat_map(move |b| counts(b).map(move |count| (b, count)))
    };
    let start = 8191 | bonus_at << 13;
    let (mut rounds, mut seen) = (vec![vec![start]], vec![false; width << 13]);
    for round in 0..12 {
        let mut next = vec![];
        for &card in &rounds[round] {
            moves(card).map(|(b, count)| after(card, b, count)).for_each(|card| {
                if !std::mem::replace(&mut seen[card], true) {
                    next.push(card);
                }
            });
        }
        rounds.push(next);
    }

    let mut to_come = vec![0.0; width << 13];
    to_come[0] = 35.0;
    let mut worth = vec![[0.0; LANES]; 462];
    for cards in rounds.iter().rev().flat_map(|round| round.chunks(LANES)) {
        let mut filled = [[[f64::MIN; LANES]; 6]; 13];
        for (lane, &card) in cards.iter().enumerate() {
            moves(card)
                .for_each(|(b, count)| filled[b][count][lane] = to_come[after(card, b, count)]);
        }
        let scratch = filled.iter().fold([0.0; LANES], |best, b| higher(best, b[0]));
        for (worth, boxes) in worth[FULL..].iter_mut().zip(&boxes) {
            *worth = boxes.iter().fold(scratch, |best, &(b, n, points)| {
                higher(best, plus(filled[b][n], [points; LANES]))
            });
        }
        for roll in (1..=3).rev() {
            // Kept dice are worth the mean over one more die, and a hand is worth its best part.
            for set in (0..FULL).rev() {
                worth[set] = more[set]
                    .iter()
                    .fold([0.0; LANES], |sum, &s| plus(sum, worth[s]))
                    .map(|x| x * (1.0 / 6.0));
            }
            if roll > 1 {
                for set in 1..462 {
                    worth[set] =
                        fewer[set].iter().fold(worth[set], |best, &s| higher(best, worth[s]));
                }
            }
        }
        cards.iter().zip(worth[0]).for_each(|(&card, worth)| to_come[card] = worth);
    }
    to_come[start]
}

fn cpu_seconds() -> f64 {
    unsafe extern "C" {
        fn clock() -> std::ffi::c_long;
    }
    // SAFETY: `clock` takes nothing. POSIX has it count microseconds.
    unsafe { clock() as f64 * 1e-6 }
}

fn main() {
    let game: fn() -> f64 = match std::env::args().nth(1).as_deref() {
        Some("pig") => || pig(black_box(100)),
        Some("solitaire_short") => || solitaire(black_box(0)),
        Some("solitaire") => || solitaire(black_box(63)),
        _ => {
            eprintln!("usage: native_peer pig|solitaire_short|solitaire");
            std::process::exit(2);
        }
    };
    for repeats in (0..).map(|doublings| 1u32 << doublings) {
        let start = cpu_seconds();
        let mean = (0..repeats).fold(0.0, |_, _| black_box(game()));
        let seconds = cpu_seconds() - start;
        if seconds >= 0.2 {
            return println!("{{\"seconds\": {:.3e}, \"mean\": {mean}}}", seconds / repeats as f64);
        }
    }
}
