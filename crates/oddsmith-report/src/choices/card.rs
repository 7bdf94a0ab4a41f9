//! The whole play of one choice, by the variables that it turns on.

use std::cmp::Reverse;
use std::convert::Infallible;

use indexmap::IndexMap;
use oddsmith_dice::choice::{Advice, Choice, Held, Simplified};
use oddsmith_dice::text::{counted, grouped};
use oddsmith_dice::{Budget, Meter, Stop};
use rustc_hash::FxHashMap;

use super::column::Column;
use super::projection::project;
use super::{past, place, variables};
use crate::cell::{decimal, places_for};

/// The most things that a player has seen for each to get a column.
const MOST_SEEN_APART: usize = 4;

/// Each of its columns has an entry for each situation.
pub(super) struct Card {
    pub(super) title: String,
    pub(super) notes: Vec<String>,
    pub(super) variables: Vec<Column>,
    pub(super) best: Column,
    /// Whether that option isn't the best in all the situations that it stands for.
    pub(super) marks: Vec<bool>,
    /// Whether its variables are in the order that they were asked for in.
    pub(super) is_arranged: bool,
}

impl Card {
    /// That of a choice in all these `calls`. It has none if its mixes turn on more than can be named.
    pub(super) fn new(calls: &[&Choice], budget: &dyn Budget) -> Result<Option<Self>, Stop> {
        let (mut card, meter) = (Self::gather(calls, budget)?, &Meter::new(budget));
        if calls[0].simplified.is_some() {
            return Ok(Some(card));
        } else if card.is_decided_without(None, meter)? {
            return card.drop_needless(meter).and(Ok(Some(card)));
        } else if calls.iter().flat_map(|it| &it.situations).any(|it| !it.mix.is_empty()) {
            return Ok(None);
        }
        // Something without a name matters too, or a tie is broken in two ways.
        let names = card.variables.into_iter().filter(|it| it.values.len() > 1).map(|it| it.name);
        let mut card = Self::gather(&[&project(calls, names.collect(), budget)?], budget)?;
        card.is_arranged = false;
        card.drop_needless(meter).and(Ok(Some(card)))
    }

    fn gather(calls: &[&Choice], budget: &dyn Budget) -> Result<Self, Stop> {
        let (mut columns, mut best) = (IndexMap::<_, Column>::new(), Column::new("best"));
        let (mut marks, mut pasts) = (Vec::new(), Vec::new());
        for call in calls {
            let place = |name: &String| {
                let entry = columns.entry(name.clone());
                (entry.index(), entry.or_insert_with(|| Column::new(name))).0
            };
            let places = Vec::from_iter(variables::names(call).map(place));
            let Ok(()) = call.each_situation::<Infallible>(budget, |advice| {
                let values = advice.values.iter().chain(call.arguments.iter().map(|it| &it.1));
                places.iter().zip(values).for_each(|(at, it)| columns[*at].set(marks.len(), it));
                best.set(marks.len(), &super::best(advice));
                pasts.extend((!advice.seen.is_empty()).then(|| (marks.len(), advice.clone())));
                marks.push(advice.is_compromise);
                Ok(())
            })?;
        }
        let seen = seen(&pasts).into_iter().filter(|it| !columns.contains_key(&it.name));
        let (seen, situations) = (Vec::from_iter(seen), marks.len());
        let is_arranged = calls[0].simplified.is_some();
        let variables = columns.into_values().chain(seen).map(|it| it.finished(situations));
        let variables =
            variables.flat_map(|it| if is_arranged { vec![it] } else { it.by_field() }).collect();
        let (title, notes, best) =
            (calls[0].statement.clone(), notes(calls), best.finished(situations));
        Ok(Self { title, notes, variables, best, marks, is_arranged })
    }

    pub(super) fn situations(&self) -> usize {
        self.marks.len()
    }

    /// Whether situations that agree on its variables, but for one, have the same option.
    fn is_decided_without(&self, ignored: Option<usize>, meter: &Meter) -> Result<bool, Stop> {
        let mut keys = vec![0; self.situations()];
        for (_, column) in self.variables.iter().enumerate().filter(|it| Some(it.0) != ignored) {
            let mut numbers = FxHashMap::default();
            for (key, entry) in keys.iter_mut().zip(&column.entries) {
                let fresh = numbers.len();
                *key = *numbers.entry((*key, *entry)).or_insert(fresh);
            }
            meter.spend(16 * self.situations())?;
        }
        let mut taken = vec![None; self.situations()];
        let mut options = keys.iter().zip(self.best.entries.iter().zip(&self.marks));
        Ok(options.all(|(key, option)| *taken[*key].get_or_insert(option) == option))
    }

    /// Of two that say the same, it keeps the one that is easier to read, and then the earlier.
    fn drop_needless(&mut self, meter: &Meter) -> Result<(), Stop> {
        self.variables.retain(|it| it.values.len() > 1);
        let names = self.variables.iter().rev().map(|it| (Reverse(it.length()), it.name.clone()));
        let mut names = Vec::from_iter(names);
        names.sort_by_key(|(length, _)| *length);
        for (_, name) in names {
            let index = self.variables.iter().position(|it| it.name == name);
            if self.is_decided_without(index, meter)? {
                self.variables.retain(|it| it.name != name);
            }
        }
        Ok(())
    }
}

/// A column for each thing that was seen, if those are few and always the same. Otherwise one for all.
fn seen(pasts: &[(usize, Advice)]) -> Vec<Column> {
    let names =
        |advice: &Advice| Option::<Vec<_>>::from_iter(advice.seen.iter().map(|it| it.0.clone()));
    let is_distinct =
        |names: &Vec<String>| (1..names.len()).all(|it| !names[..it].contains(&names[it]));
    let is_usual = |first: &Vec<_>| {
        pasts.iter().all(|(_, it)| !it.has_other_pasts && names(it).as_ref() == Some(first))
    };
    let Some((_, first)) = pasts.first() else { return Vec::new() };
    let Some(names) =
        names(first).filter(|it| it.len() <= MOST_SEEN_APART && is_distinct(it) && is_usual(it))
    else {
        let mut column = Column::new("has seen");
        pasts.iter().for_each(|(row, it)| column.set(*row, &Held::Words(past(it, usize::MAX))));
        return vec![column];
    };
    let mut columns = Vec::from_iter(names.iter().map(|name| Column::new(name)));
    for (row, advice) in pasts {
        columns.iter_mut().zip(&advice.seen).for_each(|(column, (_, it))| column.set(*row, it));
    }
    columns
}

fn notes(calls: &[&Choice]) -> Vec<String> {
    let call = match calls {
        [only] => only.call.clone(),
        _ => format!("{} calls of {}", grouped(calls.len()), calls[0].function),
    };
    let mut notes = vec![place(calls[0], &call)];
    if calls.iter().any(|it| it.is_truncated) {
        notes.push("The game has no last situation, so this has those that any play is at all likely to reach.".to_owned());
    }
    let is_marked = calls[0].situations.iter().any(|it| it.is_compromise);
    if let Some(Simplified { loss, calls, has_gaps }) = calls[0].simplified.filter(|_| is_marked) {
        let cost = match loss.map(|it| decimal(it, places_for(it, 2))) {
            None => "The game may then never end.".to_owned(),
            _ if loss == Some(0.0) => {
                "That loses nothing in a game that is played by it throughout.".to_owned()
            }
            Some(loss) if calls == 1 => format!("In all, that loses {loss} of the mean."),
            Some(loss) => format!(
                "In all, that loses {loss} of the mean in the worst of {}.",
                counted(calls as u64, "call", "calls")
            ),
        };
        notes.push(format!("* Other things matter here too, and this option loses least. {cost}"));
        notes.extend(has_gaps.then(|| {
            "Where it can't be taken, or never ends the game, the best is taken.".to_owned()
        }));
    }
    notes
}
