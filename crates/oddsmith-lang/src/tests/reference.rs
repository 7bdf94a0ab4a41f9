//! The language as its manual reads: a walk over the tree, in fractions, with no short cuts.
//!
//! It takes the tree from the parser, and shares nothing else with what it checks.

mod builtins;
mod chances;
mod notation;
mod operators;
mod value;

use std::collections::HashMap;

use dashu_ratio::RBig;

pub(super) use self::chances::Chances;
use self::value::Value::{self, Empty, Number, Pool, Sequence};
use crate::ops::Kind;
use crate::syntax::{Atom, Command, Expression, Function, Shape, Statement, Tree, Variable};

pub(super) struct Mistake;
type Result<T> = std::result::Result<T, Mistake>;
type Scope = HashMap<Variable, Value>;

/// The outputs that a program reaches, and whether it then fails.
pub(super) fn run(tree: &Tree) -> (Vec<Chances<i64>>, bool) {
    let mut interpreter = Interpreter {
        tree,
        functions: HashMap::new(),
        highest_first: true,
        function_depth: 10,
        explode_depth: 2,
        open: 0,
        outputs: Vec::new(),
    };
    let failed = interpreter.block(&tree.statements, &mut Scope::new()).is_err();
    (interpreter.outputs, failed)
}

struct Interpreter<'a> {
    tree: &'a Tree,
    functions: HashMap<Shape, &'a Function>,
    highest_first: bool,
    function_depth: i64,
    explode_depth: i64,
    open: i64,
    outputs: Vec<Chances<i64>>,
}

impl Interpreter<'_> {
    /// Gives the result, if the block reaches one.
    fn block(&mut self, statements: &[Statement], scope: &mut Scope) -> Result<Option<Value>> {
        for statement in statements {
            if let Some(result) = self.statement(statement, scope)? {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }

    fn statement(&mut self, statement: &Statement, scope: &mut Scope) -> Result<Option<Value>> {
        match statement {
            Statement::Assign(variable, value) => {
                scope.insert(*variable, self.evaluate(value, scope)?);
            }
            Statement::If { arms, otherwise } => {
                for (condition, body) in arms {
                    let Number(holds) = self.evaluate(condition, scope)? else {
                        return Err(Mistake);
                    };
                    if holds != 0 {
                        return self.block(body, scope);
                    }
                }
                return self.block(otherwise, scope);
            }
            Statement::Loop { variable, over, body } => {
                let Sequence(members) = self.evaluate(over, scope)? else { return Err(Mistake) };
                for member in members {
                    scope.insert(*variable, Number(member));
                    if let Some(result) = self.block(body, scope)? {
                        return Ok(Some(result));
                    }
                }
            }
            Statement::Result(value) => return self.evaluate(value, scope).map(Some),
            Statement::Command(Command::Output { value, .. }) => {
                let faces = self.evaluate(value, scope)?.faces()?;
                self.outputs.push(faces);
            }
            Statement::Command(Command::Define(id)) => {
                let function = &self.tree.functions[id.0];
                self.functions.insert(function.shape, function);
            }
            Statement::Command(Command::SetOrder(order)) => {
                self.highest_first = *order == oddsmith_dice::Order::HighestFirst;
            }
            Statement::Command(Command::SetFunctionDepth(depth)) => {
                self.function_depth = self.evaluate(depth, scope)?.number()?;
            }
            Statement::Command(Command::SetExplodeDepth(depth)) => {
                self.explode_depth = self.evaluate(depth, scope)?.number()?;
            }
        }
        Ok(None)
    }

    fn evaluate(&mut self, expression: &Expression, scope: &Scope) -> Result<Value> {
        let mut value = match &expression.atom {
            Atom::Number(number) => Number(*number),
            Atom::Variable(variable) => scope.get(variable).ok_or(Mistake)?.clone(),
            Atom::List(operation, parts) => {
                let parts = self.evaluate_each(parts, scope)?;
                self.operate(operation, &parts)?
            }
            Atom::Call(shape, arguments) => {
                let arguments = self.evaluate_each(arguments, scope)?;
                self.call(*shape, arguments, scope.clone())?
            }
            Atom::Mistake(_) => return Err(Mistake),
        };
        for step in &expression.steps {
            let operands = [vec![value], self.evaluate_each(&step.operands, scope)?].concat();
            value = self.operate(&step.operation, &operands)?;
        }
        Ok(value)
    }

    fn evaluate_each(&mut self, expressions: &[Expression], scope: &Scope) -> Result<Vec<Value>> {
        expressions.iter().map(|expression| self.evaluate(expression, scope)).collect()
    }

    /// All the runs of a call share one copy of the caller's `scope`.
    fn call(&mut self, shape: Shape, arguments: Vec<Value>, mut scope: Scope) -> Result<Value> {
        if self.open >= self.function_depth {
            return Ok(Empty(0));
        }
        let Some(function) = self.functions.get(&shape).copied() else {
            let name = &self.tree.shapes[shape.0];
            let kinds = builtins::parameters(name)?;
            return self.expand(kinds, arguments, |it, values| it.builtin(name, &values).map(Some));
        };
        let kinds = function.parameters.iter().map(|(_, kind)| *kind);
        self.expand(kinds, arguments, |it, values| {
            // Of two parameters with one name, the first counts.
            scope.extend(function.parameters.iter().map(|(name, _)| *name).zip(values).rev());
            it.open += 1;
            let result = it.block(&function.body, &mut scope);
            it.open -= 1;
            result
        })
    }

    /// Runs a `body` for each combination of values that the arguments can give its parameters.
    fn expand(
        &mut self,
        kinds: impl Iterator<Item = Option<Kind>>,
        arguments: Vec<Value>,
        mut body: impl FnMut(&mut Self, Vec<Value>) -> Result<Option<Value>>,
    ) -> Result<Value> {
        let (mut runs, mut expands) = (vec![(Vec::new(), RBig::ONE)], false);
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
            return Ok(body(self, runs.remove(0).0)?.unwrap_or(Empty(0)));
        }
        let mut results = Vec::new();
        for (run, p) in runs {
            let result = body(self, run)?.unwrap_or(Empty(0));
            results.extend(result.total()?.into_iter().map(|(total, q)| (total, &p * q)));
        }
        Ok(Value::die(results.into_iter().collect()))
    }
}
