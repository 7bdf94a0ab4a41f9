//! How far an estimate can be trusted.

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

/// A 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Interval {
    /// Wilson's interval for a probability, which stays honest at no hits and at no misses.
    pub fn wilson(hits: u64, trials: u64) -> Self {
        let (k, n) = (hits as f64, trials as f64);
        let centre = (k + Z * Z / 2.0) / (n + Z * Z);
        let reach = Z / (n + Z * Z) * (k * (n - k) / n + Z * Z / 4.0).sqrt();
        Self {
            low: if hits == 0 { 0.0 } else { centre - reach },
            high: if hits == trials { 1.0 } else { centre + reach },
        }
    }

    /// The normal interval for a mean with this standard error.
    pub fn around(mean: f64, standard_error: f64) -> Self {
        Self { low: mean - Z * standard_error, high: mean + Z * standard_error }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_ends_solve_the_score_equation() {
        let Interval { low, high } = Interval::wilson(81, 263);
        for p in [low, high] {
            let score = (81.0 / 263.0 - p).abs() / (p * (1.0 - p) / 263.0).sqrt();
            assert!((score - Z).abs() < 1e-12);
        }
    }

    #[test]
    fn no_trials_say_nothing() {
        assert_eq!(Interval::wilson(0, 0), Interval { low: 0.0, high: 1.0 });
    }
}
