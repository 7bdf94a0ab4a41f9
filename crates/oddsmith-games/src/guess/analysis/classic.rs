//! `classic` remembers nothing, so for each secret its state is just the current guess.
//!
//! Let `lost[g]` be the chance that a game at guess `g` is not over within k guesses. It is 0 at
//! the secret, and elsewhere the mean of the last round's `lost` over the guesses a step can reach.
//! The mean length is the sum of these chances over k. They shrink geometrically, so the series is
//! summed until a float can't hold the rest. That takes O(n) rounds of O(n) for each secret.

use oddsmith_dice::{Budget, Stop, run_blocks};

use super::Analysis;

const NEGLIGIBLE: f64 = 1e-18;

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
    let mut lost = vec![1.0; numbers];
    let mut sums = vec![0.0; numbers + 2 * longest_step + 1];
    let mut lasting = vec![1.0];
    let step_chance = 1.0 / longest_step as f64;
    loop {
        lost[secret] = 0.0;

        // Running sums, with each end repeated for the steps that are clamped to it.
        let end = |guess: usize| std::iter::repeat_n(&lost[guess], longest_step);
        let (mut total, mut index) = (0.0, 0);
        end(0).chain(&lost).chain(end(numbers - 1)).for_each(|chance| {
            (total, index) = (total + chance, index + 1);
            sums[index] = total;
        });

        let chance = (sums[longest_step + numbers] - sums[longest_step]) / numbers as f64;
        lasting.push(chance);
        if chance < NEGLIGIBLE {
            return lasting;
        }
        for (guess, lost) in lost.iter_mut().enumerate() {
            let first = if guess < secret { guess + longest_step + 1 } else { guess };
            *lost = (sums[first + longest_step] - sums[first]) * step_chance;
        }
    }
}
