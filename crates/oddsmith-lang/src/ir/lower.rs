//! Emitting a routine's instructions.

mod call;
mod chance;
mod choice;
mod expression;
mod loops;
mod place;
mod secret;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use self::loops::Open;
use super::free_variables::common;
use super::routine::Provenance;
use super::{
    Address, CallSite, Definitions, FunctionTable, Inlined, Instruction, Loop, Register, Routine,
};
use crate::diagnostic::Span;
use crate::ops::piece::Role;
use crate::ops::{Kind, Value};
use crate::syntax::{Command, Contents, Expression, FunctionId, Statement, Variable};

struct Lowering<'a> {
    definitions: &'a Definitions,
    /// At the top level, the definitions change as the program runs.
    is_top_level: bool,
    routine: Routine,
    numbers: FxHashMap<i64, Register>,
    scope: Scope,
    /// The registers that surely have a value here, or `None` where nothing can arrive.
    set: Option<FixedBitSet>,
    loops_open: usize,
    /// Those of them that are written with `loop`, outermost first.
    laps: Arc<[Loop]>,
    /// The loops that are written around here, outermost first.
    open: Vec<Open>,
    /// The jumps that leave them by `break`, each with the depth of its loop.
    breaks: Vec<(usize, Address)>,
    /// In a game that has `given`: whether a choice has been made.
    has_chosen: Option<Register>,
    in_output: bool,
    in_secret: bool,
    /// Whether the operand of a `roll` is being emitted.
    in_roll: bool,
    /// At the top level, the variables that a call may read.
    shared: Arc<[(Variable, Register)]>,
    /// At the top level, the temporaries that this statement has taken and those that are free.
    /// Reusing them frees the dice that they hold.
    taken: Vec<Register>,
    free: Vec<Register>,
    /// The functions being inlined, outermost first, each with the way back in for its tail calls.
    inlining: Vec<(FunctionId, Option<Inlined>)>,
}

/// The function being lowered, or the one being inlined into it.
#[derive(Default)]
struct Scope {
    variables: FxHashMap<Variable, Register>,
    /// Unless a result ends the routine.
    exits: Option<Exits>,
}

/// The ways out of a step, or of a function that is inlined.
struct Exits {
    /// Where its result goes.
    to: Register,
    jumps: Vec<Address>,
    /// How many loops are open around it.
    depth: usize,
    is_step: bool,
}

impl Routine {
    pub(crate) fn function(definitions: &Definitions, id: FunctionId) -> Self {
        let (function, free) = (&definitions.tree.functions[id.0], definitions.free_variables(id));
        let parameters: Vec<_> =
            function.parameters.iter().map(|(variable, _)| *variable).collect();
        let mut lowering = Lowering::new(definitions, &parameters, &free.variables);
        let uses = definitions.uses(id);
        for variable in uses.assigned.ones() {
            let Some(&input) = lowering.scope.variables.get(&Variable(variable)) else { continue };
            let is_in_part = uses.in_part.contains(variable)
                || definitions.tree.wholes.contains_key(&Variable(variable));
            let is_carried = input as usize >= parameters.len() && !is_in_part;
            lowering.routine.carried.extend(is_carried.then_some(input));
            lowering.routine.overwritten.extend((!is_carried).then_some(input));
        }
        if function.rolls {
            lowering.routine.overwritten = (0..lowering.routine.inputs as Register).collect();
        }
        let kinds =
            (0..).zip(&function.parameters).filter_map(|(at, (_, kind))| Some((at, (*kind)?)));
        let rolls: Vec<_> = kinds.filter(|(_, kind)| *kind != Kind::Dice).collect();
        let game =
            if function.chooses { Contents::of(&function.body) } else { Contents::default() };
        let routine = &mut lowering.routine;
        (routine.chooses, routine.has_secrets, routine.has_players) =
            (game.chooses, game.secrets, game.players);
        if !rolls.is_empty() {
            lowering.emit(Instruction::Roll(rolls.clone()), function.name);
            rolls.into_iter().for_each(|(it, _)| lowering.let_see(it, it, function.name));
        }
        if game.givens {
            lowering.has_chosen = Some(lowering.counter(function.name));
        }
        lowering.block(&function.body);
        Self { recursive: free.recursive, rolls: function.rolls, ..lowering.finish(function.name) }
    }

    /// Each variable of the top level is the register of its own number.
    pub(crate) fn top_level(definitions: &Definitions) -> Self {
        let tree = &definitions.tree;
        let variables: Vec<_> = (0..tree.variables.len()).map(Variable).collect();
        let shared = definitions.all_free_variables().map(|it| (it, it.0 as Register)).collect();
        let (settled, last) = settled_definitions(definitions).unzip();
        let (before, after) = tree.statements.split_at(settled.unwrap_or(0));
        let mut lowering =
            Lowering { is_top_level: true, shared, ..Lowering::new(definitions, &[], &variables) };
        lowering.block(before);
        lowering.definitions = last.as_ref().unwrap_or(definitions);
        lowering.block(after);
        Self { rolls: tree.rolls, ..lowering.finish(Span::default()) }
    }
}

/// For a top level that rolls: how many statements it takes to define every function for good, and
/// those definitions. Later calls can then be inlined, so that a plan sees into them.
fn settled_definitions(definitions: &Definitions) -> Option<(usize, Definitions)> {
    let tree = &definitions.tree;
    let (mut table, mut defined, mut statements) = (FunctionTable::new(tree.shapes.len()), 0, 0);
    for (count, statement) in (1..).zip(&tree.statements).filter(|_| tree.rolls) {
        if let Statement::Command(Command::Define(function)) = *statement {
            table.define(tree.functions[function.0].shape, function);
            (defined, statements) = (defined + 1, count);
        }
    }
    (tree.rolls && defined == tree.functions.len()).then(|| (statements, definitions.with(table)))
}

impl<'a> Lowering<'a> {
    fn new(definitions: &'a Definitions, parameters: &[Variable], free: &[Variable]) -> Self {
        let mut lowering = Self {
            definitions,
            is_top_level: false,
            routine: Routine { inputs: parameters.len() + free.len(), ..Routine::default() },
            numbers: FxHashMap::default(),
            scope: Scope::default(),
            set: Some((0..parameters.len()).collect()),
            loops_open: 0,
            laps: Arc::default(),
            open: Vec::new(),
            breaks: Vec::new(),
            has_chosen: None,
            in_output: false,
            in_secret: false,
            in_roll: false,
            shared: Arc::default(),
            taken: Vec::new(),
            free: Vec::new(),
            inlining: Vec::new(),
        };
        for variable in parameters.iter().chain(free) {
            let register = lowering.register(None);
            lowering.scope.variables.entry(*variable).or_insert(register);
            lowering.routine.variables.insert(register, *variable);
        }
        lowering
    }

    fn finish(mut self, name: Span) -> Routine {
        self.emit(Instruction::Return(None), name);
        self.routine.loops.sort_by_key(|(body, _)| *body.start());
        Routine { name, ..self.routine }
    }

    fn register(&mut self, constant: Option<Value>) -> Register {
        self.routine.constants.push(constant);
        self.routine.constants.len() as Register - 1
    }

    fn variable(&mut self, variable: Variable) -> Register {
        let known = self.scope.variables.get(&variable).copied();
        let register = known.unwrap_or_else(|| self.register(None));
        self.scope.variables.insert(variable, register);
        self.routine.variables.insert(register, variable);
        register
    }

    /// Has each variable stand for a register of its `own` while something is emitted.
    fn hiding<T>(&mut self, own: &[(Variable, Register)], emit: impl FnOnce(&mut Self) -> T) -> T {
        let (shared, mut hidden) = (self.shared.clone(), Vec::new());
        for &(variable, register) in own {
            hidden.push((variable, self.scope.variables.insert(variable, register)));
            self.routine.variables.insert(register, variable);
            if let Ok(index) = shared.binary_search_by_key(&variable, |it| it.0) {
                Arc::make_mut(&mut self.shared)[index].1 = register;
            }
        }
        let emitted = emit(self);
        for (variable, register) in hidden {
            self.scope.variables.remove(&variable);
            self.scope.variables.extend(register.map(|it| (variable, it)));
        }
        self.shared = shared;
        emitted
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
        let level = self.inlining.len() as u32;
        let (in_loop, in_output, in_secret) = (self.loops_open > 0, self.in_output, self.in_secret);
        let (pitfall, telling) = Default::default();
        let provenance =
            Provenance { span, level, in_loop, in_output, in_secret, pitfall, telling };
        self.routine.provenance.push(provenance);
        self.routine.code.push(instruction);
        self.here() - 1
    }

    /// Points the jump at `from` to the next instruction.
    fn land(&mut self, from: Address) {
        let here = self.here();
        match &mut self.routine.code[from as usize] {
            Instruction::Jump(target)
            | Instruction::Unless { target, .. }
            | Instruction::EnterRange(_, target)
            | Instruction::EnterSequence(_, target)
            | Instruction::Call(CallSite { after: target, .. }) => *target = here,
            other => unreachable!("{other:?} doesn't jump forward"),
        }
    }

    fn block(&mut self, statements: &[Statement]) {
        let open = self.open.clone();
        self.leave_early(statements);
        for statement in statements {
            let start = self.here();
            match statement {
                Statement::Assign(variable, value) => {
                    let to = self.variable(*variable);
                    self.compute_into(value, to);
                    self.mark_set(to);
                }
                Statement::Put(place, value) => self.put(place, value),
                Statement::Perform(step) => _ = self.compute(step, None),
                Statement::If { arms, otherwise } => self.conditional(arms, otherwise),
                Statement::Loop { variable, over, body } => self.repeat(*variable, over, body),
                Statement::While { condition, body } => self.repeat_while(condition, body),
                Statement::Break(span) => self.break_out(*span),
                Statement::Given(condition) => self.given(condition),
                Statement::Secret(_, body) => self.secretly(body),
                Statement::Show { value, to } => self.show(value, to.as_ref()),
                Statement::Players(players) => self.seat(players),
                Statement::Result(value) => self.result(value),
                Statement::Command(command) => self.command(command),
            }
            if let Statement::If { .. } | Statement::Loop { .. } | Statement::While { .. } =
                statement
            {
                self.routine.compounds.push(start..self.here());
            }
            if self.inlining.is_empty() {
                self.free.append(&mut self.taken);
            }
        }
        self.open = open;
    }

    fn command(&mut self, command: &Command) {
        self.in_output = matches!(command, Command::Output { .. });
        let lowered = command.map(|operand| self.compute(operand, None));
        command.shown().for_each(|(variable, span)| _ = self.read(variable, span));
        let span = command.operand().map(|operand| operand.span);
        self.emit(Instruction::Command(lowered, self.laps.clone()), span.unwrap_or_default());
        self.in_output = false;
    }

    fn result(&mut self, value: &Expression) {
        self.leave_for_result(value.span);
        if let Some(Exits { to, is_step, .. }) = self.scope.exits {
            if is_step || !self.tail_call(value, to) {
                self.compute_into(value, to);
            }
            if is_step {
                self.check(value, to, Role::StepResult);
            }
            let exit = self.emit(Instruction::Jump(0), value.span);
            self.scope.exits.iter_mut().for_each(|exits| exits.jumps.push(exit));
        } else {
            let result = self.compute(value, None);
            self.emit(Instruction::Return(Some(result)), value.span);
        }
        self.set = None;
    }

    fn conditional(&mut self, arms: &[(Expression, Vec<Statement>)], otherwise: &[Statement]) {
        let (mut ends, mut set_after) = (Vec::new(), None);
        for (index, (condition, body)) in arms.iter().enumerate() {
            let skip = self.skip_unless(condition, "if");
            let set_before = self.set.clone();
            self.block(body);
            if self.set.is_some() && (index + 1 < arms.len() || !otherwise.is_empty()) {
                ends.push(self.emit(Instruction::Jump(0), condition.span));
            }
            set_after = common(set_after, std::mem::replace(&mut self.set, set_before));
            self.land(skip);
        }
        self.block(otherwise);
        self.set = common(set_after, self.set.take());
        ends.into_iter().for_each(|end| self.land(end));
    }

    fn skip_unless(&mut self, expression: &Expression, keyword: &'static str) -> Address {
        let (condition, mentions) = (self.compute(expression, None), self.mentions(expression));
        self.emit(Instruction::Unless { condition, target: 0, mentions, keyword }, expression.span)
    }

    /// Jumps unless a `condition` that the program doesn't show is more than 0.
    fn skip_if_zero(&mut self, condition: Register, span: Span) -> Address {
        let (target, mentions, keyword) = Default::default();
        self.emit(Instruction::Unless { condition, target, mentions, keyword }, span)
    }

    fn mentions(&mut self, expression: &Expression) -> Vec<(Variable, Register)> {
        let mut mentions = Vec::new();
        expression.visit_reads(&mut |variable| mentions.push((variable, self.variable(variable))));
        mentions
    }
}
