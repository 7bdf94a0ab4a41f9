//! The equilibrium of a small part, by a linear programme.
//!
//! The first player picks a plan, and a worth for each decision of the second that is no more than any
//! of its options comes to. The prices of those bounds are the second player's plan. This is the simplex
//! method, as no crate has one for both fractions and floating point.

use oddsmith_dice::Meter;

use super::part::{Infoset, Matrix, Part, Plan, stake};
use crate::fault::Result;
use crate::real::Real;

/// After so many pivots for each row and column, it takes to Bland's rule, which can't go in a circle.
const HASTY_PIVOTS: usize = 4;
/// After so many, rounding has got the better of it.
const MOST_PIVOTS: usize = 40;
/// In roundings of the stake: the smallest number that is a pivot, and the smallest that is anything.
const LEAST_PIVOT: f64 = 1e3;
const NOISE: f64 = 1e-2;

/// What a row or a column stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Variable {
    /// The chance of one of the first player's sequences.
    Chance(usize),
    /// What a sequence of the second player comes to, over the worth of its decision.
    Slack(usize),
    /// One that never moves between the rows and the columns again.
    Settled,
}

/// Each row's variable as a sum of the columns'. The first column is constant, and the first row is
/// what the first player is sure of.
struct Tableau<T> {
    cells: Vec<T>,
    rows: Vec<Variable>,
    columns: Vec<Variable>,
}

/// There is none if rounding keeps it from being found.
pub(super) fn solve<T: Real>(
    part: &Part<T>,
    matrix: &Matrix<T>,
    meter: &Meter,
) -> Result<Option<[Plan<T>; 2]>> {
    let mut tableau = Tableau::new(part, matrix);
    let (size, least) = (tableau.rows.len() + tableau.columns.len(), LEAST_PIVOT * T::ROUNDING);
    let (least_gain, least_pivot) = (T::from_f64(T::ROUNDING), T::from_f64(least));
    for pivots in 0.. {
        let is_hasty = pivots < HASTY_PIVOTS * size;
        let Some(column) = tableau.entering(&least_gain, is_hasty) else { break };
        let row = tableau.leaving(column, &least_pivot, is_hasty);
        let Some(row) = row.filter(|_| least == 0.0 || pivots < MOST_PIVOTS * size) else {
            return Ok(None);
        };
        tableau.pivot(row, column);
        meter.spend(tableau.cells.len() * if least == 0.0 { 64 } else { 1 })?;
    }
    Ok(Some(tableau.plans(part)))
}

impl<T: Real> Tableau<T> {
    /// Where the first player takes each first option, and the second has the best response.
    fn new(part: &Part<T>, matrix: &Matrix<T>) -> Self {
        let [first, second] = &part.trees;
        let (chances, slacks) = (first.sequences(), second.sequences());
        let variables = |count, kind: fn(usize) -> Variable, settled| {
            let rest = (1..count).map(kind).chain(std::iter::repeat_n(Variable::Settled, settled));
            Vec::from_iter([Variable::Settled].into_iter().chain(rest))
        };
        let rows = variables(slacks, Variable::Slack, first.0.len());
        let columns = variables(chances, Variable::Chance, second.0.len());
        let mut it = Self { cells: vec![T::default(); rows.len() * columns.len()], rows, columns };
        let scale =
            T::from_f64(Some(stake(matrix)).filter(|it| T::ROUNDING * it > 0.0).unwrap_or(1.0));
        for ([column, row], cell) in matrix {
            *it.at(*row as usize, *column as usize) = cell.over(&scale);
        }
        for (column, Infoset { parent, options, .. }) in (chances..).zip(&second.0) {
            *it.at(*parent, column) = T::one();
            options.clone().for_each(|row| *it.at(row, column) = -T::one());
        }
        for (row, Infoset { parent, options, .. }) in (slacks..).zip(&first.0) {
            *it.at(row, *parent) = T::one();
            options.clone().for_each(|column| *it.at(row, column) = -T::one());
        }
        (slacks..).zip(&first.0).for_each(|(row, infoset)| it.pivot(row, infoset.options.start));
        for (index, Infoset { options, .. }) in second.0.iter().enumerate().rev() {
            let least = |best, row| if it.row(row)[0] < it.row(best)[0] { row } else { best };
            it.pivot(options.clone().fold(options.start, least), chances + index);
        }
        it
    }

    fn at(&mut self, row: usize, column: usize) -> &mut T {
        &mut self.cells[row * self.columns.len() + column]
    }

    fn row(&self, row: usize) -> &[T] {
        &self.cells[row * self.columns.len()..][..self.columns.len()]
    }

    /// A column whose variable it pays to raise.
    fn entering(&self, least: &T, is_hasty: bool) -> Option<usize> {
        let (gains, columns) = (self.row(0), &self.columns);
        let pays = |it: &usize| columns[*it] != Variable::Settled && gains[*it] > *least;
        (0..columns.len()).filter(pays).reduce(|best, it| {
            let is_better =
                if is_hasty { gains[it] > gains[best] } else { columns[it] < columns[best] };
            if is_better { it } else { best }
        })
    }

    /// The row whose variable then first falls to 0.
    fn leaving(&self, column: usize, least: &T, is_hasty: bool) -> Option<usize> {
        let falls = |row: usize| {
            let rate = -self.row(row)[column].clone();
            let is_bound = self.rows[row] != Variable::Settled && rate > *least;
            is_bound.then(|| (row, at_least_zero(self.row(row)[0].clone()).over(&rate), rate))
        };
        let first = (0..self.rows.len()).filter_map(falls).reduce(|best, it| {
            let wins_tie =
                if is_hasty { it.2 > best.2 } else { self.rows[it.0] < self.rows[best.0] };
            if it.1 < best.1 || it.1 == best.1 && wins_tie { it } else { best }
        });
        first.map(|(row, ..)| row)
    }

    /// Swaps the variables of a `row` and a `column`.
    fn pivot(&mut self, row: usize, column: usize) {
        let (pivot, width) =
            (std::mem::replace(self.at(row, column), -T::one()), self.columns.len());
        // Most cells are 0, as most sequences never meet.
        let mut solved = Vec::new();
        for (index, cell) in self.cells[row * width..][..width].iter_mut().enumerate() {
            *cell = if is_noise(cell) { T::default() } else { -cell.over(&pivot) };
            solved.extend((*cell != T::default()).then(|| (index, cell.clone())));
        }
        for (_, cells) in self.cells.chunks_mut(width).enumerate().filter(|it| it.0 != row) {
            let factor = std::mem::take(&mut cells[column]);
            if !is_noise(&factor) {
                solved.iter().for_each(|(index, it)| cells[*index].add_product(&factor, it));
            }
        }
        std::mem::swap(&mut self.rows[row], &mut self.columns[column]);
    }

    fn plans(&self, Part { trees, .. }: &Part<T>) -> [Plan<T>; 2] {
        let mut weights = trees.each_ref().map(|tree| vec![T::default(); tree.sequences()]);
        for (row, variable) in self.rows.iter().enumerate() {
            if let Variable::Chance(sequence) = *variable {
                weights[0][sequence] = at_least_zero(self.row(row)[0].clone());
            }
        }
        for (price, variable) in self.row(0).iter().zip(&self.columns) {
            if let Variable::Slack(sequence) = *variable {
                weights[1][sequence] = at_least_zero(-price.clone());
            }
        }
        let [first, second] = weights;
        [trees[0].plan(first), trees[1].plan(second)]
    }
}

/// What is only rounding is 0.
fn at_least_zero<T: Real>(number: T) -> T {
    if number > T::default() && number.to_f64() >= T::ROUNDING { number } else { T::default() }
}

fn is_noise<T: Real>(number: &T) -> bool {
    *number == T::default() || T::ROUNDING > 0.0 && number.to_f64().abs() < NOISE * T::ROUNDING
}
