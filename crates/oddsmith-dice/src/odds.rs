//! The finished answer to a question, however it was found.

mod chance;
mod summary;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::origin::Origin;
use crate::weight::{self, Weight, Weights};
use crate::{Meter, Name, Outcome, Stop, Unlimited, play};

pub use chance::{Chance, Chances, Event};
pub use summary::Summary;

/// One output of a program, whose outcomes may be numbers, names or records.
#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    /// What the user called it.
    pub label: String,
    /// Every value that can occur (or did, if sampled), lowest first. The empty die has none.
    pub values: Vec<i64>,
    /// One weight for each value.
    pub weights: Weights,
    /// Unless all are whole numbers: outcomes in order. Each value is then an index here.
    pub legend: Option<Arc<[Outcome]>>,
    /// If every outcome is a record: the odds of each field, with its name as their label.
    pub fields: Vec<Odds>,
    /// A bound on the chance that a run was cut short, by the function depth or by a loop that has
    /// no last round. It is `None` if no run was.
    pub cut: Option<f64>,
    /// The statement that made it. A field has none of its own.
    pub origin: Option<Box<Origin>>,
}

impl Odds {
    /// The odds of these numbers, which are distinct and in order.
    pub fn new(label: String, values: Vec<i64>, weights: Weights) -> Self {
        Self { label, values, weights, legend: None, fields: Vec::new(), cut: None, origin: None }
    }

    /// The odds of these `outcomes`, which may repeat and come in any order. All the records among
    /// them have the same fields.
    pub fn of_outcomes(
        label: String,
        outcomes: Vec<Outcome>,
        weights: &Weights,
        meter: &Meter,
    ) -> Result<Self, Stop> {
        let fields = fields(&outcomes, weights, meter)?;
        let (outcomes, weights) = weights.gathered(outcomes, meter)?;
        let (values, legend) = match outcomes.iter().map(Outcome::number).collect() {
            Some(numbers) => (numbers, None),
            None => ((0..outcomes.len() as i64).collect(), Some(outcomes.into())),
        };
        Ok(Self { legend, fields, ..Self::new(label, values, weights) })
    }

    /// The same odds and fields, with this [`cut`](Self::cut).
    pub fn with_cut(self, cut: Option<f64>) -> Self {
        Self { cut, fields: self.fields.into_iter().map(|it| it.with_cut(cut)).collect(), ..self }
    }

    /// The same odds with any fractions in floating point.
    pub fn rounded(mut self) -> Self {
        if let Weights::Exact(ways) = &self.weights {
            let all = weight::sum(ways);
            self.weights = Weights::Rounded(ways.iter().map(|ways| ways.share_of(&all)).collect());
        }
        Self { fields: self.fields.into_iter().map(Self::rounded).collect(), ..self }
    }

    /// The odds of the number `rule(value)`.
    pub fn map(&self, rule: impl Fn(i64) -> i64) -> Self {
        let values = self.values.iter().map(|value| rule(*value)).collect();
        let gathered = self.weights.gathered(values, &Meter::new(&Unlimited::default()));
        let (values, weights) = gathered.expect("it has no limit");
        Self::new(self.label.clone(), values, weights)
    }

    /// The same odds by another `legend`, which has every outcome that they have.
    pub fn by_legend(&self, legend: &Arc<[Outcome]>) -> Self {
        let place = |value| legend.partition_point(|it| *it < self.outcome(value)) as i64;
        Self { legend: Some(legend.clone()), ..self.map(place) }
    }

    /// Whether its values stand for themselves. If not, they only sort as its outcomes do.
    pub fn is_whole(&self) -> bool {
        self.legend.is_none()
    }

    /// Whether all its outcomes are numbers, whole or not. Other kinds sort before or after those.
    pub fn is_numbers(&self) -> bool {
        let ends = self.legend.iter().flat_map(|all| [all.first(), all.last()]);
        ends.flatten().all(|it| matches!(it, Outcome::Number(_) | Outcome::Fraction(_)))
    }

    /// The outcome that one of its values stands for.
    pub fn outcome(&self, value: i64) -> Outcome {
        self.legend.as_ref().map_or(Outcome::Number(value), |all| all[value as usize].clone())
    }

    /// If these are the odds of a game's result: the mean of the one of its `players` in this `seat`.
    pub fn mean_of(&self, players: &[Name], seat: usize) -> f64 {
        let chances = self.chances(Event::Exactly);
        let term = |value: &i64| {
            let gain = play::gain(&self.outcome(*value), players, seat)?;
            Some(chances.at(*value).probability() * gain.to_f64().value())
        };
        CompensatedSum::of(self.values.iter().filter_map(term))
    }

    /// How many rolls an estimate rests on, or `None` if these odds were computed.
    pub fn trials(&self) -> Option<u64> {
        match &self.weights {
            Weights::Sampled(counts) => Some(counts.iter().sum()),
            Weights::Rounded(_) | Weights::Exact(_) => None,
        }
    }
}

fn fields(outcomes: &[Outcome], weights: &Weights, meter: &Meter) -> Result<Vec<Odds>, Stop> {
    let records =
        outcomes.iter().map(|it| if let Outcome::Record(it) = it { Some(it) } else { None });
    let records: Vec<_> = records.collect::<Option<_>>().unwrap_or_default();
    let names = records.first().into_iter().flat_map(|record| record.iter().enumerate());
    let field = |(index, (name, _)): (usize, &(Name, _))| {
        let values = records.iter().map(|record| record[index].1.clone());
        meter.budget().reserve(size_of_val(outcomes) as u64)?;
        Odds::of_outcomes(name.as_str().to_owned(), values.collect(), weights, meter)
    };
    names.map(field).collect()
}

impl Weights {
    /// Given a key for each, the distinct keys in order and the sum for each of them.
    fn gathered<K: Ord>(&self, keys: Vec<K>, meter: &Meter) -> Result<(Vec<K>, Self), Stop> {
        if keys.is_sorted_by(K::lt) {
            return Ok((keys, self.clone()));
        }
        // Unlike a sort, this can be stopped.
        let mut places = BTreeMap::<K, Vec<usize>>::new();
        for (place, key) in keys.into_iter().enumerate() {
            places.entry(key).or_default().push(place);
            meter.spend(64)?;
        }
        let groups = places.values().map(|group| group.iter().copied());
        let sums = match self {
            Self::Rounded(all) => {
                Self::Rounded(groups.map(|it| weight::sum(it.map(|at| &all[at]))).collect())
            }
            Self::Exact(all) => Self::Exact(groups.map(|it| it.map(|at| &all[at]).sum()).collect()),
            Self::Sampled(all) => {
                Self::Sampled(groups.map(|it| it.map(|at| all[at]).sum()).collect())
            }
        };
        Ok((places.into_keys().collect(), sums))
    }
}

/// A running sum that carries its rounding error along, so a million terms lose no more than one.
#[derive(Default)]
struct CompensatedSum {
    sum: f64,
    lost: f64,
}

impl CompensatedSum {
    fn of(terms: impl Iterator<Item = f64>) -> f64 {
        let mut sum = Self::default();
        terms.fold(0.0, |_, term| sum.add(term))
    }

    /// Returns the sum so far.
    fn add(&mut self, term: f64) -> f64 {
        let sum = self.sum + term;
        let absorbed = sum - self.sum;
        self.lost += (self.sum - (sum - absorbed)) + (term - absorbed);
        self.sum = sum;
        sum + self.lost
    }
}
