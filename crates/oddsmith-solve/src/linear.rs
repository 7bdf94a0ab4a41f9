//! The equations of a component that has cycles, solved by an elimination that never subtracts.
//!
//! States are taken out one by one, and whatever led to one is joined straight to where it led. A transition
//! from a state to itself only delays, so the others are scaled up by their own sum, and not by 1 less
//! that one (Grassmann, Taksar and Heyman). The steps are kept, as the LU factors of `I − P`. They
//! can then take chances forwards, or values backwards.

use oddsmith_dice::Meter;

use crate::fault::Result;
use crate::ratio::Ratio;

/// If all cycles pass through so few states, the states' own order makes few new transitions.
const FEW_RETURNS: usize = 16;

/// The transitions from each state in turn. One that leaves the component leads to [`Matrix::OUT`].
#[derive(Default)]
pub(crate) struct Matrix<R> {
    transitions: Vec<(u32, R)>,
    ends: Vec<u32>,
}

pub(crate) struct Factors<R> {
    /// The states as they are taken out. The other fields know them by their places here.
    order: Vec<u32>,
    /// The transitions to earlier states that were bypassed, and those to later states that were then left.
    lower: Matrix<R>,
    upper: Matrix<R>,
    /// How often a run is at each state before it gets to a later one, if that can be more than once.
    stays: Vec<Option<R>>,
}

/// What can be scaled by a chance and added up.
pub(crate) trait Linear<R>: Default {
    fn add_scaled(&mut self, other: &Self, factor: &R) -> Result<()>;

    /// Puts its fractions in lowest terms, and says roughly what a sum of it costs.
    fn reduce(&mut self) -> Result<usize>;
}

impl<R: Ratio> Linear<R> for R {
    #[inline]
    fn add_scaled(&mut self, other: &R, factor: &R) -> Result<()> {
        self.add_product(other, factor);
        Ok(())
    }

    #[inline]
    fn reduce(&mut self) -> Result<usize> {
        *self = self.reduced();
        Ok(self.cost()?)
    }
}

impl<R> Matrix<R> {
    pub(crate) const OUT: u32 = u32::MAX;

    #[inline]
    pub(crate) fn push(&mut self, transitions: impl IntoIterator<Item = (u32, R)>) {
        self.transitions.extend(transitions);
        self.ends.push(self.transitions.len() as u32);
    }

    #[inline]
    fn row(&self, state: usize) -> &[(u32, R)] {
        let start = state.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.transitions[start as usize..self.ends[state] as usize]
    }

    /// An order to take the states out in. Their own is best if it has few transitions to later states.
    fn order(&self) -> Vec<u32> {
        let count = self.ends.len();
        let within = |state| self.row(state).iter().map(|it| it.0).filter(|to| *to != Self::OUT);
        let mut returns =
            (0..count).flat_map(|state| within(state).filter(move |to| *to > state as u32));
        let mut seen = Vec::new();
        let are_few = returns.all(|to| {
            seen.extend((!seen.contains(&to)).then_some(to));
            seen.len() <= FEW_RETURNS
        });
        if are_few {
            return (0..count as u32).collect();
        }
        let (mut starts, mut targets) = (vec![0], Vec::new());
        for state in 0..count {
            targets.extend(within(state));
            starts.push(targets.len() as u32);
        }
        let by_degree = amd::order(count as u32, &starts, &targets, &amd::Control::default());
        by_degree.expect("the matrix is square").0
    }
}

impl<R: Ratio> Factors<R> {
    /// There are none if some state has no way out.
    pub(crate) fn of(matrix: &Matrix<R>, meter: &Meter) -> Result<Option<Self>> {
        let order = matrix.order();
        let (count, mut places) = (order.len(), vec![0; order.len()]);
        (0..).zip(&order).for_each(|(place, state)| places[*state as usize] = place);
        let (mut lower, mut upper) = (Matrix::default(), Matrix::<R>::default());
        let (mut stays, mut row) = (Vec::with_capacity(count), Sums::<R>::new(count + 1));
        for (place, state) in (0..).zip(&order) {
            for (to, chance) in matrix.row(*state as usize) {
                row.at(places.get(*to as usize).map_or(count as u32, |it| *it)).add(chance);
            }
            while let Some((earlier, chance)) = row.take_first(|to| to < place) {
                let onward = upper.row(earlier as usize);
                onward.iter().for_each(|(to, step)| row.at(*to).add_product(&chance, step));
                meter.spend(onward.len() * chance.cost()?)?;
                lower.transitions.push((earlier, chance));
            }
            lower.push([]);
            let returns = row.take_first(|to| to == place).is_some();
            upper.push(std::iter::from_fn(|| row.take_first(|_| true)));
            let onward = upper.transitions.len() - upper.row(place as usize).len();
            let onward = &mut upper.transitions[onward..];
            let Some(away) = R::sum(onward.iter().map(|it| &it.1)) else { return Ok(None) };
            let stay = returns.then(|| away.inverse()).transpose()?;
            if let Some(stay) = &stay {
                onward.iter_mut().for_each(|(_, chance)| *chance = chance.times(stay).reduced());
            }
            stays.push(stay);
        }
        Ok(Some(Self { order, lower, upper, stays }))
    }

    /// Turns what enters the component at each state into all that ever passes through there.
    pub(crate) fn forward<L: Linear<R>>(&self, loads: &mut [L], meter: &Meter) -> Result<()> {
        let spread = |loads: &mut [L], place: usize, matrix: &Matrix<R>, stay: Option<&R>| {
            let mut load = self.take(loads, place, stay)?;
            meter.spend(load.reduce()? * matrix.row(place).len())?;
            for (to, chance) in self.transitions(matrix, place) {
                loads[to].add_scaled(&load, chance)?;
            }
            loads[self.order[place] as usize] = load;
            Ok(())
        };
        let mut places = 0..self.order.len();
        places.clone().try_for_each(|it| spread(loads, it, &self.upper, None))?;
        places.try_rfold((), |(), it| spread(loads, it, &self.lower, self.stays[it].as_ref()))
    }

    /// Turns what the next transition from each state is worth into what all transitions from there on are.
    pub(crate) fn backward<L: Linear<R>>(&self, values: &mut [L], meter: &Meter) -> Result<()> {
        let gather = |values: &mut [L], place: usize, matrix: &Matrix<R>, stay: Option<&R>| {
            let (state, mut value) = (self.order[place] as usize, self.take(values, place, None)?);
            for (to, chance) in self.transitions(matrix, place) {
                value.add_scaled(&values[to], chance)?;
            }
            values[state] = value;
            values[state] = self.take(values, place, stay)?;
            Ok(meter.spend(values[state].reduce()? * matrix.row(place).len())?)
        };
        let mut places = 0..self.order.len();
        places
            .clone()
            .try_for_each(|it| gather(values, it, &self.lower, self.stays[it].as_ref()))?;
        places.try_rfold((), |(), it| gather(values, it, &self.upper, None))
    }

    #[inline]
    fn take<L: Linear<R>>(&self, all: &mut [L], place: usize, factor: Option<&R>) -> Result<L> {
        let (taken, mut scaled) =
            (std::mem::take(&mut all[self.order[place] as usize]), L::default());
        let Some(factor) = factor else { return Ok(taken) };
        scaled.add_scaled(&taken, factor).map(|()| scaled)
    }

    /// The transitions of a row that stay within the component, to the states' own numbers.
    #[inline]
    fn transitions<'a>(
        &self,
        matrix: &'a Matrix<R>,
        place: usize,
    ) -> impl Iterator<Item = (usize, &'a R)> {
        let transitions = matrix.row(place).iter();
        transitions
            .filter_map(|(to, chance)| Some((*self.order.get(*to as usize)? as usize, chance)))
    }
}

/// A row that is being added up.
struct Sums<R> {
    sums: Vec<Option<R>>,
    /// The columns that have a sum, last first.
    columns: Vec<u32>,
}

impl<R: Ratio> Sums<R> {
    fn new(columns: usize) -> Self {
        Self { sums: vec![None; columns], columns: Vec::new() }
    }

    #[inline]
    fn at(&mut self, column: u32) -> &mut R {
        self.sums[column as usize].get_or_insert_with(|| {
            self.columns.insert(self.columns.partition_point(|it| *it > column), column);
            R::default()
        })
    }

    #[inline]
    fn take_first(&mut self, test: impl Fn(u32) -> bool) -> Option<(u32, R)> {
        let column = self.columns.pop_if(|it| test(*it))?;
        Some((column, self.sums[column as usize].take()?.reduced()))
    }
}
