//! Emitting a routine's instructions.

mod call;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use self::call::Helper;
use super::free_variables::common;
use super::{Address, Instruction, Library, Loop, Operands, Operate, Register, Routine, Site};
use crate::builtin::Builtin;
use crate::diagnostic::Span;
use crate::operator::{Binary, Operation};
use crate::syntax::{
    Atom, Command, Expression, FunctionId, Item, LabelPart, Statement, Tree, Variable,
};
use crate::value::Value;

/// The longest range of plain numbers that is made a constant.
const CONSTANT_MEMBERS: u64 = 1000;

pub(super) struct Lowering<'a> {
    tree: &'a Tree,
    /// The functions in force, which outside functions change as the program runs.
    library: Option<&'a Library>,
    routine: Routine,
    numbers: FxHashMap<i64, Register>,
    scope: Scope,
    /// The registers that surely have a value here, or `None` where nothing can arrive.
    set: Option<FixedBitSet>,
    loops_open: usize,
    /// Outside functions, the temporaries that this statement has taken and those that are free.
    /// Reusing them frees the dice that they hold.
    taken: Vec<Register>,
    free: Vec<Register>,
    /// The helpers that are being written out, outermost first.
    helpers: Vec<Helper>,
}

/// The function, or the helper within it, that is being compiled.
#[derive(Default)]
struct Scope {
    variables: FxHashMap<Variable, Register>,
    level: u32,
    /// For a helper: where its result goes, and the jumps that leave it.
    exits: Option<(Register, Vec<Address>)>,
}

impl<'a> Lowering<'a> {
    pub(super) fn function(library: &'a Library, id: FunctionId) -> Routine {
        let (function, free_variables) =
            (&library.tree.functions[id.0], library.free_variables(id));
        let (parameters, kinds): (Vec<_>, _) = function.parameters.iter().copied().unzip();
        let mut compiler =
            Self::new(&library.tree, Some(library), &parameters, &free_variables.variables);
        let assigned = library.uses(id).assigned.ones();
        let overwritten =
            assigned.filter_map(|variable| compiler.scope.variables.get(&Variable(variable)));
        let overwritten = overwritten.copied().collect();
        compiler.block(&function.body);
        compiler.emit(Instruction::Finish, function.name);
        Routine {
            kinds,
            overwritten,
            recursive: free_variables.recursive,
            name: function.name,
            ..compiler.finish()
        }
    }

    /// Each variable of the top level is the register of its own number.
    pub(super) fn top_level(tree: &'a Tree) -> Routine {
        let variables: Vec<_> = (0..tree.variables.len()).map(Variable).collect();
        let mut compiler = Self::new(tree, None, &[], &variables);
        compiler.block(&tree.statements);
        compiler.emit(Instruction::Finish, Span::default());
        compiler.finish()
    }

    fn new(
        tree: &'a Tree,
        library: Option<&'a Library>,
        parameters: &[Variable],
        inherited: &[Variable],
    ) -> Self {
        let mut compiler = Self {
            tree,
            library,
            routine: Routine { inherited: inherited.to_vec(), ..Routine::default() },
            numbers: FxHashMap::default(),
            scope: Scope::default(),
            set: Some((0..parameters.len()).collect()),
            loops_open: 0,
            taken: Vec::new(),
            free: Vec::new(),
            helpers: Vec::new(),
        };
        for variable in parameters.iter().chain(inherited) {
            let register = compiler.register(Value::Unset);
            compiler.scope.variables.entry(*variable).or_insert(register);
        }
        compiler
    }

    fn finish(mut self) -> Routine {
        self.routine.loops.sort_by_key(|(body, _)| *body.start());
        self.routine
    }

    fn register(&mut self, initial: Value<()>) -> Register {
        self.routine.registers.push(initial);
        self.routine.registers.len() as Register - 1
    }

    fn variable(&mut self, variable: Variable) -> Register {
        let known = self.scope.variables.get(&variable).copied();
        let register = known.unwrap_or_else(|| self.register(Value::Unset));
        self.scope.variables.insert(variable, register);
        register
    }

    fn is_set(&self, register: Register) -> bool {
        self.set.as_ref().is_none_or(|set| set.contains(register as usize))
    }

    fn mark_set(&mut self, register: Register) {
        if let Some(set) = &mut self.set {
            set.grow_and_insert(register as usize);
        }
    }

    fn here(&self) -> Address {
        self.routine.code.len() as Address
    }

    fn emit(&mut self, instruction: Instruction, span: Span) -> Address {
        let site = Site {
            span,
            level: self.scope.level,
            in_loop: self.loops_open > 0,
            mentions: Vec::new(),
        };
        self.routine.sites.push(site);
        self.routine.code.push(instruction);
        self.here() - 1
    }

    /// Points the jump at `from` to the next instruction.
    fn land(&mut self, from: Address) {
        let here = self.here();
        match &mut self.routine.code[from as usize] {
            Instruction::Jump(target)
            | Instruction::Unless(_, target)
            | Instruction::CompareUnless(.., target)
            | Instruction::EnterRange(_, target)
            | Instruction::EnterSequence(_, target) => *target = here,
            Instruction::Call(call) => call.after = here,
            _ => {}
        }
    }

    fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Assign(variable, value) => {
                    let to = self.variable(*variable);
                    self.compute_into(value, to);
                    self.mark_set(to);
                }
                Statement::If { arms, otherwise } => self.conditional(arms, otherwise),
                Statement::Loop { variable, over, body } => self.repeat(*variable, over, body),
                Statement::Result(value) => self.result(value),
                Statement::Command(command) => self.command(command),
            }
            self.free.append(&mut self.taken);
        }
    }

    fn command(&mut self, command: &Command) {
        let mut span = Span::default();
        let mut operand = |expression: &Expression| {
            span = expression.span;
            self.compute(expression, None)
        };
        let lowered = match command {
            Command::Output { value, label } => {
                let value = operand(value);
                for part in label.iter().flatten() {
                    if let LabelPart::Value(variable, span) = *part {
                        self.read(variable, span);
                    }
                }
                Command::Output { value, label: label.clone() }
            }
            Command::Define(function) => Command::Define(*function),
            Command::SetOrder(order) => Command::SetOrder(*order),
            Command::SetFunctionDepth(depth) => Command::SetFunctionDepth(operand(depth)),
            Command::SetExplodeDepth(depth) => Command::SetExplodeDepth(operand(depth)),
        };
        self.emit(Instruction::Command(Box::new(lowered)), span);
    }

    fn result(&mut self, value: &Expression) {
        if let Some((to, _)) = self.scope.exits {
            if !self.call_again(value, to) {
                self.compute_into(value, to);
            }
            let exit = self.emit(Instruction::Jump(0), value.span);
            self.scope.exits.iter_mut().for_each(|(_, exits)| exits.push(exit));
        } else {
            let result = self.compute(value, None);
            self.emit(Instruction::Return(result), value.span);
        }
        self.set = None;
    }

    fn conditional(&mut self, arms: &[(Expression, Vec<Statement>)], otherwise: &[Statement]) {
        let (mut ends, mut set_after) = (Vec::new(), None);
        for (index, (condition, body)) in arms.iter().enumerate() {
            let skips = self.skip_unless(condition);
            let set_before = self.set.clone();
            self.block(body);
            if self.set.is_some() && (index + 1 < arms.len() || !otherwise.is_empty()) {
                ends.push(self.emit(Instruction::Jump(0), condition.span));
            }
            set_after = common(set_after, std::mem::replace(&mut self.set, set_before));
            skips.into_iter().for_each(|skip| self.land(skip));
        }
        self.block(otherwise);
        self.set = common(set_after, self.set.take());
        ends.into_iter().for_each(|end| self.land(end));
    }

    /// Emits the jumps that are taken when `condition` doesn't hold.
    fn skip_unless(&mut self, condition: &Expression) -> Vec<Address> {
        let holds = self.compute(condition, None);
        let mut skips = Vec::new();
        if !condition.steps.is_empty()
            && let Some(last) = self.routine.code.last_mut()
            && let Instruction::Compare(comparison, operands) = *last
        {
            *last = Instruction::CompareUnless(comparison, operands, 0);
            skips.push(self.here() - 1);
        }
        let skip = self.emit(Instruction::Unless(holds, 0), condition.span);
        condition.visit_atoms(&mut |atom| {
            if let Atom::Variable(variable) = *atom {
                let mention = (variable, self.variable(variable));
                self.routine.sites[skip as usize].mentions.push(mention);
            }
        });
        skips.push(skip);
        skips
    }

    fn repeat(&mut self, variable: Variable, over: &Expression, body: &[Statement]) {
        let (counter, bound) = (self.register(Value::Unset), self.register(Value::Unset));
        let lap = Loop { variable: self.variable(variable), counter, bound };
        let (enter, next): (fn(_, _) -> _, fn(_, _) -> _) = if let Atom::Sequence(items) =
            &over.atom
            && let ([Item { first, last: Some(last), repeat: None }], []) =
                (&items[..], &over.steps[..])
        {
            self.compute_into(first, counter);
            self.compute_into(last, bound);
            (Instruction::EnterRange, Instruction::NextInRange)
        } else {
            self.compute_into(over, bound);
            (Instruction::EnterSequence, Instruction::NextInSequence)
        };
        let entry = self.emit(enter(lap, 0), over.span);
        let set_before = self.set.clone();
        self.mark_set(lap.variable);
        self.loops_open += 1;
        self.block(body);
        let end = self.emit(next(lap, entry + 1), over.span);
        self.loops_open -= 1;
        self.routine.loops.push((entry + 1..=end, counter));
        self.set = set_before;
        self.land(entry);
    }

    fn compute_into(&mut self, expression: &Expression, to: Register) {
        let from = self.compute(expression, Some(to));
        if from != to {
            self.emit(Instruction::Copy { to, from }, expression.span);
        }
    }

    /// Gives the register with the expression's value, which is `wish` if that saves a copy.
    fn compute(&mut self, expression: &Expression, wish: Option<Register>) -> Register {
        if let Some(number) = expression.literal() {
            return self.number(number);
        }
        let steps = expression.steps.len();
        let mut value =
            self.atom(&expression.atom, expression.atom_span, wish.filter(|_| steps == 0));
        for (done, step) in (1..).zip(&expression.steps) {
            let operands = [value].into_iter().chain(self.compute_each(&step.operands)).collect();
            value = self.destination(wish.filter(|_| done == steps));
            self.operate(step.operation, operands, value, step.span);
        }
        value
    }

    fn compute_each(&mut self, expressions: &[Expression]) -> Vec<Register> {
        expressions.iter().map(|expression| self.compute(expression, None)).collect()
    }

    fn destination(&mut self, wish: Option<Register>) -> Register {
        wish.unwrap_or_else(|| {
            let temporary = self.free.pop().unwrap_or_else(|| self.register(Value::Unset));
            self.taken.extend(self.library.is_none().then_some(temporary));
            temporary
        })
    }

    fn read(&mut self, variable: Variable, span: Span) -> Register {
        let register = self.variable(variable);
        if !self.is_set(register) {
            self.emit(Instruction::Check(register, variable), span);
            self.mark_set(register);
        }
        register
    }

    fn number(&mut self, number: i64) -> Register {
        let known = self.numbers.get(&number).copied();
        let register = known.unwrap_or_else(|| self.register(Value::Number(number)));
        self.numbers.insert(number, register);
        register
    }

    fn atom(&mut self, atom: &Atom, span: Span, wish: Option<Register>) -> Register {
        match atom {
            Atom::Number(number) => self.number(*number),
            Atom::Variable(variable) => self.read(*variable, span),
            Atom::Sequence(items) => {
                if let Some(members) = constant_members(items) {
                    return self.register(Value::sequence(members));
                }
                let items =
                    items.iter().map(|item| item.map(|part| self.compute(part, None))).collect();
                let to = self.destination(wish);
                self.emit(Instruction::Sequence { to, items }, span);
                to
            }
            Atom::Mix(parts) => {
                let (operands, to) = (self.compute_each(parts), self.destination(wish));
                self.operate(Operation::Mix, operands, to, span);
                to
            }
            Atom::Call(shape, arguments) => {
                let (arguments, to) = (self.compute_each(arguments), self.destination(wish));
                self.call(*shape, arguments, to, span);
                to
            }
            Atom::Mistake(mistake) => {
                self.emit(Instruction::Fail(mistake.clone()), span);
                self.destination(wish)
            }
        }
    }

    fn operate(&mut self, operation: Operation, operands: Vec<Register>, to: Register, span: Span) {
        let pair = Operands { to, left: operands[0], right: operands[operands.len() - 1] };
        let instruction = match operation {
            Operation::Binary(Binary::Add) => Instruction::Add(pair),
            Operation::Binary(Binary::Subtract) => Instruction::Subtract(pair),
            Operation::Binary(Binary::Compare(comparison)) => {
                Instruction::Compare(comparison, pair)
            }
            Operation::Binary(binary) => Instruction::Binary(binary, pair),
            Operation::Builtin(Builtin::Extreme(binary)) => Instruction::Extreme(binary, pair),
            Operation::Select => Instruction::Select(pair),
            _ => Instruction::Operate(Box::new(Operate { operation, to, operands })),
        };
        self.emit(instruction, span);
    }
}

/// The members of a sequence that is written with plain numbers and short ranges.
fn constant_members(items: &[Item]) -> Option<Vec<i64>> {
    let mut members = Vec::new();
    for item in items {
        let first = item.first.literal()?;
        let last = item.last.as_ref().map_or(Some(first), Expression::literal)?;
        if item.repeat.is_some()
            || last != first
                && last.abs_diff(first) > CONSTANT_MEMBERS.saturating_sub(members.len() as u64)
        {
            return None;
        }
        members.extend(first..=last);
    }
    Some(members)
}
