//! As much of a view's tables as a page can lay out without a pause.

use oddsmith_report::{Report, WriteError};
use serde::Serialize;
use tsify::Tsify;

use crate::grid::Grid;

#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(super) struct Excerpt {
    tables: Vec<Grid>,
    /// Whether more cells would show more rows.
    has_more: bool,
    /// Why there are no tables.
    refusal: Option<String>,
}

impl Excerpt {
    /// In a `room` of so many cells.
    pub(super) fn new(report: Report, room: usize) -> Self {
        Self::within(report, room)
            .unwrap_or_else(|why| Self { refusal: Some(why.to_string()), ..Self::default() })
    }

    fn within(report: Report, mut room: usize) -> Result<Self, WriteError> {
        let (mut tables, mut excerpt) = (report.tables(usize::MAX)?, Self::default());
        while room > 0
            && let Some(table) = tables.next().transpose()?
        {
            let grid = Grid::within(&table, &mut room);
            excerpt.has_more = grid.rows.len() < table.rows().len() || tables.len() > 0;
            excerpt.tables.push(grid);
        }
        Ok(excerpt)
    }
}

#[cfg(test)]
mod tests {
    use oddsmith_dice::{Odds, Unlimited, Weights};
    use oddsmith_report::Style;

    use super::*;

    fn rows_shown(dice: usize, room: usize) -> (Vec<usize>, bool) {
        let weights = Weights::Rounded(vec![0.25; 4]);
        let d4 = Odds::new("d4".to_owned(), vec![1, 2, 3, 4], weights);
        let (outputs, style, budget) = (&vec![d4; dice], &Style::default(), &Unlimited::default());
        let report = Report { outputs, exact: &[], choices: None, style, budget };
        let excerpt = Excerpt::new(report, room);
        (excerpt.tables.iter().map(|grid| grid.rows.len()).collect(), excerpt.has_more)
    }

    #[test]
    fn whatever_is_left_out_is_owned_up_to() {
        // A title, two headings and four rows of two cells.
        let one_table = 11;
        assert_eq!(rows_shown(2, 2 * one_table), (vec![4, 4], false));
        assert_eq!(rows_shown(2, 2 * one_table - 2), (vec![4, 3], true));
        assert_eq!(rows_shown(2, one_table), (vec![4], true));
    }
}
