//! `careful` never returns to a state, so its chain is solved from the narrowest states up.
//!
//! After a wrong guess it stands at one edge of the `width` numbers that are left, and steps in.
//! Numbering those from that edge, guess `g` leaves `width - g - 1` numbers ahead or `g` behind,
//! and in either case the search again stands at an edge. So a state is a width and the secret's
//! place in it. With n numbers and s steps, the means and the distribution each cost O(n²s).

use oddsmith_dice::{Budget, Stop};

use super::Analysis;

/// What is known about the rest of the game when some number of secrets are left.
#[derive(Default)]
struct Outlook {
    /// The mean number of guesses for each secret, nearest first.
    means: Vec<f64>,
    /// How many of the secrets are found by the first guess, the second and so on, on average.
    found: Vec<f64>,
}

pub(super) fn analyse(
    numbers: usize,
    longest_step: usize,
    budget: &dyn Budget,
) -> Result<Analysis, Stop> {
    let mut by_width = vec![Outlook::default()];
    for width in 1..numbers {
        budget.poll()?;
        let guesses = (0..longest_step).map(|step| step.min(width - 1));
        by_width.push(outlook(width, guesses, &by_width));
    }
    let Outlook { means, found } = outlook(numbers, 0..numbers, &by_width);

    // The worst case walks through every number, though its chance may be too small for a float.
    let chances = found.into_iter().map(|secrets| secrets / numbers as f64);
    let distribution = chances.take_while(|chance| chance.is_normal()).collect();
    Ok(Analysis { by_secret: means, distribution, worst: Some(numbers as u64) })
}

/// The outlook for `width` secrets, when the next guess is any one of `guesses`.
fn outlook(
    width: usize,
    guesses: impl ExactSizeIterator<Item = usize>,
    narrower: &[Outlook],
) -> Outlook {
    let ways = guesses.len() as f64;
    let (mut further, mut found) = (vec![0.0; width], vec![0.0; width]);
    for guess in guesses {
        let (behind, ahead) = (&narrower[guess], &narrower[width - guess - 1]);
        add(further[..guess].iter_mut().rev(), &behind.means);
        add(&mut further[guess + 1..], &ahead.means);
        found[0] += 1.0;
        add(&mut found[1..], &behind.found);
        add(&mut found[1..], &ahead.found);
    }
    Outlook {
        means: further.iter().map(|sum| 1.0 + sum / ways).collect(),
        found: found.iter().map(|sum| sum / ways).collect(),
    }
}

fn add<'a>(sums: impl IntoIterator<Item = &'a mut f64>, terms: &[f64]) {
    sums.into_iter().zip(terms).for_each(|(sum, term)| *sum += term);
}
