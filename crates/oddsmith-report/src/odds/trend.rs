//! The transposed chart: how the chance of each value changes from one output to the next.

use oddsmith_dice::{Event, Outcome};

use super::item::{Item, ends, lined_up, style, values};
use super::{caption, notes};
use crate::cell::visible_probability;
use crate::svg::{Joining, MOST_BAR_SERIES, MOST_LINES, Plot, Ticks};
use crate::{Chart, Series, Unit};

/// There is none unless the values are few. Between only a few outputs, many lines are a tangle.
pub(super) fn line_for_each_value(items: &[Item], event: Event) -> Option<Plot> {
    let most = if items.len() > MOST_BAR_SERIES { MOST_LINES } else { MOST_BAR_SERIES };
    if items.len() < 2 || items.iter().any(|item| item.values.len() > most) {
        return None;
    }
    let notes = notes::of_event(items, event);
    let (ends, items) = (ends(items, event), &lined_up(items));
    let values = values(items);
    let (x_label, (ticks, xs)) = match only_variable(items) {
        Some((name, values)) => (name, Ticks::of_numbers(&values)),
        None => ("", Ticks::of_names(items.iter().map(Item::caption).collect())),
    };
    let chances = Vec::from_iter(items.iter().map(|item| item.chances(event)));
    let series = |value: &i64| Series {
        label: items[0].run_label(&[*value], ends).to_string(),
        points: xs
            .iter()
            .zip(&chances)
            .map(|(x, it)| (*x, visible_probability(&it.at(*value))))
            .collect(),
    };
    let chart = (values.len() <= most).then(|| Chart {
        title: caption(event).to_owned(),
        notes,
        x_label: style(items).x_label_or(x_label).to_owned(),
        y_label: "chance".to_owned(),
        unit: Unit::Probability,
        series: values.iter().map(series).collect(),
    })?;
    Some(Plot { ticks, joining: Joining::Trend, ..chart.into() })
}

/// If the `items` differ in nothing but one variable, which rises: its name and its values.
fn only_variable<'a>(items: &[Item<'a>]) -> Option<(&'a str, Vec<Outcome>)> {
    let statement = |item: &Item| item.origin.map(|it| it.statement);
    let value = |item: &Item| match item.variables() {
        [only] if statement(item) == statement(&items[0]) => {
            only.value.rational().map(Outcome::from)
        }
        _ => None,
    };
    let values: Vec<_> = items.iter().map(value).collect::<Option<_>>()?;
    values
        .is_sorted_by(|left, right| left < right)
        .then(|| (&*items[0].variables()[0].name, values))
}
