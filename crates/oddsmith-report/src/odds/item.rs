//! One output, or one of its fields, as the views take it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;
use std::{iter, mem};

use oddsmith_dice::origin::{Binding, Origin};
use oddsmith_dice::play::Play;
use oddsmith_dice::{Chances, Event, Meter, Odds, Outcome, Stop, Summary, Weight, Weights};

use super::Style;
use crate::Cell;
use crate::ends::Ends;

#[derive(Clone)]
pub(super) struct Item<'a> {
    /// The output's label, and which part of that output this is, such as `: hits`.
    pub(super) name: &'a str,
    pub(super) part: String,
    /// As they are listed.
    pub(super) odds: Cow<'a, Odds>,
    /// The same as they were found, if they have been folded or padded since. Both have one legend.
    pub(super) whole: Option<Cow<'a, Odds>>,
    pub(super) fields: Vec<Self>,
    pub(super) origin: Option<&'a Origin>,
    /// Unless it is a field that only rides along, and that no player plays for.
    pub(super) is_played_for: bool,
    pub(super) cut: Option<f64>,
    /// What an estimate is compared with. It lists the same values.
    pub(super) exact: Option<Box<Self>>,
    pub(super) style: &'a Style,
}

impl Deref for Item<'_> {
    type Target = Odds;

    fn deref(&self) -> &Odds {
        &self.odds
    }
}

impl<'a> From<&'a Odds> for Item<'a> {
    fn from(odds: &'a Odds) -> Self {
        Self {
            name: &odds.label,
            part: String::new(),
            odds: Cow::Borrowed(odds),
            whole: None,
            fields: odds.fields.iter().map(Self::from).collect(),
            origin: odds.origin.as_deref(),
            is_played_for: true,
            cut: odds.cut,
            exact: None,
            style: Style::PLAIN,
        }
    }
}

impl<'a> Item<'a> {
    /// Takes on a `style`, and folds what lies outside its range.
    pub(super) fn restyle(&mut self, style: &'a Style) {
        self.style = style;
        if let (Some(range), true) = (style.range, self.is_numbers()) {
            let [low, high] = match self.legend.as_deref() {
                None => range,
                Some(own) => {
                    let legend = legend(own.iter().cloned().chain(range.map(Outcome::Number)));
                    self.recount(&legend);
                    range.map(|end| legend.partition_point(|it| *it < Outcome::Number(end)) as i64)
                }
            };
            self.relist(self.map(|value| value.clamp(low, high)));
        }
        self.fields.iter_mut().chain(self.exact.as_deref_mut()).for_each(|it| it.restyle(style));
    }

    /// Lists other `odds` in place of its own, whose figures it keeps.
    pub(super) fn relist(&mut self, mut odds: Odds) {
        odds.legend = self.legend.clone();
        let before = mem::replace(&mut self.odds, Cow::Owned(odds));
        self.whole.get_or_insert(before);
    }

    /// Counts by another `legend`, which has all its outcomes.
    pub(super) fn recount(&mut self, legend: &Arc<[Outcome]>) {
        self.change(|odds| odds.by_legend(legend));
    }

    /// Changes the odds that it lists, and those that were found, in the same way.
    pub(super) fn change(&mut self, change: impl Fn(&Odds) -> Odds) {
        iter::once(&mut self.odds)
            .chain(&mut self.whole)
            .for_each(|it| *it = Cow::Owned(change(it)));
    }

    pub(super) fn whole(&self) -> &Odds {
        self.whole.as_ref().unwrap_or(&self.odds)
    }

    /// What scripts know it by.
    pub(super) fn label(&self) -> String {
        [self.name, &self.part].concat()
    }

    /// What people know it by.
    pub(super) fn caption(&self) -> String {
        self.origin.map_or_else(|| self.label(), |it| it.caption(self.name) + &self.part)
    }

    pub(super) fn variables(&self) -> &'a [Binding] {
        self.origin.map_or(&[], |origin| &origin.variables)
    }

    /// The play that it rests on.
    pub(super) fn play(&self) -> Option<&'a Play> {
        self.origin?.play.as_ref()
    }

    /// Whether it is the very thing that was played for.
    pub(super) fn is_at_stake(&self) -> bool {
        self.is_played_for && self.play().is_some_and(|play| play.is_result)
    }

    /// How far that play may be from an equilibrium.
    pub(super) fn gap(&self) -> Option<f64> {
        self.play()?.standing.gap
    }

    /// Its figures, which only numbers have.
    pub(super) fn summary(&self) -> Option<Summary> {
        self.whole().summary()
    }

    /// A cumulative chance takes in what lies beyond a value as it is, so it needs no folding.
    pub(super) fn chances(&self, event: Event) -> Chances<'_> {
        if event == Event::Exactly { &self.odds } else { self.whole() }.chances(event)
    }

    /// The values whose chance of this `event` includes that of others, which were folded into them.
    pub(super) fn ends(&self, event: Event) -> Ends {
        let odds = self.exact.as_deref().unwrap_or(self).whole();
        match (self.style.range, odds.values.first(), odds.values.last()) {
            (Some([low, high]), Some(&min), Some(&max))
                if self.is_numbers() && event == Event::Exactly =>
            {
                let low = (odds.outcome(min) < Outcome::Number(low)).then_some(low);
                Ends { low, high: (odds.outcome(max) > Outcome::Number(high)).then_some(high) }
            }
            _ => Ends::default(),
        }
    }

    /// Counts the work of showing one of its chances, which for a fraction may be to reduce a long one.
    pub(super) fn spend(&self, meter: &Meter) -> Result<(), Stop> {
        let weights = &self.exact.as_deref().unwrap_or(self).weights;
        meter.spend(if let Weights::Exact(_) = weights { 1 << 14 } else { 1 << 6 })
    }

    /// The memory that its weights take, and so each running total of them.
    pub(super) fn bytes(&self) -> u64 {
        let words = match &self.whole().weights {
            Weights::Exact(ways) => ways.iter().map(Weight::words).max().unwrap_or(0) + 2,
            Weights::Rounded(_) | Weights::Sampled(_) => 1,
        };
        8 * words as u64 * self.whole().values.len() as u64
            + self.exact.as_deref().map_or(0, Self::bytes)
    }

    pub(super) fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.values.iter().map(|value| self.outcome(*value))
    }

    /// Those, and any that have been folded away.
    pub(super) fn all_outcomes(&self) -> impl Iterator<Item = Outcome> {
        let found = self.whole.iter().flat_map(|odds| &odds.values);
        self.outcomes().chain(found.map(|value| self.outcome(*value)))
    }

    /// Names one value, or a folded run of them.
    pub(super) fn run_label(&self, values: &[i64], ends: Ends) -> Cell {
        match *values {
            [first, .., last] => {
                Cell::Figure(format!("{} to {}", self.outcome(first), self.outcome(last)))
            }
            _ => ends.cell(&self.outcome(values[0])),
        }
    }

    /// Each of its fields, labelled to stand among other outputs.
    fn labelled_fields(&self) -> impl Iterator<Item = Self> {
        let players = self.play().map_or(&[][..], |play| &play.standing.players);
        self.fields.iter().enumerate().map(move |(index, field)| Self {
            is_played_for: match players {
                [] => index == 0,
                _ => players.iter().any(|player| player.as_str() == field.name),
            },
            name: self.name,
            part: format!("{}: {}", self.part, field.name),
            origin: self.origin,
            ..field.clone()
        })
    }
}

/// The `items`, each followed by its fields.
pub(super) fn with_fields<'a>(items: &[Item<'a>]) -> Vec<Item<'a>> {
    items.iter().flat_map(|item| iter::once(item.clone()).chain(item.labelled_fields())).collect()
}

/// The `items`, with its fields in place of each that is records.
pub(super) fn by_field<'a>(items: &[Item<'a>]) -> Vec<Item<'a>> {
    with_fields(items).into_iter().filter(|item| item.fields.is_empty()).collect()
}

/// The items of one result all have the same.
pub(super) fn style<'a>(items: &[Item<'a>]) -> &'a Style {
    items.first().map_or(Style::PLAIN, |item| item.style)
}

/// Each value that any of the `items` has, lowest first.
pub(super) fn values<'a>(items: impl IntoIterator<Item = &'a Item<'a>>) -> Vec<i64> {
    let mut values = Vec::from_iter(items.into_iter().flat_map(|item| &item.values).copied());
    values.sort_unstable();
    values.dedup();
    values
}

pub(super) fn ends(items: &[Item], event: Event) -> Ends {
    items.iter().map(|item| item.ends(event)).fold(Ends::default(), Ends::or)
}

/// Each of the `outcomes` once, in order.
pub(super) fn legend(outcomes: impl Iterator<Item = Outcome>) -> Arc<[Outcome]> {
    BTreeSet::from_iter(outcomes).into_iter().collect()
}

/// The `items`, once their values all stand for the same outcomes.
pub(super) fn lined_up<'a>(items: &[Item<'a>]) -> Vec<Item<'a>> {
    let mut items = items.to_vec();
    if items.len() > 1 && !items.iter().all(|item| item.is_whole()) {
        let legend = legend(items.iter().flat_map(Item::all_outcomes));
        items.iter_mut().for_each(|item| item.recount(&legend));
    }
    items
}
