//! Adding up what a function returns.

use oddsmith_dice::{DiceError, Die, Mixture, Weight};

use super::Distribution;
use crate::diagnostic::Result;
use crate::ops::{Context, Cut, Value};

/// The results of some of a call's runs.
#[derive(Default)]
pub(super) struct Results<W: Weight> {
    pub(super) mixture: Mixture<W>,
    /// Whether a run reached the end of the function.
    pub(super) unanswered: bool,
    /// What was cut from the dice that were rolled.
    pub(super) rolled: Cut,
    cut: Option<CutRuns<W>>,
}

/// Runs of which something was cut. Each figure is a mean over their `weight`.
#[derive(Clone)]
struct CutRuns<W> {
    weight: W,
    cut: Cut,
    /// The share that has no outcome because of it.
    lost: f64,
}

impl<W: Weight> Results<W> {
    /// Adds a run, which may itself have met the function depth.
    #[inline]
    pub(super) fn add(
        &mut self,
        result: Option<&Value>,
        is_cut: bool,
        weight: &W,
        cx: &Context,
    ) -> Result<()> {
        match result {
            Some(Value::Number(outcome)) if !is_cut => Ok(self.mixture.add(*outcome, weight)?),
            _ => self.add_any(result, is_cut, weight, cx),
        }
    }

    fn add_any(
        &mut self,
        result: Option<&Value>,
        is_cut: bool,
        weight: &W,
        cx: &Context,
    ) -> Result<()> {
        let (mut cut, mut is_lost) = (Cut::by_depth_if(is_cut), false);
        match result {
            Some(Value::Dice(pool)) => {
                let die = Distribution::of(pool).total(&cx.meter)?;
                self.mixture.add_die(die, weight)?;
                cx.meter.spend(die.words())?;
                (cut, is_lost) = (cut.or(pool.cut()), die.is_empty());
            }
            Some(outcome) => self.mixture.add(cx.total(outcome)?, weight)?,
            None => {
                self.mixture.leave_out(weight);
                (self.unanswered, is_lost) = (true, true);
            }
        }
        if !cut.is_none() {
            let lost = f64::from(is_cut && is_lost);
            self.add_cut(CutRuns { weight: weight.clone(), cut, lost });
        }
        Ok(())
    }

    /// Adds more runs of the same call.
    pub(super) fn merge(&mut self, other: &Self) -> Result<(), DiceError> {
        self.unanswered |= other.unanswered;
        other.cut.iter().for_each(|runs| self.add_cut(runs.clone()));
        self.mixture.merge(&other.mixture)
    }

    /// Spreads `weight` over all the runs of one case.
    pub(super) fn add_case(&mut self, case: &Self, weight: &W) -> Result<(), DiceError> {
        self.unanswered |= case.unanswered;
        if let Some((cut, lost)) = case.cut_of_all() {
            self.add_cut(CutRuns { weight: weight.clone(), cut, lost });
        }
        self.mixture.add_mixture(&case.mixture, weight)
    }

    /// The die of the runs that have an outcome, and how much of what belongs in it was cut.
    pub(super) fn finish(self) -> Result<(Die<W>, Cut), DiceError> {
        let (cut, lost) = self.cut_of_all().unwrap_or_default();
        let cut = cut.plus(self.rolled);
        let cut = if cut.is_none() { cut } else { cut.among(self.mixture.share_kept() + lost) };
        Ok((self.mixture.finish()?, cut))
    }

    fn cut_of_all(&self) -> Option<(Cut, f64)> {
        let runs = self.cut.as_ref()?;
        let share = self.mixture.share(&runs.weight);
        Some((runs.cut.scaled(share), runs.lost * share))
    }

    #[cold]
    fn add_cut(&mut self, more: CutRuns<W>) {
        let Some(runs) = self.cut.as_mut().filter(|runs| runs.weight != W::default()) else {
            self.cut = Some(more);
            return;
        };
        let before = runs.weight.clone();
        runs.weight.add(&more.weight);
        let [old, new] = [&before, &more.weight].map(|part| part.share_of(&runs.weight));
        runs.cut = runs.cut.scaled(old).plus(more.cut.scaled(new));
        runs.lost = runs.lost * old + more.lost * new;
    }
}
