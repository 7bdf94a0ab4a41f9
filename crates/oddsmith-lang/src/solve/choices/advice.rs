//! Listing the play of a game without secrets: the situations of each choice, and what to do in them.
//!
//! A choice within a stage has no state of its own, and a few states may lead to the same one. They
//! then agree on what their traces left unchanged. So states are taken in groups that agree on that,
//! and only one group's situations are held at a time.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use oddsmith_dice::choice::{Advice, Choice};
use oddsmith_solve::decide::Occupancy;
use oddsmith_solve::{Decision, Player, State};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::listing::{self, Detail, Entry, Likeliest, MOST_LISTED, Node, Visit};
use super::rules::Rules;
use super::{Solved, metered, mistakes};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Address, Instruction};
use crate::solve::packing::Words;
use crate::solve::precision::Precision;
use crate::solve::situation::Place;

/// In a game with more situations than this, finding the usual number would take far longer than solving it.
const VAST: u64 = 30_000_000;

/// Whose situations are wanted: those that the best play comes to, or any play.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Best,
    Any,
}

/// One situation of a choice.
struct Meeting {
    decision: Decision,
    nodes: SmallVec<[Node; 1]>,
    visits: f64,
    /// The mean result of the runs that get there, times `visits`.
    results: f64,
}

/// The likeliest situations of one choice so far.
#[derive(Default)]
struct Shortlist {
    meetings: Vec<(Words, Meeting)>,
    /// If any have been dropped, those that are no likelier than this can be.
    threshold: Option<f64>,
}

/// States that may lead to the same situations, and the addresses of the choices that they may have.
#[derive(Default)]
struct Group {
    visits: f64,
    states: Vec<(State, Option<Occupancy>)>,
    choices: FixedBitSet,
}

impl Shortlist {
    fn trim(&mut self, most: usize) {
        self.meetings.sort_by(|(_, left), (_, right)| right.visits.total_cmp(&left.visits));
        self.threshold = self.meetings.get(most).map(|it| it.1.visits).or(self.threshold);
        self.meetings.truncate(most);
    }
}

/// A group is passed over if it is too rare to have any. `share` is that of the runs which count.
pub(super) fn likeliest<W: Precision>(
    rules: &mut Rules<W>,
    solved: &Solved<W::Ratio>,
    share: f64,
) -> Result<Likeliest> {
    let most = if solved.size() > VAST { MOST_LISTED / 10 } else { MOST_LISTED };
    let all = rules.driver.seats.choices.iter().map(|it| (*it, Shortlist::default()));
    let mut lists = BTreeMap::from_iter(all);
    for group in groups(rules, solved, Reach::Best)? {
        let is_passed = |((at, _), list): (&(Address, _), &Shortlist)| {
            !group.choices.contains(*at as usize)
                || list.threshold.is_some_and(|it| group.visits / share <= it)
        };
        if lists.iter().all(is_passed) {
            continue;
        }
        for meeting in meetings(rules, solved, (&group, Reach::Best), share)? {
            let choice = (Place::of(&meeting.0).at, meeting.1.decision.player);
            let list = lists.entry(choice).or_default();
            list.meetings.push(meeting);
            if list.meetings.len() >= 2 * most {
                list.trim(most);
            }
        }
    }

    let (opening, mut likeliest) = (opening(rules, solved)?, Vec::new());
    for (choice @ (_, player), mut list) in lists {
        list.trim(most);
        let (is_only, mut keys, mut situations) =
            (list.meetings.len() == 1, Vec::new(), Vec::new());
        for (situation, mut meeting) in list.meetings {
            let opens = opening.as_ref() == Some(&situation);
            if opens {
                // Later visits have scored more, which whoever starts a game hasn't.
                meeting.results = meeting.visits * solved.solution.value_for(player);
            }
            let detail = if is_only || opens { Detail::All } else { Detail::Best };
            let Entry { key, advice, .. } = entry(rules, solved, (situation, meeting), detail)?;
            keys.push(key);
            situations.push(advice);
        }
        let heading = listing::heading(rules, choice, solved.solution.may_recur());
        let has_more = list.threshold.is_some();
        likeliest.push((choice, Choice { situations, has_more, ..heading }, keys));
    }
    Ok(likeliest)
}

/// Visits every situation of one `choice` that any play can reach, and from which the game can end.
pub(super) fn each<W: Precision>(
    rules: &mut Rules<W>,
    solved: &Solved<W::Ratio>,
    (choice @ (at, _), share): ((Address, Player), f64),
    detail: Detail,
    visit: Visit,
) -> Result<()> {
    let groups = groups(rules, solved, Reach::Any)?;
    for (done, group) in groups.iter().enumerate().filter(|it| it.1.choices.contains(at as usize)) {
        rules.driver.machine.cx.meter.budget().progress(done as u64, groups.len() as u64);
        for meeting in meetings(rules, solved, (group, Reach::Any), share)? {
            let Decision { player, pick, values, .. } = &meeting.1.decision;
            if (Place::of(&meeting.0).at, *player) == choice && values[*pick].is_some() {
                visit(entry(rules, solved, meeting, detail)?)?;
            }
        }
    }
    Ok(())
}

fn meetings<W: Precision>(
    rules: &mut Rules<W>,
    solved: &Solved<W::Ratio>,
    (group, reach): (&Group, Reach),
    share: f64,
) -> Result<IndexMap<Words, Meeting, FxBuildHasher>> {
    let mut meetings = IndexMap::<Words, Meeting, _>::default();
    for (state, occupancy) in &group.states {
        for (situation, decision) in decisions(rules, solved, *state, reach)? {
            let Decision { node, chance, player, .. } = decision;
            let value = decision.values[decision.pick].unwrap_or_default();
            let new = Meeting { decision, nodes: SmallVec::new(), visits: 0.0, results: 0.0 };
            let meeting = meetings.entry(situation).or_insert(new);
            meeting.nodes.push(Node(*state, node));
            if let Some((occupancy, chance)) = occupancy.as_ref().zip(chance) {
                meeting.visits += occupancy.visits * (chance / share);
                meeting.results +=
                    (occupancy.gained(player) + occupancy.visits * value) * (chance / share);
            }
        }
    }
    Ok(meetings)
}

fn entry<W: Precision>(
    rules: &mut Rules<W>,
    solved: &Solved<W::Ratio>,
    (key, Meeting { decision, nodes, visits, results }): (Words, Meeting),
    detail: Detail,
) -> Result<Entry> {
    let (values, at) = (listing::values(rules, &key), Place::of(&key).at);
    let offered = rules.driver.machine.options(rules.driver.frame, at)?;
    let mean = match decision.values[decision.pick] {
        _ if visits > 0.0 => Some(results / visits),
        Some(value) if rules.scores.at(at).next().is_none() => {
            Some(value + solved.solution.offset(decision.player, &[]))
        }
        _ => None,
    };
    let advice =
        listing::ranked((&decision, 1.0), &offered, (mean, detail), &rules.driver.machine.cx);
    Ok(Entry { key, advice: Advice { values, visits, ..advice }, nodes })
}

/// Those between a `state` and the next, each with its situation.
pub(super) fn decisions<W: Precision>(
    Rules { driver, scores, tracer, .. }: &mut Rules<W>,
    Solved { explorer, solution }: &Solved<W::Ratio>,
    state: State,
    reach: Reach,
) -> Result<Vec<(Words, Decision)>> {
    let (mut decisions, words) = (solution.decisions(explorer, state), explorer.state(state));
    decisions.retain(|it| reach == Reach::Any || it.chance.is_some());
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
    for (situation, Decision { player, swayed, .. }) in
        decisions(rules, solved, state, Reach::Best)?
    {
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
        let first = decisions(rules, solved, state, Reach::Best)?
            .into_iter()
            .rfind(|it| it.1.values.len() > 1);
        if first.is_some() || !others.is_empty() {
            return Ok(first
                .filter(|(_, it)| it.chance == Some(1.0))
                .map(|(situation, _)| situation));
        }
        state = *next;
    }
    Ok(None)
}

/// The states that may have a choice, the likeliest group first.
fn groups<W: Precision>(
    rules: &mut Rules<W>,
    Solved { explorer, solution }: &Solved<W::Ratio>,
    reach: Reach,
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
    let reached = FixedBitSet::from_iter(occupancy.iter().map(|it| it.state as usize));
    let others =
        (0..if reach == Reach::Any { explorer.explored() as State } else { 0 }).filter(|it| {
            !reached.contains(*it as usize)
                && !explorer.successors(*it).is_empty()
                && solution.is_sure(*it)
        });
    let reached = occupancy.into_iter().map(|it| (it.state, Some(it)));
    for it in reached.chain(others.map(|state| (state, None))) {
        let state = explorer.state(it.0);
        let Some(choices) = choices.get(&Place::of(state).at) else { continue };
        let words = rules.driver.registers(Place::of(state).at).iter().zip(&state[1..]);
        let key = match &lasting {
            Some(lasting) => {
                words.filter(|it| lasting.contains(*it.0 as usize)).map(|it| *it.1).collect()
            }
            None => state.into(),
        };
        let group = groups.entry(key).or_default();
        group.visits += it.1.as_ref().map_or(0.0, |it| it.visits);
        group.states.push(it);
        group.choices.union_with(choices);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by(|left, right| right.visits.total_cmp(&left.visits));
    Ok(groups)
}
