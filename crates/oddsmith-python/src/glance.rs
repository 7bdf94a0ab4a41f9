//! As much of a result as a notebook or a prompt can show without a pause.

use oddsmith_report::{
    Cards, Cell, Format, Gallery, Look, Medium, Report, Table, WriteError, stack_svgs,
};
use pyo3::prelude::*;

/// For the odds, and again for the cards.
const MOST_TABLES: usize = 30;
pub(crate) const MOST_ROWS: usize = 200;

/// A picture, or a table, or a picture that stands for a table.
#[derive(Default, IntoPyObject)]
pub(crate) struct Part {
    svg: Option<String>,
    grid: Option<Grid>,
    /// What a terminal shows in place of either.
    text: Option<String>,
}

#[derive(IntoPyObject)]
struct Grid {
    title: String,
    notes: Vec<String>,
    headings: Vec<String>,
    /// For each column, whether it is set to the left.
    wordy: Vec<bool>,
    rows: Vec<Vec<String>>,
}

pub(crate) fn of_report(report: Report, look: Look) -> Result<Vec<Part>, WriteError> {
    let Gallery { drawings, note } = Gallery::new(report, Medium::FILE)?;
    let svgs = Vec::from_iter(drawings.into_iter().map(|it| it.svg));
    let mut parts = Vec::new();
    let title = report.style.title.as_ref().map(|it| Part::table(&Table::new(it, [""; 0]), look));
    match &svgs[..] {
        [] => parts.extend(title),
        _ => parts.push(Part {
            svg: Some(stack_svgs(&svgs)),
            grid: None,
            ..title.unwrap_or_default()
        }),
    }
    parts.extend(note.map(|it| Part { text: None, ..Part::note(&it, look) }));

    let mut tables = report.tables(MOST_ROWS)?;
    for table in tables.by_ref().take(MOST_TABLES) {
        parts.push(Part::table(&table?, look));
    }
    let cards =
        Cards::new(report.choices.unwrap_or_default(), Cards::MOST_SITUATIONS, report.budget)?;
    let mut sheets = cards.sheets(1);
    for sheet in sheets.by_ref().take(MOST_TABLES) {
        let svg = sheet.drawing(Medium::FILE).map(|it| it.svg);
        let tables = sheet.tables.iter().map(|it| Part::table(it, look));
        parts.extend(tables.map(|it| if svg.is_some() { Part { grid: None, ..it } } else { it }));
        parts.extend(svg.map(|it| Part { svg: Some(it), ..Part::default() }));
    }
    let has_more = tables.len() > 0 || sheets.next().is_some();
    parts.extend(
        has_more
            .then(|| Part::note("There are more tables; `print` and `save` give them all.", look)),
    );
    Ok(parts)
}

impl Part {
    pub(crate) fn table(table: &Table, look: Look) -> Self {
        let plain = |text: &str| Cell::from(text).to_string();
        let grid = Grid {
            title: plain(table.title()),
            notes: table.notes().iter().map(|it| plain(it)).collect(),
            headings: table.headings().iter().map(|it| plain(it)).collect(),
            wordy: (0..table.headings().len()).map(|it| table.is_words(it)).collect(),
            rows: table
                .rows()
                .map(|(cells, _)| cells.iter().map(Cell::to_string).collect())
                .collect(),
        };
        Self {
            svg: None,
            grid: Some(grid),
            text: Some(table.render(Look { format: Format::Text, ..look })),
        }
    }

    fn note(note: &str, look: Look) -> Self {
        let mut table = Table::new("", [""; 0]);
        table.note(note);
        Self::table(&table, look)
    }
}
