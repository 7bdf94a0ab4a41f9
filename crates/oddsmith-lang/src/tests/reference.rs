//! The language as its manual reads: a walk over the tree, in fractions, with no short cuts.
//!
//! It takes the tree from the parser, and shares nothing else with what it checks.

mod builtins;
mod chance;
mod chances;
mod notation;
mod operators;
mod outcomes;
mod pieces;
mod search;
mod statements;
mod value;

use std::collections::{BTreeMap, HashMap};

use dashu_ratio::RBig;

use self::chance::Path;
pub(super) use self::chances::Chances;
pub(super) use self::outcomes::encoded;
use self::statements::{End, Runs};
use self::value::Value::{self, Empty, Number, Pool, Sequence};
use crate::ops::Kind;
use crate::syntax::{Atom, Expression, Function, Shape, Step, Tree, Variable};

#[derive(Debug)]
pub(super) struct Mistake;
type Result<T> = std::result::Result<T, Mistake>;
type Scope = BTreeMap<Variable, Value>;

/// What a program comes to.
pub(super) struct Expected {
    pub(super) outputs: Vec<Chances<i64>>,
    /// Whether it fails after those.
    pub(super) fails: bool,
    /// Whether a loop was left with a few runs still in it.
    pub(super) is_rough: bool,
}

pub(super) fn run(tree: &Tree) -> Expected {
    outcomes::start_a_program();
    let mut interpreter = Interpreter {
        tree,
        functions: HashMap::new(),
        highest_first: true,
        function_depth: 10,
        explode_depth: 2,
        open: 0,
        path: Path::default(),
        outputs: Vec::new(),
        is_rough: false,
    };
    let runs = interpreter.block(&tree.statements, Runs::one(Scope::new()));
    let fails = !runs.is_ok_and(|runs| !runs.0.is_empty());
    Expected { outputs: interpreter.outputs, fails, is_rough: interpreter.is_rough }
}

struct Interpreter<'a> {
    tree: &'a Tree,
    functions: HashMap<Shape, &'a Function>,
    highest_first: bool,
    function_depth: i64,
    explode_depth: i64,
    open: i64,
    path: Path,
    outputs: Vec<Chances<i64>>,
    is_rough: bool,
}

impl Interpreter<'_> {
    fn evaluate(&mut self, expression: &Expression, scope: &mut Scope) -> Result<Value> {
        self.evaluate_steps(&expression.atom, &expression.steps, scope)
    }

    fn evaluate_steps(&mut self, atom: &Atom, steps: &[Step], scope: &mut Scope) -> Result<Value> {
        let mut value = match atom {
            Atom::Number(number) => Number(*number),
            Atom::Fraction(number) => Number(outcomes::of_rational((**number).clone())),
            Atom::Step(call) => self.step(call, scope)?,
            Atom::Name(place) => Number(outcomes::name(*place)),
            Atom::Variable(variable) => scope.get(variable).ok_or(Mistake)?.clone(),
            Atom::Roll(Kind::Sequence, pool) => self.roll_each(pool, scope)?,
            Atom::Roll(_, dice) => self.evaluate(dice, scope).and_then(|it| self.roll(&it))?,
            Atom::Draw { count, deck } => self.draw(count.as_deref(), deck, scope)?,
            Atom::List(operation, parts) => {
                let parts = self.evaluate_each(parts, scope)?;
                self.operate(operation, &parts)?
            }
            Atom::Call(shape, arguments) => {
                let arguments = self.evaluate_each(arguments, scope)?;
                self.call(*shape, arguments, scope.clone())?
            }
            Atom::Choose(_) | Atom::Checked(..) | Atom::Mistake(_) => return Err(Mistake),
        };
        for step in steps {
            let operands = [vec![value], self.evaluate_each(&step.operands, scope)?].concat();
            value = self.operate(&step.operation, &operands)?;
        }
        Ok(value)
    }

    fn evaluate_each(
        &mut self,
        expressions: &[Expression],
        scope: &mut Scope,
    ) -> Result<Vec<Value>> {
        expressions.iter().map(|expression| self.evaluate(expression, scope)).collect()
    }

    /// Unless the function rolls, all the runs of a call share one copy of the caller's `scope`.
    fn call(&mut self, shape: Shape, arguments: Vec<Value>, mut scope: Scope) -> Result<Value> {
        if self.open >= self.function_depth {
            return Ok(Empty(0));
        }
        let Some(function) = self.functions.get(&shape).copied() else {
            let name = &self.tree.shapes[shape.0];
            let kinds = builtins::parameters(name)?;
            let builtin =
                |it: &mut Self, values: Vec<_>| Ok(vec![(it.builtin(name, &values)?, RBig::ONE)]);
            return self.expand(kinds, arguments, false, builtin);
        };
        let kinds = function.parameters.iter().map(|(_, kind)| *kind);
        self.expand(kinds, arguments, function.rolls, |it, values| {
            // Of two parameters with one name, the first counts.
            scope.extend(function.parameters.iter().map(|(name, _)| *name).zip(values).rev());
            it.open += 1;
            if function.chooses {
                let results = it.best_play(&function.body, scope.clone());
                it.open -= 1;
                return Ok(vec![results?]);
            }
            let runs = it.block(&function.body, Runs::one(scope.clone()));
            it.open -= 1;
            let result = |((left, end), chance): ((Scope, Option<End>), RBig)| {
                if !function.rolls {
                    scope = left;
                }
                (if let Some(End::Result(result)) = end { result } else { Empty(0) }, chance)
            };
            Ok(runs?.0.into_iter().map(result).collect())
        })
    }

    /// Runs a `body` for each combination of values that the arguments can give its parameters.
    fn expand(
        &mut self,
        kinds: impl Iterator<Item = Option<Kind>>,
        arguments: Vec<Value>,
        mut expands: bool,
        mut body: impl FnMut(&mut Self, Vec<Value>) -> Result<Vec<(Value, RBig)>>,
    ) -> Result<Value> {
        let mut runs = vec![(Vec::new(), RBig::ONE)];
        for (kind, argument) in kinds.zip(arguments) {
            let cases: Vec<_> = match (kind, &argument) {
                (Some(Kind::Number), Sequence(_) | Pool(_) | Empty(_)) => {
                    expands = true;
                    argument.total()?.into_iter().map(|(total, p)| (Number(total), p)).collect()
                }
                (Some(Kind::Sequence), Pool(_) | Empty(_)) => {
                    expands = true;
                    let mut rolls = Vec::from_iter(argument.rolls(self.highest_first));
                    if self.highest_first && rolls.iter().any(|(roll, _)| roll.len() > 1) {
                        rolls.reverse();
                    }
                    rolls.into_iter().map(|(roll, p)| (Sequence(roll), p)).collect()
                }
                (Some(Kind::Sequence), Number(number)) => {
                    vec![(Sequence(vec![*number]), RBig::ONE)]
                }
                (Some(Kind::Dice), _) => vec![(argument.pool()?, RBig::ONE)],
                _ => vec![(argument, RBig::ONE)],
            };
            let mut longer = Vec::new();
            for (case, p) in &cases {
                longer.extend(
                    runs.iter().map(|(run, q)| ([run, &[case.clone()][..]].concat(), p * q)),
                );
            }
            runs = longer;
        }
        if !expands {
            return Ok(body(self, runs.remove(0).0)?.remove(0).0);
        }
        let mut results = Vec::new();
        for (run, p) in runs {
            for (result, q) in body(self, run)? {
                results.extend(result.total()?.into_iter().map(|(total, r)| (total, &p * &q * r)));
            }
        }
        Ok(Value::die(results.into_iter().collect()))
    }
}
