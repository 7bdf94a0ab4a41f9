//! Lines for one variable, a shaded grid for two, and stacked bars for names.

use oddsmith_dice::Outcome;

use super::grid::{Grid, what};
use super::statement::{Measure, Statement};
use crate::odds::item::{Item, style};
use crate::odds::notes;
use crate::stream::WriteError;
use crate::svg::{Joining, MOST_BAR_SERIES, MOST_LINES, Matrix, Picture, Plot, Ticks};
use crate::{Cell, Chart, Series, Unit};

/// Past this many bars, a grid for each name is easier to read.
const MOST_STACKS: usize = 60;

pub(super) fn all(
    items: &[Item],
    statements: &[Statement],
    transpose: bool,
) -> Result<Vec<Picture>, WriteError> {
    let is_stacked = |it: &&Statement| {
        it.is_names() && (it.variables().len() < 2 || it.laps.len() <= MOST_STACKS)
    };
    let (stacked, others): (Vec<_>, Vec<_>) = statements.iter().partition(is_stacked);
    let mut pictures = Vec::new();
    // Means and chances can't share an axis.
    for unit in [Unit::Number, Unit::Probability] {
        let group = Vec::from_iter(others.iter().copied().filter(|it| it.measures[0].unit == unit));
        let figures = group.iter().flat_map(|it| &it.measures[0].figures);
        let notes = match unit {
            Unit::Number => notes::of_means(items, figures.filter_map(|it| it.interval)),
            Unit::Probability => notes::of_chances(items),
        };
        for grid in Grid::all(&group, style(items), false)? {
            pictures.push(match grid.sides.each_ref().map(|side| side.variable.is_some()) {
                [false, _] => Picture::Table(grid.table(notes::of_ranges(items))),
                [true, false] if grid.sides[1].labels.len() <= MOST_LINES => {
                    Picture::Plot(lines(&grid, unit, notes.clone()))
                }
                [true, true] if !transpose => Picture::Matrix(grid.matrix(notes.clone())),
                [true, _] => Picture::Matrix(grid.transposed().matrix(notes.clone())),
            });
        }
    }
    let notes = notes::of_chances(items);
    pictures.extend(stacked.iter().map(|statement| stacks(statement, notes.clone())));
    Ok(pictures)
}

fn lines(grid: &Grid, unit: Unit, notes: Vec<String>) -> Plot {
    let [down, across] = &grid.sides;
    let (ticks, xs) = match down.labels.iter().map(Cell::number).collect::<Option<Vec<_>>>() {
        Some(numbers) => Ticks::of_numbers(&numbers),
        None => Ticks::of_names(down.labels.iter().map(Cell::to_string).collect()),
    };
    let figures = |column| {
        xs.iter().enumerate().filter_map(move |(row, x)| Some((*x, grid.figure(row, column)?)))
    };
    let series = |(column, label): (usize, &Cell)| Series {
        label: label.to_string(),
        points: figures(column).filter_map(|(x, it)| Some((x, it.quantity?))).collect(),
    };
    let intervals =
        |column| figures(column).filter_map(|(x, it)| Some((x, it.interval?))).collect();
    let chart = Chart {
        title: grid.title.clone(),
        notes,
        x_label: down.variable.clone().unwrap_or_default(),
        y_label: what(Some(unit)).to_lowercase(),
        unit,
        series: across.labels.iter().enumerate().map(series).collect(),
    };
    Plot {
        ticks,
        joining: Joining::Trend,
        intervals: (0..across.labels.len()).map(intervals).collect(),
        ..chart.into()
    }
}

fn stacks(statement: &Statement, notes: Vec<String>) -> Picture {
    let row = |(lap, item): (usize, &&Item)| {
        let values = Vec::from_iter(item.variables().iter().map(|it| it.value.to_string()));
        let cell = |measure: &Measure| measure.figures[lap].cell.clone();
        (values.join(", "), statement.measures.iter().map(cell).collect())
    };
    let variables = statement.variables().join(", ");
    let matrix = Matrix {
        title: statement.name.clone(),
        notes,
        axes: [statement.laps[0].style.x_label_or(&variables).to_owned(), String::new()],
        rows: statement.laps.iter().enumerate().map(row).collect(),
        columns: statement
            .measures
            .iter()
            .flat_map(|it| &it.outcome)
            .map(Outcome::to_string)
            .collect(),
        has_margins: false,
    };
    if matrix.columns.len() <= MOST_BAR_SERIES {
        Picture::Stacks(matrix)
    } else {
        Picture::Matrix(matrix)
    }
}
