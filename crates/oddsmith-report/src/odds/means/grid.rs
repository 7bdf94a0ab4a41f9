//! Figures in rows and columns.
//!
//! Statements with one variable share a grid, in which each measure is a column. With two, each
//! measure is a grid of its own, and any further variables give one for each of their values.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use oddsmith_dice::Outcome;
use oddsmith_dice::origin::{Binding, captioned};

use super::statement::{Figure, Measure, Statement};
use crate::odds::Style;
use crate::stream::{MOST_CELLS, WriteError};
use crate::svg::Matrix;
use crate::{Cell, Table, Unit};

pub(super) struct Grid<'a> {
    pub(super) title: String,
    /// What a figure is, where the title doesn't say.
    caption: Option<String>,
    /// The rows, and then the columns.
    pub(super) sides: [Side; 2],
    figures: HashMap<[usize; 2], &'a Figure>,
    /// If it is the same for all figures.
    unit: Option<Unit>,
}

pub(super) struct Side {
    /// The variable, unless these are measures.
    pub(super) variable: Option<String>,
    pub(super) labels: Vec<Cell>,
}

type Column<'a> = (&'a Statement<'a>, &'a Measure);

impl<'a> Grid<'a> {
    pub(super) fn all(
        statements: &[&'a Statement<'a>],
        style: &Style,
        transpose: bool,
    ) -> Result<Vec<Self>, WriteError> {
        let mut groups = IndexMap::<_, Vec<Column>>::new();
        for &statement in statements {
            let columns = statement.measures.iter().map(|measure| (statement, measure));
            groups.entry(statement.variables()).or_default().extend(columns);
        }
        let mut grids = Vec::new();
        for (variables, columns) in &groups {
            match variables[..] {
                [] => grids.push(Self::of_none(columns)),
                [variable] => grids.push(Self::of_one(style.x_label_or(variable), columns)),
                [.., down, across] => {
                    let across = style.x_label_or(across);
                    grids.extend(
                        columns.iter().flat_map(|column| Self::of_two([down, across], *column)),
                    );
                }
            }
        }
        let cells = |grid: &Self| grid.sides[0].labels.len() * grid.sides[1].labels.len();
        if grids.iter().map(cells).sum::<usize>() > MOST_CELLS {
            return Err(WriteError::TooManyMeans(MOST_CELLS));
        }
        Ok(if transpose { grids.into_iter().map(Self::transposed).collect() } else { grids })
    }

    fn of_none(columns: &[Column<'a>]) -> Self {
        let unit = common_unit(columns);
        let figures = columns.iter().enumerate().map(|(row, (_, it))| ([row, 0], &it.figures[0]));
        let across = Side { variable: None, labels: vec![what(unit).to_lowercase().into()] };
        let sides = [Side::of_measures(columns), across];
        Self { title: String::new(), caption: None, sides, figures: figures.collect(), unit }
    }

    fn of_one(variable: &str, columns: &[Column<'a>]) -> Self {
        let laps = || {
            columns
                .iter()
                .enumerate()
                .flat_map(|(index, it)| laps(*it).map(move |lap| (index, lap)))
        };
        let rows = in_order(laps().map(|(_, (values, _))| &values[0].value));
        let figures =
            laps().map(|(column, (values, figure))| ([place(&rows, &values[0]), column], figure));
        let unit = common_unit(columns);
        Self {
            title: format!("{} by {variable}", what(unit)),
            caption: None,
            figures: figures.collect(),
            sides: [Side::of_variable(variable, &rows), Side::of_measures(columns)],
            unit,
        }
    }

    fn of_two([down, across]: [&str; 2], column @ (statement, measure): Column<'a>) -> Vec<Self> {
        let mut slices = IndexMap::<_, Vec<_>>::new();
        for (values, figure) in laps(column) {
            let (outer, inner) = values.split_last_chunk::<2>().expect("it has two variables");
            slices.entry(captioned("", outer.iter())).or_default().push((inner, figure));
        }
        let grid = |(outer, cells): (String, Vec<(&[Binding; 2], &'a Figure)>)| {
            let [rows, columns] =
                [0, 1].map(|side| in_order(cells.iter().map(|it| &it.0[side].value)));
            let figures = cells
                .iter()
                .map(|([row, column], it)| ([place(&rows, row), place(&columns, column)], *it));
            Self {
                title: statement.name_of(measure) + &outer,
                caption: Some(format!("{} by {down} and {across}", what(Some(measure.unit)))),
                figures: figures.collect(),
                sides: [Side::of_variable(down, &rows), Side::of_variable(across, &columns)],
                unit: Some(measure.unit),
            }
        };
        slices.into_iter().map(grid).collect()
    }

    pub(super) fn transposed(mut self) -> Self {
        self.sides.reverse();
        self.figures =
            self.figures.iter().map(|([row, column], it)| ([*column, *row], *it)).collect();
        self
    }

    pub(super) fn figure(&self, row: usize, column: usize) -> Option<&'a Figure> {
        self.figures.get(&[row, column]).copied()
    }

    fn row(&self, row: usize, show: fn(&Figure) -> &Cell) -> impl Iterator<Item = Cell> {
        (0..self.sides[1].labels.len())
            .map(move |column| self.figure(row, column).map_or(&Cell::Empty, show).clone())
    }

    pub(super) fn table(&self, notes: Vec<String>) -> Table {
        let [down, across] = &self.sides;
        let corner = down.variable.as_deref().unwrap_or("output");
        let corner =
            across.variable.as_ref().map_or(corner.to_owned(), |it| format!("{corner} \\ {it}"));
        let mut table = Table::new(
            &self.title,
            [corner].into_iter().chain(across.labels.iter().map(Cell::to_string)),
        );
        table.notes.extend(self.caption.clone().into_iter().chain(notes));
        let is_signed = self.figures.values().any(|it| it.quantity.is_some_and(|it| it < 0.0));
        let has_bars = across.labels.len() == 1 && self.unit.is_some() && !is_signed;
        for (row, label) in down.labels.iter().enumerate() {
            let bar = self.figure(row, 0).and_then(|it| it.quantity).filter(|_| has_bars);
            table.push_with_bar(
                [label.clone()].into_iter().chain(self.row(row, |it| &it.in_full)),
                bar.unwrap_or(0.0),
            );
        }
        table
    }

    pub(super) fn matrix(&self, notes: Vec<String>) -> Matrix {
        let row = |(row, label): (usize, &Cell)| {
            (label.to_string(), self.row(row, |it| &it.cell).collect())
        };
        Matrix {
            title: self.title.clone(),
            notes: self.caption.clone().into_iter().chain(notes).collect(),
            axes: self.sides.each_ref().map(|side| side.variable.clone().unwrap_or_default()),
            rows: self.sides[0].labels.iter().enumerate().map(row).collect(),
            columns: self.sides[1].labels.iter().map(Cell::to_string).collect(),
            has_margins: false,
        }
    }
}

impl Side {
    fn of_variable(name: &str, values: &IndexSet<&Outcome>) -> Self {
        Self {
            variable: Some(name.to_owned()),
            labels: values.iter().copied().map(Cell::from).collect(),
        }
    }

    fn of_measures(columns: &[Column]) -> Self {
        let labels = columns.iter().map(|(statement, measure)| statement.name_of(measure).into());
        Self { variable: None, labels: labels.collect() }
    }
}

fn laps<'a>((statement, measure): Column<'a>) -> impl Iterator<Item = (&'a [Binding], &'a Figure)> {
    statement.laps.iter().map(|item| item.variables()).zip(&measure.figures)
}

/// Numbers rise, and anything else stays as it first came.
fn in_order<'a>(values: impl Iterator<Item = &'a Outcome>) -> IndexSet<&'a Outcome> {
    let mut values = IndexSet::from_iter(values);
    if values.iter().all(|it| it.quantity().is_some()) {
        values.sort();
    }
    values
}

fn place(values: &IndexSet<&Outcome>, binding: &Binding) -> usize {
    values.get_index_of(&&binding.value).expect("each value is listed")
}

fn common_unit(columns: &[Column]) -> Option<Unit> {
    let unit = columns[0].1.unit;
    columns.iter().all(|(_, measure)| measure.unit == unit).then_some(unit)
}

pub(super) fn what(unit: Option<Unit>) -> &'static str {
    match unit {
        Some(Unit::Number) => "Mean",
        Some(Unit::Probability) => "Chance",
        None => "Mean or chance",
    }
}
