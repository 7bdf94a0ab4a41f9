//! Listing the play of a game with secrets: each choice by what its player knows.

use indexmap::IndexMap;
use oddsmith_dice::choice::{Advice, Choice, Held};
use oddsmith_solve::{Event, Knowledge, Meeting, Mix, Player, Ratio, Runs};

use super::listing::{self, MOST_LISTED, held};
use super::rules::Rules;
use super::secrets::Hidden;
use super::sights;
use crate::diagnostic::Result;
use crate::ir::{Address, Instruction};
use crate::ops::Kind;
use crate::solve::precision::Precision;
use crate::solve::situation::Place;

/// A choice that is come to with a chance this close to 1 is sure to come.
const CERTAIN: f64 = 1.0 - 1e-13;

pub(super) fn choices<W: Precision>(
    rules: &mut Rules<W>,
    hidden: &mut Hidden<W::Ratio>,
    runs: &Runs<W::Ratio>,
) -> Result<Vec<Choice>> {
    let meetings = hidden
        .finish(rules, |it, _, meter| Ok(runs.meetings(&it.profile, &it.explorer, meter)?))?;
    let share = listing::share(&hidden.explorer, &runs.absorption);
    let is_certain = |it: &Meeting| !runs.may_recur() && it.visits > CERTAIN * share;
    let opening = meetings.first().filter(|(_, meeting)| is_certain(meeting));
    let mut lists = IndexMap::<_, (Address, Vec<_>)>::new();
    for (&(player, knowledge), meeting) in &meetings {
        let at = Place::of(hidden.explorer.state(mix(hidden, player, knowledge).states[0])).at;
        let span = rules.driver.frame.routine.span(at);
        lists.entry((span.start, player)).or_insert((at, Vec::new())).1.push((knowledge, *meeting));
    }
    lists.sort_keys();

    let pasts = hidden.profile.strategies.iter().map(|it| (it.player, it.pasts()));
    let (pasts, mut choices) = (IndexMap::<_, _>::from_iter(pasts), Vec::new());
    for ((_, player), (at, mut list)) in lists {
        list.sort_by(|left, right| right.1.visits.total_cmp(&left.1.visits));
        let (mut situations, mut variables) = (Vec::new(), Vec::new());
        for &(knowledge, meeting) in list.iter().take(MOST_LISTED) {
            let in_full = list.len() == 1 || opening.is_some_and(|it| *it.0 == (player, knowledge));
            let advice = advice(rules, hidden, (player, knowledge), meeting, in_full);
            let visits = if is_certain(&meeting) { 1.0 } else { meeting.visits / share };
            let (events, has_other_pasts) = pasts[&player].of(knowledge);
            situations.push(Advice {
                seen: seen(rules, &events),
                has_other_pasts,
                visits,
                ..advice
            });
            variables.push(known(rules, hidden, mix(hidden, player, knowledge))?);
        }
        let is_known = |name: &&String| variables.iter().all(|known| known.contains_key(*name));
        let names = Vec::from_iter(variables[0].keys().filter(is_known).cloned());
        for (advice, known) in situations.iter_mut().zip(&variables) {
            advice.values = names.iter().map(|name| known[name].clone()).collect();
        }
        let (heading, has_more) =
            (listing::heading(rules, (at, player), runs.may_recur()), list.len() > MOST_LISTED);
        choices.push(Choice { variables: names, situations, has_more, ..heading });
    }
    Ok(choices)
}

fn mix<R: Ratio>(hidden: &Hidden<R>, player: Player, knowledge: Knowledge) -> &Mix<R> {
    let strategy = hidden.profile.strategy(player).expect("they have chosen");
    strategy.mix(knowledge).expect("it has been followed")
}

/// What a `player` does with some `knowledge`, with nothing yet of what that is.
fn advice<W: Precision>(
    rules: &Rules<W>,
    hidden: &Hidden<W::Ratio>,
    (player, knowledge): (Player, Knowledge),
    Meeting { visits, results }: Meeting,
    in_full: bool,
) -> Advice {
    let (mix, mean) = (mix(hidden, player, knowledge), results / visits);
    let offered = rules.sights.values(hidden.explorer.observation(mix.states[0]).sight);
    let option = |index: usize| held(&offered[index], &rules.driver.machine.cx);
    if hidden.profile.gap.is_some() {
        let mut mix = Vec::from_iter(
            mix.options.iter().map(|(it, chance)| (option(*it as usize), chance.to_f64())),
        );
        mix.sort_by(|left, right| right.1.total_cmp(&left.1));
        return Advice { options: vec![(mix[0].0.clone(), Some(mean))], mix, ..Advice::default() };
    }
    let is_negated = player != Player::MAX && rules.driver.frame.routine.has_players;
    let values =
        Vec::from_iter(mix.values.iter().map(|it| it.map(|it| if is_negated { -it } else { it })));
    let ranked =
        listing::ranked(rules, (player, mix.options[0].0 as usize), &values, mean, in_full);
    Advice { options: ranked.map(|(it, mean)| (option(it), mean)).collect(), ..Advice::default() }
}

/// The variables that have the same value in each state that a decision may be in.
fn known<W: Precision>(
    rules: &mut Rules<W>,
    hidden: &Hidden<W::Ratio>,
    Mix { states, .. }: &Mix<W::Ratio>,
) -> Result<IndexMap<String, Held>> {
    let mut known = listing::variables(rules, hidden.explorer.state(states[0]));
    for state in &states[1..] {
        let others = listing::variables(rules, hidden.explorer.state(*state));
        known.retain(|name, value| others.get(name) == Some(value));
        rules.driver.machine.cx.meter.spend(64 * others.len())?;
        if known.is_empty() {
            break;
        }
    }
    Ok(known)
}

/// What a player has seen in some `events`, and what they have taken in secret.
fn seen<W: Precision>(
    Rules { driver, sights, .. }: &Rules<W>,
    events: &[Event],
) -> Vec<(Option<String>, Held)> {
    let (frame, routine) = (&*driver.frame, driver.frame.routine);
    let entry = |(index, event): (usize, &Event)| {
        let Event::Saw(sight) = *event else { return None };
        let (at, values) = (sights.address(sight), sights.values(sight));
        let value = match (&routine.code[at as usize], events.get(index + 1)) {
            (Instruction::Choose(_), Some(Event::Took(option))) => {
                routine.provenance[at as usize].in_secret.then_some(&values[*option as usize])?
            }
            // The call has the arguments that are the same in every run.
            (Instruction::Show { value, .. }, _) if routine.span(at) == routine.name => {
                (frame.call.inputs[*value as usize].kind() == Some(Kind::Dice))
                    .then_some(&values[0])?
            }
            (Instruction::Show { .. }, _) => &values[0],
            _ => return None,
        };
        let (name, held) = (sights::name(frame, at), held(value, &driver.machine.cx));
        Some(((name != format!("{held:#}")).then_some(name), held))
    };
    events.iter().enumerate().filter_map(entry).collect()
}
