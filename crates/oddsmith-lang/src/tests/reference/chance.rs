//! Rolling, drawing and steps. An expression is evaluated again for each way that its rolls can fall.

use dashu_ratio::RBig;

use super::statements::{End, Runs};
use super::value::Value::{self, Number, Pool, Sequence};
use super::value::{Heap, sorted};
use super::{Chances, Interpreter, Mistake, Result, Scope};
use crate::syntax::{Expression, Place, StepCall};

/// One way through the rolls of an expression.
#[derive(Default)]
pub(super) struct Path {
    /// Which outcome each roll has.
    picks: Vec<usize>,
    chances: Vec<RBig>,
    /// The starts of the ways that branch off from this one.
    branches: Vec<Vec<usize>>,
    is_left_out: bool,
}

impl Interpreter<'_> {
    pub(super) fn every_way(
        &mut self,
        expression: &Expression,
        scope: &Scope,
    ) -> Result<Vec<(Value, Scope, RBig)>> {
        self.every_way_to(scope, |it, scope| it.evaluate(expression, scope))
    }

    pub(super) fn every_way_to<T>(
        &mut self,
        scope: &Scope,
        work: impl Fn(&mut Self, &mut Scope) -> Result<T>,
    ) -> Result<Vec<(T, Scope, RBig)>> {
        let (mut ways, mut pending) = (Vec::new(), vec![Vec::new()]);
        while let Some(picks) = pending.pop() {
            let outer = std::mem::replace(&mut self.path, Path { picks, ..Path::default() });
            let mut scope = scope.clone();
            let value = work(self, &mut scope);
            let path = std::mem::replace(&mut self.path, outer);
            pending.extend(path.branches);
            if !path.is_left_out {
                ways.push((value?, scope, path.chances.into_iter().fold(RBig::ONE, |p, q| p * q)));
            }
        }
        Ok(ways)
    }

    fn pick<T: Ord>(&mut self, outcomes: Chances<T>) -> Result<T> {
        let Path { picks, chances, branches, is_left_out } = &mut self.path;
        if picks.len() == chances.len() {
            branches.extend((1..outcomes.0.len()).map(|other| [&picks[..], &[other]].concat()));
            picks.push(0);
        }
        *is_left_out = outcomes.0.is_empty();
        let (outcome, chance) = outcomes.into_iter().nth(picks[chances.len()]).ok_or(Mistake)?;
        chances.push(chance);
        Ok(outcome)
    }

    pub(super) fn roll(&mut self, dice: &Value) -> Result<Value> {
        match dice {
            Sequence(_) => Err(Mistake),
            Number(it) if super::outcomes::is_fraction(*it) => Err(Mistake),
            _ => self.pick(dice.total()?).map(Number),
        }
    }

    pub(super) fn roll_each(&mut self, pool: &Expression, scope: &mut Scope) -> Result<Value> {
        let pool = self.evaluate(pool, scope)?;
        let Sequence(_) = pool else {
            return self.pick(pool.as_thrown()?.rolls(self.highest_first)).map(Sequence);
        };
        Err(Mistake)
    }

    pub(super) fn draw(
        &mut self,
        count: Option<&Expression>,
        deck: &Place,
        scope: &mut Scope,
    ) -> Result<Value> {
        let size = count.map_or(Ok(Number(1)), |count| self.evaluate(count, scope))?;
        let (size, keys) = (self.pick(size.total()?)?, self.keys(deck, scope)?);
        let whole = scope.get_mut(&deck.variable).ok_or(Mistake)?;
        let cards = self.piece(whole, &keys)?.members()?;
        let hand = self.pick(hand(size, &cards)?.rolls(self.highest_first))?;
        *whole = self.with_piece(whole, &keys, Sequence(without(cards, &hand)))?;
        Ok(if count.is_some() { Sequence(hand) } else { Number(hand[0]) })
    }

    /// All that a step does is like one roll, though `given` may leave some of its runs out.
    pub(super) fn step(&mut self, call: &StepCall, scope: &mut Scope) -> Result<Value> {
        let hidden = self.enter(call, scope)?;
        let runs = self.block(&call.body, Runs::one(scope.clone()))?;
        let share = runs.0.values().fold(RBig::ZERO, |sum, chance| sum + chance);
        let end;
        (*scope, end) = self.pick(runs.0.into_iter().collect())?;
        *self.path.chances.last_mut().unwrap() *= share;
        leave(
            call,
            hidden,
            scope,
            if let Some(End::Result(result)) = end { result } else { Number(0) },
        )
    }

    /// Gives a step its own variables, and gives back those that they hide.
    pub(super) fn enter(&mut self, call: &StepCall, scope: &mut Scope) -> Result<Scope> {
        let arguments = self.evaluate_each(&call.arguments, scope)?;
        let hidden = scope.extract_if(.., |it, _| call.own.contains(it)).collect();
        scope.extend(call.own.iter().copied().zip(arguments));
        Ok(hidden)
    }
}

/// Ends a step with a `result`.
pub(super) fn leave(
    call: &StepCall,
    hidden: Scope,
    scope: &mut Scope,
    result: Value,
) -> Result<Value> {
    scope.retain(|it, _| !call.own.contains(it));
    scope.extend(hidden);
    if result.is_dice() { Err(Mistake) } else { Ok(result) }
}

/// Deals card after card.
pub(super) fn hand(size: i64, cards: &[i64]) -> Result<Value> {
    if !(0..=cards.len() as i64).contains(&size) {
        return Err(Mistake);
    }
    let one_more = |hand: &Vec<i64>| {
        let rest = Chances::even(without(cards.to_vec(), hand));
        rest.map(|card| sorted([&hand[..], &[*card]].concat(), false))
    };
    let rolls = (0..size).fold(Chances::even([Vec::new()]), |hands, _| hands.then(one_more));
    Ok(Pool(vec![Heap { rolls, die: None, cases: None }]))
}

pub(super) fn without(mut all: Vec<i64>, taken: &[i64]) -> Vec<i64> {
    for card in taken {
        if let Some(place) = all.iter().position(|other| other == card) {
            all.remove(place);
        }
    }
    all
}
