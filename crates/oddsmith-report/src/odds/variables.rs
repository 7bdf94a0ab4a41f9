//! The columns that CSV has for the variables of sweeps and loops.

use oddsmith_dice::origin::Binding;

use super::item::Item;
use crate::Cell;

pub(super) struct VariableColumns<'a>(pub(super) Vec<&'a str>);

impl<'a> VariableColumns<'a> {
    pub(super) fn of(items: &[Item<'a>]) -> Self {
        let mut names = Vec::new();
        for Binding { name, .. } in items.iter().flat_map(Item::variables) {
            names.extend((!names.contains(&name.as_str())).then_some(name.as_str()));
        }
        Self(names)
    }

    pub(super) fn cells(&self, variables: &[Binding]) -> impl Iterator<Item = Cell> {
        let binding = |name: &&str| variables.iter().find(|it| it.name == *name);
        self.0.iter().map(move |name| binding(name).map_or(Cell::Empty, |it| Cell::from(&it.value)))
    }
}
