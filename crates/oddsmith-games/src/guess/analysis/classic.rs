//! `classic` remembers nothing, so for each secret its state is just the current guess.
//!
//! Let `lost[g]` be the chance that a game at guess `g` is not over within k guesses. It is 0 at
//! the secret, and elsewhere the mean of the last round's `lost` over the guesses a step can reach.
//! The mean length is the sum of these chances over k, taken until a float can't hold the rest.
//!
//! A round costs O(n). Within a few hundred rounds `lost` settles on the chain's leading
//! eigenvector, and from then on each round only multiplies it by the same ratio.

use std::cmp::Ordering;
use std::iter;

use oddsmith_dice::{Budget, Stop, run_blocks};

use super::Analysis;

const NEGLIGIBLE: f64 = 1e-18;
/// The relative error that rounding leaves in one round.
const NOISE: f64 = 1e-13;

pub(super) fn analyse(
    numbers: usize,
    longest_step: usize,
    budget: &dyn Budget,
) -> Result<Analysis, Stop> {
    let mut by_secret = vec![0.0; numbers];
    let mut distribution = Vec::new();

    // The upper half of the secrets mirrors the lower.
    let secrets = numbers.div_ceil(2) as u64;
    let solve = |secret| {
        budget.poll()?;
        Ok((secret as usize, chances_of_lasting(secret as usize, numbers, longest_step)))
    };
    let collect = |(secret, lasting): (usize, Vec<f64>)| {
        let mirror = numbers - 1 - secret;
        by_secret[secret] = lasting.iter().rev().sum();
        by_secret[mirror] = by_secret[secret];

        let share = if mirror == secret { 1.0 } else { 2.0 } / numbers as f64;
        distribution.resize(distribution.len().max(lasting.len() - 1), 0.0);
        for (chance, [before, after]) in distribution.iter_mut().zip(lasting.array_windows()) {
            *chance += share * (before - after);
        }
        budget.progress(secret as u64 + 1, secrets);
        Ok(())
    };
    run_blocks(secrets, budget.threads(), || solve, collect)?;

    // With three numbers or more, it can step over the secret again and again.
    let worst = (numbers < 3).then_some(numbers as u64);
    // The last chances lack the secrets whose series ended sooner.
    let kept = distribution.iter().rposition(|chance| *chance > NEGLIGIBLE);
    distribution.truncate(kept.map_or(0, |last| last + 1));
    Ok(Analysis { by_secret, distribution, worst })
}

/// The chances that the game is not over within 0 guesses, 1 guess and so on.
fn chances_of_lasting(secret: usize, numbers: usize, longest_step: usize) -> Vec<f64> {
    let mean = |lost: &[f64]| lost.iter().sum::<f64>() / numbers as f64;
    let mut lost = vec![1.0; numbers];
    lost[secret] = 0.0;
    let mut chance = mean(&lost);
    let mut lasting = vec![1.0, chance];
    let mut settled_ratio = None;
    while chance > NEGLIGIBLE {
        chance *= settled_ratio.unwrap_or_else(|| {
            let next = next_round(&lost, secret, longest_step);
            let ratio = mean(&next) / mean(&lost);
            let in_proportion = |(new, old): (&f64, &f64)| (new - ratio * old).abs() <= NOISE * new;
            settled_ratio = next.iter().zip(&lost).all(in_proportion).then_some(ratio);
            lost = next;
            ratio
        });
        lasting.push(chance);
    }
    lasting
}

fn next_round(lost: &[f64], secret: usize, longest_step: usize) -> Vec<f64> {
    // Running sums, with each end repeated for the steps that are clamped to it.
    let end = |guess: usize| iter::repeat_n(&lost[guess], longest_step);
    let mut sums = vec![0.0];
    for chance in end(0).chain(lost).chain(end(lost.len() - 1)) {
        sums.push(sums[sums.len() - 1] + chance);
    }
    let mean_from = |first: usize| (sums[first + longest_step] - sums[first]) / longest_step as f64;
    let after_a_step = |guess: usize| match guess.cmp(&secret) {
        Ordering::Less => mean_from(guess + longest_step + 1),
        Ordering::Equal => 0.0,
        Ordering::Greater => mean_from(guess),
    };
    (0..lost.len()).map(after_a_step).collect()
}
