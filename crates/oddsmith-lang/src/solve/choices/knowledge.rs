//! Listing the play of a game with secrets: each choice by what its player knows.

use indexmap::IndexMap;
use oddsmith_dice::choice::{Advice, Choice, Held};
use oddsmith_solve::belief::Process;
use oddsmith_solve::{Event, Explorer, Meeting, Mix, Player, Ratio, State, response};
use smallvec::smallvec;

use super::listing::{self, Detail, Entry, Likeliest, MOST_LISTED, Node, Visit, held};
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

/// A game as one player sees it.
struct View<'a, R> {
    hidden: &'a Hidden<R>,
    player: Player,
    /// It has the states that the beliefs are of.
    explorer: &'a Explorer<R>,
    process: &'a Process<R>,
    /// That of the runs which count.
    share: f64,
}

pub(super) fn likeliest<W: Precision>(
    rules: &mut Rules<W>,
    hidden: &mut Hidden<W::Ratio>,
    share: f64,
) -> Result<Likeliest> {
    let mut likeliest = Vec::new();
    for player in Vec::from_iter(hidden.profile.strategies.iter().map(|it| it.player)) {
        hidden.respond(rules, player)?;
        let view = View::new(hidden, player, share);
        let mut statements = IndexMap::<_, Vec<_>>::new();
        for state in view.asked() {
            statements
                .entry(rules.driver.frame.routine.span(view.at(state)))
                .or_default()
                .push(state);
        }
        for states in statements.into_values() {
            let choice = (view.at(states[0]), player);
            let (heading, keys) = view.choice(rules, &states)?;
            likeliest.push((choice, heading, keys));
        }
    }
    let routine = rules.driver.frame.routine;
    likeliest.sort_by_key(|((at, player), ..)| (routine.span(*at).start, *player));
    Ok(likeliest)
}

/// Visits every belief in which any play can be asked one choice, with these `variables`.
pub(super) fn each<W: Precision>(
    rules: &mut Rules<W>,
    hidden: &Hidden<W::Ratio>,
    ((at, player), share, variables): ((Address, Player), f64, &[String]),
    detail: Detail,
    visit: Visit,
) -> Result<()> {
    let (view, routine) = (View::new(hidden, player, share), rules.driver.frame.routine);
    let mut states = view.asked().filter(|it| routine.span(view.at(*it)) == routine.span(at));
    states.try_for_each(|state| visit(view.entry(rules, state, variables, detail)?))
}

impl<'a, R: Ratio> View<'a, R> {
    fn new(hidden: &'a Hidden<R>, player: Player, share: f64) -> Self {
        let (explorer, process) = &hidden.views[&player];
        Self {
            hidden,
            player,
            explorer: explorer.as_ref().unwrap_or(&hidden.explorer),
            process,
            share,
        }
    }

    fn asked(&self) -> impl Iterator<Item = State> {
        let is_listed =
            |it: &State| self.process.solution.is_sure(*it) || self.meeting(*it).is_some();
        self.process.asked().filter(is_listed)
    }

    fn at(&self, state: State) -> Address {
        Place::of(self.explorer.state(self.process.member(state))).at
    }

    /// How the best play comes to a `state`, and its mix there, as far as it does.
    fn own_play(&self, state: State) -> (Option<&'a Meeting>, Option<&'a Mix<R>>) {
        let Hidden { profile, meetings, .. } = self.hidden;
        let Some(_) = profile.gap else {
            return (
                self.process.knowledge(state).and_then(|it| meetings.get(&(self.player, it))),
                None,
            );
        };
        let words = self.explorer.state(self.process.member(state));
        let knowledge = response::knowledge(profile, self.player, words);
        let mix = profile.strategy(self.player).and_then(|it| it.mix(knowledge));
        (meetings.get(&(self.player, knowledge)), mix)
    }

    fn meeting(&self, state: State) -> Option<&'a Meeting> {
        self.own_play(state).0
    }

    fn known<W: Precision>(
        &self,
        rules: &mut Rules<W>,
        state: State,
    ) -> Result<Vec<(String, Held)>> {
        rules.driver.machine.cx.meter.spend(64 * self.process.members(state).count())?;
        let members = self.process.members(state).map(|it| self.explorer.state(it));
        Ok(listing::shared_variables(rules, members, false))
    }

    /// The choice that some `states` all ask, with the likeliest of them.
    fn choice<W: Precision>(
        &self,
        rules: &mut Rules<W>,
        states: &[State],
    ) -> Result<(Choice, Vec<listing::Key>)> {
        let Hidden { meetings, may_recur, .. } = self.hidden;
        let mut choice = listing::heading(rules, (self.at(states[0]), self.player), *may_recur);
        for &state in states {
            if choice.variables.is_empty() {
                break;
            }
            let known = self.known(rules, state)?;
            choice.variables.retain(|name| known.iter().any(|it| it.0 == *name));
        }
        let mut met =
            Vec::from_iter(states.iter().filter_map(|it| Some((*it, self.meeting(*it)?))));
        met.sort_by(|left, right| right.1.visits.total_cmp(&left.1.visits));
        let opening = meetings.first().map(|it| it.1).filter(|it| self.is_certain(it));
        let mut keys = Vec::new();
        for &(state, meeting) in met.iter().take(MOST_LISTED) {
            let in_full = met.len() == 1 || opening.is_some_and(|it| std::ptr::eq(it, meeting));
            let detail = if in_full { Detail::All } else { Detail::Best };
            let Entry { key, advice, .. } = self.entry(rules, state, &choice.variables, detail)?;
            keys.push(key);
            choice.situations.push(advice);
        }
        Ok((Choice { has_more: met.len() > MOST_LISTED, ..choice }, keys))
    }

    fn is_certain(&self, meeting: &Meeting) -> bool {
        !self.hidden.may_recur && meeting.visits > CERTAIN * self.share
    }

    /// Where an equilibrium has nothing to say, as after its own player's mistake, it is the best response.
    fn entry<W: Precision>(
        &self,
        rules: &mut Rules<W>,
        state: State,
        variables: &[String],
        detail: Detail,
    ) -> Result<Entry> {
        let mut known = if variables.is_empty() { Vec::new() } else { self.known(rules, state)? };
        let (decision, (meeting, mix)) = (self.process.decision(state), self.own_play(state));
        let (sign, cx) = (rules.sign_of_process(self.player), &rules.driver.machine.cx);
        cx.meter.spend(64 * decision.values.len())?;
        let mean = match (meeting, decision.values[decision.pick]) {
            (Some(it), _) => Some(it.results / it.visits),
            (_, value) => value
                .filter(|_| rules.scores.at(self.at(state)).next().is_none())
                .map(|it| sign * it),
        };
        let offered =
            rules.sights.values(self.explorer.observation(self.process.member(state)).sight);
        let mut advice = listing::ranked((&decision, sign), offered, (mean, detail), cx);
        if let Some(mix) = mix {
            let share =
                |(it, chance): &(u32, R)| (held(&offered[*it as usize], cx), chance.to_f64());
            advice.mix = mix.iter().map(share).collect();
            advice.mix.sort_by(|left, right| right.1.total_cmp(&left.1));
            (advice.options, advice.losses) = (vec![(advice.mix[0].0.clone(), mean)], Vec::new());
        }
        let visits = |it| if self.is_certain(it) { 1.0 } else { it.visits / self.share };
        let (events, has_other_pasts) = self.process.past(state);
        let value = |name: &String| known.extract_if(.., |it| it.0 == *name).next().map(|it| it.1);
        let advice = Advice {
            values: variables.iter().filter_map(value).collect(),
            seen: seen(rules, &events),
            has_other_pasts,
            visits: meeting.map_or(0.0, visits),
            ..advice
        };
        Ok(Entry { key: smallvec![state], advice, nodes: smallvec![Node(state, decision.node)] })
    }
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
