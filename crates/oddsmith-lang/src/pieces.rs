//! A variable for each member and each field: scalar replacement, as compilers call it.
//!
//! What is found of variables then holds for pieces too, so that one may be dead, a tally or a score,
//! and to change one makes no new record. It is only a short cut. A variable whose structure isn't
//! the same throughout stays whole, and the machine changes that.
//!
//! A pass rewrites the program by the structures that are known, and widens them by what it finds
//! assigned. The first pass that widens none has it right. Scope is dynamic, so they go by name.

mod expression;
mod place;
mod structure;
mod value;

use rustc_hash::FxHashMap;

use self::structure::{Key, Pieces, Sort, Structure};
use self::value::Value;
use crate::diagnostic::Span;
use crate::ir::maybe_unassigned;
use crate::ops::Kind;
use crate::syntax::{Atom, Expression, Function, Names, Shape, Statement, Tree, Variable};

/// If so many don't settle it, every variable stays whole.
const MOST_PASSES: usize = 16;

pub(crate) fn split(tree: &mut Tree) {
    if !tree.all_statements().any(Statement::changes_a_piece) {
        return;
    }
    // Only the machine can tell whether these have a value, so they stay whole. A sweep's counter is one.
    let unsure = maybe_unassigned(tree).into_iter().map(|it| (it, Pieces::Whole(Sort::NUMBER)));
    let (structures, variables) = (unsure.collect(), tree.variables.clone());
    let (mut functions, wholes, results, has_widened): (FxHashMap<_, Vec<_>>, _, _, _) =
        Default::default();
    tree.functions.iter().for_each(|it| functions.entry(it.shape).or_default().push(it));
    let mut pass = Pass { tree, functions, structures, variables, wholes, results, has_widened };
    let settled = (0..MOST_PASSES).find_map(|_| {
        pass.has_widened = false;
        let statements = pass.block(&tree.statements);
        let bodies = Vec::from_iter(tree.functions.iter().map(|it| pass.function(it)));
        (!pass.has_widened).then_some((statements, bodies))
    });
    if let Some((statements, bodies)) = settled {
        (tree.variables, tree.wholes, tree.statements) = (pass.variables, pass.wholes, statements);
        tree.functions.iter_mut().zip(bodies).for_each(|(function, body)| function.body = body);
    }
}

struct Pass<'a> {
    tree: &'a Tree,
    functions: FxHashMap<Shape, Vec<&'a Function>>,
    /// All that each variable is given anywhere.
    structures: FxHashMap<Variable, Structure>,
    /// The program's own, and those that are added.
    variables: Names,
    wholes: FxHashMap<Variable, Variable>,
    /// Those of the step that this is in.
    results: Sort,
    has_widened: bool,
}

type Block = Vec<Statement>;

impl Pass<'_> {
    /// A call passes whole values, so the function starts by taking them apart.
    fn function(&mut self, function: &Function) -> Block {
        let mut block = Block::new();
        for &(parameter, _) in &function.parameters {
            if let pieces @ (Pieces::Record(_) | Pieces::List(_)) =
                self.read(parameter, function.name)
            {
                let whole = Expression::new(Atom::Variable(parameter), function.name);
                let taken = pieces.taken_from(whole).into_iter();
                block.extend(taken.map(|(piece, value)| Statement::Assign(piece, value)));
            }
        }
        block.extend(self.block(&function.body));
        block
    }

    fn block(&mut self, statements: &[Statement]) -> Block {
        let mut block = Block::new();
        statements.iter().for_each(|statement| self.statement(statement, &mut block));
        block
    }

    fn statement(&mut self, statement: &Statement, block: &mut Block) {
        let rewritten = match statement {
            Statement::Assign(variable, value) => {
                return self.assign((*variable, &[]), value, block);
            }
            Statement::Put(place, value) => return self.put(place, value, block),
            Statement::Perform(step) => Statement::Perform(self.whole(step)),
            Statement::If { arms, otherwise } => Statement::If {
                arms: arms.iter().map(|(it, body)| (self.whole(it), self.block(body))).collect(),
                otherwise: self.block(otherwise),
            },
            Statement::Loop { variable, over, body } => {
                self.widen((*variable, &[]), &Pieces::Whole(Sort::NUMBER));
                Statement::Loop {
                    variable: *variable,
                    over: self.whole(over),
                    body: self.block(body),
                }
            }
            Statement::While { condition, body } => {
                Statement::While { condition: self.whole(condition), body: self.block(body) }
            }
            Statement::Given(condition) => Statement::Given(self.whole(condition)),
            Statement::Secret(span, body) => Statement::Secret(*span, self.block(body)),
            Statement::Show { value, to } => Statement::Show {
                value: self.whole(value),
                to: to.as_ref().map(|it| self.whole(it)),
            },
            Statement::Players(players) => Statement::Players(self.whole(players)),
            Statement::Result(result) => {
                let value = self.value(result);
                self.results = self.results.or(value.sort());
                Statement::Result(value.whole(result.span))
            }
            Statement::Break(_) => statement.clone(),
            Statement::Command(command) => {
                command.shown().for_each(|(variable, _)| self.keep_whole((variable, &[])));
                Statement::Command(command.map(|operand| self.whole(operand)))
            }
        };
        block.push(rewritten);
    }

    /// Gives a `value` to all that lies at a `node`.
    fn assign(&mut self, node: Node, value: &Expression, block: &mut Block) {
        let mut pairs = self.pairs(node, value);
        // All are worked out before any is assigned.
        let is_seen = |(at, (piece, _)): (usize, &(Variable, _))| {
            pairs[at + 1..]
                .iter()
                .any(|(_, later): &(_, Expression)| later.reads(*piece) || later.calls())
        };
        if pairs.iter().enumerate().any(is_seen) {
            for (index, (_, piece)) in pairs.iter_mut().enumerate() {
                let aside = self.unnamed(value.span, &format!("piece {index}"));
                let held = Expression::new(Atom::Variable(aside), piece.span);
                block.push(Statement::Assign(aside, std::mem::replace(piece, held)));
            }
        }
        block.extend(pairs.into_iter().map(|(piece, value)| Statement::Assign(piece, value)));
    }

    /// Each variable at a `node`, with its part of a `value`, in the order in which those are written.
    fn pairs(
        &mut self,
        node @ (variable, keys): Node,
        value: &Expression,
    ) -> Vec<(Variable, Expression)> {
        let (pieces, mut pairs) = (self.value(value), Vec::new());
        self.widen(node, &pieces.structure());
        if let Some(targets) = self.read(variable, value.span).into_part(keys) {
            targets.pair_with(pieces, value.span, &mut pairs);
        }
        pairs
    }

    fn structure(&self, variable: Variable) -> &Structure {
        self.structures.get(&variable).unwrap_or(const { &Pieces::Whole(Sort::NOTHING) })
    }

    /// Notes that a `node` may be given a value that has this `structure`.
    fn widen(&mut self, (variable, keys): Node, structure: &Structure) {
        let widened = self.structure(variable).widened(keys, structure);
        self.has_widened |= widened != *self.structure(variable);
        self.structures.insert(variable, widened);
    }

    fn keep_whole(&mut self, node @ (variable, keys): Node) {
        let sort = keys.iter().fold(self.structure(variable), |it, key| it.part(*key)).sort();
        self.widen(node, &Pieces::Whole(Sort { only: None, ..sort }));
    }

    /// The variables that a `variable` is split into. A piece that is always the same number needs none.
    fn read(&mut self, variable: Variable, span: Span) -> Value {
        let structure = self.structure(variable).clone();
        if let Pieces::Whole(sort) = structure {
            return Value::of(Expression::new(Atom::Variable(variable), span), sort);
        }
        self.pieces(&structure, self.variables[variable.0].clone(), (variable, span))
    }

    /// Each is known by the `name` that would read it, such as `1@PARTY.hp`.
    fn pieces(
        &mut self,
        structure: &Structure,
        name: String,
        of @ (whole, span): (Variable, Span),
    ) -> Value {
        match structure {
            Pieces::Whole(Sort { only: Some(number), .. }) => Value::number(*number, span),
            Pieces::Whole(sort) => {
                let piece = Variable(self.variables.insert_full(name).0);
                self.wholes.insert(piece, whole);
                Value::of(Expression::new(Atom::Variable(piece), span), *sort)
            }
            Pieces::List(members) => {
                let member = |(position, it)| self.pieces(it, format!("{position}@{name}"), of);
                Pieces::List((1..).zip(members).map(member).collect())
            }
            Pieces::Record(fields) => {
                Pieces::Record(Vec::from_iter(fields.iter().map(|(field, held)| {
                    let is_plain =
                        !name.contains('@') || matches!(held, Pieces::Whole(it) if it.is_one());
                    let (open, close) = if is_plain { ("", "") } else { ("(", ")") };
                    let name = format!("{open}{name}{close}.{}", self.tree.fields[*field as usize]);
                    (*field, self.pieces(held, name, of))
                })))
            }
        }
    }

    /// A variable that serves a `purpose` for what stands at a `span`. It is the same in each pass.
    fn unnamed(&mut self, Span { start, end }: Span, purpose: &str) -> Variable {
        Variable(self.variables.insert_full(format!("{purpose} {start} {end}")).0)
    }

    /// Notes what the functions that a `call` may go to are given.
    fn pass_on(&mut self, call: &Atom, arguments: &[Value]) {
        let Atom::Call(shape, _) = call else { return };
        let functions = self.functions.get(shape).cloned().into_iter().flatten();
        for (&(parameter, kind), argument) in
            functions.flat_map(|it| it.parameters.iter().zip(arguments))
        {
            let passed = match (kind, argument.structure()) {
                (None, same)
                | (_, same @ Pieces::Whole(Sort::NOTHING))
                | (Some(Kind::Number), same @ Pieces::Record(_))
                | (Some(Kind::Sequence), same @ Pieces::List(_)) => same,
                (Some(kind), _) => Pieces::Whole(kind.into()),
            };
            self.widen((parameter, &[]), &passed);
        }
    }
}

/// A variable, and the way to a piece of it.
type Node<'a> = (Variable, &'a [Key]);
