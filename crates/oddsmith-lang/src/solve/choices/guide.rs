//! Listing the play that was found: its likeliest situations at once, and the others when they are wanted.

use std::fmt;
use std::sync::Arc;

use oddsmith_dice::choice::{self, Advice, Choice, TakeAdvice};
use oddsmith_dice::play::Standing;
use oddsmith_dice::{Budget, Stop};
use oddsmith_solve::{Player, State};

use super::best_play::{BestPlay, Found};
use super::listing::{self, Key, Node, Visit};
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
        Found::Open(solved, _) => {
            let size = solved.explorer.explored() as u64 + solved.explorer.nodes_within_stages();
            (advice::likeliest(rules, solved, share)?, size)
        }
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
    fn visit(
        &self,
        (rules, found): (&mut Rules<W>, &mut Found<W::Ratio>),
        losses: bool,
        visit: Visit,
    ) -> Result<()> {
        let Self { choice, share, ref variables, .. } = *self;
        match found {
            Found::Open(solved, _) => advice::each(rules, solved, (choice, share), losses, visit),
            Found::Hidden(it) => {
                knowledge::each(rules, it, (choice, share, variables), losses, visit)
            }
        }
    }
}

impl<W: Precision> choice::Guide for Guide<W> {
    fn size(&self) -> u64 {
        self.size
    }

    fn each(&self, losses: bool, budget: &dyn Budget, take: TakeAdvice) -> Result<(), Stop> {
        let visit: Visit = &mut |listing::Entry { key, advice, .. }| {
            Ok(take(advice, self.listed.binary_search(&key).is_ok())?)
        };
        self.play
            .consult(budget, |rules, found| self.visit((rules, found), losses, visit))
            .map_err(stop)
    }

    fn loss(
        &self,
        pick: &dyn Fn(&Advice) -> usize,
        budget: &dyn Budget,
    ) -> Result<Option<f64>, Stop> {
        let loss = self.play.consult(budget, |rules, found| {
            let (player, mut changes) = (self.choice.1, Vec::<(State, usize, usize)>::new());
            self.visit(
                (rules, found),
                true,
                &mut |listing::Entry { advice, order, nodes, .. }| {
                    let change =
                        |option| nodes.iter().map(move |&Node(state, at)| (state, at, option));
                    changes.extend(
                        Some(pick(&advice))
                            .filter(|it| *it > 0)
                            .into_iter()
                            .flat_map(|it| change(order[it])),
                    );
                    Ok(())
                },
            )?;
            changes.sort_unstable();
            let (explorer, solution) = match found {
                Found::Open(solved, _) => (&solved.explorer, &mut solved.solution),
                Found::Hidden(hidden) => {
                    let (_, process) = hidden.views.get_mut(&player).expect("it has been listed");
                    (&process.explorer, &mut process.solution)
                }
            };
            let loss =
                metered(rules, |_, it| Ok(solution.loss(explorer, (player, &changes), it)?));
            loss.map_err(|error| mistakes::blame(rules, found.explorer(), error))
        });
        Ok(loss.map_err(stop)?.map(|loss| loss / self.share))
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
