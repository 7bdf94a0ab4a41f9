//! Listing the play that was found: the likeliest situations of each choice, and what to do in them.
//!
//! A choice within a stage has no state of its own, and a few states may lead to the same one. They
//! then agree on what their traces left unchanged. So states are taken in groups that agree on that,
//! and a group is passed over if it is too rare to have any of the likeliest.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use oddsmith_dice::choice::Choice;
use oddsmith_solve::chain::Absorption;
use oddsmith_solve::decide::Occupancy;
use oddsmith_solve::{Decision, Player, State};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::listing::{self, MOST_LISTED, Meeting};
use super::rules::Rules;
use super::{Solved, metered, mistakes};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Address, Instruction};
use crate::solve::packing::Words;
use crate::solve::precision::Precision;
use crate::solve::situation::Place;
use crate::syntax::Chooser;

/// The likeliest situations of one choice so far.
#[derive(Default)]
struct Likeliest {
    meetings: Vec<(Words, Meeting)>,
    /// If any have been dropped, those that are no likelier than this can be.
    threshold: Option<f64>,
}

/// States that may lead to the same situations, and the addresses of the choices that they may have.
#[derive(Default)]
struct Group {
    visits: f64,
    states: Vec<Occupancy>,
    choices: FixedBitSet,
}

impl Likeliest {
    fn trim(&mut self) {
        self.meetings.sort_by(|(_, left), (_, right)| right.visits.total_cmp(&left.visits));
        self.threshold = self.meetings.get(MOST_LISTED).map(|it| it.1.visits).or(self.threshold);
        self.meetings.truncate(MOST_LISTED);
    }
}

pub(super) fn choices<W: Precision>(
    rules: &mut Rules<W>,
    solved: &Solved<W::Ratio>,
    absorption: &Absorption<W::Ratio>,
) -> Result<Vec<Choice>> {
    let share = listing::share(&solved.explorer, absorption);
    let players = Vec::from_iter(rules.driver.seats.choosers.iter().map(|(player, _)| *player));
    let mut lists = BTreeMap::<(Address, Player), Likeliest>::new();
    for Group { visits, states, choices } in groups(rules, solved)? {
        let is_too_rare = |at: usize, player: Player| {
            let list = lists.get(&(at as Address, player));
            list.and_then(|it| it.threshold).is_some_and(|it| visits / share <= it)
        };
        let is_passed = |at: usize| match rules.driver.frame.routine.choice(at as Address).chooser {
            Chooser::Side(side) => is_too_rare(at, side),
            Chooser::Seat(_) => players.iter().all(|player| is_too_rare(at, *player)),
        };
        if choices.ones().all(is_passed) {
            continue;
        }
        let mut meetings = IndexMap::<Words, Meeting, FxBuildHasher>::default();
        for occupancy @ Occupancy { state, visits, .. } in states {
            for (situation, decision) in decisions(rules, solved, state)? {
                let value = decision.values[decision.pick].unwrap_or_default();
                let (chance, gained) = (decision.chance / share, occupancy.gained(decision.player));
                let meeting = meetings.entry(situation).or_insert(Meeting {
                    decision,
                    visits: 0.0,
                    results: 0.0,
                });
                meeting.visits += visits * chance;
                meeting.results += (gained + visits * value) * chance;
            }
        }
        for meeting in meetings {
            let list =
                lists.entry((Place::of(&meeting.0).at, meeting.1.decision.player)).or_default();
            list.meetings.push(meeting);
            if list.meetings.len() >= 2 * MOST_LISTED {
                list.trim();
            }
        }
    }

    let (opening, mut choices) = (opening(rules, solved)?, Vec::new());
    for (choice @ (_, player), mut list) in lists {
        list.trim();
        let is_only = list.meetings.len() == 1;
        let mut choice = listing::heading(rules, choice, solved.solution.may_recur());
        for (situation, mut meeting) in list.meetings {
            let opens = opening.as_ref() == Some(&situation);
            if opens {
                // Later visits have scored more, which whoever starts a game hasn't.
                meeting.results = meeting.visits * solved.solution.value_for(player);
            }
            choice.situations.push(listing::advice(rules, &situation, &meeting, is_only || opens)?);
        }
        choices.push(Choice { has_more: list.threshold.is_some(), ..choice });
    }
    Ok(choices)
}

/// Those that the play comes to between a `state` and the next, each with its situation.
pub(super) fn decisions<W: Precision>(
    Rules { driver, scores, tracer, .. }: &mut Rules<W>,
    Solved { explorer, solution }: &Solved<W::Ratio>,
    state: State,
) -> Result<Vec<(Words, Decision)>> {
    let (decisions, words) = (solution.decisions(explorer, state), explorer.state(state));
    driver.machine.cx.meter.spend(64 * decisions.len())?;
    let situations = if explorer.has_stage(state) && !decisions.is_empty() {
        tracer.situations(driver, (words, scores), decisions.iter().map(|it| it.node))?
    } else {
        vec![words.into()]
    };
    Ok(situations.into_iter().zip(decisions).collect())
}

/// Says so if it matters to one player which of another's best options is taken.
pub(super) fn note_tie<W: Precision>(
    rules: &mut Rules<W>,
    solved: &Solved<W::Ratio>,
) -> Result<()> {
    let Some(state) = solved.solution.swaying_tie(&solved.explorer) else { return Ok(()) };
    for (situation, Decision { player, swayed, .. }) in decisions(rules, solved, state)? {
        let [Some(own), Some(other)] =
            [Some(player), swayed].map(|it| rules.driver.seats.name(it?))
        else {
            continue;
        };
        let note = Diagnostic::note(format!(
            r#"some options here are as good as each other for "{own}", but not for "{other}""#
        ));
        let span = rules.driver.frame.routine.span(Place::of(&situation).at);
        rules.driver.machine.cx.diagnostics.remark(span, "tie", || {
            note.with_help(
                "the first of them is taken; list them in another order to see what that changes",
            )
        });
    }
    Ok(())
}

/// The situation of the choice that a game starts with, if it does.
fn opening<W: Precision>(rules: &mut Rules<W>, solved: &Solved<W::Ratio>) -> Result<Option<Words>> {
    let mut state = 0;
    while let [next, others @ ..] = solved.explorer.successors(state) {
        let first = decisions(rules, solved, state)?.into_iter().rfind(|it| it.1.values.len() > 1);
        if first.is_some() || !others.is_empty() {
            return Ok(first.filter(|(_, it)| it.chance == 1.0).map(|(situation, _)| situation));
        }
        state = *next;
    }
    Ok(None)
}

/// The states that the play reaches and that may have a choice, the likeliest group first.
fn groups<W: Precision>(
    rules: &mut Rules<W>,
    Solved { explorer, solution }: &Solved<W::Ratio>,
) -> Result<Vec<Group>> {
    let occupancy = metered(rules, |_, meter| Ok(solution.occupancy(explorer, meter)?));
    let occupancy = occupancy.map_err(|error| mistakes::blame(rules, explorer, error))?;
    let routine = rules.driver.frame.routine;
    let (mut choices, mut lasting) =
        (FxHashMap::<Address, FixedBitSet>::default(), None::<FixedBitSet>);
    for (start, within, hidden) in rules.tracer.choices() {
        choices.entry(start).or_default().union_with(within);
        lasting.get_or_insert(hidden.clone()).intersect_with(&hidden);
    }
    for (at, _) in (0..).zip(&routine.code).filter(|(_, it)| matches!(it, Instruction::Choose(_))) {
        choices.entry(at).or_default().grow_and_insert(at as usize);
        lasting.iter_mut().for_each(|lasting| lasting.intersect_with(routine.liveness().live(at)));
    }

    let mut groups = IndexMap::<Words, Group, FxBuildHasher>::default();
    for it in occupancy {
        let state = explorer.state(it.state);
        let Some(choices) = choices.get(&Place::of(state).at) else { continue };
        let words = rules.driver.registers(Place::of(state).at).iter().zip(&state[1..]);
        let key = match &lasting {
            Some(lasting) => {
                words.filter(|it| lasting.contains(*it.0 as usize)).map(|it| *it.1).collect()
            }
            None => state.into(),
        };
        let group = groups.entry(key).or_default();
        group.visits += it.visits;
        group.states.push(it);
        group.choices.union_with(choices);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by(|left, right| right.visits.total_cmp(&left.visits));
    Ok(groups)
}
