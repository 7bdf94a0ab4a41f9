//! Listing the play that was found: its likeliest situations at once, and the others when they are wanted.

use std::fmt;
use std::sync::Arc;

use oddsmith_dice::choice::{self, Choice, TakeAdvice, Trial};
use oddsmith_dice::play::Standing;
use oddsmith_dice::{Budget, Stop};
use oddsmith_solve::{Player, State};

use super::best_play::{BestPlay, Found};
use super::listing::{self, Detail, Entry, Key, Node, Visit};
use super::rules::Rules;
use super::{Played, advice, knowledge, metered, mistakes};
use crate::diagnostic::{Diagnostic, Listing, Result, Severity};
use crate::ir::Address;
use crate::solve::precision::Precision;

/// That of one player's choice.
struct Guide<W: Precision> {
    play: Arc<BestPlay<W>>,
    choice: (Address, Player),
    /// That of the runs which `given` passes.
    share: f64,
    size: u64,
    variables: Vec<String>,
    /// The likeliest situations.
    listed: Vec<Key>,
}

/// Keeps what has been `found`, and lists it as it was `played`.
pub(super) fn list<W: Precision>(
    rules: &mut Rules<W>,
    mut found: Found<W::Ratio>,
    (played, standing): (&Played<W::Ratio>, &Standing),
) -> Result<(Arc<BestPlay<W>>, Listing)> {
    let share = listing::share(found.explorer(), &played.absorption);
    let (likeliest, size) = match &mut found {
        Found::Open(solved, _) => (advice::likeliest(rules, solved, share)?, solved.size()),
        Found::Hidden(hidden) => (knowledge::likeliest(rules, hidden, share)?, hidden.size()),
    };
    let (call, memory) = (rules.driver.frame.call.fingerprint(), found.explorer().size());
    let play = Arc::new(BestPlay::new(rules, found, standing.clone()));
    let guided = |(choice, heading, mut listed): (_, Choice, Vec<Key>)| {
        listed.sort_unstable();
        let (play, variables) = (play.clone(), heading.variables.clone());
        let guide = Guide { play, choice, share, size, variables, listed };
        Choice { guide: Some(Arc::new(guide)), is_truncated: played.is_truncated, ..heading }
    };
    let choices = likeliest.into_iter().map(guided).collect();
    Ok((play, Listing { call, memory, choices }))
}

impl<W: Precision> Guide<W> {
    fn visit(&self, budget: &dyn Budget, detail: Detail, visit: Visit) -> Result<(), Stop> {
        let Self { choice, share, ref variables, .. } = *self;
        let visited = self.play.consult(budget, |rules, found| match found {
            Found::Open(solved, _) => advice::each(rules, solved, (choice, share), detail, visit),
            Found::Hidden(hidden) => {
                knowledge::each(rules, hidden, (choice, share, variables), detail, visit)
            }
        });
        visited.map_err(stop)
    }

    fn visits_with(
        &self,
        changes: &[(State, usize, Option<u32>)],
        budget: &dyn Budget,
    ) -> Result<Option<Vec<f64>>, Stop> {
        let visits = self.play.consult(budget, |rules, found| {
            let (explorer, solution) = match found {
                Found::Open(solved, _) => (&solved.explorer, &mut solved.solution),
                Found::Hidden(hidden) => {
                    let (_, process) = hidden.views.get_mut(&self.choice.1).expect("it is listed");
                    (&process.explorer, &mut process.solution)
                }
            };
            let visits = metered(rules, |_, it| Ok(solution.visits_with(explorer, changes, it)?));
            visits.map_err(|error| mistakes::blame(rules, found.explorer(), error))
        });
        visits.map_err(stop)
    }
}

impl<W: Precision> choice::Guide for Guide<W> {
    fn size(&self) -> u64 {
        self.size
    }

    fn others(&self, budget: &dyn Budget, take: TakeAdvice) -> Result<(), Stop> {
        self.visit(budget, Detail::Best, &mut |Entry { key, advice, .. }| {
            Ok(if self.listed.binary_search(&key).is_ok() { Ok(()) } else { take(advice) }?)
        })
    }

    fn survey<'a>(&'a self, budget: &'a dyn Budget, take: TakeAdvice) -> Result<Trial<'a>, Stop> {
        let (mut decisions, mut count) = (Vec::new(), 0);
        self.visit(budget, Detail::Losses, &mut |Entry { advice, nodes, .. }| {
            decisions.extend(nodes.into_iter().map(|node| (node, count)));
            count += 1;
            Ok(take(advice)?)
        })?;
        decisions.sort_unstable();
        Ok(Box::new(move |picks| {
            let changes = decisions.iter().map(|&(Node(state, at), it)| (state, at, picks[it]));
            let Some(each) = self.visits_with(&Vec::from_iter(changes), budget)? else {
                return Ok(None);
            };
            let mut visits = vec![0.0; count];
            decisions.iter().zip(each).for_each(|((_, it), more)| visits[*it] += more / self.share);
            Ok(Some(visits))
        }))
    }
}

impl<W: Precision> fmt::Debug for Guide<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.choice.fmt(formatter)
    }
}

/// Every run has been made before, so all that can go wrong is that something grows too large.
fn stop(fault: Diagnostic) -> Stop {
    if let Severity::Stopped(stop) = fault.severity() { stop } else { Stop::Memory }
}
