//! How to roll some dice, without their odds.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use oddsmith_dice::text::grouped;
use oddsmith_dice::{Budget, Stop};
use rustc_hash::FxBuildHasher;

use super::plain::Plain;
use super::roller::Roller;
use crate::Diagnostic;
use crate::diagnostic::Explanation;
use crate::diagnostic::Span;
use crate::ir::Library;
use crate::limits::MOST_RECIPE_DEPTH;
use crate::making::{Making, Outline, Outlined};
use crate::solve::{Exact, Known, Strategy};
use crate::syntax::FunctionId;
use crate::value::Value;
use crate::vm::{Call, Dice, Machine, Purpose};

/// Evaluation that builds recipes.
#[derive(Clone, Copy)]
pub(crate) struct Simulated;

#[derive(Clone)]
pub(crate) struct Recipe(Arc<Shared>);

struct Shared {
    method: Method,
    plain: Option<Plain>,
    outline: Outline,
    span: Span,
    hash: u64,
    depth: u32,
    exact: OnceLock<Known<f64>>,
    briefly: OnceLock<Option<Known<f64>>>,
    witness: OnceLock<Option<i64>>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Method {
    Made(Making<Recipe>),
    Expansion(Expansion),
}

/// A call that expands over dice, put off until they are rolled.
pub(super) struct Expansion {
    library: Arc<Library>,
    function: FunctionId,
    inputs: Vec<Value<Recipe>>,
    open: u32,
}

impl Recipe {
    fn new(method: Method, outline: Outline, span: Span) -> Result<Self, Diagnostic> {
        let (deepest, plain) = match &method {
            Method::Made(making) => {
                (making.parts().iter().map(|part| part.0.depth).max(), Plain::of(making))
            }
            Method::Expansion(expansion) => {
                let depth = |input: &Value<Self>| {
                    if let Value::Dice(dice) = input { dice.0.depth } else { 0 }
                };
                (expansion.inputs.iter().map(depth).max(), None)
            }
        };
        let (depth, hash) = (deepest.unwrap_or(0) + 1, FxBuildHasher.hash_one(&method));
        if depth > MOST_RECIPE_DEPTH {
            let limit = grouped(MOST_RECIPE_DEPTH);
            return Err(Diagnostic::limit(format!(
                "this is more than {limit} operations deep, the limit for rolling"
            ))
            .with_help("add many like dice with `d`, as in `1000d6`"));
        }
        let (exact, briefly, witness) = Default::default();
        Ok(Self(Arc::new(Shared {
            method,
            plain,
            outline,
            span,
            hash,
            depth,
            exact,
            briefly,
            witness,
        })))
    }

    pub(super) fn method(&self) -> &Method {
        &self.0.method
    }

    pub(super) fn plain(&self) -> Option<&Plain> {
        self.0.plain.as_ref()
    }

    pub(super) fn span(&self) -> Span {
        self.0.span
    }

    fn exactly(&self, machine: &mut Machine<Exact<f64>>) -> Result<Known<f64>, Diagnostic> {
        if let Some(known) = self.0.exact.get() {
            return Ok(known.clone());
        }
        let known = match self.method() {
            Method::Made(making) => {
                let making = making.convert(|part| part.exactly(machine))?;
                machine.make(making)
            }
            Method::Expansion(Expansion { library, function, inputs, open }) => {
                let inputs = inputs.iter().map(|input| input.convert(|dice| dice.exactly(machine)));
                let inputs = &inputs.collect::<Result<Vec<_>, _>>()?;
                let result = machine.invoke(
                    Call { library, function: *function, inputs, open: *open, span: self.span() },
                    Purpose::Call,
                );
                result.and_then(|result| machine.pool(&result.unwrap_or_default()))
            }
        };
        let known = known.map_err(|fault| fault.at(self.span()))?;
        Ok(self.0.exact.get_or_init(|| known).clone())
    }

    pub(super) fn witness(&self) -> &OnceLock<Option<i64>> {
        &self.0.witness
    }

    /// Its exact odds, if a short spell of work gives them.
    pub(super) fn briefly(&self, budget: &dyn Budget) -> Option<&Known<f64>> {
        let work = || {
            let spell = Spell { budget, polls: AtomicU32::new(0) };
            self.exactly(&mut Machine::new(Exact::new(Strategy::Quickest), &spell)).ok()
        };
        self.0.briefly.get_or_init(work).as_ref()
    }
}

/// A budget that ends after about a second's work.
struct Spell<'a> {
    budget: &'a dyn Budget,
    polls: AtomicU32,
}

impl Budget for Spell<'_> {
    fn poll(&self) -> Result<(), Stop> {
        if self.polls.fetch_add(1, Relaxed) < 2000 { self.budget.poll() } else { Err(Stop::Time) }
    }

    fn reserve(&self, bytes: u64) -> Result<(), Stop> {
        self.budget.reserve(bytes)
    }
}

impl Dice for Simulated {
    type Pool = Recipe;
    type Weight = f64;

    fn build(
        machine: &mut Machine<Self>,
        making: &Making<Recipe>,
        outline: Outline,
    ) -> Result<Recipe, Diagnostic> {
        Recipe::new(Method::Made(making.clone()), outline, machine.span)
    }

    fn expand(machine: &mut Machine<Self>, call: Call<Recipe>) -> Result<Recipe, Diagnostic> {
        machine.diagnostics.explain(call.span, Explanation::Simulated);
        // The body hasn't run, so there is no telling how deep it goes.
        machine.deepest = u32::MAX;
        let Call { function, open, .. } = call;
        let expansion = Expansion {
            library: call.library.clone(),
            function,
            inputs: call.inputs.to_vec(),
            open,
        };
        Recipe::new(Method::Expansion(expansion), Outline::DIE, call.span)
    }

    fn resolve(machine: &mut Machine<Self>, die: Recipe) -> Result<Recipe, Diagnostic> {
        match die.method() {
            Method::Expansion(_) if Roller::witness(machine, &die)?.is_none() => {
                machine.make(Making::Empty { size: 0 })
            }
            _ => Ok(die),
        }
    }

    fn exactly(machine: &mut Machine<Self>, pool: &Recipe) -> Result<Known<f64>, Diagnostic> {
        let mut exact = Machine::new(Exact::new(Strategy::Quickest), machine.meter.budget());
        exact.span = machine.span;
        pool.exactly(&mut exact)
    }
}

impl Expansion {
    pub(super) fn call(&self, span: Span) -> Call<'_, Recipe> {
        Call {
            library: &self.library,
            function: self.function,
            inputs: &self.inputs,
            open: self.open,
            span,
        }
    }

    fn identity(&self) -> (u64, FunctionId, &[Value<Recipe>], u32) {
        (self.library.number, self.function, &self.inputs, self.open)
    }
}

impl Outlined for Recipe {
    fn outline(&self) -> &Outline {
        &self.0.outline
    }

    fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    fn standard(&self, budget: &dyn Budget) -> Option<(u64, u64)> {
        match self.method() {
            Method::Made(Making::Fair { low: 1, high }) => Some((1, high.unsigned_abs())),
            Method::Made(Making::Repeat { count, die })
                if let Some((1, sides)) = die.standard(budget) =>
            {
                Some((*count, sides))
            }
            _ => self.briefly(budget)?.standard(budget),
        }
    }

    fn words(&self) -> usize {
        if let Method::Made(Making::Faces(faces)) = self.method() { faces.len() } else { 0 }
    }
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        // Recipes share their parts, so comparing deep ones part by part could take for ever.
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.hash == other.0.hash && self.0.depth < 8 && self.0.method == other.0.method
    }
}

impl Eq for Recipe {}

impl Hash for Recipe {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl PartialEq for Expansion {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Expansion {}

impl Hash for Expansion {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
