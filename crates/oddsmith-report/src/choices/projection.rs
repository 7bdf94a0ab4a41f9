//! The option for each cell of a card that leaves out something that matters, and what that loses.
//!
//! A card loses, in each situation, how often a game by it gets there times what its option gives away.
//! So each cell takes the option that loses least by those visits. They change with the card, though: only
//! a card that rolls on in Pig meets the high totals at which it shouldn't. So it is drawn up several times,
//! by the visits of the drafts so far, and the best is kept.

use indexmap::{IndexMap, IndexSet};
use oddsmith_dice::choice::{Advice, Choice, Held, Simplified, Trial};
use oddsmith_dice::{Budget, Meter, Stop};

use super::variables::value;

const MOST_DRAFTS: usize = 12;
/// Beside the means at stake, a smaller loss than this is rounding.
const ROUNDING: f64 = 1e-11;

/// All the situations of a choice.
#[derive(Default)]
struct Survey<'a> {
    cells: IndexMap<Vec<Held>, Cell>,
    situations: Vec<Situation>,
    /// For each call: what plays it, and how many situations are its own.
    calls: Vec<(Trial<'a>, usize)>,
    /// The largest mean or loss.
    stake: f64,
}

#[derive(Default)]
struct Cell {
    situations: usize,
    visits: f64,
    options: IndexSet<Held>,
}

struct Situation {
    cell: usize,
    /// Under the best play, and then added up over the drafts.
    visits: f64,
    /// Each option by its place in the cell, and what it gives away. That is infinite if the game may then
    /// never end.
    losses: Box<[(u32, f32)]>,
}

/// How an option does in a cell, in the order of what counts most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Regret {
    /// The situations in which it can't be taken.
    gaps: usize,
    by_visits: f64,
    /// For a cell that no game gets to.
    total: f64,
}

/// For each cell: its option, and how that does.
type Draft = Vec<(usize, Regret)>;

/// One choice for all the `calls`, by these `variables`.
pub(super) fn project(
    calls: &[&Choice],
    variables: Vec<String>,
    budget: &dyn Budget,
) -> Result<Choice, Stop> {
    let mut survey = Survey::new(calls, &variables, budget)?;
    let (draft, loss) = survey.best_draft(&Meter::new(budget))?;
    let advice = |((values, cell), (option, regret)): ((&Vec<_>, &Cell), &(usize, _))| Advice {
        values: values.clone(),
        visits: cell.visits / calls.len() as f64,
        options: vec![(cell.options[*option].clone(), None)],
        is_compromise: survey.is_compromise(cell, regret),
        ..Advice::default()
    };
    let mut situations = Vec::from_iter(survey.cells.iter().zip(&draft).map(advice));
    situations.sort_by(|left, right| right.visits.total_cmp(&left.visits));
    let loss = loss.is_finite().then_some(if loss > ROUNDING * survey.stake { loss } else { 0.0 });
    let has_gaps = draft.iter().any(|(_, regret)| regret.gaps > 0);
    Ok(Choice {
        call: if let [only] = calls { only.call.clone() } else { calls[0].function.clone() },
        arguments: Vec::new(),
        variables,
        situations,
        has_more: false,
        is_truncated: calls.iter().any(|it| it.is_truncated),
        guide: None,
        simplified: Some(Simplified { loss, calls: calls.len(), has_gaps }),
        ..calls[0].clone()
    })
}

impl<'a> Survey<'a> {
    fn new(calls: &[&'a Choice], names: &[String], budget: &'a dyn Budget) -> Result<Self, Stop> {
        let mut survey = Self::default();
        for (call, guide) in calls.iter().filter_map(|it| Some((it, it.guide.as_ref()?))) {
            let before = survey.situations.len();
            let trial = guide.survey(budget, &mut |advice| {
                survey.add(names.iter().map(|it| value(call, &advice, it)).collect(), advice);
                Ok(())
            })?;
            survey.calls.push((trial, survey.situations.len() - before));
        }
        Ok(survey)
    }

    fn add(&mut self, values: Vec<Held>, Advice { visits, options, losses, .. }: Advice) {
        let figures = losses.iter().map(|it| it.1).chain(options[0].1.map(f64::abs));
        self.stake = figures.filter(|it| it.is_finite()).fold(self.stake, f64::max);
        let entry = self.cells.entry(values);
        let (index, cell) = (entry.index(), entry.or_default());
        (cell.situations, cell.visits) = (cell.situations + 1, cell.visits + visits);
        // Of options that are as good, the best play's comes first.
        cell.options.extend(options.into_iter().map(|it| it.0));
        let loss = |(option, loss)| (cell.options.insert_full(option).0 as u32, loss as f32);
        let losses = losses.into_iter().map(loss).collect();
        self.situations.push(Situation { cell: index, visits, losses });
    }

    /// With what it loses in the worst call.
    fn best_draft(&mut self, meter: &Meter) -> Result<(Draft, f64), Stop> {
        let draft = self.draft(meter)?;
        if !self.cells.values().zip(&draft).any(|(cell, it)| self.is_compromise(cell, &it.1)) {
            return Ok((draft, 0.0));
        }
        let Some(loss) = self.try_out(&draft)? else { return Ok((draft, f64::INFINITY)) };
        let mut best = (draft, loss);
        for _ in 1..MOST_DRAFTS {
            let draft = self.draft(meter)?;
            match self.try_out(&draft)? {
                None => break,
                Some(loss) if loss < best.1 => best = (draft, loss),
                Some(_) => {}
            }
        }
        Ok(best)
    }

    fn draft(&self, meter: &Meter) -> Result<Draft, Stop> {
        let untried = |cell: &Cell| {
            vec![Regret { gaps: cell.situations, by_visits: 0.0, total: 0.0 }; cell.options.len()]
        };
        let mut regrets = Vec::from_iter(self.cells.values().map(untried));
        for Situation { cell, visits, losses } in &self.situations {
            for &(option, loss) in losses.iter().filter(|it| it.1.is_finite()) {
                let Regret { gaps, by_visits, total } = &mut regrets[*cell][option as usize];
                *gaps -= 1;
                *by_visits += visits * f64::from(loss);
                *total += f64::from(loss);
            }
            meter.spend(losses.len())?;
        }
        let least = |all: Vec<Regret>| {
            all.into_iter().enumerate().reduce(|best, it| if it.1 < best.1 { it } else { best })
        };
        Ok(regrets.into_iter().filter_map(least).collect())
    }

    /// Adds the visits of games by a `draft`, and gives its loss, unless they may never end.
    fn try_out(&mut self, draft: &Draft) -> Result<Option<f64>, Stop> {
        let (mut worst, mut rest) = (0f64, &mut self.situations[..]);
        for (trial, count) in &self.calls {
            let own = rest.split_off_mut(..*count).expect("they were counted");
            let pick = |Situation { cell, losses, .. }: &Situation| {
                let is_it = |it: &(u32, f32)| it.0 as usize == draft[*cell].0 && it.1.is_finite();
                losses.iter().position(is_it).map(|it| it as u32)
            };
            let (picks, mut loss) = (Vec::from_iter(own.iter().map(pick)), 0.0);
            let Some(visits) = trial(&picks)? else { return Ok(None) };
            for ((situation, pick), visits) in own.iter_mut().zip(picks).zip(visits) {
                loss += pick.map_or(0.0, |it| visits * f64::from(situation.losses[it as usize].1));
                situation.visits += visits;
            }
            worst = worst.max(loss);
        }
        Ok(Some(worst))
    }

    fn is_compromise(&self, cell: &Cell, regret: &Regret) -> bool {
        regret.gaps > 0 || regret.total > ROUNDING * self.stake * cell.situations as f64
    }
}
