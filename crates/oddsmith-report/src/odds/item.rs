//! One output, or one of its fields, as the views take it.

use std::borrow::Cow;
use std::ops::Deref;
use std::{iter, mem};

use oddsmith_dice::origin::{Binding, Origin};
use oddsmith_dice::{Chances, Event, Meter, Odds, Outcome, Stop, Summary, Weight, Weights};

use super::Style;
use crate::Cell;
use crate::ends::Ends;

#[derive(Clone)]
pub(super) struct Item<'a> {
    /// The output's label, and which part of that output this is, such as `: hits`.
    pub(super) name: &'a str,
    pub(super) part: String,
    /// As they are listed, over numbers that sort as its outcomes do.
    pub(super) odds: Cow<'a, Odds>,
    /// The same as they were found, if they have been folded or padded since.
    pub(super) whole: Option<Cow<'a, Odds>>,
    /// What those numbers stand for.
    pub(super) outcomes: Option<&'a Odds>,
    pub(super) fields: Vec<Self>,
    pub(super) origin: Option<&'a Origin>,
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
            outcomes: (!odds.is_numbers()).then_some(odds),
            fields: odds.fields.iter().map(Self::from).collect(),
            origin: odds.origin.as_deref(),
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
        if let (Some([low, high]), true) = (style.range, self.is_numbers()) {
            self.relist(self.map(|value| value.clamp(low, high)));
        }
        self.fields.iter_mut().chain(self.exact.as_deref_mut()).for_each(|it| it.restyle(style));
    }

    /// Lists other `odds` in place of its own, whose figures it keeps.
    pub(super) fn relist(&mut self, odds: Odds) {
        let before = mem::replace(&mut self.odds, Cow::Owned(odds));
        self.whole.get_or_insert(before);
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

    pub(super) fn is_numbers(&self) -> bool {
        self.outcomes.is_none()
    }

    /// Its figures, which only numbers have.
    pub(super) fn summary(&self) -> Option<Summary> {
        self.is_numbers().then(|| self.whole().summary()).flatten()
    }

    /// A cumulative chance takes in what lies beyond a value as it is, so it needs no folding.
    pub(super) fn chances(&self, event: Event) -> Chances<'_> {
        if event == Event::Exactly { &self.odds } else { self.whole() }.chances(event)
    }

    /// The values whose chance of this `event` includes that of others, which were folded into them.
    pub(super) fn ends(&self, event: Event) -> Ends {
        let values = &self.exact.as_deref().unwrap_or(self).whole().values;
        match (self.style.range, values.first(), values.last()) {
            (Some([low, high]), Some(&min), Some(&max))
                if self.is_numbers() && event == Event::Exactly =>
            {
                Ends { low: (min < low).then_some(low), high: (max > high).then_some(high) }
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

    pub(super) fn outcome(&self, value: i64) -> Outcome {
        self.outcomes.map_or(Outcome::Number(value), |output| output.outcome(value))
    }

    pub(super) fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.values.iter().map(|value| self.outcome(*value))
    }

    /// Each of its fields, labelled to stand among other outputs.
    fn labelled_fields(&self) -> impl Iterator<Item = Self> {
        self.fields.iter().map(|field| Self {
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

pub(super) fn cell(outcome: &Outcome) -> Cell {
    outcome.number().map_or_else(|| Cell::Text(outcome.to_string()), Cell::Integer)
}
