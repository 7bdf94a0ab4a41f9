//! An estimate beside the exact odds.

use std::sync::Arc;

use oddsmith_dice::{Event, Odds, Weights};

use super::item::{Item, values};

impl<'a> Item<'a> {
    /// Sets the `exact` odds beside this estimate, which then lists the values that never came up too.
    pub(super) fn compare(&mut self, exact: &'a Odds) {
        for field in &mut self.fields {
            exact.fields.iter().find(|it| it.label == field.name).inspect(|it| field.compare(it));
        }
        let exact = Item::from(exact);
        if !exact.is_whole() || !self.is_whole() {
            // A short run may never see a field, and then has other records than the exact ones.
            let has_all =
                |legend: &&Arc<[_]>| self.outcomes().all(|it| legend.binary_search(&it).is_ok());
            let Some(legend) = exact.legend.as_ref().filter(has_all) else { return };
            self.recount(legend);
        }
        let values = values([&*self, &exact]);
        let chances = self.odds.chances(Event::Exactly);
        let hits = values.iter().map(|value| chances.at(*value).hits().unwrap_or(0)).collect();
        self.relist(Odds::new(String::new(), values, Weights::Sampled(hits)));
        self.exact = Some(exact.into());
    }
}

/// The `items` for a view that has no room beside a figure: each estimate, and then its exact odds.
pub(super) fn apart(items: Vec<Item>) -> Vec<Item> {
    if items.iter().all(|item| item.exact.is_none()) {
        return items;
    }
    let mut apart = Vec::new();
    for item in items {
        let Some(exact) = item.exact.clone() else {
            apart.push(item);
            continue;
        };
        let [estimated, counted] =
            ["estimate", "exact"].map(|role| format!("{}, {role}", item.part));
        let exact = Item { name: item.name, part: counted, origin: item.origin, ..*exact };
        apart.extend([Item { part: estimated, ..item }, exact]);
    }
    apart
}
