//! A strategy card of two or three variables, with an option in each cell.

use crate::{Cell, Table};

/// The place of a cell's option, and whether it is marked. No play gets to one that is empty.
pub(crate) type Entry = Option<(u32, bool)>;

/// A heading, which the only one lacks, and rows with their labels.
pub(crate) type Panel = (String, Vec<(String, Vec<Entry>)>);

#[derive(Clone)]
pub(crate) struct Grid {
    pub(crate) title: String,
    pub(crate) notes: Vec<String>,
    /// What the rows are, and what the columns are.
    pub(crate) axes: [String; 2],
    pub(crate) columns: Vec<String>,
    pub(crate) panels: Vec<Panel>,
    /// Each with its letter.
    pub(crate) options: Vec<(String, String)>,
    pub(crate) has_more: bool,
}

impl Grid {
    /// What stands in a cell with this `option`.
    pub(crate) fn letter(&self, (option, is_marked): (u32, bool)) -> String {
        self.options[option as usize].0.clone() + if is_marked { "*" } else { "" }
    }

    /// One for each panel. The first has the title.
    pub(crate) fn tables(&self) -> Vec<Table> {
        let [down, across] = &self.axes;
        let key = self
            .options
            .iter()
            .filter(|it| it.0 != it.1)
            .map(|(letter, name)| format!("{letter} is {name}"));
        let key = Vec::from_iter(key).join(", ");
        let key =
            format!("{down} down, {across} across{}{key}.", if key.is_empty() { "" } else { "; " });
        let table = |(index, (heading, rows)): (usize, &Panel)| {
            let mut table = Table::new(
                if index == 0 { &self.title[..] } else { "" },
                [down].into_iter().chain(&self.columns),
            );
            self.notes
                .iter()
                .chain([&key])
                .filter(|_| index == 0)
                .for_each(|note| table.note(note));
            table.notes.extend((!heading.is_empty()).then(|| heading.clone()));
            for (label, entries) in rows {
                let entries = entries
                    .iter()
                    .map(|it| it.map_or(Cell::Empty, |it| Cell::Text(self.letter(it))));
                table.push([Cell::Text(label.clone())].into_iter().chain(entries));
            }
            table
        };
        self.panels.iter().enumerate().map(table).collect()
    }
}
